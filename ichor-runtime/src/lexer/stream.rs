//! The careful lexer: a buffer of tokens that is filled as far as an engine asks.

use super::modes::{ModeStack, Modes};
use super::scanner::{Key, Scanner};
use crate::input::callbacks::{Findings, Supplied};
use crate::input::failure::Failure;
use crate::plan::{Plan, Token, TokenKind};
use crate::{Options, Span};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::mem::swap;

/// The tokens of one source, by index. Trivia have no index.
///
/// Text that no token matches is an `UNMATCHED` token, and an `@error` token is a token like any
/// other. No rule takes either, so an engine needs no case for them.
///
/// A *position* is the index of a token or, without a lexer, an offset.
pub(crate) struct TokenStream<'a> {
    pub plan: &'a Plan,
    pub source: &'a str,
    /// What an engine matches text with, if the grammar has no lexer.
    pub scanner: Scanner<'a>,
    pub options: Options,
    pub callbacks: Supplied<'a>,
    pub buffer: Buffer,
    pub findings: Findings,
    /// The steps that `glr` has spent on ambiguity, or `lr` on tables that loop.
    pub work: u64,
}

/// What has been lexed.
#[derive(Default)]
pub(crate) struct Buffer {
    /// What the engine sees.
    pub tokens: Vec<Token>,
    /// `None` if nobody will ask for them.
    pub trivia: Option<Vec<Token>>,
    /// The tokens as they came, if they are the caller's or recovery edits `tokens`.
    pub originals: Option<Vec<Token>>,
    /// The original that follows `tokens`, unless a trial has cut them off.
    pub next_original: Option<u32>,
    /// Where lexing began.
    pub origin: u32,
    /// Where lexing goes on.
    pub offset: usize,
    pub modes: Modes,
}

/// What a sequence keeps from the stream of one form, which borrows that form's callbacks.
#[derive(Default)]
pub(crate) struct Lexed {
    buffer: Buffer,
    findings: Findings,
    work: usize,
    memo: BTreeMap<Key, Option<(u16, usize)>>,
}

/// A place in a stream from which lexing can start again.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bookmark {
    pub position: u32,
    modes: ModeStack,
}

impl<'a> TokenStream<'a> {
    /// The tokens of `source`, which is shorter than 4 GiB.
    pub fn new(plan: &'a Plan, source: &'a str, options: &Options) -> Self {
        Self {
            plan,
            source,
            scanner: Scanner::new(plan, source, options.max_depth),
            options: options.clone(),
            callbacks: Supplied::default(),
            buffer: Buffer::default(),
            findings: Findings::default(),
            work: 0,
        }
    }

    /// Sets the callbacks. If the grammar has any, trivia are kept for them.
    pub fn with_callbacks(mut self, callbacks: Supplied<'a>) -> Self {
        if self.has_callbacks() {
            self.keep_trivia();
        }
        Self { callbacks, ..self }
    }

    /// Gives these tokens and trivia, and lexes none.
    pub fn with_tokens(mut self, tokens: Vec<Token>, trivia: Vec<Token>) -> Self {
        let (originals, trivia) = (Some(tokens), Some(trivia));
        self.buffer = Buffer {
            originals,
            trivia,
            offset: self.source.len(),
            next_original: Some(0),
            ..Buffer::default()
        };
        self
    }

    pub fn has_callbacks(&self) -> bool {
        !self.plan.vocabulary.callbacks.is_empty()
    }

    #[inline]
    pub fn is_scannerless(&self) -> bool {
        self.plan.vocabulary.scannerless
    }

    /// Keeps the trivia that are lexed from now on.
    pub fn keep_trivia(&mut self) {
        self.buffer.trivia.get_or_insert_default();
    }

    /// The token at `index`. Past the last comes `END`, empty and right after that last token.
    #[inline]
    pub fn get(&mut self, index: u32) -> Token {
        match self.buffer.tokens.get(index as usize) {
            Some(token) => *token,
            None => self.fill_through(index as usize),
        }
    }

    /// The token or character at `position`.
    #[inline]
    pub fn at(&mut self, position: u32) -> Token {
        if self.is_scannerless() { self.character_at(position) } else { self.get(position) }
    }

    /// The position after `token`, which stands at `position`.
    pub fn after(&self, position: u32, token: Token) -> u32 {
        if self.is_scannerless() { token.span.end } else { position + 1 }
    }

    /// The offset after what stands before `position`, which has been lexed.
    #[inline]
    pub fn end_before(&self, position: u32) -> u32 {
        match position.checked_sub(1) {
            _ if self.is_scannerless() => position,
            Some(last) => self.buffer.tokens[last as usize].span.end,
            None => self.buffer.origin,
        }
    }

    /// The kept trivia between the token at `index` and the one before it.
    pub fn trivia_before(&mut self, index: u32) -> &[Token] {
        let next = self.at(index);
        let to = if next.kind == TokenKind::END { u32::MAX } else { next.span.start };
        within(self.buffer.trivia.as_deref().unwrap_or_default(), self.end_before(index), to)
    }

    /// Every token as it came and all kept trivia, to the end of the source.
    pub fn all(&mut self) -> Vec<Token> {
        self.original(u32::MAX);
        self.between(0, u32::MAX)
    }

    /// Those of them that have been lexed and start between two offsets.
    pub fn between(&self, from: u32, to: u32) -> Vec<Token> {
        let trivia = self.buffer.trivia.as_deref().unwrap_or_default();
        let mut trivia = within(trivia, from, to).iter().peekable();
        let mut all = Vec::new();
        for token in within(self.originals(), from, to) {
            let start = token.span.start;
            all.extend(core::iter::from_fn(|| trivia.next_if(|next| next.span.start < start)));
            all.push(*token);
        }
        all.extend(trivia);
        all
    }

    /// The tokens that have been lexed, without recovery's edits.
    pub fn originals(&self) -> &[Token] {
        self.buffer.originals.as_ref().unwrap_or(&self.buffer.tokens)
    }

    /// The token at `index` without recovery's edits, if there are that many.
    pub fn original(&mut self, index: u32) -> Option<Token> {
        while self.originals().len() <= index as usize {
            let token = self.lex_past_trivia()?;
            self.buffer.originals.as_mut().unwrap_or(&mut self.buffer.tokens).push(token);
        }
        Some(self.originals()[index as usize])
    }

    /// Without a lexer: the character at `offset`, or the end, as `Failure::Unexpected` wants it.
    pub fn character_at(&self, offset: u32) -> Token {
        match self.source[offset as usize..].chars().next() {
            Some(character) => Token {
                kind: TokenKind::UNMATCHED,
                span: Span::new(offset, offset + character.len_utf8() as u32),
            },
            None => Token { kind: TokenKind::END, span: Span::new(offset, offset) },
        }
    }

    /// What the lexer or a callback ran into, which outweighs whatever the engine made of it.
    pub fn fault(&self) -> Option<Failure> {
        let too_deep = |offset| Failure::TooDeep(self.character_at(offset as u32).span);
        self.findings.fault.clone().or_else(|| self.scanner.too_deep().map(too_deep))
    }

    /// Swaps all that has been lexed with `lexed`.
    pub fn trade(&mut self, lexed: &mut Lexed) {
        // Entries that depend on back-references mean nothing to another scanner.
        if !self.scanner.slot_ids.is_empty() {
            self.scanner.memo.clear();
        }
        swap(&mut self.buffer, &mut lexed.buffer);
        swap(&mut self.findings, &mut lexed.findings);
        swap(&mut self.scanner.work, &mut lexed.work);
        swap(&mut self.scanner.memo, &mut lexed.memo);
    }

    /// Goes back to the start, ready for recovery's edits.
    pub fn restart_for_edits(&mut self) {
        let buffer = &mut self.buffer;
        if buffer.originals.is_none() {
            // Unmatched text has to be lexed again, since it is now taken in larger pieces.
            let is_unmatched = |token: &Token| token.kind == TokenKind::UNMATCHED;
            let offset = buffer.offset as u32;
            if let Some(last) =
                buffer.tokens.pop_if(|last| is_unmatched(last) && last.span.end == offset)
            {
                buffer.offset = last.span.start as usize;
            }
            if buffer.tokens.iter().any(is_unmatched) {
                *buffer =
                    Buffer { trivia: buffer.trivia.is_some().then(Vec::new), ..Buffer::default() };
            }
            buffer.originals = Some(core::mem::take(&mut buffer.tokens));
        }
        self.buffer.tokens.clear();
        self.buffer.next_original = Some(0);
    }

    /// Forgets what was lexed from `position` on. Trivia are kept, and `earlier` is not past it.
    pub fn forget_from(&mut self, position: u32, earlier: Bookmark) -> Bookmark {
        if self.is_scannerless() {
            return Bookmark { position, ..earlier };
        }
        let end = self.end_before(position);
        self.buffer.tokens.truncate(position as usize);
        let trivia = self.buffer.trivia.get_or_insert_default();
        trivia.truncate(trivia.partition_point(|token| token.span.start < end));
        let from = self.end_before(earlier.position);
        self.buffer.modes.restore(earlier.modes);
        for token in self.between(from, end) {
            self.buffer.modes.apply(&self.plan.vocabulary.kind(token.kind).moves);
        }
        self.buffer.offset = end as usize;
        self.findings.forget_from(end);
        Bookmark { position, modes: self.buffer.modes.stack() }
    }

    fn fill_through(&mut self, index: usize) -> Token {
        while self.buffer.tokens.len() <= index {
            let next = if self.buffer.originals.is_some() {
                let next = self.buffer.next_original;
                let token = next.and_then(|index| self.original(index));
                if token.is_some() {
                    self.buffer.next_original = next.map(|index| index + 1);
                }
                token
            } else {
                self.lex_past_trivia()
            };
            let Some(token) = next else {
                let end = self.end_before(self.buffer.tokens.len() as u32);
                return Token { kind: TokenKind::END, span: Span::new(end, end) };
            };
            self.buffer.tokens.push(token);
        }
        self.buffer.tokens[index]
    }

    #[inline]
    fn lex_past_trivia(&mut self) -> Option<Token> {
        while self.buffer.offset < self.source.len() {
            let token = self.lex();
            let info = self.plan.vocabulary.kind(token.kind);
            self.buffer.offset = token.span.end as usize;
            self.buffer.modes.apply(&info.moves);
            if !info.trivia {
                return Some(token);
            }
            if let Some(trivia) = &mut self.buffer.trivia {
                trivia.push(token);
            }
        }
        None
    }

    #[inline]
    fn lex(&mut self) -> Token {
        let (offset, vocabulary) = (self.buffer.offset, &self.plan.vocabulary);
        if offset == 0 && vocabulary.has_trivia && self.source.starts_with('\u{FEFF}') {
            return Token { kind: TokenKind::BYTE_ORDER_MARK, ..self.character_at(0) };
        }
        let mode = self.buffer.modes.current().unwrap_or(vocabulary.start_mode);
        let mut found = self.scanner.longest(mode, offset);
        if self.has_callbacks() {
            found = crate::input::callbacks::compete(self, mode, found);
        }
        let (kind, end) = match found {
            Some(found) => (found.kind, found.end),
            None if self.buffer.originals.is_some() => {
                (TokenKind::UNMATCHED, super::unmatched::end(self, mode, offset))
            }
            None => return self.character_at(offset as u32),
        };
        Token { kind, span: Span::new(offset as u32, end as u32) }
    }
}

/// The tokens that start between two offsets.
fn within(tokens: &[Token], from: u32, to: u32) -> &[Token] {
    let tokens = &tokens[tokens.partition_point(|token| token.span.start < from)..];
    &tokens[..tokens.partition_point(|token| token.span.start < to)]
}
