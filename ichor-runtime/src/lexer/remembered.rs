//! The texts that rules, modes and pest's `PUSH` remember, as stacks that share their lower parts.
//!
//! Equal stacks have equal ids. So a stack can be part of a memo's key or of the lexer's state, and
//! going back to an earlier one needs nothing undone.

use super::{Cursor, LexerState};
use crate::Span;
use crate::system::maps::{NumberMap, TextMap};
use crate::system::seldom::Seldom;
use alloc::sync::Arc;
use alloc::vec::Vec;

crate::index_types! {
    /// One of the distinct texts that have been remembered.
    pub struct TextId(u32);
    /// A stack of texts. The default is the empty one.
    #[derive(Default)]
    pub struct TextStack(u32);
}

/// The bit that tells a lexer's state which is a stack of texts from one which is a stack of modes.
const HOLDS_TEXTS: u32 = 1 << 31;

/// What a stack holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Remembered {
    /// A text under a label. Those of pest's stack all have one label.
    Text(u16, TextId),
    /// A part of the source that is never matched again, and so is not copied.
    Source(Span),
    /// An offset at which something has begun, and the texts there.
    Mark(u32, TextStack),
}

/// The top of a stack, and the rest of it.
type Entry = (Remembered, TextStack);

/// Every text and every stack of them that a parse has had, each once.
#[derive(Default)]
pub(crate) struct Texts(Seldom<Store>);

#[derive(Default)]
struct Store {
    /// By `TextId`.
    texts: Vec<Arc<str>>,
    text_ids: TextMap<TextId>,
    /// By `TextStack`, less one.
    entries: Vec<Entry>,
    stacks: NumberMap<TextStack>,
}

impl Texts {
    pub fn text(&self, id: TextId) -> &Arc<str> {
        &self.0.get().map_or(&[][..], |store| &store.texts)[id.index()]
    }

    /// What `stack` holds from the top down, each with the stack under it.
    pub fn cells(&self, stack: TextStack) -> impl Iterator<Item = Entry> {
        core::iter::successors(self.pop(stack), |entry| self.pop(entry.1))
    }

    /// The labels and texts of `stack`, from the top down.
    pub fn entries(&self, stack: TextStack) -> impl Iterator<Item = (u16, TextId)> {
        self.cells(stack).filter_map(|entry| match entry.0 {
            Remembered::Text(label, text) => Some((label, text)),
            _ => None,
        })
    }

    /// The topmost text under `label`.
    pub fn get(&self, stack: TextStack, label: u16) -> Option<TextId> {
        self.entries(stack).find(|entry| entry.0 == label).map(|entry| entry.1)
    }

    /// `stack` with `text` in place of any other under `label`.
    ///
    /// It keeps the labels in order, so that the order of remembering does not tell stacks apart.
    pub fn set(&mut self, mut stack: TextStack, label: u16, text: &str) -> TextStack {
        let mut above = Vec::new();
        while let Some((top @ Remembered::Text(own, _), below)) = self.pop(stack)
            && own >= label
        {
            above.extend((own > label).then_some(top));
            stack = below;
        }
        stack = self.push_text(stack, label, text);
        above.iter().rfold(stack, |below, &top| self.push(below, top))
    }

    /// The texts and the marks that the state of a cursor stands for.
    ///
    /// A grammar without a lexer has no modes, so pest's stack is kept there. Going back, the memo
    /// and the fast path then keep it right without knowing of it.
    pub fn stacks_of(&self, state: LexerState) -> (TextStack, TextStack) {
        match state.0.checked_sub(HOLDS_TEXTS).and_then(|stack| self.pop(TextStack(stack))) {
            Some((Remembered::Mark(_, texts), marks)) => (texts, marks),
            _ => Default::default(),
        }
    }

    /// The inverse of [`Self::stacks_of`].
    pub fn state_of(&mut self, (texts, marks): (TextStack, TextStack)) -> LexerState {
        match (texts, marks) == Default::default() {
            true => LexerState::default(),
            false => LexerState(HOLDS_TEXTS | self.push(marks, Remembered::Mark(0, texts)).0),
        }
    }

    /// The top of `stack`, and the stack under it.
    pub fn pop(&self, stack: TextStack) -> Option<Entry> {
        self.0.get()?.entries.get(stack.index().checked_sub(1)?).copied()
    }

    pub fn push_text(&mut self, below: TextStack, label: u16, text: &str) -> TextStack {
        let text = self.intern(text);
        self.push(below, Remembered::Text(label, text))
    }

    pub fn push(&mut self, below: TextStack, top: Remembered) -> TextStack {
        let key = match top {
            Remembered::Text(label, text) => [below.0, 0, label.into(), text.0],
            Remembered::Source(span) => [below.0, 1, span.start, span.end],
            Remembered::Mark(offset, texts) => [below.0, 2, offset, texts.0],
        };
        let Store { stacks, entries, .. } = self.0.get_or_default();
        *stacks.get_or_insert_with(&key, || {
            entries.push((top, below));
            TextStack::new(entries.len())
        })
    }

    fn intern(&mut self, text: &str) -> TextId {
        let Store { texts, text_ids, .. } = self.0.get_or_default();
        if let Some(&id) = text_ids.get(text) {
            return id;
        }
        let (id, text) = (TextId::new(texts.len()), Arc::<str>::from(text));
        texts.push(Arc::clone(&text));
        text_ids.insert(text, id);
        id
    }
}

impl Cursor {
    /// The same place without its remembered texts, as errors compare places.
    #[inline]
    pub(crate) fn place(self) -> Self {
        if self.state.0 & HOLDS_TEXTS == 0 { self } else { Self::at(self.offset) }
    }
}
