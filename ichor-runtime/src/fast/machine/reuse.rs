//! Spares a rule from matching the same text again after the parse has gone back.
//!
//! The compiler gives a slot to each recursive rule that two alternatives of a choice both call at
//! one place. A slot holds just the rule's last match, which is the one that the next alternative
//! wants. Without it, such a grammar would take twice as long for each level of nesting.

use super::{Context, Machine, Mark, Saved};
use crate::plan::NameId;
use crate::tree::builder::Record;
use alloc::vec::Vec;

/// Copying this many records costs about as much as reading one byte again.
const RECORDS_FOR_A_BYTE: usize = 4;

/// The slots of a parse.
#[derive(Default)]
pub(super) struct Slots {
    pub matches: Vec<Option<LastMatch>>,
}

/// A call of a rule that has a slot.
#[derive(Clone, Copy)]
pub struct Visit {
    /// The rule's slot.
    pub slot: u8,
    /// The call's bound on levels.
    pub bound: u16,
    /// At least the number of calls around it.
    pub depth: usize,
    /// Where it starts.
    pub start: usize,
}

pub(super) struct LastMatch {
    visit: Visit,
    first: Mark,
    /// The label of its top record, before a parent gave it another.
    label: NameId,
    after: Saved,
    context: Context,
    /// Whether its records have left the tree for `records`.
    is_aside: bool,
    records: Vec<Record>,
}

impl Machine<'_> {
    /// Takes the last match of the visit's rule again, if it is of this place, and gives its end.
    #[inline]
    pub fn reuse(&mut self, visit: Visit) -> Option<usize> {
        let last = self.slots.matches.get(usize::from(visit.slot))?.as_ref()?;
        if last.visit.start == visit.start { self.take_again(visit) } else { None }
    }

    fn take_again(&mut self, visit: Visit) -> Option<usize> {
        let last = self.slots.matches[usize::from(visit.slot)].as_ref()?;
        let hidden_depth =
            last.context.hidden_depth as usize + visit.depth.saturating_sub(last.visit.depth);
        let is_alike =
            last.visit.bound == visit.bound && last.context.column == self.context.column;
        if !(last.is_aside
            && is_alike
            && hidden_depth <= self.max_depth / 8
            && self.fall_back.is_none())
        {
            return None;
        }
        self.tree.append_subtree(&last.records, last.label);
        // Going back paid for reading this text again.
        self.fuel += (last.after.at - visit.start) as isize
            - (last.records.len() / RECORDS_FOR_A_BYTE) as isize;
        let hidden_depth = self.context.hidden_depth.max(hidden_depth as u32);
        self.context = last.context;
        self.context.hidden_depth = hidden_depth;
        Some(self.resume(last.after))
    }

    /// Begins a match that [`Self::keep`] may end, and gives what that needs as `outer`.
    #[inline]
    pub fn enter(&mut self) -> u32 {
        core::mem::take(&mut self.context.hidden_depth)
    }

    /// Notes a match up to `end`, whose records begin at `first`.
    #[inline]
    pub fn keep(&mut self, visit: Visit, first: Mark, outer: u32, end: usize) {
        let slot = usize::from(visit.slot);
        if slot >= self.slots.matches.len() {
            self.slots.matches.resize_with(slot + 1, || None);
        }
        let records = self.slots.matches[slot].take().map_or_else(Vec::new, |last| last.records);
        let (after, context, label) = (self.save(end), self.context, self.tree.last_label());
        self.context.hidden_depth = context.hidden_depth.max(outer);
        self.slots.matches[slot] =
            Some(LastMatch { visit, first, label, after, context, is_aside: false, records });
    }

    /// Saves the records of the matches that going back to `at` drops.
    pub(super) fn set_aside(&mut self, at: usize) {
        for last in self.slots.matches.iter_mut().flatten() {
            if !last.is_aside && last.visit.start >= at {
                last.is_aside = true;
                last.records.clear();
                last.records.extend_from_slice(
                    &self.tree.records[last.first.0 as usize..last.after.mark.0 as usize],
                );
                self.fuel -= (last.records.len() / RECORDS_FOR_A_BYTE) as isize;
            }
        }
    }
}
