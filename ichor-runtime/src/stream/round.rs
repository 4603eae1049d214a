//! One parse of a stream's buffer: which items are final, and which text is no longer needed.

use super::Wanted;
use crate::error::Reporter;
use crate::fast::Segment;
use crate::input::{Input, LockstepStreaming, Prefix, Progress};
use crate::lexer::Cursor;
use crate::plan::{Engine, RuleId, Tag};
use crate::text::columns::is_line_break;
use crate::tree::builder::TreeBuilder;
use crate::{Node, Setup, Span, SyntaxError, Tree, recovery};
use alloc::vec::Vec;

/// An error is put into words once its line has come, or this much of it.
const SHOWN_BYTES: usize = 512;

/// A round that settles nothing in this many bytes at the end of its text is held up.
pub(super) const HELD_UP_BYTES: u32 = 1 << 12;

/// How far items have been handed over. They go in the order of their ends, empty ones last.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Frontier {
    pub offset: u32,
    /// Whether it is past the items that end at `offset` and are not empty.
    pub is_past: bool,
}

impl Frontier {
    pub const END: Self = Self { offset: u32::MAX, is_past: true };

    /// The same place once `cut` has gone from the text.
    pub fn without(self, cut: Span) -> Self {
        match self.offset.checked_sub(cut.end) {
            Some(rest) => Self { offset: cut.start + rest, is_past: self.is_past || rest == 0 },
            None => self.min(Self { offset: cut.start, is_past: true }),
        }
    }

    pub fn has_passed(self, item: Span) -> bool {
        Self { offset: item.end, is_past: item.is_empty() } < self
    }
}

#[derive(Default)]
pub(super) struct Round<'s> {
    /// A tree of the buffer, with an ending supplied if it has none.
    pub tree: Option<Tree<'s>>,
    /// The items that this has passed are final.
    pub frontier: Frontier,
    /// What can be cut once those are handed over, in order.
    pub cuts: Vec<Span>,
    /// The indices of those among them that an error has spoilt.
    pub spoilt: Vec<u32>,
    /// The error that follows them.
    pub error: Option<SyntaxError>,
}

impl Round<'_> {
    /// One that hands over nothing, and only takes `cut` out of the buffer.
    pub fn cutting(cut: Span) -> Self {
        Self { cuts: Vec::from([cut]), ..Self::default() }
    }
}

/// Parses `source`, which more text may follow unless it `is_last`. The last round may have been
/// `held_up` at some offset, far from the end of its text.
pub(super) fn parse<'s>(
    setup: &mut Setup,
    source: &'s str,
    is_last: bool,
    held_up: Option<u32>,
    wanted: &Wanted,
) -> Round<'s> {
    let mut input = match setup.input(source, None) {
        Ok(input) => input,
        Err(error) => return Round { error: Some(error), ..Round::default() },
    };
    let lockstep = input.engine.lockstep(input.plan);
    if let Some(LockstepStreaming { settled, loops }) = lockstep.filter(|_| !is_last)
        && let Some((offset, records)) = settled(&input)
    {
        let Some(last) = offset.checked_sub(1) else { return Round::default() };
        let tree = setup.finish(&input, source, records);
        let needed_from = wanted.item_at(&tree, last).map_or(offset, |item| item.span().start);
        let (frontier, cuts) = (Frontier { offset, is_past: false }, loops(&input, needed_from));
        return Round { tree: Some(tree), frontier, cuts, ..Round::default() };
    }
    // Readings in lockstep that have come this far have met an error, which no further text mends.
    let may_go_on = !is_last && lockstep.is_none();
    let whole = setup.run_whole(&mut input, true);
    if is_last && let Ok(records) = whole.or_else(|_| setup.parse_by_engine(&mut input)) {
        let tree = Some(setup.finish(&input, source, records));
        return Round { tree, frontier: Frontier::END, ..Round::default() };
    }
    // While a long token lacks its end, the engine would take all that is inside it for other tokens.
    if let Some(offset) = held_up.filter(|_| may_go_on)
        && let (Some(settled), _) = probe(&mut input, Cursor::at(offset + HELD_UP_BYTES / 2))
        && settled <= offset
    {
        return Round::default();
    }
    let (settled, abandoned) =
        if may_go_on { probe(&mut input, Cursor::END) } else { (None, Vec::new()) };
    if settled == Some(0) {
        return Round::default();
    }
    let mut early_stop = None;
    let (skeleton, error, settled) = match recovery::skeleton(&mut input) {
        // Only an engine that has given up can have missed the end of a text that fits.
        Ok(skeleton) => (Some(skeleton), None, settled.or((!is_last).then_some(0))),
        Err(mut failure) => {
            let rest = &source[failure.span().map_or(0, |span| span.end as usize)..];
            if settled.is_none() && !(is_last || rest.len() >= SHOWN_BYTES || rest.contains('\n')) {
                return Round::default();
            }
            let report = || Reporter::new(&input).report(&mut input, failure.clone(), None);
            let error = settled.is_none().then(report);
            let completed = recovery::complete(&mut input, failure);
            early_stop = completed.as_ref().filter(|it| it.stops_early).map(|it| it.stop);
            let (skeleton, stop) = completed.map(|it| (it.skeleton, it.stop)).unzip();
            (skeleton, error, Some(stop.unwrap_or(0).min(settled.unwrap_or(u32::MAX))))
        }
    };
    let mut segments = Vec::new();
    let built = skeleton.and_then(|skeleton| {
        let taken = skeleton.records.iter().filter(|it| it.tag.kind == Tag::PLACEHOLDER.kind);
        for record in taken {
            segments.extend(input.short_cuts.parts_of(record.end));
        }
        setup.fill_in(&mut input, &skeleton)
    });
    let Some(records) = built else { return Round { error, ..Round::default() } };
    let mut tree = setup.finish(&input, source, records);
    tree.recovered = !input.edits().is_empty();
    let Some(settled) = settled else {
        return Round { tree: Some(tree), frontier: Frontier::END, ..Round::default() };
    };

    // The last item before an early stop may go on in the text that was skipped.
    let begun = early_stop.and_then(|stop| {
        wanted.items(&tree).map(|item| item.span().start).take_while(|&start| start < stop).last()
    });
    let settled = begun.map_or(settled, |start| start.min(settled));
    // A root holds the text that is skipped after it, which is no part of it as an item.
    if error.is_some()
        && wanted.has(tree.root())
        && let Ok(sound) = setup.without_memory().parse(&source[..settled as usize])
        && is_whole(setup, sound.source(), sound.root())
    {
        tree = sound;
    }
    let last = settled.checked_sub(1).and_then(|offset| wanted.item_at(&tree, offset));
    // An item that only the next token has ended waits for that to fit, or it is a part of something spoilt.
    let seen = &source[..settled as usize];
    let ends_line =
        error.is_some() && seen.ends_with('\n') && last.is_some_and(|it| !it.has_errors());
    let is_past = last.is_some_and(|last| {
        last.span().end == settled && (ends_line || is_whole(setup, seen, last))
    });
    let needed_from = last.map_or(settled, |last| last.span().start);
    segments.retain(|segment| segment.end.offset < needed_from);
    let lists = segments.chunk_by(|one, next| (one.list, one.end) == (next.list, next.start));
    let cuts = match lockstep {
        Some(lockstep) => (lockstep.loops)(&input, needed_from),
        None => lists.filter_map(|list| cut(setup, &mut input, list, &abandoned)).collect(),
    };
    let frontier = Frontier { offset: settled, is_past };
    Round { tree: Some(tree), frontier, cuts, spoilt: Vec::new(), error }
}

/// The offset up to which no further text changes the parse, unless that holds for all of it. Also
/// the long stretches that readings have read in vain, and must be able to read again. The engine
/// stops at `horizon`.
fn probe(input: &mut Input, horizon: Cursor) -> (Option<u32>, Vec<Span>) {
    let Some(mut engine) = input.engine.recognizer(input, input.root) else {
        return (None, Vec::new());
    };
    input.short_cuts.allow_up_to(input.source.len() as u32);
    let (progress, reads) = input.following_reads(|input| engine.advance(input, horizon, u64::MAX));
    let settled = match progress {
        Progress::Aborted(_) => None,
        Progress::OutOfSteps => Some(0),
        _ => reads.settled,
    };
    (settled, reads.abandoned())
}

/// Whether `item` ends where it does whatever follows `source`. Only `peg` can tell without a next token.
fn is_whole(setup: &Setup, source: &str, item: Node) -> bool {
    let Ok(mut input) = setup.input(source, None) else { return false };
    let (plan, span) = (input.plan, item.span());
    let needs_context = plan.tests_columns() || plan.automata.modes.len() > 1;
    let name = &plan.schema.names[item.info().capture.index()];
    let rule = plan.schema.rules.iter().position(|rule| rule.name == *name).map(RuleId::new);
    let is_peg = matches!(plan.engine, Engine::Peg(_));
    let Some(rule) = rule.filter(|_| is_peg && !needs_context) else { return false };
    let prefix = Prefix { rule, start: Cursor::at(span.start), may_be_empty: false, earlier: &[] };
    input.short_cuts.allow_up_to(input.source.len() as u32);
    let (end, reads) = input.following_reads(|input| {
        input.engine.parse_prefix(input, prefix, &mut TreeBuilder::default())
    });
    end.is_ok_and(|end| end.offset == span.end) && reads.settled.is_none()
}

/// What can be cut from between the first and a late one of some consecutive segments of a list.
fn cut(setup: &Setup, input: &mut Input, list: &[Segment], abandoned: &[Span]) -> Option<Span> {
    /// How many segments are tried as the one that goes on after the first.
    const TRIES: usize = 4;
    let is_clear = |it: &Segment| {
        let end = list[list.len() - 1].start.offset;
        abandoned.iter().all(|read| read.end <= it.end.offset || read.start >= end)
    };
    let list = &list[list.iter().position(is_clear)?..];
    let first = &list[0];
    let mut later = list.get(2..)?.iter().rev().take(TRIES);
    let next = later.find(|next| can_follow(setup, input, first, next))?;
    Some(Span::new(first.end.offset, next.start.offset))
}

/// Whether `first` would end as it does, and `next` be read as it is, if they stood side by side.
fn can_follow(setup: &Setup, input: &mut Input, first: &Segment, next: &Segment) -> bool {
    let (source, tests_columns) = (input.source, input.plan.tests_columns());
    let after_break = |at: Cursor| is_line_break(source.as_bytes()[at.offset as usize - 1]);
    if first.end.state != next.start.state || after_break(first.end) != after_break(next.start) {
        return false;
    }
    let before = &source[..first.start.offset as usize];
    let lead = match tests_columns {
        true => before.rfind('\n').unwrap_or(0),
        false => before.floor_char_boundary(before.len().saturating_sub(1)),
    };
    let end = source.ceil_char_boundary(next.examined as usize + SHOWN_BYTES);
    let text = [&source[lead..first.end.offset as usize], &source[next.start.offset as usize..end]];
    let text = text.concat();
    let Ok(mut joined) = setup.input(&text, None) else { return false };
    let [start, joint] = [first.start, first.end].map(|at| at.moved_to(at.offset - lead as u32));
    let column = |input: &mut Input, at: Cursor| {
        let token = input.next_in_source(at).token;
        tests_columns.then(|| input.column_in_source(token.span.start))
    };
    let wanted = column(input, next.start);
    core::mem::swap(&mut joined.memory.lexer.modes, &mut input.memory.lexer.modes);
    let fits = joined.ends_turn(first.list, start, joint) && column(&mut joined, joint) == wanted;
    core::mem::swap(&mut joined.memory.lexer.modes, &mut input.memory.lexer.modes);
    fits
}
