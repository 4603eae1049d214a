//! The stacks of remembered texts, for a grammar without a lexer.
//!
//! Such a grammar has no modes, so the state in its cursors stands for a stack of texts instead.
//! Going back, the memo and the fast path then keep the stack right without knowing of it.

use super::{Cursor, LexerState};
use crate::Span;
use crate::plan::CallbackId;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

/// The bit that tells a stack of texts from a stack of modes.
const HOLDS_TEXTS: u32 = 1 << 31;

/// An entry of a stack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Remembered {
    Source(Span),
    /// The literal that this operation pushes.
    Literal(CallbackId),
    /// Among the marks: the offset and the texts at the start of a loop's turn.
    Turn(u32, List),
}

/// A list of entries, as a position in `Texts::cells` counted from 1. The default is empty.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct List(u32);

/// What a state stands for.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TextStack {
    pub texts: List,
    /// Where each text starts that is still being matched, as an empty span.
    pub marks: List,
}

/// Values that are numbered as they are first seen.
struct Numbered<T> {
    values: Vec<T>,
    numbers: BTreeMap<T, u32>,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: BTreeMap::new() }
    }
}

impl<T: Copy + Ord> Numbered<T> {
    fn number(&mut self, value: T) -> u32 {
        *self.numbers.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() as u32 - 1
        })
    }
}

/// Every stack that a parse has had, each once, so that equal stacks are equal states.
#[derive(Default)]
pub(crate) struct Texts {
    /// The top entry of each list, and the list below that.
    cells: Numbered<(Remembered, List)>,
    stacks: Numbered<TextStack>,
}

impl Texts {
    pub fn stack(&self, state: LexerState) -> TextStack {
        let index = state.0.checked_sub(HOLDS_TEXTS);
        index.and_then(|index| self.stacks.values.get(index as usize)).copied().unwrap_or_default()
    }

    pub fn state(&mut self, stack: TextStack) -> LexerState {
        match stack == TextStack::default() {
            true => LexerState::default(),
            false => LexerState(HOLDS_TEXTS | self.stacks.number(stack)),
        }
    }

    pub fn push(&mut self, below: List, entry: Remembered) -> List {
        List(self.cells.number((entry, below)) + 1)
    }

    /// The top entry, and the list below it.
    pub fn pop(&self, list: List) -> Option<(Remembered, List)> {
        Some(self.cells.values[list.0.checked_sub(1)? as usize])
    }

    /// Whether `list` is what is left of `higher` once some entries are removed.
    pub fn is_below(&self, list: List, higher: List) -> bool {
        core::iter::successors(self.pop(higher), |cell| self.pop(cell.1)).any(|cell| cell.1 == list)
    }

    /// The entries from the top down.
    pub fn entries(&self, list: List) -> impl Iterator<Item = Remembered> {
        core::iter::successors(self.pop(list), |cell| self.pop(cell.1)).map(|cell| cell.0)
    }
}

impl Cursor {
    /// The same place without its remembered texts, as errors compare places.
    #[inline]
    pub(crate) fn place(self) -> Self {
        if self.state.0 & HOLDS_TEXTS == 0 { self } else { Self::at(self.offset) }
    }
}
