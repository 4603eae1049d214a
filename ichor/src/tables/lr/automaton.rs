//! The LR automaton: its states and transitions, and the conflicts in it.

use super::items::{ItemId, Items, Next};
use crate::front::model::Terminals;
use fixedbitset::FixedBitSet;
use ichor_ir::SharedSort;
use ichor_runtime::internal::lr::{NonterminalId, StateId, Tables};
use indexmap::{IndexMap, IndexSet};

/// How much may be spent on each state that is allowed, on average. A unit is a few bytes.
const WORK_PER_STATE: usize = 500;

/// The automaton would pass its limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TooLarge;

/// What is left of the room for an automaton.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    pub states: usize,
    work: usize,
}

impl Budget {
    pub fn new(states: usize) -> Self {
        Self { states, work: states.saturating_mul(WORK_PER_STATE) }
    }

    pub fn spend(&mut self, work: usize) -> Result<(), TooLarge> {
        self.work = self.work.checked_sub(work).ok_or(TooLarge)?;
        Ok(())
    }
}

/// A state of the automaton.
#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    /// The items that are past their first symbol, or that begin a start. Sorted.
    pub kernel: Vec<ItemId>,
    /// For a state that another becomes, the terminals that lead here.
    pub only: Option<Terminals>,
    /// The nonterminals that may begin here. Sorted.
    pub closure: Vec<NonterminalId>,
    /// Whether `moves` are `Action::Become`, and not shifts.
    pub becomes: bool,
    /// Where each terminal leads. Sorted.
    pub moves: Vec<(u16, StateId)>,
    /// Sorted.
    pub gotos: Vec<(NonterminalId, StateId)>,
    /// The items that end here, and the terminals before which each is reduced.
    pub reductions: Vec<(ItemId, Terminals)>,
    /// For each item of the kernel, the terminals that may follow its production.
    pub follows: Vec<Terminals>,
}

impl State {
    /// The items that are in play here: the kernel, then the beginnings of the closure.
    pub fn items<'a>(&'a self, items: &'a Items) -> impl Iterator<Item = ItemId> {
        let beginnings = self.closure.iter().flat_map(|&id| items.beginnings(id));
        let all = self.kernel.iter().copied().chain(beginnings);
        all.filter(move |&item| !self.becomes && allows(items, self.only.as_ref(), item))
    }

    /// The states that this one leads to, each once. Sorted.
    pub fn targets(&self) -> Vec<StateId> {
        let moves = self.moves.iter().map(|entry| entry.1);
        let mut targets: Vec<_> = moves.chain(self.gotos.iter().map(|entry| entry.1)).collect();
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// Changes where every transition leads.
    pub fn redirect(&mut self, mut to: impl FnMut(StateId) -> StateId) {
        self.moves.iter_mut().for_each(|entry| entry.1 = to(entry.1));
        self.gotos.iter_mut().for_each(|entry| entry.1 = to(entry.1));
    }

    /// The item here that becomes `item` in a state that this one leads to.
    pub fn source(&self, item: ItemId) -> ItemId {
        if self.becomes { item } else { ItemId(item.0 - 1) }
    }

    pub fn target(&self, terminal: usize) -> Option<StateId> {
        let found = self.moves.binary_search_by_key(&terminal, |entry| entry.0.into());
        found.ok().map(|index| self.moves[index].1)
    }

    /// The terminals that have more than one action here.
    pub fn conflicts(&self) -> Terminals {
        let (mut seen, mut twice) = (Terminals::default(), Terminals::default());
        if !self.reductions.is_empty() {
            seen.extend(self.moves.iter().map(|entry| entry.0.into()));
        }
        for (_, lookahead) in &self.reductions {
            twice.union_with(&(&seen & lookahead));
            seen.union_with(lookahead);
        }
        twice
    }
}

/// An automaton. Its first states are those of the grammar's starts, in order.
#[derive(Clone, Debug)]
pub(crate) struct Automaton {
    pub items: Items,
    pub states: Vec<State>,
}

impl Automaton {
    /// The LALR(1) automaton.
    pub fn new(items: Items, budget: &mut Budget) -> Result<Self, TooLarge> {
        let states = build_states(&items, budget)?;
        if states.len().max(items.productions.len()) >> Tables::ID_BITS > 0 {
            return Err(TooLarge);
        }
        let mut automaton = Self { items, states };
        automaton.find_lookaheads(budget)?;
        Ok(automaton)
    }

    pub fn state(&self, id: StateId) -> &State {
        &self.states[id.index()]
    }

    pub fn has_conflicts(&self) -> bool {
        self.states.iter().any(|state| !state.conflicts().is_empty())
    }

    /// Whether some terminal is both shifted and reduced before. No splitting mends that.
    pub fn has_shift_conflicts(&self) -> bool {
        self.states.iter().any(|state| {
            let is_shifted = |set: &Terminals| state.moves.iter().any(|entry| set[entry.0.into()]);
            state.reductions.iter().any(|reduction| is_shifted(&reduction.1))
        })
    }

    /// For each state, those that lead to it.
    pub fn sources(&self) -> Vec<Vec<StateId>> {
        let mut sources = vec![Vec::new(); self.states.len()];
        for (index, state) in self.states.iter().enumerate() {
            state
                .targets()
                .iter()
                .for_each(|target| sources[target.index()].push(StateId::new(index)));
        }
        sources
    }

    /// The states from which a conflict can be reached.
    pub fn states_before_conflicts(&self) -> FixedBitSet {
        let has_conflict = |&at: &usize| !self.states[at].conflicts().is_empty();
        let mut pending: Vec<_> = (0..self.states.len()).filter(has_conflict).collect();
        let (sources, mut found) = (self.sources(), FixedBitSet::with_capacity(self.states.len()));
        while let Some(at) = pending.pop() {
            if !found.put(at) {
                pending.extend(sources[at].iter().map(|source| source.index()));
            }
        }
        found
    }

    /// Drops the states that no start reaches.
    pub fn sweep(&mut self) {
        let mut reached: IndexSet<_> =
            (0..self.items.grammar.starts.len()).map(StateId::new).collect();
        let mut kept = Vec::new();
        while let Some(old) = reached.get_index(kept.len()) {
            let mut state = std::mem::take(&mut self.states[old.index()]);
            state.redirect(|target| StateId::new(reached.insert_full(target).0));
            kept.push(state);
        }
        self.states = kept;
    }
}

/// Whether look-ahead before the nonterminal after `item`, if any, lets in the terminals `only`.
fn allows(items: &Items, only: Option<&Terminals>, item: ItemId) -> bool {
    match (only, entry_guard(items, item)) {
        (Some(only), Some(guard)) => !only.is_disjoint(guard),
        _ => true,
    }
}

fn entry_guard(items: &Items, item: ItemId) -> Option<&Terminals> {
    let item = items.item(item);
    item.guard.as_ref().filter(|_| matches!(item.next, Next::Nonterminal(_)))
}

/// The LR(0) states.
fn build_states(items: &Items, budget: &mut Budget) -> Result<Vec<State>, TooLarge> {
    let starts = 0..items.grammar.starts.len();
    let mut known: IndexSet<(Vec<ItemId>, Option<Terminals>)> =
        starts.map(|start| (vec![ItemId::new(2 * start)], None)).collect();
    let mut states = Vec::new();
    // The kernel that each terminal, and then each nonterminal, leads to.
    let terminals = items.grammar.terminals;
    let mut kernels = vec![Vec::new(); terminals + items.ranges.len()];
    let mut in_closure = FixedBitSet::with_capacity(items.ranges.len());
    let mut symbols = Vec::new();

    while let Some((kernel, only)) = known.get_index(states.len()).cloned() {
        let mut state = State { kernel, only, ..State::default() };
        let mut alive = state.kernel.clone();
        let mut guards = IndexSet::new();
        let mut done = 0;
        while let Some(&id) = alive.get(done) {
            done += 1;
            if let Next::Nonterminal(next) = items.item(id).next
                && allows(items, state.only.as_ref(), id)
            {
                guards.extend(entry_guard(items, id));
                if !in_closure.put(next.index()) {
                    state.closure.push(next);
                    alive.extend(items.beginnings(next));
                }
            }
        }
        state.closure.iter().for_each(|id| in_closure.remove(id.index()));
        state.closure.sort_unstable();
        budget.spend(alive.len() + terminals / 64)?;

        if state.only.is_none() && !guards.is_empty() {
            budget.spend(guards.len() * terminals)?;
            (state.becomes, state.closure) = (true, Vec::new());
            for class in classes(items, &guards) {
                let terminals: Vec<_> = class.ones().collect();
                let target = StateId::new(known.insert_full((state.kernel.clone(), Some(class))).0);
                state.moves.extend(terminals.into_iter().map(|terminal| (terminal as u16, target)));
            }
            state.moves.shared_sort();
        } else {
            alive.sort_unstable();
            let only = state.only.as_ref();
            for &id in alive.iter().filter(|&&id| allows(items, only, id)) {
                let mut add = |symbol: usize| {
                    let kernel: &mut Vec<ItemId> = &mut kernels[symbol];
                    symbols.extend(kernel.is_empty().then_some(symbol));
                    kernel.push(ItemId(id.0 + 1));
                };
                match &items.item(id).next {
                    Next::Terminal(kinds) => {
                        budget.spend(kinds.len())?;
                        let kinds = kinds.iter().map(|&kind| usize::from(kind));
                        kinds.filter(|&kind| only.is_none_or(|only| only[kind])).for_each(add);
                    }
                    Next::Nonterminal(next) => add(terminals + next.index()),
                    Next::End => state.reductions.push((id, Terminals::default())),
                }
            }
            symbols.sort_unstable();
            for symbol in symbols.drain(..) {
                let key = (std::mem::take(&mut kernels[symbol]), None);
                let target =
                    known.get_index_of(&key).unwrap_or_else(|| known.insert_full(key.clone()).0);
                kernels[symbol] = key.0;
                kernels[symbol].clear();
                match symbol.checked_sub(terminals) {
                    Some(id) => state.gotos.push((NonterminalId::new(id), StateId::new(target))),
                    None => state.moves.push((symbol as u16, StateId::new(target))),
                }
            }
        }
        if known.len() > budget.states {
            return Err(TooLarge);
        }
        states.push(state);
    }
    Ok(states)
}

/// The terminals, sorted by the guards that they pass.
fn classes(items: &Items, guards: &IndexSet<&Terminals>) -> Vec<Terminals> {
    let mut classes = IndexMap::new();
    for terminal in 0..items.grammar.terminals {
        let passed: Vec<_> = guards.iter().map(|guard| guard[terminal]).collect();
        classes.entry(passed).or_insert_with(Terminals::default).insert(terminal);
    }
    classes.into_values().collect()
}
