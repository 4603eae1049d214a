//! A text that is edited, and parsed again only around each edit.
//!
//! An edit that stays within some turns of one list is `local`: the fast path matches those again.
//! After any other, the text is parsed as it is after a syntax error: an engine walks from the
//! root, and steps over the segments that the edit has not touched. Either way the records of all
//! the rest stay in the tree.

mod changes;
mod local;
mod segments;

use crate::fast::{List, Segment};
use crate::input::patch::Patch;
use crate::input::{Input, ShortCuts};
use crate::lexer::Modes;
use crate::parse::pipeline::Request;
use crate::parse::setup::MAX_LENGTH;
use crate::plan::RuleId;
use crate::recovery::{self, Recovery};
use crate::tree::Records;
use crate::tree::builder::TreeBuilder;
use crate::{Callbacks, Node, Options, Parser, Recovered, Setup, Span, SyntaxError, Tree};
use alloc::string::String;
use alloc::vec::Vec;
use changes::TextEdit;
use core::ops::Range;
use core::{fmt, mem};

/// About how many segments a large text is cut into. Each edit passes them all, and reads one again.
const SEGMENTS: usize = 2048;

/// The longest turn, in segments, that is read again as a whole once edits have left it.
const REJOINED: u32 = 32;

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
                write!(f, "{range:?} is no range of whole characters in the text")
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
        document.parse(&mut self.without_memory(), text, Records::default(), edit, false);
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
    /// Gives the ranges of the new text that have changed, in order: what was put in, and all that
    /// now lies in other kinds of node than before.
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
        let old = parsed.with_dependent_mut(|_, parsed| mem::take(&mut parsed.tree.records));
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
        Ok(self.parse(&mut setup, source, old, edit, was_valid))
    }

    fn parsed(&self) -> &Parsed {
        self.parsed.as_ref().expect("an edit has not panicked")
    }

    /// Parses `text`, which `edit` has made of the text whose records were `old`.
    fn parse(
        &mut self,
        setup: &mut Setup,
        text: String,
        mut old: Records,
        edit: TextEdit,
        was_valid: bool,
    ) -> Vec<Span> {
        let mut changes = None;
        self.reuse = Reuse::default();
        let parsed = Parsed::new(text, |source| {
            let plain = setup.parser.plan.vocabulary.callbacks.is_empty();
            let input = setup.input(source, None).ok().filter(|_| plain);
            let recovered = input.and_then(|mut input| {
                let unchanged = edit.first_unchanged(self.tests_columns.then_some(source));
                // Each stack of modes that was ever met is kept, so a long session starts afresh at times.
                if self.modes.count() > source.len().max(SEGMENTS) {
                    (self.segments, self.modes) = Default::default();
                }
                if was_valid
                    && let Some(found) = self.parse_locally(&mut input, &mut old, edit, unchanged)
                {
                    changes = Some(found);
                    let mut tree = setup.finish(&input, source, TreeBuilder::default());
                    tree.records = mem::take(&mut old);
                    return Some(Recovered::valid(tree));
                }
                segments::follow(&mut self.segments, edit, unchanged);
                self.parse_around(setup, (source, input), &mut old, edit, &mut changes)
            });
            let recovered = recovered.map(|mut recovered| {
                recovered.tree.set_landmarks(segments::landmarks(&self.segments));
                recovered
            });
            recovered.unwrap_or_else(|| {
                self.segments.clear();
                match setup.must_decode(source.as_bytes()) {
                    true => setup.parse_recovering(source),
                    false => setup.recover_fully(source, Request::default()),
                }
            })
        });
        let records = &parsed.borrow_dependent().tree.records;
        let changes =
            changes.unwrap_or_else(|| changes::between(old.spans(), records.spans(), edit));
        self.parsed = Some(parsed);
        changes
    }

    /// The length of a segment in `text`.
    fn spacing(&self, text: &str) -> u32 {
        let usual = self.options.segment_bytes;
        ((text.len() / SEGMENTS) as u32).clamp(usual.div_ceil(8), usual * 2)
    }

    /// Parses with the segments that are known. If that patches `old`, it also gives the `changes`.
    ///
    /// `None` if no tree comes of that, as past a limit.
    fn parse_around<'s>(
        &mut self,
        setup: &mut Setup,
        (source, mut input): (&'s str, Input),
        old: &mut Records,
        edit: TextEdit,
        changes: &mut Option<Vec<Span>>,
    ) -> Option<Recovered<'s>> {
        let spacing = self.spacing(source);
        if segments::coverage(&self.segments) < source.len() / 2 {
            (self.segments, self.modes) = Default::default();
        }
        let is_fresh = self.segments.is_empty();
        let seen = if is_fresh { 0 } else { source.len() as u32 };
        let (known, walked) = (mem::take(&mut self.segments), mem::take(&mut self.walked));
        input.short_cuts = ShortCuts::knowing(known, walked, seen, spacing);
        input.memory.lexer.modes = mem::take(&mut self.modes);

        let whole = is_fresh.then(|| setup.run_whole(&mut input, true).ok()).flatten();
        let recovered = match whole {
            Some(records) => Recovered::valid(setup.finish(&input, source, records)),
            None => {
                let Recovery { skeleton, errors, is_truncated } =
                    match recovery::skeleton(&mut input) {
                        Ok(skeleton) => Recovery {
                            skeleton: Some(skeleton),
                            errors: Vec::new(),
                            is_truncated: false,
                        },
                        Err(failure) => recovery::recover(&mut input, failure),
                    };
                let (patch, old) = if is_fresh {
                    setup.patch(&mut input, &skeleton?)?
                } else {
                    let shift = |it: &Segment| edit.shift_at(it.start.offset);
                    let patch =
                        Patch::new(&mut input, (&skeleton?, TreeBuilder::default()), old, shift)?;
                    *changes = Some(changes::of_patch(&patch, old, edit));
                    let lengths =
                        patch.kept.iter().map(|it| it.segment.end.offset - it.segment.start.offset);
                    self.reuse.kept_bytes = lengths.sum::<u32>() as usize;
                    (patch, mem::take(old))
                };
                segments::follow_patch(&mut input.short_cuts.known, &patch, spacing);
                let mut tree = setup.finish(&input, source, TreeBuilder::default());
                tree.records = patch.apply(old);
                tree.recovered = !errors.is_empty();
                Recovered { tree, errors, is_truncated }
            }
        };
        let walked = input.short_cuts.walked?;
        self.far_looks = walked.far_looks.take();
        self.walked = walked.into_turns(REJOINED * spacing);
        (self.segments, self.modes) = (input.short_cuts.known, input.memory.lexer.modes);
        Some(recovered)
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
