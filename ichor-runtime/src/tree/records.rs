//! The records of a finished tree.
//!
//! An edit of a document moves all the text after it. So that it need not touch each record there,
//! records come in pages, and each page may have a number to add to its offsets.

use super::builder::{Record, TreeBuilder};
use crate::Span;
use crate::plan::Tag;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Deref;

/// How many records a page holds.
const PAGE: u32 = 1024;

/// Records whose own offsets mean nothing without [`Self::span`].
#[derive(Clone, Default)]
pub(crate) struct Records {
    records: Vec<Record>,
    /// By page. There are none until an edit, and a page past their end has 0.
    shifts: Option<Box<Shifts>>,
}

/// Behind one pointer, which keeps a tree small enough to be moved without a call of `memcpy`.
#[derive(Clone)]
struct Shifts(Vec<u32>);

/// Records that go to another index, and whose text moves.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub from: Span,
    pub to: u32,
    /// What to add to their offsets.
    pub shift: u32,
}

impl Move {
    /// The index after the last of them, once they have moved.
    pub fn end(&self) -> u32 {
        self.to + (self.from.end - self.from.start)
    }

    /// Where `records` go, if they are among those that move.
    pub fn of(&self, records: Span) -> Option<Span> {
        let start =
            records.start.checked_sub(self.from.start).filter(|_| records.end <= self.from.end)?
                + self.to;
        Some(Span::new(start, start + (records.end - records.start)))
    }
}

impl From<TreeBuilder> for Records {
    #[inline]
    fn from(tree: TreeBuilder) -> Self {
        Self { records: tree.records, shifts: None }
    }
}

impl From<Records> for TreeBuilder {
    /// For records that no edit has shifted.
    fn from(records: Records) -> Self {
        debug_assert!(records.shifts.is_none());
        let mut tree = Self::default();
        tree.records = records.records;
        tree
    }
}

impl Deref for Records {
    type Target = [Record];

    #[inline]
    fn deref(&self) -> &[Record] {
        &self.records
    }
}

impl PartialEq for Records {
    fn eq(&self, other: &Self) -> bool {
        let links = |records: &Self| records.iter().map(|record| record.link).collect::<Vec<_>>();
        self.spans().eq(other.spans()) && links(self) == links(other)
    }
}

impl Records {
    /// Moves every offset, in records that no edit has shifted.
    pub(crate) fn map_offsets(&mut self, moved: impl Fn(u32) -> u32) {
        debug_assert!(self.shifts.is_none());
        for record in &mut self.records {
            (record.start, record.end) = (moved(record.start), moved(record.end));
        }
    }

    /// The memory, for another tree.
    #[inline]
    pub fn into_memory(self) -> Vec<Record> {
        self.records
    }

    #[inline]
    fn shift(&self, index: u32) -> u32 {
        self.shifts.as_ref().and_then(|it| it.0.get((index / PAGE) as usize)).copied().unwrap_or(0)
    }

    /// Where the text of a record stands.
    #[inline]
    pub fn span(&self, index: u32) -> Span {
        let (record, shift) = (&self.records[index as usize], self.shift(index));
        Span::new(record.start.wrapping_add(shift), record.end.wrapping_add(shift))
    }

    /// The index that a record links to, if there is such a record.
    #[inline]
    pub fn link(&self, index: u32) -> Option<u32> {
        Some(self.records.get(index as usize)?.link_from(index))
    }

    /// The tag and the span of each record.
    pub fn spans(&self) -> impl DoubleEndedIterator<Item = (Tag, Span)> {
        (0..self.len() as u32).map(|index| (self.records[index as usize].tag, self.span(index)))
    }

    /// How many records end at `offset` or before.
    pub fn count_ending_by(&self, offset: usize) -> usize {
        let (mut low, mut high) = (0, self.len() as u32);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if self.span(middle).end as usize <= offset {
                (middle + 1, high)
            } else {
                (low, middle)
            };
        }
        low as usize
    }

    /// The top of the first of the subtrees that fill `range`, unless that is empty.
    pub fn first_top(&self, range: Span) -> Option<u32> {
        let largest = self.link(range.start).filter(|_| !range.is_empty());
        core::iter::successors(largest, |&top| self.link(top)).find(|&top| top < range.end)
    }

    /// Makes `moves`, which are in order, in records that then number `length`. All the others
    /// are left to be [`Self::set`].
    pub fn rearrange(&mut self, moves: &[Move], length: usize) {
        if let Some(&filler) = self.records.last().filter(|_| length > self.len()) {
            if length > self.records.capacity() {
                self.records.reserve_exact(length - self.len() + length / 16);
            }
            self.records.resize(length, filler);
        }
        let down = moves.iter().filter(|it| it.to < it.from.start);
        for moved in down.chain(moves.iter().rev().filter(|it| it.to > it.from.start)) {
            self.records.copy_within(moved.from.range(), moved.to as usize);
        }
        self.records.truncate(length);
        if self.shifts.is_none() && moves.iter().all(|moved| moved.shift == 0) {
            return;
        }
        self.records.shrink_to(2 * length);

        // A page takes the shift that suits the record in its middle, and its other records adapt.
        let wanted = |moved: &Move, index: u32| {
            self.shift(index - moved.to + moved.from.start).wrapping_add(moved.shift)
        };
        let mut shifts = alloc::vec![0; length.div_ceil(PAGE as usize)];
        for moved in moves {
            let first = moved.to.saturating_sub(PAGE / 2).next_multiple_of(PAGE) + PAGE / 2;
            for middle in (first..moved.end()).step_by(PAGE as usize) {
                shifts[(middle / PAGE) as usize] = wanted(moved, middle);
            }
        }
        let mut runs = Vec::new();
        for moved in moves {
            let mut index = moved.to;
            while index < moved.end() {
                let old = index - moved.to + moved.from.start;
                let count = (PAGE - index % PAGE).min(PAGE - old % PAGE).min(moved.end() - index);
                let change = wanted(moved, index).wrapping_sub(shifts[(index / PAGE) as usize]);
                runs.extend((change != 0).then_some((Span::new(index, index + count), change)));
                index += count;
            }
        }
        for (run, change) in runs {
            for record in &mut self.records[run.range()] {
                (record.start, record.end) =
                    (record.start.wrapping_add(change), record.end.wrapping_add(change));
            }
        }
        self.shifts = (!shifts.is_empty()).then(|| Box::new(Shifts(shifts)));
    }

    /// Replaces a record by one with its true offsets.
    pub fn set(&mut self, index: u32, record: Record) {
        let [start, end] = [record.start, record.end].map(|it| it.wrapping_sub(self.shift(index)));
        self.records[index as usize] = Record { start, end, ..record };
    }

    pub fn set_link(&mut self, index: u32, link: u32) {
        self.records[index as usize].link = link;
    }
}
