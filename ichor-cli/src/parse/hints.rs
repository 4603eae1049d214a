//! What the grammar's author is told when an input fails, and a parser's users are not.

use crate::output;
use ichor::ir::Lexing;
use ichor::{Grammar, Severity, Style};
use ichor_runtime::{ErrorKind, Report, SyntaxError};

/// The report of `error`, which names `@skip` if that left out the blank at fault.
pub fn report(grammar: &Grammar, error: &SyntaxError, source: &str) -> Report {
    let (ir, report) = (grammar.ir(), error.report());
    let Lexing::Tokens { skip, .. } = &ir.lexing else { return report };
    let skip: Vec<_> = skip.iter().map(|name| name.text.as_str()).collect();
    let rest = source.get(error.span().start as usize..).unwrap_or_default();
    let is_stray_blank =
        error.kind() == ErrorKind::Lexical && rest.starts_with([' ', '\t', '\r', '\n']);
    if !is_stray_blank || ir.style != Style::Aether || skip.is_empty() || skip.contains(&"SPACE") {
        return report;
    }
    let skip = skip.join(", ");
    report
        .help(format!("`@skip` skips only what it lists; for blanks, write `@skip SPACE, {skip}`"))
}

/// Points to the grammar's warnings, if it has any.
pub fn warnings(grammar: &Grammar) -> Option<Report> {
    let count = grammar.check().ok()?.iter().filter(|it| it.severity == Severity::Warning).count();
    let warnings = output::counted(count, "warning");
    let message = format!("the grammar has {warnings}, which may be the cause: run `ichor check`");
    (count > 0).then(|| Report::remark(message))
}
