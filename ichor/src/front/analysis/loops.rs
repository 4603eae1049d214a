//! Repetitions that may turn for ever without taking anything.

use super::{Nullable, has_strict_tokens, is_peg};
use crate::front::model::{Expr, ExprKind, Model, Pattern, PatternKind};
use ichor_ir::{Code, Count, Diagnostic, Span};
use ichor_runtime::internal::plan::{CallbackRole, StackOperation};

pub(super) fn check(model: &Model, nullable: &Nullable, found: &mut Vec<Diagnostic>) {
    if has_strict_tokens(model) {
        for pattern in model.lexicon.patterns.iter().flat_map(|it| outside_regexes(&it.body)) {
            if let PatternKind::Repeat(body, Count { max: None, .. }) = &pattern.kind
                && nullable.pattern(body)
            {
                found.push(empty_loop(pattern.span));
            }
        }
    }
    if !is_peg(model) {
        return;
    }
    for expr in model.expressions() {
        if let ExprKind::Repeat(body, Count { max: None, .. }) = &expr.kind
            && nullable.expr(body)
            && !checks_progress(model, body)
        {
            found.push(empty_loop(expr.span));
        }
    }
    for id in model.rule_ids() {
        let rule = model.rule(id);
        for branch in rule.branches.iter().filter(|branch| branch.left.is_some()) {
            if nullable.expr(&branch.body) && (branch.right.is_none() || nullable.rule(id)) {
                let message =
                    format!("what follows `{}` in this alternative may be empty", rule.name);
                let help = "left recursion runs as a loop, so each turn must take something: make a part of it required";
                found.push(Diagnostic::error(Code::EmptyLoop, branch.span, message, help));
            }
        }
    }
}

/// Whether the body of a loop ends in the test that an importer adds to a loop over pest's stack.
fn checks_progress(model: &Model, body: &Expr) -> bool {
    let Some(ExprKind::Native { callback, .. }) = body.children().last().map(|it| &it.kind) else {
        return false;
    };
    let role = model.lexicon.vocabulary.callbacks[callback.index()].role;
    role == CallbackRole::Stack(StackOperation::EndTurn)
}

/// The patterns whose operators are a PEG's: all but those inside a regex without look-ahead.
pub(super) fn outside_regexes(body: &Pattern) -> impl Iterator<Item = &Pattern> {
    crate::front::model::preorder(body, |pattern| match pattern.kind {
        PatternKind::Longest(_) => &[],
        _ => pattern.children(),
    })
}

fn empty_loop(span: Span) -> Diagnostic {
    let message = "this repeats something that may be empty, so it would never end";
    let help = "make each turn take something: `(x?)*` and `(x*)+` are both `x*`";
    Diagnostic::error(Code::EmptyLoop, span, message, help)
}
