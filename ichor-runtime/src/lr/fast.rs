//! The fast path of `lr`, and of `glr` up to its first conflict. It builds the tree as it goes.

use super::{Action, Edit, Production, ProductionId, StateId, Step, Tables, Then};
use crate::fast::{Mark, TokenSource, TreeBuilder};
use crate::plan::{NameId, RuleId, Token, TokenKind};
use crate::{Options, Span};
use alloc::vec::Vec;

/// The reductions that each token pays for, and those that come free. They end loops in tables.
const FUEL_PER_TOKEN: i64 = 64;
const SPARE_FUEL: i64 = 1 << 14;
/// How many records may be moved for the price of a reduction.
const MOVES_PER_REDUCTION: usize = 4;

/// A symbol on the stack.
#[derive(Clone, Copy)]
struct Entry {
    /// The state under it.
    below: StateId,
    /// Where its records begin.
    first: Mark,
    /// The start of the token that was next when it began.
    start: u32,
    /// The end of the token before that.
    end_before: u32,
}

/// Matches all of `tokens` with `rule`, or gives up. If `BUILD`, it adds the tree to `tree`.
#[inline(always)]
pub fn run<const BUILD: bool>(
    tables: &Tables,
    mut tokens: impl TokenSource,
    rule: RuleId,
    options: &Options,
    tree: &mut TreeBuilder,
) -> bool {
    let Some(mut state) = tables.start(rule) else { return false };
    let mut stack: Vec<Entry> = Vec::with_capacity(32);
    let mut fuel = SPARE_FUEL;
    let max_depth = options.max_depth as usize;
    // The end of the last token that was taken.
    let mut end = 0;
    loop {
        let token = tokens.next_token();
        fuel += FUEL_PER_TOKEN;
        let mut is_taken = false;
        while !is_taken {
            if stack.len() >= max_depth {
                return false;
            }
            let mut top = Entry {
                below: state,
                first: tree.mark(),
                start: token.span.start,
                end_before: end,
            };
            let mut production = match tables.action(state, token.kind) {
                Action::Shift(target) => {
                    (is_taken, end) = (true, token.span.end);
                    let target_state = &tables.states[target.index()];
                    if BUILD && let Some(tag) = target_state.leaf {
                        tree.leaf(tag, token.span.start, end);
                    }
                    match target_state.then {
                        Then::Return => continue,
                        Then::Reduce(production) => production,
                        Then::Look => {
                            stack.push(top);
                            state = target;
                            arrive::<BUILD>(tables, state, &stack, end, tree);
                            continue;
                        }
                    }
                }
                Action::Reduce(production) if tables.production(production).length == 0 => {
                    production
                }
                Action::Reduce(production) => {
                    let Some(last) = stack.pop() else { return false };
                    top = last;
                    production
                }
                Action::Become(other) => {
                    state = other;
                    continue;
                }
                Action::Accept => return true,
                Action::Error | Action::Conflict(_) => return false,
            };
            // The last symbol of the production is in `top`, and not on the stack.
            loop {
                let made = tables.production(production);
                let base = stack.len() - (made.length as usize).saturating_sub(1);
                if BUILD && made.edits.0 != made.edits.1 {
                    stack.push(top);
                    fuel -= edit(tables, production, &stack[base..], end, tree) as i64;
                }
                if let Some(&first) = stack.get(base) {
                    top = first;
                    stack.truncate(base);
                }
                if BUILD && let Some(tag) = made.node {
                    tree.close(tag, top.first, top.start, end);
                }
                fuel -= 1;
                if fuel < 0 {
                    return false;
                }
                state = tables.goto(top.below, made.nonterminal);
                match tables.states[state.index()].then {
                    Then::Reduce(next) => production = next,
                    _ => break,
                }
            }
            stack.push(top);
            arrive::<BUILD>(tables, state, &stack, end, tree);
        }
    }
}

/// Closes the groups that end where `state` is pushed.
#[inline(always)]
fn arrive<const BUILD: bool>(
    tables: &Tables,
    state: StateId,
    stack: &[Entry],
    end: u32,
    tree: &mut TreeBuilder,
) {
    let groups = tables.states[state.index()].groups;
    if BUILD && groups.0 != groups.1 {
        for &(symbols, tag) in &tables.groups[groups.range()] {
            let first = stack[stack.len() - symbols as usize];
            tree.close(tag, first.first, first.start, end);
        }
    }
}

/// Does what was left for the reduction, and gives its cost.
#[inline(always)]
fn edit(
    tables: &Tables,
    production: ProductionId,
    symbols: &[Entry],
    end: u32,
    tree: &mut TreeBuilder,
) -> usize {
    let production = tables.production(production);
    for &edit in &tables.edits[production.edits.range()] {
        match edit {
            Edit::Tag(symbol, tag) => {
                tree.records[symbols[symbol as usize].first.0 as usize].tag = tag
            }
            Edit::Label(symbol, groups, label) => {
                let after = symbols.get(symbol as usize + 1).map_or(tree.mark(), |next| next.first);
                tree.records[(after.0 - groups - 1) as usize].tag.label = label;
            }
            Edit::Reshape => {
                return reshape(tables, production, symbols, end, tree) / MOVES_PER_REDUCTION;
            }
        }
    }
    0
}

/// Goes through a production's steps, to drop leaves and insert groups. Gives the records moved.
#[inline(never)]
fn reshape(
    tables: &Tables,
    production: &Production,
    symbols: &[Entry],
    end: u32,
    tree: &mut TreeBuilder,
) -> usize {
    let symbols = &symbols[..production.length as usize];
    let last = Entry { below: StateId(0), first: tree.mark(), start: u32::MAX, end_before: end };
    let boundary = |index: usize| *symbols.get(index).unwrap_or(&last);
    let (mut index, mut at, mut moved) = (0, boundary(0).first, 0);
    let mut groups = Vec::new();
    for &step in &tables.steps[production.steps.range()] {
        let (here, records) =
            (boundary(index), boundary(index + 1).first.0 - boundary(index).first.0);
        match step {
            Step::Open => groups.push((at, here.start)),
            Step::Close(tag) => {
                let (first, start) = groups.pop().unwrap_or_default();
                moved +=
                    edit_before(tree, at, |tree| tree.close(tag, first, start, here.end_before));
                at.0 += 1;
            }
            Step::Skip if records > 0 => {
                moved += edit_before(tree, Mark(at.0 + 1), |tree| tree.truncate(at))
            }
            Step::Skip => {}
            Step::Leaf(tag) => {
                tree.records[at.0 as usize].tag = tag;
                at.0 += 1;
            }
            Step::Call(_, label) => {
                at.0 += records;
                if label != NameId::NONE {
                    tree.records[at.0 as usize - 1].tag.label = label;
                }
            }
        }
        index += usize::from(!matches!(step, Step::Open | Step::Close(_)));
    }
    moved
}

/// Runs `edit` as if the tree ended at `at`, and gives how many records came after.
fn edit_before(tree: &mut TreeBuilder, at: Mark, edit: impl FnOnce(&mut TreeBuilder)) -> usize {
    let mut later: Vec<_> = tree.records.drain(at.0 as usize..).collect();
    edit(tree);
    let shift = tree.mark().0.wrapping_sub(at.0);
    later.iter_mut().for_each(|record| record.link = record.link.wrapping_add(shift));
    tree.records.extend_from_slice(&later);
    later.len()
}

/// The terminals of a grammar without a lexer.
pub struct Characters<'a> {
    tables: &'a Tables,
    source: &'a str,
    at: usize,
}

impl<'a> Characters<'a> {
    /// The characters of `source`, as `tables` classify them.
    #[inline]
    pub fn new(tables: &'a Tables, source: &'a str) -> Self {
        Self { tables, source, at: 0 }
    }
}

impl TokenSource for Characters<'_> {
    #[inline(always)]
    fn next_token(&mut self) -> Token {
        let start = self.at;
        let ascii = self
            .source
            .as_bytes()
            .get(start)
            .and_then(|&byte| self.tables.ascii.get(usize::from(byte)));
        let (kind, width) = match ascii {
            Some(&kind) => (kind, 1),
            None => (self.source[start..].chars().next())
                .map_or((TokenKind::END, 0), |next| (self.tables.classify(next), next.len_utf8())),
        };
        self.at += width;
        Token { kind, span: Span::new(start as u32, self.at as u32) }
    }
}
