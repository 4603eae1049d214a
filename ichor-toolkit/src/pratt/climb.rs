//! Precedence climbing, with a stack of waiting operators in place of recursion.

use std::hash::Hash;

use super::{Assoc, Fixity, Operation, Operator, Pratt, PrattError, PrattInput};

/// A value and the position after it, or why there is none.
type Parsed<V, P> = Result<(V, P), PrattError<P>>;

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
        start: I::Position,
        ceiling: u32,
    ) -> Parsed<I::Value, I::Position> {
        Climber { table: self, input, ceiling, waiting: Vec::new(), barren_until: None }.run(start)
    }
}

struct Climber<'a, K, I: PrattInput<K>> {
    table: &'a Pratt<K>,
    input: &'a mut I,
    ceiling: u32,
    waiting: Vec<Waiting<K, I>>,
    /// Where the last vain search for an operand ended, so that no stretch is searched twice.
    barren_until: Option<I::Position>,
}

/// An operator whose right operand is being read. A prefix one has no `left`.
struct Waiting<K, I: PrattInput<K>> {
    left: Option<I::Value>,
    key: K,
    at: I::Position,
    operator: Operator,
}

/// An operand, with the prefix operators before it.
struct Operand<K, I: PrattInput<K>> {
    prefixes: Vec<Waiting<K, I>>,
    value: I::Value,
    end: I::Position,
}

impl<K: Eq + Hash, I: PrattInput<K>> Climber<'_, K, I> {
    fn run(mut self, start: I::Position) -> Parsed<I::Value, I::Position> {
        let Operand { prefixes, mut value, end: mut at } = self.operand(start)?;
        self.waiting = prefixes;
        // The precedence of the postfix operator with which `value` ends.
        let mut ends_with = None;
        while let Some((key, next)) = self.input.operator(at) {
            let infix = self.allowed(&key, Fixity::Infix);
            let postfix = self.allowed(&key, Fixity::Postfix);
            // Only to choose between the two is the right operand read before the left is settled.
            let ahead = infix.and(postfix).map(|_| self.operand(next));
            if let Some(operator) = infix.filter(|_| !matches!(ahead, Some(Err(_)))) {
                let left = Some(self.left_operand(value, ends_with.take(), operator, at)?);
                let right = ahead.unwrap_or_else(|| self.operand(next))?;
                self.waiting.push(Waiting { left, key, at, operator });
                self.waiting.extend(right.prefixes);
                (value, at) = (right.value, right.end);
            } else if let Some(operator) = postfix {
                let left = self.left_operand(value, ends_with, operator, at)?;
                (value, at) = (self.input.apply(at, Operation::Postfix(left, key)), next);
                ends_with = Some(operator.precedence);
            } else {
                break;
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

    fn operand(&mut self, mut at: I::Position) -> Result<Operand<K, I>, PrattError<I::Position>> {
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
        at: I::Position,
    ) -> Result<I::Value, PrattError<I::Position>> {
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

    fn complete(&mut self, waiting: Waiting<K, I>, right: I::Value) -> I::Value {
        let operation = match waiting.left {
            Some(left) => Operation::Infix(left, waiting.key, right),
            None => Operation::Prefix(waiting.key, right),
        };
        self.input.apply(waiting.at, operation)
    }
}

/// Whether the right operand of `outer` may go on with `inner`.
fn holds(outer: Operator, inner: Operator) -> bool {
    let holds_equal = outer.assoc == Assoc::Right && inner.assoc != Assoc::Left;
    inner.precedence < outer.precedence || (inner.precedence == outer.precedence && holds_equal)
}
