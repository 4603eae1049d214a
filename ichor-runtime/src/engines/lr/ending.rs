//! Finds the shortest way to end the input from a stack, for recovery to supply.
//!
//! Each item of a state's kernel can be finished and reduced, whatever is under it. So the way is a
//! shortest path over the states that such reductions lead to.

use super::{StateId, Tables};
use crate::plan::TokenKind;
use crate::system::maps::NumberMap;
use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

/// The most states that a search visits. On a deeper stack it takes the way that it was on.
const MAX_VISITS: usize = 2048;

/// The first terminal of the shortest ending of any of `tops`, unless that is empty or the tables
/// have no endings, and the steps of the search. A top is a vertex and the state on it. `vertex`
/// gives the state of one, and the vertex under it.
pub(crate) fn first_terminal(
    tables: &Tables,
    tops: impl Iterator<Item = (u32, StateId)>,
    vertex: impl Fn(u32) -> Option<(StateId, u32)>,
) -> (Option<TokenKind>, u64) {
    if tables.glr.endings.is_empty() {
        return (None, 0);
    }
    // The length of a way, its first terminal, and the top that it leads to unless it accepts.
    let mut ways: BinaryHeap<_> = tops.map(|top| Reverse((0, None, Some(top)))).collect();
    let mut visited = NumberMap::default();
    while let Some(Reverse((length, first, top))) = ways.pop() {
        // Once all ways begin alike, the rest of a deep stack cannot change the answer.
        let is_decided = first.is_some() && ways.iter().all(|way| way.0.1 == first);
        let Some((below, state)) = top.filter(|_| !is_decided && visited.len() < MAX_VISITS) else {
            return (first, visited.len() as u64);
        };
        if !visited.insert(&[below, state.0], ()) {
            continue;
        }
        for ending in tables.endings(state) {
            let base = (1..ending.popped).try_fold(below, |above, _| Some(vertex(above)?.1));
            let top = match (ending.nonterminal, base.zip(base.and_then(&vertex))) {
                (Some(made), Some((base, (state, _)))) => Some((base, tables.goto(state, made))),
                (Some(_), None) => continue,
                (None, _) => None,
            };
            let own = (ending.length > 0).then_some(ending.first);
            ways.push(Reverse((length + ending.length, first.or(own), top)));
        }
    }
    (None, visited.len() as u64)
}
