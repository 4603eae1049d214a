//! The state of a fast parse, and the small operations that generated code and the VM share.
//!
//! The current offset is not part of it: callers keep that in a register, as `at`. With a lexer,
//! `at` is the start of the next token. Trivia before `at` have always been skipped.

mod ahead;
mod batches;
mod callbacks;
mod contextual;
mod layout;
mod lists;
mod nodes;
mod remembered;
mod reuse;
mod run;
mod runs;
mod tokens;

pub(crate) use ahead::Ahead;
pub use reuse::Visit;
pub(crate) use run::Report;
pub use run::reserve_frames;

use super::{ByteSet, Column, FallBack, Host, Mark, TreeBuilder};
use crate::lexer::{Cursor, Dfa, LexerState, Modes, Winner, class_width};
use crate::plan::{ModeId, Plan, RuleId, Token, TokenKind};
use crate::system::seldom::Seldom;
use crate::text::columns::Columns;
use lists::Notes;
use reuse::Slots;

/// The offset after a match or, after a failure, how far the attempt got.
pub type Outcome = Result<usize, usize>;

/// How far past the offset that it has reached one step may look.
pub(crate) const LOOK_AHEAD: usize = 32;
/// How many times over the input may be read again before the fast path gives up.
const REREADS: usize = 24;

/// What a lexer has worked out about a source, and passes on to the next one.
#[derive(Default)]
pub(crate) struct LexerMemory {
    pub modes: Modes,
    pub columns: Columns,
}

/// The state of a fast parse.
pub struct Machine<'m> {
    plan: &'m Plan,
    /// The source, cut off where the run may not look further.
    source: &'m str,
    /// The rule that the whole parse has started from.
    pub(crate) root: RuleId,
    pub(crate) tree: TreeBuilder,
    /// Whether the run adds to the tree, for generated code that is not compiled once for each answer.
    pub builds: bool,
    pub(crate) memory: LexerMemory,
    pub(crate) host: Option<&'m mut dyn Host>,
    callbacks: ahead::Asking,
    /// The caller's own tokens, trivia included.
    pub(crate) given: Option<&'m [Token]>,

    /// Why the run will fail, whatever it matches from now on.
    fall_back: Option<FallBack>,
    /// What may still be read twice. Once no more can be earned, every rewind fails.
    fuel: isize,
    /// The offset up to which reading has earned fuel.
    earned: usize,
    /// The furthest offset that an abandoned attempt has reached.
    reached: usize,
    /// A result that has reached this offset may depend on where the source was cut.
    horizon: usize,
    /// A depth at which the engine cannot yet be at its limit.
    pub(crate) max_depth: usize,
    /// The addresses between which generated code may use the stack.
    stack_top: usize,
    stack_floor: usize,

    /// Where the run has started.
    start: Cursor,
    origin: usize,
    last_end: u32,
    token_end: u32,
    token_kind: TokenKind,
    states: States,
    /// The token that was lexed last, where a `@refine` may ask for it.
    previous: Option<Token>,
    /// That of the last line, for [`ByteSet::skip_blanks`].
    indentation: u8,
    field_ends: runs::FieldEnds,
    /// What the lexer's code matched last.
    found: Winner,
    /// What only some grammars need to go back to.
    pub context: Context,
    slots: Slots,
    /// The labelled texts that `$label` may recall, up to `Context::remembered`.
    remembered: alloc::vec::Vec<(crate::plan::NameId, crate::Span)>,

    /// How long a list must be before its turns are noted.
    pub(crate) spacing: u32,
    /// The offset of the latest note.
    last_note: usize,
    notes: Seldom<Notes>,
}

/// The lexer's state on both sides of the next token.
#[derive(Clone, Copy, Debug)]
struct States {
    before: LexerState,
    after: LexerState,
}

/// The state that modes, layout, tests for trivia, `@nonassoc` and reuse add.
#[derive(Clone, Copy, Debug)]
pub struct Context {
    /// The lexer's mode after the next token.
    pub mode: ModeId,
    /// The reference column.
    pub column: Column,
    /// A bit for each `@nonassoc` level on the right edge of the last operand.
    pub edge: u32,
    /// The bit `kind % 64` for each kind of trivia before the next token.
    pub trivia: u64,
    /// How many remembered texts count.
    pub remembered: u32,
    /// How much deeper the current match would have nested if it had reused none.
    pub hidden_depth: u32,
}

/// A place to go back to.
///
/// No two neighbours here are neighbours in the machine. They would be copied as one, and a load
/// that spans two recent stores has to wait for both to reach the cache.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Saved {
    at: usize,
    last_end: u32,
    before: LexerState,
    mark: Mark,
    token_end: u32,
    after: LexerState,
    token_kind: TokenKind,
}

impl<'m> Machine<'m> {
    /// The source.
    #[inline(always)]
    pub fn bytes(&self) -> &'m [u8] {
        self.source.as_bytes()
    }

    /// The byte at `at`, or `None` at the end.
    #[inline(always)]
    pub fn byte(&self, at: usize) -> Option<u8> {
        self.bytes().get(at).copied()
    }

    /// Where `@bof` matches.
    #[inline(always)]
    pub fn origin(&self) -> usize {
        self.origin
    }

    /// Whether flex's `^` matches.
    pub fn starts_line(&self, at: usize) -> bool {
        at == self.origin || self.source.as_bytes().get(at.wrapping_sub(1)) == Some(&b'\n')
    }

    /// Takes `text`.
    #[inline(always)]
    pub fn text(&mut self, at: usize, text: &[u8]) -> Outcome {
        let end = at + text.len();
        if text.len() > LOOK_AHEAD {
            self.reach(end);
        }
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
        self.reach(walk.reached);
        (walk.reached == end || self.spend(walk.reached - end)).then_some((value, end)).ok_or(end)
    }

    /// Takes the longest match of a regex, from a state of its automaton.
    pub fn longest(&mut self, at: usize, dfa: &Dfa, state: u16) -> Outcome {
        self.walk(at, dfa, state).map(|(_, end)| end)
    }

    #[inline(always)]
    pub(crate) fn reach(&mut self, offset: usize) {
        self.reached = self.reached.max(offset);
    }

    /// Pays for reading `bytes` again, if it can.
    #[inline(always)]
    pub(crate) fn spend(&mut self, bytes: usize) -> bool {
        self.fuel -= bytes as isize;
        self.fuel >= 0 || self.refuel()
    }

    /// Earns fuel for the text that is new since the last time, or else gives up.
    #[cold]
    #[inline(never)]
    fn refuel(&mut self) -> bool {
        self.reach(self.token_end());
        let new = self.reached.saturating_sub(self.earned);
        self.earned += new;
        self.fuel = self.fuel.saturating_add_unsigned(new.saturating_mul(REREADS));
        if self.fuel < 0 || self.fall_back.is_some() {
            self.give_up(FallBack::Backtracking, 0);
        }
        self.fuel >= 0
    }

    /// Makes the run fail, and gives `at`.
    #[cold]
    pub fn give_up(&mut self, reason: FallBack, at: usize) -> usize {
        self.fall_back.get_or_insert(reason);
        (self.fuel, self.horizon) = (isize::MIN / 2, 0);
        at
    }

    /// The current state, to go back to.
    #[inline(always)]
    pub fn save(&self, at: usize) -> Saved {
        let Self { last_end, token_end, token_kind, states: States { before, after }, .. } = *self;
        Saved { at, mark: self.tree.mark(), last_end, token_end, token_kind, before, after }
    }

    /// Goes back to `saved` from an attempt that got to `reached`, unless that is too much to redo.
    #[inline(always)]
    pub fn rewind(&mut self, saved: Saved, reached: usize) -> Outcome {
        let reached = reached.max(self.token_end as usize);
        // The token at `saved` is not lexed again, however long it is.
        self.slots.reread += reached.saturating_sub(saved.at.max(saved.token_end as usize)) + 1;
        if self.slots.reread > self.slots.next_review || saved.at < self.slots.in_tree_before {
            self.tend_slots(saved.at, reached);
        }
        if saved.at < self.last_note {
            self.forget_after(saved.at);
        }
        self.tree.truncate(saved.mark);
        self.resume(saved);
        self.retreat(saved.at, reached)
    }

    /// Reads on from `saved`, and gives its offset.
    #[inline(always)]
    pub(crate) fn resume(&mut self, saved: Saved) -> usize {
        (self.last_end, self.token_end) = (saved.last_end, saved.token_end);
        (self.token_kind, self.states) =
            (saved.token_kind, States { before: saved.before, after: saved.after });
        saved.at
    }

    /// [`Self::rewind`] for an attempt that changed nothing but the offset.
    #[inline(always)]
    pub fn retreat(&mut self, start: usize, reached: usize) -> Outcome {
        self.reach(reached);
        if self.spend(reached - start + 1) { Ok(start) } else { Err(reached) }
    }
}
