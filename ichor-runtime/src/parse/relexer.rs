//! The tokens of a tree again, from the parser's own quick lexer, for a walk in source order.

use crate::fast::Lexed;
use crate::input::Input;
use crate::lexer::Cursor;
use crate::plan::Token;
use crate::tree::gaps::Gaps;
use crate::{Parser, Tree};
use alloc::vec::Vec;

/// The first batch is small, as a walk may be over a few lines only.
const FIRST_BATCH: usize = 32;
const LARGEST_BATCH: usize = 512;

/// Lexes in batches. Unlike [`Gaps`] it also reads the captured tokens, which costs less than
/// stopping at each of them.
pub struct Relexer<'t> {
    input: Input<'t>,
    batch: Vec<Lexed>,
    next: usize,
}

impl<'t> Relexer<'t> {
    /// `None` unless the text alone decides the tokens of `tree`, which is of `parser`'s grammar.
    pub fn new(parser: &'t Parser, tree: &'t Tree<'t>, gaps: &Gaps) -> Option<Self> {
        // The fingerprint of a grammar does not cover its tokens' patterns.
        if !core::ptr::eq(&*parser.plan, &*tree.plan) || !gaps.are_lexed_alone() {
            return None;
        }
        let input = parser.setup().input(tree.source, None).ok()?;
        Some(Self { input, batch: Vec::new(), next: 0 })
    }

    /// The token that starts at `offset`, which is before the end and past the last that was asked for.
    #[inline]
    pub fn token(&mut self, offset: u32) -> Token {
        while let Some(lexed) = self.batch.get(self.next) {
            self.next += 1;
            if lexed.token.span.start == offset {
                return lexed.token;
            }
        }
        self.refill(offset)
    }

    #[inline(never)]
    fn refill(&mut self, offset: u32) -> Token {
        let count = (2 * self.batch.len()).clamp(FIRST_BATCH, LARGEST_BATCH);
        self.batch.clear();
        self.input.lex(Cursor::at(offset), true, count, &mut self.batch);
        self.next = 1;
        self.batch[0].token
    }
}
