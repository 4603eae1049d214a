//! Reshapes dispatched loops, so that a turn takes fewer branches and less code.

use super::{RunLength, Set, Step, Test};
use ichor_ir::Count;

/// `step` with each of its loops tightened.
pub(super) fn tighten(step: &Step) -> Step {
    let step = step.map(tighten);
    let (mut rest, mut done) = (step.items(), Vec::new());
    while let Some(first) = rest.split_off_first() {
        if let [Step::Test(Test::Next(last)), Step::Advance, after @ ..] = rest
            && let Some(quoted) = end_with(first, last)
        {
            done.push(quoted);
            rest = after;
        } else {
            let step = rotate(&mut done, first).unwrap_or_else(|| first.clone());
            done.push(step);
        }
    }
    Step::sequence(done)
}

/// The body of a string and the byte that ends it as one loop, whose scan also finds that byte.
fn end_with(body: &Step, last: &Set) -> Option<Step> {
    let (run, escapes) = match body {
        Step::Run(run, RunLength::Long) => (run, &[][..]),
        Step::Loop(Count::STAR, turn) => match turn.items() {
            [Step::Run(run, RunLength::Long), Step::Switch(arms, otherwise)]
                if **otherwise == Step::Break =>
            {
                (run, &arms[..])
            }
            _ => return None,
        },
        _ => return None,
    };
    if run.meets(last) || escapes.iter().any(|(set, _)| set.meets(last)) {
        return None;
    }
    // Any other way out of the loop would have failed on what follows it.
    let escapes: Vec<_> =
        escapes.iter().map(|(set, step)| (set.clone(), without_break(step))).collect();
    let otherwise =
        if escapes.is_empty() { Step::FAIL } else { Step::Switch(escapes, Box::new(Step::FAIL)) };
    let scan = Step::RunPast(run.clone(), last.single()?.try_into().ok()?);
    Some(Step::Loop(Count::STAR, Box::new(Step::sequence([scan, otherwise]))))
}

fn without_break(step: &Step) -> Step {
    match step {
        Step::Break => Step::FAIL,
        Step::Loop(..) => step.clone(),
        _ => step.map(without_break),
    }
}

/// `item (separator item)*` with one copy of the item, which it takes from the end of `before`.
fn rotate(before: &mut Vec<Step>, list: &Step) -> Option<Step> {
    let Step::Loop(Count::STAR, turn) = list else { return None };
    let Step::Switch(arms, otherwise) = &**turn else { return None };
    let ([(first, turn)], Step::Break) = (&arms[..], &**otherwise) else { return None };
    let (turn, end) = match turn.items() {
        [turn @ .., end @ Step::EndTurn(_)] => (turn, Some(end)),
        turn => (turn, None),
    };
    let pairs = before.iter().rev().zip(turn.iter().rev());
    let shared = pairs.take_while(|(one, other)| one == other).count();
    let (separator, item) = turn.split_at(turn.len() - shared);
    if item.iter().all(|step| step.callees().is_empty()) {
        return None;
    }
    before.truncate(before.len() - shared);
    let more =
        Step::Switch(vec![(first.clone(), Step::sequence(separator.to_vec()))], otherwise.clone());
    Some(Step::Loop(
        Count::STAR,
        Box::new(Step::sequence(item.iter().chain(end).cloned().chain([more]))),
    ))
}
