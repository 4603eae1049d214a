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
use crate::front::analysis::{Measure, Smallest};
use crate::front::model::Model;
use crate::tables::Compiled;
use crate::{Error, Grammar};
use derive::{Deriver, Goal};
use ichor_ir::Span;
use ichor_runtime::internal::plan::RuleId;
use ichor_runtime::{ErrorKind, Options, Parser, SyntaxError};
use patterns::Speller;
use std::collections::{HashMap, VecDeque};

/// The candidates that are steered to one alternative before it is given up.
const TRIES_FOR_A_GOAL: usize = 200;
/// The candidates for one sentence before there is taken to be none.
const TRIES: usize = 2000;
/// The steps that a search may take for each candidate that it may make, and for each byte that one
/// may have. Where candidates take more, there are fewer.
const STEPS_PER_TRY: u64 = 10_000;
const STEPS_PER_BYTE: u64 = 50;
/// For how many tries one candidate may spend.
const TRIES_AT_ONCE: u64 = 50;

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
    /// The work on all candidates so far.
    steps: u64,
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
            Self {
                grammar,
                parser,
                coverage,
                smallest,
                callers,
                goals,
                random,
                most_bytes,
                steps: 0,
            }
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
        let per_try =
            (self.most_bytes.min(u32::MAX as usize) as u64) * STEPS_PER_BYTE + STEPS_PER_TRY;
        let (most_steps, deadline) = (per_try * TRIES_AT_ONCE, self.steps + per_try * tries as u64);
        let mut judge = self.parser.setup().options(Options::new().with_max_work(most_steps));
        for attempt in 0..tries {
            if self.steps > deadline {
                break;
            }
            // A smaller candidate has fewer places at which to go wrong.
            let freedom = self.random.usize(..=self.most_bytes >> (attempt / 4 % 8));
            let speller = Speller::new(compiled, &self.smallest, &mut self.random, most_steps);
            let deriver = Deriver::new(compiled, &self.coverage, speller);
            let (text, steps) = deriver.sentence(goal, freedom, self.most_bytes);
            self.steps += steps;
            let is_bytes = compiled.plan.vocabulary.bytes;
            // A sentence is a `String`, so of a grammar over bytes it must happen to be UTF-8.
            let as_input = |text: String| match is_bytes {
                true => String::from_utf8(ichor_runtime::internal::bytes::encode(&text)).ok(),
                false => Some(text),
            };
            let Some(text) = text.and_then(as_input) else { continue };
            let (tree, steps) = ichor_runtime::internal::attempt(&mut judge, &text);
            self.steps += steps;
            let reaches = |goal: &Goal| {
                let (taken, steps) = self.coverage.taken_by(&text, None);
                self.steps += steps;
                taken.contains(&goal.span.written())
            };
            if tree.is_some() && goal.is_none_or(reaches) {
                return Some(text);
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The first sentence, and the steps that it takes.
    fn first(name: &str, text: &str) -> (Option<String>, u64) {
        let grammar = Grammar::loader().load_text(name, text).unwrap();
        let mut sampler = Sampler::new(&grammar, 0, 40).unwrap();
        (sampler.next(), sampler.steps)
    }

    #[test]
    fn a_search_for_what_cannot_be_spelled_ends_by_its_steps() {
        let text = r#"@grammar "g" @root s  A := (/a|ab/)+  B := @bof A A  s := B{9} "x""#;
        let (sentence, steps) = first("g.aether", text);
        assert!(sentence.is_none() && steps < 30_000_000, "{steps}");
    }

    #[test]
    fn a_very_ambiguous_grammar_has_sentences_within_the_steps() {
        let (sentence, steps) =
            first("g.abnf", "s = 1*2t / u / #u\nt = #u / %s\"b\"\nu = %x61-63 s\n");
        assert!(sentence.is_some() && steps < 5_000_000, "{steps}");
    }
}
