//! The Aether front end: text to IR.
//!
//! [`lexer`] only finds where each token ends. The parser decodes strings, classes and regexes as
//! it meets them, and after an error goes on at the next definition.

mod class;
mod cursor;
mod docs;
mod escape;
mod expression;
mod file;
mod habits;
pub(crate) mod lexer;
pub(crate) mod pragma;
mod regex;
mod unexpected;

pub(crate) use class::Predefined;

use ichor_ir::{Code, Diagnostic, FileId, Grammar, Limits, Name, Sources, Span};

/// Boxed, to keep the frames of the recursive descent small.
type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// Reads one Aether file. It gives a grammar unless it reports an error.
pub(crate) fn read(
    sources: &Sources,
    file: FileId,
    limits: &Limits,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Grammar> {
    let (grammar, mut problems) = read_partial(&sources.file(file).text, file, limits);
    let names = grammar.rules.iter().map(|rule| &rule.name);
    let names = names.chain(grammar.tokens.iter().map(|token| &token.name));
    problems.extend(names.filter_map(|name| Name::too_long(&name.text, name.span)));
    let refused = problems.iter().any(Diagnostic::is_error);
    diagnostics.extend(problems);
    (!refused).then_some(grammar)
}

/// Reads what it can. A definition with an error keeps its name, and has `()` for its body.
pub(crate) fn read_partial(
    text: &str,
    file: FileId,
    limits: &Limits,
) -> (Grammar, Vec<Diagnostic>) {
    if text.len() > limits.grammar_bytes.min(u32::MAX as usize) {
        let (size, limit) = (text.len(), limits.grammar_bytes);
        let message = format!("the grammar has {size} bytes, and the limit is {limit}");
        let help = "check that this file is a grammar, or raise `Limits::grammar_bytes`";
        let problem = Diagnostic::error(Code::Limit, Span::new(file, 0..0), message, help);
        return (file::parse("", file, limits).0, vec![problem]);
    }
    if crate::files::is_unmarked_utf16(text) {
        let message = "the file has NUL bytes, as UTF-16 without a byte-order mark does";
        let problem = syntax_error(Span::new(file, 0..0), message, "save it as UTF-8");
        return (file::parse("", file, limits).0, vec![problem]);
    }
    file::parse(text, file, limits)
}

fn syntax_error(span: Span, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Syntax, span, message, help)
}

fn fail<T>(span: Span, message: impl Into<String>, help: impl Into<String>) -> Result<T> {
    Err(syntax_error(span, message, help).into())
}

fn too_deep(span: Span, limits: &Limits) -> Box<Diagnostic> {
    let message = format!("this nests more than {} deep", limits.nesting);
    let help = "move the inner part to a definition of its own, or raise `Limits::nesting`";
    Diagnostic::error(Code::Limit, span, message, help).into()
}
