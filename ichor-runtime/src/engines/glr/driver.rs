//! Runs tables that have conflicts: as plain LR while there is one stack, and else on the graph.

use super::forest::{NodeId, Packed};
use super::graph::{Exhausted, Graph};
use super::pick::{Picker, Refusal};
use super::unfold::Unfolding;
use crate::Span;
use crate::engines::lr::{Action, Event, NonterminalId, ProductionId, Role, StateId, Step, Tables};
use crate::input::Input;
use crate::input::failure::Failure;
use crate::lexer::Cursor;
use crate::plan::{RuleId, Token, TokenKind};
use alloc::vec::Vec;
use core::mem;

/// How many reductions that leave the stack no lower plain LR may make between two shifts. Merged
/// states can loop on a wrong terminal, which the graph cannot.
const MAX_IDLE_REDUCTIONS: u32 = 256;

/// Why a run ended without accepting.
enum Halt {
    /// No stack takes the terminal at this place.
    Stuck(u32),
    Failed(Failure),
}

/// One parse.
pub(super) struct Driver<'d, 'a> {
    tables: &'d Tables,
    input: &'d mut Input<'a>,
    start: (StateId, Cursor),
    /// Whether to keep every reading to the end.
    keeps_all: bool,
    graph: Graph<'d>,
    picker: Picker<'d>,
    /// The derivation of the plain stack.
    events: Vec<Event>,
    cursor: Cursor,
    /// How many tokens have been taken or, without a lexer, the offset.
    place: u32,
    /// With a lexer, the tokens that have been taken since there was one stack.
    spans: Vec<Span>,
    /// The shifts that led to `place`. Empty while there is one stack.
    shifts: Vec<(u32, StateId)>,
    symbols: Vec<NodeId>,
}

impl<'d, 'a> Driver<'d, 'a> {
    pub fn new(input: &'d mut Input<'a>, start: (StateId, Cursor), keeps_all: bool) -> Self {
        let (tables, max_work) = (Tables::of(input.plan), input.options.max_work);
        let place = if input.is_scannerless() { start.1.offset } else { 0 };
        let prunes =
            !keeps_all && tables.glr.cyclic.is_empty() && tables.glr.preferences.is_empty();
        Self {
            tables,
            input,
            start,
            keeps_all,
            graph: Graph::new(tables, start.0, place, prunes, max_work),
            picker: Picker::new(tables, max_work),
            events: Vec::new(),
            cursor: start.1,
            place,
            spans: Vec::new(),
            shifts: Vec::new(),
            symbols: Vec::new(),
        }
    }

    /// The picked derivation.
    pub fn derivation(mut self) -> Result<Vec<Event>, Failure> {
        match self.run(u32::MAX) {
            Ok(top) => self.settle(top).map(|()| self.events),
            Err(halt) => Err(self.explain(halt)),
        }
    }

    /// Every derivation: a forest that has no cycle, children first, and the root last. With a lexer,
    /// the span of each token too.
    pub fn forest(mut self) -> Result<(Packed, Vec<Span>), Failure> {
        match self.run(u32::MAX) {
            Ok(top) => {
                self.graph.flatten(top, &mut self.symbols);
                Ok((self.unfold()?, self.spans))
            }
            Err(halt) => Err(self.explain(halt)),
        }
    }

    /// Parses to the end, and gives the vertex that accepts. It is stuck on reaching `stop`.
    fn run(&mut self, stop: u32) -> Result<u32, Halt> {
        loop {
            if self.shifts.is_empty() && !self.keeps_all {
                self.run_plain(stop)?;
            }
            if self.place == stop {
                return Err(Halt::Stuck(stop));
            }
            let (token, cursor, next) = self.read();
            if self.advance(token.kind).is_err() {
                return Err(Halt::Failed(self.too_ambiguous()));
            }
            if let Some(top) = self.graph.accepted {
                return Ok(top);
            }
            mem::swap(&mut self.shifts, &mut self.graph.shifts);
            let depths =
                self.shifts.iter().map(|&(below, _)| self.graph.vertices[below as usize].depth);
            if depths.min().ok_or(Halt::Stuck(self.place))? > self.input.options.max_depth {
                return Err(Halt::Failed(Failure::TooDeep(token.span)));
            }
            if let [(top, state)] = self.shifts[..]
                && !self.keeps_all
                && self.graph.is_single(top)
            {
                self.settle(top).map_err(Halt::Failed)?;
                self.shifts.clear();
                self.graph.push(state, next);
                self.events.push(Event::Shift(token.span));
            } else if !self.input.is_scannerless() {
                self.spans.push(token.span);
            }
            (self.cursor, self.place) = (cursor, next);
        }
    }

    /// The next terminal, and the cursor and the place after it.
    #[inline]
    fn read(&mut self) -> (Token, Cursor, u32) {
        let Self { graph, shifts, place, .. } = self;
        let can_take = |terminal| {
            let (size, steps, top) = (graph.size(), graph.steps, graph.vertices.len() - 1);
            let entered = graph.vertices[top].state;
            let fits = graph.advance(shifts, *place, terminal).is_ok() && !graph.shifts.is_empty();
            graph.truncate(&size);
            (graph.vertices[top].state, graph.steps) = (entered, steps);
            fits
        };
        let (token, cursor) = self.tables.read(self.input, self.cursor, can_take);
        (token, cursor, if self.input.is_scannerless() { cursor.offset } else { self.place + 1 })
    }

    fn advance(&mut self, terminal: TokenKind) -> Result<(), Exhausted> {
        let before = self.graph.work();
        let outcome = self.graph.advance(&self.shifts, self.place, terminal);
        self.input.work += self.graph.work() - before;
        outcome
    }

    /// Plain LR, up to `stop` or to anything but one shift or one reduction.
    fn run_plain(&mut self, stop: u32) -> Result<(), Halt> {
        let tables = self.tables;
        // Where a rule can derive itself, a reduction is not final until its place is done.
        let max_idle = if tables.glr.cyclic.is_empty() { MAX_IDLE_REDUCTIONS } else { 0 };
        while self.place != stop {
            let (token, cursor, next) = self.read();
            let mut idle = 0;
            loop {
                let top = self.graph.vertices.len() - 1;
                match tables.action(self.graph.vertices[top].state, token.kind) {
                    Action::Shift(state) => {
                        if self.graph.vertices[top].depth > self.input.options.max_depth {
                            return Err(Halt::Failed(Failure::TooDeep(token.span)));
                        }
                        self.graph.push(state, next);
                        self.events.push(Event::Shift(token.span));
                        break;
                    }
                    Action::Reduce(id) if idle < max_idle => {
                        let production = tables.production(id);
                        idle += u32::from(production.length < 2);
                        let below = top - production.length as usize;
                        let state = self.graph.vertices[below].state;
                        self.graph.vertices.truncate(below + 1);
                        self.graph.push(tables.goto(state, production.nonterminal), self.place);
                        self.events.push(Event::Reduce(id));
                    }
                    Action::Become(state) => self.graph.vertices[top].state = state,
                    _ => return Ok(()),
                }
            }
            (self.cursor, self.place) = (cursor, next);
        }
        Ok(())
    }

    /// Goes back to a plain stack, the one under `top`, and logs the picked derivation of each of
    /// its symbols. Nothing that comes later can change those.
    fn settle(&mut self, top: u32) -> Result<(), Failure> {
        self.graph.flatten(top, &mut self.symbols);
        if !self.tables.glr.cyclic.is_empty() {
            self.graph.forest = self.unfold()?;
        }
        while let Some(symbol) = self.symbols.pop() {
            let first = self.place - self.spans.len() as u32;
            let span_at = |place: u32| match self.input.is_scannerless() {
                true => self.input.next(Cursor::at(place)).token.span,
                false => self.spans[(place - first) as usize],
            };
            match self.picker.pick(&mut self.graph.forest, symbol, span_at, &mut self.events) {
                Ok(()) => {}
                Err(Refusal::TooManyNodes) => return Err(Failure::TooManyNodes),
                Err(Refusal::TooAmbiguous) => return Err(self.too_ambiguous()),
            }
        }
        self.spans.clear();
        self.graph.forest.truncate((0, 0));
        self.graph.steps = 0;
        self.graph.blame.clear();
        Ok(())
    }

    /// Takes the cycles out of the forest, and points `symbols` into the result.
    fn unfold(&mut self) -> Result<Packed, Failure> {
        let mut unfolding =
            Unfolding::new(self.tables, &self.graph.forest, self.input.options.max_work);
        for index in 0..self.symbols.len() {
            let (before, copy) = (unfolding.budget, unfolding.copy(self.symbols[index]));
            self.input.work += before - unfolding.budget;
            self.symbols[index] = match copy {
                Ok(Some(copy)) => copy,
                // Only a rule that derives itself to get round its own levels can lead here.
                Ok(None) => return Err(self.tables.unexpected(self.input, self.cursor, &[])),
                Err(Exhausted) => return Err(self.too_ambiguous()),
            };
        }
        Ok(unfolding.new)
    }

    fn explain(self, halt: Halt) -> Failure {
        let place = match halt {
            Halt::Stuck(place) => place,
            Halt::Failed(failure) => return failure,
        };
        // Reductions on the wrong terminal have spoilt the stacks, so parse up to it again.
        let Self { input, start, keeps_all, graph, events, .. } = self;
        drop((graph, events));
        let mut again = Self::new(input, start, keeps_all);
        match again.run(place) {
            Err(Halt::Failed(failure)) => failure,
            _ => again.expected(),
        }
    }

    /// Tries every terminal at the current place.
    fn expected(&mut self) -> Failure {
        let (size, steps) = (self.graph.size(), self.graph.steps);
        let top = self.graph.vertices.len() - 1;
        let entered = self.graph.vertices[top].state;
        let mut taken = Vec::new();
        for terminal in (0..self.tables.terminals as usize).map(TokenKind::new) {
            if self.advance(terminal).is_err() {
                return self.too_ambiguous();
            }
            taken.extend(self.graph.accepted.map(|_| (terminal, self.start.0)));
            taken.extend(self.graph.shifts.iter().map(|&(_, state)| (terminal, state)));
            self.graph.truncate(&size);
            (self.graph.vertices[top].state, self.graph.steps) = (entered, steps);
        }
        self.tables.unexpected(self.input, self.cursor, &taken)
    }

    fn too_ambiguous(&mut self) -> Failure {
        let worst = self.graph.blame.worst().unwrap_or(ProductionId(0));
        let rule = holder(self.tables, self.tables.production(worst).nonterminal);
        let span = self.read().0.span;
        Failure::TooAmbiguous { rule: rule.unwrap_or(self.input.plan.root), span }
    }
}

/// The first rule that is `wanted` or holds it.
fn holder(tables: &Tables, wanted: NonterminalId) -> Option<RuleId> {
    let mut seen = alloc::vec![false; tables.nonterminals.len()];
    tables.nonterminals.iter().enumerate().find_map(|(index, nonterminal)| {
        let Role::Rule(rule) = nonterminal.role else { return None };
        let mut pending = alloc::vec![NonterminalId::new(index)];
        while let Some(part) = pending.pop() {
            if part == wanted {
                return Some(rule);
            }
            let productions =
                &tables.productions[tables.nonterminals[part.index()].productions.range()];
            for step in productions.iter().flat_map(|one| &tables.steps[one.steps.range()]) {
                if let Step::Call(callee, _) = *step
                    && !matches!(tables.nonterminals[callee.index()].role, Role::Rule(_))
                    && !mem::replace(&mut seen[callee.index()], true)
                {
                    pending.push(callee);
                }
            }
        }
        None
    })
}
