//! What the grammar's author is told when an input fails, and a parser's users are not.

use crate::output;
use ichor::ir::{Expr, ExprKind, Lexing};
use ichor::{Grammar, Severity, Style};
use ichor_runtime::{ErrorKind, Report, SyntaxError};

/// The report of each error, with a further remedy where the cause is likely not in the input.
pub fn reports(
    grammar: &Grammar,
    errors: &[SyntaxError],
    source: &str,
    accepts: impl FnOnce(&str) -> bool,
) -> Vec<Report> {
    let mut for_first = errors.first().and_then(|error| last_line_break(error, source, accepts));
    let report = |error: &SyntaxError| {
        let (before, rest) =
            source.split_at_checked(error.span().start as usize).unwrap_or_default();
        let hint = (unskipped_blank(grammar, error, rest).or(for_first.take()))
            .or_else(|| bytes_in_abnf(grammar, before, rest));
        hint.into_iter().fold(error.report(), Report::help)
    };
    errors.iter().map(report).collect()
}

fn unskipped_blank(grammar: &Grammar, error: &SyntaxError, rest: &str) -> Option<String> {
    let ir = grammar.ir();
    let Lexing::Tokens { skip, .. } = &ir.lexing else { return None };
    let skip: Vec<_> = skip.iter().map(|name| name.text.as_str()).collect();
    let is_stray_blank =
        error.kind() == ErrorKind::Lexical && rest.starts_with([' ', '\t', '\r', '\n']);
    let is_left_out = ir.style == Style::Aether && !skip.is_empty() && !skip.contains(&"SPACE");
    (is_stray_blank && is_left_out).then(|| {
        let skip = skip.join(", ");
        format!("`@skip` skips only what it lists; for blanks, write `@skip SPACE, {skip}`")
    })
}

fn last_line_break(
    error: &SyntaxError,
    source: &str,
    accepts: impl FnOnce(&str) -> bool,
) -> Option<String> {
    let shorter = source.strip_suffix("\r\n").or(source.strip_suffix('\n'))?;
    (matches!(error.kind(), ErrorKind::Unexpected | ErrorKind::Lexical) && accepts(shorter)).then(
        || {
            "this parses without its last line break, which `echo` and most editors add: \
         use `printf %s`, or let the root end with one"
                .into()
        },
    )
}

/// A grammar that names values past ASCII, and none past 255, was written for bytes.
fn bytes_in_abnf(grammar: &Grammar, before: &str, rest: &str) -> Option<String> {
    // A character such as `Ä` passes for the first byte of another, so the error comes after it.
    let mut near = before.chars().next_back().into_iter().chain(rest.chars().next());
    if grammar.ir().style != Style::Abnf || near.all(|it| it.is_ascii()) {
        return None;
    }
    let highest = |expr: &Expr| match &expr.kind {
        ExprKind::Class(set) => set.ranges().last().map(|range| range.1),
        ExprKind::Literal(literal) => literal.text.chars().max(),
        _ => None,
    };
    let branches = grammar.ir().rules.iter().flat_map(|rule| rule.branches());
    let highest = branches.flat_map(|it| it.body.descendants()).filter_map(highest).max()?;
    matches!(highest, '\u{80}'..='\u{ff}').then(|| {
        "values such as `%x80-FF` match code points, and not the bytes of UTF-8: \
         write `%x80-10FFFF` for all that is outside ASCII"
            .into()
    })
}

/// Points to the grammar's warnings, if it has any.
pub fn warnings(grammar: &Grammar) -> Option<Report> {
    let count = grammar.check().ok()?.iter().filter(|it| it.severity == Severity::Warning).count();
    let warnings = output::counted(count, "warning");
    let message = format!("the grammar has {warnings}, which may be the cause: run `ichor check`");
    (count > 0).then(|| Report::remark(message))
}
