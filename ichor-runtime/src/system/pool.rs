//! Lends what earlier parses have worked out to one parse at a time, without a lock.
//!
//! Two atomic exchanges show in the time of a short parse. Most programs parse on one thread, so the
//! first thread to borrow has a slot to itself, which needs none.

use super::stack;
use alloc::boxed::Box;
use core::fmt;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;
use core::ops::{Deref, DerefMut};
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::ptr::{NonNull, null_mut};
use core::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

/// The most values that are kept, as a power of two.
const SLOT_BITS: u32 = 7;

/// The [`Pool::first_thread`] of a pool that has lent nothing.
const NO_THREAD: usize = 0;

/// The values that nothing is using. There is at most one more than were ever in use at once.
pub struct Pool<T> {
    /// The [`thread_id`] of the only thread that takes from `reserved`.
    first_thread: AtomicUsize,
    /// A slot that only the loan of its own value fills.
    reserved: AtomicPtr<T>,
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
        Self {
            first_thread: AtomicUsize::new(NO_THREAD),
            reserved: AtomicPtr::new(null_mut()),
            slots: [const { AtomicPtr::new(null_mut()) }; 1 << SLOT_BITS],
            owns: PhantomData,
        }
    }

    /// An idle value, or else a new one.
    #[inline(always)]
    pub(crate) fn lend(&self) -> Loan<'_, T>
    where
        T: Default,
    {
        let (value, home) = match self.take_reserved() {
            Some(value) => (value, Home::Reserved),
            None => self.take_or_make(),
        };
        Loan { value: ManuallyDrop::new(value), pool: self, home }
    }

    #[inline(always)]
    fn take_reserved(&self) -> Option<Box<T>> {
        (self.first_thread.load(Ordering::Relaxed) == thread_id()?).then_some(())?;
        let value = NonNull::new(self.reserved.load(Ordering::Acquire))?;
        self.reserved.store(null_mut(), Ordering::Relaxed);
        // SAFETY: the slot owned the box. No other thread takes from it, and none fills it while it is full.
        Some(unsafe { Box::from_raw(value.as_ptr()) })
    }

    #[inline(never)]
    fn take_or_make(&self) -> (Box<T>, Home)
    where
        T: Default,
    {
        let claims = |id| {
            self.first_thread
                .compare_exchange(NO_THREAD, id, Ordering::Relaxed, Ordering::Relaxed)
                .is_ok()
        };
        // Threads have their stacks far apart, so each tends to get back the value that it had.
        let hash = ((stack::here() >> 20) as u32).wrapping_mul(0x9e37_79b1);
        let start = (hash >> (u32::BITS - SLOT_BITS)) as usize;
        let is_first = self.first_thread.load(Ordering::Relaxed) == NO_THREAD
            && thread_id().is_some_and(claims);
        let value = self.slots_from(start).find_map(take).unwrap_or_default();
        (value, if is_first { Home::Reserved } else { Home::Near(start) })
    }

    /// Puts `value` in the first free slot from `start` on, or else drops it.
    #[inline(never)]
    fn put(&self, value: Box<T>, start: usize) {
        let value = Box::into_raw(value);
        let fills = |slot: &AtomicPtr<T>| {
            slot.compare_exchange(null_mut(), value, Ordering::Release, Ordering::Relaxed).is_ok()
        };
        if !self.slots_from(start).any(fills) {
            // SAFETY: no slot has taken the box.
            drop(unsafe { Box::from_raw(value) });
        }
    }

    #[inline]
    fn slots_from(&self, start: usize) -> impl Iterator<Item = &AtomicPtr<T>> {
        (0..self.slots.len()).map(move |step| &self.slots[(start + step) % self.slots.len()])
    }
}

/// A number that no other running thread has. Without `std` there is none.
#[inline(always)]
fn thread_id() -> Option<usize> {
    core::cfg_select! {
        feature = "std" => {
            std::thread_local!(static MARKER: core::cell::Cell<u8> = const { core::cell::Cell::new(0) });
            Some(MARKER.with(|marker| marker.as_ptr().addr()))
        }
        _ => { None }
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
        self.slots.iter().chain([&self.reserved]).filter_map(take).for_each(drop);
    }
}

/// The slot that a value goes back to.
#[derive(Clone, Copy)]
enum Home {
    Reserved,
    /// The first free one from this index on.
    Near(usize),
}

/// A value that goes back to its pool when it is dropped.
pub(crate) struct Loan<'a, T> {
    value: ManuallyDrop<Box<T>>,
    pool: &'a Pool<T>,
    home: Home,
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
        let value = unsafe { ManuallyDrop::take(&mut self.value) };
        match self.home {
            Home::Reserved => self.pool.reserved.store(Box::into_raw(value), Ordering::Release),
            Home::Near(start) => self.pool.put(value, start),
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
        let work = || (0..500).for_each(|turn| pool.lend().push(turn));
        let first = pool.lend();
        std::thread::scope(|scope| {
            scope.spawn(|| drop(first));
            (0..3).for_each(|_| drop(scope.spawn(work)));
            work();
        });
        let all: Vec<_> = (0..300).map(|_| pool.lend()).collect();
        assert_eq!(all.iter().map(|loan| loan.len()).sum::<usize>(), 2000);
    }
}
