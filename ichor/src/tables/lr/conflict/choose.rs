//! Chooses the input that shows a cause of conflict best.

use super::causes::{Cause, Conflict};
use super::example::Reading;
use super::search::{Move, Position, STEPS, Search, Side};
use ichor_runtime::internal::lr::StateId;
use ichor_runtime::internal::plan::TokenKind;

/// A reading for each side of a conflict.
pub(super) struct Example {
    pub readings: [Reading; 2],
    pub is_one_input: bool,
}

impl Search<'_> {
    /// The conflict of `cause` with the shortest ambiguous input, or else its first.
    pub fn best_example(&mut self, cause: &Cause) -> (Conflict, Option<Example>) {
        let first = cause.samples[0];
        let Some(example) = self.one_input(first, &[], &[first.terminal], STEPS) else {
            return (first, self.two_inputs(first));
        };
        let mut found = vec![(first, example)];
        for &other in &cause.samples[1..] {
            let example = self.one_input(other, &[], &[other.terminal], STEPS / 10);
            found.extend(example.map(|example| (other, example)));
        }
        let best = found.into_iter().min_by_key(|entry| entry.1.readings[0].terminals.len());
        best.map_or((first, None), |(conflict, example)| (conflict, Some(example)))
    }

    /// An input with both readings, which begins as that of `like` does and goes on with `input`.
    fn one_input(
        &mut self,
        conflict: Conflict,
        like: &[Move],
        input: &[usize],
        steps: usize,
    ) -> Option<Example> {
        let (mut apart, stack) = beginning(conflict, like);
        let start = Position::new(&stack, input, &conflict.sides(self.automaton));
        let (more, together) = self.ambiguity(start, steps)?;
        apart.extend(more);
        let read =
            |parser| Reading::new(&self.automaton.items, &self.shortest, &apart, &together, parser);
        Some(Example { readings: [read(0)?, read(1)?], is_one_input: true })
    }

    /// An input for each side, the same up to the conflict if that can be done. If one of them
    /// turns out to have both readings, then just that one.
    fn two_inputs(&mut self, conflict: Conflict) -> Option<Example> {
        let sides = conflict.sides(self.automaton);
        let mut moves = [self.after(conflict, &[], sides[0])?, Vec::new()];
        match self.after(conflict, &moves[0], sides[1]) {
            Some(second) => moves[1] = second,
            None => {
                moves[1] = self.after(conflict, &[], sides[1])?;
                if let Some(first) = self.after(conflict, &moves[1], sides[0]) {
                    moves[0] = first;
                }
            }
        }
        let read = |moves| Reading::new(&self.automaton.items, &self.shortest, &[], moves, 0);
        let readings = [read(&moves[0])?, read(&moves[1])?];
        let ambiguous = readings.iter().zip(&moves).find_map(|(reading, moves)| {
            let input = [&reading.terminals[reading.at..], &[TokenKind::END.index()]].concat();
            self.one_input(conflict, moves, &input, STEPS / 10)
        });
        ambiguous.or(Some(Example { readings, is_one_input: false }))
    }

    /// The moves of an input that takes `side`, and that begins as that of `like` does.
    fn after(&mut self, conflict: Conflict, like: &[Move], side: Side) -> Option<Vec<Move>> {
        let (mut moves, stack) = beginning(conflict, like);
        let start = Position::new(&stack, &[conflict.terminal], &[side]);
        moves.extend(self.finish(start)?);
        Some(moves)
    }
}

/// The moves of `like` that make its input up to `conflict`, and the stack that they make.
fn beginning(conflict: Conflict, like: &[Move]) -> (Vec<Move>, Vec<StateId>) {
    let (mut moves, mut stack) = (Vec::new(), vec![conflict.state]);
    for &step in like {
        if let Move::Prepend(below, _) = step {
            moves.push(step);
            stack.insert(0, below);
        }
    }
    (moves, stack)
}
