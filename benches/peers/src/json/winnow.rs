//! On bytes, with `dispatch!`, runs of plain characters in strings, and an empty error.

use super::Json;
use winnow::ascii::{digit0, digit1, multispace0 as blanks};
use winnow::combinator::{alt, dispatch, empty, fail, opt, peek, repeat, separated};
use winnow::combinator::{delimited, preceded, separated_pair, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::stream::AsChar;
use winnow::token::{any, one_of, take_while};

pub(super) type Result<T> = winnow::Result<T, EmptyError>;

pub fn parse(text: &str) -> Option<Json<'_>> {
    preceded(blanks, value).parse(text.as_bytes()).ok()
}

fn value<'s>(input: &mut &'s [u8]) -> Result<Json<'s>> {
    let items = || separated(0.., value, (b',', blanks));
    let members = || separated(0.., member, (b',', blanks));
    let bare = dispatch! { peek(any);
        b'"' => string.map(Json::String),
        b'-' | b'0'..=b'9' => number.map(Json::Number),
        b'[' => delimited((b'[', blanks), items(), b']').map(Json::Array),
        b'{' => delimited((b'{', blanks), members(), b'}').map(Json::Object),
        b't' => b"true".map(|_| Json::Boolean(true)),
        b'f' => b"false".map(|_| Json::Boolean(false)),
        b'n' => b"null".map(|_| Json::Null),
        _ => fail,
    };
    terminated(bare, blanks).parse_next(input)
}

fn member<'s>(input: &mut &'s [u8]) -> Result<(&'s [u8], Json<'s>)> {
    separated_pair(string, (blanks, b':', blanks), value).parse_next(input)
}

pub(super) fn string<'s>(input: &mut &'s [u8]) -> Result<&'s [u8]> {
    let plain = || take_while(0.., |b: u8| b >= b' ' && b != b'"' && b != b'\\');
    let escape = dispatch! { any;
        b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => empty,
        b'u' => take_while(4, AsChar::is_hex_digit).void(),
        _ => fail,
    };
    let rest = repeat::<_, _, (), _, _>(0.., (b'\\', escape, plain()));
    (b'"', plain(), rest, b'"').take().parse_next(input)
}

pub(super) fn number<'s>(input: &mut &'s [u8]) -> Result<&'s [u8]> {
    let integer = alt((b'0'.void(), (one_of(b'1'..=b'9'), digit0).void()));
    let exponent = (one_of(b"eE"), opt(one_of(b"+-")), digit1);
    (opt(b'-'), integer, opt((b'.', digit1)), opt(exponent)).take().parse_next(input)
}
