//! Gives an engine the segments that the fast path has matched, and runs that for more.
//!
//! In text that no run has seen, or shortly before it, a run goes as far as it can. Elsewhere trouble
//! is known to lie ahead, and running up to it again from each level of nesting would be quadratic.
//! So there a run sees only a window. All that is read again draws on one account.

use super::Input;
use super::walked::{Request, Walked};
use crate::Span;
use crate::fast::{LOOK_AHEAD, List, Machine, Report, Segment};
use crate::lexer::Cursor;
use crate::tree::builder::TreeBuilder;
use alloc::vec::Vec;
use core::ops::Range;

/// A window, in segments.
const WINDOW: u32 = 3;
/// Less text than this is not worth a run.
const SHORTEST_RUN: u32 = 64;
/// About how many bytes the fast path takes while an engine takes one.
const SPEED_RATIO: u32 = 32;
/// The bytes that windows may cover: at first, for each byte of input, and for each time of asking.
const FREE_CREDIT: i64 = 1 << 16;
const CREDIT_PER_BYTE: i64 = 4;
const CREDIT_PER_REQUEST: i64 = 16;

/// The segments of one source. Offsets are the source's, unless they are said to be the draft's.
#[derive(Default)]
pub(crate) struct ShortCuts {
    /// By their starts.
    pub known: Vec<Segment>,
    /// No segment is given that has examined the draft from this offset on. At 0, none is.
    pub limit: u32,
    /// No run need go far past this offset of the draft.
    pub horizon: u32,
    /// How far into the draft the segments that were given have examined.
    pub examined: u32,
    /// The length of a segment, if not that of the options.
    spacing: Option<u32>,
    /// How far the runs that had no window have examined.
    frontier: u32,
    /// What windows have cost, less what has been earned.
    debt: i64,
    /// Where a run would only fail as the last one did.
    futile: Range<u32>,
    /// The list, the start and the window's end of recent runs, each in a slot that its start chooses.
    /// Recovery walks down to an error several times, and a repeated run would find nothing new.
    windows: [Option<(List, Cursor, u32)>; 32],
    /// If a tree is wanted: the records that the runs without a window have built, one run after
    /// another. Those of the segments are among them.
    pub built: Option<TreeBuilder>,
    /// Kept only for a document.
    pub walked: Option<Walked>,
    /// The index in `known` of the place that was asked about last.
    hint: usize,
    /// By the number of a placeholder: its segment, and where that starts in the draft.
    pub(super) placeholders: Vec<(Segment, u32)>,
}

impl ShortCuts {
    /// Takes in what a run over the whole source has found out and, if it `builds`, its `tree`.
    pub fn learn_from_failure(&mut self, report: Report, tree: TreeBuilder, builds: bool) {
        self.learn(if builds { report } else { report.without_records() });
        self.built = builds.then_some(tree);
    }

    /// Takes in what a run without a window has found out.
    pub fn learn(&mut self, report: Report) {
        self.debt -= CREDIT_PER_BYTE * i64::from(report.examined.saturating_sub(self.frontier));
        self.frontier = self.frontier.max(report.examined);
        self.insert(report.segments);
    }

    /// The short cuts of a text that runs have `seen` up to some offset, and found `known` in.
    pub fn knowing(known: Vec<Segment>, turns: Vec<(List, Span)>, seen: u32, spacing: u32) -> Self {
        let mut short_cuts = Self { known, spacing: Some(spacing), ..Self::default() };
        short_cuts.walked.insert(Walked::default()).earlier = turns;
        short_cuts.learn(Report { examined: seen, ..Report::default() });
        short_cuts
    }

    /// Starts a run of an engine, which may be given the segments that stay before `limit`.
    pub fn allow_up_to(&mut self, limit: u32) {
        (self.limit, self.horizon, self.examined) = (limit, u32::MAX, 0);
        self.placeholders.clear();
        self.walked.iter_mut().for_each(Walked::start_run);
    }

    /// The segments that were joined into the placeholder with this number.
    pub fn parts_of(&self, placeholder: u32) -> impl Iterator<Item = Segment> {
        let (whole, _) = self.placeholders[placeholder as usize];
        let first =
            self.longest(whole.start, |it| it.list == whole.list && it.examined <= whole.examined);
        let parts = first
            .into_iter()
            .flat_map(move |it| it.chain(self.known_from(it.start), whole.examined));
        parts.take_while(move |part| part.end <= whole.end)
    }

    /// How many bytes of the last run's placeholders have their records.
    pub fn built_bytes(&self) -> usize {
        let built = self.placeholders.iter().filter(|(segment, _)| segment.records.is_some());
        built.map(|(segment, _)| (segment.end.offset - segment.start.offset) as usize).sum()
    }

    fn insert(&mut self, mut new: Vec<Segment>) {
        Segment::sort(&mut new);
        let (Some(first), Some(last)) = (new.first(), new.last()) else { return };
        let among = self.index_of(first.start)..self.index_of(last.start);
        let merged = among.start..among.end + new.len();
        self.debt += (self.known.len() - among.end) as i64;
        self.known.splice(among.end..among.end, new);
        Segment::sort(&mut self.known[merged]);
    }

    fn index_of(&self, start: Cursor) -> usize {
        // An engine mostly goes on to the next segment, or over the few that lie inside the last.
        let (passed, ahead) = self.known.split_at(self.hint.min(self.known.len()));
        let is_ahead = passed.last().is_none_or(|last| last.start < start);
        match ahead.iter().take(8).position(|segment| segment.start >= start) {
            Some(index) if is_ahead => passed.len() + index,
            _ => self.known.partition_point(|segment| segment.start < start),
        }
    }

    /// The known segments from the first that starts at `start` or later.
    pub fn known_from(&self, start: Cursor) -> &[Segment] {
        &self.known[self.index_of(start)..]
    }

    /// The longest of the segments from `start` that are `wanted`.
    fn longest(&self, start: Cursor, wanted: impl Fn(&Segment) -> bool) -> Option<Segment> {
        let there = self.known_from(start).iter().take_while(|it| it.start == start);
        there.filter(|it| wanted(it)).max_by_key(|it| (it.end, it.records.is_some())).copied()
    }
}

/// A segment as an engine takes it.
pub(crate) struct ShortCut {
    segment: Segment,
    /// What to add to its offsets to get the draft's.
    shift: u32,
}

impl ShortCut {
    pub fn end(&self) -> Cursor {
        self.segment.end.moved_to(self.segment.end.offset.wrapping_add(self.shift))
    }

    pub fn edge(&self) -> u32 {
        self.segment.edge
    }
}

impl Input<'_> {
    pub(crate) fn spacing(&self) -> u32 {
        self.short_cuts.spacing.unwrap_or(self.options.segment_bytes)
    }

    fn window(&self) -> u32 {
        WINDOW * self.spacing() + 2 * LOOK_AHEAD as u32
    }

    /// Whether an engine at `at`, with `depth` levels open, may be given a segment.
    #[inline]
    pub(crate) fn offers_short_cut(&self, at: Cursor, depth: u32) -> bool {
        let shortest = SHORTEST_RUN.min(self.spacing()) + LOOK_AHEAD as u32;
        at.offset.saturating_add(shortest) <= self.short_cuts.limit
            && depth as usize <= Machine::depth_share(self.plan, &self.options)
    }

    /// Some turns of `list` from `at` on. Unless it `counts` for errors, what fails in them is moot.
    pub(crate) fn short_cut(
        &mut self,
        list: List,
        at: Cursor,
        depth: u32,
        counts: bool,
    ) -> Option<ShortCut> {
        let (start, limit) = self.clear_of_edits(at, self.short_cuts.limit)?;
        let horizon =
            start.offset.saturating_add(self.short_cuts.horizon.saturating_sub(at.offset));
        self.short_cuts.hint = self.short_cuts.index_of(start);
        let fits = |segment: &Segment| segment.list == list && segment.examined <= limit;
        let segment = self.short_cuts.longest(start, fits).or_else(|| {
            self.run_list(list, start, limit.min(horizon.saturating_add(self.window())))?;
            self.short_cuts.longest(start, fits)
        });
        if let Some(walked) = &mut self.short_cuts.walked {
            let edits = self.edits.count_before(at.offset);
            walked.note(Request { list, offset: start.offset, depth, edits }, segment.is_none());
        }
        let mut chain = segment?.chain(self.short_cuts.known_from(start), limit);
        let mut segment = chain.next()?;
        while segment.end.offset < horizon
            && let Some(longer) = chain.next().and_then(|next| segment.joined(&next))
        {
            segment = longer;
        }
        drop(chain);
        let shift = at.offset.wrapping_sub(start.offset);
        self.note_read(at.offset, segment.examined as usize);
        if counts {
            let examined = (segment.examined - start.offset).saturating_add(at.offset);
            self.short_cuts.examined = self.short_cuts.examined.max(examined);
        }
        Some(ShortCut { segment, shift })
    }

    /// The end of known segments of any list that start at `at` and end before `limit`.
    pub(crate) fn skip_segment(&self, at: Cursor, limit: u32) -> Option<Cursor> {
        let (start, limit) = self.clear_of_edits(at, limit)?;
        let first = self.short_cuts.longest(start, |segment| segment.examined <= limit)?;
        let segment = first.chain(self.short_cuts.known_from(start), limit).last()?;
        Some(ShortCut { segment, shift: at.offset.wrapping_sub(start.offset) }.end())
    }

    /// The number of a new placeholder for `short_cut`.
    pub(crate) fn placeholder(&mut self, short_cut: &ShortCut) -> u32 {
        let ShortCut { segment, shift } = *short_cut;
        self.short_cuts.placeholders.push((segment, segment.start.offset.wrapping_add(shift)));
        self.short_cuts.placeholders.len() as u32 - 1
    }

    /// `at` and `limit` in the source, the latter no later than the next edit. `None` at an edit.
    fn clear_of_edits(&self, at: Cursor, limit: u32) -> Option<(Cursor, u32)> {
        let index = self.edits.count_before(at.offset);
        let (before, after) = self.edits.all().split_at(index);
        let limit = after.first().map_or(limit, |next| next.from.offset.min(limit));
        let room = limit.checked_sub(at.offset).filter(|&room| room > 0)?;
        let start = at.offset.wrapping_add(self.edits.shift(index));
        let is_clear = before.last().is_none_or(|last| last.span.end < at.offset);
        is_clear.then_some((at.moved_to(start), start.saturating_add(room)))
    }

    fn run_list(&mut self, list: List, start: Cursor, limit: u32) -> Option<()> {
        let (spacing, window, offset) = (self.spacing(), self.window(), start.offset);
        let room = (limit as usize).min(self.source.len() + LOOK_AHEAD) - offset as usize;
        let short_cuts = &mut self.short_cuts;
        short_cuts.debt -= CREDIT_PER_REQUEST;
        let seen = short_cuts.frontier.saturating_sub(offset);
        let has_window = seen > window;
        if room < SHORTEST_RUN.min(spacing) as usize + LOOK_AHEAD
            || short_cuts.futile.contains(&offset)
            || seen > 2 * LOOK_AHEAD as u32 && short_cuts.debt > FREE_CREDIT
        {
            return None;
        }
        let walked = short_cuts.walked.as_ref().and_then(|walked| walked.end_of(list, offset));
        let window = walked.unwrap_or(offset) as usize + window as usize;
        let limit = if has_window { window.min(limit as usize) } else { limit as usize };
        if has_window {
            let slot = (offset.wrapping_mul(0x9e37_79b1) >> 27) as usize;
            let run = Some((list, start, limit as u32));
            (core::mem::replace(&mut short_cuts.windows[slot], run) != run).then_some(())?;
        }
        // A run stops where a known segment goes on, so that what is known stays of use.
        let ahead = short_cuts.known_from(start).iter();
        let mut ahead = ahead.take_while(|it| (it.start.offset as usize) < limit);
        let until =
            ahead.find(|it| it.list == list && it.start > start).map_or(Cursor::END, |it| it.start);
        let mut tree = short_cuts.built.take_if(|_| !has_window && offset > 0);
        let first = tree.as_ref().map(TreeBuilder::mark);
        let run = self.run_turns(list, (start, until), tree.as_mut(), |it| it.cut_at(limit));
        if let Some((mut tree, first)) = tree.zip(first) {
            if run.as_ref().is_none_or(|(_, report)| report.segments.is_empty()) {
                tree.truncate(first);
            }
            self.short_cuts.built = Some(tree);
        }
        let (end, report) = run?;
        let wasted = report.examined.saturating_sub(end.offset + 2 * LOOK_AHEAD as u32);
        let short_cuts = &mut self.short_cuts;
        short_cuts.futile = end.offset..end.offset + wasted / SPEED_RATIO;
        short_cuts.debt += i64::from(seen.min(report.examined - offset)) + report.lost_fuel as i64;
        if has_window {
            short_cuts.insert(report.segments);
        } else {
            short_cuts.learn(report);
        }
        Some(())
    }

    /// Leaves all further work to the engine and the plain lexer.
    pub(crate) fn drop_fast_path(&mut self) {
        (self.fast, self.short_cuts) = (None, ShortCuts::default());
    }
}
