//! Splits the states whose merging would change how a conflict is settled, as IELR(1) does.
//!
//! Where precedence or a default picks one action, a look-ahead that only merging brought in can
//! hand the state to another action, and so lose sentences without a new conflict. Each conflict is
//! traced backwards as an *annotation*: the kernel items of a state on which each of its reductions
//! depends. Two ways into a state share it only if they agree on each annotation's winner.

use super::{Splitter, Watch};
use crate::tables::lr::automaton::{Automaton, Budget, TooLarge};
use crate::tables::lr::items::ItemId;
use fixedbitset::FixedBitSet;
use ichor_runtime::internal::lr::StateId;
use std::rc::Rc;

/// With more reductions in doubt than this, their subsets are not tried: the winner may vary.
const MOST_TRIED: usize = 6;

/// The action that a conflict is settled for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Winner {
    Shift,
    Reduce(ItemId),
    /// `%nonassoc`.
    Error,
}

/// Settles a terminal between its shift, if there is one, and some reductions. `None` if there is
/// no action at all.
pub(crate) type Judge<'a> = dyn Fn(usize, bool, &mut Vec<ItemId>) -> Option<Winner> + 'a;

/// A conflict in some later state, as one state bears on it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Annotation {
    terminal: usize,
    shifts: bool,
    /// Each reduction, and the kernel items of which the terminal must follow one for it to take
    /// part. `None` if it always does.
    reductions: Vec<(ItemId, Option<Rc<[usize]>>)>,
}

impl Annotation {
    /// The winner where `takes_part` tells, by its position, of each reduction that is in doubt.
    fn winner(
        &self,
        judge: &Judge,
        takes_part: impl Fn(usize, &[usize]) -> bool,
    ) -> Option<Winner> {
        let in_doubt =
            self.reductions.iter().filter_map(|(item, from)| Some((item, from.as_ref()?)));
        let present = in_doubt.enumerate().filter(|(at, (_, from))| takes_part(*at, from));
        let sure = self.reductions.iter().filter(|(_, from)| from.is_none()).map(|it| it.0);
        let mut items = sure.chain(present.map(|(_, (&item, _))| item)).collect();
        judge(self.terminal, self.shifts, &mut items)
    }

    /// Whether there is one winner however the state is split.
    fn is_stable(&self, judge: &Judge) -> bool {
        let in_doubt = self.reductions.iter().filter(|(_, from)| from.is_some()).count();
        in_doubt <= MOST_TRIED && {
            let subsets = 0..1_usize << in_doubt;
            let mut winners =
                subsets.filter_map(|set| self.winner(judge, |at, _| set >> at & 1 == 1));
            let first = winners.next();
            winners.all(|winner| Some(winner) == first)
        }
    }
}

impl Watch {
    /// Whether merging two sets of facts leaves each its winners.
    pub(super) fn keeps_winners(&self, judge: &Judge, a: &FixedBitSet, b: &FixedBitSet) -> bool {
        a == b
            || self.annotations.iter().all(|annotation| {
                let winner = |sets: &[&FixedBitSet]| {
                    annotation.winner(judge, |_, from| {
                        let facts = from.iter().map(|&at| (annotation.terminal, at));
                        let mut facts = facts.filter_map(|fact| self.facts.get_index_of(&fact));
                        facts.any(|fact| sets.iter().any(|set| set[fact]))
                    })
                };
                let merged = winner(&[a, b]);
                [a, b].iter().all(|&own| winner(&[own]).is_none_or(|own| Some(own) == merged))
            })
    }
}

impl Automaton {
    /// Afterwards, settling by `judge` gives the language that it gives with canonical LR(1).
    pub(crate) fn split_for(&mut self, judge: &Judge, budget: &mut Budget) -> Result<(), TooLarge> {
        let mut splitter = Splitter::new(self, Some(judge), budget);
        splitter.annotate(judge)?;
        let copies = splitter.copies()?;
        self.adopt(&copies, budget)
    }
}

impl Splitter<'_> {
    fn annotate(&mut self, judge: &Judge) -> Result<(), TooLarge> {
        let states = &self.automaton.states;
        let mut untraced = Vec::new();
        for (index, state) in states.iter().enumerate() {
            for terminal in state.conflicts().ones() {
                let rivals = state.reductions.iter().filter(|reduction| reduction.1[terminal]);
                let rivals = rivals.map(|reduction| (reduction.0, Some(vec![reduction.0])));
                let (id, shifts) = (StateId::new(index), state.target(terminal).is_some());
                untraced.extend(self.note(id, terminal, shifts, rivals.collect(), judge)?);
            }
        }
        let sources = self.automaton.sources();
        while let Some((id, Annotation { terminal, shifts, reductions })) = untraced.pop() {
            for &source in &sources[id.index()] {
                let earlier =
                    |&at: &usize| states[source.index()].source(states[id.index()].kernel[at]);
                let rivals = reductions.iter().map(|(item, from)| {
                    (*item, from.as_ref().map(|from| from.iter().map(earlier).collect()))
                });
                untraced.extend(self.note(source, terminal, shifts, rivals.collect(), judge)?);
            }
        }
        Ok(())
    }

    /// Annotates a state, in which each reduction depends on some items or on nothing. Gives the
    /// annotation if it is new and splitting can matter to it.
    fn note(
        &mut self,
        id: StateId,
        terminal: usize,
        shifts: bool,
        rivals: Vec<(ItemId, Option<Vec<ItemId>>)>,
        judge: &Judge,
    ) -> Result<Option<(StateId, Annotation)>, TooLarge> {
        let mut reductions = Vec::new();
        for (reduction, items) in rivals {
            self.budget.spend(1 + items.as_ref().map_or(0, Vec::len))?;
            let origins = items.map(|items| {
                let origins = items.iter().map(|&item| self.origins(id, terminal, item));
                origins.collect::<Result<Option<Vec<_>>, _>>()
            });
            let from = origins.transpose()?.flatten().map(|origins| {
                let mut from = origins.concat();
                from.sort_unstable();
                from.dedup();
                Rc::<[usize]>::from(from)
            });
            if from.as_ref().is_none_or(|from| !from.is_empty()) {
                reductions.push((reduction, from));
            }
        }
        let annotation = Annotation { terminal, shifts, reductions };
        let watch = &mut self.watches[id.index()];
        if watch.annotations.contains(&annotation) || annotation.is_stable(judge) {
            return Ok(None);
        }
        let kernel_items = annotation.reductions.iter().flat_map(|(_, from)| from.as_deref());
        watch.facts.extend(kernel_items.flatten().map(|&at| (terminal, at)));
        watch.annotations.insert(annotation.clone());
        Ok(Some((id, annotation)))
    }
}
