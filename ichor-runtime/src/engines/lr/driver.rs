//! The careful driver, for tables without conflicts.

use super::{Action, Event, StateId, Tables, replay};
use crate::Options;
use crate::fast::TreeBuilder;
use crate::input::failure::Failure;
use crate::lexer::TokenStream;
use crate::plan::{RuleId, TokenKind};
use alloc::vec::Vec;

/// The reductions that a parse may make before any terminal has paid for them. Only rules that
/// multiply empty nodes, or a yacc grammar whose conflicts were settled into a loop, need more.
const FREE_REDUCTIONS: usize = 1 << 20;

/// Matches all of `stream` with `rule`, and adds its tree to the empty `tree`.
pub(crate) fn parse(
    tables: &Tables,
    stream: &mut TokenStream,
    rule: RuleId,
    options: &Options,
    tree: &mut TreeBuilder,
) -> Result<(), Failure> {
    let start = tables.start(rule).ok_or(Failure::NoStart(rule))?;
    let nests = |state: StateId| u32::from(tables.states[state.index()].nests);
    // Each state, and the levels of nesting up to it.
    let mut stack = alloc::vec![(start, nests(start))];
    let mut events = Vec::new();
    let mut trial = Trial::default();
    let (mut position, mut fuel) = (0, FREE_REDUCTIONS);
    let refill = tables.nonterminals.len().clamp(64, 256) * 2;
    loop {
        let (token, next) = tables.read(stream, position);
        // The stack stays as it is until the terminal is known to fit.
        trial.reset(stack.len());
        fuel = (fuel + refill).min(FREE_REDUCTIONS + refill * stack.len());
        let target = loop {
            match tables.action(trial.top(&stack), token.kind) {
                Action::Shift(target) => break target,
                Action::Accept => {
                    replay(tables, &events, tree);
                    return Ok(());
                }
                Action::Error | Action::Conflict(_) => {
                    let shifts = possible_shifts(tables, &stack, fuel);
                    return Err(tables.unexpected(stream, position, &shifts));
                }
                action => {
                    if fuel == 0 {
                        stream.work += FREE_REDUCTIONS as u64;
                        return Err(Failure::TooManyNodes);
                    }
                    fuel -= 1;
                    if let Action::Reduce(production) = action {
                        events.push(Event::Reduce(production));
                    }
                    trial.apply(tables, &stack, action);
                }
            }
        };
        stack.truncate(trial.kept);
        let mut depth = stack.last().map_or(0, |top| top.1);
        for &state in &trial.pushed {
            depth += nests(state);
            stack.push((state, depth));
        }
        if depth > options.max_depth {
            return Err(Failure::TooDeep(token.span));
        }
        stack.push((target, depth + nests(target)));
        events.push(Event::Shift(token.span));
        position = next;
    }
}

/// A change to the stack that has not been made: how much of it is kept, and what goes on top.
#[derive(Clone, Default)]
struct Trial {
    kept: usize,
    pushed: Vec<StateId>,
}

impl Trial {
    fn reset(&mut self, height: usize) {
        self.kept = height;
        self.pushed.clear();
    }

    fn top(&self, stack: &[(StateId, u32)]) -> StateId {
        self.pushed.last().copied().unwrap_or_else(|| stack[self.kept - 1].0)
    }

    fn pop(&mut self, count: usize) {
        self.kept -= count.saturating_sub(self.pushed.len());
        self.pushed.truncate(self.pushed.len().saturating_sub(count));
    }

    /// Does an action that takes no terminal.
    fn apply(&mut self, tables: &Tables, stack: &[(StateId, u32)], action: Action) {
        let state = match action {
            Action::Become(state) => {
                self.pop(1);
                state
            }
            Action::Reduce(production) => {
                let production = tables.production(production);
                self.pop(production.length as usize);
                tables.goto(self.top(stack), production.nonterminal)
            }
            _ => return,
        };
        self.pushed.push(state);
    }
}

/// Every terminal that could come next, and where its shift leads.
///
/// Merged states reduce before terminals that cannot follow, so each is tried through to its shift.
/// Terminals go together for as long as they agree, since the stack may be deep.
fn possible_shifts(
    tables: &Tables,
    stack: &[(StateId, u32)],
    fuel: usize,
) -> Vec<(TokenKind, StateId)> {
    let all: Vec<_> = (0..tables.terminals as usize).map(TokenKind::new).collect();
    let mut pending = alloc::vec![(Trial { kept: stack.len(), pushed: Vec::new() }, all, fuel)];
    let mut shifts = Vec::new();
    while let Some((mut trial, mut terminals, fuel)) = pending.pop() {
        let state = trial.top(stack);
        let mut chosen = None;
        let mut others = Vec::new();
        terminals.retain(|&terminal| {
            match tables.action(state, terminal) {
                Action::Shift(target) => shifts.push((terminal, target)),
                Action::Accept => shifts.push((terminal, state)),
                Action::Error | Action::Conflict(_) => {}
                action if *chosen.get_or_insert(action) == action => return true,
                _ => others.push(terminal),
            }
            false
        });
        if !others.is_empty() {
            pending.push((trial.clone(), others, fuel));
        }
        if let (Some(action), Some(fuel)) = (chosen, fuel.checked_sub(1)) {
            trial.apply(tables, stack, action);
            pending.push((trial, terminals, fuel));
        }
    }
    shifts
}
