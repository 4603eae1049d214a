//! What rules and repetitions have matched, kept only where the interpreter has come back.
//!
//! The first visit to a place stores nothing, and a later one stores its result. So all is
//! evaluated at most twice, and input that needs no backtracking needs no memory.

use super::Address;
use crate::lexer::{Cursor, TextStack};
use crate::text::columns::Column;
use crate::tree::log::Events;
use alloc::vec;
use alloc::vec::Vec;

/// All that a result depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key {
    pub end: Address,
    pub cursor: Cursor,
    pub bound: u16,
    pub edge: u32,
    pub indent: Column,
    pub texts: TextStack,
    /// Part of the key, so that what was tried inside look-ahead is tried again outside it.
    pub reported: Reported,
}

/// Which failures count for errors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reported {
    None,
    AtTheStart,
    All,
}

#[derive(Clone, Copy)]
pub(super) struct Success {
    pub cursor: Cursor,
    pub edge: u32,
    pub texts: TextStack,
    pub events: Events,
}

/// A count of look-ups that the memo could not answer, bounded by the length of the text that they span.
///
/// Each combination of remembered texts has its own entries, and so has each reference column, so
/// without a bound the memo could grow much faster than the input.
#[derive(Default)]
pub(super) struct Misses {
    count: usize,
    /// The least and the greatest offset of a miss.
    offsets: Option<(u32, u32)>,
}

impl Misses {
    const FREE: usize = 1 << 20;
    const PER_BYTE: usize = 64;

    /// Counts a miss at `offset`, and tells whether the count is within the bound.
    pub fn add(&mut self, offset: u32) -> bool {
        let (first, last) = self.offsets.get_or_insert((offset, offset));
        (*first, *last) = (offset.min(*first), offset.max(*last));
        self.count += 1;
        self.count.saturating_sub(Self::FREE) / Self::PER_BYTE <= (*last - *first) as usize
    }
}

struct Entry {
    key: Key,
    result: Option<Success>,
    /// The entry before it in the same bucket, counted from 1.
    older: u32,
}

pub(super) struct Memo {
    /// How many times it has been cleared. What an earlier generation noted is void.
    pub generation: u32,
    /// By `Key::end`: a generation, and the offset after the furthest that it has visited.
    visited: Vec<(u32, u32)>,
    /// The newest entry of each bucket, counted from 1. Its length is 0 or a power of two.
    buckets: Vec<u32>,
    entries: Vec<Entry>,
}

impl Memo {
    pub fn new(addresses: usize) -> Self {
        Self {
            generation: 0,
            visited: vec![(0, 0); addresses],
            buckets: Vec::new(),
            entries: Vec::new(),
        }
    }

    /// Notes a visit, and tells whether it is certain to be the first.
    #[inline]
    pub fn is_first_visit(&mut self, end: Address, cursor: Cursor) -> bool {
        let visited = &mut self.visited[end.index()];
        let is_first = (self.generation, cursor.offset) >= *visited;
        *visited = (*visited).max((self.generation, cursor.offset.saturating_add(1)));
        is_first
    }

    pub fn get(&self, key: Key) -> Option<Option<Success>> {
        let entry = |number: u32| self.entries.get(number.checked_sub(1)? as usize);
        let newest = *self.buckets.get(self.bucket(key))?;
        core::iter::successors(entry(newest), |newer| entry(newer.older))
            .find(|entry| entry.key == key)
            .map(|entry| entry.result)
    }

    pub fn insert(&mut self, key: Key, result: Option<Success>) {
        self.entries.push(Entry { key, result, older: 0 });
        let mut unlinked = self.entries.len() - 1..self.entries.len();
        if self.entries.len() > self.buckets.len() {
            self.buckets = vec![0; (self.buckets.len() * 4).max(64)];
            unlinked.start = 0;
        }
        for index in unlinked {
            let bucket = self.bucket(self.entries[index].key);
            self.entries[index].older =
                core::mem::replace(&mut self.buckets[bucket], index as u32 + 1);
        }
    }

    /// Forgets everything, in time that grows only with the entries.
    pub fn clear(&mut self) {
        self.generation += 1;
        while let Some(entry) = self.entries.pop() {
            let bucket = self.bucket(entry.key);
            self.buckets[bucket] = 0;
        }
    }

    fn bucket(&self, key: Key) -> usize {
        let mix = |hash: u64, part: u32| {
            (hash ^ u64::from(part)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
        };
        let parts =
            [key.cursor.offset, key.end.0, key.cursor.state.0, key.indent.characters, key.texts.0];
        parts.into_iter().fold(0, mix) as usize & self.buckets.len().wrapping_sub(1)
    }
}
