//! Remembers steps, so that most characters cost one look-up.

use super::ending::Rest;
use super::readings::{self, Frame, Readings};
use super::step::{CALL_COST, Edit, Stop, Transition};
use crate::plan::TokenKind;
use crate::plan::walks::{AutomatonPool, Walks};
use crate::system::maps::NumberMap;
use crate::system::pool;
use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;
use core::ops::{Deref, DerefMut};

/// The largest automaton that is kept for the next parse, in bytes.
const MAX_KEPT_BYTES: usize = 32 << 20;

/// A set of readings: where its row begins in `Automaton::cells`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Row(pub u32);

/// What a set of readings does with one terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Move {
    Unknown,
    /// No reading takes it.
    Dead,
    /// It depends on the context.
    Return,
    Overgrown,
    /// It leads to these readings, whose `Automaton::links` begin here.
    To(Row, u32),
    /// As `To`, for readings that have a `Split`.
    Deeper(Row, u32),
}

/// How a reading came about.
#[derive(Clone, Copy)]
pub(super) struct Link {
    /// Its place among the readings before.
    pub source: u32,
    /// An index into `Automaton::scripts`.
    pub script: u32,
}

/// A context that can go on the stack, and the readings in each of its holes.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub context: Row,
    pub inner: Row,
}

/// What is known of a set of readings.
pub(super) struct State {
    pub readings: Arc<Readings>,
    /// How many readings it has.
    pub count: u32,
    /// Whether it has just one reading, and left recursion need not wrap any of its open nodes.
    pub is_certain: bool,
    /// How deep the deepest is.
    pub depth: u32,
    pub split: Option<Split>,
}

/// The part of a grammar's automaton that inputs have reached so far.
#[derive(Default)]
pub(super) struct Automaton {
    terminals: u32,
    pub cells: Vec<Move>,
    pub links: Vec<Link>,
    /// Each list of edits, and how many nodes it begins.
    pub scripts: Vec<(Arc<[Edit]>, usize)>,
    states: Vec<State>,
    rows: BTreeMap<Arc<Readings>, Row>,
    script_ids: BTreeMap<Arc<[Edit]>, u32>,
    filled: NumberMap<Row>,
    /// By `ItemId`: the shortest rest of its unit. It is empty until recovery needs it.
    pub rests: Vec<Rest>,
    /// About how much memory it holds.
    pub bytes: usize,
    /// How many calls its steps have entered since it was lent.
    pub work: u64,
}

impl Automaton {
    pub fn state(&self, row: Row) -> &State {
        &self.states[self.number(row)]
    }

    /// How many rows come before `row`.
    pub fn number(&self, row: Row) -> usize {
        (row.0 / self.terminals) as usize
    }

    /// The row of `readings`.
    pub fn row(&mut self, walks: &Walks, readings: &Readings) -> Row {
        if let Some(&row) = self.rows.get(readings) {
            return row;
        }
        // The innermost context stays, so that a short call costs no push and no pop.
        let split = readings::cut(walks, readings)
            .filter(|(_, inner)| readings::cut(walks, inner).is_some())
            .map(|(context, inner)| Split {
                context: self.row(walks, &context),
                inner: self.row(walks, &inner),
            });
        let row = Row(self.cells.len() as u32);
        self.cells.resize(self.cells.len() + self.terminals as usize, Move::Unknown);
        self.bytes += size_of_val(readings) + self.terminals as usize * size_of::<Move>();
        let readings: Arc<[Frame]> = readings.into();
        self.rows.insert(Arc::clone(&readings), row);
        let depth = readings.iter().map(|frame| frame.depth + 1).max().unwrap_or(0);
        let count = readings::count(&readings);
        let is_certain = count == 1 && readings.iter().all(|frame| walks.is_of_goal(frame.item));
        self.states.push(State { count, is_certain, depth, readings, split });
        row
    }

    /// The readings of `context` with `inner` in its holes.
    pub fn fill(&mut self, walks: &Walks, context: Row, inner: Row) -> Option<Row> {
        if let Some(&row) = self.filled.get(&[context.0, inner.0]) {
            return Some(row);
        }
        let (outside, inside) = (self.state(context), self.state(inner));
        if outside.count as usize * inside.readings.len() > super::MAX_FRAMES {
            return None;
        }
        let row = self.row(walks, &readings::fill(&outside.readings, &inside.readings));
        self.filled.insert(&[context.0, inner.0], row);
        Some(row)
    }

    /// What `row` does with `terminal`. It is never `Move::Unknown`.
    pub fn get(&mut self, walks: &Walks, row: Row, terminal: TokenKind) -> Move {
        let cell = row.0 as usize + terminal.index();
        if self.cells[cell] == Move::Unknown {
            self.cells[cell] = self.work_out(walks, row, terminal);
        }
        self.cells[cell]
    }

    fn work_out(&mut self, walks: &Walks, row: Row, terminal: TokenKind) -> Move {
        let readings = Arc::clone(&self.state(row).readings);
        let mut step = Transition::new(walks, &readings, terminal);
        let outcome = step.run();
        self.work += u64::from(step.work / CALL_COST);
        match outcome {
            Err(Stop::Returned) => return Move::Return,
            Err(Stop::Overgrown) => return Move::Overgrown,
            Ok(()) if step.new.is_empty() => return Move::Dead,
            Ok(()) => {}
        }
        let links = self.links.len() as u32;
        for &trail in &step.trails {
            let script = self.script_id(&step.script(trail));
            self.links.push(Link { source: trail.source, script });
            if self.bytes > super::MAX_BYTES {
                return Move::Overgrown;
            }
        }
        self.bytes += step.trails.len() * size_of::<Link>();
        let next = self.row(walks, &step.new);
        match self.state(next).split {
            Some(_) => Move::Deeper(next, links),
            None => Move::To(next, links),
        }
    }

    fn script_id(&mut self, script: &[Edit]) -> u32 {
        self.work += script.len() as u64 / 8;
        if let Some(&id) = self.script_ids.get(script) {
            return id;
        }
        let (id, script): (_, Arc<[Edit]>) = (self.scripts.len() as u32, script.into());
        self.bytes += size_of_val(&*script);
        self.script_ids.insert(Arc::clone(&script), id);
        let begins = |edit: &&Edit| matches!(edit, Edit::Open(_) | Edit::Wrap(..));
        let nodes = script.iter().filter(begins).count();
        self.scripts.push((script, nodes));
        id
    }
}

/// An automaton that goes back to its pool when it is dropped.
pub(super) struct Loan<'a>(Automaton, pool::Loan<'a, Option<Box<dyn Any + Send>>>);

impl<'a> Loan<'a> {
    /// An idle automaton of `pool`, or else a new one.
    pub fn new(pool: &'a AutomatonPool, terminals: u32) -> Self {
        let mut slot = pool.lend();
        let idle = slot.take().and_then(|idle| idle.downcast::<Automaton>().ok());
        Self(Automaton { terminals, work: 0, ..*idle.unwrap_or_default() }, slot)
    }
}

impl Deref for Loan<'_> {
    type Target = Automaton;

    fn deref(&self) -> &Automaton {
        &self.0
    }
}

impl DerefMut for Loan<'_> {
    fn deref_mut(&mut self) -> &mut Automaton {
        &mut self.0
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if self.0.bytes <= MAX_KEPT_BYTES {
            *self.1 = Some(Box::new(core::mem::take(&mut self.0)));
        }
    }
}
