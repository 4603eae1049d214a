//! The deserializer: a node, or the captures of one name.

use super::access::{Elements, Entries, Fields, SpannedParts, Variant};
use super::{DeserializeError, matching, spanned};
use crate::plan::{CaptureInfo, KindId, Shape};
use crate::system::stack;
use crate::{ActionError, Node, Span};
use alloc::format;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::fmt::Display;
use core::str::FromStr;
use serde::de::{DeserializeSeed, Deserializer, Visitor};

pub(super) type Result<T> = core::result::Result<T, DeserializeError>;

/// The fields whose key must be left out where their capture is absent.
///
/// An absent capture is offered as a value, since only so can it be `false` or an empty `Vec`. But
/// `#[serde(default)]` needs the key left out, and serde tells a field's type only once the key is
/// given. So a field that cannot take absence is noted here, and deserializing starts again.
#[derive(Default)]
pub(super) struct Omissions(RefCell<Vec<Field>>);

/// A kind of node, all the fields of a struct, and one of them.
pub(super) type Field = (KindId, &'static [&'static str], &'static str);

impl Omissions {
    pub fn len(&self) -> usize {
        self.0.borrow().len()
    }

    pub fn contains(&self, field: &Field) -> bool {
        self.0.borrow().contains(field)
    }

    pub fn add(&self, field: Field) {
        self.0.borrow_mut().push(field);
    }
}

/// What a value is read from.
#[derive(Clone)]
pub(super) struct Part<'t, 's> {
    pub node: Node<'t, 's>,
    pub role: Role,
    pub omissions: &'t Omissions,
}

#[derive(Clone)]
pub(super) enum Role {
    /// The node itself.
    Whole,
    /// The node as the contents of the variant that it has chosen.
    Contents,
    /// The node's captures of one name.
    Captures(CaptureInfo),
}

impl<'t, 's> Part<'t, 's> {
    pub fn of(node: Node<'t, 's>, omissions: &'t Omissions) -> Self {
        Self { node, role: Role::Whole, omissions }
    }

    pub fn other(&self, node: Node<'t, 's>, role: Role) -> Self {
        Self { node, role, omissions: self.omissions }
    }

    /// Every step down passes here, which finds room on the stack and places errors.
    pub fn give<S: DeserializeSeed<'s>>(self, seed: S) -> Result<S::Value> {
        let place = self.nodes().next().unwrap_or(self.node);
        match stack::with_room(stack::DEFAULT_LIMIT, || seed.deserialize(self)) {
            Some(outcome) => outcome.map_err(|error| error.placed(place)),
            None => Err(DeserializeError::at(place, "the value nests too deeply".into())),
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'t, 's>> + Clone + use<'t, 's> {
        let (own, captures) = match &self.role {
            Role::Captures(capture) => (None, Some(self.node.captures_by_id(capture.name))),
            _ => (Some(self.node), None),
        };
        own.into_iter().chain(captures.into_iter().flatten())
    }

    fn is_list(&self) -> bool {
        matches!(&self.role, Role::Captures(capture) if capture.shape == Shape::List)
    }

    pub fn is_absent(&self) -> bool {
        self.nodes().next().is_none()
    }

    /// The one node that it holds.
    fn single(&self) -> Result<Node<'t, 's>> {
        let Role::Captures(capture) = &self.role else { return Ok(self.node) };
        let mut nodes = self.nodes();
        if let (Some(only), None) = (nodes.next(), nodes.next()) {
            return Ok(only);
        }
        let (name, count) = (matching::name_of(self.node, capture.name), self.nodes().count());
        let message =
            format!("expected one `{name}` in this `{}`, found {count}", self.node.name());
        Err(DeserializeError::at(self.nodes().nth(1).unwrap_or(self.node), message))
    }

    /// The node whose text is the value: in `"wait" NUMBER -> wait`, `Wait(u32)` holds the number.
    fn scalar(&self) -> Result<Node<'t, 's>> {
        let node = self.single()?;
        let is_contents = matches!(self.role, Role::Contents) && matching::is_alternative(node);
        let has_one_name = node.info().captures.len() == 1;
        Ok(matching::wrapped(node).filter(|_| is_contents && has_one_name).unwrap_or(node))
    }

    fn parsed<T: FromStr<Err: Display>>(&self) -> Result<T> {
        self.scalar()?.parse_text().map_err(|error: ActionError<_>| DeserializeError(error))
    }

    fn number<T: FromStr<Err: Display>>(&self) -> Result<T> {
        let (outer, inner) = (self.single()?, self.scalar()?);
        let before = &outer.text()[..(inner.span().start - outer.span().start) as usize];
        if before.trim_end().ends_with('-') {
            let message = "this `-` is not captured and would be lost: label it together with the number, or use a variant with named fields";
            return Err(DeserializeError::at(outer, message.into()));
        }
        self.parsed()
    }

    /// The nodes that fill a `Vec` or a map.
    fn items(&self) -> Result<impl Iterator<Item = Self> + use<'t, 's>> {
        let (mut own, mut children) = (None, None);
        if self.is_list() || self.is_absent() {
            own = Some(self.nodes());
        } else {
            let node = self.single()?;
            if node.info().captures.is_empty()
                && !node.has_children()
                && !matching::is_alternative(node)
            {
                let message = format!("`{}` has no captures to make a list of", node.name());
                return Err(DeserializeError::at(node, message));
            }
            // `"[" items? "]"` stands for the list inside it.
            let inside = |node: &Node<'t, 's>| {
                matching::wrapped(*node).filter(|_| node.info().captures.len() == 1)
            };
            let list =
                core::iter::successors(Some(node), inside).find(|&it| matching::has_list(it));
            children = Some(list.unwrap_or(node).children());
        }
        let omissions = self.omissions;
        let nodes = own.into_iter().flatten().chain(children.into_iter().flatten());
        Ok(nodes.map(move |node| Self::of(node, omissions)))
    }

    /// Exactly `length` parts: one for each capture name, or else for each capture.
    pub fn tuple(&self, length: usize) -> Result<Vec<Self>> {
        let whole = |node| self.other(node, Role::Whole);
        if self.is_list() && self.nodes().count() == length {
            return Ok(self.nodes().map(whole).collect());
        }
        let node = self.single()?;
        for layer in matching::layers(node) {
            let names = &layer.info().captures;
            if names.len() == length && (layer.only_child().is_none() || !is_choice(layer)) {
                return Ok(names
                    .iter()
                    .map(|it| self.other(layer, Role::Captures(it.clone())))
                    .collect());
            }
            if layer.children().count() == length {
                return Ok(layer.children().map(whole).collect());
            }
        }
        let (name, count) = (node.name(), node.children().count());
        Err(DeserializeError::at(
            node,
            format!("expected {length} captures in this `{name}`, found {count}"),
        ))
    }

    fn span(&self) -> Span {
        let (whole, first) = (self.node.span(), self.nodes().next());
        let ends = first.zip(self.nodes().last());
        ends.map_or(whole, |(first, last)| Span::new(first.span().start, last.span().end))
    }
}

fn is_choice(node: Node) -> bool {
    node.info().captures.iter().all(|capture| capture.shape == Shape::Optional)
}

fn is_one_list(node: Node) -> bool {
    matches!(*node.info().captures, [CaptureInfo { shape: Shape::List, .. }])
}

macro_rules! numbers {
    ($($method:ident $visit:ident)*) => {$(
        fn $method<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.number()?)
        }
    )*};
}

impl<'s> Deserializer<'s> for Part<'_, 's> {
    type Error = DeserializeError;

    fn deserialize_any<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        if self.is_list() {
            return self.deserialize_seq(visitor);
        }
        let Some(node) = self.nodes().next() else { return visitor.visit_none() };
        let node = matching::layers(node).last().unwrap_or(node);
        match self.other(node, Role::Whole) {
            part if is_one_list(node) => part.deserialize_seq(visitor),
            part if node.has_children() => part.deserialize_map(visitor),
            _ => visitor.visit_borrowed_str(node.text()),
        }
    }

    fn deserialize_bool<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bool(match &self.role {
            Role::Captures(capture) if capture.shape != Shape::One => {
                self.nodes().next().is_some_and(|node| node.text() != "false")
            }
            _ => self.parsed()?,
        })
    }

    numbers! {
        deserialize_i8 visit_i8 deserialize_i16 visit_i16 deserialize_i32 visit_i32
        deserialize_i64 visit_i64 deserialize_i128 visit_i128
        deserialize_u8 visit_u8 deserialize_u16 visit_u16 deserialize_u32 visit_u32
        deserialize_u64 visit_u64 deserialize_u128 visit_u128
        deserialize_f32 visit_f32 deserialize_f64 visit_f64
    }

    fn deserialize_char<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_char(self.parsed()?)
    }

    fn deserialize_str<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_str(self.scalar()?.text())
    }

    fn deserialize_string<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_bytes<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_bytes(self.scalar()?.text().as_bytes())
    }

    fn deserialize_byte_buf<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_option<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        let node = self.node;
        match self.role {
            _ if self.is_absent() => visitor.visit_none(),
            // `"return" value? -> return`
            Role::Contents if !node.has_children() && !node.info().captures.is_empty() => {
                visitor.visit_none()
            }
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_unit<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'s>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_ignored_any<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'s>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(Elements(self.items()?))
    }

    fn deserialize_tuple<V: Visitor<'s>>(self, length: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(Elements(self.tuple(length)?.into_iter()))
    }

    fn deserialize_tuple_struct<V: Visitor<'s>>(
        self,
        name: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        if name != spanned::NAME {
            return self.deserialize_tuple(length, visitor);
        }
        let span = match self.role {
            Role::Contents => self.scalar()?.span(),
            _ => self.span(),
        };
        visitor.visit_seq(SpannedParts {
            offsets: [span.start, span.end].into_iter(),
            value: Some(self),
        })
    }

    fn deserialize_map<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        let node = self.nodes().next().filter(|_| !self.is_list());
        match node.and_then(|node| matching::layers(node).last()) {
            Some(inner) if !is_one_list(inner) && (inner.has_children() || inner.is_token()) => {
                // By capture name, as `#[serde(flatten)]` and self-describing types ask for it.
                let node = if inner.has_children() { inner } else { self.single()? };
                let captures = node.info().captures.iter();
                let fields = captures.map(|it| {
                    (
                        matching::name_of(node, it.name),
                        self.other(node, Role::Captures(it.clone())),
                        None,
                    )
                });
                visitor.visit_map(Fields::new(
                    fields.filter(|(_, part, _)| part.is_list() || !part.is_absent()),
                ))
            }
            Some(inner) => visitor.visit_map(Entries::new(self.other(inner, Role::Whole).items()?)),
            None => visitor.visit_map(Entries::new(self.items()?)),
        }
    }

    fn deserialize_struct<V: Visitor<'s>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let node = matching::holder(self.single()?, names)?;
        let fields = names.iter().filter_map(|&name| {
            let part = self.other(node, Role::Captures(matching::capture(node, name)?));
            let absent = part.is_absent().then_some((node.kind(), names, name));
            absent
                .is_none_or(|field| !self.omissions.contains(&field))
                .then_some((name, part, absent))
        });
        visitor.visit_map(Fields::new(fields)).map_err(|error| error.placed(node))
    }

    fn deserialize_enum<V: Visitor<'s>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let name_is_used = matches!(self.role, Role::Contents);
        let (name, node) = matching::variant(self.single()?, name_is_used, variants);
        let variant = Variant { name, contents: self.other(node, Role::Contents) };
        visitor.visit_enum(variant).map_err(|error| error.placed(node))
    }
}
