//! The tokens of a tree again, from the parser's own quick lexer, for a walk in source order.

use crate::fast::Lexed;
use crate::input::Input;
use crate::lexer::Cursor;
use crate::plan::Token;
use crate::{Parser, Tree};
use alloc::vec::Vec;

/// The first batch is small, as a walk may be over a few lines only.
const FIRST_BATCH: usize = 32;
const LARGEST_BATCH: usize = 512;

/// Lexes in batches. Unlike [`Gaps`](crate::tree::gaps::Gaps) it also reads the captured tokens, which costs less than
/// stopping at each of them.
pub struct Relexer<'t> {
    input: Input<'t>,
    batch: Vec<Lexed>,
    next: usize,
    /// Whether lexing can go on only from where it has stopped.
    has_modes: bool,
}

impl<'t> Relexer<'t> {
    /// For a walk from `start` on. `None` unless `parser` has made `tree` and can lex it from there.
    pub fn new(parser: &'t Parser, tree: &'t Tree<'t>, start: u32) -> Option<Self> {
        let automata = &tree.plan.automata;
        let has_modes = automata.modes.len() > 1;
        let is_plain = tree.token_origin.is_none() && !automata.modes.is_empty();
        // A contextual token puts the lexer out of step, which only with modes does lasting harm.
        let is_in_step = !has_modes || (start == 0 && automata.contextual.is_empty());
        if !core::ptr::eq(&*parser.plan, &*tree.plan) || !is_plain || !is_in_step {
            return None;
        }
        let input =
            tree.decoded().is_none().then(|| parser.setup().input(tree.source, None).ok())??;
        Some(Self { input, batch: Vec::new(), next: 0, has_modes })
    }

    /// The token that starts at `offset`, which is before the end and past the last that was asked for.
    #[inline]
    pub fn token(&mut self, offset: u32) -> Token {
        while let Some(lexed) = self.batch.get(self.next).filter(|it| it.token.span.start <= offset)
        {
            self.next += 1;
            if lexed.token.span.start == offset {
                return lexed.token;
            }
        }
        self.refill(offset)
    }

    #[inline(never)]
    fn refill(&mut self, offset: u32) -> Token {
        loop {
            // Out of step, as in a built tree, it starts again at the offset in the same modes.
            let reached = self.batch[..self.next].last().map_or(Cursor::default(), |it| it.after());
            let is_in_step = reached.offset <= offset;
            let from =
                if self.has_modes && is_in_step { reached } else { reached.moved_to(offset) };
            let count = if is_in_step { 2 * self.batch.len() } else { 0 };
            self.batch.clear();
            self.input.lex(from, true, count.clamp(FIRST_BATCH, LARGEST_BATCH), &mut self.batch);
            self.next = self.batch.partition_point(|it| it.token.span.start <= offset);
            let last = self.batch[self.next - 1].token;
            if last.span.start == offset {
                return last;
            }
        }
    }
}
