//! The fast path of `lr`, and of `glr` as far as a [`Guide`] settles its conflicts. It builds the tree
//! as it goes.

mod actions;
pub(crate) mod cache;
mod driver;
mod reshape;
mod shifts;
mod stack;
mod tokens;
mod transitions;

pub(crate) use driver::{Conflict, Decision, Guide, Unknown, run_guided};
pub use driver::{Memory, run_by_tables};
pub use stack::{Stack, Symbol};
pub(crate) use tokens::Tokens;
pub(crate) use transitions::{Choice, ConflictId};

use super::{StateId, Tables};
use crate::fast::{Entry, FallBack, List, Machine, Outcome};
use alloc::vec::Vec;

/// Matches `entry`. `drive` parses on from a state, and gives `None` unless it accepts.
///
/// Each symbol that `drive` pushes may stand for as many as `states` states.
#[inline(always)]
pub fn run<const BUILD: bool>(
    tables: &Tables,
    m: &mut Machine,
    entry: Entry,
    states: usize,
    drive: impl FnMut(&mut Machine, &mut Stack<BUILD>, StateId) -> Option<()>,
) -> Outcome {
    let mut stack = Stack::new(m, states, Vec::with_capacity(32));
    run_on(tables, m, entry, &mut stack, drive)
}

/// [`run`] on a given stack, which is empty.
#[inline(always)]
fn run_on<const BUILD: bool>(
    tables: &Tables,
    m: &mut Machine,
    entry: Entry,
    stack: &mut Stack<BUILD>,
    mut drive: impl FnMut(&mut Machine, &mut Stack<BUILD>, StateId) -> Option<()>,
) -> Outcome {
    let start = match entry {
        Entry::Whole(rule) | Entry::Prefix(rule) => tables.start(rule),
        Entry::List(List::Symbol { top, below }) => stack.resume_list(m, top, below),
        Entry::List(List::Repetition(..)) => None,
    };
    let mut state = start.ok_or_else(|| m.give_up(FallBack::Unsupported, 0))?;
    let mut may_end_early = matches!(entry, Entry::Prefix(_));
    while drive(m, stack, state).is_none() {
        let stuck = stack.take_stuck(tables, m).filter(|_| may_end_early);
        // No token is shifted unless it fits, so this is as far as the rule can go.
        (state, may_end_early) = (stuck.ok_or(m.last_end())?, false);
        m.end_input();
    }
    Ok(m.last_end())
}
