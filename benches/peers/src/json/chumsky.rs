//! On bytes, without copies, with `choice` and the empty error. The parser is built once.

use super::Json;
use chumsky::prelude::*;

pub fn parser<'s>() -> impl Fn(&'s str) -> Option<Json<'s>> {
    let grammar = grammar();
    move |text| grammar.parse(text.as_bytes()).into_result().ok()
}

fn grammar<'s>() -> impl Parser<'s, &'s [u8], Json<'s>> {
    let blanks = any().filter(|b| matches!(b, b' ' | b'\t' | b'\r' | b'\n')).repeated();
    let digit = any().filter(u8::is_ascii_digit);
    let digits = digit.repeated().at_least(1);
    let number = just(b'-')
        .or_not()
        .then(just(b'0').ignored().or(digits))
        .then(just(b'.').then(digits).or_not())
        .then(one_of(b"eE").then(one_of(b"+-").or_not()).then(digits).or_not())
        .to_slice();
    let unicode = just(b'u').ignore_then(any().filter(u8::is_ascii_hexdigit).repeated().exactly(4));
    let escape = just(b'\\').then(one_of(b"\"\\/bfnrt").ignored().or(unicode));
    let plain = any().filter(|&b| b >= b' ' && b != b'"' && b != b'\\').repeated();
    let string =
        just(b'"').then(plain).then(escape.then(plain).repeated()).then(just(b'"')).to_slice();
    let mark = move |byte| just(byte).then(blanks);

    blanks.ignore_then(recursive(|value| {
        let member = string.clone().then_ignore(blanks.then(mark(b':'))).then(value.clone());
        let items = value.separated_by(mark(b',')).collect();
        let members = member.separated_by(mark(b',')).collect();
        choice((
            string.map(Json::String),
            number.map(Json::Number),
            items.delimited_by(mark(b'['), just(b']')).map(Json::Array),
            members.delimited_by(mark(b'{'), just(b'}')).map(Json::Object),
            just(b"true").map(|_| Json::Boolean(true)),
            just(b"false").map(|_| Json::Boolean(false)),
            just(b"null").map(|_| Json::Null),
        ))
        .then_ignore(blanks)
    }))
}
