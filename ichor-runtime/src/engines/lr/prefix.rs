//! Finds where a rule's matches end, for tables that only know how to match a whole input.

use super::Tables;
use super::recognizer::{Recognizer, STEPS_PER_TERMINAL, Tops};
use crate::engines::glr::Prefix;
use crate::input::failure::Failure;
use crate::lexer::TokenStream;
use crate::plan::{RuleId, TokenKind};
use crate::recovery::Resumable;
use alloc::vec::Vec;

/// How many times over a sequence may be read in search of another way to cut it.
const MAX_REREADING: u64 = 8;

/// The steps that are left: `Options::max_work` at first, and more for each position that is new.
pub(crate) struct Budget {
    left: u64,
    furthest: u32,
}

impl Budget {
    /// Pays for the steps that have led to `position`, if it can.
    pub fn spend(&mut self, steps: u64, position: u32) -> Option<()> {
        let earned = u64::from(position.saturating_sub(self.furthest)) * STEPS_PER_TERMINAL;
        self.furthest = self.furthest.max(position);
        self.left = self.left.saturating_add(earned).saturating_sub(steps);
        (self.left > 0).then_some(())
    }
}

/// Matches one rule at any positions, on one budget.
pub(crate) struct Matcher<'a> {
    tables: &'a Tables,
    rule: RuleId,
    budget: Budget,
    /// Once the lockstep parser has given up, it would mostly do so again, and slowly.
    is_in_lockstep: bool,
}

impl<'a> Matcher<'a> {
    /// A matcher for the positions from `start` on.
    pub fn new(tables: &'a Tables, stream: &TokenStream, rule: RuleId, start: u32) -> Self {
        let left = stream.options.max_work.saturating_add(STEPS_PER_TERMINAL);
        Self { tables, rule, budget: Budget { left, furthest: start }, is_in_lockstep: true }
    }

    /// The end of the longest match from `start`.
    pub fn longest(&mut self, stream: &mut TokenStream, start: u32) -> Result<u32, Failure> {
        self.last_end(stream, start, &|_| true)?.0.ok_or_else(|| self.failure(stream, start))
    }

    /// Cuts the stream from `start` into matches, each as long as the rest allows.
    ///
    /// Gives their ends. If there is no way, these are of the forms before the failure.
    pub fn cut(&mut self, stream: &mut TokenStream, start: u32) -> (Vec<u32>, Option<Failure>) {
        let mut ends = Vec::new();
        // By position from `start`: whether no way leads on from there.
        let mut dead = Vec::new();
        // The first dead end is on the greedy way, which is the one that an error speaks of.
        let mut first_dead_end = None;
        // How far the furthest form got, and where it began.
        let mut furthest = (start, start);
        let (mut read, mut limit) = (0, u32::MAX);
        loop {
            let from = ends.last().copied().unwrap_or(start);
            if stream.at(from).kind == TokenKind::END {
                return (ends, None);
            }
            let is_wanted =
                |end| from < end && end < limit && dead.get((end - start) as usize) != Some(&true);
            let (end, reached) = match self.last_end(stream, from, &is_wanted) {
                Ok(found) => found,
                // No form is certain while the cut of the rest is not.
                Err(failure) => return (Vec::new(), Some(failure)),
            };
            if reached > furthest.0 && first_dead_end.is_none() {
                furthest = (reached, from);
            }
            read += u64::from(reached - from) + 1;
            if let Some(end) = end {
                ends.push(end);
                limit = u32::MAX;
                continue;
            }
            let index = (from - start) as usize;
            dead.resize(dead.len().max(index + 1), false);
            (dead[index], limit) = (true, from);
            let (_, read_before) = first_dead_end.get_or_insert_with(|| (ends.clone(), read));
            if read > (*read_before + 1024) * MAX_REREADING || ends.pop().is_none() {
                break;
            }
        }
        let mut ends = first_dead_end.map(|(ends, _)| ends).unwrap_or_default();
        ends.retain(|&end| end <= furthest.1 || end == furthest.0);
        (ends, Some(self.failure(stream, furthest.1)))
    }

    /// The last wanted end of a match from `start`, and how far the rule could go on.
    fn last_end(
        &mut self,
        stream: &mut TokenStream,
        start: u32,
        is_wanted: &dyn Fn(u32) -> bool,
    ) -> Result<(Option<u32>, u32), Failure> {
        if let Some(prefix) = self.in_lockstep(stream, start, is_wanted) {
            return Ok((prefix.end, prefix.reached));
        }
        let (mut recognizer, mut stacks) = self.on_a_graph(stream, start)?;
        let reached = recognizer.tops.position;
        while let Some(tops) = stacks.pop() {
            if is_wanted(tops.position) {
                recognizer.rewind(tops);
                if self.pay(stream, &mut recognizer, |it, _, left| it.accepts(left))? {
                    return Ok((Some(tops.position), reached));
                }
            }
        }
        Ok((None, reached))
    }

    /// Why the rule cannot go on further from `start`.
    fn failure(&mut self, stream: &mut TokenStream, start: u32) -> Failure {
        let prefix = self.in_lockstep(stream, start, &|_| false);
        prefix.and_then(|mut prefix| prefix.failure(stream)).unwrap_or_else(|| {
            self.on_a_graph(stream, start).map_or_else(|it| it, |mut it| it.0.failure(stream))
        })
    }

    fn in_lockstep(
        &mut self,
        stream: &mut TokenStream,
        start: u32,
        is_wanted: &dyn Fn(u32) -> bool,
    ) -> Option<Prefix<'a>> {
        self.is_in_lockstep.then_some(())?;
        let prefix =
            Prefix::read(self.tables, stream, (self.rule, start), is_wanted, &mut self.budget);
        self.is_in_lockstep = prefix.is_some();
        prefix
    }

    /// Reads from `start` for as long as the rule could go on. Gives the stacks at each position.
    fn on_a_graph(
        &mut self,
        stream: &mut TokenStream,
        start: u32,
    ) -> Result<(Recognizer<'a>, Vec<Tops>), Failure> {
        let mut recognizer = Recognizer::new(self.tables, self.rule, start)?;
        let mut stacks = alloc::vec![recognizer.tops];
        while self.pay(stream, &mut recognizer, Recognizer::shift)? {
            stacks.push(recognizer.tops);
        }
        Ok((recognizer, stacks))
    }

    /// Lets `step` have all the patience that is left, and fails if it needs that.
    fn pay(
        &mut self,
        stream: &mut TokenStream,
        recognizer: &mut Recognizer<'a>,
        step: fn(&mut Recognizer<'a>, &mut TokenStream, u64) -> bool,
    ) -> Result<bool, Failure> {
        let (before, position) = (recognizer.steps(), recognizer.tops.position);
        self.budget.spend(0, position);
        let outcome = step(recognizer, stream, self.budget.left);
        match self.budget.spend(recognizer.steps() - before, position) {
            Some(()) => Ok(outcome),
            None => Err(Failure::TooAmbiguous { rule: self.rule, span: stream.at(position).span }),
        }
    }
}
