//! The steps that a fast path is made of. Generated code and the VM only carry them out.

use super::Set;
use crate::front::model::Level;
use ichor_ir::{CharSet, Count};
use ichor_runtime::internal::fast::Tag;
use ichor_runtime::internal::lexer::{DfaId, Winner};
use ichor_runtime::internal::plan::{CallbackId, ListId, ModeId, NameId, TokenKind};

ichor_runtime::index_types! {
    /// An index into `FastPlan::procedures`.
    pub(crate) struct ProcedureId(u32);
}

/// Something that succeeds or fails, and may take input and build tree on the way.
///
/// A failure leaves the state as it is. Only `Attempt` and `Peek` go back.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    /// With no steps, success.
    Sequence(Vec<Step>),
    /// The first alternative that succeeds. With none, failure.
    Attempt(Vec<Step>),
    /// The step of the arm that holds the look-ahead, or else the last.
    Switch(Vec<(Set, Step)>, Box<Step>),
    /// The first step if the test holds, and else the second.
    If(Test, Box<[Step; 2]>),
    /// Repeats its body until that breaks.
    Loop(Count, Box<Step>),
    /// Ends the innermost loop. It is never inside an alternative that has another after it.
    Break,
    /// Stands between two turns of the innermost loop, so that a long list can leave a note.
    EndTurn(ListId),
    /// Tries the body, goes back, and succeeds if the body's success was as wanted.
    Peek {
        wanted: bool,
        body: Box<Step>,
    },
    Call {
        procedure: ProcedureId,
        bound: Option<Level>,
        label: NameId,
    },
    Test(Test),

    /// Takes the next token, or the next byte.
    Advance,
    /// Takes these bytes.
    Text(Vec<u8>),
    /// Takes a character that is not ASCII, if it is in the set, or whatever it is.
    Wide(Option<CharSet>),
    /// Takes bytes for as long as they are in the set.
    Run(Set, RunLength),
    /// Takes a long run. If this byte follows, takes that too, and breaks.
    RunPast(Set, u8),
    /// Takes a run of `bytes`, and makes these nodes of each, the innermost first. A parse that makes
    /// no tree takes a run of `without_tree` instead.
    NodeRun {
        bytes: Set,
        tags: Vec<Tag>,
        without_tree: Set,
    },
    /// Takes the longest match of a regex, from a state of its automaton.
    Longest(DfaId, u16),
    /// Fails if the body takes nothing.
    Progress(Box<Step>),
    /// Gives the body empty slots, up to this one.
    Slots(u8, Box<Step>),
    Remember(u8, Box<Step>),
    Recall(u8),
    /// Takes the text in a slot of the token that pushed the mode.
    Inherited(u8),

    /// Puts the `@contextual` token with this index in place of the next one, or fails.
    Contextual(u16),
    /// Remembers the text that the body takes, for a rule's `$label`.
    RememberAs(NameId, Box<Step>),
    /// Takes a remembered text or, with a lexer, tests that the next token has it.
    Remembered(NameId),
    /// Runs the body, and then forgets what it has remembered.
    Forget(Box<Step>),

    /// Takes the longest regular token of a mode, from a state of its automaton, and accepts it.
    RegularToken(ModeId, u16),
    /// Notes which token has matched.
    Accept(Winner),
    /// The longest of several tokens, each of which accepts.
    Contest(Vec<Step>),
    /// Notes the end of a token, where there is no lexer to do so.
    EndToken,

    /// Takes what the `@native` of a rule matches, and adds its nodes under the label.
    Native(CallbackId, NameId),
    /// Shows the token that the body takes to its `@refine`, and takes what that makes of it, if
    /// this is of the `wanted` kind.
    Refine {
        kind: TokenKind,
        wanted: TokenKind,
        body: Box<Step>,
    },
    /// Without a lexer, takes a token whose body is `@native`.
    NativeText(CallbackId),

    /// Marks where the nodes begin that the body closes, and labels the last of them.
    Node {
        solid: bool,
        label: NameId,
        body: Box<Step>,
    },
    /// Makes a node of all since the innermost `Node` began, and labels its first child.
    Close {
        tag: Tag,
        first_label: NameId,
    },
    /// Makes a node of the text since the innermost `Node` began. It has no child but this leaf,
    /// with the same text.
    CloseFlat {
        tag: Tag,
        leaf: Option<Tag>,
    },
    /// Makes a leaf of the text that the body takes.
    Leaf(Tag, Box<Step>),
    /// Makes a leaf of the next token.
    TokenLeaf(Tag),

    /// Fails if the body takes something and trivia precede it.
    Adjacent(Box<Step>),
    /// Runs the body with the next token's column, which must be greater, as the reference.
    Indent(Box<Step>),
    /// Adds `bits` to the `@nonassoc` levels on the right edge, or sets them to just those.
    Edge {
        keep: bool,
        bits: u32,
    },
}

/// A condition that changes nothing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Test {
    /// The look-ahead is in the set.
    Next(Set),
    /// The byte after the next one is in the set.
    Second(Set),
    /// The byte after the next token and at most one space is in the set, or cannot be seen.
    Precedes(Set),
    /// The procedure's bound allows the level.
    Allows(Level),
    /// None of these `@nonassoc` levels is on the right edge.
    EdgeLacks(u32),
    /// One of these bits of `Context::trivia` is set.
    Trivia(u64),
    /// None of them is.
    NoTrivia(u64),
    /// The machine keeps matches in this slot now.
    Reusing(u8),
    SameColumn,
    Bof,
    LineStart,
}

/// How long a run is likely to be, which decides how it is best scanned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RunLength {
    Short,
    Medium,
    Long,
    /// That of a field, which the next one soon follows. A grammar has one such set at most.
    Field,
}

impl Step {
    pub const SUCCEED: Self = Self::Sequence(Vec::new());
    pub const FAIL: Self = Self::Attempt(Vec::new());

    pub fn next_in(set: Set) -> Self {
        Self::Test(Test::Next(set))
    }

    pub fn call(procedure: ProcedureId) -> Self {
        Self::Call { procedure, bound: None, label: NameId::NONE }
    }

    /// The steps in turn, with no sequence directly inside.
    pub fn sequence(steps: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for step in steps {
            match step {
                Self::Sequence(inner) => flat.extend(inner),
                step => flat.push(step),
            }
        }
        <[Self; 1]>::try_from(flat).map_or_else(Self::Sequence, |[only]| only)
    }

    /// The first alternative that succeeds, with no attempt directly inside.
    pub fn attempt(alternatives: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for step in alternatives {
            match step {
                Self::Attempt(inner) => flat.extend(inner),
                step => flat.push(step),
            }
        }
        <[Self; 1]>::try_from(flat).map_or_else(Self::Attempt, |[only]| only)
    }

    /// A greedy repetition.
    pub fn repeat(turn: Self, count: Count) -> Self {
        match count {
            Count { max: Some(0), .. } => Self::SUCCEED,
            Count { min: 1, max: Some(1) } => turn,
            Count::OPTIONAL => Self::attempt([turn, Self::SUCCEED]),
            _ => Self::Loop(count, Box::new(Self::attempt([turn, Self::Break]))),
        }
    }

    /// This step as the items of a sequence.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Sequence(items) => items,
            step => std::slice::from_ref(step),
        }
    }

    /// The tests that this step begins with, and the rest of it.
    pub fn split_tests(&self) -> (Vec<&Test>, &[Self]) {
        let tests = self
            .items()
            .iter()
            .map_while(|item| if let Self::Test(test) = item { Some(test) } else { None });
        let tests: Vec<_> = tests.collect();
        let rest = &self.items()[tests.len()..];
        (tests, rest)
    }

    /// Whether `holds` is true of this step or one inside it. Calls are not followed.
    pub fn any(&self, holds: &mut impl FnMut(&Self) -> bool) -> bool {
        holds(self) || self.children().any(|child| child.any(holds))
    }

    /// The steps directly inside it.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let (arms, steps): (&[(Set, Self)], &[Self]) = match self {
            Self::Sequence(steps) | Self::Attempt(steps) | Self::Contest(steps) => (&[], steps),
            Self::If(_, steps) => (&[], &**steps),
            Self::Switch(arms, otherwise) => (arms, std::slice::from_ref(otherwise)),
            Self::Loop(_, body)
            | Self::Peek { body, .. }
            | Self::Progress(body)
            | Self::Refine { body, .. }
            | Self::Slots(_, body)
            | Self::Remember(_, body)
            | Self::RememberAs(_, body)
            | Self::Forget(body)
            | Self::Node { body, .. }
            | Self::Leaf(_, body)
            | Self::Adjacent(body)
            | Self::Indent(body) => (&[], std::slice::from_ref(body)),
            _ => (&[], &[]),
        };
        arms.iter().map(|arm| &arm.1).chain(steps)
    }

    /// This step with each step directly inside it replaced.
    pub fn map(&self, mut replace: impl FnMut(&Self) -> Self) -> Self {
        let mut boxed = |body: &Self| Box::new(replace(body));
        match self {
            Self::Loop(count, body) => Self::Loop(*count, boxed(body)),
            Self::Peek { wanted, body } => Self::Peek { wanted: *wanted, body: boxed(body) },
            Self::Progress(body) => Self::Progress(boxed(body)),
            &Self::Refine { kind, wanted, ref body } => {
                Self::Refine { kind, wanted, body: boxed(body) }
            }
            Self::Slots(count, body) => Self::Slots(*count, boxed(body)),
            Self::Remember(slot, body) => Self::Remember(*slot, boxed(body)),
            Self::Node { solid, label, body } => {
                Self::Node { solid: *solid, label: *label, body: boxed(body) }
            }
            Self::Leaf(tag, body) => Self::Leaf(*tag, boxed(body)),
            Self::RememberAs(label, body) => Self::RememberAs(*label, boxed(body)),
            Self::Forget(body) => Self::Forget(boxed(body)),
            Self::Adjacent(body) => Self::Adjacent(boxed(body)),
            Self::Indent(body) => Self::Indent(boxed(body)),
            Self::Sequence(steps) => Self::sequence(steps.iter().map(replace)),
            Self::Attempt(steps) => Self::attempt(steps.iter().map(replace)),
            Self::If(test, steps) => {
                Self::If(test.clone(), Box::new(steps.each_ref().map(replace)))
            }
            Self::Contest(steps) => Self::Contest(steps.iter().map(replace).collect()),
            Self::Switch(arms, otherwise) => {
                let otherwise = boxed(otherwise);
                Self::Switch(
                    arms.iter().map(|(set, step)| (set.clone(), replace(step))).collect(),
                    otherwise,
                )
            }
            _ => self.clone(),
        }
    }

    /// Whether it is the body of a loop that leaves notes.
    pub fn ends_turn(&self) -> bool {
        match self {
            Self::EndTurn(_) => true,
            Self::Loop(..) => false,
            _ => self.children().any(Self::ends_turn),
        }
    }

    /// Whether it adds to the tree itself, and not by a call or a step inside it.
    pub fn makes_a_record(&self) -> bool {
        matches!(
            self,
            Self::Node { .. }
                | Self::Close { .. }
                | Self::CloseFlat { .. }
                | Self::Leaf(..)
                | Self::NodeRun { .. }
                | Self::Native(..)
                | Self::TokenLeaf(_)
        )
    }

    /// Whether it sets a slot that was there before it.
    pub fn sets_outer_slot(&self) -> bool {
        fn without_scopes(step: &Step) -> Step {
            if matches!(step, Step::Slots(..)) { Step::SUCCEED } else { step.map(without_scopes) }
        }
        let sets_slot = |step: &Self| step.any(&mut |step| matches!(step, Self::Remember(..)));
        sets_slot(self) && sets_slot(&without_scopes(self))
    }

    /// How many steps it is made of.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.any(&mut |_| {
            size += 1;
            false
        });
        size
    }

    /// Whether it is made of at most `limit` steps.
    pub fn fits(&self, limit: usize) -> bool {
        let mut size = 0;
        !self.any(&mut |_| {
            size += 1;
            size > limit
        })
    }

    /// The procedures that it calls, with repeats.
    pub fn callees(&self) -> Vec<ProcedureId> {
        let mut callees = Vec::new();
        self.any(&mut |step| {
            if let Self::Call { procedure, .. } = step {
                callees.push(*procedure);
            }
            false
        });
        callees
    }
}
