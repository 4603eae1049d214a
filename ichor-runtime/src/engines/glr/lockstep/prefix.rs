//! The lockstep parser in search of where a rule's match may end.

use super::machine::{Head, Machine};
use crate::engines::lr::{Budget, Tables};
use crate::input::failure::Failure;
use crate::lexer::TokenStream;
use crate::plan::{RuleId, TokenKind};

/// A rule that has been read for as long as it could go on.
pub(crate) struct Prefix<'a> {
    machine: Machine<'a>,
    head: Head,
    /// How far that was.
    pub reached: u32,
    /// The last wanted position at which it could have ended.
    pub end: Option<u32>,
}

impl<'a> Prefix<'a> {
    /// Reads from `start`, on `budget`. `None` if it gives up.
    pub fn read(
        tables: &'a Tables,
        stream: &mut TokenStream,
        (rule, start): (RuleId, u32),
        is_wanted: &dyn Fn(u32) -> bool,
        budget: &mut Budget,
    ) -> Option<Self> {
        let (mut machine, mut head) = Machine::new(tables, rule, &stream.options).ok()?;
        let (mut reached, mut end) = (start, None);
        loop {
            let mut steps = 1;
            if is_wanted(reached) {
                let ended = machine.take(head, TokenKind::END, |_| steps += 1).ok()?;
                end = ended.map(|_| reached).or(end);
            }
            let (token, next) = tables.read(stream, reached);
            let taken = match token.kind {
                TokenKind::END => None,
                terminal => machine.take(head, terminal, |_| steps += 1).ok()?,
            };
            let Some((taken, _)) = taken else { return Some(Self { machine, head, reached, end }) };
            (head, reached) = (taken, next);
            machine.rewind(head);
            machine.taken += 1;
            budget.spend(steps, reached)?;
        }
    }

    /// Why it could not go on.
    pub fn failure(&mut self, stream: &mut TokenStream) -> Option<Failure> {
        self.machine.failure(self.head, stream, self.reached).ok()
    }
}
