//! Guides the fast path of `lr` through conflicts, and remembers what each forecast has found.
//!
//! A *forecast* runs all stacks ahead from a conflict until one is left. The actions that this one took
//! at its conflicts are the fast path's to take. They depend only on the kinds of the tokens that were
//! read and on the symbols that were popped. So they are kept in a decision tree, whose nodes each ask
//! for one more of either.

mod loops;
mod open;
mod rivals;
mod stacks;

use crate::engines::lr::cache::{self, Cache, scatter};
use crate::engines::lr::{
    self, Choice, Conflict, ConflictId, Decision, Guide, Slice, Symbol, Tables, Tokens, Unknown,
};
use crate::fast::{Ahead, Entry, FallBack, Machine, Outcome, QuickTokens};
use crate::plan::{ModeId, Token};
use crate::system::pool::Pool;
use alloc::vec::Vec;
use core::mem;
use open::OpenStacks;
use stacks::{Stacks, Trunk, Work};

/// The most questions of a forecast that is remembered. A longer one would hardly come again.
const MAX_QUESTIONS: usize = 256;
/// The most nodes, and the most choices, that are kept. They then take 9 MB.
const MAX_NODES: usize = (1 << 17) - (1 << 10);

/// How many tokens the open stacks may outlast all real ones but the winner.
const MAX_TOKENS_OPEN: usize = 8;

/// What a parse with forecasts leaves to the next one.
#[derive(Default)]
pub struct ForecastMemory {
    parser: lr::Memory,
    own: Forecasts,
}

#[derive(Default)]
struct Forecasts {
    /// The decision trees. See [`root`] and [`Answer::key`] for the keys.
    nodes: Cache<Branch>,
    /// What the leaves point into.
    choices: Vec<Choice>,

    /// The way through the decision tree that the last forecast has taken.
    path: Vec<(Question, Answer)>,
    work: Work,
}

/// A node, under the key that leads to it.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Branch(u64, Node);

/// What a key grows by from one slot to the next.
const SLOT: u64 = size_of::<Branch>() as u64;

impl cache::Entry for Branch {
    const NONE: Self = Self(cache::VACANT, Node::Leaf(Slice(0, 0)));

    #[inline(always)]
    fn key(&self) -> u64 {
        self.0
    }
}

#[derive(Clone, Copy)]
enum Node {
    /// What it asks for, and what the keys of its children start from.
    Inner(Question, Parent),
    /// The actions to take at the next conflicts, in order.
    Leaf(Slice),
    /// What to do depends on what lies under the stack.
    Undecided,
}

#[derive(Clone, Copy)]
enum Question {
    /// One more token.
    Token,
    /// One more symbol from the stack.
    Symbol,
}

/// A token's kind or the state under a symbol, and whether that token or symbol is empty.
#[derive(Clone, Copy)]
struct Answer(u32);

impl Answer {
    #[inline(always)]
    fn token(token: Token) -> Self {
        Self(u32::from(token.kind.0) << 1 | u32::from(token.span.is_empty()))
    }

    /// There is no further symbol.
    const BOTTOM: Self = Self(1 << (Tables::ID_BITS + 1));

    /// For the symbol at `index`, which is not the top one.
    #[inline(always)]
    fn symbol(stack: &[Symbol], index: usize) -> Self {
        let Some([symbol, above, ..]) = stack.get(index..) else { return Self::BOTTOM };
        Self(symbol.below.0 << 1 | u32::from(symbol.end_before == above.end_before))
    }

    /// The key of the node that it leads to from `parent`.
    #[inline(always)]
    fn key(self, parent: Parent) -> u64 {
        parent.0 + u64::from(self.0) * SLOT
    }
}

/// The part of a key that stands for the node above.
#[derive(Clone, Copy)]
struct Parent(u64);

impl Parent {
    fn numbered(number: u32) -> Self {
        Self(u64::from(number) << u32::BITS | (scatter(number) * SLOT))
    }

    /// What stands above the roots of a conflict, which are at most four.
    #[inline(always)]
    fn of_roots(conflict: ConflictId) -> Self {
        Self(u64::from(!conflict.0) << u32::BITS | (u64::from(conflict.0 * 5) * SLOT))
    }
}

/// The key of the root for `conflict` before `token`, where the last token ended at `end`.
#[inline(always)]
fn root(conflict: ConflictId, token: Token, stack: &[Symbol], end: u32) -> u64 {
    let is_top_empty = stack.last().is_some_and(|top| top.end_before == end);
    let answer = u32::from(is_top_empty) << 1 | u32::from(token.span.is_empty());
    Answer(answer).key(Parent::of_roots(conflict))
}

/// Matches `entry` as `lr`'s fast path does, with the tokens that `next` lexes. No rule of `tables`
/// derives itself.
#[inline(always)]
pub fn run_with_forecast<'q, const BUILD: bool>(
    tables: &Tables,
    pool: &Pool<ForecastMemory>,
    m: &mut Machine,
    entry: Entry,
    quick: impl Fn(ModeId) -> Option<&'q QuickTokens>,
    next: impl FnMut(&mut Machine) -> Token,
) -> Outcome {
    // A forecast cannot tell where a prefix ends, nor lex ahead where the stack decides the tokens.
    let may_forecast = !matches!(entry, Entry::Prefix(_)) && m.contextual_tokens().is_empty();
    let mut memory = pool.lend();
    let ForecastMemory { parser, own } = &mut *memory;
    let mut guide = Forecaster { tables, may_forecast, own, pending: Slice(0, 0) };
    lr::run_guided::<BUILD>(tables, parser, m, entry, quick, next, &mut guide)
}

struct Forecaster<'a> {
    tables: &'a Tables,
    may_forecast: bool,
    own: &'a mut Forecasts,
    /// The choices that the fast path has yet to take.
    pending: Slice,
}

impl Guide for Forecaster<'_> {
    #[inline(always)]
    fn recall(
        &mut self,
        id: ConflictId,
        stack: &[Symbol],
        end: u32,
        next: Token,
        later: &[Ahead],
    ) -> Result<Decision, Unknown> {
        let mut reached = 0;
        if !self.is_ahead() {
            let (mut later, nodes) = (later.iter(), self.own.nodes.known());
            self.may_forecast.then_some(()).ok_or(Unknown::Decision)?;
            let mut key = root(id, next, stack, end);
            let mut covered = stack.len().wrapping_sub(1);
            self.pending = loop {
                key = match nodes.find(key).ok_or(Unknown::Decision)?.1 {
                    Node::Leaf(choices) => break choices,
                    Node::Undecided => return Err(Unknown::Stack),
                    Node::Inner(Question::Token, parent) => {
                        let ahead = later.next().ok_or(Unknown::Token)?;
                        reached = ahead.reach();
                        Answer::token(ahead.token).key(parent)
                    }
                    Node::Inner(Question::Symbol, parent) => {
                        covered = covered.wrapping_sub(1);
                        Answer::symbol(stack, covered).key(parent)
                    }
                };
            };
        }
        Ok(Decision { choice: self.next_choice().ok_or(Unknown::Decision)?, reached })
    }

    fn decide(
        &mut self,
        m: &mut Machine,
        stack: &[Symbol],
        tokens: &mut Tokens,
        conflict: &Conflict,
    ) -> Result<Decision, Unknown> {
        self.may_forecast.then_some(()).ok_or(Unknown::Decision)?;
        match self.own.forecast(self.tables, m, tokens, stack, conflict) {
            Ok(Node::Leaf(choices)) => self.pending = choices,
            Ok(_) => return Err(Unknown::Stack),
            Err(reason) => {
                m.give_up(reason, 0);
                return Err(Unknown::Decision);
            }
        }
        // The forecast has told the machine of each token that it read.
        Ok(Decision { choice: self.next_choice().ok_or(Unknown::Decision)?, reached: 0 })
    }

    #[inline(always)]
    fn is_ahead(&self) -> bool {
        self.pending.0 < self.pending.1
    }

    fn forget(&mut self) {
        self.own.nodes = Cache::default();
    }
}

impl Forecaster<'_> {
    #[inline(always)]
    fn next_choice(&mut self) -> Option<Choice> {
        self.pending.0 += 1;
        self.own.choices.get(self.pending.0 as usize - 1).copied()
    }
}

impl Forecasts {
    /// Runs all stacks from `conflict`, and gives the last node of the way that it remembers.
    #[inline(never)]
    fn forecast(
        &mut self,
        tables: &Tables,
        m: &mut Machine,
        tokens: &mut Tokens,
        stack: &[Symbol],
        conflict: &Conflict,
    ) -> Result<Node, FallBack> {
        let end = m.last_end() as u32;
        let (empties, state, mut token) = (&conflict.empties(), conflict.state, conflict.token);
        let trunk = Trunk { stack, empties };
        let mut stacks = Stacks::new(tables, trunk, state, end, mem::take(&mut self.work));
        let (mut read, mut covered) = (0, stack.len() - 1);
        self.path.clear();
        let (mut open, mut has_escaped) = (OpenStacks::default(), false);
        let mut next_token = |path: &mut Vec<_>| {
            read += 1;
            let token = tokens.peek(m, read);
            path.extend(
                (path.len() <= MAX_QUESTIONS).then(|| (Question::Token, Answer::token(token))),
            );
            token
        };
        // Whether the choices are known.
        let outcome = loop {
            let outcome = stacks.advance(token);
            while covered > stacks.covered() {
                covered -= 1;
                self.path.push((Question::Symbol, Answer::symbol(stack, covered)));
            }
            let escaped = &stacks.work.escaped;
            if !escaped.is_empty() && !mem::replace(&mut has_escaped, true) {
                self.path.push((Question::Symbol, Answer::BOTTOM));
            }
            let has_failed = has_escaped
                && (open.advance(tables, escaped, token.kind).is_err() || outcome.is_err());
            match outcome {
                _ if has_failed => break Ok(false),
                Ok(false) => token = next_token(&mut self.path),
                outcome => break outcome,
            }
        };
        self.work = stacks.into_work();
        let mut is_decided = outcome?;
        for _ in 0..MAX_TOKENS_OPEN {
            if is_decided && !open.is_empty() {
                is_decided = open.advance(tables, &[], next_token(&mut self.path).kind).is_ok();
            }
        }
        if self.nodes.len().max(self.choices.len()) > MAX_NODES {
            (self.nodes, self.choices) = Default::default();
        }
        let mut last = Node::Undecided;
        if is_decided && open.is_empty() {
            let first = self.choices.len() as u32;
            self.choices.extend(self.work.choices.iter().rev());
            last = Node::Leaf(Slice(first, self.choices.len() as u32));
        }
        if self.path.len() <= MAX_QUESTIONS {
            self.remember(root(conflict.id, conflict.token, stack, end), last);
        }
        Ok(last)
    }

    /// Adds the way from the root at `key` along `path` to `last`.
    fn remember(&mut self, mut key: u64, last: Node) {
        for &(question, answer) in &self.path {
            let mut parent = Parent::numbered(self.nodes.len() as u32);
            match self.nodes.known().find(key) {
                Some(&Branch(_, Node::Inner(_, known))) => parent = known,
                _ => self.nodes.insert(Branch(key, Node::Inner(question, parent))),
            }
            key = answer.key(parent);
        }
        self.nodes.insert(Branch(key, last));
    }
}
