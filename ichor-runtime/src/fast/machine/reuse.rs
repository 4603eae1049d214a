//! Spares a rule from matching the same text again after the parse has gone back.
//!
//! The compiler gives a slot to each recursive rule that two alternatives of a choice both call at
//! one place. A slot holds just the rule's last match, which is the one that the next alternative
//! wants. Without it, such a grammar would take twice as long for each level of nesting.
//!
//! Keeping a match has a price, and most grammars seldom go back far. So slots are off until a parse
//! has read a share of its text again. Then those of long rules come on, and later the rest.
//! They go off again when that share has become small.

use super::{Context, Machine, Mark, Saved};
use crate::system::seldom::Seldom;
use crate::tree::builder::Record;
use alloc::vec::Vec;

/// Copying this many records costs about as much as reading one byte again.
const RECORDS_FOR_A_BYTE: usize = 4;

/// How many bytes a parse may always read again without turning a slot on.
const SPARE_REREADING: usize = 64;
/// It may also read one byte again for so many that it has read.
const READ_FOR_A_REREAD: usize = 8;

/// A shorter match is quicker to make again than to keep, unless a parse goes back very often.
const SELDOM_KEPT: usize = 12;
/// A longer match is kept even in a slot that is off, and going back over it turns all slots on.
const ALWAYS_KEPT: usize = 4096;

/// The slots of a parse.
#[derive(Default)]
pub(super) struct Slots {
    matches: Seldom<Vec<Option<LastMatch>>>,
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

    /// Whether [`Self::keep`] may have a use for a match of `length` bytes.
    #[inline(always)]
    pub fn may_keep(&self, slot: u8, length: usize) -> bool {
        self.is_reusing(slot) || length > ALWAYS_KEPT
    }

    /// Takes the last match of the visit's rule again, if it is of this place, and gives its end.
    #[inline(always)]
    pub fn reuse(&mut self, visit: Visit) -> Option<usize> {
        let last = self.slots.matches.get()?.get(usize::from(visit.slot))?.as_ref()?;
        if last.visit.start == visit.start { self.take_again(visit) } else { None }
    }

    #[inline(never)]
    fn take_again(&mut self, visit: Visit) -> Option<usize> {
        let last = self.slots.matches.get()?[usize::from(visit.slot)].as_ref()?;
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
        let spared = last.after.at.saturating_sub(visit.start.max(self.token_end as usize));
        self.slots.reread = self.slots.reread.saturating_sub(spared);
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
        let length = end - visit.start;
        let repays = length >= SELDOM_KEPT || self.slots.active == u8::MAX;
        if repays && self.may_keep(visit.slot, length) {
            self.fill_slot(visit, first, end);
        }
        self.context.hidden_depth = self.context.hidden_depth.max(outer);
    }

    #[inline(never)]
    fn fill_slot(&mut self, visit: Visit, first: Mark, end: usize) {
        // While text is being read again, a match that was set aside may still be wanted.
        if end > self.reached {
            self.turn_slots_off(end);
        }
        self.slots.in_tree_before = self.slots.in_tree_before.max(visit.start + 1);
        let slot = usize::from(visit.slot);
        let matches = self.slots.matches.get_or_default();
        if slot >= matches.len() {
            matches.resize_with(slot + 1, || None);
        }
        let records = matches[slot].take().map_or_else(Vec::new, |last| last.records);
        let (after, context, all) = (self.save(end), self.context, &self.tree.records);
        let ends = all.get(first.0 as usize).zip(all.last()).map(|(&first, &last)| [first, last]);
        self.slots.matches.get_or_default()[slot] =
            Some(LastMatch { visit, first, ends, after, context, is_aside: false, records });
    }

    /// The rereading past which the slots of long rules come on, and that for all, at `reached`.
    fn rereading_limits(&self, reached: usize) -> (usize, usize) {
        let read = self.reached.max(reached).saturating_sub(self.start.offset as usize);
        (read / READ_FOR_A_REREAD + SPARE_REREADING, 3 * (read + 4 * SPARE_REREADING))
    }

    /// Turns off the slots whose limit is now twice what has been read again.
    fn turn_slots_off(&mut self, reached: usize) {
        let ((for_long, for_all), slots) = (self.rereading_limits(reached), &mut self.slots);
        if slots.reread < for_long / 2 {
            (slots.active, slots.next_review) = (0, for_long);
        } else if slots.reread < for_all / 2 && slots.active > Visit::LONG_SLOTS {
            (slots.active, slots.next_review) = (Visit::LONG_SLOTS, for_all);
        }
    }

    /// For a rewind from `reached` to `at`: turns slots on if that is due, and sets their matches aside.
    #[inline(never)]
    pub(super) fn tend_slots(&mut self, at: usize, reached: usize) {
        let (for_long, for_all) = self.rereading_limits(reached);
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
        for last in self.slots.matches.get_mut().into_iter().flatten().flatten() {
            if !last.is_aside && last.visit.start >= at {
                last.is_aside = true;
                if last.after.at - last.visit.start > ALWAYS_KEPT {
                    self.slots.active = u8::MAX;
                }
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
