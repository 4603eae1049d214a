//! Writes small procedures into their callers, where runs and common prefixes can be seen.

use super::{Backend, Origin, Planner, Procedure, ProcedureId, Step};
use ichor_runtime::internal::plan::NameId;
use ichor_toolkit::Graph;

/// The size of a pattern such as a class, a short string or a run.
pub(super) const SMALL_PATTERN: usize = 16;
/// On the VM a call costs several instructions, and nobody has to read or compile the code.
const VM_PROCEDURE: usize = 200;
/// In a grammar of more calls than this, copies of that size would add up to too much.
const VM_CALLS: usize = 4000;
/// How many calls may go by without a look at the stack.
const UNCHECKED_CALLS: usize = 16;

/// The calls whose callee is `wanted`.
pub(super) fn call_graph(
    procedures: &[Procedure],
    wanted: fn(&Procedure) -> bool,
) -> Graph<ProcedureId> {
    let mut calls = Graph::new();
    for (caller, procedure) in (0..).map(ProcedureId).zip(procedures) {
        calls.add_node(caller);
        let callees = procedure
            .body
            .callees()
            .into_iter()
            .filter(|callee| wanted(&procedures[callee.index()]));
        callees.for_each(|callee| calls.add_edge(caller, callee));
    }
    calls
}

/// Every procedure, after those that it calls and that do not check the stack.
pub(super) fn callees_first(procedures: &[Procedure]) -> Vec<ProcedureId> {
    call_graph(procedures, |callee| !callee.checks_stack).components().concat()
}

impl Planner<'_> {
    /// Inlines bottom-up, and marks the procedures that must look at the stack.
    pub(super) fn inline(&mut self, backend: Backend) {
        for id in call_graph(&self.procedures, |_| true).cyclic_components().into_iter().flatten() {
            let procedure = &mut self.procedures[id.index()];
            procedure.checks_stack = match procedure.origin {
                Origin::Rule(rule) => self.model.rule(rule).nests,
                _ => true,
            };
        }
        let calls: usize =
            self.procedures.iter().map(|procedure| procedure.body.callees().len()).sum();
        let limit =
            if backend == Backend::Vm && calls <= VM_CALLS { VM_PROCEDURE } else { SMALL_PATTERN };
        let mut heights = vec![0; self.procedures.len()];
        for id in callees_first(&self.procedures) {
            let body = self.inline_calls(&self.procedures[id.index()].body, limit, backend);
            let height =
                body.callees().iter().map(|callee| heights[callee.index()] + 1).max().unwrap_or(0);
            let procedure = &mut self.procedures[id.index()];
            procedure.body = body;
            procedure.checks_stack |= height >= UNCHECKED_CALLS;
            heights[id.index()] = if procedure.checks_stack { 0 } else { height };
        }
    }

    /// `step` with the small patterns that it calls written out, a few calls deep.
    pub(super) fn inlined(&self, step: &Step, limit: usize) -> Step {
        (0..3).fold(step.clone(), |step, _| self.inline_calls(&step, limit, Backend::Rust))
    }

    fn inline_calls(&self, step: &Step, limit: usize, backend: Backend) -> Step {
        let Step::Call { procedure, label, .. } = step else {
            return step.map(|inner| self.inline_calls(inner, limit, backend));
        };
        let callee = &self.procedures[procedure.index()];
        // In generated code, a rule or the trivia keep a function of their own, for the reader.
        let keeps_name = backend == Backend::Rust
            && matches!(
                (&callee.body, callee.origin),
                (Step::Node { .. }, _) | (_, Origin::Trivia)
            );
        if keeps_name || callee.needs_a_call() || callee.takes_bound || !callee.body.fits(limit) {
            return step.clone();
        }
        match callee.body.clone() {
            Step::Node { solid, body, .. } if *label != NameId::NONE => {
                Step::Node { solid, label: *label, body }
            }
            body => body,
        }
    }
}
