//! What one call of `deserialize` works out once for each kind of node, so that names are compared
//! once and not at every node.

use crate::plan::{CaptureInfo, Content, KindClass, NameId, Shape};
use crate::{Node, Tree};
use alloc::boxed::Box;
use core::cell::{Cell, OnceCell};

/// The state of one call.
pub(super) struct Memo<'t, 's> {
    pub tree: &'t Tree<'s>,
    /// By `KindId`.
    kinds: Box<[OnceCell<Kind>]>,
    /// Whether the grammar has any of `Schema::signed`.
    pub has_optional_signs: bool,
    /// Whether errors get their places and readings start again. That needs a look at each outcome, after
    /// which the value has to be copied. So a first reading does neither until it meets a struct that
    /// may lack a field, and is repeated if it fails.
    pub is_careful: Cell<bool>,
    /// How many fields have been found to need [`Field::takes_absence`], by readings that are still
    /// going on. Each of those has to start again.
    pub restarts: Cell<u32>,
    /// Whether the next test for room on the stack is to pass. In WebAssembly the stack never says
    /// that it has room, as each level has to be counted.
    pub was_given_room: Cell<bool>,
}

impl<'t, 's> Memo<'t, 's> {
    /// For the nodes of the tree that `node` is in.
    pub fn new(node: Node<'t, 's>) -> Self {
        let kinds = node.schema().kinds.iter().map(|_| OnceCell::new()).collect();
        Self {
            tree: node.tree,
            kinds,
            has_optional_signs: !node.schema().signed.is_empty(),
            is_careful: Cell::new(false),
            restarts: Cell::new(0),
            was_given_room: Cell::new(false),
        }
    }

    #[inline(always)]
    pub fn kind(&self, node: Node) -> &Kind {
        self.kinds[node.kind().index()].get_or_init(|| Kind::of(node))
    }
}

/// What is known of one kind of node.
pub(super) struct Kind {
    /// How many capture names it has.
    pub names: u16,
    /// Whether one of them is of a list.
    pub has_list: bool,
    /// Whether each of them is optional, as those of `NUMBER | NAME` are.
    pub is_choice: bool,
    /// Whether some of those are `Schema::fellow_captures`.
    pub has_fellows: bool,
    /// Whether it may take text that is neither captured nor a fixed string.
    pub has_loose_text: bool,
    /// Whether its last capture can never take any text, as pest's `EOI` cannot.
    pub ends_in_marker: bool,
    /// Whether it has its name from a `->`.
    pub is_alternative: bool,
    /// Whether it is one of `Schema::literals`.
    pub is_literal: bool,
    /// The variant that its names choose, if any.
    pub variants: Cache<VariantKey, Option<&'static str>>,
    pub structs: Cache<StructKey, Layout>,
}

impl Kind {
    #[cold]
    fn of(node: Node) -> Self {
        let (schema, info) = (node.schema(), node.info());
        let contents = schema.contents_of(node.kind());
        let is_loose = |content: &Content| matches!(*content, Content::Token(kind) if schema.kind(kind).fixed_text.is_none());
        let is_marker = |capture: &CaptureInfo| {
            let mut kinds = contents
                .iter()
                .filter_map(|content| match *content {
                    Content::Child(kind, NameId::NONE) => {
                        Some(kind).filter(|&it| schema.kind(it).capture == capture.name)
                    }
                    _ => None,
                })
                .peekable();
            capture.shape == Shape::One
                && kinds.peek().is_some()
                && kinds.all(|kind| schema.contents_of(kind) == [Content::Nothing])
        };
        Self {
            names: info.captures.len() as u16,
            has_list: info.captures.iter().any(|it| it.shape == Shape::List),
            is_choice: info.captures.iter().all(|it| it.shape == Shape::Optional),
            has_fellows: schema.fellow_captures.iter().any(|it| it.0 == node.kind()),
            has_loose_text: contents.iter().any(is_loose),
            ends_in_marker: info.captures.last().is_some_and(is_marker),
            is_alternative: info.class == KindClass::Rule
                && info.name != schema.names[info.capture.index()],
            is_literal: schema.literals.binary_search(&node.kind()).is_ok(),
            variants: Cache::default(),
            structs: Cache::default(),
        }
    }

    /// Whether all that it holds is one list.
    #[inline]
    pub fn is_one_list(&self) -> bool {
        self.has_list && self.names == 1 + u16::from(self.ends_in_marker)
    }
}

/// An enum, and the place of a node in what is read as one.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct VariantKey {
    pub variants: *const [&'static str],
    /// The node's label, or `None` for the outermost node, whose label is the business of its parent.
    pub label: Option<NameId>,
}

/// A struct. Two may share their list of fields and differ in their defaults, so the name of its
/// visitor's type counts too.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct StructKey {
    pub fields: *const [&'static str],
    pub visitor: *const str,
}

/// How a struct's fields match the captures of a kind.
pub(super) struct Layout {
    pub fields: Box<[Field]>,
    /// Whether each field has a capture.
    pub is_complete: bool,
    /// The captures that no field names.
    pub unknown: Box<[NameId]>,
}

/// One field of a struct.
pub(super) struct Field {
    pub name: &'static str,
    pub capture: Option<CaptureInfo>,
    /// Whether an absent capture is offered to it as `false` or as empty.
    ///
    /// serde uses a default only if the key is left out, and does not tell which fields have one.
    /// So the key is left out until the struct has once complained that it is missing.
    pub takes_absence: Cell<bool>,
}

/// A few values by key. It only grows, so it can lend them out.
pub(super) struct Cache<K, V>(OnceCell<Box<(K, V, Self)>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(OnceCell::new())
    }
}

impl<K: Copy + PartialEq, V> Cache<K, V> {
    #[inline(always)]
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> &V {
        let mut link = self;
        while let Some((own, value, next)) = link.0.get().map(|entry| &**entry) {
            if *own == key {
                return value;
            }
            link = next;
        }
        core::hint::cold_path();
        let entry = Box::new((key, make(), Self::default()));
        &link.0.get_or_init(|| entry).1
    }
}
