//! Finding the next token, and what the machine knows of it.

use super::{Machine, Outcome};
use crate::Span;
use crate::fast::{ByteSet, FallBack, QuickTokens, Words};
use crate::lexer::{Automata, Dfa, LexerState, Match, Winner};
use crate::plan::{ModeId, ModeMove, Pushdown, Token, TokenKind};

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
        let outcome = self.longest_token(at, automata, mode, state);
        match outcome {
            Ok(end) if !automata.pushdowns.is_empty() && end > at => self.complete(end, automata),
            _ => outcome,
        }
    }

    /// Makes the longest of a mode's regular tokens at `start` the next one, for automata that have
    /// no pushdown.
    #[inline(always)]
    pub fn next_regular_token(&mut self, start: usize, dfa: &Dfa, winners: &[Winner]) {
        match self.walk(start, dfa, Dfa::START) {
            Ok((value, end)) if end > start => {
                self.put_token(winners[usize::from(value)].kind.0, end)
            }
            Ok((_, reached)) | Err(reached) => {
                core::hint::cold_path();
                self.set_token(start, Err(reached));
            }
        }
    }

    /// Goes on from a match up to `at` for as long as that is only the beginning of a token.
    #[inline(always)]
    fn complete(&mut self, mut at: usize, automata: &Automata) -> Outcome {
        loop {
            let info = self.plan.vocabulary.kind(self.found.kind);
            if !info.continues {
                return Ok(at);
            }
            self.states.after = self.memory.modes.after(self.states.after, &info.moves);
            self.enter_mode();
            at = match self.longest_token(at, automata, self.context.mode, Dfa::START) {
                Ok(end) if end > at => end,
                Ok(reached) | Err(reached) => return Err(self.give_up(FallBack::Mismatch, reached)),
            };
        }
    }

    #[inline(always)]
    fn longest_token(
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
        match automata.pushdown_at(mode, self.source, at).filter(|_| state == Dfa::START) {
            Some(pushdown)
                if self.reached.max(outcome.err().unwrap_or(0)) >= self.source.len()
                    || pushdown.recursive_first.contains(self.bytes()[at]) =>
            {
                self.pushdown_token(at, pushdown, outcome)
            }
            _ => outcome,
        }
    }

    /// Takes the better of the token that gave `outcome` and those of `pushdown`.
    #[inline(never)]
    fn pushdown_token(&mut self, at: usize, pushdown: &Pushdown, outcome: Outcome) -> Outcome {
        /// How many steps cost as much fuel as a byte that is read again.
        const STEPS_FOR_A_BYTE: usize = 16;
        let best = outcome.map_or(Match::none(at), |end| Match::new(self.found, end));
        // One token may need all the fuel that its text will earn.
        let advance = (self.source.len() - at).saturating_mul(super::REREADS);
        let allowed = advance.saturating_add_signed(self.fuel).saturating_mul(STEPS_FOR_A_BYTE);
        let mut steps = allowed;
        let found = pushdown.challenge(best, self.source, at, &mut steps);
        let (best, reached) = found.map_err(|_| self.give_up(FallBack::Backtracking, at))?;
        self.reach(reached.max(outcome.err().unwrap_or(0)));
        self.spend((allowed - steps) / STEPS_FOR_A_BYTE).then_some(()).ok_or(at)?;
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
            Err(reached) => _ = self.retreat(start, reached),
        }
    }

    /// Takes the winner among the tokens that were tried at `start`.
    #[inline(always)]
    pub fn take_longest(&mut self, best: Match, start: usize) -> Outcome {
        self.found = Winner { kind: best.kind, rank: best.rank };
        if best.end > start && self.fall_back.is_none() { Ok(best.end) } else { Err(start) }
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

    /// Takes the next token. The one after it is still to be lexed.
    #[inline(always)]
    pub fn take_token(&mut self) {
        (self.last_end, self.states.before) = (self.token_end, self.states.after);
    }

    /// Makes the input end after the last token that was taken.
    pub(crate) fn end_input(&mut self) {
        self.reach(self.token_end());
        self.source = &self.source[..self.last_end().max(self.origin)];
        (self.token_end, self.states.after) = (self.source.len() as u32, self.states.before);
        self.given = self.given.map(|given| &given[..self.states.after.index()]);
    }

    /// Without a lexer: makes the character after the last token the next one.
    #[inline(always)]
    pub fn next_character(&mut self, tables: &crate::plan::lr::Tables) -> Token {
        let start = self.token_end();
        let (kind, width) =
            match self.byte(start).and_then(|byte| tables.ascii.get(usize::from(byte))) {
                Some(&kind) => (kind, 1),
                None => (self.source[start..].chars().next())
                    .map_or((TokenKind::END, 0), |next| (tables.classify(next), next.len_utf8())),
            };
        (self.token_kind, self.token_end) = (kind, (start + width) as u32);
        Token { kind, span: Span::new(start as u32, self.token_end) }
    }

    /// Whether the caller's own lexer has made the tokens.
    #[inline(always)]
    pub fn has_given_tokens(&self) -> bool {
        self.given.is_some()
    }

    /// Makes the caller's next token that is not trivia the next one, and gives its start.
    #[inline(never)]
    pub fn next_given_token(&mut self) -> usize {
        self.context.trivia = 0;
        let rest = &self.given.unwrap_or_default()[self.states.after.index()..];
        for token in rest {
            self.states.after.0 += 1;
            if !self.plan.vocabulary.kind(token.kind).trivia {
                (self.token_kind, self.token_end) = (token.kind, token.span.end);
                return token.span.start as usize;
            }
            self.context.trivia |= 1 << (token.kind.0 % 64);
        }
        (self.token_kind, self.token_end) =
            (TokenKind::END, self.source.len().max(self.last_end()) as u32);
        self.token_end()
    }

    /// Keeps the next token, which starts at `start`, for a `@refine` of the one after it.
    #[inline(always)]
    pub fn keep_as_previous(&mut self, start: usize) {
        self.previous = Some(self.token(start));
    }

    /// Makes what the lexer's code found at `start` the next token.
    #[inline(always)]
    pub fn set_token(&mut self, start: usize, outcome: Outcome) {
        (self.token_kind, self.token_end) = match outcome {
            Ok(end) => (self.found.kind, end as u32),
            Err(_) if start == self.source.len() => (TokenKind::END, start as u32),
            Err(reached) => {
                _ = self.retreat(start, reached);
                (TokenKind::UNMATCHED, start as u32)
            }
        };
    }

    /// Makes the token at `start` the next one, if `quick` can tell what it is. `CONSTANT` says that
    /// the compiler can see the table.
    #[inline(always)]
    pub fn quick_token<const CONSTANT: bool>(&mut self, start: usize, quick: &QuickTokens) -> bool {
        let bytes = self.bytes();
        let Some(&byte) = bytes.get(start) else {
            self.put_token(TokenKind::END.0, start);
            return true;
        };
        let (kind, end) = match (quick.kinds[usize::from(byte)], &quick.words) {
            (QuickTokens::WORD, Some(words)) => match words.token::<CONSTANT>(bytes, start) {
                Some(found) => found,
                None => return self.last_word(start, words),
            },
            (QuickTokens::WORD | QuickTokens::OTHER, _) => return false,
            _ if quick.may_go_on(bytes, start) => return false,
            (kind, _) => (TokenKind(kind), start + 1),
        };
        self.put_token(kind.0, end);
        true
    }

    #[inline(always)]
    fn last_word(&mut self, start: usize, words: &Words) -> bool {
        let found = words.last_token(self.bytes(), start);
        found.map(|(kind, end)| self.put_token(kind.0, end)).is_some()
    }

    /// Makes the token at `start` the next one, if `words` can tell what it is. If `SHORT`, it
    /// is quicker, but gives up on a very long word and near the end of the input.
    #[inline(always)]
    pub fn word<const SHORT: bool>(&mut self, start: usize, words: &Words) -> bool {
        let bytes = self.bytes();
        let found =
            if SHORT { words.short_token(bytes, start) } else { words.token::<true>(bytes, start) };
        found.map(|(kind, end)| self.put_token(kind.0, end)).is_some()
            || !SHORT && self.last_word(start, words)
    }

    /// The byte after the next token and at most one space, if the lexer will come to such a byte.
    #[inline(always)]
    pub fn byte_after_token(&self) -> Option<u8> {
        let byte = self.byte(self.token_end()).filter(|_| !self.has_given_tokens())?;
        if byte == b' ' { self.byte(self.token_end() + 1) } else { Some(byte) }
    }

    /// Takes a run of `set`, which is seldom empty if `LONG`. It fails near the end of the input.
    #[inline(always)]
    pub fn run_of<const LONG: bool>(&self, mut at: usize, set: &ByteSet) -> Outcome {
        if !LONG {
            for _ in 0..3 {
                if !set.contains(self.byte(at).ok_or(at)?) {
                    return Ok(at);
                }
                at += 1;
            }
        }
        set.skip_unless_near_end::<true>(self.bytes(), at).ok_or(at)
    }

    /// Makes the next token one of this kind, up to `end`.
    #[inline(always)]
    pub fn put_token(&mut self, kind: u16, end: usize) {
        (self.token_kind, self.token_end) = (TokenKind(kind), end as u32);
    }

    /// Does for the next token, which starts at `start`, all that is not in the lexer's code:
    /// renames it by its text, asks callbacks, moves between modes, and notes it if it is trivia.
    #[inline(never)]
    pub fn apply_token(&mut self, start: usize) {
        let plan = self.plan;
        self.token_kind =
            plan.automata.classify(self.token_kind, &self.source[start..self.token_end()]);
        if !plan.vocabulary.callbacks.is_empty() && self.token_kind != TokenKind::END {
            self.consult(start);
        }
        let info = plan.vocabulary.kind(self.token_kind);
        self.context.trivia |= u64::from(info.trivia) << (self.token_kind.0 % 64);
        if !info.moves.is_empty() {
            let (token, state) = (self.token(start), self.states.after);
            self.states.after = self.memory.modes.after_token(plan, self.source, state, token);
            self.enter_mode();
        }
    }

    /// [`Self::apply_token`] for trivia that do nothing but stand in the gap.
    #[inline(always)]
    pub fn note_trivia(&mut self) {
        self.context.trivia |= 1 << (self.token_kind.0 % 64);
    }

    /// [`Self::apply_token`] for a token that only pushes `mode`.
    #[inline]
    pub fn push_mode(&mut self, mode: ModeId) {
        self.states.after = self.memory.modes.after_one(self.states.after, ModeMove::Push(mode));
        self.context.mode = mode;
    }

    /// [`Self::apply_token`] for a token that only pops a mode.
    #[inline]
    pub fn pop_mode(&mut self) {
        self.states.after = self.memory.modes.after_one(self.states.after, ModeMove::Pop);
        self.enter_mode();
    }

    /// Sets the mode by the lexer's state.
    #[inline]
    pub(super) fn enter_mode(&mut self) {
        let state = if self.given.is_some() { LexerState::default() } else { self.states.after };
        self.context.mode = self.memory.modes.top(state).unwrap_or(self.plan.vocabulary.start_mode);
    }
}
