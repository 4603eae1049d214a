//! Parsing a flat list of operators and operands.

use std::hash::Hash;

use super::{Operation, Pratt, PrattError, PrattInput};

/// An item of the list that [`Pratt::parse`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<K, V> {
    /// A key of the table.
    Operator(K),
    /// A value: a literal, say, or what stood in parentheses.
    Operand(V),
}

impl<K: Clone + Eq + Hash> Pratt<K> {
    /// Makes one value of all the `pieces`, by calling `apply` on each operation, innermost first.
    ///
    /// # Errors
    ///
    /// If the pieces are not exactly one expression.
    pub fn parse<V>(
        &self,
        pieces: impl IntoIterator<Item = Piece<K, V>>,
        apply: impl FnMut(Operation<K, V>) -> V,
    ) -> Result<V, PrattError> {
        let mut input = Pieces { pieces: pieces.into_iter().map(Some).collect(), apply };
        let (value, end) = self.parse_at(&mut input, 0, u32::MAX)?;
        if end == input.pieces.len() { Ok(value) } else { Err(PrattError::ExpectedOperator(end)) }
    }
}

struct Pieces<K, V, F> {
    /// Operands are taken out as they are read.
    pieces: Vec<Option<Piece<K, V>>>,
    apply: F,
}

impl<K: Clone, V, F: FnMut(Operation<K, V>) -> V> PrattInput<K> for Pieces<K, V, F> {
    type Position = usize;
    type Value = V;

    fn operator(&mut self, at: usize) -> Option<(K, usize)> {
        match self.pieces.get(at)? {
            Some(Piece::Operator(key)) => Some((key.clone(), at + 1)),
            _ => None,
        }
    }

    fn operand(&mut self, at: usize) -> Option<(V, usize)> {
        match self.pieces.get_mut(at)?.take_if(|piece| matches!(piece, Piece::Operand(_))) {
            Some(Piece::Operand(value)) => Some((value, at + 1)),
            _ => None,
        }
    }

    fn apply(&mut self, _at: usize, operation: Operation<K, V>) -> V {
        (self.apply)(operation)
    }
}
