//! What the rest of the runtime asks of an engine. A program links only the engine that it names.

use super::Input;
use super::edits::Piece;
use super::failure::Failure;
use crate::Span;
use crate::lexer::Cursor;
use crate::plan::{Plan, RuleId, TokenKind};
use crate::tree::builder::TreeBuilder;
use alloc::boxed::Box;
use alloc::vec::Vec;

/// A way to run a plan that handles everything: errors, limits and edits.
#[allow(private_interfaces, reason = "generated code only passes an engine on")]
pub trait Engine: Sync {
    /// Matches all the input from `start` on with `rule`, and adds its tree to the empty `tree`.
    fn parse(
        &self,
        input: &mut Input,
        rule: RuleId,
        start: Cursor,
        tree: &mut TreeBuilder,
    ) -> Result<(), Failure>;

    /// Matches a rule as far as it goes, adds its tree to the empty `tree`, and gives its end.
    fn parse_prefix(
        &self,
        input: &mut Input,
        prefix: Prefix,
        tree: &mut TreeBuilder,
    ) -> Result<Cursor, Failure>;

    /// How it cuts an input into the forms of a sequence, each as long as the rest allows. `None`
    /// if it takes each as it comes, with [`Self::parse_prefix`].
    fn cutter(&self) -> Option<fn(&mut Input, RuleId, Cursor) -> Cut> {
        None
    }

    /// A recognizer at the start of the input, unless no parse can start from `rule`.
    fn recognizer<'a>(
        &self,
        input: &Input<'a>,
        rule: RuleId,
    ) -> Option<Box<dyn Recognizer<'a> + 'a>>;

    /// What serves a stream in place of segments, if all readings advance together under `plan`.
    fn lockstep(&self, _plan: &Plan) -> Option<LockstepStreaming> {
        None
    }

    /// Whether its recognizer takes no short cuts under `plan`, and so should not run over a long input.
    fn recognizes_slowly(&self, _plan: &Plan) -> bool {
        false
    }
}

/// What readings that advance together tell of the source of an input.
#[derive(Clone, Copy)]
pub(crate) struct LockstepStreaming {
    /// The offset up to which no further text changes the tree, and a tree of a little more than
    /// that. `None` if the source has an error.
    pub settled: fn(&Input) -> Option<(u32, TreeBuilder)>,
    /// Up to an offset, in order: stretches that leave the readings as they found them.
    pub loops: fn(&Input, u32) -> Vec<Span>,
}

/// What [`Engine::parse_prefix`] is to match.
#[derive(Clone, Copy)]
pub(crate) struct Prefix<'p> {
    pub rule: RuleId,
    pub start: Cursor,
    /// Whether it may match nothing.
    pub may_be_empty: bool,
    /// The starts of earlier matches of the rule, whose failures past their ends count for an error.
    pub earlier: &'p [Cursor],
}

/// The forms of a sequence.
pub(crate) struct Cut {
    pub ends: Vec<Cursor>,
    /// What comes after the last, unless that is the end of the input.
    pub failure: Option<Failure>,
}

/// An engine that builds no tree, and can stop and go back.
pub(crate) trait Recognizer<'a> {
    /// Goes on until it needs what stands at `horizon`, or for `patience` steps without progress.
    fn advance(&mut self, input: &mut Input<'a>, horizon: Cursor, patience: u64) -> Progress;
    /// Why it is stuck.
    fn failure(&mut self, input: &mut Input<'a>) -> Failure;
    /// What it could have taken where it is stuck, or has accepted.
    fn viable(&mut self, input: &mut Input<'a>) -> Vec<Piece<'a>>;
    /// Whether a token of this kind is the one that it could least do without there, if it can tell.
    fn insists_on(&self, _input: &Input<'a>, _kind: TokenKind) -> bool {
        false
    }
    /// The piece that begins the shortest way to end the input from where it is stuck, if it can tell.
    fn toward_end(&mut self, _input: &Input<'a>) -> Option<Piece<'a>> {
        None
    }
    /// The work that it has done so far.
    fn steps(&self) -> u64;
    /// Makes its state the first checkpoint, and forgets all others. It is paused.
    fn save(&mut self);
    /// Makes its state a further checkpoint, if it can keep several. Else it gives the first.
    fn save_further(&mut self) -> Checkpoint {
        Checkpoint::FIRST
    }
    /// Goes back to a checkpoint. All of them stay.
    fn restore(&mut self, checkpoint: Checkpoint);
    /// Until the next [`Self::restore`], makes it stuck where it would go back to before `offset`.
    fn stay_after(&mut self, _offset: u32) {}
}

/// A state that a [`Recognizer`] has saved, numbered in the order of saving.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Checkpoint(pub usize);

impl Checkpoint {
    pub const FIRST: Self = Self(0);
}

/// How far [`Recognizer::advance`] got.
pub(crate) enum Progress {
    /// To the horizon, having taken the input up to this cursor.
    Paused(Cursor),
    Accepted,
    /// To a syntax error after this cursor.
    Stuck(Cursor),
    /// To a limit.
    Aborted(Failure),
    /// It goes too slowly to be worth going on.
    OutOfSteps,
}
