//! Adding to the tree, unless the parse only recognises.

use super::Machine;
use crate::fast::{Mark, Tag};
use crate::plan::NameId;

impl Machine<'_> {
    /// Where a node's children will begin.
    #[inline(always)]
    pub fn mark(&self) -> Mark {
        self.tree.mark()
    }

    /// Whether one more record would have to wait for memory, or is not wanted.
    #[inline(always)]
    pub fn is_tree_full(&self) -> bool {
        !self.builds || self.tree.records.len() == self.tree.records.capacity()
    }

    /// Adds a leaf, if a tree is being built.
    #[inline(always)]
    pub fn leaf<const BUILD: bool>(&mut self, tag: Tag, start: usize, end: usize) {
        if BUILD {
            self.tree.leaf(tag, start as u32, end as u32);
        }
    }

    /// See [`crate::fast::TreeBuilder::leaf_in_node`].
    #[inline(always)]
    pub fn leaf_in_node<const BUILD: bool>(
        &mut self,
        leaf: Tag,
        node: Tag,
        start: usize,
        end: usize,
    ) {
        if BUILD {
            self.tree.leaf_in_node(leaf, node, start as u32, end as u32);
        }
    }

    /// See [`crate::fast::TreeBuilder::close`].
    #[inline(always)]
    pub fn close<const BUILD: bool>(&mut self, tag: Tag, first: Mark, start: usize, end: usize) {
        if BUILD {
            self.tree.close(tag, first, start as u32, end as u32);
        }
    }

    /// See [`crate::fast::TreeBuilder::close_solid`].
    #[inline(always)]
    pub fn close_solid<const BUILD: bool>(
        &mut self,
        tag: Tag,
        first: Mark,
        start: usize,
        end: usize,
    ) {
        if BUILD {
            self.tree.close_solid(tag, first, start as u32, end as u32);
        }
    }

    /// See [`crate::fast::TreeBuilder::label_first`].
    #[inline(always)]
    pub fn label_first<const BUILD: bool>(&mut self, first: Mark, label: NameId) {
        if BUILD {
            self.tree.label_first(first, label);
        }
    }

    /// See [`crate::fast::TreeBuilder::label_last`].
    #[inline(always)]
    pub fn label_last<const BUILD: bool>(&mut self, label: NameId) {
        if BUILD {
            self.tree.label_last(label);
        }
    }
}
