//! The lexer's stack of modes, in a form that can be put back as it was at no cost.

use crate::plan::{ModeId, ModeMove};
use alloc::vec::Vec;

/// A state of the stack: its top entry. The first mode, which is never popped, has none.
#[derive(Clone, Copy, Default)]
pub(super) struct ModeStack(Option<u32>);

#[derive(Default)]
pub(crate) struct Modes {
    /// Every mode that was pushed, and what it was pushed on.
    entries: Vec<(ModeId, ModeStack)>,
    stack: ModeStack,
}

impl Modes {
    /// The mode on top, unless it is the first.
    #[inline]
    pub(super) fn current(&self) -> Option<ModeId> {
        self.stack.0.map(|top| self.entries[top as usize].0)
    }

    #[inline]
    pub(super) fn apply(&mut self, moves: &[ModeMove]) {
        for step in moves {
            self.stack = match *step {
                ModeMove::Push(mode) => {
                    self.entries.push((mode, self.stack));
                    ModeStack(Some(self.entries.len() as u32 - 1))
                }
                ModeMove::Pop => {
                    self.stack.0.map_or(self.stack, |top| self.entries[top as usize].1)
                }
            };
        }
    }

    pub(super) fn stack(&self) -> ModeStack {
        self.stack
    }

    pub(super) fn restore(&mut self, stack: ModeStack) {
        self.stack = stack;
    }
}
