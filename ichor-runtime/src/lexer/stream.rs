//! The careful lexer: a buffer of tokens that is filled as far as an engine asks.

use super::Scanner;
use crate::failure::Failure;
use crate::plan::{ModeId, ModeMove, Plan, Token, TokenKind};
use crate::{Options, Span};
use alloc::vec::Vec;

/// The tokens of one source, by index. Trivia have no index.
///
/// Text that no token matches is one `UNMATCHED` token for each character, and an `@error` token
/// is a token like any other. No rule takes either, so an engine needs no case for them.
pub(crate) struct TokenStream<'a> {
    pub plan: &'a Plan,
    pub source: &'a str,
    /// What an engine matches text with, if the grammar has no lexer.
    pub scanner: Scanner<'a>,
    tokens: Vec<Token>,
    /// `None` if nobody will ask for them.
    trivia: Option<Vec<Token>>,
    offset: usize,
    mode: ModeId,
    outer_modes: Vec<ModeId>,
}

impl<'a> TokenStream<'a> {
    /// The tokens of `source`, which is shorter than 4 GiB.
    pub fn new(plan: &'a Plan, source: &'a str, options: &Options) -> Self {
        Self {
            plan,
            source,
            scanner: Scanner::new(plan, source, options.max_depth),
            tokens: Vec::new(),
            trivia: None,
            offset: 0,
            mode: plan.vocabulary.start_mode,
            outer_modes: Vec::new(),
        }
    }

    /// Keeps the trivia that are lexed from now on.
    pub fn keep_trivia(&mut self) {
        self.trivia.get_or_insert_default();
    }

    /// The token at `index`. Past the last comes `END`, empty and right after that last token.
    #[inline]
    pub fn get(&mut self, index: u32) -> Token {
        match self.tokens.get(index as usize) {
            Some(token) => *token,
            None => self.lex_through(index as usize),
        }
    }

    /// The offset after the token before `index`, which has been lexed.
    #[inline]
    pub fn end_before(&self, index: u32) -> u32 {
        index.checked_sub(1).map_or(0, |last| self.tokens[last as usize].span.end)
    }

    /// The kept trivia between the token at `index` and the one before it.
    pub fn trivia_before(&mut self, index: u32) -> &[Token] {
        let next = self.get(index);
        let to = if next.kind == TokenKind::END { u32::MAX } else { next.span.start };
        let from = self.end_before(index);
        let trivia = self.trivia.as_deref().unwrap_or_default();
        let trivia = &trivia[trivia.partition_point(|token| token.span.start < from)..];
        &trivia[..trivia.partition_point(|token| token.span.start < to)]
    }

    /// Every token and all kept trivia, to the end of the source.
    pub fn all(&mut self) -> Vec<Token> {
        self.get(u32::MAX);
        let mut trivia = self.trivia.iter().flatten().peekable();
        let mut all = Vec::new();
        for token in &self.tokens {
            let start = token.span.start;
            all.extend(core::iter::from_fn(|| trivia.next_if(|next| next.span.start < start)));
            all.push(*token);
        }
        all.extend(trivia);
        all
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

    /// What the lexer ran into, which outweighs whatever the engine made of the tokens.
    pub fn fault(&self) -> Option<Failure> {
        let offset = self.scanner.too_deep()?;
        Some(Failure::TooDeep(self.character_at(offset as u32).span))
    }

    fn lex_through(&mut self, index: usize) -> Token {
        while self.offset < self.source.len() {
            let token = self.lex();
            if !self.plan.vocabulary.kind(token.kind).trivia {
                self.tokens.push(token);
                if self.tokens.len() > index {
                    return token;
                }
            } else if let Some(trivia) = &mut self.trivia {
                trivia.push(token);
            }
        }
        let end = self.end_before(self.tokens.len() as u32);
        Token { kind: TokenKind::END, span: Span::new(end, end) }
    }

    fn lex(&mut self) -> Token {
        let (start, vocabulary) = (self.offset as u32, &self.plan.vocabulary);
        let token = if start == 0 && vocabulary.has_trivia && self.source.starts_with('\u{FEFF}') {
            Token { kind: TokenKind::BYTE_ORDER_MARK, ..self.character_at(0) }
        } else if let Some(found) = self.scanner.longest(self.mode, self.offset) {
            Token { kind: found.kind, span: Span::new(start, found.end as u32) }
        } else {
            self.character_at(start)
        };
        self.offset = token.span.end as usize;
        for step in vocabulary.kind(token.kind).moves.iter() {
            match *step {
                ModeMove::Push(mode) => {
                    self.outer_modes.push(core::mem::replace(&mut self.mode, mode));
                }
                ModeMove::Pop => self.mode = self.outer_modes.pop().unwrap_or(self.mode),
            }
        }
        token
    }
}
