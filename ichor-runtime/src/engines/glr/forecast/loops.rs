//! Tells a stack that has left a non-greedy loop from one that is still in it.
//!
//! In `('(' .*? ')')*`, one stack ends a turn at each `)`, and another reads on. At the next `(` the
//! first is in the loop again, and the two have the same states. The turn of the second is still
//! open, so it can be compared only where the tables show what it will become.

use super::stacks::{NONE, Stacks, Vertex};
use crate::engines::glr::leftmost::{Extent, Readings};
use crate::engines::lr::{NonterminalId, Production, StateId};
use crate::plan::glr::Turn;
use alloc::vec::Vec;

impl Stacks<'_> {
    /// Whether the stack under `top` has left a non-greedy loop of single tokens, `shorter`, which
    /// another stack has read on to `longer`.
    pub(super) fn has_exited_loop(&self, top: u32, shorter: u32, longer: u32) -> bool {
        let turn = self.vertex(longer);
        if turn.production().0 == NONE || self.preference(longer).turn != Turn::NonGreedy {
            return false;
        }
        let Production { nonterminal, length, .. } = *self.tables.production(turn.production());
        let is_one_token =
            |last: Vertex| match self.tables.productions.get(last.production().index()) {
                Some(production) => self.tables.is_one_terminal(production.nonterminal),
                None => last.is_token(),
            };
        length == 2
            && is_one_token(self.vertex(turn.previous))
            && self
                .symbols_above(top, shorter)
                .last()
                .is_some_and(|it| self.follows(it, nonterminal))
    }

    /// Whether the stack under `top` wins with the turn that it has open after the spine `shorter`,
    /// over a stack whose spine is `longer`. `None` if that depends on what follows.
    pub(super) fn next_turn_wins(&mut self, top: u32, shorter: u32, longer: u32) -> Option<bool> {
        (!self.tables.glr.parents.is_empty()).then_some(())?;
        // The turn that `longer` has taken after all those of `shorter`.
        let mut turn = longer;
        loop {
            self.work.steps += 1;
            turn = self.decided(turn).filter(|&it| self.preference(it).turn != Turn::No)?;
            match self.children(turn).last()? {
                first if first == shorter => break,
                first => turn = first,
            }
        }
        self.open_turn_wins(&Vec::from_iter(self.symbols_above(top, shorter)), turn)
    }

    /// The symbols of a stack from `top` down to before `lowest`.
    fn symbols_above(&self, top: u32, lowest: u32) -> impl Iterator<Item = u32> {
        core::iter::successors(Some(top), |&it| Some(self.vertex(it).below))
            .take_while(move |&it| it != lowest)
    }

    /// The item that a symbol in `state` must become a part of. See `Extras::parents`.
    fn parent(&self, state: StateId) -> Option<(NonterminalId, u32)> {
        let all = &self.tables.glr.parents;
        all.binary_search_by_key(&state, |it| it.0).ok().map(|index| (all[index].1, all[index].2))
    }

    /// Whether `symbol`, which stands on a `spine`, can be no part of a further turn of that.
    fn follows(&self, symbol: u32, spine: NonterminalId) -> bool {
        let (symbol, mut steps) = (self.vertex(symbol), 0..self.tables.nonterminals.len());
        let mut parent = self.parent(symbol.state);
        while let Some((first, 1)) = parent.filter(|_| steps.next().is_some()) {
            parent = self.parent(self.tables.goto(self.vertex(symbol.below).state, first));
        }
        parent.is_some_and(|item| item.1 > 1 && item != (spine, 2))
    }

    /// Whether the symbols `open`, the last first, become a turn that wins over the whole `turn` that
    /// begins where they do. The search goes down the derivation of `turn` to where the two differ.
    fn open_turn_wins(&mut self, open: &[u32], turn: u32) -> Option<bool> {
        let (mut open, mut whole) = (open.iter().rev().copied().peekable(), turn);
        loop {
            self.work.steps += 1;
            let own = *open.peek()?;
            let below = self.vertex(own).below;
            let rival = self.children(whole).find(|&it| self.vertex(it).below == below)?;
            if rival == own {
                open.next();
                continue;
            }
            let state = self.vertex(rival).state;
            self.parent(state)?;
            if state == self.vertex(own).state {
                let is_longer = self.end(own) > self.end(rival);
                let wins = match (self.decided(own), self.decided(rival)) {
                    (Some(own), Some(rival)) => {
                        let extent = if is_longer { Extent::Whole } else { Extent::MayGoOn };
                        self.prefers([own, rival], extent)
                    }
                    // `rival` was on the stack before the conflict, so `own` is more turns of it.
                    (Some(own), None) => Some(self.preference(own).turn == Turn::Greedy),
                    _ => None,
                };
                if wins.is_some() || is_longer {
                    return wins;
                }
            }
            whole = self.decided(rival)?;
        }
    }
}
