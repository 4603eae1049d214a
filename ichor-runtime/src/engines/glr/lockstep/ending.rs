//! Finds the shortest way to end the input from a set of readings, for recovery to supply.

use super::readings::{Readings, is_leaf};
use crate::plan::TokenKind;
use crate::plan::walks::{Corner, Item, ItemId, TerminalSet, Walks};
use alloc::vec::Vec;

/// The shortest text that finishes something. Look-ahead may yet rule it out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rest {
    length: u32,
    /// What it begins with, unless it is empty.
    pub first: Option<TerminalSet>,
}

impl Rest {
    const EMPTY: Self = Self { length: 0, first: None };
    const ENDLESS: Self = Self { length: u32::MAX, first: None };

    fn then(self, next: Self) -> Self {
        Self { length: self.length.saturating_add(next.length), first: self.first.or(next.first) }
    }
}

/// By `ItemId`: the rest of its unit, from that item on.
pub(super) fn rests(walks: &Walks) -> Vec<Rest> {
    let mut rests = alloc::vec![Rest::ENDLESS; walks.items.len()];
    let mut has_changed = true;
    while core::mem::take(&mut has_changed) {
        for (index, &item) in walks.items.iter().enumerate().rev() {
            let shortest = |items: &mut dyn Iterator<Item = &ItemId>| {
                items.map(|item| rests[item.index()]).min().unwrap_or(Rest::ENDLESS)
            };
            let next = rests.get(index + 1).copied().unwrap_or(Rest::EMPTY);
            let rest = match item {
                Item::Take(set, _) if walks.holds(set, TokenKind::END) => Rest::EMPTY,
                Item::Take(set, _) => Rest { length: 1, first: Some(set) }.then(next),
                Item::Call(unit, ..) if !walks.units[unit.index()].optional => {
                    let alternatives = walks.units[unit.index()].alternatives;
                    shortest(&mut walks.alternatives[alternatives.range()].iter()).then(next)
                }
                Item::End { corner: Corner::GOAL, .. } | Item::Again(_) => Rest::EMPTY,
                Item::End { corner, wrappers, .. } => {
                    let wraps = |item: &&ItemId| walks.item(**item).operand() == Some(corner);
                    shortest(&mut walks.alternatives[wrappers.range()].iter().filter(wraps))
                }
                _ => next,
            };
            if rest.length < rests[index].length {
                (rests[index], has_changed) = (rest, true);
            }
        }
    }
    rests
}

/// The shortest rest of any of `readings`.
pub(super) fn shortest(rests: &[Rest], readings: &Readings) -> Rest {
    // For each frame on the way to this one: the rest from it out.
    let (mut way, mut best) = (Vec::<Rest>::new(), Rest::ENDLESS);
    for (index, frame) in readings.iter().enumerate() {
        way.truncate(frame.depth as usize);
        let own = rests.get(frame.item.index() + 1).copied().unwrap_or(Rest::EMPTY);
        let rest = own.then(way.last().copied().unwrap_or(Rest::EMPTY));
        way.push(rest);
        best = if is_leaf(readings, index) { best.min(rest) } else { best };
    }
    best
}
