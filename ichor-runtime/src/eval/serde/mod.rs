//! Trees to and from serde's data model.

mod access;
mod decimal;
mod deserializer;
mod matching;
mod memo;
mod number;
mod part;
mod serialize;
mod signs;
mod spanned;
mod unescaped;
mod untyped;

pub use spanned::Spanned;
pub use unescaped::Unescaped;

use crate::{ActionError, Node, Position, Report, Span, Tree};
use alloc::string::{String, ToString};
use core::fmt::{self, Display};
use memo::Memo;
use part::{Part, Role};
use serde::Deserialize;

type Result<T, E = DeserializeError> = core::result::Result<T, E>;

impl<'s> Node<'_, 's> {
    /// The node as a value of your own type.
    ///
    /// | Rust | Comes from |
    /// | --- | --- |
    /// | struct | Captures, by name. Case, `-` and `_` do not matter. |
    /// | enum | The `->` name, the name of the sole capture, or the text of a leaf. |
    /// | `Vec`, tuple | Captures, in order. |
    /// | map | A list of nodes that have two captures each. |
    /// | number, `char`, `String`, `&str` | The text. A number may have `_`, `0x`, `0o` or `0b`. |
    /// | [`Unescaped`] | What a quoted string stands for. |
    /// | `Option`, `bool` | Whether an optional capture is there. |
    /// | [`Spanned`] | The value inside, and its span. |
    ///
    /// # Errors
    /// If the node does not fit the type, or a field names no capture of its rule.
    pub fn deserialize<T: Deserialize<'s>>(self) -> Result<T, DeserializeError> {
        if self.has_errors() {
            return Err(DeserializeError(ActionError::broken(self)));
        }
        let memo = Memo::new(self);
        let whole = Part::new(&memo, self, Role::Whole);
        match whole.read() {
            Ok(value) if memo.restarts.get() == 0 => return Ok(value),
            _ => memo.restarts.set(0),
        }
        memo.is_careful.set(true);
        whole.read()
    }
}

impl<'s> Tree<'s> {
    /// [`Node::deserialize`] of the root.
    ///
    /// # Errors
    /// If the tree does not fit the type.
    pub fn deserialize<T: Deserialize<'s>>(&self) -> Result<T, DeserializeError> {
        self.root().deserialize()
    }
}

/// A node does not fit the type that was asked for. `Display` shows the snippet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeserializeError(ActionError<String>);

impl DeserializeError {
    /// What is wrong, without the place.
    pub fn message(&self) -> String {
        self.0.message()
    }

    /// The innermost node that was being read.
    pub fn span(&self) -> Span {
        self.0.span()
    }

    /// The line and column of that node.
    pub fn position(&self) -> Position {
        self.0.position()
    }

    /// The error with its snippet, to which a path or colour can be added.
    pub fn report(&self) -> Report {
        self.0.report()
    }

    fn at(node: Node, message: String) -> Self {
        Self(node.error(message))
    }

    fn placed(self, node: Node) -> Self {
        Self(self.0.placed(node))
    }
}

impl Display for DeserializeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl core::error::Error for DeserializeError {}

impl serde::de::Error for DeserializeError {
    fn custom<T: Display>(message: T) -> Self {
        Self(message.to_string().into())
    }
}
