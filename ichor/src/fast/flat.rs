//! Finds the nodes that hold one token or nothing. Their records are written whole, with no look
//! at the tree so far.

use super::{FastPlan, Input, Step};
use ichor_runtime::internal::fast::Tag;
use ichor_runtime::internal::plan::NameId;

impl FastPlan {
    /// `step` with `CloseFlat` wherever that will do.
    pub(super) fn flatten(&self, step: &Step) -> Step {
        match step.map(|inner| self.flatten(inner)) {
            Step::Node { solid: true, label, body } => {
                let body = without_idle_closes(&self.flatten_opening(&body));
                Step::Node { solid: true, label, body: Box::new(body) }
            }
            step => step,
        }
    }

    /// `step` is the first of its node to take anything.
    fn flatten_opening(&self, step: &Step) -> Step {
        if let Step::Switch(..) | Step::Attempt(_) = step {
            return step.map(|branch| self.flatten_opening(branch));
        }
        let (tests, _) = step.split_tests();
        let (tests, rest) = step.items().split_at(tests.len());
        let mut done = tests.to_vec();
        let close = rest.iter().enumerate().find_map(|(index, step)| match step {
            Step::Close { tag, .. } => Some((index, *tag)),
            _ => None,
        });
        if let Some((index, tag)) = close.filter(|close| close.1 != Tag::TRANSPARENT)
            && let Some((text, leaf)) = self.flat_text(&rest[..index])
        {
            done.extend([text, Step::CloseFlat { tag, leaf }]);
            done.extend_from_slice(&rest[index + 1..]);
        } else if let [first @ (Step::Switch(..) | Step::Attempt(_)), after @ ..] = rest {
            done.push(self.flatten_opening(first));
            done.extend_from_slice(after);
        } else {
            return step.clone();
        }
        Step::sequence(done)
    }

    /// If `steps` make no record, or one leaf of all their text: the steps without it, and its tag.
    fn flat_text(&self, steps: &[Step]) -> Option<(Step, Option<Tag>)> {
        let (text, leaf, after) = match steps {
            [Step::TokenLeaf(tag), Step::Advance] => return Some((Step::Advance, Some(*tag))),
            [Step::Leaf(tag, text), after @ ..] => (Some(&**text), Some(*tag), after),
            _ => (None, None, steps),
        };
        let holds = |steps: &[Step], mut test: &dyn Fn(&Step) -> bool| {
            steps.iter().any(|step| step.any(&mut test))
        };
        let is_whole = match (after, &self.input) {
            _ if leaf.is_none() => true,
            ([Step::EndToken, trivia @ ..], Input::Bytes { trivia: Some(_) }) => {
                !holds(trivia, &|step| *step == Step::EndToken)
            }
            _ => after.is_empty(),
        };
        (is_whole && !holds(after, &|step| self.makes_records(step)))
            .then(|| (Step::sequence(text.into_iter().chain(after).cloned()), leaf))
    }
}

/// The body of a solid node without its transparent closes, which have no empty child to move.
fn without_idle_closes(step: &Step) -> Step {
    match step {
        Step::Close { tag: Tag::TRANSPARENT, first_label: NameId::NONE } => Step::SUCCEED,
        Step::Node { .. } => step.clone(),
        _ => step.map(without_idle_closes),
    }
}
