//! Tokens from the caller's own lexer.

use super::failure::Failure;
use crate::Span;
use crate::plan::{Plan, Token, TokenKind};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;

/// The kinds of token by their names, and those that are one string by its text as well.
#[inline]
pub(crate) fn kinds_by_name(plan: &Plan) -> BTreeMap<&str, TokenKind> {
    let kinds = plan.vocabulary.kinds.iter().enumerate().skip(TokenKind::RESERVED);
    let kinds = kinds.map(|(index, info)| (TokenKind::new(index), plan.schema.kind(info.leaf)));
    // The last entry for a key counts, so a name beats a text, and an earlier kind a later one.
    let texts =
        kinds.clone().rev().filter_map(|(kind, leaf)| Some((&**leaf.fixed_text.as_ref()?, kind)));
    let names = kinds.rev().flat_map(|(kind, leaf)| [(&*leaf.expected, kind), (&*leaf.name, kind)]);
    let mut by_name = BTreeMap::new();
    by_name.extend(texts.chain(names));
    by_name
}

/// The caller's tokens with their kinds as the engines know them, if they are in good order.
pub(crate) fn check<K: AsRef<str>>(
    plan: &Plan,
    source: &str,
    given: impl IntoIterator<Item = (K, Range<usize>)>,
) -> Result<Vec<Token>, Failure> {
    if plan.vocabulary.scannerless {
        return Err(Failure::usage(Span::default(), "a `@scannerless` grammar takes no tokens"));
    }
    let (kinds, given) = (kinds_by_name(plan), given.into_iter());
    let (mut tokens, mut reached) = (Vec::with_capacity(given.size_hint().0), 0);
    for (name, range) in given {
        let name = name.as_ref();
        let Some(text) = source.get(range.clone()).filter(|_| range.start >= reached) else {
            let message = format!(
                "the token `{name}` at {range:?} is not a piece of the source that follows the token before it"
            );
            return Err(Failure::usage(Span::new(reached as u32, reached as u32), message));
        };
        let span = Span::new(range.start as u32, range.end as u32);
        let unknown = || Failure::usage(span, format!("the grammar has no token `{name}`"));
        let kind = plan.automata.classify(*kinds.get(name).ok_or_else(unknown)?, text);
        tokens.push(Token { kind, span });
        reached = range.end;
    }
    Ok(tokens)
}
