//! The tables of a lexer: the tokens that it finds without running its code, and where that begins.

use super::{Blocks, Machine, Words};

/// What the first byte says about the commonest tokens of a mode.
#[derive(Clone, Debug, PartialEq)]
pub struct QuickTokens {
    /// By first byte: the kind of the token that is just that byte, [`Self::WORD`] or [`Self::OTHER`].
    pub kinds: [u16; 256],
    /// Whether any of `opens` is not 0.
    pub has_prefixes: bool,
    /// By first byte: a bit, if a longer token begins with the token of just that byte.
    pub opens: [u8; 256],
    /// By second byte: the bits of the tokens that it may make longer.
    pub continues: [u8; 256],
    /// The mode's names and keywords.
    pub words: Option<Words>,
    /// The words and one-byte tokens of the mode that can be lexed a block at a time.
    pub blocks: Option<Blocks>,
}

impl QuickTokens {
    /// The byte begins one of `words`, and nothing else.
    pub const WORD: u16 = 0;
    /// The lexer's code must decide.
    pub const OTHER: u16 = 1;

    /// Whether the token of one byte at `start` may be the start of a longer one.
    #[inline(always)]
    pub(super) fn may_go_on(&self, bytes: &[u8], start: usize) -> bool {
        self.has_prefixes
            && bytes.get(start + 1).is_some_and(|&next| {
                self.opens[usize::from(bytes[start])] & self.continues[usize::from(next)] != 0
            })
    }
}

/// Generated code that makes the token at an offset the next one, and gives its start.
pub type Reader = fn(&mut Machine<'_>, usize, Skips) -> usize;

/// Whether a [`Reader`] passes over trivia.
///
/// It does that by calling the next reader. Rust does not promise to make that a jump, so this
/// counts the calls that are left before a loop must take over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skips(u32);

impl Skips {
    /// Trivia are tokens like any other.
    pub const NONE: Self = Self(0);
    /// All trivia are passed over.
    pub const ALL: Self = Self(8);

    /// What to give the next reader, if one may be called.
    #[inline(always)]
    pub fn after_one(self) -> Option<Self> {
        (self.0 > 1).then(|| Self(self.0 - 1))
    }
}

/// A reader for each byte, from the first byte of each range that has one. `ranges` are in order.
pub const fn readers(ranges: &[(u8, Reader)]) -> [Reader; 256] {
    let (mut table, mut range, mut byte) = ([ranges[0].1; 256], 0, 0);
    while byte < table.len() {
        if range + 1 < ranges.len() && ranges[range + 1].0 as usize == byte {
            range += 1;
        }
        table[byte] = ranges[range].1;
        byte += 1;
    }
    table
}

/// A set of kinds of token. `N` is a power of two, and no less than the number of all kinds.
pub struct KindSet<const N: usize>([bool; N]);

impl<const N: usize> KindSet<N> {
    /// The set of `kinds`.
    pub const fn new(kinds: &[u16]) -> Self {
        let (mut members, mut index) = ([false; N], 0);
        while index < kinds.len() {
            members[kinds[index] as usize] = true;
            index += 1;
        }
        Self(members)
    }

    /// Whether the set holds `kind`.
    #[inline(always)]
    pub fn contains(&self, kind: u16) -> bool {
        self.0[usize::from(kind) % N]
    }
}
