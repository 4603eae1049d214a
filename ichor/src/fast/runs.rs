//! Finds the bytes that a loop can skip in bulk.

use super::facts::FactTable;
use super::{Origin, Planner, RunLength, Set, Step, Test};
use ichor_ir::Count;

/// How many steps at the start of a token are searched for its first run.
const LEADING_ITEMS: usize = 8;

/// The bytes among `next` whose runs are just what repeating `turn` would take, with no effect.
pub(super) fn run_of(facts: &FactTable, turn: &Step, next: Set) -> Set {
    let (bytes, leads) = (whole_turns(facts, turn.items(), next), Set::lead_bytes());
    // The source is UTF-8, so if every wide character is a turn, their bytes need no decoding.
    if leads.within(&bytes) {
        bytes.or(&Set::bytes(0x80..=0xff))
    } else {
        bytes.and(&Set::bytes(0..0x80))
    }
}

/// The look-aheads among `next` on which `steps` surely take one character, or one run of them.
fn whole_turns(facts: &FactTable, steps: &[Step], next: Set) -> Set {
    let none = Set::none(Set::BYTES);
    match steps {
        [Step::Advance] => next.and(&Set::bytes(0..0x80)),
        [Step::Wide(None)] => next.and(&Set::lead_bytes()),
        [test @ (Step::Test(Test::Next(_)) | Step::Peek { .. }), rest @ ..] => {
            // A look-ahead that may succeed could set a slot, so only those that go unread count.
            let passes = match test {
                Step::Peek { wanted: true, .. } => none,
                _ => facts.of(test, Set::BYTES).sure,
            };
            whole_turns(facts, rest, next.and(&passes))
        }
        [Step::Progress(body)] => whole_turns(facts, body.items(), next),
        [Step::Attempt(alternatives)] => {
            let (mut left, mut found) = (next, none);
            for alternative in alternatives {
                found = found.or(&whole_turns(facts, alternative.items(), left.clone()));
                left = left.without(&facts.of(alternative, Set::BYTES).viable());
            }
            found
        }
        // An inner loop takes its whole run at once, so all of that must be skipped or none.
        [Step::Loop(count, turn)] if count.min <= 1 && count.max.is_none() => {
            let inner = whole_turns(facts, turn.items(), next);
            let is_whole = facts.of(turn, Set::BYTES).viable().within(&inner);
            let leads = Set::lead_bytes();
            if is_whole && (leads.within(&inner) || !leads.meets(&inner)) { inner } else { none }
        }
        _ => none,
    }
}

/// A dispatched token in which each run of a set that it has run over before is scanned as a long one.
///
/// A number's whole part is mostly short, while its fraction is often as long as a float has digits.
pub(super) fn lengthen_later_runs(token: &Step) -> Step {
    fn lengthen(step: &Step, earlier: &[Step]) -> Step {
        match step {
            Step::Run(set, RunLength::Medium)
                if earlier.iter().any(|it| it.any(&mut |it| it == step)) =>
            {
                Step::Run(set.clone(), RunLength::Long)
            }
            _ => step.map(|inner| lengthen(inner, earlier)),
        }
    }
    let items = token.items();
    Step::sequence(
        (0..items.len()).map(|index| lengthen(&items[index], &items[..index.min(LEADING_ITEMS)])),
    )
}

impl Planner<'_> {
    /// The bytes of the widest token that is a *field*: any text up to the next of a few separators.
    pub(super) fn field_bytes(&self) -> Option<Set> {
        let patterns = self.procedures.iter().filter(|it| matches!(it.origin, Origin::Pattern(_)));
        let runs = patterns.filter_map(|pattern| {
            let Step::Loop(Count { min: 0 | 1, max: None }, turn) = &pattern.body else {
                return None;
            };
            let run = run_of(&self.facts, turn, Set::all(Set::BYTES));
            self.facts.of(turn, Set::BYTES).viable().within(&run).then_some(run)
        });
        // A run has all bytes outside ASCII or none, so these have all, and most of the others.
        runs.filter(|run| run.count() > 0x80 + 0x40).max_by_key(Set::count)
    }
}
