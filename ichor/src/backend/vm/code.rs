//! The VM's instructions.

use crate::fast::Test;
use crate::front::model::Level;
use ichor_ir::CharSet;
use ichor_runtime::internal::fast::{ByteSet, QuickTokens, Tag};
use ichor_runtime::internal::lexer::{DfaId, Winner};
use ichor_runtime::internal::plan::{CallbackId, ListId, ModeId, NameId, RuleId, TokenKind};
use indexmap::IndexMap;

ichor_runtime::index_types! {
    /// An index into `Code::ops`.
    pub(super) struct Address(u32);
}

impl Address {
    /// Holds `Op::Fail`, so that a test can fail by jumping.
    pub const FAIL: Self = Self(0);
    /// Holds `Op::Halt`, to which the outermost call returns.
    pub const HALT: Self = Self(1);
}

/// A program, and the tables that its instructions index.
#[derive(Default)]
pub(super) struct Code {
    pub ops: Vec<Op>,
    /// Rows with an entry for each look-ahead.
    pub members: Vec<bool>,
    pub targets: Vec<Address>,
    pub runs: Vec<ByteSet>,
    /// The trivia between tokens that are scanned in place, if that is one run.
    pub blanks: ByteSet,
    pub texts: Vec<Vec<u8>>,
    pub nests: Vec<Vec<Tag>>,
    pub classes: Vec<CharSet>,
    pub tests: Vec<Test>,
    /// The code of the rules that a run can start from.
    pub rules: IndexMap<RuleId, Address>,
    /// By `ListId`: the code of one turn.
    pub turns: Vec<Address>,
    /// The code that skips trivia, where tokens are scanned in place.
    pub trivia: Option<Address>,
    /// By `ModeId`.
    pub modes: Vec<ModeCode>,
    /// By `TokenKind`.
    pub roles: Vec<TokenRole>,
    /// Whether a `@refine` may ask for the token before its own.
    pub keeps_previous: bool,
}

/// What the lexer does with a kind of token.
#[derive(Clone, Copy)]
pub(super) struct TokenRole {
    /// Whether it needs `Machine::apply_token`.
    pub applies: bool,
    pub is_trivia: bool,
}

/// How one mode finds its next token.
pub(super) struct ModeCode {
    pub blanks: ByteSet,
    pub quick: QuickTokens,
    /// The first bytes on which `entry` is run. For the rest, the mode's automaton is faster.
    pub irregular: ByteSet,
    pub entry: Address,
}

/// An instruction. Calls, nodes and counters share one stack, and attempts have another.
#[derive(Clone, Copy, Debug)]
pub(super) enum Op {
    Fail,
    Halt,
    Jump(Address),
    /// Jumps unless the look-ahead is in a row of `members`.
    Next {
        row: u32,
        otherwise: Address,
    },
    Allows {
        level: Level,
        otherwise: Address,
    },
    /// Any other test.
    Test {
        test: u32,
        otherwise: Address,
    },
    /// Jumps by a row of `targets`.
    Switch {
        row: u32,
    },
    /// `Begin`, then `Switch`.
    BeginAndSwitch {
        row: u32,
    },

    /// Begins an attempt, whose failure goes on at the address.
    Try(Address),
    /// Ends an attempt that has succeeded.
    Commit(Address),
    /// Ends an attempt that has succeeded, and goes back all the same.
    Rewind(Address),
    Call {
        target: Address,
        bound: Level,
    },
    /// `Call`, then the `Open` before `target`.
    CallAndOpen {
        target: Address,
        bound: Level,
    },
    /// Returns with the slot's match if that will do, or else pushes two entries for `Keep`.
    Reuse {
        slot: u8,
    },
    Keep {
        slot: u8,
    },
    /// Drops so many entries, and returns.
    Return {
        drop: u16,
    },

    Advance,
    /// `Next`, then `Advance`.
    Take {
        row: u32,
        otherwise: Address,
    },
    /// `Take` for a row with one byte.
    Byte {
        byte: u8,
        otherwise: Address,
    },
    /// `Byte`, then `EndTokenAndBlanks`, then a jump.
    Punctuation {
        byte: u8,
        otherwise: Address,
        next: Address,
    },
    /// `Take`, then `Run`.
    TakeAndRun {
        row: u32,
        run: u32,
        otherwise: Address,
    },
    /// `Byte`, then `TakeAndRun`. If either misses, nothing is taken.
    ByteAndRun {
        byte: u8,
        row: u32,
        run: u32,
        otherwise: Address,
    },
    Text(u32),
    AnyWide,
    Class(u32),
    /// Takes so many bytes, then a run.
    Run {
        skip: u8,
        run: u32,
    },
    /// `Run` where that is seldom short.
    LongRun {
        skip: u8,
        run: u32,
    },
    /// `Run` for the bytes of a field.
    Field {
        skip: u8,
        run: u32,
    },
    /// Takes a run and makes an entry of `nests` of each byte, or takes another run if there is no tree.
    NodeRun {
        run: u32,
        nest: u32,
        without_tree: u32,
    },
    /// Takes a long run. If `last` follows, takes that too, and jumps.
    RunPast {
        run: u32,
        last: u8,
        exit: Address,
    },
    Longest(DfaId, u16),
    RegularToken(ModeId, u16),

    Accept(Winner),
    EndToken,
    /// Takes so many bytes, ends a token there, and skips `Code::blanks`.
    EndTokenAndBlanks {
        skip: u8,
    },

    /// Notes the offset, as the start of a leaf or of a flat node.
    Begin,
    /// `Begin`, and pushes the offset and the tree's mark.
    Open,
    Drop,
    Close {
        tag: Tag,
        solid: bool,
    },
    /// `Close`, `Drop` and `Return`.
    CloseAndReturn {
        tag: Tag,
        solid: bool,
    },
    CloseFlat {
        tag: Tag,
        leaf: Option<Tag>,
    },
    /// `EndTokenAndBlanks`, then `CloseFlat` with a leaf, then a jump.
    EndLeafInNode {
        tag: Tag,
        leaf: Tag,
        next: Address,
    },
    LabelFirst(NameId),
    LabelLast(NameId),
    /// Makes a leaf of the text since `Begin`.
    Leaf(Tag),
    /// `Leaf`, then `EndTokenAndBlanks`.
    LeafAndBlanks(Tag),
    TokenLeaf(Tag),
    /// Pushes the offset.
    PushOffset,
    /// Pops a `PushOffset`, and fails if nothing was taken since.
    Progress,
    /// Pops a `PushOffset`, and keeps the text since in a slot.
    Remember(u8),
    Recall(u8),
    /// Pushes the height of the slots, and adds empty ones up to this.
    OpenSlots(u8),
    CloseSlots,

    /// Pushes a count of no turns, and where a list's first note is due.
    OpenCount,
    /// Leaves a note if one is due, and jumps.
    EndTurn {
        list: ListId,
        next: Address,
    },
    /// Counts a turn, and jumps to the next unless that was the last.
    Turn {
        max: u32,
        next: Address,
    },
    /// Pops the count, and fails if it is too low.
    CloseCount {
        min: u32,
    },

    /// Pushes the offset, and whether trivia precede it.
    OpenAdjacent,
    CloseAdjacent,
    /// Tests the column, and pushes the old reference.
    OpenIndent,
    CloseIndent,
    Inherited(u8),
    Contextual(u16),
    /// Pops an offset, and remembers the text since then.
    RememberAs(NameId),
    Remembered(NameId),
    /// Pushes how many texts are remembered.
    OpenForget,
    CloseForget,
    Edge {
        keep: bool,
        bits: u32,
    },
    Native(CallbackId, NameId),
    NativeText(CallbackId),
    /// Pops a `PushOffset`, and shows the token since then to its `@refine`.
    Refine {
        kind: TokenKind,
        wanted: TokenKind,
    },
    /// Runs each of the so many `Jump`s that follow as a token, and takes the best.
    Contest(u16),
}

impl Op {
    /// Where it goes when its test misses, its attempt ends or its loop is left.
    pub fn exit(&mut self) -> Option<&mut Address> {
        match self {
            Self::Jump(exit)
            | Self::Try(exit)
            | Self::Commit(exit)
            | Self::Rewind(exit)
            | Self::RunPast { exit, .. }
            | Self::Next { otherwise: exit, .. }
            | Self::Allows { otherwise: exit, .. }
            | Self::Test { otherwise: exit, .. }
            | Self::Take { otherwise: exit, .. }
            | Self::Byte { otherwise: exit, .. }
            | Self::Punctuation { otherwise: exit, .. }
            | Self::TakeAndRun { otherwise: exit, .. }
            | Self::ByteAndRun { otherwise: exit, .. } => Some(exit),
            _ => None,
        }
    }
}
