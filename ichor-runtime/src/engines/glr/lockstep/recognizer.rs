//! The lockstep parser as recovery runs it: with no tree, and able to go back.

use super::machine::{GaveUp, Head, Simulation};
use crate::engines::glr::driver::GraphDriver;
use crate::engines::lr::{self, Recognizing, Tables};
use crate::input::edits::Piece;
use crate::input::failure::Failure;
use crate::input::{Checkpoint, Input, Progress, Recognizer};
use crate::lexer::Cursor;
use crate::plan::{RuleId, TokenKind};
use alloc::boxed::Box;
use alloc::vec::Vec;

/// About how many steps the other engines take for a character.
const STEPS_PER_CHARACTER: u64 = 4;

/// The recognizer for any tables: in lockstep if they allow that, and else on a graph.
pub(crate) fn recognizer<'a>(
    input: &Input<'a>,
    rule: RuleId,
) -> Option<Box<dyn Recognizer<'a> + 'a>> {
    let graph = Recognizing::new(input, rule)?;
    let Ok((machine, head)) = Simulation::new(Tables::of(input.plan), rule, &input.options) else {
        return Some(Box::new(graph));
    };
    let now = (head, Cursor::default());
    let gave_up = machine.tables.glr.plain;
    Some(Box::new(Lockstep { machine, now, saved: now, graph, gave_up }))
}

struct Lockstep<'a> {
    machine: Simulation<'a>,
    /// The readings, and their position.
    now: (Head, Cursor),
    saved: (Head, Cursor),
    /// What takes over, for good, once the machine gives up.
    graph: Recognizing<'a, GraphDriver<'a>>,
    gave_up: bool,
}

impl<'a> Lockstep<'a> {
    /// Does `job`, unless the graph has taken over or must do so now.
    fn in_lockstep<T>(
        &mut self,
        input: &mut Input<'a>,
        job: impl FnOnce(&mut Self, &mut Input<'a>) -> Result<T, GaveUp>,
    ) -> Option<T> {
        if self.gave_up {
            return None;
        }
        let outcome = job(self, input).ok();
        if outcome.is_none() {
            self.gave_up = true;
            self.graph.advance(input, self.saved.1, u64::MAX);
            self.graph.save();
            self.graph.advance(input, self.now.1, u64::MAX);
        }
        outcome
    }

    fn run(&mut self, input: &mut Input<'a>, horizon: Cursor) -> Result<Progress, GaveUp> {
        while self.now.1 < horizon {
            let (token, next) = self.machine.tables.read(input, self.now.1, |_| false);
            self.machine.taken += 1;
            match self.machine.take(self.now.0, token.kind, |_| {})? {
                None => return Ok(Progress::Stuck(self.now.1)),
                Some(_) if token.kind == TokenKind::END => return Ok(Progress::Accepted),
                Some((head, _)) => self.now = (head, next),
            }
        }
        Ok(Progress::Paused(self.now.1))
    }

    fn expected(&mut self, input: &mut Input<'a>) -> Option<Vec<TokenKind>> {
        self.in_lockstep(input, |this, _| this.machine.expected(this.now.0))
    }
}

impl<'a> Recognizer<'a> for Lockstep<'a> {
    fn advance(&mut self, input: &mut Input<'a>, horizon: Cursor, patience: u64) -> Progress {
        let progress = self.in_lockstep(input, |this, input| this.run(input, horizon));
        progress.unwrap_or_else(|| self.graph.advance(input, horizon, patience))
    }

    fn failure(&mut self, input: &mut Input<'a>) -> Failure {
        let (head, at) = self.now;
        let failure = self.in_lockstep(input, |this, input| this.machine.failure(head, input, at));
        failure.unwrap_or_else(|| self.graph.failure(input))
    }

    fn viable(&mut self, input: &mut Input<'a>) -> Vec<Piece<'a>> {
        match self.expected(input) {
            Some(expected) => lr::viable(input.plan, expected.into_iter()),
            None => self.graph.viable(input),
        }
    }

    fn toward_end(&mut self, input: &Input<'a>) -> Option<Piece<'a>> {
        let tables = self.machine.tables;
        let head = match self.gave_up {
            false => self.now.0,
            // The graph cannot tell, and the plain twin must end an input as the usual parser does.
            true if tables.glr.plain => {
                input.text_from(0).chars().try_fold(self.saved.0, |head, next| {
                    self.machine.taken += 1;
                    Some(self.machine.take(head, tables.classify(next), |_| {}).ok()??.0)
                })?
            }
            true => return None,
        };
        let begins = self.machine.toward_end(head);
        Piece::characters()
            .find(|text| text.chars().all(|it| begins(tables.classify(it))))
            .map(Piece::text)
    }

    fn steps(&self) -> u64 {
        self.machine.taken * STEPS_PER_CHARACTER + self.graph.steps()
    }

    fn save(&mut self) {
        self.saved = self.now;
        self.graph.save();
    }

    fn restore(&mut self, checkpoint: Checkpoint) {
        self.now = self.saved;
        self.machine.rewind(self.now.0);
        self.graph.restore(checkpoint);
    }
}
