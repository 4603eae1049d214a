//! Ways to move through a tree. None recurses.

use super::{Node, Tree};
use crate::plan::NameId;
use alloc::vec::Vec;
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
    pub fn descendants(self) -> impl Iterator<Item = Self> + use<'t, 's> {
        self.walk().filter_map(|visit| match visit {
            Visit::Enter(node) => Some(node),
            Visit::Leave(_) => None,
        })
    }

    /// Enters and leaves the node itself and all inside it, in source order.
    pub fn walk(self) -> Walk<'t, 's> {
        Walk { first: Some(self), open: Vec::new() }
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
    first: Option<Node<'t, 's>>,
    /// The children that are left of each node that has been entered.
    open: Vec<Children<'t, 's>>,
}

impl Walk<'_, '_> {
    /// Makes the next step leave the innermost node that has been entered.
    pub fn skip_children(&mut self) {
        if let Some(children) = self.open.last_mut() {
            children.next = children.parent;
        }
    }

    /// How many nodes have been entered and not left.
    pub fn depth(&self) -> usize {
        self.open.len()
    }
}

impl<'t, 's> Iterator for Walk<'t, 's> {
    type Item = Visit<'t, 's>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let entered = match self.open.last_mut() {
            Some(children) => children.next(),
            None => self.first.take(),
        };
        if let Some(node) = entered {
            self.open.push(node.children());
            return Some(Visit::Enter(node));
        }
        self.open.pop().map(|left| Visit::Leave(Node { tree: left.tree, index: left.parent }))
    }
}

impl FusedIterator for Walk<'_, '_> {}
