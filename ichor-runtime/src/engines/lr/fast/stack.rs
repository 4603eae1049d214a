//! The stack of a fast parse, and the small operations that the driver and generated code share.

use super::reshape::reshape;
use crate::engines::lr::{Action, Edit, ProductionId, StateId, Tables};
use crate::fast::{FallBack, List, Machine, Mark, Tag};
use crate::plan::{Token, TokenKind};
use crate::system::seldom::Seldom;
use alloc::vec::Vec;

/// How many records may be moved for the price of a reduction.
const MOVES_PER_REDUCTION: usize = 4;

/// A symbol on the stack.
#[derive(Clone, Copy)]
pub struct Symbol {
    /// The state under it.
    pub below: StateId,
    /// Where its records begin.
    pub(super) first: Mark,
    /// The start of the token that was next when it began.
    pub(super) start: u32,
    /// The end of the token before that.
    pub(crate) end_before: u32,
}

/// A list on the stack that is long enough for its turns to be noted.
#[derive(Clone, Copy)]
struct LongList {
    start: u32,
    state: StateId,
    /// How many symbols are under it.
    under: usize,
    due: usize,
    /// Up to this offset, choices may come from a forecast that has looked under this list.
    forecast_to: u32,
}

/// A long list whose turns have depended on what lies under it.
#[derive(Clone, Copy)]
struct Interruption {
    start: u32,
    /// The offset from which the list may count as long again. It is `delay` past the interruption.
    until: u32,
    delay: u32,
}

/// The lists on a stack whose turns matter to the machine.
pub(super) struct Lists {
    /// The state of the list that the run was started for.
    own: Option<StateId>,
    /// The height of the stack with that list on top: 1, or 0 without such a list.
    own_height: usize,
    /// The long lists on the stack, the innermost last.
    long: Vec<LongList>,
    /// The long lists that have been interrupted, in the order of their starts.
    interruptions: Seldom<Vec<Interruption>>,
}

impl Lists {
    /// The `symbols` from the innermost long list up, unless that list is over. What depends on no
    /// others can be part of a segment.
    #[inline(always)]
    pub fn innermost_and_above<'s>(&self, symbols: &'s [Symbol]) -> Option<&'s [Symbol]> {
        symbols.get(self.long.last().map_or(0, |long| long.under)..).filter(|it| !it.is_empty())
    }

    /// Makes the innermost long list begin its segments afresh, and says whether there is one.
    ///
    /// To find that a turn depends on more takes time. So a list waits twice as long each time that
    /// it is interrupted before it has had a segment.
    pub fn interrupt_innermost(&mut self, m: &Machine) -> bool {
        let Some(LongList { start, .. }) = self.long.pop() else { return false };
        let (all, end) = (self.interruptions.get_or_default(), m.last_end() as u32);
        while all.pop_if(|it| it.start > start).is_some() {}
        let last = all
            .pop_if(|it| it.start == start)
            .filter(|it| end < it.until.saturating_add(m.spacing));
        let delay = last.map_or(0, |last| last.delay.saturating_mul(2).max(1));
        all.push(Interruption { start, until: end.saturating_add(delay), delay });
        true
    }

    /// Whether the list at `start` still waits at the offset `end`.
    fn is_interrupted(&self, start: u32, end: u32) -> bool {
        let all = self.interruptions.get().map_or(&[][..], Vec::as_slice);
        all.binary_search_by_key(&start, |it| it.start).is_ok_and(|index| end < all[index].until)
    }

    /// Whether [`Stack::end_turn`] has anything to do for a turn up to `end` of the top of `symbols`.
    #[inline(always)]
    pub fn is_due(&self, symbols: &[Symbol], end: u32, spacing: u32) -> bool {
        let Some(&Symbol { start, .. }) = symbols.last() else { return true };
        let is_early = |long: &LongList| long.start == start && (end as usize) < long.due;
        symbols.len() == self.own_height
            || u64::from(end) >= u64::from(spacing) + u64::from(start)
                && !self.long.last().is_some_and(is_early)
    }
}

/// The stack of a fast parse, which builds a tree if `BUILD`. A result of `None` means to stop.
///
/// A run for the turns of a list has nothing under that list, and stops at a reduction that needs more.
pub struct Stack<const BUILD: bool> {
    /// It never has room for more than `max_height`.
    pub(super) symbols: Vec<Symbol>,
    max_height: usize,
    pub(super) lists: Lists,
    /// The state that had no action for the next token.
    stuck: Option<StateId>,
}

impl<const BUILD: bool> Stack<BUILD> {
    /// A stack in the memory of `symbols`, which is empty.
    #[inline(always)]
    pub(super) fn new(m: &Machine, states: usize, mut symbols: Vec<Symbol>) -> Self {
        let max_height = (m.max_depth() / states).saturating_sub(2);
        symbols.shrink_to(max_height);
        Self {
            symbols,
            max_height,
            lists: Lists {
                own: None,
                own_height: 0,
                long: Vec::new(),
                interruptions: Seldom::default(),
            },

            stuck: None,
        }
    }

    /// The memory, for another stack.
    #[inline(always)]
    pub(super) fn into_memory(mut self) -> Vec<Symbol> {
        self.symbols.clear();
        self.symbols
    }

    /// Pushes the list that the machine expects more turns of, and gives its state.
    pub(super) fn resume_list(
        &mut self,
        m: &Machine,
        top: StateId,
        below: StateId,
    ) -> Option<StateId> {
        let (first, start) = m.first_of_items()?;
        // The turns must match alike whether or not the list has text so far.
        self.symbols.push(Symbol { below, first, start, end_before: u32::MAX });
        (self.lists.own, self.lists.own_height) = (Some(top), 1);
        self.lists.own
    }

    /// Stops in `state`, which has no single action for the next token.
    #[cold]
    pub fn stuck<T>(&mut self, state: StateId) -> Option<T> {
        self.stuck = Some(state);
        None
    }

    /// The state in which the next token did not fit, if that is why the parse has stopped.
    #[cold]
    pub(super) fn take_stuck(&mut self, tables: &Tables, m: &mut Machine) -> Option<StateId> {
        let reason = match self.stuck.take() {
            Some(state) => match tables.action(state, TokenKind(m.kind())) {
                Action::Conflict(_) => FallBack::Conflict,
                _ => return Some(state),
            },
            None if self.symbols.len() >= self.max_height => FallBack::Depth,
            None => return None,
        };
        m.give_up(reason, 0);
        None
    }

    /// The longest `@contextual` token that can be shifted in `state` in place of `next`, or else that.
    #[inline(never)]
    pub(super) fn with_contextual(
        &self,
        tables: &Tables,
        m: &mut Machine,
        state: StateId,
        next: Token,
    ) -> Option<Token> {
        let (start, mut best) = (next.span.start as usize, None);
        for token in m.contextual_tokens() {
            if m.may_start(token, start)
                && self.can_shift(tables, m, state, token.kind)?
                && let Ok(end) = m.match_contextual(token, start)
                && best.is_none_or(|(_, longest)| end > longest)
            {
                best = Some((token.kind, end));
            }
        }
        if let Some((kind, end)) = best {
            m.replace_token(kind, start, end);
        }
        Some(m.token(start))
    }

    /// Whether the reductions before `terminal` lead to its shift. They are only tried out.
    fn can_shift(
        &self,
        tables: &Tables,
        m: &mut Machine,
        mut state: StateId,
        terminal: TokenKind,
    ) -> Option<bool> {
        let mut old = self.symbols.iter().rev().map(|symbol| symbol.below);
        // The states under the symbols that the trial has made, the top one apart.
        let (mut new, mut top) = (Vec::new(), None);
        while m.spend(1) {
            match tables.action(state, terminal) {
                Action::Shift(_) => return Some(true),
                Action::Error | Action::Accept => return Some(false),
                Action::Become(other) => state = other,
                Action::Conflict(_) => _ = m.give_up(FallBack::Conflict, 0),
                Action::Reduce(id) => {
                    let production = tables.production(id);
                    for _ in 0..production.length {
                        state = top.take().or_else(|| new.pop()).or_else(|| old.next())?;
                    }
                    new.extend(top.replace(state));
                    state = tables.goto(state, production.nonterminal);
                }
            }
        }
        None
    }

    /// The symbol that begins on `below`, when `next` is the next token.
    #[inline(always)]
    pub fn begin(&self, m: &Machine, below: StateId, next: Token) -> Symbol {
        Symbol { below, first: m.mark(), start: next.span.start, end_before: m.last_end() as u32 }
    }

    /// Takes `token`, with its leaf if it has one.
    #[inline(always)]
    pub fn take(&mut self, m: &mut Machine, token: Token, leaf: Option<Tag>) {
        m.take_token();
        if BUILD && let Some(tag) = leaf {
            m.tree.leaf(tag, token.span.start, token.span.end);
        }
    }

    /// The symbols, from the bottom up.
    #[inline(always)]
    pub(crate) fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// Pushes a symbol.
    #[inline(always)]
    pub fn push(&mut self, symbol: Symbol) -> Option<()> {
        while self.symbols.len() == self.symbols.capacity() {
            self.grow()?;
        }
        self.symbols.push(symbol);
        Some(())
    }

    /// Makes room for more symbols, but for no more than `max_height` in all.
    #[cold]
    #[inline(never)]
    pub(super) fn grow(&mut self) -> Option<()> {
        let height = self.symbols.len();
        (self.symbols.capacity() < self.max_height).then_some(())?;
        let room = self.max_height - height;
        self.symbols.reserve_exact(self.symbols.capacity().max(32).min(room));
        Some(())
    }

    /// Makes one symbol of the top one and so many under it, and gives that.
    #[inline(always)]
    pub(super) fn join(&mut self, count: usize) -> Option<Symbol> {
        let height = self.symbols.len().wrapping_sub(count);
        let lowest = *self.symbols.get(height.wrapping_sub(1))?;
        self.symbols.truncate(height);
        Some(lowest)
    }

    /// The lowest of the top `count` symbols.
    #[inline(always)]
    pub fn peek(&self, count: usize) -> Option<Symbol> {
        self.symbols.get(self.symbols.len().wrapping_sub(count)).copied()
    }

    /// Drops the top `count` symbols. One must be left, or a reduction has reached under the list
    /// that the run was started for.
    #[inline(always)]
    pub fn pop(&mut self, count: usize) -> Option<()> {
        self.join(count).map(drop)
    }

    /// Pays for a reduction, which ends a loop in the tables.
    #[inline(always)]
    pub fn spend(&mut self, m: &mut Machine) -> Option<()> {
        m.spend(1).then_some(())
    }

    /// Makes a node of all since `first` began.
    #[inline(always)]
    pub fn close(&mut self, m: &mut Machine, tag: Tag, first: Symbol) {
        m.close::<BUILD>(tag, first.first, first.start as usize, m.last_end());
    }

    /// [`Self::close`] for a node that takes a token before any empty node.
    #[inline(always)]
    pub fn close_solid(&mut self, m: &mut Machine, tag: Tag, first: Symbol) {
        m.close_solid::<BUILD>(tag, first.first, first.start as usize, m.last_end());
    }

    /// Ends a turn of the list on top, which leads to `state`.
    #[inline(always)]
    pub fn end_turn(&mut self, m: &mut Machine, state: StateId) -> Option<()> {
        self.end_guided_turn(m, state, false)
    }

    /// [`Self::end_turn`], where a guide that `is_ahead` has settled conflicts of the next turn.
    #[inline(always)]
    pub(super) fn end_guided_turn(
        &mut self,
        m: &mut Machine,
        state: StateId,
        is_ahead: bool,
    ) -> Option<()> {
        if self.symbols.len() == self.lists.own_height {
            return (self.lists.own == Some(state) && m.end_item(m.last_end())).then_some(());
        }
        if self.lists.is_due(&self.symbols, m.last_end() as u32, m.spacing) {
            self.note_turn(m, state, is_ahead);
        }
        Some(())
    }

    #[cold]
    #[inline(never)]
    fn note_turn(&mut self, m: &mut Machine, state: StateId, is_ahead: bool) {
        let under = self.symbols.len() - 1;
        let Symbol { start, below, first, .. } = self.symbols[under];
        let is_over =
            |long: &mut LongList| long.start >= start && (long.start, long.state) != (start, state);
        while self.lists.long.pop_if(is_over).is_some() {}
        if self.lists.is_interrupted(start, m.last_end() as u32) {
            return;
        }
        let known = self.lists.long.pop_if(|long| long.start == start);
        let mut due = known.map_or_else(|| m.first_due(start as usize), |long| long.due);
        let forecast_to = match known {
            Some(long) => long.forecast_to,
            None if is_ahead => m.examined(0),
            None => 0,
        };
        if m.last_end() >= due && !(is_ahead && m.last_end() <= forecast_to as usize) {
            due = m.note(List::Symbol { top: state, below }, due, m.last_end(), Some(first));
        }
        self.lists.long.push(LongList { start, state, under, due, forecast_to });
    }

    /// Does one edit of `production`, all of whose symbols are on the stack.
    #[inline(always)]
    pub fn edit(
        &mut self,
        m: &mut Machine,
        tables: &Tables,
        production: ProductionId,
        edit: Edit,
    ) -> Option<()> {
        if !BUILD {
            return Some(());
        }
        let production = tables.production(production);
        let symbols =
            self.symbols.get(self.symbols.len().checked_sub(production.length as usize)?..)?;
        let (end, tree) = (m.last_end() as u32, &mut m.tree);
        match edit {
            Edit::Tag(symbol, tag) => {
                tree.records[symbols[symbol as usize].first.0 as usize].tag = tag
            }
            Edit::Label(symbol, groups, label) => {
                let after = symbols.get(symbol as usize + 1).map_or(tree.mark(), |next| next.first);
                tree.records[(after.0 - groups - 1) as usize].tag.label = label;
            }
            Edit::Reshape => {
                let moved = reshape(tables, production, symbols, end, tree);
                if moved > 0 {
                    let own = symbols.get(usize::from(production.repeats));
                    m.forget_after(own.map_or(end, |symbol| symbol.start) as usize);
                }
                m.spend(moved / MOVES_PER_REDUCTION).then_some(())?;
            }
        }
        Some(())
    }
}
