//! The contract between the runtime and a fast path: generated code, or the VM.
//!
//! A fast path matches an [`Entry`] from a cursor. It keeps no expected sets and next to no memo, so
//! it only handles success, and otherwise says why it stopped. Either way it leaves the
//! [`Segment`]s that it had finished: stretches of long lists, with how far each looked ahead. The
//! engines step over those, and so walk only the way from the root down to the trouble.

mod blocks;
mod machine;
mod quick;
mod relex;
mod segment;
mod words;

pub use crate::lexer::{Cursor, LexerState};
pub use crate::plan::{ByteSet, Tag, fail};
pub use crate::text::columns::Column;
pub use crate::tree::builder::{Mark, TreeBuilder};
pub use blocks::Blocks;
pub(crate) use machine::{Ahead, LOOK_AHEAD, LexerMemory, Report};
pub use machine::{Context, Machine, Outcome, Saved, Visit, reserve_frames};
pub use quick::{KindSet, QuickTokens, Reader, Skips, readers};
pub use segment::List;
pub(crate) use segment::Segment;
pub use words::{Keyword, Words};

use crate::plan::{CallbackId, ModeId, NameId, RuleId, Token};

/// A parser for input that is valid and ordinary.
pub trait FastPath: crate::lexer::replay::Relex {
    /// Matches `entry` where `machine` stands, and adds to its tree if it `builds`.
    fn run(&self, machine: &mut Machine, entry: Entry, builds: bool) -> Outcome;

    /// Lexes on into `batch` as [`Machine::fill`] does. Without a lexer, it gives no token.
    fn lex(&self, _machine: &mut Machine, _keeps_trivia: bool, _batch: &mut [Lexed]) -> usize {
        0
    }
}

/// What a fast path is asked to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A rule, and then the end of the input.
    Whole(RuleId),
    /// A rule, as far as it goes.
    Prefix(RuleId),
    /// Further turns of a list, for as long as [`Machine::end_item`] allows.
    List(List),
}

/// Why a fast path has left some input to an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FallBack {
    /// The input does not match.
    Mismatch,
    /// It has read the same text too many times.
    Backtracking,
    /// It is reading long lists again, which an engine can step over.
    Rereading,
    /// The input nests too deep for the stack that it had.
    Stack,
    /// The input nests nearly as deep as the options allow.
    Depth,
    /// The tables have a conflict here.
    Conflict,
    /// A callback has misbehaved.
    Callback,
    /// It has no code for this entry or for this kind of input.
    Unsupported,
}

/// A token, and the lexer's state after it.
#[derive(Clone, Copy, Debug)]
pub struct Lexed {
    pub(crate) token: Token,
    pub(crate) state: LexerState,
}

impl Lexed {
    /// The cursor after the token.
    #[inline]
    pub(crate) fn after(self) -> Cursor {
        Cursor { offset: self.token.span.end, state: self.state }
    }
}

/// What a lexer knows of the token before the one that it shows to a callback.
#[derive(Clone, Copy)]
pub(crate) enum Previous {
    Known(Token),
    /// Lexing in the first mode from this offset will probably find it.
    After(u32),
}

impl From<Token> for Previous {
    fn from(token: Token) -> Self {
        Self::Known(token)
    }
}

/// What runs the program's callbacks for a fast path.
pub(crate) trait Host {
    /// The token that stands where the lexer has `found` one, after `previous` if that is known.
    fn token(
        &mut self,
        mode: ModeId,
        found: Token,
        previous: Option<Previous>,
    ) -> Result<Token, FallBack>;

    /// Without a lexer, the end of a `@native` token at `start`.
    fn text(&mut self, callback: CallbackId, start: usize) -> Result<Option<usize>, FallBack>;

    /// Runs the `@native` of a rule. Gives the end of its match, and how far it has looked.
    fn rule(
        &mut self,
        call: NativeCall,
        memory: &mut LexerMemory,
        tree: &mut TreeBuilder,
    ) -> Result<(Option<Cursor>, u32), FallBack>;
}

/// A use of a `@native` in a rule.
#[derive(Clone, Copy)]
pub(crate) struct NativeCall {
    pub callback: CallbackId,
    /// The label for its nodes.
    pub label: NameId,
    pub start: Cursor,
    /// The reference column.
    pub column: Column,
    /// How much deeper its matches may nest.
    pub depth_left: usize,
}
