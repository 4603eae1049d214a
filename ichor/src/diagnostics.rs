//! A grammar's problems, and how they are shown.

use ichor_ir::{Diagnostic, FileId, Severity, SharedSort, Sources};
use ichor_runtime::{Excerpt, LineIndex, Report};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

const MOST_SHOWN: usize = 100;

/// A grammar's problems, in the order of its text. `Display` shows each with its snippet.
#[derive(Clone)]
pub struct Diagnostics {
    sources: Arc<Sources>,
    list: Vec<Diagnostic>,
}

impl Diagnostics {
    pub(crate) fn new(sources: Arc<Sources>, mut list: Vec<Diagnostic>) -> Self {
        list.shared_sort_by_key(|diagnostic| (diagnostic.span.file, diagnostic.span.start));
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
            shown.shared_sort_by_key(|diagnostic| diagnostic.severity);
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
