//! Repairs that skip whole lines around an error, or a stray closer before it, going by the indentation.

use super::candidates::column_of_line;
use super::closing::line_ends;
use super::escape::closers;
use super::openers::opens_endless_string;
use super::search::Search;
use crate::input::edits::{Edit, Piece};
use crate::lexer::Cursor;
use crate::plan::{Need, TokenKind};
use crate::text::columns::{Column, blanks};
use alloc::vec::Vec;
use core::ops::RangeInclusive;

/// How many bytes before an error, and after it, may be skipped.
const BEFORE: u32 = 2048;
const AFTER: u32 = 4096;
/// How many ends are tried for a region that starts in the error's line, and for one around that line.
const OWN_ENDS: usize = 48;
const OUTER_ENDS: usize = 4;

/// A line that is not blank.
#[derive(Clone, Copy)]
struct Line {
    /// The offset after its indentation.
    start: u32,
    column: Column,
}

/// Regions that begin at one place. Each ends before one of the lines `ends`.
struct Regions {
    from: Cursor,
    ends: Vec<Line>,
}

/// Trials that skip from one place, and agree in this, are taken to go on in the same state.
#[derive(Clone, Copy, PartialEq)]
struct Nesting {
    /// How many closers the trial supplies.
    closers: usize,
    /// The column of the line after the region.
    column: Column,
    /// Whether that line begins with a closer, and so starts one level deeper than its column says.
    is_before_closer: bool,
}

/// A trial that has failed.
struct DeadEnd {
    nesting: Nesting,
    reach: u32,
    /// The kind of the first token after the region, if the engine has not taken it.
    rejected: Option<TokenKind>,
}

impl DeadEnd {
    /// Whether a trial that goes on at `line`, whose first token is of the kind `first`, is expected to
    /// fail in the same way.
    fn rules_out(&self, nesting: Nesting, line: Line, first: Option<TokenKind>) -> bool {
        self.nesting == nesting
            && (line.start < self.reach || first.is_some() && first == self.rejected)
    }
}

/// The edit that skips least, and takes the engine from before `error` to `far`. The line after it
/// starts within `allowed_ends`. `former` is the place of the edit that was taken back. The checkpoint stays
/// before it, so that the caller can make that edit again.
pub(super) fn least<'a>(
    search: &mut Search<'_, 'a>,
    (former, error): (Cursor, Cursor),
    allowed_ends: RangeInclusive<u32>,
    far: u32,
) -> Option<Edit<'a>> {
    let places = search.places_before(former, BEFORE, error)?;
    let error_start = search.token(error)?.token.span.start;
    let (mut best, mut best_length) = (None, u32::MAX);
    for Regions { from, mut ends } in
        regions(search, &places, (error, error_start), *allowed_ends.end())
    {
        ends.retain(|end| allowed_ends.contains(&end.start));
        let Some(mut skipping) = search.deletion(from) else { continue };
        let (start, begins_line) = (skipping.skipped.start, column_of_line(search, from).is_some());
        if ends.first().is_none_or(|end| end.start - start >= best_length) {
            continue;
        }
        // Trials are quicker from nearby, but nothing before the checkpoint can be edited.
        if best.is_none() {
            search.approach_from(from.min(former), 1)?;
        }
        let route = if ends[0].start > error_start { closers(search, from) } else { Vec::new() };
        let mut ends = ends.into_iter().take_while(|end| end.start - start < best_length);
        let mut dead_ends = Vec::new();
        let found = ends.find_map(|line| {
            let end = line.start;
            let text = &search.input.source[start as usize..end as usize];
            skipping.skipped.end = start + text.trim_ascii_end().len() as u32;
            // Where a line break is a token, whole lines take the last one with them.
            if let Some(line_break) = search.deletion(skipping.to())
                && begins_line
                && line_break.skipped.end <= end
            {
                skipping.skipped.end = line_break.skipped.end;
            }
            Some((resume_at(search, (&skipping, &route), line, far, &mut dead_ends)?, end - start))
        });
        if let Some((edit, length)) = found {
            (best, best_length) = (Some(edit), length);
        }
    }
    best
}

/// `skipping`, which ends before `line`, with the fewest pieces of `route` that take the engine to `far`.
fn resume_at<'a>(
    search: &mut Search<'_, 'a>,
    (skipping, route): (&Edit<'a>, &[Piece<'a>]),
    line: Line,
    far: u32,
    dead_ends: &mut Vec<DeadEnd>,
) -> Option<Edit<'a>> {
    let first =
        search.token(skipping.to()).map(|it| it.token).filter(|it| it.span.start == line.start);
    let near = search.enough(skipping.to());
    let is_before_closer = is_closer(search, skipping.to());
    for closers in 0..=route.len() {
        let nesting = Nesting { closers, column: line.column, is_before_closer };
        if dead_ends.iter().any(|it| it.rules_out(nesting, line, first.map(|it| it.kind))) {
            continue;
        }
        let edit = Edit { pieces: route[..closers].into(), ..*skipping };
        let mut reach = search.reach(&edit, near, false);
        if reach >= near {
            reach = search.reach(&edit, far, true);
        }
        if reach < far {
            let rejected = first.filter(|first| reach < first.span.end).map(|first| first.kind);
            dead_ends.push(DeadEnd { nesting, reach, rejected });
        } else if !opens_endless_string(search, &edit, edit.to()) {
            return Some(edit);
        }
    }
    None
}

/// The regions that begin at one of the `places` that lead up to the error, in order.
fn regions(
    search: &mut Search,
    places: &[Cursor],
    (error, error_start): (Cursor, u32),
    last_end: u32,
) -> Vec<Regions> {
    let earlier = Vec::from_iter(places.iter().filter_map(|&at| Some((at, line_at(search, at)?))));
    let later = lines_of_text(search, error_start, last_end.min(error_start.saturating_add(AFTER)));
    // A region ends before a line that is no deeper than any in it.
    let ends = |mut column: Column, count: usize| {
        let ends = later.iter().filter(|line| {
            column = column.min(line.column);
            line.column == column
        });
        Vec::from_iter(ends.copied().take(count))
    };
    let (mut all, mut next, mut least_column) = (Vec::new(), None::<Line>, None::<Column>);
    if earlier.last().is_none_or(|(_, line)| line.start < error_start) {
        let ends = later.iter().copied().take(OWN_ENDS).collect();
        all.push(Regions { from: error, ends });
    }
    for &(from, line) in earlier.iter().rev() {
        let is_closer = is_closer(search, from);
        match next {
            None => all.push(Regions { from, ends: ends(line.column, OWN_ENDS) }),
            Some(next) if is_closer => all.push(Regions { from, ends: Vec::from([next]) }),
            Some(_) if least_column.is_none_or(|least| line.column < least) => {
                all.push(Regions { from, ends: ends(line.column, OUTER_ENDS) });
            }
            Some(_) => {}
        }
        next = Some(line);
        // A closer stands in the column of the line that it belongs to.
        if !is_closer && least_column.is_none_or(|least| line.column < least) {
            least_column = Some(line.column);
        }
    }
    all.reverse();
    all
}

/// Whether the token after `at` closes something.
fn is_closer(search: &mut Search, at: Cursor) -> bool {
    let plan = search.input.plan;
    search.token(at).is_some_and(|it| Piece::token(plan, it.token.kind).need == Need::Always)
}

/// The line whose first token comes after `at`, if one does.
fn line_at(search: &mut Search, at: Cursor) -> Option<Line> {
    let (column, span) = (column_of_line(search, at)?, search.token(at)?.token.span);
    let is_blank = search.input.source[span.range()].trim_ascii().is_empty();
    (!is_blank).then_some(Line { start: span.start, column })
}

/// The lines that start after the offset `first`, up to `last`. The lexer is not asked, since strings
/// and code may have changed places.
fn lines_of_text(search: &mut Search, first: u32, last: u32) -> Vec<Line> {
    let source = search.input.source;
    let breaks = line_ends(search, first, last.saturating_sub(first) as usize);
    let starts = breaks.map(|end| end + 1 + blanks(&source[end as usize + 1..]) as u32);
    let is_text =
        |&start: &u32| source[start as usize..].starts_with(|it| it != '\r' && it != '\n');
    let starts = starts.filter(|start| *start <= last && is_text(start));
    starts.map(|start| Line { start, column: search.input.column_in_source(start) }).collect()
}
