//! Slow work, kept off the thread that answers the editor.

use super::transport::{Client, Event};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

/// Building tables cannot be interrupted, so an outdated job runs on. With two, the latest text
/// need not wait for it.
const MOST_JOBS: usize = 2;

/// Starts jobs, and knows how many are running.
#[derive(Default)]
pub struct Workers(Arc<()>);

/// Work that has been started. Dropping it drops the result.
pub struct Job<T>(Receiver<T>);

impl Workers {
    pub fn has_room(&self) -> bool {
        Arc::strong_count(&self.0) <= MOST_JOBS
    }

    /// Runs `work` on a thread of its own, and then wakes the server.
    pub fn start<T: Send + 'static>(
        &self,
        client: &Client,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Job<T> {
        let (sender, receiver) = mpsc::channel();
        let (running, events) = (Arc::clone(&self.0), client.events.clone());
        std::thread::spawn(move || {
            if let Ok(result) = catch_unwind(AssertUnwindSafe(work)) {
                let _ = sender.send(result);
            }
            drop(running);
            let _ = events.send(Event::Progress);
        });
        Job(receiver)
    }
}

impl<T> Job<T> {
    /// The result, once.
    pub fn finished(&self) -> Option<T> {
        self.0.try_recv().ok()
    }
}
