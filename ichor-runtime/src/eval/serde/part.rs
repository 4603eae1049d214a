//! What a value is read from: a node, or the captures of one name.

use super::memo::Memo;
use super::{DeserializeError, Result, matching};
use crate::plan::{CaptureInfo, NameId, Shape};
use crate::system::stack;
use crate::{Children, Node, Span};
use alloc::format;
use core::marker::PhantomData;
use serde::de::{Deserialize, DeserializeSeed};

/// What a value is read from.
#[derive(Clone, Copy)]
pub(super) struct Part<'t, 's> {
    pub node: Node<'t, 's>,
    pub role: Role,
    pub memo: &'t Memo,
}

/// What a part's node stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Itself.
    Whole,
    /// The contents of the variant that it has chosen.
    Contents,
    /// Itself, as an optional capture that is there.
    Present,
    /// Its optional capture of this name, which is not there.
    Absent(NameId),
    /// Its list of this name.
    List(NameId),
}

impl<'t, 's> Part<'t, 's> {
    #[inline]
    pub fn with(self, node: Node<'t, 's>, role: Role) -> Self {
        Self { node, role, ..self }
    }

    /// The captures of one name that `node` has.
    #[inline]
    pub fn capture(self, node: Node<'t, 's>, capture: &CaptureInfo) -> Self {
        if capture.shape == Shape::List {
            return self.with(node, Role::List(capture.name));
        }
        match node.captures_by_id(capture.name).next() {
            Some(child) if capture.shape == Shape::One => self.with(child, Role::Whole),
            Some(child) => self.with(child, Role::Present),
            None => self.with(node, Role::Absent(capture.name)),
        }
    }

    /// Reads a value, and again if a struct inside it has turned out to need an absent capture.
    #[inline]
    pub fn read<T: Deserialize<'s>>(self) -> Result<T> {
        let restarts = self.memo.restarts.get();
        loop {
            let outcome = self.give(PhantomData);
            if self.memo.restarts.replace(restarts) == restarts {
                return outcome;
            }
        }
    }

    /// Every step down passes here, which finds room on the stack and places errors.
    #[inline]
    pub fn give<S: DeserializeSeed<'s>>(self, seed: S) -> Result<S::Value> {
        if !stack::has_room() {
            return self.give_with_room(seed);
        }
        seed.deserialize(self).map_err(|error| self.place(error))
    }

    #[cold]
    fn give_with_room<S: DeserializeSeed<'s>>(self, seed: S) -> Result<S::Value> {
        let too_deep = || Err(DeserializeError::at(self.node, "the value nests too deeply".into()));
        let give = || seed.deserialize(self).map_err(|error| self.place(error));
        stack::find_room(stack::DEFAULT_LIMIT, give).unwrap_or_else(too_deep)
    }

    /// Gives an error this part's place, unless it has one or will be dropped for a restart.
    #[cold]
    pub fn place(self, error: DeserializeError) -> DeserializeError {
        if self.memo.restarts.get() > 0 {
            return error;
        }
        error.placed(self.list().and_then(|mut list| list.next()).map_or(self.node, |it| it.node))
    }

    /// The captures that it stands for, if it is not one node.
    #[inline]
    pub fn list(self) -> Option<Items<'t, 's>> {
        match self.role {
            Role::Absent(name) | Role::List(name) => Some(self.children(self.node, Some(name))),
            _ => None,
        }
    }

    #[inline]
    fn children(self, node: Node<'t, 's>, name: Option<NameId>) -> Items<'t, 's> {
        Items { children: node.children(), name, memo: self.memo }
    }

    #[inline]
    pub fn is_absent(self) -> bool {
        match self.role {
            Role::Absent(_) => true,
            Role::List(name) => self.node.captures_by_id(name).next().is_none(),
            _ => false,
        }
    }

    /// The one node that it holds.
    #[inline]
    pub fn single(self) -> Result<Node<'t, 's>> {
        match self.role {
            Role::Absent(name) | Role::List(name) => only_capture(self.node, name),
            _ => Ok(self.node),
        }
    }

    /// The node whose text is the value: in `"wait" NUMBER -> wait`, `Wait(u32)` holds the number.
    #[inline]
    pub fn scalar(self) -> Result<Node<'t, 's>> {
        if self.role == Role::Contents {
            let kind = self.memo.kind(self.node);
            if kind.is_alternative && kind.names == 1 && !kind.has_list {
                return Ok(self.node.only_child().unwrap_or(self.node));
            }
        }
        self.single()
    }

    /// The nodes that fill a `Vec` or a map.
    #[inline(always)]
    pub fn items(self) -> Result<Items<'t, 's>> {
        match self.list() {
            Some(list) => Ok(list),
            None if self.memo.kind(self.node).has_list => Ok(self.children(self.node, None)),
            None => self.list_inside().map(|node| self.children(node, None)),
        }
    }

    /// The node whose children are the items of one that has no list of its own.
    #[inline(never)]
    fn list_inside(self) -> Result<Node<'t, 's>> {
        let (node, memo) = (self.node, self.memo);
        if memo.kind(node).names == 0 && !node.has_children() && !memo.kind(node).is_alternative {
            let message = format!("`{}` has no captures to make a list of", node.name());
            return Err(DeserializeError::at(node, message));
        }
        // `"[" items? "]"` stands for the list inside it.
        let inside =
            |&node: &Node<'t, 's>| memo.wrapped(node).filter(|_| memo.kind(node).names == 1);
        let mut layers = core::iter::successors(Some(node), inside);
        Ok(layers.find(|&layer| memo.kind(layer).has_list).unwrap_or(node))
    }

    /// Exactly `length` parts: one for each capture name, or else for each capture.
    #[inline]
    pub fn tuple(self, length: usize) -> Result<Tuple<'t, 's>> {
        let kind = self.memo.kind(self.node);
        if self.role == Role::Whole && usize::from(kind.names) == length && !kind.is_choice {
            return Ok(Tuple::Names(self, self.node.info().captures.iter()));
        }
        self.tuple_inside(length)
    }

    #[inline(never)]
    fn tuple_inside(self, length: usize) -> Result<Tuple<'t, 's>> {
        if let Some(list) = self.list().filter(|list| list.clone().count() == length) {
            return Ok(Tuple::Captures(list));
        }
        let node = self.single()?;
        let mut next = Some(node);
        while let Some(layer) = next {
            let kind = self.memo.kind(layer);
            if usize::from(kind.names) == length
                && !(kind.is_choice && layer.only_child().is_some())
            {
                return Ok(Tuple::Names(
                    self.with(layer, Role::Whole),
                    layer.info().captures.iter(),
                ));
            }
            if layer.children().count() == length {
                return Ok(Tuple::Captures(self.children(layer, None)));
            }
            next = self.memo.wrapped(layer);
        }
        Err(wrong_length(node, length))
    }

    pub fn span(self) -> Span {
        let ends = self.list().and_then(|list| list.clone().next().zip(list.last()));
        ends.map_or(self.node.span(), |(first, last)| {
            Span::new(first.node.span().start, last.node.span().end)
        })
    }
}

fn only_capture<'t, 's>(node: Node<'t, 's>, name: NameId) -> Result<Node<'t, 's>> {
    let mut captures = node.captures_by_id(name);
    let count = captures.clone().count();
    match (captures.next(), captures.next()) {
        (Some(only), None) => Ok(only),
        (_, second) => {
            let (name, parent) = (matching::name_of(node, name), node.name());
            let message = format!("expected one `{name}` in this `{parent}`, found {count}");
            Err(DeserializeError::at(second.unwrap_or(node), message))
        }
    }
}

#[cold]
fn wrong_length(node: Node, length: usize) -> DeserializeError {
    let (name, count) = (node.name(), node.children().count());
    DeserializeError::at(
        node,
        format!("expected {length} captures in this `{name}`, found {count}"),
    )
}

/// A node's children, or those of one name.
#[derive(Clone)]
pub(super) struct Items<'t, 's> {
    children: Children<'t, 's>,
    name: Option<NameId>,
    memo: &'t Memo,
}

impl<'t, 's> Iterator for Items<'t, 's> {
    type Item = Part<'t, 's>;

    #[inline]
    fn count(self) -> usize {
        match self.name {
            None => self.children.count(),
            Some(name) => self.children.filter(|child| child.capture_id() == name).count(),
        }
    }

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let node = match self.name {
            None => self.children.next(),
            Some(name) => self.children.find(|child| child.capture_id() == name),
        };
        Some(Part { node: node?, role: Role::Whole, memo: self.memo })
    }
}

/// The parts of a tuple.
#[derive(Clone)]
pub(super) enum Tuple<'t, 's> {
    /// One for each capture name of this node.
    Names(Part<'t, 's>, core::slice::Iter<'t, CaptureInfo>),
    Captures(Items<'t, 's>),
}

impl<'t, 's> Iterator for Tuple<'t, 's> {
    type Item = Part<'t, 's>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Names(whole, names) => Some(whole.capture(whole.node, names.next()?)),
            Self::Captures(items) => items.next(),
        }
    }
}
