//! What an Ichor parser needs at run time: trees, errors, actions and engines.
//!
//! A [`Parser`] comes from the crate `ichor`: as generated code, which [`include_parser!`] takes in,
//! or from a grammar loaded at run time. Either way it is used like this:
//!
//! ```
//! use ichor_runtime::{Parser, SyntaxError};
//!
//! /// The text of each `NUMBER` in `source`.
//! fn numbers<'s>(parser: &Parser, source: &'s str) -> Result<Vec<&'s str>, SyntaxError> {
//!     let tree = parser.parse(source)?;
//!     let nodes = tree.root().descendants();
//!     Ok(nodes.filter(|node| node.name() == "NUMBER").map(|node| node.text()).collect())
//! }
//! ```
//!
//! | To | Start at |
//! | --- | --- |
//! | Parse from another rule, or with limits or callbacks | [`Setup`] |
//! | Walk a tree | [`Tree`] and [`Node`], or a generated [`View`] |
//! | Compute a value | [`Actions`] |
//! | Show an error under its line | [`SyntaxError`], [`ActionError`], or your own [`Report`] |
//!
//! The crate is `no_std` and needs `alloc`. The default feature `std` lets evaluation grow the
//! stack. With `serde`, trees serialize and nodes deserialize into your own types.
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
mod raw;
mod recovery;
mod setup;
mod tokens;

#[doc(hidden)]
pub mod view;

#[doc(hidden)]
pub mod stack;

mod actions;
mod include;
mod lines;
mod report;
#[cfg(feature = "serde")]
mod serde;
mod span;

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
pub use tokens::Tokens;

pub use glr::{Ambiguity, Forest, Part, Reading};

pub use actions::{ActionError, Actions, Defaults, Generic, GenericNode, Outcome, RunError};
pub use lines::{LineIndex, Position};
pub use report::{Excerpt, Report, visible};
#[cfg(feature = "serde")]
pub use serde::{DeserializeError, Spanned};
pub use span::Span;
pub use tree::{Captures, Children, DetachedNode, Node, Quoted, Tree, Visit, Walk};
pub use view::{List, Nested, View, ViewError};
