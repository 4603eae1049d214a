//! Replaces trying with looking: a choice becomes a switch on the look-ahead, and state is saved
//! only where a second alternative could still match.
//!
//! Each step is rewritten knowing `next`, the look-aheads that are possible before it, and
//! `follow`, those after it on which the same attempt can still go on.

use super::arms::arms;
use super::factor::factor;
use super::facts::FactTable;
use super::nests::NestTable;
use super::runs::run_of;
use super::{RunLength, Set, Step, Test};
use ichor_ir::Count;

/// The size of an alternative that may be written out once for each arm that needs it.
const COPIED_ALTERNATIVE: usize = 8;
/// The size of a turn that may be written out once more before its loop.
const PEELED_TURN: usize = 48;
/// A run of more kinds of byte than hexadecimal has digits is a name or text, of no regular length.
const NARROW_RUN: usize = 22;
/// Prefixes are no longer merged in choices nested this deep, so code stays shallow.
const MAX_FACTORED_DEPTH: usize = 24;
/// An arm joins an equal one only among this many before it, so that a wide choice stays linear.
const COMPARED_ARMS: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct Dispatch<'a> {
    pub facts: &'a FactTable,
    /// Where rules take single bytes.
    pub nests: Option<&'a NestTable<'a>>,
    /// The set whose runs are [`RunLength::Field`].
    pub field: Option<&'a Set>,
    pub reads_bytes: bool,
    /// Whether an empty node can stand before its parent's first token.
    pub has_trivia: bool,
    /// How long the runs of narrow sets are likely to be.
    pub narrow_runs: RunLength,
    pub depth: usize,
}

impl Dispatch<'_> {
    pub fn step(&self, step: &Step, next: &Set, follow: &Set) -> Step {
        let size = next.size();
        let all = Set::all(size);
        match step {
            Step::Sequence(steps) => self.sequence(steps, next, follow),
            Step::Attempt(alternatives) => self.choice(alternatives, next, follow, follow),
            Step::Loop(count, body) => self.repetition(*count, body, next, follow),
            Step::Test(Test::Next(set)) if next.within(set) => Step::SUCCEED,
            Step::Test(Test::Next(set)) if !next.meets(set) => Step::FAIL,
            Step::Peek { wanted, body } => self.peek(*wanted, body, next),
            Step::Progress(body) if !self.facts.of(body, size).empty.meets(next) => {
                self.step(body, next, follow)
            }
            Step::Node { label, body, .. } => {
                let solid = !self.has_trivia || !self.facts.of(body, size).may_start_empty;
                Step::Node { solid, label: *label, body: Box::new(self.step(body, next, follow)) }
            }
            Step::Slots(..)
            | Step::Remember(..)
            | Step::RememberAs(..)
            | Step::Forget(_)
            | Step::Leaf(..)
            | Step::Indent(_) => step.map(|body| self.step(body, next, follow)),
            _ => step.map(|inner| self.step(inner, next, &all)),
        }
    }

    fn sequence(&self, steps: &[Step], next: &Set, follow: &Set) -> Step {
        let facts: Vec<_> = steps.iter().map(|step| self.facts.of(step, next.size())).collect();
        let mut follows = vec![follow.clone()];
        for facts in facts.iter().skip(1).rev() {
            follows.push(facts.viable_before(&follows[follows.len() - 1]));
        }
        let first = next.single().and_then(|byte| u8::try_from(byte).ok());
        let (mut next, mut done) = (next.clone(), Vec::new());
        for ((step, facts), follow) in steps.iter().zip(facts).zip(follows.iter().rev()) {
            done.push(self.step(step, &next, follow));
            if done.last() == Some(&Step::FAIL) {
                break;
            }
            next = if let Step::Loop(Count { max: None, .. }, turn) = step {
                // A loop without a bound never stops where another turn is sure to match.
                self.facts.of(turn, next.size()).sure.complement()
            } else if facts.first.meets(&next) {
                Set::all(next.size())
            } else {
                next.and(&facts.empty)
            };
        }
        let done = Step::sequence(done);
        if self.reads_bytes { merge_text(done.items(), first) } else { done }
    }

    fn peek(&self, wanted: bool, body: &Step, next: &Set) -> Step {
        let facts = self.facts.of(body, next.size());
        let viable = facts.viable().and(next);
        if viable.within(&facts.sure) && !body.sets_outer_slot() {
            let test = Step::next_in(if wanted { viable } else { viable.complement() });
            return self.step(&test, next, next);
        }
        let body = Box::new(self.step(body, &viable, &Set::all(next.size())));
        let otherwise = if wanted { Step::FAIL } else { Step::SUCCEED };
        switch(vec![(viable, Step::Peek { wanted, body })], otherwise, next)
    }

    fn repetition(&self, count: Count, body: &Step, next: &Set, follow: &Set) -> Step {
        let Step::Attempt(alternatives) = body else {
            return if count.min == 0 { Step::SUCCEED } else { Step::FAIL };
        };
        let all = Set::all(next.size());
        let viable = self.facts.of(body, next.size()).viable();
        let scans = self.reads_bytes && count.max.is_none();
        let run =
            if scans { run_of(self.facts, body, all.clone()) } else { Set::none(next.size()) };
        let again = viable.clone().or(follow);
        let node_run = self.nests.filter(|_| scans).and_then(|nests| nests.node_run(body, &run));
        let skips = !run.is_empty() || node_run.is_some();
        if !skips || count.min > 1 || (count.min == 1 && !body.fits(PEELED_TURN)) {
            return Step::Loop(count, Box::new(self.choice(alternatives, &all, &again, follow)));
        }
        let first = match count.min {
            0 => Step::SUCCEED,
            _ => self.choice(&alternatives[..alternatives.len() - 1], next, &again, &again),
        };
        let (skip, run) = match node_run {
            // Which bytes it leaves depends on whether there is a tree.
            Some(node_run) => (node_run, Set::none(Set::BYTES)),
            None => (Step::Run(run.clone(), self.length_of(&run)), run),
        };
        if viable.within(&run) {
            return Step::sequence([first, skip]);
        }
        let turn = self.choice(alternatives, &run.complement(), &again, follow);
        Step::sequence([first, Step::Loop(Count::STAR, Box::new(Step::sequence([skip, turn])))])
    }

    fn length_of(&self, run: &Set) -> RunLength {
        match run.count() {
            _ if self.field == Some(run) => RunLength::Field,
            ..=NARROW_RUN => self.narrow_runs,
            _ => RunLength::Long,
        }
    }

    /// A choice. If it ends with `Break`, `after_break` is what follows the loop.
    fn choice(&self, alternatives: &[Step], next: &Set, follow: &Set, after_break: &Set) -> Step {
        let size = next.size();
        // Where each alternative is worth trying.
        let (mut open, mut tried) = (next.clone(), Vec::new());
        for (index, alternative) in alternatives.iter().enumerate() {
            let facts = self.facts.of(alternative, size);
            let claimed = || tried.iter().fold(Set::none(size), |claimed, set| claimed.or(set));
            let viable = match alternative {
                // After a rival has failed, taking nothing helps only if the rest can go on from here.
                Step::Break => claimed().complement().or(after_break),
                _ if index + 1 == alternatives.len() => {
                    facts.viable_before(&claimed().complement().or(follow))
                }
                _ => facts.viable(),
            };
            tried.push(viable.and(&open));
            open = open.without(&facts.sure);
        }

        let mut steps: Vec<(Set, Step)> = Vec::new();
        let is_copied = |index: usize| alternatives[index].fits(COPIED_ALTERNATIVE);
        for (arm, rivals) in arms(next, &tried, is_copied) {
            let rivals: Vec<_> = rivals.into_iter().map(|index| &alternatives[index]).collect();
            let step = self.attempts(&rivals, &arm, follow);
            match steps.iter_mut().rev().take(COMPARED_ARMS).find(|(_, same)| *same == step) {
                Some((set, _)) => *set = arm.or(set),
                None => steps.push((arm, step)),
            }
        }
        let widest = steps
            .iter()
            .enumerate()
            .max_by_key(|(_, (set, step))| (*step == Step::FAIL, set.count()));
        let otherwise =
            widest.map(|(index, _)| index).map_or(Step::FAIL, |index| steps.remove(index).1);
        switch(steps, otherwise, next)
    }

    /// Alternatives that the look-ahead does not tell apart.
    fn attempts(&self, rivals: &[&Step], next: &Set, follow: &Set) -> Step {
        if let [only] = rivals {
            return self.step(only, next, follow);
        }
        let inner = Self { depth: self.depth + 1, ..*self };
        let rivals = if self.depth < MAX_FACTORED_DEPTH {
            factor(rivals)
        } else {
            rivals.iter().copied().cloned().collect()
        };
        let all = Set::all(next.size());
        Step::attempt(rivals.iter().enumerate().map(|(index, rival)| {
            if index + 1 == rivals.len() {
                return inner.step(rival, next, follow);
            }
            let viable = self.facts.of(rival, next.size()).viable();
            let guard = self.step(&Step::next_in(viable.clone()), next, &all);
            Step::sequence([guard, inner.step(rival, &viable.and(next), &all)])
        }))
    }
}

/// The simplest step that does what a switch would.
fn switch(mut arms: Vec<(Set, Step)>, otherwise: Step, next: &Set) -> Step {
    match &arms[..] {
        [] => otherwise,
        [(set, _)] if next.within(set) => arms.remove(0).1,
        [(set, step)] if otherwise == Step::FAIL => {
            Step::sequence([Step::next_in(set.clone()), step.clone()])
        }
        _ => Step::Switch(arms, Box::new(otherwise)),
    }
}

/// Compares several fixed bytes in a row at once. `first` is the next byte, if that is known.
fn merge_text(mut steps: &[Step], first: Option<u8>) -> Step {
    let byte = |pair: &[Step]| match pair {
        [Step::Test(Test::Next(set)), Step::Advance] => u8::try_from(set.single()?).ok(),
        _ => None,
    };
    let mut merged = Vec::new();
    while let Some(step) = steps.first() {
        let text: Vec<u8> = steps.chunks(2).map_while(byte).collect();
        let (step, taken) = if text.len() > 1 {
            (Step::Text(text.clone()), text.len() * 2)
        } else {
            (step.clone(), 1)
        };
        merged.push(step);
        steps = &steps[taken..];
    }
    // Four bytes take one comparison, and three take two.
    if let (Some(first), [Step::Advance, Step::Text(text), ..]) = (first, &mut merged[..])
        && (text.len() + 1).is_power_of_two()
    {
        text.insert(0, first);
        merged.remove(0);
    }
    Step::sequence(merged)
}
