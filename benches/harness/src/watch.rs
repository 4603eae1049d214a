//! Measures the part of a contestant's turn that counts.

use crate::heap;
use std::hint::black_box;
use std::process::Command;
use std::time::Duration;

/// Adds up the processor time, the kernel's included, of the calls that it is given. Other work on
/// the machine disturbs that far less than it does the time on the wall.
#[derive(Default)]
pub struct Watch {
    pub(crate) elapsed: Duration,
    /// The sum of the calls' peaks, in the one turn that counts heap instead of time.
    pub(crate) heap: Option<usize>,
    calls: u32,
}

impl Watch {
    pub(crate) fn timing(calls: u32) -> Self {
        Self { elapsed: Duration::ZERO, heap: None, calls }
    }

    pub(crate) fn checking() -> Self {
        Self { heap: Some(0), ..Self::timing(1) }
    }

    /// Measures `work`. Dropping its result is left out, except in a batch.
    pub fn time<T>(&mut self, mut work: impl FnMut() -> T) -> T {
        if let Some(total) = &mut self.heap {
            let (result, peak) = heap::peak(work);
            *total += peak;
            return result;
        }
        let start = own_time();
        for _ in 1..self.calls {
            black_box(work());
        }
        let result = black_box(work());
        self.elapsed += own_time() - start;
        result
    }

    /// Measures another program, and says whether it succeeded.
    pub fn command(&mut self, command: &mut Command) -> bool {
        let start = children_time();
        let succeeded = command.status().is_ok_and(|status| status.success());
        self.elapsed += children_time() - start;
        succeeded
    }

    /// The time so far.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// Works out `tally` only in the turn whose results are compared.
    pub fn tally(&self, tally: impl FnOnce() -> usize) -> usize {
        if self.heap.is_some() { tally() } else { 0 }
    }
}

fn own_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a whole `timespec`.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

fn children_time() -> Duration {
    // SAFETY: `rusage` is all integers, and the pointer is to a whole one.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let duration = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
    duration(usage.ru_utime) + duration(usage.ru_stime)
}
