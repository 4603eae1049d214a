//! Syntax errors, as users get them.

mod wording;

pub(crate) use wording::Reporter;

use crate::Span;
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// Why an input was not parsed, and where. It borrows nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    span: Span,
    line: u32,
    column: u32,
    message: String,
    expected: Vec<String>,
    related: Vec<Related>,
    help: Option<String>,
}

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A token, or the end of the input, stands where the grammar has no use for it.
    Unexpected,
    /// No token matches the text, or an `@error` token or a `@refine` callback rejects it.
    Lexical,
    /// The input is too long or too deeply nested, or has too many errors.
    Limit,
    /// The program is at fault: a callback is missing or misbehaves, or its own tokens do.
    Usage,
}

/// A second place that explains an error, such as the bracket that was left open.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Related {
    /// The place.
    pub span: Span,
    /// What it has to do with the error.
    pub message: String,
}

impl SyntaxError {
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
        self.0.line
    }

    /// The column of the span's start, in characters from 1.
    pub fn column(&self) -> u32 {
        self.0.column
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

    /// The likely repair, such as ``insert `:` ``.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.0.line, self.0.column, self.0.message)
    }
}

impl core::error::Error for SyntaxError {}
