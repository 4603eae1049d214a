//! Users' text in a form that a terminal, an editor or an XML parser takes for nothing but text.

use super::bytes;
use alloc::string::String;
use core::fmt::{self, Display, Formatter, Write};

/// Whether a terminal would obey a character, as it does controls and the marks that reorder a line,
/// or XML would refuse it.
#[inline]
fn is_unsafe_to_show(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// Whether a character takes no room, so that a reader would miss it.
fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{ad}' | '\u{200b}' | '\u{2028}' | '\u{2029}' | '\u{2060}'..='\u{2065}' | '\u{feff}'
    )
}

/// Appends `text` with a stand-in for each character that is unsafe to show or invisible.
pub(crate) fn push_visible(out: &mut String, text: &str) {
    let has_bytes = text.chars().any(|it| bytes::byte_of(it).is_some());
    let encoded = has_bytes.then(|| bytes::encode(text));
    for character in encoded.as_deref().map_or(text.into(), bytes::escaped).chars() {
        match character {
            '\t' => out.push_str("    "),
            '\0'..='\x1f' => out.extend(char::from_u32(0x2400 + character as u32)),
            '\x7f' => out.push('␡'),
            _ if is_unsafe_to_show(character) || is_invisible(character) => out.push('\u{fffd}'),
            _ => out.push(character),
        }
    }
}

/// Prints a text as a JSON string. It escapes only `"`, `\`, control characters, the marks that
/// change the direction of text, U+FFFE and U+FFFF.
#[derive(Clone, Copy, Debug)]
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_quoted(self.0, f)
    }
}

/// Prints bytes as [`Quoted`] does, with `\xHH` for each that is no part of a character in UTF-8.
#[derive(Clone, Copy, Debug)]
pub struct QuotedBytes<'a>(pub &'a [u8]);

impl Display for QuotedBytes<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for chunk in self.0.utf8_chunks() {
            write_escaped(chunk.valid(), f)?;
            f.write_str(&bytes::escaped(chunk.invalid()))?;
        }
        f.write_char('"')
    }
}

/// Writes what [`Quoted`] prints.
#[inline]
pub(super) fn write_quoted(text: &str, out: &mut impl Write) -> fmt::Result {
    out.write_char('"')?;
    write_escaped(text, out)?;
    out.write_char('"')
}

/// By byte: whether a character that needs an escape begins with it.
const MAY_NEED_ESCAPE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] =
            matches!(byte as u8, ..0x20 | b'"' | b'\\' | 0x7f | 0xc2 | 0xd8 | 0xe2 | 0xef);
        byte += 1;
    }
    table
};

#[inline]
fn write_escaped(text: &str, out: &mut impl Write) -> fmt::Result {
    let mut plain_from = 0;
    let suspects = text.bytes().enumerate().filter(|it| MAY_NEED_ESCAPE[usize::from(it.1)]);
    for (offset, _) in suspects {
        let character = text[offset..].chars().next().unwrap_or_default();
        if is_unsafe_to_show(character) || matches!(character, '"' | '\\') {
            if plain_from < offset {
                out.write_str(&text[plain_from..offset])?;
            }
            plain_from = offset + character.len_utf8();
            match character {
                '\n' => out.write_str("\\n"),
                '\r' => out.write_str("\\r"),
                '\t' => out.write_str("\\t"),
                '"' => out.write_str("\\\""),
                '\\' => out.write_str("\\\\"),
                _ => write!(out, "\\u{:04x}", character as u32),
            }?;
        }
    }
    if plain_from < text.len() { out.write_str(&text[plain_from..]) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_byte_of_each_unsafe_character_is_looked_at() {
        for character in ('\0'..='\u{1ffff}').filter(|&it| is_unsafe_to_show(it)) {
            let first = character.encode_utf8(&mut [0; 4]).as_bytes()[0];
            assert!(MAY_NEED_ESCAPE[usize::from(first)], "{character:?}");
        }
    }
}
