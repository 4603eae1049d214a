//! Finds the bracket that an error shows to be unclosed.

use crate::Span;
use crate::lexer::TokenStream;
use crate::plan::{Token, TokenKind};

/// How many tokens are read each way. Callbacks may make reading ahead dear.
const REACH: usize = 100_000;
const REACH_WITH_CALLBACKS: usize = 1_000;

enum Bracket {
    /// With its closing bracket.
    Opens(char),
    Closes(char),
}

/// The innermost open bracket at `offset`, if its closing one `is_expected` there and never comes.
pub(super) fn unclosed(
    stream: &mut TokenStream,
    offset: u32,
    is_expected: impl Fn(char) -> bool,
) -> Option<Span> {
    if !")]}".chars().any(&is_expected) {
        return None;
    }
    let reach = if stream.has_callbacks() { REACH_WITH_CALLBACKS } else { REACH };
    let start = match stream.is_scannerless() {
        true => offset,
        false => stream.originals().partition_point(|token| token.span.start < offset) as u32,
    };
    let mut depth = 0;
    let (opener, closer) = (0..start).rev().take(reach).find_map(|position| {
        match bracket(stream, position)?? {
            (span, Bracket::Opens(closer)) if depth == 0 => return Some((span, closer)),
            (_, Bracket::Opens(_)) => depth -= 1,
            (_, Bracket::Closes(_)) => depth += 1,
        }
        None
    })?;
    for position in (start..).take(reach).take_while(|_| is_expected(closer)) {
        match bracket(stream, position) {
            None => return Some(opener),
            Some(Some((_, Bracket::Closes(found)))) if depth == 0 => {
                return (found != closer).then_some(opener);
            }
            Some(Some((_, Bracket::Closes(_)))) => depth -= 1,
            Some(Some((_, Bracket::Opens(_)))) => depth += 1,
            Some(None) => {}
        }
    }
    None
}

/// The bracket at `position`, if it is one. `None` at the end.
fn bracket(stream: &mut TokenStream, position: u32) -> Option<Option<(Span, Bracket)>> {
    let token = match stream.is_scannerless() {
        true => Token { kind: TokenKind::UNMATCHED, span: Span::new(position, position + 1) },
        false => stream.original(position)?,
    };
    // Such tokens as `${` open too, but a string like `"{"` does not.
    let bracket = match stream.source.as_bytes().get(token.span.range())? {
        [b'('] | [b'$' | b'#' | b'@' | b'%', b'('] => Bracket::Opens(')'),
        [b'['] | [b'$' | b'#' | b'@' | b'%', b'['] => Bracket::Opens(']'),
        [b'{'] | [b'$' | b'#' | b'@' | b'%', b'{'] => Bracket::Opens('}'),
        &[closer @ (b')' | b']' | b'}')] => Bracket::Closes(closer.into()),
        _ => return Some(None),
    };
    Some(Some((token.span, bracket)))
}
