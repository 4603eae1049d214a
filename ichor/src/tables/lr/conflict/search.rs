//! Searches for inputs that show a conflict, shortest first, within a fixed number of steps.
//!
//! The search starts at the conflict, with nothing under it on the stack. What came before is
//! chosen only when a reduction reaches down for it. Two parsers that take different sides of the
//! conflict, read the same terminals and end up with the same stack prove an ambiguity.

use super::shortest::{Shortest, Symbol};
use crate::front::model::Terminals;
use crate::tables::lr::automaton::Automaton;
use crate::tables::lr::items::ItemId;
use ichor_runtime::internal::lr::StateId;
use indexmap::IndexMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

/// The most work for one search, and for all of a grammar. A unit is about one state on a stack.
pub(super) const STEPS: usize = 150_000;
const ALL_STEPS: usize = 4_000_000;
/// The cost of a terminal, where an empty reduction costs one. So even those cannot go on for ever.
const TERMINAL_COST: u64 = 16;

/// One side of a conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Shift,
    Reduce(ItemId),
}

/// One step of an example.
#[derive(Clone, Copy, Debug)]
pub(super) enum Move {
    /// A symbol comes before all the others, and this state under it.
    Prepend(StateId, Symbol),
    Shift(usize),
    /// One parser reads the shortest rest of this item's production, and reduces it.
    Reduce {
        parser: usize,
        item: ItemId,
    },
    Become,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Parser {
    stack: Vec<StateId>,
    /// What it must do first.
    side: Option<Side>,
}

impl Parser {
    fn top(&self) -> StateId {
        self.stack[self.stack.len() - 1]
    }
}

/// One or two parsers at the same place in an input. Their stacks have the same bottom.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Position {
    parsers: Vec<Parser>,
    /// What the next terminal may be, if not anything.
    next: Option<Rc<Terminals>>,
    /// The terminals that must come after that one, if the input is fixed.
    script: Option<Rc<[usize]>>,
    accepted: bool,
}

impl Position {
    /// A parser for each side, all with `stack`. They read `input`, and then anything.
    pub fn new(stack: &[StateId], input: &[usize], sides: &[Side]) -> Self {
        let parser = |&side| Parser { stack: stack.to_vec(), side: Some(side) };
        Self::reading(sides.iter().map(parser).collect(), input)
    }

    fn reading(parsers: Vec<Parser>, input: &[usize]) -> Self {
        let next = input.first().map(|&terminal| Rc::new(Terminals::from_iter([terminal])));
        let script = input.get(1..).filter(|rest| !rest.is_empty()).map(Rc::from);
        Self { parsers, next, script, accepted: false }
    }

    /// This position, with the next terminal also in `set`.
    fn before(&self, set: &Terminals) -> Option<Self> {
        let next = self.next.as_ref().map_or_else(|| set.clone(), |next| &**next & set);
        (!next.is_empty()).then(|| Self { next: Some(Rc::new(next)), ..self.clone() })
    }
}

pub(super) struct Search<'a> {
    pub automaton: &'a Automaton,
    pub shortest: Shortest,
    steps_left: usize,
}

impl<'a> Search<'a> {
    pub fn new(automaton: &'a Automaton) -> Self {
        Self { automaton, shortest: Shortest::new(automaton), steps_left: ALL_STEPS }
    }

    /// The moves that bring two parsers together, and those that then finish the input.
    pub fn ambiguity(&mut self, start: Position, steps: usize) -> Option<(Vec<Move>, Vec<Move>)> {
        // Half of the steps are kept for the searches that are cheap or nearly always succeed.
        if self.steps_left < ALL_STEPS / 2 && start.script.is_none() {
            return None;
        }
        let have_met = |at: &Position| at.parsers[0] == at.parsers[1];
        let (moves, mut met) = self.run(start, steps, have_met)?;
        met.parsers.pop();
        Some((moves, self.finish(met)?))
    }

    /// The moves that take one parser to the end of an input.
    pub fn finish(&mut self, start: Position) -> Option<Vec<Move>> {
        self.run(start, STEPS, |at| at.accepted).map(|found| found.0)
    }

    fn run(
        &mut self,
        start: Position,
        steps: usize,
        is_goal: fn(&Position) -> bool,
    ) -> Option<(Vec<Move>, Position)> {
        let floor = self.steps_left.saturating_sub(steps);
        // For each position its least cost, and the position and move that it came from.
        let mut seen = IndexMap::from([(start, (0, None))]);
        let mut pending = BinaryHeap::from([Reverse((0, 0, 0))]);
        while let Some(Reverse((_, _, index))) = pending.pop() {
            let (position, &(cost, _)) = seen.get_index(index)?;
            if is_goal(position) {
                let trail =
                    std::iter::successors(seen[index].1, |came: &(usize, Move)| seen[came.0].1);
                let mut moves: Vec<_> = trail.map(|came| came.1).collect();
                moves.reverse();
                return Some((moves, position.clone()));
            }
            for (step, price, next) in self.successors(position) {
                let size = next.parsers.iter().map(|parser| parser.stack.len()).sum();
                self.steps_left = self.steps_left.checked_sub(size).filter(|&left| left > floor)?;
                let (cost, estimate) = (cost + price, self.estimate(&next));
                if seen.get(&next).is_none_or(|known| cost < known.0) {
                    let at = seen.insert_full(next, (cost, Some((index, step)))).0;
                    pending.push(Reverse((cost + estimate, estimate, at)));
                }
            }
        }
        None
    }

    /// The least that it can still cost to reach the start and the end of the input.
    fn estimate(&self, position: &Position) -> u64 {
        let to_go = |parser: &Parser| {
            let kernel = &self.automaton.state(parser.top()).kernel;
            kernel.iter().map(|item| self.shortest.rests[item.index()]).min().unwrap_or(0)
        };
        let before = self.shortest.prefixes[position.parsers[0].stack[0].index()];
        (before + position.parsers.iter().map(to_go).max().unwrap_or(0)) * TERMINAL_COST
    }

    fn successors(&self, position: &Position) -> Vec<(Move, u64, Position)> {
        let mut found = Vec::new();
        let mut reaches_down = false;
        // One parser that may read anything need not go terminal by terminal.
        let is_free = position.parsers.len() == 1 && position.next.is_none();
        for (index, parser) in position.parsers.iter().enumerate() {
            let state = self.automaton.state(parser.top());
            let mut reduce = |item, from: Position| match self.reduce(from, index, item) {
                Some(reduced) => found.push(reduced),
                None => reaches_down = true,
            };
            if is_free {
                state.kernel.iter().for_each(|&item| reduce(item, position.clone()));
                continue;
            }
            for (item, lookahead) in &state.reductions {
                if parser.side.is_none_or(|side| side == Side::Reduce(*item)) {
                    position.before(lookahead).into_iter().for_each(|from| reduce(*item, from));
                }
            }
            for target in if state.becomes { state.targets() } else { Vec::new() } {
                let only = self.automaton.state(target).only.as_ref();
                if let Some(mut next) = only.and_then(|only| position.before(only)) {
                    next.parsers[index].stack.pop();
                    next.parsers[index].stack.push(target);
                    found.push((Move::Become, 0, next));
                }
            }
        }
        if !is_free {
            self.shift(position, &mut found);
        }
        let bottom = position.parsers[0].stack[0];
        for &(below, symbol) in self.shortest.below[bottom.index()].iter().filter(|_| reaches_down)
        {
            let mut next = position.clone();
            next.parsers.iter_mut().for_each(|parser| parser.stack.insert(0, below));
            found.push((
                Move::Prepend(below, symbol),
                self.shortest.length(symbol) * TERMINAL_COST,
                next,
            ));
        }
        found
    }

    /// `None` if the stack is not known far enough down.
    fn reduce(
        &self,
        mut position: Position,
        index: usize,
        item: ItemId,
    ) -> Option<(Move, u64, Position)> {
        let items = &self.automaton.items;
        let parser = &mut position.parsers[index];
        let (top, length) = (parser.top(), items.symbols_before(item));
        parser.stack.truncate(parser.stack.len().checked_sub(length).filter(|&left| left > 0)?);
        parser.side = None;
        match items.item(item).production {
            Some(production) => {
                let id = items.productions[production.index()].0;
                let gotos = &self.automaton.state(parser.top()).gotos;
                parser.stack.push(gotos.iter().find(|goto| goto.0 == id)?.1);
            }
            None => {
                // It waits there, for another parser may yet reduce its way to the same end.
                parser.stack.push(top);
                parser.side = Some(Side::Reduce(item));
                position.accepted = true;
            }
        }
        let cost = self.shortest.rests[item.index()] * TERMINAL_COST + u64::from(length == 0);
        Some((Move::Reduce { parser: index, item }, cost, position))
    }

    /// Adds a shift of each terminal that all the parsers take.
    fn shift(&self, position: &Position, found: &mut Vec<(Move, u64, Position)>) {
        let top = |parser: &Parser| self.automaton.state(parser.top());
        let may_shift =
            |parser| !top(parser).becomes && !matches!(parser.side, Some(Side::Reduce(_)));
        if !position.parsers.iter().all(may_shift) {
            return;
        }
        for terminal in top(&position.parsers[0]).moves.iter().map(|entry| usize::from(entry.0)) {
            let shifted = |parser: &Parser| {
                let target = top(parser).target(terminal)?;
                Some(Parser { stack: [&parser.stack[..], &[target]].concat(), side: None })
            };
            if position.next.as_ref().is_none_or(|next| next[terminal])
                && let Some(parsers) = position.parsers.iter().map(shifted).collect()
            {
                let script = position.script.as_deref().unwrap_or_default();
                let next = Position::reading(parsers, script);
                found.push((Move::Shift(terminal), TERMINAL_COST, next));
            }
        }
    }
}
