//! What one look-ahead says about a step.

use super::{Procedure, ProcedureId, Set, Step, Test};
use ichor_toolkit::Fixpoint;

/// What a step does on each look-ahead.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Facts {
    /// Where it may succeed and take something.
    pub first: Set,
    /// Where it may succeed and take nothing.
    pub empty: Set,
    /// Where it is sure to succeed.
    pub sure: Set,
    /// Whether it may close a node before it has taken anything.
    pub may_start_empty: bool,
}

impl Facts {
    fn failing(size: usize) -> Self {
        Self {
            first: Set::none(size),
            empty: Set::none(size),
            sure: Set::none(size),
            may_start_empty: false,
        }
    }

    fn test(empty: Set, sure: Set) -> Self {
        Self { first: Set::none(empty.size()), empty, sure, may_start_empty: false }
    }

    /// Where it may succeed at all.
    pub fn viable(&self) -> Set {
        self.first.clone().or(&self.empty)
    }

    /// Where this step may succeed and be followed by something that is viable on `follow`.
    pub fn viable_before(&self, follow: &Set) -> Set {
        self.empty.clone().and(follow).or(&self.first)
    }

    fn or(self, other: &Self) -> Self {
        let (first, empty, sure) =
            (self.first.or(&other.first), self.empty.or(&other.empty), self.sure.or(&other.sure));
        Self { first, empty, sure, may_start_empty: self.may_start_empty || other.may_start_empty }
    }

    fn then(self, next: &Self) -> Self {
        Self {
            may_start_empty: self.may_start_empty
                || (next.may_start_empty && !self.empty.is_empty()),
            sure: if next.sure.is_all() {
                self.sure
            } else {
                self.sure.and(&next.sure).without(&self.first)
            },
            first: self.empty.clone().and(&next.first).or(&self.first),
            empty: self.empty.and(&next.empty),
        }
    }
}

/// The facts of every procedure, from which those of any step follow.
#[derive(Default)]
pub(super) struct FactTable(Vec<Facts>);

impl FactTable {
    /// Adds the procedures that the table does not have yet. Older ones must not call them.
    pub fn extend(&mut self, procedures: &[Procedure]) {
        let known = self.0.len();
        let new = || (known..procedures.len()).rev().map(ProcedureId::new);
        self.0.extend(
            procedures[known..].iter().map(|procedure| Facts::failing(procedure.look_aheads)),
        );
        let mut callers = vec![Vec::new(); procedures.len()];
        for caller in new() {
            for callee in procedures[caller.index()].body.callees() {
                callers[callee.index()].push(caller);
            }
        }
        // `sure` shrinks as `first` grows, so it is found only once the rest is settled.
        for with_sure in [false, true] {
            Fixpoint::worklist(new(), |id, due| {
                let procedure = &procedures[id.index()];
                let mut facts = self.of(&procedure.body, procedure.look_aheads);
                if !with_sure {
                    facts.sure = Set::none(procedure.look_aheads);
                }
                if facts != self.0[id.index()] {
                    self.0[id.index()] = facts;
                    callers[id.index()].iter().for_each(|&caller| due.push(caller));
                }
            });
        }
    }

    pub fn procedure(&self, id: ProcedureId) -> &Facts {
        &self.0[id.index()]
    }

    pub fn of_sequence(&self, steps: &[Step], size: usize) -> Facts {
        let Some((first, rest)) = steps.split_first() else {
            return Facts::test(Set::all(size), Set::all(size));
        };
        let mut facts = self.of(first, size);
        for step in rest {
            if facts.empty.is_empty() && facts.sure.is_empty() {
                break;
            }
            facts = facts.then(&self.of(step, size));
        }
        facts
    }

    /// The facts of a step among `size` look-aheads. `Break` counts as a failure, so that the facts
    /// of a loop's body are those of a turn.
    pub fn of(&self, step: &Step, size: usize) -> Facts {
        let (all, none) = (|| Set::all(size), || Set::none(size));
        let taking = |first, sure| Facts { first, empty: none(), sure, may_start_empty: false };
        match step {
            Step::Sequence(steps) => self.of_sequence(steps, size),
            Step::Attempt(steps) => steps
                .iter()
                .fold(Facts::failing(size), |facts, step| facts.or(&self.of(step, size))),
            Step::Break => Facts::failing(size),
            Step::Loop(count, body) => {
                let turn = self.of(body, size);
                match count.min {
                    0 => Facts { empty: all(), sure: all(), ..turn },
                    1 => turn,
                    _ => turn.clone().then(&turn),
                }
            }
            Step::Peek { wanted, body } => {
                let body = self.of(body, size);
                if *wanted {
                    Facts::test(body.viable(), body.sure)
                } else {
                    Facts::test(all(), body.viable().complement())
                }
            }
            Step::Call { procedure, .. } => self.procedure(*procedure).clone(),
            Step::Test(Test::Next(set)) => Facts::test(set.clone(), set.clone()),
            Step::Test(_) | Step::Contextual(_) => Facts::test(all(), none()),
            Step::Advance | Step::Wide(None) => taking(all(), all()),
            Step::Text(_) | Step::Wide(Some(_)) | Step::Contest(_) => taking(all(), none()),
            Step::Run(set, _) => {
                Facts { empty: set.clone().complement(), ..taking(set.clone(), all()) }
            }
            Step::Longest(..)
            | Step::RegularToken(..)
            | Step::Recall(_)
            | Step::Inherited(_)
            | Step::Remembered(_)
            | Step::NativeText(_)
            | Step::Switch(..)
            | Step::NodeRun { .. }
            | Step::If(..)
            | Step::RunPast(..) => Facts { empty: all(), ..taking(all(), none()) },
            Step::Native(..) => {
                Facts { empty: all(), may_start_empty: true, ..taking(all(), none()) }
            }
            Step::Progress(body) => {
                let body = self.of(body, size);
                taking(body.first, body.sure.without(&body.empty))
            }
            Step::Slots(_, body)
            | Step::Remember(_, body)
            | Step::RememberAs(_, body)
            | Step::Forget(body)
            | Step::Node { body, .. }
            | Step::Leaf(_, body) => self.of(body, size),
            Step::Adjacent(body) | Step::Indent(body) | Step::Refine { body, .. } => {
                Facts { sure: none(), ..self.of(body, size) }
            }
            Step::Close { .. } | Step::CloseFlat { .. } => {
                Facts { may_start_empty: true, ..Facts::test(all(), all()) }
            }
            Step::Accept(_)
            | Step::EndTurn(_)
            | Step::EndToken
            | Step::TokenLeaf(_)
            | Step::Edge { .. } => Facts::test(all(), all()),
        }
    }
}
