//! The tokens that a lexer finds by table, without running any of its code.

use super::Words;

/// What the first byte says about the commonest tokens of a mode.
#[derive(Clone, Debug)]
pub struct QuickTokens {
    /// By first byte: the kind of the token that is just that byte, [`Self::WORD`] or [`Self::OTHER`].
    pub kinds: [u16; 256],
    /// The mode's names and keywords.
    pub words: Option<Words>,
}

impl QuickTokens {
    /// The byte begins one of `words`, and nothing else.
    pub const WORD: u16 = 0;
    /// The lexer's code must decide.
    pub const OTHER: u16 = 1;
}
