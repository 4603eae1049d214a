//! The shortest text of each symbol, and the shortest way to each state.

use crate::tables::lr::automaton::Automaton;
use crate::tables::lr::items::{Item, ItemId, Items, Next};
use ichor_runtime::internal::lr::{NonterminalId, ProductionId, StateId};
use indexmap::IndexSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Longer than any example. Lengths stop growing here, so that sums of them cannot overflow.
pub(in crate::tables::lr) const FAR: u64 = 1 << 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tables::lr) enum Symbol {
    Terminal(usize),
    Nonterminal(NonterminalId),
}

impl Symbol {
    /// A symbol that may follow `item`.
    pub fn after(item: &Item) -> Option<Self> {
        match &item.next {
            Next::Terminal(kinds) => kinds.first().map(|&kind| Self::Terminal(kind.into())),
            &Next::Nonterminal(id) => Some(Self::Nonterminal(id)),
            Next::End => None,
        }
    }
}

/// All lengths count terminals.
pub(in crate::tables::lr) struct Shortest {
    /// By `NonterminalId`: the length of its shortest text, and the start of the production for it.
    pub texts: Vec<(u64, ItemId)>,
    /// By `ItemId`: the length of the rest of its production.
    pub rests: Vec<u64>,
    /// By `StateId`: the length of the input before it.
    pub prefixes: Vec<u64>,
    /// By `StateId`: each state that may be under it on the stack, and the symbol between them.
    pub below: Vec<Vec<(StateId, Symbol)>>,
}

impl Shortest {
    /// With only `texts` and `rests`.
    pub fn of_symbols(items: &Items) -> Self {
        let mut shortest = Self {
            texts: vec![(FAR + 1, ItemId(0)); items.ranges.len()],
            rests: vec![0; items.items.len()],
            prefixes: Vec::new(),
            below: Vec::new(),
        };
        shortest.find_texts(items);
        for (index, item) in items.items.iter().enumerate().rev() {
            if let Some(symbol) = Symbol::after(item) {
                shortest.rests[index] =
                    FAR.min(shortest.length(symbol) + shortest.rests[index + 1]);
            }
        }
        shortest
    }

    pub fn new(automaton: &Automaton) -> Self {
        let Automaton { items, states } = automaton;
        let (prefixes, below) = (vec![u64::MAX; states.len()], vec![Vec::new(); states.len()]);
        let mut shortest = Self { prefixes, below, ..Self::of_symbols(items) };
        let mut pending = BinaryHeap::from([Reverse((0, StateId(0)))]);
        while let Some(Reverse((length, id))) = pending.pop() {
            if shortest.prefixes[id.index()] != u64::MAX {
                continue;
            }
            shortest.prefixes[id.index()] = length;
            let state = automaton.state(id);
            let moves = state.moves.iter().map(|&(kind, to)| (Symbol::Terminal(kind.into()), to));
            let gotos = state.gotos.iter().map(|&(id, to)| (Symbol::Nonterminal(id), to));
            for (symbol, target) in moves.chain(gotos) {
                let step = if state.becomes { 0 } else { shortest.length(symbol) };
                let below = &mut shortest.below[target.index()];
                if below.last().is_none_or(|last| last.0 != id) {
                    below.push((id, symbol));
                    pending.push(Reverse((length + step, target)));
                }
            }
        }
        // A state that another has become stands in its place.
        for index in (0..states.len()).filter(|&index| states[index].only.is_some()) {
            let parents = std::mem::take(&mut shortest.below[index]);
            shortest.below[index] = parents
                .iter()
                .flat_map(|parent| shortest.below[parent.0.index()].clone())
                .collect();
        }
        shortest
    }

    pub fn length(&self, symbol: Symbol) -> u64 {
        match symbol {
            Symbol::Terminal(_) => 1,
            Symbol::Nonterminal(id) => self.texts[id.index()].0,
        }
    }

    /// The terminals of the shortest text of `symbol`.
    pub fn text<'a>(&'a self, items: &'a Items, symbol: Symbol) -> impl Iterator<Item = usize> {
        let mut pending = vec![symbol];
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Symbol::Terminal(terminal) => return Some(terminal),
                    Symbol::Nonterminal(id) if self.texts[id.index()].0 == 0 => {}
                    Symbol::Nonterminal(id) => {
                        let production = items.from(self.texts[id.index()].1);
                        pending.extend(production.iter().rev().filter_map(Symbol::after));
                    }
                }
            }
        })
    }

    fn find_texts(&mut self, items: &Items) {
        let users = items.users();
        let mut pending: IndexSet<_> =
            (0..items.productions.len()).map(ProductionId::new).collect();
        while let Some(production) = pending.pop() {
            let (id, first) = items.productions[production.index()];
            let lengths =
                items.from(first).iter().filter_map(Symbol::after).map(|next| self.length(next));
            if lengths.clone().all(|length| length <= FAR) {
                let length = FAR.min(lengths.sum());
                if length < self.texts[id.index()].0 {
                    self.texts[id.index()] = (length, first);
                    pending.extend(&users[id.index()]);
                }
            }
        }
    }
}
