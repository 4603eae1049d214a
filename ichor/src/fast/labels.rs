//! Lets alternatives share a first child that each labels in its own way.
//!
//! In `item:e "," item:e -> pair | e -> _`, the two calls of `e` differ in their labels, so `factor`
//! would not see a common prefix. The `Close` of each alternative can give the label as well.

use super::inline::SMALL_PATTERN;
use super::{Origin, Planner, Step};
use ichor_runtime::internal::plan::NameId;

/// How many alternatives on either side are looked at for one that begins alike.
const NEIGHBOURS: usize = 16;

/// An alternative whose first child is a rule's node, with that child's label moved to its `Close`.
struct Deferred {
    steps: Vec<Step>,
    /// How many of `steps` lead up to the child and make it.
    prefix: usize,
    label: NameId,
}

impl Planner<'_> {
    pub(super) fn defer_labels(&mut self) {
        for index in 0..self.procedures.len() {
            let Step::Node { solid, label, body } = &self.procedures[index].body else { continue };
            let [Step::Attempt(heads), tails @ ..] = body.items() else { continue };
            let deferred: Vec<_> = heads.iter().map(|head| self.deferred(head)).collect();
            let head = |(index, head): (usize, &Step)| {
                let Some(own) = &deferred[index] else { return head.clone() };
                let near =
                    deferred.iter().take(index + NEIGHBOURS).skip(index.saturating_sub(NEIGHBOURS));
                let differs_only_in_label = |other: &Deferred| {
                    other.label != own.label
                        && other.steps[..other.prefix] == own.steps[..own.prefix]
                };
                match near.flatten().any(differs_only_in_label) {
                    true => Step::sequence(own.steps.iter().cloned()),
                    false => head.clone(),
                }
            };
            let heads = Step::attempt(heads.iter().enumerate().map(head));
            let body = Box::new(Step::sequence([heads].into_iter().chain(tails.iter().cloned())));
            self.procedures[index].body = Step::Node { solid: *solid, label: *label, body };
        }
    }

    fn deferred(&self, alternative: &Step) -> Option<Deferred> {
        let mut steps = self.inlined(alternative, SMALL_PATTERN).items().to_vec();
        let child = steps.iter().position(|step| step.any(&mut |it| self.may_capture(it)))?;
        let (unlabelled, label) = self.unlabelled(&steps[child])?;
        steps[child] = unlabelled;
        let close = steps.iter_mut().find(|step| matches!(step, Step::Close { .. }))?;
        let Step::Close { first_label, .. } = close else { return None };
        *first_label = label;
        Some(Deferred { steps, prefix: child + 1, label })
    }

    fn may_capture(&self, step: &Step) -> bool {
        match step {
            Step::Call { procedure, .. } => !matches!(
                self.procedures[procedure.index()].origin,
                Origin::Pattern(_) | Origin::Trivia
            ),
            _ => step.makes_a_record(),
        }
    }

    /// If `step` is a call of a visible rule, or a choice of such calls with one label: the step
    /// without that label, and the label.
    fn unlabelled(&self, step: &Step) -> Option<(Step, NameId)> {
        match step {
            &Step::Call { procedure, bound, label } => {
                let Origin::Rule(rule) = self.procedures[procedure.index()].origin else {
                    return None;
                };
                let call = Step::Call { procedure, bound, label: NameId::NONE };
                (!self.model.rule(rule).hidden).then_some((call, label))
            }
            Step::Attempt(alternatives) => {
                let (calls, labels): (Vec<_>, Vec<_>) =
                    alternatives.iter().map(|it| self.unlabelled(it)).collect::<Option<_>>()?;
                let label = *labels.first()?;
                labels.iter().all(|&it| it == label).then(|| (Step::attempt(calls), label))
            }
            _ => None,
        }
    }
}
