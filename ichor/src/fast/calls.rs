//! Decides which calls a backend should not pay for.

use super::{Backend, FastPlan, Origin, Procedure, ProcedureId, Step};
use ichor_runtime::internal::plan::NameId;

/// The steps that a procedure may have and be copied into every caller.
const SMALL: usize = 24;
/// The steps that all the copies of a larger one may add up to.
const COPIES: usize = 500;
/// [`COPIES`] where nothing has to compile them.
const VM_COPIES: usize = 2000;

impl FastPlan {
    /// Gives each recursive rule a front for the alternatives that call no rule, which can be
    /// inlined where the rule cannot. Most of a tree is leaves.
    pub(super) fn peel_recursion(&mut self) {
        for id in self.used.clone() {
            let procedure = self.procedure(id);
            let Step::Node { solid, label, body } = &procedure.body else { continue };
            let (Step::Switch(arms, otherwise), Origin::Rule(rule)) = (&**body, procedure.origin)
            else {
                continue;
            };
            let (deep, shallow): (Vec<_>, Vec<_>) =
                arms.iter().cloned().partition(|arm| self.calls_a_rule(&arm.1));
            if !procedure.needs_a_call()
                || procedure.takes_bound
                || shallow.is_empty()
                || deep.is_empty()
            {
                continue;
            }
            let node = |arms, otherwise| Step::Node {
                solid: *solid,
                label: *label,
                body: Box::new(Step::Switch(arms, otherwise)),
            };
            let call = Step::Call {
                procedure: ProcedureId::new(self.procedures.len()),
                bound: None,
                label: NameId::NONE,
            };
            let (front, body) = (node(shallow, Box::new(call)), node(deep, otherwise.clone()));
            let nested = Procedure { origin: Origin::Nested(rule), body, ..*procedure };
            self.procedures[id.index()] = Procedure {
                body: front,
                checks_stack: false,
                nesting: 1,
                slot: None,
                ..*procedure
            };
            self.procedures.push(nested);
        }
    }

    fn calls_a_rule(&self, step: &Step) -> bool {
        step.callees().into_iter().any(|callee| self.is_rule(callee))
    }

    /// Marks the procedures to copy into their callers, callees first.
    pub(super) fn choose_inlined(&mut self, backend: Backend) {
        let copies = if backend == Backend::Vm { VM_COPIES } else { COPIES };
        let mut sites = vec![0; self.procedures.len()];
        // A turn by itself repeats the calls of its loop, and runs only beside an error or an edit.
        let callers = self
            .used
            .iter()
            .map(|&id| self.procedure(id))
            .filter(|it| !matches!(it.origin, Origin::Turn(_)));
        for callee in callers.flat_map(|caller| caller.body.callees()) {
            sites[callee.index()] += 1;
        }
        let mut sizes = vec![0; self.procedures.len()];
        for id in super::inline::callees_first(&self.procedures) {
            let procedure = &mut self.procedures[id.index()];
            let size = procedure.body.size()
                + procedure
                    .body
                    .callees()
                    .iter()
                    .map(|callee| sizes[callee.index()])
                    .sum::<usize>();
            let is_cheap = size <= SMALL || size * sites[id.index()].max(1) <= copies;
            procedure.inlined = !procedure.needs_a_call()
                && is_cheap
                && !matches!(procedure.origin, Origin::Turn(_));
            sizes[id.index()] = if procedure.inlined { size } else { 0 };
        }
    }
}
