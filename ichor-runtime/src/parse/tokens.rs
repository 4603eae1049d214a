//! Lexing alone.

use super::bytes::for_decoded_text;
use crate::error::Reporter;
use crate::fast::Lexed;
use crate::input::Input;
use crate::input::failure::Failure;
use crate::lexer::Cursor;
use crate::plan::{Plan, TokenKind};
use crate::text::bytes::Decoded;
use crate::{Lexeme, Setup, SyntaxError};
use alloc::boxed::Box;
use alloc::vec::Vec;

/// How many tokens are lexed in one call.
const BATCH: usize = 512;

/// The tokens of a source, from [`Parser::tokens`](crate::Parser::tokens). It ends after an error.
pub struct Tokens<'a> {
    plan: &'a Plan,
    source: &'a str,
    /// The input, where `source` may not hold it.
    bytes: Option<&'a [u8]>,
    keeps_trivia: bool,
    /// `None` once there is no more to lex.
    input: Option<Box<Input<'a>>>,
    batch: Vec<Lexed>,
    next: usize,
    error: Option<SyntaxError>,
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(setup: &Setup<'a>, source: &'a str, keeps_trivia: bool) -> Self {
        if setup.must_decode(source.as_bytes()) {
            return Self::of_bytes(setup, source.as_bytes(), keeps_trivia);
        }
        let plan = &*setup.parser.plan;
        let input = (!plan.vocabulary.scannerless).then(|| setup.input(source, None).map(Box::new));
        let (input, error) =
            input.transpose().map_or_else(|error| (None, Some(error)), |input| (input, None));
        Self { plan, source, bytes: None, keeps_trivia, input, batch: Vec::new(), next: 0, error }
    }

    /// Lexes all of `bytes` at once, as their decoded text does not outlive the call.
    #[inline(never)]
    pub(super) fn of_bytes(setup: &Setup<'a>, bytes: &'a [u8], keeps_trivia: bool) -> Self {
        let (plan, decoded, mut batch) = (&*setup.parser.plan, Decoded::new(bytes), Vec::new());
        let setup = for_decoded_text(setup.without_memory());
        let mut tokens = Tokens::new(&setup, decoded.text(), keeps_trivia);
        while tokens.refill() {
            batch.extend_from_slice(&tokens.batch[tokens.next..]);
        }
        batch
            .iter_mut()
            .for_each(|it: &mut Lexed| it.token.span = decoded.original_span(it.token.span));
        let error = tokens.error.take().map(|error| error.in_bytes(&decoded));
        Self {
            plan,
            source: "",
            bytes: Some(bytes),
            keeps_trivia,
            input: None,
            batch,
            next: 0,
            error,
        }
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
        let token = Lexeme::new(self.plan, self.source, self.batch[self.next - 1].token);
        Some(Ok(self.bytes.map_or(token, |bytes| token.in_input("", bytes))))
    }
}
