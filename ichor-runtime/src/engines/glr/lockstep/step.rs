//! Moves every live reading over one terminal, and drops those that cannot be the picked one.
//!
//! Two readings with the same stack have the same future, so whichever is ahead now stays ahead.
//! Readings are visited best first, so it is enough to keep the first that reaches each stack.

use super::readings::{Frame, Readings, is_leaf};
use crate::fast::Tag;
use crate::plan::walks::{Corner, Item, ItemId, Recursion, UnitId, Walks};
use crate::plan::{NameId, TokenKind};
use alloc::vec::Vec;

/// The deepest stack of one reading, not counting contexts. It bounds the recursion here, and is
/// how left recursion that is not laid out as a loop is noticed.
pub(super) const MAX_DEPTH: u32 = 200;

/// The most work for one step, and what a call counts for in it.
const MAX_WORK: u32 = 50_000 * CALL_COST;
pub(super) const CALL_COST: u32 = 32;

const NONE: u32 = u32::MAX;

/// What a reading does to the tree between two terminals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Edit {
    Open(Tag),
    /// See `Item::Wrap`.
    Wrap(Tag, NameId),
    Close,
    /// Right recursion begins.
    Enter,
    /// Right recursion ends, and so do all the nodes that it left open.
    Leave,
}

/// Why a step gave no readings.
pub(super) enum Stop {
    /// Some reading left the outermost call, so the context is needed.
    Returned,
    /// The readings are too many or too deep.
    Overgrown,
}

/// The reading that a new one comes from, and the last of its edits since.
#[derive(Clone, Copy)]
pub(super) struct Trail {
    pub source: u32,
    last: u32,
}

/// A stack that has been reached in this step: a node of a trie.
struct Stack {
    item: ItemId,
    first_child: u32,
    sibling: u32,
    begun: bool,
}

/// Where new frames go.
#[derive(Clone, Copy)]
struct Place {
    stack: u32,
    depth: u32,
}

/// A reading that has come to the end of an alternative or a turn.
type Finish = (ItemId, Trail);

/// One step.
pub(super) struct Transition<'a> {
    walks: &'a Walks,
    terminal: TokenKind,
    old: &'a Readings,
    /// The next frame of `old`, and how many leaves come before it.
    cursor: usize,
    sources: u32,
    /// Whether it only looks for readings that end their call, and keeps no others.
    is_scouting: bool,
    stacks: Vec<Stack>,
    /// Each edit, and the one before it.
    edits: Vec<(Edit, u32)>,
    /// For the calls that are being visited, their finishes so far.
    finishes: Vec<Finish>,
    /// One for each item and each stack that it has looked at, and more for each call.
    pub work: u32,
    pub new: Vec<Frame>,
    /// For each reading of `new`.
    pub trails: Vec<Trail>,
}

impl<'a> Transition<'a> {
    pub fn new(walks: &'a Walks, old: &'a Readings, terminal: TokenKind) -> Self {
        let root = Stack { item: ItemId(NONE), first_child: NONE, sibling: NONE, begun: true };
        Self {
            walks,
            terminal,
            old,
            cursor: 0,
            sources: 0,
            is_scouting: false,
            stacks: alloc::vec![root],
            edits: Vec::new(),
            finishes: Vec::new(),
            work: 0,
            new: Vec::new(),
            trails: Vec::new(),
        }
    }

    pub fn run(&mut self) -> Result<(), Stop> {
        self.resume(Place { stack: 0, depth: 0 })?.map_or(Ok(()), |_| Err(Stop::Returned))
    }

    /// The edits of `trail`, in order.
    pub fn script(&self, trail: Trail) -> Vec<Edit> {
        let edit = |index: u32| self.edits.get(index as usize);
        let backward = core::iter::successors(edit(trail.last), |&&(_, before)| edit(before));
        let mut script: Vec<Edit> = backward.map(|&(edit, _)| edit).collect();
        script.reverse();
        script
    }

    /// Moves on the readings of one call, which are next in `old`. Gives the best that ends it.
    fn resume(&mut self, place: Place) -> Result<Option<Trail>, Stop> {
        let (first_frame, first_finish) = (self.new.len(), self.finishes.len());
        let wrappers = self.walks.wrappers(self.old[self.cursor].item);
        let done;
        // A node that ends here is the longest left operand yet, so what wraps it must come first.
        if !wrappers.is_empty() && !self.is_scouting {
            let (cursor, sources) = (self.cursor, self.sources);
            self.is_scouting = true;
            self.move_frames(place)?;
            (self.cursor, self.sources, self.is_scouting) = (cursor, sources, false);
            done = self.climb(first_finish, wrappers, place)?;
            self.move_frames(place)?;
            self.finishes.truncate(first_finish);
        } else {
            self.move_frames(place)?;
            done = self.climb(first_finish, wrappers, place)?;
        }
        self.drop_tail_call(first_frame, place);
        Ok(done)
    }

    /// Moves on each frame of one call, and notes the finishes.
    fn move_frames(&mut self, place: Place) -> Result<(), Stop> {
        while let Some(&Frame { item, depth }) = self.old.get(self.cursor)
            && depth == place.depth
        {
            self.cursor += 1;
            let done = if is_leaf(self.old, self.cursor - 1) {
                self.sources += 1;
                Some(Trail { source: self.sources - 1, last: NONE })
            } else {
                self.inside(item, place, Self::resume)?
            };
            if let Some(trail) = done {
                let trail = self.conclude(item, trail);
                let finish = self.proceed(ItemId(item.0 + 1), place, trail)?;
                if let Some((end, trail)) = finish
                    && let Item::Again(Some(turn)) = self.walks.item(end)
                {
                    self.proceed(turn, place, trail)?;
                }
                self.finishes.extend(finish);
            }
        }
        Ok(())
    }

    /// Begins a call. Gives the best reading that takes no text.
    fn begin(
        &mut self,
        (unit, label): (UnitId, NameId),
        place: Place,
        trail: Trail,
    ) -> Result<Option<Trail>, Stop> {
        let unit = self.walks.units[unit.index()];
        if !self.claim(place.stack) && !unit.nullable {
            return Ok(None);
        }
        let first_finish = self.finishes.len();
        let alternatives = &self.walks.alternatives[unit.alternatives.range()];
        for &first in alternatives {
            let mut trail = trail;
            if let Item::Open(mut tag) = self.walks.item(first) {
                tag.label = if label == NameId::NONE { tag.label } else { label };
                trail = self.edit(trail, Edit::Open(tag));
            }
            let finish = self.proceed(first, place, trail)?;
            self.finishes.extend(finish);
        }
        let is_empty = self.finishes.len() > first_finish;
        let wrappers = if is_empty { self.walks.wrappers(alternatives[0]) } else { &[] };
        let empty = self.climb(first_finish, wrappers, place)?;
        Ok(if unit.optional { Some(trail) } else { empty })
    }

    /// Takes the finishes from `first` on, and begins the alternatives that have one of them on
    /// their left. Gives the best reading that ends the call.
    fn climb(
        &mut self,
        first: usize,
        wrappers: &[ItemId],
        place: Place,
    ) -> Result<Option<Trail>, Stop> {
        if self.finishes.len() == first {
            return Ok(None);
        }
        let (mut chosen_for, mut operand) = (None, None);
        for &wrapper in wrappers {
            let Some(corner) = self.walks.item(wrapper).operand() else { continue };
            if chosen_for.replace(corner) != Some(corner) {
                operand = self.choose(first, corner);
            }
            self.work += 1;
            if let Some(operand) = operand
                && let Some(finish) = self.proceed(wrapper, place, operand)?
            {
                self.finishes.insert(first, finish);
            }
        }
        let done = self.choose(first, Corner::GOAL);
        self.finishes.truncate(first);
        Ok(done)
    }

    /// Whether a reading that has come to `stack` is the first to do so, and is to be kept.
    fn claim(&mut self, stack: u32) -> bool {
        !self.is_scouting && !core::mem::replace(&mut self.stacks[stack as usize].begun, true)
    }

    /// Follows one reading along an alternative for as long as it takes no text.
    fn proceed(
        &mut self,
        mut item: ItemId,
        place: Place,
        mut trail: Trail,
    ) -> Result<Option<Finish>, Stop> {
        loop {
            self.work += 1;
            if self.work > MAX_WORK {
                return Err(Stop::Overgrown);
            }
            match self.walks.item(item) {
                Item::Open(_) | Item::Pass(_) => {}
                Item::Wrap(tag, label, _) => trail = self.edit(trail, Edit::Wrap(tag, label)),
                Item::Guard(set) if self.walks.holds(set, self.terminal) => {}
                Item::Take(set, leaf) if self.walks.holds(set, self.terminal) => {
                    let stack = self.stack(place, item);
                    if self.claim(stack) {
                        let trail = leaf.map_or(trail, |tag| self.edit(trail, Edit::Open(tag)));
                        self.trails.push(trail);
                        self.new.push(Frame { item, depth: place.depth });
                    }
                    return Ok(None);
                }
                Item::Guard(_) | Item::Take(..) => return Ok(None),
                Item::Call(callee, label, recursion) => {
                    let unit = &self.walks.units[callee.index()];
                    if !unit.nullable && !self.walks.holds(unit.first, self.terminal) {
                        return Ok(None);
                    }
                    if recursion == Recursion::Entry {
                        trail = self.edit(trail, Edit::Enter);
                    }
                    let begin = |step: &mut Self, place| step.begin((callee, label), place, trail);
                    let Some(empty) = self.inside(item, place, begin)? else { return Ok(None) };
                    trail = self.conclude(item, empty);
                }
                Item::End { .. } | Item::Again(_) => return Ok(Some((item, trail))),
            }
            item.0 += 1;
        }
    }

    /// Runs `visit` inside the call `item`, and keeps a frame for it if a reading is left there.
    fn inside(
        &mut self,
        item: ItemId,
        place: Place,
        visit: impl FnOnce(&mut Self, Place) -> Result<Option<Trail>, Stop>,
    ) -> Result<Option<Trail>, Stop> {
        self.work += CALL_COST;
        if place.depth == MAX_DEPTH || self.work > MAX_WORK {
            return Err(Stop::Overgrown);
        }
        self.new.push(Frame { item, depth: place.depth });
        let length = self.new.len();
        let below = Place { stack: self.stack(place, item), depth: place.depth + 1 };
        let done = visit(self, below)?;
        if self.new.len() == length {
            self.new.pop();
        }
        Ok(done)
    }

    /// Adds the edit that follows the text of `item`.
    fn conclude(&mut self, item: ItemId, trail: Trail) -> Trail {
        match self.walks.item(item) {
            Item::Take(_, Some(_)) => self.edit(trail, Edit::Close),
            Item::Call(_, _, Recursion::Entry) => self.edit(trail, Edit::Leave),
            _ => trail,
        }
    }

    /// Picks one of the finishes of `wanted` from `first` on: the earliest alternative that does
    /// not just add a tail to another, and of equals the first, whose elements or turns took the most.
    fn choose(&mut self, first: usize, wanted: Corner) -> Option<Trail> {
        let finishes = &self.finishes[first..];
        let ends_at = |end: &ItemId| finishes.iter().any(|finish| finish.0 == *end);
        let mut best = None;
        for &(end, trail) in finishes {
            let rank = match self.walks.item(end) {
                Item::End { corner, .. } if corner != wanted => continue,
                Item::End { extends, .. } => {
                    (self.walks.shorter[extends.range()].iter().any(ends_at), end.0)
                }
                _ => (false, 0),
            };
            if best.is_none_or(|(least, _, _)| rank < least) {
                best = Some((rank, end, trail));
            }
        }
        self.work += finishes.len() as u32;
        let (_, end, trail) = best?;
        Some(match self.walks.item(end) {
            Item::End { closes: true, .. } => self.edit(trail, Edit::Close),
            _ => trail,
        })
    }

    /// Where a call holds nothing but a tail call, lets the callee take its place.
    fn drop_tail_call(&mut self, first: usize, place: Place) {
        if let Some((frame, rest)) = self.new[first..].split_first_mut()
            && matches!(self.walks.item(frame.item), Item::Call(_, _, Recursion::Tail))
            && rest.iter().all(|below| below.depth > place.depth)
        {
            rest.iter_mut().for_each(|below| below.depth -= 1);
            self.new.remove(first);
        }
    }

    fn edit(&mut self, trail: Trail, edit: Edit) -> Trail {
        self.edits.push((edit, trail.last));
        Trail { last: self.edits.len() as u32 - 1, ..trail }
    }

    /// The stack of `place` with `item` on top.
    fn stack(&mut self, place: Place, item: ItemId) -> u32 {
        let sibling = self.stacks[place.stack as usize].first_child;
        let mut child = sibling;
        while let Some(stack) = self.stacks.get(child as usize) {
            if stack.item == item {
                return child;
            }
            child = stack.sibling;
            self.work += 1;
        }
        let child = self.stacks.len() as u32;
        self.stacks[place.stack as usize].first_child = child;
        self.stacks.push(Stack { item, first_child: NONE, sibling, begun: false });
        child
    }
}
