//! Parses by the tables, a transition at a time.

use super::actions::own_node;
use super::shifts::Pause;
use super::stack::{Stack, Symbol};
use super::tokens::Tokens;
use super::transitions::{Choice, ConflictId, Exit, Key, Transition, Transitions, UNREAD};
use crate::Span;
use crate::engines::lr::{StateId, Tables};
use crate::fast::{Ahead, Entry, Machine, Outcome, QuickTokens};
use crate::plan::{ModeId, NameId, Token};
use crate::system::appender::Appender;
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
    tokens: Vec<Ahead>,
}

/// Matches `entry` with the tokens that `next` lexes. It stops at a conflict.
#[inline(always)]
pub fn run_by_tables<'q, const BUILD: bool>(
    tables: &Tables,
    pool: &Pool<Memory>,
    m: &mut Machine,
    entry: Entry,
    quick: impl Fn(ModeId) -> Option<&'q QuickTokens>,
    next: impl FnMut(&mut Machine) -> Token,
) -> Outcome {
    run_guided::<BUILD>(tables, &mut pool.lend(), m, entry, quick, next, &mut Unguided)
}

/// Gives a parse its way through conflicts.
pub(crate) trait Guide {
    /// The action to take at a conflict, if it is known already. `stack` ends at the offset `end`, and
    /// `later` holds some of the tokens after `next`.
    fn recall(
        &mut self,
        _id: ConflictId,
        _stack: &[Symbol],
        _end: u32,
        _next: Token,
        _later: &[Ahead],
    ) -> Result<Decision, Unknown> {
        Err(Unknown::Decision)
    }

    /// Works out the action to take at `conflict`.
    fn decide(
        &mut self,
        _m: &mut Machine,
        _stack: &[Symbol],
        _tokens: &mut Tokens,
        _conflict: &Conflict,
    ) -> Result<Decision, Unknown> {
        Err(Unknown::Decision)
    }

    /// Whether it has settled conflicts that are still to come.
    fn is_ahead(&self) -> bool {
        false
    }

    /// Forgets all that it knows by [`Conflict::id`].
    fn forget(&mut self) {}
}

/// The action to take at a conflict, and what it depends on.
pub(crate) struct Decision {
    pub choice: Choice,

    /// How far the lexer has read for the tokens that it depends on.
    pub reached: u32,
}

/// What a guide lacks to give the action at a conflict.
pub(crate) enum Unknown {
    /// The token after those that are ready.
    Token,
    /// A decision, which has yet to be worked out or cannot be.
    Decision,
    /// The symbols under those that it was shown.
    Stack,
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

struct Unguided;

impl Guide for Unguided {}

/// Matches `entry` as `guide` says.
#[inline(always)]
pub(crate) fn run_guided<'q, const BUILD: bool>(
    tables: &Tables,
    memory: &mut Memory,
    m: &mut Machine,
    entry: Entry,
    quick: impl Fn(ModeId) -> Option<&'q QuickTokens>,
    mut next: impl FnMut(&mut Machine) -> Token,
    guide: &mut impl Guide,
) -> Outcome {
    let mut lex = |m: &mut Machine, batch: &mut [Ahead]| m.fill_ahead(batch, &quick, &mut next);
    let mut tokens = Tokens::new(m, entry, &mut lex, &mut memory.tokens);
    let mut stack = Stack::<BUILD>::new(m, 1, mem::take(&mut memory.symbols));
    let outcome = super::run_on(tables, m, entry, &mut stack, |m, stack, state| {
        drive(tables, &mut memory.transitions, m, stack, state, &mut tokens, guide)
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
    tokens: &mut Tokens,
    guide: &mut impl Guide,
) -> Option<()> {
    // Which token is next then depends on the stack, after the reductions that need no token.
    let reads_late = !m.contextual_tokens().is_empty();
    let unread = Token { kind: UNREAD, span: Default::default() };
    if stack.symbols().is_empty() {
        // Every transition needs a symbol on top, so one stands for the bottom of the stack.
        stack.push(stack.begin(m, state, unread))?;
    }
    let mut pause = Pause::NoToken(Key::settled(state).on(stack.peek(1)?.below));
    loop {
        let key = match pause {
            Pause::NoToken(next) => {
                // A list of empty tokens, which each end a batch, would have no end.
                stack.spend(m)?;
                if reads_late {
                    tokens.set(m, Token { span: Span::new(0, m.token_end() as u32), ..unread });
                }
                next.before(if reads_late { UNREAD } else { tokens.refill(m).kind })
            }
            Pause::Before(key) => key,
            Pause::NoRoom(transition) => {
                stack.make_room(m)?;
                pause =
                    stack.shift_and_reduce(m, transitions.known(), transition, tokens, guide)?;
                continue;
            }
            Pause::Exit(transition) => match transition.exit {
                Exit::Conflict(state, id) => {
                    let conflict = Conflict { id, transition, state, token: tokens.next() };
                    Key::choice(id, choose(m, stack, tokens, conflict, guide)?)
                }
                Exit::Accept => return Some(()),
                _ => act(tables, m, stack, transition, tokens)?,
            },
        };
        let Some(transition) = transitions.known().find(key.0) else {
            add(tables, transitions, key, guide);
            pause = Pause::Before(key);
            continue;
        };
        if !transition.is_just_exit() {
            enter(m, stack, transition, guide)?;
        }
        pause = stack.shift_and_reduce(m, transitions.known(), transition, tokens, guide)?;
    }
}

/// The action to take at `conflict`, where that may need more tokens or a new decision.
#[inline(never)]
fn choose<const BUILD: bool>(
    m: &mut Machine,
    stack: &mut Stack<BUILD>,
    tokens: &mut Tokens,
    conflict: Conflict,
    guide: &mut impl Guide,
) -> Option<Choice> {
    let Decision { choice, reached } = loop {
        let (end, later) = (m.last_end() as u32, &tokens.ready()[1..]);
        let shown = stack.lists.innermost_and_above(&stack.symbols);
        let known = shown
            .ok_or(Unknown::Stack)
            .and_then(|shown| guide.recall(conflict.id, shown, end, conflict.token, later));
        let known = match (known, shown) {
            (Err(Unknown::Decision), Some(shown)) => guide.decide(m, shown, tokens, &conflict),
            (known, _) => known,
        };
        match known {
            Ok(decision) => break decision,
            Err(Unknown::Token) => tokens.extend(m),
            Err(Unknown::Stack) if stack.lists.interrupt_innermost(m) => {}
            Err(_) => return stack.stuck(conflict.state),
        }
    };
    m.reach(reached as usize);
    Some(choice)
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

/// Takes `transition` up to its exit.
#[inline(always)]
fn enter<const BUILD: bool>(
    m: &mut Machine,
    stack: &mut Stack<BUILD>,
    transition: &Transition,
    guide: &impl Guide,
) -> Option<()> {
    let prelude = transition.prelude();
    if let Some(state) = prelude.turn {
        stack.end_guided_turn(m, state, guide.is_ahead())?;
    }
    if BUILD && let Some(label) = prelude.mend {
        let top = stack.peek(1)?;
        m.tree.align(top.first, top.start.min(m.last_end() as u32));
        if label != NameId::NONE {
            m.tree.label_last(label);
        }
    }
    if BUILD && transition.wraps() > 0 {
        stack.make_room_for_records(m);
        let (top, end) = (stack.peek(1)?, m.last_end() as u32);
        let tags = (transition.wraps(), |index| transition.wrap(index));
        Appender::new(&mut m.tree.records).close_all(tags, top.first, top.start, end)?;
    }
    Some(())
}

/// Takes an exit that seldom is needed, and gives the next key.
#[inline(never)]
fn act<const BUILD: bool>(
    tables: &Tables,
    m: &mut Machine,
    stack: &mut Stack<BUILD>,
    transition: &Transition,
    tokens: &mut Tokens,
) -> Option<Key> {
    let mut token = tokens.next();
    let empty = stack.begin(m, StateId(0), token);
    stack.spend(m)?;
    transition.empties().try_for_each(|below| stack.push(Symbol { below, ..empty }))?;
    match transition.exit {
        Exit::Reduce(id, below) => {
            let production = tables.production(id);
            for &edit in &tables.edits[production.edits.range()] {
                stack.edit(m, tables, id, edit)?;
            }
            match production.length.checked_sub(1) {
                Some(count) => _ = stack.join(count as usize)?,
                None => stack.push(Symbol { below, ..empty })?,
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
            let next = tokens.refill(m);
            token = stack.with_contextual(tables, m, state, next)?;
            tokens.set(m, token);
        }
        Exit::Stuck(state) => return stack.stuck(state),
        _ => {}
    }
    Some(transition.next.on(stack.peek(1)?.below).before(token.kind))
}
