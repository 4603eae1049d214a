//! `@refine`.

use super::misbehaviour;
use crate::input::failure::Failure;
use crate::lexer::TokenStream;
use crate::plan::{CallbackId, Token, TokenKind};
use crate::{Lexeme, Span};
use alloc::string::String;

/// What a `@refine` callback makes of a token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refined {
    /// It stays what it is.
    Keep,
    /// It becomes the token of this name, which the `@refine` lists.
    Into(&'static str),
    /// It is a lexer error with this message.
    Reject(String),
}

/// What a `@refine` callback sees.
pub struct RefineInput<'i, 'a> {
    stream: &'i TokenStream<'a>,
    span: Span,
}

impl<'a> RefineInput<'_, 'a> {
    /// The token's text.
    pub fn text(&self) -> &'a str {
        &self.stream.source[self.span.range()]
    }

    /// Where it stands.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The whole input.
    pub fn source(&self) -> &'a str {
        self.stream.source
    }

    /// The nearest token before it that is not trivia.
    pub fn previous(&self) -> Option<Lexeme<'a>> {
        self.stream.originals().last().map(|token| self.lexeme(token))
    }

    /// The tokens before it, trivia included, the nearest first.
    pub fn before(&self) -> impl Iterator<Item = Lexeme<'a>> {
        let mut tokens = self.stream.originals().iter().rev().peekable();
        let mut trivia = self.stream.buffer.trivia.iter().flatten().rev().peekable();
        core::iter::from_fn(move || {
            let nearer = |next: &&Token| tokens.peek().is_none_or(|token| token.span < next.span);
            trivia.next_if(nearer).or_else(|| tokens.next()).map(|token| self.lexeme(token))
        })
    }

    fn lexeme(&self, token: &Token) -> Lexeme<'a> {
        Lexeme::new(self.stream.plan, self.stream.source, *token)
    }
}

/// The kind that the callback gives `token`, or `None` if it is an error.
pub(super) fn refine(stream: &mut TokenStream, id: CallbackId, token: Token) -> Option<TokenKind> {
    let (plan, span) = (stream.plan, token.span);
    let info = &plan.vocabulary.callbacks[id.index()];
    match stream.callbacks.find(info, |all| &all.refiners)?(&RefineInput { stream, span }) {
        Refined::Keep => Some(token.kind),
        Refined::Into(name) => {
            let name_of = |kind| &plan.schema.kind(plan.vocabulary.kind(kind).leaf).name;
            match info.kinds.iter().chain([&token.kind]).find(|&&kind| name_of(kind) == name) {
                Some(&kind) => Some(stream.scanner.classify(kind, &stream.source[span.range()])),
                None => {
                    let problem = format_args!("picks `{name}`, which its `@refine` does not list");
                    stream.findings.fail(misbehaviour(info, span, problem))
                }
            }
        }
        Refined::Reject(message) => {
            stream.findings.rejections.insert(span.start, Failure::Rejected(span, message));
            None
        }
    }
}
