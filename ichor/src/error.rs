//! Why a grammar did not become a parser.

use ichor_ir::{Diagnostic, FileId, Severity, Sources};
use ichor_runtime::{Excerpt, LineIndex, Position, Report, visible};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

/// Why a grammar did not become a parser, or a file was not read or written.
#[non_exhaustive]
pub enum Error {
    /// The grammar is refused.
    Grammar(Diagnostics),
    /// A file could not be read.
    Read {
        /// The file.
        path: PathBuf,
        /// The reason.
        source: io::Error,
    },
    /// A file is neither UTF-8, nor UTF-16 with a byte-order mark.
    Encoding {
        /// The file.
        path: PathBuf,
        /// The bytes of text, once decoded, that come before the fault.
        offset: usize,
        /// The place of the fault.
        position: Position,
    },
    /// A file could not be written.
    Write {
        /// The file.
        path: PathBuf,
        /// The reason.
        source: io::Error,
    },
    /// A generated file is not what the grammar gives now.
    Stale {
        /// The file.
        path: PathBuf,
    },
}

impl Error {
    /// The error as the `ichor` command prints it.
    pub fn reports(&self) -> Vec<Report> {
        match self {
            Self::Grammar(diagnostics) => diagnostics.reports().collect(),
            other => vec![Report::error(other)],
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |path: &Path| visible(&path.to_string_lossy());
        match self {
            Self::Grammar(diagnostics) => write!(f, "the grammar is refused\n\n{diagnostics}"),
            Self::Read { path, source } => write!(f, "cannot read {}: {source}", shown(path)),
            Self::Encoding { path, position, .. } => write!(
                f,
                "{}:{position}: these bytes are not text; save the file as UTF-8, or as UTF-16 \
                 with a byte-order mark",
                shown(path)
            ),
            Self::Write { path, source } => write!(f, "cannot write {}: {source}", shown(path)),
            Self::Stale { path } => {
                write!(f, "{} is not what the grammar gives; generate it again", shown(path))
            }
        }
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` show the snippets.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

const MOST_SHOWN: usize = 100;

/// A grammar's problems, in the order of its text. `Display` shows each with its snippet.
#[derive(Clone)]
pub struct Diagnostics {
    sources: Arc<Sources>,
    list: Vec<Diagnostic>,
}

impl Diagnostics {
    pub(crate) fn new(sources: Arc<Sources>, mut list: Vec<Diagnostic>) -> Self {
        list.sort_by_key(|diagnostic| (diagnostic.span.file, diagnostic.span.start));
        list.dedup();
        Self { sources, list }
    }

    /// Each problem, as data.
    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.list.iter()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// The files that their spans point into.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The problems, ready to print. Of very many, the errors come first and the rest are counted.
    pub fn reports(&self) -> impl Iterator<Item = Report> {
        let lines: BTreeMap<FileId, _> =
            self.sources.iter().map(|(id, file)| (id, LineIndex::new(&file.text))).collect();
        let mut shown: Vec<_> = self.list.iter().collect();
        if shown.len() > MOST_SHOWN {
            shown.sort_by_key(|diagnostic| diagnostic.severity);
        }
        let left_out = shown.len().saturating_sub(MOST_SHOWN);
        let count = (left_out > 0).then(|| Report::remark(format!("and {left_out} more")));
        let reports = shown.into_iter().take(MOST_SHOWN).map(move |diagnostic| {
            let point = |report: Report, span: ichor_ir::Span, label: &str| {
                let file = self.sources.file(span.file);
                let position = lines[&span.file].position(&file.text, span.start);
                let span = ichor_runtime::Span::new(span.start, span.end);
                report.label_in(&file.path, Excerpt::at(&file.text, span, position), label)
            };
            let report = match diagnostic.severity {
                Severity::Error => Report::error(&diagnostic.message),
                Severity::Warning => Report::warning(&diagnostic.message),
                Severity::Note => Report::remark(&diagnostic.message),
            };
            let mut report = point(report.code(diagnostic.code.name()), diagnostic.span, "");
            for (span, label) in &diagnostic.related {
                report = point(report, *span, label);
            }
            report = diagnostic.notes.iter().fold(report, Report::note);
            if diagnostic.help.is_empty() { report } else { report.help(&diagnostic.help) }
        });
        reports.chain(count)
    }
}

impl<'a> IntoIterator for &'a Diagnostics {
    type Item = &'a Diagnostic;
    type IntoIter = std::slice::Iter<'a, Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reports: Vec<_> = self.reports().map(|report| report.to_string()).collect();
        f.write_str(&reports.join("\n\n"))
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
