//! Precedence climbing, with a stack of waiting operators in place of recursion.

use std::hash::Hash;

use super::{Assoc, Fixity, Operation, Operator, Pratt, PrattError, PrattInput};

impl<K: Eq + Hash> Pratt<K> {
    /// Reads the longest expression at `start`, and returns its value and the position after it.
    /// Operators with a precedence above `ceiling` are not operators in this expression.
    ///
    /// # Errors
    ///
    /// If an operand is missing, or a non-associative operator is chained.
    pub fn parse_at<I: PrattInput<K>>(
        &self,
        input: &mut I,
        start: usize,
        ceiling: u32,
    ) -> Result<(I::Value, usize), PrattError> {
        Climber { table: self, input, ceiling, waiting: Vec::new(), barren_until: None }.run(start)
    }
}

struct Climber<'a, K, I: PrattInput<K>> {
    table: &'a Pratt<K>,
    input: &'a mut I,
    ceiling: u32,
    waiting: Vec<Waiting<K, I::Value>>,
    /// Where the last vain search for an operand ended, so that no stretch is searched twice.
    barren_until: Option<usize>,
}

/// An operator whose right operand is being read. A prefix one has no `left`.
struct Waiting<K, V> {
    left: Option<V>,
    key: K,
    at: usize,
    operator: Operator,
}

/// An operand, with the prefix operators before it.
struct Operand<K, V> {
    prefixes: Vec<Waiting<K, V>>,
    value: V,
    end: usize,
}

impl<K: Eq + Hash, I: PrattInput<K>> Climber<'_, K, I> {
    fn run(mut self, start: usize) -> Result<(I::Value, usize), PrattError> {
        let Operand { prefixes, mut value, end: mut at } = self.operand(start)?;
        self.waiting = prefixes;
        // The precedence of the postfix operator with which `value` ends.
        let mut ends_with = None;
        while let Some((key, next)) = self.input.operator(at) {
            let infix = self.allowed(&key, Fixity::Infix).map(|infix| (infix, self.operand(next)));
            match (infix, self.allowed(&key, Fixity::Postfix)) {
                (Some((operator, Ok(right))), _) => {
                    let left = Some(self.left_operand(value, ends_with.take(), operator, at)?);
                    self.waiting.push(Waiting { left, key, at, operator });
                    self.waiting.extend(right.prefixes);
                    (value, at) = (right.value, right.end);
                }
                (_, Some(operator)) => {
                    let left = self.left_operand(value, ends_with, operator, at)?;
                    (value, at) = (self.input.apply(at, Operation::Postfix(left, key)), next);
                    ends_with = Some(operator.precedence);
                }
                (Some((_, Err(missing))), None) => return Err(missing),
                (None, None) => break,
            }
        }
        while let Some(waiting) = self.waiting.pop() {
            value = self.complete(waiting, value);
        }
        Ok((value, at))
    }

    fn allowed(&self, key: &K, fixity: Fixity) -> Option<Operator> {
        self.table.get(key, fixity).filter(|operator| operator.precedence <= self.ceiling)
    }

    fn operand(&mut self, mut at: usize) -> Result<Operand<K, I::Value>, PrattError> {
        if let Some(end) = self.barren_until.filter(|&end| at <= end) {
            return Err(PrattError::ExpectedOperand(end));
        }
        let mut prefixes = Vec::new();
        while let Some((key, next)) = self.input.prefix_operator(at)
            && let Some(operator) = self.allowed(&key, Fixity::Prefix)
        {
            prefixes.push(Waiting { left: None, key, at, operator });
            at = next;
        }
        let found = self.input.operand(at).or_else(|| self.input.operand(prefixes.pop()?.at));
        let Some((value, end)) = found else {
            self.barren_until = Some(at);
            return Err(PrattError::ExpectedOperand(at));
        };
        Ok(Operand { prefixes, value, end })
    }

    /// Completes the waiting operators whose right operands cannot hold `next`, which is at `at`.
    fn left_operand(
        &mut self,
        mut value: I::Value,
        ends_with: Option<u32>,
        next: Operator,
        at: usize,
    ) -> Result<I::Value, PrattError> {
        let mut follows_equal = ends_with == Some(next.precedence);
        while let Some(waiting) = self.waiting.pop_if(|waiting| !holds(waiting.operator, next)) {
            follows_equal |= waiting.operator.precedence == next.precedence;
            value = self.complete(waiting, value);
        }
        if follows_equal && next.assoc == Assoc::None {
            return Err(PrattError::NonAssociative(at));
        }
        Ok(value)
    }

    fn complete(&mut self, waiting: Waiting<K, I::Value>, right: I::Value) -> I::Value {
        let operation = match waiting.left {
            Some(left) => Operation::Infix(left, waiting.key, right),
            None => Operation::Prefix(waiting.key, right),
        };
        self.input.apply(waiting.at, operation)
    }
}

/// Whether the right operand of `outer` may go on with `inner`.
fn holds(outer: Operator, inner: Operator) -> bool {
    inner.precedence < outer.precedence
        || (inner.precedence == outer.precedence && outer.assoc == Assoc::Right)
}
