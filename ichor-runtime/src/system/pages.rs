//! Asks Linux for huge pages under a very large tree.

use core::mem::MaybeUninit;

/// An allocator keeps smaller blocks for the next parse. One this large comes fresh from the system
/// each time, and touching it in small pages takes longer than the parse does.
const LARGE: usize = 32 << 20;

/// A hint that `memory` is about to be written from front to back. Its contents do not change.
pub(crate) fn will_fill<T>(memory: &mut [MaybeUninit<T>]) {
    if size_of_val(memory) >= LARGE {
        advise(memory.as_mut_ptr().cast(), size_of_val(memory));
    }
}

#[cfg(all(feature = "std", target_os = "linux", not(miri)))]
fn advise(start: *mut u8, length: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
    let whole = (length - skipped) / HUGE_PAGE * HUGE_PAGE;
    // SAFETY: the range is inside the caller's memory, and this advice only changes how it is backed.
    // A refusal leaves small pages, so the result does not matter.
    unsafe { libc::madvise(start.add(skipped).cast(), whole, libc::MADV_HUGEPAGE) };
}

#[cfg(not(all(feature = "std", target_os = "linux", not(miri))))]
fn advise(_start: *mut u8, _length: usize) {}
