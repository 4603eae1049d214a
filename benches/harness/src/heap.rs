//! The system's allocator, with a count of its peak. While it is not counting, as in every timed
//! run, it costs one load and one branch.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

static COUNTING: AtomicBool = AtomicBool::new(false);
static LIVE: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

/// Runs `work`, and gives the most bytes that it held at once. Spare capacity counts.
pub(crate) fn peak<T>(work: impl FnOnce() -> T) -> (T, usize) {
    LIVE.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    COUNTING.store(true, Relaxed);
    let result = work();
    COUNTING.store(false, Relaxed);
    (result, PEAK.load(Relaxed) as usize)
}

/// How many bytes the result of `work` holds.
pub fn held<T>(work: impl FnOnce() -> T) -> usize {
    let _result = peak(work);
    LIVE.load(Relaxed) as usize
}

#[inline]
fn count(change: impl FnOnce() -> isize) {
    if COUNTING.load(Relaxed) {
        let change = change();
        PEAK.fetch_max(LIVE.fetch_add(change, Relaxed) + change, Relaxed);
    }
}

struct Counted;

#[global_allocator]
static ALLOCATOR: Counted = Counted;

// SAFETY: every call goes to `System` unchanged.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(|| layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(|| layout.size() as isize);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(|| size as isize - layout.size() as isize);
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(|| -(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }
}

/// The same count for peers written in C. Each function has the contract of its namesake.
#[allow(clippy::missing_safety_doc)]
pub mod c {
    use super::count;
    use libc::c_void;
    #[cfg(target_vendor = "apple")]
    use libc::malloc_size as size_of_block;
    #[cfg(not(target_vendor = "apple"))]
    use libc::malloc_usable_size as size_of_block;

    unsafe fn counted(block: *mut c_void, sign: isize) -> *mut c_void {
        count(|| sign * unsafe { size_of_block(block) } as isize);
        block
    }

    pub unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
        unsafe { counted(libc::malloc(size), 1) }
    }

    pub unsafe extern "C" fn calloc(items: usize, size: usize) -> *mut c_void {
        unsafe { counted(libc::calloc(items, size), 1) }
    }

    pub unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
        unsafe { counted(libc::realloc(counted(block, -1), size), 1) }
    }

    pub unsafe extern "C" fn free(block: *mut c_void) {
        unsafe { libc::free(counted(block, -1)) }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_peak_outlasts_what_is_freed() {
        let hold = |size| drop(std::hint::black_box(vec![0_u8; size]));
        let ((), peak) = super::peak(|| [1 << 20, 1 << 22, 1 << 21].into_iter().for_each(hold));
        assert_eq!((peak + (1 << 19)) >> 20, 4);
    }
}
