//! A table that is read by offsets in bytes, which wrap around at its end.
//!
//! An index would have to be scaled, and a chain of look-ups would wait for that at each step.

use core::marker::PhantomData;

/// A slice whose length, and the size of whose items, are powers of two.
pub(crate) struct Ring<'a, T> {
    first: *const T,
    /// The offset of the last item. Any offset under this mask is that of an item.
    mask: usize,
    borrows: PhantomData<&'a [T]>,
}

impl<'a, T> Ring<'a, T> {
    /// # Panics
    /// If `items` is empty.
    #[inline(always)]
    pub fn new(items: &'a [T]) -> Self {
        const { assert!(size_of::<T>().is_power_of_two()) };
        assert!(!items.is_empty());
        let mask = size_of_val(items) - size_of::<T>();
        Self { first: items.as_ptr(), mask, borrows: PhantomData }
    }

    /// The item that holds the byte at `offset`.
    #[inline(always)]
    pub fn at(self, offset: usize) -> &'a T {
        // SAFETY: the masked offset is a multiple of an item's size, and at most that of the last item.
        unsafe { &*self.first.byte_add(offset & self.mask) }
    }
}

impl<T> Clone for Ring<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ring<'_, T> {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_offset_leads_to_the_item_that_holds_it() {
        let items = [10u32, 11, 12, 13];
        for offset in (0..40).chain([usize::MAX]) {
            assert_eq!(*Ring::new(&items).at(offset), items[offset / 4 % 4]);
        }
    }
}
