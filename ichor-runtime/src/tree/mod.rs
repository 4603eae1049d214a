//! The one tree that every engine and backend makes.

pub(crate) mod builder;

use crate::plan::{Plan, Shared, Token};
use alloc::vec::Vec;
use builder::{Record, TreeBuilder};

/// The result of a parse. It borrows the source.
#[derive(Clone)]
pub struct Tree<'s> {
    pub(crate) plan: Shared<Plan>,
    pub(crate) source: &'s str,
    /// Never empty: the root is last.
    pub(crate) records: Vec<Record>,
    /// Every token, where lexing again would not find them: with callbacks or the caller's lexer.
    pub(crate) tokens: Option<Vec<Token>>,
}

impl<'s> Tree<'s> {
    #[inline]
    pub(crate) fn new(plan: Shared<Plan>, source: &'s str, builder: TreeBuilder) -> Self {
        Self { plan, source, records: builder.records, tokens: None }
    }

    /// The node of the rule that the parse started from.
    #[inline]
    pub fn root(&self) -> Node<'_, 's> {
        Node { tree: self, index: self.records.len() as u32 - 1 }
    }
}

/// A node or a captured token.
#[derive(Clone, Copy)]
pub struct Node<'t, 's> {
    pub(crate) tree: &'t Tree<'s>,
    pub(crate) index: u32,
}
