//! Matches a prefix that neighbouring alternatives share only once.

use super::Step;

/// `a x | a y` as `a (x | y)`. A step always does the same from the same place, so this is exact.
pub(super) fn factor(alternatives: &[&Step]) -> Vec<Step> {
    let groups = alternatives.chunk_by(|a, b| shared_prefix(&[a, b]) > 0);
    let merge = |group: &[&Step]| {
        let shared = shared_prefix(group);
        if group.len() == 1 || shared == 0 {
            return group.iter().map(|&step| step.clone()).collect();
        }
        let rests = group.iter().map(|step| Step::sequence(step.items()[shared..].iter().cloned()));
        vec![Step::sequence(
            group[0].items()[..shared].iter().cloned().chain([Step::attempt(rests)]),
        )]
    };
    groups.flat_map(merge).collect()
}

/// How many steps all of `group` begin with, or 0 if those are only tests.
fn shared_prefix(group: &[&Step]) -> usize {
    // Going back cannot undo a `Close` of children from before the attempt, so it stays last.
    let is_shared = |&(index, step): &(usize, &Step)| {
        !matches!(step, Step::Close { .. } | Step::Break)
            && group[1..].iter().all(|other| other.items().get(index) == Some(step))
    };
    let shared = group[0].items().iter().enumerate().take_while(is_shared).count();
    if shared > group[0].split_tests().0.len() { shared } else { 0 }
}
