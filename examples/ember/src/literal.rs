//! The bytes that a string literal stands for.

use crate::number::is_blank;
use std::ops::Range;

/// Fails with the place of a bad escape in `literal`.
pub(crate) fn decode(literal: &str) -> Result<Vec<u8>, Range<usize>> {
    if let Some((level, _)) = literal.strip_prefix('[').and_then(|rest| rest.split_once('[')) {
        let text = literal[level.len() + 2..literal.len() - level.len() - 2]
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        return Ok(text.strip_prefix('\n').unwrap_or(&text).into());
    }
    let end = literal.len() - 1;
    let (mut rest, mut bytes) = (&literal[1..end], Vec::new());
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let (length, meaning) = unescape(escape);
        let start = end - escape.len();
        bytes.extend(meaning.ok_or(start - 1..start + length)?);
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    Ok(bytes)
}

/// The length of the escape that follows a backslash, and its bytes if it is valid.
fn unescape(text: &str) -> (usize, Option<Vec<u8>>) {
    let digits = |from: usize, most, radix| {
        let length = text[from..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
        (from + length, u32::from_str_radix(&text[from..from + length], radix).ok())
    };
    let byte = |(end, value): (usize, Option<u32>)| {
        (end, value.and_then(|v| Some(vec![v.try_into().ok()?])))
    };
    match text.as_bytes() {
        [b'z', ..] => (text.len() - text[1..].trim_start_matches(is_blank).len(), Some(Vec::new())),
        [b'\r', b'\n', ..] => (2, Some(vec![b'\n'])),
        [b'\r', ..] => (1, Some(vec![b'\n'])),
        [b'0'..=b'9', ..] => byte(digits(0, 3, 10)),
        [b'x', ..] if digits(1, 2, 16).0 == 3 => byte(digits(1, 2, 16)),
        [b'u', b'{', ..] => match digits(2, usize::MAX, 16) {
            (end, value) if text[end..].starts_with('}') => {
                (end + 1, value.and_then(char::from_u32).map(|c| c.to_string().into()))
            }
            (end, _) => (end, None),
        },
        _ => {
            let first = &text[..text.ceil_char_boundary(1)];
            let index = "abfnrtv\\\"'\n".find(first);
            (first.len(), index.map(|index| vec![b"\x07\x08\x0c\n\r\t\x0b\\\"'\n"[index]]))
        }
    }
}
