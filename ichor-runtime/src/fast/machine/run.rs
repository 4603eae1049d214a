//! Sets a machine up, runs a fast path on it, and keeps that within the stack.

use super::{Context, LOOK_AHEAD, Machine, Outcome, Slots, States};
use crate::Options;
use crate::fast::{Column, Entry, FallBack, FastPath, Segment};
use crate::lexer::{self, Cursor, Winner};
use crate::plan::{Engine, Plan, TokenKind};
use crate::system::stack;
use alloc::vec::Vec;

/// Fuel for short inputs, where a grammar's fixed backtracking outweighs their length.
const SPARE_FUEL: isize = 1 << 14;
/// The most stack that generated code gets for input that is too deep for the thread's own.
const DEEP_STACK: usize = 64 << 20;
/// No call takes less of the stack, so a bound on bytes is a bound on depth.
const SMALLEST_FRAME: usize = 8;

/// Makes the caller's frame large enough to count as `CALLS` calls.
#[inline(always)]
pub fn reserve_frames<const CALLS: usize>() {
    let mut room = core::mem::MaybeUninit::<[[u8; SMALLEST_FRAME]; CALLS]>::uninit();
    core::hint::black_box(&mut room);
}

/// What a run has found out, whether or not it matched.
#[derive(Default)]
pub(crate) struct Report {
    pub segments: Vec<Segment>,
    /// The offset after the last byte that it may have depended on.
    pub examined: u32,
    /// The fuel that it has used, if it has run out.
    pub lost_fuel: usize,
}

impl Report {
    /// The report of a run whose tree is not kept.
    pub fn without_records(mut self) -> Self {
        self.segments.iter_mut().for_each(|segment| segment.records = None);
        self
    }
}

impl<'m> Machine<'m> {
    /// A machine at `start` in `source`, which is shorter than 4 GiB.
    #[inline(always)]
    pub(crate) fn new(plan: &'m Plan, source: &'m str, options: &Options, start: Cursor) -> Self {
        let origin = lexer::origin(source, plan.vocabulary.has_trivia);
        let first = (start.offset as usize).max(origin);
        Self {
            plan,
            source,
            root: plan.root,
            tree: Default::default(),
            builds: false,
            memory: Default::default(),
            host: None,
            callbacks: super::ahead::Asking::Now,
            given: None,
            fall_back: None,
            fuel: SPARE_FUEL,
            earned: first,
            reached: first,
            horizon: usize::MAX,
            max_depth: Self::depth_share(plan, options) * 8,
            stack_top: 0,
            stack_floor: 0,
            start,
            origin,
            last_end: start.offset,
            token_end: first as u32,
            token_kind: TokenKind::UNMATCHED,
            states: States { before: start.state, after: start.state },
            previous: None,
            indentation: 0,
            field_ends: super::runs::FieldEnds::new(),
            found: Winner { kind: TokenKind::UNMATCHED, rank: 0 },
            context: Context {
                mode: plan.vocabulary.start_mode,
                column: Column::NONE,
                edge: 0,
                trivia: 0,
                remembered: 0,
                hidden_depth: 0,
            },
            slots: Slots::default(),
            remembered: Vec::new(),
            spacing: options.segment_bytes,
            last_note: 0,
            notes: Default::default(),
        }
    }

    /// A tenth of the depth that a parse may have, less the rules that a fast path knows to skip.
    ///
    /// A fast path takes eight tenths, one more may hide in the matches that it reuses, and the
    /// engine that calls it may have used the last.
    #[inline]
    pub(crate) fn depth_share(plan: &Plan, options: &Options) -> usize {
        /// Without a lexer `glr` runs from the top down, where one call may stand for several of
        /// the levels that the engine counts.
        const LEVELS_PER_CALL: usize = 4;
        let share = (options.max_depth as usize).saturating_sub(plan.schema.rules.len()) / 10;
        match &plan.engine {
            Engine::Lr(tables) if tables.has_conflicts && plan.vocabulary.scannerless => {
                share / LEVELS_PER_CALL
            }
            _ => share,
        }
    }

    /// The most calls that the run may have open.
    #[inline]
    pub fn max_depth(&self) -> usize {
        self.max_depth
    }

    /// The rule that the whole parse has started from.
    #[inline]
    pub fn root(&self) -> crate::plan::RuleId {
        self.root
    }

    /// Keeps the run from depending on the text from `limit` on.
    pub(crate) fn cut_at(&mut self, limit: usize) {
        if limit <= self.source.len() {
            let end = self.source.floor_char_boundary(limit).max(self.token_end());
            self.source = &self.source[..end];
            self.horizon = end.saturating_sub(LOOK_AHEAD);
        }
    }

    /// For a run that is known to end.
    pub(crate) fn allow_any_backtracking(&mut self) {
        self.fuel = isize::MAX / 2;
    }

    /// Matches `entry`, and gives the cursor after it.
    #[inline(always)]
    pub(crate) fn run(
        &mut self,
        fast: &dyn FastPath,
        entry: Entry,
        builds: bool,
    ) -> Result<Cursor, FallBack> {
        self.enter_mode();
        // Copied whole, the context would wait for the narrow writes that have just made it.
        let context = Context { column: self.context.column, ..self.context };
        let (saved, fuel, horizon, reached) = (self.save(0), self.fuel, self.horizon, self.reached);
        let mut outcome = self.run_within(stack::SHARE, fast, entry, builds);
        if self.fall_back == Some(FallBack::Stack) {
            core::hint::cold_path();
            let bytes = self.max_depth.saturating_mul(SMALLEST_FRAME).min(DEEP_STACK);
            // The closure takes copies, because all that it borrowed would be written to memory for every run.
            let m = &mut *self;
            let again = move || {
                m.tree.truncate(saved.mark);
                m.resume(saved);
                // With the first run's `reached`, this one would seem to be reading its text again.
                (m.context, m.fuel, m.horizon, m.reached) = (context, fuel, horizon, reached);
                (m.fall_back, m.earned, m.slots) = (None, m.token_end(), Slots::default());
                m.forget_notes();
                m.run_within(bytes, fast, entry, builds)
            };
            if bytes > stack::SHARE {
                outcome = stack::try_with_bytes(bytes, again).unwrap_or(outcome);
            }
        }
        let (Ok(at) | Err(at)) = outcome;
        self.reach(at.max(self.token_end()));
        match (self.fall_back, outcome) {
            (None, Ok(at)) => Ok(self.cursor(at)),
            (reason, _) => Err(reason.unwrap_or(FallBack::Mismatch)),
        }
    }

    #[inline]
    fn run_within(
        &mut self,
        bytes: usize,
        fast: &dyn FastPath,
        entry: Entry,
        builds: bool,
    ) -> Outcome {
        let bytes = bytes.min(self.max_depth.saturating_mul(SMALLEST_FRAME));
        self.stack_top = stack::here();
        self.stack_floor = self.stack_top.saturating_sub(bytes);
        fast.run(self, entry, builds)
    }

    /// Lexes into `batch`, and gives how many tokens that holds.
    pub(crate) fn lex(
        &mut self,
        fast: &dyn FastPath,
        keeps_trivia: bool,
        batch: &mut [crate::fast::Lexed],
    ) -> usize {
        self.enter_mode();
        let bytes = stack::SHARE.min(self.max_depth.saturating_mul(SMALLEST_FRAME));
        self.stack_floor = stack::here().saturating_sub(bytes);
        fast.lex(self, keeps_trivia, batch)
    }

    /// What the run has found out.
    pub(crate) fn report(&mut self) -> Report {
        let lost_fuel = match self.fall_back {
            Some(FallBack::Backtracking) => {
                let read = self.earned.saturating_sub(self.start.offset as usize);
                read.saturating_mul(super::REREADS).saturating_add_signed(SPARE_FUEL)
            }
            _ => 0,
        };
        Report { segments: self.take_segments(), examined: self.examined(0), lost_fuel }
    }

    /// The offset after the last byte that the run may have depended on, if it is now at `at`.
    #[inline]
    pub(crate) fn examined(&self, at: usize) -> u32 {
        let reached = self.reached.max(self.token_end()).max(at);
        u32::try_from(reached + LOOK_AHEAD).unwrap_or(u32::MAX)
    }

    /// The cursor after the last token that was taken, if the run is now at `at`.
    #[inline]
    pub(super) fn cursor(&self, at: usize) -> Cursor {
        let has_gaps = self.plan.vocabulary.has_trivia || self.given.is_some();
        Cursor {
            offset: if has_gaps { self.last_end } else { at as u32 },
            state: self.states.before,
        }
    }

    /// Gives up if generated code has recursed too far.
    #[inline(always)]
    pub fn check_stack(&mut self, at: usize) -> Result<(), usize> {
        if stack::here() > self.stack_floor {
            Ok(())
        } else {
            Err(self.give_up(FallBack::Stack, at))
        }
    }

    /// For generated code: at least the number of calls that are open.
    #[inline(always)]
    pub fn depth(&self) -> usize {
        self.stack_top.saturating_sub(stack::here()) / SMALLEST_FRAME
    }
}
