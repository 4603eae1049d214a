//! Finds the terminals before which each reduction is made.
//!
//! Each state has *slots*: one for each item of its kernel, then one for each nonterminal of its
//! closure. A slot holds the terminals that may follow the production, and they flow from slot to
//! slot, within a state and along its transitions.

use super::automaton::{Automaton, Budget, State, TooLarge};
use super::items::{First, ItemId, Items, Next, grow};
use crate::front::model::Terminals;
use ichor_runtime::internal::plan::TokenKind;
use std::collections::VecDeque;

/// An item before a nonterminal: its slot, the nonterminal's, and what comes between their ends.
pub(super) struct Call<'a> {
    pub from: usize,
    pub to: usize,
    pub rest: &'a First,
}

impl State {
    pub(super) fn slots(&self) -> usize {
        self.kernel.len() + self.closure.len()
    }

    /// The slot of an item that is in play here.
    pub(super) fn slot(&self, items: &Items, item: ItemId) -> usize {
        let found = match items.begins(item) {
            Some(id) => self.closure.binary_search(&id).map(|index| self.kernel.len() + index),
            None => self.kernel.binary_search(&item),
        };
        found.expect("the item is in the state")
    }

    pub(super) fn calls<'a>(&'a self, items: &'a Items) -> impl Iterator<Item = Call<'a>> {
        self.items(items).filter_map(|item| {
            let Next::Nonterminal(id) = items.item(item).next else { return None };
            let to = self.kernel.len() + self.closure.binary_search(&id).ok()?;
            Some(Call { from: self.slot(items, item), to, rest: items.after(item) })
        })
    }
}

impl Automaton {
    /// Fills in the `reductions` and `follows` of every state.
    pub(super) fn find_lookaheads(&mut self, budget: &mut Budget) -> Result<(), TooLarge> {
        let Self { items, states } = self;
        let mut bases = vec![0];
        bases.extend(states.iter().scan(0, |base, state| {
            *base += state.slots();
            Some(*base)
        }));
        let slots = bases[states.len()];
        let words = items.grammar.terminals / 64 + 1;
        budget.spend(slots * (words + 4))?;

        let mut sets = vec![Terminals::default(); slots];
        // Where each slot flows to, and what may pass if not everything.
        let mut flows: Vec<Vec<(usize, Option<&Terminals>)>> = vec![Vec::new(); slots];
        for start in 0..items.grammar.starts.len() {
            sets[bases[start]].insert(TokenKind::END.index());
        }
        for (state, &base) in states.iter().zip(&bases) {
            for Call { from, to, rest } in state.calls(items) {
                sets[base + to].union_with(&rest.terminals);
                if !rest.empty_before.is_empty() {
                    let mask = Some(&rest.empty_before).filter(|&mask| *mask != items.all);
                    flows[base + from].push((base + to, mask));
                }
            }
            for target in state.targets() {
                for (index, &item) in states[target.index()].kernel.iter().enumerate() {
                    let from = base + state.slot(items, state.source(item));
                    flows[from].push((bases[target.index()] + index, None));
                }
            }
        }

        let mut pending: VecDeque<_> = (0..slots).collect();
        let mut is_pending = vec![true; slots];
        let mut work = 0;
        while let Some(from) = pending.pop_front() {
            is_pending[from] = false;
            let source = sets[from].clone();
            for &(to, mask) in &flows[from] {
                let grew = match mask {
                    Some(mask) => grow(&mut sets[to], &(&source & mask)),
                    None => grow(&mut sets[to], &source),
                };
                if grew && !std::mem::replace(&mut is_pending[to], true) {
                    pending.push_back(to);
                }
            }
            // Flowing takes time but no memory, so it comes cheaper.
            work += (flows[from].len() + 1) * (words + 4);
            budget.spend(work / 64)?;
            work %= 64;
        }

        for (state, &base) in states.iter_mut().zip(&bases) {
            for index in 0..state.reductions.len() {
                let item = state.reductions[index].0;
                let mut lookahead = sets[base + state.slot(items, item)].clone();
                for mask in items.item(item).guard.iter().chain(&state.only) {
                    lookahead.intersect_with(mask);
                }
                state.reductions[index].1 = lookahead;
            }
            state.follows =
                sets[base..][..state.kernel.len()].iter_mut().map(std::mem::take).collect();
        }
        Ok(())
    }
}
