//! `@refine`.

use super::misbehaviour;
use crate::fast::Previous;
use crate::input::Input;
use crate::input::failure::Failure;
use crate::lexer::Scanner;
use crate::lexer::replay::Replay;
use crate::plan::{CallbackId, Token};
use crate::{Lexeme, Span};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// What a `@refine` callback makes of a token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refined {
    /// It stays what it is.
    Keep,
    /// It becomes the token of this name, which the `@refine` lists.
    Into(&'static str),
    /// As [`Self::Into`], and it has this length in bytes, which may be less or more than its match has.
    Resized(&'static str, usize),
    /// It is a lexer error with this message.
    Reject(String),
}

/// What a `@refine` callback sees.
pub struct RefineInput<'i, 'a> {
    input: &'i Input<'a>,
    span: Span,
    /// `None` if the lexer does not know it.
    previous: Option<Previous>,
}

impl<'a> RefineInput<'_, 'a> {
    /// The token's text.
    pub fn text(&self) -> &'a str {
        &self.input.source[self.span.range()]
    }

    /// Where it stands.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The whole input.
    pub fn source(&self) -> &'a str {
        self.input.source
    }

    /// The nearest token before it that is not trivia.
    pub fn previous(&self) -> Option<Lexeme<'a>> {
        let Input { plan, source, ref memory, .. } = *self.input;
        let known = self.previous.and_then(|previous| match previous {
            Previous::Known(token) => Some(token),
            Previous::After(offset) => {
                let (mut replay, scanner) =
                    (Replay::at(offset), &mut Scanner::new(plan, source, u32::MAX));
                replay.read_to(self.span.start, scanner, &memory.decisions);
                replay.tokens.into_iter().rfind(|token| !plan.vocabulary.kind(token.kind).trivia)
            }
        });
        let known = known.map(|token| Lexeme::new(plan, source, token));
        known.or_else(|| self.before().find(|token| !token.is_trivia))
    }

    /// The tokens before it, trivia included, the nearest first.
    pub fn before(&self) -> impl Iterator<Item = Lexeme<'a>> {
        let Input { plan, source, origin, ref memory, .. } = *self.input;
        // No parse keeps its tokens, so they are lexed again for the first callback that asks.
        let mut history = memory.findings.history.borrow_mut();
        let replay = history.get_or_insert_with(|| Replay::at(origin));
        replay.read_to(
            self.span.start,
            &mut Scanner::new(plan, source, u32::MAX),
            &memory.decisions,
        );
        let count = replay.tokens.partition_point(|token| token.span.start < self.span.start);
        let token = |index| Some(memory.findings.history.borrow().as_ref()?.tokens[index]);
        (0..count).rev().map_while(token).map(move |token| Lexeme::new(plan, source, token))
    }
}

/// What the callback makes of `token`, or `None` if that is an error.
pub(super) fn refine(
    input: &mut Input,
    id: CallbackId,
    token: Token,
    previous: Option<Previous>,
) -> Option<Token> {
    let (plan, span) = (input.plan, token.span);
    let info = &plan.vocabulary.callbacks[id.index()];
    let callback = input.callbacks.find(info, |all| &all.refiners)?;
    let (name, length) = match callback(&RefineInput { input, span, previous }) {
        Refined::Keep => return Some(token),
        Refined::Into(name) => (name, span.range().len()),
        Refined::Resized(name, length) => (name, length),
        Refined::Reject(message) => {
            input
                .memory
                .findings
                .rejections
                .insert(&[span.start], Failure::Rejected(span, message));
            return None;
        }
    };
    let own_name = &plan.schema.kind(plan.vocabulary.kind(token.kind).leaf).name;
    let mut picks = info.names.iter().zip(info.kinds.iter()).chain([(own_name, &token.kind)]);
    let Some((_, &kind)) = picks.find(|(known, _)| *known == name) else {
        let allowed = Vec::from_iter(info.names.iter().map(|name| format!("`{name}`"))).join(", ");
        let problem = format_args!("picks `{name}`, which is not among its kinds: {allowed}");
        return input.memory.findings.fail(misbehaviour(info, span, problem));
    };
    let Some(text) = input.source[span.range().start..].get(..length).filter(|_| length > 0) else {
        let problem = format_args!("gives the length {length}, at which no token can end");
        return input.memory.findings.fail(misbehaviour(info, span, problem));
    };
    let span = Span::new(span.start, span.start + length as u32);
    Some(Token { kind: input.scanner.classify(kind, text), span })
}
