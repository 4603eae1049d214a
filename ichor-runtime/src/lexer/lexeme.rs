//! A token, as users see it.

use crate::Span;
use crate::plan::{Plan, Token};
use crate::text::bytes::{NOT_TEXT, text_at};

/// A token of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lexeme<'a> {
    /// The token's name, or for a string that a rule holds, that string in its quotes.
    pub kind: &'a str,
    /// Its text.
    pub text: &'a str,
    /// Its text, or under `@bytes` what it holds even if that is not UTF-8.
    pub bytes: &'a [u8],
    /// Where it stands.
    pub span: Span,
    /// Whether rules skip it.
    pub is_trivia: bool,
}

impl<'a> Lexeme<'a> {
    /// This token, with the text that it has in an input of `bytes`. See [`text_at`].
    #[inline]
    pub(crate) fn in_input(self, source: &'a str, bytes: &'a [u8]) -> Self {
        let text = text_at(source, bytes, self.span).unwrap_or(NOT_TEXT);
        Self { text, bytes: bytes.get(self.span.range()).unwrap_or_default(), ..self }
    }

    #[inline]
    pub(crate) fn new(plan: &'a Plan, source: &'a str, token: Token) -> Self {
        let info = plan.vocabulary.kinds.get(token.kind.index());
        Self {
            // Nothing here can panic, so what the caller does not read costs nothing.
            kind: info
                .and_then(|info| plan.schema.kinds.get(info.leaf.index()))
                .map_or("", |leaf| &leaf.name),
            text: source.get(token.span.range()).unwrap_or_default(),
            bytes: source.as_bytes().get(token.span.range()).unwrap_or_default(),
            span: token.span,
            is_trivia: info.is_some_and(|info| info.trivia),
        }
    }
}
