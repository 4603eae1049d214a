//! What the grammar's author is told when an input fails, and a parser's users are not.

use crate::output;
use ichor::ir::{Expr, ExprKind, Lexing};
use ichor::{Engine, Grammar, Loader, Severity, Style};
use ichor_runtime::{ErrorKind, Report, SyntaxError};

/// Past these, a hint is not worth building tables for, or running `glr`.
const MOST_RULES_FOR_GLR: usize = 100;
const MOST_BYTES_FOR_GLR: usize = 1 << 16;

/// The report of each error, with a further remedy where the cause is likely not in the input.
///
/// `first_error` parses another text.
pub fn reports(
    grammar: &Grammar,
    errors: &[SyntaxError],
    source: &str,
    mut first_error: impl FnMut(&str) -> Option<SyntaxError>,
) -> Vec<Report> {
    let mut for_first = errors.first().and_then(|error| {
        last_line_break(error, source, |it| first_error(it).is_none())
            .or_else(|| reserved_word(grammar, error, source, first_error))
    });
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

/// Whether a second try, which ended as `retried`, got past the line of `error`.
fn is_past(error: &SyntaxError, retried: Option<SyntaxError>) -> bool {
    retried.is_none_or(|it| it.kind() == ErrorKind::Unexpected && it.line() > error.line())
}

/// A word that is a string of the grammar, where any other word would do.
fn reserved_word(
    grammar: &Grammar,
    error: &SyntaxError,
    source: &str,
    first_error: impl FnOnce(&str) -> Option<SyntaxError>,
) -> Option<String> {
    let (ir, word) = (grammar.ir(), source.get(error.span().range())?);
    let branches = ir.rules.iter().flat_map(|rule| rule.branches());
    let is_reserved = branches.flat_map(|it| it.body.descendants()).any(
        |it| matches!(&it.kind, ExprKind::Literal(string) if string.text.eq_ignore_ascii_case(word)),
    );
    let applies = ir.style == Style::Aether && ir.lexing != Lexing::Scannerless;
    let last = word.chars().next_back().filter(|_| word.chars().all(char::is_alphabetic))?;
    (applies && is_reserved).then_some(())?;
    let mut other = source.to_owned();
    other.insert(error.span().end as usize, last);
    is_past(error, first_error(&other)).then(|| {
        format!(
            "`{word}` is reserved, as a rule has it in double quotes; \
             to let it be a name too, write `'{word}'` there"
        )
    })
}

/// Says so if `peg` fails only because it keeps to the first alternative that matches.
pub fn ordered_choice(
    grammar: &Grammar,
    loader: Loader,
    error: &SyntaxError,
    source: &str,
) -> Option<Report> {
    let ir = grammar.ir();
    let is_small = ir.rules.len() <= MOST_RULES_FOR_GLR && source.len() <= MOST_BYTES_FOR_GLR;
    let is_peg = ir.style == Style::Aether && matches!(grammar.table_states(), Ok(None));
    (is_small && is_peg && error.kind() == ErrorKind::Unexpected).then_some(())?;
    let unordered = loader
        .engine(Engine::Glr)
        .load_text("glr.aether", text_of(grammar)?)
        .ok()?
        .compile()
        .ok()?;
    is_past(error, unordered.recognize(source).err()).then(|| {
        let line = error.line();
        Report::remark(format!("`--engine glr` takes line {line}, so the grammar may be the cause"))
            .help(
                "`peg` keeps the first alternative that matches, and a repetition takes all it \
                 can: put the longer alternative first; `--trace` shows what matched",
            )
    })
}

/// Says so if the input fails only because it chains an operator that is `@nonassoc`.
pub fn chained_operator(
    grammar: &Grammar,
    loader: Loader,
    error: &SyntaxError,
    source: &str,
) -> Option<Report> {
    let text = text_of(grammar).filter(|text| text.contains("@nonassoc"))?;
    let chaining = loader.load_text("left.aether", &text.replace("@nonassoc", "@left")).ok()?;
    let retried = chaining.compile().ok()?.recognize(source).err();
    retried.is_none_or(|it| it.span().start > error.span().start).then(|| {
        Report::remark(format!("line {} chains operators of a `@nonassoc` level", error.line()))
            .help("group them in the input, or let them chain with `@left` or `@right`")
    })
}

fn text_of(grammar: &Grammar) -> Option<&str> {
    Some(&grammar.sources().file(grammar.ir().rules.first()?.name.span.file).text)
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
