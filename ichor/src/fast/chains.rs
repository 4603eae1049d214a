//! Writes a chain of rules that each begin with the next into the recursive rule at its top.
//!
//! A grammar with a rule for each level of precedence reaches every name through all those rules.
//! Most names are reached from the top, so one copy of the chain there saves most of the calls.

use super::{FastPlan, Origin, ProcedureId, Set, Step, Test};
use crate::front::model::{Level, Model};
use ichor_ir::Count;
use ichor_runtime::internal::plan::NameId;

/// The most steps that are copied into one procedure.
const MAX_COPIED: usize = 2500;
/// The most steps of one link. The call is a small part of what a larger one does.
const MAX_LINK: usize = 200;
/// The most rules in a chain that count as nesting. Its frame is made large enough to pay for them.
const MAX_NESTING: usize = 8;
/// A chain of this many links is copied only for the look-aheads that go all the way down it.
const LONG_CHAIN: usize = 4;

impl FastPlan {
    pub(super) fn inline_chains(&mut self, model: &Model) {
        let tops = self.used.iter().copied().filter(|&id| self.procedure(id).checks_stack);
        let inlined = |id| {
            let top = self.procedure(id);
            let copy = |next: &Set| {
                let (path, deepest) = (vec![id], (0, next.clone()));
                let mut chain =
                    Chain { plan: self, model, path, room: MAX_COPIED, deepest, nesting: 1 };
                (chain.opening(&top.body, next), chain.deepest, chain.nesting)
            };
            match copy(&Set::all(top.look_aheads)) {
                (_, (LONG_CHAIN.., operands), _) => {
                    let (body, _, nesting) = copy(&operands);
                    let arm = (operands, flattened(&body));
                    (id, Step::Switch(vec![arm], Box::new(top.body.clone())), nesting)
                }
                (body, _, nesting) => (id, body, nesting),
            }
        };
        for (id, body, nesting) in tops.map(inlined).collect::<Vec<_>>() {
            let top = &mut self.procedures[id.index()];
            (top.body, top.nesting) = (body, nesting);
        }
    }
}

struct Chain<'a> {
    plan: &'a FastPlan,
    model: &'a Model,
    /// The top, and the links that are being copied.
    path: Vec<ProcedureId>,
    room: usize,
    /// The most links that have been open, and the look-aheads that lead through those.
    deepest: (usize, Set),
    /// The most rules that count as nesting that have been open.
    nesting: usize,
}

impl Chain<'_> {
    /// `step` with the links written out that it calls before it takes anything. Each link begins
    /// by testing the look-ahead, which is mostly known by then to be in `next`.
    fn opening(&mut self, step: &Step, next: &Set) -> Step {
        match step {
            Step::Node { .. } => step.map(|inner| self.opening(inner, next)),
            Step::Switch(arms, otherwise) => {
                let (mut left, mut written) = (next.clone(), Vec::new());
                for (set, arm) in arms.iter().filter(|arm| arm.0.meets(next)) {
                    written.push((set.clone(), self.opening(arm, &set.clone().and(next))));
                    left = left.without(set);
                }
                let otherwise = match written.pop_if(|_| left.is_empty()) {
                    Some((_, last)) => last,
                    None => self.opening(otherwise, &left),
                };
                if written.is_empty() {
                    otherwise
                } else {
                    Step::Switch(written, Box::new(otherwise))
                }
            }
            Step::Sequence(steps) => {
                let (tests, rest) = steps.split_at(step.split_tests().0.len());
                let (mut next, mut written) = (next.clone(), Vec::new());
                for test in tests {
                    match test {
                        Step::Test(Test::Next(set)) if next.within(set) => continue,
                        Step::Test(Test::Next(set)) => next = next.and(set),
                        _ => {}
                    }
                    written.push(test.clone());
                }
                written.extend(rest.first().map(|first| self.opening(first, &next)));
                Step::sequence(written.into_iter().chain(rest.iter().skip(1).cloned()))
            }
            &Step::Call { procedure, bound, label } if self.is_link(procedure) => {
                let link = self.plan.procedure(procedure);
                let Step::Node { solid, body, .. } = &link.body else { return step.clone() };
                if self.path.len() > self.deepest.0 {
                    self.deepest = (self.path.len(), next.clone());
                }
                self.room -= body.size();
                self.path.push(procedure);
                self.nesting = self.nesting.max(self.open_nesting());
                let body = Box::new(self.opening(&with_bound(body, bound), next));
                self.path.pop();
                let copy = Step::Node { solid: *solid, label, body };
                // Only the rule itself can keep a match and take it again.
                match link.slot {
                    Some(slot) => Step::If(Test::Reusing(slot), Box::new([step.clone(), copy])),
                    None => copy,
                }
            }
            _ => step.clone(),
        }
    }

    fn open_nesting(&self) -> usize {
        self.path.iter().filter(|&&link| self.plan.procedure(link).checks_stack).count()
    }

    /// Whether `id` is a rule that may just hand another on, and there is room for it.
    fn is_link(&self, id: ProcedureId) -> bool {
        let procedure = self.plan.procedure(id);
        let Origin::Rule(rule) = procedure.origin else { return false };
        self.model.rule(rule).branches.iter().any(|branch| branch.is_transparent)
            && !self.path.contains(&id)
            && procedure.body.fits(self.room.min(MAX_LINK))
            && self.open_nesting() + usize::from(procedure.checks_stack) <= MAX_NESTING
    }
}

/// `step` with its tests of levels decided, for a call with this bound.
fn with_bound(step: &Step, bound: Option<Level>) -> Step {
    match *step {
        Step::Test(Test::Allows(level)) if bound.is_none_or(|bound| level < bound) => Step::SUCCEED,
        Step::Test(Test::Allows(_)) => Step::FAIL,
        _ => step.map(|inner| with_bound(inner, bound)),
    }
}

/// Nodes that each begin with the next as one, in which a single test passes over the operators of
/// all levels but the first. Most operands have none of those.
fn flattened(top: &Step) -> Step {
    let Step::Node { solid: true, label, body } = top else { return top.clone() };
    let mut steps = body.items().to_vec();
    while let Some(Step::Node { solid: true, label: NameId::NONE, body }) = steps.first().cloned() {
        steps.splice(..1, body.items().iter().cloned());
    }
    let operators = Vec::from_iter(steps.iter().rev().map_while(operators_of));
    if let [looser @ .., _] = &operators[..]
        && let Some(any) = looser.iter().cloned().reduce(|any, set| any.or(&set))
    {
        let levels = Step::sequence(steps.split_off(steps.len() - looser.len()));
        steps.push(Step::Switch(vec![(any, levels)], Box::new(Step::SUCCEED)));
    }
    Step::Node { solid: true, label: *label, body: Box::new(Step::sequence(steps)) }
}

/// The look-aheads on which `step` does anything, if it succeeds on all others.
fn operators_of(step: &Step) -> Option<Set> {
    let (switch, idle) = match step {
        Step::Loop(Count::STAR, turn) => (&**turn, Step::Break),
        _ => (step, Step::SUCCEED),
    };
    let Step::Switch(arms, otherwise) = switch else { return None };
    let sets = arms.iter().map(|arm| arm.0.clone());
    sets.reduce(|any, set| any.or(&set)).filter(|_| **otherwise == idle)
}
