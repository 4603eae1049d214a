//! Finding the next token, and what the machine knows of it.

use super::{Machine, Outcome};
use crate::Span;
use crate::fast::QuickTokens;
use crate::lexer::{Automata, Match, Winner};
use crate::plan::{ModeId, ModeMove, Plan, Pushdown, Token, TokenKind};

impl Machine<'_> {
    /// Takes the longest of a mode's regular tokens, from a state of its automaton, and notes
    /// which it was.
    #[inline(never)]
    pub fn regular_token(
        &mut self,
        at: usize,
        automata: &Automata,
        mode: ModeId,
        state: u16,
    ) -> Outcome {
        let table = &automata.modes[mode.index()];
        let outcome = self.walk(at, automata.dfa(table.regular), state).map(|(value, end)| {
            self.found = table.winners[usize::from(value)];
            end
        });
        match automata.pushdown_at(mode, self.source, at) {
            Some(pushdown) => self.pushdown_token(at, pushdown, outcome),
            None => outcome,
        }
    }

    /// Takes the better of the token that gave `outcome` and those of `pushdown`.
    #[inline(never)]
    fn pushdown_token(&mut self, at: usize, pushdown: &Pushdown, outcome: Outcome) -> Outcome {
        /// How many steps cost as much fuel as a byte that is read again.
        const STEPS_FOR_A_BYTE: usize = 16;
        let best = outcome.map_or(Match::none(at), |end| Match::new(self.found, end));
        let mut steps = (self.fuel.max(0) as usize).saturating_mul(STEPS_FOR_A_BYTE);
        let found = pushdown.challenge(best, self.source, at, &mut steps);
        self.fuel = (steps / STEPS_FOR_A_BYTE) as isize;
        let (best, reached) = found.map_err(|_| self.give_up(at))?;
        self.found = Winner { kind: best.kind, rank: best.rank };
        if best.end > at { Ok(best.end) } else { Err(reached) }
    }

    /// Notes which token has matched.
    #[inline(always)]
    pub fn accept(&mut self, kind: u16, rank: u16) {
        self.found = Winner { kind: TokenKind(kind), rank };
    }

    /// Keeps the better of `best` and a token that was tried at `start`.
    #[inline(always)]
    pub fn challenge(&mut self, best: &mut Match, start: usize, outcome: Outcome) {
        match outcome.map(|end| Match::new(self.found, end)) {
            Ok(found) if found.beats(best) => *best = found,
            Ok(_) => {}
            Err(reached) => self.fuel -= (reached - start) as isize,
        }
    }

    /// Takes the winner among the tokens that were tried at `start`.
    #[inline(always)]
    pub fn crown(&mut self, best: Match, start: usize) -> Outcome {
        self.found = Winner { kind: best.kind, rank: best.rank };
        if best.end > start && self.fuel >= 0 { Ok(best.end) } else { Err(start) }
    }

    /// The kind of the next token.
    #[inline(always)]
    pub fn kind(&self) -> u16 {
        self.token_kind.0
    }

    /// The next token, which starts at `at`.
    #[inline(always)]
    pub fn token(&self, at: usize) -> Token {
        Token { kind: self.token_kind, span: Span::new(at as u32, self.token_end) }
    }

    /// The end of the next token.
    #[inline(always)]
    pub fn token_end(&self) -> usize {
        self.token_end as usize
    }

    /// The end of the last token that was taken.
    #[inline(always)]
    pub fn last_end(&self) -> usize {
        self.last_end as usize
    }

    /// Notes that a token was taken up to `at`, before its trivia are skipped.
    #[inline(always)]
    pub fn end_token(&mut self, at: usize) {
        self.last_end = at as u32;
    }

    /// Makes what the lexer's code found at `start` the next token.
    #[inline(always)]
    pub fn set_token(&mut self, start: usize, outcome: Outcome) {
        (self.token_kind, self.token_end) = match outcome {
            Ok(end) => (self.found.kind, end as u32),
            Err(_) if start == self.source.len() => (TokenKind::END, start as u32),
            Err(_) => (TokenKind::UNMATCHED, self.give_up(start) as u32),
        };
    }

    /// Makes the token at `start` the next one, if `quick` can tell what it is.
    #[inline(always)]
    pub fn quick_token(&mut self, start: usize, quick: &QuickTokens) -> bool {
        let found = match self
            .byte(start)
            .map_or(QuickTokens::OTHER, |byte| quick.kinds[usize::from(byte)])
        {
            QuickTokens::WORD => {
                quick.words.as_ref().and_then(|words| words.token(self.bytes(), start))
            }
            QuickTokens::OTHER => None,
            kind => Some((TokenKind(kind), start + 1)),
        };
        found.map(|(kind, end)| (self.token_kind, self.token_end) = (kind, end as u32)).is_some()
    }

    /// Fills `batch` as [`FastPath::lex`](crate::fast::FastPath::lex) does. `next` lexes one token and gives its start.
    #[inline(always)]
    pub fn fill(
        &mut self,
        batch: &mut [Token],
        is_error: impl Fn(u16) -> bool,
        mut next: impl FnMut(&mut Self) -> usize,
    ) -> usize {
        for (index, slot) in batch.iter_mut().enumerate() {
            let start = next(self);
            *slot = self.token(start);
            if slot.kind <= TokenKind::UNMATCHED || is_error(slot.kind.0) {
                return index + 1;
            }
        }
        batch.len()
    }

    /// Does for the next token, which starts at `start`, all that is not in the lexer's code:
    /// renames it by its text, moves between modes, and notes it if it is trivia.
    pub fn apply_token(&mut self, plan: &Plan, start: usize) {
        self.token_kind =
            plan.automata.classify(self.token_kind, &self.source[start..self.token_end()]);
        let (info, context) = (plan.vocabulary.kind(self.token_kind), &mut self.context);
        context.trivia |= u64::from(info.trivia) << (self.token_kind.0 % 64);
        for &change in info.moves.iter() {
            match change {
                ModeMove::Push(mode) => {
                    self.modes.push((context.mode, context.below));
                    (context.mode, context.below) = (mode, self.modes.len() as u32);
                }
                ModeMove::Pop if context.below == 0 => {}
                ModeMove::Pop => {
                    (context.mode, context.below) = self.modes[context.below as usize - 1]
                }
            }
        }
    }
}
