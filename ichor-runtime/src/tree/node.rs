//! A handle on one node of a tree.

use super::Tree;
use super::builder::Record;
use crate::plan::{KindClass, KindId, KindInfo, NameId, Schema};
use crate::text::bytes::{NOT_TEXT, text_at};
use crate::{Excerpt, Position, Span};
use core::hash::{Hash, Hasher};

/// A node or a captured token, in a tree that lives for `'t`, of a source that lives for `'s`.
///
/// Its children are its captures. Strings that have no label, and trivia, are found with
/// [`Node::tokens`].
#[derive(Clone, Copy)]
pub struct Node<'t, 's> {
    pub(crate) tree: &'t Tree<'s>,
    pub(crate) index: u32,
}

impl<'t, 's> Node<'t, 's> {
    /// The name of its rule, `->` alternative or token. A group is `_`, and a string has its quotes.
    #[inline]
    pub fn name(self) -> &'t str {
        &self.info().name
    }

    /// The label that it is captured under, if it has one.
    #[inline]
    pub fn label(self) -> Option<&'t str> {
        let label = self.label_id();
        (label != NameId::NONE).then(|| &*self.tree.plan.schema.names[label.index()])
    }

    /// The name by which its parent finds it: its label, or else the name of its rule or token.
    #[inline]
    pub fn capture_name(self) -> &'t str {
        &self.tree.plan.schema.names[self.capture_id().index()]
    }

    /// Its text, from its first token to its last.
    ///
    /// Under `@bytes`, a node that is not UTF-8 gives just U+FFFD: use [`Self::bytes`] there.
    #[inline]
    pub fn text(self) -> &'s str {
        self.utf8().unwrap_or(NOT_TEXT)
    }

    /// Its text as bytes, which under `@bytes` need not be UTF-8.
    #[inline]
    pub fn bytes(self) -> &'s [u8] {
        &self.tree.bytes[self.span().range()]
    }

    #[inline]
    pub(crate) fn utf8(self) -> Option<&'s str> {
        text_at(self.tree.source, self.tree.bytes, self.span())
    }

    /// Where its text stands.
    #[inline]
    pub fn span(self) -> Span {
        self.tree.records.span(self.index)
    }

    /// The line and column at which it starts.
    pub fn position(self) -> Position {
        self.tree.position(self.span().start)
    }

    /// Its line, for a [`Report`](crate::Report).
    pub fn excerpt(self) -> Excerpt {
        self.tree.excerpt(self.span())
    }

    /// The tree that it belongs to.
    #[inline]
    pub fn tree(self) -> &'t Tree<'s> {
        self.tree
    }

    /// Whether it is a token or a labelled string, and not the node of a rule or group.
    #[inline]
    pub fn is_token(self) -> bool {
        matches!(self.info().class, KindClass::Token | KindClass::Anonymous)
    }

    /// Whether it holds text that recovery skipped.
    #[inline]
    pub fn is_error(self) -> bool {
        self.kind() == KindId::ERROR
    }

    /// Whether it stands for something that recovery found to be missing.
    #[inline]
    pub fn is_missing(self) -> bool {
        self.kind() == KindId::MISSING
    }

    /// The index that its record links to.
    #[inline]
    pub(crate) fn link(self) -> u32 {
        self.record().link_from(self.index)
    }

    #[inline]
    pub(crate) fn record(self) -> &'t Record {
        &self.tree.records[self.index as usize]
    }

    /// Its kind, which is quicker to compare than its name. A generated module has a constant for
    /// each in `kinds`, and [`Parser::kind`](crate::Parser::kind) finds one by name.
    #[inline]
    pub fn kind(self) -> KindId {
        self.record().tag.kind
    }

    #[inline]
    pub(crate) fn schema(self) -> &'t Schema {
        &self.tree.plan.schema
    }

    #[inline]
    pub(crate) fn label_id(self) -> NameId {
        self.record().tag.label
    }

    #[inline]
    pub(crate) fn info(self) -> &'t KindInfo {
        self.schema().kind(self.kind())
    }

    #[inline]
    pub(crate) fn capture_id(self) -> NameId {
        match self.record().tag.label {
            NameId::NONE => self.info().capture,
            label => label,
        }
    }
}

/// Handles are equal if they are the same node of the same tree, so they can key a side table.
impl PartialEq for Node<'_, '_> {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.record(), other.record())
    }
}

impl Eq for Node<'_, '_> {}

impl Hash for Node<'_, '_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index.hash(state);
    }
}
