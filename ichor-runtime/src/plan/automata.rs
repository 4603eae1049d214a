//! The tables that match characters.

use super::PatternOp;
use super::{Dfa, Pushdown};
use crate::plan::{CallbackId, ModeId, PatternId, Table, TokenKind};

crate::index_types! {
    /// An index into `Automata::dfas`.
    pub struct DfaId(u32);
}

/// The tables that match characters.
#[derive(Clone, Debug)]
pub struct Automata {
    /// By `DfaId`.
    pub dfas: Table<Dfa>,
    /// By `ModeId`.
    pub modes: Table<ModeTable>,
    /// By `ModeId`, for an ANTLR lexer: the competitors that the mode's automaton leaves out.
    pub pushdowns: Table<Pushdown>,
    /// The `@contextual` tokens, in the order of their definitions.
    pub contextual: Table<ContextualToken>,
    /// By `TokenKind`: an automaton that accepts texts with the kind that they are renamed to.
    pub renames: Table<Option<DfaId>>,
    /// The code of the patterns that no mode's automaton covers.
    pub code: Table<PatternOp>,
    /// By `PatternId`: where its code begins, if it has any.
    pub entries: Table<u32>,
}

/// A token that competes in no mode, and is matched where the parser can take it.
#[derive(Clone, Debug)]
pub struct ContextualToken {
    /// Its kind.
    pub kind: TokenKind,
    /// Its body.
    pub pattern: PatternId,
    /// Its body as an automaton, if it is regular.
    pub regular: Option<DfaId>,
    /// Sorted, inclusive ranges that hold every character that it can begin with.
    pub first: Table<(char, char)>,
}

/// The competitors of one lexer mode.
#[derive(Clone, Debug)]
pub struct ModeTable {
    /// All regular competitors at once. It accepts with an index into `winners`.
    pub regular: DfaId,
    /// What `regular` can find, with renaming done.
    pub winners: Table<Winner>,
    /// For errors: each state of `regular`, in order, with each kind that matches there and loses.
    pub beaten: Table<(u16, TokenKind)>,
    /// The competitors that must be tried one by one.
    pub irregular: Table<(Winner, PatternId)>,
    /// The competitors whose body is `@native`, each with its rank.
    pub native: Table<(u16, TokenKind, CallbackId)>,
}

/// A competitor that has matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Winner {
    /// The kind of token.
    pub kind: TokenKind,
    /// Its place among the competitors of the mode. The lower wins a tie.
    pub rank: u16,
}

/// The best token so far at one offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    /// Its kind, after renaming by text.
    pub kind: TokenKind,
    /// Its place among the competitors of the mode. The lower wins a tie.
    pub rank: u16,
    /// The offset after it.
    pub end: usize,
}

impl Match {
    /// No token at `at`. Its rank keeps an empty match from beating it.
    #[inline]
    pub const fn none(at: usize) -> Self {
        Self { kind: TokenKind::UNMATCHED, rank: 0, end: at }
    }

    /// The match of `winner` up to `end`.
    #[inline]
    pub const fn new(winner: Winner, end: usize) -> Self {
        Self { kind: winner.kind, rank: winner.rank, end }
    }

    /// Whether this match is longer than `other`, or as long and of a better rank.
    #[inline]
    pub fn beats(&self, other: &Self) -> bool {
        self.end > other.end || (self.end == other.end && self.rank < other.rank)
    }
}

impl Automata {
    /// The automaton with this id.
    #[inline]
    pub fn dfa(&self, id: DfaId) -> &Dfa {
        &self.dfas[id.index()]
    }

    /// The competitors of `mode` that are in a [`Pushdown`], if one of them may begin at `at`.
    #[inline]
    pub(crate) fn pushdown_at(&self, mode: ModeId, source: &str, at: usize) -> Option<&Pushdown> {
        self.pushdowns.get(mode.index()).filter(|pushdown| pushdown.may_start(source, at))
    }

    /// What `kind` becomes when it has this text: by `@keywords`, and for soft keywords.
    pub fn classify(&self, mut kind: TokenKind, text: &str) -> TokenKind {
        while let Some(&Some(renames)) = self.renames.get(kind.index()) {
            match self.dfa(renames).walk(Dfa::START, text, 0).accepted {
                Some((renamed, end)) if end == text.len() => kind = TokenKind(renamed),
                _ => break,
            }
        }
        kind
    }
}
