//! Works on many inputs on every core, and prints the results in order.

use crate::output::{self, Status};
use ichor_runtime::Report;
use indicatif::ProgressBar;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// What has come of one input.
#[derive(Default)]
pub struct Outcome {
    pub status: Status,
    pub printed: String,
    pub reports: Vec<Report>,
    pub trace: Option<String>,
}

/// Prints `work` of each file. Gives the worst status, and how many files had no success.
pub fn print_each(
    files: &[PathBuf],
    work: impl Fn(&Path) -> Outcome + Sync,
) -> anyhow::Result<(Status, usize)> {
    let (count, mut failed, mut status) = (files.len(), 0, Status::Success);
    // It draws itself only on a terminal.
    let progress = if count > 1 { ProgressBar::new(count as u64) } else { ProgressBar::hidden() };
    let consume = |outcome: Outcome| {
        status = status.max(outcome.status);
        failed += usize::from(outcome.status != Status::Success);
        progress.inc(1);
        if outcome.printed.is_empty() && outcome.reports.is_empty() && outcome.trace.is_none() {
            return Ok(());
        }
        progress.suspend(|| {
            outcome.trace.iter().for_each(|trace| output::remark(trace));
            output::report(outcome.reports);
            output::print(&outcome.printed)
        })
    };
    let done = in_order(files, |path| work(path), consume);
    progress.finish_and_clear();
    done.map(|()| (status, failed))
}

/// Passes `work` of each item to `consume`, in order, until that fails.
fn in_order<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    mut consume: impl FnMut(R) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let workers = thread::available_parallelism().map_or(1, usize::from).min(items.len());
    if workers == 1 {
        return items.iter().map(work).try_for_each(consume);
    }
    let (taken, work) = (&AtomicUsize::new(0), &work);
    thread::scope(|scope| {
        // Bounded, so that results do not pile up behind a slow reader.
        let (sender, receiver) = mpsc::sync_channel(4 * workers);
        for sender in std::iter::repeat_n(sender, workers) {
            thread::Builder::new().spawn_scoped(scope, move || {
                loop {
                    let index = taken.fetch_add(1, Ordering::Relaxed);
                    if items.get(index).is_none_or(|item| sender.send((index, work(item))).is_err())
                    {
                        break;
                    }
                }
            })?;
        }
        let (mut early, mut due) = (HashMap::new(), 0);
        for (index, result) in receiver {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                consume(result)?;
                due += 1;
            }
        }
        Ok(())
    })
}
