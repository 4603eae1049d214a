//! Works on many inputs on every core, and hands on the results in order.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// Passes `work` of each item to `consume`, in order, until that fails.
pub fn in_order<T: Sync, R: Send>(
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
