//! What the readers of leex and flex find in a file.

use std::collections::HashMap;

use ichor_ir::{Expr, ModeMove, Name};
use indexmap::IndexSet;

/// flex's first start condition, and the only one of leex.
pub const INITIAL: &str = "INITIAL";

/// The rules of a lexer.
#[derive(Default)]
pub struct LexFile {
    /// In the order that breaks ties.
    pub rules: Vec<LexRule>,
    /// flex's `<<EOF>>` rules.
    pub ends: Vec<EndRule>,
    /// flex's start conditions, with [`INITIAL`] first.
    pub conditions: Vec<Name>,
    /// For each copy of a condition that `ends` has made, the condition that a pop leads back to.
    pub pushed_from: HashMap<String, String>,
    /// Whether a character that no rule matches is passed over, as by flex's default rule.
    pub skips_unmatched: bool,
}

/// A pattern, and what its code does with a match.
#[derive(Clone)]
pub struct LexRule {
    /// The pattern as it is written, which names the rule's callback.
    pub written: Name,
    pub pattern: Pattern,
    /// Where it competes, as positions in [`LexFile::conditions`].
    pub conditions: Vec<usize>,
    pub action: Action,
}

/// A regular expression, and what must surround its match.
#[derive(Clone)]
pub struct Pattern {
    /// `^`.
    pub starts_line: bool,
    pub body: Expr,
    /// What follows `/`, or the line break of `$`.
    pub context: Option<Expr>,
}

/// What happens if the input ends in one of some start conditions.
pub struct EndRule {
    /// Its conditions and `<<EOF>>`, which name its callback.
    pub written: Name,
    pub conditions: Vec<usize>,
    pub action: Action,
}

/// What a rule's code does, as far as can be told without running it.
#[derive(Clone)]
pub struct Action {
    pub outcome: Outcome,
    /// Its changes of start condition.
    pub moves: Vec<ModeMove>,
    /// What the code, and the code that it calls, may do where the outcome is not known.
    pub reach: Reach,
}

impl From<Outcome> for Action {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, moves: Vec::new(), reach: Reach::default() }
    }
}

/// What a match becomes.
#[derive(Clone, PartialEq)]
pub enum Outcome {
    /// The token with this name. In flex, the name may turn out to be a variable.
    Token(Name),
    /// yacc's `'+'`.
    Character(char),
    /// The terminal that is spelled as the match is.
    OwnText,
    Skip,
    Error(String),
    /// The end of the input.
    End,
    /// Only running the code can tell.
    Undecided,
}

impl Outcome {
    pub fn token(&self) -> Option<&String> {
        if let Self::Token(name) = self { Some(&name.text) } else { None }
    }
}

/// What some code mentions.
#[derive(Clone, Default)]
pub struct Reach {
    /// Its names and its characters, among which are the tokens that it may give.
    pub words: IndexSet<String>,
    /// Each change of start condition that it may make, and what a callback calls that.
    pub changes: Vec<(String, Vec<ModeMove>)>,
}
