//! Settles the conflicts of a dangling `else` and its kin, where ANTLR's pick is known in advance.
//!
//! A greedy option, list or left-recursive rule may decline a turn that an outer or later one then takes. If both have
//! the same turn, the first could have taken it, and ANTLR prefers that. So no picked tree declines
//! before a terminal that can only follow as the start of such a turn. With those reductions, each
//! `else` of a long chain would try to close all that is open.

use super::automaton::Automaton;
use super::items::{Item, ItemId, Items, Next};
use crate::front::model::Terminals;
use ichor_runtime::internal::glr::Turn;
use ichor_runtime::internal::lr::{NonterminalId, Role};
use ichor_runtime::internal::plan::TokenKind;
use indexmap::IndexMap;
use std::collections::HashSet;

/// The most items that are looked at in all. The remaining conflicts are left to the runtime.
const MAX_STEPS: usize = 1 << 22;

/// Removes the reductions that are in conflict, and that no tree of ANTLR's has.
pub(super) fn settle(automaton: &mut Automaton) {
    let Automaton { items, states } = automaton;
    let mut contested = IndexMap::<ItemId, Terminals>::new();
    for state in &*states {
        let conflicts = state.conflicts();
        for (item, lookahead) in state.reductions.iter().filter(|_| !conflicts.is_empty()) {
            contested.entry(*item).or_default().union_with(&(lookahead & &conflicts));
        }
    }
    let mut search = Search::new(items);
    contested.retain(|&item, terminals| search.keep_barred(item, terminals).is_some());
    for (item, lookahead) in states.iter_mut().flat_map(|state| &mut state.reductions) {
        if let Some(barred) = contested.get(item) {
            lookahead.difference_with(barred);
        }
    }
}

/// Where terminals are looked for that may come next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Before(NonterminalId),
    After(NonterminalId),
}

struct Search<'a> {
    items: &'a Items,
    /// By `NonterminalId`: the items before it.
    uses: Vec<Vec<ItemId>>,
    steps_left: usize,
}

impl<'a> Search<'a> {
    fn new(items: &'a Items) -> Self {
        let mut uses = vec![Vec::new(); items.ranges.len()];
        for (index, item) in items.items.iter().enumerate() {
            if let Next::Nonterminal(used) = item.next {
                uses[used.index()].push(ItemId::new(index));
            }
        }
        Self { items, uses, steps_left: MAX_STEPS }
    }

    /// Keeps those of `terminals` before which the production that ends at `end` is never reduced.
    /// `None` if there are none.
    fn keep_barred(&mut self, end: ItemId, terminals: &mut Terminals) -> Option<()> {
        let items = self.items;
        let own = items.productions[items.item(end).production?.index()].0;
        let declined = Some(self.declined_turns(own, end)).filter(|turns| !turns.is_empty())?;
        let is_declined = |turn: &[Item]| declined.iter().any(|other| are_alike(turn, other));
        let mut pending = vec![Place::After(own)];
        let mut seen = HashSet::from([Place::After(own)]);
        terminals.set(TokenKind::END.index(), false);
        while let Some(place) = pending.pop().filter(|_| !terminals.is_empty()) {
            let starts: Vec<_> = match place {
                Place::Before(id) if self.optional_turn(id).is_some_and(is_declined) => continue,
                Place::Before(id) => items.beginnings(id).collect(),
                Place::After(id) => {
                    let uses = self.uses[id.index()].iter().copied();
                    let others =
                        uses.filter(|&item| !self.further_turn(id, item).is_some_and(is_declined));
                    others.map(|item| ItemId(item.0 + 1)).collect()
                }
            };
            self.steps_left = self.steps_left.checked_sub(declined.len())?;
            for start in starts {
                for item in &items.items[start.index()..] {
                    self.steps_left = self.steps_left.checked_sub(1)?;
                    let (next, goes_on) = match (&item.next, place, item.production) {
                        (Next::Terminal(kinds), ..) => {
                            terminals
                                .difference_with(&kinds.iter().map(|&kind| kind.into()).collect());
                            break;
                        }
                        (&Next::Nonterminal(id), ..) => {
                            let first = &items.firsts[id.index()];
                            let matters = !first.terminals.is_disjoint(terminals);
                            (matters.then_some(Place::Before(id)), !first.empty_before.is_empty())
                        }
                        (Next::End, Place::After(_), Some(production)) => {
                            (Some(Place::After(items.productions[production.index()].0)), false)
                        }
                        (Next::End, ..) => break,
                    };
                    pending.extend(next.filter(|&next| seen.insert(next)));
                    if !goes_on {
                        break;
                    }
                }
            }
        }
        (!terminals.is_empty()).then_some(())
    }

    /// The turns that are done without, though ANTLR prefers them, if `own` is reduced at `end`.
    fn declined_turns(&self, own: NonterminalId, end: ItemId) -> Vec<&'a [Item]> {
        let items = self.items;
        let preference = |item: ItemId| items.production(items.item(item).production?).preference;
        if items.symbols_before(end) == 0 {
            let is_last_resort = preference(end).is_some_and(|it| it.rank > 0);
            let is_option = items.grammar.nonterminal(own).role == Role::Optional;
            return Vec::from_iter(self.optional_turn(own).filter(|_| is_option && is_last_resort));
        }
        let Next::Nonterminal(last) = items.item(ItemId(end.0 - 1)).next else { return Vec::new() };
        let is_greedy = |&item: &ItemId| preference(item).is_some_and(|it| it.turn == Turn::Greedy);
        items
            .beginnings(last)
            .filter(is_greedy)
            .filter_map(|item| self.further_turn(last, item))
            .collect()
    }

    /// The turn that follows `item`, if that begins a production of `id` with `id` itself.
    fn further_turn(&self, id: NonterminalId, item: ItemId) -> Option<&'a [Item]> {
        let items = self.items;
        let is_spine =
            items.begins(item) == Some(id) && items.item(item).next == Next::Nonterminal(id);
        is_spine.then(|| items.from(ItemId(item.0 + 1)))
    }

    /// The turn of an option, or of a list that may have none.
    fn optional_turn(&self, id: NonterminalId) -> Option<&'a [Item]> {
        let (nonterminal, mut beginnings) =
            (self.items.grammar.nonterminal(id), self.items.beginnings(id));
        match (nonterminal.role, &nonterminal.productions[..]) {
            (Role::Optional, [_, _]) => Some(self.items.from(beginnings.next()?)),
            (Role::List, [first, _]) if first.parts.is_empty() => {
                self.further_turn(id, beginnings.nth(1)?)
            }
            _ => None,
        }
    }
}

/// Whether two turns match the same texts, as they have the same symbols.
fn are_alike(one: &[Item], other: &[Item]) -> bool {
    one.iter().map(|it| (&it.next, &it.guard)).eq(other.iter().map(|it| (&it.next, &it.guard)))
}
