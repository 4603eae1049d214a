//! Sorts the look-aheads of a choice into the arms of a switch.

use super::Set;
use indexmap::IndexMap;
use std::ops::Range;

/// Each arm, and the alternatives that it tries. `tried` says on which of `next` each is tried.
///
/// Look-aheads share an arm if they try the same alternatives, or one that is not to be copied. The
/// work goes by the ranges of the sets, since a choice may have thousands of alternatives.
pub(super) fn arms(
    next: &Set,
    tried: &[Set],
    is_copied: impl Fn(usize) -> bool,
) -> Vec<(Set, Vec<usize>)> {
    if next.is_empty() {
        return vec![(next.clone(), Vec::new())];
    }
    // Between two neighbouring cuts, no set tells look-aheads apart.
    let ranges = tried.iter().chain([next]).flat_map(Set::ranges);
    let mut cuts: Vec<_> = ranges.flat_map(|range| [range.start, range.end]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let cut = |edge: usize| cuts.partition_point(|&cut| cut < edge);
    let pieces = |set: &Set| Vec::from_iter(set.ranges().flat_map(|it| cut(it.start)..cut(it.end)));
    let mut rivals = vec![Vec::new(); cuts.len()];
    for (index, set) in tried.iter().enumerate() {
        pieces(set).into_iter().for_each(|piece| rivals[piece].push(index));
    }
    let mut members: IndexMap<Vec<usize>, Vec<Range<usize>>> = IndexMap::new();
    for piece in pieces(next) {
        let same = members.entry(std::mem::take(&mut rivals[piece])).or_default();
        same.push(cuts[piece]..cuts[piece + 1]);
    }
    // Of two arms, the one with the first alternative that only one of them tries comes first.
    members.sort_by(|one, _, other, _| {
        one.iter().chain(&[usize::MAX]).cmp(other.iter().chain(&[usize::MAX]))
    });

    // Arms that are joined become the first of them.
    let (mut joined, mut first_arm) = (Vec::from_iter(0..members.len()), vec![None; tried.len()]);
    for (arm, rivals) in members.keys().enumerate() {
        for &index in rivals.iter().filter(|&&index| !is_copied(index)) {
            let other = *first_arm[index].get_or_insert(arm);
            let (one, other) = (leader(&mut joined, arm), leader(&mut joined, other));
            joined[one.max(other)] = one.min(other);
        }
    }
    let mut arms: IndexMap<usize, (Vec<_>, Vec<_>)> = IndexMap::new();
    for (arm, (rivals, members)) in members.into_iter().enumerate() {
        let (all_members, all_rivals) = arms.entry(leader(&mut joined, arm)).or_default();
        all_members.extend(members);
        all_rivals.extend(rivals);
    }
    let finish = |(members, mut rivals): (Vec<Range<usize>>, Vec<usize>)| {
        rivals.sort_unstable();
        rivals.dedup();
        (Set::of_ranges(next.size(), members), rivals)
    };
    arms.into_values().map(finish).collect()
}

fn leader(joined: &mut [usize], mut arm: usize) -> usize {
    while joined[arm] != arm {
        joined[arm] = joined[joined[arm]];
        arm = joined[arm];
    }
    arm
}
