//! A set of live readings, as a tree of the items that they stand in.

use crate::plan::walks::{Item, ItemId, Walks};
use alloc::vec::Vec;

/// An item that some readings are in: a call that has begun, or the terminal just taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Frame {
    pub item: ItemId,
    /// How many calls enclose it.
    pub depth: u32,
}

/// Frames in pre-order. A leaf is one reading, and the path to it is that reading's stack.
///
/// Readings share a frame if they began its item at the same place. Of two frames in one
/// alternative, the earlier is the one whose elements, from the left, took more text.
pub(super) type Readings = [Frame];

/// Whether the frame at `index` is a leaf.
pub(super) fn is_leaf(readings: &Readings, index: usize) -> bool {
    readings.get(index + 1).is_none_or(|next| next.depth <= readings[index].depth)
}

/// How many readings there are.
pub(super) fn count(readings: &Readings) -> u32 {
    (0..readings.len()).filter(|&index| is_leaf(readings, index)).count() as u32
}

/// Parts `readings` into a *context*, whose leaves are holes, and what stands in every hole.
///
/// The holes are the outermost calls that may go on the stack. There is a cut only if all
/// readings are in such calls, and each call holds the same.
pub(super) fn cut(walks: &Walks, readings: &Readings) -> Option<(Vec<Frame>, Vec<Frame>)> {
    let (mut context, mut inner) = (Vec::new(), None::<Vec<Frame>>);
    let mut rest = readings;
    while let Some(&frame) = rest.split_off_first() {
        context.push(frame);
        let Item::Call(unit, ..) = walks.item(frame.item) else { return None };
        if walks.units[unit.index()].stacks {
            let length = rest.iter().take_while(|below| below.depth > frame.depth).count();
            let held = rest.split_off(..length)?.iter();
            let held = held.map(|&below| Frame { depth: below.depth - frame.depth - 1, ..below });
            if !inner.get_or_insert_with(|| held.clone().collect()).iter().copied().eq(held) {
                return None;
            }
        }
    }
    Some((context, inner?))
}

/// Undoes a [`cut`].
pub(super) fn fill(context: &Readings, inner: &Readings) -> Vec<Frame> {
    let mut filled = Vec::new();
    for (index, &frame) in context.iter().enumerate() {
        filled.push(frame);
        if is_leaf(context, index) {
            let lower = |&below: &Frame| Frame { depth: below.depth + frame.depth + 1, ..below };
            filled.extend(inner.iter().map(lower));
        }
    }
    filled
}
