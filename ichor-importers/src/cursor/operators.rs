//! The operators that several notations spell alike.

use ichor_ir::{Count, Expr, ExprKind};

use super::Cursor;
use crate::{Fallible, exprs};

impl Cursor<'_> {
    /// Reads an operand with any number of `&` and `!` before it.
    pub fn tested(&mut self, operand: fn(&mut Cursor) -> Fallible<Expr>) -> Fallible<Expr> {
        let start = self.at;
        let test = if self.eat("&") {
            ExprKind::And
        } else if self.eat("!") {
            ExprKind::Not
        } else {
            return operand(self);
        };
        Ok(test(Box::new(self.nested(|cursor| cursor.tested(operand))?)).at(self.since(start)))
    }

    /// Takes a `?`, `*` or `+`.
    pub fn quantifier(&mut self) -> Option<Count> {
        let marks = [("?", Count::OPTIONAL), ("*", Count::STAR), ("+", Count::PLUS)];
        marks.into_iter().find(|(mark, _)| self.eat(mark)).map(|(_, count)| count)
    }

    /// Applies each `?`, `*` and `+` that follows an operand.
    pub fn quantified(&mut self, mut operand: Expr) -> Fallible<Expr> {
        while let Some(count) = self.quantifier() {
            self.check_chain(&operand)?;
            let span = self.since(operand.span.start as usize);
            operand = ExprKind::Repeat(Box::new(operand), count).at(span);
        }
        Ok(operand)
    }

    /// Reads one or more alternatives with one of `bars` between them.
    pub fn alternatives(
        &mut self,
        bar: impl Fn(&mut Self) -> bool,
        mut alternative: impl FnMut(&mut Self) -> Fallible<Expr>,
    ) -> Fallible<Expr> {
        let start = self.at;
        let mut alternatives = vec![alternative(self)?];
        while bar(self) {
            alternatives.push(alternative(self)?);
        }
        Ok(exprs::choice(alternatives, self.since(start)))
    }
}
