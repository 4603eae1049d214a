//! Matches the texts that rules and modes remember.
//!
//! A fast path has no memo, so a rule's texts need no ids. They are spans on a plain stack, whose
//! height is part of the context and so is put back with that.

use super::{Machine, Outcome};
use crate::Span;
use crate::plan::{NameId, TokenKind};

impl Machine<'_> {
    /// Remembers under `label` what was taken since `start`, if the run is now at `at`.
    #[inline]
    pub fn remember(&mut self, label: NameId, start: usize, at: usize) {
        let end = self.cursor(at).offset;
        self.remembered.truncate(self.context.remembered as usize);
        self.remembered.push((label, Span::new(end.min(start as u32), end)));
        self.context.remembered += 1;
    }

    /// Takes the text under `label` or, with a lexer, tests that the next token has it.
    #[inline]
    pub fn remembered(&mut self, at: usize, label: NameId) -> Outcome {
        let live = &self.remembered[..self.context.remembered as usize];
        let found = live.iter().rposition(|entry| entry.0 == label);
        let (passed, span) = (live.len() - found.unwrap_or(0), found.map(|index| live[index].1));
        let span = span.filter(|_| self.spend(passed / 8)).ok_or(at)?.range();
        if self.plan.vocabulary.scannerless {
            return self.text(at, &self.bytes()[span]);
        }
        let is_sound = ![TokenKind::END, TokenKind::UNMATCHED].contains(&self.token_kind)
            && self.plan.vocabulary.kind(self.token_kind).error.is_none();
        if is_sound && self.bytes()[at..self.token_end()] == self.bytes()[span] {
            Ok(at)
        } else {
            Err(at)
        }
    }

    /// Takes the text in a slot of the token that pushed the mode.
    #[inline]
    pub fn inherited(&mut self, at: usize, slot: u8) -> Outcome {
        let modes = &self.memory.modes;
        let id = modes.texts.get(modes.inherited(self.states.after), slot.into());
        let text = id.map_or(&[][..], |id| modes.texts.text(id).as_bytes());
        let shared = text.iter().zip(&self.bytes()[at..]).take_while(|(a, b)| a == b).count();
        if shared == text.len() { Ok(at + shared) } else { Err(at + shared) }
    }
}
