//! What rules and repetitions have matched, kept only where the machine has come back.
//!
//! The first visit to a position stores nothing, and a later one stores its result. So all is
//! evaluated at most twice, and input that needs no backtracking needs no memory.

use super::Address;
use super::log::Events;
use alloc::vec;
use alloc::vec::Vec;

/// All that a result depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key {
    pub end: Address,
    pub position: u32,
    pub bound: u16,
    pub edge: u32,
    pub indent: u32,
    /// Part of the key, so that what was tried inside look-ahead is tried again outside it.
    pub audible: Audible,
}

/// Which failures count for errors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Audible {
    None,
    AtTheStart,
    All,
}

#[derive(Clone, Copy)]
pub(super) struct Success {
    pub position: u32,
    pub edge: u32,
    pub events: Events,
}

struct Entry {
    key: Key,
    result: Option<Success>,
    /// The entry before it at the same position, counted from 1.
    older: u32,
}

pub(super) struct Memo {
    /// The position where the parse began.
    origin: u32,
    /// By `Key::end`: the position after the furthest that was visited.
    visited: Vec<u32>,
    /// By position from `origin`: the newest entry, counted from 1.
    newest: Vec<u32>,
    entries: Vec<Entry>,
}

impl Memo {
    pub fn new(addresses: usize, origin: u32) -> Self {
        Self { origin, visited: vec![0; addresses], newest: Vec::new(), entries: Vec::new() }
    }

    /// Notes a visit, and tells whether it is certain to be the first.
    #[inline]
    pub fn is_first_visit(&mut self, end: Address, position: u32) -> bool {
        let visited = &mut self.visited[end.index()];
        let first = position >= *visited;
        *visited = (*visited).max(position + 1);
        first
    }

    pub fn get(&self, key: Key) -> Option<Option<Success>> {
        let entry = |number: u32| self.entries.get(number.checked_sub(1)? as usize);
        let newest = *self.newest.get((key.position - self.origin) as usize)?;
        core::iter::successors(entry(newest), |newer| entry(newer.older))
            .find(|entry| entry.key == key)
            .map(|entry| entry.result)
    }

    pub fn insert(&mut self, key: Key, result: Option<Success>) {
        let slot = (key.position - self.origin) as usize;
        if self.newest.len() <= slot {
            self.newest.resize(slot + 1, 0);
        }
        self.entries.push(Entry { key, result, older: self.newest[slot] });
        self.newest[slot] = self.entries.len() as u32;
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Forgets all but the first `length` entries.
    pub fn truncate(&mut self, length: usize) {
        for entry in self.entries.drain(length..).rev() {
            self.newest[(entry.key.position - self.origin) as usize] = entry.older;
        }
    }
}
