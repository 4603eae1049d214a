//! The lexer: automata over characters, and the stream of tokens that they give.

pub(crate) mod given;
pub(crate) mod lexeme;
mod modes;
mod pattern;
mod scanner;
mod stream;
mod unmatched;

pub use crate::plan::{Automata, Dfa, DfaId, Match, ModeTable, Walk, Winner};
pub use pattern::{Depends, PatternOp, class_width};
pub use scanner::Scanner;
pub(crate) use stream::{Bookmark, Buffer, Lexed, TokenStream};
pub(crate) use unmatched::BadString;
