//! Runs an engine over drafts: to the next error, and on trial from just before it.

use super::draft::{Draft, Edit};
use super::pieces::{self, Piece};
use super::{PATIENCE, Progress, Resumable};
use crate::Span;
use crate::engines::{glr, peg};
use crate::input::failure::Failure;
use crate::lexer::TokenStream;
use crate::plan::{Engine, RuleId};
use alloc::boxed::Box;
use alloc::vec::Vec;

/// How many tokens before an error its cause is looked for.
const WINDOW: u32 = 24;
/// How many tokens an edit must let the engine take past the error.
const MIN_PROGRESS: u32 = 3;
/// What a trial costs besides the engine's steps.
const TRIAL_STEPS: u64 = 50;

pub(super) struct Search<'d, 'a> {
    pub draft: Draft<'d, 'a>,
    engine: Box<dyn Resumable + 'a>,
    /// The position of the engine's checkpoint. Nothing before it can be edited.
    pub checkpoint: u32,
    trials: u64,
}

/// A syntax error that the engine has met.
pub(super) struct Error {
    pub position: u32,
    pub failure: Failure,
}

impl<'d, 'a> Search<'d, 'a> {
    /// A search that starts shortly before `first`, if that is a syntax error.
    pub fn new(stream: &'d mut TokenStream<'a>, rule: RuleId, first: &mut Failure) -> Option<Self> {
        let offset = first.syntax_span()?.start;
        let position = match stream.is_scannerless() {
            true => offset,
            false => stream.originals().partition_point(|token| token.span.start < offset) as u32,
        };
        let engine: Box<dyn Resumable> = match &stream.plan.engine {
            Engine::Peg(program) => Box::new(peg::Recognizer::new(program, rule)),
            Engine::Lr(tables) => glr::recognizer(tables, rule, &stream.options)?,
        };
        let mut search = Self { draft: Draft::new(stream), engine, checkpoint: 0, trials: 0 };
        search.draft.apply(&Edit::none(0), u32::MAX);
        search.move_checkpoint(position)?;
        Some(search)
    }

    /// Finds the next error after the committed edits, and moves the checkpoint to just before it.
    pub fn next_error(&mut self) -> Result<Option<Error>, Option<Failure>> {
        self.draft.apply(&Edit::none(self.draft.anchor().0.max(self.checkpoint)), u32::MAX);
        self.engine.restore();
        let (drafted, mut failure) = match self.advance(u32::MAX, u64::MAX) {
            Progress::Accepted | Progress::Paused => return Ok(None),
            Progress::Stuck(at) => {
                (Some(at), self.draft.read(|stream| self.engine.failure(stream)))
            }
            Progress::Tired => return Err(None),
            Progress::Aborted(failure) => (None, failure),
        };
        if let Some(span) = failure.span().filter(|_| self.draft.stream.is_scannerless()) {
            let undrafted = |offset| self.draft.undrafted(offset).unwrap_or(self.draft.anchor().0);
            *span = Span::new(undrafted(span.start), undrafted(span.end));
        }
        let Some(drafted) = drafted else { return Err(Some(failure)) };
        // A look-ahead can fail at its start because of what stands much later.
        let position = self.draft.undrafted(drafted).ok_or(None)?.max(self.checkpoint);
        self.move_checkpoint(position).ok_or(None)?;
        Ok(Some(Error { position, failure }))
    }

    /// The work done so far.
    pub fn steps(&self) -> u64 {
        self.engine.steps() + self.trials * TRIAL_STEPS
    }

    /// The position that the engine gets to with `edit`, as far as `horizon`.
    ///
    /// It is 0 if the edit itself does not fit, and `Edit::END` if the input is accepted.
    pub fn reach(&mut self, edit: &Edit, horizon: u32, patience: u64) -> u32 {
        let end = self.start(edit, horizon).end;
        match self.advance(end.saturating_add(horizon - edit.to), patience) {
            Progress::Paused => horizon,
            Progress::Accepted => Edit::END,
            Progress::Stuck(at) if at >= end => at - end + edit.to,
            _ => 0,
        }
    }

    /// Whether getting to `reach` is enough for an edit that ends at or before `past`.
    pub fn is_enough(&mut self, reach: u32, past: u32) -> bool {
        reach >= self.enough(past) || reach > past && self.draft.original(reach).is_none()
    }

    /// The position that is always enough.
    pub fn enough(&self, past: u32) -> u32 {
        past.saturating_add(MIN_PROGRESS * self.draft.scale())
    }

    /// What could follow `pieces` at `position`, and whether the end could.
    ///
    /// `None` if they do not fit there.
    pub fn probe(
        &mut self,
        position: u32,
        pieces: &[Piece<'a>],
        patience: u64,
    ) -> Option<(Vec<Piece<'a>>, bool)> {
        let end = self.start(&Edit { from: position, to: Edit::END, pieces: pieces.into() }, 0).end;
        let may_end = match self.advance(u32::MAX, patience.max(PATIENCE)) {
            Progress::Accepted => true,
            Progress::Stuck(at) if at == end => false,
            _ => return None,
        };
        let plan = self.draft.stream.plan;
        Some((self.draft.read(|stream| pieces::viable(plan, &mut *self.engine, stream)), may_end))
    }

    /// Commits an edit that only supplies or skips to the end, and moves the checkpoint behind it.
    pub fn commit_at_the_end(&mut self, edit: Edit<'a>) -> Option<()> {
        let end = edit.to;
        self.draft.commit(edit);
        self.move_checkpoint(end)
    }

    fn start(&mut self, edit: &Edit, horizon: u32) -> Span {
        self.trials += 1;
        self.engine.restore();
        self.draft.apply(edit, horizon)
    }

    fn advance(&mut self, horizon: u32, patience: u64) -> Progress {
        self.draft.read(|stream| self.engine.advance(stream, horizon, patience))
    }

    fn move_checkpoint(&mut self, error: u32) -> Option<()> {
        self.checkpoint = self.draft.back(error, WINDOW * self.draft.scale()).max(self.checkpoint);
        self.engine.restore();
        let progress = self.advance(self.draft.drafted(self.checkpoint), u64::MAX);
        matches!(progress, Progress::Paused).then(|| self.engine.save())
    }
}
