//! The machine as recovery drives it.

use super::columns::Columns;
use super::machine::{Registers, Stop};
use super::{Furthest, Machine, Program};
use crate::input::failure::Failure;
use crate::lexer::TokenStream;
use crate::plan::{RuleId, TokenKind};
use crate::recovery::{Progress, Resumable};
use alloc::vec::Vec;

/// Until the machine first looks at a position, nothing in it depends on what stands there.
pub(crate) struct Recognizer {
    machine: Machine,
    saved: Checkpoint,
}

struct Checkpoint {
    registers: Registers,
    furthest: Furthest,
    reached: u32,
    entries: usize,
    columns: Columns,
}

impl Checkpoint {
    fn of(machine: &mut Machine) -> Self {
        machine.stack.save();
        let Machine { registers, reached, columns, .. } = *machine;
        let (furthest, entries) = (machine.furthest.clone(), machine.memo.len());
        Self { registers, furthest, reached, entries, columns }
    }
}

impl Recognizer {
    pub fn new(program: &Program, rule: RuleId) -> Self {
        let mut machine = Machine::new(program, rule, 0, Program::WHOLE);
        machine.log.disabled = true;
        Self { saved: Checkpoint::of(&mut machine), machine }
    }
}

impl Resumable for Recognizer {
    fn advance(&mut self, stream: &mut TokenStream, horizon: u32, patience: u64) -> Progress {
        let machine = &mut self.machine;
        if machine.reached >= horizon {
            return Progress::Paused;
        }
        (machine.watch.horizon, machine.watch.patience) = (horizon, patience);
        machine.watch.deadline = machine.watch.steps.saturating_add(patience);
        match machine.run(stream) {
            Stop::Paused => Progress::Paused,
            Stop::Accepted => Progress::Accepted,
            Stop::Failed | Stop::Tired => Progress::Stuck(machine.furthest.position),
            Stop::Aborted(failure) => Progress::Aborted(*failure),
        }
    }

    fn failure(&mut self, stream: &mut TokenStream) -> Failure {
        self.machine.furthest.failure(Program::of(stream.plan), stream)
    }

    fn viable(&mut self, stream: &mut TokenStream) -> Vec<TokenKind> {
        let kinds = (0..stream.plan.vocabulary.kinds.len()).map(TokenKind::new);
        kinds
            .filter(|&kind| self.machine.furthest.has_tried(Program::of(stream.plan), kind))
            .collect()
    }

    fn steps(&self) -> u64 {
        self.machine.watch.steps
    }

    fn save(&mut self) {
        self.saved = Checkpoint::of(&mut self.machine);
    }

    fn restore(&mut self) {
        let (machine, saved) = (&mut self.machine, &self.saved);
        machine.stack.restore();
        machine.memo.truncate(saved.entries);
        machine.furthest.clone_from(&saved.furthest);
        (machine.registers, machine.reached) = (saved.registers, saved.reached);
        machine.columns = saved.columns;
    }
}
