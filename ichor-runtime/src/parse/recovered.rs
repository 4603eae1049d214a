//! A tree with its errors.

use super::setup::MAX_LENGTH;
use crate::error::unclosed;
use crate::lexer::replay::TokenOrigin;
use crate::plan::{KindId, Plan, Shared, Tag};
use crate::tree::builder::TreeBuilder;
use crate::{SyntaxError, Tree};
use alloc::sync::Arc;
use alloc::vec::Vec;

/// What [`Parser::parse_recovering`](crate::Parser::parse_recovering) gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recovered<'s> {
    /// The tree, which covers the whole source.
    ///
    /// Text that was skipped is a node that [`is_error`](crate::Node::is_error), and a token that
    /// was supplied is one that [`is_missing`](crate::Node::is_missing). If no structure could be
    /// saved, as past a limit, the root is itself an error.
    pub tree: Tree<'s>,
    /// The errors, in source order. There are none exactly if the source is valid.
    pub errors: Vec<SyntaxError>,
    /// Whether there are more than [`Options::max_errors`](crate::Options::max_errors).
    pub is_truncated: bool,
}

impl<'s> Recovered<'s> {
    #[inline]
    pub(crate) fn valid(tree: Tree<'s>) -> Self {
        Self { tree, errors: Vec::new(), is_truncated: false }
    }

    /// The result whose root is an error.
    pub(super) fn without_structure(
        plan: &Shared<Plan>,
        source: &'s str,
        errors: Vec<SyntaxError>,
    ) -> Self {
        let source = if source.len() <= MAX_LENGTH { source } else { "" };
        let mut records = TreeBuilder::default();
        records.leaf(Tag::plain(KindId::ERROR), 0, source.len() as u32);
        let mut tree = Tree::new(plan.clone(), source, records);
        (tree.recovered, tree.token_origin) =
            (true, Some(Arc::new(TokenOrigin::Given(Vec::new()))));
        Self { tree, errors, is_truncated: false }
    }

    /// Adds to the errors what only the finished tree can tell.
    pub(crate) fn finish_errors(&mut self) {
        self.errors.iter_mut().for_each(|error| unclosed::point_at_node(error, &self.tree));
    }
}
