//! The quotes and escapes of C, JSON, JavaScript, Python and Rust.

use crate::{ActionError, Node};
use alloc::borrow::Cow;
use alloc::string::String;
use core::fmt;

impl<'s> Node<'_, 's> {
    /// Its text as a quoted string means it: without the quotes, and with the escapes undone.
    ///
    /// | Written | Stands for |
    /// | --- | --- |
    /// | `"…"`, `'…'` or `` `…` ``, or three of a quote on each side | What is inside. Other text is taken whole. |
    /// | `\n`, `\r`, `\t`, `\a`, `\b`, `\e`, `\f`, `\v`, and `\0` before no digit | That control character |
    /// | `\xHH`, `\uHHHH`, `\UHHHHHHHH`, `\u{H…}` | That code point. Two `\u` may be a surrogate pair. |
    /// | `\` before `\`, `/` or a quote | That character |
    /// | `\` before a line end | Nothing |
    ///
    /// # Errors
    /// One that quotes any other escape, placed at this node.
    #[inline]
    pub fn unescaped<E>(self) -> Result<Cow<'s, str>, ActionError<E>> {
        unescape(self.checked_text()?).map_err(|reason| ActionError::unreadable(self, &reason))
    }
}

/// An escape that stands for no character.
pub(crate) struct BadEscape<'s>(&'s str);

impl fmt::Display for BadEscape<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the escape `{}` stands for no character", self.0)
    }
}

#[inline]
pub(crate) fn unescape(text: &str) -> Result<Cow<'_, str>, BadEscape<'_>> {
    let inside = match *text.as_bytes() {
        [quote @ (b'"' | b'\'' | b'`'), b, c, .., x, y, z] if [b, c, x, y, z] == [quote; 5] => {
            &text[3..text.len() - 3]
        }
        [quote @ (b'"' | b'\'' | b'`'), .., last] if quote == last => &text[1..text.len() - 1],
        _ => text,
    };
    if has_backslash(text.as_bytes()) { rewrite(inside).map(Cow::Owned) } else { Ok(inside.into()) }
}

/// Most strings are short, so this compares whole blocks, the last of which overlaps the others.
#[inline]
fn has_backslash(text: &[u8]) -> bool {
    #[inline(always)]
    fn in_blocks<const N: usize>(text: &[u8]) -> Option<bool> {
        let holds = |block: &[u8; N]| block.iter().fold(false, |any, &it| any | (it == b'\\'));
        Some(holds(text.last_chunk()?) | text.as_chunks().0.iter().any(holds))
    }
    let in_blocks = in_blocks::<16>(text).or_else(|| in_blocks::<8>(text));
    in_blocks.unwrap_or_else(|| text.contains(&b'\\'))
}

fn rewrite(mut rest: &str) -> Result<String, BadEscape<'_>> {
    let mut out = String::with_capacity(rest.len());
    while let Some(at) = rest.find('\\') {
        out.push_str(&rest[..at]);
        rest = &rest[at..];
        let bad = |length| BadEscape(&rest[..rest.ceil_char_boundary(length)]);
        let (character, length) = escape(rest).map_err(bad)?;
        out.extend(character);
        rest = &rest[length..];
    }
    Ok(out + rest)
}

/// What the escape at the start of `text` stands for, and its length. An error is its length alone.
fn escape(text: &str) -> Result<(Option<char>, usize), usize> {
    let hexadecimal = |from: usize, to: usize| {
        let digits =
            text.get(from..to).filter(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit()));
        u32::from_str_radix(digits.ok_or(to)?, 16).map_err(|_| to)
    };
    let (code, length) = match text.as_bytes()[1..] {
        [b'\r', b'\n', ..] => return Ok((None, 3)),
        [b'\r' | b'\n', ..] => return Ok((None, 2)),
        [b'x', ..] => (hexadecimal(2, 4)?, 4),
        [b'U', ..] => (hexadecimal(2, 10)?, 10),
        [b'u', b'{', ..] => {
            let end = text.find('}').ok_or(3_usize)?;
            (hexadecimal(3, end)?, end + 1)
        }
        [b'u', ..] => {
            match (hexadecimal(2, 6)?, text.get(6..8).map(|next| (next, hexadecimal(8, 12)))) {
                (high @ 0xd800..=0xdbff, Some(("\\u", Ok(low @ 0xdc00..=0xdfff)))) => {
                    (0x10000 + ((high - 0xd800) << 10 | (low - 0xdc00)), 12)
                }
                (code, _) => (code, 6),
            }
        }
        // Octal in some languages, and decimal in others.
        [b'0', b'0'..=b'9', ..] => return Err(3),
        [itself @ (b'\\' | b'/' | b'"' | b'\'' | b'`'), ..] => (itself.into(), 2),
        [letter, ..] => {
            let index = b"0abtnvfre".iter().position(|&known| known == letter).ok_or(2_usize)?;
            ([0, 7, 8, 9, 10, 11, 12, 13, 27][index], 2)
        }
        [] => return Err(1),
    };
    Ok((Some(char::from_u32(code).ok_or(length)?), length))
}
