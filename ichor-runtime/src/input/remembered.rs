//! The texts that rules remember under their labels, and match again with `$label`.

use super::Input;
use super::edits::Piece;
use crate::Span;
use crate::fast::Lexed;
use crate::lexer::{Cursor, TextId, TextStack};
use crate::plan::{NameId, Need, Token, TokenKind};
use alloc::string::String;

impl<'a> Input<'a> {
    /// `stack` with the text that was taken between two cursors under `label`.
    pub(crate) fn remember(
        &mut self,
        stack: TextStack,
        label: NameId,
        from: Cursor,
        to: Cursor,
    ) -> TextStack {
        let start =
            if from.offset < to.offset { self.next(from).token.span.start } else { to.offset };
        let mut drafted = String::new();
        let text = if self.is_scannerless() && !self.edits.is_empty() {
            self.copy(start, to.offset, &mut drafted);
            &drafted
        } else {
            self.source_text(Span::new(start.min(to.offset), to.offset))
        };
        let stack = self.memory.lexer.modes.texts.set(stack, label.0, text);
        if let Some(id) = self.recall(stack, label) {
            let starts = &mut self.memory.text_starts;
            starts.resize(starts.len().max(id.index() + 1), 0);
            starts[id.index()] = self.edits.source_span(Span::new(start, start)).start;
        }
        stack
    }

    /// What `stack` has under `label`.
    pub(crate) fn recall(&self, stack: TextStack, label: NameId) -> Option<TextId> {
        self.memory.lexer.modes.texts.get(stack, label.0)
    }

    pub(crate) fn remembered_text(&self, id: TextId) -> &str {
        self.memory.lexer.modes.texts.text(id)
    }

    /// The token after `at` if it has this text or, without a lexer, the text itself.
    pub(crate) fn same_text(&mut self, at: Cursor, id: TextId) -> Option<Lexed> {
        if !self.is_scannerless() {
            let next = self.next(at);
            let is_sound = next.token.kind != TokenKind::END && !self.is_lexical_error(next.token);
            let supplied = self.edits.piece_at(next.token.span.start).and_then(|piece| piece.text);
            let text = supplied.unwrap_or_else(|| self.source_text(next.token.span));
            let is_same = text == self.remembered_text(id);
            return (is_sound && is_same).then_some(next);
        }
        let mut end = at.offset;
        for wanted in self.remembered_text(id).chars() {
            end += self.character(end).filter(|&found| found == wanted)?.len_utf8() as u32;
        }
        let token = Token { kind: TokenKind::UNMATCHED, span: Span::new(at.offset, end) };
        Some(Lexed { token, state: at.state })
    }

    /// What a repair supplies where this text is lacking at `at`.
    pub(crate) fn remembered_piece(&self, at: Cursor, id: TextId) -> Option<Piece<'a>> {
        let (before, text) = (self.source_text(Span::new(0, at.offset)), self.remembered_text(id));
        let known = self.memory.text_starts.get(id.index()).map(|&start| start as usize);
        let known =
            known.filter(|&start| before.get(start..).is_some_and(|it| it.starts_with(text)));
        let text =
            known.or_else(|| before.rfind(text)).map(|start| &before[start..start + text.len()]);
        // `$label` takes a token of any kind, so any will do that has no other effect.
        let is_plain = |&kind: &TokenKind| {
            let info = self.plan.vocabulary.kind(kind);
            let is_inert = !info.trivia && info.moves.is_empty() && info.error.is_none();
            is_inert && ![TokenKind::END, TokenKind::UNMATCHED].contains(&kind)
        };
        let kind = match self.is_scannerless() {
            true => TokenKind::UNMATCHED,
            false => (0..self.plan.vocabulary.kinds.len()).map(TokenKind::new).find(is_plain)?,
        };
        Some(Piece { kind, text: Some(text?), need: Need::Always })
    }

    fn source_text(&self, span: Span) -> &'a str {
        &self.source[self.edits.source_span(span).range()]
    }
}
