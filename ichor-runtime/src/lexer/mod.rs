//! The lexer: automata over characters, and the stream of tokens that they give.

mod automata;
mod scanner;

pub use automata::Automata;
pub use scanner::{Match, Scanner};
