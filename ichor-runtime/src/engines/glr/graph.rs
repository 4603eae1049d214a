//! The graph-structured stack, and the reductions at one place of the input.
//!
//! A reduction pops one symbol at a time, and no two pop the same symbols of a production from the
//! same vertex, which is what bounds the work by the cube. Edges are only ever added to vertices of
//! the current place, so a reduction that passes one of those waits there for later edges. That is
//! all that empty rules, hidden left recursion and cycles need.
//!
//! Its vertices go after those of the plain stack that it grows from. Earlier places never change, so
//! it can go back to one.

use super::forest::{NodeId, Pack, Packed, Symbol};
use crate::engines::lr::{
    Action, NonterminalId, PlainStack, ProductionId, Role, Slice, StateId, Tables, Vertex,
};
use crate::lexer::Cursor;
use crate::plan::TokenKind;
use alloc::vec::Vec;

/// What a record that is kept counts for, in steps.
pub(super) const RECORD_COST: u64 = 8;

const NONE: u32 = u32::MAX;

/// In `Vertex::below`: the other bits are the first of the vertex's edges.
const HAS_EDGES: u32 = 1 << 31;
/// As `Edge::next` or a first edge: there is none.
const NO_EDGE: u32 = HAS_EDGES - 2;

/// How much of the forest is built.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keeps {
    Nothing,
    /// The packs that may be in the picked tree.
    Pickable,
    All,
}

#[derive(Clone, Copy)]
struct Edge {
    below: u32,
    symbol: NodeId,
    next: u32,
    /// For the first edge of a vertex whose place is done: whether one path leads down from that.
    is_single: bool,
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

/// A vertex that a nonterminal has led to.
#[derive(Clone, Copy)]
pub(super) struct Reduced {
    pub vertex: u32,
    pub nonterminal: NonterminalId,
    /// Its state before the look-ahead had a say.
    pub entered: StateId,
    pub end: Cursor,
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

/// All stacks.
pub(super) struct Graph<'a> {
    tables: &'a Tables,
    /// It holds all vertices, and counts the steps.
    pub stack: PlainStack<'a>,
    edges: Vec<Edge>,
    /// How many edges are never dropped.
    pinned_edges: usize,
    pub keeps: Keeps,
    pub forest: Packed,
    pub blame: Blame,
    /// How many vertices, edges, nodes and packs there were before the current place.
    sizes: (usize, usize, (usize, usize)),

    /// The vertices that reductions have pushed, by index. Some may have been dropped since.
    reduced: Vec<Reduced>,

    place: u32,
    cursor: Cursor,
    terminal: TokenKind,
    /// The first vertex that has a head.
    first_head: u32,
    heads: Vec<Head>,
    /// By `StateId`: its head, if that one names it.
    head_of: Vec<u32>,
    visits: Vec<Visit>,
    /// By vertex: the first of its visits, if that one names it.
    first_visits: Vec<u32>,
    waiting: Vec<(Reduction, u32)>,
    tasks: Vec<Task>,
    /// The vertices that take the terminal, and the states that they go to.
    pub shifts: Vec<(u32, StateId)>,
    /// The vertex that accepts.
    pub accepted: Option<u32>,
}

impl<'a> Graph<'a> {
    pub fn new(stack: PlainStack<'a>) -> Self {
        let tables = stack.tables;
        Self {
            tables,
            stack,
            edges: Vec::new(),
            pinned_edges: 0,
            keeps: Keeps::Nothing,
            forest: Packed::default(),
            sizes: Default::default(),
            blame: Blame { scores: alloc::vec![0; tables.productions.len()], scored: Vec::new() },
            reduced: Vec::new(),
            place: 0,
            cursor: Cursor::default(),
            terminal: TokenKind::END,
            first_head: 0,
            heads: Vec::new(),
            head_of: alloc::vec![NONE; tables.states.len()],
            visits: Vec::new(),
            first_visits: Vec::new(),
            waiting: Vec::new(),
            tasks: Vec::new(),
            shifts: Vec::new(),
            accepted: None,
        }
    }

    /// Makes every reduction at `at` that `terminal` allows, and notes the shifts. If that takes
    /// more work than `patience`, it notes none.
    ///
    /// It starts from the `shifts` of the place before or, with none, from the plain stack.
    pub fn advance(
        &mut self,
        shifts: &[(u32, StateId)],
        at: Cursor,
        terminal: TokenKind,
        patience: u64,
    ) -> Result<(), Exhausted> {
        let limit = self.work().saturating_add(patience);
        self.sizes = (self.stack.vertices.len(), self.edges.len(), self.forest.size());
        (self.cursor, self.terminal, self.accepted) = (at, terminal, None);
        self.reduced
            .truncate(self.reduced.partition_point(|it| (it.vertex as usize) < self.sizes.0));
        self.heads.clear();
        self.visits.clear();
        self.waiting.clear();
        self.shifts.clear();
        if let Some(&(below, _)) = shifts.first() {
            let from = self.vertex(below).place;
            (self.place, self.first_head) = (self.stack.place_after(from, at), self.sizes.0 as u32);
            let token = self.add_node(Symbol::Terminal, from, self.place);
            shifts.iter().for_each(|&(below, state)| self.link(state, below, token));
        } else {
            // The top may become another state, so a copy of it acts.
            let Vertex { state, place, below, .. } = self.vertex(self.stack.top.vertex);
            let top = self.stack.push(state, below, place);
            (self.place, self.first_head) = (place, top + 1);
            self.tasks.push(Task::Act(top));
        }
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Act(vertex) => self.act(vertex),
                Task::Pop(reduction, vertex) => self.pop(reduction, vertex),
                Task::Follow(reduction, vertex, edge) => self.follow(reduction, vertex, edge),
            }
            if self.work() > limit {
                self.tasks.clear();
                self.shifts.clear();
                self.accepted = None;
                return Err(Exhausted);
            }
        }
        for vertex in self.first_head..self.stack.vertices.len() as u32 {
            let first = (self.vertex(vertex).below - HAS_EDGES) as usize;
            let Edge { next, below, .. } = self.edges[first];
            self.edges[first].is_single = next == NO_EDGE && self.is_single(below);
        }
        Ok(())
    }

    /// Undoes the last [`Self::advance`].
    pub fn undo(&mut self) {
        self.stack.vertices.truncate(self.sizes.0);
        self.edges.truncate(self.sizes.1);
        self.forest.truncate(self.sizes.2);
    }

    /// A measure of work, which only grows during [`Self::advance`]. A forest counts for its memory.
    #[inline]
    pub fn work(&self) -> u64 {
        let ((nodes, packs), builds) = (self.forest.size(), self.keeps != Keeps::Nothing);
        let records = if builds { nodes + packs + 2 * self.edges.len() } else { 0 };
        self.stack.steps + records as u64 * RECORD_COST
    }

    /// Whether its edges alone take the memory that `max_work` stands for.
    pub fn is_too_large(&self, max_work: u64) -> bool {
        2 * (self.edges.len() - self.pinned_edges) as u64 * RECORD_COST > max_work.max(1 << 20)
    }

    /// Keeps all edges so far for good.
    pub fn pin(&mut self) {
        self.pinned_edges = self.edges.len();
    }

    pub fn drop_unpinned_edges(&mut self) {
        self.edges.truncate(self.pinned_edges);
    }

    #[inline]
    fn vertex(&self, vertex: u32) -> Vertex {
        self.stack.vertices[vertex as usize]
    }

    /// The first edge of a vertex, unless that is on a plain stack.
    #[inline]
    fn first_edge(&self, vertex: u32) -> Option<Edge> {
        self.edges.get(self.vertex(vertex).below.checked_sub(HAS_EDGES)? as usize).copied()
    }

    /// The state of a vertex, and one of the vertices under it. `None` under the bottom.
    pub fn entry(&self, vertex: u32) -> Option<(StateId, u32)> {
        let &Vertex { state, below, .. } = self.stack.vertices.get(vertex as usize)?;
        Some((state, self.first_edge(vertex).map_or(below, |edge| edge.below)))
    }

    /// Whether exactly one stack has `vertex` on top.
    pub fn is_single(&self, vertex: u32) -> bool {
        self.first_edge(vertex).is_none_or(|edge| edge.is_single)
    }

    /// The lists on the one stack from `top` down that are not on a plain stack yet, the lowest last.
    pub fn lists_from(&self, top: u32) -> Vec<Reduced> {
        let path =
            core::iter::successors(Some(top), |&vertex| Some(self.first_edge(vertex)?.below));
        let reduced =
            path.filter(|&vertex| self.first_edge(vertex).is_some()).filter_map(|vertex| {
                let index = self.reduced.partition_point(|it| it.vertex < vertex);
                self.reduced.get(index).copied().filter(|it| it.vertex == vertex)
            });
        reduced.filter(|it| self.tables.is_list(it.nonterminal)).collect()
    }

    /// Makes a plain stack of the one under `top`, gives its top, and drops all others. Adds the
    /// symbols that were not on a plain stack yet to `symbols`, last first; the forest is the
    /// caller's to clear.
    pub fn flatten(&mut self, mut top: u32, symbols: &mut Vec<NodeId>) -> u32 {
        let mut moved = Vec::new();
        while let Some(edge) = self.first_edge(top) {
            moved.push(self.vertex(top));
            symbols.push(edge.symbol);
            top = edge.below;
        }
        self.drop_unpinned_edges();
        moved.iter().rfold(top, |below, vertex| self.stack.push(vertex.state, below, vertex.place))
    }

    /// A new node of the forest or, if none is kept, a stand-in.
    #[inline]
    fn add_node(&mut self, symbol: Symbol, from: u32, to: u32) -> NodeId {
        if self.keeps == Keeps::Nothing {
            NodeId(0)
        } else {
            self.forest.add_node(symbol, from, to)
        }
    }

    fn act(&mut self, vertex: u32) {
        self.stack.steps += 1;
        let (tables, state) = (self.tables, &mut self.stack.vertices[vertex as usize].state);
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
        let Vertex { below, place, .. } = self.vertex(vertex);
        let Some(mut edges) = below.checked_sub(HAS_EDGES) else {
            let symbol = self.add_node(Symbol::Logged, self.vertex(below).place, place);
            return self.follow(
                reduction,
                vertex,
                Edge { below, symbol, next: NO_EDGE, is_single: true },
            );
        };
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
        self.stack.steps += 1;
        let Reduction { production, left, rest } = reduction;
        let pack = Pack { production, first: edge.symbol, rest };
        if left == 1 {
            return self.finish(pack, edge.below, self.vertex(vertex).place);
        }
        let rest = match rest {
            NodeId::NONE => Some(edge.symbol),
            _ => self.visit(edge.below, (production.0, left - 1), pack, self.keeps),
        };
        if let Some(rest) = rest {
            self.tasks.push(Task::Pop(Reduction { production, left: left - 1, rest }, edge.below));
        }
    }

    /// Ends a reduction that has come down to `below`. Its first symbol ends at `split`.
    #[inline]
    fn finish(&mut self, pack: Pack, below: u32, split: u32) {
        let id = self.tables.production(pack.production).nonterminal;
        let places = [self.vertex(below).place, split, self.place];
        // Which split of a list is best depends on the turns before it.
        let is_list = self.tables.nonterminals[id.index()].role == Role::List;
        let keeps = if is_list && self.keeps == Keeps::Pickable { Keeps::All } else { self.keeps };
        if !has_empty_turn(self.tables, pack.production, places)
            && let Some(node) = self.visit(below, (id.0, 0), pack, keeps)
        {
            let (entered, vertex) =
                (self.tables.goto(self.vertex(below).state, id), self.stack.vertices.len() as u32);
            self.link(entered, below, node);
            if self.stack.takes_short_cuts && self.stack.vertices.len() > vertex as usize {
                self.reduced.push(Reduced { vertex, nonterminal: id, entered, end: self.cursor });
            }
        }
    }

    /// Adds `pack` to the node from `vertex` to here. Gives the node if it is new.
    #[inline]
    fn visit(&mut self, vertex: u32, key: (u32, u32), pack: Pack, keeps: Keeps) -> Option<NodeId> {
        if self.first_visits.len() <= vertex as usize {
            self.first_visits.resize(self.stack.vertices.len(), NONE);
        }
        let (first, from) = (self.first_visits[vertex as usize], self.vertex(vertex).place);
        let is_fresh = self.visits.get(first as usize).is_some_and(|visit| visit.vertex == vertex);
        let first = if is_fresh { first } else { NONE };
        let mut next = first;
        while let Some(&visit) = self.visits.get(next as usize) {
            if visit.key == key {
                // A second reading says far more about the cause than a first one.
                self.blame.add(pack.production, 1 << 16);
                match keeps {
                    Keeps::Nothing => {}
                    Keeps::Pickable => self.stack.steps += self.forest.improve(visit.node, pack),
                    Keeps::All => self.forest.add_pack(visit.node, pack),
                }
                return None;
            }
            next = visit.next;
            self.stack.steps += u64::from(keeps != Keeps::Nothing);
        }
        self.blame.add(pack.production, 1);
        let symbol = if key.1 == 0 { Symbol::Nonterminal } else { Symbol::Rest };
        let node = self.add_node(symbol, from, self.place);
        if keeps != Keeps::Nothing {
            self.forest.add_pack(node, pack);
        }
        self.first_visits[vertex as usize] = self.visits.len() as u32;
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
            let vertex = self.stack.push(state, below, self.place);
            self.stack.vertices[vertex as usize].below = HAS_EDGES + NO_EDGE;
            self.tasks.push(Task::Act(self.first_head + head));
        }
        let (vertex, id) = (self.first_head + head, self.edges.len() as u32);
        let first = &mut self.stack.vertices[vertex as usize].below;
        let next = core::mem::replace(first, HAS_EDGES + id) - HAS_EDGES;
        let edge = Edge { below, symbol, next, is_single: false };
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
