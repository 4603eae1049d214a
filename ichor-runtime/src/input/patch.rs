//! Makes a tree in the memory of earlier records: those of runs that an error has stopped, or a
//! document's last tree.
//!
//! The new tree is first assembled with one stand-in for each stretch of old records that stays.
//! Those stretches are then moved as wholes, if they have to move at all.

use super::Input;
use crate::Span;
use crate::fast::Segment;
use crate::plan::Tag;
use crate::tree::Records;
use crate::tree::builder::{Record, TreeBuilder};
use crate::tree::records::Move;
use alloc::vec::Vec;

/// Old records that stay: those of some consecutive segments.
pub(crate) struct Kept {
    /// Those segments as one.
    pub segment: Segment,
    pub moved: Move,
    /// The index of the stand-in among the patch's records.
    index: u32,
    /// How far from the first record the top of the first subtree is.
    first_top: u32,
}

pub(crate) struct Patch {
    /// The new records, and the stand-ins.
    pub tree: TreeBuilder,
    pub kept: Vec<Kept>,
    /// The text whose records the fast path has built anew.
    pub rebuilt: Vec<Span>,
    /// The segments in that text. Their `records` are among the patch's.
    pub built: Vec<Segment>,
}

impl Patch {
    /// The patch that makes the tree of `skeleton` out of `old`. It builds in the empty `tree`.
    ///
    /// `shift` tells what to add to the old offsets of a segment.
    pub fn new(
        input: &mut Input,
        (skeleton, mut tree): (&TreeBuilder, TreeBuilder),
        old: &Records,
        shift: impl Fn(&Segment) -> u32,
    ) -> Option<Self> {
        let (mut kept, mut rebuilt, mut built) = (Vec::<Kept>::new(), Vec::new(), Vec::new());
        input.assemble(skeleton, &mut tree, |input, segment, first, tree| {
            let free = kept.last().map_or(0, |last| last.moved.from.end);
            let from = segment.records.filter(|records| records.start >= free);
            let top = from.and_then(|from| old.first_top(from));
            // An empty node in front takes its place from its parent, which may now be another.
            if let Some((from, top)) = from.zip(top.filter(|&top| !old.span(top).is_empty())) {
                let (index, shift) = (tree.mark().0, shift(segment));
                let moved = Move { from, to: placed(&kept, index), shift };
                let start = old.span(top).start.wrapping_add(shift);
                tree.leaf(Tag::PLACEHOLDER, start, start);
                kept.push(Kept { segment: *segment, moved, index, first_top: top - from.start });
            } else {
                rebuilt.push(Span::new(segment.start.offset, segment.end.offset));
                built.extend(input.build_segment(segment, first, tree)?);
            }
            Some(())
        })?;
        Some(Self { tree, kept, rebuilt, built })
    }

    /// The index in the new tree of one of the patch's records.
    pub fn placed(&self, index: u32) -> u32 {
        placed(&self.kept, index)
    }

    /// The new tree's records, in the memory of `old`.
    pub fn apply(self, mut old: Records) -> Records {
        if self.kept.is_empty() {
            return self.tree.into();
        }
        let (patch, kept) = (&self.tree.records, &self.kept);
        let moves = Vec::from_iter(kept.iter().map(|kept| kept.moved));
        old.rearrange(&moves, self.placed(patch.len() as u32) as usize);
        let mut passed = 0;
        for (index, record) in (0..).zip(patch) {
            let (at, target) =
                (placed(&kept[passed.max(1) - 1..passed], index), record.link_from(index));
            let is_near = passed.checked_sub(1).is_none_or(|last| kept[last].index < target)
                && kept.get(passed).is_none_or(|next| target < next.index);
            let link = match is_near {
                true => record.link,
                false => {
                    let stand_in = kept.binary_search_by_key(&target, |kept| kept.index);
                    (self.placed(target) + stand_in.map_or(0, |it| kept[it].first_top))
                        .wrapping_sub(at)
                }
            };
            if kept.get(passed).is_some_and(|next| next.index == index) {
                passed += 1;
                old.set_link(at, link);
            } else {
                old.set(at, Record { link, ..*record });
            }
        }
        old
    }
}

/// See [`Patch::placed`].
fn placed(kept: &[Kept], index: u32) -> u32 {
    match kept[..kept.partition_point(|kept| kept.index < index)].last() {
        Some(last) => last.moved.end() + (index - last.index - 1),
        None => index,
    }
}
