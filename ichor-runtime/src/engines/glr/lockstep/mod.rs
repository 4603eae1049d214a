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
//! Left recursion runs as a loop, which wraps what has been read so far. It gives up where a call that
//! may be empty or a repetition hides that recursion, and where the readings do not stay few.

mod automaton;
mod ending;
mod machine;
mod prefix;
mod readings;
mod recognizer;
mod step;
mod streaming;

pub(crate) use prefix::read;
pub(crate) use recognizer::recognizer;
pub(crate) use streaming::STREAMING;

use crate::engines::lr::Tables;
use crate::fast::{Mark, Tag, TreeBuilder};
use crate::input::Input;
use crate::input::failure::Failure;
use crate::lexer::Cursor;
use crate::plan::walks::Walks;
use crate::plan::{NameId, RuleId, TokenKind};
use alloc::vec::Vec;
use automaton::Move;
use machine::{GaveUp, Head, Simulation, Turn};
use step::Edit;

/// The most frames in one set of readings.
const MAX_FRAMES: usize = 50_000;

/// The most memory for one automaton.
const MAX_BYTES: usize = 192 << 20;

/// About how many steps on the graph take as long as one call here.
const STEPS_PER_CALL: u64 = 4;

/// Matches the input from `start` on with `rule`, and adds its tree to `tree`. `None` if it gives up.
pub(super) fn parse(
    tables: &Tables,
    input: &mut Input,
    rule: RuleId,
    start: u32,
    tree: &mut TreeBuilder,
) -> Option<Result<(), Failure>> {
    let (machine, head) =
        Simulation::new(tables, rule, &input.options).ok().filter(|_| !tables.glr.plain)?;
    let text = input.text_from(start);
    let moves = Vec::with_capacity(text.len() + 1);
    let mut sweep = Sweep { machine, head, moves, turns: Vec::new() };
    let outcome = sweep.run(&text, true);
    input.work += sweep.machine.automaton.work * STEPS_PER_CALL;
    if let Some(offset) = outcome.ok()? {
        return Some(Err(sweep
            .machine
            .failure(sweep.head, input, Cursor::at(start + offset))
            .ok()?));
    }
    sweep.trace_back();
    sweep.build(&text, start, tree);
    Some(Ok(()))
}

struct Sweep<'a> {
    machine: Simulation<'a>,
    head: Head,
    /// For each terminal, where the links of its move begin; once traced back, its script.
    moves: Vec<u32>,
    /// Each turn, after how many moves came before it.
    turns: Vec<(u32, Turn)>,
}

impl Sweep<'_> {
    /// Takes `source`, and then the end of the input if it `is_whole`. Gives the offset of the first
    /// that no reading takes, if there is one.
    fn run(&mut self, source: &str, is_whole: bool) -> Result<Option<u32>, GaveUp> {
        let mut offset = 0;
        loop {
            offset += self.run_known(&source[offset..]);
            let (next, taken) = (source[offset..].chars().next(), self.moves.len() as u32);
            if next.is_none() && !is_whole {
                return Ok(None);
            }
            let terminal = next.map_or(TokenKind::END, |next| self.machine.tables.classify(next));
            let note = |turn| match turn {
                Turn::Pop(_) => self.turns.push((taken, turn)),
                Turn::Push(_) => self.turns.push((taken + 1, turn)),
            };
            self.machine.taken = taken.into();
            let Some((head, links)) = self.machine.take(self.head, terminal, note)? else {
                return Ok(Some(offset as u32));
            };
            self.head = head;
            self.machine.rewind(head);
            self.moves.push(links);
            let Some(next) = next else { return Ok(None) };
            offset += next.len_utf8();
        }
    }

    /// Takes `text` for as long as its moves are known and need no stack. Gives how much that was.
    fn run_known(&mut self, text: &str) -> usize {
        let (tables, cells) = (self.machine.tables, &*self.machine.automaton.cells);
        let mut row = self.head.row;
        let mut characters = text.char_indices();
        let end = loop {
            let Some((offset, character)) = characters.next() else { break text.len() };
            let cell = cells[row.0 as usize + tables.classify(character).index()];
            let Move::To(next, links) = cell else { break offset };
            self.moves.push(links);
            row = next;
        };
        self.head.row = row;
        end
    }

    /// Follows the one reading that is left back to the start, and puts its scripts in `moves`.
    fn trace_back(&mut self) {
        let links = &*self.machine.automaton.links;
        let (mut reading, mut holes, mut end) = (0, Vec::new(), self.moves.len());
        for &(at, turn) in self.turns.iter().rev().chain(&[(0, Turn::Pop(1))]) {
            for entry in self.moves[at as usize..end].iter_mut().rev() {
                let link = links[(*entry + reading) as usize];
                (*entry, reading) = (link.script, link.source);
            }
            end = at as usize;
            // The readings of a filled context are those of its first hole, then its second, …
            match turn {
                Turn::Push(inner) => reading += holes.pop().unwrap_or(0) * inner,
                Turn::Pop(inner) => {
                    holes.push(reading / inner);
                    reading %= inner;
                }
            }
        }
    }

    /// Makes the edits of the scripts. Nodes that are then still open end with `source`.
    fn build(&self, source: &str, start: u32, tree: &mut TreeBuilder) {
        let mut open: Vec<(Tag, Mark, u32)> = Vec::new();
        // The node that ended last.
        let mut closed = (Tag::plain(Walks::NO_NODE), Mark::default(), 0);
        // The label that it had of its own, as the child of a transparent alternative has.
        let mut own_label = NameId::NONE;
        let close = |tree: &mut TreeBuilder, (tag, first, start): (Tag, Mark, u32), end| {
            if tag.kind != Walks::NO_NODE {
                tree.close_solid(tag, first, start, end);
            }
        };
        let (mut entered, scripts) = (Vec::new(), &*self.machine.automaton.scripts);
        tree.records.reserve_exact(self.moves.iter().map(|&id| scripts[id as usize].1).sum());
        let offsets = source.char_indices().map(|(offset, _)| offset).chain([source.len()]);
        for (offset, &script) in offsets.map(|offset| start + offset as u32).zip(&self.moves) {
            for &edit in &*scripts[script as usize].0 {
                match edit {
                    Edit::Open(tag) => open.push((tag, tree.mark(), offset)),
                    Edit::Close => {
                        closed = open.pop().unwrap_or(closed);
                        let is_transparent = closed.0.kind == Tag::TRANSPARENT.kind;
                        own_label = if is_transparent { tree.last_label() } else { NameId::NONE };
                        close(tree, closed, offset);
                    }
                    Edit::Wrap(tag, label) => {
                        if closed.0.kind != Walks::NO_NODE {
                            tree.label_last(if label == NameId::NONE { own_label } else { label });
                        }
                        open.push((Tag::new(tag.kind, closed.0.label), closed.1, closed.2));
                    }
                    Edit::Enter => entered.push(open.len()),
                    Edit::Leave => {
                        for node in open.drain(entered.pop().unwrap_or(0)..).rev() {
                            close(tree, node, offset);
                        }
                    }
                }
            }
        }
        for node in open.into_iter().rev() {
            if node.0.kind != Tag::TRANSPARENT.kind || node.1 != tree.mark() {
                close(tree, node, start + source.len() as u32);
            }
        }
    }
}
