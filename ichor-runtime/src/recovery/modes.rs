//! What an edit does to the lexer's modes. One that leaves a mode open may get far, and yet make an
//! error of every later line.

use super::search::{ACCEPTED, Search};
use crate::input::edits::{Edit, Piece};
use crate::lexer::{Cursor, LexerState};
use crate::plan::ModeMove;

/// A mode that stays open for so many bytes after an error is suspected of having lost its end.
pub(super) const LONG_MODE: u32 = 4096;

impl<'a> Search<'_, 'a> {
    /// Whether `edit`, with which the engine gets to `reach`, does so only by opening a mode that
    /// hides what follows. `far` is as far as any edit is tried.
    pub fn hides_text(&mut self, edit: &Edit<'a>, reach: u32, far: u32) -> bool {
        let vocabulary = &self.input.plan.vocabulary;
        let pushes = |piece: &Piece| {
            matches!(vocabulary.kind(piece.kind).moves.first(), Some(ModeMove::Push(_)))
        };
        if reach != ACCEPTED && self.turns_inside_out(edit) {
            return true;
        } else if !edit.pieces.first().is_some_and(pushes) {
            return false;
        }
        // A supplied token has no text to remember, so nothing would end its mode where it should.
        if vocabulary.kind(edit.pieces[0].kind).exports.is_some() {
            return true;
        }
        let (own, from) = (self.input.next_in_source(edit.to()).token, edit.from);
        self.start(edit.clone());
        let piece = self.input.next(from.moved_to(self.input.edits().drafted(from.offset)));
        // After a quote the text is other tokens. After a bracket a long list is believable.
        let is_quote = self.input.next(piece.after()).token.kind != own.kind;
        let inside = Cursor { state: piece.state, ..edit.to() };
        match reach < far {
            true => is_quote || !self.returns_to(edit.resume, inside, reach),
            false => is_quote && !self.returns_to(edit.resume, inside, far),
        }
    }

    /// Whether `edit` makes the lexer take closing quotes for opening ones. Then no later line ends in
    /// the same modes as without it, and most of them end in one mode more.
    fn turns_inside_out(&mut self, edit: &Edit<'a>) -> bool {
        let after = |state, piece: &Piece| self.input.state_after(state, piece.kind);
        let edited = Cursor { state: edit.pieces.iter().fold(edit.resume, after), ..edit.to() };
        if !self.has_modes() || self.advanced(edit.from, edited.offset).state == edited.state {
            return false;
        }
        let rest = (edited.offset..).zip(&self.input.source.as_bytes()[edited.offset as usize..]);
        let (mut plain, mut edited, mut deeper) = (edit.from, edited, 0);
        for (end, _) in rest.take(LONG_MODE as usize).filter(|(_, byte)| **byte == b'\n') {
            (plain, edited) = (self.advanced(plain, end), self.advanced(edited, end));
            if plain.state == edited.state {
                return false;
            }
            let outside = self.input.memory.lexer.modes.after_one(edited.state, ModeMove::Pop);
            deeper += if outside == plain.state { 1 } else { -1 };
        }
        deeper > 0
    }

    /// `at`, moved past the tokens that end by `offset`.
    fn advanced(&mut self, mut at: Cursor, offset: u32) -> Cursor {
        while let Some(next) =
            self.token(at).filter(|next| next.token.span.end <= offset && next.after() != at)
        {
            at = next.after();
        }
        at
    }

    /// Whether the lexer soon gets back to its first state without `edit`, and does not with it.
    pub fn leaves_mode_open(&mut self, edit: &Edit<'a>) -> bool {
        let (first, limit) = (LexerState::default(), edit.skipped.end.saturating_add(LONG_MODE));
        let after = |state, piece: &Piece| self.input.state_after(state, piece.kind);
        let state = edit.pieces.iter().fold(edit.resume, after);
        self.has_modes()
            && !self.returns_to(first, Cursor { state, ..edit.to() }, limit)
            && self.returns_to(first, edit.from, limit)
    }

    /// Whether the states of cursors are stacks of modes.
    pub fn has_modes(&self) -> bool {
        self.input.given.is_none() && !self.input.is_scannerless()
    }

    /// Whether the lexer gets from `at` to `state` before the offset `limit`.
    pub fn returns_to(&mut self, state: LexerState, mut at: Cursor, limit: u32) -> bool {
        while at.state != state {
            let Some(next) = self.token(at).filter(|_| at.offset < limit) else { return false };
            at = next.after();
        }
        true
    }

    /// Whether `edit` leaves fewer modes open than the source does.
    pub fn closes_mode(&mut self, edit: &Edit<'a>) -> bool {
        let skipped = self.token(edit.from).filter(|_| !edit.skipped.is_empty());
        let opened = |kind| {
            let moves = self.input.plan.vocabulary.kind(kind).moves.iter();
            moves.map(|it| if *it == ModeMove::Pop { -1 } else { 1 }).sum::<i32>()
        };
        let supplied: i32 = edit.pieces.iter().map(|piece| opened(piece.kind)).sum();
        supplied < skipped.map_or(0, |skipped| opened(skipped.token.kind))
    }
}
