//! Follows an engine over a text that may yet go on, to tell which part of its parse is settled.
//!
//! A read that more text could change fails meanwhile, even where it would match the text as it is.
//! So the engine goes on to the other readings that more text could bring about.

use super::Input;
use crate::Span;
use alloc::vec::Vec;
use core::cell::RefCell;

/// After this many reads of the end, nothing counts as settled. It bounds what `peg` does with no memo.
const MOST_TOUCHES: u32 = 1 << 16;

/// What an engine has read. A read *touches* the end if more text could change its outcome.
#[derive(Default)]
pub(crate) struct Reads {
    /// All readings that touch the end agree up to this offset. `None` if none does.
    pub settled: Option<u32>,
    /// The long stretches that were read by a look-ahead, or by an alternative that then failed.
    abandoned: Vec<Span>,
    /// The least length that counts as long.
    long: u32,
    /// What has been read since the engine last went back.
    stretch: Span,
    /// The start of the last read, and the least since the last touch.
    latest: u32,
    lowest: u32,
    touches: u32,
    /// While `glr` has several stacks: the offset up to which it had one.
    split: Option<u32>,
    /// The value of `touches` at the last call of [`Input::has_touched_end`].
    noticed: u32,
}

impl Reads {
    pub fn new(long: u32) -> Self {
        Self { long, lowest: u32::MAX, ..Self::default() }
    }

    /// See the field of this name.
    pub fn abandoned(mut self) -> Vec<Span> {
        self.go_back(u32::MAX);
        self.abandoned
    }

    fn add(&mut self, read: Span, length: u32) {
        if read.start < self.latest {
            self.go_back(read.start);
        }
        (self.latest, self.lowest) = (read.start, self.lowest.min(read.start));
        self.stretch.end = self.stretch.end.max(read.end);
        if read.end > length {
            self.touches += 1;
            let agreed = self.settled.map_or(read.start, |settled| settled.min(self.lowest));
            let agreed = self.split.map_or(agreed, |split| split.min(agreed));
            self.settled = Some(if self.touches > MOST_TOUCHES { 0 } else { agreed });
            (self.lowest, self.stretch) = (u32::MAX, Span::new(read.start, read.start));
        }
    }

    fn go_back(&mut self, offset: u32) {
        // Before the first touch, the text up to `offset` is still the reading's own.
        let start = if self.settled.is_none() { offset } else { self.stretch.start };
        if self.stretch.end.saturating_sub(start) >= self.long {
            self.abandoned.push(Span::new(start, self.stretch.end));
        }
        self.stretch = Span::new(offset, offset);
    }
}

impl Input<'_> {
    /// Notes, if reads are followed, that one at `start` has depended on the text up to `examined`.
    #[inline]
    pub(super) fn note_read(&self, start: u32, examined: usize) {
        if let Some(walked) = &self.short_cuts.walked {
            walked.note_read(start, examined as u32);
        }
        if let Some(reads) = &self.reads {
            reads.borrow_mut().add(Span::new(start, examined as u32), self.source.len() as u32);
        }
    }

    /// Whether reads are followed, and one that has `examined` so much has to fail.
    #[inline]
    pub(super) fn is_open(&self, examined: usize) -> bool {
        self.reads.is_some() && examined > self.source.len()
    }

    /// Notes, if reads are followed, that more text could change what happens at `offset`.
    pub(crate) fn note_undecided(&self, offset: u32) {
        self.note_read(offset, self.source.len() + 1);
    }

    /// Notes, if reads are followed, whether the token at `offset` has left `glr` one stack.
    pub(crate) fn note_stacks(&mut self, offset: u32, is_single: bool) {
        if let Some(reads) = self.reads.as_mut().map(RefCell::get_mut) {
            reads.split = reads.split.or(Some(offset)).filter(|_| !is_single);
        }
    }

    /// Whether a read has touched the end since the last call. A memo would hide that from later ones.
    #[inline]
    pub(crate) fn has_touched_end(&mut self) -> bool {
        self.reads.as_mut().map(|reads| reads.get_mut()).is_some_and(|reads| {
            let noticed = core::mem::replace(&mut reads.noticed, reads.touches);
            noticed < reads.touches && reads.touches <= MOST_TOUCHES
        })
    }

    /// Runs `job`, and gives what it has read.
    pub(crate) fn following_reads<T>(&mut self, job: impl FnOnce(&mut Self) -> T) -> (T, Reads) {
        self.reads = Some(Reads::new(self.options.segment_bytes.div_ceil(2)).into());
        self.current = None;
        let result = job(self);
        self.current = None;
        (result, self.reads.take().unwrap_or_default().into_inner())
    }
}
