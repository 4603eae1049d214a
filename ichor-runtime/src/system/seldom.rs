//! A place for what few parses need, which costs the others next to nothing.

use alloc::boxed::Box;

/// A value that is made when it is first changed. Until then it is a null pointer, which takes one
/// store to make and one test to drop.
pub(crate) struct Seldom<T>(Option<Box<T>>);

impl<T> Seldom<T> {
    #[inline(always)]
    pub fn get(&self) -> Option<&T> {
        self.0.as_deref()
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.0.as_deref_mut()
    }

    #[inline(always)]
    pub fn get_or_default(&mut self) -> &mut T
    where
        T: Default,
    {
        self.0.get_or_insert_default()
    }

    pub fn take(&mut self) -> Option<Box<T>> {
        self.0.take()
    }
}

impl<T> Default for Seldom<T> {
    #[inline(always)]
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Drop for Seldom<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // Together with the test, the code that drops a value would be too long to be inlined.
        #[cold]
        #[inline(never)]
        fn drop_apart<T>(_: Box<T>) {}

        if let Some(value) = self.0.take() {
            drop_apart(value);
        }
    }
}
