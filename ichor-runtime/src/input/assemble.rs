//! Makes the tree of the source out of an engine's tree of the draft, its *skeleton*.
//!
//! Each edit gets a node in the innermost one around it, and the fast path builds the records of
//! each placeholder. The work on the skeleton does not grow with the segments' length.

use super::Input;
use super::edits::{EditKind, Edits};
use crate::Span;
use crate::fast::{Entry, Segment};
use crate::plan::{KindId, Tag};
use crate::tree::builder::{Mark, Record, TreeBuilder};
use alloc::vec::Vec;
use core::iter::Peekable;
use core::mem;

/// How far past all that a segment has examined its text is cut for another run.
const CUT_MARGIN: usize = 512;

/// A node that stands for an edit.
struct Marker {
    kind: KindId,
    /// Where it is in the draft.
    place: Span,
    span: Span,
}

fn markers(edits: &Edits, has_given_tokens: bool) -> Vec<Marker> {
    let mut markers = Vec::new();
    for placed in edits.all() {
        let (edit, mut start) = (&placed.edit, placed.span.start);
        let after = Span::new(edit.skipped.end, edit.skipped.end);
        let (kind, span) = match edit.kind {
            EditKind::Replacement => (KindId::ERROR, edit.skipped),
            _ => (KindId::MISSING, after),
        };
        let place = if edit.pieces.is_empty() { placed.span } else { Span::new(start, start) };
        // The caller's own tokens may be empty, and the lexer's state counts them.
        let skips = !edit.skipped.is_empty() || has_given_tokens && edit.resume != edit.from.state;
        match edit.kind {
            EditKind::Splice if skips => {
                markers.push(Marker { kind: KindId::ERROR, place, span: edit.skipped });
            }
            EditKind::Reindent(_) | EditKind::Realign(_) => {
                markers.push(Marker { kind, place, span })
            }
            _ => {}
        }
        for piece in &edit.pieces {
            let place = Span::new(start, start + edits.width(piece));
            start = place.end;
            markers.push(Marker { kind, place, span });
        }
    }
    markers
}

struct Assembly<'t> {
    tree: &'t mut TreeBuilder,
    markers: Peekable<alloc::vec::IntoIter<Marker>>,
    /// Where the records of each open node begin. A placeholder's is settled by its first record,
    /// so that the markers fall as they would without it.
    firsts: Vec<Option<Mark>>,
}

impl Assembly<'_> {
    /// Adds the markers that are `due`, and settles where what comes next begins.
    fn mark(&mut self, is_due: impl Fn(Span) -> bool) {
        while let Some(marker) = self.markers.next_if(|marker| is_due(marker.place)) {
            self.tree.leaf(Tag::plain(marker.kind), marker.span.start, marker.span.end);
        }
        let unsettled = self.firsts.iter_mut().rev().take_while(|first| first.is_none());
        unsettled.for_each(|first| *first = Some(self.tree.mark()));
    }

    fn enter(&mut self, record: Record, is_root: bool) {
        if record.tag.kind == Tag::PLACEHOLDER.kind {
            return self.firsts.push(None);
        }
        let own = Span::new(record.start, record.end);
        self.mark(|place| !is_root && place.end <= own.start && place != own);
        self.firsts.push(Some(self.tree.mark()));
    }

    fn leave(&mut self, is_due: impl Fn(Span) -> bool) -> Mark {
        self.mark(is_due);
        self.firsts.pop().flatten().unwrap_or_default()
    }
}

impl Input<'_> {
    /// Whether an engine's tree is the final one as it stands.
    pub(crate) fn needs_no_assembly(&self) -> bool {
        self.edits.is_empty() && self.short_cuts.placeholders.is_empty()
    }

    /// Whether there are edits, and the root of `skeleton` is the last node of a segment.
    pub(crate) fn is_placeholder_root(&self, skeleton: &TreeBuilder) -> bool {
        let root = skeleton.records.last().filter(|_| !self.edits.is_empty());
        root.is_some_and(|root| root.tag.kind == Tag::PLACEHOLDER.kind)
    }

    /// Adds the tree of `skeleton` to `tree`.
    ///
    /// `expand` adds the records of a segment, given where those and the text of the list's earlier
    /// turns begin.
    pub(crate) fn assemble(
        &mut self,
        skeleton: &TreeBuilder,
        tree: &mut TreeBuilder,
        mut expand: impl FnMut(&mut Self, &Segment, (Mark, u32), &mut TreeBuilder) -> Option<()>,
    ) -> Option<()> {
        let markers = markers(&self.edits, self.given.is_some());
        let extent = markers
            .first()
            .zip(markers.last())
            .map(|(first, last)| (first.span.start, last.span.end));
        let mut assembly =
            Assembly { tree, markers: markers.into_iter().peekable(), firsts: Vec::new() };
        let root = skeleton.records.len() - 1;
        for (index, &record) in skeleton.records.iter().enumerate() {
            for entered in skeleton.subtrees_from(index) {
                assembly.enter(skeleton.records[entered], entered == root);
            }
            let is_root = index == root;
            if record.tag.kind == Tag::PLACEHOLDER.kind {
                let (segment, start) = self.short_cuts.placeholders[record.end as usize];
                let first = assembly.leave(|place| place.start < start);
                let start = self.edits.source_offset(record.start, true);
                expand(self, &segment, (first, start), assembly.tree)?;
                if record.tag != Tag::PLACEHOLDER {
                    assembly.tree.label_last(record.tag.label);
                }
                continue;
            }
            let first = assembly.leave(|place| is_root || place.start < record.end);
            let mut span = self.edits.source_span(Span::new(record.start, record.end));
            if let Some((start, end)) = extent.filter(|_| is_root) {
                let own = if record.start == record.end { start } else { span.start };
                span = Span::new(own.min(start), span.end.max(end));
            }
            assembly.tree.close(record.tag, first, span.start, span.end);
        }
        Some(())
    }

    /// Builds the records of `segment` on the fast path. Gives the segments of its long lists.
    pub(crate) fn build_segment(
        &mut self,
        segment: &Segment,
        first: (Mark, u32),
        tree: &mut TreeBuilder,
    ) -> Option<Vec<Segment>> {
        self.with_machine(segment.start, |machine, fast| {
            mem::swap(&mut machine.tree, tree);
            // A lexer that runs ahead of a short segment might read the rest of the source for each.
            machine.cut_at(segment.examined as usize + CUT_MARGIN);
            machine.allow_any_backtracking();
            machine.expect_items(segment.list, segment.end, first);
            _ = machine.run(fast, Entry::List(segment.list), true);
            let is_built = machine.end_of_items() == Some(segment.end);
            let segments = machine.report().segments;
            mem::swap(&mut machine.tree, tree);
            is_built.then_some(segments)
        })?
    }
}
