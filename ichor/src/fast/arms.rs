//! Sorts the look-aheads of a choice into the arms of a switch.

use super::Set;
use indexmap::IndexMap;

/// Each arm, and the alternatives that it tries. `tried` says on which of `next` each is tried.
///
/// Look-aheads share an arm if they try the same alternatives, or one that is not to be copied. The
/// work goes by the members of the sets, since a choice may have thousands of alternatives.
pub(super) fn arms(
    next: &Set,
    tried: &[Set],
    is_copied: impl Fn(usize) -> bool,
) -> Vec<(Set, Vec<usize>)> {
    if next.is_empty() {
        return vec![(next.clone(), Vec::new())];
    }
    let mut rivals = vec![Vec::new(); next.size()];
    for (index, set) in tried.iter().enumerate() {
        set.members().for_each(|member| rivals[member].push(index));
    }
    let mut members: IndexMap<Vec<usize>, Vec<usize>> = IndexMap::new();
    for member in next.members() {
        members.entry(std::mem::take(&mut rivals[member])).or_default().push(member);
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
    let mut arms: IndexMap<usize, (Vec<usize>, Vec<usize>)> = IndexMap::new();
    for (arm, (rivals, members)) in members.into_iter().enumerate() {
        let (all_members, all_rivals) = arms.entry(leader(&mut joined, arm)).or_default();
        all_members.extend(members);
        all_rivals.extend(rivals);
    }
    let finish = |(members, mut rivals): (Vec<usize>, Vec<usize>)| {
        rivals.sort_unstable();
        rivals.dedup();
        (Set::of(next.size(), members), rivals)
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
