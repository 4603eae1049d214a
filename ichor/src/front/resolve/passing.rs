//! Drops the labels that `-> _` gives where every parent gives another.
//!
//! With a rule for each level of precedence, each name would else be labelled a dozen times.

use crate::front::model::{Expr, ExprKind, Model, preorder};
use ichor_runtime::internal::plan::{NameId, RuleId};
use ichor_toolkit::Graph;
use std::collections::HashSet;

pub(super) fn drop_overwritten_labels(model: &mut Model) {
    if !model.rules.iter().flat_map(|rule| &rule.branches).any(|branch| branch.is_transparent) {
        return;
    }
    let unlabelled = unlabelled_rules(model);
    for id in model.rule_ids().filter(|id| !unlabelled.contains(id)) {
        let branches = &mut model.rules[id.index()].branches;
        branches.iter_mut().filter(|it| it.is_transparent).for_each(|it| unlabel(&mut it.body));
    }
}

/// The rules whose node may stay in a parent without a label from that parent.
fn unlabelled_rules(model: &Model) -> HashSet<RuleId> {
    let calls = |id: RuleId| {
        let bodies = model.rule(id).branches.iter().map(|branch| &branch.body);
        bodies.flat_map(|body| preorder(body, capturing)).filter_map(|expr| match expr.kind {
            ExprKind::Call(callee, site) => Some((callee, site.label)),
            _ => None,
        })
    };
    let graph: Graph<RuleId> =
        model.rule_ids().flat_map(|id| calls(id).map(move |it| (id, it.0))).collect();
    let callbacks = model.lexicon.vocabulary.callbacks.iter();
    let mut unlabelled: HashSet<_> = callbacks.flat_map(|it| it.rules.iter().copied()).collect();
    // A hidden rule that is only ever called with a label has a copy that does its work.
    for id in graph.reachable_from(model.entries().chain(unlabelled.clone())) {
        let operands =
            model.rule(id).branches.iter().flat_map(|it| it.left.iter().chain(&it.right));
        let uses = operands.map(|operand| (id, operand.label)).chain(calls(id));
        unlabelled
            .extend(uses.filter(|&(_, label)| label == NameId::NONE).map(|(callee, _)| callee));
    }
    // A fast path may call a rule in the place of its copy.
    let originals = Vec::from_iter(unlabelled.iter().map(|&id| model.stand_in(id)));
    unlabelled.extend(originals);
    unlabelled
}

/// The children of `expr`, unless it is a look-ahead, whose nodes are dropped.
fn capturing(expr: &Expr) -> &[Expr] {
    if matches!(expr.kind, ExprKind::And(_) | ExprKind::Not(_)) { &[] } else { expr.children() }
}

fn unlabel(expr: &mut Expr) {
    match &mut expr.kind {
        ExprKind::Call(_, site) => site.label = NameId::NONE,
        ExprKind::Group(..) => {}
        _ => expr.children_mut().iter_mut().for_each(unlabel),
    }
}
