//! What can be known of the stack from the tables alone.

use fixedbitset::FixedBitSet;
use ichor_runtime::internal::lr::{
    Action, NonterminalId, ProductionId, StateId, Step, Tables, Then,
};
use ichor_runtime::internal::plan::TokenKind;
use indexmap::IndexSet;
use petgraph::unionfind::UnionFind;
use std::collections::BTreeSet;

pub(super) type States = BTreeSet<StateId>;

/// The part of the tables that a parse from the root can reach.
pub(super) struct Paths<'t> {
    pub tables: &'t Tables,
    pub states: States,
    /// By `StateId`: the states that may be under it.
    below: Vec<States>,
    /// The states whose entry something reads. The others need not be pushed.
    stored: FixedBitSet,
    /// The nonterminals that may begin with an empty node.
    may_start_empty: FixedBitSet,
}

impl<'t> Paths<'t> {
    /// `None` if a state may become another.
    pub fn new(tables: &'t Tables) -> Option<Self> {
        let count = tables.states.len();
        let mut paths = Self {
            tables,
            states: States::from([tables.starts[0].1]),
            below: vec![States::new(); count],
            stored: FixedBitSet::with_capacity(count),
            may_start_empty: FixedBitSet::with_capacity(tables.nonterminals.len()),
        };
        // The tables list no gotos, so those in use are found by following reductions back.
        let mut reductions = IndexSet::new();
        loop {
            let mut edges = Vec::new();
            for &state in &paths.states {
                for action in paths.terminals().map(|terminal| tables.action(state, terminal)) {
                    match action {
                        Action::Shift(target) => edges.push((state, target)),
                        Action::Reduce(production) => drop(reductions.insert((state, production))),
                        Action::Become(_) => return None,
                        _ => {}
                    }
                }
                if let Then::Reduce(production) = tables.states[state.index()].then {
                    reductions.insert((state, production));
                }
            }
            for &(state, production) in &reductions {
                let production = tables.production(production);
                let bases = paths.layers(state).nth(production.length as usize)?;
                edges.extend(
                    bases.iter().map(|&base| (base, tables.goto(base, production.nonterminal))),
                );
            }
            edges.retain(|&(from, to)| paths.below[to.index()].insert(from));
            if edges.is_empty() {
                break;
            }
            paths.states.extend(edges.iter().map(|edge| edge.1));
        }
        paths.find_stored(&reductions);
        paths.find_empty_starts();
        Some(paths)
    }

    pub fn terminals(&self) -> impl Iterator<Item = TokenKind> + use<> {
        (0..self.tables.terminals as usize).map(TokenKind::new)
    }

    /// The states that may be under any of `states`.
    pub fn under(&self, states: &States) -> States {
        states.iter().flat_map(|state| &self.below[state.index()]).copied().collect()
    }

    /// `top`, then the states that may be one deeper on the stack, and so on.
    pub fn layers(&self, top: StateId) -> impl Iterator<Item = States> {
        std::iter::successors(Some(States::from([top])), |layer| Some(self.under(layer)))
    }

    pub fn is_stored(&self, state: StateId) -> bool {
        self.stored[state.index()]
    }

    /// Whether a production always takes a token before any empty node.
    pub fn is_solid(&self, production: ProductionId) -> bool {
        let steps = &self.tables.steps[self.tables.production(production).steps.range()];
        match steps.iter().find(|&&step| step != Step::Open) {
            Some(Step::Skip | Step::Leaf(_)) => true,
            Some(Step::Call(nonterminal, _)) => !self.may_start_empty[nonterminal.index()],
            _ => false,
        }
    }

    /// The states of one layer are stored alike, so that a reduction always pops as many entries.
    fn find_stored(&mut self, reductions: &IndexSet<(StateId, ProductionId)>) {
        let mut alike = UnionFind::new(self.below.len());
        let mut read: Vec<StateId> = Vec::new();
        for &(state, production) in reductions {
            let production = self.tables.production(production);
            let (length, has_edits) =
                (production.length as usize, !production.edits.range().is_empty());
            for (depth, layer) in self.layers(state).take(length).enumerate() {
                for (a, b) in layer.iter().zip(layer.iter().skip(1)) {
                    alike.union(a.index(), b.index());
                }
                if has_edits || depth + 1 == length {
                    read.extend(layer);
                }
            }
        }
        for &state in &self.states {
            // No pop may empty the stack, so its lowest entry stays.
            if self.below[state.index()].contains(&self.tables.starts[0].1) {
                read.push(state);
            }
            for &(symbols, _) in
                &self.tables.groups[self.tables.states[state.index()].groups.range()]
            {
                read.extend(self.layers(state).take(symbols as usize).flatten());
            }
        }
        let read: IndexSet<_> = read.iter().map(|state| alike.find(state.index())).collect();
        self.stored
            .extend((0..self.below.len()).filter(|&state| read.contains(&alike.find(state))));
    }

    fn find_empty_starts(&mut self) {
        loop {
            let productions = (0..self.tables.productions.len()).map(ProductionId::new);
            let found: Vec<NonterminalId> = (productions.filter(|&id| !self.is_solid(id)))
                .map(|id| self.tables.production(id).nonterminal)
                .filter(|nonterminal| !self.may_start_empty[nonterminal.index()])
                .collect();
            if found.is_empty() {
                return;
            }
            self.may_start_empty.extend(found.iter().map(|nonterminal| nonterminal.index()));
        }
    }
}
