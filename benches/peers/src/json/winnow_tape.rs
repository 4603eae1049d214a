//! The winnow parser, writing one flat array in post-order as Ichor does, in place of nested `Vec`s.

use super::winnow::{Result, number, string};
use winnow::ascii::multispace0 as blanks;
use winnow::combinator::{delimited, dispatch, fail, peek, preceded, separated};
use winnow::prelude::*;
use winnow::stream::Stateful;
use winnow::token::any;

/// A value or a key. It takes 16 bytes, as one of Ichor's records does.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
    /// The index of the first record inside it, or else its own.
    pub first: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
    Key,
}

#[derive(Debug)]
struct Tape {
    records: Vec<Record>,
    text_length: usize,
}

type Input<'s> = Stateful<&'s [u8], Tape>;

pub fn parse(text: &str) -> Option<Vec<Record>> {
    let tape = Tape { records: Vec::with_capacity(text.len() / 16), text_length: text.len() };
    let mut input = Input { input: text.as_bytes(), state: tape };
    preceded(blanks, value).parse_next(&mut input).ok()?;
    input.input.is_empty().then_some(input.state.records)
}

/// How many values the tape holds.
pub fn count(tape: &[Record]) -> usize {
    tape.iter().filter(|record| record.kind != Kind::Key).count()
}

/// Runs `parser`, writes a record of what it took, and skips the blanks after that.
fn record<'s>(
    input: &mut Input<'s>,
    parser: impl FnOnce(&mut Input<'s>) -> Result<Kind>,
) -> Result<()> {
    let offset = |input: &Input| (input.state.text_length - input.input.len()) as u32;
    let (start, first) = (offset(input), input.state.records.len() as u32);
    let kind = parser(input)?;
    let end = offset(input);
    input.state.records.push(Record { kind, start, end, first });
    blanks.void().parse_next(input)
}

fn value<'s>(input: &mut Input<'s>) -> Result<()> {
    let items = || separated::<_, _, (), _, _, _, _>(0.., value, (b',', blanks));
    let members = || separated::<_, _, (), _, _, _, _>(0.., member, (b',', blanks));
    let mut bare = dispatch! { peek(any);
        b'"' => |input: &mut Input<'s>| string(&mut input.input).map(|_| Kind::String),
        b'-' | b'0'..=b'9' => |input: &mut Input<'s>| number(&mut input.input).map(|_| Kind::Number),
        b'[' => delimited((b'[', blanks), items(), b']').value(Kind::Array),
        b'{' => delimited((b'{', blanks), members(), b'}').value(Kind::Object),
        b't' => b"true".value(Kind::Boolean),
        b'f' => b"false".value(Kind::Boolean),
        b'n' => b"null".value(Kind::Null),
        _ => fail,
    };
    record(input, |input| bare.parse_next(input))
}

fn member(input: &mut Input) -> Result<()> {
    record(input, |input| string(&mut input.input).map(|_| Kind::Key))?;
    preceded((b':', blanks), value).parse_next(input)
}
