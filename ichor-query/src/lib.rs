//! Searches trees with patterns that are written as the trees print.
//!
//! ```
//! let parser = ichor::Grammar::from_text(r#"
//!     @grammar "calls"
//!     @root file
//!     NAME := ALPHA+
//!     file := call*
//!     call := f:NAME "(" NAME* ")"
//! "#)?.compile()?;
//! let query = ichor_query::Query::new(&parser, r#"(call f:(NAME "print") (NAME)+ @argument)"#)?;
//!
//! let tree = parser.parse("read(a) print(b c)")?;
//! let matches = query.matches(tree.root())?;
//! assert!(matches[0].get("argument").map(|it| it.text()).eq(["b", "c"]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Module | Job |
//! | --- | --- |
//! | `syntax` | Reads a query. |
//! | `grammar`, `compile` | Check it against the grammar, and make the tests and programs of `pattern`. |
//! | `search` | Walks the tree, and tries at each node or token the patterns that can start there. |
//! | `siblings`, `matcher` | List the children of one node, and run a program over them. |

mod compile;
mod error;
mod grammar;
mod matcher;
mod pattern;
mod predicate;
mod search;
mod siblings;
mod syntax;

pub use error::{QueryError, SearchError};

use ichor_runtime::{Element, Node, Parser};
use std::fmt;
use std::ops::Range;

/// Patterns that have been checked against a grammar. It can be shared between threads.
pub struct Query {
    compiled: pattern::Compiled,
    /// Its lexer finds the tokens that trees leave out.
    parser: Parser,
}

/// One way in which one pattern matches.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match<'t, 's> {
    /// Which of the query's patterns it is, from 0.
    pub pattern: usize,
    /// In source order, outer ones first. Never empty.
    pub captures: Vec<Capture<'t, 's>>,
}

/// A node or a token that a pattern has marked with `@name`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capture<'t, 's> {
    /// Without its `@`.
    pub name: &'t str,
    /// Where its name stands in [`Query::capture_names`].
    pub index: usize,
    /// What has been captured.
    pub element: Element<'t, 's>,
}

impl<'t, 's> Match<'t, 's> {
    /// What has been captured under one name.
    pub fn get(&self, name: &str) -> impl Iterator<Item = Element<'t, 's>> {
        self.captures.iter().filter(move |it| it.name == name).map(|it| it.element)
    }
}

impl Query {
    /// Reads `text`, for the trees of the grammar of `parser` on any engine and backend.
    ///
    /// # Errors
    /// If the text is no query, or asks for something that no tree of the grammar can hold.
    pub fn new(parser: &Parser, text: &str) -> Result<Self, QueryError> {
        let compiled = syntax::read(text).and_then(|patterns| compile::compile(parser, &patterns));
        compiled
            .map(|compiled| Self { compiled, parser: parser.clone() })
            .map_err(|problem| problem.in_query(text))
    }

    /// The names after `@`, in order of first use. A pattern without any is captured as `match`.
    pub fn capture_names(&self) -> &[String] {
        &self.compiled.capture_names
    }

    /// The value that a pattern gives `key` with `(#set! key value)`. Without a value it is empty.
    pub fn property(&self, pattern: usize, key: &str) -> Option<&str> {
        let properties = &self.compiled.patterns.get(pattern)?.properties;
        properties.iter().find(|(own, _)| own == key).map(|(_, value)| &**value)
    }

    /// Every match in `node`, itself included, in the order of [`Self::for_each`].
    ///
    /// # Errors
    /// As [`Self::for_each`].
    pub fn matches<'t, 's>(
        &'t self,
        node: Node<'t, 's>,
    ) -> Result<Vec<Match<'t, 's>>, SearchError> {
        self.matches_in(node, 0..usize::MAX)
    }

    /// Those of [`Self::matches`] whose captures reach into `range`, or lie on both sides of it.
    ///
    /// # Errors
    /// As [`Self::for_each`].
    pub fn matches_in<'t, 's>(
        &'t self,
        node: Node<'t, 's>,
        range: Range<usize>,
    ) -> Result<Vec<Match<'t, 's>>, SearchError> {
        let mut matches = Vec::new();
        self.for_each(node, range, |found| matches.push(found.clone())).map(|()| matches)
    }

    /// [`Self::matches_in`], with no memory spent on each match.
    ///
    /// Matches come in the order of the nodes or tokens at which their patterns start, parents
    /// first, and then in the order of the patterns. Only nodes that overlap `range` are tried. An
    /// empty range or node stands for the byte after it. A range that reaches the end of the text
    /// also has the empty nodes there.
    ///
    /// # Errors
    /// If the tree is of another grammar, or a pattern matches the children of one node in so many
    /// ways that the search would not be linear. The matches before that have been given.
    pub fn for_each<'t, 's>(
        &'t self,
        node: Node<'t, 's>,
        range: Range<usize>,
        mut found: impl FnMut(&Match<'t, 's>),
    ) -> Result<(), SearchError> {
        search::search(self, node, range, &mut found)
    }
}

impl fmt::Debug for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").field("captures", &self.capture_names()).finish_non_exhaustive()
    }
}
