//! The code of the patterns that are not regular.

use super::{DfaId, PatternId, Table, Text};

/// An instruction of a pattern's code. Addresses are indices into that code.
#[derive(Clone, Debug)]
pub enum PatternOp {
    /// Takes this text.
    Text(Text),
    /// Takes one character of these sorted, inclusive ranges.
    Class(Table<(char, char)>),
    /// Takes the longest match of an automaton.
    Longest(DfaId),
    /// Goes on, and comes back to the address if that fails.
    Try(u32),
    /// Ends a `Try`, and jumps.
    Commit(u32),
    /// Ends a `Try`, gives back the text that it took, and jumps.
    Rewind(u32),
    /// Ends a `Try` and fails.
    Refute,
    /// Fails.
    Fail,
    /// Begins a repetition, whose body follows.
    Repeat {
        /// The fewest turns.
        min: u32,
        /// The most turns, or `u32::MAX`.
        max: u32,
        /// The address after its `Again`.
        exit: u32,
        /// What its end depends on.
        depends: Depends,
    },
    /// Ends a turn of the innermost repetition.
    Again,
    /// Matches another pattern.
    Call(PatternId),
    /// Ends a pattern.
    Return,
    /// Begins the text of a `Remember`.
    Mark,
    /// Keeps the text since the `Mark` in a slot.
    Remember(u8),
    /// Takes the text in a slot.
    Recall(u8),
    /// Takes the text in a slot of the token that pushed the mode.
    Inherited(u8),
    /// Tests for the start of the input.
    Bof,
    /// Tests for that, or for the place after a line feed.
    LineStart,
    /// Tests for the end of the input.
    Eof,
}

/// What decides where a repetition ends, once it has made its fewest turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depends {
    /// The offset alone.
    Offset,
    /// The offset and the remembered texts.
    Slots,
    /// It is bounded or it sets a slot, so its end is not worth keeping.
    More,
}
