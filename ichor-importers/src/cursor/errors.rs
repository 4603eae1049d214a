//! Puts into words what a reader cannot take.

use ichor_ir::{Diagnostic, Span};

use super::Cursor;
use crate::Fallible;
use crate::errors::syntax_error;

impl Cursor<'_> {
    /// The error for something other than `what` at this position.
    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        let (found, help) = match self.peek() {
            None => ("the end of the file".to_owned(), format!("add {what}")),
            Some(quote @ ('“' | '”' | '„' | '‘' | '’')) => {
                (format!("the curly quote `{quote}`"), "retype it as a straight quote".to_owned())
            }
            Some(other) if other.is_ascii_graphic() || other.is_alphanumeric() => {
                (format!("`{other}`"), format!("write {what} here"))
            }
            Some(other) => {
                (format!("the character U+{:04X}", other as u32), format!("write {what} here"))
            }
        };
        let span = if self.is_done() { self.since(self.at) } else { self.here() };
        syntax_error(span, format!("expected {what}, found {found}"), help)
    }

    /// The error for the string or class at `open`.
    pub fn unclosed(&self, open: Span, close: char) -> Box<Diagnostic> {
        let line = self.text[open.range().end..].lines().next().unwrap_or("");
        let help = match line.contains(['”', '’']) {
            true => "retype the curly quote on this line as a straight one".to_owned(),
            false => format!("add the closing `{close}`"),
        };
        syntax_error(open, format!("this `{}` is not closed", &self.text[open.range()]), help)
    }

    /// Puts the faults that were only noted on the way ahead of what a reader found.
    pub fn finish<T>(&self, result: Fallible<T>) -> Fallible<T> {
        if let Some(span) = self.unclosed_comment {
            return Err(syntax_error(span, "this comment is not closed", "close it"));
        }
        // Where the blanks of a pasted file are no-break spaces, those in strings are suspect.
        if let Some(span) = self.quoted_no_break_space.filter(|_| self.passed_no_break_space) {
            let help = "replace the file's no-break spaces (U+00A0) with plain ones";
            return Err(syntax_error(span, "this string or class holds a no-break space", help));
        }
        result
    }
}
