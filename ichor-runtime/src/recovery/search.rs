//! Runs an engine over drafts: to the next error, and on trial from just before it.
//!
//! Cursors and offsets are the source's, unless they are called *drafted*.

use super::{PATIENCE, exactly};
use crate::fast::Lexed;
use crate::input::edits::{Edit, Piece};
use crate::input::failure::Failure;
use crate::input::{Checkpoint, Input, Progress, Recognizer};
use crate::lexer::{Cursor, LexerState};
use crate::plan::TokenKind;
use crate::system::sort::sort_by_number;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::iter::successors;

/// An edit that takes the engine this many bytes past the error is chosen at once.
pub(super) const FAR: u32 = 1 << 15;

/// The offsets that an edit is first tried up to, and then if it gets there.
#[derive(Clone, Copy)]
pub(super) struct Horizons {
    pub near: u32,
    pub far: u32,
}

/// How many tokens before an error its cause is looked for, if they lie within so many bytes.
const WINDOW: usize = 24;
const WINDOW_BYTES: u32 = 768;
/// The fewest tokens in a window, and the most bytes to which it grows to hold them past a long comment.
const LEAST_WINDOW: usize = 6;
const LONGEST_WINDOW: u32 = 1 << 15;
/// How many tokens an edit must let the engine take past the error.
const MIN_PROGRESS: usize = 3;
/// What a trial costs besides the engine's steps.
const TRIAL_STEPS: u64 = 50;
/// How many bytes before its edit a trial may read again: one that stays near, and one that goes far.
const NEAR_REREADING: u32 = 256;
const FAR_REREADING: u32 = 4096;
/// The patience of a trial that goes far. Only a perverse grammar uses it up.
const FAR_PATIENCE: u64 = 1 << 20;
/// How many bytes of such a trial count as a step.
const BYTES_PER_STEP: u64 = 8;
/// The reach of an edit with which the input is accepted.
pub(super) const ACCEPTED: u32 = u32::MAX;

pub(super) struct Search<'s, 'a> {
    pub input: &'s mut Input<'a>,
    engine: Box<dyn Recognizer<'a> + 'a>,
    /// The drafted place of the engine's checkpoint. Nothing before it can be edited.
    checkpoint: Cursor,
    /// The engine's further checkpoints, with their drafted places: one for each place of a window.
    further: Vec<(Cursor, Checkpoint)>,
    /// The steps of trials that the engine has not counted.
    overhead: u64,
    /// The engine's steps on trials that go far. Those count their bytes instead, so that no result
    /// depends on which segments were known.
    uncounted: u64,
}

/// A syntax error that the engine has met.
pub(super) struct Error {
    /// The places at which an edit may be made, in order. The last is that of the error.
    pub window: Vec<Cursor>,
    pub failure: Failure,
}

impl Error {
    pub fn cursor(&self) -> Cursor {
        self.window[self.window.len() - 1]
    }
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(input: &'s mut Input<'a>) -> Option<Self> {
        let engine = input.engine.recognizer(input, input.root)?;
        Some(Self {
            input,
            engine,
            checkpoint: Cursor::default(),
            overhead: 0,
            uncounted: 0,
            further: Vec::new(),
        })
    }

    /// Moves the checkpoint toward an error that is known to stand at `offset`, if that can be done.
    pub fn approach(&mut self, offset: u32) {
        self.move_checkpoint_before(offset, 2 * WINDOW_BYTES, 0);
    }

    /// Takes back all but the first `count` edits, and starts again from the beginning of the input.
    pub fn restart_after(&mut self, count: usize) -> Option<()> {
        self.engine = self.input.engine.recognizer(self.input, self.input.root)?;
        self.input.keep_edits(count);
        (self.checkpoint, self.uncounted) = (Cursor::default(), 0);
        self.further.clear();
        Some(())
    }

    /// Moves the checkpoint to so many `bytes` before `at` or else to the last edit, and gives its
    /// drafted place.
    pub fn approach_from(&mut self, at: Cursor, bytes: u32) -> Option<Cursor> {
        self.input.end_trial();
        let edits = self.input.edits();
        self.move_checkpoint_before(edits.drafted(at.offset), bytes, edits.anchor().1)
    }

    /// As [`Self::approach_from`], and gives the places from there through `error`.
    pub fn places_before(&mut self, at: Cursor, bytes: u32, error: Cursor) -> Option<Vec<Cursor>> {
        let first = self.approach_from(at, bytes)?;
        let end = error.moved_to(self.input.edits().drafted(error.offset));
        let shift = error.offset.wrapping_sub(end.offset);
        let places = self.walk(first, end, false)?.into_iter().chain([end]);
        Some(places.map(|at| at.moved_to(at.offset.wrapping_add(shift))).collect())
    }

    /// Moves the checkpoint to so many `bytes` before the drafted `offset`, but not before `anchor`.
    /// It stays further back if a long comment or string would leave only a few tokens between.
    fn move_checkpoint_before(
        &mut self,
        offset: u32,
        mut bytes: u32,
        anchor: u32,
    ) -> Option<Cursor> {
        loop {
            let horizon = Cursor::at(offset.saturating_sub(bytes).max(anchor)).max(self.checkpoint);
            let Progress::Paused(at) = self.run(horizon) else { return None };
            let is_furthest =
                horizon.offset <= anchor.max(self.checkpoint.offset) || bytes == LONGEST_WINDOW;
            if is_furthest
                || self.places_from(at).nth(LEAST_WINDOW).is_some_and(|at| at.offset <= offset)
            {
                return self.save_checkpoint(at, horizon);
            }
            bytes = (4 * bytes).clamp(32, LONGEST_WINDOW);
        }
    }

    /// Finds the next error after the committed edits, and sets checkpoints in its window.
    ///
    /// `Err` means that the engine cannot go on, and holds the reason if that is worth an error.
    pub fn next_error(&mut self) -> Result<Option<Error>, Option<Failure>> {
        self.input.end_trial();
        let (stuck, failure) = match self.run(Cursor::END) {
            Progress::Accepted | Progress::Paused(_) => return Ok(None),
            Progress::Stuck(at) => (at, self.engine.failure(self.input)),
            Progress::OutOfSteps => return Err(None),
            Progress::Aborted(failure) => return Err(Some(self.input.located(failure))),
        };
        let failure = self.input.located(failure);
        if self.input.fault().is_some() {
            return Err(Some(failure));
        }
        let anchor = self.input.edits().anchor().1;
        // A look-ahead can fail at its start because of what stands much later.
        let stuck = (stuck.offset >= anchor).then_some(stuck.max(self.checkpoint)).ok_or(None)?;
        let window = self.window(stuck, anchor).ok_or(None)?;
        let shift = self.input.edits().anchor().0.wrapping_sub(anchor);
        let window = window.iter().map(|at| at.moved_to(at.offset.wrapping_add(shift))).collect();
        Ok(Some(Error { window, failure }))
    }

    /// The drafted places that lead up to `stuck`, from the offset `anchor` on.
    fn window(&mut self, stuck: Cursor, anchor: u32) -> Option<Vec<Cursor>> {
        let length = self.scale(WINDOW);
        let bytes = if self.input.is_scannerless() { length as u32 } else { WINDOW_BYTES };
        let mut at = self.move_checkpoint_before(stuck.offset, bytes, anchor)?;
        let places = Vec::from_iter(self.places_from(at).take_while(|&at| at < stuck));
        if let Some(first @ 1..) = places.len().checked_sub(length) {
            at = self.move_checkpoint(Cursor::at(places[first].offset))?;
        }
        let mut window = self.walk(at, stuck, true)?;
        window.drain(..window.len().saturating_sub(length));
        window.push(stuck.max(self.checkpoint));
        Some(window)
    }

    /// The drafted places from the checkpoint `at` up to `end`, through which it takes the engine. If it
    /// `saves`, each is a further checkpoint.
    fn walk(&mut self, mut at: Cursor, end: Cursor, saves: bool) -> Option<Vec<Cursor>> {
        let mut places = Vec::new();
        while at < end {
            places.push(at);
            // Which tokens there are may depend on the parser, so the engine is asked for each.
            let horizon = Cursor { state: LexerState(at.state.0 + 1), ..at };
            at = match self.engine.advance(self.input, horizon, u64::MAX) {
                // A pattern that has failed may have looked past a pause, so there none is saved.
                Progress::Paused(next) if next > at && !self.input.is_scannerless() => {
                    if saves {
                        self.further.push((next, self.engine.save_further()));
                    }
                    next
                }
                Progress::Paused(_) => self.read_to(at, horizon)?,
                _ => break,
            };
        }
        Some(places)
    }

    /// The drafted `at`, and the place after each later token.
    fn places_from(&mut self, at: Cursor) -> impl Iterator<Item = Cursor> {
        successors(Some(at), |&at| Some(self.input.next(at).after()).filter(|&next| next > at))
    }

    /// The first drafted place from `horizon` on that the tokens after `at` lead to.
    fn read_to(&mut self, mut at: Cursor, horizon: Cursor) -> Option<Cursor> {
        while at < horizon {
            at = Some(self.input.next(at).after()).filter(|&next| next > at)?;
        }
        Some(at)
    }

    /// Makes the engine's first pause for the drafted `horizon` its checkpoint, and gives the first
    /// place that can then be edited.
    fn move_checkpoint(&mut self, horizon: Cursor) -> Option<Cursor> {
        let horizon = horizon.max(self.checkpoint);
        let Progress::Paused(at) = self.run(horizon) else { return None };
        self.save_checkpoint(at, horizon)
    }

    /// Makes the pause `at` the checkpoint, and gives the first place from `horizon` on that can be edited.
    fn save_checkpoint(&mut self, at: Cursor, horizon: Cursor) -> Option<Cursor> {
        // The engine pauses before a pattern or a callback that runs past the horizon.
        self.checkpoint = self.read_to(at, horizon)?;
        self.engine.save();
        self.further.clear();
        self.input.short_cuts.limit = 0;
        Some(self.checkpoint)
    }

    /// Runs the engine up to the drafted `horizon`, from before the last edit.
    fn run(&mut self, horizon: Cursor) -> Progress {
        let last = self.input.edits().all().last().map_or(Cursor::default(), |last| last.from);
        let checkpoint = self.checkpoint_before(last);
        exactly(self.input, horizon.offset, |input| {
            self.engine.restore(checkpoint);
            with_stuck_offset(self.engine.advance(input, horizon, u64::MAX))
        })
    }

    /// The last checkpoint at which the engine has not looked past the drafted `at`.
    fn checkpoint_before(&self, at: Cursor) -> Checkpoint {
        let earlier =
            self.further.iter().rfind(|(place, _)| place.offset < at.offset || *place == at);
        earlier.map_or(Checkpoint::FIRST, |&(_, checkpoint)| checkpoint)
    }

    /// Runs the edit on trial up to the drafted `horizon`, with short cuts that may pass it.
    fn run_far(&mut self, from: Cursor, horizon: Cursor) -> Progress {
        if self.input.engine.recognizes_slowly(self.input.plan) {
            return self.engine.advance(self.input, horizon, PATIENCE * 32);
        }
        let (checkpoint, steps) = (self.checkpoint_before(from), self.engine.steps());
        let progress = exactly(self.input, u32::MAX, |input| {
            input.short_cuts.horizon = horizon.offset;
            self.engine.restore(checkpoint);
            self.engine.stay_after(from.offset.saturating_sub(FAR_REREADING));
            with_stuck_offset(self.engine.advance(input, horizon, FAR_PATIENCE))
        });
        let reached = if let Progress::Stuck(at) = progress { at } else { horizon };
        let bytes = u64::from(reached.offset.saturating_sub(from.offset));
        self.overhead += bytes / BYTES_PER_STEP;
        self.uncounted += self.engine.steps() - steps;
        progress
    }

    /// The work done so far. Only a difference between two calls in one search means anything.
    pub fn steps(&self) -> u64 {
        self.engine.steps() - self.uncounted + self.overhead
    }

    /// The token or character after `at`, unless that is the end.
    pub fn token(&mut self, at: Cursor) -> Option<Lexed> {
        Some(self.input.next_in_source(at)).filter(|next| next.token.kind != TokenKind::END)
    }

    /// How many of the units that an engine reads count as so many tokens.
    pub fn scale(&self, tokens: usize) -> usize {
        if self.input.is_scannerless() { 2 * tokens } else { tokens }
    }

    /// The offset so many tokens after `at`, or one past any if the input ends sooner.
    pub fn offset_after(&mut self, at: Cursor, tokens: usize) -> u32 {
        let after = (0..self.scale(tokens)).try_fold(at, |at, _| Some(self.token(at)?.after()));
        after.map_or(ACCEPTED - 1, |after| after.offset.max(at.offset + 1))
    }

    /// The offset that the engine gets to with `edit`, as far as `horizon`.
    ///
    /// It is 0 if the edit itself does not fit. A trial that `goes_far` may take short cuts.
    pub fn reach(&mut self, edit: &Edit<'a>, horizon: u32, goes_far: bool) -> u32 {
        let (end, after) = (self.start(edit.clone()), edit.skipped.end);
        let drafted = Cursor::at(end.saturating_add(horizon.saturating_sub(after).max(1)));
        let progress = if goes_far {
            self.run_far(edit.from.moved_to(self.input.edits().drafted(edit.from.offset)), drafted)
        } else {
            self.engine.advance(self.input, drafted, PATIENCE)
        };
        match progress {
            Progress::Paused(_) => horizon,
            Progress::Accepted => ACCEPTED,
            Progress::Stuck(at) if at.offset >= end => at.offset - end + after,
            _ => 0,
        }
    }

    /// The offset that is always far enough for an edit that ends at or before `past`.
    pub fn enough(&mut self, past: Cursor) -> u32 {
        self.offset_after(past, MIN_PROGRESS)
    }

    /// Whether getting to `reach` is far enough for an edit that ends at or before `past`.
    pub fn is_enough(&mut self, reach: u32, past: Cursor) -> bool {
        if reach <= past.offset || reach >= self.enough(past) {
            return reach > past.offset;
        }
        let mut at = past;
        while let Some(next) = self.token(at).filter(|next| next.token.span.end <= reach) {
            at = next.after();
        }
        self.token(at).is_none()
    }

    /// What could follow `pieces` at `at`, the most needed first, and whether the end could. `None`
    /// if they do not fit.
    pub fn probe(
        &mut self,
        at: Cursor,
        pieces: &[Piece<'a>],
        patience: u64,
    ) -> Option<(Vec<Piece<'a>>, bool)> {
        let start = self.input.edits().drafted(at.offset);
        let width: u32 = pieces.iter().map(|piece| self.input.edits().width(piece)).sum();
        self.start(Edit { pieces: pieces.into(), ..self.input.ending_at(at) });
        let may_end = match self.engine.advance(self.input, Cursor::END, patience.max(PATIENCE)) {
            Progress::Accepted => true,
            Progress::Stuck(stuck) if stuck.offset == start + width => false,
            _ => return None,
        };
        let mut viable = self.engine.viable(self.input);
        sort_by_number(&mut viable, |piece| {
            (!self.engine.insists_on(self.input, piece.kind)).into()
        });
        Some((viable, may_end))
    }

    /// After a [`Self::probe`] that fits: the piece with which the shortest ending goes on, if the
    /// engine can tell.
    pub fn toward_end(&mut self) -> Option<Piece<'a>> {
        self.engine.toward_end(self.input)
    }

    /// After a [`Self::probe`] that fits: whether `piece` is among the last that the engine has tried.
    pub fn insists_on(&self, piece: &Piece) -> bool {
        self.engine.insists_on(self.input, piece.kind)
    }

    /// What could stand at `at`, in the column of the token that does.
    pub fn viable(&mut self, at: Cursor) -> Vec<Piece<'a>> {
        if self.input.is_scannerless() {
            return self.probe(at, &[], PATIENCE).unwrap_or_default().0;
        }
        // The end of the input has no column, and would hide what a test of layout guards.
        let pieces = Vec::from([Piece::token(self.input.plan, TokenKind::UNMATCHED)]);
        let end = self.start(Edit { pieces, ..Edit::at(at) });
        match self.engine.advance(self.input, Cursor::END, PATIENCE) {
            Progress::Stuck(stuck) if stuck.offset == end - 1 => self.engine.viable(self.input),
            _ => Vec::new(),
        }
    }

    /// Commits an edit that ends the input, moves the checkpoint behind it, and gives that place.
    pub fn commit_at_the_end(&mut self, edit: Edit<'a>) -> Option<Cursor> {
        self.input.commit_edit(edit);
        let (source, draft) = self.input.edits().anchor();
        Some(self.move_checkpoint(Cursor::at(draft))?.moved_to(source))
    }

    /// Puts `edit` on trial, and gives its drafted end.
    pub fn start(&mut self, edit: Edit<'a>) -> u32 {
        self.overhead += TRIAL_STEPS;
        let from = edit.from.moved_to(self.input.edits().drafted(edit.from.offset));
        self.engine.restore(self.checkpoint_before(from));
        self.engine
            .stay_after(from.offset.saturating_sub(NEAR_REREADING).min(self.checkpoint.offset));
        self.input.short_cuts.limit = 0;
        self.input.try_edit(edit).end
    }

    /// The edit that skips the token after `at`, unless that is the end.
    pub fn deletion(&mut self, at: Cursor) -> Option<Edit<'a>> {
        let next = self.token(at)?;
        // An `@error` token's moves are the grammar's own way out of a mode, so they are made.
        let is_foreseen = self.input.plan.vocabulary.kind(next.token.kind).error.is_some();
        let resume = match is_foreseen || self.input.given.is_some() || self.input.is_scannerless()
        {
            true => next.state,
            false => self.input.trivia_in_source(at).1.state,
        };
        Some(Edit { skipped: next.token.span, resume, ..Edit::at(at) })
    }
}

/// `progress` as [`exactly`] wants it.
fn with_stuck_offset(progress: Progress) -> (Progress, Option<u32>) {
    let offset = if let Progress::Stuck(at) = progress { Some(at.offset) } else { None };
    (progress, offset)
}
