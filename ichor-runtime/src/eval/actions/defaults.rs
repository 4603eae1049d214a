//! The actions that have no handlers, and the values that they give.

use super::{Actions, Outcome};
use crate::system::stack;
use crate::{Node, Quoted, visible};
use alloc::string::String;
use alloc::vec::Vec;
use core::convert::Infallible;
use core::fmt::{self, Debug, Display, Formatter};

/// Actions with no handlers. They give a [`Generic`]: the tree, less the nodes that only pass a
/// value on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Defaults;

/// The value of a node under [`Defaults`]. It prints as `(pair key:"a" value:"1")`.
#[derive(PartialEq, Eq)]
pub enum Generic<'s> {
    /// A node that stands for its text.
    Text(&'s str),
    /// A node that stands for its captures.
    Node(GenericNode<'s>),
}

/// A node and the values of its captures.
#[derive(Eq)]
pub struct GenericNode<'s> {
    /// The node's name.
    pub name: String,
    /// The name and value of each capture, in source order.
    pub captures: Vec<(String, Generic<'s>)>,
}

impl<'s> Actions<'s> for Defaults {
    type Value = Generic<'s>;
    type Error = Infallible;

    fn text_value(&mut self, node: Node<'_, 's>) -> Outcome<'s, Self> {
        node.checked_text().map(Generic::Text)
    }

    fn generic_value(&mut self, node: Node<'_, 's>) -> Outcome<'s, Self> {
        let mut captures = Vec::new();
        for child in node.children() {
            captures.push((child.capture_name().into(), child.eval(self)?));
        }
        Ok(Generic::Node(GenericNode { name: node.name().into(), captures }))
    }
}

impl PartialEq for GenericNode<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && stack::with_any_room(|| self.captures == other.captures)
    }
}

impl Drop for GenericNode<'_> {
    fn drop(&mut self) {
        while let Some((_, value)) = self.captures.pop() {
            if let Generic::Node(mut inner) = value {
                self.captures.append(&mut inner.captures);
            }
        }
    }
}

impl Display for Generic<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => Display::fmt(&Quoted(text), f),
            Self::Node(node) => Debug::fmt(node, f),
        }
    }
}

impl Debug for Generic<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Debug for GenericNode<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "({}", visible(&self.name))?;
        for (name, value) in &self.captures {
            write!(f, " {}:", visible(name))?;
            stack::with_any_room(|| Display::fmt(value, f))?;
        }
        f.write_str(")")
    }
}
