//! Lexing alone.

use crate::error::Reporter;
use crate::fast::Lexed;
use crate::input::Input;
use crate::input::failure::Failure;
use crate::lexer::Cursor;
use crate::plan::{Plan, TokenKind};
use crate::{Lexeme, Setup, SyntaxError};
use alloc::boxed::Box;
use alloc::vec::Vec;

/// How many tokens are lexed in one call.
const BATCH: usize = 256;

/// The tokens of a source, from [`Parser::tokens`](crate::Parser::tokens). It ends after an error.
pub struct Tokens<'a> {
    plan: &'a Plan,
    source: &'a str,
    keeps_trivia: bool,
    /// `None` once there is no more to lex.
    input: Option<Box<Input<'a>>>,
    batch: Vec<Lexed>,
    next: usize,
    error: Option<SyntaxError>,
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(setup: &Setup<'a>, source: &'a str, keeps_trivia: bool) -> Self {
        let plan = &*setup.parser.plan;
        let input = (!plan.vocabulary.scannerless).then(|| setup.input(source, None).map(Box::new));
        let (input, error) =
            input.transpose().map_or_else(|error| (None, Some(error)), |input| (input, None));
        Self { plan, source, keeps_trivia, input, batch: Vec::new(), next: 0, error }
    }

    /// Replaces a batch that is used up, and says whether there is more.
    #[inline(never)]
    fn refill(&mut self) -> bool {
        let Some(input) = &mut self.input else { return false };
        let cursor = self.batch.last().map_or(Cursor::default(), |last| last.after());
        // The last token stays, for a callback that asks what came before the next.
        self.batch.drain(..self.batch.len().saturating_sub(1));
        self.next = self.batch.len();
        let count = BATCH.min(self.source.len() + 1);
        input.lex(cursor, self.keeps_trivia, count, &mut self.batch);
        // The end, an error and a fault each come in a batch of their own.
        let found = self.batch[self.next].token;
        let rejected = input
            .is_lexical_error(found)
            .then(|| Failure::Unexpected { found, expected: Vec::new() });
        self.error =
            input.fault().or(rejected).map(|it| Reporter::new(input).report(input, it, None));
        if self.error.is_some() || found.kind == TokenKind::END {
            self.input = None;
            self.batch.truncate(self.next);
        }
        self.input.is_some()
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Result<Lexeme<'a>, SyntaxError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.next == self.batch.len() && !self.refill() {
            return self.error.take().map(Err);
        }
        self.next += 1;
        Some(Ok(Lexeme::new(self.plan, self.source, self.batch[self.next - 1].token)))
    }
}
