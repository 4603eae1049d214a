//! Keeps a document's segments true from one edit to the next.

use super::changes::TextEdit;
use crate::Span;
use crate::fast::{List, Segment};
use crate::input::patch::Patch;
use crate::lexer::{Cursor, LexerState};
use crate::tree::landmarks::Landmark;
use alloc::vec::Vec;

/// Drops the segments that depend on what `edit` has changed, and moves those from the
/// offset `unchanged` on.
pub(super) fn follow(segments: &mut Vec<Segment>, edit: TextEdit, unchanged: u32) {
    segments.retain_mut(|segment| {
        let is_after = segment.start.offset >= unchanged;
        if is_after {
            shift(segment, edit.shift());
        }
        is_after || segment.examined <= edit.start
    });
}

/// Adds `shift` to the offsets of `segment`.
#[inline]
pub(super) fn shift(segment: &mut Segment, shift: u32) {
    let Segment { start, end, examined, examined_before, .. } = segment;
    for offset in [&mut start.offset, &mut end.offset, examined, examined_before] {
        *offset = offset.wrapping_add(shift);
    }
}

/// Drops the turns that hold `edit`, and moves the later ones.
pub(super) fn follow_turns(turns: &mut Vec<(List, Span)>, edit: TextEdit) {
    turns.retain_mut(|(_, turn)| {
        let is_after = turn.start > edit.old_end;
        if is_after {
            *turn = Span::new(
                turn.start.wrapping_add(edit.shift()),
                turn.end.wrapping_add(edit.shift()),
            );
        }
        is_after || turn.end < edit.start
    });
}

/// What a tree can use of its `segments`.
pub(super) fn landmarks(segments: &[Segment]) -> Vec<Landmark> {
    let mut landmarks = Vec::with_capacity(segments.len());
    landmarks.extend(segments.iter().filter_map(|segment| {
        let Cursor { offset, state } = segment.start;
        Some(Landmark {
            records: segment.records?,
            offset,
            is_in_first_mode: state == LexerState::default(),
        })
    }));
    landmarks
}

/// How many bytes lie in a segment.
pub(super) fn coverage(segments: &[Segment]) -> usize {
    let mut reached = 0;
    let new_bytes = |segment: &Segment| {
        let from = segment.start.offset.max(reached);
        reached = reached.max(segment.end.offset);
        reached.saturating_sub(from) as usize
    };
    segments.iter().map(new_bytes).sum()
}

/// Makes the `records` of the segments those of the tree that `patch` makes, and adds its new ones.
pub(super) fn follow_patch(known: &mut Vec<Segment>, patch: &Patch, spacing: u32) {
    let (mut kept, mut rebuilt) = (patch.kept.iter().peekable(), patch.rebuilt.iter().peekable());
    known.retain_mut(|segment| {
        let (start, end) = (segment.start.offset, segment.end.offset);
        while kept.next_if(|kept| kept.segment.end.offset <= start).is_some() {}
        while rebuilt.next_if(|span| span.end <= start).is_some() {}
        let around = (kept.peek())
            .filter(|kept| kept.segment.start.offset <= start && end <= kept.segment.end.offset);
        segment.records =
            segment.records.zip(around).and_then(|(records, it)| it.moved.of(records));
        // One with no records still spares the engine a reading that fails, if it is long.
        let is_replaced = rebuilt.peek().is_some_and(|span| span.start <= start);
        !is_replaced && (segment.records.is_some() || end - start >= spacing)
    });
    for segment in &patch.built {
        let placed = |it: Span| {
            Span::new(patch.placed(it.start), patch.placed(it.start) + (it.end - it.start))
        };
        known.push(Segment { records: segment.records.map(placed), ..*segment });
    }
    Segment::sort(known);
    known.dedup_by(|next, kept| {
        next.records.is_none()
            && (next.list, next.start, next.end) == (kept.list, kept.start, kept.end)
    });
    join_short(known, spacing);
}

/// Joins each short segment to the one beside it, so that edits do not wear them into crumbs.
fn join_short(segments: &mut Vec<Segment>, spacing: u32) {
    let length = |segment: &Segment| segment.end.offset - segment.start.offset;
    segments.dedup_by(|next, kept| {
        let joins = (kept.list, kept.end) == (next.list, next.start)
            && kept.records.is_some()
            && length(kept).min(length(next)) < spacing / 2
            && length(kept) + length(next) < 3 * spacing;
        joins.then(|| kept.joined(next)).flatten().map(|joined| *kept = joined).is_some()
    });
}
