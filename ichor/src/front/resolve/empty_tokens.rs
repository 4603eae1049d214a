//! Warns of a token such as `[^,]*` that a rule requires, since the lexer makes no empty token.

use super::symbols::Symbols;
use ichor_ir::{Code, Count, Diagnostic, Expr, ExprKind, Lexing};
use std::collections::HashSet;

pub(super) fn check(symbols: &Symbols, diagnostics: &mut Vec<Diagnostic>) {
    if symbols.grammar.lexing == Lexing::Scannerless {
        return;
    }
    let (mut optional, mut reported) = (HashSet::new(), HashSet::new());
    let rules = || symbols.grammar.rules.iter();
    for rule in rules().filter(|rule| rule.branches().any(|it| is_nothing(&it.body))) {
        optional.extend(rule.branches().flat_map(|it| alone(&it.body)).map(|it| it.span));
    }
    let branches = rules().flat_map(|rule| rule.branches());
    for expr in branches.flat_map(|branch| branch.body.descendants()) {
        match &expr.kind {
            ExprKind::Repeat(item, Count { min: 0, .. }) => {
                optional.extend(alone(item).map(|it| it.span))
            }
            ExprKind::Choice(alternatives) if alternatives.iter().any(is_nothing) => {
                optional.extend(alone(expr).map(|it| it.span))
            }
            ExprKind::Token(name) if !optional.contains(&expr.span) => {
                let token = symbols.tokens.get(name.as_str()).filter(|it| !it.is_trivia);
                if let Some(body) = token.and_then(|it| it.body())
                    && matches!(body.kind, ExprKind::Repeat(_, Count { min: 0, .. }))
                    && reported.insert(name)
                {
                    let message =
                        format!("`{name}` never matches the empty text, as no token is empty");
                    let help = format!(
                        "repeat with `+`, and write `{name}?` where the text may be absent"
                    );
                    let warning = Diagnostic::warning(Code::NeverMatches, body.span, message, help);
                    diagnostics
                        .push(warning.related(expr.span, "this needs at least one character"));
                }
            }
            _ => {}
        }
    }
}

/// Whether `expr` is `()`.
fn is_nothing(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Group(inner) => is_nothing(inner),
        kind => matches!(kind, ExprKind::Sequence(items) if items.is_empty()),
    }
}

/// The parts that may be all of `expr`.
fn alone(expr: &Expr) -> impl Iterator<Item = &Expr> {
    let mut pending = vec![expr];
    std::iter::from_fn(move || {
        let part = pending.pop()?;
        match &part.kind {
            ExprKind::Group(inner) | ExprKind::Capture(_, inner) | ExprKind::Adjacent(inner) => {
                pending.push(inner)
            }
            ExprKind::Choice(alternatives) => pending.extend(alternatives),
            _ => {}
        }
        Some(part)
    })
}
