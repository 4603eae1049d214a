//! The end of a `Vec`, for a loop that works there and has registers for little else.

use alloc::vec::Vec;
use core::marker::PhantomData;

/// The most items that are appended for one check of room.
pub(crate) const SLACK: usize = 7;

/// Borrows a `Vec`, and never makes it grow. The `Vec` has its new length once this is dropped.
pub(crate) struct Appender<'a, T: Copy> {
    list: &'a mut Vec<T>,
    /// The buffer of `list` starts at `first` and ends at `limit`. All before `next` is initialised.
    first: *mut T,
    next: *mut T,
    limit: *mut T,
    /// While `next` is before this address, there is room for more than [`SLACK`] items.
    slack_limit: usize,
}

/// A number of items, kept as their size so that a loop need not multiply it.
#[derive(Clone, Copy)]
pub(crate) struct Count<T> {
    bytes: u32,
    of: PhantomData<T>,
}

impl<T> Count<T> {
    /// # Panics
    /// If so many items would take 4 GiB.
    pub fn new(count: u32) -> Self {
        let bytes = u64::from(count) * size_of::<T>() as u64;
        Self { bytes: bytes.try_into().expect("a count of less than 4 GiB"), of: PhantomData }
    }

    #[inline(always)]
    pub fn get(self) -> usize {
        self.bytes as usize / size_of::<T>()
    }
}

impl<'a, T: Copy> Appender<'a, T> {
    #[inline(always)]
    pub fn new(list: &'a mut Vec<T>) -> Self {
        const { assert!(size_of::<T>() > 0) };
        let first = list.as_mut_ptr();
        let (next, limit) = (first.wrapping_add(list.len()), first.wrapping_add(list.capacity()));
        let slack_limit = limit.addr().saturating_sub(SLACK * size_of::<T>());
        Self { list, first, next, limit, slack_limit }
    }

    #[inline(always)]
    pub fn items(&mut self) -> &mut [T] {
        let first = self.first;
        // SAFETY: these items are initialised, and only this borrows them.
        unsafe { core::slice::from_raw_parts_mut(first, self.next.offset_from_unsigned(first)) }
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.next == self.limit
    }

    /// Whether there is room for more than [`SLACK`] items.
    #[inline(always)]
    pub fn has_slack(&self) -> bool {
        self.next.addr() < self.slack_limit
    }

    #[inline(always)]
    pub fn last(&self) -> Option<T> {
        // SAFETY: there is an initialised item before `next`.
        (self.next != self.first).then(|| unsafe { self.next.sub(1).read() })
    }

    /// Appends `item`, unless there is no room.
    #[inline(always)]
    pub fn push(&mut self, item: T) -> Option<()> {
        // SAFETY: `next` is inside the buffer, and what it then passes has been written.
        (!self.is_full()).then(|| unsafe {
            self.next.write(item);
            self.next = self.next.add(1);
        })
    }

    /// Appends `count` items, but at most [`SLACK`], if it [`has_slack`](Self::has_slack).
    /// It may call `item` with any index below [`SLACK`], even past `count`.
    #[inline(always)]
    pub fn extend(&mut self, count: usize, item: impl Fn(usize) -> T) -> Option<()> {
        if !self.has_slack() {
            return None;
        }
        let count = count.min(SLACK);
        // To write a few items in vain costs less than a branch for each.
        for indices in [0..1, 1..4, 4..SLACK] {
            if indices.start > 0 && count <= indices.start {
                break;
            }
            // SAFETY: `SLACK` items from `next` on are inside the buffer.
            indices.for_each(|index| unsafe { self.next.add(index).write(item(index)) });
        }
        // SAFETY: all that it passes has just been written.
        self.next = unsafe { self.next.add(count) };
        Some(())
    }

    /// Drops `count` items and gives the one before them, if there is one.
    #[inline(always)]
    pub fn drop_last(&mut self, count: Count<T>) -> Option<T> {
        let bytes = count.bytes as usize;
        // SAFETY: more than `count` initialised items come before `next`.
        (bytes < self.next.addr() - self.first.addr()).then(|| unsafe {
            self.next = self.next.byte_sub(bytes);
            self.next.sub(1).read()
        })
    }
}

impl<T: Copy> Drop for Appender<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        let length = self.items().len();
        // SAFETY: so many items are initialised, within the capacity.
        unsafe { self.list.set_len(length) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_does_what_a_vec_does_within_its_capacity() {
        let mut random = fastrand::Rng::with_seed(1);
        for capacity in 0..20 {
            let (mut list, mut plain) = (Vec::with_capacity(capacity), Vec::new());
            let capacity = list.capacity();
            for item in 0..200u32 {
                let (mut appender, count) = (Appender::new(&mut list), random.usize(..7));
                let has_slack = capacity - plain.len() > SLACK;
                assert_eq!(appender.has_slack(), has_slack);

                if count == 6 {
                    let count = random.usize(..=SLACK);
                    assert_eq!(appender.extend(count, |index| index as u32).is_some(), has_slack);
                    plain.extend((0..count as u32).filter(|_| has_slack));
                } else if count > 2 {
                    assert_eq!(appender.push(item).is_some(), plain.len() < capacity);
                    plain.extend((plain.len() < capacity).then_some(item));
                } else if let Some(last) = appender.drop_last(Count::new(count as u32)) {
                    plain.truncate(plain.len() - count);
                    assert_eq!(plain.last(), Some(&last));
                } else {
                    assert!(plain.len() <= count);
                }
                assert_eq!(appender.last(), plain.last().copied());
                drop(appender);
                assert_eq!(list, plain);
            }
        }
    }
}
