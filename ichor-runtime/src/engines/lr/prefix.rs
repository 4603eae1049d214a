//! Finds where a rule's matches end, for tables that only know how to match a whole input.

use super::recognizer::{Driver, STEPS_PER_TERMINAL};
use crate::input::failure::Failure;
use crate::input::{Cut, Input};
use crate::lexer::Cursor;
use crate::plan::{RuleId, TokenKind};
use crate::system::maps::NumberMap;
use crate::tree::builder::TreeBuilder;
use alloc::vec::Vec;
use core::marker::PhantomData;

/// How many times over a sequence may be read in search of another way to cut it.
const MAX_REREADING: u64 = 8;

/// The steps that are left: `Options::max_work` at first, and more for each byte that is new.
pub(crate) struct Budget {
    left: u64,
    furthest: u32,
}

impl Budget {
    /// Pays for the steps that have led to `at`, if it can.
    pub fn spend(&mut self, steps: u64, at: Cursor) -> Option<()> {
        let earned = u64::from(at.offset.saturating_sub(self.furthest)) * STEPS_PER_TERMINAL;
        self.furthest = self.furthest.max(at.offset);
        self.left = self.left.saturating_add(earned).saturating_sub(steps);
        (self.left > 0).then_some(())
    }
}

/// A rule that has been read for as long as it could go on.
pub(crate) struct Reach {
    /// How far that was.
    pub reached: Cursor,
    /// The last wanted place at which it could have ended.
    pub end: Option<Cursor>,
    /// Why it could not go on, if no end was wanted at all.
    pub failure: Option<Failure>,
}

/// Which ends of a match are wanted.
type Wanted<'w> = Option<&'w dyn Fn(Cursor) -> bool>;

/// A quicker way to read a rule from a cursor, which may give up.
type QuickReader = fn(&mut Input, RuleId, Cursor, Wanted, &mut Budget) -> Option<Reach>;

/// Matches one rule at any places, on one budget.
pub(crate) struct Matcher<D> {
    driver: PhantomData<D>,
    rule: RuleId,
    budget: Budget,
    /// Once it has given up, it would mostly do so again, and slowly.
    quick: Option<QuickReader>,
}

impl<'a, D: Driver<'a>> Matcher<D> {
    /// A matcher for the places from `start` on.
    pub fn new(input: &Input<'a>, rule: RuleId, start: Cursor, quick: Option<QuickReader>) -> Self {
        let left = input.options.max_work.saturating_add(STEPS_PER_TERMINAL);
        Self { driver: PhantomData, rule, budget: Budget { left, furthest: start.offset }, quick }
    }

    /// Adds the tree of the longest match from `start` to `tree`, and gives its end.
    pub fn parse_longest(
        &mut self,
        input: &mut Input<'a>,
        start: Cursor,
        tree: &mut TreeBuilder,
    ) -> Result<Cursor, Failure> {
        let end = self
            .read(input, start, Some(&|_| true))?
            .end
            .ok_or_else(|| self.failure(input, start))?;
        input.parse_between(self.rule, start, end, tree).map(|()| end)
    }

    /// Cuts the input from `start` into matches, each as long as the rest allows.
    pub fn cut(&mut self, input: &mut Input<'a>, start: Cursor) -> Cut {
        let mut ends = Vec::new();
        // The places from which no way leads on.
        let mut dead = NumberMap::default();
        // The first dead end is on the greedy way, which is the one that an error speaks of.
        let mut first_dead_end = None;
        // How far the furthest form got, and where it began.
        let mut furthest = (start, start);
        let (mut read, mut limit) = (0, Cursor::END);
        loop {
            let from = ends.last().copied().unwrap_or(start);
            if input.next(from).token.kind == TokenKind::END {
                return Cut { ends, failure: None };
            }
            let is_wanted = |end: Cursor| {
                from < end && end < limit && dead.get(&[end.offset, end.state.0]).is_none()
            };
            let Reach { end, reached, .. } = match self.read(input, from, Some(&is_wanted)) {
                Ok(reach) => reach,
                // No form is certain while the cut of the rest is not.
                Err(failure) => return Cut { ends: Vec::new(), failure: Some(failure) },
            };
            if reached > furthest.0 && first_dead_end.is_none() {
                furthest = (reached, from);
            }
            read += u64::from(reached.offset - from.offset) + 1;
            if let Some(end) = end {
                ends.push(end);
                limit = Cursor::END;
                continue;
            }
            dead.insert(&[from.offset, from.state.0], ());
            limit = from;
            let (_, read_before) = first_dead_end.get_or_insert_with(|| (ends.clone(), read));
            if read > (*read_before + 4096) * MAX_REREADING || ends.pop().is_none() {
                break;
            }
        }
        let mut ends = first_dead_end.map(|(ends, _)| ends).unwrap_or_default();
        ends.retain(|&end| end <= furthest.1 || end == furthest.0);
        let mut failure = self.failure(input, furthest.1);
        if ends.last() == Some(&furthest.0) {
            // The form could end there, so the next could begin.
            failure.also_expect(self.failure(input, furthest.0));
        }
        Cut { ends, failure: Some(failure) }
    }

    /// Why the rule cannot go on further from `start`.
    fn failure(&mut self, input: &mut Input<'a>, start: Cursor) -> Failure {
        self.read(input, start, None)
            .map_or_else(|it| it, |it| it.failure.expect("no end was wanted"))
    }

    /// Reads from `start` for as long as the rule could go on.
    fn read(
        &mut self,
        input: &mut Input<'a>,
        start: Cursor,
        wanted: Wanted,
    ) -> Result<Reach, Failure> {
        let quick =
            self.quick.and_then(|quick| quick(input, self.rule, start, wanted, &mut self.budget));
        if let Some(reach) = quick {
            return Ok(reach);
        }
        self.quick = None;
        let mut driver = D::new(input, self.rule, start)?;
        let mut passed = alloc::vec![(start, driver.pin())];
        while self.pay(input, &mut driver, D::shift)? {
            passed.push((driver.cursor(), driver.pin()));
        }
        let mut reach = Reach { reached: driver.cursor(), end: None, failure: None };
        let Some(is_wanted) = wanted else {
            return Ok(Reach { failure: Some(driver.unexpected(input)), ..reach });
        };
        for (cursor, snapshot) in passed.into_iter().rev().filter(|it| is_wanted(it.0)) {
            driver.restore(&snapshot);
            if self.pay(input, &mut driver, |it, _, left| it.fits(TokenKind::END, left))? {
                reach.end = Some(cursor);
                break;
            }
        }
        Ok(reach)
    }

    /// Lets `step` have all the patience that is left, and fails if it needs that.
    fn pay(
        &mut self,
        input: &mut Input,
        driver: &mut D,
        step: fn(&mut D, &mut Input, u64) -> bool,
    ) -> Result<bool, Failure> {
        let (before, at) = (driver.plain().steps, driver.cursor());
        self.budget.spend(0, at);
        let outcome = step(driver, input, self.budget.left);
        match self.budget.spend(driver.plain().steps - before, at) {
            Some(()) => Ok(outcome),
            None => Err(Failure::TooAmbiguous { rule: self.rule, span: input.next(at).token.span }),
        }
    }
}
