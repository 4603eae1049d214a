//! Splits the states whose merging made a conflict, which gives the power of canonical LR(1).
//!
//! Merging can only make two reductions clash. Each clash is traced backwards as a *hazard*: two
//! kernel items of a state that must not both be followed by some terminal. The states are then
//! walked again, and two ways into a state share it unless together they would meet a hazard that
//! neither meets alone. States that no hazard touches stay as LALR(1) has them.

mod ielr;

pub(super) use ielr::Winner;

use super::automaton::{Automaton, Budget, State, TooLarge};
use super::items::ItemId;
use fixedbitset::FixedBitSet;
use ichor_ir::SharedSort;
use ichor_runtime::internal::lr::StateId;
use indexmap::IndexSet;
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

/// That a terminal follows a kernel item of some state: the terminal, and the item's position.
type Fact = (usize, usize);

/// What matters about one LALR state.
#[derive(Clone, Default)]
struct Watch {
    facts: IndexSet<Fact>,
    /// Pairs of positions in `facts`.
    hazards: IndexSet<(usize, usize)>,
    annotations: IndexSet<ielr::Annotation>,
}

impl Watch {
    fn may_merge(&self, a: &FixedBitSet, b: &FixedBitSet) -> bool {
        self.hazards
            .iter()
            .all(|&(i, j)| !(a[i] && b[j] || a[j] && b[i]) || a[i] && a[j] || b[i] && b[j])
    }
}

/// The kernel items from which a terminal reaches a slot. `None` if it arises within the state.
type Origins = Option<Rc<[usize]>>;

/// One of the states that an LALR state is split into.
struct Copy {
    original: StateId,
    /// Which of the watched facts hold.
    facts: FixedBitSet,
    /// Which copy each of the original's targets is.
    targets: HashMap<StateId, StateId>,
}

struct Splitter<'a> {
    automaton: &'a Automaton,
    /// What settles conflicts, where they are allowed.
    judge: Option<&'a ielr::Judge<'a>>,
    budget: &'a mut Budget,
    watches: Vec<Watch>,
    /// By state, terminal and slot.
    origins: HashMap<(StateId, usize, usize), Origins>,
    /// The hazards that have not been traced further back.
    untraced: Vec<(StateId, usize, [usize; 2])>,
}

impl Automaton {
    /// Afterwards, any conflict is one that canonical LR(1) has too.
    pub(super) fn split(&mut self, budget: &mut Budget) -> Result<(), TooLarge> {
        let mut splitter = Splitter::new(self, None, budget);
        splitter.find_hazards()?;
        if splitter.watches.iter().all(|watch| watch.hazards.is_empty()) {
            return Ok(());
        }
        let copies = splitter.copies()?;
        self.adopt(&copies, budget)
    }

    /// Makes the copies its states.
    fn adopt(&mut self, copies: &[Copy], budget: &mut Budget) -> Result<(), TooLarge> {
        if copies.len() == self.states.len() {
            return Ok(());
        }
        let state = |copy: &Copy| {
            let mut state = self.state(copy.original).clone();
            state.redirect(|target| copy.targets[&target]);
            state
        };
        self.states = copies.iter().map(state).collect();
        self.sweep();
        self.find_lookaheads(budget)
    }
}

impl<'a> Splitter<'a> {
    fn new(
        automaton: &'a Automaton,
        judge: Option<&'a ielr::Judge>,
        budget: &'a mut Budget,
    ) -> Self {
        let watches = vec![Watch::default(); automaton.states.len()];
        Self { automaton, judge, budget, watches, origins: HashMap::new(), untraced: Vec::new() }
    }

    fn find_hazards(&mut self) -> Result<(), TooLarge> {
        let states = &self.automaton.states;
        for (index, state) in states.iter().enumerate() {
            let id = StateId::new(index);
            for terminal in state.conflicts().ones() {
                let rivals = state.reductions.iter().filter(|reduction| reduction.1[terminal]);
                let rivals: Vec<_> = rivals.map(|reduction| reduction.0).collect();
                for (count, &a) in rivals.iter().enumerate() {
                    rivals[..count].iter().try_for_each(|&b| self.watch(id, terminal, [a, b]))?;
                }
            }
        }
        let sources = self.automaton.sources();
        while let Some((id, terminal, pair)) = self.untraced.pop() {
            for &source in &sources[id.index()] {
                let pair =
                    pair.map(|at| states[source.index()].source(states[id.index()].kernel[at]));
                self.watch(source, terminal, pair)?;
            }
        }
        Ok(())
    }

    /// Notes that `terminal` must not follow both of two items of a state.
    fn watch(&mut self, id: StateId, terminal: usize, pair: [ItemId; 2]) -> Result<(), TooLarge> {
        self.budget.spend(2)?;
        // A terminal that always follows one of them clashes with the other however we split.
        let Some(first) = self.origins(id, terminal, pair[0])? else { return Ok(()) };
        let Some(second) = self.origins(id, terminal, pair[1])? else { return Ok(()) };
        self.budget.spend(first.len() * second.len() * 4)?;
        let watch = &mut self.watches[id.index()];
        for &a in first.iter() {
            for &b in second.iter().filter(|&&b| b != a) {
                let [i, j] = [a, b].map(|at| watch.facts.insert_full((terminal, at)).0);
                if watch.hazards.insert((i.min(j), i.max(j))) {
                    self.untraced.push((id, terminal, [a, b]));
                }
            }
        }
        Ok(())
    }

    fn origins(&mut self, id: StateId, terminal: usize, item: ItemId) -> Result<Origins, TooLarge> {
        let (state, items) = (self.automaton.state(id), &self.automaton.items);
        let slot = state.slot(items, item);
        if slot < state.kernel.len() {
            return Ok(Some(state.follows[slot][terminal].then_some(slot).into_iter().collect()));
        }
        if let Some(known) = self.origins.get(&(id, terminal, slot)) {
            return Ok(known.clone());
        }
        let mut calls: Vec<_> = state.calls(items).collect();
        self.budget.spend(calls.len() + 8)?;
        calls.shared_sort_by_key(|call| call.to);
        let mut reached = IndexSet::from([slot]);
        let (mut done, mut arises) = (0, false);
        while let Some(&to) = reached.get_index(done) {
            done += 1;
            let first = calls.partition_point(|call| call.to < to);
            for call in calls[first..].iter().take_while(|call| call.to == to) {
                arises |= call.rest.terminals[terminal];
                reached.extend(call.rest.empty_before[terminal].then_some(call.from));
            }
        }
        let is_origin = |&slot: &usize| state.follows.get(slot).is_some_and(|set| set[terminal]);
        let origins = (!arises).then(|| reached.into_iter().filter(is_origin).collect());
        self.origins.insert((id, terminal, slot), origins.clone());
        Ok(origins)
    }

    /// Walks the automaton from its starts, and makes as few copies of each state as it can.
    fn copies(&mut self) -> Result<Vec<Copy>, TooLarge> {
        let automaton = self.automaton;
        let starts = 0..automaton.items.grammar.starts.len();
        let new = |original, facts| Copy { original, facts, targets: HashMap::new() };
        // A start has one kernel item, and so no hazard.
        let mut copies: Vec<_> =
            starts.clone().map(|at| new(StateId::new(at), FixedBitSet::new())).collect();
        let mut by_original = vec![Vec::new(); automaton.states.len()];
        let mut pending: VecDeque<_> = starts.collect();
        while let Some(index) = pending.pop_front() {
            for target in automaton.state(copies[index].original).targets() {
                let facts = self.carried(&copies[index], target)?;
                let watch = &self.watches[target.index()];
                let others: &mut Vec<usize> = &mut by_original[target.index()];
                let tests = watch.hazards.len() + watch.annotations.len();
                self.budget.spend(1 + others.len() * (tests + 1) / 8)?;
                let may_merge = |known: &FixedBitSet| match self.judge {
                    Some(judge) => watch.keeps_winners(judge, known, &facts),
                    None => watch.may_merge(known, &facts),
                };
                let current = copies[index].targets.get(&target).map(|id| id.index());
                let mut candidates = current.into_iter().chain(others.iter().copied());
                let chosen = match candidates.find(|&at| may_merge(&copies[at].facts)) {
                    Some(at) => {
                        pending.extend((!facts.is_subset(&copies[at].facts)).then_some(at));
                        copies[at].facts.union_with(&facts);
                        at
                    }
                    None if copies.len() >= self.budget.states => return Err(TooLarge),
                    None => {
                        self.budget.spend(size(automaton.state(target)))?;
                        others.push(copies.len());
                        pending.push_back(copies.len());
                        copies.push(new(target, facts));
                        copies.len() - 1
                    }
                };
                copies[index].targets.insert(target, StateId::new(chosen));
            }
        }
        Ok(copies)
    }

    /// The facts about `target` that hold on the way from `copy`.
    fn carried(&mut self, copy: &Copy, target: StateId) -> Result<FixedBitSet, TooLarge> {
        let from = self.automaton.state(copy.original);
        let count = self.watches[target.index()].facts.len();
        self.budget.spend(count)?;
        let mut facts = FixedBitSet::with_capacity(count);
        for index in 0..count {
            let (terminal, at) = self.watches[target.index()].facts[index];
            let item = from.source(self.automaton.state(target).kernel[at]);
            let origins = self.origins(copy.original, terminal, item)?;
            let watched = &self.watches[copy.original.index()].facts;
            // What is not watched is in no hazard, so it is safe to assume.
            let holds =
                |&at: &usize| watched.get_index_of(&(terminal, at)).is_none_or(|at| copy.facts[at]);
            facts.set(index, origins.is_none_or(|origins| origins.iter().any(holds)));
        }
        Ok(facts)
    }
}

fn size(state: &State) -> usize {
    state.slots() + state.moves.len() + state.gotos.len()
}
