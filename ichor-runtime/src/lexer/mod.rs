//! The plain lexer: matches tokens and patterns at an offset, from the plan's tables.

pub(crate) mod lexeme;
mod modes;
mod pattern;
mod remembered;
pub(crate) mod replay;
mod scanner;
mod unmatched;

pub use crate::plan::{Automata, Depends, Dfa, DfaId, Match, ModeTable, PatternOp, Walk, Winner};
pub(crate) use modes::Modes;
pub use modes::{Cursor, LexerState};
pub use pattern::class_width;
pub(crate) use remembered::{Remembered, TextId, TextStack};
pub use scanner::Scanner;
pub(crate) use scanner::ScannerMemo;
pub(crate) use scanner::TokenLimit;
pub(crate) use unmatched::{BadString, UnclosedToken, needs_quotes, string_kind};

/// Where the text of `source` begins: after a byte-order mark, if that is trivia.
#[inline]
pub(crate) fn origin(source: &str, has_trivia: bool) -> usize {
    // A pattern that is a `char` would be encoded into memory first, and each parse would wait for that.
    const MARK: &str = "\u{feff}";
    if has_trivia && source.starts_with(MARK) { MARK.len() } else { 0 }
}
