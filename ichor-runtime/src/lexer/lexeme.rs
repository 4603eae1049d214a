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
    #[inline]
    pub(crate) fn new(plan: &'a Plan, source: &'a str, token: Token) -> Self {
        let info = plan.vocabulary.kinds.get(token.kind.index());
        Self {
            // Nothing here can panic, so what the caller does not read costs nothing.
            kind: info
                .and_then(|info| plan.schema.kinds.get(info.leaf.index()))
                .map_or("", |leaf| &leaf.name),
            text: source.get(token.span.range()).unwrap_or_default(),
            span: token.span,
            is_trivia: info.is_some_and(|info| info.trivia),
        }
    }
}
