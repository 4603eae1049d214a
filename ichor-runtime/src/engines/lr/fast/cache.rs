//! A hash table whose entries hold their own keys, so that a look-up reads one line of memory.
//!
//! Each look-up of a parse waits for the one before it, so there is no time to hash a key. Its low
//! bits are the offset of its slot. A key is a sum of parts, of which [`scatter`] has made one in advance.

use crate::system::ring::Ring;
use alloc::vec::Vec;

/// A table of fewer slots is at most an eighth full, so that most searches end at their first slot.
/// A larger one is at most half full.
const SMALL: usize = 1 << 13;

/// No table has more slots than this many bits count.
pub(crate) const SLOT_BITS: u32 = 22;
/// The key of a slot that holds nothing.
pub(crate) const VACANT: u64 = u64::MAX;

/// What a table holds. Its size is a power of two.
pub(crate) trait Entry: Copy {
    /// An entry whose key is [`VACANT`].
    const NONE: Self;

    fn key(&self) -> u64;
}

pub(crate) struct Cache<E> {
    /// The length is a power of two. An entry is in the first free slot from its home on.
    slots: Vec<E>,
    len: usize,
}

/// A cache that is only read. It is small enough to stay in registers.
#[derive(Clone, Copy)]
pub(crate) struct Known<'a, E>(Ring<'a, E>);

impl<E: Entry> Default for Cache<E> {
    fn default() -> Self {
        Self { slots: alloc::vec![E::NONE; 256], len: 0 }
    }
}

impl<E: Entry> Cache<E> {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn known(&self) -> Known<'_, E> {
        Known(Ring::new(&self.slots))
    }

    /// Adds an entry whose key is new.
    pub fn insert(&mut self, entry: E) {
        self.len += 1;
        if self.len * if self.slots.len() < SMALL { 8 } else { 2 } > self.slots.len() {
            let slots = alloc::vec![E::NONE; self.slots.len() * 2];
            let old = core::mem::replace(&mut self.slots, slots);
            old.into_iter().filter(|entry| entry.key() != VACANT).for_each(|it| self.place(it));
        }
        self.place(entry);
    }

    fn place(&mut self, entry: E) {
        let (mut index, last) = (entry.key() as usize / size_of::<E>(), self.slots.len() - 1);
        while self.slots[index & last].key() != VACANT {
            index += 1;
        }
        self.slots[index & last] = entry;
    }
}

impl<'a, E: Entry> Known<'a, E> {
    #[inline(always)]
    pub fn find(self, key: u64) -> Option<&'a E> {
        let mut offset = key as usize;
        loop {
            let entry = self.0.at(offset);
            if entry.key() == key {
                return Some(entry);
            }
            core::hint::cold_path();
            if entry.key() == VACANT {
                return None;
            }
            offset = offset.wrapping_add(size_of::<E>());
        }
    }
}

/// A number of [`SLOT_BITS`] bits that depends on all of `number`.
#[inline]
pub(crate) fn scatter(number: u32) -> u64 {
    let product = u64::from(number).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product ^ product >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> (u64::BITS - SLOT_BITS)
}
