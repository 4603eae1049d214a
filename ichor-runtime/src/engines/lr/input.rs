//! The terminals of a source: its tokens or, without a lexer, its characters.

use super::Tables;
use crate::Span;
use crate::input::Input;
use crate::input::edits::Piece;
use crate::input::failure::Failure;
use crate::lexer::Cursor;
use crate::plan::{KindId, Plan, StringRest, Token, TokenKind};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

impl Tables {
    /// The terminal after `at`, and the cursor after it. It is a `@contextual` token only if the
    /// stack `can_take` that.
    #[inline]
    pub(crate) fn read(
        &self,
        input: &mut Input,
        at: Cursor,
        can_take: impl FnMut(TokenKind) -> bool,
    ) -> (Token, Cursor) {
        if self.ranges.is_empty() {
            let next = input.next_for(at, can_take);
            return (next.token, next.after());
        }
        let (kind, width) = input
            .character(at.offset)
            .map_or((TokenKind::END, 0), |next| (self.classify(next), next.len_utf8()));
        let span = Span::new(at.offset, at.offset + width as u32);
        (Token { kind, span }, Cursor::at(span.end))
    }

    /// The failure after `at`, given each terminal that could have stood there and the state
    /// that its shift leads to. For the end of the input, any state will do.
    pub(crate) fn unexpected(
        &self,
        input: &mut Input,
        at: Cursor,
        shifts: &[(TokenKind, super::StateId)],
    ) -> Failure {
        if self.ranges.is_empty() {
            let leaves = |&(terminal, state)| match terminal {
                TokenKind::END => &[KindId::END],
                _ => self.leaves(state),
            };
            let expected = shifts.iter().flat_map(leaves).copied().collect();
            return Failure::Unexpected { found: input.next(at).token, expected };
        }
        let mut allowed = alloc::vec![false; self.terminals as usize];
        shifts.iter().for_each(|shift| allowed[shift.0.index()] = true);
        let mut expected: Vec<_> =
            self.spell(|terminal| allowed[terminal.index()]).into_iter().collect();
        if allowed[TokenKind::END.index()] {
            expected.push(input.plan.schema.kind(KindId::END).expected.as_ref().into());
        }
        let taken = shifts.iter().filter(|shift| shift.0 != TokenKind::END);
        let strings = taken.flat_map(|shift| StringRest::at(&self.strings, shift.1.0)).collect();
        Failure::Characters { found: input.next(at).token, expected, strings }
    }

    /// The characters of some terminals as a string or a class, if there are any.
    pub(crate) fn spell(&self, is_chosen: impl Fn(TokenKind) -> bool) -> Option<String> {
        let runs = |wanted: bool| {
            let mut runs: Vec<(char, char)> = Vec::new();
            let mut joins = false;
            for (index, &(low, terminal)) in self.ranges.iter().enumerate() {
                let next = self.ranges.get(index + 1);
                let high = next.and_then(|next| (low..next.0).next_back()).unwrap_or(char::MAX);
                match runs.last_mut() {
                    _ if is_chosen(terminal) != wanted => {}
                    Some(last) if joins => last.1 = high,
                    _ => runs.push((low, high)),
                }
                joins = is_chosen(terminal) == wanted;
            }
            runs
        };
        let (inside, outside) = (runs(true), runs(false));
        Some(match inside[..] {
            [] => return None,
            [(low, high)] if low == high => format!("\"{}\"", escaped(low, "\"\\")),
            _ if outside.is_empty() => ANY_CHARACTER.into(),
            [('\0', _), ..] | [.., (_, char::MAX)] if outside.len() <= inside.len() + 1 => {
                format!("[^{}]", class(&outside))
            }
            _ => format!("[{}]", class(&inside)),
        })
    }
}

/// How the class of all characters is spelled.
pub(crate) const ANY_CHARACTER: &str = "any character";

/// What recovery can supply for each of `terminals`.
pub(crate) fn viable<'a>(
    plan: &'a Plan,
    terminals: impl Iterator<Item = TokenKind>,
) -> Vec<Piece<'a>> {
    let tables = Tables::of(plan);
    let is_of = |text: &str, terminal| text.chars().all(|first| tables.classify(first) == terminal);
    let piece = |terminal| match plan.vocabulary.scannerless {
        true => Piece::characters().find(|text| is_of(text, terminal)).map(Piece::text),
        false => Some(Piece::token(plan, terminal)),
    };
    let mut pieces: Vec<_> =
        terminals.filter(|&it| it != TokenKind::END).filter_map(piece).collect();
    pieces.dedup();
    pieces
}

/// The most ranges that are spelled in one class.
const MAX_RANGES: usize = 16;

fn class(ranges: &[(char, char)]) -> String {
    let mut text = String::new();
    for (low, high) in ranges.iter().take(MAX_RANGES).flat_map(|&range| parted(range)) {
        text += &escaped(low, "[]^-\\");
        if low != high {
            text += if u32::from(low) + 1 < u32::from(high) { "-" } else { "" };
            text += &escaped(high, "[]^-\\");
        }
    }
    text + if ranges.len() > MAX_RANGES { "…" } else { "" }
}

/// A range with a sign that adjoins its digits or letters set apart, as `0-:` would hide the colon.
fn parted((low, high): (char, char)) -> impl Iterator<Item = (char, char)> {
    let first =
        [('/', '0'), ('@', 'A'), ('`', 'a')].into_iter().find(|it| it.0 == low && low < high);
    let last =
        [('9', ':'), ('Z', '['), ('z', '{')].into_iter().find(|it| it.1 == high && low < high);
    let middle = (first.map_or(low, |it| it.1), last.map_or(high, |it| it.0));
    [first.map(|_| (low, low)), Some(middle), last.map(|_| (high, high))].into_iter().flatten()
}

fn escaped(character: char, special: &str) -> String {
    match character {
        _ if special.contains(character) => format!("\\{character}"),
        '\'' | '"' => character.into(),
        '\0' => "\\x00".into(),
        _ if let Some(byte) = crate::text::bytes::byte_of(character) => format!("\\x{byte:02X}"),
        _ => character.escape_debug().collect(),
    }
}
