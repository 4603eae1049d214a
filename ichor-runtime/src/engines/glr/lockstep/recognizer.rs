//! The lockstep parser as recovery runs it: with no tree, and able to go back.

use super::machine::{GaveUp, Head, Machine};
use crate::Options;
use crate::engines::lr::{self, Tables};
use crate::input::failure::Failure;
use crate::lexer::TokenStream;
use crate::plan::{RuleId, TokenKind};
use crate::recovery::{Progress, Resumable};
use alloc::boxed::Box;
use alloc::vec::Vec;

/// About how many steps the other engines take for a character.
const STEPS_PER_CHARACTER: u64 = 4;

/// The recognizer for any tables: in lockstep if they allow that, and else on a graph.
pub(crate) fn recognizer<'a>(
    tables: &'a Tables,
    rule: RuleId,
    options: &Options,
) -> Option<Box<dyn Resumable + 'a>> {
    let graph = lr::Recognizer::new(tables, rule, 0).ok()?;
    let Ok((machine, head)) = Machine::new(tables, rule, options) else {
        return Some(Box::new(graph));
    };
    Some(Box::new(Recognizer { machine, now: (head, 0), saved: (head, 0), graph, gave_up: false }))
}

struct Recognizer<'a> {
    machine: Machine<'a>,
    /// The readings, and their position.
    now: (Head, u32),
    saved: (Head, u32),
    /// What takes over, for good, once the machine gives up.
    graph: lr::Recognizer<'a>,
    gave_up: bool,
}

impl Recognizer<'_> {
    /// Does `job`, unless the graph has taken over or must do so now.
    fn in_lockstep<T>(
        &mut self,
        stream: &mut TokenStream,
        job: impl FnOnce(&mut Self, &mut TokenStream) -> Result<T, GaveUp>,
    ) -> Option<T> {
        if self.gave_up {
            return None;
        }
        let outcome = job(self, stream).ok();
        if outcome.is_none() {
            self.gave_up = true;
            self.graph.advance(stream, self.saved.1, u64::MAX);
            self.graph.save();
            self.graph.advance(stream, self.now.1, u64::MAX);
        }
        outcome
    }

    fn run(&mut self, stream: &mut TokenStream, horizon: u32) -> Result<Progress, GaveUp> {
        while self.now.1 < horizon {
            let (token, next) = self.machine.tables.read(stream, self.now.1);
            self.machine.taken += 1;
            match self.machine.take(self.now.0, token.kind, |_| {})? {
                None => return Ok(Progress::Stuck(self.now.1)),
                Some(_) if token.kind == TokenKind::END => return Ok(Progress::Accepted),
                Some((head, _)) => self.now = (head, next),
            }
        }
        Ok(Progress::Paused)
    }

    fn expected(&mut self, stream: &mut TokenStream) -> Option<Vec<TokenKind>> {
        self.in_lockstep(stream, |this, _| this.machine.expected(this.now.0))
    }
}

impl Resumable for Recognizer<'_> {
    fn advance(&mut self, stream: &mut TokenStream, horizon: u32, patience: u64) -> Progress {
        let progress = self.in_lockstep(stream, |this, stream| this.run(stream, horizon));
        progress.unwrap_or_else(|| self.graph.advance(stream, horizon, patience))
    }

    fn failure(&mut self, stream: &mut TokenStream) -> Failure {
        let (head, offset) = self.now;
        let failure = self.in_lockstep(stream, |this, it| this.machine.failure(head, it, offset));
        failure.unwrap_or_else(|| self.graph.failure(stream))
    }

    fn viable(&mut self, stream: &mut TokenStream) -> Vec<TokenKind> {
        let mut viable = self.expected(stream).unwrap_or_else(|| self.graph.viable(stream));
        viable.retain(|&kind| kind != TokenKind::END);
        viable
    }

    fn steps(&self) -> u64 {
        self.machine.taken * STEPS_PER_CHARACTER + self.graph.steps()
    }

    fn save(&mut self) {
        self.saved = self.now;
        self.graph.save();
    }

    fn restore(&mut self) {
        self.now = self.saved;
        self.machine.rewind(self.now.0);
        self.graph.restore();
    }
}
