//! Settles a conflict for the fast path of `lr`, by running all stacks ahead of it.
//!
//! At a conflict the stacks fork, without building anything, until one is left. The actions that
//! this one took at its conflicts are the fast path's to take. Unlike those of `graph`, stacks share
//! only their bottoms, and join only where they are equal, so a step costs about what one of plain LR
//! does. Where they multiply, the fast path gives up and `graph` takes over.

use super::graph::has_empty_turn;
use super::leftmost::{Readings, prefers};
use crate::engines::lr::{Action, Choice, ProductionId, StateId, Symbol, Tables};
use crate::fast::FallBack;
use crate::plan::glr::Preference;
use crate::plan::{Token, TokenKind};
use alloc::vec::Vec;

/// The most vertices at one token, and in one forecast.
const MAX_WIDTH: usize = 768;
const MAX_VERTICES: usize = 1 << 21;
/// The most vertices whose memory is kept for the next forecast.
const MAX_KEPT_VERTICES: usize = 1 << 16;
/// The size of the hash table of one token's vertices, as a power of two.
const SLOT_BITS: u32 = 10;
/// The steps of comparison that each vertex pays for.
const STEPS_PER_VERTEX: u64 = 16;

const NONE: u32 = u32::MAX;
/// In `Vertex::action`: the vertex stands for a symbol of the fast path's stack.
const GIVEN: u32 = Action::Error.pack();
/// In `Vertex::action`: the action was one of a conflict.
const CHOSEN: u32 = 1 << 31;

/// The top of a stack.
#[derive(Clone, Copy)]
struct Vertex {
    state: StateId,
    /// `NONE` under a given symbol, until something pops that.
    below: u32,
    /// The packed action that pushed it, with `CHOSEN`; or `GIVEN`.
    action: u32,
    /// The top of the stack before that action: the last child, if there is one.
    previous: u32,
    /// The offset at which its symbol ends.
    end: u32,
    /// Another way to derive the same symbol on the same stack, which has yet to be weighed.
    rival: u32,
}

impl Vertex {
    fn given(state: StateId, end: u32) -> Self {
        Self { state, below: NONE, action: GIVEN, previous: NONE, end, rival: NONE }
    }

    fn production(self) -> ProductionId {
        match Action::unpack(self.action & !CHOSEN) {
            Action::Reduce(production) => production,
            _ => ProductionId(NONE),
        }
    }
}

/// The stack that a forecast starts from: that of the fast path, and the symbols above it.
#[derive(Clone, Copy)]
pub(super) struct Trunk<'a> {
    pub stack: &'a [Symbol],
    /// The state under each empty symbol above those.
    pub empties: &'a [StateId],
}

/// The memory of a forecast, and what it has found.
#[derive(Default)]
pub(super) struct Work {
    vertices: Vec<Vertex>,
    /// The tops that have yet to act on the current token, and those that have taken it.
    active: Vec<u32>,
    shifted: Vec<u32>,
    /// The vertices of reductions at the current token, by stack and nonterminal. An entry is the
    /// sum of an index and `serial`, so that nothing needs clearing.
    slots: Vec<u32>,
    serial: u32,
    /// The vertices that have gained a rival at the current token.
    contested: Vec<u32>,
    steps: u64,
    /// The actions to take at the next conflicts, the first last.
    pub choices: Vec<Choice>,
}

/// All stacks of one forecast. They form a tree.
pub(super) struct Stacks<'a> {
    tables: &'a Tables,
    trunk: Trunk<'a>,
    work: Work,
    /// How many symbols of the trunk nothing has popped.
    covered: usize,
    /// Whether something has tried to pop more than there are.
    has_sunk: bool,
}

impl<'a> Stacks<'a> {
    /// Begins with one stack, which has `state` on top and ends at the offset `end`.
    pub fn new(
        tables: &'a Tables,
        trunk: Trunk<'a>,
        state: StateId,
        end: u32,
        mut work: Work,
    ) -> Self {
        work.serial += work.vertices.len() as u32;
        if work.slots.is_empty() || work.serial > u32::MAX / 2 {
            (work.slots, work.serial) = (alloc::vec![0; 1 << SLOT_BITS], 0);
        }
        work.vertices.clear();
        work.vertices.push(Vertex::given(state, end));
        work.active.clear();
        work.shifted.clear();
        work.shifted.push(0);
        work.contested.clear();
        work.choices.clear();
        work.steps = 0;
        let covered = trunk.stack.len() + trunk.empties.len();
        Self { tables, trunk, work, covered, has_sunk: false }
    }

    /// How many symbols of the trunk the outcome so far does not depend on.
    pub fn covered(&self) -> usize {
        self.covered
    }

    pub fn into_work(mut self) -> Work {
        if self.work.vertices.len() > MAX_KEPT_VERTICES {
            (self.work.vertices, self.work.slots) = Default::default();
            self.work.serial = 0;
        }
        self.work
    }

    /// Lets every stack act on `token`, and tells whether one is left and the choices are known.
    pub fn advance(&mut self, token: Token) -> Result<bool, FallBack> {
        // Places are told apart by their offsets.
        let is_empty = token.span.is_empty() && token.kind > TokenKind::UNMATCHED;
        let (tables, first) = (self.tables, self.work.vertices.len());
        if is_empty || first > MAX_VERTICES {
            return Err(FallBack::Conflict);
        }
        core::mem::swap(&mut self.work.active, &mut self.work.shifted);
        while let Some(mut top) = self.work.active.pop() {
            let mut state = self.work.vertices[top as usize].state;
            loop {
                if self.work.vertices.len() - first > MAX_WIDTH {
                    return Err(FallBack::Conflict);
                }
                match tables.action(state, token.kind) {
                    Action::Reduce(id) => match self.reduce(top, id, 0, first) {
                        Some(pushed) => (top, state) = pushed,
                        None => break,
                    },
                    Action::Become(other) => {
                        (state, self.work.vertices[top as usize].state) = (other, other);
                    }
                    Action::Conflict(index) => {
                        for action in tables.conflict(index) {
                            match action {
                                Action::Reduce(id) => {
                                    let pushed = self.reduce(top, id, CHOSEN, first);
                                    self.work.active.extend(pushed.map(|(top, _)| top));
                                }
                                _ => self.shift(top, action, CHOSEN, token),
                            }
                        }
                        break;
                    }
                    Action::Error => break,
                    action => break self.shift(top, action, 0, token),
                }
            }
            match (&self.work.active[..], &self.work.shifted[..]) {
                _ if self.has_sunk => return Err(FallBack::Conflict),
                ([], []) => return Err(FallBack::Mismatch),
                (&[only], []) | ([], &[only]) => return self.finish(only).map(|()| true),
                _ => {}
            }
        }
        self.decide_contested().map(|()| false)
    }

    /// Takes `token`, or accepts.
    #[inline]
    fn shift(&mut self, top: u32, action: Action, flag: u32, token: Token) {
        let state = if let Action::Shift(state) = action { state } else { StateId(NONE) };
        let (action, end) = (action.pack() | flag, token.span.end);
        self.work.shifted.push(self.work.vertices.len() as u32);
        self.work.vertices.push(Vertex {
            state,
            below: top,
            action,
            previous: top,
            end,
            rival: NONE,
        });
    }

    /// Reduces the stack under `top`, and gives its new top, unless that stack is there already.
    /// The vertices of the current token begin at `first`.
    #[inline(always)]
    fn reduce(
        &mut self,
        top: u32,
        id: ProductionId,
        flag: u32,
        first: usize,
    ) -> Option<(u32, StateId)> {
        let (tables, end) = (self.tables, self.work.vertices[top as usize].end);
        let production = tables.production(id);
        let (mut below, mut split) = (top, end);
        for _ in 0..production.length {
            let popped = self.work.vertices[below as usize];
            split = popped.end;
            below = if popped.below == NONE { self.uncover(below)? } else { popped.below };
        }
        let under = self.work.vertices[below as usize];
        if (under.end == split || split == end)
            && has_empty_turn(tables, id, [under.end, split, end])
        {
            return None;
        }
        let state = tables.goto(under.state, production.nonterminal);
        let (index, action) = (self.work.vertices.len() as u32, Action::Reduce(id).pack() | flag);
        let mut vertex = Vertex { state, below, action, previous: top, end, rival: NONE };
        let key = below.wrapping_mul(0x9e37).wrapping_add(production.nonterminal.0);
        let mut slot = (key.wrapping_mul(0x9e37_79b1) >> (u32::BITS - SLOT_BITS)) as usize;
        while let Some(known) = self.work.slots[slot].checked_sub(self.work.serial + first as u32) {
            let known = first + known as usize;
            let equal = &mut self.work.vertices[known];
            if equal.below == below
                && tables.production(equal.production()).nonterminal == production.nonterminal
            {
                vertex.rival = core::mem::replace(&mut equal.rival, index);
                self.work.contested.push(known as u32);
                self.work.vertices.push(vertex);
                return None;
            }
            slot = (slot + 1) % (1 << SLOT_BITS);
        }
        self.work.slots[slot] = self.work.serial + index;
        self.work.vertices.push(vertex);
        Some((index, state))
    }

    /// Makes the vertex under that of the lowest symbol of the trunk so far.
    #[inline]
    fn uncover(&mut self, above: u32) -> Option<u32> {
        // A run for the turns of a list does not know what is under that.
        self.has_sunk |= self.covered == 0;
        self.covered = self.covered.checked_sub(1)?;
        let (Trunk { stack, empties }, vertices) = (self.trunk, &mut self.work.vertices);
        let vertex = match self.covered.checked_sub(stack.len()) {
            Some(empty) => Vertex::given(empties[empty], vertices[above as usize].end),
            None => Vertex::given(stack[self.covered].below, stack[self.covered].end_before),
        };
        let index = vertices.len() as u32;
        vertices[above as usize].below = index;
        vertices.push(vertex);
        Some(index)
    }

    /// Collects the choices that have led to `top`.
    fn finish(&mut self, mut top: u32) -> Result<(), FallBack> {
        self.decide_contested()?;
        while top != 0 {
            let Vertex { action, previous, rival, .. } = self.work.vertices[top as usize];
            if rival != NONE {
                // Only the forest can make the usual pick.
                return Err(FallBack::Conflict);
            }
            if action & CHOSEN != 0 {
                self.work.choices.push(Action::unpack(action & !CHOSEN).into());
            }
            top = previous;
        }
        Ok(())
    }

    #[inline]
    fn decide_contested(&mut self) -> Result<(), FallBack> {
        while let Some(vertex) = self.work.contested.pop() {
            if !self.tables.glr.preferences.is_empty() {
                self.decided(vertex);
            }
        }
        let most = (self.work.vertices.len() + MAX_WIDTH) as u64 * STEPS_PER_VERTEX;
        if self.work.steps <= most { Ok(()) } else { Err(FallBack::Conflict) }
    }

    /// Gives `vertex` the best of its derivations by ANTLR's rule. `None` if it is a given symbol.
    ///
    /// This recurs only into the contested vertices of one token.
    fn decided(&mut self, vertex: u32) -> Option<u32> {
        let mut rival = core::mem::replace(&mut self.work.vertices[vertex as usize].rival, NONE);
        while let Some(&Vertex { action, previous, rival: next, .. }) =
            self.work.vertices.get(rival as usize)
        {
            let mut steps = 0;
            if prefers(self, [rival, vertex], &mut steps) == Some(true) {
                let best = &mut self.work.vertices[vertex as usize];
                (best.action, best.previous) = (action, previous);
            }
            (rival, self.work.steps) = (next, self.work.steps + steps);
        }
        (self.work.vertices[vertex as usize].production().0 != NONE).then_some(vertex)
    }

    /// The children of a reduction's vertex, the last first.
    fn children(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let vertex = self.work.vertices[vertex as usize];
        let under = |&child: &u32| Some(self.work.vertices[child as usize].below);
        core::iter::successors(Some(vertex.previous), under)
            .take_while(move |&it| it != vertex.below)
    }
}

impl Readings for Stacks<'_> {
    type Reading = u32;

    fn preference(&self, vertex: u32) -> Preference {
        self.tables.glr.preferences[self.work.vertices[vertex as usize].production().index()]
    }

    fn end(&self, vertex: u32) -> u32 {
        self.work.vertices[vertex as usize].end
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
