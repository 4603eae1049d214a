//! The lexer: automata over characters, and the stream of tokens that they give.

mod automata;
mod dfa;
pub(crate) mod given;
mod modes;
mod pattern;
mod scanner;
mod stream;
mod unmatched;

pub use automata::{Automata, DfaId, Match, ModeTable, Winner};
pub use dfa::{Dfa, Walk};
pub use pattern::{Depends, PatternOp, class_width};
pub use scanner::Scanner;
pub(crate) use stream::{Bookmark, Buffer, Lexed, TokenStream};
pub(crate) use unmatched::BadString;
