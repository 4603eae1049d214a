//! Tells keywords from names with one scan and one look in a hash table.

use super::ByteSet;
use crate::plan::{Table, TokenKind};
use crate::system::vector;
use crate::system::wide::Wide;
use core::hint::{cold_path, select_unpredictable};

/// The tokens that are a run of ASCII characters, such as names and keywords.
#[derive(Clone, Debug, PartialEq)]
pub struct Words {
    /// The bytes after the first.
    pub rest: ByteSet,
    /// The bytes after the run with which a longer token might go on.
    pub escapes: ByteSet,
    /// What any word is that is not a keyword.
    pub name: TokenKind,
    /// Whether some keywords are too long for the table. It then has their first sixteen bytes, and
    /// words that begin with those are left to the automaton.
    pub has_long_keywords: bool,
    /// The bits that are set in a text before it is hashed, so that case does not matter.
    pub fold: u64,
    /// Spreads the keywords over the buckets.
    pub multiplier: u64,
    /// By [`Self::bucket`]: an index into `keywords`.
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
    /// What it is, or `UNMATCHED` for the beginning of a long keyword.
    pub kind: TokenKind,
    /// The next keyword of its bucket, or 0.
    pub next: u16,
}

impl Words {
    /// Every whole keyword in the table is shorter than this.
    pub const WIDTH: usize = 16;

    /// The bucket of a text among `count`.
    #[inline(always)]
    pub fn bucket(text: u128, fold: u64, multiplier: u64, count: usize) -> usize {
        let hash = ((text as u64 ^ (text >> 64) as u64) | fold).wrapping_mul(multiplier);
        ((u128::from(hash) * count as u128) >> 64) as usize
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
        let end = self.rest.skip_scalar(bytes, start + 1);
        // A token that reaches the end may be one that tests for it.
        let next = *bytes.get(end)?;
        let word = bytes.get(start..end)?.iter().take(Self::WIDTH);
        // Bytes that were copied to memory could not be read back as one until they had reached the cache.
        let chunk = word.rfold(0, |text, &byte| text << 8 | u128::from(byte)).to_le_bytes();
        Some((self.kind(&chunk, end - start, next, None)?, end))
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
        let chunk = window.first_chunk()?;
        let (length, next) = match self.rest.skip_unless_near_end::<CONSTANT>(window, 1) {
            Some(length) if length < window.len() => (length, window[length]),
            _ => {
                let end =
                    self.rest.skip_unless_near_end::<CONSTANT>(bytes, start + window.len())?;
                (end - start, *bytes.get(end)?)
            }
        };
        Some((self.kind(chunk, length, next, None)?, start + length))
    }

    /// The kind of the word that `chunk` begins with, unless the byte `next` after it may make it longer.
    ///
    /// Vectors take fewer instructions, and integers give their answer sooner. So `wide` suits a caller
    /// that need not wait for it.
    #[inline(always)]
    pub(super) fn kind(
        &self,
        chunk: &[u8; Self::WIDTH],
        length: usize,
        next: u8,
        wide: Option<Wide>,
    ) -> Option<TokenKind> {
        if self.escapes.contains(next) {
            return None;
        }
        let Some(prefix) = PREFIXES.get(length) else {
            return (!self.has_long_keywords || self.is_long_name(chunk)).then_some(self.name);
        };
        Some(self.look_up(chunk, prefix, wide))
    }

    #[cold]
    #[inline(never)]
    fn is_long_name(&self, chunk: &[u8; Self::WIDTH]) -> bool {
        self.look_up(chunk, &u128::MAX, None) == self.name
    }

    /// The kind that the table has for the bytes of `chunk` under the mask `prefix`.
    #[inline(always)]
    fn look_up(&self, chunk: &[u8; Self::WIDTH], prefix: &u128, wide: Option<Wide>) -> TokenKind {
        // The hash reads its own halves of the text. To take them out of `is_spelt`'s vector is slower.
        let half = |index: usize| {
            u64::from_le_bytes(chunk.as_chunks().0[index]) & (prefix >> (64 * index)) as u64
        };
        let text = u128::from(half(0)) | u128::from(half(1)) << 64;
        let bucket = Self::bucket(text, self.fold, self.multiplier, self.buckets.len());
        let keyword = &self.keywords[usize::from(self.buckets[bucket])];
        let is_hit = match wide {
            Some(wide) => wide.is_spelt(chunk, prefix, &keyword.fold, &keyword.text),
            None => keyword.is_spelt(text),
        };
        let Keyword { kind, next, .. } = *keyword;
        // Buckets seldom hold two, so this branch is predictable where one on `is_hit` is not.
        if next == 0 {
            return TokenKind(select_unpredictable(is_hit, kind.0, self.name.0));
        }
        cold_path();
        if is_hit { kind } else { self.search(chunk, prefix, next) }
    }

    /// [`Self::look_up`] among the further keywords of a bucket, from the one at `index` on.
    #[inline(never)]
    fn search(&self, chunk: &[u8; Self::WIDTH], prefix: &u128, mut index: u16) -> TokenKind {
        while index != 0 {
            let keyword = &self.keywords[usize::from(index)];
            if keyword.is_spelt(u128::from_le_bytes(*chunk) & prefix) {
                return keyword.kind;
            }
            index = keyword.next;
        }
        self.name
    }
}

impl Keyword {
    #[inline(always)]
    fn is_spelt(&self, text: u128) -> bool {
        text | self.fold == self.text
    }
}

/// By length: the mask of so many bytes.
const PREFIXES: &[u128; Words::WIDTH] = &{
    let (mut masks, mut length) = ([0; Words::WIDTH], 0);
    while length < Words::WIDTH {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};
