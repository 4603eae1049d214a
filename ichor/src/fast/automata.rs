//! Automata to steps: the first few states as branches, and the rest by table.

use super::Step;
use super::patterns::class;
use crate::tables::lexer::row;
use ichor_ir::{CharSet, Count};
use ichor_runtime::internal::lexer::Dfa;
use indexmap::IndexMap;

/// The most states, each counted as often as it is reached, that are written out from one start.
const MAX_WRITTEN_STATES: usize = 16;

/// The characters that lead from `state` to each live state.
pub(super) fn transitions(dfa: &Dfa, state: u16) -> IndexMap<u16, CharSet> {
    let ascii = (0..128u8)
        .map(|byte| (char::from(byte), char::from(byte), u16::from(dfa.ascii[usize::from(byte)])));
    let ends =
        dfa.wide.iter().skip(1).filter_map(|next| ('\0'..next.0).next_back()).chain([char::MAX]);
    let wide = dfa.wide.iter().zip(ends).map(|(&(low, class), high)| (low, high, class));
    let (row, mut ranges) = (row(dfa, state), IndexMap::<u16, Vec<_>>::new());
    for (low, high, class) in ascii.chain(wide) {
        let next = row[usize::from(class)];
        if next != Dfa::DEAD {
            ranges.entry(next).or_default().push((low, high));
        }
    }
    ranges.into_iter().map(|(next, ranges)| (next, CharSet::from_ranges(ranges))).collect()
}

/// Writes out the longest match of an automaton.
pub(super) struct Unroller<'a> {
    pub dfa: &'a Dfa,
    /// What to do on ending with a value.
    pub accept: &'a dyn Fn(u16) -> Step,
    /// What goes on by table from a state.
    pub by_table: &'a dyn Fn(u16) -> Step,
}

impl Unroller<'_> {
    /// The longest match from `state`, as deep as the budget allows on every path.
    pub fn from(&self, state: u16) -> Step {
        let (mut frontier, mut written, mut depth) = (vec![state], 0, 0);
        while !frontier.is_empty() && (depth == 0 || written + frontier.len() <= MAX_WRITTEN_STATES)
        {
            (written, depth) = (written + frontier.len(), depth + 1);
            let successors = |&state: &u16| {
                let mut next: Vec<_> = row(self.dfa, state)
                    .iter()
                    .copied()
                    .filter(|&next| next != state && next != Dfa::DEAD)
                    .collect();
                next.sort_unstable();
                next.dedup();
                next
            };
            frontier = frontier.iter().flat_map(successors).collect();
        }
        self.write(state, depth)
    }

    fn write(&self, state: u16, depth: usize) -> Step {
        if depth == 0 && self.dfa.run_of[usize::from(state)] != Dfa::LAST {
            return (self.by_table)(state);
        }
        let mut moves = transitions(self.dfa, state);
        let stay = moves.shift_remove(&state).map(|set| Step::repeat(class(&set), Count::STAR));
        let go_on = moves
            .iter()
            .map(|(&next, set)| Step::sequence([class(set), self.write(next, depth - 1)]));
        let value = self.dfa.accepts[usize::from(state)];
        let end_here = (value != Dfa::NO_ACCEPT).then(|| (self.accept)(value));
        Step::sequence(stay.into_iter().chain([Step::attempt(go_on.chain(end_here))]))
    }
}
