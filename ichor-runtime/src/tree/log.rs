//! What a backtracking parse has matched, as a list of events that becomes records at the end.
//!
//! A memo hit or a callback links to the events that it stands for. Those are therefore never
//! removed: backtracking only marks them as dropped.

use super::builder::{Mark, Record, TreeBuilder};
use crate::Span;
use crate::plan::{NameId, Tag};
use alloc::vec::Vec;

/// Empty nodes can make a tree exponential in the size of its grammar. Unfolding stops after this
/// many times the events that were logged.
const MAX_UNFOLDING: usize = 256;

/// A range of the log.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Events {
    pub from: u32,
    pub to: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Event {
    /// Begins a node, where the next token starts at this offset.
    Open(u32),
    /// Begins a node around the one that has just ended.
    Wrap,
    /// Ends a node, after a token that ends at this offset.
    Close(Tag, u32),
    Leaf(Tag, Span),
    /// Whole subtrees: a range of `Log::records`.
    Records(Events),
    Label(NameId),
    /// Stands for earlier events.
    Link(Events),
    /// The events from this index to here do not count.
    Drop(u32),
}

#[derive(Default)]
pub(crate) struct Log {
    events: Vec<Event>,
    /// Subtrees that the fast path has built for a callback.
    records: Vec<Record>,
    /// How many events must stay.
    pinned: u32,
    /// Whether nobody wants the tree.
    pub disabled: bool,
}

impl Log {
    #[inline]
    pub fn len(&self) -> u32 {
        self.events.len() as u32
    }

    #[inline]
    pub fn push(&mut self, event: Event) {
        if !self.disabled {
            self.events.push(event);
        }
    }

    /// Logs the subtrees of `tree`.
    pub fn push_tree(&mut self, tree: &TreeBuilder) {
        let from = self.records.len() as u32;
        self.records.extend_from_slice(&tree.records);
        self.push(Event::Records(Events { from, to: self.records.len() as u32 }));
    }

    /// Keeps the events since `from`, so that they can be linked to.
    pub fn pin(&mut self, from: u32) -> Events {
        if from < self.len() {
            self.pinned = self.len();
        }
        Events { from, to: self.len() }
    }

    pub fn link(&mut self, events: Events) {
        if events.from < events.to {
            self.push(Event::Link(events));
        }
    }

    /// Undoes the events since `from`.
    #[inline]
    pub fn rewind(&mut self, from: u32) {
        self.events.truncate(from.max(self.pinned) as usize);
        if from < self.pinned {
            self.push(Event::Drop(from));
        }
    }

    /// Adds the nodes of the log to `tree`, unless they are far more than the events.
    pub fn unfold(&self, tree: &mut TreeBuilder) -> Option<()> {
        // Where the children and the text of each open node begin, and of the one that ended last.
        let (mut open, mut closed) = (Vec::new(), (Mark::default(), 0));
        let mut apply = |event| match event {
            Event::Open(start) => open.push((tree.mark(), start)),
            Event::Wrap => open.push(closed),
            Event::Close(tag, end) => {
                closed = open.pop().expect("a node is open");
                tree.close(tag, closed.0, closed.1, end);
            }
            Event::Leaf(tag, span) => tree.leaf(tag, span.start, span.end),
            Event::Records(Events { from, to }) => {
                tree.append(&self.records[from as usize..to as usize]);
            }
            Event::Label(label) => tree.label_last(label),
            Event::Link(_) | Event::Drop(_) => {}
        };
        if self.pinned == 0 {
            self.events.iter().copied().for_each(apply);
        } else {
            let live = self.live_backwards()?;
            live.iter().rev().for_each(|&index| apply(self.events[index as usize]));
        }
        Some(())
    }

    /// The indices of the events that count, last first, with every link followed.
    fn live_backwards(&self) -> Option<Vec<u32>> {
        let mut live = Vec::new();
        let mut pending = alloc::vec![Events { from: 0, to: self.len() }];
        let mut steps = 0..(self.events.len() + 4096).saturating_mul(MAX_UNFOLDING);
        while let Some(mut range) = pending.pop() {
            while range.from < range.to {
                steps.next()?;
                range.to -= 1;
                match self.events[range.to as usize] {
                    Event::Drop(from) => range.to = from,
                    Event::Link(linked) => pending.push(core::mem::replace(&mut range, linked)),
                    _ => live.push(range.to),
                }
            }
        }
        Some(live)
    }
}
