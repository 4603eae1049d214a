//! Keeps the fast path of `lr` going through conflicts, by running all stacks ahead of it.
//!
//! At a conflict the stacks fork, without building anything, until one is left. The actions that
//! this one took at its conflicts are the fast path's to take. Unlike those of `graph`, stacks share
//! only their bottoms, and join only where they are equal, so a step costs about what one of plain LR
//! does. Where they multiply, the fast path gives up and `graph` takes over.

use super::graph::has_empty_turn;
use super::leftmost::{Preference, Readings, prefers};
use crate::engines::lr::{Action, Guide, ProductionId, StateId, Symbol, Tables, drive_guided};
use crate::fast::{Entry, FallBack, Machine, Outcome, Saved};
use crate::plan::{Token, TokenKind};
use alloc::vec::Vec;

/// The most vertices at one token, and in one forecast.
const MAX_WIDTH: usize = 768;
const MAX_VERTICES: usize = 1 << 21;
/// The size of the hash table of one token's vertices, as a power of two.
const SLOT_BITS: u32 = 10;
/// The steps of comparison that each vertex pays for.
const STEPS_PER_VERTEX: u64 = 16;

const NONE: u32 = u32::MAX;
/// In `Vertex::action`: the vertex stands for a symbol of the fast path's stack.
const GIVEN: u32 = Action::Error.pack();
/// In `Vertex::action`: the action was one of a conflict.
const CHOSEN: u32 = 1 << 31;

/// Matches `entry` as `lr`'s fast path does, with the tokens that `next` lexes. No rule of `tables`
/// derives itself.
#[inline(always)]
pub fn run_with_forecast<const BUILD: bool>(
    tables: &Tables,
    m: &mut Machine,
    entry: Entry,
    next: impl FnMut(&mut Machine) -> Token,
) -> Outcome {
    // A forecast may depend on all that stands around a list, so only a whole input gets one.
    // It cannot lex ahead where the stack decides the tokens.
    let may_forecast = matches!(entry, Entry::Whole(_)) && m.contextual_tokens().is_empty();
    let mut guide =
        Forecaster { next, may_forecast, ahead: Vec::new(), taken: 0, stacks: Stacks::new(tables) };
    crate::engines::lr::run::<BUILD>(tables, m, entry, 1, |m, stack, state| {
        drive_guided(tables, m, stack, state, &mut guide)
    })
}

struct Forecaster<'a, F> {
    next: F,
    may_forecast: bool,
    /// The tokens that the last forecast has lexed, and the machine at each.
    ahead: Vec<(Token, Saved)>,
    /// How many of them the fast path has read.
    taken: usize,
    stacks: Stacks<'a>,
}

impl<F: FnMut(&mut Machine) -> Token> Guide for Forecaster<'_, F> {
    #[inline(always)]
    fn next(&mut self, m: &mut Machine) -> Token {
        let Some(&(token, saved)) = self.ahead.get(self.taken) else { return (self.next)(m) };
        self.taken += 1;
        m.resume(saved);
        token
    }

    #[inline]
    fn choose(
        &mut self,
        m: &mut Machine,
        stack: &[Symbol],
        state: StateId,
        token: Token,
    ) -> Option<Action> {
        if self.stacks.choices.is_empty() && self.may_forecast {
            self.forecast(m, stack, state, token)?;
        }
        self.stacks.choices.pop()
    }
}

impl<F: FnMut(&mut Machine) -> Token> Forecaster<'_, F> {
    #[inline(never)]
    fn forecast(
        &mut self,
        m: &mut Machine,
        given: &[Symbol],
        state: StateId,
        mut token: Token,
    ) -> Option<()> {
        // What follows depends on more than the turns of a list, so none is noted as a segment.
        m.spacing = usize::MAX;
        let here = m.save(0);
        self.ahead.clear();
        self.taken = 0;
        self.stacks.start(given.len(), state, m.last_end() as u32);
        let outcome = loop {
            match self.stacks.advance(given, token) {
                Ok(true) => break Ok(()),
                Ok(false) => {}
                Err(reason) => break Err(reason),
            }
            m.take_token();
            token = (self.next)(m);
            self.ahead.push((token, m.save(0)));
        };
        m.reach(m.token_end());
        m.resume(here);
        outcome.map_err(|reason| m.give_up(reason, 0)).ok()
    }
}

/// The top of a stack.
#[derive(Clone, Copy)]
struct Vertex {
    state: StateId,
    /// `NONE` under a given symbol, until something pops that.
    below: u32,
    /// The packed action that pushed it, with `CHOSEN`; or `GIVEN`.
    action: u32,
    /// The top of the stack before that action: the last child, if there is one. For a given
    /// symbol, the height of the fast path's stack.
    previous: u32,
    /// The offset at which its symbol ends.
    end: u32,
    /// Another way to derive the same symbol on the same stack, which has yet to be weighed.
    rival: u32,
}

impl Vertex {
    fn production(self) -> ProductionId {
        match Action::unpack(self.action & !CHOSEN) {
            Action::Reduce(production) => production,
            _ => ProductionId(NONE),
        }
    }
}

/// All stacks of one forecast. They form a tree, whose trunk is the fast path's stack.
struct Stacks<'a> {
    tables: &'a Tables,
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
    choices: Vec<Action>,
}

impl<'a> Stacks<'a> {
    fn new(tables: &'a Tables) -> Self {
        let (vertices, active, shifted, slots, contested, choices) = Default::default();
        Self { tables, vertices, active, shifted, slots, serial: 0, contested, steps: 0, choices }
    }

    /// Begins with the one stack of `height` symbols, of which the last ends at `end`.
    fn start(&mut self, height: usize, state: StateId, end: u32) {
        self.serial += self.vertices.len() as u32;
        if self.slots.is_empty() || self.serial > u32::MAX / 2 {
            (self.slots, self.serial) = (alloc::vec![0; 1 << SLOT_BITS], 0);
            self.vertices.reserve(MAX_WIDTH / 4);
        }
        self.vertices.clear();
        let previous = height as u32;
        self.vertices.push(Vertex {
            state,
            below: NONE,
            action: GIVEN,
            previous,
            end,
            rival: NONE,
        });
        self.active.clear();
        self.shifted.clear();
        self.shifted.push(0);
        self.steps = 0;
    }

    /// Lets every stack act on `token`, and tells whether one is left and the choices are known.
    fn advance(&mut self, given: &[Symbol], token: Token) -> Result<bool, FallBack> {
        // Places are told apart by their offsets.
        let is_empty = token.span.is_empty() && token.kind > TokenKind::UNMATCHED;
        let (tables, first) = (self.tables, self.vertices.len());
        if is_empty || first > MAX_VERTICES {
            return Err(FallBack::Conflict);
        }
        core::mem::swap(&mut self.active, &mut self.shifted);
        while let Some(mut top) = self.active.pop() {
            let mut state = self.vertices[top as usize].state;
            loop {
                if self.vertices.len() - first > MAX_WIDTH {
                    return Err(FallBack::Conflict);
                }
                match tables.action(state, token.kind) {
                    Action::Reduce(id) => match self.reduce(given, top, id, 0, first) {
                        Some(pushed) => (top, state) = pushed,
                        None => break,
                    },
                    Action::Become(other) => {
                        (state, self.vertices[top as usize].state) = (other, other);
                    }
                    Action::Conflict(index) => {
                        for action in tables.conflict(index) {
                            match action {
                                Action::Reduce(id) => {
                                    let pushed = self.reduce(given, top, id, CHOSEN, first);
                                    self.active.extend(pushed.map(|(top, _)| top));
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
            match (&self.active[..], &self.shifted[..]) {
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
        self.shifted.push(self.vertices.len() as u32);
        self.vertices.push(Vertex { state, below: top, action, previous: top, end, rival: NONE });
    }

    /// Reduces the stack under `top`, and gives its new top, unless that stack is there already.
    /// The vertices of the current token begin at `first`.
    #[inline(always)]
    fn reduce(
        &mut self,
        given: &[Symbol],
        top: u32,
        id: ProductionId,
        flag: u32,
        first: usize,
    ) -> Option<(u32, StateId)> {
        let (tables, end) = (self.tables, self.vertices[top as usize].end);
        let production = tables.production(id);
        let (mut below, mut split) = (top, end);
        for _ in 0..production.length {
            let popped = self.vertices[below as usize];
            split = popped.end;
            below = if popped.below == NONE { self.uncover(given, below)? } else { popped.below };
        }
        let under = self.vertices[below as usize];
        if (under.end == split || split == end)
            && has_empty_turn(tables, id, [under.end, split, end])
        {
            return None;
        }
        let state = tables.goto(under.state, production.nonterminal);
        let (index, action) = (self.vertices.len() as u32, Action::Reduce(id).pack() | flag);
        let mut vertex = Vertex { state, below, action, previous: top, end, rival: NONE };
        let key = below.wrapping_mul(0x9e37).wrapping_add(production.nonterminal.0);
        let mut slot = (key.wrapping_mul(0x9e37_79b1) >> (u32::BITS - SLOT_BITS)) as usize;
        while let Some(known) = self.slots[slot].checked_sub(self.serial + first as u32) {
            let known = first + known as usize;
            let equal = &mut self.vertices[known];
            if equal.below == below
                && tables.production(equal.production()).nonterminal == production.nonterminal
            {
                vertex.rival = core::mem::replace(&mut equal.rival, index);
                self.contested.push(known as u32);
                self.vertices.push(vertex);
                return None;
            }
            slot = (slot + 1) % (1 << SLOT_BITS);
        }
        self.slots[slot] = self.serial + index;
        self.vertices.push(vertex);
        Some((index, state))
    }

    /// Makes the vertex under that of a given symbol.
    #[inline]
    fn uncover(&mut self, given: &[Symbol], above: u32) -> Option<u32> {
        let previous = self.vertices[above as usize].previous.checked_sub(1)?;
        let Symbol { below: state, end_before: end, .. } = given[previous as usize];
        let index = self.vertices.len() as u32;
        self.vertices[above as usize].below = index;
        self.vertices.push(Vertex {
            state,
            below: NONE,
            action: GIVEN,
            previous,
            end,
            rival: NONE,
        });
        Some(index)
    }

    /// Collects the choices that have led to `top`.
    fn finish(&mut self, mut top: u32) -> Result<(), FallBack> {
        self.decide_contested()?;
        while top != 0 {
            let Vertex { action, previous, rival, .. } = self.vertices[top as usize];
            if rival != NONE {
                // Only the forest can make the usual pick.
                self.choices.clear();
                return Err(FallBack::Conflict);
            }
            if action & CHOSEN != 0 {
                self.choices.push(Action::unpack(action & !CHOSEN));
            }
            top = previous;
        }
        Ok(())
    }

    #[inline]
    fn decide_contested(&mut self) -> Result<(), FallBack> {
        while let Some(vertex) = self.contested.pop() {
            if !self.tables.glr.preferences.is_empty() {
                self.decided(vertex);
            }
        }
        let most = (self.vertices.len() + MAX_WIDTH) as u64 * STEPS_PER_VERTEX;
        if self.steps <= most { Ok(()) } else { Err(FallBack::Conflict) }
    }

    /// Gives `vertex` the best of its derivations by ANTLR's rule. `None` if it is a given symbol.
    ///
    /// This recurs only into the contested vertices of one token.
    fn decided(&mut self, vertex: u32) -> Option<u32> {
        let mut rival = core::mem::replace(&mut self.vertices[vertex as usize].rival, NONE);
        while let Some(&Vertex { action, previous, rival: next, .. }) =
            self.vertices.get(rival as usize)
        {
            let mut steps = 0;
            if prefers(self, [rival, vertex], &mut steps) == Some(true) {
                let best = &mut self.vertices[vertex as usize];
                (best.action, best.previous) = (action, previous);
            }
            (rival, self.steps) = (next, self.steps + steps);
        }
        (self.vertices[vertex as usize].production().0 != NONE).then_some(vertex)
    }

    /// The children of a reduction's vertex, the last first.
    fn children(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let vertex = self.vertices[vertex as usize];
        let under = |&child: &u32| Some(self.vertices[child as usize].below);
        core::iter::successors(Some(vertex.previous), under)
            .take_while(move |&it| it != vertex.below)
    }
}

impl Readings for Stacks<'_> {
    type Reading = u32;

    fn preference(&self, vertex: u32) -> Preference {
        self.tables.glr.preferences[self.vertices[vertex as usize].production().index()]
    }

    fn end(&self, vertex: u32) -> u32 {
        self.vertices[vertex as usize].end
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
