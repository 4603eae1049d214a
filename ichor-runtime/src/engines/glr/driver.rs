//! Runs tables that have conflicts: as plain LR while there is one stack, and else on the graph.

use super::forest::{NodeId, Packed};
use super::graph::{Exhausted, Graph};
use super::pick::{Picker, Refusal};
use super::unfold::Unfolding;
use crate::Options;
use crate::engines::lr::{Action, Event, NonterminalId, ProductionId, Role, StateId, Step, Tables};
use crate::input::failure::Failure;
use crate::lexer::TokenStream;
use crate::plan::{RuleId, TokenKind};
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
    stream: &'d mut TokenStream<'a>,
    options: &'d Options,
    start: StateId,
    /// Whether to keep every reading to the end.
    keeps_all: bool,
    graph: Graph<'d>,
    picker: Picker<'d>,
    /// The derivation of the plain stack.
    events: Vec<Event>,
    place: u32,
    /// The shifts that led to `place`. Empty while there is one stack.
    shifts: Vec<(u32, StateId)>,
    symbols: Vec<NodeId>,
}

impl<'d, 'a> Driver<'d, 'a> {
    pub fn new(
        tables: &'d Tables,
        stream: &'d mut TokenStream<'a>,
        start: StateId,
        options: &'d Options,
        keeps_all: bool,
    ) -> Self {
        let prunes =
            !keeps_all && tables.glr.cyclic.is_empty() && tables.glr.preferences.is_empty();
        Self {
            tables,
            stream,
            options,
            start,
            keeps_all,
            graph: Graph::new(tables, start, prunes, options.max_work),
            picker: Picker::new(tables, options.max_work),
            events: Vec::new(),
            place: 0,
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

    /// Every derivation: a forest that has no cycle, children first, and the root last.
    pub fn forest(mut self) -> Result<Packed, Failure> {
        match self.run(u32::MAX) {
            Ok(top) => {
                self.graph.flatten(top, &mut self.symbols);
                self.unfold()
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
            let (token, next) = self.tables.read(self.stream, self.place);
            if self.advance(token.kind).is_err() {
                return Err(Halt::Failed(self.too_ambiguous()));
            }
            if let Some(top) = self.graph.accepted {
                return Ok(top);
            }
            mem::swap(&mut self.shifts, &mut self.graph.shifts);
            let depths =
                self.shifts.iter().map(|&(below, _)| self.graph.vertices[below as usize].depth);
            if depths.min().ok_or(Halt::Stuck(self.place))? > self.options.max_depth {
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
            }
            self.place = next;
        }
    }

    fn advance(&mut self, terminal: TokenKind) -> Result<(), Exhausted> {
        let before = self.graph.work();
        let outcome = self.graph.advance(&self.shifts, self.place, terminal);
        self.stream.work += self.graph.work() - before;
        outcome
    }

    /// Plain LR, up to `stop` or to anything but one shift or one reduction.
    fn run_plain(&mut self, stop: u32) -> Result<(), Halt> {
        let tables = self.tables;
        // Where a rule can derive itself, a reduction is not final until its place is done.
        let max_idle = if tables.glr.cyclic.is_empty() { MAX_IDLE_REDUCTIONS } else { 0 };
        while self.place != stop {
            let (token, next) = tables.read(self.stream, self.place);
            let mut idle = 0;
            loop {
                let top = self.graph.vertices.len() - 1;
                match tables.action(self.graph.vertices[top].state, token.kind) {
                    Action::Shift(state) => {
                        if self.graph.vertices[top].depth > self.options.max_depth {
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
            self.place = next;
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
            let span_at = |place| self.tables.read(self.stream, place).0.span;
            match self.picker.pick(&mut self.graph.forest, symbol, span_at, &mut self.events) {
                Ok(()) => {}
                Err(Refusal::TooManyNodes) => return Err(Failure::TooManyNodes),
                Err(Refusal::TooAmbiguous) => return Err(self.too_ambiguous()),
            }
        }
        self.graph.forest.truncate((0, 0));
        self.graph.steps = 0;
        self.graph.blame.clear();
        Ok(())
    }

    /// Takes the cycles out of the forest, and points `symbols` into the result.
    fn unfold(&mut self) -> Result<Packed, Failure> {
        let mut unfolding = Unfolding::new(self.tables, &self.graph.forest, self.options.max_work);
        for index in 0..self.symbols.len() {
            let (before, copy) = (unfolding.budget, unfolding.copy(self.symbols[index]));
            self.stream.work += before - unfolding.budget;
            self.symbols[index] = match copy {
                Ok(Some(copy)) => copy,
                // Only a rule that derives itself to get round its own levels can lead here.
                Ok(None) => return Err(self.tables.unexpected(self.stream, self.place, &[])),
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
        let Self { tables, stream, start, options, keeps_all, graph, events, .. } = self;
        drop((graph, events));
        let mut again = Self::new(tables, stream, start, options, keeps_all);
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
            taken.extend(self.graph.accepted.map(|_| (terminal, self.start)));
            taken.extend(self.graph.shifts.iter().map(|&(_, state)| (terminal, state)));
            self.graph.truncate(&size);
            (self.graph.vertices[top].state, self.graph.steps) = (entered, steps);
        }
        self.tables.unexpected(self.stream, self.place, &taken)
    }

    fn too_ambiguous(&mut self) -> Failure {
        let worst = self.graph.blame.worst().unwrap_or(ProductionId(0));
        let rule = holder(self.tables, self.tables.production(worst).nonterminal);
        let span = self.tables.read(self.stream, self.place).0.span;
        Failure::TooAmbiguous { rule: rule.unwrap_or(self.stream.plan.root), span }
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
