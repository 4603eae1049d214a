//! Follows the stacks that have popped more symbols than a forecast knows of.
//!
//! A turn of a long list is forecast without what lies under that list, so that it holds anywhere. In
//! `items ","?`, one reading of each `,` ends the list. Such an *open* stack goes on from every state
//! that its nonterminal can lead to. If all of those fail, so would the real one.

use crate::engines::lr::{Action, NonterminalId, StateId, Tables};
use crate::plan::TokenKind;
use crate::system::maps::NumberMap;
use alloc::vec::Vec;

/// The most actions in one forecast.
const MAX_STEPS: usize = 1 << 12;
/// In place of the index of a vertex: what lies under the lowest known state of a stack.
const UNKNOWN: u32 = u32::MAX;

/// Nothing can be said without more of the real stack.
pub(super) struct Undecided;

#[derive(Default)]
pub(super) struct OpenStacks {
    /// A state, and the index of the vertex under it.
    vertices: Vec<(StateId, u32)>,
    /// The tops that have yet to act on the current token.
    tops: Vec<u32>,
    /// The state and the vertex under it of each top that the current token has had.
    seen: NumberMap<()>,
    steps: usize,
}

impl OpenStacks {
    pub fn is_empty(&self) -> bool {
        self.tops.is_empty()
    }

    /// Lets all open stacks act on `terminal`, with a new one for each of the `reduced` nonterminals.
    pub fn advance(
        &mut self,
        tables: &Tables,
        reduced: &[NonterminalId],
        terminal: TokenKind,
    ) -> Result<(), Undecided> {
        reduced.iter().try_for_each(|&nonterminal| self.begin(tables, nonterminal))?;
        let mut shifts = Vec::new();
        while let Some(top) = self.tops.pop() {
            let (state, below) = self.vertices[top as usize];
            let mut actions = Vec::from([tables.action(state, terminal)]);
            while let Some(action) = actions.pop() {
                self.steps += 1;
                match action {
                    _ if self.steps > MAX_STEPS => return Err(Undecided),
                    Action::Accept => return Err(Undecided),
                    Action::Error => {}
                    Action::Shift(target) => shifts.push((target, top)),
                    Action::Become(other) => self.push(other, below),
                    Action::Conflict(index) => actions.extend(tables.conflict(index)),
                    Action::Reduce(id) => {
                        let production = tables.production(id);
                        let pop = |at: u32, _| {
                            Some(self.vertices[at as usize].1).filter(|&it| it != UNKNOWN)
                        };
                        match (0..production.length).try_fold(top, pop) {
                            Some(base) => {
                                let state = self.vertices[base as usize].0;
                                self.push(tables.goto(state, production.nonterminal), base);
                            }
                            None => self.begin(tables, production.nonterminal)?,
                        }
                    }
                }
            }
        }
        self.seen = NumberMap::default();
        shifts.into_iter().for_each(|(state, below)| self.push(state, below));
        Ok(())
    }

    fn begin(&mut self, tables: &Tables, nonterminal: NonterminalId) -> Result<(), Undecided> {
        let targets = &tables.glr.targets[nonterminal.index()];
        targets.iter().for_each(|&state| self.push(state, UNKNOWN));
        if targets.is_empty() { Err(Undecided) } else { Ok(()) }
    }

    fn push(&mut self, state: StateId, below: u32) {
        if self.seen.insert(&[state.0, below], ()) {
            self.tops.push(self.vertices.len() as u32);
            self.vertices.push((state, below));
        }
    }
}
