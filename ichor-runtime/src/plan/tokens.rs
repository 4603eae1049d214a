//! The kinds of token, and what each does besides matching text.

use super::{CallbackId, KindId, ModeId, PatternId, RuleId, Table, Text, TokenKind};
use crate::Span;

/// A token as the engines see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// Its kind.
    pub kind: TokenKind,
    /// Its text.
    pub span: Span,
}

/// The kinds of token of a grammar.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    /// Whether rules match characters. Then `kinds` holds only the reserved ones.
    pub scannerless: bool,
    /// Whether the unit of input is the byte, so that the tables hold stand-ins.
    pub bytes: bool,
    /// Whether the grammar has skip tokens.
    pub has_trivia: bool,
    /// The lexer's first mode.
    pub start_mode: ModeId,
    /// By `TokenKind`.
    pub kinds: Table<TokenInfo>,
    /// By `CallbackId`.
    pub callbacks: Table<CallbackInfo>,
}

impl Vocabulary {
    /// The kind with this id.
    #[inline]
    pub fn kind(&self, kind: TokenKind) -> &TokenInfo {
        &self.kinds[kind.index()]
    }
}

/// A kind of token.
///
/// Each string, competing token and renaming has one. So has each token with the text of a soft
/// keyword, so that the parser never looks at text. A renamed kind repeats what its origin does.
#[derive(Clone, Debug)]
pub struct TokenInfo {
    /// The kind of leaf that names it.
    pub leaf: KindId,
    /// Whether it is a skip token.
    pub trivia: bool,
    /// The message of its `@error`.
    pub error: Option<Text>,
    /// Its `@push` and `@pop`.
    pub moves: Table<ModeMove>,
    /// If the modes that it pushes recall its labels: its pattern, and how many slots they may read.
    pub exports: Option<(PatternId, u8)>,
    /// Whether its text is only the beginning of the next token, as after ANTLR's `more`.
    pub continues: bool,
    /// Its `@refine`.
    pub refine: Option<CallbackId>,
}

/// A change to the lexer's stack of modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModeMove {
    /// Enters a mode.
    Push(ModeId),
    /// Leaves the current mode, unless it is the last.
    Pop,
}

/// One use of a callback.
#[derive(Clone, Debug)]
pub struct CallbackInfo {
    /// The first string of its key.
    pub module: Text,
    /// The second string of its key.
    pub function: Text,
    /// Where it stands.
    pub role: CallbackRole,
    /// The rules that it may match.
    pub rules: Table<RuleId>,
    /// The kinds that it may pick.
    pub kinds: Table<TokenKind>,
    /// What it calls each of those kinds; a predicate's labels; or the literal that it pushes.
    pub names: Table<Text>,
    /// Whether it may match nothing.
    pub nullable: bool,
}

/// Where a callback stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallbackRole {
    /// `@native` in a rule.
    Rule,
    /// `@native` as a token's body.
    Token,
    /// `@refine`.
    Refine,
    /// A predicate of Peggy.
    Predicate,
    /// An operation that the runtime itself supplies.
    Stack(StackOperation),
}

/// What is done with the stack of remembered texts. It fails if the stack lacks a text for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StackOperation {
    /// Notes where the text of the next `Push` starts.
    Mark,
    /// Pushes the text since the latest open `Mark`.
    Push,
    /// As `Push`, for a text that only a predicate reads.
    PushPlace,
    /// Pushes a text of the grammar.
    PushLiteral,
    /// Notes the start of a turn of a loop that might go on for ever.
    StartTurn,
    /// Fails unless that turn has taken some input, or made the stack lower.
    EndTurn,
    /// Removes the top text.
    Drop,
    /// Takes the top text.
    Peek,
    /// Takes the top text, and removes it.
    Pop,
    /// Takes all texts from the top down.
    PeekAll,
    /// Matches as `PeekAll` does, and removes those texts.
    PopAll,
    /// Takes the texts between two indices from the bottom up. A negative one counts from the top.
    PeekSlice(i32, Option<i32>),
}

impl StackOperation {
    /// The texts that [`Self::PeekSlice`] takes of a stack of this height. `None` if it lacks some.
    pub fn slice(start: i32, end: Option<i32>, height: usize) -> Option<core::ops::Range<usize>> {
        let index = |written: i32| match usize::try_from(written) {
            Ok(index) => (index <= height).then_some(index),
            Err(_) => height.checked_sub(written.unsigned_abs() as usize),
        };
        let (start, end) = (index(start)?, end.map_or(Some(height), index)?);
        Some(start.min(end)..end)
    }
}
