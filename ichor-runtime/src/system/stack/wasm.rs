//! The two stacks of WebAssembly, which recursion may use only up to a bound.
//!
//! Calls and most locals are on the host's stack, which a module can neither measure nor grow.
//! Locals whose address is taken are on a stack in linear memory, of 1 MiB by default. An optimised
//! build fills the first one first and a debug build the second, so both levels and bytes count.

use super::{SHARE, here};
use core::cell::Cell;

pub(crate) const GROWS: bool = false;

/// With these, the tests pass on half of the stack that V8 gives by default.
const MOST_LEVELS: usize = 1_000;
const MOST_BYTES: usize = 128 << 10;

/// How deep the calls of [`find_room`] nest, and where the outermost has its frame.
#[derive(Clone, Copy)]
struct Depth {
    levels: usize,
    top: usize,
}

std::thread_local!(static DEPTH: Cell<Depth> = const { Cell::new(Depth { levels: 0, top: 0 }) });

/// Puts back the depth of the caller.
struct Restore(Depth);

impl Drop for Restore {
    #[inline]
    fn drop(&mut self) {
        DEPTH.set(self.0);
    }
}

/// Never, since each level has to be counted.
#[inline]
pub(crate) fn has_room() -> bool {
    false
}

#[inline]
pub(crate) fn find_room<T>(limit: usize, work: impl FnOnce() -> T) -> Option<T> {
    let outer = DEPTH.get();
    let top = if outer.levels == 0 { here() } else { outer.top };
    if outer.levels == MOST_LEVELS || top.saturating_sub(here()) > MOST_BYTES.min(limit.saturating_add(SHARE)) {
        return None;
    }
    let _outer = Restore(DEPTH.replace(Depth { levels: outer.levels + 1, top }));
    Some(work())
}

pub(crate) fn try_with_bytes<T>(_bytes: usize, _work: impl FnOnce() -> T) -> Option<T> {
    None
}

/// Only the stack in linear memory grows. That serves the compiler, whose frames are large and few.
pub(super) fn with_bytes<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    let bytes = bytes.min(4 << 20);
    stacker::maybe_grow(bytes, 2 * bytes.max(1 << 20), work)
}
