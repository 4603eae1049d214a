//! How a part answers each type that asks for it.

use super::access::{Elements, Entries, Fields, SpannedParts, Variant};
use super::number::Numeric;
use super::part::{Part, Role};
use super::signs::{refuse_lost_sign, refuse_optional_sign};
use super::{DeserializeError, Result, spanned, untyped};
use crate::ActionError;
use crate::system::stack;
use core::fmt::Display;
use core::str::FromStr;
use serde::de::{Deserializer, Visitor};

impl Part<'_, '_> {
    #[inline]
    fn parsed<T: FromStr<Err: Display>>(self) -> Result<T> {
        self.scalar()?.parse_text().map_err(DeserializeError)
    }

    #[inline(always)]
    fn number<T: Numeric>(self) -> Result<T> {
        let node = self.scalar()?;
        if self.role() == Role::Contents && node.span().start != self.node().span().start {
            refuse_lost_sign(self.node(), node)?;
        }
        refuse_optional_sign(self.memo, node)?;
        T::read(node.text())
            .map_err(|reason| DeserializeError(ActionError::unreadable(node, &reason)))
    }
}

/// Stands first in each method that may recurse. If the stack is nearly full, it calls that again on
/// a new piece.
macro_rules! find_room {
    ($part:ident.$method:ident($($argument:expr),*)) => {
        if !stack::has_room() && !$part.memo.was_given_room.take() {
            return $part.with_room(|| $part.$method($($argument),*));
        }
    };
}

macro_rules! numbers {
    ($($method:ident $visit:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.number()?)
        }
    )*};
}

impl<'s> Part<'_, 's> {
    #[inline(never)]
    fn any_tuple<V: Visitor<'s>>(self, length: usize, visitor: V) -> Result<V::Value> {
        find_room!(self.any_tuple(length, visitor));
        visitor.visit_seq(Elements(self.tuple(length)?))
    }
}

impl<'s> Deserializer<'s> for Part<'_, 's> {
    type Error = DeserializeError;

    fn deserialize_any<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        find_room!(self.deserialize_any(visitor));
        untyped::any(self, visitor)
    }

    #[inline]
    fn deserialize_bool<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bool(match self.list() {
            Some(mut list) => list.next().is_some_and(|first| first.node().text() != "false"),
            None if self.role() == Role::Present => self.node().text() != "false",
            None => self.parsed()?,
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_str<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_str(self.scalar()?.checked_text().map_err(DeserializeError)?)
    }

    #[inline]
    fn deserialize_string<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_bytes<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_bytes(self.scalar()?.bytes())
    }

    fn deserialize_byte_buf<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        let node = self.node();
        match self.role() {
            _ if self.is_absent() => visitor.visit_none(),
            // `"return" value? -> return`
            Role::Contents if !node.has_children() && self.memo.kind(node).names > 0 => {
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

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'s>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        find_room!(self.deserialize_seq(visitor));
        visitor.visit_seq(Elements(self.items()?))
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'s>>(self, length: usize, visitor: V) -> Result<V::Value> {
        match self.own_tuple(length).filter(|_| stack::has_room()) {
            Some(parts) => visitor.visit_seq(Elements(parts)),
            None => self.any_tuple(length, visitor),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'s>>(
        self,
        name: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        if name != spanned::NAME {
            return self.deserialize_tuple(length, visitor);
        }
        find_room!(self.deserialize_tuple_struct(name, length, visitor));
        let span = match self.role() {
            Role::Contents if self.node().has_children() => self.scalar()?.span(),
            _ => self.span(),
        };
        let offsets = [span.start, span.end].into_iter();
        visitor.visit_seq(SpannedParts { offsets, value: Some(self) })
    }

    fn deserialize_map<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value> {
        find_room!(self.deserialize_map(visitor));
        if let Some(list) = self.list() {
            return visitor.visit_map(Entries::new(list));
        }
        let inner = self.with(untyped::innermost(self), Role::Whole);
        match untyped::record(self, inner.node()) {
            Some(record) => {
                visitor.visit_map(untyped::Captures::of(self.with(record, Role::Whole)))
            }
            None => visitor.visit_map(Entries::new(inner.items()?)),
        }
    }

    fn deserialize_struct<V: Visitor<'s>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        find_room!(self.deserialize_struct("", fields, visitor));
        let (node, layout) =
            self.memo.holder(self.single()?, fields, core::any::type_name::<V>())?;
        let fields = Fields::new(self.with(node, Role::Whole), layout);
        visitor.visit_map(fields.clone()).map_err(|error| fields.learn_from(error))
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'s>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        find_room!(self.deserialize_enum("", variants, visitor));
        let (name, node) =
            self.memo.variant(self.single()?, self.role() == Role::Contents, variants);
        let contents = self.with(node, Role::Contents);
        if !self.memo.is_careful.get() {
            return visitor.visit_enum(Variant { name, contents });
        }
        core::hint::cold_path();
        visitor.visit_enum(Variant { name, contents }).map_err(|error| contents.place(error))
    }
}
