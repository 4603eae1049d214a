//! Notes the segments of long lists as their turns go by.
//!
//! A list compares its offset with one number after each turn. So a short one costs no more than
//! that, and a long one leaves a note once in `Machine::spacing` bytes.

use super::{Machine, Mark, Outcome};
use crate::Span;
use crate::fast::{FallBack, List, Segment};
use crate::lexer::Cursor;
use crate::plan::ListId;
use alloc::vec::Vec;

/// How much of its lists a run may always read again without getting further.
const SPARE_REREADING: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Notes {
    /// The latest boundary of each long list that may still go on, the innermost last.
    open: Vec<OpenList>,
    segments: Vec<Segment>,
    /// The indices of the segments whose records are in the tree.
    in_tree: Vec<usize>,
    /// The list that the run was started for.
    items: Option<Items>,
    /// How much has been read again while `Machine::reached` has been this.
    reread: (usize, usize),
}

/// A place between two turns.
#[derive(Clone, Copy)]
struct Boundary {
    cursor: Cursor,
    mark: Mark,
    examined: u32,
    edge: u32,
}

struct OpenList {
    list: List,
    /// The offset at which its next note is due, which tells it from other lists.
    due: usize,
    last: Boundary,
}

struct Items {
    list: List,
    /// The run ends at the first boundary from here on.
    until: Cursor,
    /// Where the list's first symbol begins, under `lr`.
    first: (Mark, u32),
    /// The segment that is not yet noted.
    from: Boundary,
    to: Boundary,
}

impl Machine<'_> {
    /// The offset at which the first note is due, for a list that starts at `at`.
    #[inline(always)]
    pub fn first_due(&self, at: usize) -> usize {
        at.saturating_add(self.spacing as usize)
    }

    /// Notes the end of a turn, at or past `due`. Gives the offset at which the next note is due.
    #[cold]
    #[inline(never)]
    pub fn end_turn(&mut self, list: ListId, due: usize, at: usize) -> usize {
        self.note(List::Repetition(list, self.context.column), due, at, None)
    }

    /// [`Self::end_turn`] for any list. Its records begin at `first`, if a turn may wrap them.
    pub(crate) fn note(&mut self, list: List, due: usize, at: usize, first: Option<Mark>) -> usize {
        let (last, next_due) = (self.boundary(at), self.first_due(at));
        if self.reached.max(self.token_end()).max(at) >= self.horizon {
            return next_due;
        }
        let open = &mut self.notes.get_or_default().open;
        open.truncate(open.iter().rposition(|outer| outer.due <= due).map_or(0, |index| index + 1));
        let earlier = open.pop_if(|own| own.due == due && own.list == list);
        open.push(OpenList { list, due: next_due, last });
        if let Some(earlier) = earlier {
            self.add_segment(list, earlier.last, last, first);
        }
        self.limit_rereading(at);
        self.last_note = at;
        next_due
    }

    /// Gives up on reading half of the input again. After a syntax error, each alternative on the
    /// way down to it could do so, and an engine can step over what has been noted.
    fn limit_rereading(&mut self, at: usize) {
        let Some(notes) = self.notes.get_mut().filter(|_| at < self.reached) else { return };
        // If `reached` has moved since the last note, the text between may have been read only once.
        let reread = notes.reread.0 + at.saturating_sub(self.last_note);
        notes.reread = (if notes.reread.1 == self.reached { reread } else { 0 }, self.reached);
        let allowed = SPARE_REREADING.max((self.reached - self.start.offset as usize) / 2);
        if notes.reread.0 > allowed && self.fuel < isize::MAX / 4 {
            self.give_up(FallBack::Rereading, at);
        }
    }

    #[inline]
    fn boundary(&self, at: usize) -> Boundary {
        let (cursor, mark) = (self.cursor(at), self.tree.mark());
        Boundary { cursor, mark, examined: self.examined(at), edge: self.context.edge }
    }

    fn add_segment(&mut self, list: List, from: Boundary, to: Boundary, first: Option<Mark>) {
        let (Boundary { cursor: end, examined, edge, .. }, start) = (to, from.cursor);
        let records = &self.tree.records;
        let wraps = first.is_some_and(|first| {
            let top = records.get(first.0 as usize).map(|record| record.link_from(first.0));
            // The earlier turns may have records and no text, or text and no records.
            let holds_more = |top| first < from.mark || records[top as usize].start < start.offset;
            top.is_some_and(|top| top >= from.mark.0 && holds_more(top))
        });
        let records = (!wraps).then_some(Span::new(from.mark.0, to.mark.0));
        let notes = self.notes.get_or_default();
        notes.in_tree.push(notes.segments.len());
        let examined_before = from.examined;
        notes.segments.push(Segment { list, start, end, examined, examined_before, edge, records });
    }

    /// Notes that the records of the text after `at` have been dropped or moved.
    #[cold]
    #[inline(never)]
    pub(crate) fn forget_after(&mut self, at: usize) {
        let Some(Notes { open, segments, in_tree, .. }) = self.notes.get_mut() else { return };
        while open.pop_if(|list| list.last.cursor.offset as usize > at).is_some() {}
        while let Some(index) = in_tree.pop_if(|index| segments[*index].end.offset as usize > at) {
            segments[index].records = None;
        }
        self.last_note = self.last_note.min(at);
    }

    /// Makes ready for the run to start again.
    pub(super) fn forget_notes(&mut self) {
        self.last_note = 0;
        if let Some(items) = self.notes.take().and_then(|notes| notes.items) {
            self.expect_items(items.list, items.until, items.first);
        }
    }

    pub(super) fn take_segments(&mut self) -> Vec<Segment> {
        self.note_items();
        self.notes.take().map_or_else(Vec::new, |notes| notes.segments)
    }

    /// Sets the machine up for [`Entry::List`](crate::fast::Entry::List). `first` is where the
    /// records and the text of the list's earlier turns begin.
    pub(crate) fn expect_items(&mut self, list: List, until: Cursor, first: (Mark, u32)) {
        if let List::Repetition(_, column) = list {
            self.context.column = column;
        }
        let from = Boundary { cursor: self.start, ..self.boundary(0) };
        self.notes.get_or_default().items = Some(Items { list, until, first, from, to: from });
    }

    /// The `first` of [`Self::expect_items`].
    pub(crate) fn first_of_items(&self) -> Option<(Mark, u32)> {
        Some(self.notes.get()?.items.as_ref()?.first)
    }

    /// Matches `turn` for as long as that succeeds and [`Self::end_item`] allows.
    #[inline]
    pub fn repeat(
        &mut self,
        mut at: usize,
        mut turn: impl FnMut(&mut Self, usize) -> Outcome,
    ) -> Outcome {
        loop {
            at = turn(self, at)?;
            if !self.end_item(at) {
                return Ok(at);
            }
        }
    }

    /// Ends a turn of the list that the run was started for, and says whether to match another.
    #[inline]
    pub fn end_item(&mut self, at: usize) -> bool {
        let to = self.boundary(at);
        let is_sound = self.reached.max(self.token_end()).max(at) < self.horizon;
        let items = self.notes.get_mut().and_then(|notes| notes.items.as_mut());
        let Some(items) = items.filter(|items| is_sound && items.to.cursor < to.cursor) else {
            return false;
        };
        items.to = to;
        let goes_on = to.cursor < items.until;
        // The last segment of a run with an end in sight is made no shorter than the others.
        let is_long =
            |from: Cursor, to: Cursor| to.offset.saturating_sub(from.offset) >= self.spacing;
        if is_long(items.from.cursor, to.cursor) && is_long(to.cursor, items.until) {
            self.note_items();
        }
        goes_on
    }

    /// The end of the last turn that [`Self::end_item`] has taken.
    pub(crate) fn end_of_items(&self) -> Option<Cursor> {
        Some(self.notes.get()?.items.as_ref()?.to.cursor)
    }

    #[cold]
    fn note_items(&mut self) {
        let Some(items) = self.notes.get_mut().and_then(|notes| notes.items.as_mut()) else {
            return;
        };
        let from = core::mem::replace(&mut items.from, items.to);
        let Items { list, to, first, .. } = *items;
        if from.cursor < to.cursor {
            self.add_segment(
                list,
                from,
                to,
                matches!(list, List::Symbol { .. }).then_some(first.0),
            );
        }
    }
}
