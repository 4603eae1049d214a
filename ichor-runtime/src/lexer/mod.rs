//! The lexer: automata over characters, and the stream of tokens that they give.

mod automata;
mod dfa;
mod pattern;
mod scanner;
mod stream;

pub use automata::{Automata, DfaId, Match, ModeTable, Winner};
pub use dfa::{Dfa, Walk};
pub use pattern::{Depends, PatternOp, class_width};
pub use scanner::Scanner;
pub(crate) use stream::TokenStream;
