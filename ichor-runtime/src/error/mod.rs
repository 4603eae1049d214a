//! Syntax errors, as users get them.

mod brackets;
mod causes;
mod layout;
#[cfg(feature = "miette")]
mod miette;
mod names;
pub(crate) mod unclosed;
mod wording;

pub use causes::Cause;
pub(crate) use names::is_misspelling;
pub(crate) use wording::{Advice, Remedy, Reporter};

use crate::text::bytes::{Decoded, stand_in};
use crate::text::report::excerpt::CutEnds;
use crate::{Excerpt, Position, Report, Span};
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// Why an input was not parsed, and where. It borrows nothing.
///
/// It prints with its line of source and a caret, and with `{:#}` as one line.
#[derive(Clone, PartialEq, Eq)]
pub struct SyntaxError(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    span: Span,
    excerpt: Excerpt,
    message: String,
    /// What stands beside the caret.
    label: String,
    expected: Vec<String>,
    related: Vec<Related>,
    /// What [`unclosed::point_at_node`] has yet to look at.
    supplied: Option<unclosed::Supplied>,
    cause: Option<Cause>,
    note: Option<String>,
    help: Option<String>,
}

impl Details {
    fn new(kind: ErrorKind, span: Span, excerpt: Excerpt, message: String) -> Self {
        let (label, expected, related, supplied, cause, note, help) = Default::default();
        Self { kind, span, excerpt, message, label, expected, related, supplied, cause, note, help }
    }
}

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A token, or the end of the input, stands where the grammar has no use for it.
    Unexpected,
    /// No token matches the text, or an `@error` token or a `@refine` callback rejects it.
    Lexical,
    /// The input is too long or too deeply nested.
    Limit,
    /// The program is at fault: a callback is missing or misbehaves, or its own tokens do.
    Usage,
}

/// A second place that explains an error, such as the bracket that was left open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    /// The place.
    pub span: Span,
    /// What it has to do with the error.
    pub message: String,
    excerpt: Excerpt,
}

impl SyntaxError {
    /// This error in decoded text, as one in the bytes.
    pub(crate) fn in_bytes(mut self, decoded: &Decoded) -> Self {
        let Details { span, related, .. } = &mut *self.0;
        for span in related.iter_mut().map(|it| &mut it.span).chain([span]) {
            *span = decoded.original_span(*span);
        }
        self
    }

    /// The error of a grammar over characters for `bytes`, which are not UTF-8.
    #[cold]
    pub(crate) fn not_utf8(bytes: &[u8]) -> Self {
        let (valid, invalid) =
            bytes.utf8_chunks().next().map_or(("", &[][..]), |it| (it.valid(), it.invalid()));
        let start = u32::try_from(valid.len()).unwrap_or(u32::MAX - 4);
        let shown = String::from_iter(valid.chars().chain(invalid.iter().map(|&it| stand_in(it))));
        let help = match bytes {
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => "it begins as UTF-16 does: convert it first",
            _ => "a grammar takes any bytes if it says `@bytes`",
        };
        let (span, excerpt) = (
            Span::new(start, start + invalid.len() as u32),
            Excerpt::new(&shown, Span::new(start, u32::MAX)),
        );
        let details =
            Details::new(ErrorKind::Lexical, span, excerpt, "the input is not UTF-8".into());
        Self(Box::new(Details { help: Some(help.into()), ..details }))
    }

    /// An error about the program, or about the input as a whole.
    pub(crate) fn without_place(kind: ErrorKind, message: String) -> Self {
        let span = Span::default();
        Self(Box::new(Details::new(kind, span, Excerpt::new("", span), message)))
    }

    /// This error, with no excerpt that runs over one of the `joints` of `source`. Those are the offsets
    /// before which a stream has cut text, each with its column in the input.
    pub(crate) fn shown_between(mut self, source: &str, joints: &[(u32, u32)]) -> Self {
        for (span, excerpt) in self.places() {
            let count = joints.partition_point(|joint| joint.0 <= span.start);
            let (start, column) = joints[..count].last().copied().unwrap_or((0, 1));
            let end =
                joints.get(count).map(|joint| joint.0 as usize).filter(|&end| end < source.len());
            let Some(part) = source.get(start as usize..end.unwrap_or(source.len())) else {
                continue;
            };
            let inner = Span::new(span.start - start, span.end - start);
            *excerpt = Excerpt::in_part(
                part,
                inner,
                excerpt.position,
                CutEnds { start: column > 1, end: end.is_some() },
            );
        }
        self
    }

    fn places(&mut self) -> impl Iterator<Item = (&mut Span, &mut Excerpt)> {
        let Details { span, excerpt, related, .. } = &mut *self.0;
        related.iter_mut().map(|it| (&mut it.span, &mut it.excerpt)).chain([(span, excerpt)])
    }

    /// This error in a part of an input. `place` gives the offset and the position in the whole.
    pub(crate) fn moved(mut self, place: impl Fn(u32) -> (u32, Position)) -> Self {
        for (span, excerpt) in self.places() {
            let (start, position) = place(span.start);
            *span = Span::new(start, start.saturating_add(span.end - span.start));
            excerpt.position = position;
        }
        self
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The token that could not be used. It is empty at the end of the input.
    pub fn span(&self) -> Span {
        self.0.span
    }

    /// The line of the span's start, from 1.
    pub fn line(&self) -> u32 {
        self.0.excerpt.position().line
    }

    /// The column of the span's start, in characters from 1.
    pub fn column(&self) -> u32 {
        self.0.excerpt.position().column
    }

    /// What is wrong, in one line and without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Every token that could have stood there: `NUMBER`, `"("`, `'match'` or `end of input`.
    pub fn expected(&self) -> &[String] {
        &self.0.expected
    }

    /// Other places that explain the error.
    pub fn related(&self) -> &[Related] {
        &self.0.related
    }

    /// Why text that may look right was refused, such as the token that the lexer read it as.
    pub fn note(&self) -> Option<&str> {
        self.0.note.as_deref()
    }

    /// The likely repair, such as ``insert `:` ``.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The error with its snippet, to be given a path or colours and printed.
    pub fn report(&self) -> Report {
        let mut report = Report::error(&self.0.message);
        // An error about the program or the whole input has no place to show.
        if self.0.span != Span::default()
            || !matches!(self.0.kind, ErrorKind::Limit | ErrorKind::Usage)
        {
            report = report.label(self.0.excerpt.clone(), &self.0.label);
        }
        for related in &self.0.related {
            report = report.label(related.excerpt.clone(), &related.message);
        }
        let report = self.0.note.iter().fold(report, Report::note);
        self.0.help.iter().fold(report, Report::help)
    }
}

/// What the note of `error` puts it down to.
pub fn cause(error: &SyntaxError) -> Option<Cause> {
    error.0.cause
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            return write!(f, "{}: {}", self.0.excerpt.position(), self.0.message);
        }
        self.report().fmt_without_level(f)
    }
}

/// As `Display`, since this is what `main` and `unwrap` print.
impl fmt::Debug for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.report().fmt_without_level(f)
    }
}

impl core::error::Error for SyntaxError {}
