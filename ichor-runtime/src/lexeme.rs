//! A token, as users see it.

use crate::Span;
use crate::plan::{Plan, Token};

/// A token of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lexeme<'a> {
    /// The token's name, or for a string that a rule holds, that string in its quotes.
    pub kind: &'a str,
    /// Its text.
    pub text: &'a str,
    /// Where it stands.
    pub span: Span,
    /// Whether rules skip it.
    pub is_trivia: bool,
}

impl<'a> Lexeme<'a> {
    pub(crate) fn new(plan: &'a Plan, source: &'a str, token: Token) -> Self {
        let info = plan.vocabulary.kind(token.kind);
        Self {
            kind: &plan.schema.kind(info.leaf).name,
            text: &source[token.span.range()],
            span: token.span,
            is_trivia: info.trivia,
        }
    }
}
