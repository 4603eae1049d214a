//! Guesses what text that no token matches was meant to be.

use super::Scanner;
use crate::plan::{ModeId, Plan, TokenKind};
use alloc::format;
use alloc::string::String;

/// How far into a bad string its first bad character is looked for, in characters.
const SEARCH: usize = 256;
/// How many modes are searched for a token that is a string.
const MOST_MODES: usize = 16;
/// How deep comments may nest in one that is not closed.
const MOST_NESTING: u32 = 64;

/// Something that begins as the grammar's strings do, but is not one.
pub(crate) struct BadString<'s> {
    /// One quote, or three.
    pub quote: &'s str,
    /// From the opening quote through the closing one or, failing that, to the end of the line.
    pub text: &'s str,
    pub is_closed: bool,
}

impl<'s> BadString<'s> {
    /// The bad string at the start of `rest`, where no token matches.
    pub fn find(plan: &Plan, rest: &'s str) -> Option<Self> {
        let mark = rest.chars().next().filter(|first| matches!(first, '"' | '\'' | '`'))?;
        let (mode, _) = strings(plan, mark)?;
        let is_quote = |three: &&str| {
            three.chars().all(|it| it == mark)
                && token_kind(plan, mode, &format!("{three}a{three}")).is_some()
        };
        let quote = rest.get(..3).filter(is_quote).unwrap_or(&rest[..1]);
        let spans_lines = quote.len() > 1 && rest[quote.len()..].contains(quote);
        let mut characters = rest.char_indices().skip(quote.len());
        while let Some((offset, character)) = characters.next() {
            match character {
                '\r' | '\n' if !spans_lines => {
                    return Some(Self { quote, text: &rest[..offset], is_closed: false });
                }
                '\\' => drop(characters.next()),
                _ if rest[offset..].starts_with(quote) => {
                    return Some(Self {
                        quote,
                        text: &rest[..offset + quote.len()],
                        is_closed: true,
                    });
                }
                _ => {}
            }
        }
        Some(Self { quote, text: rest, is_closed: false })
    }

    /// The offset in it up to which it could have been closed and been a token.
    pub fn sound_part(&self, plan: &Plan) -> Option<usize> {
        let (mode, _) = strings(plan, self.quote.chars().next()?)?;
        let ends =
            self.text.char_indices().skip(self.quote.len()).take(SEARCH).map(|(offset, _)| offset);
        let closes = |&end: &usize| {
            token_kind(plan, mode, &format!("{}{}", &self.text[..end], self.quote)).is_some()
        };
        let (index, end) = ends.enumerate().filter(|(_, end)| closes(end)).last()?;
        // Near the end of the search it may only have been cut inside an escape.
        (index + 16 < SEARCH).then_some(end)
    }
}

/// A string or a comment that may span lines, and is not closed.
pub(crate) struct UnclosedToken {
    /// The kind that it would have, unless that is trivia or cannot be told.
    pub kind: Option<TokenKind>,
}

impl UnclosedToken {
    /// The one at the start of `rest`, of which the lexer has taken only `length` bytes for a token.
    pub fn find(plan: &Plan, mode: ModeId, rest: &str, length: usize) -> Option<Self> {
        // A scanner that has turned careful no longer knows how far it has looked.
        let mut scanner = Scanner::new(plan, rest, MOST_NESTING);
        scanner.longest(mode, 0);
        (scanner.examined > rest.len() && rest.get(length..)?.trim_ascii_end().contains('\n'))
            .then_some(())?;
        let string = BadString::find(plan, rest.trim_start_matches(char::is_alphabetic));
        let opener = string.map_or(&rest[..length], |string| string.quote);
        let mirrored = |it| "([{<".find(it).map_or(it, |index| b")]}>"[index].into());
        let closer = String::from_iter(opener.chars().rev().map(mirrored));
        let kind = token_kind(plan, mode, &format!("{opener}a{closer}"));
        Some(Self { kind: kind.filter(|&kind| !plan.vocabulary.kind(kind).trivia) })
    }
}

/// The kind of the grammar's strings that stand between two `quote`s, if it has such.
pub(crate) fn string_kind(plan: &Plan, quote: char) -> Option<TokenKind> {
    strings(plan, quote).map(|(_, kind)| kind)
}

/// Whether the grammar has strings that need both their `quote`s, unlike the free text of a template.
pub(crate) fn needs_quotes(plan: &Plan, quote: char) -> bool {
    closed_strings(plan, quote).is_some()
}

/// The mode and the kind of the strings between two `quote`s. Any token of the first mode will do if
/// none needs the closing quote.
fn strings(plan: &Plan, quote: char) -> Option<(ModeId, TokenKind)> {
    let start = plan.vocabulary.start_mode;
    closed_strings(plan, quote).or_else(|| Some((start, quoted_kind(plan, start, quote)?)))
}

/// As [`strings`], for those that need their closing quote. The first mode is preferred.
fn closed_strings(plan: &Plan, quote: char) -> Option<(ModeId, TokenKind)> {
    let modes = (0..plan.automata.modes.len().min(MOST_MODES)).map(ModeId::new);
    [plan.vocabulary.start_mode].into_iter().chain(modes).find_map(|mode| {
        let kind = quoted_kind(plan, mode, quote)?;
        (token_kind(plan, mode, &format!("{quote}a")) != Some(kind)).then_some((mode, kind))
    })
}

fn quoted_kind(plan: &Plan, mode: ModeId, quote: char) -> Option<TokenKind> {
    ["a", ""].iter().find_map(|body| token_kind(plan, mode, &format!("{quote}{body}{quote}")))
}

/// The kind of `text`, if it is one token in `mode`.
fn token_kind(plan: &Plan, mode: ModeId, text: &str) -> Option<TokenKind> {
    let found = Scanner::new(plan, text, 1).longest(mode, 0)?;
    (found.end == text.len()).then_some(found.kind)
}

/// The end of what recovery takes as one bad token: a bad string, or a run of bad characters.
pub(super) fn end(scanner: &mut Scanner, mode: ModeId, start: usize) -> usize {
    let rest = &scanner.source[start..];
    if let Some(string) = BadString::find(scanner.plan, rest) {
        // Whether there are three quotes takes three bytes to tell, and whether they are closed all the rest.
        let is_open_long = string.quote.len() > 1 && !string.is_closed;
        scanner
            .examine(start + if is_open_long { rest.len() } else { string.text.len().max(2) } + 1);
        return start + string.text.len();
    }
    // A callback may match where the scanner does not.
    let may_match = !scanner.native_tokens(mode).is_empty();
    let mut offsets = rest.char_indices().skip(1).map(|(offset, _)| start + offset);
    let next = offsets.find(|&offset| may_match || scanner.longest(mode, offset).is_some());
    next.unwrap_or(scanner.source.len())
}
