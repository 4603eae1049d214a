//! Writes a chain of rules that each begin with the next into the recursive rule at its top.
//!
//! A grammar with a rule for each level of precedence reaches every name through all those rules.
//! Most names are reached from the top, so one copy of the chain there saves most of the calls.

use super::{FastPlan, Origin, ProcedureId, Step};
use crate::front::model::{ExprKind, Model};

/// The most steps that are copied into one procedure.
const MAX_COPIED: usize = 2500;
/// The most rules in a chain that count as nesting. A frame must stay large enough to pay for them.
const MAX_NESTING: usize = 3;

impl FastPlan {
    pub(super) fn inline_chains(&mut self, model: &Model) {
        let tops = self.used.iter().copied().filter(|&id| self.procedure(id).checks_stack);
        let inlined = |id| {
            let mut chain = Chain { plan: self, model, path: vec![id], room: MAX_COPIED };
            (id, chain.opening(&self.procedure(id).body))
        };
        for (id, body) in tops.map(inlined).collect::<Vec<_>>() {
            self.procedures[id.index()].body = body;
        }
    }
}

struct Chain<'a> {
    plan: &'a FastPlan,
    model: &'a Model,
    /// The top, and the links that are being copied.
    path: Vec<ProcedureId>,
    room: usize,
}

impl Chain<'_> {
    /// `step` with the links written out that it calls before it takes anything.
    fn opening(&mut self, step: &Step) -> Step {
        match step {
            Step::Node { .. } | Step::Switch(..) => step.map(|inner| self.opening(inner)),
            Step::Sequence(steps) => {
                let first = step.split_tests().0.len();
                let item = |(index, it): (usize, &Step)| {
                    if index == first { self.opening(it) } else { it.clone() }
                };
                Step::sequence(steps.iter().enumerate().map(item))
            }
            &Step::Call { procedure, bound: None, label } if self.is_link(procedure) => {
                let Step::Node { solid, body, .. } = &self.plan.procedure(procedure).body else {
                    return step.clone();
                };
                self.room -= body.size();
                self.path.push(procedure);
                let body = Box::new(self.opening(body));
                self.path.pop();
                Step::Node { solid: *solid, label, body }
            }
            _ => step.clone(),
        }
    }

    /// Whether `id` is a rule that may just hand another on, and there is room for it.
    fn is_link(&self, id: ProcedureId) -> bool {
        let procedure = self.plan.procedure(id);
        let Origin::Rule(rule) = procedure.origin else { return false };
        let mut branches = self.model.rule(rule).branches.iter();
        let nesting = self.path.iter().filter(|&&link| self.plan.procedure(link).checks_stack);
        branches.any(|it| it.is_transparent && matches!(it.body.kind, ExprKind::Call(..)))
            && !procedure.takes_bound
            && procedure.slot.is_none()
            && !self.path.contains(&id)
            && procedure.body.fits(self.room)
            && nesting.count() + usize::from(procedure.checks_stack) <= MAX_NESTING
    }
}
