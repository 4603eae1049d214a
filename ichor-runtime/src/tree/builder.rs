//! The flat records of a tree, and how engines append to them.
//!
//! Records are in post-order, which `lr` and left recursion give for nothing. One link in each
//! makes children walkable from left to right all the same: a node links to its first child, and a
//! childless record to the largest subtree that begins with it. So the sibling after record `i`
//! is what record `i + 1` links to, unless that is the parent. Links are relative, so a subtree can
//! be moved as it is.

use crate::plan::{NameId, Tag};
use crate::system::appender::{Appender, SLACK};
use crate::system::pages;
use crate::system::vector::extend_within;
use alloc::vec::Vec;

/// A node or a captured token. Other tokens and trivia are the gaps between records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct Record {
    pub(crate) start: u32,
    pub(crate) end: u32,
    /// What to add to its index. That leads to a lower one exactly if it has children.
    pub(crate) link: u32,
    pub(crate) tag: Tag,
}

impl Record {
    /// The index that it links to, if its own is `index`.
    #[inline(always)]
    pub(crate) fn link_from(&self, index: u32) -> u32 {
        index.wrapping_add(self.link)
    }
}

/// A count of records: where a node's children begin, or where to go back to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub u32);

/// A tree under construction.
#[derive(Debug, Default)]
pub struct TreeBuilder {
    pub(crate) records: Vec<Record>,
    source_length: usize,
}

impl TreeBuilder {
    /// An empty builder for a source of this length, in the memory of `records`.
    #[inline]
    pub(crate) fn new(source_length: usize, mut records: Vec<Record>) -> Self {
        records.clear();
        if records.capacity() == 0 {
            // Allocators are quickest with blocks of up to 1 KB, which hold a record for every three
            // bytes of such a source. Few trees are denser.
            let most = if source_length <= 192 { 1024 / size_of::<Record>() } else { 1024 };
            records = Vec::with_capacity((source_length + 4 + SLACK).min(most));
        }
        Self { records, source_length }
    }

    /// A builder that has added `records`, and will add few more.
    #[inline]
    pub(crate) fn holding(records: Vec<Record>) -> Self {
        Self { records, source_length: 0 }
    }

    /// The current end of the records.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.records.len() as u32)
    }

    /// Drops all that was added since `mark`. No node closed since may have begun before it.
    #[inline]
    pub fn truncate(&mut self, mark: Mark) {
        self.records.truncate(mark.0 as usize);
    }

    /// Adds a captured token.
    #[inline(always)]
    pub fn leaf(&mut self, tag: Tag, start: u32, end: u32) {
        self.push(Record { start, end, link: 0, tag });
    }

    /// Adds a captured token, and a node that holds just that.
    #[inline(always)]
    pub fn leaf_in_node(&mut self, leaf: Tag, node: Tag, start: u32, end: u32) {
        let record = |index: usize| {
            let (link, tag) = [(1, leaf), (1u32.wrapping_neg(), node)][index];
            Record { start, end, link, tag }
        };
        if !extend_within(&mut self.records, 2, record) {
            self.grow_by_two(leaf, node, start, end);
        }
    }

    #[cold]
    #[inline(never)]
    fn grow_by_two(&mut self, leaf: Tag, node: Tag, start: u32, end: u32) {
        let first = self.mark();
        self.leaf(leaf, start, end);
        self.close_solid(node, first, start, end);
    }

    /// Makes a node of all that was added since `first`.
    ///
    /// `start` is that of the token that was next when the node began, and `end` that of the last
    /// token taken. For an empty node they may cross; it then stands at `end`.
    #[inline]
    pub fn close(&mut self, tag: Tag, first: Mark, start: u32, end: u32) {
        let start = start.min(end);
        self.align(first, start);
        self.close_solid(tag, first, start, end);
    }

    /// Moves the empty nodes from `first` on that stand before `start`, their parent's first token.
    #[inline(always)]
    pub(crate) fn align(&mut self, first: Mark, start: u32) {
        align(&mut self.records[first.0 as usize..], start);
    }

    /// [`Self::close`] for a node that is known to take a token before any empty node.
    #[inline(always)]
    pub fn close_solid(&mut self, tag: Tag, first: Mark, start: u32, end: u32) {
        if tag.kind == Tag::TRANSPARENT.kind {
            if tag.label != NameId::NONE {
                self.label_last(tag.label);
            }
            return;
        }
        let distance = self.mark().0.wrapping_sub(first.0);
        let link = match self.records.get_mut(first.0 as usize) {
            Some(leftmost) => {
                core::mem::replace(&mut leftmost.link, distance).wrapping_sub(distance)
            }
            None => 0,
        };
        self.push(Record { start, end, link, tag });
    }

    /// The subtrees whose first record has this index, the largest first.
    pub(crate) fn subtrees_from(&self, first: usize) -> impl Iterator<Item = usize> {
        let link = |index: usize| self.records[index].link_from(index as u32) as usize;
        let largest = Some(link(first)).filter(|&largest| largest >= first);
        let smaller = move |&top: &usize| (top > first).then(|| link(top));
        core::iter::successors(largest, smaller)
    }

    /// Adds all the records of another builder.
    pub(crate) fn append(&mut self, records: &[Record]) {
        self.records.extend_from_slice(records);
    }

    /// The label of the node or leaf that was added last.
    #[inline]
    pub(crate) fn last_label(&self) -> NameId {
        self.records.last().map_or(NameId::NONE, |last| last.tag.label)
    }

    /// Labels the node or leaf that was added last.
    #[inline]
    pub fn label_last(&mut self, label: NameId) {
        if let Some(last) = self.records.last_mut() {
            last.tag.label = label;
        }
    }

    /// Labels the first of the subtrees that were added since `first`.
    #[inline]
    pub fn label_first(&mut self, first: Mark, label: NameId) {
        let top = self.records[first.0 as usize].link_from(first.0);
        self.records[top as usize].tag.label = label;
    }

    #[inline(always)]
    fn push(&mut self, record: Record) {
        if self.records.len() == self.records.capacity() {
            self.grow(record.start, record.end, record.link, record.tag);
        } else {
            self.records.push(record);
        }
    }

    /// Adds a record to a full tree. It comes in pieces so that it stays in the caller's registers.
    #[cold]
    #[inline(never)]
    fn grow(&mut self, start: u32, end: u32, link: u32, tag: Tag) {
        self.make_room(end);
        self.records.push(Record { start, end, link, tag });
    }

    /// Grows toward the size that the text up to `reached` predicts, where doubling would waste up
    /// to half.
    #[cold]
    #[inline(never)]
    pub(crate) fn make_room(&mut self, reached: u32) {
        let reached = reached as usize;
        let length = self.records.len() as u64;
        let predicted =
            length * self.source_length.saturating_sub(reached) as u64 / (reached as u64 + 1);
        // A guess from little text may be far off, so it may cost at most two bytes for each of the source.
        let most = (length * 7).max((self.source_length * 2 / size_of::<Record>()) as u64);
        let more = (predicted + predicted / 8).clamp(length / 8, most) + 16;
        self.records.reserve_exact(more as usize);
        pages::will_fill(self.records.spare_capacity_mut());
    }
}

/// See [`TreeBuilder::align`].
#[inline(always)]
fn align(records: &mut [Record], start: u32) {
    for leading in records {
        if leading.start >= start {
            break;
        }
        core::hint::cold_path();
        (leading.start, leading.end) = (start, start);
    }
}

impl Appender<'_, Record> {
    /// [`TreeBuilder::close`] for each of `count` tags in turn, if there is room. There is at least
    /// one, and none is transparent.
    #[inline(always)]
    pub(crate) fn close_all(
        &mut self,
        (count, tag): (usize, impl Fn(usize) -> Tag),
        first: Mark,
        mut start: u32,
        end: u32,
    ) -> Option<()> {
        if !self.has_slack() {
            core::hint::cold_path();
            return None;
        }
        let outer = count as u32 - 1;
        let (mut link, records) = (outer, self.items());
        let distance = (records.len() as u32).wrapping_sub(first.0);
        match records.get_mut(first.0 as usize) {
            Some(leftmost) => {
                link =
                    core::mem::replace(&mut leftmost.link, distance + outer).wrapping_sub(distance);
                // This holds for an empty symbol too, whose records all stand at `end`.
                if leftmost.start < start {
                    core::hint::cold_path();
                    start = start.min(end);
                    align(&mut records[first.0 as usize..], start);
                }
            }
            None => start = start.min(end),
        }
        let link = |index| if index == 0 { link } else { 1u32.wrapping_neg() };
        let record = |index| Record { start, end, link: link(index), tag: tag(index) };
        self.extend(count, record)
    }
}
