//! The graph-structured stack, and the reductions at one place of the input.
//!
//! A reduction pops one symbol at a time, and no two pop the same symbols of a production from the
//! same vertex, which is what bounds the work by the cube. Edges are only ever added to vertices of
//! the current place, so a reduction that passes one of those waits there for later edges. That is
//! all that empty rules, hidden left recursion and cycles need.

use super::forest::{NodeId, Pack, Packed, Symbol};
use crate::engines::lr::{Action, ProductionId, Role, Slice, StateId, Tables};
use crate::plan::TokenKind;
use alloc::vec::Vec;

/// What a record that is kept counts for, in steps.
pub(super) const RECORD_COST: u64 = 8;

const NONE: u32 = u32::MAX;

/// As `Vertex::edges`: the vertex is on the plain stack, so its edge leads to the one before it.
const PLAIN: u32 = u32::MAX - 1;

/// A state at a place of the input.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub state: StateId,
    pub place: u32,
    /// How many levels of nesting are on the first stack that reached it.
    pub depth: u32,
    edges: u32,
    /// The first of its `Graph::visits`, if that one names it.
    visits: u32,
    /// Whether one path leads down from it. Known once its place is done.
    single: bool,
}

impl Vertex {
    /// An entry of the plain stack.
    #[inline]
    fn plain(state: StateId, place: u32, depth: u32) -> Self {
        Self { state, place, depth, edges: PLAIN, visits: NONE, single: true }
    }
}

#[derive(Clone, Copy)]
struct Edge {
    below: u32,
    symbol: NodeId,
    next: u32,
}

/// A reduction that has `left` symbols still to pop, and has popped `rest`.
#[derive(Clone, Copy)]
struct Reduction {
    production: ProductionId,
    left: u32,
    rest: NodeId,
}

/// A node of the forest that begins at a vertex and ends at the current place.
#[derive(Clone, Copy)]
struct Visit {
    vertex: u32,
    /// A nonterminal and 0, or a production and how many of its symbols come before.
    key: (u32, u32),
    node: NodeId,
    next: u32,
}

/// What only a vertex of the current place needs.
struct Head {
    /// Its state before the look-ahead had a say.
    entered: StateId,
    /// The first of its `Graph::waiting`.
    waiting: u32,
}

enum Task {
    Act(u32),
    /// Goes on along every edge of a vertex.
    Pop(Reduction, u32),
    /// Goes on along one new edge of a vertex.
    Follow(Reduction, u32, Edge),
}

/// The work limit was passed.
pub(super) struct Exhausted;

/// Which productions the work since the stacks were last one went into.
pub(super) struct Blame {
    /// By `ProductionId`.
    scores: Vec<u64>,
    scored: Vec<ProductionId>,
}

impl Blame {
    #[inline]
    fn add(&mut self, production: ProductionId, amount: u64) {
        let score = &mut self.scores[production.index()];
        if *score == 0 {
            self.scored.push(production);
        }
        *score += amount;
    }

    pub fn clear(&mut self) {
        self.scored.drain(..).for_each(|production| self.scores[production.index()] = 0);
    }

    pub fn worst(&self) -> Option<ProductionId> {
        self.scored.iter().copied().max_by_key(|production| self.scores[production.index()])
    }
}

/// How much a graph held, to go back to.
pub(super) struct Size(usize, usize, (usize, usize));

/// All stacks. The first vertices are the plain stack that they grew from.
pub(super) struct Graph<'a> {
    tables: &'a Tables,
    /// Whether to drop packs that cannot be in the picked tree.
    prunes: bool,
    pub vertices: Vec<Vertex>,
    edges: Vec<Edge>,
    pub forest: Packed,
    pub steps: u64,
    limit: u64,
    pub blame: Blame,

    place: u32,
    terminal: TokenKind,
    /// The first vertex that has a head.
    first_head: u32,
    heads: Vec<Head>,
    /// By `StateId`: its head, if that one names it.
    head_of: Vec<u32>,
    visits: Vec<Visit>,
    waiting: Vec<(Reduction, u32)>,
    tasks: Vec<Task>,
    /// The vertices that take the terminal, and the states that they go to.
    pub shifts: Vec<(u32, StateId)>,
    /// The vertex that accepts.
    pub accepted: Option<u32>,
}

impl<'a> Graph<'a> {
    pub fn new(tables: &'a Tables, start: StateId, place: u32, prunes: bool, limit: u64) -> Self {
        Self {
            tables,
            prunes,
            vertices: alloc::vec![Vertex::plain(
                start,
                place,
                tables.states[start.index()].nests.into()
            )],
            edges: Vec::new(),
            forest: Packed::default(),
            steps: 0,
            limit,
            blame: Blame { scores: alloc::vec![0; tables.productions.len()], scored: Vec::new() },
            place: 0,
            terminal: TokenKind::END,
            first_head: 0,
            heads: Vec::new(),
            head_of: alloc::vec![NONE; tables.states.len()],
            visits: Vec::new(),
            waiting: Vec::new(),
            tasks: Vec::new(),
            shifts: Vec::new(),
            accepted: None,
        }
    }

    /// Pushes on the plain stack, while that is the only one.
    #[inline]
    pub fn push(&mut self, state: StateId, place: u32) {
        self.vertices.push(self.above(self.vertices.len() - 1, state, place));
    }

    #[inline]
    fn above(&self, below: usize, state: StateId, place: u32) -> Vertex {
        let nests = self.tables.states[state.index()].nests;
        Vertex::plain(state, place, self.vertices[below].depth + u32::from(nests))
    }

    /// Makes every reduction at `place` that `terminal` allows, and notes the shifts.
    ///
    /// It starts from the `shifts` of the place before or, with none, from the plain stack.
    pub fn advance(
        &mut self,
        shifts: &[(u32, StateId)],
        place: u32,
        terminal: TokenKind,
    ) -> Result<(), Exhausted> {
        (self.place, self.terminal, self.accepted) = (place, terminal, None);
        self.first_head = self.vertices.len() as u32;
        self.heads.clear();
        self.visits.clear();
        self.waiting.clear();
        self.shifts.clear();
        if let Some(&(below, _)) = shifts.first() {
            let from = self.vertices[below as usize].place;
            let token = self.forest.add_node(Symbol::Terminal, from, place);
            shifts.iter().for_each(|&(below, state)| self.link(state, below, token));
        } else {
            self.tasks.push(Task::Act(self.first_head - 1));
        }
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Act(vertex) => self.act(vertex),
                Task::Pop(reduction, vertex) => self.pop(reduction, vertex),
                Task::Follow(reduction, vertex, edge) => self.follow(reduction, vertex, edge),
            }
            if self.work() > self.limit {
                self.tasks.clear();
                return Err(Exhausted);
            }
        }
        for index in self.first_head as usize..self.vertices.len() {
            let edge = self.edges[self.vertices[index].edges as usize];
            self.vertices[index].single =
                edge.next == NONE && self.vertices[edge.below as usize].single;
        }
        Ok(())
    }

    /// The work since the stacks were last one.
    #[inline]
    pub fn work(&self) -> u64 {
        let (nodes, packs) = self.forest.size();
        self.steps + (nodes + packs + 2 * self.edges.len()) as u64 * RECORD_COST
    }

    /// Whether exactly one stack has `vertex` on top.
    pub fn is_single(&self, vertex: u32) -> bool {
        self.vertices[vertex as usize].single
    }

    /// Moves the one stack under `top` onto the plain stack, and drops all others. Adds the
    /// symbols that were moved to `symbols`, last first; the forest is the caller's to clear.
    pub fn flatten(&mut self, top: u32, symbols: &mut Vec<NodeId>) {
        let (mut index, moved) = (top as usize, self.vertices.len());
        while let Some(edge) = self.edges.get(self.vertices[index].edges as usize) {
            let Vertex { state, place, depth, .. } = self.vertices[index];
            self.vertices.push(Vertex::plain(state, place, depth));
            symbols.push(edge.symbol);
            index = edge.below as usize;
        }
        self.vertices[moved..].reverse();
        self.vertices.drain(index + 1..moved);
        self.edges.clear();
    }

    pub fn size(&self) -> Size {
        Size(self.vertices.len(), self.edges.len(), self.forest.size())
    }

    /// Undoes an [`Self::advance`], but for the state on top of the plain stack.
    pub fn truncate(&mut self, size: &Size) {
        self.vertices.truncate(size.0);
        self.edges.truncate(size.1);
        self.forest.truncate(size.2);
    }

    fn act(&mut self, vertex: u32) {
        let (tables, state) = (self.tables, &mut self.vertices[vertex as usize].state);
        let mut action = tables.action(*state, self.terminal);
        if let Action::Become(next) = action {
            (*state, action) = (next, tables.action(next, self.terminal));
        }
        match action {
            Action::Conflict(index) => {
                tables.conflict(index).for_each(|one| self.take(one, vertex))
            }
            _ => self.take(action, vertex),
        }
    }

    fn take(&mut self, action: Action, vertex: u32) {
        match action {
            Action::Shift(state) => self.shifts.push((vertex, state)),
            Action::Accept => self.accepted = Some(vertex),
            Action::Reduce(production) => match self.tables.production(production).length {
                0 => {
                    let pack = Pack { production, first: NodeId::NONE, rest: NodeId::NONE };
                    self.finish(pack, vertex, self.place);
                }
                left => self.pop(Reduction { production, left, rest: NodeId::NONE }, vertex),
            },
            Action::Error | Action::Become(_) | Action::Conflict(_) => {}
        }
    }

    fn pop(&mut self, reduction: Reduction, vertex: u32) {
        let Vertex { mut edges, place, .. } = self.vertices[vertex as usize];
        if edges == PLAIN {
            let from = self.vertices[vertex as usize - 1].place;
            let symbol = self.forest.add_node(Symbol::Logged, from, place);
            return self.follow(reduction, vertex, Edge { below: vertex - 1, symbol, next: NONE });
        }
        if let Some(head) = vertex.checked_sub(self.first_head) {
            let id = self.waiting.len() as u32;
            let next = core::mem::replace(&mut self.heads[head as usize].waiting, id);
            self.waiting.push((reduction, next));
        }
        while let Some(&edge) = self.edges.get(edges as usize) {
            self.follow(reduction, vertex, edge);
            edges = edge.next;
        }
    }

    #[inline]
    fn follow(&mut self, reduction: Reduction, vertex: u32, edge: Edge) {
        self.steps += 1;
        let Reduction { production, left, rest } = reduction;
        let pack = Pack { production, first: edge.symbol, rest };
        if left == 1 {
            return self.finish(pack, edge.below, self.vertices[vertex as usize].place);
        }
        let rest = match rest {
            NodeId::NONE => Some(edge.symbol),
            _ => self.visit(edge.below, (production.0, left - 1), pack, self.prunes),
        };
        if let Some(rest) = rest {
            self.tasks.push(Task::Pop(Reduction { production, left: left - 1, rest }, edge.below));
        }
    }

    /// Ends a reduction that has come down to `below`. Its first symbol ends at `split`.
    #[inline]
    fn finish(&mut self, pack: Pack, below: u32, split: u32) {
        let id = self.tables.production(pack.production).nonterminal;
        let places = [self.vertices[below as usize].place, split, self.place];
        // Which split of a list is best depends on the turns before it.
        let prunes = self.prunes && self.tables.nonterminals[id.index()].role != Role::List;
        if !has_empty_turn(self.tables, pack.production, places)
            && let Some(node) = self.visit(below, (id.0, 0), pack, prunes)
        {
            self.link(self.tables.goto(self.vertices[below as usize].state, id), below, node);
        }
    }

    /// Adds `pack` to the node from `vertex` to here. Gives the node if it is new.
    #[inline]
    fn visit(&mut self, vertex: u32, key: (u32, u32), pack: Pack, prunes: bool) -> Option<NodeId> {
        let Vertex { visits: first, place: from, .. } = self.vertices[vertex as usize];
        let is_fresh = self.visits.get(first as usize).is_some_and(|visit| visit.vertex == vertex);
        let first = if is_fresh { first } else { NONE };
        let mut next = first;
        while let Some(&visit) = self.visits.get(next as usize) {
            if visit.key == key {
                // A second reading says far more about the cause than a first one.
                self.blame.add(pack.production, 1 << 16);
                match prunes {
                    true => self.steps += self.forest.improve(visit.node, pack),
                    false => self.forest.add_pack(visit.node, pack),
                }
                return None;
            }
            next = visit.next;
            self.steps += 1;
        }
        self.blame.add(pack.production, 1);
        let symbol = if key.1 == 0 { Symbol::Nonterminal } else { Symbol::Rest };
        let node = self.forest.add_node(symbol, from, self.place);
        self.forest.add_pack(node, pack);
        self.vertices[vertex as usize].visits = self.visits.len() as u32;
        self.visits.push(Visit { vertex, key, node, next: first });
        Some(node)
    }

    /// Pushes `state` on `below`.
    fn link(&mut self, state: StateId, below: u32, symbol: NodeId) {
        let mut head = self.head_of[state.index()];
        if self.heads.get(head as usize).is_none_or(|head| head.entered != state) {
            head = self.heads.len() as u32;
            self.head_of[state.index()] = head;
            self.heads.push(Head { entered: state, waiting: NONE });
            self.vertices
                .push(Vertex { edges: NONE, ..self.above(below as usize, state, self.place) });
            self.tasks.push(Task::Act(self.first_head + head));
        }
        let (vertex, id) = (self.first_head + head, self.edges.len() as u32);
        let next = core::mem::replace(&mut self.vertices[vertex as usize].edges, id);
        let edge = Edge { below, symbol, next };
        self.edges.push(edge);
        let mut waiting = self.heads[head as usize].waiting;
        while let Some(&(reduction, next)) = self.waiting.get(waiting as usize) {
            self.tasks.push(Task::Follow(reduction, vertex, edge));
            waiting = next;
        }
    }
}

/// Whether a match of a production is a turn of a repetition that takes no text, which is no
/// derivation. The places are where it begins, where its first symbol ends, and where it ends.
#[inline]
pub(super) fn has_empty_turn(
    tables: &Tables,
    id: ProductionId,
    [from, split, to]: [u32; 3],
) -> bool {
    let nonterminal = tables.nonterminals[tables.production(id).nonterminal.index()];
    let Slice(first, end) = nonterminal.productions;
    match nonterminal.role {
        Role::Optional => id.0 + 1 != end && from == to,
        Role::Counted => id.0 + 1 != end && from == split,
        Role::List => id.0 != first && split == to,
        _ => false,
    }
}
