//! The texts that rules remember under their labels, and match again with `$label`.

use super::Input;
use crate::Span;
use crate::fast::Lexed;
use crate::lexer::{Cursor, TextId, TextStack};
use crate::plan::{NameId, Token, TokenKind};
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
        self.memory.lexer.modes.texts.set(stack, label.0, text)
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
            let is_same = self.source_text(next.token.span) == self.remembered_text(id);
            return (is_sound && is_same).then_some(next);
        }
        let mut end = at.offset;
        for wanted in self.remembered_text(id).chars() {
            end += self.character(end).filter(|&found| found == wanted)?.len_utf8() as u32;
        }
        let token = Token { kind: TokenKind::UNMATCHED, span: Span::new(at.offset, end) };
        Some(Lexed { token, state: at.state })
    }

    fn source_text(&self, span: Span) -> &'a str {
        &self.source[self.edits.source_span(span).range()]
    }
}
