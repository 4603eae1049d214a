//! The inner loops of a parse by the tables, which take the transitions that need no machine.
//!
//! The innermost takes only shifts and pops, and calls nothing, so that its state fits the registers.

use super::cache::Known;
use super::driver::Guide;
use super::stack::{Lists, Stack, Symbol};
use super::tokens::Tokens;
use super::transitions::{Exit, Key, Label, MaybeTag, OPERANDS, Prelude, Transition};
use crate::Span;
use crate::engines::lr::StateId;
use crate::fast::{Ahead, FallBack, Machine, Mark};
use crate::system::appender::{Appender, SLACK};
use crate::tree::builder::Record;
use core::hint::{black_box, cold_path};

const _: () = assert!(OPERANDS <= SLACK, "one check of room serves a whole transition");

/// How many transitions that neither shift nor pop are taken before they are paid for. Tables may
/// loop on a wrong terminal.
const MAX_IDLE: usize = 256;

/// Where the loops have stopped.
pub(super) enum Pause<'t> {
    /// They have taken all tokens that were ready. The key lacks its terminal.
    NoToken(Key),
    /// Before the transition of this key, which is not known, has work in its prelude, or has no room
    /// for its wraps.
    Before(Key),
    /// Before the exit of a transition, which the stack or the tree has no room for.
    NoRoom(&'t Transition),
    /// Before the exit of a transition, which is a rare one.
    Exit(&'t Transition),
}

/// All that the loops work on. They build a tree if `BUILD`.
struct Parse<'a, 't, const BUILD: bool> {
    known: Known<'t, Transition>,
    records: Appender<'a, Record>,
    symbols: Appender<'a, Symbol>,
    lists: &'a Lists,
    /// The next token, and those after it that have been lexed.
    ready: &'a [Ahead],
    /// The end of the last token that was taken.
    end: u32,
    /// See [`Machine::spacing`].
    spacing: u32,
    /// The transitions so far that have neither shifted nor popped.
    idle: usize,
    /// How far the decisions at conflicts have looked.
    reached: u32,
}

impl<const BUILD: bool> Stack<BUILD> {
    /// Takes the exit of `transition`, and the transitions that follow.
    #[inline(never)]
    pub(super) fn shift_and_reduce<'t>(
        &mut self,
        m: &mut Machine,
        known: Known<'t, Transition>,
        transition: &'t Transition,
        tokens: &mut Tokens,
        guide: &mut impl Guide,
    ) -> Option<Pause<'t>> {
        let mut parse = Parse::<BUILD> {
            known,
            end: m.last_end() as u32,
            spacing: m.spacing,
            records: Appender::new(&mut m.tree.records),
            symbols: Appender::new(&mut self.symbols),
            lists: &self.lists,
            ready: tokens.ready(),
            idle: 0,
            reached: 0,
        };
        let pause = parse.run(transition, guide)?;
        let (left, idle, reached) = (parse.ready.len(), parse.idle, parse.reached);
        drop(parse);
        tokens.leave(m, left);
        m.reach(reached as usize);
        m.spend(idle).then_some(pause)
    }

    /// Makes the room for the wraps of any transition.
    #[inline]
    pub(super) fn make_room_for_records(&self, m: &mut Machine) {
        if BUILD && m.tree.records.spare_capacity_mut().len() <= SLACK {
            m.tree.make_room(m.last_end() as u32);
        }
    }

    /// Makes the room for any exit.
    #[cold]
    pub(super) fn make_room(&mut self, m: &mut Machine) -> Option<()> {
        self.make_room_for_records(m);
        if self.symbols.spare_capacity_mut().len() <= SLACK {
            self.grow().or_else(|| {
                m.give_up(FallBack::Depth, 0);
                None
            })?;
        }
        Some(())
    }
}

impl<'t, const BUILD: bool> Parse<'_, 't, BUILD> {
    /// Takes the exit of `transition`, and goes on up to a pause.
    #[inline(always)]
    fn run(&mut self, mut transition: &'t Transition, guide: &mut impl Guide) -> Option<Pause<'t>> {
        loop {
            transition = match self.shift_and_pop(transition)? {
                // `black_box` keeps the compiler from merging this `match` with the inner loop's
                // tests into one indirect jump.
                Pause::Exit(rare) => black_box(rare),
                pause => return Some(pause),
            };
            let (next, later) = self.ready.split_first()?;
            let key = match transition.exit {
                Exit::PopAndMend(..) if BUILD && !self.records.has_slack() => {
                    return Some(Pause::NoRoom(transition));
                }
                Exit::PopAndMend(count, node) => {
                    if BUILD {
                        // Under the list that a run was started for are the records of other runs.
                        (self.symbols.items().len() > count.get()).then_some(())?;
                        self.label_symbols(transition)?;
                    }
                    let top = self.symbols.drop_last(count)?;
                    if BUILD && node.is_some() {
                        self.records.close_all(
                            (1, |_| node.tag()),
                            top.first,
                            top.start,
                            self.end,
                        )?;
                    }
                    transition.next.on(top.below).before(next.token.kind)
                }
                Exit::Conflict(_, id) => {
                    let shown = self.lists.innermost_and_above(self.symbols.items());
                    let recall = |shown| guide.recall(id, shown, self.end, next.token, later).ok();
                    let Some(decision) = shown.and_then(recall) else {
                        return Some(Pause::Exit(transition));
                    };

                    self.reached = self.reached.max(decision.reached);
                    Key::choice(id, decision.choice)
                }

                Exit::Begin(_) | Exit::Stay => {
                    if let Exit::Begin(below) = transition.exit
                        && self.push_after_empties(transition, below, next.token.span).is_none()
                    {
                        return Some(Pause::NoRoom(transition));
                    }
                    self.idle += 1;
                    transition.next.before(next.token.kind)
                }
                _ => return Some(Pause::Exit(transition)),
            };
            match (self.idle < MAX_IDLE).then(|| self.enter(key)).flatten() {
                Some(found) => transition = found,
                None => return Some(Pause::Before(key)),
            }
        }
    }

    /// [`Self::run`], for which each exit but the commonest is a pause.
    #[inline(always)]
    fn shift_and_pop(&mut self, mut transition: &'t Transition) -> Option<Pause<'t>> {
        let mut next = &self.ready.first()?.token;
        loop {
            let mut key = transition.next;
            if BUILD && self.records.is_full() {
                cold_path();
                return Some(Pause::NoRoom(transition));
            }
            'exit: {
                let leaf = match transition.exit {
                    Exit::Shift(below, leaf) => {
                        if self.push_after_empties(transition, below, next.span).is_none() {
                            cold_path();
                            return Some(Pause::NoRoom(transition));
                        }
                        leaf
                    }
                    Exit::Pop(count) => {
                        key = key.on(self.symbols.drop_last(count)?.below);
                        break 'exit;
                    }
                    Exit::Absorb(count, leaf) => {
                        key = key.on(self.symbols.drop_last(count)?.below);
                        leaf
                    }
                    _ => {
                        cold_path();
                        return Some(Pause::Exit(transition));
                    }
                };
                self.take(next.span, leaf)?;
                self.ready = self.ready.get(1..)?;
                let Some(following) = self.ready.first() else {
                    cold_path();
                    return Some(Pause::NoToken(key));
                };
                next = &following.token;
            }
            let key = key.before(next.kind);
            let Some(found) = self.enter(key) else {
                cold_path();
                return Some(Pause::Before(key));
            };
            transition = found;
        }
    }

    /// Takes the transition of `key` up to its exit. It does nothing unless that transition is known,
    /// its prelude has nothing to do, and there is room.
    #[inline(always)]
    fn enter(&mut self, key: Key) -> Option<&'t Transition> {
        let found = self.known.find(key.0)?;
        if found.is_just_exit() {
            return Some(found);
        }
        if found.has_prelude() {
            let (Prelude { turn, mend }, end) = (found.prelude(), self.end);
            if BUILD && mend.is_some()
                || turn.is_some() && self.lists.is_due(self.symbols.items(), end, self.spacing)
            {
                return None;
            }
            if found.wraps() == 0 {
                return Some(found);
            }
        }
        if BUILD {
            let (top, tags) = (self.symbols.last()?, (found.wraps(), |index| found.wrap(index)));
            self.records.close_all(tags, top.first, top.start, self.end)?;
        }
        Some(found)
    }

    /// Pushes the empty symbols of `transition`, and then one on the state `below` that begins before
    /// the token at `next`. Without the room it pushes nothing.
    #[inline(always)]
    fn push_after_empties(
        &mut self,
        transition: &Transition,
        below: StateId,
        next: Span,
    ) -> Option<()> {
        let first = Mark(self.records.items().len() as u32);
        let symbol = Symbol { below, first, start: next.start, end_before: self.end };
        if transition.has_empties() {
            let empty = |index| Symbol { below: transition.empty(index), ..symbol };
            self.symbols.extend(transition.empty_count(), empty)?;
        }
        self.symbols.push(symbol)
    }

    /// Takes the token at `span`, with its leaf if it has one.
    #[inline(always)]
    fn take(&mut self, Span { start, end }: Span, leaf: MaybeTag) -> Option<()> {
        self.end = end;
        if BUILD && leaf.is_some() {
            self.records.push(Record { start, end, link: 0, tag: leaf.tag() })?;
        }
        Some(())
    }

    /// Gives the labels of `transition` to the last nodes of their symbols.
    #[inline(always)]
    fn label_symbols(&mut self, transition: &Transition) -> Option<()> {
        let (symbols, records) = (self.symbols.items(), self.records.items());
        for Label { above, name } in transition.labels() {
            let after = symbols.get(symbols.len().wrapping_sub(above.into()))?.first;
            records.get_mut((after.0 as usize).wrapping_sub(1))?.tag.label = name;
        }
        Some(())
    }
}
