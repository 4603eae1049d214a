//! Parses a grammar without a lexer in one sweep, with all live readings in step.
//!
//! A grammar over characters is ambiguous nearly everywhere, and mostly in ways that an automaton
//! can settle: two runs of blanks side by side, a repetition of a repetition. The graph-structured
//! stack pays for each place where such a run might have begun. Here, readings that reach the same
//! stack are merged at once in favour of the one that would be picked, so the set of live readings
//! stays small, repeats, and becomes a state of an automaton that is built as inputs reach it. What
//! all readings share below a recursive call is kept on a stack.
//!
//! The sweep notes its moves. Going back over them from the one reading that took the end of the
//! input gives that reading's edits to the tree, which are then made in order.
//!
//! It gives up on left recursion, and where the readings do not stay few.

mod automaton;
mod program;
mod readings;
mod step;

pub use automaton::AutomatonPool;
pub use program::{Item, ItemId, Recursion, TerminalSet, Unit, UnitId, Walks};

use crate::Options;
use crate::fast::{Mark, Tag, TreeBuilder};
use crate::lr::Tables;
use crate::plan::{RuleId, TokenKind};
use alloc::vec::Vec;
use automaton::{Automaton, Move, Row, Split};
use readings::Frame;
use step::Edit;

/// The most frames in one set of readings.
const MAX_FRAMES: usize = 50_000;

/// The most memory for one automaton.
const MAX_BYTES: usize = 192 << 20;

/// How many calls a parse may enter while it adds to the automaton: at first, and for each
/// character taken. Past that its readings do not repeat, and the graph is the cheaper way.
const FREE_WORK: u64 = 1_000_000;
const WORK_PER_CHARACTER: u64 = 200;

/// What a sweep found out.
pub(super) enum Outcome {
    Accepted,
    /// The character at this offset cannot come next, and these terminals can.
    Stuck(u32, Vec<TokenKind>),
    GaveUp,
}

/// Matches all of `source` with `rule`. If it is accepted, adds its tree to `tree`.
pub(super) fn parse(
    tables: &Tables,
    source: &str,
    rule: RuleId,
    options: &Options,
    tree: &mut TreeBuilder,
) -> Outcome {
    let Some(walks) = &tables.glr.walks else { return Outcome::GaveUp };
    let start = walks.starts.iter().find(|start| start.0 == rule);
    // Frames outnumber levels of nesting, so near the limit the exact count must decide.
    let (Some(&(_, item)), Some(room)) = (start, options.max_depth.checked_sub(step::MAX_DEPTH))
    else {
        return Outcome::GaveUp;
    };
    walks.pool.lend(tables.terminals, |automaton| {
        automaton.work = 0;
        let mut sweep = Sweep {
            row: automaton.row(walks, &[Frame { item, depth: 0 }]),
            tables,
            walks,
            automaton,
            contexts: Vec::new(),
            room,
            moves: Vec::with_capacity(source.len() + 1),
            turns: Vec::new(),
        };
        let outcome = sweep.run(source).unwrap_or(Outcome::GaveUp);
        if let Outcome::Accepted = outcome {
            sweep.trace_back();
            sweep.build(source, tree);
        }
        outcome
    })
}

/// A push or a pop of a context.
struct Turn {
    /// How many moves came before it.
    at: u32,
    /// How many readings stand in each hole.
    inner: u32,
    is_push: bool,
}

struct Sweep<'a> {
    tables: &'a Tables,
    walks: &'a Walks,
    automaton: &'a mut Automaton,
    row: Row,
    contexts: Vec<Row>,
    /// How many more frames `contexts` may hold.
    room: u32,
    /// For each terminal, where the links of its move begin; once traced back, its script.
    moves: Vec<u32>,
    turns: Vec<Turn>,
}

impl Sweep<'_> {
    /// `None` means that it gives up.
    fn run(&mut self, source: &str) -> Option<Outcome> {
        let mut offset = 0;
        loop {
            offset += self.run_known(&source.as_bytes()[offset..]);
            let next = source[offset..].chars().next();
            let terminal = next.map_or(TokenKind::END, |next| self.tables.classify(next));
            let (popped, found) = self.look_up(terminal)?;
            let (Move::To(to, links) | Move::Deeper(to, links)) = found else {
                return Some(Outcome::Stuck(offset as u32, self.expected()?));
            };
            self.pop(popped)?;
            self.moves.push(links);
            self.push(to)?;
            match next {
                Some(next) => offset += next.len_utf8(),
                None => return Some(Outcome::Accepted),
            }
        }
    }

    /// Takes ASCII for as long as its moves are known and plain. Gives how much that was.
    fn run_known(&mut self, bytes: &[u8]) -> usize {
        let (ascii, cells) = (&*self.tables.ascii, &*self.automaton.cells);
        let (mut row, before) = (self.row, self.moves.len());
        for &byte in bytes {
            let Some(terminal) = ascii.get(usize::from(byte)) else { break };
            let Move::To(next, links) = cells[row.0 as usize + terminal.index()] else { break };
            self.moves.push(links);
            row = next;
        }
        self.row = row;
        self.moves.len() - before
    }

    /// The move for `terminal`, after how many contexts it needs from the stack.
    fn look_up(&mut self, terminal: TokenKind) -> Option<(usize, Move)> {
        let (walks, mut row, mut popped) = (self.walks, self.row, 0);
        loop {
            let allowed = FREE_WORK + WORK_PER_CHARACTER * self.moves.len() as u64;
            if self.automaton.work > allowed || self.automaton.bytes > MAX_BYTES {
                return None;
            }
            match self.automaton.get(walks, row, terminal) {
                Move::Return => {
                    let context = *self.contexts.iter().nth_back(popped)?;
                    row = self.automaton.fill(walks, context, row)?;
                    popped += 1;
                }
                Move::Overgrown => return None,
                found => return Some((popped, found)),
            }
        }
    }

    fn pop(&mut self, count: usize) -> Option<()> {
        let mut inner = self.automaton.state(self.row).count;
        for _ in 0..count {
            let context = self.automaton.state(self.contexts.pop()?);
            self.turns.push(Turn { at: self.moves.len() as u32, inner, is_push: false });
            self.room += context.depth;
            inner *= context.count;
        }
        Some(())
    }

    fn push(&mut self, row: Row) -> Option<()> {
        self.row = row;
        while let Some(Split { context, inner }) = self.automaton.state(self.row).split {
            self.room = self.room.checked_sub(self.automaton.state(context).depth)?;
            self.contexts.push(context);
            self.row = inner;
            let inner = self.automaton.state(inner).count;
            self.turns.push(Turn { at: self.moves.len() as u32, inner, is_push: true });
        }
        Some(())
    }

    fn expected(&mut self) -> Option<Vec<TokenKind>> {
        let mut expected = Vec::new();
        for terminal in (0..self.tables.terminals as usize).map(TokenKind::new) {
            expected.extend((self.look_up(terminal)?.1 != Move::Dead).then_some(terminal));
        }
        Some(expected)
    }

    /// Follows the reading that took the end back to the start, and puts its scripts in `moves`.
    fn trace_back(&mut self) {
        let (mut reading, mut holes, mut rest) = (0, Vec::new(), &mut self.moves[..]);
        let start = Turn { at: 0, inner: 1, is_push: false };
        for turn in self.turns.iter().rev().chain([&start]) {
            for entry in rest.split_off_mut(turn.at as usize..).unwrap_or_default().iter_mut().rev()
            {
                let link = self.automaton.links[(*entry + reading) as usize];
                (*entry, reading) = (link.script, link.source);
            }
            if turn.is_push {
                reading += holes.pop().unwrap_or(0) * turn.inner;
            } else {
                holes.push(reading / turn.inner);
                reading %= turn.inner;
            }
        }
    }

    fn build(&self, source: &str, tree: &mut TreeBuilder) {
        let mut open: Vec<(Tag, Mark, u32)> = Vec::new();
        let mut entered = Vec::new();
        let offsets = source.char_indices().map(|(offset, _)| offset).chain([source.len()]);
        for (offset, &script) in offsets.map(|offset| offset as u32).zip(&self.moves) {
            for &edit in &*self.automaton.scripts[script as usize] {
                match edit {
                    Edit::Open(tag) => open.push((tag, tree.mark(), offset)),
                    Edit::Close => {
                        if let Some((tag, first, start)) = open.pop() {
                            tree.close_solid(tag, first, start, offset);
                        }
                    }
                    Edit::Enter => entered.push(open.len()),
                    Edit::Leave => {
                        for (tag, first, start) in open.drain(entered.pop().unwrap_or(0)..).rev() {
                            tree.close_solid(tag, first, start, offset);
                        }
                    }
                }
            }
        }
    }
}
