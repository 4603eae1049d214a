//! Reads ABNF, EBNF, PEG, pest, yacc and other notations into Ichor's grammar representation.

use std::ops::Range;

use ichor_ir::{Code, Diagnostic, Grammar, Limits, Sources, Span, Style};

/// A grammar in another notation, and the files that supply what it lacks.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// The grammar's file, then the `--with` files.
    pub sources: &'a Sources,
    /// The notation of each file.
    pub styles: &'a [Style],
    /// The `--with` files that are in Aether, already read, for their tokens and `@skip`.
    pub aether: &'a [Grammar],
    /// The root as the file spells it, unless the notation's own default holds.
    pub root: Option<&'a str>,
    /// Bounds on the grammar.
    pub limits: &'a Limits,
}

/// The name on the file's `@style` line, and where that name stands.
pub fn style_line(text: &str) -> Option<(&str, Range<usize>)> {
    let rest = text.trim_start().strip_prefix("@style")?;
    let name = rest.trim_start_matches([' ', '\t']);
    let start = text.len() - name.len();
    let end = start + name.find(char::is_whitespace).unwrap_or(name.len());
    (name.len() < rest.len()).then(|| (&text[start..end], start..end))
}

/// Reads a grammar. `None` means that `diagnostics` has gained an error.
pub fn import(request: &Request, diagnostics: &mut Vec<Diagnostic>) -> Option<Grammar> {
    diagnostics.push(unsupported(request.styles[0]));
    None
}

/// Prints a grammar as Aether that accepts the same language.
pub fn to_aether(grammar: &Grammar) -> Result<String, Diagnostic> {
    Err(unsupported(grammar.style))
}

fn unsupported(style: Style) -> Diagnostic {
    let message = format!("there is no reader for `{}`", style.name());
    Diagnostic::error(Code::Unsupported, Span::default(), message, "write the grammar in Aether")
}
