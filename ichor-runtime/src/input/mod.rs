//! The input as the engines read it: tokens on demand, with recovery's edits, the program's
//! callbacks, and short cuts through the fast path.
//!
//! Engines see the *draft*: the source with the edits made. Without edits the two are the same.

mod assemble;
pub(crate) mod callbacks;
mod contextual;
pub(crate) mod edits;
mod engine;
pub(crate) mod failure;
pub(crate) mod given;
pub(crate) mod patch;
mod reads;
mod remembered;
mod runs;
mod short_cuts;
mod text;
mod tokens;
mod walked;

pub use engine::Engine;
pub(crate) use engine::{Checkpoint, Cut, LockstepStreaming, Prefix, Progress, Recognizer};
pub(crate) use short_cuts::{ShortCut, ShortCuts};
pub(crate) use walked::USUAL_LOOK;

use crate::fast::{FastPath, Lexed, LexerMemory};
use crate::lexer::replay::{Decisions, TokenOrigin};
use crate::lexer::{Cursor, Scanner, TokenLimit};
use crate::plan::{Plan, RuleId, Token, TokenKind};
use crate::tree::builder::TreeBuilder;
use crate::{Options, Span};
use alloc::sync::Arc;
use alloc::vec::Vec;
use callbacks::{Findings, Supplied};
use core::cell::RefCell;
use edits::Edits;
use failure::Failure;

/// A compiled grammar, with the code that runs it.
#[derive(Clone, Copy)]
pub(crate) struct Grammar<'a> {
    pub plan: &'a Plan,
    pub engine: &'static dyn Engine,
    pub fast: Option<&'a dyn FastPath>,
}

/// One source, as it is being parsed.
///
/// Text that no token matches is an `UNMATCHED` token, and an `@error` token is a token like any
/// other. No rule takes either, so an engine needs no case for them.
pub struct Input<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) engine: &'static dyn Engine,
    fast: Option<&'a dyn FastPath>,
    pub(crate) source: &'a str,
    pub(crate) options: Options,
    /// The rule that the parse starts from.
    pub(crate) root: RuleId,
    /// Where lexing began: 0, or the offset that a callback has asked for.
    origin: u32,
    pub(crate) callbacks: Supplied<'a>,
    /// The caller's own tokens, trivia included.
    pub(crate) given: Option<&'a [Token]>,
    pub(crate) scanner: Scanner<'a>,
    pub(crate) memory: Memory,
    edits: Edits<'a>,
    /// The answer that [`Self::next`] gave last, which is mostly asked for again.
    current: Option<(Cursor, Lexed)>,
    /// By the cursors before them in the draft: the contextual tokens that an engine has taken.
    contextual_taken: Vec<(Cursor, Lexed)>,
    pub(crate) short_cuts: ShortCuts,
    /// What an engine reads, while a stream wants to know.
    reads: Option<RefCell<reads::Reads>>,
    /// The steps that `glr` has spent on ambiguity, or `lr` on tables that loop.
    pub(crate) work: u64,
}

/// What has been worked out about a source. A sequence keeps it from one form to the next.
#[derive(Default)]
pub(crate) struct Memory {
    pub lexer: LexerMemory,
    tokens: tokens::TokenCache,
    pub decisions: Decisions,
    pub findings: Findings,
    /// By `TextId`: the offset of that text where an engine last remembered it, which spares a repair the search.
    text_starts: Vec<u32>,
}

impl<'a> Input<'a> {
    /// The input of a parse of `source`, which is shorter than 4 GiB.
    pub(crate) fn new(
        grammar: Grammar<'a>,
        root: RuleId,
        source: &'a str,
        options: &Options,
    ) -> Self {
        let Grammar { plan, engine, fast } = grammar;
        Self {
            plan,
            engine,
            fast,
            source,
            options: options.clone(),
            root,
            origin: 0,
            callbacks: Supplied::default(),
            given: None,
            scanner: Scanner::new(plan, source, options.max_depth),
            memory: Memory::default(),
            edits: Edits::new(plan.vocabulary.scannerless),
            current: None,
            contextual_taken: Vec::new(),
            short_cuts: ShortCuts::default(),
            reads: None,
            work: 0,
        }
    }

    #[inline]
    pub(crate) fn has_callbacks(&self) -> bool {
        !self.plan.vocabulary.callbacks.is_empty()
    }

    #[inline]
    pub(crate) fn is_scannerless(&self) -> bool {
        self.plan.vocabulary.scannerless
    }

    /// The character of the source at `offset` as an `UNMATCHED` token, or else the end.
    pub(crate) fn character_at(&self, offset: u32) -> Token {
        character_token(offset, self.source[offset as usize..].chars().next())
    }

    /// What the lexer or a callback ran into, which outweighs whatever the engine made of it.
    pub(crate) fn fault(&self) -> Option<Failure> {
        let of_token = |(limit, offset)| {
            let span = self.character_at(offset as u32).span;
            match limit {
                TokenLimit::Depth => Failure::TooDeep(span),
                TokenLimit::Readings => Failure::TooManyReadings(span),
                TokenLimit::Recalling => Failure::TooMuchRecalling(span),
            }
        };
        self.memory.findings.fault.clone().or_else(|| self.scanner.past_limit().map(of_token))
    }

    /// Matches the source from `start` to `end` with `rule`, as if that were all.
    pub(crate) fn parse_between(
        &mut self,
        rule: RuleId,
        start: Cursor,
        end: Cursor,
        tree: &mut TreeBuilder,
    ) -> Result<(), Failure> {
        self.try_edit(self.ending_at(end));
        let outcome = self.engine.parse(self, rule, start, tree);
        self.end_trial();
        outcome
    }

    /// How a tree of the text from `start` to `end` finds its tokens.
    pub(crate) fn token_origin(&self, start: Cursor, end: u32) -> Option<Arc<TokenOrigin>> {
        let span = Span::new(start.offset, end);
        let is_plain = span.range() == (0..self.source.len()) && !self.has_callbacks();
        if self.is_scannerless() || is_plain && self.edits.is_empty() && self.given.is_none() {
            return None;
        }
        if let Some(given) = self.given {
            return Some(Arc::new(TokenOrigin::Given(given.to_vec())));
        }
        let modes = &self.memory.lexer.modes;
        let mut restarts = Vec::from([(start.offset, Some(modes.export(start.state)), Vec::new())]);
        for placed in self.edits.all() {
            let edit = &placed.edit;
            let moves =
                edit.pieces.iter().flat_map(|piece| &*self.plan.vocabulary.kind(piece.kind).moves);
            // A deep input may need an edit for every few of its modes, which must not each copy them all.
            let changes = !edit.skipped.is_empty() || edit.resume != edit.from.state;
            restarts.push((
                edit.skipped.end,
                changes.then(|| modes.export(edit.resume)),
                moves.copied().collect(),
            ));
        }
        let decisions = self.memory.decisions.within(span);
        Some(Arc::new(TokenOrigin::Lexed { span, restarts, decisions }))
    }
}

fn character_token(offset: u32, character: Option<char>) -> Token {
    let width = character.map_or(0, char::len_utf8) as u32;
    let kind = if character.is_some() { TokenKind::UNMATCHED } else { TokenKind::END };
    Token { kind, span: Span::new(offset, offset + width) }
}
