//! The `@contextual` tokens, which are matched only when an engine asks for them.

use super::Input;
use crate::Span;
use crate::fast::Lexed;
use crate::lexer::Cursor;
use crate::plan::{ContextualToken, Token, TokenKind};

impl Input<'_> {
    /// The longest contextual token after `at` that the engine `can_take`, or else the lexer's own.
    #[inline]
    pub(crate) fn next_for(
        &mut self,
        at: Cursor,
        mut can_take: impl FnMut(TokenKind) -> bool,
    ) -> Lexed {
        let mut best: Option<Lexed> = None;
        for token in self.plan.automata.contextual.iter() {
            let found = self.contextual(at, token, || can_take(token.kind));
            best = found
                .filter(|it| best.is_none_or(|best| best.token.span.end < it.token.span.end))
                .or(best);
        }
        best.inspect(|&best| self.note_taken(at, best)).unwrap_or_else(|| self.next(at))
    }

    /// Notes that an engine has taken a contextual token after `at`, unless an edit is on trial.
    pub(crate) fn note_taken(&mut self, at: Cursor, token: Lexed) {
        let taken = &mut self.contextual_taken;
        let index = taken.partition_point(|it| it.0 < at);
        if !self.edits.is_on_trial() && taken.get(index).is_none_or(|it| it.0 != at) {
            taken.insert(index, (at, token));
        }
    }

    /// [`Self::next`], or the contextual token that an engine has taken in its place.
    pub(crate) fn next_as_taken(&mut self, at: Cursor) -> Lexed {
        match self.contextual_taken.binary_search_by_key(&at, |it| it.0) {
            Ok(index) => self.contextual_taken[index].1,
            Err(_) => self.next(at),
        }
    }

    /// `wanted`, if it matches at the start of the token after `at` and `is_allowed`.
    pub(crate) fn contextual(
        &mut self,
        at: Cursor,
        wanted: &ContextualToken,
        is_allowed: impl FnOnce() -> bool,
    ) -> Option<Lexed> {
        // A repair or the caller's own lexer may have supplied it.
        let next = self.next(at);
        if next.token.kind == wanted.kind {
            return Some(next);
        }
        if self.given.is_some() || next.token.kind == TokenKind::END {
            return None;
        }
        // The text is read from after the edits that only skip, and up to the next.
        let (mut from, mut index) = (at, self.edits.count_before(at.offset));
        while let Some(placed) = self.edits.all().get(index).filter(|placed| from >= placed.from) {
            placed.edit.pieces.is_empty().then_some(())?;
            (from, index) =
                (Cursor { offset: placed.span.end, state: placed.edit.resume }, index + 1);
        }
        let shift = self.edits.shift(index);
        let mut start = from.moved_to(next.token.span.start.max(from.offset).wrapping_add(shift));
        let from = from.moved_to(from.offset.wrapping_add(shift));
        if !self.scanner.may_start(wanted, start.offset as usize) || !is_allowed() {
            return None;
        }
        if from.offset < start.offset && next.state != from.state {
            start.state = self.trivia_in_source(from).1.state;
        }
        self.scanner.inherit(&self.memory.lexer.modes, start.state);
        let end = self.scanner.contextual(wanted, start.offset as usize);
        self.note_read(at.offset, self.scanner.examined);
        let end = end.filter(|_| !self.is_open(self.scanner.examined))? as u32;
        let token = Token { kind: wanted.kind, span: Span::new(start.offset, end) };
        let state = self.memory.lexer.modes.after_token(self.plan, self.source, start.state, token);
        let span = Span::new(start.offset.wrapping_sub(shift), end.wrapping_sub(shift));
        let is_clear = self.edits.all().get(index).is_none_or(|edit| span.end <= edit.from.offset);
        is_clear.then_some(Lexed { token: Token { span, ..token }, state })
    }
}
