//! Sorts conflicts by their cause. Two have the same one if they share a place in the grammar.

use super::search::Side;
use crate::front::model::Terminals;
use crate::front::model::{Model, Rule};
use crate::tables::lr::automaton::Automaton;
use crate::tables::lr::items::{ItemId, Items, Next};
use ichor_ir::SharedSort;
use ichor_runtime::internal::lr::{Role, StateId};
use indexmap::{IndexMap, IndexSet};
use petgraph::unionfind::UnionFind;

/// How many conflicts of one cause compete to be its example.
const SAMPLES: usize = 8;

/// A reduction, and another action that the same terminal calls for.
#[derive(Clone, Copy)]
pub(super) struct Conflict {
    pub state: StateId,
    pub terminal: usize,
    pub reduction: ItemId,
    /// Another item that ends here, or one that takes the terminal.
    pub rival: ItemId,
}

impl Conflict {
    pub fn sides(&self, automaton: &Automaton) -> [Side; 2] {
        let rival = match automaton.items.item(self.rival).next {
            Next::End => Side::Reduce(self.rival),
            _ => Side::Shift,
        };
        [Side::Reduce(self.reduction), rival]
    }
}

/// The conflicts that have one cause.
pub(super) struct Cause {
    /// A few of them, in different states. The first is reached by the shortest input.
    pub samples: Vec<Conflict>,
    pub terminals: Terminals,
}

impl Cause {
    fn offer(&mut self, conflict: Conflict) {
        let is_new = self.samples.iter().all(|sample| sample.state != conflict.state);
        if is_new && self.samples.len() < SAMPLES {
            self.samples.push(conflict);
        }
    }
}

/// The causes, in the order of the file. `prefixes` has the length of the input before each state.
pub(super) fn find(model: &Model, automaton: &Automaton, prefixes: &[u64]) -> Vec<Cause> {
    let items = &automaton.items;
    // By the two places, each a span and whether something ends there.
    let mut pairs: IndexMap<[usize; 2], Cause> = IndexMap::new();
    let mut places = IndexSet::new();
    let mut order: Vec<_> = (0..automaton.states.len()).collect();
    order.shared_sort_by_key(|&index| prefixes[index]);
    for id in order.into_iter().map(StateId::new) {
        let state = automaton.state(id);
        let clashes = state.conflicts();
        if clashes.is_empty() {
            continue;
        }
        // Each action is set against the first reduction, which is enough to link them all.
        let mut firsts = IndexMap::new();
        let mut rivals = Vec::new();
        for (item, lookahead) in &state.reductions {
            for terminal in (lookahead & &clashes).ones() {
                if *firsts.entry(terminal).or_insert(*item) != *item {
                    rivals.push((terminal, *item));
                }
            }
        }
        for item in state.items(items) {
            if let Next::Terminal(kinds) = &items.item(item).next {
                let kinds = kinds.iter().map(|&kind| usize::from(kind));
                let clashing = kinds.filter(|&kind| clashes[kind] && state.target(kind).is_some());
                rivals.extend(clashing.map(|terminal| (terminal, item)));
            }
        }
        for (terminal, rival) in rivals {
            let first = Conflict { state: id, terminal, reduction: firsts[&terminal], rival };
            let place = |item| {
                let ends = matches!(items.item(item).next, Next::End);
                // What follows an operand is in doubt for each of its alternatives alike.
                let rule = levelled_rule(model, items, item).filter(|_| ends);
                places.insert_full((rule.map_or(items.item(item).span, |rule| rule.span), ends)).0
            };
            let cause = (pairs.entry([first.reduction, rival].map(place)))
                .or_insert_with(|| Cause { samples: Vec::new(), terminals: Terminals::default() });
            cause.terminals.insert(terminal);
            cause.offer(first);
        }
    }

    let mut linked = UnionFind::new(places.len());
    for &[a, b] in pairs.keys() {
        linked.union(a, b);
    }
    let mut causes: IndexMap<usize, Cause> = IndexMap::new();
    for ([place, _], pair) in pairs {
        let merge = |cause: &mut Cause| {
            cause.terminals.union_with(&pair.terminals);
            pair.samples.iter().for_each(|&sample| cause.offer(sample));
        };
        causes.entry(linked.find(place)).and_modify(merge).or_insert(pair);
    }
    let mut causes: Vec<_> = causes.into_values().collect();
    causes.shared_sort_by_key(|cause| items.item(cause.samples[0].reduction).span);
    causes
}

/// The rule that `item` is in, if it has levels.
pub(super) fn levelled_rule<'m>(model: &'m Model, items: &Items, item: ItemId) -> Option<&'m Rule> {
    let Role::Rule(rule) = items.role(item)? else { return None };
    Some(model.rule(rule)).filter(|rule| !rule.levels.is_empty())
}
