//! The token after a cursor. It is lexed when it is asked for, by the fast path's lexer if that can.

use super::edits::EditKind;
use super::{Input, callbacks, character_token};
use crate::fast::Lexed;
use crate::lexer::{Cursor, LexerState};
use crate::plan::{Token, TokenKind};
use crate::text::columns::{Column, is_line_break};
use crate::{Lexeme, Span};
use alloc::vec::Vec;
use core::ops::Range;

/// How many tokens are lexed at once: after a jump, and at most.
const FIRST_BATCH: usize = 2;
const BATCH: usize = 48;
/// The text that the fast lexer is shown at once: at least, and for each token that is wanted. It has
/// no memo, so this bounds what it can waste.
const BATCH_BYTES: usize = 1024;
const BYTES_PER_TOKEN: usize = 20;
/// The tokens of so many bytes in a row are kept for an engine to come back to.
const SLOTS: usize = 1024;
/// Unmatched text of this length is not looked for twice.
const LONG_UNMATCHED: usize = 64;

/// Tokens of the source that were lexed lately, without their trivia.
#[derive(Default)]
pub(super) struct TokenCache {
    /// Each token with the cursor before it, by the offset of that. Empty until the first is lexed.
    slots: Vec<Option<(Cursor, Lexed)>>,
    /// The last batch.
    batch: Vec<Lexed>,
    /// Text that the fast lexer has read in vain, and that is left to the plain one.
    wasted: Range<u32>,
}

impl<'a> Input<'a> {
    /// The token of the draft after `at` that is not trivia or, without a lexer, the character.
    ///
    /// After the last comes `END`, which is empty and stands at `at`.
    #[inline]
    pub(crate) fn next(&mut self, at: Cursor) -> Lexed {
        match self.current {
            Some((cursor, next)) if cursor == at => next,
            _ if self.reads.is_some() => self.next_and_note(at),
            _ => {
                let next = if self.edits.is_empty() {
                    self.next_in_source(at)
                } else {
                    self.next_in_draft(at)
                };
                self.note_read(at.offset, next.token.span.end as usize + 1);
                self.current = Some((at, next));
                next
            }
        }
    }

    /// [`Self::next`] while reads are followed.
    #[cold]
    fn next_and_note(&mut self, at: Cursor) -> Lexed {
        let (next, examined) = match self.is_scannerless() {
            true => (self.next_in_source(at), at.offset as usize + 1),
            false => self.next_by_plain_lexer(at),
        };
        self.note_read(at.offset, examined);
        let kind = if self.is_open(examined) { TokenKind::UNMATCHED } else { next.token.kind };
        Lexed { token: Token { kind, ..next.token }, ..next }
    }

    /// The token after `at`, and how far the lexer has looked.
    fn next_by_plain_lexer(&mut self, at: Cursor) -> (Lexed, usize) {
        (self.scanner.examined, self.memory.decisions) = Default::default();
        let mut next = self.step(at, None);
        while let Some(trivia) = next.filter(|next| self.is_trivia(next.token)) {
            next = self.step(trivia.after(), None);
        }
        let end = next.map_or(self.source.len() + 1, |next| next.token.span.end as usize);
        let last = Lexed { token: character_token(at.offset, None), state: at.state };
        (next.unwrap_or(last), self.scanner.examined.max(end))
    }

    /// [`Self::next`] without the edits, for a cursor of the source.
    #[inline]
    pub(crate) fn next_in_source(&mut self, at: Cursor) -> Lexed {
        match self.memory.tokens.slots.get(at.offset as usize % SLOTS) {
            Some(&Some((cursor, next))) if cursor == at => next,
            _ if self.is_scannerless() => {
                Lexed { token: self.character_at(at.offset), state: at.state }
            }
            _ => self.lex_into_cache(at),
        }
    }

    #[inline(never)]
    fn lex_into_cache(&mut self, at: Cursor) -> Lexed {
        let mut batch = core::mem::take(&mut self.memory.tokens.batch);
        // After a jump one token may be all that is wanted, so batches grow from there.
        let count = batch.len();
        let previous = batch.pop().filter(|last| last.after() == at);
        batch.clear();
        batch.extend(previous);
        let known = batch.len();
        let count = if known == 0 { FIRST_BATCH } else { BATCH.min(2 * count) };
        self.lex(at, false, count, &mut batch);
        let (cache, mut cursor, first) = (&mut self.memory.tokens, at, batch[known]);
        cache.slots.resize(SLOTS.min(self.source.len() + 1), None);
        for &next in &batch[known..] {
            if let Some(slot) = cache.slots.get_mut(cursor.offset as usize % SLOTS) {
                *slot = Some((cursor, next));
            }
            cursor = next.after();
        }
        cache.batch = batch;
        first
    }

    fn next_in_draft(&mut self, mut at: Cursor) -> Lexed {
        if self.is_scannerless() {
            let token = character_token(at.offset, self.character(at.offset));
            return Lexed { token, state: at.state };
        }
        let (end, mut index) =
            (Span::new(at.offset, at.offset), self.edits.count_before(at.offset));
        while let Some(placed) = self.edits.all().get(index).filter(|placed| at >= placed.from) {
            let taken = at.offset.saturating_sub(placed.span.start);
            let state = if taken == 0 { placed.edit.resume } else { at.state };
            if let Some(piece) = placed.edit.pieces.get(taken as usize) {
                let start = placed.span.start + taken;
                let token = Token { kind: piece.kind, span: Span::new(start, start + 1) };
                return Lexed { token, state: self.state_after(state, token.kind) };
            }
            (at, index) = (Cursor { offset: placed.span.end, state }, index + 1);
        }
        let shift = self.edits.shift(index);
        let Lexed { mut token, state } =
            self.next_in_source(at.moved_to(at.offset.wrapping_add(shift)));
        let Span { start, end: after } = token.span;
        token.span = Span::new(start.wrapping_sub(shift), after.wrapping_sub(shift));
        match self.edits.all().get(index) {
            // Another way of lexing may pass the place of an edit, and cannot take it.
            Some(placed) if token.span.end > placed.from.offset => {
                (token.kind, token.span) = (TokenKind::UNMATCHED, end);
            }
            _ if token.kind == TokenKind::END => token.span = end,
            _ => {}
        }
        Lexed { token, state }
    }

    /// The lexer's state after a supplied token.
    pub(crate) fn state_after(&mut self, state: LexerState, kind: TokenKind) -> LexerState {
        let moves =
            if self.given.is_some() { &[] } else { &*self.plan.vocabulary.kind(kind).moves };
        self.memory.lexer.modes.after(state, moves)
    }

    /// Adds to `tokens` at least one and at most `count` of those after `at` in the source.
    pub(crate) fn lex(
        &mut self,
        at: Cursor,
        keeps_trivia: bool,
        count: usize,
        tokens: &mut Vec<Lexed>,
    ) {
        let (known, end, mut looked) = (tokens.len(), character_token(at.offset, None), 0);
        // Callbacks are asked only about what a parse needs. The fast lexer skips a byte-order mark.
        let skips_mark = keeps_trivia && (at.offset as usize) < self.scanner.origin;
        if !self.has_callbacks()
            && self.given.is_none()
            && !skips_mark
            && !self.memory.tokens.wasted.contains(&at.offset)
        {
            tokens.resize(known + count, Lexed { token: end, state: at.state });
            let mut shown = BATCH_BYTES.max(count * BYTES_PER_TOKEN);
            let (count, examined) = loop {
                let limit = (at.offset as usize).saturating_add(shown);
                let run = self.with_machine(at, |machine, fast| {
                    machine.cut_at(limit);
                    (
                        machine.lex(fast, keeps_trivia, &mut tokens[known..]),
                        machine.report().examined,
                    )
                });
                // A long comment or string is worth a longer look, as the plain lexer is far slower.
                match run.unwrap_or_default() {
                    (0, examined) if examined as usize >= limit && limit < self.source.len() => {
                        shown = shown.saturating_mul(8);
                    }
                    outcome => break outcome,
                }
            };
            tokens.truncate(known + count);
            looked = examined as usize;
            let end = tokens[known..].last().map_or(at.offset, |last| last.token.span.end);
            // A token that the end of the shown text has cut gets its longer look in the next batch.
            let limit = (at.offset as usize).saturating_add(shown);
            let is_cut = looked >= limit && limit < self.source.len();
            if examined.saturating_sub(end) as usize > BATCH_BYTES / 4 && !is_cut {
                self.memory.tokens.wasted = end..examined;
            }
        }
        let previous = tokens.last().map(|last| last.token).filter(|&last| !self.is_trivia(last));
        let mut cursor = at;
        while tokens.len() == known {
            match self.step(cursor, previous) {
                None => tokens.push(Lexed { token: end, state: at.state }),
                Some(next) if keeps_trivia || !self.is_trivia(next.token) => tokens.push(next),
                Some(trivia) => cursor = trivia.after(),
            }
        }
        if let Some(walked) = &self.short_cuts.walked {
            walked.note_read(at.offset, looked.max(self.scanner.examined) as u32);
        }
    }

    fn is_trivia(&self, token: Token) -> bool {
        self.plan.vocabulary.kind(token.kind).trivia
    }

    /// The token at `at` in the source, trivia or not, by the plain lexer.
    pub(crate) fn step(&mut self, at: Cursor, previous: Option<Token>) -> Option<Lexed> {
        if let Some(given) = self.given {
            return Some(Lexed {
                token: *given.get(at.state.index())?,
                state: LexerState(at.state.0 + 1),
            });
        }
        if at.offset as usize >= self.source.len() {
            return None;
        }
        let mode = self.memory.lexer.modes.top(at.state).unwrap_or(self.plan.vocabulary.start_mode);
        self.scanner.inherit(&self.memory.lexer.modes, at.state);
        let token = self.memory.decisions.get(at.offset, mode).unwrap_or_else(|| {
            let found = self.scanner.token(mode, at.offset);
            if self.has_callbacks() && found.kind != TokenKind::BYTE_ORDER_MARK {
                return callbacks::decide(self, mode, found, previous);
            }
            if found.kind == TokenKind::UNMATCHED && found.span.range().len() >= LONG_UNMATCHED {
                self.memory.decisions.insert(mode, found);
            }
            found
        });
        let (token, state) = self.scanner.complete(token, at.state, &mut self.memory.lexer.modes);
        Some(Lexed { token, state })
    }

    /// The trivia after a cursor of the source, and the cursor after them.
    pub(crate) fn trivia_in_source(&mut self, mut at: Cursor) -> (Vec<Token>, Cursor) {
        let mut trivia = Vec::new();
        while let Some(next) = self.step(at, None).filter(|next| self.is_trivia(next.token)) {
            trivia.push(next.token);
            at = next.after();
        }
        (trivia, at)
    }

    /// The trivia after `at` in the draft, with their spans in the source.
    pub(crate) fn trivia(&mut self, at: Cursor) -> Vec<Token> {
        if self.is_scannerless() {
            return Vec::new();
        }
        // The token is decided first, while its callback can be told which came before it.
        self.next(at);
        let index = self.edits.count_before(at.offset);
        let from = at.moved_to(at.offset.wrapping_add(self.edits.shift(index)));
        match self.edits.all().get(index).filter(|placed| at >= placed.from) {
            None => self.trivia_in_source(from).0,
            Some(placed) if at.offset > placed.span.start => Vec::new(),
            Some(placed) => {
                let (to, supplies) = (placed.edit.to(), !placed.edit.pieces.is_empty());
                let skips = !placed.edit.skipped.is_empty();
                let mut trivia = if skips { self.trivia_in_source(from).0 } else { Vec::new() };
                trivia.extend(if supplies { Vec::new() } else { self.trivia_in_source(to).0 });
                trivia
            }
        }
    }

    /// The column of the token after `at`, unless that is the end.
    pub(crate) fn column(&mut self, at: Cursor) -> Option<Column> {
        let token = Some(self.next(at).token).filter(|token| token.kind != TokenKind::END)?;
        let mut offset = self.edits.source_offset(token.span.start, true);
        let placed = self.edits.all().get(self.edits.count_before(at.offset));
        if let Some(placed) = placed.filter(|placed| at == placed.from) {
            let (from, kind) = (placed.edit.from, placed.edit.kind);
            if let EditKind::Reindent(column) = kind {
                return Some(column);
            }
            // What an edit puts first takes the place of the token that was first on that line.
            let original = self.next_in_source(from).token.span.start;
            let between = self.source.as_bytes().get(original as usize..offset as usize);
            if !between.unwrap_or_default().iter().any(|&byte| is_line_break(byte)) {
                offset = original;
            }
        }
        Some(self.column_in_source(offset))
    }

    /// The column that a block has from `at` on, if an edit there changes it from `reference`.
    pub(crate) fn realigned(&mut self, at: Cursor, reference: Column) -> Option<Column> {
        let placed = self.edits.all().get(self.edits.count_before(at.offset))?;
        (at == placed.from && placed.edit.kind == EditKind::Realign(reference))
            .then(|| self.column(at))?
    }

    /// Whether `at` is between two supplied tokens, or in a supplied ending. What stands there fits any column.
    pub(crate) fn is_in_supplied_text(&mut self, at: Cursor) -> bool {
        let edits = self.edits.all();
        let placed = edits.get(self.edits.count_before(at.offset)).or(edits.last());
        if placed.is_some_and(|it| it.span.start < at.offset && at.offset < it.span.end)
            && !self.is_scannerless()
        {
            return true;
        }
        let after = placed.filter(|placed| at >= placed.from).map(|placed| placed.edit.to());
        after.is_some_and(|after| self.next_in_source(after).token.kind == TokenKind::END)
    }

    pub(crate) fn column_in_source(&mut self, offset: u32) -> Column {
        self.memory.lexer.columns.at(self.source.as_bytes(), self.scanner.origin, offset as usize)
    }

    /// A token of the draft, as users see it.
    pub(crate) fn lexeme(&self, token: Token) -> Lexeme<'a> {
        Lexeme::new(
            self.plan,
            self.source,
            Token { span: self.edits.source_span(token.span), ..token },
        )
    }

    /// Whether it is text that no token matches, or an `@error` token.
    pub(crate) fn is_lexical_error(&self, token: Token) -> bool {
        token.kind == TokenKind::UNMATCHED && !self.is_scannerless()
            || self.plan.vocabulary.kind(token.kind).error.is_some()
    }

    /// Forgets what was lexed from `offset` on, since the callbacks may have changed.
    pub(crate) fn forget_from(&mut self, offset: u32) {
        self.memory.tokens.slots.clear();
        self.memory.tokens.batch.clear();
        self.memory.decisions.forget_from(offset);
        self.memory.findings.forget_from(offset);
        self.current = None;
    }
}
