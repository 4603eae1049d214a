//! Which nodes of a recovered tree hold an error.

use super::{Node, Tree};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::iter::successors;

impl Node<'_, '_> {
    /// Whether it or anything inside it is an error or is missing.
    #[inline]
    pub fn has_errors(self) -> bool {
        let flawed = || self.tree.cache().flawed.get_or_init(|| Box::new(survey(self.tree)));
        self.tree.recovered && flawed().binary_search(&self.index).is_ok()
    }
}

/// The indices of the errors, the missing things and all their ancestors, in order.
fn survey(tree: &Tree) -> Vec<u32> {
    let (mut flawed, mut landmarks) = (Vec::new(), tree.landmarks_from(0).peekable());
    // The ancestors of the last flaw that are still to come, the nearest last.
    let (mut ahead, mut index) = (Vec::new(), 0);
    while index <= tree.root().index {
        if let Some(sound) = landmarks.next_if(|records| records.start <= index) {
            index = index.max(sound.end);
            continue;
        }
        let node = Node { tree, index };
        if ahead.pop_if(|next| *next == index).is_some() {
            flawed.push(index);
        } else if node.is_error() || node.is_missing() {
            let (known, count) = (ahead.last().copied(), ahead.len());
            let ancestors = successors(node.parent(), |node| node.parent()).map(|node| node.index);
            ahead.extend(ancestors.take_while(|&ancestor| Some(ancestor) != known));
            ahead[count..].reverse();
            flawed.push(index);
        }
        index += 1;
    }
    flawed
}
