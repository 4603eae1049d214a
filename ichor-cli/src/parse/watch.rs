//! Runs a command again whenever one of its files is saved.

use crate::output::{self, Status};
use std::path::PathBuf;
use std::time::Duration;

/// Polling sees a file that an editor replaces by renaming, and works on any file system.
const INTERVAL: Duration = Duration::from_millis(100);

/// Ends only when standard output is closed.
pub fn watch(paths: impl Fn() -> Vec<PathBuf>, run: impl Fn() -> anyhow::Result<Status>) -> Status {
    loop {
        // A grammar's imports may differ from one run to the next.
        let paths = paths();
        let stamps = || paths.iter().map(|path| crate::input::stamp(path)).collect::<Vec<_>>();
        let mut seen = stamps();
        let status = Status::of(run());
        if output::is_closed() {
            return status;
        }
        output::remark("watching for changes; press Ctrl-C to stop");
        // Wait for a change, and then for the editor to finish writing.
        let mut has_changed = false;
        loop {
            std::thread::sleep(INTERVAL);
            let before = std::mem::replace(&mut seen, stamps());
            if has_changed && before == seen {
                break;
            }
            has_changed |= before != seen;
        }
    }
}
