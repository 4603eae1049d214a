//! Finds the alternatives that are another plus a tail, as written and labels aside.

use crate::front::model::{Branch, Expr, ExprKind, Model};
use ichor_runtime::internal::plan::RuleId;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A hash of an element that leaves its labels out.
pub(super) type Shape = u64;

/// The elements of an alternative of a group.
pub(super) fn of(model: &Model, alternative: &Expr) -> Vec<Shape> {
    match &alternative.kind {
        ExprKind::Sequence(items) if !items.is_empty() => {
            items.iter().map(|item| shape(model, item)).collect()
        }
        _ => vec![shape(model, alternative)],
    }
}

/// The elements of an alternative of a rule.
pub(super) fn of_branch(model: &Model, rule: RuleId, branch: &Branch) -> Vec<Shape> {
    let own = call(model, rule);
    let body = match &branch.body.kind {
        ExprKind::Sequence(items) if items.is_empty() && branch.left.is_some() => Vec::new(),
        _ => of(model, &branch.body),
    };
    branch.left.map(|_| own).into_iter().chain(body).chain(branch.right.map(|_| own)).collect()
}

/// For each alternative, the first of each kind among those that it adds a tail to.
///
/// Equal alternatives cover the same texts, so one stands for all.
pub(super) fn extended<'a>(
    alternatives: impl Iterator<Item = &'a [Shape]> + Clone,
) -> Vec<Vec<u32>> {
    let prefixes = |shapes: &'a [Shape]| {
        shapes.iter().scan(0, |prefix, shape| {
            *prefix = hash((*prefix, shape));
            Some(*prefix)
        })
    };
    let mut whole = HashMap::new();
    for (position, shapes) in (0..).zip(alternatives.clone()) {
        whole.entry(prefixes(shapes).last()).or_insert(position);
    }
    let shorter = |shapes: &'a [Shape]| {
        let proper = prefixes(&shapes[..shapes.len() - 1]);
        proper.filter_map(|prefix| whole.get(&Some(prefix)).copied()).collect()
    };
    alternatives.map(shorter).collect()
}

fn shape(model: &Model, expr: &Expr) -> Shape {
    let inner = |item| shape(model, item);
    let count = match &expr.kind {
        &ExprKind::Call(rule, _) => return call(model, rule),
        ExprKind::Terminal(terminal) => return hash(terminal.tag.kind),
        ExprKind::Group(_, body) => return inner(body),
        ExprKind::Sequence(items) if items.len() == 1 => return inner(&items[0]),
        ExprKind::Repeat(_, count) => Some((count.min, count.max)),
        _ => None,
    };
    let children: Vec<_> = expr.children().iter().map(inner).collect();
    hash((std::mem::discriminant(&expr.kind), count, children))
}

/// A hidden rule's labelled copies have its name.
fn call(model: &Model, rule: RuleId) -> Shape {
    hash(&model.rule(rule).name)
}

fn hash(value: impl Hash) -> Shape {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
