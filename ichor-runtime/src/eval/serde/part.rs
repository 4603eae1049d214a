//! What a value is read from: a node, or the captures of one name.

use super::memo::Memo;
use super::{DeserializeError, Result, matching};
use crate::plan::{CaptureInfo, NameId, Shape};
use crate::system::stack;
use crate::{Children, Node, Span};
use alloc::format;
use core::marker::PhantomData;
use serde::de::{Deserialize, DeserializeSeed};

/// What a value is read from. It is two words, so that it is passed in registers.
#[derive(Clone, Copy)]
pub(super) struct Part<'t, 's> {
    pub memo: &'t Memo<'t, 's>,
    /// The index of its node in the low half, and its role in the high one.
    packed: u64,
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
    pub fn new(memo: &'t Memo<'t, 's>, node: Node<'t, 's>, role: Role) -> Self {
        let (variant, name): (u64, _) = match role {
            Role::Whole => (0, NameId::NONE),
            Role::Contents => (1, NameId::NONE),
            Role::Present => (2, NameId::NONE),
            Role::Absent(name) => (3, name),
            Role::List(name) => (4, name),
        };
        Self { memo, packed: variant << 48 | u64::from(name.0) << 32 | u64::from(node.index) }
    }

    #[inline]
    pub fn node(self) -> Node<'t, 's> {
        Node { tree: self.memo.tree, index: self.packed as u32 }
    }

    #[inline]
    pub fn role(self) -> Role {
        let name = NameId((self.packed >> 32) as u16);
        match self.packed >> 48 {
            0 => Role::Whole,
            1 => Role::Contents,
            2 => Role::Present,
            3 => Role::Absent(name),
            _ => Role::List(name),
        }
    }

    #[inline]
    pub fn with(self, node: Node<'t, 's>, role: Role) -> Self {
        Self::new(self.memo, node, role)
    }

    /// The captures of one name that `node` has.
    #[inline(always)]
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read<T: Deserialize<'s>>(self) -> Result<T> {
        if self.memo.is_careful.get() { self.read_carefully() } else { T::deserialize(self) }
    }

    #[inline(never)]
    fn read_carefully<T: Deserialize<'s>>(self) -> Result<T> {
        let restarts = self.memo.restarts.get();
        loop {
            let outcome = self.give(PhantomData);
            if self.memo.restarts.get() == restarts {
                return outcome;
            }
            core::hint::cold_path();
            self.memo.restarts.set(restarts);
        }
    }

    /// Reads a value once, and places its error.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn give<S: DeserializeSeed<'s>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self).map_err(|error| self.place(error))
    }

    /// Runs `read` on a new piece of stack.
    #[cold]
    #[inline(never)]
    pub fn with_room<T>(self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let too_deep =
            || Err(DeserializeError::at(self.node(), "the value nests too deeply".into()));
        let read = || {
            self.memo.was_given_room.set(!stack::has_room());
            read()
        };
        stack::find_room(stack::DEFAULT_LIMIT, read).unwrap_or_else(too_deep)
    }

    /// Gives an error this part's place, unless it has one or will be dropped for a restart.
    #[cold]
    #[inline(never)]
    pub fn place(self, error: DeserializeError) -> DeserializeError {
        if self.memo.restarts.get() > 0 {
            return error;
        }
        error.placed(
            self.list().and_then(|mut list| list.next()).map_or(self.node(), |it| it.node()),
        )
    }

    /// The captures that it stands for, if it is not one node.
    #[inline]
    pub fn list(self) -> Option<Items<'t, 's>> {
        match self.role() {
            Role::Absent(name) | Role::List(name) => Some(self.children(self.node(), Some(name))),
            _ => None,
        }
    }

    #[inline]
    fn children(self, node: Node<'t, 's>, name: Option<NameId>) -> Items<'t, 's> {
        Items { children: node.children(), name, memo: self.memo }
    }

    #[inline]
    pub fn is_absent(self) -> bool {
        match self.role() {
            Role::Absent(_) => true,
            Role::List(name) => self.node().captures_by_id(name).next().is_none(),
            _ => false,
        }
    }

    /// The one node that it holds.
    #[inline]
    pub fn single(self) -> Result<Node<'t, 's>> {
        match self.role() {
            Role::Absent(name) | Role::List(name) => only_capture(self.node(), name),
            _ => Ok(self.node()),
        }
    }

    /// The node whose text is the value: in `"wait" NUMBER -> wait`, `Wait(u32)` holds the number.
    #[inline(always)]
    pub fn scalar(self) -> Result<Node<'t, 's>> {
        if self.role() == Role::Contents {
            let kind = self.memo.kind(self.node());
            if kind.is_alternative && kind.names == 1 && !kind.has_list {
                return match (kind.has_loose_text, self.node().only_child()) {
                    (true, _) => Ok(self.capture_unless_fragment()),
                    (false, Some(capture)) => Ok(capture),
                    (false, None) => self.text_unless_labelled(),
                };
            }
        }
        self.single()
    }

    /// The value of a variant whose one capture is absent. In `("auto" | NUMBER)` that is the word,
    /// but a label, as in `"wait" seconds:NUMBER?`, says where the value should have been.
    #[cold]
    fn text_unless_labelled(self) -> Result<Node<'t, 's>> {
        let (node, name) = (self.node(), self.node().info().captures[0].name);
        let is_label = node.schema().kinds.iter().all(|kind| kind.capture != name);
        if is_label { only_capture(node, name) } else { Ok(node) }
    }

    #[cold]
    fn capture_unless_fragment(self) -> Node<'t, 's> {
        let inner = self.node().only_child();
        inner.filter(|&it| !self.memo.is_fragment(self.node(), it)).unwrap_or(self.node())
    }

    /// The nodes that fill a `Vec` or a map.
    #[inline(always)]
    pub fn items(self) -> Result<Items<'t, 's>> {
        match self.list() {
            Some(list) => Ok(list),
            None if self.memo.kind(self.node()).has_list => Ok(self.all_items(self.node())),
            None => self.list_inside().map(|node| self.all_items(node)),
        }
    }

    #[inline(always)]
    fn all_items(self, node: Node<'t, 's>) -> Items<'t, 's> {
        Items { children: self.memo.items(node), name: None, memo: self.memo }
    }

    /// The node whose children are the items of one that has no list of its own.
    #[inline(never)]
    fn list_inside(self) -> Result<Node<'t, 's>> {
        let (node, memo) = (self.node(), self.memo);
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

    /// A part for each capture name of its node, if those are the `length` parts of a tuple.
    #[inline(always)]
    pub fn own_tuple(self, length: usize) -> Option<ByName<'t, 's>> {
        let kind = self.memo.kind(self.node());
        (self.role() == Role::Whole && usize::from(kind.names) == length && !kind.is_choice)
            .then(|| ByName::of(self))
    }

    /// Exactly `length` parts: one for each capture name, or else for each capture.
    #[inline]
    pub fn tuple(self, length: usize) -> Result<Tuple<'t, 's>> {
        self.own_tuple(length).map(Tuple::Names).map_or_else(|| self.tuple_inside(length), Ok)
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
                && !(kind.is_choice && self.memo.chosen(layer).is_some())
            {
                return Ok(Tuple::Names(ByName::of(self.with(layer, Role::Whole))));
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
        ends.map_or(self.node().span(), |(first, last)| {
            Span::new(first.node().span().start, last.node().span().end)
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
    memo: &'t Memo<'t, 's>,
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
        Some(Part::new(self.memo, node?, Role::Whole))
    }
}

/// A part for each capture name of a node.
#[derive(Clone)]
pub(super) struct ByName<'t, 's> {
    whole: Part<'t, 's>,
    names: core::slice::Iter<'t, CaptureInfo>,
}

impl<'t, 's> ByName<'t, 's> {
    #[inline]
    fn of(whole: Part<'t, 's>) -> Self {
        Self { whole, names: whole.node().info().captures.iter() }
    }
}

impl<'t, 's> Iterator for ByName<'t, 's> {
    type Item = Part<'t, 's>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        Some(self.whole.capture(self.whole.node(), self.names.next()?))
    }
}

/// The parts of a tuple.
#[derive(Clone)]
pub(super) enum Tuple<'t, 's> {
    Names(ByName<'t, 's>),
    Captures(Items<'t, 's>),
}

impl<'t, 's> Iterator for Tuple<'t, 's> {
    type Item = Part<'t, 's>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Names(names) => names.next(),
            Self::Captures(items) => items.next(),
        }
    }
}
