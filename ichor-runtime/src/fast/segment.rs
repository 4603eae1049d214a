//! The unit of work that a fast path and an engine share.

use super::Column;
use crate::Span;
use crate::lexer::Cursor;
use crate::plan::ListId;
use crate::plan::lr::StateId;
use crate::system::sort::{pair, sort_by_number};

/// A list that is being read, with all that its turns depend on besides the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    /// Under `peg`: a repetition, and the reference column.
    Repetition(ListId, Column),
    /// Under `lr`: a left-recursive nonterminal on top of the stack.
    Symbol {
        /// The state that it leads to.
        top: StateId,
        /// The state under it.
        below: StateId,
    },
}

/// Some consecutive turns of a list, which the fast path has matched.
///
/// They match alike wherever the same list stands at `start`, if the text before `examined` is the
/// same.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub list: List,
    pub start: Cursor,
    pub end: Cursor,
    /// The offset after the last byte that they may have depended on.
    pub examined: u32,
    /// `examined` for all that their run had matched or tried before them.
    pub examined_before: u32,
    /// `Context::edge` after them.
    pub edge: u32,
    /// Where their records are in the tree, if they are still there and are whole subtrees.
    pub records: Option<Span>,
}

impl Segment {
    /// Puts `segments` in the order of their starts. They mostly come as a few runs that are in order.
    pub fn sort(segments: &mut [Self]) {
        sort_by_number(segments, |it| pair(it.start.offset, it.start.state.0));
    }

    /// This segment, and those of its list that go on from it and stay before `limit`. They are
    /// found in `later`, which is in the order of their starts.
    pub fn chain(self, mut later: &[Self], limit: u32) -> impl Iterator<Item = Self> {
        let mut next = Some(self);
        let mut is_given = false;
        core::iter::from_fn(move || {
            if core::mem::replace(&mut is_given, true) {
                let end = next?.end;
                later = &later[later.iter().position(|it| it.start >= end)?..];
                let there = later.iter().take_while(|it| it.start == end);
                let fitting = there.filter(|it| it.list == self.list && it.examined <= limit);
                next = fitting.max_by_key(|it| (it.end, it.records.is_some())).copied();
            }
            next
        })
    }

    /// This segment and the `next` of its list as one, unless their records lie apart.
    #[inline]
    pub fn joined(&self, next: &Self) -> Option<Self> {
        let records = match (self.records, next.records) {
            (None, None) => None,
            (Some(own), Some(more)) if own.end == more.start => {
                Some(Span::new(own.start, more.end))
            }
            _ => return None,
        };
        let examined = self.examined.max(next.examined);
        Some(Self { end: next.end, edge: next.edge, examined, records, ..*self })
    }
}
