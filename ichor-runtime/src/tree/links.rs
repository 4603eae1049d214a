//! The steps from a node that its records do not hold: up, back, and to an offset.
//!
//! Each looks at a few records nearby. Where that does not settle it, it looks further until such
//! steps have cost about as much as an index, which then answers. So a document, whose tree is new
//! after each edit, builds none for a few steps.

use super::{Node, Tree};
use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::iter::successors;
use core::sync::atomic::Ordering::Relaxed;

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
        self.far_parent(last)
    }

    /// The parent, given a later sibling.
    #[inline(never)]
    fn far_parent(self, sibling: u32) -> Option<Self> {
        let way = self.tree.records.way_up(sibling + 1, self.tree.landmarks_from(sibling + 1));
        match self.tree.search(way.map(|(index, is_parent)| is_parent.then_some(index))) {
            Some(index) => Some(Node { index, ..self }),
            None => self.linked(|links| links.parent),
        }
    }

    /// The capture of its parent that comes after it.
    #[inline]
    pub fn next_sibling(self) -> Option<Self> {
        let index = self.tree.records.link(self.index + 1)?;
        (index > self.index).then_some(Node { index, ..self })
    }

    /// The capture of its parent that comes before it.
    pub fn previous_sibling(self) -> Option<Self> {
        let leftmost = || successors(Some(self), |node| node.children().next());
        let as_leaf = |node: Self| (!node.has_children()).then_some(node);
        let near = leftmost().take(NEARBY).find_map(as_leaf);
        match near.or_else(|| self.tree.search(leftmost().map(as_leaf))) {
            // A first leaf links to the largest subtree that it begins, which is no first child.
            Some(first) if first.link() != self.index => None,
            Some(first) => Some(Node { index: first.index.checked_sub(1)?, ..self }),
            None => self.linked(|links| links.previous),
        }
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
    /// The first thing that one of `steps` finds, unless the index is the cheaper way by now.
    fn search<T>(&self, steps: impl Iterator<Item = Option<T>>) -> Option<T> {
        let (spent, mut taken) = (&self.cache().steps_without_links, 0);
        let allowed =
            self.records.len().checked_sub(spent.load(Relaxed)).filter(|&left| left > 0)?;
        let found = steps.take(allowed).inspect(|_| taken += 1).flatten().next();
        spent.fetch_add(taken, Relaxed);
        found
    }

    /// Of all nodes in the order in which a walk leaves them, the last that ends at `offset` or
    /// before, and the first that ends after it.
    pub(crate) fn split_at(&self, offset: usize) -> [Option<Node<'_, 's>>; 2] {
        let count = self.records.count_ending_by(offset);
        let indices = [count.checked_sub(1), Some(count).filter(|&it| it < self.records.len())];
        indices.map(|index| Some(Node { tree: self, index: index? as u32 }))
    }
}
