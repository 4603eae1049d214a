//! Lexes tokens in batches: by blocks where that can be done, and the others one by one.

use super::Machine;
use super::ahead::{Ahead, Asking};
use crate::fast::blocks::BlockLexer;
use crate::fast::{Lexed, QuickTokens};
use crate::plan::{ModeId, Token, TokenKind};
use crate::system::wide::Wide;
use core::ops::ControlFlow::{self, Break, Continue};

/// What a batch keeps of a token.
trait Slot {
    fn new(ahead: Ahead) -> Self;
    fn token(&self) -> Token;
}

impl Slot for Ahead {
    #[inline(always)]
    fn new(ahead: Ahead) -> Self {
        ahead
    }

    #[inline(always)]
    fn token(&self) -> Token {
        self.token
    }
}

impl Slot for Lexed {
    #[inline(always)]
    fn new(Ahead { token, state, .. }: Ahead) -> Self {
        Self { token, state }
    }

    #[inline(always)]
    fn token(&self) -> Token {
        self.token
    }
}

impl Machine<'_> {
    /// Fills `batch` with the tokens that `next` lexes, which gives the start of each. It stops
    /// before the end, a lexical error, and a token that may depend on where the source was cut.
    ///
    /// Where `quick` gives the table of a mode, that table's commonest tokens are lexed without `next`.
    #[inline(always)]
    pub fn fill<'q>(
        &mut self,
        batch: &mut [Lexed],
        is_error: impl Fn(u16) -> bool,
        quick: impl Fn(ModeId) -> Option<&'q QuickTokens>,
        mut next: impl FnMut(&mut Self) -> usize,
    ) -> usize {
        self.fill_batch(
            batch,
            quick,
            #[inline(always)]
            |m, _| {
                let start = next(m);
                let (token, is_cut) = (m.token(start), m.reached.max(m.token_end()) >= m.horizon);
                if token.kind <= TokenKind::UNMATCHED || is_error(token.kind.0) || is_cut {
                    return Break(None);
                }
                Continue(token)
            },
        )
    }

    /// Fills `batch`, which is not empty, with the tokens that `next` lexes, and gives their number.
    ///
    /// `quick` is as for [`Self::fill`]. It stops after an empty token, and before a later one that
    /// is for a callback to decide. A callback is asked only about what a parse needs.
    #[inline(always)]
    pub(crate) fn fill_ahead<'q>(
        &mut self,
        batch: &mut [Ahead],
        quick: impl Fn(ModeId) -> Option<&'q QuickTokens>,
        next: &mut impl FnMut(&mut Self) -> Token,
    ) -> usize {
        let count = self.fill_batch(
            batch,
            quick,
            #[inline(always)]
            |m, before| {
                m.callbacks = if before.is_empty() { Asking::Now } else { Asking::Later };
                let token = (*next)(m);
                if !token.span.is_empty() {
                    return Continue(token);
                }
                match before.last().filter(|_| m.callbacks == Asking::Refused) {
                    Some(last) => {
                        m.come_back_to(last);
                        Break(None)
                    }
                    None => Break(Some(token)),
                }
            },
        );
        self.callbacks = Asking::Now;
        count
    }

    /// Fills `batch` until `next`, which is shown the tokens so far, breaks with its last one or none.
    #[inline(always)]
    fn fill_batch<'q, T: Slot>(
        &mut self,
        batch: &mut [T],
        quick: impl Fn(ModeId) -> Option<&'q QuickTokens>,
        mut next: impl FnMut(&mut Self, &[T]) -> ControlFlow<Option<Token>, Token>,
    ) -> usize {
        let has_blocks = quick(self.context.mode).is_some_and(|quick| quick.blocks.is_some());
        let is_worthwhile = has_blocks && batch.len() > 1 && self.given.is_none();
        let Some(wide) = is_worthwhile.then(Wide::detect).flatten() else {
            return self.fill_in_turns(batch, |_, _| 0, &mut next);
        };
        wide.run(
            #[inline(always)]
            move || {
                let bytes = &self.bytes()[..self.source.len().min(self.horizon)];
                let mut blocks = BlockLexer::new(wide, bytes);
                self.fill_in_turns(
                    batch,
                    #[inline(always)]
                    |m, room| {
                        let Some(quick) = quick(m.context.mode) else { return 0 };
                        let (plain, at) = (m.ahead(Ahead::NONE.token), m.token_end());
                        let make = |token| T::new(Ahead { token, ..plain });
                        let count = blocks.fill(quick, at, room, make);
                        if let Some(last) = room[..count].last() {
                            m.token_end = last.token().span.end;
                            if m.host.is_some() {
                                m.previous = Some(last.token());
                            }
                        }
                        count
                    },
                    &mut next,
                )
            },
        )
    }

    /// Takes a run of tokens from `run` and one from `next` in turns.
    #[inline(always)]
    fn fill_in_turns<T: Slot>(
        &mut self,
        batch: &mut [T],
        mut run: impl FnMut(&mut Self, &mut [T]) -> usize,
        next: &mut impl FnMut(&mut Self, &[T]) -> ControlFlow<Option<Token>, Token>,
    ) -> usize {
        let mut count = 0;
        loop {
            count += run(self, &mut batch[count..]);
            let Some((before, [slot, ..])) = batch.split_at_mut_checked(count) else {
                return count;
            };
            let flow = (*next)(self, before);
            if let Continue(token) | Break(Some(token)) = flow {
                (*slot, count) = (T::new(self.ahead(token)), count + 1);
            }
            if flow.is_break() {
                return count;
            }
        }
    }
}
