//! Matches tokens as ANTLR does: by threads that advance together, in order of preference.
//!
//! The compiler runs the threads over all texts at once, to make a mode's [`Dfa`](super::Dfa). A
//! token that names itself has none, and is run on the source. So is one that tests for the end of
//! the input, once the automaton has got there.

use super::{ByteSet, Match, Table, TokenKind, Winner};
use crate::system::maps::NumberMap;
use alloc::vec::Vec;

/// The most steps between two characters, besides one for each instruction.
const MAX_STEPS: usize = 4096;

/// An instruction of a [`Pushdown`]. Numbers are addresses, but for that of `Take`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PushdownOp {
    /// Takes a character of the class with this index.
    Take(u32),
    /// Goes on only at the end of the input.
    End,
    /// Goes on at both, and prefers the first.
    Fork(u32, u32),
    /// Goes on there.
    Jump(u32),
    /// From here on, the thread ends once a preferred thread of its token has matched.
    NonGreedy,
    /// Matches a fragment or another token.
    Call(u32),
    /// Ends a call or, outside any, the token.
    Return,
}

/// A set of characters.
#[derive(Clone, Debug)]
pub struct CharClass {
    /// A bit for each ASCII character.
    pub ascii: u128,
    /// The ranges that reach past ASCII, in order.
    pub wide: Table<(char, char)>,
}

impl CharClass {
    fn contains(&self, character: char) -> bool {
        if character.is_ascii() {
            return self.ascii >> u32::from(character) & 1 == 1;
        }
        let index = self.wide.partition_point(|range| range.1 < character);
        self.wide.get(index).is_some_and(|range| range.0 <= character)
    }
}

/// Some tokens of one mode, as a nondeterministic automaton with a stack.
#[derive(Clone, Debug)]
pub struct Pushdown {
    /// Each token and its address, in the order in which they win ties.
    pub tokens: Table<(Winner, u32)>,
    /// The bytes that they may begin with.
    pub first: ByteSet,
    /// Those of `first` that begin a token which the automaton leaves out.
    pub recursive_first: ByteSet,
    /// The instructions.
    pub code: Table<PushdownOp>,
    /// What `PushdownOp::Take` points into.
    pub classes: Table<CharClass>,
}

/// One way to read the text so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Thread {
    /// An index into `Pushdown::tokens`.
    pub token: u16,
    is_non_greedy: bool,
    /// Its next instruction.
    pub address: u32,
    /// One more than the index of its innermost call in `Simulation::calls`, or 0.
    stack: u32,
}

/// There are too many threads: a token that may be read in several ways nests too deep.
#[derive(Clone, Copy, Debug)]
pub struct TooManyThreads;

/// Advances the threads of a [`Pushdown`].
pub struct Simulation<'a> {
    code: &'a [PushdownOp],
    /// Each call's return address, and the stack under it. Equal stacks have one number.
    calls: Vec<(u32, u32)>,
    stacks: NumberMap<u32>,
    pending: Vec<Thread>,
    /// The threads met since the last character, each with the one before it at its address.
    visited: Vec<(Thread, u32)>,
    /// By address: the last of `visited` there, if that one agrees.
    last_visit: Vec<u32>,
    /// The steps so far.
    pub work: usize,
}

impl<'a> Simulation<'a> {
    /// A simulation that has made no call yet.
    pub fn new(pushdown: &'a Pushdown) -> Self {
        let (calls, stacks, pending, visited) = Default::default();
        let last_visit = alloc::vec![u32::MAX; pushdown.code.len()];
        Self { code: &pushdown.code, calls, stacks, pending, visited, last_visit, work: 0 }
    }

    /// The thread of a token that has taken nothing.
    pub fn start(token: usize, address: u32) -> Thread {
        Thread { token: token as u16, is_non_greedy: false, address, stack: 0 }
    }

    /// Runs each of `threads` until it needs a character or has matched, and puts it in `ready`.
    ///
    /// # Errors
    /// If that takes too many steps.
    pub fn close(
        &mut self,
        threads: &[Thread],
        is_at_end: bool,
        ready: &mut Vec<Thread>,
    ) -> Result<(), TooManyThreads> {
        ready.clear();
        self.visited.clear();
        self.pending.extend(threads.iter().rev());
        let (mut matched, mut token, mut room) = (None, None, 0);
        while let Some(thread) = self.pending.pop() {
            if token.replace(thread.token) != Some(thread.token) {
                room = MAX_STEPS + self.code.len();
                self.visited.clear();
            }
            room = room.checked_sub(1).ok_or(TooManyThreads)?;
            let is_outdone = thread.is_non_greedy && matched == Some(thread.token);
            if is_outdone || !self.visit(thread) {
                continue;
            }
            let (at, next) = (|address| Thread { address, ..thread }, thread.address + 1);
            match self.code[thread.address as usize] {
                PushdownOp::End if is_at_end => self.pending.push(at(next)),
                PushdownOp::Take(_) | PushdownOp::End => ready.push(thread),
                PushdownOp::Fork(first, second) => self.pending.extend([at(second), at(first)]),
                PushdownOp::Jump(to) => self.pending.push(at(to)),
                PushdownOp::NonGreedy => {
                    self.pending.push(Thread { is_non_greedy: true, ..at(next) });
                }
                PushdownOp::Call(to) => {
                    let stack = *self.stacks.get_or_insert_with(&[next, thread.stack], || {
                        self.calls.push((next, thread.stack));
                        self.calls.len() as u32
                    });
                    self.pending.push(Thread { stack, ..at(to) });
                }
                PushdownOp::Return if thread.stack == 0 => {
                    matched = Some(thread.token);
                    ready.push(thread);
                }
                PushdownOp::Return => {
                    let (address, stack) = self.calls[thread.stack as usize - 1];
                    self.pending.push(Thread { stack, ..at(address) });
                }
            }
        }
        Ok(())
    }

    /// Notes `thread`, and tells whether it is new.
    fn visit(&mut self, thread: Thread) -> bool {
        let last = &mut self.last_visit[thread.address as usize];
        let is_current = |visit: &(Thread, u32)| visit.0.address == thread.address;
        let first =
            if self.visited.get(*last as usize).is_some_and(is_current) { *last } else { u32::MAX };
        let mut earlier = first;
        while let Some(&(other, next)) = self.visited.get(earlier as usize) {
            self.work += 1;
            if other == thread {
                return false;
            }
            earlier = next;
        }
        self.work += 1;
        *last = self.visited.len() as u32;
        self.visited.push((thread, first));
        true
    }

    /// The tokens that have matched among `ready` threads, the winner first.
    pub fn matched(&self, ready: &[Thread]) -> impl Iterator<Item = usize> {
        let is_done = |thread: &&Thread| self.code[thread.address as usize] == PushdownOp::Return;
        ready.iter().filter(is_done).map(|thread| thread.token.into())
    }
}

impl Pushdown {
    /// The steps that all matches in `source` may take together.
    pub(crate) fn fuel_for(source: &str) -> usize {
        source.len().saturating_mul(256).saturating_add(1 << 24)
    }

    /// Whether a token may begin at `at`.
    #[inline]
    pub(crate) fn may_start(&self, source: &str, at: usize) -> bool {
        source.as_bytes().get(at).is_some_and(|&byte| self.first.contains(byte))
    }

    /// The token that asks for the end of the input and for nothing else, if there is one.
    pub(crate) fn at_end(&self, mut fuel: usize) -> Option<TokenKind> {
        let (found, _) = self.challenge(Match::none(0), "", 0, &mut fuel).ok()?;
        (found.kind != TokenKind::UNMATCHED).then_some(found.kind)
    }

    /// The better of `best` and the longest token at `at`, and how far the source was read.
    /// It pays for its steps out of `fuel`.
    #[inline(never)]
    pub(crate) fn challenge(
        &self,
        mut best: Match,
        source: &str,
        mut at: usize,
        fuel: &mut usize,
    ) -> Result<(Match, usize), TooManyThreads> {
        let mut simulation = Simulation::new(self);
        let starts = self.tokens.iter().enumerate();
        let mut moved: Vec<_> = starts.map(|(index, it)| Simulation::start(index, it.1)).collect();
        let (mut ready, mut before) = (Vec::new(), Vec::new());
        // The ASCII characters that the same threads would take as took the last one.
        let mut alike = 0u128;
        let found = |token: usize, end| Match::new(self.tokens[token].0, end);
        while !moved.is_empty() {
            simulation.close(&moved, false, &mut ready)?;
            if ready == before {
                let is_alike = |&&byte: &&u8| byte.is_ascii() && alike >> byte & 1 == 1;
                let run = source.as_bytes()[at..].iter().take_while(is_alike).count();
                (at, simulation.work) = (at + run, simulation.work + run);
            }
            *fuel =
                fuel.checked_sub(core::mem::take(&mut simulation.work)).ok_or(TooManyThreads)?;
            let longest = simulation.matched(&ready).next().map(|token| found(token, at));
            best = longest.filter(|it| it.beats(&best)).unwrap_or(best);
            let Some(character) = source[at..].chars().next() else {
                // A token that asks for the end wins over all that only happen to stop there.
                ready.retain(|thread| self.code[thread.address as usize] == PushdownOp::End);
                simulation.close(&ready, true, &mut before)?;
                best = simulation.matched(&before).next().map_or(best, |token| found(token, at));
                break;
            };
            moved.clear();
            alike = u128::MAX;
            for thread in &ready {
                let PushdownOp::Take(class) = self.code[thread.address as usize] else { continue };
                let class = &self.classes[class as usize];
                let takes = class.contains(character);
                alike &= if takes { class.ascii } else { !class.ascii };
                moved.extend(takes.then_some(Thread { address: thread.address + 1, ..*thread }));
            }
            core::mem::swap(&mut ready, &mut before);
            at += character.len_utf8();
        }
        Ok((best, at))
    }
}
