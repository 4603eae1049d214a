//! Replaces some sibling subtrees of a finished tree, and mends the records of the nodes around them.

use super::builder::Record;
use super::records::{Move, Records};
use crate::Span;
use alloc::vec::Vec;
use core::iter::successors;

/// A replacement that has been found to be sound.
pub(crate) struct Splice<'n> {
    old: Span,
    new: &'n [Record],
    /// The indices of the nodes around the subtrees, the innermost first.
    ancestors: Vec<u32>,
}

impl Records {
    /// The replacement of the subtrees that fill `old` by `new`, whose text starts alike.
    ///
    /// `None` if what is around them may have changed the first or the last. `later` gives, in
    /// order, some later ranges that whole subtrees fill, so that those need not be read.
    pub fn splice_of<'n>(
        &self,
        old: Span,
        new: &'n [Record],
        later: impl Iterator<Item = Span>,
    ) -> Option<Splice<'n>> {
        let (old_top, new_top) = (self.first_top(old)?, new.get(new.first()?.link as usize)?);
        let first = self.span(old_top);
        let labels = [old_top, old.end - 1].map(|index| self[index as usize].tag.label);
        let is_alike = labels == [new_top.tag.label, new.last()?.tag.label];
        (is_alike && !first.is_empty() && new_top.start < new_top.end).then_some(())?;

        let ancestors =
            self.way_up(old.end, later).filter(|step| step.1).map(|step| step.0).collect();
        Some(Splice { old, new, ancestors })
    }

    /// Makes a replacement, after which the later text stands `shift` bytes further.
    pub fn splice(&mut self, Splice { old, new, ancestors }: Splice, shift: u32) {
        let (length, new_end) = (self.len() as u32, old.start + new.len() as u32);
        let placed = |index: u32| if index < old.end { index } else { index - old.end + new_end };
        let new_top = old.start + new[0].link;
        // The first leaf of each ancestor links to the largest subtree that it begins.
        let (mut leaves, mut mended) = (Vec::new(), Vec::with_capacity(ancestors.len()));
        for index in ancestors {
            let (record, span) = (self[index as usize], self.span(index));
            let child = record.link_from(index);
            let is_replaced = (old.start..old.end).contains(&child);
            if is_replaced || child < old.start && new_end != old.end {
                let down = |&at: &u32| self.link(at).filter(|&link| link < at);
                let leaf = successors(Some(child), down).last().unwrap_or(child);
                leaves.extend(self.link(leaf).map(|top| (leaf, placed(top))));
            }
            let link =
                (if is_replaced { new_top } else { placed(child) }).wrapping_sub(placed(index));
            let (start, end) = (span.start, span.end.wrapping_add(shift));
            mended.push((placed(index), Record { start, end, link, ..record }));
        }
        let moves = [
            Move { from: Span::new(0, old.start), to: 0, shift: 0 },
            Move { from: Span::new(old.end, length), to: new_end, shift },
        ];
        self.rearrange(&moves, placed(length) as usize);
        for (index, record) in (old.start..).zip(new.iter().copied()).chain(mended) {
            self.set(index, record);
        }
        for (leaf, top) in leaves {
            self.set_link(leaf, top - leaf);
        }
    }
}
