//! A hash table whose entries hold their own keys, so that a look-up reads one line of memory.

use alloc::vec::Vec;

/// A table of fewer slots is at most a quarter full, so that most searches end at their first slot.
/// A larger one is at most half full.
const SMALL: usize = 1 << 14;

/// The key of a slot that holds nothing.
pub(crate) const VACANT: u64 = u64::MAX;

pub(crate) trait Entry: Copy {
    /// An entry whose key is [`VACANT`].
    const NONE: Self;

    fn key(&self) -> u64;
}

pub(crate) struct Cache<E> {
    /// The length is 0 or a power of two. An entry is in the first free slot from its home on.
    slots: Vec<E>,
    /// The bits of a hash that do not go into the index of a slot.
    shift: u32,
    len: usize,
}

impl<E> Default for Cache<E> {
    fn default() -> Self {
        Self { slots: Vec::new(), shift: 0, len: 0 }
    }
}

impl<E: Entry> Cache<E> {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize
    }

    #[inline(always)]
    pub fn find(&self, key: u64) -> Option<&E> {
        let mut index = self.home(key);
        loop {
            let entry = self.slots.get(index)?;
            if entry.key() == key {
                return Some(entry);
            }
            core::hint::cold_path();
            if entry.key() == VACANT {
                return None;
            }
            index = (index + 1) & (self.slots.len() - 1);
        }
    }

    /// Adds an entry whose key is new.
    pub fn insert(&mut self, entry: E) {
        self.len += 1;
        if self.len * if self.slots.len() < SMALL { 4 } else { 2 } > self.slots.len() {
            let slots = alloc::vec![E::NONE; (self.slots.len() * 2).max(128)];
            self.shift = u64::BITS - slots.len().ilog2();
            let old = core::mem::replace(&mut self.slots, slots);
            old.into_iter().filter(|entry| entry.key() != VACANT).for_each(|it| self.place(it));
        }
        self.place(entry);
    }

    fn place(&mut self, entry: E) {
        let mut index = self.home(entry.key());
        while self.slots[index].key() != VACANT {
            index = (index + 1) & (self.slots.len() - 1);
        }
        self.slots[index] = entry;
    }
}
