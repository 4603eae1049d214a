//! Gathers the many short pieces of a printed tree, since each call of a formatter costs more than
//! such a piece does.

use super::report::visible;
use super::visible::{QuotedBytes, write_quoted};
use alloc::string::String;
use core::fmt::{self, Formatter, Write};

/// How much is gathered before it is passed on.
const BATCH: usize = 8 << 10;

/// A buffer before a formatter. Call [`Self::flush`] at the end.
pub struct Printer<'a, 'f> {
    buffer: String,
    out: &'a mut Formatter<'f>,
}

impl<'a, 'f> Printer<'a, 'f> {
    /// An empty one.
    pub fn new(out: &'a mut Formatter<'f>) -> Self {
        Self { buffer: String::with_capacity(1024), out }
    }

    /// Adds `text` as it is.
    #[inline(always)]
    pub fn text(&mut self, text: &str) {
        self.buffer.push_str(text);
    }

    /// Adds a name from a grammar, which in some notations may hold any character.
    #[inline]
    pub fn name(&mut self, name: &str) {
        if name.bytes().all(|byte| byte.is_ascii_graphic()) {
            self.text(name);
        } else {
            self.text(&visible(name));
        }
    }

    /// Adds `text` as [`Quoted`](crate::Quoted) prints it.
    #[inline]
    pub fn quoted(&mut self, text: &str) {
        _ = write_quoted(text, &mut self.buffer);
    }

    /// Adds `bytes` as [`QuotedBytes`] prints them.
    pub fn quoted_bytes(&mut self, bytes: &[u8]) {
        _ = write!(self.buffer, "{}", QuotedBytes(bytes));
    }

    /// Adds a number in decimal.
    #[inline]
    pub fn number(&mut self, mut number: u64) {
        let (mut digits, mut first) = ([0; 20], 20);
        while number > 0 || first == digits.len() {
            first -= 1;
            (digits[first], number) = ((number % 10) as u8, number / 10);
        }
        self.buffer.extend(digits[first..].iter().map(|digit| char::from(b'0' | digit & 15)));
    }

    /// Passes on what it has, if that is much.
    ///
    /// # Errors
    /// The formatter's.
    #[inline]
    pub fn flush_if_full(&mut self) -> fmt::Result {
        if self.buffer.len() < BATCH { Ok(()) } else { self.flush() }
    }

    /// Passes on what it has.
    ///
    /// # Errors
    /// The formatter's.
    pub fn flush(&mut self) -> fmt::Result {
        self.out.write_str(&self.buffer).map(|()| self.buffer.clear())
    }
}
