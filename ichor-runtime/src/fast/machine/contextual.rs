//! Puts a `@contextual` token in place of the one that the lexer has found.

use super::{Machine, Outcome};
use crate::fast::FallBack;
use crate::lexer::{Dfa, Scanner, class_width};
use crate::plan::{ContextualToken, TokenKind};

impl<'m> Machine<'m> {
    /// Makes the contextual token with this index the next one, if it matches at `at`.
    #[inline(never)]
    pub fn contextual(&mut self, at: usize, index: u16) -> Outcome {
        self.try_contextual(at, index, |m, token| m.match_contextual(token, at))
    }

    /// [`Self::contextual`] for a token that `scan` matches.
    #[inline(never)]
    pub fn contextual_by(
        &mut self,
        at: usize,
        index: u16,
        scan: fn(&mut Machine<'_>, usize) -> Outcome,
    ) -> Outcome {
        self.try_contextual(at, index, |m, _| {
            let outcome = scan(m, at);
            m.pay_for_match(at, outcome)
        })
    }

    #[inline(always)]
    fn try_contextual(
        &mut self,
        at: usize,
        index: u16,
        scan: impl FnOnce(&mut Self, &ContextualToken) -> Outcome,
    ) -> Outcome {
        let token = &self.contextual_tokens()[usize::from(index)];
        if self.token_kind != token.kind {
            self.may_start(token, at).then_some(()).ok_or(at)?;
            let end = scan(self, token)?;
            self.replace_token(token.kind, at, end);
        }
        Ok(at)
    }

    #[inline(always)]
    pub(crate) fn contextual_tokens(&self) -> &'m [ContextualToken] {
        &self.plan.automata.contextual
    }

    /// Whether `token` can begin at `at`. The caller's own tokens stay as they are.
    #[inline]
    pub(crate) fn may_start(&self, token: &ContextualToken, at: usize) -> bool {
        self.given.is_none()
            && self.source.get(at..).is_some_and(|rest| class_width(&token.first, rest).is_some())
    }

    /// The end of `token` at `at`.
    pub(crate) fn match_contextual(&mut self, token: &ContextualToken, at: usize) -> Outcome {
        let outcome = match token.regular {
            Some(dfa) => self.longest(at, self.plan.automata.dfa(dfa), Dfa::START),
            None => self.scan(token, at),
        };
        self.pay_for_match(at, outcome)
    }

    /// The match may be passed over, and a failure need not go back to anywhere.
    fn pay_for_match(&mut self, at: usize, outcome: Outcome) -> Outcome {
        let (Ok(reached) | Err(reached)) = outcome;
        self.retreat(at, reached.max(at))?;
        outcome.ok().filter(|&end| end > at).ok_or(at)
    }

    fn scan(&mut self, token: &ContextualToken, at: usize) -> Outcome {
        /// How many of the scanner's steps cost as much fuel as a byte that is read again.
        const STEPS_FOR_A_BYTE: usize = 8;
        let mut scanner = Scanner::new(self.plan, self.source, self.max_depth as u32);
        scanner.inherit(&self.memory.modes, self.states.before);
        let end = scanner.contextual(token, at);
        self.reach(scanner.examined.min(self.source.len()));
        if scanner.past_limit().is_some() {
            return Err(self.give_up(FallBack::Depth, at));
        }
        end.filter(|_| self.spend(scanner.work() / STEPS_FOR_A_BYTE)).ok_or(at)
    }

    /// Makes this the next token, and undoes the mode moves of the one that was.
    pub(crate) fn replace_token(&mut self, kind: TokenKind, start: usize, end: usize) {
        _ = self.retreat(start, self.token_end().max(start));
        (self.token_kind, self.token_end) = (kind, end as u32);
        let (token, modes) = (self.token(start), &mut self.memory.modes);
        self.states.after = modes.after_token(self.plan, self.source, self.states.before, token);
        self.previous = Some(token);
        self.enter_mode();
    }
}
