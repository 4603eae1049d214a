//! Repairs that skip whole lines around an error, or a stray closer before it, going by the indentation.

use super::candidates::column_of_line;
use super::closing::{line_ends, with_closers};
use super::escape::closers;
use super::search::{Horizons, Search};
use crate::input::edits::{Edit, Piece};
use crate::lexer::Cursor;
use crate::plan::Need;
use crate::text::columns::{Column, blanks};
use alloc::vec::Vec;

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

/// Regions that begin at one place. Each ends before the line that starts at one of the offsets `ends`.
struct Regions {
    from: Cursor,
    ends: Vec<u32>,
}

/// The edit that skips least, and takes the engine from before `error` to `far`. It skips nothing
/// from `last_end` on. `former` is the place of the edit that was taken back. The checkpoint stays
/// before it, so that the caller can make that edit again.
pub(super) fn least<'a>(
    search: &mut Search<'_, 'a>,
    (former, error): (Cursor, Cursor),
    last_end: u32,
    far: u32,
) -> Option<Edit<'a>> {
    let places = search.places_before(former, BEFORE, error)?;
    let error_start = search.token(error)?.token.span.start;
    let horizons =
        |search: &mut Search, edit: &Edit| Horizons { near: search.enough(edit.to()), far };
    let (mut best, mut best_length) = (None, u32::MAX);
    for Regions { from, ends } in regions(search, &places, (error, error_start), last_end) {
        let Some(mut skipping) = search.deletion(from) else { continue };
        let (start, begins_line) = (skipping.skipped.start, column_of_line(search, from).is_some());
        if ends.first().is_none_or(|end| end - start >= best_length) {
            continue;
        }
        // Trials are quicker from nearby, but nothing before the checkpoint can be edited.
        if best.is_none() {
            search.approach_from(from.min(former), 1)?;
        }
        let route = if ends[0] > error_start { closers(search, from) } else { Vec::new() };
        let mut ends = ends.into_iter().take_while(|end| end - start < best_length);
        let found = ends.find_map(|end| {
            let text = &search.input.source[start as usize..end as usize];
            skipping.skipped.end = start + text.trim_ascii_end().len() as u32;
            // Where a line break is a token, whole lines take the last one with them.
            if let Some(line_break) = search.deletion(skipping.to())
                && begins_line
                && line_break.skipped.end <= end
            {
                skipping.skipped.end = line_break.skipped.end;
            }
            Some((with_closers(search, &skipping, (&route, 0), horizons)?, end - start))
        });
        if let Some((edit, length)) = found {
            (best, best_length) = (Some(edit), length);
        }
    }
    best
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
        Vec::from_iter(ends.map(|line| line.start).take(count))
    };
    let (mut all, mut next, mut least_column) = (Vec::new(), None::<Line>, None::<Column>);
    if earlier.last().is_none_or(|(_, line)| line.start < error_start) {
        let ends = later.iter().map(|line| line.start).take(OWN_ENDS).collect();
        all.push(Regions { from: error, ends });
    }
    for &(from, line) in earlier.iter().rev() {
        let is_closer = search
            .token(from)
            .is_some_and(|it| Piece::token(search.input.plan, it.token.kind).need == Need::Always);
        match next {
            None => all.push(Regions { from, ends: ends(line.column, OWN_ENDS) }),
            Some(next) if is_closer => all.push(Regions { from, ends: Vec::from([next.start]) }),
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
