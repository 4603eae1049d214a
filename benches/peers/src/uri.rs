//! The grammar of `grammars/uri.aether` in winnow. It allocates nothing.

use winnow::ascii::digit0;
use winnow::combinator::{opt, preceded, repeat, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::stream::AsChar;
use winnow::token::{one_of, take_while};

type Result<T> = winnow::Result<T, EmptyError>;

pub struct Uri<'s> {
    pub scheme: &'s [u8],
    pub authority: Option<Authority<'s>>,
    pub path: &'s [u8],
    pub query: Option<&'s [u8]>,
    pub fragment: Option<&'s [u8]>,
}

pub struct Authority<'s> {
    pub user: Option<&'s [u8]>,
    pub host: &'s [u8],
    pub port: Option<&'s [u8]>,
}

pub fn parse(text: &str) -> Option<Uri<'_>> {
    uri.parse(text.as_bytes()).ok()
}

fn uri<'s>(input: &mut &'s [u8]) -> Result<Uri<'s>> {
    let in_scheme = |b: u8| b.is_ascii_alphanumeric() || matches!(b, b'+' | b'-' | b'.');
    let scheme = (one_of(AsChar::is_alpha), take_while(0.., in_scheme)).take();
    let tail = |mark| opt(preceded(mark, text(|b| matches!(b, b':' | b'@' | b'/' | b'?'))));
    Ok(Uri {
        scheme: terminated(scheme, b':').parse_next(input)?,
        authority: opt(preceded(b"//", authority)).parse_next(input)?,
        path: text(|b| matches!(b, b':' | b'@' | b'/')).parse_next(input)?,
        query: tail(b'?').parse_next(input)?,
        fragment: tail(b'#').parse_next(input)?,
    })
}

fn authority<'s>(input: &mut &'s [u8]) -> Result<Authority<'s>> {
    Ok(Authority {
        user: opt(terminated(text(|b| b == b':'), b'@')).parse_next(input)?,
        host: text(|_| false).parse_next(input)?,
        port: opt(preceded(b':', digit0)).parse_next(input)?,
    })
}

/// Unreserved characters, sub-delimiters, percent escapes and whatever `also` allows.
fn text<'s>(also: impl Fn(u8) -> bool + Copy) -> impl Parser<&'s [u8], &'s [u8], EmptyError> {
    let allowed = move |b: u8| {
        matches!(b, b'!' | b'$' | b'&'..=b'.' | b';' | b'=' | b'_' | b'~')
            || b.is_ascii_alphanumeric()
            || also(b)
    };
    let plain = move || take_while(0.., allowed);
    let escaped = (b'%', take_while(2, AsChar::is_hex_digit), plain());
    (plain(), repeat::<_, _, (), _, _>(0.., escaped)).take()
}
