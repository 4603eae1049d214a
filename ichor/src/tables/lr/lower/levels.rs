//! Writes precedence levels into the grammar, so that it derives only what climbing would build.
//!
//! Climbing allows a tree where two things hold of each operand. The operators down its left edge
//! are within the bound that it was given. And nothing down its right edge would have taken the
//! operator that follows it, or is barred from it by `@nonassoc`. So a rule has a variant for each
//! bound and following level, and variants that derive the same trees are made one.

use crate::front::model::{Branch, Level, Rule};
use ichor_ir::Associativity;
use indexmap::IndexSet;

/// A branch that a variant allows, and the variants of its operands, if it has them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Use {
    pub branch: usize,
    pub left: usize,
    pub right: usize,
}

/// The branches of each variant of `rule`. The first variant allows everything.
pub(super) fn variants(rule: &Rule) -> Vec<Vec<Use>> {
    if rule.levels.is_empty() {
        return vec![
            (0..rule.branches.len()).map(|branch| Use { branch, left: 0, right: 0 }).collect(),
        ];
    }
    let mut places = IndexSet::from([(rule.all_levels(), None)]);
    let mut variants = Vec::new();
    while let Some(&(bound, next)) = places.get_index(variants.len()) {
        let mut uses = Vec::new();
        for (index, branch) in rule.branches.iter().enumerate() {
            if (branch.left.is_none() || branch.level < bound) && yields_to(rule, branch, next) {
                let mut place = |place| places.insert_full(place).0;
                let left = branch.left.map_or(0, |_| place((bound, Some(branch.level))));
                let right = branch.right.map_or(0, |_| place((rule.right_bound(branch), next)));
                uses.push(Use { branch: index, left, right });
            }
        }
        variants.push(uses);
    }
    merge_equal(&variants)
}

/// Whether `branch` may be on the right edge of the left operand of an operator of level `next`.
fn yields_to(rule: &Rule, branch: &Branch, next: Option<Level>) -> bool {
    let Some(next) = next else { return true };
    let is_operator = branch.left.is_some() || branch.right.is_some();
    let barred =
        is_operator && branch.level == next && rule.levels[next.index()] == Associativity::None;
    !barred && (branch.right.is_none() || rule.right_bound(branch) <= next)
}

/// Starts from one class of all variants, and splits classes until their members agree.
fn merge_equal(variants: &[Vec<Use>]) -> Vec<Vec<Use>> {
    let mut classes = vec![0; variants.len()];
    loop {
        let mut distinct = IndexSet::new();
        let mut class_of = |uses: &Vec<Use>| {
            let renamed =
                |used: &Use| Use { left: classes[used.left], right: classes[used.right], ..*used };
            distinct.insert_full(uses.iter().map(renamed).collect::<Vec<_>>()).0
        };
        let finer: Vec<_> = variants.iter().map(&mut class_of).collect();
        if finer == classes {
            return distinct.into_iter().collect();
        }
        classes = finer;
    }
}
