//! A query as it is run: tests of one node or token, and programs over a node's children.

use crate::predicate::Predicate;
use fixedbitset::FixedBitSet;
use ichor_runtime::KindId;
use ichor_runtime::internal::plan::NameId;

ichor_runtime::index_types! {
    /// An index into `Compiled::tests`.
    pub(crate) struct TestId(u32);
}

/// All of a query.
#[derive(Default)]
pub(crate) struct Compiled {
    /// That of the grammar's schema.
    pub fingerprint: u64,
    /// By `TokenKind`: its index in `token_starts`, if a pattern starts at such a token.
    pub token_slots: Vec<Option<usize>>,
    pub capture_names: Vec<String>,
    pub patterns: Vec<Pattern>,
    pub tests: Vec<Test>,
    /// By [slot](Self::slot): what can start at a node of that kind, in the order of the patterns.
    pub node_starts: Vec<Vec<(usize, Start)>>,
    /// `node_starts` for tokens that are no nodes. It is empty if no pattern starts at one.
    pub token_starts: Vec<Vec<(usize, Start)>>,
    /// By slot: whether it is a string or a class in a rule, and so has no name.
    pub anonymous: FixedBitSet,
    /// Without a lexer, by slot: the strings that can stand in it, the longest first.
    pub strings: Vec<Vec<(Vec<u8>, KindId)>>,
}

impl Compiled {
    /// The index of a kind in tables and sets. The kinds that callbacks make up share the last.
    #[inline]
    pub fn slot(&self, kind: KindId) -> usize {
        kind.index().min(self.node_starts.len() - 1)
    }
}

/// One outermost pattern.
pub(crate) struct Pattern {
    pub predicates: Vec<Predicate>,
    pub properties: Vec<(String, String)>,
    /// If it is a pattern for several siblings, their program.
    pub siblings: Option<Program>,
}

/// How a pattern is tried at a node or token.
#[derive(Clone, Copy)]
pub(crate) enum Start {
    Itself(TestId),
    /// A test that all of this kind pass.
    Always(TestId),
    /// `Pattern::siblings`, over its children.
    Children,
}

/// What one node or token must be.
#[derive(Default)]
pub(crate) struct Test {
    /// The slots of the nodes that it takes.
    pub nodes: FixedBitSet,
    /// The slots of the other tokens that it takes.
    pub tokens: FixedBitSet,
    /// The name of its kind, if only a callback knows that.
    pub made_up_kind: Option<String>,
    pub label: Option<Label>,
    /// The text that it must have, unless it is of one of these slots, which stand for that text.
    pub text: Option<(Vec<u8>, FixedBitSet)>,
    /// The names that none of its children may have.
    pub absent: Vec<Label>,
    pub children: Option<Program>,
    /// For `(NAME "text")`: the text that a node without children must have, and its captures.
    pub leaf: Option<(Vec<u8>, Vec<usize>)>,
    /// Indices into `Compiled::capture_names`.
    pub captures: Vec<usize>,
}

impl Test {
    /// Whether each node or token of a slot that it takes passes it.
    pub fn takes_all_of(&self, slot: usize) -> bool {
        let asks_of_children =
            self.children.is_some() || self.leaf.is_some() || !self.absent.is_empty();
        let asks_for_names = self.label.is_some() || self.made_up_kind.is_some();
        !asks_of_children
            && !asks_for_names
            && self.text.as_ref().is_none_or(|(_, exact)| exact.contains(slot))
    }
}

/// The name by which a parent finds a child.
#[derive(Clone)]
pub(crate) enum Label {
    Known(NameId),
    /// Only a callback knows it.
    MadeUp(String),
}

/// An automaton over the children of one node. It starts at its first operation.
#[derive(Default)]
pub(crate) struct Program {
    pub operations: Vec<Operation>,
    /// Their indices, each after all that it leads to without moving on.
    pub order: Vec<usize>,
    /// Some of the `Take`s of nodes that every match passes, in order: a quick reason to fail.
    pub required: Vec<usize>,
    /// If all that it does is to take any one child that is a node, the test of that child.
    pub only_test: Option<TestId>,
    /// The slots of the tokens that its tests take. Other tokens are not listed for it.
    pub tokens: FixedBitSet,
    pub takes_tokens: bool,
    /// Whether the trivia before the node count as its first children.
    pub sees_leading_trivia: bool,
}

/// One step of a program. Unless it says otherwise, the next follows.
#[derive(PartialEq)]
pub(crate) enum Operation {
    /// Takes one sibling that passes any of these tests.
    Take(Vec<TestId>),
    /// Passes over any number of siblings; if it is anchored, only over those that have no name.
    Gap {
        is_anchored: bool,
    },
    /// Goes on at both. The first is the greedy way.
    Fork(usize, usize),
    Jump(usize),
    /// Matches if no sibling is left.
    End,
}
