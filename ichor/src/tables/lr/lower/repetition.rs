//! Lowers options, counts and lists.

use super::{Lowering, plain};
use crate::tables::lr::grammar::{Part, PartKind};
use ichor_ir::{Count, Span};
use ichor_runtime::internal::lr::{NonterminalId, Role};
use std::collections::HashMap;

/// The repetitions without a maximum, in the order in which they are lowered.
#[derive(Default)]
pub(super) struct Lists {
    /// The turn of each so far, and how many turns stand before its list.
    met: Vec<(Vec<PartKind>, u32)>,
    /// How many must stand before each, where an earlier lowering has decided that.
    planned: Vec<u32>,
}

impl Lists {
    /// The plan that starts each list as late as any with its turn, unless all start so already.
    pub fn aligned(&self) -> Option<Self> {
        let mut latest = HashMap::new();
        for (turn, start) in &self.met {
            latest.entry(turn).and_modify(|it| *it = *start.max(it)).or_insert(*start);
        }
        let planned = self.met.iter().map(|(turn, _)| latest[turn]).collect();
        let differs = self.met.iter().any(|(turn, start)| latest[turn] != *start);
        differs.then_some(Self { met: Vec::new(), planned })
    }

    /// How many turns stand before the list of the next repetition.
    fn start(&mut self, turn: &[Part], min: u32) -> u32 {
        let start = self.planned.get(self.met.len()).copied().unwrap_or(min.saturating_sub(1));
        self.met.push((turn.iter().map(|part| part.kind).collect(), start));
        start
    }
}

impl Lowering<'_> {
    pub(super) fn repeat(&mut self, turn: Vec<Part>, count: Count, span: Span) -> Vec<Part> {
        let Count { min, max } = count;
        let written = max.unwrap_or_else(|| self.lists.start(&turn, min));
        if !self.spend((turn.len() + 1) * written.max(min) as usize, span) {
            return Vec::new();
        }
        let nothing = || plain(Vec::new(), span);
        let (fixed, rest) = match max {
            None if written < min => (written, self.list(turn.clone(), false, span)),
            None => {
                let mut rest = self.list(turn.clone(), true, span);
                for _ in min..written {
                    let turns = plain([&turn[..], &rest].concat(), span);
                    rest = self.share(Role::Counted, vec![turns, nothing()], span);
                }
                (min, rest)
            }
            Some(max) if max <= min => (min, Vec::new()),
            Some(max) => {
                let productions = vec![plain(turn.clone(), span), nothing()];
                let mut rest = self.share(Role::Optional, productions, span);
                let symbol = match turn.iter().filter(|part| part.kind.is_symbol()).count() {
                    1 => turn.clone(),
                    _ => self.share(Role::Group, vec![plain(turn.clone(), span)], span),
                };
                for _ in min + 1..max {
                    let turns = plain([&symbol[..], &rest].concat(), span);
                    rest = self.share(Role::Counted, vec![turns, nothing()], span);
                }
                (min, rest)
            }
        };
        let mut items = vec![(turn, span); fixed as usize];
        items.push((rest, span));
        self.sequence(items)
    }

    fn list(&mut self, turn: Vec<Part>, may_be_empty: bool, span: Span) -> Vec<Part> {
        let first = plain(if may_be_empty { Vec::new() } else { turn.clone() }, span);
        let fresh = NonterminalId::new(self.nonterminals.len());
        let parts = self.share(Role::List, vec![first, plain(turn, span)], span);
        // The list names itself only now, so that its content does not depend on its number.
        if let Some(list) = self.nonterminals.get_mut(fresh.index()) {
            list.productions[1].parts.insert(0, parts[0]);
        }
        parts
    }
}
