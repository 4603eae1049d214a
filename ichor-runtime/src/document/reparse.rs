//! Parses a document's text after an edit, by the cheapest way that gives a fresh parse's result.

use super::changes::{self, TextEdit};
use super::{Document, Parsed, Reuse, segments};

use crate::fast::Segment;
use crate::input::patch::Patch;
use crate::input::{Input, ShortCuts};
use crate::parse::pipeline::Request;
use crate::recovery::{self, Recovery};
use crate::tree::Records;
use crate::tree::builder::TreeBuilder;
use crate::{Recovered, Setup, Span};
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

/// About how many segments a large text is cut into. Each edit passes them all, and reads one again.
const SEGMENTS: usize = 2048;

/// The longest turn, in segments, that is read again as a whole once edits have left it.
const REJOINED: u32 = 32;

/// The parse before an edit.
pub(super) struct Earlier {
    pub records: Records,
    pub edit: TextEdit,
    pub was_valid: bool,
    /// What has changed. It is set by whatever takes the records for the new tree.
    pub changes: Option<Vec<Span>>,
}

impl Document {
    /// Parses `text`, and gives what has changed in it.
    pub(super) fn parse(
        &mut self,
        setup: &mut Setup,
        text: String,
        mut earlier: Earlier,
    ) -> Vec<Span> {
        self.reuse = Reuse::default();
        let parsed = Parsed::new(text, |source| {
            self.parse_with_segments(setup, source, &mut earlier).unwrap_or_else(|| {
                self.segments.clear();
                match setup.must_decode(source.as_bytes()) {
                    true => setup.parse_recovering(source),
                    false => setup.recover_fully(source, Request::default()),
                }
            })
        });
        let tree = &self.parsed.insert(parsed).borrow_dependent().tree;
        let Earlier { records, edit, changes, .. } = earlier;
        let compare = || changes::between(records.spans(), tree.records.spans(), edit);
        changes::with_gaps(changes.unwrap_or_else(compare), tree)
    }

    /// The length of a segment in `text`.
    pub(super) fn spacing(&self, text: &str) -> u32 {
        let usual = self.options.segment_bytes;
        ((text.len() / SEGMENTS) as u32).clamp(usual.div_ceil(8), usual * 2)
    }

    /// `None` if the grammar cannot use segments, or no tree comes of them, as past a limit.
    fn parse_with_segments<'s>(
        &mut self,
        setup: &mut Setup,
        source: &'s str,
        earlier: &mut Earlier,
    ) -> Option<Recovered<'s>> {
        let mut input = setup.input(source, None).ok().filter(|input| !input.has_callbacks())?;
        let (edit, unchanged) =
            (earlier.edit, earlier.edit.first_unchanged(self.tests_columns.then_some(source)));
        // Each stack of modes that was ever met is kept, so a long session starts afresh at times.
        if self.modes.count() > source.len().max(SEGMENTS) {
            (self.segments, self.modes) = Default::default();
        }
        if earlier.was_valid {
            earlier.changes = self.parse_locally(&mut input, &mut earlier.records, edit, unchanged);
        }
        let mut recovered = if earlier.changes.is_some() {
            let mut tree = setup.finish(&input, source, TreeBuilder::default());
            tree.records = mem::take(&mut earlier.records);
            Recovered::valid(tree)
        } else {
            segments::follow(&mut self.segments, edit, unchanged);
            self.parse_from_root(setup, (source, input), earlier)?
        };
        recovered.tree.set_landmarks(segments::landmarks(&self.segments));
        recovered.finish_errors();
        Some(recovered)
    }

    /// Parses with an engine that steps over the known segments or, if those are few, afresh.
    fn parse_from_root<'s>(
        &mut self,
        setup: &mut Setup,
        (source, mut input): (&'s str, Input),
        earlier: &mut Earlier,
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

        let recovered = match is_fresh.then(|| setup.run_whole(&mut input, true).ok()).flatten() {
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
                let (patch, old) = match is_fresh {
                    true => setup.patch(&mut input, &skeleton?)?,
                    false => self.patch(&mut input, &skeleton?, earlier)?,
                };
                segments::follow_patch(&mut input.short_cuts.known, &patch, spacing);
                let mut tree = setup.finish(&input, source, TreeBuilder::default());
                (tree.records, tree.recovered) = (patch.apply(old), !errors.is_empty());
                Recovered { tree, errors, is_truncated }
            }
        };
        let walked = input.short_cuts.walked?;
        self.far_looks = walked.far_looks.take();
        self.walked = walked.into_turns(REJOINED * spacing);
        (self.segments, self.modes) = (input.short_cuts.known, input.memory.lexer.modes);
        Some(recovered)
    }

    /// The patch that makes the tree of `skeleton` out of the `earlier` records, and those records.
    fn patch(
        &mut self,
        input: &mut Input,
        skeleton: &TreeBuilder,
        earlier: &mut Earlier,
    ) -> Option<(Patch, Records)> {
        let shift = |segment: &Segment| earlier.edit.shift_at(segment.start.offset);
        let patch = Patch::new(input, (skeleton, TreeBuilder::default()), &earlier.records, shift)?;
        earlier.changes = Some(changes::of_patch(&patch, &earlier.records, earlier.edit));
        let lengths = patch.kept.iter().map(|it| it.segment.end.offset - it.segment.start.offset);
        self.reuse.kept_bytes = lengths.sum::<u32>() as usize;
        Some((patch, mem::take(&mut earlier.records)))
    }
}
