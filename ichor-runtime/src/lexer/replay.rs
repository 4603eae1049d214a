//! Finds the tokens of a parse again, so that no parse has to keep them.
//!
//! The scanner alone gives nearly all of them. What callbacks and repairs made of the rest is noted.

use super::modes::OpenMode;
use super::{Cursor, Modes, Scanner};
use crate::Span;
use crate::plan::{ModeId, ModeMove, Plan, Shared, Token, TokenKind};
use alloc::collections::VecDeque;
use alloc::vec::Vec;

/// The tokens that were not the scanner's alone to decide, each with the mode that it was read in.
#[derive(Clone, Default)]
pub(crate) struct Decisions(Vec<(ModeId, Token)>);

impl Decisions {
    /// The token that starts at `offset` in `mode`, if it has been decided.
    #[inline]
    pub fn get(&self, offset: u32, mode: ModeId) -> Option<Token> {
        self.0.last().filter(|last| last.1.span.start >= offset)?;
        let from_there = self.0[self.count_before(offset)..].iter();
        let mut there = from_there.take_while(|entry| entry.1.span.start == offset);
        there.find(|entry| entry.0 == mode).map(|entry| entry.1)
    }

    pub fn insert(&mut self, mode: ModeId, token: Token) {
        self.0.insert(self.count_before(token.span.start + 1), (mode, token));
    }

    /// Those that start in `span`.
    pub fn within(&self, span: Span) -> Self {
        Self(self.0[self.count_before(span.start)..self.count_before(span.end)].to_vec())
    }

    /// The start of the first one from `offset` on.
    fn first_from(&self, offset: u32) -> Option<u32> {
        Some(self.0.get(self.count_before(offset))?.1.span.start)
    }

    pub fn forget_from(&mut self, offset: u32) {
        self.0.truncate(self.count_before(offset));
    }

    fn count_before(&self, offset: u32) -> usize {
        match self.0.last() {
            Some(last) if last.1.span.start < offset => self.0.len(),
            _ => self.0.partition_point(|entry| entry.1.span.start < offset),
        }
    }
}

/// Where the tokens of a tree come from, if plain lexing of its whole source would not give them.
#[derive(Clone)]
pub(crate) enum TokenOrigin {
    /// The caller's own lexer.
    Given(Vec<Token>),
    /// A program has built the tree. Its leaves are tokens as they stand, and the rest is lexed.
    Built,
    Lexed {
        /// The text that was parsed.
        span: Span,
        /// In order: an offset, the stack of modes to go on with there if that is another, and the
        /// moves to make on it first.
        restarts: Vec<(u32, Option<Vec<OpenMode>>, Vec<ModeMove>)>,
        decisions: Decisions,
    },
}

/// A lexer that is quicker than the scanner, and may stop sooner.
pub trait Relex: Send + Sync {
    /// Adds to the tokens of `text`, and moves its cursor past them.
    fn relex(&self, text: Unlexed);
}

/// Text up to `end` in which only the scanner has had a say.
pub struct Unlexed<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) source: &'a str,
    pub(crate) end: u32,
    pub(crate) cursor: &'a mut Cursor,
    pub(crate) modes: &'a mut Modes,
    pub(crate) tokens: &'a mut Vec<Token>,
}

/// The quick lexer of the parser that made a tree, if it has one.
#[derive(Clone, Default)]
pub(crate) struct QuickLexer(pub Option<Shared<dyn Relex>>);

// A panic leaves nothing in a lexer that a tree could see.
impl core::panic::UnwindSafe for QuickLexer {}
impl core::panic::RefUnwindSafe for QuickLexer {}

/// Every token of `source` in `wanted`, trivia included. Unless that starts at 0, it starts in the
/// first mode. The tree has these `contextual` ones there, in order.
pub(crate) fn tokens(
    plan: &Plan,
    (source, wanted): (&str, Span),
    origin: Option<&TokenOrigin>,
    contextual: Vec<Token>,
    quick: &QuickLexer,
) -> Vec<Token> {
    let none = Decisions::default();
    let (span, restarts, decisions) = match origin {
        Some(TokenOrigin::Given(tokens)) => return tokens.clone(),
        Some(TokenOrigin::Lexed { span, restarts, decisions }) => (*span, &**restarts, decisions),
        Some(TokenOrigin::Built) | None => (Span::new(0, source.len() as u32), &[][..], &none),
    };
    let span = Span::new(span.start.max(wanted.start), span.end.min(wanted.end));
    let mut scanner = Scanner::new(plan, source, u32::MAX);
    let quick = quick.0.clone().filter(|_| plan.vocabulary.callbacks.is_empty());
    let tokens = Vec::with_capacity(span.range().len().min(80));
    let mut replay =
        Replay { tokens, contextual: contextual.into(), quick, ..Replay::at(span.start) };
    for (offset, open, moves) in
        restarts.iter().filter(|it| (span.start..=span.end).contains(&it.0))
    {
        replay.read_to(*offset, &mut scanner, decisions);
        let state = open.as_ref().map_or(replay.cursor.state, |open| replay.modes.import(open));
        replay.cursor.state = replay.modes.after(state, moves);
    }
    replay.read_to(span.end, &mut scanner, decisions);
    replay.tokens
}

/// The tokens from some offset on, as far as they have been asked for.
#[derive(Default)]
pub(crate) struct Replay {
    pub tokens: Vec<Token>,
    cursor: Cursor,
    modes: Modes,
    /// The `@contextual` tokens that lie ahead.
    contextual: VecDeque<Token>,
    quick: Option<Shared<dyn Relex>>,
}

impl Replay {
    pub fn at(offset: u32) -> Self {
        Self { cursor: Cursor::at(offset), ..Self::default() }
    }

    /// Lexes on up to `end`. A token that would pass it is cut there, and matches nothing.
    pub fn read_to(&mut self, end: u32, scanner: &mut Scanner, decisions: &Decisions) {
        let vocabulary = &scanner.plan.vocabulary;
        let mut tried_to = 0;
        while self.cursor.offset < end {
            let Cursor { offset, state } = self.cursor;
            let mode = self.modes.top(state).unwrap_or(vocabulary.start_mode);
            scanner.inherit(&self.modes, state);
            let taken = self.contextual.pop_front_if(|token| token.span.start == offset);
            let token = taken.or_else(|| decisions.get(offset, mode));
            let token = token.unwrap_or_else(|| scanner.token(mode, offset));
            let limit =
                self.contextual.front().map_or(end, |next| next.span.start.clamp(offset + 1, end));
            let (token, state) = match scanner.complete(token, state, &mut self.modes) {
                whole if whole.0.span.end <= limit => whole,
                _ => (Token { kind: TokenKind::UNMATCHED, span: Span::new(offset, limit) }, state),
            };
            self.cursor = Cursor { offset: token.span.end, state };
            self.tokens.push(token);
            // Once it has stopped short, the rest of a stretch is the scanner's, which stays linear.
            if let Some(quick) = self.quick.as_deref().filter(|_| token.span.end >= tried_to) {
                let next = self.contextual.front().map_or(end, |next| next.span.start.min(end));
                tried_to = decisions.first_from(token.span.end).map_or(next, |it| it.min(next));
                if token.span.end < tried_to {
                    let Self { cursor, modes, tokens, .. } = self;
                    let (plan, source) = (scanner.plan, scanner.source);
                    quick.relex(Unlexed { plan, source, end: tried_to, cursor, modes, tokens });
                }
            }
        }
    }
}
