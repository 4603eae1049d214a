//! The order in which ANTLR prefers the productions of a nonterminal.

use crate::front::model::Rule;
use crate::tables::lr::grammar::Production;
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
