//! Operator-precedence parsing from a table.

mod climb;
mod pieces;

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;

pub use pieces::Piece;

/// A table of operators, keyed by `K`, and a parser that follows it.
///
/// As in Prolog, and as with a grammar's levels from the top, **a smaller precedence binds
/// tighter**. A key may be prefix, infix and postfix at once; after an operand it is infix if
/// another operand follows. A prefix operator may start any operand, as in `2 ^ -3`.
///
/// [`parse`](Self::parse) takes a flat list, and [`parse_at`](Self::parse_at) reads from the middle
/// of another parser's input.
///
/// ```
/// use ichor_toolkit::{Assoc, Fixity, Operation, Operator, Piece, Pratt, PrattError};
///
/// fn bracket(table: &Pratt<char>, text: &str) -> Result<String, PrattError> {
///     let pieces = text.chars().map(|c| match c {
///         'a'..='z' => Piece::Operand(c.to_string()),
///         _ => Piece::Operator(c),
///     });
///     table.parse(pieces, |operation| match operation {
///         Operation::Prefix(op, a) => format!("({op}{a})"),
///         Operation::Infix(a, op, b) => format!("({a}{op}{b})"),
///         Operation::Postfix(a, op) => format!("({a}{op})"),
///     })
/// }
///
/// let mut table = Pratt::new()
///     .postfix('%', 1)
///     .prefix('-', 2)
///     .infix('%', 3, Assoc::Left)
///     .infix('<', 4, Assoc::None);
/// assert_eq!(bracket(&table, "-a%b%<c")?, "(((-a)%(b%))<c)");
/// assert_eq!(bracket(&table, "a<b<c"), Err(PrattError::NonAssociative(3)));
///
/// table.define('<', Fixity::Infix, Operator { precedence: 4, assoc: Assoc::Right });
/// assert_eq!(bracket(&table, "a<b<c")?, "(a<(b<c))");
/// # Ok::<(), PrattError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pratt<K> {
    operators: HashMap<K, [Option<Operator>; 3]>,
}

/// Where an operator stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fixity {
    /// Before its operand.
    Prefix,
    /// Between its operands.
    Infix,
    /// After its operand.
    Postfix,
}

/// How an operator groups with others of its own precedence. Where a `Left` and a `Right` one
/// meet, they group to the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Assoc {
    /// `a - b - c` is `(a - b) - c`.
    Left,
    /// `a ^ b ^ c` is `a ^ (b ^ c)`, and for a prefix operator `- a ^ b` is `-(a ^ b)`.
    Right,
    /// `a < b < c` is an error: the operator does not follow another of its precedence.
    None,
}

/// An entry of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operator {
    /// The smaller, the tighter it binds.
    pub precedence: u32,
    /// How it groups with its equals.
    pub assoc: Assoc,
}

/// An operator with its operands, to make one value of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation<K, V> {
    /// `-a`
    Prefix(K, V),
    /// `a + b`
    Infix(V, K, V),
    /// `a!`
    Postfix(V, K),
}

/// What [`Pratt::parse_at`] reads from.
///
/// ```
/// use ichor_toolkit::{Assoc, Operation, Pratt, PrattInput};
///
/// struct Digits(&'static [u8]);
///
/// impl PrattInput<u8> for Digits {
///     type Position = usize;
///     type Value = u32;
///     fn operator(&mut self, at: usize) -> Option<(u8, usize)> {
///         Some((*self.0.get(at)?, at + 1))
///     }
///     fn operand(&mut self, at: usize) -> Option<(u32, usize)> {
///         Some((char::from(*self.0.get(at)?).to_digit(10)?, at + 1))
///     }
///     fn apply(&mut self, _at: usize, operation: Operation<u8, u32>) -> u32 {
///         match operation {
///             Operation::Infix(a, b'+', b) => a + b,
///             Operation::Infix(.., last) | Operation::Prefix(_, last) | Operation::Postfix(last, _) => last,
///         }
///     }
/// }
///
/// let table = Pratt::new().infix(b'+', 500, Assoc::Left).infix(b',', 1000, Assoc::Right);
/// assert_eq!(table.parse_at(&mut Digits(b"1+2,4"), 0, 1200), Ok((4, 5)));
/// // Under a ceiling of 999, the comma ends the expression.
/// assert_eq!(table.parse_at(&mut Digits(b"1+2,4"), 0, 999), Ok((3, 3)));
/// ```
pub trait PrattInput<K> {
    /// A place in the input, such as the index of a token. A later one is greater.
    type Position: Copy + Ord;
    /// What an operand, and so an expression, amounts to.
    type Value;

    /// The key of what stands at `at`, if it could be an operator, and the position after it.
    fn operator(&mut self, at: Self::Position) -> Option<(K, Self::Position)>;

    /// [`operator`](Self::operator), where an operand is due. A language overrides it to prefer the
    /// operand, as Prolog does for `-1` and `-(a, b)`.
    fn prefix_operator(&mut self, at: Self::Position) -> Option<(K, Self::Position)> {
        self.operator(at)
    }

    /// The operand at `at`, and the position after it. None is read twice. When
    /// nothing follows a prefix operator, it is asked whether that operator is itself an operand.
    fn operand(&mut self, at: Self::Position) -> Option<(Self::Value, Self::Position)>;

    /// The value of an operation, whose operator stands at `at`. Operands come before their users.
    fn apply(&mut self, at: Self::Position, operation: Operation<K, Self::Value>) -> Self::Value;
}

impl<K> Default for Pratt<K> {
    fn default() -> Self {
        Self { operators: HashMap::new() }
    }
}

impl<K: Eq + Hash> Pratt<K> {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// The table with a prefix operator, whose operand takes only tighter operators.
    #[must_use]
    pub fn prefix(mut self, key: K, precedence: u32) -> Self {
        self.define(key, Fixity::Prefix, Operator { precedence, assoc: Assoc::Left });
        self
    }

    /// The table with an infix operator.
    #[must_use]
    pub fn infix(mut self, key: K, precedence: u32, assoc: Assoc) -> Self {
        self.define(key, Fixity::Infix, Operator { precedence, assoc });
        self
    }

    /// The table with a postfix operator, which may be repeated.
    #[must_use]
    pub fn postfix(mut self, key: K, precedence: u32) -> Self {
        self.define(key, Fixity::Postfix, Operator { precedence, assoc: Assoc::Left });
        self
    }

    /// Adds an operator, in place of any with the same key and fixity.
    pub fn define(&mut self, key: K, fixity: Fixity, operator: Operator) {
        self.operators.entry(key).or_default()[fixity as usize] = Some(operator);
    }

    /// Takes an operator out, and returns it.
    pub fn remove(&mut self, key: &K, fixity: Fixity) -> Option<Operator> {
        self.operators.get_mut(key)?[fixity as usize].take()
    }

    /// The operator with this key and fixity.
    pub fn get(&self, key: &K, fixity: Fixity) -> Option<Operator> {
        self.operators.get(key)?[fixity as usize]
    }
}

/// Why operators and operands make no expression, and at which position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrattError<P = usize> {
    /// An operand is due here.
    ExpectedOperand(P),
    /// An infix or postfix operator is due here, or the end.
    ExpectedOperator(P),
    /// This operator is non-associative, and follows another of its precedence.
    NonAssociative(P),
}

impl<P> PrattError<P> {
    /// The position in the input: for [`Pratt::parse`], the index of a piece, or their number.
    pub fn position(self) -> P {
        let (Self::ExpectedOperand(at) | Self::ExpectedOperator(at) | Self::NonAssociative(at)) =
            self;
        at
    }
}

impl<P> fmt::Display for PrattError<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ExpectedOperand(_) => "expected an operand",
            Self::ExpectedOperator(_) => "expected an operator",
            Self::NonAssociative(_) => "this operator does not chain; add parentheses",
        })
    }
}

impl<P: fmt::Debug> std::error::Error for PrattError<P> {}
