//! Spares a rule from matching the same text again after the parse has gone back.
//!
//! The compiler gives a slot to each recursive rule that two alternatives of a choice both call at
//! one place. A slot holds just the rule's last match, which is the one that the next alternative
//! wants. Without it, such a grammar would take twice as long for each level of nesting.
//!
//! Keeping a match has a price, and most grammars seldom go back far. So slots are off until a parse
//! has read a good share of its text again. Then those of long rules come on, and later the rest.

use super::{Context, Machine, Mark, Saved};
use crate::tree::builder::Record;
use alloc::vec::Vec;

/// Copying this many records costs about as much as reading one byte again.
const RECORDS_FOR_A_BYTE: usize = 4;

/// How many bytes a parse may always read again without turning a slot on.
const SPARE_REREADING: usize = 256;

/// The slots of a parse.
#[derive(Default)]
pub(super) struct Slots {
    matches: Vec<Option<LastMatch>>,
    /// The slots below this one are on.
    active: u8,
    /// How many bytes have been gone back over, and not made up for by reuse.
    pub reread: usize,
    /// The `reread` past which a rewind calls [`Machine::tend_slots`].
    pub next_review: usize,
    /// Every match whose records are not set aside starts before this.
    pub in_tree_before: usize,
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

impl Visit {
    /// The slots below this are for rules that take more than one token, and so repay reuse soonest.
    pub const LONG_SLOTS: u8 = 12;
}

struct LastMatch {
    visit: Visit,
    first: Mark,
    /// Its first and last record, if it has any, before a parent linked and labelled them.
    ends: Option<[Record; 2]>,
    after: Saved,
    context: Context,
    /// Whether its records have left the tree for `records`.
    is_aside: bool,
    records: Vec<Record>,
}

impl Machine<'_> {
    /// Whether a slot is on. While it is not, its rule need call nothing else here.
    #[inline(always)]
    pub fn is_reusing(&self, slot: u8) -> bool {
        let is_on = slot < self.slots.active;
        if is_on {
            core::hint::cold_path();
        }
        is_on
    }

    /// Takes the last match of the visit's rule again, if it is of this place, and gives its end.
    #[inline]
    pub fn reuse(&mut self, visit: Visit) -> Option<usize> {
        let last = self.slots.matches.get(usize::from(visit.slot))?.as_ref()?;
        if last.visit.start == visit.start { self.take_again(visit) } else { None }
    }

    #[inline(never)]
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
        self.tree.records.extend_from_slice(&last.records);
        // Going back paid for reading this text again.
        self.fuel += (last.after.at - visit.start) as isize
            - (last.records.len() / RECORDS_FOR_A_BYTE) as isize;
        self.slots.reread = self.slots.reread.saturating_sub(last.after.at - visit.start);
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
    #[inline(always)]
    pub fn keep(&mut self, visit: Visit, first: Mark, outer: u32, end: usize) {
        if visit.slot < self.slots.active {
            self.fill_slot(visit, first, end);
        }
        self.context.hidden_depth = self.context.hidden_depth.max(outer);
    }

    #[inline(never)]
    fn fill_slot(&mut self, visit: Visit, first: Mark, end: usize) {
        self.slots.in_tree_before = self.slots.in_tree_before.max(visit.start + 1);
        let slot = usize::from(visit.slot);
        if slot >= self.slots.matches.len() {
            self.slots.matches.resize_with(slot + 1, || None);
        }
        let records = self.slots.matches[slot].take().map_or_else(Vec::new, |last| last.records);
        let (after, context, all) = (self.save(end), self.context, &self.tree.records);
        let ends = all.get(first.0 as usize).zip(all.last()).map(|(&first, &last)| [first, last]);
        self.slots.matches[slot] =
            Some(LastMatch { visit, first, ends, after, context, is_aside: false, records });
    }

    /// For a rewind from `reached` to `at`: turns slots on if that is due, and sets their matches aside.
    #[inline(never)]
    pub(super) fn tend_slots(&mut self, at: usize, reached: usize) {
        let read = self.reached.max(reached).saturating_sub(self.start.offset as usize);
        let (for_long, for_all) = (read / 2 + SPARE_REREADING, 3 * (read + SPARE_REREADING));
        let slots = &mut self.slots;
        if slots.reread > for_long {
            slots.active =
                slots.active.max(if slots.reread > for_all { u8::MAX } else { Visit::LONG_SLOTS });
        }
        slots.next_review = match slots.active {
            0 => for_long,
            Visit::LONG_SLOTS => for_all,
            _ => usize::MAX,
        };
        slots.in_tree_before = slots.in_tree_before.min(at);
        self.set_aside(at);
    }

    /// Saves the records of the matches that going back to `at` drops.
    fn set_aside(&mut self, at: usize) {
        for last in self.slots.matches.iter_mut().flatten() {
            if !last.is_aside && last.visit.start >= at {
                last.is_aside = true;
                last.records.clear();
                last.records.extend_from_slice(
                    &self.tree.records[last.first.0 as usize..last.after.mark.0 as usize],
                );
                if let (Some([first, top]), Some(index)) =
                    (last.ends, last.records.len().checked_sub(1))
                {
                    (last.records[0], last.records[index]) = (first, top);
                }
                self.fuel -= (last.records.len() / RECORDS_FOR_A_BYTE) as isize;
            }
        }
    }
}
