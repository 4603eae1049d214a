//! An edit that stays within some turns of one list.
//!
//! If nothing before those turns has looked as far as the edit, and they end as they did, then all
//! the rest of the parse goes as it did. So the fast path matches only them again, and their records
//! take the place of the old ones.

use super::changes::{self, TextEdit};
use super::{Document, segments};
use crate::Span;
use crate::fast::Segment;
use crate::input::{Input, ShortCuts, USUAL_LOOK};
use crate::tree::Records;
use crate::tree::builder::TreeBuilder;
use alloc::vec::Vec;
use core::mem;

/// How many segments' length of text is matched again, at most. An engine is quicker for more.
const LONGEST: u32 = 64;
/// How many segments may lie around the turns. Each may have been matched with the same share of
/// the depth, and together they must stay within the limit.
const MOST_ENCLOSING: usize = 24;
const DEPTH_SHARE: usize = 32;

impl Document {
    /// Makes `records` those of the edited text, and gives what has changed. `None`, with all as it
    /// was, if the edit is not local. No match from the old offset `unchanged` on depends on it.
    pub(super) fn parse_locally(
        &mut self,
        input: &mut Input,
        records: &mut Records,
        edit: TextEdit,
        unchanged: u32,
    ) -> Option<Vec<Span>> {
        let spacing = self.spacing(input.source);
        let old = self.turns_around(edit, unchanged, spacing)?;
        let end = old.end.moved_to(old.end.offset.wrapping_add(edit.shift()));
        // The turns may not look further than before, or later ones would depend on less than they say.
        let limit = old.examined.wrapping_add(edit.shift()) as usize + 1;
        let replaced = old.records?;
        let mut tree = TreeBuilder::default();
        tree.records.reserve(replaced.range().len() + 16);
        input.short_cuts = ShortCuts::knowing(Vec::new(), Vec::new(), 0, spacing);
        mem::swap(&mut input.memory.lexer.modes, &mut self.modes);
        let run = input.run_turns(old.list, (old.start, end), Some(&mut tree), |machine| {
            machine.cut_at(limit);
            machine.max_depth /= DEPTH_SHARE;
        });
        mem::swap(&mut input.memory.lexer.modes, &mut self.modes);
        let mut found = run.filter(|(reached, _)| *reached == end)?.1.segments;
        let is_whole = tree.records[0].link == 0;
        (is_whole && found.last()?.edge == old.edge).then_some(())?;

        let new = &tree.records[1..];
        let later = &self.segments[self.segments.partition_point(|it| it.start < old.end)..];
        let splice = records.splice_of(replaced, new, later.iter().filter_map(|it| it.records))?;
        let changes = changes::between(
            (replaced.start..replaced.end)
                .map(|index| (records[index as usize].tag, records.span(index))),
            new.iter().map(|record| (record.tag, Span::new(record.start, record.end))),
            edit,
        );
        records.splice(splice, edit.shift());

        for segment in &mut found {
            let placed = |index: u32| index - 1 + replaced.start;
            segment.records = segment.records.map(|it| Span::new(placed(it.start), placed(it.end)));
            segment.examined_before = segment.examined_before.max(old.examined_before);
        }
        Segment::sort(&mut found);
        let gain = (new.len() as u32).wrapping_sub(replaced.end - replaced.start);
        self.replace_segments((old, replaced), found, edit, gain);
        self.far_looks.iter_mut().for_each(|look| *look = edit.moved(*look));
        self.reuse.kept_bytes = input.source.len() - (end.offset - old.start.offset) as usize;
        self.reuse.is_local = true;
        Some(changes)
    }

    /// The shortest segment, or chain of them, that is all that depends on `edit`.
    fn turns_around(&self, edit: TextEdit, unchanged: u32, spacing: u32) -> Option<Segment> {
        let latest = edit.start.checked_sub(USUAL_LOOK).filter(|_| !self.recalls_lists)?;
        let before =
            &self.segments[..self.segments.partition_point(|it| it.start.offset <= latest)];
        // The turns have to start before each end of a match that has looked at the edit.
        let (mut bound, mut looking) = (u32::MAX, 0);
        for segment in before.iter().filter(|it| it.examined > edit.start) {
            (bound, looking) = (bound.min(segment.end.offset), looking + 1);
        }
        let looks = self.far_looks.iter().filter(|look| look.end > edit.start);
        let bound = looks.fold(bound, |bound, look| bound.min(look.start));
        let near = before.iter().enumerate().rev();
        let mut near = near.take_while(|(_, it)| edit.start - it.start.offset < LONGEST * spacing);
        let turns = near.find_map(|(index, &first)| {
            let is_clear = first.start.offset < bound && first.examined_before <= edit.start;
            first.records.filter(|_| is_clear && looking <= MOST_ENCLOSING)?;
            let (mut turns, mut later) =
                (first, first.chain(&self.segments[index..], u32::MAX).skip(1));
            while turns.end.offset < unchanged {
                turns = turns.joined(&later.next()?)?;
            }
            Some(turns)
        })?;
        Some(turns).filter(|it| it.end.offset.saturating_sub(unchanged) < LONGEST * spacing)
    }

    /// Puts `found` in the place of the segments in the `old` turns, whose records were `replaced`
    /// by `gain` more.
    fn replace_segments(
        &mut self,
        (old, replaced): (Segment, Span),
        found: Vec<Segment>,
        edit: TextEdit,
        gain: u32,
    ) {
        let after = self.segments.partition_point(|it| it.start < old.end);
        for segment in &mut self.segments[after..] {
            segments::shift(segment, edit.shift());
            if let Some(records) = &mut segment.records {
                *records =
                    Span::new(records.start.wrapping_add(gain), records.end.wrapping_add(gain));
            }
        }
        let is_touched = |it: &Segment| it.examined > edit.start || it.end > old.start;
        let first = self.segments[..after].iter().position(is_touched).unwrap_or(after);
        let mut stay = Vec::with_capacity(found.len() + 8);
        for &segment in &self.segments[first..after] {
            let is_around = |records: &Span| {
                let is_longer = (segment.start, segment.end) != (old.start, old.end);
                (records.start <= replaced.start && replaced.end <= records.end)
                    && (segment.start <= old.start && old.end <= segment.end && is_longer)
            };
            if let Some(records) = segment.records.filter(is_around) {
                let end = segment.end.moved_to(segment.end.offset.wrapping_add(edit.shift()));
                let examined = segment.examined.wrapping_add(edit.shift());
                let records = Some(Span::new(records.start, records.end.wrapping_add(gain)));
                stay.push(Segment { end, examined, records, ..segment });
            } else if !is_touched(&segment) {
                stay.push(segment);
            }
        }
        stay.extend(found);
        self.segments.splice(first..after, stay);
    }
}
