//! The errors that every stage makes.

use ichor_ir::{Code, Diagnostic, Span};

pub fn syntax_error(
    span: Span,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Box<Diagnostic> {
    Diagnostic::error(Code::Syntax, span, message, help).into()
}

pub fn unsupported(
    span: Span,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Box<Diagnostic> {
    Diagnostic::error(Code::Unsupported, span, message, help).into()
}
