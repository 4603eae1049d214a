//! The engine proper: runs any tables, and can go back to an earlier state of the stack.
//!
//! Recovery goes back to those states, and a sequence looks among them for the end of a form. The
//! stack is a graph, so that tables with conflicts can be recognized too. For tables without, it
//! also gives the derivation.

use super::{Action, Event, NonterminalId, StateId, Step, Tables};
use crate::Span;
use crate::fast::List;
use crate::input::edits::Piece;
use crate::input::failure::Failure;
use crate::input::{Checkpoint, Input, Progress, Recognizer};
use crate::lexer::Cursor;
use crate::plan::{RuleId, TokenKind};
use alloc::vec::Vec;

/// No vertex, or no edge.
const NONE: u32 = u32::MAX;

/// How many vertices there may be before those that no top leads to are dropped.
const MIN_COLLECTED: usize = 1 << 14;
/// The steps that a terminal may take, on average.
pub(super) const STEPS_PER_TERMINAL: u64 = 250;
/// For how many terminals one trial may use up all its patience.
const BURSTS: u64 = 16;
/// The steps that may be spent on what could stand at one place, for each terminal.
const PROBE_STEPS: u64 = 2_000;
/// The steps that a parse may take before any terminal has paid for them. Only rules that multiply
/// empty nodes, or a yacc grammar whose conflicts were settled into a loop, need more.
const FREE_STEPS: u64 = 1 << 20;

#[derive(Clone, Copy)]
struct Vertex {
    state: StateId,
    /// The levels of nesting up to it, along its first edge.
    depth: u32,
    first: Edge,
}

/// An edge to the vertex below, and the next edge from the same vertex.
#[derive(Clone, Copy)]
struct Edge {
    below: u32,
    next: u32,
}

/// The tops of the stack at some cursor: a range of vertices.
#[derive(Clone, Copy)]
pub(crate) struct Tops {
    pub cursor: Cursor,
    /// Whether the one top is a list that may get more turns.
    is_list: bool,
    from: u32,
    to: u32,
    /// How many further edges there were.
    edges: u32,
}

pub(crate) struct Stacks<'a> {
    tables: &'a Tables,
    vertices: Vec<Vertex>,
    /// The edges of each vertex after its first.
    edges: Vec<Edge>,
    pub tops: Tops,
    /// By `Checkpoint`. No vertex up to those of the last is ever dropped.
    saved: Vec<Tops>,
    steps: u64,
    /// How many vertices there may be before the next collection.
    crowded: usize,
    round: Round,
    /// The derivation so far, if it is wanted.
    events: Option<Vec<Event>>,
}

/// The work on one terminal.
#[derive(Default)]
struct Round {
    /// A vertex and the one below it, along whose edge reductions are still to be made.
    pending: Vec<(u32, u32)>,
    /// The state that a vertex shifts to, and that vertex.
    shifts: Vec<(StateId, u32)>,
    accepted: bool,
    /// Without conflicts: each nonterminal that is on top of the stack or under empty ones, as its
    /// vertex and the length of the derivation there. A list that was on top already has no id.
    reduced: Vec<(u32, Option<NonterminalId>, usize)>,
    /// Only with conflicts: the new edges.
    links: Vec<Link>,
    /// By `StateId` its new vertex, and by vertex the last link to it. Neither is ever cleared, so
    /// an entry counts only if what it points to names it in turn.
    by_state: Vec<u32>,
    by_below: Vec<u32>,
    /// The new edges that cover no text, and whether a vertex has gained an edge since they were tried.
    empty_edges: Vec<(u32, u32)>,
    has_forked: bool,
    bases: Vec<u32>,
}

/// A new edge, and the one before it that leads to the same vertex.
#[derive(Clone, Copy)]
struct Link {
    vertex: u32,
    below: u32,
    next: u32,
}

impl<'a> Stacks<'a> {
    pub fn new(tables: &'a Tables, rule: RuleId, cursor: Cursor) -> Result<Self, Failure> {
        let start = tables.start(rule).ok_or(Failure::NoStart(rule))?;
        let tops = Tops { cursor, is_list: false, from: 0, to: 1, edges: 0 };
        let (vertices, edges, round, events) = Default::default();
        let mut stacks = Self {
            tables,
            vertices,
            edges,
            tops,
            saved: Vec::from([tops]),
            steps: 0,
            crowded: MIN_COLLECTED,
            round,
            events,
        };
        stacks.add_vertex(start, NONE);
        Ok(stacks)
    }

    /// The derivation of all the rest of the input, by tables without conflicts.
    pub fn derivation(mut self, input: &mut Input) -> Result<Vec<Event>, Failure> {
        self.events = Some(Vec::new());
        let refill = self.tables.nonterminals.len().clamp(64, 256) as u64 * 4;
        let mut fuel = FREE_STEPS;
        loop {
            self.collect_if_crowded();
            fuel = (fuel + refill).min(FREE_STEPS + refill * self.vertices.len() as u64);
            let (before, token) = (self.steps, input.next(self.tops.cursor).token);
            let goes_on = match token.kind {
                TokenKind::END => self.accepts(fuel),
                _ => self.shift(input, fuel),
            };
            fuel = fuel.saturating_sub(self.steps - before);
            match goes_on {
                true if token.kind == TokenKind::END => return Ok(self.events.unwrap_or_default()),
                true if self.is_too_deep(input) => return Err(Failure::TooDeep(token.span)),
                true => {}
                false if fuel == 0 => {
                    input.work += FREE_STEPS;
                    return Err(Failure::TooManyNodes);
                }
                false => {
                    self.events = None;
                    return Err(self.unexpected(input));
                }
            }
        }
    }

    /// Whether the token that was shifted last stands deeper than the options allow.
    fn is_too_deep(&self, input: &Input) -> bool {
        let below = self.vertices.get(self.vertices[self.tops.from as usize].first.below as usize);
        !self.tables.has_conflicts
            && below.is_some_and(|below| below.depth > input.options.max_depth)
    }

    /// Why the next terminal does not fit.
    pub fn unexpected(&mut self, input: &mut Input) -> Failure {
        let shifts = self.possible_shifts(self.ample_patience());
        self.tables.unexpected(input, self.tops.cursor, &shifts)
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Goes back to earlier tops, and forgets all later ones.
    pub fn rewind(&mut self, tops: Tops) {
        self.vertices.truncate(tops.to as usize);
        self.edges.truncate(tops.edges as usize);
        self.tops = tops;
    }

    /// Steps enough for any one terminal on a stack of this size, unless the grammar is perverse.
    fn ample_patience(&self) -> u64 {
        FREE_STEPS + 16 * self.vertices.len() as u64
    }

    /// Whether the input could end here.
    pub fn accepts(&mut self, patience: u64) -> bool {
        self.reduce(TokenKind::END, patience);
        self.rewind(self.tops);
        self.round.accepted
    }

    /// Whether `terminal` could come next.
    fn can_shift(&mut self, terminal: TokenKind, patience: u64) -> bool {
        let events = self.events.take();
        self.reduce(terminal, patience);
        self.rewind(self.tops);
        self.events = events;
        !self.round.shifts.is_empty()
    }

    /// Takes the next terminal or some turns of a list, if it can.
    pub fn shift(&mut self, input: &mut Input, patience: u64) -> bool {
        let (tables, at) = (self.tables, self.tops.cursor);
        let (token, cursor) = tables.read(input, at, |kind| self.can_shift(kind, patience));
        if token.kind != TokenKind::END {
            self.reduce(token.kind, patience);
        }
        if token.kind == TokenKind::END || self.round.shifts.is_empty() {
            self.rewind(self.tops);
            return false;
        }
        if self.skip_turns(input, token.span.start).is_some() {
            return true;
        }
        self.log(Event::Shift(token.span));
        let from = self.vertices.len() as u32;
        self.round.shifts.sort_unstable();
        self.round.shifts.dedup();
        for index in 0..self.round.shifts.len() {
            let (state, below) = self.round.shifts[index];
            if index > 0 && self.round.shifts[index - 1].0 == state {
                self.add_edge(self.vertices.len() as u32 - 1, below);
            } else {
                self.add_vertex(state, below);
            }
        }
        let (to, edges) = (self.vertices.len() as u32, self.edges.len() as u32);
        self.tops = Tops { cursor, is_list: false, from, to, edges };
        true
    }

    /// Takes turns of the list that is on top of the stack, if the fast path has any to give. The
    /// next token starts at `start`.
    fn skip_turns(&mut self, input: &mut Input, start: u32) -> Option<()> {
        let (tables, cursor) = (self.tables, self.tops.cursor);
        input.offers_short_cut(cursor, self.vertices.last()?.depth).then_some(())?;
        let is_list = |id: NonterminalId| tables.productions_of(id).iter().any(|it| it.repeats);
        let mut lists = self.round.reduced.iter().filter(|entry| entry.1.is_none_or(is_list));
        let (vertex, length, list, short_cut) = lists.find_map(|&(vertex, id, length)| {
            let Vertex { state: top, first, depth, .. } = self.vertices[vertex as usize];
            let list = List::Symbol { top, below: self.vertices[first.below as usize].state };
            Some((vertex, length, id, input.short_cut(list, cursor, depth, true)?))
        })?;
        let end = short_cut.end();
        if let Some(events) = &mut self.events {
            events.truncate(length);
            let captures = match (list, events.last()) {
                (Some(list), _) => tables.may_capture(list),
                (None, last) => matches!(last, Some(Event::Turns(_, Some(_)))),
            };
            let placeholder = captures.then(|| input.placeholder(&short_cut));
            events.push(Event::Turns(Span::new(start, end.offset), placeholder));
        }
        self.rewind(Tops { cursor: end, is_list: true, from: vertex, to: vertex + 1, edges: 0 });
        Some(())
    }

    fn log(&mut self, event: Event) {
        if let Some(events) = &mut self.events {
            events.push(event);
        }
    }

    fn add_vertex(&mut self, state: StateId, below: u32) {
        let outer = self.vertices.get(below as usize).map_or(0, |below| below.depth);
        let depth = outer + u32::from(self.tables.states[state.index()].nests);
        self.vertices.push(Vertex { state, depth, first: Edge { below, next: NONE } });
    }

    /// Each terminal that could come next, and a state that it leads to.
    fn possible_shifts(&mut self, patience: u64) -> Vec<(TokenKind, StateId)> {
        let mut shifts = Vec::new();
        for terminal in (0..self.tables.terminals as usize).map(TokenKind::new) {
            self.reduce(terminal, patience);
            self.rewind(self.tops);
            shifts.extend(self.round.shifts.iter().map(|shift| (terminal, shift.0)));
            shifts.extend(self.round.accepted.then_some((terminal, StateId(0))));
        }
        shifts
    }

    /// Makes every reduction before `terminal`, or as many as `patience` allows.
    fn reduce(&mut self, terminal: TokenKind, patience: u64) {
        let (tables, deadline) = (self.tables, self.steps.saturating_add(patience));
        let round = &mut self.round;
        (round.accepted, round.has_forked) = (false, false);
        round.links.clear();
        round.pending.clear();
        round.shifts.clear();
        round.empty_edges.clear();
        round.reduced.clear();
        let length = self.events.as_ref().map_or(0, Vec::len);
        round.reduced.extend(self.tops.is_list.then_some((self.tops.from, None, length)));
        for top in self.tops.from..self.tops.to {
            round.pending.extend(below(&self.vertices, &self.edges, top).map(|below| (top, below)));
        }
        while self.steps < deadline {
            // Reductions that came down to a vertex over empty edges may have a new way to go on.
            if self.round.pending.is_empty() && core::mem::take(&mut self.round.has_forked) {
                self.round.pending.extend(&self.round.empty_edges);
            }
            let Some((vertex, below)) = self.round.pending.pop() else { return };
            match tables.action(self.vertices[vertex as usize].state, terminal) {
                Action::Conflict(index) => {
                    tables.conflict(index).for_each(|action| self.apply(action, vertex, below));
                }
                action => self.apply(action, vertex, below),
            }
        }
    }

    fn apply(&mut self, action: Action, vertex: u32, under: u32) {
        self.steps += 1;
        match action {
            Action::Shift(state) => self.round.shifts.push((state, vertex)),
            Action::Accept => self.round.accepted = true,
            Action::Become(state) => self.push(state, under),
            Action::Reduce(id) => {
                let production = self.tables.production(id);
                self.log(Event::Reduce(id));
                let mut bases = core::mem::take(&mut self.round.bases);
                bases.push(if production.length == 0 { vertex } else { under });
                for _ in 1..production.length {
                    let count = bases.len();
                    for index in 0..count {
                        bases.extend(below(&self.vertices, &self.edges, bases[index]));
                    }
                    self.steps += bases.len() as u64;
                    bases.drain(..count);
                    bases.sort_unstable();
                    bases.dedup();
                }
                for base in bases.drain(..) {
                    let state = self.vertices[base as usize].state;
                    self.push(self.tables.goto(state, production.nonterminal), base);
                    if !self.tables.has_conflicts {
                        let length = self.events.as_ref().map_or(0, Vec::len);
                        let reduced = &mut self.round.reduced;
                        reduced.truncate(reduced.partition_point(|entry| entry.0 <= base));
                        reduced.push((
                            self.vertices.len() as u32 - 1,
                            Some(production.nonterminal),
                            length,
                        ));
                    }
                }
                self.round.bases = bases;
            }
            Action::Error | Action::Conflict(_) => {}
        }
    }

    fn push(&mut self, state: StateId, below: u32) {
        let fresh = self.vertices.len() as u32;
        let mut vertex = fresh;
        if self.tables.has_conflicts {
            let known = slot(&mut self.round.by_state, state.index());
            if (self.tops.to..fresh).contains(known)
                && self.vertices[*known as usize].state == state
            {
                vertex = *known;
            }
            *known = vertex;
            if !self.link(vertex, below) {
                return;
            }
            if below != NONE && below >= self.tops.to {
                self.round.empty_edges.push((vertex, below));
            }
        }
        if vertex == fresh {
            self.add_vertex(state, below);
        } else {
            self.add_edge(vertex, below);
            self.round.has_forked = true;
        }
        self.round.pending.push((vertex, below));
    }

    /// Notes an edge, and tells whether it is new.
    fn link(&mut self, vertex: u32, below: u32) -> bool {
        let links = &mut self.round.links;
        let last = slot(&mut self.round.by_below, below.wrapping_add(1) as usize);
        let is_named = links.get(*last as usize).is_some_and(|link| link.below == below);
        let next = if is_named { *last } else { NONE };
        let mut index = next;
        while let Some(link) = links.get(index as usize) {
            if link.vertex == vertex {
                return false;
            }
            index = link.next;
        }
        *last = links.len() as u32;
        links.push(Link { vertex, below, next });
        true
    }

    /// Drops the vertices since the checkpoint that no top leads to.
    fn collect_if_crowded(&mut self) {
        if self.vertices.len() <= self.crowded {
            return;
        }
        let kept = self.saved[self.saved.len() - 1];
        let (first, first_edge) = (kept.to, kept.edges as usize);
        let mut numbers = alloc::vec![NONE; self.vertices.len() - first as usize];
        let mut pending: Vec<_> = (self.tops.from..self.tops.to).collect();
        while let Some(vertex) = pending.pop() {
            let number =
                vertex.checked_sub(first).and_then(|index| numbers.get_mut(index as usize));
            if number.is_some_and(|number| core::mem::replace(number, 0) == NONE) {
                pending.extend(below(&self.vertices, &self.edges, vertex));
            }
        }
        let mut end = first;
        for number in numbers.iter_mut().filter(|number| **number != NONE) {
            (*number, end) = (end, end + 1);
        }
        let renumbered = |vertex: u32| {
            let number = vertex.checked_sub(first).and_then(|index| numbers.get(index as usize));
            number.copied().unwrap_or(vertex)
        };
        let (vertices, edges) = (self.vertices.clone(), self.edges.clone());
        self.vertices.truncate(first as usize);
        self.edges.truncate(first_edge);
        for old in (first..vertices.len() as u32).filter(|&old| renumbered(old) != NONE) {
            let vertex = vertices[old as usize];
            let first = Edge { below: renumbered(vertex.first.below), next: NONE };
            self.vertices.push(Vertex { first, ..vertex });
            for other in below(&vertices, &edges, old).skip(1) {
                self.add_edge(renumbered(old), renumbered(other));
            }
        }
        let (from, edges) = (renumbered(self.tops.from), self.edges.len() as u32);
        self.tops = Tops { from, to: end, edges, ..self.tops };
        self.crowded = MIN_COLLECTED.max(self.vertices.len() * 2);
    }

    fn add_edge(&mut self, vertex: u32, below: u32) {
        let first = &mut self.vertices[vertex as usize].first;
        let next = core::mem::replace(&mut first.next, self.edges.len() as u32);
        self.edges.push(Edge { below, next });
    }
}

fn slot(table: &mut Vec<u32>, index: usize) -> &mut u32 {
    if table.len() <= index {
        table.resize(index + 1, NONE);
    }
    &mut table[index]
}

fn below(vertices: &[Vertex], edges: &[Edge], vertex: u32) -> impl Iterator<Item = u32> {
    let first = vertices[vertex as usize].first;
    core::iter::successors(Some(first), |edge| edges.get(edge.next as usize).copied())
        .map(|edge| edge.below)
}

impl Tables {
    fn productions_of(&self, nonterminal: NonterminalId) -> &[super::Production] {
        &self.productions[self.nonterminals[nonterminal.index()].productions.range()]
    }

    /// Whether `nonterminal` may add a record to the tree.
    fn may_capture(&self, nonterminal: NonterminalId) -> bool {
        let (mut reached, mut done) = (Vec::from([nonterminal]), 0);
        while let Some(&next) = reached.get(done) {
            for production in self.productions_of(next) {
                for step in &self.steps[production.steps.range()] {
                    match *step {
                        Step::Skip => {}
                        Step::Call(callee, _) if reached.contains(&callee) => {}
                        Step::Call(callee, _) => reached.push(callee),
                        Step::Leaf(_) | Step::Open | Step::Close(_) => return true,
                    }
                }
                if production.node.is_some() {
                    return true;
                }
            }
            done += 1;
        }
        false
    }
}

impl<'a> Recognizer<'a> for Stacks<'a> {
    fn advance(&mut self, input: &mut Input<'a>, horizon: Cursor, patience: u64) -> Progress {
        let mut deadline = self.steps + patience.saturating_mul(BURSTS).min(self.ample_patience());
        while self.tops.cursor < horizon {
            deadline += STEPS_PER_TERMINAL;
            if self.steps > deadline {
                return Progress::OutOfSteps;
            }
            self.collect_if_crowded();
            let (patience, token) =
                (patience.min(self.ample_patience()), input.next(self.tops.cursor).token);
            if self.shift(input, patience) {
                if self.is_too_deep(input) {
                    return Progress::Aborted(Failure::TooDeep(token.span));
                }
            } else if token.kind == TokenKind::END && self.accepts(patience) {
                return Progress::Accepted;
            } else if self.steps > deadline {
                return Progress::OutOfSteps;
            } else {
                return Progress::Stuck(self.tops.cursor);
            }
        }
        Progress::Paused(self.tops.cursor)
    }

    fn failure(&mut self, input: &mut Input<'a>) -> Failure {
        self.unexpected(input)
    }

    fn viable(&mut self, input: &mut Input<'a>) -> Vec<Piece<'a>> {
        super::viable(
            input.plan,
            self.possible_shifts(PROBE_STEPS).into_iter().map(|shift| shift.0),
        )
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn save(&mut self) {
        self.saved.clear();
        self.saved.push(self.tops);
    }

    fn save_further(&mut self) -> Checkpoint {
        self.saved.push(self.tops);
        Checkpoint(self.saved.len() - 1)
    }

    /// The tops are always the newest vertices, so those of an earlier checkpoint are copied.
    fn restore(&mut self, checkpoint: Checkpoint) {
        let (tops, last) = (self.saved[checkpoint.0], self.saved[self.saved.len() - 1]);
        self.rewind(last);
        if checkpoint.0 + 1 < self.saved.len() {
            self.vertices.extend_from_within(tops.from as usize..tops.to as usize);
            let to = self.vertices.len() as u32;
            self.tops = Tops { from: last.to, to, edges: last.edges, ..tops };
        }
    }
}
