//! The lexer: automata over characters, and the stream of tokens that they give.

mod automata;
mod scanner;
mod stream;

pub use automata::Automata;
pub use scanner::{Match, Scanner};
pub(crate) use stream::TokenStream;
