//! The fast path of `lr`, and of `glr` up to its first conflict. It builds the tree as it goes.

mod characters;
mod reshape;
mod stack;

pub use characters::Characters;
pub use stack::{Entry, Stack};

use super::{Action, StateId, Tables, Then};
use crate::fast::TokenSource;
use crate::plan::RuleId;

/// Matches all of `tokens` with `rule` by the tables, or gives up.
#[inline(always)]
pub fn run<const BUILD: bool>(
    tables: &Tables,
    mut tokens: impl TokenSource,
    rule: RuleId,
    mut stack: Stack<BUILD>,
) -> Option<()> {
    let mut state = tables.start(rule)?;
    loop {
        let token = tokens.next_token();
        let mut is_taken = false;
        while !is_taken {
            let mut top = stack.begin(state, token);
            let mut production = match tables.action(state, token.kind) {
                Action::Shift(target) => {
                    is_taken = true;
                    let reached = &tables.states[target.index()];
                    stack.take(token, reached.leaf);
                    match reached.then {
                        Then::Return => continue,
                        Then::Reduce(production) => production,
                        Then::Look => {
                            state = target;
                            push(tables, &mut stack, top, state)?;
                            continue;
                        }
                    }
                }
                Action::Reduce(production) => {
                    if tables.production(production).length > 0 {
                        top = stack.peek(1);
                        stack.pop(1);
                    }
                    production
                }
                Action::Become(other) => {
                    state = other;
                    continue;
                }
                Action::Accept => return Some(()),
                Action::Error | Action::Conflict(_) => return None,
            };
            // The last symbol of the production is in `top`, and not on the stack.
            loop {
                stack.spend()?;
                let made = tables.production(production);
                if BUILD && made.edits.0 != made.edits.1 {
                    stack.push(top)?;
                    for &edit in &tables.edits[made.edits.range()] {
                        stack.edit(tables, production, edit)?;
                    }
                    stack.pop(1);
                }
                if made.length > 1 {
                    top = stack.peek(made.length as usize - 1);
                    stack.pop(made.length as usize - 1);
                }
                if let Some(tag) = made.node {
                    stack.close(tag, top);
                }
                state = tables.goto(top.below, made.nonterminal);
                match tables.states[state.index()].then {
                    Then::Reduce(next) => production = next,
                    _ => break,
                }
            }
            push(tables, &mut stack, top, state)?;
        }
    }
}

/// Pushes the symbol that leads to `state`, and closes the groups that end with it.
#[inline(always)]
fn push<const BUILD: bool>(
    tables: &Tables,
    stack: &mut Stack<BUILD>,
    top: Entry,
    state: StateId,
) -> Option<()> {
    stack.push(top)?;
    let groups = tables.states[state.index()].groups;
    if BUILD && groups.0 != groups.1 {
        for &(symbols, tag) in &tables.groups[groups.range()] {
            stack.close(tag, stack.peek(symbols as usize));
        }
    }
    Some(())
}
