//! Settles the conflicts of a dangling `else` and its kin, where ANTLR's pick is known in advance.
//!
//! A greedy option or list may decline a turn that an outer or later one then takes. If both have
//! the same turn, the first could have taken it, and ANTLR prefers that. So no picked tree declines
//! before a terminal that can only follow as the start of such a turn. With those reductions, each
//! `else` of a long chain would try to close all that is open.

use super::automaton::Automaton;
use super::items::{Item, ItemId, Items, Next};
use crate::front::model::Terminals;
use ichor_runtime::internal::glr::Turn;
use ichor_runtime::internal::lr::{NonterminalId, ProductionId, Role};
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
        let declined = self.declined_turn(own, end)?;
        let mut pending = vec![Place::After(own)];
        let mut seen = HashSet::from([Place::After(own)]);
        terminals.set(TokenKind::END.index(), false);
        while let Some(place) = pending.pop().filter(|_| !terminals.is_empty()) {
            let is_alike = |id| self.turn(id).is_some_and(|turn| are_alike(turn, declined));
            let starts: Vec<_> = match place {
                Place::Before(id) if is_alike(id) && self.may_have_no_turn(id) => continue,
                Place::Before(id) => items.beginnings(id).collect(),
                Place::After(id) => {
                    let is_own_turn = |item| items.begins(item) == Some(id) && is_alike(id);
                    let others = self.uses[id.index()].iter().filter(|&&item| !is_own_turn(item));
                    others.map(|item| ItemId(item.0 + 1)).collect()
                }
            };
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

    /// The turn that a greedy option or list does without, if `own` is reduced at `end`.
    fn declined_turn(&self, own: NonterminalId, end: ItemId) -> Option<&'a [Item]> {
        let items = self.items;
        let (id, role) = match items.symbols_before(end) {
            0 => (own, Role::Optional),
            _ => match items.item(ItemId(end.0 - 1)).next {
                Next::Nonterminal(last) => (last, Role::List),
                _ => return None,
            },
        };
        let nonterminal = items.grammar.nonterminal(id);
        let is_greedy = match &nonterminal.productions[..] {
            [taken, _] if role == Role::Optional => taken.preference?.rank == 0,
            [_, further] => further.preference?.turn == Turn::Greedy,
            _ => false,
        };
        self.turn(id).filter(|_| is_greedy && nonterminal.role == role)
    }

    /// The items of one turn of an option or a list.
    fn turn(&self, id: NonterminalId) -> Option<&'a [Item]> {
        let (items, productions) = (self.items, &self.items.ranges[id.index()]);
        let of = |index: usize| items.from(items.productions[index].1);
        match items.grammar.nonterminal(id).role {
            Role::Optional if productions.len() == 2 => Some(of(productions.start)),
            Role::List if productions.len() == 2 => of(productions.start + 1).get(1..),
            _ => None,
        }
    }

    fn may_have_no_turn(&self, id: NonterminalId) -> bool {
        let mut productions = self.items.ranges[id.index()].clone().map(ProductionId::new);
        productions.any(|production| self.items.production(production).parts.is_empty())
    }
}

/// Whether two turns match the same texts, as they have the same symbols.
fn are_alike(one: &[Item], other: &[Item]) -> bool {
    one.iter().map(|it| (&it.next, &it.guard)).eq(other.iter().map(|it| (&it.next, &it.guard)))
}
