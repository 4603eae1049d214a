//! The state of a fast parse, and the small operations that generated code and the VM share.
//!
//! The current offset is not part of it: callers keep that in a register, as `at`. With a lexer,
//! `at` is the start of the next token. Trivia before `at` have always been skipped.

mod nodes;
mod reuse;
mod tokens;

pub use reuse::Visit;

use super::{ByteSet, Mark, TreeBuilder};
use crate::Options;
use crate::lexer::{Dfa, Winner, class_width};
use crate::plan::{ModeId, Plan, TokenKind};
use crate::system::stack;
use alloc::vec::Vec;
use reuse::Slots;

/// The offset after a match or, after a failure, how far the attempt got.
pub type Outcome = Result<usize, usize>;

/// A failure, which is laid out as the unlikely way.
#[inline(always)]
pub fn fail(reached: usize) -> Outcome {
    core::hint::cold_path();
    Err(reached)
}

/// How many times over the input may be read again before the fast path gives up.
const REREADS: usize = 24;
/// Fuel for short inputs, where a grammar's fixed backtracking outweighs their length.
const SPARE_FUEL: usize = 1 << 14;
/// The most stack that generated code gets for input that is too deep for the thread's own.
const DEEP_STACK: usize = 64 << 20;
/// No call takes less of the stack, so a bound on bytes is a bound on depth.
const SMALLEST_FRAME: usize = 8;

/// The state of a fast parse.
pub struct Machine<'s> {
    source: &'s str,
    tree: TreeBuilder,
    /// What may still be read twice. Once it is negative, every rewind fails and so does the parse.
    fuel: isize,
    /// The lowest address that generated code may use.
    stack_floor: usize,
    is_too_deep: bool,
    origin: usize,
    last_end: u32,
    token_end: u32,
    token_kind: TokenKind,
    /// That of the last line, for [`ByteSet::skip_blanks`].
    indentation: u8,
    /// What the lexer's code matched last.
    found: Winner,
    /// What only some grammars need to go back to.
    pub context: Context,
    /// Every mode that was pushed, with the stack under it, so that going back needs no undoing.
    modes: Vec<(ModeId, u32)>,
    slots: Slots,
}

/// The state that modes, layout, tests for trivia, `@nonassoc` and reuse add.
#[derive(Clone, Copy, Debug)]
pub struct Context {
    /// The lexer's mode after the next token.
    pub mode: ModeId,
    /// How many of `Machine::modes` end with the mode below that one.
    below: u32,
    /// The reference column, or 0.
    pub column: u32,
    /// A bit for each `@nonassoc` level on the right edge of the last operand.
    pub edge: u32,
    /// The bit `kind % 64` for each kind of trivia before the next token.
    pub trivia: u64,
    /// How much deeper the current match would have nested if it had reused none.
    hidden_depth: u32,
}

/// A place to go back to.
#[derive(Clone, Copy, Debug)]
pub struct Saved {
    at: usize,
    mark: Mark,
    last_end: u32,
    token_end: u32,
    token_kind: TokenKind,
}

impl<'s> Machine<'s> {
    /// A machine at the start of `source`, which is shorter than 4 GiB.
    #[inline]
    pub fn new(plan: &Plan, source: &'s str, options: &Options) -> Self {
        let origin = super::origin(source, plan.vocabulary.has_trivia);
        let stack_bytes = Self::stack_bytes(plan, options).min(stack::SHARE);
        Self {
            source,
            tree: TreeBuilder::default(),
            fuel: source
                .len()
                .saturating_mul(REREADS)
                .saturating_add(SPARE_FUEL)
                .try_into()
                .unwrap_or(isize::MAX),
            stack_floor: stack::here().saturating_sub(stack_bytes),
            is_too_deep: false,
            origin,
            last_end: 0,
            indentation: 0,
            token_end: origin as u32,
            token_kind: TokenKind::UNMATCHED,
            found: Winner { kind: TokenKind::UNMATCHED, rank: 0 },
            context: Context {
                mode: plan.vocabulary.start_mode,
                below: 0,
                column: 0,
                edge: 0,
                trivia: 0,
                hidden_depth: 0,
            },
            modes: Vec::new(),
            slots: Slots {
                matches: Vec::new(),
                max_hidden_depth: Self::safe_depth(plan, options) / 8,
            },
        }
    }

    /// A depth at which the engine cannot yet be at its limit, though it enters rules that a fast
    /// path knows to skip, and an eighth more may hide in reused matches.
    #[inline]
    pub fn safe_depth(plan: &Plan, options: &Options) -> usize {
        (options.max_depth as usize).saturating_sub(plan.schema.rules.len()) / 9 * 8
    }

    #[inline]
    fn stack_bytes(plan: &Plan, options: &Options) -> usize {
        Self::safe_depth(plan, options).saturating_mul(SMALLEST_FRAME).min(DEEP_STACK)
    }

    /// Runs a `parse` that recurses. If that outgrows its share of the thread's stack, it starts
    /// again on a larger one.
    #[inline(always)]
    pub fn run_recursive(
        plan: &Plan,
        source: &'s str,
        options: &Options,
        tree: &mut TreeBuilder,
        parse: impl Fn(&mut Self) -> Outcome,
    ) -> bool {
        let mut machine = Self::new(plan, source, options);
        machine.run(tree, &parse)
            || machine.is_too_deep
                && Self::new(plan, source, options).run_deep(
                    Self::stack_bytes(plan, options),
                    tree,
                    &parse,
                )
    }

    #[cold]
    fn run_deep(
        mut self,
        bytes: usize,
        tree: &mut TreeBuilder,
        parse: &dyn Fn(&mut Self) -> Outcome,
    ) -> bool {
        let again = || {
            self.stack_floor = stack::here().saturating_sub(bytes);
            tree.truncate(Mark(0));
            self.run(tree, parse)
        };
        bytes > stack::SHARE && stack::try_with_bytes(bytes, again) == Some(true)
    }

    /// Runs `parse` with `tree` as the machine's own, and says whether it matched in good order.
    #[inline(always)]
    pub fn run(
        &mut self,
        tree: &mut TreeBuilder,
        parse: impl FnOnce(&mut Self) -> Outcome,
    ) -> bool {
        core::mem::swap(&mut self.tree, tree);
        let matched = parse(self).is_ok();
        core::mem::swap(&mut self.tree, tree);
        matched && self.fuel >= 0
    }

    /// The source.
    #[inline(always)]
    pub fn bytes(&self) -> &'s [u8] {
        self.source.as_bytes()
    }

    /// The byte at `at`, or `None` at the end.
    #[inline(always)]
    pub fn byte(&self, at: usize) -> Option<u8> {
        self.bytes().get(at).copied()
    }

    /// Where `@bof` matches, and where reading starts.
    #[inline(always)]
    pub fn origin(&self) -> usize {
        self.origin
    }

    /// Takes `text`.
    #[inline(always)]
    pub fn text(&self, at: usize, text: &[u8]) -> Outcome {
        let end = at + text.len();
        if self.bytes().get(at..end) == Some(text) { Ok(end) } else { Err(at) }
    }

    /// The offset after a run of blanks.
    #[inline(always)]
    pub fn skip_blanks(&mut self, at: usize, blanks: &ByteSet) -> usize {
        blanks.skip_blanks(self.source.as_bytes(), at, &mut self.indentation)
    }

    /// Takes the same text as an earlier range holds.
    #[inline]
    pub fn recall(&mut self, at: usize, (start, end): (usize, usize)) -> Outcome {
        self.text(at, &self.bytes()[start..end]).map_err(|at| at + (end - start))
    }

    /// The offset after the character at `at`, which is not ASCII.
    #[inline(always)]
    pub fn after_wide(&self, at: usize) -> usize {
        at + self.byte(at).map_or(0, u8::leading_ones) as usize
    }

    /// Takes a character of the sorted `ranges`.
    pub fn class(&self, at: usize, ranges: &[(char, char)]) -> Outcome {
        self.source
            .get(at..)
            .and_then(|rest| class_width(ranges, rest))
            .map(|width| at + width)
            .ok_or(at)
    }

    /// Takes the longest match of an automaton from `state`, and gives what it accepted with.
    #[inline(always)]
    fn walk(&mut self, at: usize, dfa: &Dfa, state: u16) -> Result<(u16, usize), usize> {
        let walk = dfa.walk(state, self.source, at);
        let (value, end) = walk.accepted.ok_or(walk.reached)?;
        self.spend(walk.reached - end).then_some((value, end)).ok_or(end)
    }

    /// Takes the longest match of a regex, from a state of its automaton.
    pub fn longest(&mut self, at: usize, dfa: &Dfa, state: u16) -> Outcome {
        self.walk(at, dfa, state).map(|(_, end)| end)
    }

    #[inline(always)]
    fn spend(&mut self, bytes: usize) -> bool {
        self.fuel -= bytes as isize;
        self.fuel >= 0
    }

    /// Ends the fast parse.
    #[cold]
    pub fn give_up(&mut self, at: usize) -> usize {
        self.fuel = isize::MIN / 2;
        at
    }

    /// Gives up if generated code has recursed too far.
    #[inline(always)]
    pub fn check_stack(&mut self, at: usize) -> Result<(), usize> {
        if stack::here() > self.stack_floor {
            return Ok(());
        }
        self.is_too_deep = true;
        Err(self.give_up(at))
    }

    /// For generated code: a number that grows by at least one with each call.
    #[inline(always)]
    pub fn depth(&self) -> usize {
        !stack::here() / SMALLEST_FRAME
    }

    /// The current state, to go back to.
    #[inline(always)]
    pub fn save(&self, at: usize) -> Saved {
        let Self { last_end, token_end, token_kind, .. } = *self;
        Saved { at, mark: self.tree.mark(), last_end, token_end, token_kind }
    }

    /// Goes back to `saved` from an attempt that got to `reached`, unless that is too much to redo.
    #[inline(always)]
    pub fn rewind(&mut self, saved: Saved, reached: usize) -> Outcome {
        let reached = reached.max(self.token_end as usize);
        if !self.slots.matches.is_empty() {
            self.set_aside(saved.at);
        }
        self.tree.truncate(saved.mark);
        self.resume(saved);
        self.retreat(saved.at, reached)
    }

    /// Reads on from `saved`, and gives its offset.
    #[inline(always)]
    fn resume(&mut self, saved: Saved) -> usize {
        (self.last_end, self.token_end, self.token_kind) =
            (saved.last_end, saved.token_end, saved.token_kind);
        saved.at
    }

    /// [`Self::rewind`] for an attempt that changed nothing but the offset.
    #[inline(always)]
    pub fn retreat(&mut self, start: usize, reached: usize) -> Outcome {
        if self.spend(reached - start + 1) { Ok(start) } else { Err(reached) }
    }

    fn column(&mut self, at: usize) -> u32 {
        let line = self.bytes()[self.origin..at].iter().rev().take_while(|&&byte| byte != b'\n');
        let column = line.filter(|&&byte| byte & 0xc0 != 0x80).count() + 1;
        // Long lines are read again for each test. The next rewind notices if that is too much.
        if self.spend(column / 8) { column as u32 } else { 0 }
    }

    /// Tests `@samecol`.
    pub fn at_same_column(&mut self, at: usize) -> bool {
        self.column(at) == self.context.column.max(1)
    }

    /// Tests `@indent`, sets the new reference column, and gives the old one.
    pub fn indent(&mut self, at: usize) -> Option<u32> {
        let column = self.column(at);
        (column > self.context.column).then(|| core::mem::replace(&mut self.context.column, column))
    }
}
