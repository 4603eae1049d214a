//! Regular expressions. The actions are a compiler: they emit a program that outlives the tree.

use crate::grammars::regex::{TypedActions, views};
use crate::{Error, Outcome};
use ichor_runtime::Parser;
use std::ops::RangeInclusive;

/// A compiled regular expression.
#[derive(Debug, Default, PartialEq)]
pub struct Regex {
    steps: Vec<Step>,
}

#[derive(Debug, PartialEq)]
enum Step {
    /// Takes one character, and goes on to the next step.
    Take { ranges: Vec<RangeInclusive<char>>, negated: bool },
    /// Goes on to all of these steps at once.
    Fork(Vec<usize>),
}

impl Regex {
    /// Compiles `pattern`.
    pub fn new(parser: &Parser, pattern: &str) -> Result<Self, Error> {
        let mut regex = Self::default();
        parser.run(pattern, &mut regex.typed())?;
        Ok(regex)
    }

    /// Whether it matches all of `text`. It follows every path at once, so it never backtracks.
    pub fn matches(&self, text: &str) -> bool {
        let mut live = self.reach(vec![0]);
        for character in text.chars() {
            let takes = |&at: &usize| match &self.steps[at] {
                Step::Take { ranges, negated } => {
                    live[at] && ranges.iter().any(|range| range.contains(&character)) != *negated
                }
                Step::Fork(_) => false,
            };
            live = self.reach((0..self.steps.len()).filter(takes).map(|at| at + 1).collect());
        }
        live[self.steps.len()]
    }

    fn reach(&self, mut pending: Vec<usize>) -> Vec<bool> {
        let mut live = vec![false; self.steps.len() + 1];
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut live[at], true)
                && let Some(Step::Fork(targets)) = self.steps.get(at)
            {
                pending.extend(targets);
            }
        }
        live
    }

    /// Emits a fork whose targets are not yet known.
    fn reserve(&mut self) -> usize {
        self.steps.push(Step::Fork(Vec::new()));
        self.steps.len() - 1
    }

    fn take(&mut self, ranges: Vec<RangeInclusive<char>>, negated: bool) -> Outcome {
        self.steps.push(Step::Take { ranges, negated });
        Ok(())
    }
}

/// The character, without any backslash before it.
fn character(text: &str) -> char {
    text.chars().next_back().unwrap_or_default()
}

impl TypedActions<'_> for Regex {
    type Value = ();
    type Error = String;

    fn choice(&mut self, choice: views::Choice) -> Outcome {
        let (entry, mut starts, mut exits) = (self.reserve(), Vec::new(), Vec::new());
        for sequence in choice.sequence() {
            starts.push(self.steps.len());
            sequence.term().try_for_each(|term| term.eval(self))?;
            exits.push(self.reserve());
        }
        self.steps[entry] = Step::Fork(starts);
        for exit in exits {
            self.steps[exit] = Step::Fork(vec![self.steps.len()]);
        }
        Ok(())
    }

    fn term(&mut self, term: views::Term) -> Outcome {
        let Some(repeat) = term.repeat() else { return term.atom().eval(self) };
        let entry = self.reserve();
        term.atom().eval(self)?;
        let exit = self.reserve();
        let (again, done) = (entry + 1, exit + 1);
        self.steps[entry] =
            Step::Fork(if repeat.text() == "+" { vec![again] } else { vec![again, done] });
        self.steps[exit] =
            Step::Fork(if repeat.text() == "?" { vec![done] } else { vec![again, done] });
        Ok(())
    }

    fn class(&mut self, class: views::Class) -> Outcome {
        let ranges = class.range().map(|range| {
            let ends = character(range.low().text())
                ..=character(range.high().unwrap_or(range.low()).text());
            if ends.is_empty() {
                Err(range.node().error("this range is backwards"))
            } else {
                Ok(ends)
            }
        });
        self.take(ranges.collect::<Outcome<_>>()?, class.negated().is_some())
    }

    fn any(&mut self, _: views::Any) -> Outcome {
        self.take(vec!['\n'..='\n'], true)
    }

    fn literal(&mut self, literal: views::Literal) -> Outcome {
        let only = character(literal.text());
        self.take(vec![only..=only], false)
    }
}
