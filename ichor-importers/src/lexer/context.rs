//! flex's `^`, `$` and trailing context.
//!
//! To flex, the context in `body/context` counts towards the longest match, and a look-ahead in a
//! token does not. The two agree where no rule can read on into the context.

use ichor_ir::{Expr, ExprKind, SharedSort};

use super::patterns::{Characters, overlap};
use crate::document::lex_file::{LexRule, Outcome, Pattern};
use crate::exprs;

/// Moves each rule whose context can be a look-ahead to the front, since it wins whenever it
/// matches. Any other context joins its rule's match, and a callback says where the token ends.
pub fn settle(rules: &mut [LexRule]) {
    if rules.iter().all(|rule| rule.pattern.context.is_none()) {
        return;
    }
    let whole = |Pattern { body, context, .. }: &Pattern| {
        context.iter().map(Characters::of).fold(Characters::of(body), Characters::then)
    };
    let wholes: Vec<Characters> = rules.iter().map(|rule| whole(&rule.pattern)).collect();
    for index in 0..rules.len() {
        let LexRule { pattern: Pattern { body, context: Some(context), .. }, conditions, .. } =
            &rules[index]
        else {
            continue;
        };
        let (body, context) = (Characters::of(body), Characters::of(context));
        let reads_on = |rival: &Characters| {
            overlap(&rival.first, &body.first) && overlap(&rival.later, &context.first)
        };
        let is_rival = |other: &usize| {
            *other != index && rules[*other].conditions.iter().any(|it| conditions.contains(it))
        };
        let mut rivals =
            (0..rules.len()).filter(is_rival).map(|other| &wholes[other]).chain([&body]);
        if context.may_be_empty || rivals.any(reads_on) {
            let LexRule { pattern, action, written, .. } = &mut rules[index];
            let parts = [exprs::take(&mut pattern.body)].into_iter().chain(pattern.context.take());
            pattern.body = exprs::sequence(parts, written.span);
            action.outcome = Outcome::Undecided;
        }
    }
    rules.shared_sort_by_key(|rule| rule.pattern.context.is_none());
}

/// The body of a pattern's token.
pub fn token_body(Pattern { starts_line, body, context }: &Pattern) -> Expr {
    let span = body.span;
    let longest = |regex: &Expr| match regex.kind {
        ExprKind::Literal(_) => regex.clone(),
        _ => ExprKind::Regex(Box::new(regex.clone())).at(span),
    };
    let before = starts_line.then(|| ExprKind::LineStart.at(span));
    let after = context.as_ref().map(|context| ExprKind::And(Box::new(longest(context))).at(span));
    exprs::sequence([before, Some(longest(body)), after].into_iter().flatten(), span)
}
