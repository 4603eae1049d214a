//! What a document needs to know of the way that an engine has walked down to an edit or an error.
//!
//! A window is too short for the turns of lists on that way, so they would be walked in every later
//! parse of a document. Once the trouble has left one, the fast path is shown all of it, and makes a
//! segment of it again.

use crate::Span;
use crate::fast::List;
use crate::system::sort::sort_by_number;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};

/// When it reads at some offset, an engine may always have looked so many bytes further.
pub(crate) const USUAL_LOOK: u32 = 64;

/// A place between two turns, at which an engine has asked for a short cut.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub list: List,
    pub offset: u32,
    /// The engine's depth of nesting.
    pub depth: u32,
    /// How many of recovery's edits come before it.
    pub edits: usize,
}

#[derive(Default)]
pub(crate) struct Walked {
    /// Those of the last parse, by their starts. They are guesses, which only widen a window.
    pub earlier: Vec<(List, Span)>,
    /// Those of this run of the engine.
    found: Vec<(List, Span)>,
    /// The requests that got nothing, and whose turns have not ended.
    open: Vec<Request>,
    /// How far the engine has looked.
    examined: Cell<u32>,
    /// From each offset at which it has read with more than the usual look behind it, to the end of that.
    pub far_looks: RefCell<Vec<Span>>,
}

impl Walked {
    pub(super) fn start_run(&mut self) {
        self.found.clear();
        self.open.clear();
    }

    /// Notes that a read at `start` has depended on the text up to `examined`.
    pub(super) fn note_read(&self, start: u32, examined: u32) {
        let earlier = self.examined.replace(self.examined.get().max(examined));
        if earlier > start.saturating_add(USUAL_LOOK) {
            let mut looks = self.far_looks.borrow_mut();
            let same = looks.pop_if(|last| last.end == earlier);
            looks.push(Span::new(same.map_or(start, |same| same.start.min(start)), earlier));
        }
    }

    /// Notes a request, which ends the turn that the last one of its list and depth has begun.
    pub(super) fn note(&mut self, request: Request, is_refused: bool) {
        while self
            .open
            .pop_if(|it| it.depth > request.depth || it.offset >= request.offset)
            .is_some()
        {}
        let mut alike = self.open.iter().rev().take_while(|it| it.depth == request.depth);
        if let Some(later) = alike.position(|it| it.list == request.list) {
            let first = self.open[self.open.len() - 1 - later];
            self.open.truncate(self.open.len() - 1 - later);
            let turn = (first.list, Span::new(first.offset, request.offset));
            self.found.extend((first.edits == request.edits).then_some(turn));
        }
        self.open.extend(is_refused.then_some(request));
    }

    /// The end of the earlier turn of `list` that starts at `offset`.
    pub(super) fn end_of(&self, list: List, offset: u32) -> Option<u32> {
        let from = self.earlier.partition_point(|turn| turn.1.start < offset);
        let mut there = self.earlier[from..].iter().take_while(|turn| turn.1.start == offset);
        there.find(|turn| turn.0 == list).map(|turn| turn.1.end)
    }

    /// The turns of the last run that have at most so many bytes, by their starts.
    pub fn into_turns(mut self, longest: u32) -> Vec<(List, Span)> {
        self.found.retain(|turn| turn.1.end - turn.1.start <= longest);
        sort_by_number(&mut self.found, |turn| turn.1.start.into());
        self.found
    }
}
