//! Applies ANTLR's rule for the pick within a forecast: to two derivations of one symbol, and to two
//! stacks that can only go on alike.

use super::stacks::{NONE, Stacks, Vertex};
use crate::engines::glr::leftmost::{Extent, Readings, prefers};
use crate::plan::glr::Preference;
use crate::system::sort::{pair, sort_by_number};
use core::mem;

/// The most contested vertices that are being decided within each other.
const MAX_NESTING: u32 = 256;

impl Stacks<'_> {
    /// Decides each vertex that has gained a rival at the current token.
    #[inline]
    pub(super) fn decide_contested(&mut self) {
        if self.work.contested.is_empty() {
            return;
        }
        let mut contested = mem::take(&mut self.work.contested);
        if !self.tables.glr.preferences.is_empty() {
            // The shortest go first, so that most children are decided before their parents ask.
            sort_by_number(&mut contested, |&it| pair(!self.end(self.vertex(it).below), it));
            contested.iter().for_each(|&vertex| _ = self.decided(vertex));
        }
        contested.clear();
        self.work.contested = contested;
    }

    /// Gives `vertex` the best of its derivations. `None` if it is no reduction of this forecast.
    pub(super) fn decided(&mut self, vertex: u32) -> Option<u32> {
        let mut rival = mem::replace(&mut self.work.vertices[vertex as usize].rival, NONE);
        while let Some(&Vertex { action, previous, rival: next, .. }) =
            self.work.vertices.get(rival as usize)
        {
            if self.prefers([rival, vertex], Extent::Whole) == Some(true) {
                let best = &mut self.work.vertices[vertex as usize];
                (best.action, best.previous) = (action, previous);
            }
            rival = next;
        }
        (self.vertex(vertex).production().0 != NONE).then_some(vertex)
    }

    pub(super) fn prefers(&mut self, pair: [u32; 2], extent: Extent) -> Option<bool> {
        self.has_given_up |= self.nesting == MAX_NESTING;
        if self.has_given_up {
            return None;
        }
        let mut steps = 0;
        self.nesting += 1;
        let wins = prefers(self, pair, extent, &mut steps);
        self.nesting -= 1;
        self.work.steps += steps;

        wins
    }

    /// Drops each stack that has taken the token and loses to another, whatever follows.
    ///
    /// Where the items of a list can end anywhere, every token starts one more stack. Without this
    /// they would all live to the end of that list.
    pub(super) fn drop_losers(&mut self) {
        let count = self.work.shifted.len();
        if count < self.work.next_cull || self.tables.glr.preferences.is_empty() {
            return;
        }
        let mut tops = mem::take(&mut self.work.shifted);
        sort_by_number(&mut tops, |&top| u64::from(self.vertex(top).hash()));
        let (mut kept, mut is_undecided) = (mem::take(&mut self.work.active), false);
        'tops: for top in tops.drain(..) {
            for index in (0..kept.len()).rev() {
                if self.vertex(kept[index]).hash() != self.vertex(top).hash() {
                    break;
                }
                match self.beats([top, kept[index]]) {
                    Some(true) => _ = kept.remove(index),
                    Some(false) => continue 'tops,
                    None => is_undecided = true,
                }
            }
            kept.push(top);
        }
        // Stacks that nothing tells apart yet are compared again only when they have multiplied.
        // With a non-greedy loop, stacks are compared at each token while that decides something.
        // Else each turn would add a stack before the last was dropped, and the forecast never end.
        let waits = is_undecided || self.tables.glr.parents.is_empty();
        self.work.next_cull = if waits { kept.len() + kept.len() / 2 + 1 } else { 2 };
        (self.work.shifted, self.work.active) = (kept, tops);
    }

    /// Whether the first of two stacks wins whatever follows. `None` if that depends on what does.
    ///
    /// Stacks with the same states accept the same inputs by the same actions. So their trees first
    /// differ in the lowest symbols that end apart.
    fn beats(&mut self, stacks: [u32; 2]) -> Option<bool> {
        let (mut tops, mut lowest) = (stacks, None);
        while tops[0] != tops[1] {
            self.work.steps += 1;
            let [one, other] = tops.map(|top| self.work.vertices.get(top as usize));
            let (one, other) = one.zip(other).filter(|(one, other)| one.state == other.state)?;
            if one.end != other.end {
                lowest = Some(tops);
            }
            tops = [one.below, other.below];
        }
        let [one, other] = lowest?;
        let is_first_shorter = self.end(one) < self.end(other);
        let (top, shorter, longer) =
            if is_first_shorter { (stacks[0], one, other) } else { (stacks[1], other, one) };
        if self.has_exited_loop(top, shorter, longer) {
            return Some(is_first_shorter);
        }
        let pair = self.decided(one).zip(self.decided(other));
        pair.and_then(|pair| self.prefers(pair.into(), Extent::MayGoOn))
            .or_else(|| Some(self.next_turn_wins(top, shorter, longer)? == is_first_shorter))
    }

    /// The children of a reduction's vertex, the last first.
    pub(super) fn children(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let vertex = self.vertex(vertex);
        core::iter::successors(Some(vertex.previous), |&child| Some(self.vertex(child).below))
            .take_while(move |&it| it != vertex.below)
    }
}

impl Readings for Stacks<'_> {
    type Reading = u32;

    fn preference(&self, vertex: u32) -> Preference {
        self.tables.glr.preferences[self.vertex(vertex).production().index()]
    }

    fn end(&self, vertex: u32) -> u32 {
        self.vertex(vertex).end
    }

    fn split(&self, vertex: u32) -> u32 {
        self.end(self.children(vertex).last().unwrap_or(vertex))
    }

    fn first(&mut self, vertex: u32) -> Option<u32> {
        self.decided(self.children(vertex).last()?)
    }

    fn part(&mut self, [one, other]: [u32; 2]) -> Option<[Option<u32>; 2]> {
        let pairs = self.children(one).zip(self.children(other));
        let (left, right) =
            pairs.filter(|&(left, right)| self.end(left) != self.end(right)).last()?;
        Some([self.decided(left), self.decided(right)])
    }
}
