//! Recovery's edits, and the way between the offsets of the source and those of the draft.
//!
//! In the draft, a supplied token is one byte wide, so that offsets tell which node it is in. With a
//! lexer, an edit that supplies nothing leaves one byte of trivia.

use super::Input;
use super::failure::Failure;
use crate::Span;
use crate::lexer::{Cursor, LexerState};
use crate::plan::{Need, Plan, TokenKind};
use crate::text::columns::Column;
use alloc::vec::Vec;

/// A token or, without a lexer, some text that an edit can supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece<'a> {
    pub kind: TokenKind,
    /// Its text, if it can have only one.
    pub text: Option<&'a str>,
    pub need: Need,
}

impl<'a> Piece<'a> {
    /// Without a lexer, what is tried where a class was expected: the likeliest first.
    const CHARACTERS: &'static str = "a0\"', \n)]}>;:=.-+*/A1<([{|&!?#$%@^_~`\\\
        bcdefghijklmnopqrstuvwxyzBCDEFGHIJKLMNOPQRSTUVWXYZ23456789\t\r";

    pub fn token(plan: &'a Plan, kind: TokenKind) -> Self {
        let text = plan.schema.kind(plan.vocabulary.kind(kind).leaf).fixed_text.as_deref();
        Self { kind, text, need: plan.needs[kind.index()] }
    }

    pub fn text(text: &'a str) -> Self {
        let need = match text {
            ")" | "]" | "}" | "</" => Need::Always,
            "\"" | "'" | ":" | ";" | "=" | ">" => Need::AsName,
            _ if text.starts_with(char::is_alphanumeric) || text == "," => Need::Sometimes,
            _ => Need::Never,
        };
        Self { kind: TokenKind::UNMATCHED, text: Some(text), need }
    }

    /// The texts of one character, the likeliest to be missing first.
    pub fn characters() -> impl Iterator<Item = &'static str> {
        (0..Self::CHARACTERS.len()).map(|index| &Self::CHARACTERS[index..=index])
    }
}

/// Skips some of the source, and supplies pieces in its place.
#[derive(Clone, Debug)]
pub(crate) struct Edit<'a> {
    /// The place in the source at which an engine meets it.
    pub from: Cursor,
    /// It starts after the trivia at `from`, unless it is empty.
    pub skipped: Span,
    /// The lexer's state after `skipped`. Supplied tokens make their mode moves, and of the skipped
    /// ones only `@error` tokens.
    pub resume: LexerState,
    pub pieces: Vec<Piece<'a>>,
    pub kind: EditKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EditKind {
    /// What is skipped is an error, and each piece is missing.
    Splice,
    /// The one piece stands for what is skipped.
    Replacement,
    /// The next token counts as standing in this column.
    Reindent(Column),
    /// The block that has this column goes on in that of the next token.
    Realign(Column),
}

impl Edit<'_> {
    /// The edit at `from` that does nothing yet.
    pub fn at(from: Cursor) -> Self {
        let skipped = Span::new(from.offset, from.offset);
        Self { from, skipped, resume: from.state, pieces: Vec::new(), kind: EditKind::Splice }
    }

    /// The place in the source after it, but for the mode moves of its pieces.
    pub fn to(&self) -> Cursor {
        Cursor { offset: self.skipped.end, state: self.resume }
    }
}

/// An edit, and where it stands in the draft.
pub(crate) struct Placed<'a> {
    pub edit: Edit<'a>,
    pub from: Cursor,
    /// What takes the place of the skipped text.
    pub span: Span,
}

/// The edits that have been committed, in order, and perhaps one more on trial.
pub(crate) struct Edits<'a> {
    placed: Vec<Placed<'a>>,
    committed: usize,
    /// Whether pieces are text, and not tokens.
    are_text: bool,
}

impl<'a> Edits<'a> {
    pub fn new(are_text: bool) -> Self {
        Self { placed: Vec::new(), committed: 0, are_text }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.placed.is_empty()
    }

    pub fn is_on_trial(&self) -> bool {
        self.placed.len() > self.committed
    }

    pub fn all(&self) -> &[Placed<'a>] {
        &self.placed
    }

    /// The width of `piece` in the draft.
    pub fn width(&self, piece: &Piece) -> u32 {
        piece.text.filter(|_| self.are_text).map_or(1, |text| text.len() as u32)
    }

    /// How many edits end at or before `offset` in the draft.
    #[inline]
    pub fn count_before(&self, offset: u32) -> usize {
        // An engine is mostly at the last edit or past it.
        match self.placed.as_slice() {
            [.., last] if last.span.end <= offset => self.placed.len(),
            [.., previous, _] if previous.span.end <= offset => self.placed.len() - 1,
            all => all.partition_point(|placed| placed.span.end <= offset),
        }
    }

    /// The supplied token that starts at `offset` in the draft.
    pub fn piece_at(&self, offset: u32) -> Option<&Piece<'a>> {
        let placed = self.placed.get(self.count_before(offset))?;
        placed.edit.pieces.get(offset.checked_sub(placed.span.start)? as usize)
    }

    /// What to add to an offset of the draft after the first `count` edits, to get the source's.
    pub fn shift(&self, count: usize) -> u32 {
        let last = self.placed[..count].last();
        last.map_or(0, |last| last.edit.skipped.end.wrapping_sub(last.span.end))
    }

    /// The end of the last committed edit, in the source and in the draft.
    pub fn anchor(&self) -> (u32, u32) {
        let last = self.placed[..self.committed].last();
        last.map_or((0, 0), |last| (last.edit.skipped.end, last.span.end))
    }

    /// Where an offset of the source, from the anchor on, stands if there is no edit on trial.
    pub fn drafted(&self, offset: u32) -> u32 {
        let (source, draft) = self.anchor();
        (offset - source).saturating_add(draft)
    }

    /// The offset in the source at which something of the draft starts, or else ends.
    pub fn source_offset(&self, offset: u32, is_start: bool) -> u32 {
        let before = self.placed.partition_point(|it| it.span.start < offset + u32::from(is_start));
        match self.placed[..before].last() {
            Some(last) if offset == last.span.start && last.edit.kind == EditKind::Replacement => {
                last.edit.skipped.start
            }
            Some(last) => last.edit.skipped.end + offset.saturating_sub(last.span.end),
            None => offset,
        }
    }

    /// The span in the source of a span of the draft.
    pub fn source_span(&self, span: Span) -> Span {
        let end = self.source_offset(span.end, false);
        let start = if span.is_empty() { end } else { self.source_offset(span.start, true) };
        Span::new(start.min(end), end)
    }
}

impl<'a> Input<'a> {
    pub(crate) fn edits(&self) -> &Edits<'a> {
        &self.edits
    }

    /// Puts `edit` on trial, and gives its span in the draft.
    pub(crate) fn try_edit(&mut self, edit: Edit<'a>) -> Span {
        self.end_trial();
        let edits = &mut self.edits;
        let width: u32 = edit.pieces.iter().map(|piece| edits.width(piece)).sum();
        let start = edits.drafted(edit.skipped.start);
        let span = Span::new(start, start.saturating_add(width.max(u32::from(!edits.are_text))));
        let from = edit.from.moved_to(edits.drafted(edit.from.offset));
        edits.placed.push(Placed { edit, from, span });
        span
    }

    /// Drops the edit that is on trial.
    pub(crate) fn end_trial(&mut self) {
        self.edits.placed.truncate(self.edits.committed);
        self.current = None;
    }

    pub(crate) fn commit_edit(&mut self, edit: Edit<'a>) {
        let from = self.edits.drafted(edit.from.offset);
        self.contextual_taken
            .truncate(self.contextual_taken.partition_point(|it| it.0.offset < from));
        self.try_edit(edit);
        self.edits.committed += 1;
    }

    /// Takes back all but the first `count` edits.
    pub(crate) fn keep_edits(&mut self, count: usize) {
        self.edits.committed = self.edits.committed.min(count);
        self.end_trial();
    }

    /// The edit that makes the input end at `from`.
    pub(crate) fn ending_at(&self, from: Cursor) -> Edit<'a> {
        let skipped = Span::new(from.offset, self.source.len() as u32);
        let resume = self.given.map_or(from.state, |given| LexerState::new(given.len()));
        Edit { skipped, resume, ..Edit::at(from) }
    }

    /// Runs `job` on the source as it came.
    pub(super) fn without_edits<T>(&mut self, job: impl FnOnce(&mut Self) -> T) -> T {
        let edits =
            core::mem::replace(&mut self.edits, Edits::new(self.plan.vocabulary.scannerless));
        self.current = None;
        let result = job(self);
        (self.edits, self.current) = (edits, None);
        result
    }

    /// An engine's failure with its place in the source, unless a fault outweighs it.
    pub(crate) fn located(&self, mut failure: Failure) -> Failure {
        if let Some(span) = failure.span() {
            *span = self.edits.source_span(*span);
        }
        self.fault().unwrap_or(failure)
    }
}
