//! The end of a `Vec`, for a loop that works there and has registers for little else.

use alloc::vec::Vec;

/// Borrows a `Vec`, and never makes it grow. The `Vec` has its new length once this is dropped.
pub(crate) struct Appender<'a, T: Copy> {
    list: &'a mut Vec<T>,
    /// The buffer of `list` starts at `first` and ends at `limit`. All before `next` is initialised.
    first: *mut T,
    next: *mut T,
    limit: *mut T,
}

impl<'a, T: Copy> Appender<'a, T> {
    #[inline(always)]
    pub fn new(list: &'a mut Vec<T>) -> Self {
        const { assert!(size_of::<T>() > 0) };
        let first = list.as_mut_ptr();
        let (next, limit) = (first.wrapping_add(list.len()), first.wrapping_add(list.capacity()));
        Self { list, first, next, limit }
    }

    #[inline(always)]
    pub fn items(&mut self) -> &mut [T] {
        // SAFETY: these items are initialised, and only this borrows them.
        unsafe {
            core::slice::from_raw_parts_mut(self.first, self.next.offset_from_unsigned(self.first))
        }
    }

    /// Whether there is room for more than `count` items.
    #[inline(always)]
    pub fn has_room_past(&self, count: u8) -> bool {
        self.limit.addr() - self.next.addr() > usize::from(count) * size_of::<T>()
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
        (self.next != self.limit).then(|| unsafe {
            self.next.write(item);
            self.next = self.next.add(1);
        })
    }

    /// Drops `count` items and gives the one before them, if there is one.
    #[inline(always)]
    pub fn drop_last(&mut self, count: u32) -> Option<T> {
        let bytes = u64::from(count) * size_of::<T>() as u64;
        // SAFETY: more than `count` initialised items come before `next`.
        (bytes < (self.next.addr() - self.first.addr()) as u64).then(|| unsafe {
            self.next = self.next.sub(count as usize);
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
        for capacity in 0..8 {
            let (mut list, mut plain) = (Vec::with_capacity(capacity), Vec::new());
            let capacity = list.capacity();
            for item in 0..200u32 {
                let (mut appender, count) = (Appender::new(&mut list), random.usize(..6));
                assert_eq!(appender.has_room_past(count as u8), capacity - plain.len() > count);
                if count > 2 {
                    assert_eq!(appender.push(item).is_some(), plain.len() < capacity);
                    plain.extend((plain.len() < capacity).then_some(item));
                } else if let Some(last) = appender.drop_last(count as u32) {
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
