//! What a node is to a type that does not say what it wants.
//!
//! Such are `serde_json::Value`, and all under `untagged`, `tag` and `flatten`, for which serde
//! copies the input before it looks at the types and the names of fields.

use super::access::take;
use super::number::Number;
use super::part::{Part, Role};
use super::signs::{refuse_lost_sign, refuse_optional_sign};
use super::{DeserializeError, Result, matching};
use crate::Node;
use crate::plan::CaptureInfo;
use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use core::iter::{Chain, Cloned};
use core::slice;
use serde::de::value::StrDeserializer;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, Visitor};

/// Gives `part` as a list, a map of its captures, a literal or a text.
pub(super) fn any<'s, V: Visitor<'s>>(part: Part<'_, 's>, visitor: V) -> Result<V::Value> {
    match part.role() {
        Role::List(_) => return part.deserialize_seq(visitor),
        Role::Absent(_) => return visitor.visit_none(),
        _ => {}
    }
    let inner = part.with(innermost(part), Role::Whole);
    let kind = part.memo.kind(inner.node());
    let word = part.memo.whole_word(part.node()).unwrap_or(inner.node());
    let text = word.text();
    match text {
        _ if kind.is_one_list() => inner.deserialize_seq(visitor),
        _ if inner.node().has_children() => visitor.visit_map(Captures::of(unsigned(inner)?)),
        _ if word.utf8().is_none() => visitor.visit_borrowed_bytes(word.bytes()),
        _ if !kind.is_literal => visitor.visit_borrowed_str(text),
        "true" | "false" => visitor.visit_bool(text == "true"),
        "null" => visitor.visit_unit(),
        _ => match signed_number(part, word)? {
            Some(Number::Unsigned(number)) => visitor.visit_u64(number),
            Some(Number::Signed(number)) => visitor.visit_i64(number),
            // `serde_json::Value` would make a `null` of it.
            Some(Number::Float(number)) if number.is_infinite() => {
                Err(DeserializeError::at(word, format!("`{text}` is too large for a number")))
            }
            Some(Number::Float(number)) => visitor.visit_f64(number),
            None => visitor.visit_borrowed_str(text),
        },
    }
}

/// `record`, unless it begins with a `-` and a number, whose sign a map of its captures would lose.
fn unsigned<'t, 's>(record: Part<'t, 's>) -> Result<Part<'t, 's>> {
    let node = record.node();
    if node.bytes().starts_with(b"-")
        && !record.memo.kind(node).is_alternative
        && let Some(first) = node.children().next()
        && first.span().start == node.span().start + 1
        && Number::read(first.text()).is_some()
    {
        refuse_lost_sign(node, first)?;
    }
    Ok(record)
}

/// The number that `leaf` spells, with a sign or any more of it that a node around it has.
fn signed_number(part: Part, leaf: Node) -> Result<Option<Number>> {
    let mut longer = part.memo.layers(part.node()).take_while(|it| it.span() != leaf.span());
    let (node, number) = match longer.find_map(|it| Some((it, Number::read(it.text())?))) {
        Some((node, number)) => (node, Some(number)),
        None => (leaf, Number::read(leaf.text())),
    };
    refuse_lost_sign(part.node(), node)?;
    refuse_optional_sign(part.memo, node).map(|()| number)
}

/// The node that `part` stands for, inside those that only pass a value on.
pub(super) fn innermost<'t, 's>(part: Part<'t, 's>) -> Node<'t, 's> {
    let mut node = part.node();
    while let Some(inner) = part.memo.chosen(node) {
        node = inner;
    }
    node
}

/// The node whose captures fill a map by their names, unless `innermost` is a list of entries.
pub(super) fn record<'t, 's>(part: Part<'t, 's>, innermost: Node<'t, 's>) -> Option<Node<'t, 's>> {
    let kind = part.memo.kind(innermost);
    if kind.is_one_list() || innermost.has_children() {
        return Some(innermost).filter(|_| !kind.is_one_list());
    }
    if kind.names > 0 || kind.is_alternative {
        return None;
    }
    // A leaf is the one value of a node around it: the first that labels it, or else the nearest.
    let mut wrappers = part.memo.layers(part.node()).filter(|layer| layer.has_children());
    let nearest = wrappers.clone().last();
    wrappers.find(|layer| layer.last_child().label().is_some()).or(nearest)
}

/// The captures of a node by name: each list, and each other one that is there.
pub(super) struct Captures<'t, 's> {
    record: Part<'t, 's>,
    captures: Chain<Cloned<slice::Iter<'t, CaptureInfo>>, vec::IntoIter<CaptureInfo>>,
    value: Option<Part<'t, 's>>,
}

impl<'t, 's> Captures<'t, 's> {
    pub fn of(record: Part<'t, 's>) -> Self {
        let declared = record.node().info().captures.iter().cloned();
        Self {
            record,
            captures: declared.chain(matching::undeclared_captures(record.node())),
            value: None,
        }
    }
}

impl<'s> MapAccess<'s> for Captures<'_, 's> {
    type Error = DeserializeError;

    fn next_key_seed<S: DeserializeSeed<'s>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let node = self.record.node();
        let mut values = self.captures.by_ref().map(|it| (it.name, self.record.capture(node, &it)));
        let Some((name, value)) = values.find(|(_, it)| !matches!(it.role(), Role::Absent(_)))
        else {
            return Ok(None);
        };
        self.value = Some(value);
        seed.deserialize(Key { node, name: matching::name_of(node, name) }).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'s>>(&mut self, seed: S) -> Result<S::Value> {
        take(&mut self.value)?.give(seed)
    }

    fn next_value<T: Deserialize<'s>>(&mut self) -> Result<T> {
        take(&mut self.value)?.read()
    }
}

/// The name of a capture of `node`. It is as written for a string or an enum, and else in the case
/// of a Rust field, as serde then compares it with fields that it has not shown.
struct Key<'t, 's> {
    node: Node<'t, 's>,
    name: &'t str,
}

impl<'t> Key<'t, '_> {
    fn field_name(&self) -> Cow<'t, str> {
        let mut names =
            self.node.info().captures.iter().map(|it| matching::name_of(self.node, it.name));
        match snake_case(self.name) {
            Cow::Owned(field) if names.all(|name| name != field) => field.into(),
            _ => self.name.into(),
        }
    }
}

fn snake_case(name: &str) -> Cow<'_, str> {
    if !name.contains(|it: char| it == '-' || it.is_ascii_uppercase()) {
        return name.into();
    }
    let (mut field, mut after_lowercase) = (String::new(), false);
    for character in name.chars() {
        field.extend((after_lowercase && character.is_ascii_uppercase()).then_some('_'));
        field.push(if character == '-' { '_' } else { character.to_ascii_lowercase() });
        after_lowercase = character.is_ascii_lowercase();
    }
    field.into()
}

impl<'s> Deserializer<'s> for Key<'_, 's> {
    type Error = DeserializeError;

    fn deserialize_any<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(&self.field_name())
    }

    fn deserialize_str<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(self.name)
    }

    fn deserialize_string<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(self.name)
    }

    fn deserialize_enum<V: Visitor<'s>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        StrDeserializer::new(self.name).deserialize_enum(name, variants, visitor)
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'s>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
