//! Lends what earlier parses have worked out to one parse at a time, without a lock.

use super::stack;
use alloc::boxed::Box;
use core::fmt;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;
use core::ops::{Deref, DerefMut};
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, Ordering};

/// The most values that are kept, as a power of two.
const SLOT_BITS: u32 = 7;

/// The values that nothing is using. There are never more than were in use at once.
pub struct Pool<T> {
    /// Each is null, or owns a `Box<T>`.
    slots: [AtomicPtr<T>; 1 << SLOT_BITS],
    owns: PhantomData<Box<T>>,
}

// SAFETY: a value moves between threads, but only one at a time can reach it.
unsafe impl<T: Send> Sync for Pool<T> {}

// A pool only ever holds caches, which are whole whenever a callback can panic.
impl<T> UnwindSafe for Pool<T> {}
impl<T> RefUnwindSafe for Pool<T> {}

impl<T> Pool<T> {
    /// An empty pool.
    pub const fn new() -> Self {
        Self { slots: [const { AtomicPtr::new(null_mut()) }; 1 << SLOT_BITS], owns: PhantomData }
    }

    /// An idle value, or else a new one.
    #[inline]
    pub(crate) fn lend(&self) -> Loan<'_, T>
    where
        T: Default,
    {
        // Threads have their stacks far apart, so each tends to get back the value that it had.
        let hash = ((stack::here() >> 20) as u32).wrapping_mul(0x9e37_79b1);
        let home = (hash >> (u32::BITS - SLOT_BITS)) as usize;
        let value = self.slots_from(home).find_map(take).unwrap_or_default();
        Loan { value: ManuallyDrop::new(value), pool: self, home }
    }

    #[inline]
    fn slots_from(&self, home: usize) -> impl Iterator<Item = &AtomicPtr<T>> {
        (0..self.slots.len()).map(move |step| &self.slots[(home + step) % self.slots.len()])
    }
}

#[inline]
fn take<T>(slot: &AtomicPtr<T>) -> Option<Box<T>> {
    if slot.load(Ordering::Relaxed).is_null() {
        return None;
    }
    let value = slot.swap(null_mut(), Ordering::Acquire);
    // SAFETY: the slot owned the box, and the swap has given it to this thread alone.
    (!value.is_null()).then(|| unsafe { Box::from_raw(value) })
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Pool<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Pool")
    }
}

impl<T> Drop for Pool<T> {
    fn drop(&mut self) {
        self.slots.iter().filter_map(take).for_each(drop);
    }
}

/// A value that goes back to its pool when it is dropped.
pub(crate) struct Loan<'a, T> {
    value: ManuallyDrop<Box<T>>,
    pool: &'a Pool<T>,
    home: usize,
}

impl<T> Deref for Loan<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Loan<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T> Drop for Loan<'_, T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        let value = Box::into_raw(unsafe { ManuallyDrop::take(&mut self.value) });
        let fills = |slot: &AtomicPtr<T>| {
            slot.compare_exchange(null_mut(), value, Ordering::Release, Ordering::Relaxed).is_ok()
        };
        if !self.pool.slots_from(self.home).any(fills) {
            // SAFETY: no slot has taken the box.
            drop(unsafe { Box::from_raw(value) });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;

    #[test]
    fn a_value_is_lent_again_but_never_twice_at_once() {
        let pool = Pool::<Vec<u32>>::new();
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| (0..500).for_each(|turn| pool.lend().push(turn)));
            }
        });
        let all: Vec<_> = (0..300).map(|_| pool.lend()).collect();
        assert_eq!(all.iter().map(|loan| loan.len()).sum::<usize>(), 2000);
    }
}
