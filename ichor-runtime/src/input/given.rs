//! Tokens from the caller's own lexer.

use super::failure::Failure;
use crate::Span;
use crate::plan::{Plan, Token, TokenKind};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;

/// The kinds of token by their names, and those that are one string by its text as well.
///
/// The last entry for a key counts, so a name beats a text, and an earlier kind a later one.
pub(crate) fn kinds_by_name(plan: &Plan) -> Vec<(&str, TokenKind)> {
    let (mut texts, mut names) = (Vec::new(), Vec::new());
    for index in (TokenKind::RESERVED..plan.vocabulary.kinds.len()).rev() {
        let kind = TokenKind::new(index);
        let leaf = plan.schema.kind(plan.vocabulary.kind(kind).leaf);
        texts.extend(leaf.fixed_text.as_deref().map(|text| (text, kind)));
        names.extend_from_slice(&[(&*leaf.expected, kind), (&*leaf.name, kind)]);
    }
    texts.append(&mut names);
    texts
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
    let (mut kinds, given) = (BTreeMap::new(), given.into_iter());
    kinds.extend(kinds_by_name(plan));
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
