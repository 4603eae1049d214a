//! Lexing alone: the fast path's lexer in batches, and the careful one where that gives up.

use crate::error::Reporter;
use crate::fast::{FastPath, Machine};
use crate::input::failure::Failure;
use crate::plan::{Plan, Token, TokenKind};
use crate::{Lexeme, Setup, Span, SyntaxError};
use alloc::vec::Vec;

/// How many tokens the fast path lexes in one call.
const BATCH: usize = 128;

/// The tokens of a source, from [`Parser::tokens`](crate::Parser::tokens). It ends after an error.
pub struct Tokens<'a> {
    setup: Setup<'a>,
    plan: &'a Plan,
    source: &'a str,
    keeps_trivia: bool,
    /// `None` once the batch holds all that is left.
    fast: Option<(&'a dyn FastPath, Machine<'a>)>,
    batch: Vec<Token>,
    next: usize,
    /// How many tokens came before the batch.
    earlier: usize,
    error: Option<SyntaxError>,
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(setup: Setup<'a>, source: &'a str, keeps_trivia: bool) -> Self {
        let (parser, plan) = (setup.parser, &*setup.parser.plan);
        // The fast path starts after a byte-order mark, and so would leave that token out.
        let fits = u32::try_from(source.len() + 1).is_ok()
            && !(keeps_trivia && source.starts_with('\u{feff}'));
        let fast = parser.fast.as_deref().filter(|_| fits && !plan.vocabulary.scannerless);
        let fast = fast.map(|fast| (fast, Machine::new(plan, source, &setup.options)));
        let mut tokens = Self {
            setup,
            plan,
            source,
            keeps_trivia,
            fast,
            batch: Vec::new(),
            next: 0,
            earlier: 0,
            error: None,
        };
        if tokens.fast.is_none() && !plan.vocabulary.scannerless {
            tokens.lex_carefully();
        }
        tokens
    }

    /// Replaces a batch that is used up, and says whether there is more.
    #[inline(never)]
    fn refill(&mut self) -> bool {
        let Some((fast, machine)) = &mut self.fast else { return false };
        (self.earlier, self.next) = (self.earlier + self.batch.len(), 0);
        self.batch.resize(BATCH, Token { kind: TokenKind::UNMATCHED, span: Span::default() });
        let count = fast.lex(machine, &self.setup.options, self.keeps_trivia, &mut self.batch);
        self.batch.truncate(count);
        match self.batch.last().map(|token| token.kind) {
            Some(TokenKind::END) => {
                self.batch.pop();
                self.fast = None;
            }
            Some(kind) if !is_rejected(self.plan, kind) => {}
            _ => self.lex_carefully(),
        }
        !self.batch.is_empty()
    }

    /// Makes the batch all tokens after the earlier ones, up to the first error.
    #[cold]
    fn lex_carefully(&mut self) {
        self.fast = None;
        self.batch.clear();
        let mut stream = match self.setup.stream(self.source, None) {
            Ok(stream) => stream,
            Err(error) => return self.error = Some(error),
        };
        stream.keep_trivia();
        let all = stream.all();
        let accepted = all.iter().take_while(|token| !is_rejected(self.plan, token.kind)).count();
        let wanted = all[..accepted]
            .iter()
            .filter(|token| self.keeps_trivia || !self.plan.vocabulary.kind(token.kind).trivia);
        self.batch.extend(wanted.skip(self.earlier));
        let rejected =
            all.get(accepted).map(|&found| Failure::Unexpected { found, expected: Vec::new() });
        let failure = stream.fault().or(rejected);
        self.error =
            failure.map(|failure| Reporter::new(&stream).report(&mut stream, failure, None));
    }
}

fn is_rejected(plan: &Plan, kind: TokenKind) -> bool {
    kind == TokenKind::UNMATCHED || plan.vocabulary.kind(kind).error.is_some()
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Result<Lexeme<'a>, SyntaxError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.next == self.batch.len() && !self.refill() {
            return self.error.take().map(Err);
        }
        self.next += 1;
        Some(Ok(Lexeme::new(self.plan, self.source, self.batch[self.next - 1])))
    }
}
