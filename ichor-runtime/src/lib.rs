//! What an Ichor parser needs at run time: trees, errors, actions and engines.
#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[doc(hidden)]
pub mod plan;

#[doc(hidden)]
pub mod fast;

#[doc(hidden)]
pub mod lexer;

#[doc(hidden)]
pub mod peg;

#[doc(hidden)]
pub mod lr;

mod failure;
mod options;
mod parser;

mod span;
mod tree;

pub use options::Options;
pub use parser::Parser;

pub use span::Span;
pub use tree::{Node, Tree};
