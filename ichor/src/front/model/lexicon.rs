//! Resolved tokens: their patterns, and which compete where.

use ichor_ir::{CharSet, Count, Literal, Span};
use ichor_runtime::internal::plan::{CallbackId, PatternId, TokenKind, Vocabulary};

/// All that a grammar says about characters.
#[derive(Clone, Debug)]
pub(crate) struct Lexicon {
    pub vocabulary: Vocabulary,
    /// By `PatternId`.
    pub patterns: Vec<PatternDefinition>,
    /// By `ModeId`. Empty without a lexer.
    pub modes: Vec<Mode>,
    /// The `@contextual` tokens, in the order of their definitions.
    pub contextual: Vec<(TokenKind, PatternId)>,
    /// By `TokenKind`: what a token of that kind becomes when it has a certain text. The first
    /// match counts, and the new kind's own renames then apply. They hold no cycle.
    pub renames: Vec<Vec<(Literal, TokenKind)>>,
}

impl Lexicon {
    /// The index in `contextual` of the token that a terminal with these kinds names, if any.
    pub fn contextual_index(&self, kinds: &super::Terminals) -> Option<usize> {
        self.contextual.iter().position(|(kind, _)| kinds.contains(kind.index()))
    }

    pub fn pattern(&self, id: PatternId) -> &Pattern {
        &self.patterns[id.index()].body
    }

    pub fn pattern_ids(&self) -> impl Iterator<Item = PatternId> + use<> {
        (0..self.patterns.len()).map(PatternId::new)
    }
}

/// A lexer mode.
#[derive(Clone, Debug)]
pub(crate) struct Mode {
    pub name: String,
    /// In tie-break order.
    pub competitors: Vec<Competitor>,
}

/// A token that competes in a mode.
#[derive(Clone, Debug)]
pub(crate) struct Competitor {
    pub kind: TokenKind,
    pub source: Source,
    /// Its name in its definition, or the first use of a string or predefined token.
    pub span: Span,
}

/// What matches a competitor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Pattern(PatternId),
    Native(CallbackId),
}

/// A token's body, or a string, class, regex or `.` that a rule holds.
#[derive(Clone, Debug)]
pub(crate) struct PatternDefinition {
    /// The token's name, if it is a token's body.
    pub name: Option<String>,
    /// The token's name in its definition, or else the first use.
    pub span: Span,
    pub body: Pattern,
}

/// An expression over characters, and where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

/// What a pattern matches. Outside `Longest` the operators are a PEG's.
#[derive(Clone, Debug)]
pub(crate) enum PatternKind {
    /// One character. A string is a sequence of these.
    Class(CharSet),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    Repeat(Box<Pattern>, Count),
    And(Box<Pattern>),
    Not(Box<Pattern>),
    /// A regex without look-ahead. It holds only classes, sequences, choices and repetitions.
    Longest(Box<Pattern>),
    /// Another token's body.
    Reference(PatternId),
    /// `n:x`. Slots count from 0 in each definition, and each call has its own.
    Remember(u8, Box<Pattern>),
    /// `$n`.
    Recall(u8),
    /// `$n` for a label of the token that pushed the mode.
    Inherited(u8),
    Bof,
    /// The start of the input, or the place after a line feed.
    LineStart,
    Eof,
}

impl Pattern {
    /// The patterns directly inside this one.
    pub fn children(&self) -> &[Pattern] {
        match &self.kind {
            PatternKind::Sequence(items) | PatternKind::Choice(items) => items,
            PatternKind::Repeat(body, _)
            | PatternKind::And(body)
            | PatternKind::Not(body)
            | PatternKind::Longest(body)
            | PatternKind::Remember(_, body) => std::slice::from_ref(body),
            _ => &[],
        }
    }

    /// This pattern and all inside it, parents first, in written order.
    pub fn descendants(&self) -> impl Iterator<Item = &Pattern> {
        super::preorder(self, Self::children)
    }
}
