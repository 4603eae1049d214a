//! Keeps a document's segments true from one edit to the next.

use super::changes::TextEdit;
use crate::Span;
use crate::fast::{List, Segment};
use crate::text::columns::is_line_break;
use alloc::vec::Vec;

/// Drops the segments that depend on what `edit` has changed, and moves the later ones.
///
/// With the new `text`, a segment also depends on all that stands before it on its line.
pub(super) fn follow(segments: &mut Vec<Segment>, edit: TextEdit, text: Option<&str>) {
    let rest = text.map_or(&[][..], |text| &text.as_bytes()[edit.new_end as usize..]);
    let line = rest.iter().position(|&byte| is_line_break(byte)).unwrap_or(rest.len());
    let first_clear = edit.old_end + (line as u32).max(1);
    segments.retain_mut(|segment| {
        let is_after = segment.start.offset >= first_clear;
        if is_after {
            segment.start.offset = segment.start.offset.wrapping_add(edit.shift());
            segment.end.offset = segment.end.offset.wrapping_add(edit.shift());
            segment.examined = segment.examined.wrapping_add(edit.shift());
        }
        is_after || segment.examined <= edit.start
    });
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

/// Joins each short segment to the one beside it, so that edits do not wear them into crumbs.
pub(super) fn join_short(segments: &mut Vec<Segment>, spacing: u32) {
    let length = |segment: &Segment| segment.end.offset - segment.start.offset;
    segments.dedup_by(|next, kept| {
        let (Some(before), Some(after)) = (kept.records, next.records) else { return false };
        let joins = (kept.list, kept.end, before.end) == (next.list, next.start, after.start)
            && length(kept).min(length(next)) < spacing / 2
            && length(kept) + length(next) < 3 * spacing;
        if joins {
            let (examined, records) =
                (kept.examined.max(next.examined), Span::new(before.start, after.end));
            *kept = Segment { start: kept.start, examined, records: Some(records), ..*next };
        }
        joins
    });
}
