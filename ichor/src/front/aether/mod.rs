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
pub(crate) use pragma::Pragmas;

use ichor_ir::{Code, Diagnostic, FileId, Grammar, Limits, Name, Sources, Span};

/// Boxed, to keep the frames of the recursive descent small.
type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// One file as it was read.
#[derive(Clone)]
pub(crate) struct File {
    pub grammar: Grammar,
    pub pragmas: Pragmas,
}

/// What the other files of a grammar say that changes how this one is read.
#[derive(Default)]
pub(crate) struct Surroundings<'a> {
    pub ignore_case: bool,
    /// Whether the comments inside a definition document it too, as they do in other notations.
    pub has_inner_docs: bool,
    /// Each predefined token that is redefined as one class, with the text of that class. `None`
    /// leaves it to the file's own definitions.
    pub classes: Option<Vec<(Predefined, &'a str, Span)>>,
}

/// Reads one Aether file that imports nothing. It gives a grammar unless it reports an error.
pub(crate) fn read(
    sources: &Sources,
    file: FileId,
    limits: &Limits,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Grammar> {
    // Any but the main file is a part of a grammar in another notation.
    let surroundings = Surroundings { has_inner_docs: file != FileId::MAIN, ..Default::default() };
    let (File { grammar, .. }, mut problems) =
        read_file(&sources.file(file).text, file, limits, &surroundings);
    for import in &grammar.imports {
        let (message, help) = ("this file cannot import others", "give each file with `--with`");
        problems.push(Diagnostic::error(Code::Import, import.span, message, help));
    }
    let refused = problems.iter().any(Diagnostic::is_error);
    diagnostics.extend(problems);
    (!refused).then_some(grammar)
}

/// Reads what it can. A definition with an error keeps its name, and has `()` for its body.
#[cfg(feature = "workbench")]
pub(crate) fn read_partial(
    text: &str,
    file: FileId,
    limits: &Limits,
) -> (Grammar, Vec<Diagnostic>) {
    let (file, problems) = read_file(text, file, limits, &Surroundings::default());
    (file.grammar, problems)
}

/// Reads what it can of one of several files.
pub(crate) fn read_file(
    text: &str,
    file: FileId,
    limits: &Limits,
    surroundings: &Surroundings,
) -> (File, Vec<Diagnostic>) {
    let parse = |text| file::parse(text, file, limits, surroundings);
    if text.len() > limits.grammar_bytes.min(u32::MAX as usize) {
        let (size, limit) = (text.len(), limits.grammar_bytes);
        let message = format!("the grammar has {size} bytes, and the limit is {limit}");
        let help = "check that this file is a grammar, or raise `Limits::grammar_bytes`";
        let problem = Diagnostic::error(Code::Limit, Span::new(file, 0..0), message, help);
        return (parse("").0, vec![problem]);
    }
    if let Some(problem) = unmarked_utf16(text, file) {
        return (parse("").0, vec![problem]);
    }
    let (read, mut problems) = parse(text);
    let names = read.grammar.rules.iter().map(|rule| &rule.name);
    let names = names.chain(read.grammar.tokens.iter().map(|token| &token.name));
    problems.extend(names.filter_map(|name| Name::too_long(&name.text, name.span)));
    (read, problems)
}

/// The refusal of a grammar, in any notation, that was saved as UTF-16 without a byte-order mark.
pub(crate) fn unmarked_utf16(text: &str, file: FileId) -> Option<Diagnostic> {
    let message = "the file has NUL bytes, as UTF-16 without a byte-order mark does";
    crate::files::is_unmarked_utf16(text)
        .then(|| syntax_error(Span::new(file, 0..0), message, "save it as UTF-8"))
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
