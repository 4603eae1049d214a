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

// The stages. Each uses only those before it.
mod system;

mod text;

mod plan;

mod lexer;

mod tree;

mod fast;

mod input;

mod engines;

mod error;

mod recovery;

mod parse;

mod document;

mod stream;

mod eval;

#[doc(hidden)]
pub mod internal;

pub use text::lines::{LineIndex, Position};
pub use text::report::{Excerpt, Report, visible};
pub use text::span::Span;
pub use text::visible::Quoted;

pub use lexer::lexeme::Lexeme;
pub use plan::KindId;
pub use plan::options::Options;
pub use tree::{BuildError, Element, Elements, NodeBuilder};
pub use tree::{Captures, Children, DetachedNode, Node, Tree, Visit, Walk};

pub use input::callbacks::{
    Built, Callbacks, Place, PredicateInput, RefineInput, Refined, RuleInput, RuleMatch, TokenInput,
};

pub use engines::glr::{Ambiguity, Forest, Part, Reading};
pub use error::{ErrorKind, Related, SyntaxError};

pub use parse::Recovered;
pub use parse::forms::Forms;
pub use parse::parser::Parser;
pub use parse::setup::{Setup, UnknownRule};
pub use parse::tokens::Tokens;

pub use document::{Document, EditError};
pub use stream::{Item, Stream, StreamError};

pub use eval::actions::{ActionError, Actions, Defaults, Generic, GenericNode, Outcome, RunError};
#[cfg(feature = "serde")]
pub use eval::serde::{DeserializeError, Spanned, Unescaped};
pub use eval::view::{List, Nested, View, ViewError};
