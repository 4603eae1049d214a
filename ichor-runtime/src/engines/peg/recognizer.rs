//! The interpreter as recovery drives it.

use super::continuations::Continuations;
use super::interpreter::{Registers, Stop};
use super::stack::Snapshot;
use super::{Furthest, Interpreter, Program};
use crate::input::edits::Piece;
use crate::input::failure::Failure;
use crate::input::{Checkpoint, Input, Progress, Recognizer};
use crate::lexer::Cursor;
use crate::plan::{RuleId, TokenKind};
use crate::system::sort::{sort_by_number, sort_distinct};
use alloc::vec::Vec;

/// Without a lexer, how many characters are offered where a class was tried.
const LIKELY_CHARACTERS: usize = 7;
/// How many bytes before the first checkpoint a continuation stays. Without a lexer, a pattern that
/// fails may have looked past a pause.
const MARGIN: u32 = 4096;

/// Until the interpreter first looks past a cursor, nothing in it depends on what stands there.
pub(super) struct PegRecognizer {
    interpreter: Interpreter,
    /// By `Checkpoint`.
    saved: Vec<Saved>,
    continuations: Continuations,
}

struct Saved {
    registers: Registers,
    stack: Snapshot,
    furthest: Furthest,
    reached: Cursor,
}

impl PegRecognizer {
    pub fn new(program: &Program, rule: RuleId) -> Self {
        let mut interpreter = Interpreter::new(program, rule, Cursor::default(), Program::WHOLE);
        interpreter.log.disabled = true;
        let mut recognizer =
            Self { interpreter, saved: Vec::new(), continuations: Continuations::default() };
        recognizer.save();
        recognizer
    }
}

impl<'a> Recognizer<'a> for PegRecognizer {
    fn advance(&mut self, input: &mut Input<'a>, horizon: Cursor, patience: u64) -> Progress {
        let interpreter = &mut self.interpreter;
        if interpreter.reached >= horizon {
            return Progress::Paused(interpreter.reached);
        }
        let watch = &mut interpreter.watch;
        (watch.horizon, watch.patience) = (horizon, patience);
        watch.deadline = watch.steps.saturating_add(patience);
        let checkpoint = &self.saved[0];
        let margin = if input.is_scannerless() { MARGIN } else { MARGIN.min(input.spacing()) };
        let settled = checkpoint.registers.cursor.offset.saturating_sub(margin);
        let is_unbounded = patience == u64::MAX && watch.floor == 0;
        let stop = match is_unbounded && interpreter.furthest.cursor.offset > settled {
            true => self.continuations.run(interpreter, input, settled),
            false => interpreter.run(input),
        };
        match stop {
            Stop::Paused => Progress::Paused(interpreter.registers.cursor),
            Stop::Accepted => Progress::Accepted,
            Stop::Failed | Stop::WentBack | Stop::Refused | Stop::OutOfSteps => {
                Progress::Stuck(interpreter.furthest.cursor)
            }
            Stop::Aborted(failure) => Progress::Aborted(*failure),
        }
    }

    fn failure(&mut self, input: &mut Input<'a>) -> Failure {
        self.interpreter.furthest.failure(input)
    }

    fn viable(&mut self, input: &mut Input<'a>) -> Vec<Piece<'a>> {
        let (plan, remembered) = (input.plan, self.interpreter.furthest.remembered(input));
        if !input.is_scannerless() {
            let furthest = &self.interpreter.furthest;
            let mut kinds = furthest.kinds(Program::of(plan));
            // What a look-ahead wanted is not known, and is mostly a closing bracket.
            if furthest.has_unknown() {
                let all = (0..plan.needs.len()).map(TokenKind::new);
                let closes = |&kind: &TokenKind| {
                    matches!(Piece::token(plan, kind).text, Some(")" | "]" | "}"))
                };
                kinds.extend(all.filter(closes));
                sort_by_number(&mut kinds, |kind| kind.0.into());
                kinds.dedup();
            }
            return kinds
                .into_iter()
                .map(|kind| Piece::token(plan, kind))
                .chain(remembered)
                .collect();
        }
        let (Failure::Unexpected { expected, .. } | Failure::Misplaced { expected, .. }) =
            self.failure(input)
        else {
            return Vec::new();
        };
        let fixed = expected.iter().map(|&leaf| plan.schema.kind(leaf).fixed_text.as_deref());
        let mut texts: Vec<_> = fixed.flatten().collect();
        if texts.len() < expected.len() {
            Piece::characters().take(LIKELY_CHARACTERS).for_each(|text| texts.push(text));
        }
        sort_distinct(&mut texts);
        texts.into_iter().map(Piece::text).chain(remembered).collect()
    }

    /// What is optional is tried before what has to come.
    fn insists_on(&self, input: &Input<'a>, kind: TokenKind) -> bool {
        let last = self.interpreter.furthest.last_set();
        last.is_some_and(|set| Program::of(input.plan).set(set).contains(kind))
    }

    fn steps(&self) -> u64 {
        self.interpreter.watch.steps
    }

    fn save(&mut self) {
        self.continuations.keep_within(self.interpreter.stack.intact());
        self.interpreter.stack.save();
        self.saved.clear();
        self.save_further();
    }

    fn save_further(&mut self) -> Checkpoint {
        let Interpreter { registers, ref mut stack, ref furthest, reached, .. } = self.interpreter;
        let (stack, furthest) = (stack.snapshot(), furthest.clone());
        self.saved.push(Saved { registers, stack, furthest, reached });
        Checkpoint(self.saved.len() - 1)
    }

    /// The memo is cleared, so that a trial takes the same steps however the checkpoint was reached.
    fn restore(&mut self, checkpoint: Checkpoint) {
        let (interpreter, saved) = (&mut self.interpreter, &self.saved[checkpoint.0]);
        interpreter.stack.restore(&saved.stack);
        interpreter.memo.clear();
        interpreter.furthest.set_to(&saved.furthest);
        (interpreter.registers, interpreter.reached) = (saved.registers, saved.reached);
        interpreter.watch.floor = 0;
    }

    fn stay_after(&mut self, offset: u32) {
        self.interpreter.watch.floor = offset;
    }
}
