//! What a document tells its tree, so that no step after an edit has to read all of it.

use super::{Cache, Records, Tree};
use crate::Span;
use alloc::boxed::Box;
use alloc::vec::Vec;
use once_cell::race::OnceBox;

/// Some sibling subtrees that hold no error.
#[derive(Clone, Copy)]
pub(crate) struct Landmark {
    /// The range that their records fill.
    pub records: Span,
    /// The end of the token before them.
    pub offset: u32,
    /// Whether the lexer is in its first state there.
    pub is_in_first_mode: bool,
}

impl Tree<'_> {
    /// Gives a new tree its `landmarks`, which are in the order of their offsets.
    pub(crate) fn set_landmarks(&mut self, landmarks: Vec<Landmark>) {
        self.cache = OnceBox::with_value(Box::new(Cache { landmarks, ..Cache::default() }));
    }

    /// The records of the landmarks, from the first that start at the index `first` or later.
    pub(super) fn landmarks_from(&self, first: u32) -> impl Iterator<Item = Span> {
        let all = self.cache.get().map_or(&[][..], |cache| &cache.landmarks);
        all[all.partition_point(|it| it.records.start < first)..].iter().map(|it| it.records)
    }
}

impl Records {
    /// The records after some sibling subtrees that end before `next`: the first of each later
    /// sibling, their parent, and so on up to the root. Each comes with whether it is an ancestor.
    ///
    /// `ranges` are filled by sibling subtrees, and are in order. They are passed in one step.
    pub fn way_up(
        &self,
        mut next: u32,
        ranges: impl Iterator<Item = Span>,
    ) -> impl Iterator<Item = (u32, bool)> {
        let mut ranges = ranges.peekable();
        core::iter::from_fn(move || {
            // After a subtree comes its parent, or else the first leaf of its next sibling.
            let (index, link) = (next, self.link(next)?);
            next = link.max(index) + 1;
            while let Some(range) = ranges.next_if(|range| range.start <= index) {
                next = if range.start == index { next.max(range.end) } else { next };
            }
            Some((index, link < index))
        })
    }
}
