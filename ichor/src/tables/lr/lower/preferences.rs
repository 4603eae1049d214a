//! The order in which ANTLR prefers the productions of a nonterminal.

use crate::front::model::{Expr, ExprKind, Model, Rule};
use crate::tables::lr::grammar::Production;
use ichor_ir::Count;
use ichor_runtime::internal::glr::{Preference, Turn};
use ichor_runtime::internal::lr::Role;

/// ANTLR runs left recursion as a loop, in which binary operators come before suffixes.
pub(super) fn of_branch(rule: &Rule, index: usize) -> Preference {
    let branch = &rule.branches[index];
    let is_suffix = branch.left.is_some() && branch.right.is_none();
    Preference {
        rank: (index + if is_suffix { rule.branches.len() } else { 0 }) as u32,
        turn: if branch.left.is_some() { Turn::Greedy } else { Turn::No },
    }
}

/// How many rules that only hand on another are looked through for a list.
const MAX_CALLS: usize = 4;

/// How often `turn` can be repeated in a tree that is picked, if the grammar allows `count`.
///
/// In `(x+)*` the inner list can take whatever a second turn could, and ANTLR prefers that. Without
/// such turns the tables lack a conflict that would stay open to the end of the outer list.
pub(super) fn picked_count(model: &Model, turn: &Expr, count: Count) -> Count {
    let Some(antlr) = model.antlr.as_ref().filter(|_| count.min <= 1 && count.max.is_none()) else {
        return count;
    };
    let mut expr = turn;
    for _ in 0..MAX_CALLS {
        let ExprKind::Call(rule, _) = expr.kind else { break };
        match &model.rule(rule).branches[..] {
            [only] if only.left.is_none() && only.right.is_none() => expr = &only.body,
            _ => break,
        }
    }
    let is_list = matches!(expr.kind, ExprKind::Repeat(_, Count { min: 1, max: None }));
    if is_list && !antlr.non_greedy.contains(&expr.span) {
        Count { max: Some(1), ..count }
    } else {
        count
    }
}

/// Gives their preferences to the productions of a group or a repetition.
pub(super) fn rank(role: Role, productions: &mut [Production], is_non_greedy: bool) {
    for (index, production) in (0..).zip(productions) {
        let (rank, turn) = match (role, index, is_non_greedy) {
            (Role::List, 1, false) => (index, Turn::Greedy),
            (Role::List, 1, true) => (index, Turn::NonGreedy),
            (Role::Optional, _, true) => (1 - index, Turn::No),
            _ => (index, Turn::No),
        };
        production.preference = Some(Preference { rank, turn });
    }
}
