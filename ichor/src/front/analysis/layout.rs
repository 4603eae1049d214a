//! Warns of indented blocks that no dedent can end.

use super::Nullable;
use crate::front::model::{Expr, ExprKind, Model};
use ichor_ir::{Code, Count, Diagnostic, Layout};
use ichor_runtime::internal::plan::RuleId;
use std::collections::HashSet;

/// The warnings that are not found within this many steps are not given.
const MOST_WORK: usize = 1_000_000;

pub(super) fn check(model: &Model, nullable: &Nullable, found: &mut Vec<Diagnostic>) {
    let mut work = 0;
    for expr in model.expressions() {
        if let ExprKind::Layout(Layout::Indent, body) = &expr.kind
            && let ExprKind::Repeat(turn, Count { max: None, .. }) = &body.kind
            && let ExprKind::Call(rule, _) = turn.kind
            && !may_test_its_place(model, nullable, rule, &mut work)
        {
            let message =
                "`@indent` tests only the first turn, so a dedent does not end this block";
            let help = format!("to test every turn, repeat `@samecol({})`", model.rule(rule).name);
            found.push(Diagnostic::warning(Code::FirstTurnOnly, expr.span, message, help));
        }
    }
}

/// Whether anything but the kind of its first token may keep a rule from starting.
fn may_test_its_place(model: &Model, nullable: &Nullable, rule: RuleId, work: &mut usize) -> bool {
    let bodies = |rule| {
        let heads = model.rule(rule).branches.iter().filter(|branch| branch.left.is_none());
        heads.map(|branch| &branch.body)
    };
    let (mut seen, mut pending) = (HashSet::from([rule]), Vec::<&Expr>::from_iter(bodies(rule)));
    while let Some(expr) = pending.pop() {
        *work += 1 + expr.children().len();
        match &expr.kind {
            _ if *work > MOST_WORK => return true,
            ExprKind::Call(rule, _) if seen.insert(*rule) => pending.extend(bodies(*rule)),
            ExprKind::Call(..) | ExprKind::Terminal(_) => {}
            ExprKind::Sequence(items) => {
                let empty = items.iter().take_while(|item| nullable.expr(item)).count();
                pending.extend(items.iter().take(empty + 1));
            }
            ExprKind::Choice(_) | ExprKind::Repeat(..) | ExprKind::Group(..) => {
                pending.extend(expr.children());
            }
            _ => return true,
        }
    }
    false
}
