//! What every command gives back: results, reports and an exit status.

use anstream::{AutoStream, ColorChoice};
use anyhow::Context;
use ichor_runtime::{ErrorKind, Report, SyntaxError, Tree, visible};
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

/// The exit status. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// All is well, warnings included.
    #[default]
    Success = 0,
    /// An input has a syntax error, or a check found a difference.
    Rejected = 1,
    /// A bad grammar, a bad call, or a file that cannot be read or written.
    Trouble = 2,
}

impl Status {
    /// A grammar that needs callbacks cannot run here, and that is no fault of the input.
    pub fn after(error: &SyntaxError) -> Self {
        if error.kind() == ErrorKind::Usage { Self::Trouble } else { Self::Rejected }
    }

    /// The status of an outcome. An error is reported on the way.
    pub fn of(outcome: anyhow::Result<Self>) -> Self {
        outcome.unwrap_or_else(|error| {
            let own = error.downcast_ref::<ichor::Error>();
            report(
                own.map_or_else(
                    || vec![Report::error(format!("{error:#}"))],
                    ichor::Error::reports,
                ),
            );
            if matches!(own, Some(ichor::Error::Stale { .. })) {
                Self::Rejected
            } else {
                Self::Trouble
            }
        })
    }
}

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Writes to standard output. A closed pipe is not an error.
///
/// A file or a pipe gets the text as it is. A terminal gets a stand-in for each character that it
/// would obey, apart from tabs and line ends.
pub fn print(text: &str) -> anyhow::Result<()> {
    if !io::stdout().is_terminal() {
        return write(io::stdout().lock(), text);
    }
    let line = |line: &str| line.split('\t').map(visible).collect::<Vec<_>>().join("\t");
    let lines: Vec<_> = text.replace("\r\n", "\n").split('\n').map(line).collect();
    write(io::stdout().lock(), &lines.join("\n"))
}

/// [`print`], for a text with ANSI colours. Only a terminal gets them.
pub fn print_coloured(text: &str) -> anyhow::Result<()> {
    write(anstream::stdout().lock(), text)
}

/// Whether the reader of standard output has gone.
pub fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}

fn write(mut out: impl Write, text: &str) -> anyhow::Result<()> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            IS_CLOSED.store(true, Ordering::Relaxed);
            Ok(())
        }
        written => written.context("cannot write to standard output"),
    }
}

/// Writes reports to standard error, in colour on a terminal.
pub fn report(reports: impl IntoIterator<Item = Report>) {
    let coloured = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
    for report in reports {
        remark(&format!("{}\n", report.coloured(coloured)));
    }
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub fn remark(line: &str) {
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

/// A remark on the longest text that recovery has skipped in `tree`, if that is three lines or more.
pub fn skipped_lines(name: &str, tree: &Tree, consequence: &str) -> Option<Report> {
    let skipped = tree.root().descendants().filter(|node| node.is_error());
    let longest = skipped.max_by_key(|node| node.span().range().len())?;
    let first = longest.position().line;
    let last = first as usize
        + longest.bytes().trim_ascii_end().iter().filter(|&&byte| byte == b'\n').count();
    (last >= first as usize + 2).then(|| {
        Report::remark(format!("lines {first} to {last} of {name} are skipped, and {consequence}"))
    })
}

/// `1 file`, or `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
