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
use crate::plan::glr::{Preference, Turn};
use alloc::vec::Vec;

/// Derivations that can be compared. Each child that they give has been decided.
pub(super) trait Readings {
    /// One way to derive a symbol, or the last symbols of a production.
    type Reading: Copy;

    fn preference(&self, reading: Self::Reading) -> Preference;
    fn end(&self, reading: Self::Reading) -> u32;
    /// Where its first symbol ends.
    fn split(&self, reading: Self::Reading) -> u32;
    /// Its first symbol, unless that is from the time of one stack.
    fn first(&mut self, reading: Self::Reading) -> Option<Self::Reading>;
    /// Of two readings of one alternative, the first children that end apart, each as by `first`.
    fn part(&mut self, pair: [Self::Reading; 2]) -> Option<[Option<Self::Reading>; 2]>;
}

/// Whether two readings are all of their symbols, or may be the first turns of longer spines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Whole,
    MayGoOn,
}

/// Whether `one` wins over `other`, which begins at the same place. `None` if nothing tells.
/// It adds its steps to `steps`.
pub(super) fn prefers<R: Readings>(
    all: &mut R,
    [mut one, mut other]: [R::Reading; 2],
    mut extent: Extent,

    steps: &mut u64,
) -> Option<bool> {
    let is_greedy = |all: &R, it| all.preference(it).turn == Turn::Greedy;
    let turn_start = |all: &R, it| (all.preference(it).turn != Turn::No).then(|| all.split(it));
    loop {
        *steps += 1;
        // Two spines are the same up to the last place at which both end a turn.
        let starts = (turn_start(all, one), turn_start(all, other));
        if starts.0 != starts.1 {
            let is_one_later = starts.0 > starts.1;
            let (later, earlier) = if is_one_later { (&mut one, other) } else { (&mut other, one) };
            if starts.0.max(starts.1) == Some(all.end(earlier)) {
                return (extent == Extent::Whole).then(|| is_one_later == is_greedy(all, *later));
            }
            *later = all.first(*later)?;
            continue;
        }
        let ranks = (all.preference(one).rank, all.preference(other).rank);
        if ranks.0 != ranks.1 {
            return Some(ranks.0 < ranks.1);
        }
        extent = Extent::Whole;
        (one, other) = match all.part([one, other])? {
            [Some(left), Some(right)] => (left, right),
            // All stacks hold a symbol from the time of one, so its rival is more turns of it.
            [Some(longer), None] => return Some(is_greedy(all, longer)),
            [None, Some(longer)] => return Some(!is_greedy(all, longer)),
            [None, None] => return None,
        };
    }
}

/// The packs of a forest, each with its node.
struct Packs<'a> {
    tables: &'a Tables,
    forest: &'a Packed,
}

impl Packs<'_> {
    fn read(&self, node: NodeId) -> Option<(NodeId, Pack)> {
        Some((node, self.forest.packs(node).next()?))
    }
}

impl Readings for Packs<'_> {
    type Reading = (NodeId, Pack);

    fn preference(&self, (node, pack): Self::Reading) -> Preference {
        let whole = self.tables.glr.preferences[pack.production.index()];
        if self.forest.is_whole(node) { whole } else { Preference { turn: Turn::No, ..whole } }
    }

    fn end(&self, (node, _): Self::Reading) -> u32 {
        self.forest.node(node).to
    }

    fn split(&self, (_, pack): Self::Reading) -> u32 {
        self.forest.split(pack)
    }

    fn first(&mut self, (_, pack): Self::Reading) -> Option<Self::Reading> {
        self.read(pack.first)
    }

    fn part(&mut self, pair: [Self::Reading; 2]) -> Option<[Option<Self::Reading>; 2]> {
        let agree = self.split(pair[0]) == self.split(pair[1]);
        let children = pair.map(|(_, pack)| if agree { pack.rest } else { pack.first });
        let differ = children[0] != children[1] && !children.contains(&NodeId::NONE);
        differ.then(|| children.map(|child| self.read(child)))
    }
}

/// Leaves each node of a forest only its best pack.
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
        while let Some((node, is_ready)) = self.pending.pop() {
            if forest.node(node).is_decided {
                continue;
            }
            if !is_ready {
                self.pending.push((node, true));
                let children = forest.packs(node).flat_map(Pack::children);
                self.pending.extend(children.map(|child| (child, false)));
                continue;
            }
            let best = forest.packs(node).reduce(|best, rival| {
                let pair = [(node, rival), (node, best)];
                let wins =
                    prefers(&mut Packs { tables, forest }, pair, Extent::Whole, &mut self.steps);
                if wins == Some(true) { rival } else { best }
            });
            forest.decide(node, best);
            if self.steps > max_steps {
                return Err(Exhausted);
            }
        }
        Ok(())
    }
}
