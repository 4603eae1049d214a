//! Syntax errors as `miette` diagnostics.

use super::{ErrorKind, SyntaxError};
use alloc::boxed::Box;
use core::fmt::Display;
use miette::{Diagnostic, LabeledSpan};

/// An error does not keep its source: attach that with `Report::with_source_code`.
impl Diagnostic for SyntaxError {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(match self.kind() {
            ErrorKind::Unexpected => "ichor::unexpected",
            ErrorKind::Lexical => "ichor::lexical",
            ErrorKind::Limit => "ichor::limit",
            ErrorKind::Usage => "ichor::usage",
        }))
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(match (&self.0.note, &self.0.help) {
            (Some(note), Some(help)) => Box::new(alloc::format!("{note}\n{help}")),
            (note, help) => Box::new(note.as_ref().or(help.as_ref())?),
        })
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let label = Some(self.0.label.clone()).filter(|label| !label.is_empty());
        let primary = LabeledSpan::new_primary_with_span(label, self.span().range());
        let others =
            self.0.related.iter().map(|other| LabeledSpan::at(other.span.range(), &other.message));
        Some(Box::new([primary].into_iter().chain(others)))
    }
}
