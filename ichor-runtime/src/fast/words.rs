//! Tells keywords from names with one scan and one look in a hash table.

use super::ByteSet;

use crate::plan::{Table, TokenKind};
use crate::system::vector;

/// The tokens that are a run of ASCII characters, such as names and keywords.
#[derive(Clone, Debug, PartialEq)]
pub struct Words {
    /// The bytes after the first.
    pub rest: ByteSet,
    /// The bytes after the run with which a longer token might go on.
    pub escapes: ByteSet,
    /// What any word is that is not a keyword.
    pub name: TokenKind,
    /// The longest word that the table can judge. Longer keywords are left to the automaton.
    pub longest: u32,
    /// The bits that are set in a text before it is hashed, so that case does not matter.
    pub fold: u128,
    /// Spreads the keywords over the buckets.
    pub multiplier: u64,
    /// By the top bits of the hash: an index into `keywords`. Its length is a power of two.
    pub buckets: Table<u16>,
    /// The first matches nothing.
    pub keywords: Table<Keyword>,
}

/// A word with a kind of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyword {
    /// Its bytes, the first lowest, padded with zeros.
    pub text: u128,
    /// The bits that tell a letter's case, where that does not matter. They are set in `text`.
    pub fold: u128,
    /// What it is.
    pub kind: TokenKind,
    /// The next keyword of its bucket, or 0.
    pub next: u16,
}

impl Words {
    /// Every keyword in the table is shorter than this.
    pub const WIDTH: usize = 16;

    /// The bucket of a text among `count`.
    #[inline(always)]
    pub fn bucket(text: u128, multiplier: u64, count: usize) -> usize {
        let hash = (text as u64).wrapping_add((text >> 64) as u64).wrapping_mul(multiplier);
        (hash >> (64 - count.trailing_zeros())) as usize
    }

    /// [`Self::token`] for a word of ordinary length, with one test for the end of the input.
    #[inline(always)]
    pub(super) fn short_token(&self, bytes: &[u8], start: usize) -> Option<(TokenKind, usize)> {
        let window = vector::window::<{ 3 * Self::WIDTH + 1 }>(bytes, start)?;
        self.token::<true>(window, 0).map(|(kind, length)| (kind, start + length))
    }

    /// [`Self::token`] among the last bytes of the input, which it cannot read sixteen at a time.
    #[inline(never)]
    pub(super) fn last_token(&self, bytes: &[u8], start: usize) -> Option<(TokenKind, usize)> {
        let (rest, mut padded) = (bytes.get(start..)?, [0; 3 * Self::WIDTH]);
        padded.get_mut(..rest.len())?.copy_from_slice(rest);
        // A token that reaches the end may be one that tests for it.
        let (kind, length) = self.token::<false>(&padded, 0).filter(|it| it.1 < rest.len())?;
        Some((kind, start + length))
    }

    /// The token that begins with the word byte at `start`, and its end. `None` near the end of the
    /// input, and where the token might be longer. `CONSTANT` says that the compiler can see `self`.
    #[inline(always)]
    pub(super) fn token<const CONSTANT: bool>(
        &self,
        bytes: &[u8],
        start: usize,
    ) -> Option<(TokenKind, usize)> {
        let window = vector::window::<{ Self::WIDTH + 1 }>(bytes, start)?;
        let chunk = u128::from_le_bytes(*window.first_chunk()?);
        let (length, next) = match self.rest.skip_unless_near_end::<CONSTANT>(window, 1) {
            Some(length) if length < window.len() => (length, window[length]),
            _ => {
                let end =
                    self.rest.skip_unless_near_end::<CONSTANT>(bytes, start + window.len())?;
                (end - start, *bytes.get(end)?)
            }
        };
        if self.escapes.contains(next) || length as u32 > self.longest {
            return None;
        }
        let end = start + length;
        let text = chunk & PREFIXES[length.min(Self::WIDTH)];
        let mut index =
            self.buckets[Self::bucket(text | self.fold, self.multiplier, self.buckets.len())];
        loop {
            let keyword = &self.keywords[usize::from(index)];
            let is_hit = text | keyword.fold == keyword.text;
            // Buckets seldom hold two, so this branch is predictable where one on `is_hit` is not.
            if keyword.next == 0 || is_hit {
                return Some((
                    core::hint::select_unpredictable(is_hit, keyword.kind, self.name),
                    end,
                ));
            }
            index = keyword.next;
        }
    }
}

/// By length: the mask of so many bytes.
const PREFIXES: &[u128; Words::WIDTH + 1] = &{
    let (mut masks, mut length) = ([u128::MAX; Words::WIDTH + 1], 0);
    while length < Words::WIDTH {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};
