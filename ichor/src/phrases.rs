//! Names for sets of tokens, so that an error can expect "an expression" and not fourteen tokens.

use crate::codegen::constant_struct;
use crate::model::{ExprKind, Model};
use crate::peg::Guards;
use ichor_runtime::plan::{KindId, Phrase, Table};
use indexmap::IndexMap;
use std::cmp::Reverse;

/// Fewer tokens than this are clearer as a list.
const MIN_LEAVES: usize = 3;

/// The tokens that begin each rule, and its operators. The largest sets come first.
pub(crate) fn build(model: &Model) -> Table<Phrase> {
    let mut uses = vec![0; model.rules.len()];
    for expr in model.expressions() {
        if let ExprKind::Call(rule, _) = expr.kind {
            uses[rule.index()] += 1;
        }
    }
    // Of rules that begin alike, such as `expression` and `term`, the commonest gives the name.
    let mut rules: Vec<_> = model.rule_ids().collect();
    rules.sort_by_key(|&id| (model.rule(id).hidden, Reverse(uses[id.index()])));

    let mut guards = Guards::ignoring_tests(model);
    let mut names: IndexMap<Vec<KindId>, &str> = IndexMap::new();
    for id in rules {
        let rule = model.rule(id);
        let info = model.schema.rules.get(id.index());
        let name = info.and_then(|info| info.display_name.as_deref()).unwrap_or(&rule.name);
        let starts: Vec<_> = guards.of_rule(id).into_iter().flatten().collect();
        let tails = rule.branches.iter().filter(|branch| branch.left.is_some());
        let operators = tails.filter_map(|tail| guards.of_expression(&tail.body)).flatten();
        for (terminals, name) in [(starts, name), (operators.collect(), "operator")] {
            let mut leaves: Vec<_> = terminals.iter().map(|terminal| terminal.tag.kind).collect();
            leaves.sort_unstable();
            leaves.dedup();
            if leaves.len() >= MIN_LEAVES {
                names.entry(leaves).or_insert(name);
            }
        }
    }
    names.sort_by_cached_key(|leaves, _| Reverse(leaves.len()));
    (names.into_iter())
        .map(|(leaves, name)| Phrase { name: name.to_owned().into(), leaves: leaves.into() })
        .collect()
}

constant_struct!(Phrase { name, leaves });
