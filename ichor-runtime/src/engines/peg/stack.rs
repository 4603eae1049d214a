//! The interpreter's stack, which can be put back as it was at any checkpoint.

use super::Address;
use crate::lexer::{Cursor, TextStack};
use crate::plan::NameId;
use crate::text::columns::Column;
use alloc::vec::Vec;
use core::ops::Range;

/// What to undo when something ends or fails.
#[derive(Clone, Copy, Debug)]
pub(super) enum Frame {
    Choice {
        other: Address,
        cursor: Cursor,
        events: u32,
        edge: u32,
        texts: TextStack,
    },
    Call {
        back: Address,
        bound: u16,
        depth: u32,
    },
    /// A `Recall` that the memo could not answer.
    Pending {
        end: Address,
        cursor: Cursor,
        events: u32,
        edge: u32,
        texts: TextStack,
        /// That of the memo when it was pushed.
        generation: u32,
    },
    /// A scope that may have lowered the ceiling.
    Ceiling(u32),
    /// An `Adjacent` scope that began after trivia.
    Gap {
        ceiling: u32,
        cursor: Cursor,
    },
    Indent(Column),
    Turns(u32),
    /// A labelled item that began at this cursor.
    Remember(NameId, Cursor),
    /// A scope after which these texts count again.
    Texts(TextStack),
}

/// A checkpoint copies only the frames that change, so a deep stack makes it no dearer.
#[derive(Default)]
pub(super) struct Stack {
    frames: Vec<Frame>,
    /// How many frames are still those of the first checkpoint.
    intact: usize,
    /// The first checkpoint's other frames, from the top down.
    popped: Vec<Frame>,
    /// The frames of all [`Snapshot`]s.
    copies: Vec<Frame>,
}

/// How the stack differed from the first checkpoint's.
#[derive(Clone)]
pub(super) struct Snapshot {
    intact: usize,
    /// The frames above those, among `Stack::copies`.
    copies: Range<usize>,
}

impl Stack {
    #[inline]
    pub fn push(&mut self, frame: Frame) {
        self.frames.push(frame);
    }

    #[inline]
    pub fn top(&self) -> Option<&Frame> {
        self.frames.last()
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Frame> {
        let frame = self.frames.pop()?;
        if self.frames.len() < self.intact {
            self.intact -= 1;
            self.popped.push(frame);
        }
        Some(frame)
    }

    #[inline]
    pub fn height(&self) -> usize {
        self.frames.len()
    }

    /// How many frames are still those of the first checkpoint.
    pub fn intact(&self) -> usize {
        self.intact
    }

    /// The frames above the [intact](Self::intact) ones.
    pub fn changed(&self) -> &[Frame] {
        &self.frames[self.intact..]
    }

    /// Makes this the first checkpoint. Earlier snapshots are void.
    pub fn save(&mut self) {
        self.intact = self.frames.len();
        self.popped.clear();
        self.copies.clear();
    }

    pub fn snapshot(&mut self) -> Snapshot {
        let first = self.copies.len();
        self.copies.extend_from_slice(&self.frames[self.intact..]);
        Snapshot { intact: self.intact, copies: first..self.copies.len() }
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.frames.truncate(self.intact);
        match snapshot.intact.checked_sub(self.intact) {
            Some(missing) => {
                self.frames.extend(self.popped.drain(self.popped.len() - missing..).rev());
            }
            None => self.popped.extend(self.frames.drain(snapshot.intact..).rev()),
        }
        self.intact = snapshot.intact;
        self.frames.extend_from_slice(&self.copies[snapshot.copies.clone()]);
    }
}
