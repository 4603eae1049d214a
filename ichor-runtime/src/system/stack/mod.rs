//! Room on the stack, for the work that has to recurse: generated code, and calls of the user's.
//!
//! Each kind of platform has a module with the same functions.

core::cfg_select! {
    // Miri cannot switch stacks, and keeps its frames on the heap.
    any(miri, not(feature = "std")) => {
        mod fixed;
        use fixed as platform;
    }
    target_family = "wasm" => {
        mod wasm;
        use wasm as platform;
    }
    _ => {
        mod pieces;
        use pieces as platform;
    }
}

pub(crate) use platform::{GROWS, find_room, has_room, try_with_bytes};

/// The most stack that one thread may add, unless its actions say otherwise.
pub(crate) const DEFAULT_LIMIT: usize = if usize::BITS > 32 { 2 << 30 } else { 512 << 20 };
/// How far work may recurse on a stack that is not ours. In WebAssembly, each of these bytes stands
/// for many on the host's stack.
pub(crate) const SHARE: usize = if cfg!(target_family = "wasm") { 8 << 10 } else { 64 << 10 };

/// Runs `work`, on a new piece of stack if this one is nearly full.
///
/// `None` if that would take the thread's added stack past `limit` bytes, or no more can be had.
#[inline]
#[cfg_attr(not(feature = "serde"), allow(dead_code, reason = "only serde can refuse"))]
pub(crate) fn with_room<T>(limit: usize, work: impl FnOnce() -> T) -> Option<T> {
    if has_room() { Some(work()) } else { find_room(limit, work) }
}

/// [`with_room`], for work whose depth something else has bounded.
pub(crate) fn with_any_room<T>(work: impl FnOnce() -> T) -> T {
    if !GROWS || has_room() {
        return work();
    }
    find_room(usize::MAX, work).expect("there is memory for a stack")
}

/// Runs `work` with at least `bytes` of stack. Memory is spent only on the part that gets used.
///
/// # Panics
/// If there is no memory for that.
#[cfg(feature = "std")]
pub fn with_bytes<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    platform::with_bytes(bytes, work)
}

/// Where the caller's frame is. Stacks grow down on all of Rust's targets.
///
/// Under Miri addresses say nothing of depth. Every frame is then at the bottom, so generated code
/// that recurses leaves the parse to the engines.
#[inline(always)]
pub(crate) fn here() -> usize {
    let marker = core::mem::MaybeUninit::<u8>::uninit();
    if cfg!(miri) { 0 } else { marker.as_ptr().addr() }
}
