//! The fast path of `lr`, and of `glr` as far as a [`Guide`] settles its conflicts. It builds the tree
//! as it goes.

mod reshape;
mod stack;

pub use stack::{Stack, Symbol};

use super::{Action, Edit, ProductionId, StateId, Tables, Then};
use crate::fast::{Entry, FallBack, List, Machine, Outcome};
use crate::plan::Token;

/// Matches `entry`. `drive` parses on from a state, and gives `None` unless it accepts.
///
/// Each symbol that `drive` pushes may stand for as many as `states` states.
#[inline(always)]
pub fn run<const BUILD: bool>(
    tables: &Tables,
    m: &mut Machine,
    entry: Entry,
    states: usize,
    mut drive: impl FnMut(&mut Machine, &mut Stack<BUILD>, StateId) -> Option<()>,
) -> Outcome {
    let mut stack = Stack::new(m, states);
    let start = match entry {
        Entry::Whole(rule) | Entry::Prefix(rule) => tables.start(rule),
        Entry::List(List::Symbol { top, below }) => stack.resume_list(m, top, below),
        Entry::List(List::Repetition(..)) => None,
    };
    let mut state = start.ok_or_else(|| m.give_up(FallBack::Unsupported, 0))?;
    let mut may_end_early = matches!(entry, Entry::Prefix(_));
    while drive(m, &mut stack, state).is_none() {
        let stuck = stack.take_stuck(tables, m).filter(|_| may_end_early);
        // No token is shifted unless it fits, so this is as far as the rule can go.
        (state, may_end_early) = (stuck.ok_or(m.last_end())?, false);
        m.end_input();
    }
    Ok(m.last_end())
}

/// [`drive_by_tables`] for a rule that generated code has no states for.
pub fn drive_from_any_rule<const BUILD: bool>(
    tables: &Tables,
    m: &mut Machine,
    entry: Entry,
    next: fn(&mut Machine) -> Token,
) -> Outcome {
    run::<BUILD>(tables, m, entry, 1, |m, stack, state| {
        drive_by_tables(tables, m, stack, state, next)
    })
}

/// Parses on from `state` with the tokens that `next` lexes.
#[inline(always)]
pub fn drive_by_tables<const BUILD: bool>(
    tables: &Tables,
    m: &mut Machine,
    stack: &mut Stack<BUILD>,
    state: StateId,
    next: impl FnMut(&mut Machine) -> Token,
) -> Option<()> {
    drive_guided(tables, m, stack, state, &mut Unguided(next))
}

/// Gives a fast parse its tokens, and its way through conflicts.
pub(crate) trait Guide {
    fn next(&mut self, m: &mut Machine) -> Token;

    /// The action to take in `state`, which has several for `token`.
    fn choose(
        &mut self,
        _m: &mut Machine,
        _stack: &[Symbol],
        _state: StateId,
        _token: Token,
    ) -> Option<Action> {
        None
    }
}

struct Unguided<F>(F);

impl<F: FnMut(&mut Machine) -> Token> Guide for Unguided<F> {
    #[inline(always)]
    fn next(&mut self, m: &mut Machine) -> Token {
        (self.0)(m)
    }
}

/// Parses on from `state` as `guide` says.
#[inline(always)]
pub(crate) fn drive_guided<const BUILD: bool>(
    tables: &Tables,
    m: &mut Machine,
    stack: &mut Stack<BUILD>,
    mut state: StateId,
    guide: &mut impl Guide,
) -> Option<()> {
    let has_contextual = !m.contextual_tokens().is_empty();
    loop {
        let mut token = guide.next(m);
        if has_contextual {
            token = stack.with_contextual(tables, m, state, token)?;
        }
        let mut is_taken = false;
        while !is_taken {
            let mut action = tables.action(state, token.kind);
            if let Action::Conflict(_) = action {
                action = guide.choose(m, stack.symbols(), state, token).unwrap_or(action);
            }
            let mut top = stack.begin(m, state, token);
            let mut production = match action {
                Action::Shift(target) => {
                    is_taken = true;
                    let reached = &tables.states[target.index()];
                    stack.take(m, token, reached.leaf);
                    match reached.then {
                        Then::Return if !tables.ranges.is_empty() => continue,
                        Then::Return => {
                            stack.end_turn(m, state)?;
                            continue;
                        }
                        Then::Reduce(production) => production,
                        Then::Look | Then::Pass(..) => {
                            state = target;
                            push(tables, m, stack, top, state)?;
                            continue;
                        }
                    }
                }
                Action::Reduce(production) => {
                    if tables.production(production).length > 0 {
                        top = stack.pop(1)?;
                    }
                    production
                }
                Action::Become(other) => {
                    state = other;
                    continue;
                }
                Action::Accept => return Some(()),
                Action::Error | Action::Conflict(_) => return stack.stuck(state),
            };
            // The last symbol of the production is in `top`, and not on the stack.
            let repeats = loop {
                stack.spend(m)?;
                let made = tables.production(production);
                if BUILD && made.edits.0 != made.edits.1 {
                    stack.push(top)?;
                    for &edit in &tables.edits[made.edits.range()] {
                        stack.edit(m, tables, production, edit)?;
                    }
                    stack.pop(1)?;
                }
                if made.length > 1 {
                    top = stack.pop(made.length as usize - 1)?;
                }
                if let Some(tag) = made.node {
                    stack.close(m, tag, top);
                }
                state = tables.goto(top.below, made.nonterminal);
                while let Then::Pass(parent, set) = tables.states[state.index()].then
                    && !(is_taken || made.repeats)
                    && tables.is_in(set, token.kind)
                {
                    state = pass_up(tables, m, stack, top, parent)?;
                }
                match tables.states[state.index()].then {
                    Then::Reduce(next) => production = next,
                    _ => break made.repeats,
                }
            };
            push(tables, m, stack, top, state)?;
            if repeats {
                stack.end_turn(m, state)?;
            }
        }
    }
}

/// Makes `top` all of a `production`, as [`Then::Pass`] says, and gives the state that this leads to.
#[inline(always)]
fn pass_up<const BUILD: bool>(
    tables: &Tables,
    m: &mut Machine,
    stack: &mut Stack<BUILD>,
    top: Symbol,
    production: ProductionId,
) -> Option<StateId> {
    stack.spend(m)?;
    let made = tables.production(production);
    if made.edits.0 != made.edits.1
        && let Edit::Label(_, _, label) = tables.edits[made.edits.0 as usize]
    {
        m.label_last::<BUILD>(label);
    }
    if let Some(tag) = made.node {
        stack.close(m, tag, top);
    }
    Some(tables.goto(top.below, made.nonterminal))
}

/// Pushes the symbol that leads to `state`, and closes the groups that end with it.
#[inline(always)]
fn push<const BUILD: bool>(
    tables: &Tables,
    m: &mut Machine,
    stack: &mut Stack<BUILD>,
    top: Symbol,
    state: StateId,
) -> Option<()> {
    stack.push(top)?;
    let groups = tables.states[state.index()].groups;
    if BUILD && groups.0 != groups.1 {
        for &(symbols, tag) in &tables.groups[groups.range()] {
            stack.close(m, tag, stack.peek(symbols as usize)?);
        }
    }
    Some(())
}
