//! Puts a failure into words.

use super::{Details, ErrorKind, SyntaxError};
use crate::failure::Failure;
use crate::plan::{Plan, TokenKind};
use crate::{Options, Span};
use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// Makes the errors of one source.
pub(crate) struct Reporter<'a> {
    pub plan: &'a Plan,
    pub source: &'a str,
    pub options: &'a Options,
}

impl Reporter<'_> {
    pub fn report(&self, failure: Failure) -> SyntaxError {
        match failure {
            Failure::Unexpected { found, mut expected }
            | Failure::Misplaced { found, mut expected, .. } => {
                expected.sort_unstable();
                let mut names: Vec<String> = Vec::new();
                for kind in expected {
                    let name = &self.plan.schema.kind(kind).expected;
                    if !names.iter().any(|known| known == name) {
                        names.push(name.to_string());
                    }
                }
                let (kind, message) = match &self.plan.vocabulary.kind(found.kind).error {
                    Some(message) => (ErrorKind::Lexical, message.to_string()),
                    None if found.kind == TokenKind::END => {
                        (ErrorKind::Unexpected, "unexpected end of input".into())
                    }
                    None => (
                        ErrorKind::Unexpected,
                        format!("unexpected {:?}", &self.source[found.span.range()]),
                    ),
                };
                let mut error = self.error(kind, found.span, message);
                error.0.expected = names;
                error
            }
            Failure::Characters { found, expected } => {
                let mut error = self.report(Failure::Unexpected { found, expected: Vec::new() });
                error.0.expected = expected;
                error
            }
            Failure::NoStart(rule) => {
                let name = &self.plan.schema.rules[rule.index()].name;
                let message = format!("the parse tables have no start for the rule `{name}`");
                let mut error = self.error(ErrorKind::Usage, Span::default(), message);
                error.0.help = Some(format!("compile the grammar with `{name}` as its root"));
                error
            }
            Failure::TooDeep(span) => {
                let limit = self.options.max_depth;
                self.error(ErrorKind::Limit, span, format!("nesting deeper than {limit} levels"))
            }
            Failure::TooAmbiguous { rule, span } => {
                let (name, limit) =
                    (&self.plan.schema.rules[rule.index()].name, self.options.max_work);
                let message =
                    format!("`{name}` is too ambiguous: the work limit of {limit} is passed");
                let mut error = self.error(ErrorKind::Limit, span, message);
                let help = "give the rule precedence levels or a look-ahead, or raise `max_work`";
                error.0.help = Some(help.into());
                error
            }
            Failure::TooManyNodes => {
                self.error(ErrorKind::Limit, Span::default(), "too many empty nodes".into())
            }
            Failure::TooLong => {
                self.error(ErrorKind::Limit, Span::default(), "the input is over 4 GiB".into())
            }
        }
    }

    fn error(&self, kind: ErrorKind, span: Span, message: String) -> SyntaxError {
        let before = &self.source[..span.start as usize];
        let line = before.matches('\n').count() as u32 + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() as u32 + 1;
        let (expected, related, help) = Default::default();
        SyntaxError(Box::new(Details {
            kind,
            span,
            line,
            column,
            message,
            expected,
            related,
            help,
        }))
    }
}
