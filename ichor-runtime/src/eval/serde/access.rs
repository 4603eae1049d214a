//! How serde's visitors step through sequences, maps and enums.

use super::DeserializeError;
use super::deserializer::{Field, Part, Result};
use serde::de::value::{StrDeserializer, U32Deserializer};
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor,
};

fn give_value<'s, S: DeserializeSeed<'s>>(
    value: Option<Part<'_, 's>>,
    seed: S,
) -> Result<S::Value> {
    value.ok_or_else(|| Error::custom("a value was asked for before its key"))?.give(seed)
}

pub(super) struct Elements<I>(pub I);

impl<'t, 's: 't, I: Iterator<Item = Part<'t, 's>>> SeqAccess<'s> for Elements<I> {
    type Error = DeserializeError;

    fn next_element_seed<S: DeserializeSeed<'s>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.0.next().map(|part| part.give(seed)).transpose()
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

/// Named captures. One that is absent comes with the field that it is offered to.
pub(super) struct Fields<'t, 's, I> {
    fields: I,
    value: Option<Part<'t, 's>>,
    absent: Option<Field>,
}

impl<I> Fields<'_, '_, I> {
    pub fn new(fields: I) -> Self {
        Self { fields, value: None, absent: None }
    }
}

impl<'t, 's, I> MapAccess<'s> for Fields<'t, 's, I>
where
    I: Iterator<Item = (&'t str, Part<'t, 's>, Option<Field>)>,
{
    type Error = DeserializeError;

    fn next_key_seed<S: DeserializeSeed<'s>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some((name, value, absent)) = self.fields.next() else { return Ok(None) };
        (self.value, self.absent) = (Some(value), absent);
        seed.deserialize(StrDeserializer::new(name)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'s>>(&mut self, seed: S) -> Result<S::Value> {
        let absent = self.absent.zip(self.value.as_ref().map(|part| part.omissions));
        give_value(self.value.take(), seed).inspect_err(|_| {
            if let Some((field, omissions)) = absent {
                omissions.add(field);
            }
        })
    }
}

/// Nodes that each hold a key and a value.
pub(super) struct Entries<'t, 's, I> {
    entries: I,
    value: Option<Part<'t, 's>>,
}

impl<I> Entries<'_, '_, I> {
    pub fn new(entries: I) -> Self {
        Self { entries, value: None }
    }
}

impl<'t, 's, I: Iterator<Item = Part<'t, 's>>> MapAccess<'s> for Entries<'t, 's, I> {
    type Error = DeserializeError;

    fn next_key_seed<S: DeserializeSeed<'s>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(entry) = self.entries.next() else { return Ok(None) };
        let mut pair = entry.tuple(2)?;
        self.value = pair.pop();
        give_value(pair.pop(), seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'s>>(&mut self, seed: S) -> Result<S::Value> {
        give_value(self.value.take(), seed)
    }
}

pub(super) struct Variant<'t, 's> {
    pub name: &'t str,
    pub contents: Part<'t, 's>,
}

impl<'t, 's> EnumAccess<'s> for Variant<'t, 's> {
    type Error = DeserializeError;
    type Variant = Part<'t, 's>;

    fn variant_seed<S: DeserializeSeed<'s>>(self, seed: S) -> Result<(S::Value, Part<'t, 's>)> {
        Ok((seed.deserialize(StrDeserializer::<DeserializeError>::new(self.name))?, self.contents))
    }
}

impl<'s> VariantAccess<'s> for Part<'_, 's> {
    type Error = DeserializeError;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'s>>(self, seed: S) -> Result<S::Value> {
        self.give(seed)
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
