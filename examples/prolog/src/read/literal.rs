//! The values of tokens. The grammar has checked their form, so `None` means out of range.

use std::iter::from_fn;

use crate::atom::Atom;
use crate::term::Term;

pub fn atom(text: &str) -> Option<Atom> {
    Some(if text.starts_with('\'') { Atom::from(&*unquote(text)?) } else { text.into() })
}

/// `sign` is 1 or -1.
pub fn number(text: &str, sign: i8) -> Option<Term> {
    let size = match text.split_at_checked(2) {
        Some(("0'", character)) => unescape(character, '\'')?.chars().next()? as i128,
        Some(("0x", digits)) => i128::from_str_radix(digits, 16).ok()?,
        Some(("0o", digits)) => i128::from_str_radix(digits, 8).ok()?,
        Some(("0b", digits)) => i128::from_str_radix(digits, 2).ok()?,
        _ if text.contains(['.', 'e', 'E']) => {
            let size = text.parse::<f64>().ok().filter(|size| size.is_finite())?;
            return Some(Term::float(size * f64::from(sign)));
        }
        _ => text.parse().ok()?,
    };
    (size * i128::from(sign)).try_into().ok().map(Term::Int)
}

pub fn unquote(text: &str) -> Option<String> {
    unescape(&text[1..text.len() - 1], text.chars().next()?)
}

fn unescape(text: &str, quote: char) -> Option<String> {
    let (mut chars, mut value) = (text.chars().peekable(), String::new());
    while let Some(c) = chars.next() {
        value.push(match c {
            '\\' if chars.peek().is_some_and(|c| matches!(c, 'x' | '0'..='7')) => {
                let radix = if chars.next_if_eq(&'x').is_some() { 16 } else { 8 };
                let digits: String = from_fn(|| chars.next_if(|c| c.is_digit(radix))).collect();
                chars.next_if_eq(&'\\');
                char::from_u32(u32::from_str_radix(&digits, radix).ok()?)?
            }
            '\\' => match chars.find(|&c| c != '\r')? {
                '\n' => continue,
                letter => "abefnrstv"
                    .find(letter)
                    .map_or(letter, |i| b"\x07\x08\x1b\x0c\n\r \t\x0b"[i].into()),
            },
            _ if c == quote => chars.next()?,
            _ => c,
        });
    }
    Some(value)
}
