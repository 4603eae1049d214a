//! Trees as data, in the form of `ichor parse --format json`.

use crate::system::stack;
use crate::text::bytes::escaped;
use crate::{Children, Node, Tree};
use serde::ser::{Error, Serialize, SerializeMap, SerializeSeq, Serializer};

/// A map of `kind`, `start`, `end`, `label` if it has one, and `children` or else `text`.
impl Serialize for Node<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(4 + usize::from(self.label().is_some())))?;
        map.serialize_entry("kind", self.name())?;
        map.serialize_entry("start", &self.span().start)?;
        map.serialize_entry("end", &self.span().end)?;
        if let Some(label) = self.label() {
            map.serialize_entry("label", label)?;
        }
        match self.has_children() {
            true => {
                let children = || map.serialize_entry("children", &self.children());
                let too_deep = || Err(S::Error::custom("the tree is too deep for the stack"));
                stack::with_room(usize::MAX, children).unwrap_or_else(too_deep)
            }
            false => map.serialize_entry(
                "text",
                &*self.utf8().map_or_else(|| escaped(self.bytes()), Into::into),
            ),
        }?;
        map.end()
    }
}

impl Serialize for Children<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.clone().count()))?;
        self.clone().try_for_each(|child| list.serialize_element(&child))?;
        list.end()
    }
}

/// As its root.
impl Serialize for Tree<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.root().serialize(serializer)
    }
}
