//! Why an engine stopped, before that is put into words.

use crate::Span;
use crate::plan::{KindId, RuleId, Token};
use alloc::string::String;
use alloc::vec::Vec;

/// Why an engine stopped.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Failure {
    /// A token could not be used. Without a lexer, `found` is one unmatched character, or the end.
    Unexpected {
        found: Token,
        /// The leaves that could have stood there, in any order, repeats allowed.
        expected: Vec<KindId>,
    },
    /// The same, where a test of spacing or layout has failed too.
    Misplaced { found: Token, expected: Vec<KindId>, test: Test },
    /// The same, under `lr` or `glr` without a lexer, where no leaf names what could have stood there.
    Characters { found: Token, expected: Vec<String> },
    /// The tables of `lr` or `glr` have no start for this rule.
    NoStart(RuleId),
    /// The input nests past `Options::max_depth`.
    TooDeep(Span),
    /// `glr` passed `Options::max_work` at this token, mostly because of this rule.
    TooAmbiguous { rule: RuleId, span: Span },
    /// The source is too long for 32-bit offsets.
    TooLong,
    /// The tree has far more nodes than the source could account for.
    TooManyNodes,
}

/// What a token's place was tested for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Test {
    /// Trivia before it.
    Gap,
    /// No trivia before it.
    NoGap,
    /// This column.
    Column(u32),
    /// A column past this one.
    Indent(u32),
}
