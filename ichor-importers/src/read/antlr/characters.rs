//! ANTLR's strings and sets of characters.

use ichor_ir::{CharSet, Span};

use crate::cursor::Cursor;
use crate::errors::syntax_error;
use crate::read::control_escape;
use crate::{Fallible, exprs};

/// The code points of a string, from its opening quote to after its closing one.
pub(super) fn code_points(cursor: &mut Cursor) -> Fallible<Vec<u32>> {
    let open = cursor.here();
    cursor.bump();
    let mut points = Vec::new();
    while !cursor.take("'") {
        points.push(member(cursor, open, '\'')?);
    }
    cursor.note_quoted(open.range().start);
    Ok(points)
}

/// The text of a string. One with half a surrogate pair has none, as no input holds that.
pub(super) fn string(cursor: &mut Cursor) -> Fallible<Option<String>> {
    code_points(cursor).map(|points| text_of(&points))
}

pub(super) fn text_of(points: &[u32]) -> Option<String> {
    let mut units = Vec::new();
    for &point in points {
        match char::from_u32(point) {
            Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            None => units.push(u16::try_from(point).ok()?),
        }
    }
    String::from_utf16(&units).ok()
}

/// Reads a set, from its `[` to after its `]`.
pub(super) fn set(cursor: &mut Cursor, ignore_case: bool) -> Fallible<CharSet> {
    let open = cursor.here();
    cursor.bump();
    let mut ranges = Vec::new();
    while !cursor.take("]") {
        let start = cursor.at();
        let part = if cursor.sees("\\p{") || cursor.sees("\\P{") {
            property(cursor, open)?
        } else {
            let low = member(cursor, open, ']')?;
            let is_range = !cursor.sees("-]") && cursor.take("-");
            let high = if is_range { member(cursor, open, ']')? } else { low };
            range(low, high, ignore_case, cursor.span(start..cursor.at()))?
        };
        cursor.expansion.add(size_of_val(part.ranges()), open)?;
        ranges.extend_from_slice(part.ranges());
    }
    cursor.note_quoted(open.range().start);
    Ok(CharSet::from_ranges(ranges))
}

/// The characters from `low` to `high`. ANTLR ignores case by turning the two ends, and only where
/// both are of one case and as far apart in the other.
pub(super) fn range(low: u32, high: u32, ignore_case: bool, span: Span) -> Fallible<CharSet> {
    let written = exprs::code_points(&[(low, high)], span)?;
    let cases = |point: u32| {
        let character = char::from_u32(point)?;
        let only = |case: String| case.parse().unwrap_or(character);
        Some((only(character.to_lowercase().collect()), only(character.to_uppercase().collect())))
    };
    let length = |from: char, to: char| u32::from(to).checked_sub(from.into());
    Ok(match cases(low).zip(cases(high)).filter(|_| ignore_case) {
        Some(((lower_low, upper_low), (lower_high, upper_high)))
            if length(lower_low, lower_high) == Some(high - low)
                && length(upper_low, upper_high) == Some(high - low) =>
        {
            written.union(&CharSet::from_ranges([(lower_low, lower_high), (upper_low, upper_high)]))
        }
        _ => written,
    })
}

/// Takes one character or escape of the string or set at `open`.
fn member(cursor: &mut Cursor, open: Span, close: char) -> Fallible<u32> {
    let start = cursor.at();
    let is_escaped = cursor.take("\\");
    let next = cursor.bump().filter(|next| !matches!(next, '\n' | '\r'));
    match next.ok_or_else(|| cursor.unclosed(open, close))? {
        'u' if is_escaped => {
            let point = match cursor.take("{") {
                true => cursor.digits(16).filter(|_| cursor.take("}")),
                false => cursor.some_digits(16, 4, 4),
            };
            point.filter(|&point| point <= char::MAX.into()).ok_or_else(|| {
                let help = "write `\\u` and four hexadecimal digits, or `\\u{…}`";
                syntax_error(cursor.span(start..cursor.at()), "this escape is malformed", help)
            })
        }
        letter @ ('b' | 't' | 'n' | 'f' | 'r') if is_escaped => {
            Ok(control_escape(letter).unwrap_or_default())
        }
        letter if is_escaped && letter.is_ascii_alphanumeric() => {
            let message = format!("ANTLR has no escape `\\{letter}`");
            let help = "write the characters themselves, or `\\u` and four hexadecimal digits";
            Err(syntax_error(cursor.span(start..cursor.at()), message, help))
        }
        other => Ok(other.into()),
    }
}

/// Takes `\p{…}` or `\P{…}`.
fn property(cursor: &mut Cursor, open: Span) -> Fallible<CharSet> {
    let start = cursor.at();
    let is_negated = cursor.advance(3) == "\\P{";
    let name = cursor.take_while(|next| !matches!(next, '}' | ']' | '\n'));
    if !cursor.take("}") {
        return Err(cursor.unclosed(open, ']'));
    }
    let emoji = || Some((CharSet::property("Emoji")?, CharSet::property("Emoji_Presentation")?));
    let set = match name.to_ascii_lowercase().as_str() {
        "emojipresentation=emojidefault" => emoji().map(|(_, shown)| shown),
        "emojipresentation=textdefault" => emoji().map(|(all, shown)| all.difference(&shown)),
        "emojipresentation=text" => emoji().map(|(all, _)| all.negated()),
        _ => CharSet::property(name),
    };
    let set = set.ok_or_else(|| {
        let message = format!("there is no Unicode property `{name}`");
        let help = "name a category, script or binary property; write a block as a range";
        syntax_error(cursor.span(start..cursor.at()), message, help)
    })?;
    Ok(if is_negated { set.negated() } else { set })
}
