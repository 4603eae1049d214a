//! Warns of a regex for a comment or a string that runs on to the last closer in the input.

use super::Trial;
use super::shapes::{self, Piece};
use crate::front::model::{ExprKind, Matcher, PatternKind, Terminal};
use ichor_ir::{Code, Diagnostic, Engine, Span};
use ichor_runtime::Quoted;
use ichor_runtime::internal::plan::PatternId;
use indexmap::IndexSet;

/// Gives the warnings, and takes out of `earlier` the advice on `.*` that they replace.
pub(super) fn check(trial: &Trial, earlier: &mut Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (mode, competitor, pattern) in trial.competitors() {
        let length = |text: &str| {
            trial.first_token(mode, text).filter(|it| it.0 == competitor.kind).map(|it| it.1)
        };
        found.extend(overrun(trial, pattern, length));
    }
    // Under `lr` and `glr`, a pattern without a lexer takes whatever lets the rest match.
    if trial.model.engine == Some(Engine::Peg) {
        let patterns = trial.model.expressions().filter_map(|expr| match expr.kind {
            ExprKind::Terminal(Terminal { matcher: Matcher::Text(pattern), .. }) => Some(pattern),
            _ => None,
        });
        for pattern in patterns.collect::<IndexSet<_>>() {
            found.extend(overrun(trial, pattern, |text| trial.match_length(pattern, text)));
        }
    }
    let loops: IndexSet<Span> = found.iter().map(|warning| warning.span).collect();
    earlier.retain(|it| it.code != Code::OtherNotation || !loops.contains(&it.span));
    found
}

/// The warning for a pattern whose match at the start of a text has the given `length`.
fn overrun(
    trial: &Trial,
    pattern: PatternId,
    length: impl Fn(&str) -> Option<usize>,
) -> Option<Diagnostic> {
    // A trial has pushed no mode, so it would take a recalled closer for the empty text.
    let mut parts = trial.model.lexicon.pattern(pattern).descendants();
    if parts.any(|part| matches!(part.kind, PatternKind::Inherited(_))) {
        return None;
    }
    trial.shapes.of(pattern).iter().find_map(|shape| {
        let (span, after) = (1..shape.len()).rev().find_map(|at| match shape[at - 1..] {
            [Piece::Loop(span), Piece::Fixed(_), ..] => Some((span, &shape[at..])),
            _ => None,
        })?;
        let fixed = |pieces: &[Piece]| pieces.iter().map_while(Piece::fixed).collect::<String>();
        let (opener, closer, one) = (fixed(shape), fixed(after), shapes::text(shape));
        let is_whole = |text: &str| length(text) == Some(text.len());
        let two = format!("{one} x {one}");
        let is_delimited = !opener.is_empty() && is_whole(&one) && !is_whole(&format!("{one} x"));
        (is_delimited && is_whole(&two)).then(|| {
            let crosses_lines = is_whole(&format!("{one}\n{one}"));
            let (opener, end) = (Quoted(&opener), Quoted(&closer));
            let turn = if crosses_lines { "." } else { r"[^\n]" };
            let message = format!("this runs on to the last {end}, and does not stop at the first");
            let help = format!("write it without a regex: `{opener} (!{end} {turn})* {end}`");
            let note = format!("a regex takes the longest text, so {} is one token", Quoted(&two));
            Diagnostic::warning(Code::Greedy, span, message, help).note(note)
        })
    })
}
