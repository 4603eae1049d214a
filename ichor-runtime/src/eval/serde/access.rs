//! How serde's visitors step through sequences, structs, maps and enums.
//!
//! A method that takes a type and not a seed can [read](Part::read) its value again. Those of lists
//! and structs are given here, so that a restart repeats little.

use super::memo::{Field, Layout};
use super::part::{Items, Part, Role};
use super::{DeserializeError, Result, matching};
use crate::plan::NameId;
use core::slice;
use serde::de::value::{StrDeserializer, U32Deserializer};
use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

/// The value whose key has just been given.
#[inline]
pub(super) fn take<'t, 's>(value: &mut Option<Part<'t, 's>>) -> Result<Part<'t, 's>> {
    value.take().ok_or_else(|| Error::custom("a value was asked for before its key"))
}

pub(super) struct Elements<I>(pub I);

impl<'t, 's: 't, I: Iterator<Item = Part<'t, 's>> + Clone> SeqAccess<'s> for Elements<I> {
    type Error = DeserializeError;

    fn next_element_seed<S: DeserializeSeed<'s>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.0.next().map(|part| part.give(seed)).transpose()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element<T: Deserialize<'s>>(&mut self) -> Result<Option<T>> {
        let Some(part) = self.0.next() else { return Ok(None) };
        part.read().map(Some)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.0.clone().count())
    }
}

/// The start, the end and the value of a `Spanned`.
pub(super) struct SpannedParts<'t, 's> {
    pub offsets: core::array::IntoIter<u32, 2>,
    pub value: Option<Part<'t, 's>>,
}

impl<'s> SeqAccess<'s> for SpannedParts<'_, 's> {
    type Error = DeserializeError;

    fn next_element_seed<S: DeserializeSeed<'s>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match self.offsets.next() {
            Some(offset) => seed.deserialize(U32Deserializer::new(offset)).map(Some),
            None => self.value.take().map(|part| part.give(seed)).transpose(),
        }
    }
}

/// The fields of a struct, and then the captures that it has no field for, which it may refuse.
#[derive(Clone)]
pub(super) struct Fields<'t, 's> {
    holder: Part<'t, 's>,
    fields: slice::Iter<'t, Field>,
    unknown: slice::Iter<'t, NameId>,
    /// The last key, and its value.
    name: &'static str,
    value: Option<Part<'t, 's>>,
}

impl<'t, 's> Fields<'t, 's> {
    #[inline]
    pub fn new(holder: Part<'t, 's>, layout: &'t Layout) -> Self {
        let (fields, unknown) = (layout.fields.iter(), layout.unknown.iter());
        Self { holder, fields, unknown, name: "", value: None }
    }

    /// Asks for a restart if the struct's error is that it lacks a field whose key was left out.
    #[cold]
    pub fn learn_from(mut self, error: DeserializeError) -> DeserializeError {
        let is_lacked = |field: &&Field| error == DeserializeError::missing_field(field.name);
        if let Some(field) = self.fields.find(is_lacked)
            && !field.takes_absence.replace(true)
        {
            self.holder.memo.restarts.update(|count| count + 1);
        }
        self.holder.place(error)
    }

    #[inline]
    fn next_field(&mut self) -> Option<&'static str> {
        let node = self.holder.node();
        let (name, value) = self.fields.find_map(|field| {
            let value = self.holder.capture(node, &field.capture_in(node)?);
            (field.takes_absence.get() || !value.is_absent()).then_some((field.name, value))
        })?;
        (self.name, self.value) = (name, Some(value));
        Some(name)
    }

    #[inline]
    fn with_value<T>(&mut self, read: impl FnOnce(Part<'t, 's>) -> Result<T>) -> Result<T> {
        let value = take(&mut self.value)?;
        read(value).map_err(|error| match value.is_absent() && !self.name.is_empty() {
            true => value.place(DeserializeError::missing_field(self.name)),
            false => error,
        })
    }
}

impl<'s> MapAccess<'s> for Fields<'_, 's> {
    type Error = DeserializeError;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'s>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let (key, node) = (self.next_field(), self.holder.node());
        let key = key.or_else(|| {
            let lists = self.unknown.by_ref().map(|&name| (name, Role::List(name)));
            let mut lists = lists.map(|(name, role)| (name, self.holder.with(node, role)));
            let (name, value) = lists.find(|(_, value)| !value.is_absent())?;
            (self.name, self.value) = ("", Some(value));
            Some(matching::name_of(node, name))
        });
        let place = |error| self.value.unwrap_or(self.holder).place(error);
        key.map(|key| seed.deserialize(StrDeserializer::new(key)).map_err(place)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'s>>(&mut self, seed: S) -> Result<S::Value> {
        self.with_value(|value| value.give(seed))
    }

    #[inline]
    fn next_value<T: Deserialize<'s>>(&mut self) -> Result<T> {
        self.with_value(Part::read)
    }
}

/// Nodes that each hold a key and a value.
pub(super) struct Entries<'t, 's> {
    entries: Items<'t, 's>,
    value: Option<Part<'t, 's>>,
}

impl<'t, 's> Entries<'t, 's> {
    pub fn new(entries: Items<'t, 's>) -> Self {
        Self { entries, value: None }
    }

    #[inline]
    fn advance(&mut self) -> Result<Option<Part<'t, 's>>> {
        let Some(entry) = self.entries.next() else { return Ok(None) };
        let mut pair = entry.tuple(2)?;
        let key = pair.next();
        self.value = pair.next();
        Ok(key)
    }
}

impl<'s> MapAccess<'s> for Entries<'_, 's> {
    type Error = DeserializeError;

    fn next_key_seed<S: DeserializeSeed<'s>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.advance()?.map(|key| key.give(seed)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'s>>(&mut self, seed: S) -> Result<S::Value> {
        take(&mut self.value)?.give(seed)
    }

    #[inline]
    fn next_entry<K: Deserialize<'s>, V: Deserialize<'s>>(&mut self) -> Result<Option<(K, V)>> {
        let Some(key) = self.advance()? else { return Ok(None) };
        Ok(Some((key.read()?, take(&mut self.value)?.read()?)))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.entries.clone().count())
    }
}

pub(super) struct Variant<'t, 's> {
    pub name: &'t str,
    pub contents: Part<'t, 's>,
}

impl<'t, 's> EnumAccess<'s> for Variant<'t, 's> {
    type Error = DeserializeError;
    type Variant = Part<'t, 's>;

    #[inline]
    fn variant_seed<S: DeserializeSeed<'s>>(self, seed: S) -> Result<(S::Value, Part<'t, 's>)> {
        Ok((seed.deserialize(StrDeserializer::<DeserializeError>::new(self.name))?, self.contents))
    }
}

impl<'s> VariantAccess<'s> for Part<'_, 's> {
    type Error = DeserializeError;

    #[inline]
    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    #[inline]
    fn newtype_variant_seed<S: DeserializeSeed<'s>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'s>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'s>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_struct("", fields, visitor)
    }
}
