//! Picks one derivation from a forest that has no cycle.

use super::forest::{NodeId, Pack, Packed, Symbol};
use super::leftmost::Leftmost;
use crate::Span;
use crate::engines::lr::{Event, ProductionId, Role, Tables};
use crate::system::maps::NumberMap;
use crate::system::sort::sort_by_number;
use alloc::vec::Vec;

enum Task {
    Derive(NodeId),
    Reduce(ProductionId),
}

/// The limit that a pick has passed.
pub(super) enum Refusal {
    TooManyNodes,
    TooAmbiguous,
}

/// Walks a forest from the root down.
pub(super) struct Picker<'a> {
    tables: &'a Tables,
    tasks: Vec<Task>,
    leftmost: Leftmost,
    max_work: u64,
}

impl<'a> Picker<'a> {
    pub fn new(tables: &'a Tables, max_work: u64) -> Self {
        Self { tables, tasks: Vec::new(), leftmost: Leftmost::default(), max_work }
    }

    /// Adds the derivation of `root` to `events`.
    pub fn pick(
        &mut self,
        forest: &mut Packed,
        root: NodeId,
        mut span_at: impl FnMut(u32) -> Span,
        events: &mut Vec<Event>,
    ) -> Result<(), Refusal> {
        let limit = events.len() + forest.longest_derivation();
        self.leftmost.steps = 0;
        self.tasks.push(Task::Derive(root));
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Reduce(production) => events.push(Event::Reduce(production)),
                Task::Derive(node) => match forest.node(node).symbol {
                    Symbol::Terminal => events.push(Event::Shift(span_at(forest.node(node).from))),
                    Symbol::Logged => {}
                    Symbol::Nonterminal | Symbol::Rest => {
                        if !self.tables.glr.preferences.is_empty()
                            && forest.packs(node).nth(1).is_some()
                        {
                            let decided =
                                self.leftmost.decide(self.tables, forest, node, self.max_work);
                            decided.map_err(|_| Refusal::TooAmbiguous)?;
                        }
                        self.expand(forest, node);
                    }
                },
            }
            if events.len() + self.tasks.len() > limit {
                return Err(Refusal::TooManyNodes);
            }
        }
        Ok(())
    }

    fn expand(&mut self, forest: &Packed, node: NodeId) {
        let is_whole = forest.node(node).symbol == Symbol::Nonterminal;
        let mut packs = forest.packs(node);
        let Some(mut pack) = packs.next() else { return };
        if packs.next().is_some() {
            let nonterminal = self.tables.production(pack.production).nonterminal;
            let nonterminal = self.tables.nonterminals[nonterminal.index()];
            if is_whole && nonterminal.role == Role::List {
                return self.expand_list(forest, node, ProductionId(nonterminal.productions.0));
            }
            pack = self.best(forest, node).unwrap_or(pack);
        }
        self.schedule(pack, is_whole);
    }

    fn schedule(&mut self, pack: Pack, is_whole: bool) {
        self.tasks.extend(is_whole.then_some(Task::Reduce(pack.production)));
        self.tasks.extend(pack.children().rev().map(Task::Derive));
    }

    /// Of the earliest alternative that does not just add a tail to another, the reading whose
    /// first element is longest.
    fn best(&self, forest: &Packed, node: NodeId) -> Option<Pack> {
        let mut present: Vec<_> = forest.packs(node).map(|pack| pack.production).collect();
        sort_by_number(&mut present, |production| production.index() as u64);
        present.dedup();
        let winner = present.iter().find(|&&production| {
            let shorter = &self.tables.extended[self.tables.production(production).extends.range()];
            !shorter.iter().any(|other| present.binary_search(other).is_ok())
        })?;
        let packs = forest.packs(node).filter(|pack| pack.production == *winner);
        packs.max_by_key(|&pack| forest.split(pack))
    }

    /// A list is derived from its last turn, but it is the first that takes all it can. So this
    /// finds every shorter list that leads up to `list`, and then takes the longest step each time.
    fn expand_list(&mut self, forest: &Packed, list: NodeId, beginning: ProductionId) {
        let end = |node: NodeId| forest.node(node).to;
        let mut longest_step = NumberMap::<(NodeId, Pack)>::default();
        let mut starts = Vec::new();
        let mut pending = alloc::vec![list];
        while let Some(longer) = pending.pop() {
            if forest.node(longer).symbol == Symbol::Logged {
                starts.push((longer, None));
            }
            for pack in forest.packs(longer) {
                if pack.production == beginning {
                    starts.push((longer, Some(pack)));
                    continue;
                }
                let step = longest_step.get_or_insert_with(&[pack.first.0], || {
                    pending.push(pack.first);
                    (longer, pack)
                });
                if end(longer) > end(step.0) {
                    *step = (longer, pack);
                }
            }
        }
        // A logged list may have several nodes, so among equals the longest step decides.
        let rank = |&(node, pack): &(NodeId, Option<Pack>)| {
            let second = longest_step.get(&[node.0]).map(|step| end(step.0));
            (end(node), pack.map(|pack| forest.split(pack)), second)
        };
        let Some((start, first_turn)) = starts.into_iter().max_by_key(rank) else { return };
        let steps = core::iter::successors(longest_step.get(&[start.0]), |step| {
            longest_step.get(&[step.0.0])
        });
        for &(_, pack) in steps.collect::<Vec<_>>().into_iter().rev() {
            self.schedule(Pack { first: NodeId::NONE, ..pack }, true);
        }
        if let Some(pack) = first_turn {
            self.schedule(pack, true);
        }
    }
}
