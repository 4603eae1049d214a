//! Lexes words and tokens of one byte a block at a time, for callers that take tokens in batches.
//!
//! Two masks tell which bytes of a block are blanks and which are parts of words, and so where all
//! its tokens begin and end. No token then waits for the one before it, and no branch is on a blank.

use super::{QuickTokens, Words};
use crate::Span;
use crate::plan::{Token, TokenKind};
use crate::system::vector;
use crate::system::wide::{AsciiSet, BLOCK, Wide};

/// The bytes that are read for one block. A word at its end is looked up as sixteen bytes.
const WINDOW: usize = BLOCK + Words::WIDTH;

/// The tokens of a mode that are lexed by blocks. None of them is trivia, an error or has an effect.
#[derive(Clone, Debug, PartialEq)]
pub struct Blocks {
    /// The bytes that are skipped before such a token. None is part of a word.
    pub blanks: AsciiSet,
    /// The bytes that words are made of, which are those of [`Words::rest`].
    pub word: AsciiSet,
    /// As [`QuickTokens::kinds`], but a token begins with one of `word` only if it is a word.
    pub kinds: [u16; 256],
}

/// Reads the blocks of one text, from left to right.
pub(super) struct BlockLexer<'a> {
    wide: Wide,
    bytes: &'a [u8],
    /// Once a window has passed the end: the bytes from `tail_start` on, and then zeros.
    tail: [u8; 2 * WINDOW],
    tail_start: Option<usize>,
}

impl<'a> BlockLexer<'a> {
    #[inline(always)]
    pub fn new(wide: Wide, bytes: &'a [u8]) -> Self {
        Self { wide, bytes, tail: [0; _], tail_start: None }
    }

    /// Fills `batch` with what `make` makes of the tokens from `at` on, and gives their number.
    ///
    /// It stops at a token that is not one of [`QuickTokens::blocks`], or that reaches the end of the text.
    #[inline(always)]
    pub fn fill<T>(
        &mut self,
        quick: &QuickTokens,
        mut at: usize,
        batch: &mut [T],
        make: impl Fn(Token) -> T,
    ) -> usize {
        let (Some(blocks), Some(words)) = (&quick.blocks, &quick.words) else { return 0 };
        let (wide, room, mut slots) = (self.wide, batch.len(), batch.iter_mut());
        'blocks: while let Some((window, known)) = self.window(at) {
            let Some(block) = window.first_chunk() else { break };
            let (in_word, in_token) =
                (wide.members(&blocks.word, block), !wide.members(&blocks.blanks, block));
            let at_boundary = !(in_word & in_word << 1);
            let mut starts = in_token & at_boundary;
            // A token is whole only if the masks know the byte after it.
            let mut ends = in_token << 1 & at_boundary & known;
            while ends != 0 {
                let (start, end) =
                    (starts.trailing_zeros() as usize, ends.trailing_zeros() as usize);
                let kind = match blocks.kinds[usize::from(window[start])] {
                    QuickTokens::WORD => window[start..].first_chunk().and_then(
                        #[inline(always)]
                        |chunk| words.kind(chunk, end - start, window[end], Some(wide)),
                    ),
                    QuickTokens::OTHER => None,
                    kind => (!quick.may_go_on(window, start)).then_some(TokenKind(kind)),
                };
                let Some(kind) = kind else { break 'blocks };
                let Some(slot) = slots.next() else { break 'blocks };
                *slot =
                    make(Token { kind, span: Span::new((at + start) as u32, (at + end) as u32) });
                (starts, ends) = (starts & starts.wrapping_sub(1), ends & (ends - 1));
            }
            if known != u64::MAX || starts & 1 != 0 {
                break;
            }
            at += starts.trailing_zeros() as usize;
        }
        room - slots.len()
    }

    /// The window at `at` unless the text ends there, and a bit for each byte of its block that is text.
    #[inline(always)]
    fn window(&mut self, at: usize) -> Option<(&[u8; WINDOW], u64)> {
        if let Some(window) = vector::window(self.bytes, at) {
            return Some((window, u64::MAX));
        }
        let rest = self.bytes.get(at..).filter(|rest| !rest.is_empty())?;
        let start = *self.tail_start.get_or_insert_with(|| {
            self.tail[..rest.len()].copy_from_slice(rest);
            at
        });
        Some((
            vector::window(&self.tail, at - start)?,
            u64::MAX >> BLOCK.saturating_sub(rest.len()),
        ))
    }
}
