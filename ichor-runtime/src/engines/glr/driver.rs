//! Runs tables that have conflicts: as plain LR while there is one stack, and else on the graph.

use super::forest::{NodeId, Packed};
use super::graph::{Exhausted, Graph, Keeps};
use super::pick::{Picker, Refusal};
use super::unfold::Unfolding;
use crate::Span;
use crate::engines::lr::{
    Driver, Event, NonterminalId, PlainStack, ProductionId, Role, StateId, Step, Stop, Tables, Top,
    ending,
};
use crate::fast::List;
use crate::input::Input;
use crate::input::failure::Failure;
use crate::lexer::Cursor;
use crate::plan::{RuleId, Token, TokenKind};
use alloc::vec::Vec;
use core::mem;

/// The picked derivation of `rule` over all the input from `start` on.
pub(super) fn derivation(
    input: &mut Input,
    rule: RuleId,
    start: Cursor,
) -> Result<Vec<Event>, Failure> {
    let glr = &Tables::of(input.plan).glr;
    let mut driver = GraphDriver::new(input, rule, start)?;
    driver.graph.stack.events = Some(Vec::new());
    driver.may_be_plain = !glr.plain;
    let prunes = !glr.plain && glr.cyclic.is_empty() && glr.preferences.is_empty();
    driver.graph.keeps = if prunes { Keeps::Pickable } else { Keeps::All };
    let top = driver.run(input)?;
    driver.settle(input, top)?;
    Ok(driver.graph.stack.events.unwrap_or_default())
}

/// Every derivation of the input: a forest that has no cycle, children first, and the root last.
/// With a lexer, the span of each token too.
pub(super) fn forest(input: &mut Input) -> Result<(Packed, Vec<Span>), Failure> {
    let mut driver = GraphDriver::new(input, input.root, Cursor::default())?;
    (driver.may_be_plain, driver.graph.keeps) = (false, Keeps::All);
    let top = driver.run(input)?;
    driver.graph.flatten(top, &mut driver.symbols);
    Ok((driver.unfold(input)?, driver.spans))
}

pub(super) struct GraphDriver<'a> {
    graph: Graph<'a>,
    /// The shifts of the last terminal, each from a vertex to a state. Empty while there is one stack.
    shifts: Vec<(u32, StateId)>,
    /// Whether it goes back to the plain stack where it can, or keeps every reading to the end.
    may_be_plain: bool,
    /// The limit that the last terminal has passed.
    refusal: Option<Failure>,
    /// Whether the graph has ever run out of patience.
    is_exhausted: bool,
    /// The work on the graph since there was one stack.
    work: u64,
    picker: Picker<'a>,
    /// With a lexer, the tokens that have been taken since there was one stack.
    spans: Vec<Span>,
    symbols: Vec<NodeId>,
}

impl GraphDriver<'_> {
    /// Parses to the end, and gives the vertex that accepts.
    fn run(&mut self, input: &mut Input) -> Result<u32, Failure> {
        loop {
            let (token, left) =
                (input.next(self.cursor()).token, input.options.max_work.saturating_sub(self.work));
            if token.kind == TokenKind::END {
                input.work += self.advance(self.cursor(), TokenKind::END, left);
                if let Some(top) = self.graph.accepted {
                    return Ok(top);
                }
                self.graph.undo();
            } else if self.shift(input, left) {
                self.check_limits(input, token.span)?;
                continue;
            }
            let shifts = if self.is_exhausted { Vec::new() } else { self.possible_shifts(left) };
            return Err(match self.is_exhausted {
                true => self.too_ambiguous(input),
                false => self.graph.stack.tables.unexpected(input, self.cursor(), &shifts),
            });
        }
    }

    fn is_plain(&self) -> bool {
        self.shifts.is_empty() && self.may_be_plain
    }

    /// The patience of the plain stack. A parse has no limit there, as it ends its loops itself.
    fn plain_patience(&self, patience: u64) -> u64 {
        if self.graph.keeps == Keeps::Nothing { patience } else { u64::MAX }
    }

    /// Lets the graph make the reductions at `at` before `terminal`, and gives the work.
    fn advance(&mut self, at: Cursor, terminal: TokenKind, patience: u64) -> u64 {
        let before = self.graph.work();
        self.is_exhausted |= self.graph.advance(&self.shifts, at, terminal, patience).is_err();
        self.graph.work() - before
    }

    /// Takes `token`, which ends at `cursor`, on the graph.
    fn shift_all(
        &mut self,
        input: &mut Input,
        (token, cursor): (Token, Cursor),
        patience: u64,
    ) -> bool {
        let work = self.advance(self.cursor(), token.kind, patience);
        let builds = self.graph.keeps != Keeps::Nothing;
        input.work += if builds { work } else { 0 };
        if self.graph.shifts.is_empty() {
            self.graph.undo();
            return false;
        }
        self.work += work;
        let before = self.cursor();
        mem::swap(&mut self.shifts, &mut self.graph.shifts);
        if let [(top, state)] = self.shifts[..]
            && self.may_be_plain
            && self.graph.is_single(top)
        {
            self.shifts.clear();
            let outcome = self.skip_turns(input, top).unwrap_or_else(|| {
                let top = self.settle(input, top)?;
                self.graph.stack.push_token(state, top, token.span, cursor);
                Ok(())
            });
            self.refusal = outcome.err();
        } else {
            self.spans.extend((builds && !input.is_scannerless()).then_some(token.span));
            self.graph.stack.top.cursor = cursor;
        }
        input.note_stacks(before.offset, self.shifts.is_empty());
        true
    }

    /// Goes back to a list on the one stack from `top` down, if the fast path has more turns of that.
    ///
    /// Where each turn ends in a conflict, the plain stack never has the list on top to ask for them.
    fn skip_turns(&mut self, input: &mut Input, top: u32) -> Option<Result<(), Failure>> {
        let (graph, vertices) = (&self.graph, &self.graph.stack.vertices);
        input.offers_short_cut(self.cursor(), vertices[top as usize].depth).then_some(())?;
        let (reduced, short_cut) = graph.lists_from(top).into_iter().rev().find_map(|reduced| {
            let below = vertices[graph.entry(reduced.vertex)?.1 as usize].state;
            let (list, depth) = (
                List::Symbol { top: reduced.entered, below },
                vertices[reduced.vertex as usize].depth,
            );
            Some((reduced, input.short_cut(list, reduced.end, depth, true)?))
        })?;
        let later = vertices[top as usize].place - vertices[reduced.vertex as usize].place;
        self.spans.truncate(self.spans.len().saturating_sub(later as usize));
        Some(self.settle(input, reduced.vertex).map(|list| {
            self.graph.stack.vertices[list as usize].state = reduced.entered;
            let start = input.next(reduced.end).token.span.start;
            self.graph.stack.push_turns(
                input,
                (list, Some(reduced.nonterminal)),
                start,
                &short_cut,
            );
        }))
    }

    /// Goes back to a plain stack, the one under `top`, and gives the vertex that `top` becomes. It
    /// logs the picked derivation of each symbol, as nothing that comes later can change those.
    fn settle(&mut self, input: &mut Input, top: u32) -> Result<u32, Failure> {
        let first = self.graph.stack.vertices[top as usize].place - self.spans.len() as u32;
        let top = self.graph.flatten(top, &mut self.symbols);
        if self.graph.keeps == Keeps::Nothing {
            self.symbols.clear();
        } else if !self.graph.stack.tables.glr.cyclic.is_empty() {
            self.graph.forest = self.unfold(input)?;
        }
        while let Some((symbol, events)) = self.symbols.pop().zip(self.graph.stack.events.as_mut())
        {
            let span_at = |place: u32| match input.is_scannerless() {
                true => input.next(Cursor::at(place)).token.span,
                false => self.spans[(place - first) as usize],
            };
            match self.picker.pick(&mut self.graph.forest, symbol, span_at, events) {
                Ok(()) => {}
                Err(Refusal::TooManyNodes) => return Err(Failure::TooManyNodes),
                Err(Refusal::TooAmbiguous) => return Err(self.too_ambiguous(input)),
            }
        }
        self.spans.clear();
        self.graph.forest.truncate((0, 0));
        self.graph.blame.clear();
        self.work = 0;
        Ok(top)
    }

    /// Takes the cycles out of the forest, and points `symbols` into the result.
    fn unfold(&mut self, input: &mut Input) -> Result<Packed, Failure> {
        let tables = self.graph.stack.tables;
        let mut unfolding = Unfolding::new(tables, &self.graph.forest, input.options.max_work);
        for index in 0..self.symbols.len() {
            let (before, copy) = (unfolding.budget, unfolding.copy(self.symbols[index]));
            input.work += before - unfolding.budget;
            self.symbols[index] = match copy {
                Ok(Some(copy)) => copy,
                // Only a rule that derives itself to get round its own levels can lead here.
                Ok(None) => return Err(tables.unexpected(input, self.cursor(), &[])),
                Err(Exhausted) => return Err(self.too_ambiguous(input)),
            };
        }
        Ok(unfolding.new)
    }

    fn too_ambiguous(&self, input: &mut Input) -> Failure {
        let span = input.next(self.cursor()).token.span;
        self.too_ambiguous_at(input, span)
    }

    fn too_ambiguous_at(&self, input: &Input, span: Span) -> Failure {
        let (tables, worst) = (self.graph.stack.tables, self.graph.blame.worst());
        let rule = holder(tables, tables.production(worst.unwrap_or(ProductionId(0))).nonterminal);
        Failure::TooAmbiguous { rule: rule.unwrap_or(input.plan.root), span }
    }
}

impl<'a> Driver<'a> for GraphDriver<'a> {
    type Snapshot = (Top, Vec<(u32, StateId)>);

    fn new(input: &Input<'a>, rule: RuleId, cursor: Cursor) -> Result<Self, Failure> {
        let mut stack = PlainStack::new(input, rule, cursor)?;
        stack.takes_short_cuts = stack.tables.are_forecast();
        Ok(Self {
            picker: Picker::new(stack.tables, input.options.max_work),
            graph: Graph::new(stack),
            shifts: Vec::new(),
            may_be_plain: true,
            refusal: None,
            is_exhausted: false,
            work: 0,
            spans: Vec::new(),
            symbols: Vec::new(),
        })
    }

    fn plain(&self) -> &PlainStack<'a> {
        &self.graph.stack
    }

    fn shift(&mut self, input: &mut Input, patience: u64) -> bool {
        let (tables, at) = (self.graph.stack.tables, self.cursor());
        let next = tables.read(input, at, |kind| self.fits(kind, patience));
        if next.0.kind == TokenKind::END {
            return false;
        }
        let plain_patience = self.plain_patience(patience);
        let taken = self.is_plain().then(|| self.graph.stack.take(input, next, plain_patience));
        taken.flatten().unwrap_or_else(|| self.shift_all(input, next, patience))
    }

    fn check_limits(&mut self, input: &Input, taken: Span) -> Result<(), Failure> {
        self.refusal.take().map_or(Ok(()), Err)?;
        let vertices = &self.graph.stack.vertices;
        match self.shifts.iter().map(|&(below, _)| vertices[below as usize].depth).min() {
            None => self.graph.stack.check_limits(input, taken),
            Some(depth) if depth > input.options.max_depth => Err(Failure::TooDeep(taken)),
            Some(_) if self.graph.is_too_large(input.options.max_work) => {
                Err(self.too_ambiguous_at(input, taken))
            }
            Some(_) => Ok(()),
        }
    }

    fn probe(&mut self, terminal: TokenKind, patience: u64, mut found: impl FnMut(StateId)) {
        if self.is_plain() {
            match self.graph.stack.try_out(terminal, self.plain_patience(patience)) {
                Stop::Shift(state, _) => return found(state),
                Stop::Accept => return found(StateId(0)),
                Stop::Stuck => return,
                Stop::Conflict => {}
            }
        }
        self.advance(self.cursor(), terminal, patience);
        self.graph.accepted.into_iter().for_each(|_| found(StateId(0)));
        self.graph.shifts.iter().for_each(|shift| found(shift.1));
        self.graph.undo();
    }

    fn toward_end(&mut self) -> Option<TokenKind> {
        let stack = &self.graph.stack;
        let top = self.shifts.is_empty().then(|| stack.vertices[stack.top.vertex as usize]);
        let tops = self.shifts.iter().copied().chain(top.map(|top| (top.below, top.state)));
        let (first, steps) = ending::first_terminal(stack.tables, tops, |it| self.graph.entry(it));
        self.graph.stack.steps += steps;
        first
    }

    fn pin(&mut self) -> Self::Snapshot {
        self.graph.pin();
        (self.graph.stack.pin(), self.shifts.clone())
    }

    fn restore(&mut self, (top, shifts): &Self::Snapshot) {
        self.graph.drop_unpinned_edges();
        self.graph.stack.restore(top);
        self.shifts.clone_from(shifts);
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
