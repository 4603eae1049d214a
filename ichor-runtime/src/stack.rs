//! Room on the stack, for the work that has to recurse because it calls the user's code.

/// The most stack that one thread may add, unless its actions say otherwise.
pub(crate) const DEFAULT_LIMIT: usize = if usize::BITS > 32 { 2 << 30 } else { 512 << 20 };

/// Runs `work`, on a new piece of stack if this one is nearly full.
///
/// `None` if that would take the thread's added stack past `limit` bytes.
#[inline]
pub(crate) fn with_room<T>(limit: usize, work: impl FnOnce() -> T) -> Option<T> {
    if has_room() { Some(work()) } else { find_room(limit, work) }
}

/// [`with_room`], for work whose depth is that of data already in memory.
pub(crate) fn with_any_room<T>(work: impl FnOnce() -> T) -> T {
    with_room(usize::MAX, work).expect("no stack fills the address space")
}

pub(crate) use implementation::{find_room, has_room};

#[cfg(feature = "std")]
mod implementation {
    use core::cell::Cell;

    /// What a handler may use before it evaluates another node.
    const HEADROOM: usize = 256 << 10;
    const PIECE: usize = 8 << 20;

    /// The addresses at which the stack is known to have room. It is set only for the length of a
    /// call that runs on that stack, so it never describes one that is gone.
    #[derive(Clone, Copy)]
    struct Room {
        lowest: usize,
        length: usize,
        /// The bytes of the pieces that this thread has added.
        added: usize,
    }

    std::thread_local!(static ROOM: Cell<Room> = const { Cell::new(Room { lowest: 0, length: 0, added: 0 }) });

    struct Restore(Room);

    impl Drop for Restore {
        #[inline]
        fn drop(&mut self) {
            ROOM.set(self.0);
        }
    }

    #[inline(always)]
    fn here() -> usize {
        let marker = core::mem::MaybeUninit::<u8>::uninit();
        marker.as_ptr().addr()
    }

    /// A test that is much cheaper than asking `stacker`. If it fails, call [`find_room`].
    #[inline]
    pub(crate) fn has_room() -> bool {
        let Room { lowest, length, .. } = ROOM.get();
        here().wrapping_sub(lowest) < length
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn find_room<T>(limit: usize, work: impl FnOnce() -> T) -> Option<T> {
        let before = Restore(ROOM.get());
        // Where the platform cannot tell, it cannot grow the stack either.
        let left = stacker::remaining_stack().unwrap_or(here());
        if let Some(length) = left.checked_sub(HEADROOM) {
            ROOM.set(Room { lowest: here().wrapping_sub(length), length, ..before.0 });
            return Some(work());
        }
        let added = before.0.added.checked_add(PIECE).filter(|&added| added <= limit)?;
        ROOM.set(Room { added, ..before.0 });
        stacker::grow(PIECE, || find_room(limit, work))
    }
}

/// Without `std` the stack cannot grow.
#[cfg(not(feature = "std"))]
mod implementation {
    #[inline]
    pub(crate) fn has_room() -> bool {
        true
    }

    pub(crate) fn find_room<T>(_limit: usize, work: impl FnOnce() -> T) -> Option<T> {
        Some(work())
    }
}
