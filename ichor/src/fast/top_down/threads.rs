//! Derivations under way, and how they move without taking text.

use super::grammar::{Grammar, Point, Symbol, Terminals, UnitId};
use super::{MAX_WORK, TooHard};
use fixedbitset::FixedBitSet;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// A thread with more open units than this has probably gone into a recursion without end.
const MAX_STACK: usize = 40;

/// What is left of a derivation, from some decision on. What called its outermost unit is unknown.
///
/// A call that ends its alternative takes over the caller's place on the stack, since both end
/// together. A thread has *settled* once it stands before text, or has returned.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Thread {
    /// Where each open unit goes on, outermost first. Empty once the outermost has returned.
    pub stack: Vec<Point>,
    /// How many of those units were open already at the decision.
    pub shared: usize,
    /// While the stack is this high, a failure still goes back to the decision. Afterwards 0.
    pub trial: usize,
}

impl Thread {
    /// A thread that is compared with no other.
    pub fn alone(stack: Vec<Point>) -> Self {
        Self { stack, shared: 0, trial: 0 }
    }

    pub fn has_returned(&self) -> bool {
        self.stack.is_empty()
    }

    /// This thread, with its next symbol behind it.
    pub fn advanced(&self) -> Self {
        let mut thread = self.clone();
        if let Some(top) = thread.stack.last_mut() {
            *top = top.next();
        }
        thread
    }

    /// This thread, once it is known to return to `site`.
    pub fn called_from(&self, site: Point) -> Self {
        Self {
            stack: [&[site], &self.stack[..]].concat(),
            shared: self.shared + 1,
            trial: if self.trial == 0 { 0 } else { self.trial + 1 },
        }
    }
}

/// Moves threads, and counts the work.
pub(super) struct Walker<'g> {
    pub grammar: &'g Grammar,
    /// By `UnitId`: the recursive units that end at one place only, wherever they begin. A thread
    /// settles before these, so that two can pass over one together.
    self_delimiting: FixedBitSet,
    settled: HashMap<Thread, Rc<[Thread]>>,
    work: usize,
}

impl<'g> Walker<'g> {
    pub fn new(grammar: &'g Grammar) -> Self {
        let self_delimiting = FixedBitSet::with_capacity(grammar.units.len());
        Self { grammar, self_delimiting, settled: HashMap::new(), work: 0 }
    }

    pub fn set_self_delimiting(&mut self, units: &[UnitId]) {
        self.self_delimiting.clear();
        self.self_delimiting.extend(units.iter().map(|unit| unit.index()));
        self.settled.clear();
    }

    pub fn spend(&mut self, work: usize) -> Result<(), TooHard> {
        self.work += work;
        if self.work > MAX_WORK { Err(TooHard) } else { Ok(()) }
    }

    /// The symbol that a thread stands before, unless it has returned.
    pub fn next_symbol(&self, thread: &Thread) -> Option<&'g Symbol> {
        thread.stack.last().map(|&top| self.grammar.symbol(top))
    }

    /// What a settled thread may take next, if its outermost unit is `outermost`.
    pub fn next_terminals(&self, thread: &Thread, outermost: UnitId) -> &'g Terminals {
        let grammar = self.grammar;
        self.next_symbol(thread).map_or(&grammar.unit(outermost).follow, |it| grammar.first_of(it))
    }

    /// The threads that `thread`, which stands before a call, becomes by entering the unit.
    pub fn enter(&self, thread: &Thread, unit: UnitId) -> impl Iterator<Item = Thread> + use<'g> {
        let mut caller = thread.advanced();
        if self.next_symbol(&caller) == Some(&Symbol::End) {
            caller.stack.pop();
        }
        self.grammar.unit(unit).alternatives.iter().map(move |alternative| Thread {
            stack: [&caller.stack[..], &[alternative.start]].concat(),
            ..caller
        })
    }

    /// All the ways in which `start` can settle without taking text.
    pub fn settle(&mut self, start: &Thread) -> Result<Rc<[Thread]>, TooHard> {
        if let Some(known) = self.settled.get(start) {
            return Ok(Rc::clone(known));
        }
        // With each thread, the height of the innermost turn that has taken nothing yet, or 0.
        let (mut pending, mut seen) = (vec![(start.clone(), 0)], HashSet::new());
        let mut settled = Vec::new();
        while let Some((mut thread, empty_turn)) = pending.pop() {
            self.spend(1)?;
            if thread.stack.len() > MAX_STACK {
                return Err(TooHard);
            }
            if !seen.insert((thread.clone(), empty_turn)) {
                continue;
            }
            match self.next_symbol(&thread) {
                Some(&Symbol::Call(unit, _)) if !self.self_delimiting[unit.index()] => {
                    pending.extend(self.enter(&thread, unit).map(|inner| (inner, empty_turn)));
                }
                Some(&Symbol::Turn(unit)) => {
                    let with_height = |inner: Thread| (inner.stack.len(), inner);
                    let entered = self.enter(&thread, unit).map(with_height);
                    pending.extend(entered.map(|(height, inner)| (inner, height)));
                }
                Some(Symbol::End) if thread.stack.len() == empty_turn => {}
                Some(Symbol::End) => {
                    thread.stack.pop();
                    thread.shared = thread.shared.min(thread.stack.len());
                    if thread.stack.len() < thread.trial {
                        thread.trial = 0;
                    }
                    pending.push((thread, empty_turn));
                }
                _ => settled.push(thread),
            }
        }
        settled.sort_unstable();
        settled.dedup();
        Ok(Rc::clone(self.settled.entry(start.clone()).or_insert(settled.into())))
    }
}
