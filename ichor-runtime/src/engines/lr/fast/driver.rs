//! Parses by the tables, a transition at a time.

use super::stack::{Stack, Symbol};
use super::transitions::{
    ConflictId, Exit, Key, Prelude, Transition, Transitions, UNREAD, own_node,
};
use crate::engines::lr::{Action, StateId, Tables};
use crate::fast::{Entry, Machine, Outcome};
use crate::plan::{NameId, Token};
use crate::system::pool::Pool;
use alloc::vec::Vec;
use core::mem;

/// The most symbols whose memory is kept for the next parse.
const MAX_KEPT_SYMBOLS: usize = 1 << 10;

/// What a parse by the tables leaves to the next one.
#[derive(Default)]
pub struct Memory {
    transitions: Transitions,
    symbols: Vec<Symbol>,
}

/// Matches `entry` with the tokens that `next` lexes. It stops at a conflict.
#[inline(always)]
pub fn run_by_tables<const BUILD: bool>(
    tables: &Tables,
    pool: &Pool<Memory>,
    m: &mut Machine,
    entry: Entry,
    next: impl FnMut(&mut Machine) -> Token,
) -> Outcome {
    run_guided::<BUILD>(tables, &mut pool.lend(), m, entry, &mut Unguided(next))
}

/// Gives a parse its tokens, and its way through conflicts.
pub(crate) trait Guide {
    fn next(&mut self, m: &mut Machine) -> Token;

    /// The action to take at `conflict`.
    fn choose<const BUILD: bool>(
        &mut self,
        _m: &mut Machine,
        _stack: &mut Stack<BUILD>,
        _conflict: Conflict,
    ) -> Option<Action> {
        None
    }

    /// Whether it has settled conflicts that are still to come.
    fn is_ahead(&self) -> bool {
        false
    }

    /// Forgets all that it knows by [`Conflict::id`].
    fn forget(&mut self) {}
}

/// A state with several actions for the next token.
pub(crate) struct Conflict<'a> {
    /// Stands for the state, the token's kind, the empty symbols, and the state under the top symbol.
    pub id: ConflictId,
    transition: &'a Transition,
    pub state: StateId,
    pub token: Token,
}

impl Conflict<'_> {
    /// The state under each empty symbol that would be on the stack by now.
    pub fn empties(&self) -> Vec<StateId> {
        self.transition.empties().collect()
    }
}

struct Unguided<F>(F);

impl<F: FnMut(&mut Machine) -> Token> Guide for Unguided<F> {
    #[inline(always)]
    fn next(&mut self, m: &mut Machine) -> Token {
        (self.0)(m)
    }
}

/// Matches `entry` as `guide` says.
#[inline(always)]
pub(crate) fn run_guided<const BUILD: bool>(
    tables: &Tables,
    memory: &mut Memory,
    m: &mut Machine,
    entry: Entry,
    guide: &mut impl Guide,
) -> Outcome {
    let mut stack = Stack::<BUILD>::new(m, 1, mem::take(&mut memory.symbols));
    let outcome = super::run_on(tables, m, entry, &mut stack, |m, stack, state| {
        drive(tables, &mut memory.transitions, m, stack, state, guide)
    });
    memory.symbols = stack.into_memory();
    memory.symbols.shrink_to(MAX_KEPT_SYMBOLS);
    outcome
}

/// Parses on from `state`, and gives `None` unless it accepts.
#[inline(always)]
fn drive<const BUILD: bool>(
    tables: &Tables,
    transitions: &mut Transitions,
    m: &mut Machine,
    stack: &mut Stack<BUILD>,
    state: StateId,
    guide: &mut impl Guide,
) -> Option<()> {
    // Which token is next then depends on the stack, after the reductions that need no token.
    let reads_late = !m.contextual_tokens().is_empty();
    let unread = Token { kind: UNREAD, span: Default::default() };
    if stack.symbols().is_empty() {
        // Every transition needs a symbol on top, so one stands for the bottom of the stack.
        stack.push(stack.begin(m, state, unread))?;
    }
    let mut next = Key::settled(state).on(stack.peek(1)?.below);
    loop {
        let mut token = if reads_late { unread } else { guide.next(m) };
        let mut key = next.before(token.kind);
        let leaf = loop {
            let Some(transition) = transitions.find(key) else {
                add(tables, transitions, key, guide);
                continue;
            };
            if let Some(prelude) = transition.prelude() {
                begin(m, stack, prelude, guide)?;
            }
            if BUILD && transition.wraps().len() > 0 {
                let top = stack.peek(1)?;
                m.tree.close_all(transition.wraps(), top.first, top.start, m.last_end() as u32);
            }
            next = transition.next;
            let empties = transition.empties();
            if let Exit::Shift(state, leaf) = transition.exit {
                stack.push_empties(m, empties, token)?;
                stack.push(stack.begin(m, state, token))?;
                break leaf;
            }
            if let Exit::Pop(count, node) = transition.exit {
                let top = stack.join(count as usize)?;
                if let Some(tag) = node.get() {
                    stack.close(m, tag, top);
                }
                key = next.on(top.below).before(token.kind);
                continue;
            }
            core::hint::cold_path();
            match transition.exit {
                Exit::Absorb(leaf) => break leaf,
                Exit::Begin(state) => {
                    stack.push_empties(m, empties, token)?;
                    stack.push(stack.begin(m, state, token))?;
                    stack.spend(m)?;
                }
                Exit::Conflict(state, id) => {
                    let conflict = Conflict { id, transition, state, token };
                    let action = guide.choose(m, stack, conflict).or_else(|| stack.stuck(state))?;
                    key = Key::choice(id, action);
                    continue;
                }
                Exit::Accept => return Some(()),
                Exit::Stay => stack.spend(m)?,
                rare => {
                    stack.push_empties(m, empties, token)?;
                    token = act(tables, m, stack, rare, token, guide)?;
                    next = next.on(stack.peek(1)?.below);
                }
            }
            key = next.before(token.kind);
        };
        if token.span.start == token.span.end {
            // A list of empty tokens would have no end.
            core::hint::cold_path();
            stack.spend(m)?;
        }
        stack.take(m, token, leaf.get());
    }
}

#[cold]
#[inline(never)]
fn add(tables: &Tables, transitions: &mut Transitions, key: Key, guide: &mut impl Guide) {
    if transitions.is_full(key) {
        *transitions = Transitions::default();
        guide.forget();
    }
    transitions.add(tables, key);
}

#[inline(always)]
fn begin<const BUILD: bool>(
    m: &mut Machine,
    stack: &mut Stack<BUILD>,
    prelude: Prelude,
    guide: &impl Guide,
) -> Option<()> {
    if let Some(state) = prelude.turn.filter(|_| !guide.is_ahead()) {
        stack.end_turn(m, state)?;
    }
    if BUILD && let Some(label) = prelude.mend {
        let top = stack.peek(1)?;
        m.tree.align(top.first, top.start.min(m.last_end() as u32));
        if label != NameId::NONE {
            m.tree.label_last(label);
        }
    }
    Some(())
}

/// Takes an exit that seldom is needed, and gives the next token.
#[inline(never)]
fn act<const BUILD: bool>(
    tables: &Tables,
    m: &mut Machine,
    stack: &mut Stack<BUILD>,
    rare: Exit,
    mut token: Token,
    guide: &mut impl Guide,
) -> Option<Token> {
    stack.spend(m)?;
    match rare {
        Exit::Reduce(id, state) => {
            let (production, empty) = (tables.production(id), stack.begin(m, state, token));
            for &edit in &tables.edits[production.edits.range()] {
                stack.edit(m, tables, id, edit)?;
            }
            match production.length.checked_sub(1) {
                Some(count) => _ = stack.join(count as usize)?,
                None => stack.push(empty)?,
            }
            if let Some(tag) = own_node(production) {
                stack.close(m, tag, stack.peek(1)?);
            }
        }
        Exit::Groups(state) => {
            for &(symbols, tag) in &tables.groups[tables.states[state.index()].groups.range()] {
                stack.close(m, tag, stack.peek(symbols as usize)?);
            }
        }
        Exit::Read(state) => {
            let next = guide.next(m);
            token = stack.with_contextual(tables, m, state, next)?;
        }
        Exit::Stuck(state) => return stack.stuck(state),
        _ => {}
    }
    Some(token)
}
