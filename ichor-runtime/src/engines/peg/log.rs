//! What the machine has matched, as a list of events that is unfolded into a tree at the end.
//!
//! A memo hit links to the events that it stands for. Events that the memo knows are therefore
//! never removed: backtracking only marks them as dropped.

use crate::fast::{Mark, Tag, TreeBuilder};
use crate::input::failure::Failure;
use crate::lexer::TokenStream;
use crate::plan::NameId;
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

/// The numbers are positions.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Event {
    Open(u32),
    Wrap,
    Close(Tag, u32),
    Token(Tag, u32),
    Label(NameId),
    /// Stands for earlier events.
    Link(Events),
    /// The events from this index to here do not count.
    Drop(u32),
}

#[derive(Default)]
pub(crate) struct Log {
    events: Vec<Event>,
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

    /// Adds the nodes of the log to `tree`.
    pub fn unfold(&self, stream: &mut TokenStream, tree: &mut TreeBuilder) -> Result<(), Failure> {
        let mut replay = Replay { stream, tree, open: Vec::new(), closed: Default::default() };
        if self.pinned == 0 {
            self.events.iter().for_each(|event| replay.apply(*event));
        } else {
            let live = self.live_backwards().ok_or(Failure::TooManyNodes)?;
            live.iter().rev().for_each(|&index| replay.apply(self.events[index as usize]));
        }
        Ok(())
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

struct Replay<'r, 'a> {
    stream: &'r mut TokenStream<'a>,
    tree: &'r mut TreeBuilder,
    /// For each open node, where its children and its text begin.
    open: Vec<(Mark, u32)>,
    /// The same for the node that ended last.
    closed: (Mark, u32),
}

impl Replay<'_, '_> {
    fn apply(&mut self, event: Event) {
        match event {
            Event::Open(position) => {
                self.open.push((self.tree.mark(), self.stream.at(position).span.start));
            }
            Event::Wrap => self.open.push(self.closed),
            Event::Close(tag, position) => {
                self.closed = self.open.pop().expect("a node is open");
                let (first, start) = self.closed;
                self.tree.close(tag, first, start, self.stream.end_before(position));
            }
            Event::Token(tag, position) => {
                let span = self.stream.get(position).span;
                self.tree.leaf(tag, span.start, span.end);
            }
            Event::Label(label) => self.tree.label_last(label),
            Event::Link(_) | Event::Drop(_) => {}
        }
    }
}
