//! Room on the stack, for the work that has to recurse because it calls the user's code.

/// The most stack that one thread may add, unless its actions say otherwise.
pub(crate) const DEFAULT_LIMIT: usize = if usize::BITS > 32 { 2 << 30 } else { 512 << 20 };

/// Runs `work`, on a new piece of stack if this one is nearly full.
///
/// `None` if that would take the thread's added stack past `limit` bytes.
#[cfg(feature = "std")]
#[inline(always)]
pub(crate) fn with_room<T>(limit: usize, work: impl FnOnce() -> T) -> Option<T> {
    /// What a handler may use before it evaluates another node.
    const HEADROOM: usize = 256 << 10;

    match stacker::remaining_stack() {
        Some(left) if left < HEADROOM => grow(limit, work),
        _ => Some(work()),
    }
}

#[cfg(feature = "std")]
#[cold]
#[inline(never)]
fn grow<T>(limit: usize, work: impl FnOnce() -> T) -> Option<T> {
    use core::cell::Cell;

    const PIECE: usize = 8 << 20;
    std::thread_local!(static ADDED: Cell<usize> = const { Cell::new(0) });

    struct Restore(usize);
    impl Drop for Restore {
        fn drop(&mut self) {
            ADDED.set(self.0);
        }
    }

    let before = Restore(ADDED.get());
    ADDED.set(before.0.checked_add(PIECE).filter(|&added| added <= limit)?);
    Some(stacker::grow(PIECE, work))
}

/// Without `std` the stack cannot grow.
#[cfg(not(feature = "std"))]
#[inline(always)]
pub(crate) fn with_room<T>(_limit: usize, work: impl FnOnce() -> T) -> Option<T> {
    Some(work())
}

/// [`with_room`], for work whose depth is that of data already in memory.
pub(crate) fn with_any_room<T>(work: impl FnOnce() -> T) -> T {
    with_room(usize::MAX, work).expect("no stack fills the address space")
}
