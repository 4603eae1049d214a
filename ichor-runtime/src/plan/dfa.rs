//! Deterministic automata over characters, for the longest match.

use super::{ByteSet, Table};

/// An automaton over classes of characters, so that a Unicode property costs one column.
#[derive(Clone, Debug)]
pub struct Dfa {
    /// The class of each ASCII character.
    pub ascii: [u8; 128],
    /// For the other characters: where each range begins, and its class.
    pub wide: Table<(char, u16)>,
    /// How many classes there are.
    pub classes: u16,
    /// The next state, at `state * classes + class`.
    pub next: Table<u16>,
    /// By state: what it accepts with, or [`Self::NO_ACCEPT`].
    pub accepts: Table<u16>,
    /// By state: [`Self::NO_RUN`], [`Self::LAST`], or an index into `runs`.
    pub run_of: Table<u8>,
    /// Bytes on which a state stays as it is.
    pub runs: Table<ByteSet>,
}

/// What a walk through an automaton found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Walk {
    /// The value and the end of the longest match.
    pub accepted: Option<(u16, usize)>,
    /// How far the automaton read.
    pub reached: usize,
    /// Whether it would have stopped there whatever came next.
    pub is_final: bool,
}

impl Dfa {
    /// The state that nothing leaves.
    pub const DEAD: u16 = 0;
    /// The first state.
    pub const START: u16 = 1;
    /// In `accepts`: the state does not accept.
    pub const NO_ACCEPT: u16 = u16::MAX;
    /// In `run_of`: the state has no run.
    pub const NO_RUN: u8 = u8::MAX;
    /// In `run_of`: every step from the state is dead.
    pub const LAST: u8 = u8::MAX - 1;

    /// Reads from `at`, in `state`, until the automaton dies.
    #[inline(always)]
    pub fn walk(&self, mut state: u16, source: &str, mut at: usize) -> Walk {
        let (accepts, run_of, runs) = (&*self.accepts, &*self.run_of, &*self.runs);

        let (mut value, mut end) = (accepts[usize::from(state)], at);
        let mut is_final = false;
        while let Some(next) = self.step(state, source, at) {
            (state, at) = next;
            let run = run_of[usize::from(state)];
            if let Some(set) = runs.get(usize::from(run)) {
                at = set.skip_as_likely(source.as_bytes(), at);
            }
            let accept = accepts[usize::from(state)];
            if accept != Self::NO_ACCEPT {
                (value, end) = (accept, at);
            }
            if run == Self::LAST {
                is_final = true;
                break;
            }
        }
        Walk { accepted: (value != Self::NO_ACCEPT).then_some((value, end)), reached: at, is_final }
    }

    /// The state and offset after the character at `at`, unless the automaton dies there.
    #[inline(always)]
    pub(crate) fn step(&self, state: u16, source: &str, at: usize) -> Option<(u16, usize)> {
        let (class, after) = match self.ascii.get(usize::from(*source.as_bytes().get(at)?)) {
            Some(&class) => (u16::from(class), at + 1),
            None => self.wide_class(source, at)?,
        };
        let next = self.next[usize::from(state) * usize::from(self.classes) + usize::from(class)];
        (next != Self::DEAD).then_some((next, after))
    }

    #[inline(never)]
    fn wide_class(&self, source: &str, at: usize) -> Option<(u16, usize)> {
        let character = source.get(at..)?.chars().next()?;
        let range = self.wide.partition_point(|&(first, _)| first <= character).checked_sub(1)?;
        Some((self.wide[range].1, at + character.len_utf8()))
    }
}
