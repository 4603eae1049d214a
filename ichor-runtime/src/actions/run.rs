//! Parsing and evaluating in one call.

use super::{Actions, RunError};
use crate::{Parser, Setup};

impl Parser {
    /// Parses `source`, and evaluates its tree.
    ///
    /// # Errors
    /// The first syntax error, or else the first error in evaluating.
    #[inline]
    pub fn run<'s, A: Actions<'s> + ?Sized>(
        &self,
        source: &'s str,
        actions: &mut A,
    ) -> Result<A::Value, RunError<A::Error>> {
        self.setup().run(source, actions)
    }
}

impl Setup<'_> {
    /// As [`Parser::run`]. The next parse builds in this tree's memory.
    ///
    /// # Errors
    /// The first syntax error, or else the first error in evaluating.
    #[inline]
    pub fn run<'s, A: Actions<'s> + ?Sized>(
        &mut self,
        source: &'s str,
        actions: &mut A,
    ) -> Result<A::Value, RunError<A::Error>> {
        let tree = self.parse(source)?;
        let value = tree.eval(actions);
        self.recycle(tree);
        Ok(value?)
    }
}
