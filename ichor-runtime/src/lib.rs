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

#[doc(hidden)]
pub mod glr;

mod callbacks;
mod engine;
mod error;
mod failure;
mod forms;
mod lexeme;
mod options;
mod parser;
mod recovery;
mod setup;

#[doc(hidden)]
pub mod view;

mod actions;
mod include;
mod lines;
mod report;
#[cfg(feature = "serde")]
mod serde;
mod span;
mod stack;
mod tree;

pub use callbacks::{
    Built, Callbacks, Place, RefineInput, Refined, RuleInput, RuleMatch, TokenInput,
};
pub use error::{ErrorKind, Related, SyntaxError};
pub use forms::Forms;
pub use lexeme::Lexeme;
pub use options::Options;
pub use parser::Parser;
pub use recovery::Recovered;
pub use setup::{Setup, UnknownRule};

pub use glr::{Ambiguity, Forest, Part, Reading};

pub use actions::{ActionError, Actions, Defaults, Generic, GenericNode, Outcome, RunError};
pub use lines::{LineIndex, Position};
pub use report::{Excerpt, Report, visible};
#[cfg(feature = "serde")]
pub use serde::{DeserializeError, Spanned};
pub use span::Span;
pub use tree::{Captures, Children, DetachedNode, Node, Quoted, Tree, Visit, Walk};
pub use view::{List, Nested, View, ViewError};
