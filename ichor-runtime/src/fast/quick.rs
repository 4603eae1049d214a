//! The tokens that a lexer finds by table, without running any of its code.

use super::Words;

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
