//! What the engines of `lr` and `glr` have in common, and the recognizer that recovery runs on it.

use super::{PlainStack, StateId};
use crate::Span;
use crate::input::edits::Piece;
use crate::input::failure::Failure;
use crate::input::{Checkpoint, Input, Progress, Recognizer};
use crate::lexer::Cursor;
use crate::plan::{RuleId, TokenKind};
use alloc::vec::Vec;

/// The steps that a terminal may take, on average.
pub(super) const STEPS_PER_TERMINAL: u64 = 250;
/// For how many terminals one trial may use up all its patience.
const BURSTS: u64 = 16;
/// The steps that may be spent on what could stand at one place, for each terminal.
const PROBE_STEPS: u64 = 2_000;
/// The steps that a parse may take before any terminal has paid for them. Only rules that multiply
/// empty nodes, or a yacc grammar whose conflicts were settled into a loop, need more.
pub(super) const FREE_STEPS: u64 = 1 << 20;

/// Runs tables a terminal at a time. Each `patience` is the most steps for one terminal.
pub(crate) trait Driver<'a>: Sized {
    /// Its state between two terminals.
    type Snapshot;

    /// A driver for `rule` at `cursor`, which builds nothing.
    fn new(input: &Input<'a>, rule: RuleId, cursor: Cursor) -> Result<Self, Failure>;

    /// The stack that holds its cursor, its vertices and its count of steps.
    fn plain(&self) -> &PlainStack<'a>;

    /// Takes the next terminal or some turns of a list, if it can.
    fn shift(&mut self, input: &mut Input, patience: u64) -> bool;

    /// Fails if it has passed a limit with the terminal that it has just `taken`.
    fn check_limits(&mut self, input: &Input, taken: Span) -> Result<(), Failure>;

    /// Gives `found` each state that `terminal` would be shifted to or, if it would be accepted, any.
    fn probe(&mut self, terminal: TokenKind, patience: u64, found: impl FnMut(StateId));

    /// Its state. This and all earlier snapshots stay valid for good.
    fn pin(&mut self) -> Self::Snapshot;

    fn restore(&mut self, snapshot: &Self::Snapshot);

    /// The terminal for [`Recognizer::toward_end`].
    fn toward_end(&mut self) -> Option<TokenKind>;

    fn cursor(&self) -> Cursor {
        self.plain().top.cursor
    }

    /// Steps enough for any one terminal on a stack of this size, unless the grammar is perverse.
    fn ample_patience(&self) -> u64 {
        FREE_STEPS + 16 * self.plain().vertices.len() as u64
    }

    /// Whether `terminal` could come next.
    fn fits(&mut self, terminal: TokenKind, patience: u64) -> bool {
        let mut fits = false;
        self.probe(terminal, patience, |_| fits = true);
        fits
    }

    /// Each terminal that could come next, and a state that it leads to.
    fn possible_shifts(&mut self, patience: u64) -> Vec<(TokenKind, StateId)> {
        let mut shifts = Vec::new();
        for terminal in (0..self.plain().tables.terminals as usize).map(TokenKind::new) {
            self.probe(terminal, patience, |state| shifts.push((terminal, state)));
        }
        shifts
    }

    /// Why the next terminal does not fit.
    fn unexpected(&mut self, input: &mut Input) -> Failure {
        let shifts = self.possible_shifts(self.ample_patience());
        self.plain().tables.unexpected(input, self.cursor(), &shifts)
    }
}

/// A driver and its checkpoints.
pub(crate) struct Recognizing<'a, D: Driver<'a>> {
    driver: D,
    /// By `Checkpoint`.
    saved: Vec<D::Snapshot>,
}

impl<'a, D: Driver<'a>> Recognizing<'a, D> {
    /// A recognizer at the start of the input, unless no parse can start from `rule`.
    pub fn new(input: &Input<'a>, rule: RuleId) -> Option<Self> {
        let mut driver = D::new(input, rule, Cursor::default()).ok()?;
        Some(Self { saved: Vec::from([driver.pin()]), driver })
    }
}

impl<'a, D: Driver<'a>> Recognizer<'a> for Recognizing<'a, D> {
    fn advance(&mut self, input: &mut Input<'a>, horizon: Cursor, patience: u64) -> Progress {
        let driver = &mut self.driver;
        let burst = patience.saturating_mul(BURSTS).min(driver.ample_patience());
        let mut deadline = driver.plain().steps + burst;
        while driver.cursor() < horizon {
            deadline += STEPS_PER_TERMINAL;
            if driver.plain().steps > deadline {
                return Progress::OutOfSteps;
            }
            let (patience, token) =
                (patience.min(driver.ample_patience()), input.next(driver.cursor()).token);
            if driver.shift(input, patience) {
                if let Err(failure) = driver.check_limits(input, token.span) {
                    return Progress::Aborted(failure);
                }
            } else if token.kind == TokenKind::END && driver.fits(TokenKind::END, patience) {
                return Progress::Accepted;
            } else if driver.plain().steps > deadline {
                return Progress::OutOfSteps;
            } else {
                return Progress::Stuck(driver.cursor());
            }
        }
        Progress::Paused(driver.cursor())
    }

    fn failure(&mut self, input: &mut Input<'a>) -> Failure {
        self.driver.unexpected(input)
    }

    fn viable(&mut self, input: &mut Input<'a>) -> Vec<Piece<'a>> {
        let shifts = self.driver.possible_shifts(PROBE_STEPS);
        super::viable(input.plan, shifts.into_iter().map(|shift| shift.0))
    }

    fn toward_end(&mut self, input: &Input<'a>) -> Option<Piece<'a>> {
        super::viable(input.plan, self.driver.toward_end().into_iter()).pop()
    }

    fn steps(&self) -> u64 {
        self.driver.plain().steps
    }

    fn save(&mut self) {
        self.saved.clear();
        self.save_further();
    }

    fn save_further(&mut self) -> Checkpoint {
        self.saved.push(self.driver.pin());
        Checkpoint(self.saved.len() - 1)
    }

    fn restore(&mut self, checkpoint: Checkpoint) {
        self.driver.restore(&self.saved[checkpoint.0]);
    }
}
