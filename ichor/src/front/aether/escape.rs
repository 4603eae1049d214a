//! The characters inside a string, a class or a regex, and the escapes that all three share.

use super::{Result, fail};
use ichor_ir::Span;

/// A position inside one token.
pub(super) struct Characters<'a> {
    pub rest: &'a str,
    /// The span of `rest`.
    span: Span,
}

impl<'a> Characters<'a> {
    /// Starts at `text`, which stands at `span`.
    pub fn new(text: &'a str, span: Span) -> Self {
        Self { rest: text, span }
    }

    pub fn here(&self) -> Span {
        Span { end: self.span.start, ..self.span }
    }

    pub fn since(&self, start: Span) -> Span {
        start.to(self.here())
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub fn next(&mut self) -> Option<char> {
        self.peek().inspect(|character| self.skip(character.len_utf8()))
    }

    pub fn skip(&mut self, bytes: usize) {
        self.rest = &self.rest[bytes..];
        self.span.start += bytes as u32;
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest.starts_with(prefix);
        if found {
            self.skip(prefix.len());
        }
        found
    }

    /// Takes `{…}` and gives what is inside.
    pub fn braced(&mut self) -> Option<&'a str> {
        let (inside, _) = self.rest.strip_prefix('{')?.split_once('}')?;
        self.skip(inside.len() + 2);
        Some(inside)
    }

    /// Takes one character, written as itself or as an escape.
    pub fn character(&mut self) -> Result<char> {
        let start = self.here();
        if !self.eat("\\") {
            return self.next().map_or_else(|| fail(start, "a character is missing", "add it"), Ok);
        }
        let digits = match self.next() {
            Some('n') => return Ok('\n'),
            Some('r') => return Ok('\r'),
            Some('t') => return Ok('\t'),
            Some(mark) if mark.is_ascii_punctuation() || mark == ' ' => return Ok(mark),
            Some('x') => {
                self.rest.get(..2).filter(|digits| is_hex(digits)).inspect(|_| self.skip(2))
            }
            Some('u') => self.braced().filter(|digits| is_hex(digits)),
            other => {
                let message =
                    format!("`\\{}` is not an escape", other.unwrap_or(' ').escape_debug());
                let help = r"write `\\` for a backslash; the escapes are `\n`, `\r`, `\t`, `\xHH` and `\u{H…}`";
                return fail(self.since(start), message, help);
            }
        };
        let Some(digits) = digits else {
            let help =
                r"write two digits, as in `\x1B`, or any number in braces, as in `\u{1F600}`";
            return fail(self.since(start), "this escape needs hexadecimal digits", help);
        };
        match u32::from_str_radix(digits, 16).ok().and_then(char::from_u32) {
            Some(character) => Ok(character),
            None => fail(
                self.since(start),
                "this escape is not a Unicode scalar value",
                "use a value up to 10FFFF, outside the surrogates D800 to DFFF",
            ),
        }
    }

    /// Takes a quoted text, which the lexer has found to be closed, and decodes it.
    pub fn quoted(&mut self) -> Result<String> {
        let quote = self.next();
        let mut text = String::new();
        while self.peek() != quote {
            text.push(self.character()?);
        }
        self.next();
        Ok(text)
    }
}

fn is_hex(digits: &str) -> bool {
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
}
