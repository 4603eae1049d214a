//! A stack that cannot grow, and whose end is not known.

pub(crate) const GROWS: bool = false;

#[inline]
pub(crate) fn has_room() -> bool {
    true
}

pub(crate) fn find_room<T>(_limit: usize, work: impl FnOnce() -> T) -> Option<T> {
    Some(work())
}

pub(crate) fn try_with_bytes<T>(_bytes: usize, _work: impl FnOnce() -> T) -> Option<T> {
    None
}

#[cfg(feature = "std")]
pub(super) fn with_bytes<T>(_bytes: usize, work: impl FnOnce() -> T) -> T {
    work()
}
