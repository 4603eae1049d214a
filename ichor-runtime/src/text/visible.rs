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

/// Writes a name from a grammar, which in some notations may hold any character.
pub(crate) fn write_name(name: &str, f: &mut Formatter<'_>) -> fmt::Result {
    if name.bytes().all(|byte| byte.is_ascii_graphic()) {
        f.write_str(name)
    } else {
        f.write_str(&super::report::visible(name))
    }
}

/// Prints a text as a JSON string. It escapes only `"`, `\`, control characters, the marks that
/// change the direction of text, U+FFFE and U+FFFF.
#[derive(Clone, Copy, Debug)]
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        self.write_inside(f)?;
        f.write_char('"')
    }
}

/// Prints bytes as [`Quoted`] does, with `\xHH` for each that is no part of a character in UTF-8.
#[derive(Clone, Copy, Debug)]
pub struct QuotedBytes<'a>(pub &'a [u8]);

impl Display for QuotedBytes<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for chunk in self.0.utf8_chunks() {
            Quoted(chunk.valid()).write_inside(f)?;
            f.write_str(&bytes::escaped(chunk.invalid()))?;
        }
        f.write_char('"')
    }
}

impl Quoted<'_> {
    fn write_inside(self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut plain_from = 0;
        for (offset, character) in self.0.char_indices() {
            if is_unsafe_to_show(character) || matches!(character, '"' | '\\') {
                f.write_str(&self.0[plain_from..offset])?;
                plain_from = offset + character.len_utf8();
                match character {
                    '\n' => f.write_str("\\n"),
                    '\r' => f.write_str("\\r"),
                    '\t' => f.write_str("\\t"),
                    '"' | '\\' => write!(f, "\\{character}"),
                    _ => write!(f, "\\u{:04x}", character as u32),
                }?;
            }
        }
        f.write_str(&self.0[plain_from..])
    }
}
