//! ANTLR's rule for the pick: of two derivations, that wins whose first differing decision, read
//! from left to right, is the preferred one.
//!
//! The decisions of one symbol come before those of the next, and none of its derivations begins
//! another. So a node's best derivation depends on nothing outside it, and of two readings that
//! begin together, the first children that end apart decide. A list or a left-recursive rule is a
//! *spine*: it is derived from its last turn, but decided from its first.

use super::forest::{NodeId, Pack, Packed};
use super::graph::Exhausted;
use crate::engines::lr::Tables;
use alloc::vec::Vec;

/// What ANTLR's rule needs to know of a production.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Preference {
    /// The lower wins. Productions of one alternative have one rank in all variants of a rule.
    pub rank: u32,
    /// Whether it adds a turn to a spine.
    pub turn: Turn,
}

/// Whether a production's first symbol is a shorter match of its own list or rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// It is not.
    No,
    /// It is, and one more turn is preferred to none.
    Greedy,
    /// It is, and stopping is preferred.
    NonGreedy,
}

/// A derivation whose children have one pack each, and where it ends.
#[derive(Clone, Copy)]
struct Reading {
    pack: Pack,
    end: u32,
    /// Whether the pack holds all symbols of its production, and not just the last ones.
    is_whole: bool,
}

/// Leaves each node only its best pack.
#[derive(Default)]
pub(super) struct Leftmost {
    /// The nodes to decide, and whether their children have been.
    pending: Vec<(NodeId, bool)>,
    /// The steps that comparisons have taken.
    pub steps: u64,
}

impl Leftmost {
    /// Decides `root` and all below it. The forest has no cycle.
    pub fn decide(
        &mut self,
        tables: &Tables,
        forest: &mut Packed,
        root: NodeId,
        max_steps: u64,
    ) -> Result<(), Exhausted> {
        self.pending.clear();
        self.pending.push((root, false));
        while let Some((id, is_ready)) = self.pending.pop() {
            let node = forest.node(id);
            if node.is_decided {
                continue;
            }
            if !is_ready {
                self.pending.push((id, true));
                let children = forest.packs(id).flat_map(Pack::children);
                self.pending.extend(children.map(|child| (child, false)));
                continue;
            }
            let reading = |pack| Reading { pack, end: node.to, is_whole: forest.is_whole(id) };
            let best = forest.packs(id).reduce(|best, rival| {
                match self.prefers(tables, forest, reading(rival), reading(best)) {
                    Some(true) => rival,
                    _ => best,
                }
            });
            forest.decide(id, best);
            if self.steps > max_steps {
                return Err(Exhausted);
            }
        }
        Ok(())
    }

    /// Whether `one` wins over `other`, which begins at the same place. `None` if nothing tells.
    fn prefers(
        &mut self,
        tables: &Tables,
        forest: &Packed,
        mut one: Reading,
        mut other: Reading,
    ) -> Option<bool> {
        let preference = |it: Reading| tables.glr.preferences[it.pack.production.index()];
        let turn = |it: Reading| if it.is_whole { preference(it).turn } else { Turn::No };
        let read = |id: NodeId| {
            let pack = forest.packs(id).next()?;
            Some(Reading { pack, end: forest.node(id).to, is_whole: forest.is_whole(id) })
        };
        loop {
            // Two spines are the same up to the last place at which both end a turn.
            while turn(one) != Turn::No || turn(other) != Turn::No {
                self.steps += 1;
                let start = |it: Reading| (turn(it) != Turn::No).then(|| forest.split(it.pack));
                if start(one) == start(other) {
                    break;
                }
                let is_one_later = start(one) > start(other);
                let (later, earlier) =
                    if is_one_later { (&mut one, other) } else { (&mut other, one) };
                if start(*later) == Some(earlier.end) {
                    return Some(is_one_later == (turn(*later) == Turn::Greedy));
                }
                *later = read(later.pack.first)?;
            }
            let (rank, other_rank) = (preference(one).rank, preference(other).rank);
            if rank != other_rank {
                return Some(rank < other_rank);
            }
            self.steps += 1;
            let (left, right) = match forest.split(one.pack) == forest.split(other.pack) {
                true => (one.pack.rest, other.pack.rest),
                false => (one.pack.first, other.pack.first),
            };
            if left == NodeId::NONE || right == NodeId::NONE || left == right {
                return None;
            }
            (one, other) = match (read(left), read(right)) {
                (Some(left), Some(right)) => (left, right),
                // A symbol of the plain stack has no pack here. A rival can only be more turns of it.
                (Some(longer), None) => return Some(turn(longer) == Turn::Greedy),
                (None, Some(longer)) => return Some(turn(longer) != Turn::Greedy),
                (None, None) => return None,
            };
        }
    }
}
