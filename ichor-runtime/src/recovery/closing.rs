//! Repairs that close several things at once: modes or tags that have lost their ends, or all that a
//! line has left open.
//!
//! An edit of one token may get past such a mistake, and then make an error of every later line.

use super::candidates::column_of_line;
use super::escape::{closers, required};
use super::openers::opens_endless_string;
use super::search::{Error, Horizons, Search};
use crate::input::edits::{Edit, EditKind, Piece};
use crate::input::failure::{Failure, Test};
use crate::lexer::Cursor;
use crate::plan::Need;

/// The most lines, of about so many bytes, that are skipped to close a mode.
const LINES: usize = 4;
const LINES_IF_UNCLOSED: usize = 100;
const LONGEST_LINE: usize = 400;
/// How far after an error the lines must end by which it is told that its own was cut short.
const LINES_REACH: usize = 1 << 15;

/// Which lines [`of_modes`] may skip, and how far it must then get.
#[derive(Clone, Copy)]
pub(super) enum Skip {
    /// A few that end by this offset, and so hold no further mistake. It must get far.
    Until(u32),
    /// Many, as the mode is never closed. It must get so many bytes past the near horizon.
    Any(u32),
}

/// An edit that closes the modes that are open: at the end of a line shortly before the error, at
/// the error, or in place of the rest of some lines.
pub(super) fn of_modes<'a>(
    search: &mut Search<'_, 'a>,
    error: &Error,
    skip: Skip,
    Horizons { near, far }: Horizons,
) -> Option<Edit<'a>> {
    let is_in_mode = |at: &Cursor| at.state != Cursor::default().state;
    let at = Some(error.cursor()).filter(is_in_mode)?;
    let mut skipping = search.deletion(at).filter(|_| search.input.given.is_none())?;
    let horizons = |search: &mut Search, edit: &Edit| {
        let near = near.max(search.enough(edit.to()));
        match skip {
            Skip::Until(_) => Horizons { near, far },
            Skip::Any(bytes) => Horizons { near, far: far.min(near.saturating_add(bytes)) },
        }
    };
    let closes = |search: &mut Search<'_, 'a>, skipping: &Edit<'a>, route: &[Piece<'a>]| {
        let closer = route.iter().position(|piece| piece.need == Need::Always)?;
        with_closers(search, skipping, (route, closer + 1), horizons)
    };
    let (lines, last_end, earlier) = match skip {
        Skip::Until(reach) => (LINES, reach, &[][..]),
        Skip::Any(_) => (LINES_IF_UNCLOSED, u32::MAX, &error.window[..error.window.len() - 1]),
    };
    for &from in earlier.iter().rev().take_while(|from| is_in_mode(from)) {
        if column_of_line(search, from).is_some() {
            let route = closers(search, from);
            if let Some(edit) = closes(search, &Edit::at(from), &route) {
                return Some(edit);
            }
        }
    }
    let ends = line_ends(search, skipping.skipped.start, lines * LONGEST_LINE).take(lines);
    let mut ends = ends.take_while(|&end| end <= last_end).peekable();
    ends.peek()?;
    let route = closers(search, at);
    closes(search, &Edit::at(at), &route).or_else(|| {
        ends.find_map(|end| {
            skipping = up_to(search, skipping.clone(), end);
            closes(search, &skipping, &route)
        })
    })
}

/// An edit that finishes the line of `error` or else skips it, if that does better than `rival`: it
/// gets through the next two lines, where the rival fails in them or has to join two lines.
///
/// `reach` is how far the rival gets, if that is known.
pub(super) fn of_line<'a>(
    search: &mut Search<'_, 'a>,
    error: &Error,
    rival: &Edit<'a>,
    reach: Option<u32>,
) -> Option<Edit<'a>> {
    let source = search.input.source;
    let skipping = search.deletion(error.cursor()).filter(|_| search.input.given.is_none())?;
    let mut ends = line_ends(search, skipping.skipped.start, LINES_REACH);
    let (own, after_all) = (ends.next()?, source.len() as u32 + 1);
    let is_near_end = after_all - own <= LINES_REACH as u32;
    let far =
        ends.nth(1).map(|end| before_break(source, end)).or(is_near_end.then_some(after_all))?;
    let reach = reach.unwrap_or_else(|| search.reach(rival, far, true));
    let is_bad = search.token(rival.from).is_some_and(|it| {
        search.input.is_lexical_error(it.token) && it.token.span == rival.skipped
    });
    let joins_lines = !is_bad && source[rival.skipped.range()].contains('\n');
    // What the rival has not got through may hold another mistake, and is not skipped.
    (if joins_lines {
        reach >= before_break(source, own)
    } else {
        (own + 1..far).contains(&reach)
    })
    .then_some(())?;
    let horizons = |search: &mut Search, edit: &Edit| Horizons {
        near: search.enough(edit.to()).min(far),
        far: far.max(reach.min(after_all)),
    };
    let route = closers(search, error.cursor());
    let finishing = |search: &mut Search<'_, 'a>, skipping: &Edit<'a>| {
        with_closers(search, skipping, (&route, 1), horizons)
    };
    finishing(search, &Edit::at(error.cursor()))
        .or_else(|| {
            let rest = up_to(search, skipping.clone(), own);
            finishing(search, Some(&rest).filter(|rest| rest.skipped.end <= own)?)
        })
        .or_else(|| {
            let begins_line = |&at: &Cursor| column_of_line(search, at).is_some();
            let first = error.window.iter().copied().rfind(begins_line)?;
            let first = search.deletion(first)?;
            let mut line = up_to(search, first, own + 1);
            // A token for a line break may hold the next line's indentation too.
            if let Some(last) = search.deletion(line.to()).filter(|it| it.skipped.start <= own)
                && source[last.skipped.range()].trim_ascii().is_empty()
            {
                line.skipped.end = last.skipped.end;
            }
            with_closers(search, &line, (&[], 0), horizons)
        })
}

/// Where a remembered text was expected, as a tag's name is: an edit that gets to the `reach` of a
/// `rival`. It closes all inside what has the name at the error, or corrects that name. Failing that
/// it closes anything, sooner than let the rival change earlier text.
pub(super) fn of_named<'a>(
    search: &mut Search<'_, 'a>,
    error: &Error,
    rival: &Edit<'a>,
    reach: u32,
    Horizons { near, far }: Horizons,
) -> Option<Edit<'a>> {
    let Failure::Misplaced { tests, .. } = &error.failure else { return None };
    tests.iter().any(|test| matches!(test, Test::Text(_))).then_some(())?;
    let (source, at) = (search.input.source, error.cursor());
    let (route, far) = (closers(search, at), far.min(reach));
    let horizons = |_: &mut Search, _: &Edit| Horizons { near: near.min(far), far };
    let found = search.token(at).map_or("", |next| &source[next.token.span.start as usize..]);
    let is_name = |text: &str| text.starts_with(char::is_alphanumeric) && found.starts_with(text);
    let mut counts = (2..route.len()).filter(|&count| route[count].text.is_some_and(is_name));
    counts
        .find_map(|count| with_closers(search, &Edit::at(at), (&route[..count], count), horizons))
        .or_else(|| {
            let name = replacing_word(search, at)?;
            with_closers(search, &name, (route.get(..1)?, 1), horizons)
        })
        .or_else(|| {
            (rival.from < at).then_some(())?;
            with_closers(search, &Edit::at(at), (&route, 2), horizons)
        })
}

/// Without a lexer, where other edits replace one character: an edit for the whole word after `at`.
fn replacing_word<'a>(search: &mut Search<'_, 'a>, at: Cursor) -> Option<Edit<'a>> {
    let mut edit = search.deletion(at).filter(|_| search.input.is_scannerless())?;
    let rest = &search.input.source[edit.skipped.start as usize..];
    let rest = &rest[..rest.floor_char_boundary(LONGEST_LINE)];
    let length = rest.find(|it: char| !it.is_alphanumeric() && !matches!(it, '_' | '-'))?;
    (edit.kind, edit.skipped.end) = (EditKind::Replacement, edit.skipped.start + length as u32);
    (length > 0).then_some(edit)
}

/// Where nothing may stand in the column of `error`: an edit that supplies a line which the block
/// before it needs, such as a `finally` clause. It must get past `reach`.
pub(super) fn of_block<'a>(
    search: &mut Search<'_, 'a>,
    error: &Error,
    reach: u32,
    Horizons { near, far }: Horizons,
) -> Option<Edit<'a>> {
    let (Failure::Misplaced { expected, .. } | Failure::Unexpected { expected, .. }) =
        &error.failure
    else {
        return None;
    };
    (expected.is_empty() && reach < far && search.input.plan.tests_columns()).then_some(())?;
    let from = *error.window.iter().nth_back(1)?;
    let (line_break, route) = (search.token(from)?.token.kind, required(search, from));
    (route.first()?.kind == line_break).then_some(())?;
    let far = near.max(reach + 1);
    with_closers(search, &Edit::at(from), (&route, 2), |_, _| Horizons { near, far })
}

/// The end of so many lines from `at` on, or an offset past any if they are too long or too few.
pub(super) fn after_lines(search: &Search, at: Cursor, count: usize) -> u32 {
    let end = line_ends(search, at.offset, count * LONGEST_LINE).nth(count - 1);
    end.map_or(u32::MAX, |end| before_break(search.input.source, end))
}

/// The end of the text of a line that ends at `end`. An engine gets that far without the next line.
pub(super) fn before_break(source: &str, end: u32) -> u32 {
    end - u32::from(source[..end as usize].ends_with('\r'))
}

/// The offsets of the line feeds among so many bytes from `start` on.
pub(super) fn line_ends<'a>(
    search: &Search<'_, 'a>,
    start: u32,
    bytes: usize,
) -> impl Iterator<Item = u32> + use<'a> {
    let rest = (start..).zip(&search.input.source.as_bytes()[start as usize..]).take(bytes);
    rest.filter(|(_, byte)| **byte == b'\n').map(|(end, _)| end)
}

/// `skipping`, with all further tokens that end by `end`.
fn up_to<'a>(search: &mut Search<'_, 'a>, mut skipping: Edit<'a>, end: u32) -> Edit<'a> {
    while let Some(further) = search.deletion(skipping.to()).filter(|it| it.skipped.end <= end) {
        skipping.skipped.end = further.skipped.end;
    }
    skipping
}

/// `skipping` with the fewest pieces of `route`, but at least so many, that take the engine to both
/// of its `horizons`.
pub(super) fn with_closers<'a>(
    search: &mut Search<'_, 'a>,
    skipping: &Edit<'a>,
    (route, least): (&[Piece<'a>], usize),
    horizons: impl Fn(&mut Search, &Edit) -> Horizons,
) -> Option<Edit<'a>> {
    (least..=route.len()).map(|count| Edit { pieces: route[..count].into(), ..*skipping }).find(
        |edit| {
            let Horizons { near, far } = horizons(search, edit);
            search.reach(edit, near, false) >= near
                && search.reach(edit, far, true) >= far
                && !opens_endless_string(search, edit, edit.to())
        },
    )
}
