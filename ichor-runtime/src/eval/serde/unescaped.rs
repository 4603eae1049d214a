//! A quoted string, read as the text that it stands for.

use crate::eval::escapes::unescape;
use alloc::borrow::Cow;
use alloc::string::String;
use core::fmt;
use core::ops::Deref;
use serde::de::{Deserialize, Deserializer, Error, Visitor};

/// A quoted string without its quotes and with its escapes undone, as by
/// [`Node::unescaped`](crate::Node::unescaped).
///
/// `Unescaped<Cow<str>>` borrows a string that has no escapes. For a field of your own type, use
/// `#[serde(deserialize_with = "Unescaped::field")]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unescaped<T = String>(pub T);

impl<T> Unescaped<T> {
    /// Deserializes the text alone.
    ///
    /// # Errors
    /// If an escape is not known.
    #[inline]
    pub fn field<'de, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error>
    where
        T: From<Cow<'de, str>>,
    {
        deserializer.deserialize_str(Text).map(T::from)
    }
}

impl<T> Deref for Unescaped<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<'de, T: From<Cow<'de, str>>> Deserialize<'de> for Unescaped<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::field(deserializer).map(Self)
    }
}

struct Text;

impl<'de> Visitor<'de> for Text {
    type Value = Cow<'de, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a quoted string")
    }

    #[inline]
    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Self::Value, E> {
        unescape(text).map_err(E::custom)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        unescape(text).map(|text| text.into_owned().into()).map_err(E::custom)
    }
}
