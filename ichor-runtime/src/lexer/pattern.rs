//! The machine for patterns that are not regular: a PEG over characters, with its stack on the heap.

use super::scanner::{Key, Scanner, TokenLimit, crosses_checkpoint};
use crate::plan::{Depends, PatternId, PatternOp};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

/// A place to go back to.
#[derive(Clone, Copy)]
struct Point {
    at: usize,
    slots: usize,
}

enum Frame {
    Try {
        otherwise: u32,
        point: Point,
    },
    /// `point` is the start of the current turn, and `checkpoints` how many were open before it.
    Repeat {
        head: u32,
        turns: u32,
        point: Point,
        checkpoints: usize,
    },
    Call {
        back: u32,
        pattern: PatternId,
        at: usize,
        base: usize,
    },
    Mark(usize),
}

/// The state of one match. Its memory is kept between matches.
#[derive(Default)]
pub(super) struct Stack<'s> {
    frames: Vec<Frame>,
    /// Every remembered text, the latest last. The current call's begin at `base`.
    slots: Vec<(u8, &'s str)>,
    base: usize,
    /// The memo's keys for turns of open repetitions, whose end is noted when it is known.
    checkpoints: Vec<[u32; 4]>,
    calls: u32,
    /// Whether the outermost call leaves its texts in `slots`.
    keeps_slots: bool,
}

impl Stack<'_> {
    fn point(&self, at: usize) -> Point {
        Point { at, slots: self.slots.len() }
    }

    fn go_back(&mut self, point: Point) -> usize {
        self.slots.truncate(point.slots);
        point.at
    }
}

/// The address and offset to go on from, or `None` after a failure.
type Next = Option<(u32, usize)>;

impl<'a> Scanner<'a> {
    /// The end of the match of `pattern` at `at`.
    pub fn matches(&mut self, pattern: PatternId, at: usize) -> Option<usize> {
        if self.is_careful() {
            self.examine(self.source.len() + 1);
        }
        let (before, mut next) = (self.work, self.call(pattern, 0, at));
        while !self.stack.frames.is_empty() {
            self.work += 1;
            next = match next {
                Some((address, at)) => self.execute(address, at),
                None => self.unwind(),
            };
        }
        if core::mem::take(&mut self.has_recalled) && self.is_careful() {
            self.recalling_work = self.recalling_work.saturating_add(self.work - before);
            if self.has_recalled_too_much() {
                return self.abandon(TokenLimit::Recalling, at);
            }
        }
        next.map(|(_, end)| end)
    }

    /// The texts that the match of `pattern` at `at` remembers, by slot, the latest last.
    pub(super) fn remembered_by(mut self, pattern: PatternId, at: usize) -> Vec<(u8, &'a str)> {
        self.stack.keeps_slots = true;
        self.matches(pattern, at).map(|_| self.stack.slots).unwrap_or_default()
    }

    #[inline]
    fn execute(&mut self, address: u32, at: usize) -> Next {
        let (automata, rest) = (&self.plan.automata, self.source.get(at..)?);
        let (stack, examined) = (&mut self.stack, &mut self.examined);
        let mut examine = |length: usize| *examined = (*examined).max(at + length);
        let mut take = |text: &str| {
            let shared = rest.bytes().zip(text.bytes()).take_while(|(a, b)| a == b).count();
            examine(text.len().min(shared + 1));
            (shared == text.len()).then_some(at + shared)
        };
        let end = match automata.code[address as usize] {
            PatternOp::Text(ref text) => take(text)?,
            PatternOp::Class(ref ranges) => {
                examine(1);
                at + class_width(ranges, rest)?
            }
            PatternOp::Longest(dfa) => self.walk(dfa, at)?.1,
            PatternOp::Try(otherwise) => {
                stack.frames.push(Frame::Try { otherwise, point: stack.point(at) });
                at
            }
            PatternOp::Commit(to) => return stack.frames.pop().map(|_| (to, at)),
            PatternOp::Rewind(to) => {
                let Frame::Try { point, .. } = stack.frames.pop()? else { return None };
                return Some((to, point.at));
            }
            PatternOp::Refute => return stack.frames.pop().and(None),
            PatternOp::Fail => return None,
            PatternOp::Repeat { max: 0, exit, .. } => return Some((exit, at)),
            PatternOp::Repeat { .. } => {
                let (point, checkpoints) = (stack.point(at), stack.checkpoints.len());
                stack.frames.push(Frame::Repeat { head: address, turns: 0, point, checkpoints });
                at
            }
            PatternOp::Again => return self.again(at),
            PatternOp::Call(pattern) => return self.call(pattern, address + 1, at),
            PatternOp::Return => {
                let frame = stack.frames.pop()?;
                return self.leave(&frame, Some(at));
            }
            PatternOp::Mark => {
                stack.frames.push(Frame::Mark(at));
                at
            }
            PatternOp::Remember(slot) => {
                let Frame::Mark(start) = stack.frames.pop()? else { return None };
                stack.slots.push((slot, &self.source[start..at]));
                at
            }
            PatternOp::Recall(slot) => {
                self.has_recalled = true;
                let latest = stack.slots[stack.base..].iter().rfind(|entry| entry.0 == slot);
                take(latest.map_or("", |entry| entry.1))?
            }
            PatternOp::Inherited(slot) => {
                self.has_recalled = true;
                let entry = self.inherited.iter().find(|entry| entry.0 == u16::from(slot));
                take(entry.map_or("", |entry| &entry.1))?
            }
            PatternOp::Bof => (at == self.origin).then_some(at)?,
            PatternOp::LineStart => {
                (at == self.origin || self.source.as_bytes()[at - 1] == b'\n').then_some(at)?
            }
            PatternOp::Eof => {
                examine(1);
                rest.is_empty().then_some(at)?
            }
        };
        Some((address + 1, end))
    }

    /// Pops one frame after a failure.
    fn unwind(&mut self) -> Next {
        match self.stack.frames.pop()? {
            frame @ Frame::Call { .. } => self.leave(&frame, None),
            Frame::Repeat { checkpoints, .. } if self.abandoned => {
                self.stack.checkpoints.truncate(checkpoints);
                None
            }
            Frame::Try { otherwise, point } if !self.abandoned => {
                Some((otherwise, self.stack.go_back(point)))
            }
            Frame::Repeat { head, turns, point, checkpoints } => {
                let at = self.stack.go_back(point);
                self.end_repeat(head, turns, checkpoints, at)
            }
            Frame::Try { .. } | Frame::Mark(_) => None,
        }
    }

    fn call(&mut self, pattern: PatternId, back: u32, at: usize) -> Next {
        if self.is_careful()
            && let Some(known) = self.memo.get(&self.numbers(Key::Call(pattern, at)))
        {
            return known.map(|(_, end)| (back, end));
        }
        if self.abandoned || self.stack.calls > self.max_depth {
            return self.abandon(TokenLimit::Depth, at);
        }
        let stack = &mut self.stack;
        stack.frames.push(Frame::Call { back, pattern, at, base: stack.base });
        stack.base = stack.slots.len();
        stack.calls += 1;
        Some((self.plan.automata.entries[pattern.index()], at))
    }

    fn leave(&mut self, call: &Frame, end: Option<usize>) -> Next {
        let &Frame::Call { back, pattern, at, base } = call else { return None };
        let stack = &mut self.stack;
        if stack.calls > 1 || !stack.keeps_slots {
            stack.slots.truncate(stack.base);
        }
        stack.base = base;
        stack.calls -= 1;
        // The caller of an outermost match never asks often enough to make it worth keeping.
        if stack.calls > 0 && self.is_careful() {
            self.memo.insert(&self.numbers(Key::Call(pattern, at)), end.map(|end| (0, end)));
        }
        end.map(|end| (back, end))
    }

    fn again(&mut self, at: usize) -> Next {
        let Frame::Repeat { head, turns, point, checkpoints } = self.stack.frames.pop()? else {
            return None;
        };
        let PatternOp::Repeat { min, max, depends, .. } = self.plan.automata.code[head as usize]
        else {
            return None;
        };
        let turns = turns + 1;
        if turns == max {
            return self.end_repeat(head, turns, checkpoints, at);
        }
        if self.is_careful()
            && depends != Depends::More
            && turns >= min
            && crosses_checkpoint(point.at, at)
        {
            let slots = if depends == Depends::Slots { self.slots_id() } else { 0 };
            let key = self.numbers(Key::Repeat { head, slots, at });
            if let Some(&Some((_, end))) = self.memo.get(&key) {
                return self.end_repeat(head, turns, checkpoints, end);
            }
            self.stack.checkpoints.push(key);
        }
        let point = self.stack.point(at);
        self.stack.frames.push(Frame::Repeat { head, turns, point, checkpoints });
        Some((head + 1, at))
    }

    fn end_repeat(&mut self, head: u32, turns: u32, checkpoints: usize, end: usize) -> Next {
        let PatternOp::Repeat { min, exit, .. } = self.plan.automata.code[head as usize] else {
            return None;
        };
        for key in self.stack.checkpoints.drain(checkpoints..) {
            self.memo.insert(&key, Some((0, end)));
        }
        (turns >= min).then_some((exit, end))
    }

    /// A number that stands for the texts that the current call remembers.
    fn slots_id(&mut self) -> u32 {
        let mut texts = String::new();
        for (slot, text) in &self.stack.slots[self.stack.base..] {
            _ = write!(texts, "{slot} {} {text}", text.len());
        }
        if let Some(&id) = self.slot_ids.get(&texts) {
            return id;
        }
        let id = self.slot_ids.len() as u32;
        self.slot_ids.insert(texts.into(), id);
        id
    }
}

/// The length of the first character of `text`, if it is in one of the sorted `ranges`.
#[inline]
pub fn class_width(ranges: &[(char, char)], text: &str) -> Option<usize> {
    let character = text.chars().next()?;
    let &(low, _) = ranges.get(ranges.partition_point(|&(_, high)| high < character))?;
    (low <= character).then_some(character.len_utf8())
}
