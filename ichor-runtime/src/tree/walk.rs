//! Ways to move through a tree. None recurses.

use super::{Node, Tree};
use crate::plan::NameId;
use core::iter::FusedIterator;

impl<'t, 's> Node<'t, 's> {
    /// All its captures, in source order.
    #[inline]
    pub fn children(self) -> Children<'t, 's> {
        Children { tree: self.tree, next: self.link(), parent: self.index }
    }

    /// Its captures of one name, in source order.
    #[inline]
    pub fn captures(self, name: &str) -> Captures<'t, 's> {
        let names = &self.tree.plan.schema.names;
        let own = self.info().captures.iter().find(|capture| names[capture.name.index()] == name);
        match own {
            Some(capture) => self.captures_by_id(capture.name),
            None => self.undeclared_captures(name),
        }
    }

    /// Its first capture of one name.
    #[inline]
    pub fn capture(self, name: &str) -> Option<Self> {
        self.captures(name).next()
    }

    /// The node itself and all inside it, parents first, in source order.
    #[inline]
    pub fn descendants(self) -> impl Iterator<Item = Self> + use<'t, 's> {
        core::iter::successors(Some(self), move |&node| {
            if node.has_children() {
                return Some(Node { index: node.link(), ..node });
            }
            // A node that is its parent's last child stands just before that.
            (node.index..self.index).find_map(|index| Node { index, ..node }.next_sibling())
        })
    }

    /// Enters and leaves the node itself and all inside it, in source order.
    #[inline]
    pub fn walk(self) -> Walk<'t, 's> {
        Walk { next: Some(Visit::Enter(self)), depth: 0, entered: None }
    }

    #[inline]
    pub(crate) fn captures_by_id(self, name: NameId) -> Captures<'t, 's> {
        Captures { children: self.children(), name }
    }

    #[inline]
    pub(crate) fn has_children(self) -> bool {
        self.link() < self.index
    }

    /// Its last capture. It must have one.
    #[inline]
    pub(crate) fn last_child(self) -> Self {
        Node { index: self.index - 1, ..self }
    }

    /// Its capture, if it has exactly one.
    #[inline]
    pub(crate) fn only_child(self) -> Option<Self> {
        let first = self.link();
        (first.wrapping_add(1) == self.index).then_some(Node { index: first, ..self })
    }

    /// A callback may give children any label.
    #[cold]
    fn undeclared_captures(self, name: &str) -> Captures<'t, 's> {
        match self.children().find(|child| child.capture_name() == name) {
            Some(child) => self.captures_by_id(child.capture_id()),
            None => {
                let children = Children { next: self.index, ..self.children() };
                Captures { children, name: NameId::NONE }
            }
        }
    }
}

/// The iterator of [`Node::children`].
#[derive(Clone, Debug)]
pub struct Children<'t, 's> {
    tree: &'t Tree<'s>,
    /// At or past `parent` when there are no more.
    next: u32,
    parent: u32,
}

#[cfg(feature = "serde")]
impl Children<'_, '_> {
    /// Leaves out the last child, which has no children.
    pub(crate) fn without_last_leaf(self) -> Self {
        Self { parent: self.parent - 1, ..self }
    }
}

impl<'t, 's> Iterator for Children<'t, 's> {
    type Item = Node<'t, 's>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let index = self.next;
        if index >= self.parent {
            return None;
        }
        self.next = match index + 1 {
            after if after == self.parent => after,
            after => self.tree.records[after as usize].link_from(after),
        };
        Some(Node { tree: self.tree, index })
    }

    #[inline]
    fn last(self) -> Option<Self::Item> {
        (self.next < self.parent).then(|| Node { tree: self.tree, index: self.parent - 1 })
    }
}

impl FusedIterator for Children<'_, '_> {}

/// The iterator of [`Node::captures`].
#[derive(Clone, Debug)]
pub struct Captures<'t, 's> {
    children: Children<'t, 's>,
    name: NameId,
}

impl<'t, 's> Iterator for Captures<'t, 's> {
    type Item = Node<'t, 's>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let name = self.name;
        self.children.find(|child| child.capture_id() == name)
    }
}

impl FusedIterator for Captures<'_, '_> {}

/// One step of a [`Walk`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit<'t, 's> {
    /// Before the node's children.
    Enter(Node<'t, 's>),
    /// After them.
    Leave(Node<'t, 's>),
}

/// The iterator of [`Node::walk`].
#[derive(Clone, Debug)]
pub struct Walk<'t, 's> {
    next: Option<Visit<'t, 's>>,
    depth: usize,
    /// The node that the last step has entered, if it did.
    entered: Option<Node<'t, 's>>,
}

impl Walk<'_, '_> {
    /// Makes the next step leave the innermost node that has been entered.
    pub fn skip_children(&mut self) {
        if let Some(Visit::Enter(child)) = self.next.filter(|_| self.depth > 0) {
            self.next = self.entered.or_else(|| child.parent()).map(Visit::Leave);
        }
    }

    /// How many nodes have been entered and not left.
    pub fn depth(&self) -> usize {
        self.depth
    }
}

impl<'t, 's> Iterator for Walk<'t, 's> {
    type Item = Visit<'t, 's>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let visit = self.next?;
        self.next = match visit {
            Visit::Enter(node) => {
                (self.depth, self.entered) = (self.depth + 1, Some(node));
                let first = Node { index: node.link(), ..node };
                Some(if node.has_children() { Visit::Enter(first) } else { Visit::Leave(node) })
            }
            Visit::Leave(node) => {
                (self.depth, self.entered) = (self.depth - 1, None);
                let parent = Visit::Leave(Node { index: node.index + 1, ..node });
                (self.depth > 0).then(|| node.next_sibling().map_or(parent, Visit::Enter))
            }
        };
        Some(visit)
    }
}

impl FusedIterator for Walk<'_, '_> {}
