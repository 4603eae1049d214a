//! The grammar's two `@native` rules: `Pratt` over the parser's own tokens.

use ichor_runtime::{Built, Callbacks, Place, RuleInput};
use ichor_toolkit::{Fixity, Operation, PrattError, PrattInput};

use super::literal;
use crate::atom::Atom;
use crate::operators::{ARGUMENT, Operators, TERM};

pub fn callbacks(operators: &Operators) -> Callbacks<'_> {
    Callbacks::new().rule("Prolog", "term", |input| term(input, operators, TERM)).rule(
        "Prolog",
        "argument",
        |input| term(input, operators, ARGUMENT),
    )
}

fn term(input: &mut RuleInput, operators: &Operators, ceiling: u32) -> Option<Vec<Built>> {
    let start = input.position();
    match operators.parse_at(&mut Tokens { input, operators }, start, ceiling) {
        Ok((term, end)) => {
            input.seek(end);
            Some(vec![term])
        }
        Err(error) => {
            input.seek(error.position());
            // Text that is no token has a better message of its own.
            input.peek()?;
            let is_clash = matches!(error, PrattError::NonAssociative(_));
            input.reject(if is_clash { "operator priority clash" } else { "expected a term" })
        }
    }
}

struct Tokens<'r, 'i, 'a> {
    input: &'r mut RuleInput<'i, 'a>,
    operators: &'r Operators,
}

impl Tokens<'_, '_, '_> {
    fn is(&self, name: Atom, fixity: Fixity) -> bool {
        self.operators.get(&name, fixity).is_some()
    }

    /// Whether the token at `at` follows with no gap, and its text starts with such a character.
    fn touches(&mut self, at: Place, first: impl Fn(char) -> bool) -> bool {
        self.input.seek(at);
        self.input.peek().is_some_and(|token| token.text.starts_with(first))
            && self.input.trivia().is_empty()
    }

    /// Whether `at` holds an infix operator before its right operand, as `=` is in `- = a`.
    fn is_infix_in_use(&mut self, at: Place) -> bool {
        let Some((name, next)) = self.operator(at) else { return false };
        self.is(name, Fixity::Infix)
            && !self.is(name, Fixity::Prefix)
            && !self.touches(next, |c| c == '(')
            && self.input.peek().is_some_and(|token| {
                token.kind != "FULL_STOP" && !matches!(token.text, ")" | "]" | "}" | "," | "|")
            })
            && self.operator(next).is_none_or(|(following, _)| {
                !self.is(following, Fixity::Infix) && !self.is(following, Fixity::Postfix)
            })
    }
}

impl PrattInput<Atom> for Tokens<'_, '_, '_> {
    type Position = Place;
    type Value = Built;

    fn operator(&mut self, at: Place) -> Option<(Atom, Place)> {
        self.input.seek(at);
        let token = self.input.peek()?;
        let name = match token.text {
            "," | "|" => token.text.into(),
            _ if token.kind == "ATOM" => literal::atom(token.text)?,
            _ => return None,
        };
        self.input.take()?;
        Some((name, self.input.position()))
    }

    /// `-(a)` and `-1` are operands.
    fn prefix_operator(&mut self, at: Place) -> Option<(Atom, Place)> {
        let (name, next) = self.operator(at)?;
        let joins = |c: char| c == '(' || (name == Atom::MINUS && c.is_ascii_digit());
        (!self.touches(next, joins)).then_some((name, next))
    }

    fn operand(&mut self, at: Place) -> Option<(Built, Place)> {
        if self.is_infix_in_use(at) {
            return None;
        }
        self.input.seek(at);
        Some((self.input.parse("primary")?, self.input.position()))
    }

    fn apply(&mut self, at: Place, operation: Operation<Atom, Built>) -> Built {
        let (left, right) = match operation {
            Operation::Prefix(_, right) => (None, Some(right)),
            Operation::Infix(left, _, right) => (Some(left), Some(right)),
            Operation::Postfix(left, _) => (Some(left), None),
        };
        self.input.seek(at);
        let name = self.input.take().map(|token| token.label("name"));
        self.input.node("compound", [left, name, right].into_iter().flatten())
    }
}
