//! Why an engine stopped, before that is put into words.

use super::Input;
use crate::Span;
use crate::lexer::TextId;
use crate::plan::{KindId, RuleId, StringRest, Token, TokenKind};
use crate::text::columns::Column;
use alloc::string::String;
use alloc::vec::Vec;

/// Why an engine stopped.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// A token could not be used. Without a lexer, `found` is one unmatched character, or the end.
    Unexpected {
        found: Token,
        /// The leaves that could have stood there, in any order, repeats allowed.
        expected: Vec<KindId>,
    },
    /// `Unexpected`, where tests of spacing or layout have failed too.
    Misplaced { found: Token, expected: Vec<KindId>, tests: Vec<Test> },
    /// `Unexpected` from tables without a lexer, which spell out what they expected.
    Characters { found: Token, expected: Vec<String>, strings: Vec<StringRest> },
    /// A callback in a rule has failed with this message.
    Refused(Span, String),
    /// A callback of the lexer has.
    Rejected(Span, String),

    /// The input nests past `Options::max_depth`.
    TooDeep(Span),
    /// Callbacks nest past this many levels.
    CallbacksTooDeep(Span, u32),
    /// `glr` passed `Options::max_work` at this token, mostly because of this rule.
    TooAmbiguous { rule: RuleId, span: Span },
    /// `peg` has tried too many combinations of remembered texts.
    TooManyTexts(Span),
    /// `peg` has tried the same text under too many reference columns.
    TooManyColumns(Span),
    /// The ANTLR token that starts here can be read in too many ways.
    TooManyReadings(Span),
    /// Tokens that recall a text have read too much in vain.
    TooMuchRecalling(Span),
    /// The source is too long for 32-bit offsets.
    TooLong,
    /// The tree has far more nodes than the source could account for.
    TooManyNodes,
    /// The tables cannot start from this rule.
    NoStart(RuleId),
    /// The program is at fault, not the input.
    Usage(Span, String),
}

/// What a token's place was tested for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    /// This remembered text.
    Text(TextId),
    /// Trivia before it.
    Gap,
    /// No trivia before it.
    NoGap,
    /// This column.
    Column(Column),
    /// A column past this one.
    Indent(Column),
    /// A column that compares with the reference in the same way for any width of a tab.
    Tabs(Column),
}

impl Failure {
    pub(crate) fn usage(span: Span, message: impl Into<String>) -> Self {
        Self::Usage(span, message.into())
    }

    /// The token that could not be used, if that is what it is about.
    pub(crate) fn found(&self) -> Option<Token> {
        match *self {
            Self::Unexpected { found, .. }
            | Self::Misplaced { found, .. }
            | Self::Characters { found, .. } => Some(found),
            _ => None,
        }
    }

    /// Adds what `other` has expected, if that is about the same token.
    pub(crate) fn also_expect(&mut self, other: Self) {
        match (self.found() == other.found(), self, other) {
            (true, Self::Unexpected { expected, .. }, Self::Unexpected { expected: more, .. }) => {
                expected.extend(more);
            }
            (
                true,
                Self::Characters { expected, strings, .. },
                Self::Characters { expected: more, strings: more_strings, .. },
            ) => {
                expected.extend(more);
                strings.extend(more_strings);
            }
            _ => {}
        }
    }

    /// Where the input is wrong, unless this is about a limit or the program.
    pub(crate) fn syntax_span(&mut self) -> Option<&mut Span> {
        match self {
            Self::Unexpected { found, .. }
            | Self::Misplaced { found, .. }
            | Self::Characters { found, .. } => Some(&mut found.span),
            Self::Refused(span, _) | Self::Rejected(span, _) => Some(span),
            _ => None,
        }
    }

    /// Where it stands, if anywhere.
    pub(crate) fn span(&mut self) -> Option<&mut Span> {
        match self {
            Self::TooDeep(span)
            | Self::TooManyTexts(span)
            | Self::TooManyColumns(span)
            | Self::TooManyReadings(span)
            | Self::TooMuchRecalling(span)
            | Self::TooAmbiguous { span, .. }
            | Self::CallbacksTooDeep(span, _)
            | Self::Usage(span, _) => Some(span),
            _ => self.syntax_span(),
        }
    }

    /// In place of unmatched text, what a callback has said about it.
    pub(crate) fn explained(self, input: &Input) -> Self {
        match &self {
            Self::Unexpected { found, .. } | Self::Misplaced { found, .. }
                if found.kind == TokenKind::UNMATCHED =>
            {
                input.memory.findings.rejections.get(&[found.span.start]).cloned().unwrap_or(self)
            }
            _ => self,
        }
    }
}
