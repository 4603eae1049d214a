//! The calculator in winnow: one grammar that either evaluates as it parses or builds a tree.

use winnow::ascii::{digit1, multispace0 as blanks};
use winnow::combinator::{delimited, dispatch, opt, peek, preceded, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, one_of};

type Result<T> = winnow::Result<T, EmptyError>;

pub enum Expr<'s> {
    Number(&'s str),
    Negation(Box<Expr<'s>>),
    Binary(Box<(Expr<'s>, char, Expr<'s>)>),
}

pub fn parse(text: &str) -> Option<Expr<'_>> {
    preceded(blanks, expr).parse(text).ok()
}

pub fn evaluate(text: &str) -> Option<f64> {
    preceded(blanks, expr).parse(text).ok()
}

trait Meaning<'s>: Sized {
    fn number(text: &'s str) -> Option<Self>;
    fn negate(self) -> Self;
    fn binary(self, operator: char, right: Self) -> Self;
}

impl<'s> Meaning<'s> for Expr<'s> {
    fn number(text: &'s str) -> Option<Self> {
        Some(Self::Number(text))
    }

    fn negate(self) -> Self {
        Self::Negation(Box::new(self))
    }

    fn binary(self, operator: char, right: Self) -> Self {
        Self::Binary(Box::new((self, operator, right)))
    }
}

impl Meaning<'_> for f64 {
    fn number(text: &str) -> Option<Self> {
        text.parse().ok()
    }

    fn negate(self) -> Self {
        -self
    }

    fn binary(self, operator: char, right: Self) -> Self {
        match operator {
            '+' => self + right,
            '-' => self - right,
            '*' => self * right,
            '/' => self / right,
            _ => self.powf(right),
        }
    }
}

fn expr<'s, M: Meaning<'s>>(input: &mut &'s str) -> Result<M> {
    chain(input, ['+', '-'], |input| chain(input, ['*', '/'], factor))
}

fn chain<'s, M: Meaning<'s>>(
    input: &mut &'s str,
    operators: [char; 2],
    operand: impl Fn(&mut &'s str) -> Result<M>,
) -> Result<M> {
    let mut left = operand(input)?;
    while let Some(operator) = opt(terminated(one_of(operators), blanks)).parse_next(input)? {
        left = left.binary(operator, operand(input)?);
    }
    Ok(left)
}

fn factor<'s, M: Meaning<'s>>(input: &mut &'s str) -> Result<M> {
    let bare = dispatch! { peek(any);
        '(' => delimited(('(', blanks), expr, ')'),
        '-' => preceded(('-', blanks), factor).map(M::negate),
        _ => (digit1, opt(('.', digit1))).take().verify_map(M::number),
    };
    let base: M = terminated(bare, blanks).parse_next(input)?;
    Ok(match opt(preceded(('^', blanks), factor)).parse_next(input)? {
        Some(exponent) => base.binary('^', exponent),
        None => base,
    })
}
