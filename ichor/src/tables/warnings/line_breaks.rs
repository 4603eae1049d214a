//! Warns of a skipped token that can take a line break which a rule needs.
//!
//! Line breaks inside a block comment, or after a mark that joins lines, are meant to be skipped.
//! So the trial texts are those that end a line as usual: trailing blanks, and a line comment.

use super::{Trial, shapes};
use crate::front::model::{Expr, ExprKind, Matcher, Model, Terminal};
use ichor_ir::{Code, Count, Diagnostic, Span};
use ichor_runtime::Quoted;
use ichor_runtime::internal::plan::TokenKind;
use std::collections::HashMap;

const LINE_BREAKS: [&str; 2] = ["\n", "\r\n"];
/// The marks after which languages go on in the next line, and may have a comment first.
const LINE_JOINERS: [&str; 4] = ["\\", "...", "&", "_"];
/// What stands at the start of the next line in a trial text.
const NEXT_LINE: &str = "x";

pub(super) fn check(trial: &Trial) -> Vec<Diagnostic> {
    let mut skipped = trial.competitors().filter(|it| trial.info(it.1.kind).trivia).peekable();
    if skipped.peek().is_none() {
        return Vec::new();
    }
    let (needed, tested) = (needed_tokens(trial.model), trial.model.tested_trivia());
    let mut found = Vec::new();
    for (mode, competitor, pattern) in skipped.filter(|it| !tested.contains(&it.1.kind)) {
        let warning = LINE_BREAKS.into_iter().find_map(|line_break| {
            let (kind, _) = trial.first_token(mode, &format!("{line_break}{NEXT_LINE}"))?;
            let &need = needed.get(&kind)?;
            let blanks = [" ", "\t", line_break].map(String::from);
            let comments = trial.shapes.of(pattern).into_iter().filter_map(|shape| {
                let text = shapes::text(&shape);
                let opener = text.trim_end();
                (!opener.is_empty() && !LINE_JOINERS.iter().any(|mark| opener.starts_with(mark)))
                    .then(|| format!("{opener} a note"))
            });
            let line = blanks.into_iter().chain(comments).find_map(|before| {
                let line = format!("{before}{line_break}");
                let text = format!("{line}{NEXT_LINE}");
                let (first, length) = trial.first_token(mode, &text)?;
                let kinds = trial.tokens(mode, &text, line.len())?;
                let is_lost = kinds.iter().all(|&kind| trial.info(kind).trivia);
                (first == competitor.kind && length > before.len() && is_lost).then_some(line)
            })?;
            let name = trial.name(competitor.kind);
            let message =
                format!("the skipped token `{name}` can take a line break that a rule needs");
            let help = match line.trim().is_empty() {
                true => r"leave line breaks out of it, as `[ \t]+` does",
                false => r"end it before the line break, as `[^\r\n]*` does",
            };
            let warning = Diagnostic::warning(Code::SkipsLineBreak, competitor.span, message, help);
            let note = format!("all of {} is skipped", Quoted(&line));
            Some(warning.related(need, "this needs the line break").note(note))
        });
        found.extend(warning);
    }
    found
}

/// The kinds that some rule cannot do without, each with its first such use.
fn needed_tokens(model: &Model) -> HashMap<TokenKind, Span> {
    let branches = model.rules.iter().flat_map(|rule| &rule.branches);
    let mut pending: Vec<(&Expr, bool)> = branches.rev().map(|it| (&it.body, false)).collect();
    let mut needed = HashMap::new();
    while let Some((expr, is_optional)) = pending.pop() {
        let inner_is_optional = match &expr.kind {
            ExprKind::Terminal(Terminal { matcher: Matcher::Tokens(kinds), .. })
                if !is_optional =>
            {
                for kind in kinds.ones() {
                    needed.entry(TokenKind::new(kind)).or_insert(expr.span);
                }
                continue;
            }
            ExprKind::Repeat(_, Count { min: 0, .. }) => true,
            ExprKind::Choice(_) | ExprKind::Group(..) => is_optional,
            _ => false,
        };
        pending.extend(expr.children().iter().rev().map(|it| (it, inner_is_optional)));
    }
    needed
}
