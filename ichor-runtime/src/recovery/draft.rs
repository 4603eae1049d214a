//! The input with the edits made so far, and one more on trial.
//!
//! Positions are those of the input as it came, unless they are called *drafted*.

use super::pieces::Piece;
use crate::Span;
use crate::lexer::TokenStream;
use crate::plan::{Token, TokenKind};
use alloc::string::String;
use alloc::vec::Vec;

/// Without a lexer, how much text past its horizon a trial gets to see.
const MARGIN: usize = 1024;

/// Skips the input between two positions, and supplies pieces in its place.
#[derive(Clone, Debug)]
pub(super) struct Edit<'a> {
    pub from: u32,
    pub to: u32,
    pub pieces: Vec<Piece<'a>>,
}

impl Edit<'_> {
    /// As `to`: all the rest of the input.
    pub const END: u32 = u32::MAX;

    pub fn none(at: u32) -> Self {
        Self { from: at, to: at, pieces: Vec::new() }
    }

    /// Whether one token stands in for one other, whose span it then has.
    pub fn is_replacement(&self) -> bool {
        self.pieces.len() == 1 && self.to == self.from + 1
    }
}

pub(super) struct Draft<'d, 'a> {
    /// Its `tokens` are the draft, if there is a lexer.
    pub stream: &'d mut TokenStream<'a>,
    /// If there is none, this is.
    text: String,
    /// The edits that have been committed, each with the drafted positions of its pieces.
    pub edits: Vec<(Edit<'a>, Span)>,
    /// The drafted position up to which no trial has changed anything.
    clean: u32,
}

impl<'d, 'a> Draft<'d, 'a> {
    pub fn new(stream: &'d mut TokenStream<'a>) -> Self {
        stream.restart_for_edits();
        Self { stream, text: String::new(), edits: Vec::new(), clean: 0 }
    }

    /// The position after the last committed edit, and the same drafted.
    pub fn anchor(&self) -> (u32, u32) {
        self.edits.last().map_or((0, 0), |(edit, pieces)| (edit.to, pieces.end))
    }

    /// Where a position from the anchor on stands in the draft.
    pub fn drafted(&self, position: u32) -> u32 {
        let (anchor, drafted) = self.anchor();
        position - anchor + drafted
    }

    /// The other way round.
    pub fn undrafted(&self, position: u32) -> Option<u32> {
        let (anchor, drafted) = self.anchor();
        Some(position.checked_sub(drafted)? + anchor)
    }

    /// The token or character at a position, unless that is the end.
    pub fn original(&mut self, position: u32) -> Option<Token> {
        if self.stream.is_scannerless() {
            Some(self.stream.character_at(position)).filter(|token| token.kind != TokenKind::END)
        } else {
            self.stream.original(position)
        }
    }

    /// The position after `position`, unless that is the end.
    pub fn next(&mut self, position: u32) -> Option<u32> {
        self.original(position).map(|token| self.stream.after(position, token))
    }

    /// The position `count` before `position`, or a little more, but not before the anchor.
    pub fn back(&self, position: u32, count: u32) -> u32 {
        let back = position.saturating_sub(count).max(self.anchor().0);
        if self.stream.is_scannerless() {
            self.stream.source.floor_char_boundary(back as usize) as u32
        } else {
            back
        }
    }

    /// How many positions count as one token when distances are compared.
    pub fn scale(&self) -> u32 {
        if self.stream.is_scannerless() { 2 } else { 1 }
    }

    /// The text between two positions that have been lexed. If they are equal, right after a token.
    pub fn span(&self, from: u32, to: u32) -> Span {
        if self.stream.is_scannerless() {
            return Span::new(from, to);
        }
        let tokens = self.stream.originals();
        let end = to.checked_sub(1).map_or(0, |last| tokens[last as usize].span.end);
        Span::new(if from < to { tokens[from as usize].span.start } else { end }, end)
    }

    /// Puts `edit` on trial, to be read up to `horizon`. Gives the drafted positions of its pieces.
    pub fn apply(&mut self, edit: &Edit, horizon: u32) -> Span {
        let start = self.drafted(edit.from);
        let kept = start.min(self.clean);
        let resumed = self.undrafted(kept).expect("what is committed is clean");
        self.clean = start;
        if self.stream.is_scannerless() {
            let source = self.stream.source;
            self.text.truncate(kept as usize);
            self.text += &source[resumed as usize..edit.from as usize];
            self.text.extend(edit.pieces.iter().filter_map(|piece| piece.text));
            let end = self.text.len() as u32;
            let last = source.floor_char_boundary((horizon as usize).saturating_add(MARGIN));
            self.text += source.get(edit.to as usize..last).unwrap_or_default();
            return Span::new(start, end);
        }
        self.stream.buffer.tokens.truncate(kept as usize);
        self.stream.buffer.next_original = Some(resumed);
        start.checked_sub(1).map(|last| self.stream.get(last));
        let skipped = self.span(edit.from, if edit.to == Edit::END { edit.from } else { edit.to });
        let span =
            if edit.is_replacement() { skipped } else { Span::new(skipped.end, skipped.end) };
        let buffer = &mut self.stream.buffer;
        buffer.tokens.extend(edit.pieces.iter().map(|piece| Token { kind: piece.kind, span }));
        buffer.next_original = Some(edit.to).filter(|&to| to != Edit::END);
        Span::new(start, buffer.tokens.len() as u32)
    }

    pub fn commit(&mut self, edit: Edit<'a>) {
        let pieces = self.apply(&edit, u32::MAX);
        self.clean = pieces.end;
        self.edits.push((edit, pieces));
    }

    /// Runs `job` on the draft as it stands.
    pub fn read<T>(&mut self, job: impl FnOnce(&mut TokenStream) -> T) -> T {
        let stream = &mut *self.stream;
        if !stream.is_scannerless() {
            return job(stream);
        }
        job(&mut TokenStream::new(stream.plan, &self.text, &stream.options)
            .with_callbacks(stream.callbacks))
    }
}
