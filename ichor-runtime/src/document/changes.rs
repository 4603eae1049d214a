//! Finds the text that an edit has put into other kinds of node or token.

use crate::input::patch::Patch;
use crate::plan::Tag;
use crate::system::sort::{pair, sort_by_number};
use crate::text::columns::is_line_break;
use crate::tree::Records;
use crate::{Span, Tree};
use alloc::vec::Vec;

/// With more records than this in question, all the text that they cover counts as changed.
const MOST_COMPARED: usize = 4096;

/// The text from `start` to `old_end` has become that from `start` to `new_end`.
#[derive(Clone, Copy)]
pub(super) struct TextEdit {
    pub start: u32,
    pub old_end: u32,
    pub new_end: u32,
}

impl TextEdit {
    /// What to add to an offset after the edit.
    pub fn shift(self) -> u32 {
        self.new_end.wrapping_sub(self.old_end)
    }

    /// What to add to an offset that is clear of the edit, in the old text or in the new.
    pub fn shift_at(self, offset: u32) -> u32 {
        if offset > self.start { self.shift() } else { 0 }
    }

    /// The first offset of the old text from which a match is the same in the new. Given the new
    /// `text`, a match also depends on all that stands before it on its line.
    pub fn first_unchanged(self, text: Option<&str>) -> u32 {
        let rest = text.map_or(&[][..], |text| &text.as_bytes()[self.new_end as usize..]);
        let line = rest.iter().position(|&byte| is_line_break(byte)).unwrap_or(rest.len());
        self.old_end + (line as u32).max(1)
    }

    /// Where a span of the old text is now.
    pub fn moved(self, span: Span) -> Span {
        let moved = |offset: u32| {
            if offset >= self.old_end {
                offset.wrapping_add(self.shift())
            } else {
                offset.min(self.start)
            }
        };
        let start = moved(span.start);
        Span::new(
            start,
            if span.end <= self.start { span.end.max(start) } else { moved(span.end).max(start) },
        )
    }
}

/// [`between`] the `old` records and those that `patch` makes. What stays is left out on both sides.
pub(super) fn of_patch(patch: &Patch, old: &Records, edit: TextEdit) -> Vec<Span> {
    let bounds = patch.kept.iter().flat_map(|kept| [kept.moved.from.start, kept.moved.from.end]);
    let bounds: Vec<_> = [0].into_iter().chain(bounds).chain([old.len() as u32]).collect();
    let dropped = bounds.chunks(2).flat_map(|pair| pair[0]..pair[1]);
    let new = patch.tree.records.iter().filter(|record| record.tag != Tag::PLACEHOLDER);
    between(
        dropped.map(|index| (old[index as usize].tag, old.span(index))),
        new.map(|record| (record.tag, Span::new(record.start, record.end))),
        edit,
    )
}

/// The edit itself, and where the `old` and the `new` records differ, which are in the tree's order.
pub(super) fn between(
    old: impl DoubleEndedIterator<Item = (Tag, Span)>,
    new: impl DoubleEndedIterator<Item = (Tag, Span)>,
    edit: TextEdit,
) -> Vec<Span> {
    let (mut old, mut new) =
        (old.map(|(tag, span)| (tag, edit.moved(span))).peekable(), new.peekable());
    if old.peek().is_none() {
        return Vec::from([Span::new(edit.start, edit.new_end)]);
    }
    while old.next_if(|record| new.next_if_eq(record).is_some()).is_some() {}
    let (mut old, mut new) = (old.rev().peekable(), new.rev().peekable());
    while old.next_if(|record| new.next_if_eq(record).is_some()).is_some() {}

    // Each record steps the count of its tag and depth up or down for the length of its text.
    let old = with_depths(old).map(|record| (record, -1));
    let mut records = old.chain(with_depths(new).map(|record| (record, 1)));
    let mut steps: Vec<(u64, u32, i32)> = Vec::new();
    for ((tag, span, depth), sign) in records.by_ref().take(MOST_COMPARED) {
        let class = pair(u32::from(tag.kind.0) << 16 | u32::from(tag.label.0), depth);
        steps.extend([(class, span.start, sign), (class, span.end, -sign)]);
    }
    let mut changed = Vec::from([Span::new(edit.start, edit.new_end)]);
    if steps.len() == 2 * MOST_COMPARED {
        let offsets = steps.iter().map(|step| (step.1, step.1));
        let spans = offsets.chain(records.map(|((_, span, _), _)| (span.start, span.end)));
        let (start, end) =
            spans.fold((edit.start, edit.new_end), |all, it| (all.0.min(it.0), all.1.max(it.1)));
        return Vec::from([Span::new(start, end)]);
    }
    sort_by_number(&mut steps, |step| step.1.into());
    sort_by_number(&mut steps, |step| step.0);
    let mut count = 0;
    for pair in steps.windows(2) {
        count += pair[0].2;
        changed
            .extend((count != 0 && pair[0].1 < pair[1].1).then(|| Span::new(pair[0].1, pair[1].1)));
    }
    changed
}

/// `records`, which come parents first, each with the number of those around it.
fn with_depths(
    records: impl Iterator<Item = (Tag, Span)>,
) -> impl Iterator<Item = (Tag, Span, u32)> {
    let mut starts = Vec::new();
    records.filter(|(_, span)| !span.is_empty()).map(move |(tag, span)| {
        while starts.pop_if(|start| *start >= span.end).is_some() {}
        starts.push(span.start);
        (tag, span, starts.len() as u32)
    })
}

/// `changed` in order and joined, with the text between nodes that they touch. The tokens there
/// have no records to compare, and may have become others.
pub(super) fn with_gaps(mut changed: Vec<Span>, tree: &Tree) -> Vec<Span> {
    for span in changed.iter_mut().filter(|_| !tree.plan.vocabulary.scannerless) {
        let before = span.start.checked_sub(1).and_then(|offset| tree.gap_at(offset));
        let after = tree.gap_at(span.end);
        *span = Span::new(before.unwrap_or(*span).start, after.unwrap_or(*span).end);
    }
    sort_by_number(&mut changed, |span| span.start.into());
    changed.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        kept.end = if touches { kept.end.max(next.end) } else { kept.end };
        touches
    });
    changed
}
