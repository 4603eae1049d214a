//! Changes the records of a document's tree in place.
//!
//! The new tree is first assembled with one stand-in for each stretch of old records that stays.
//! Those stretches are then moved as wholes, if they have to move at all.

use super::changes::{self, TextEdit};
use super::segments;
use crate::Span;
use crate::fast::Segment;
use crate::input::Input;
use crate::plan::Tag;
use crate::tree::Records;
use crate::tree::builder::{Record, TreeBuilder};
use crate::tree::records::Move;
use alloc::vec::Vec;

/// Old records that stay: those of some consecutive segments.
struct Kept {
    /// Those segments as one.
    segment: Segment,
    old: Span,
    /// The index of the stand-in among the patch's records.
    index: u32,
    /// How far from the first record the top of the first subtree is.
    first_top: u32,
    /// What to add to their offsets.
    shift: u32,
}

pub(super) struct Patch {
    /// The new records, and the stand-ins.
    tree: TreeBuilder,
    kept: Vec<Kept>,
    /// The text whose records the fast path has built anew.
    rebuilt: Vec<Span>,
    /// The segments in that text. Their `records` are among the patch's.
    built: Vec<Segment>,
}

impl Patch {
    /// The patch that makes the tree of `skeleton` out of `old`.
    pub fn new(
        input: &mut Input,
        skeleton: &TreeBuilder,
        old: &Records,
        edit: TextEdit,
    ) -> Option<Self> {
        let mut tree = match old.is_empty() {
            true => TreeBuilder::new(input.source.len(), Vec::new()),
            false => TreeBuilder::default(),
        };
        let (mut kept, mut rebuilt, mut built): (Vec<Kept>, _, _) =
            (Vec::new(), Vec::new(), Vec::new());
        input.assemble(skeleton, &mut tree, |input, segment, first, tree| {
            let shift = if segment.start.offset > edit.start { edit.shift() } else { 0 };
            let goes_on = |last: &&mut Kept| {
                let is_next =
                    (last.segment.list, last.segment.end) == (segment.list, segment.start);
                is_next && (last.index + 1, last.shift) == (tree.mark().0, shift)
            };
            if let Some(records) = segment.records {
                if let Some(last) =
                    kept.last_mut().filter(|last| goes_on(last) && last.old.end == records.start)
                {
                    (last.segment.end, last.old.end) = (segment.end, records.end);
                    return Some(());
                }
                // An empty node in front takes its place from its parent, which may now be another.
                if let Some(top) = old.first_top(records).filter(|&top| !old.span(top).is_empty()) {
                    let (index, first_top) = (tree.mark().0, top - records.start);
                    let start = old.span(top).start.wrapping_add(shift);
                    tree.leaf(Tag::PLACEHOLDER, start, start);
                    kept.push(Kept { segment: *segment, old: records, index, first_top, shift });
                    return Some(());
                }
            }
            rebuilt.push(Span::new(segment.start.offset, segment.end.offset));
            built.extend(input.build_segment(segment, first, tree)?);
            Some(())
        })?;
        Some(Self { tree, kept, rebuilt, built })
    }

    pub fn kept_bytes(&self) -> usize {
        self.kept
            .iter()
            .map(|kept| (kept.segment.end.offset - kept.segment.start.offset) as usize)
            .sum()
    }

    /// See [`changes::between`]. What stays is the same on both sides, and is left out.
    pub fn changes(&self, old: &Records, edit: TextEdit) -> Vec<Span> {
        let bounds = self.kept.iter().flat_map(|kept| [kept.old.start, kept.old.end]);
        let bounds: Vec<_> = [0].into_iter().chain(bounds).chain([old.len() as u32]).collect();
        let dropped = bounds
            .chunks(2)
            .flat_map(|pair| pair[0]..pair[1])
            .map(|index| (old[index as usize].tag, old.span(index)));
        let new = self.tree.records.iter().filter(|record| record.tag != Tag::PLACEHOLDER);
        changes::between(
            dropped,
            new.map(|record| (record.tag, Span::new(record.start, record.end))),
            edit,
        )
    }

    /// The new tree's records, in the memory of `old`. `known` become the new tree's segments.
    pub fn apply(mut self, mut old: Records, known: &mut Vec<Segment>, spacing: u32) -> Records {
        // For each stand-in, how many records more there are after it than the patch has.
        let mut gained = 0;
        let gains: Vec<u32> = (self.kept.iter())
            .map(|kept| {
                gained += kept.old.end - kept.old.start - 1;
                gained
            })
            .collect();
        let kept = &self.kept;
        let placed = |index: u32| {
            let before = kept.partition_point(|kept| kept.index < index);
            index + before.checked_sub(1).map_or(0, |last| gains[last])
        };
        let moves: Vec<_> = kept
            .iter()
            .map(|it| Move { from: it.old, to: placed(it.index), shift: it.shift })
            .collect();
        self.move_segments(known, &moves, placed, spacing);
        if kept.is_empty() {
            return core::mem::take(&mut self.tree).into();
        }

        let patch = &self.tree.records;
        old.rearrange(&moves, patch.len() + gained as usize);
        let first_top = |index: u32| {
            kept.binary_search_by_key(&index, |kept| kept.index).map_or(0, |it| kept[it].first_top)
        };
        for (index, record) in (0..).zip(patch) {
            let (at, target) = (placed(index), record.link_from(index));
            let link = (placed(target) + first_top(target)).wrapping_sub(at);
            match record.tag == Tag::PLACEHOLDER {
                true => old.set_link(at, link),
                false => old.set(at, Record { link, ..*record }),
            }
        }
        old
    }

    /// Makes the `records` of the segments those of the new tree, and adds the new segments.
    fn move_segments(
        &self,
        known: &mut Vec<Segment>,
        moves: &[Move],
        placed: impl Fn(u32) -> u32,
        spacing: u32,
    ) {
        let (mut kept, mut rebuilt) =
            (self.kept.iter().zip(moves).peekable(), self.rebuilt.iter().peekable());
        known.retain_mut(|segment| {
            let (start, end) = (segment.start.offset, segment.end.offset);
            while kept.next_if(|(kept, _)| kept.segment.end.offset <= start).is_some() {}
            while rebuilt.next_if(|span| span.end <= start).is_some() {}
            let around = kept.peek().filter(|(kept, _)| {
                kept.segment.start.offset <= start && end <= kept.segment.end.offset
            });
            segment.records =
                segment.records.zip(around).and_then(|(records, (_, moved))| moved.of(records));
            // One with no records still spares the engine a reading that fails, if it is long.
            let is_replaced = rebuilt.peek().is_some_and(|span| span.start <= start);
            !is_replaced && (segment.records.is_some() || end - start >= spacing)
        });
        for segment in &self.built {
            let records = segment
                .records
                .map(|it| Span::new(placed(it.start), placed(it.start) + (it.end - it.start)));
            known.push(Segment { records, ..*segment });
        }
        known.sort_by_key(|segment| segment.start);
        known.dedup_by(|next, kept| {
            next.records.is_none()
                && (next.list, next.start, next.end) == (kept.list, kept.start, kept.end)
        });
        segments::join_short(known, spacing);
    }
}
