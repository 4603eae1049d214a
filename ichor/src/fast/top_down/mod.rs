//! Runs a context-free grammar without a lexer from the top down, on the fast path of `peg`.
//!
//! A standard's grammar has unordered alternatives and repetitions that give back, and of several
//! trees `glr` picks one. Trying alternatives in order and repeating greedily finds that same tree
//! nearly always. This module works out where it does not, and puts a look-ahead there:
//!
//! - Where another alternative could lead to a tree that is picked first, an alternative is *barred*
//!   on the text that shows it. So whatever the fast path accepts, it gives the picked tree.
//! - Where an alternative can match although only a later one leads on, it is *rejected* on the text
//!   that follows. That only keeps the fast path from failing on valid input, which the engine
//!   would then have to parse.
//!
//! `grammar` is the form that the analysis reads, and `threads` are derivations under way in it.
//! `rivals` follows two alternatives side by side, `guards` makes automata of what it finds, and
//! `steps` writes the result. A grammar with left recursion or look-ahead of its own gets no plan,
//! nor does one whose analysis passes [`MAX_WORK`].

mod grammar;
mod guards;
mod rivals;
mod steps;
#[cfg(test)]
mod tests;
mod threads;

use super::{Planner, ProcedureId};
use crate::tables::lr;
use grammar::Grammar;
use threads::Walker;

/// The most moves of threads that the analysis of one grammar may make.
const MAX_WORK: usize = 400_000;

/// The analysis has passed a limit.
struct TooHard;

impl Planner<'_> {
    /// Adds procedures for the root and all that it reaches, if the grammar allows, and gives
    /// the root's.
    pub(super) fn add_top_down(&mut self) -> Option<ProcedureId> {
        let nested = lr::lower(self.model, &mut Vec::new())?;
        let grammar = Grammar::new(&nested)?;
        let mut walker = Walker::new(&grammar);
        rivals::find_self_delimiting(&mut walker).ok()?;
        let guards = grammar.unit_ids().map(|unit| guards::of(&mut walker, unit));
        let guards = guards.collect::<Result<Vec<_>, TooHard>>().ok()?;
        Some(steps::write(self, &grammar, &nested.alphabet, &guards))
    }
}
