//! Which nodes of a recovered tree hold an error.

use super::{Node, Tree};
use alloc::boxed::Box;
use alloc::vec::Vec;

impl Node<'_, '_> {
    /// Whether it or anything inside it is an error or is missing.
    #[inline]
    pub fn has_errors(self) -> bool {
        let flawed = || self.tree.cache().flawed.get_or_init(|| Box::new(survey(self.tree)));
        self.tree.recovered && flawed()[self.index as usize]
    }
}

/// Whether each record has errors. Children come before their parents.
fn survey(tree: &Tree) -> Vec<bool> {
    let mut flawed = Vec::with_capacity(tree.records.len());
    for node in (0..tree.records.len() as u32).map(|index| Node { tree, index }) {
        let inside = node.children().any(|child| flawed[child.index as usize]);
        flawed.push(inside || node.is_error() || node.is_missing());
    }
    flawed
}
