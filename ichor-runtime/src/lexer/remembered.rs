//! The texts that rules and modes remember, as stacks that share their lower parts.
//!
//! Equal stacks have equal ids. So a stack can be part of a memo's key or of the lexer's state, and
//! going back to an earlier one needs nothing undone.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

crate::index_types! {
    /// One of the distinct texts that have been remembered.
    pub struct TextId(u32);
    /// A stack of labelled texts. The default is the empty one.
    #[derive(Default)]
    pub struct TextStack(u32);
}

/// The top of a stack, and the rest of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    label: u16,
    text: TextId,
    below: TextStack,
}

/// Every text and every stack of them that a parse has had, each once.
///
/// The maps are optional because even an empty one takes time to drop, in every parse.
#[derive(Default)]
pub(crate) struct Texts {
    /// By `TextId`.
    texts: Vec<Arc<str>>,
    text_ids: Option<BTreeMap<Arc<str>, TextId>>,
    /// By `TextStack`, less one.
    entries: Vec<Entry>,
    stacks: Option<BTreeMap<Entry, TextStack>>,
}

impl Texts {
    pub fn text(&self, id: TextId) -> &Arc<str> {
        &self.texts[id.index()]
    }

    /// The labels and texts of `stack`, from the top down.
    pub fn entries(&self, stack: TextStack) -> impl Iterator<Item = (u16, TextId)> {
        core::iter::successors(self.top(stack), |entry| self.top(entry.below))
            .map(|entry| (entry.label, entry.text))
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
        while let Some(top) = self.top(stack).filter(|top| top.label >= label) {
            above.extend((top.label > label).then_some(top));
            stack = top.below;
        }
        let text = self.intern(text);
        stack = self.push(stack, label, text);
        above.iter().rfold(stack, |below, entry| self.push(below, entry.label, entry.text))
    }

    fn top(&self, stack: TextStack) -> Option<Entry> {
        stack.index().checked_sub(1).map(|index| self.entries[index])
    }

    fn push(&mut self, below: TextStack, label: u16, text: TextId) -> TextStack {
        let entry = Entry { label, text, below };
        *self.stacks.get_or_insert_default().entry(entry).or_insert_with(|| {
            self.entries.push(entry);
            TextStack::new(self.entries.len())
        })
    }

    fn intern(&mut self, text: &str) -> TextId {
        let text_ids = self.text_ids.get_or_insert_default();
        if let Some(&id) = text_ids.get(text) {
            return id;
        }
        let (id, text) = (TextId::new(self.texts.len()), Arc::<str>::from(text));
        self.texts.push(Arc::clone(&text));
        text_ids.insert(text, id);
        id
    }
}
