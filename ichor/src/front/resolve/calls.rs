//! What follows from which rule calls which.

use crate::front::analysis::Nullable;
use crate::front::model::{Expr, ExprKind, Model, Rule};
use ichor_runtime::internal::plan::{CallbackInfo, CallbackRole, RuleId};
use ichor_toolkit::Graph;

/// Sets `Rule::nests` on the rules that a depth-first search comes back to. Every cycle has one,
/// and as the search starts at the root they are the few where recursion is entered.
pub(super) fn mark_nesting(rules: &mut [Rule], root: RuleId, callbacks: &[CallbackInfo]) {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        NotYet,
        Open,
        Done,
    }
    let mut visits = vec![Visit::NotYet; rules.len()];
    let starts = (0..rules.len()).rev().map(RuleId::new).chain([root]);
    let mut path: Vec<(Option<RuleId>, Vec<RuleId>)> = vec![(None, starts.collect())];
    while let Some((caller, pending)) = path.last_mut() {
        let Some(callee) = pending.pop() else {
            caller.inspect(|caller| visits[caller.index()] = Visit::Done);
            path.pop();
            continue;
        };
        match visits[callee.index()] {
            Visit::NotYet => {
                visits[callee.index()] = Visit::Open;
                path.push((Some(callee), callees(callee, &rules[callee.index()], callbacks)));
            }
            Visit::Open => rules[callee.index()].nests = true,
            Visit::Done => {}
        }
    }
    // Any rule may ask the lexer for a token whose callback calls these.
    for callback in callbacks.iter().filter(|callback| callback.role == CallbackRole::Token) {
        callback.rules.iter().for_each(|rule| rules[rule.index()].nests = true);
    }
}

/// The last first. A left operand is a loop, not a call.
fn callees(id: RuleId, rule: &Rule, callbacks: &[CallbackInfo]) -> Vec<RuleId> {
    let mut callees = Vec::new();
    for branch in &rule.branches {
        for expr in branch.body.descendants() {
            match &expr.kind {
                ExprKind::Call(callee, _) => callees.push(*callee),
                ExprKind::Native { callback, .. } => {
                    callees.extend(&*callbacks[callback.index()].rules)
                }
                _ => {}
            }
        }
        callees.extend(branch.right.map(|_| id));
    }
    callees.reverse();
    callees
}

/// Drops each `~` whose operand can begin with a `@native`, which sees the trivia itself.
pub(super) fn drop_idle_adjacency(model: &mut Model) {
    let has = |test: fn(&ExprKind) -> bool| model.expressions().any(|expr| test(&expr.kind));
    if !has(|kind| matches!(kind, ExprKind::Native { .. }))
        || !has(|kind| matches!(kind, ExprKind::Adjacent(_)))
    {
        return;
    }
    let nullable = Nullable::new(model);
    // `None` stands for any callback.
    let starts = |expr: &Expr| -> Vec<Option<RuleId>> {
        let start = |first: &Expr| match first.kind {
            ExprKind::Call(rule, _) => Some(Some(rule)),
            ExprKind::Native { .. } => Some(None),
            _ => None,
        };
        nullable.leading(expr, false).into_iter().filter_map(start).collect()
    };
    let mut begins = Graph::new();
    for id in model.rule_ids() {
        for branch in &model.rule(id).branches {
            if branch.left.is_none() || nullable.rule(id) {
                begins.extend(starts(&branch.body).into_iter().map(|start| (start, Some(id))));
            }
        }
    }
    let native = begins.reachable_from([None]);
    let branches = model.rules.iter_mut().flat_map(|rule| &mut rule.branches);
    let mut pending: Vec<&mut Expr> = branches.map(|branch| &mut branch.body).collect();
    while let Some(expr) = pending.pop() {
        while let ExprKind::Adjacent(body) = &mut expr.kind
            && starts(body).iter().any(|start| native.contains(start))
        {
            expr.kind = std::mem::replace(&mut body.kind, ExprKind::Eof);
        }
        pending.extend(expr.children_mut());
    }
}
