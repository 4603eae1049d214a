//! What a stream hands over.

use super::places::Places;
use crate::tree::outline;
use crate::{Node, Position, SyntaxError};
use core::fmt;
use core::ops::Range;

/// One finished node of a [`Stream`](super::Stream).
///
/// It prints as its node does, with the offsets of the whole input.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub(super) node: Node<'a, 'a>,
    pub(super) places: &'a Places,
}

impl<'a> Item<'a> {
    /// The node, for views, actions, serde and queries.
    ///
    /// Its tree is that of the stream's buffer. So what lies around the node is not the input's, and
    /// places are found with [`Self::range_of`] and [`Self::position_of`].
    pub fn node(&self) -> Node<'a, 'a> {
        self.node
    }

    /// Where this item's node, or one inside it, is in the whole input, in bytes.
    pub fn range_of(&self, node: Node) -> Range<u64> {
        let (own, span) = (self.node.span().start, node.span());
        let start = self.places.offset(own as usize) + u64::from(span.start.saturating_sub(own));
        start..start + span.range().len() as u64
    }

    /// The line and column in the whole input of this item's node, or of one inside it.
    pub fn position_of(&self, node: Node) -> Position {
        self.places.place(self.node.tree().bytes(), node.span().start as usize).position
    }
}

impl fmt::Display for Item<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match f.alternate() {
            true => outline(self.node, |node| self.range_of(node), f),
            false => self.node.fmt(f),
        }
    }
}

impl fmt::Debug for Item<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Why a stream has no item to give here.
#[derive(Debug)]
#[non_exhaustive]
pub enum StreamError {
    /// The input is at fault, or is past a limit.
    Syntax {
        /// Where, in the whole input. The error's own span stops at 4 GiB.
        offset: u64,
        /// The error, with the line and column of the whole input.
        error: SyntaxError,
    },
    /// The reader has failed. It may be tried again.
    #[cfg(feature = "std")]
    Read(std::io::Error),
}

impl fmt::Display for StreamError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax { error, .. } => error.fmt(f),
            #[cfg(feature = "std")]
            Self::Read(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for StreamError {}
