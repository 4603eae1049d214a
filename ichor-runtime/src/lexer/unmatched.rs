//! Guesses what text that no token matches was meant to be.

use super::{Scanner, TokenStream};
use crate::plan::{ModeId, Plan};
use alloc::format;

/// How far into a bad string its first bad character is looked for, in characters.
const SEARCH: usize = 256;

/// Something that begins as the grammar's strings do, but is not one.
pub(crate) struct BadString<'s> {
    pub quote: char,
    /// From the opening quote through the closing one or, failing that, to the end of the line.
    pub text: &'s str,
    pub is_closed: bool,
}

impl<'s> BadString<'s> {
    /// The bad string at the start of `rest`, where no token matches.
    pub fn find(plan: &Plan, rest: &'s str) -> Option<Self> {
        let quote = rest.chars().next().filter(|first| matches!(first, '"' | '\'' | '`'))?;
        if !["", "a"].iter().any(|body| is_token(plan, &format!("{quote}{body}{quote}"))) {
            return None;
        }
        let mut characters = rest.char_indices().skip(1);
        while let Some((offset, character)) = characters.next() {
            match character {
                '\r' | '\n' => {
                    return Some(Self { quote, text: &rest[..offset], is_closed: false });
                }
                '\\' => drop(characters.next()),
                _ if character == quote => {
                    return Some(Self { quote, text: &rest[..=offset], is_closed: true });
                }
                _ => {}
            }
        }
        Some(Self { quote, text: rest, is_closed: false })
    }

    /// The offset in it up to which it could have been closed and been a token.
    pub fn sound_part(&self, plan: &Plan) -> Option<usize> {
        let ends = self.text.char_indices().skip(1).take(SEARCH).map(|(offset, _)| offset);
        let closes = |&end: &usize| is_token(plan, &format!("{}{}", &self.text[..end], self.quote));
        let (index, end) = ends.enumerate().filter(|(_, end)| closes(end)).last()?;
        // Near the end of the search it may only have been cut inside an escape.
        (index + 16 < SEARCH).then_some(end)
    }
}

fn is_token(plan: &Plan, text: &str) -> bool {
    let found = Scanner::new(plan, text, 1).longest(plan.vocabulary.start_mode, 0);
    found.is_some_and(|found| found.end == text.len())
}

/// The end of what recovery takes as one bad token: a bad string, or a run of bad characters.
pub(super) fn end(stream: &mut TokenStream, mode: ModeId, start: usize) -> usize {
    let rest = &stream.source[start..];
    if let Some(string) = BadString::find(stream.plan, rest) {
        return start + string.text.len();
    }
    // A callback may match where the scanner does not.
    let may_match = !stream.scanner.native_tokens(mode).is_empty();
    let mut offsets = rest.char_indices().skip(1).map(|(offset, _)| start + offset);
    let next = offsets.find(|&offset| may_match || stream.scanner.longest(mode, offset).is_some());
    next.unwrap_or(stream.source.len())
}
