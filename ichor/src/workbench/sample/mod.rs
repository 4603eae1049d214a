//! Random sentences that a grammar accepts.
//!
//! `derive` makes a candidate by walking the rules, with no regard for look-ahead or for the order
//! of a choice. The real parser then judges it. While alternatives are unreached, each candidate is
//! steered to one of them.

mod derive;
mod patterns;
mod text;

use super::Coverage;
use super::coverage::{callees, matched};
use crate::analysis::{Measure, Smallest};
use crate::compile::Compiled;
use crate::model::Model;
use crate::{Error, Grammar};
use derive::{Deriver, Goal};
use ichor_ir::Span;
use ichor_runtime::plan::RuleId;
use ichor_runtime::{ErrorKind, Parser, SyntaxError};
use std::collections::{HashMap, VecDeque};

/// The candidates that are steered to one alternative before it is given up.
const TRIES_FOR_A_GOAL: usize = 200;
/// The candidates for one sentence before there is taken to be none.
const TRIES: usize = 2000;
/// How many candidates one counts for if the parser met a limit on it, which takes long.
const TRIES_IN_A_LIMIT: usize = 100;

/// An endless supply of sentences, the same for the same seed. It ends only if it can find none.
pub struct Sampler<'g> {
    grammar: &'g Grammar,
    parser: Parser,
    coverage: Coverage,
    smallest: Smallest,
    /// By `RuleId`.
    callers: Vec<Vec<RuleId>>,
    /// The alternatives that have not been aimed at, each with a rule that holds it.
    goals: VecDeque<(Span, RuleId)>,
    random: fastrand::Rng,
    most_bytes: usize,
}

impl<'g> Sampler<'g> {
    /// A supply of sentences of at most `most_bytes` each.
    ///
    /// # Errors
    /// As [`Coverage::new`].
    pub fn new(grammar: &'g Grammar, seed: u64, most_bytes: usize) -> Result<Self, Error> {
        let (parser, coverage) = (grammar.compile()?, Coverage::new(grammar)?);
        grammar.with_compiled(|Compiled { model, .. }| {
            let mut callers = vec![Vec::new(); model.rules.len()];
            let mut goals = VecDeque::new();
            for id in model.rule_ids() {
                callees(model, id).for_each(|callee| callers[callee.index()].push(id));
                for branch in &model.rule(id).branches {
                    let spans = matched(&branch.body).map(|expr| expr.span).chain([branch.span]);
                    goals.extend(spans.filter(|&span| coverage.lacks(span)).map(|span| (span, id)));
                }
            }
            let (smallest, random) =
                (Smallest::new(model, Measure::Steps), fastrand::Rng::with_seed(seed));
            Self { grammar, parser, coverage, smallest, callers, goals, random, most_bytes }
        })
    }

    /// What the sentences so far have reached.
    pub fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    /// Why the grammar cannot parse at all without the program's own code, if that is so.
    pub fn obstacle(&self) -> Option<SyntaxError> {
        self.parser.recognize("").err().filter(|error| error.kind() == ErrorKind::Usage)
    }

    fn sentence(&mut self, compiled: &Compiled) -> Option<String> {
        while let Some((span, rule)) = self.goals.pop_front() {
            if self.coverage.lacks(span) {
                let goal = Goal { span, distances: self.distances(&compiled.model, rule) };
                if let Some(sentence) = self.search(compiled, Some(&goal), TRIES_FOR_A_GOAL) {
                    return Some(sentence);
                }
            }
        }
        self.search(compiled, None, TRIES)
    }

    fn search(&mut self, compiled: &Compiled, goal: Option<&Goal>, tries: usize) -> Option<String> {
        let mut attempts = 0..tries;
        while let Some(attempt) = attempts.next() {
            // A smaller candidate has fewer places at which to go wrong.
            let freedom = self.random.usize(..=self.most_bytes >> (attempt / 4 % 8));
            let deriver = Deriver::new(compiled, &self.smallest, &self.coverage, &mut self.random);
            let Some(text) = deriver.sentence(goal, freedom, self.most_bytes) else { continue };
            let reaches = |goal: &Goal| self.coverage.taken_by(&text, None).contains(&goal.span);
            match self.parser.recognize(&text) {
                Ok(()) if goal.is_none_or(reaches) => return Some(text),
                Err(error) if error.kind() == ErrorKind::Limit => {
                    attempts.start += TRIES_IN_A_LIMIT;
                }
                _ => {}
            }
        }
        None
    }

    /// How many calls lie between each rule and `target`, for those that lead to it.
    fn distances(&self, model: &Model, target: RuleId) -> HashMap<RuleId, usize> {
        let mut distances = HashMap::with_capacity(model.rules.len());
        let mut pending = VecDeque::from([(target, 0)]);
        while let Some((rule, distance)) = pending.pop_front() {
            distances.entry(rule).or_insert_with(|| {
                pending.extend(self.callers[rule.index()].iter().map(|&it| (it, distance + 1)));
                distance
            });
        }
        distances
    }
}

impl Iterator for Sampler<'_> {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let sentence = self.grammar.with_compiled(|compiled| self.sentence(compiled)).ok()??;
        self.coverage.add(&sentence, None);
        Some(sentence)
    }
}
