//! Runs all stacks from a conflict, without building anything, until one is left.
//!
//! Unlike those of `graph`, these stacks share only their bottoms, and join only where they are equal,
//! so a step costs about what one of plain LR does. Where they multiply, it gives up.

use crate::engines::glr::graph::has_empty_turn;
use crate::engines::lr::cache::scatter;
use crate::engines::lr::{Action, Choice, NonterminalId, ProductionId, StateId, Symbol, Tables};
use crate::fast::FallBack;
use crate::plan::{Token, TokenKind};
use alloc::vec::Vec;

/// The vertices that each token allows, and each symbol that is popped from the trunk.
const VERTICES_PER_TOKEN: usize = 768;
const VERTICES_PER_SYMBOL: usize = 16;
/// The most vertices in one forecast. They take 235 MB.
const MAX_VERTICES: usize = 1 << 23;
/// The most vertices whose memory is kept for the next forecast.
const MAX_KEPT_VERTICES: usize = 1 << 16;
/// The least size of the hash table of one token's vertices.
const MIN_SLOTS: usize = 1 << 10;
/// The steps of comparison that each vertex pays for.
const STEPS_PER_VERTEX: u64 = 16;

pub(super) const NONE: u32 = u32::MAX;
/// In `Vertex::action`: the vertex stands for a symbol of the fast path's stack.
const GIVEN: u32 = Action::Error.pack();
/// In `Vertex::action`: the action was one of a conflict.
const CHOSEN: u32 = 1 << 31;

/// The top of a stack.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub state: StateId,
    /// `NONE` under a given symbol, until something pops that.
    pub below: u32,
    /// The packed action that pushed it, with `CHOSEN`; or `GIVEN`.
    pub action: u32,
    /// The top of the stack before that action: the last child, if there is one.
    pub previous: u32,
    /// The offset at which its symbol ends.
    pub end: u32,
    /// Another way to derive the same symbol on the same stack, which has yet to be weighed.
    pub rival: u32,
    /// A hash of the states under it, which is equal for all stacks that have the same states.
    hash_below: u32,
}

impl Vertex {
    fn given(state: StateId, end: u32) -> Self {
        Self { state, below: NONE, action: GIVEN, previous: NONE, end, rival: NONE, hash_below: 0 }
    }

    /// A hash of its own state and those under it.
    pub fn hash(self) -> u32 {
        self.hash_below.wrapping_add(scatter(self.state.0) as u32)
    }

    pub fn is_token(self) -> bool {
        matches!(Action::unpack(self.action & !CHOSEN), Action::Shift(_))
    }

    pub fn production(self) -> ProductionId {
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
    pub vertices: Vec<Vertex>,
    /// The tops that have yet to act on the current token, and those that have taken it.
    pub active: Vec<u32>,
    pub shifted: Vec<u32>,
    /// The vertices of reductions at the current token, by stack and nonterminal. An entry is the
    /// sum of an index and `serial`, so that nothing needs clearing.
    slots: Vec<u32>,
    serial: u32,
    /// The vertices that have gained a rival at the current token.
    pub contested: Vec<u32>,
    /// The nonterminals of the reductions at the current token that have popped more than the trunk.
    pub escaped: Vec<NonterminalId>,
    pub steps: u64,
    /// How many stacks there must be before the next search for those that cannot win.
    pub next_cull: usize,

    /// The actions to take at the next conflicts, the first last.
    pub choices: Vec<Choice>,
}

/// All stacks of one forecast. They form a tree.
pub(super) struct Stacks<'a> {
    pub(super) tables: &'a Tables,
    trunk: Trunk<'a>,
    pub(super) work: Work,
    /// How many symbols of the trunk nothing has popped.
    covered: usize,
    /// How many vertices there may be by now.
    allowance: usize,
    /// How many comparisons of derivations are under way.
    pub(super) nesting: u32,
    /// Whether comparisons have nested too deep.
    pub(super) has_given_up: bool,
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
            (work.slots, work.serial) = (alloc::vec![0; MIN_SLOTS], 0);
        }
        work.vertices.clear();
        work.vertices.push(Vertex::given(state, end));
        work.active.clear();
        work.shifted.clear();
        work.shifted.push(0);
        work.contested.clear();
        work.choices.clear();
        (work.steps, work.next_cull) = (0, 2);
        let covered = trunk.stack.len() + trunk.empties.len();
        Self { tables, trunk, work, covered, allowance: 0, nesting: 0, has_given_up: false }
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
        self.work.escaped.clear();
        // Places are told apart by their offsets.
        let is_empty = token.span.is_empty() && token.kind > TokenKind::UNMATCHED;
        let (tables, first) = (self.tables, self.work.vertices.len());
        if is_empty {
            return Err(FallBack::Conflict);
        }
        self.allow(VERTICES_PER_TOKEN);

        core::mem::swap(&mut self.work.active, &mut self.work.shifted);
        while let Some(mut top) = self.work.active.pop() {
            let mut state = self.work.vertices[top as usize].state;
            loop {
                if self.work.vertices.len() > self.allowance {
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
                _ if self.has_given_up => return Err(FallBack::Conflict),
                ([], []) => return Err(FallBack::Mismatch),
                (&[only], []) | ([], &[only]) => return self.finish(only).map(|()| true),
                _ => {}
            }
        }
        self.decide_contested();
        self.drop_losers();
        match self.work.shifted[..] {
            [only] => self.finish(only).map(|()| true),
            _ => self.check_limits().map(|()| false),
        }
    }

    #[inline]
    pub(super) fn vertex(&self, index: u32) -> Vertex {
        self.work.vertices[index as usize]
    }

    #[inline]
    fn allow(&mut self, vertices: usize) {
        self.allowance = (self.allowance + vertices).min(MAX_VERTICES);
    }

    fn check_limits(&self) -> Result<(), FallBack> {
        let most = (self.work.vertices.len() + VERTICES_PER_TOKEN) as u64 * STEPS_PER_VERTEX;
        if self.has_given_up || self.work.steps > most { Err(FallBack::Conflict) } else { Ok(()) }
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
            hash_below: self.work.vertices[top as usize].hash(),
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
            below = match popped.below {
                NONE => self.uncover(below, production.nonterminal)?,
                known => known,
            };
        }
        let under = self.work.vertices[below as usize];
        if (under.end == split || split == end)
            && has_empty_turn(tables, id, [under.end, split, end])
        {
            return None;
        }
        let state = tables.goto(under.state, production.nonterminal);
        let (index, action) = (self.work.vertices.len() as u32, Action::Reduce(id).pack() | flag);
        let mut vertex = Vertex {
            state,
            below,
            action,
            previous: top,
            end,
            rival: NONE,
            hash_below: under.hash(),
        };
        if 2 * (index as usize - first) >= self.work.slots.len() {
            self.grow_slots(first);
        }
        let (slot, known) = self.find(vertex, first);
        if let Some(known) = known {
            vertex.rival = core::mem::replace(&mut self.work.vertices[known].rival, index);
            self.work.contested.push(known as u32);
        } else {
            self.work.slots[slot] = self.work.serial + index;
        }
        self.work.vertices.push(vertex);
        known.is_none().then_some((index, state))
    }

    /// The slot for the vertex of a reduction, and the vertex from `first` on that has it already.
    #[inline(always)]
    fn find(&self, vertex: Vertex, first: usize) -> (usize, Option<usize>) {
        let nonterminal = |it: Vertex| self.tables.production(it.production()).nonterminal;
        let key = vertex.below.wrapping_mul(0x9e37).wrapping_add(nonterminal(vertex).0);
        let Work { slots, serial, vertices, .. } = &self.work;
        let mut slot =
            (key.wrapping_mul(0x9e37_79b1) >> (slots.len() as u32 - 1).leading_zeros()) as usize;
        while let Some(known) = slots[slot].checked_sub(serial + first as u32) {
            let known = first + known as usize;
            if vertices[known].below == vertex.below
                && nonterminal(vertices[known]) == nonterminal(vertex)
            {
                return (slot, Some(known));
            }
            slot = (slot + 1) & (slots.len() - 1);
        }
        (slot, None)
    }

    /// Makes more room for the vertices from `first` on.
    #[cold]
    fn grow_slots(&mut self, first: usize) {
        let size = (4 * (self.work.vertices.len() - first)).next_power_of_two();
        self.work.slots = alloc::vec![0; size];
        for index in first..self.work.vertices.len() {
            let vertex = self.work.vertices[index];
            if vertex.production().0 != NONE
                && let (slot, None) = self.find(vertex, first)
            {
                self.work.slots[slot] = self.work.serial + index as u32;
            }
        }
    }

    /// Makes the vertex under that of the lowest symbol of the trunk so far, for a reduction to `goal`.
    #[inline]
    fn uncover(&mut self, above: u32, goal: NonterminalId) -> Option<u32> {
        if self.covered == 0 {
            self.work.escaped.push(goal);
            return None;
        }
        self.covered -= 1;
        self.allow(VERTICES_PER_SYMBOL);
        let (Trunk { stack, empties }, vertices) = (self.trunk, &mut self.work.vertices);
        let mut vertex = match self.covered.checked_sub(stack.len()) {
            Some(empty) => Vertex::given(empties[empty], vertices[above as usize].end),
            None => Vertex::given(stack[self.covered].below, stack[self.covered].end_before),
        };
        vertex.hash_below = vertices[above as usize].hash_below.wrapping_sub(vertex.hash());
        let index = vertices.len() as u32;
        vertices[above as usize].below = index;
        vertices.push(vertex);
        Some(index)
    }

    /// Collects the choices that have led to `top`.
    fn finish(&mut self, mut top: u32) -> Result<(), FallBack> {
        self.decide_contested();
        self.check_limits()?;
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
}
