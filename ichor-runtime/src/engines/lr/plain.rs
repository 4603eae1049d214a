//! Plain LR on one stack, whose earlier states stay there to go back to.
//!
//! It is all of the `lr` engine, and `glr` runs on it up to a conflict. It can log the derivation.

use super::recognizer::{Driver, FREE_STEPS};
use super::{Action, Event, NonterminalId, StateId, Tables, ending};
use crate::Span;
use crate::fast::List;
use crate::input::failure::Failure;
use crate::input::{Input, ShortCut};
use crate::lexer::Cursor;
use crate::plan::{RuleId, Token, TokenKind};
use alloc::vec::Vec;

/// How many vertices there may be before those that are not on the stack are dropped.
const MIN_COLLECTED: usize = 1 << 14;
/// With conflicts: how many reductions that leave the stack no lower may precede one terminal.
/// Merged states can loop on a wrong one, which the graph of `glr` cannot.
const MAX_IDLE_REDUCTIONS: u32 = 256;

/// An entry of the stack.
#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    pub state: StateId,
    /// How many tokens had been taken when it was pushed or, without a lexer, the offset.
    pub place: u32,
    /// The levels of nesting up to it.
    pub depth: u32,
    /// The vertex under it, or [`Self::BOTTOM`].
    pub below: u32,
}

impl Vertex {
    pub const BOTTOM: u32 = u32::MAX;
}

/// The stack between two terminals.
#[derive(Clone, Copy)]
pub(crate) struct Top {
    pub cursor: Cursor,
    pub vertex: u32,
    /// Whether the vertex is a list that may get more turns.
    is_list: bool,
}

/// What the reductions before a terminal have led to.
pub(crate) enum Stop {
    /// The shift to this state, from this vertex.
    Shift(StateId, u32),
    Accept,
    /// An error, or the end of the patience.
    Stuck,
    /// Something that only `glr`'s graph can do.
    Conflict,
}

pub(crate) struct PlainStack<'a> {
    pub tables: &'a Tables,
    pub vertices: Vec<Vertex>,
    pub top: Top,
    /// How many vertices are never dropped.
    pinned: usize,
    /// How many there may be before the next collection.
    crowded: usize,
    pub steps: u64,
    /// Whether it asks for turns of lists from the fast path.
    pub takes_short_cuts: bool,
    /// Each nonterminal that the last reductions have left on top of the stack or under empty ones,
    /// as its vertex and the length of the derivation there. A list that was on top already has no id.
    reduced: Vec<(u32, Option<NonterminalId>, usize)>,
    /// The derivation so far, if it is wanted.
    pub events: Option<Vec<Event>>,
}

impl PlainStack<'_> {
    /// The derivation of all the rest of the input, by tables without conflicts.
    pub fn derivation(mut self, input: &mut Input) -> Result<Vec<Event>, Failure> {
        self.events = Some(Vec::new());
        let refill = self.tables.nonterminals.len().clamp(64, 256) as u64 * 4;
        let mut fuel = FREE_STEPS;
        loop {
            fuel = (fuel + refill).min(FREE_STEPS + refill * self.vertices.len() as u64);
            let (before, token) = (self.steps, input.next(self.top.cursor).token);
            let goes_on = match token.kind {
                TokenKind::END => matches!(self.reduce(TokenKind::END, fuel), Stop::Accept),
                _ => self.shift(input, fuel),
            };
            fuel = fuel.saturating_sub(self.steps - before);
            match goes_on {
                true if token.kind == TokenKind::END => return Ok(self.events.unwrap_or_default()),
                true => self.check_limits(input, token.span)?,
                false if fuel == 0 => {
                    input.work += FREE_STEPS;
                    return Err(Failure::TooManyNodes);
                }
                false => return Err(self.unexpected(input)),
            }
        }
    }

    /// The place after a terminal that has been taken at `place`, and ends at `cursor`.
    pub fn place_after(&self, place: u32, cursor: Cursor) -> u32 {
        if self.tables.ranges.is_empty() { place + 1 } else { cursor.offset }
    }

    /// Takes `token`, which ends at `cursor`, or some turns of a list. Tells whether it could, unless
    /// it has met a conflict.
    pub fn take(
        &mut self,
        input: &mut Input,
        (token, cursor): (Token, Cursor),
        patience: u64,
    ) -> Option<bool> {
        self.collect_if_crowded();
        let size = self.size();
        let stop = self.reduce(token.kind, patience);
        let may_go_on = matches!(stop, Stop::Shift(..) | Stop::Conflict);
        if may_go_on && self.takes_short_cuts && self.skip_turns(input, token.span.start).is_some()
        {
            return Some(true);
        }
        let Stop::Shift(state, below) = stop else {
            self.truncate(size);
            return (!may_go_on).then_some(false);
        };
        self.push_token(state, below, token.span, cursor);
        Some(true)
    }

    /// Makes a token that ends at `cursor` the top.
    pub fn push_token(&mut self, state: StateId, below: u32, span: Span, cursor: Cursor) {
        self.log(Event::Shift(span));
        let place = self.place_after(self.vertices[below as usize].place, cursor);
        self.top = Top { cursor, vertex: self.push(state, below, place), is_list: false };
    }

    /// Adds a vertex, and gives its index.
    pub fn push(&mut self, state: StateId, below: u32, place: u32) -> u32 {
        let outer = self.vertices.get(below as usize).map_or(0, |below| below.depth);
        let depth = outer + u32::from(self.tables.states[state.index()].nests);
        self.vertices.push(Vertex { state, place, depth, below });
        self.vertices.len() as u32 - 1
    }

    /// What the reductions before `terminal` would lead to.
    pub fn try_out(&mut self, terminal: TokenKind, patience: u64) -> Stop {
        let size = self.size();
        let stop = self.reduce(terminal, patience);
        self.truncate(size);
        stop
    }

    fn size(&self) -> (usize, usize) {
        (self.vertices.len(), self.events.as_ref().map_or(0, Vec::len))
    }

    fn truncate(&mut self, (vertices, logged): (usize, usize)) {
        self.vertices.truncate(vertices);
        self.events.iter_mut().for_each(|events| events.truncate(logged));
    }

    fn log(&mut self, event: Event) {
        if let Some(events) = &mut self.events {
            events.push(event);
        }
    }

    /// Makes every reduction before `terminal`, or as many as `patience` allows.
    fn reduce(&mut self, terminal: TokenKind, patience: u64) -> Stop {
        let (tables, deadline) = (self.tables, self.steps.saturating_add(patience));
        // Where a rule can derive itself, a reduction is not final until its place is done.
        let mut idle_left = match tables.has_conflicts {
            true if tables.glr.cyclic.is_empty() => MAX_IDLE_REDUCTIONS,
            true => 0,
            false => u32::MAX,
        };
        let mut vertex = self.top.vertex;
        self.reduced.clear();
        self.reduced.extend(self.top.is_list.then_some((vertex, None, self.size().1)));
        while self.steps < deadline {
            self.steps += 1;
            let Vertex { state, place, below, .. } = self.vertices[vertex as usize];
            vertex = match tables.action(state, terminal) {
                Action::Shift(target) => return Stop::Shift(target, vertex),
                Action::Accept => return Stop::Accept,
                Action::Error => return Stop::Stuck,
                Action::Become(other) => self.push(other, below, place),
                Action::Reduce(id) if idle_left > 0 => {
                    let production = tables.production(id);
                    idle_left -= u32::from(production.length < 2);
                    self.steps += 2 * u64::from(production.length.saturating_sub(1));
                    self.log(Event::Reduce(id));
                    let under = |vertex: u32, _| self.vertices[vertex as usize].below;
                    let base = (0..production.length).fold(vertex, under);
                    let goto =
                        tables.goto(self.vertices[base as usize].state, production.nonterminal);
                    let pushed = self.push(goto, base, place);
                    self.reduced.truncate(self.reduced.partition_point(|entry| entry.0 <= base));
                    self.reduced.push((pushed, Some(production.nonterminal), self.size().1));
                    pushed
                }
                Action::Reduce(_) | Action::Conflict(_) => return Stop::Conflict,
            };
        }
        Stop::Stuck
    }

    /// Takes turns of the list that is on top of the stack, if the fast path has any to give. The
    /// next token starts at `start`.
    fn skip_turns(&mut self, input: &mut Input, start: u32) -> Option<()> {
        let (tables, cursor) = (self.tables, self.top.cursor);
        input.offers_short_cut(cursor, self.vertices.last()?.depth).then_some(())?;
        let mut lists =
            self.reduced.iter().filter(|entry| entry.1.is_none_or(|id| tables.is_list(id)));
        let (vertex, length, list, short_cut) = lists.find_map(|&(vertex, id, length)| {
            let Vertex { state: top, below, depth, .. } = self.vertices[vertex as usize];
            let list = List::Symbol { top, below: self.vertices[below as usize].state };
            Some((vertex, length, id, input.short_cut(list, cursor, depth, true)?))
        })?;
        self.truncate((self.vertices.len(), length));
        self.push_turns(input, (vertex, list), start, &short_cut);
        Some(())
    }

    /// Makes the list at `vertex` the top, with the turns of `short_cut`, whose text begins at `start`.
    /// The nonterminal is `None` if the list has ended with such turns.
    pub fn push_turns(
        &mut self,
        input: &mut Input,
        (vertex, list): (u32, Option<NonterminalId>),
        start: u32,
        short_cut: &ShortCut,
    ) {
        let (vertex, end) = (self.vertices[vertex as usize], short_cut.end());
        if let Some(events) = &mut self.events {
            let captures = match (list, events.last()) {
                (Some(list), _) => self.tables.may_capture(list),
                (None, last) => matches!(last, Some(Event::Turns(_, Some(_)))),
            };
            let placeholder = captures.then(|| input.placeholder(short_cut));
            events.push(Event::Turns(Span::new(start, end.offset), placeholder));
        }
        let vertex = self.push(vertex.state, vertex.below, self.place_after(vertex.place, end));
        self.top = Top { cursor: end, vertex, is_list: true };
    }

    /// Drops the vertices that are neither pinned nor on the stack.
    fn collect_if_crowded(&mut self) {
        if self.vertices.len() <= self.crowded {
            return;
        }
        let (mut live, mut below) = (Vec::new(), self.top.vertex);
        while let Some(&vertex) =
            self.vertices.get(below as usize).filter(|_| below as usize >= self.pinned)
        {
            live.push(vertex);
            below = vertex.below;
        }
        self.vertices.truncate(self.pinned);
        self.top.vertex =
            live.iter().rfold(below, |below, it| self.push(it.state, below, it.place));
        self.crowded = MIN_COLLECTED.max(self.vertices.len() * 2);
    }
}

impl<'a> Driver<'a> for PlainStack<'a> {
    type Snapshot = Top;

    fn new(input: &Input<'a>, rule: RuleId, cursor: Cursor) -> Result<Self, Failure> {
        let tables = Tables::of(input.plan);
        let start = tables.start(rule).ok_or(Failure::NoStart(rule))?;
        let mut stack = Self {
            tables,
            vertices: Vec::new(),
            top: Top { cursor, vertex: 0, is_list: false },
            pinned: 0,
            crowded: MIN_COLLECTED,
            steps: 0,
            takes_short_cuts: true,
            reduced: Vec::new(),
            events: None,
        };
        stack.push(start, Vertex::BOTTOM, if tables.ranges.is_empty() { 0 } else { cursor.offset });
        Ok(stack)
    }

    fn plain(&self) -> &PlainStack<'a> {
        self
    }

    fn shift(&mut self, input: &mut Input, patience: u64) -> bool {
        let (tables, at) = (self.tables, self.top.cursor);
        let next =
            tables.read(input, at, |kind| matches!(self.try_out(kind, patience), Stop::Shift(..)));
        next.0.kind != TokenKind::END && self.take(input, next, patience) == Some(true)
    }

    fn check_limits(&mut self, input: &Input, taken: Span) -> Result<(), Failure> {
        let below = self.vertices.get(self.vertices[self.top.vertex as usize].below as usize);
        match below.is_some_and(|below| below.depth > input.options.max_depth) {
            true => Err(Failure::TooDeep(taken)),
            false => Ok(()),
        }
    }

    fn probe(&mut self, terminal: TokenKind, patience: u64, mut found: impl FnMut(StateId)) {
        match self.try_out(terminal, patience) {
            Stop::Shift(state, _) => found(state),
            Stop::Accept => found(StateId(0)),
            Stop::Stuck | Stop::Conflict => {}
        }
    }

    fn toward_end(&mut self) -> Option<TokenKind> {
        let top = self.vertices[self.top.vertex as usize];
        let entry = |vertex: u32| self.vertices.get(vertex as usize).map(|it| (it.state, it.below));
        let (first, steps) =
            ending::first_terminal(self.tables, [(top.below, top.state)].into_iter(), entry);
        self.steps += steps;
        first
    }

    fn pin(&mut self) -> Top {
        self.pinned = self.vertices.len();
        self.top
    }

    fn restore(&mut self, top: &Top) {
        self.vertices.truncate(self.pinned);
        self.top = *top;
    }
}
