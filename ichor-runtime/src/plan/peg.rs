//! The code of the `peg` engine. An instruction that *fails* goes back to the latest open choice.

use super::{CallbackId, Engine, KindId, ListId, NameId, PatternId, Plan, Table, Tag, TokenKind};

crate::index_types! {
    /// An index into `Program::code`.
    pub struct Address(u32);
    /// An index into `Program::routines`.
    pub struct RoutineId(u32);
    /// An index into `Program::sets`.
    pub struct SetId(u32);
}

/// The rules, as code for the machine.
#[derive(Clone, Debug)]
pub struct Program {
    /// It begins with [`Self::PRELUDE`].
    pub code: Table<Instruction>,
    /// The rules by `RuleId`, then the bodies of counted repetitions.
    pub routines: Table<Routine>,
    /// By `SetId`.
    pub sets: Table<TokenSet>,
}

impl Program {
    /// The code at the three addresses below.
    pub const PRELUDE: [Instruction; 3] =
        [Instruction::Eof, Instruction::Accept, Instruction::Fail];
    /// Where the start rule returns to if it must match all of the input.
    pub const WHOLE: Address = Address(0);
    /// Where the start rule returns to if it may leave some.
    pub const PREFIX: Address = Address(1);
    /// The way out of a choice that has no other.
    pub const FAIL: Address = Address(2);
    /// The bound that allows every precedence level.
    pub const ALL_LEVELS: u16 = u16::MAX;

    /// The program of a plan for `peg`.
    pub(crate) fn of(plan: &Plan) -> &Self {
        match &plan.engine {
            Engine::Peg(program) => program,
            Engine::Lr(_) => unreachable!("only `peg` runs the machine"),
        }
    }

    pub(crate) fn set(&self, set: SetId) -> &TokenSet {
        &self.sets[set.index()]
    }
}

/// Code that can be called.
#[derive(Clone, Copy, Debug)]
pub struct Routine {
    /// Its first instruction.
    pub start: Address,
    /// Whether a call counts as a level of nesting.
    pub nests: bool,
}

/// Kinds of token, and how an error lists them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TokenSet {
    /// One bit for each `TokenKind`, without trailing zeros.
    pub kinds: Table<u32>,
    /// What is expected where the next token is of none of the kinds.
    pub leaves: Table<KindId>,
}

impl TokenSet {
    #[inline]
    pub(crate) fn contains(&self, kind: TokenKind) -> bool {
        self.kinds.get(kind.index() / 32).is_some_and(|word| word >> (kind.0 % 32) & 1 != 0)
    }
}

/// One step of the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// Takes a token of the set, or fails.
    Take(SetId),
    /// Takes the `@contextual` token with this index, or fails and expects the set.
    Contextual(u16, SetId),
    /// Takes the text that is remembered under the label, as one token if there is a lexer.
    Remembered(NameId),
    /// Takes the text of a pattern, or fails and expects the leaf.
    Text(PatternId, KindId),
    /// Takes the text that a callback measures, or fails and expects the leaf.
    NativeText(CallbackId, KindId),
    /// Takes the tokens that a callback matches, with this label on its nodes, or fails.
    Native(CallbackId, NameId),

    /// Fails unless at the start of the text.
    Bof,
    /// Fails unless at the end.
    Eof,
    /// Fails unless the trivia before the next token hold one of the set.
    Trivia(SetId),
    /// Fails unless the next token is in the reference column.
    SameColumn,
    /// Fails, as a look-ahead that was not satisfied.
    Refuse,
    /// Fails and leaves no trace.
    Fail,

    /// Opens a choice, whose other way is at the address.
    Choice(Address),
    /// `Choice` if the next token is of the set. If not, goes the other way at once.
    Try(SetId, Address),
    /// Closes the latest choice and jumps.
    Commit(Address),
    /// Closes the latest choice, and goes back to its position.
    Rewind,
    /// Jumps.
    Jump(Address),
    /// Calls a routine, which may take the operators of the levels below the bound.
    Call(RoutineId, u16),
    /// `Store`, then returns.
    Return,
    /// Ends the parse.
    Accept,

    /// Jumps to the `Store` or `Return` at the address, or fails, if the memo knows the way there.
    Recall(Address),
    /// Tells the memo where the pending `Recall`s of this address have led.
    Store,

    /// Takes turns of a list from the fast path and jumps, if that has any to give. With `true`, a
    /// turn may capture something.
    Skip(ListId, bool, Address),

    /// Begins a scope in which failures do not count for errors.
    Mute,
    /// Begins a scope that may take no token if trivia come first.
    Adjacent,
    /// Begins a scope whose reference column is the next token's. Fails unless that is greater.
    Indent,
    /// Begins a scope whose text is remembered under the label, once it ends.
    Remember(NameId),
    /// Begins a scope at whose end all that it has remembered is forgotten.
    Forget,
    /// Begins a scope that allows this many turns.
    Count(u32),
    /// Uses up one of the scope's turns, or jumps if none is left.
    Turn(Address),
    /// Ends the latest scope.
    Leave,

    /// Jumps unless the level is allowed and the right edge has none of the `@nonassoc` bits.
    Allow(u16, u32, Address),
    /// Sets the `@nonassoc` bits of the right edge, keeping those of the last operand if true.
    Edge(u32, bool),

    /// Begins a node.
    Open,
    /// Begins a node whose first child, under this label, is the node that just ended.
    Wrap(NameId),
    /// Ends a node.
    Close(Tag),
    /// Captures the token that was just taken.
    Capture(Tag),
    /// Labels the node that just ended.
    Label(NameId),
}
