//! Parsing and evaluating in one call.

use super::{Actions, RunError};
use crate::parse::pipeline::Request;
use crate::{Parser, Setup};
use alloc::collections::VecDeque;
use alloc::vec::Vec;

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

    /// Takes `source` as the root repeated, and evaluates each form.
    ///
    /// Under `peg` a form is evaluated before the next is lexed, so it can change what
    /// [`Actions::callbacks`] do. `lr` and `glr` parse all forms first.
    ///
    /// # Errors
    /// The first error, of syntax or in evaluating. To go on after one, use [`Setup::forms`].
    pub fn run_sequence<'s, A: Actions<'s> + ?Sized>(
        &self,
        source: &'s str,
        actions: &mut A,
    ) -> Result<Vec<A::Value>, RunError<A::Error>> {
        self.setup().run_sequence(source, actions)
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
        let tree = match self.parser.plan.vocabulary.callbacks.is_empty() {
            true => self.parse(source)?,
            false => {
                let callbacks = actions.callbacks();
                self.parse_fully(
                    source,
                    Request { callbacks: Some(&callbacks), ..Request::default() },
                )?
            }
        };
        let value = tree.eval(actions);
        self.recycle(tree);
        Ok(value?)
    }

    /// As [`Parser::run_sequence`].
    ///
    /// # Errors
    /// The first error, of syntax or in evaluating.
    pub fn run_sequence<'s, A: Actions<'s> + ?Sized>(
        &self,
        source: &'s str,
        actions: &mut A,
    ) -> Result<Vec<A::Value>, RunError<A::Error>> {
        let mut forms = self.forms(source);
        let (mut parsed, mut values) = (VecDeque::new(), Vec::new());
        loop {
            let form = forms.next_with(&actions.callbacks()).transpose()?;
            let is_over = form.is_none();
            parsed.extend(form);
            while let Some(tree) = parsed.pop_front_if(|_| is_over || !forms.reads_ahead()) {
                values.push(tree.eval(actions)?);
            }
            if is_over {
                return Ok(values);
            }
        }
    }
}
