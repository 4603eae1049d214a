//! The innermost loop of a parse by the tables, which takes the usual transitions.
//!
//! It calls nothing and changes only the stack and the tree, so that its state fits the registers.

use super::cache::Known;
use super::stack::{Stack, Symbol};
use super::tokens::Tokens;
use super::transitions::{Exit, Key, OPERANDS, Prelude, Transition};
use crate::fast::{Ahead, FallBack, Machine, Mark};
use crate::system::appender::Appender;
use crate::tree::builder::Record;
use core::hint::cold_path;

/// The most symbols that one transition pushes.
const PUSHES: u8 = OPERANDS as u8 + 1;

/// Where the loop has stopped.
pub(super) enum Pause<'t> {
    /// It has taken all tokens that were ready. The key lacks its terminal.
    NoToken(Key),
    /// Before the transition of this key, which is not known or has work in its prelude.
    Before(Key),
    /// After the prelude of a transition that the stack or the tree may have no room for.
    NoRoom(&'t Transition),
    /// Before the exit of a transition, which is a rare one.
    Exit(&'t Transition),
}

impl<const BUILD: bool> Stack<BUILD> {
    /// Takes `transition` from after its prelude, and those that follow.
    #[inline(always)]
    pub(super) fn shift_and_reduce<'t>(
        &mut self,
        m: &mut Machine,
        known: Known<'t, Transition>,
        transition: &'t Transition,
        tokens: &mut Tokens,
    ) -> Option<Pause<'t>> {
        let (pause, left) = self.run_usual(m, known, transition, tokens.ready())?;
        tokens.leave(m, left);
        Some(pause)
    }

    /// Makes the room for a transition with so many wraps.
    #[cold]
    pub(super) fn make_room(&mut self, m: &mut Machine, wraps: usize) -> Option<()> {
        if BUILD && m.tree.records.spare_capacity_mut().len() <= wraps {
            m.tree.make_room(m.last_end() as u32);
        }
        if self.symbols.spare_capacity_mut().len() <= PUSHES.into() {
            self.grow().or_else(|| {
                m.give_up(FallBack::Depth, 0);
                None
            })?;
        }
        Some(())
    }

    /// Takes the usual transitions. Gives where it stopped, and how many tokens of `ready` are left.
    #[inline(never)]
    fn run_usual<'t>(
        &mut self,
        m: &mut Machine,
        known: Known<'t, Transition>,
        mut transition: &'t Transition,
        ready: &[Ahead],
    ) -> Option<(Pause<'t>, usize)> {
        let (mut end, spacing, known) = (m.last_end() as u32, m.spacing, known.checked());
        let (mut records, mut symbols) =
            (Appender::new(&mut m.tree.records), Appender::new(&mut self.symbols));
        let mut later = ready.iter();
        let mut next = &later.next()?.token;
        loop {
            if BUILD && !records.has_room_past(transition.wraps() as u8)
                || !symbols.has_room_past(PUSHES)
            {
                cold_path();
                return Some((Pause::NoRoom(transition), later.len() + 1));
            }
            if BUILD && transition.wraps() > 0 {
                let (top, tag) = (symbols.last()?, |index| transition.wrap(index));
                records.close_all((transition.wraps(), tag), top.first, top.start, end)?;
            }
            let key = if let Exit::Pop(count, node) = transition.exit {
                let top = symbols.drop_last(count)?;
                if BUILD && node.is_some() {
                    records.close_all((1, |_| node.tag()), top.first, top.start, end)?;
                }
                transition.next.on(top.below)
            } else {
                let leaf = if let Exit::Shift(below, leaf) = transition.exit {
                    let first = Mark(records.items().len() as u32);
                    let symbol = Symbol { below, first, start: next.span.start, end_before: end };
                    if transition.has_empties() {
                        for below in transition.empties() {
                            symbols.push(Symbol { below, ..symbol })?;
                        }
                    }
                    symbols.push(symbol)?;
                    leaf
                } else if let Exit::Absorb(leaf) = transition.exit {
                    leaf
                } else {
                    cold_path();
                    return Some((Pause::Exit(transition), later.len() + 1));
                };
                end = next.span.end;
                if BUILD && leaf.is_some() {
                    records.push(Record {
                        start: next.span.start,
                        end,
                        link: 0,
                        tag: leaf.tag(),
                    })?;
                }
                let Some(following) = later.next() else {
                    return Some((Pause::NoToken(transition.next), 0));
                };
                next = &following.token;
                transition.next
            };
            let key = key.before(next.kind);
            let found = known.find(key.0).filter(|found| {
                !found.has_prelude() || {
                    let Prelude { turn, mend } = found.prelude();
                    let is_due =
                        turn.is_some() && self.lists.is_due(symbols.items(), end as usize, spacing);
                    !(BUILD && mend.is_some() || is_due)
                }
            });
            let Some(found) = found else {
                cold_path();
                return Some((Pause::Before(key), later.len() + 1));
            };
            transition = found;
        }
    }
}
