//! Turns the order of a left-recursive rule's alternatives into precedence levels.

use std::collections::BTreeSet;

use ichor_ir::{Associativity, Expr, ExprKind, Level, Rule, Span};

use crate::exprs;

/// What an alternative is, by where its rule's own name stands in it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fixity {
    Primary,
    Prefix,
    Suffix,
    Binary,
}

/// Gives `rule` its levels, if it is left-recursive. Afterwards the only parentheses in it are those
/// around its own name, where that is no operand.
pub fn arrange(rule: &mut Rule, right_associative: &BTreeSet<Span>) {
    let name = &rule.name.text;
    let branches = std::mem::take(&mut rule.levels[0].branches);
    let fixities: Vec<_> = branches.iter().map(|branch| fixity(&branch.body, name)).collect();
    let has_levels = fixities.iter().any(|it| matches!(it, Fixity::Suffix | Fixity::Binary));
    let mut operator = Fixity::Primary;
    for (mut branch, fixity) in branches.into_iter().zip(fixities) {
        let is_right = fixity == Fixity::Binary && right_associative.contains(&branch.body.span);
        regroup(&mut branch.body, has_levels.then_some(name), fixity);
        // Neighbours share a level unless precedence can tell them apart. The tables grow with
        // the number of levels.
        if has_levels && fixity != Fixity::Primary {
            if operator != Fixity::Primary && (fixity == Fixity::Binary || fixity != operator) {
                rule.levels.push(Level { name: None, mark: None, branches: Vec::new() });
            }
            operator = fixity;
            let mark = if is_right { Associativity::Right } else { Associativity::Left };
            rule.levels.last_mut().into_iter().for_each(|level| level.mark = Some(mark));
        }
        let last = rule.levels.len() - 1;
        rule.levels[last].branches.push(branch);
    }
}

fn is_own(element: &Expr, rule: &str) -> bool {
    match &element.kind {
        ExprKind::Capture(_, body) => is_own(body, rule),
        kind => matches!(kind, ExprKind::Rule(name) if name == rule),
    }
}

fn fixity(alternative: &Expr, rule: &str) -> Fixity {
    let ExprKind::Sequence(items) = &alternative.kind else { return Fixity::Primary };
    let [first, .., last] = &items[..] else { return Fixity::Primary };
    match (is_own(first, rule), is_own(last, rule)) {
        (true, true) => Fixity::Binary,
        (true, false) => Fixity::Suffix,
        (false, true) => Fixity::Prefix,
        (false, false) => Fixity::Primary,
    }
}

/// Drops the parentheses of an alternative, and encloses each use of `recursive` but its operands.
fn regroup(alternative: &mut Expr, recursive: Option<&String>, fixity: Fixity) {
    let mut edit = |part: &mut Expr| match &mut part.kind {
        ExprKind::Group(body) => *part = exprs::take(body),
        ExprKind::Rule(name) if recursive == Some(name) => {
            *part = ExprKind::Group(Box::new(part.clone())).at(part.span);
        }
        _ => {}
    };
    if fixity == Fixity::Primary {
        return exprs::edit_upwards(alternative, &mut edit);
    }
    let items = alternative.children_mut();
    let first = usize::from(fixity != Fixity::Prefix);
    let end = items.len() - usize::from(fixity != Fixity::Suffix);
    items[first..end].iter_mut().for_each(|item| exprs::edit_upwards(item, &mut edit));
}
