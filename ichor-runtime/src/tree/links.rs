//! The steps from a node that its records do not hold: up, back, and to an offset.
//!
//! Each looks at a few records nearby. Where that does not settle it, an index answers, which is
//! built once for the tree. With `walk`, this is all that knows how records are laid out.

use super::{Node, Tree};
use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

/// How many records a step looks at before it turns to the index.
const NEARBY: usize = 32;

/// A record's neighbours. Its own index stands for one that it does not have.
#[derive(Clone, Copy)]
pub(super) struct Links {
    parent: u32,
    previous: u32,
}

impl Node<'_, '_> {
    /// The node that captures it.
    #[inline]
    pub fn parent(self) -> Option<Self> {
        let mut last = self.index;
        for _ in 0..NEARBY {
            // After a subtree comes its parent, or else the first leaf of its next sibling.
            match self.tree.records.link(last + 1)? {
                link if link <= last => return Some(Node { index: last + 1, ..self }),
                sibling => last = sibling,
            }
        }
        self.linked(|links| links.parent)
    }

    /// The capture of its parent that comes after it.
    #[inline]
    pub fn next_sibling(self) -> Option<Self> {
        let index = self.tree.records.link(self.index + 1)?;
        (index > self.index).then_some(Node { index, ..self })
    }

    /// The capture of its parent that comes before it.
    pub fn previous_sibling(self) -> Option<Self> {
        let mut first = self;
        for _ in 0..NEARBY {
            match first.children().next() {
                Some(child) => first = child,
                // A first leaf links to the largest subtree that it begins, which is no first child.
                None if first.link() != self.index => return None,
                None => return Some(Node { index: first.index.checked_sub(1)?, ..self }),
            }
        }
        self.linked(|links| links.previous)
    }

    #[inline(never)]
    fn linked(self, neighbour: fn(Links) -> u32) -> Option<Self> {
        let all = self.tree.cache().links.get_or_init(|| Box::new(index(self.tree)));
        Some(Node { index: neighbour(all[self.index as usize]), ..self }).filter(|it| *it != self)
    }
}

fn index(tree: &Tree) -> Vec<Links> {
    let root = tree.root().index;
    let mut all = vec![Links { parent: root, previous: root }; tree.records.len()];
    for parent in 0..=root {
        let mut previous = None;
        for Node { index, .. } in (Node { tree, index: parent }).children() {
            all[index as usize] =
                Links { parent, previous: previous.replace(index).unwrap_or(index) };
        }
    }
    all
}

impl<'s> Tree<'s> {
    /// Of all nodes in the order in which a walk leaves them, the last that ends at `offset` or
    /// before, and the first that ends after it.
    pub(crate) fn split_at(&self, offset: usize) -> [Option<Node<'_, 's>>; 2] {
        let count = self.records.count_ending_by(offset);
        let indices = [count.checked_sub(1), Some(count).filter(|&it| it < self.records.len())];
        indices.map(|index| Some(Node { tree: self, index: index? as u32 }))
    }
}
