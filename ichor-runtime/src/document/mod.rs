//! A text that is edited, and parsed again only around each edit.
//!
//! An edit that stays within some turns of one list is `local`: the fast path matches those again.
//! After any other, the text is parsed as it is after a syntax error: an engine walks from the
//! root, and steps over the segments that the edit has not touched. Either way the records of all
//! the rest stay in the tree.

mod changes;
mod local;
mod reparse;
mod segments;

use crate::fast::{List, Segment};
use crate::lexer::Modes;
use crate::parse::setup::MAX_LENGTH;
use crate::plan::RuleId;
use crate::tree::Records;
use crate::{Callbacks, Node, Options, Parser, Recovered, Setup, Span, SyntaxError, Tree};
use alloc::string::String;
use alloc::vec::Vec;
use changes::TextEdit;
use core::ops::Range;
use core::{fmt, mem};
use reparse::Earlier;

self_cell::self_cell!(
    struct Parsed {
        owner: String,
        #[covariant]
        dependent: Recovered,
    }
);

/// A text with its tree and its errors, which follow each edit. [`Parser::document`] gives one.
///
/// They are always those that [`Parser::parse_recovering`] gives for the same text.
///
/// ```
/// use ichor_runtime::{Document, EditError};
///
/// /// Types `text` at `offset`, and says whether the document is valid then.
/// fn insert(document: &mut Document, offset: usize, text: &str) -> Result<bool, EditError> {
///     document.edit(offset..offset, text)?;
///     Ok(document.errors().is_empty())
/// }
/// ```
pub struct Document {
    parser: Parser,
    rule: RuleId,
    options: Options,
    /// Whether a match may depend on the text before it on its line.
    tests_columns: bool,
    /// Whether a rule may compare the text of a list with some later text.
    recalls_lists: bool,
    /// `None` only during an edit.
    parsed: Option<Parsed>,
    /// By their starts.
    segments: Vec<Segment>,
    /// The turns that the engine has walked in the last parse.
    walked: Vec<(List, Span)>,
    /// Where that engine has looked unusually far ahead, or has gone back.
    far_looks: Vec<Span>,
    /// What the lexer states of the segments stand for.
    modes: Modes,
    reuse: Reuse,
}

/// An edit that cannot be made. The document is as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditError {
    /// The range runs backward or past the end, or one of its ends is inside a character.
    Range(Range<usize>),
    /// The text would be too long to parse.
    TooLong,
}

impl fmt::Display for EditError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Range(range) => {
                write!(f, "{range:?} runs backward, passes the text's end or splits a character")
            }
            Self::TooLong => f.write_str("the text would be about 4 GiB or longer"),
        }
    }
}

impl core::error::Error for EditError {}

impl Parser {
    /// A document that begins as `text`.
    pub fn document(&self, text: String) -> Document {
        self.setup().document(text)
    }
}

impl Setup<'_> {
    /// As [`Parser::document`]. The document keeps the start rule and the limits, but no callbacks:
    /// give those to each [`Document::edit_with`].
    pub fn document(&self, text: String) -> Document {
        let tests_columns = self.parser.plan.tests_columns();
        let (parser, rule, options) = (self.parser.clone(), self.rule, self.options.clone());
        let (segments, modes) = Default::default();
        let mut document = Document {
            parser,
            rule,
            options,
            tests_columns,
            recalls_lists: self.parser.plan.recalls_lists(),
            far_looks: Vec::new(),
            parsed: None,
            segments,
            walked: Vec::new(),
            modes,
            reuse: Reuse::default(),
        };
        let edit = TextEdit { start: 0, old_end: 0, new_end: text.len() as u32 };
        let earlier =
            Earlier { records: Records::default(), edit, was_valid: false, changes: None };
        document.parse(&mut self.without_memory(), text, earlier);
        document
    }
}

impl Document {
    /// The text.
    pub fn text(&self) -> &str {
        self.parsed().borrow_owner()
    }

    /// The tree, which covers the whole text.
    pub fn tree(&self) -> &Tree<'_> {
        &self.parsed().borrow_dependent().tree
    }

    /// The root of the tree.
    pub fn root(&self) -> Node<'_, '_> {
        self.tree().root()
    }

    /// The syntax errors, in source order.
    pub fn errors(&self) -> &[SyntaxError] {
        &self.parsed().borrow_dependent().errors
    }

    /// Whether there are more errors than [`Options::max_errors`].
    pub fn is_truncated(&self) -> bool {
        self.parsed().borrow_dependent().is_truncated
    }

    /// Puts `text` in the place of a range of bytes.
    ///
    /// Gives the ranges of the new text that have changed, in order: what was put in, all that
    /// now lies in other kinds of node than before, and the strings and trivia next to those.
    ///
    /// A grammar with callbacks needs [`Self::edit_with`]. Here the edit is made, but the document's
    /// only error then says that a callback is missing.
    ///
    /// # Errors
    /// If the range is not one of the text.
    pub fn edit(&mut self, range: Range<usize>, text: &str) -> Result<Vec<Span>, EditError> {
        self.edit_with(range, text, &Callbacks::new())
    }

    /// [`Self::edit`] for a grammar with callbacks. They may look at any of the text, so all of it
    /// is parsed again.
    ///
    /// # Errors
    /// If the range is not one of the text.
    pub fn edit_with(
        &mut self,
        range: Range<usize>,
        text: &str,
        callbacks: &Callbacks,
    ) -> Result<Vec<Span>, EditError> {
        let removed = self.text().get(range.clone()).ok_or(EditError::Range(range.clone()))?.len();
        if self.text().len().max(self.text().len() - removed + text.len()) > MAX_LENGTH {
            return Err(EditError::TooLong);
        }
        let was_valid = self.errors().is_empty();
        let mut parsed = self.parsed.take().expect("an edit has not panicked");
        let records = parsed.with_dependent_mut(|_, parsed| mem::take(&mut parsed.tree.records));
        let mut source = parsed.into_owner();
        if source.capacity() - source.len() < text.len() {
            source.reserve_exact(text.len() + source.len() / 16);
        }
        source.replace_range(range.clone(), text);
        let [start, old_end, new_end] =
            [range.start, range.end, range.start + text.len()].map(|it| it as u32);
        let edit = TextEdit { start, old_end, new_end };
        segments::follow_turns(&mut self.walked, edit);

        let parser = self.parser.clone();
        let mut setup = parser.setup().options(self.options.clone()).callbacks(callbacks);
        setup.rule = self.rule;
        Ok(self.parse(&mut setup, source, Earlier { records, edit, was_valid, changes: None }))
    }

    fn parsed(&self) -> &Parsed {
        self.parsed.as_ref().expect("an edit has not panicked")
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bytes, errors) = (self.text().len(), self.errors());
        f.debug_struct("Document")
            .field("bytes", &bytes)
            .field("errors", &errors)
            .finish_non_exhaustive()
    }
}

/// For tests: how little of its text a document has parsed in its last edit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reuse {
    /// How many bytes have kept their records.
    pub kept_bytes: usize,
    /// Whether no engine has run.
    pub is_local: bool,
    /// How many segments the document knows.
    pub segments: usize,
}

/// The [`Reuse`] of `document`.
pub fn reuse_of(document: &Document) -> Reuse {
    Reuse { segments: document.segments.len(), ..document.reuse }
}
