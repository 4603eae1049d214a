//! The semantic predicates of an imported Peggy grammar.

use super::rule::Outcome;
use crate::input::Input;
use crate::lexer::{Cursor, Remembered};
use crate::plan::CallbackInfo;

/// What a predicate sees: the labelled items before it, and the input.
pub struct PredicateInput<'i, 'a> {
    input: &'i Input<'a>,
    info: &'a CallbackInfo,
    at: Cursor,
}

impl<'a> PredicateInput<'_, 'a> {
    /// The text of the item with this label, in the predicate's sequence or one around it.
    ///
    /// While a repair is tried, a text of up to 1 KiB has that repair in it, and [`Self::source`] does not.
    pub fn label(&self, label: &str) -> Option<&str> {
        // The texts of those items are the top of the stack, in their order.
        let depth = self.info.names.iter().rev().position(|name| name == label)?;
        let texts = &self.input.memory.lexer.modes.texts;
        match texts.cells(texts.stacks_of(self.at.state).0).nth(depth)?.0 {
            Remembered::Source(span) => self.input.source.get(span.range()),
            Remembered::Text(_, text) => Some(texts.text(text)),
            Remembered::Mark(..) => None,
        }
    }

    /// Where the predicate stands in [`Self::source`], in bytes.
    pub fn offset(&self) -> usize {
        self.input.edits.source_offset(self.at.offset, false) as usize
    }

    /// The whole input.
    pub fn source(&self) -> &'a str {
        self.input.source
    }
}

/// Asks the program whether a predicate holds at `at`.
pub(super) fn test<'a>(input: &Input<'a>, info: &'a CallbackInfo, at: Cursor) -> Outcome {
    let callback = input.callbacks.find(info, |all| &all.predicates);
    let holds = callback.is_some_and(|holds| holds(&PredicateInput { input, info, at }));
    Outcome { result: if holds { Ok(at) } else { Err((at, None)) }, seen: at }
}
