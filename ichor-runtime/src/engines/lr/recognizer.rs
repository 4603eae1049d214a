//! Runs any tables without building a tree, and can go back to an earlier state of the stack.
//!
//! Recovery goes back to those states, and a sequence looks among them for the end of a form.
//! The stack is a graph, so tables with conflicts need nothing more.

use super::{Action, StateId, Tables};
use crate::input::failure::Failure;
use crate::lexer::TokenStream;
use crate::plan::{RuleId, TokenKind};
use crate::recovery::{Progress, Resumable};
use alloc::vec::Vec;

/// No vertex, or no edge.
const NONE: u32 = u32::MAX;

/// How many vertices there may be before those that no top leads to are dropped.
const MIN_COLLECTED: usize = 1 << 14;
/// The steps that a terminal may take, on average.
pub(super) const STEPS_PER_TERMINAL: u64 = 250;
/// For how many terminals one trial may use up all its patience.
const BURSTS: u64 = 16;

/// An edge to the vertex below, and the next edge from the same vertex.
#[derive(Clone, Copy)]
struct Edge {
    below: u32,
    next: u32,
}

/// The tops of the stack at some position: a range of vertices.
#[derive(Clone, Copy)]
pub(crate) struct Tops {
    pub position: u32,
    from: u32,
    to: u32,
    /// How many further edges there were.
    edges: u32,
}

pub(crate) struct Recognizer<'a> {
    tables: &'a Tables,
    vertices: Vec<(StateId, Edge)>,
    /// The edges of each vertex after its first.
    edges: Vec<Edge>,
    pub tops: Tops,
    saved: Tops,
    steps: u64,
    step: Step,
}

/// The work on one terminal.
#[derive(Default)]
struct Step {
    /// A vertex and the one below it, along whose edge reductions are still to be made.
    pending: Vec<(u32, u32)>,
    /// The state that a vertex shifts to, and that vertex.
    shifts: Vec<(StateId, u32)>,
    accepted: bool,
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

impl<'a> Recognizer<'a> {
    pub fn new(tables: &'a Tables, rule: RuleId, position: u32) -> Result<Self, Failure> {
        let start = tables.start(rule).ok_or(Failure::NoStart(rule))?;
        let vertices = alloc::vec![(start, Edge { below: NONE, next: NONE })];
        let tops = Tops { position, from: 0, to: 1, edges: 0 };
        let (edges, step) = Default::default();
        Ok(Self { tables, vertices, edges, tops, saved: tops, steps: 0, step })
    }

    /// Goes back to earlier tops, and forgets all later ones.
    pub fn rewind(&mut self, tops: Tops) {
        self.vertices.truncate(tops.to as usize);
        self.edges.truncate(tops.edges as usize);
        self.tops = tops;
    }

    /// Steps enough for any one terminal on a stack of this size, unless the grammar is perverse.
    fn ample_patience(&self) -> u64 {
        (1 << 20) + 16 * self.vertices.len() as u64
    }

    /// Whether the input could end here.
    pub fn accepts(&mut self, patience: u64) -> bool {
        self.reduce(TokenKind::END, patience);
        self.rewind(self.tops);
        self.step.accepted
    }

    /// Takes the next terminal, if it can.
    pub fn shift(&mut self, stream: &mut TokenStream, patience: u64) -> bool {
        let (token, position) = self.tables.read(stream, self.tops.position);
        if token.kind != TokenKind::END {
            self.reduce(token.kind, patience);
        }
        if token.kind == TokenKind::END || self.step.shifts.is_empty() {
            self.rewind(self.tops);
            return false;
        }
        let from = self.vertices.len() as u32;
        self.step.shifts.sort_unstable();
        self.step.shifts.dedup();
        for index in 0..self.step.shifts.len() {
            let (state, below) = self.step.shifts[index];
            if index > 0 && self.step.shifts[index - 1].0 == state {
                self.add_edge(self.vertices.len() as u32 - 1, below);
            } else {
                self.vertices.push((state, Edge { below, next: NONE }));
            }
        }
        let (to, edges) = (self.vertices.len() as u32, self.edges.len() as u32);
        self.tops = Tops { position, from, to, edges };
        true
    }

    /// Each terminal that could come next, and a state that it leads to.
    fn possible_shifts(&mut self, patience: u64) -> Vec<(TokenKind, StateId)> {
        let mut shifts = Vec::new();
        for terminal in (0..self.tables.terminals as usize).map(TokenKind::new) {
            self.reduce(terminal, patience);
            self.rewind(self.tops);
            shifts.extend(self.step.shifts.iter().map(|shift| (terminal, shift.0)));
            shifts.extend(self.step.accepted.then_some((terminal, StateId(0))));
        }
        shifts
    }

    /// Makes every reduction before `terminal`, or as many as `patience` allows.
    fn reduce(&mut self, terminal: TokenKind, patience: u64) {
        let (tables, deadline) = (self.tables, self.steps.saturating_add(patience));
        let step = &mut self.step;
        (step.accepted, step.has_forked) = (false, false);
        step.links.clear();
        step.pending.clear();
        step.shifts.clear();
        step.empty_edges.clear();
        for top in self.tops.from..self.tops.to {
            step.pending.extend(below(&self.vertices, &self.edges, top).map(|below| (top, below)));
        }
        while self.steps < deadline {
            // Reductions that came down to a vertex over empty edges may have a new way to go on.
            if self.step.pending.is_empty() && core::mem::take(&mut self.step.has_forked) {
                self.step.pending.extend(&self.step.empty_edges);
            }
            let Some((vertex, below)) = self.step.pending.pop() else { return };
            match tables.action(self.vertices[vertex as usize].0, terminal) {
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
            Action::Shift(state) => self.step.shifts.push((state, vertex)),
            Action::Accept => self.step.accepted = true,
            Action::Become(state) => self.push(state, under),
            Action::Reduce(production) => {
                let production = self.tables.production(production);
                let mut bases = core::mem::take(&mut self.step.bases);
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
                    let state = self.vertices[base as usize].0;
                    self.push(self.tables.goto(state, production.nonterminal), base);
                }
                self.step.bases = bases;
            }
            Action::Error | Action::Conflict(_) => {}
        }
    }

    fn push(&mut self, state: StateId, below: u32) {
        let fresh = self.vertices.len() as u32;
        let mut vertex = fresh;
        if self.tables.has_conflicts {
            let known = slot(&mut self.step.by_state, state.index());
            if (self.tops.to..fresh).contains(known) && self.vertices[*known as usize].0 == state {
                vertex = *known;
            }
            *known = vertex;
            if !self.link(vertex, below) {
                return;
            }
            if below != NONE && below >= self.tops.to {
                self.step.empty_edges.push((vertex, below));
            }
        }
        if vertex == fresh {
            self.vertices.push((state, Edge { below, next: NONE }));
        } else {
            self.add_edge(vertex, below);
            self.step.has_forked = true;
        }
        self.step.pending.push((vertex, below));
    }

    /// Notes an edge, and tells whether it is new.
    fn link(&mut self, vertex: u32, below: u32) -> bool {
        let links = &mut self.step.links;
        let last = slot(&mut self.step.by_below, below.wrapping_add(1) as usize);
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
    fn collect(&mut self) {
        let (first, first_edge) = (self.saved.to, self.saved.edges as usize);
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
            let (state, edge) = vertices[old as usize];
            self.vertices.push((state, Edge { below: renumbered(edge.below), next: NONE }));
            for other in below(&vertices, &edges, old).skip(1) {
                self.add_edge(renumbered(old), renumbered(other));
            }
        }
        let (from, edges) = (renumbered(self.tops.from), self.edges.len() as u32);
        self.tops = Tops { from, to: end, edges, ..self.tops };
    }

    fn add_edge(&mut self, vertex: u32, below: u32) {
        let first = &mut self.vertices[vertex as usize].1;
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

fn below(vertices: &[(StateId, Edge)], edges: &[Edge], vertex: u32) -> impl Iterator<Item = u32> {
    let first = vertices[vertex as usize].1;
    core::iter::successors(Some(first), |edge| edges.get(edge.next as usize).copied())
        .map(|edge| edge.below)
}

impl Resumable for Recognizer<'_> {
    fn advance(&mut self, stream: &mut TokenStream, horizon: u32, patience: u64) -> Progress {
        let mut deadline = self.steps + patience.saturating_mul(BURSTS).min(self.ample_patience());
        let mut crowded = (self.vertices.len() * 2).max(MIN_COLLECTED);
        while self.tops.position < horizon {
            deadline += STEPS_PER_TERMINAL;
            if self.steps > deadline {
                return Progress::Tired;
            }
            if self.vertices.len() > crowded {
                self.collect();
                crowded = crowded.max(self.vertices.len() * 2);
            }
            let patience = patience.min(self.ample_patience());
            if !self.shift(stream, patience) {
                let at_end = stream.at(self.tops.position).kind == TokenKind::END;
                let accepted = at_end && self.accepts(patience);
                return if accepted {
                    Progress::Accepted
                } else if self.steps > deadline {
                    Progress::Tired
                } else {
                    Progress::Stuck(self.tops.position)
                };
            }
        }
        Progress::Paused
    }

    fn failure(&mut self, stream: &mut TokenStream) -> Failure {
        let shifts = self.possible_shifts(self.ample_patience());
        self.tables.unexpected(stream, self.tops.position, &shifts)
    }

    fn viable(&mut self, _: &mut TokenStream) -> Vec<TokenKind> {
        let shifts = self.possible_shifts(crate::recovery::PATIENCE);
        let mut kinds: Vec<_> = shifts.into_iter().map(|shift| shift.0).collect();
        kinds.dedup();
        kinds.retain(|&kind| kind != TokenKind::END);
        kinds
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn save(&mut self) {
        self.saved = self.tops;
    }

    fn restore(&mut self) {
        self.rewind(self.saved);
    }
}
