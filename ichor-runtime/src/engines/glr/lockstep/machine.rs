//! The automaton and the stack of contexts together: all that it takes to follow an input.

use super::automaton::{Loan, Move, Row, Split};
use super::ending;
use super::readings::Frame;
use super::step::MAX_DEPTH;
use crate::Options;
use crate::engines::lr::{StateId, Tables};
use crate::input::Input;
use crate::input::failure::Failure;
use crate::lexer::Cursor;
use crate::plan::walks::Walks;
use crate::plan::{RuleId, StringRest, TokenKind};
use alloc::vec::Vec;

/// How many calls a parse may enter while it adds to the automaton: at first, and for each
/// character taken. Past that its readings do not repeat, and the graph is the cheaper way.
const FREE_WORK: u64 = 1_000_000;
const WORK_PER_CHARACTER: u64 = 200;

/// The live readings at some place of the input.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Head {
    pub row: Row,
    /// Its innermost context: an index into `Simulation::contexts`, or past their end.
    context: u32,
}

impl Head {
    /// Whether its context has been popped by the time of `later`, if none was dropped in between.
    pub fn is_over_by(self, later: Self) -> bool {
        self.context.wrapping_add(1) > later.context.wrapping_add(1)
    }
}

struct Context {
    row: Row,
    below: u32,
    /// The frames in it and in all below it.
    depth: u32,
    /// Whether it and all below it are [certain](super::automaton::State::is_certain).
    is_certain: bool,
}

/// A push or a pop of a context, which has this many readings in each hole.
#[derive(Clone, Copy)]
pub(super) enum Turn {
    Push(u32),
    Pop(u32),
}

/// The readings are too many or too deep.
pub(super) struct GaveUp;

pub(super) struct Simulation<'a> {
    pub tables: &'a Tables,
    walks: &'a Walks,
    pub automaton: Loan<'a>,
    /// It only grows, so an earlier head stays good.
    contexts: Vec<Context>,
    max_depth: u32,
    /// How many terminals have been taken.
    pub taken: u64,
}

impl<'a> Simulation<'a> {
    /// A machine, and the readings that a parse of `rule` starts with.
    pub fn new(
        tables: &'a Tables,
        rule: RuleId,
        options: &Options,
    ) -> Result<(Self, Head), GaveUp> {
        let walks = tables.glr.walks.as_ref().ok_or(GaveUp)?;
        let &(_, item) = walks.starts.iter().find(|start| start.0 == rule).ok_or(GaveUp)?;
        // Frames outnumber levels of nesting, so near the limit the exact count must decide.
        let max_depth = options.max_depth.checked_sub(MAX_DEPTH).ok_or(GaveUp)?;
        let mut automaton = Loan::new(&walks.pool, tables.terminals);
        let head =
            Head { row: automaton.row(walks, &[Frame { item, depth: 0 }]), context: u32::MAX };
        Ok((Self { tables, walks, automaton, contexts: Vec::new(), max_depth, taken: 0 }, head))
    }

    /// The readings after `terminal` and where their links begin, if any reading takes it.
    #[inline]
    pub fn take(
        &mut self,
        head: Head,
        terminal: TokenKind,
        note: impl FnMut(Turn),
    ) -> Result<Option<(Head, u32)>, GaveUp> {
        match self.automaton.cells[head.row.0 as usize + terminal.index()] {
            Move::To(row, links) => Ok(Some((Head { row, ..head }, links))),
            _ => self.take_in_full(head, terminal, note),
        }
    }

    /// [`Self::take`] for a move that is new, or needs the stack.
    #[inline(never)]
    fn take_in_full(
        &mut self,
        mut head: Head,
        terminal: TokenKind,
        mut note: impl FnMut(Turn),
    ) -> Result<Option<(Head, u32)>, GaveUp> {
        let links = loop {
            let allowed = FREE_WORK + WORK_PER_CHARACTER * self.taken;
            if self.automaton.work > allowed || self.automaton.bytes > super::MAX_BYTES {
                return Err(GaveUp);
            }
            match self.automaton.get(self.walks, head.row, terminal) {
                Move::To(row, links) => return Ok(Some((Head { row, ..head }, links))),
                Move::Deeper(row, links) => {
                    head.row = row;
                    break links;
                }
                Move::Return => {
                    let context = self.contexts.get(head.context as usize).ok_or(GaveUp)?;
                    note(Turn::Pop(self.automaton.state(head.row).count));
                    let row =
                        self.automaton.fill(self.walks, context.row, head.row).ok_or(GaveUp)?;
                    head = Head { row, context: context.below };
                }
                Move::Dead => return Ok(None),
                Move::Overgrown | Move::Unknown => return Err(GaveUp),
            }
        };
        while let Some(Split { context: row, inner }) = self.automaton.state(head.row).split {
            let outer = self.contexts.get(head.context as usize).map_or(0, |outer| outer.depth);
            let depth = outer + self.automaton.state(row).depth;
            if depth > self.max_depth {
                return Err(GaveUp);
            }
            let is_certain = self.is_certain(Head { row, ..head });
            self.contexts.push(Context { row, below: head.context, depth, is_certain });
            head = Head { row: inner, context: self.contexts.len() as u32 - 1 };
            note(Turn::Push(self.automaton.state(inner).count));
        }
        Ok(Some((head, links)))
    }

    /// Whether `head` is just one reading, whose open nodes stand where they will in the tree.
    pub fn is_certain(&self, head: Head) -> bool {
        self.automaton.state(head.row).is_certain
            && self.contexts.get(head.context as usize).is_none_or(|it| it.is_certain)
    }

    /// The terminals that some reading of `head` takes.
    pub fn expected(&mut self, head: Head) -> Result<Vec<TokenKind>, GaveUp> {
        let mut expected = Vec::new();
        for terminal in (0..self.tables.terminals as usize).map(TokenKind::new) {
            expected.extend(self.take(head, terminal, |_| {})?.map(|_| terminal));
        }
        Ok(expected)
    }

    /// The terminals with which a shortest ending of `head` may begin.
    pub fn toward_end(&mut self, head: Head) -> impl Fn(TokenKind) -> bool + use<'a> {
        if self.automaton.rests.is_empty() {
            self.automaton.rests = ending::rests(self.walks);
        }
        let context = |index: u32| self.contexts.get(index as usize);
        let contexts = core::iter::successors(context(head.context), |it| context(it.below));
        let first = [head.row].into_iter().chain(contexts.map(|it| it.row)).find_map(|row| {
            ending::shortest(&self.automaton.rests, &self.automaton.state(row).readings).first
        });
        let walks = self.walks;
        move |terminal| first.is_some_and(|set| walks.holds(set, terminal))
    }

    /// The failure of `head` after `at`.
    pub fn failure(
        &mut self,
        head: Head,
        input: &mut Input,
        at: Cursor,
    ) -> Result<Failure, GaveUp> {
        let (mut shifts, mut rests) = (Vec::new(), Vec::new());
        for terminal in (0..self.tables.terminals as usize).map(TokenKind::new) {
            let Some((next, _)) = self.take(head, terminal, |_| {})? else { continue };
            // The first state has no strings of its own; the items that took `terminal` give them.
            shifts.push((terminal, StateId(0)));
            let frames = self.automaton.state(next.row).readings.iter();
            rests.extend(frames.flat_map(|it| StringRest::at(&self.walks.strings, it.item.0)));
        }
        let mut failure = self.tables.unexpected(input, at, &shifts);
        if let Failure::Characters { strings, .. } = &mut failure {
            *strings = rests;
        }
        Ok(failure)
    }

    /// Drops the contexts that were pushed after `head` was made.
    pub fn rewind(&mut self, head: Head) {
        self.contexts.truncate(head.context.wrapping_add(1) as usize);
    }
}
