//! The tokens of a parse by the tables, which are lexed some way ahead of it.
//!
//! A look-up has to wait for the kind of its token. With a batch of tokens ready it need not, and
//! neither loop takes registers from the other.

use crate::fast::{Ahead, Entry, Machine};
use crate::plan::Token;
use alloc::vec::Vec;

/// How many tokens are lexed at once, where nothing depends on how far the lexer is.
const BATCH: usize = 64;
/// The most tokens whose memory is kept for the next parse.
const MAX_KEPT: usize = 1 << 10;

pub(crate) struct Tokens<'a> {
    /// Lexes into a batch that is not empty, and gives how many tokens that then holds.
    lex: &'a mut dyn FnMut(&mut Machine, &mut [Ahead]) -> usize,
    batch: usize,
    /// The tokens from `next` up to `lexed` have yet to be taken.
    buffer: &'a mut Vec<Ahead>,
    next: usize,
    lexed: usize,
}

impl<'a> Tokens<'a> {
    #[inline]
    pub(super) fn new(
        m: &Machine,
        entry: Entry,
        lex: &'a mut dyn FnMut(&mut Machine, &mut [Ahead]) -> usize,
        buffer: &'a mut Vec<Ahead>,
    ) -> Self {
        if !(BATCH..=MAX_KEPT).contains(&buffer.len()) {
            *buffer = alloc::vec![Ahead::NONE; BATCH];
        }
        // A prefix may be short, and which contextual token is next depends on the stack.
        let is_lazy = matches!(entry, Entry::Prefix(_)) || !m.contextual_tokens().is_empty();
        Self { lex, batch: if is_lazy { 1 } else { BATCH }, buffer, next: 0, lexed: 0 }
    }

    #[inline(always)]
    pub(super) fn next(&self) -> Token {
        self.buffer[self.next].token
    }

    /// The next token, and those after it that have been lexed.
    #[inline(always)]
    pub(super) fn ready(&self) -> &[Ahead] {
        &self.buffer[self.next..self.lexed]
    }

    /// Takes all but so many of [`Self::ready`], and brings the machine there.
    #[inline(always)]
    pub(super) fn leave(&mut self, m: &mut Machine, count: usize) {
        if self.lexed - count > self.next {
            self.next = self.lexed - count;
            m.catch_up(&self.buffer[self.next - 1]);
            m.take_token();
        }
        if count > 0 {
            m.catch_up(&self.buffer[self.next]);
        }
    }

    /// Drops the tokens that are ready, and lexes on from where the machine is.
    #[inline]
    pub(super) fn refill(&mut self, m: &mut Machine) -> Token {
        (self.next, self.lexed) = (0, 0);
        self.extend(m);
        m.catch_up(&self.buffer[0])
    }

    /// Makes `token`, as the machine has it or has yet to lex it, the only one that is ready.
    #[inline]
    pub(super) fn set(&mut self, m: &Machine, token: Token) {
        (self.buffer[0], self.next, self.lexed) = (m.ahead(token), 0, 1);
    }

    /// The token that comes so many after the next one.
    #[inline(always)]
    pub fn peek(&mut self, m: &mut Machine, distance: usize) -> Token {
        while self.next + distance >= self.lexed {
            self.extend(m);
        }
        let ahead = self.buffer[self.next + distance];
        m.reach(ahead.reach() as usize);
        ahead.token
    }

    /// Lexes one more batch.
    #[inline(never)]
    pub(super) fn extend(&mut self, m: &mut Machine) {
        // Forecasts may follow each other so closely that no batch is taken to its end.
        if self.next > self.lexed / 2 {
            self.buffer.copy_within(self.next..self.lexed, 0);
            (self.next, self.lexed) = (0, self.lexed - self.next);
        }
        let end = self.lexed + self.batch;
        if self.buffer.len() < end {
            self.buffer.resize(end, Ahead::NONE);
        }
        let (known, room) = self.buffer[..end].split_at_mut(self.lexed);
        self.lexed += m.lex_ahead(known.last(), |m| (self.lex)(m, room));
    }
}
