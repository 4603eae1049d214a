//! What `glr` needs besides the tables of `lr`.

use super::walks::Walks;
use super::{RuleId, Table};

/// What `glr` needs besides the tables. Tables without conflicts have the default.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// The rules that may derive themselves over the same text, sorted.
    pub cyclic: Table<RuleId>,
    /// By `ProductionId`, if the pick is ANTLR's. Else empty.
    pub preferences: Table<Preference>,
    /// Whether to take no short cut: to build the whole forest, and only then pick from it.
    pub plain: bool,
    /// The grammar for the lockstep parser, if there is no lexer.
    pub walks: Option<Walks>,
}

/// What ANTLR's rule needs to know of a production.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Preference {
    /// The lower wins. Productions of one alternative have one rank in all variants of a rule.
    pub rank: u32,
    /// Whether it adds a turn to a spine.
    pub turn: Turn,
}

/// Whether a production's first symbol is a shorter match of its own list or rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// It is not.
    No,
    /// It is, and one more turn is preferred to none.
    Greedy,
    /// It is, and stopping is preferred.
    NonGreedy,
}
