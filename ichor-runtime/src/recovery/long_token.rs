//! The repair for a string or a comment that may span lines, and has lost its end.
//!
//! The lexer reads its text as code. Mended token by token, each of its lines would be an error.

use super::closing::{before_break, line_ends, with_closers};
use super::escape;
use super::repair::CONVINCING;
use super::search::{Error, FAR, Horizons, Search};
use crate::input::edits::{Edit, EditKind, Piece};
use crate::lexer::{Cursor, UnclosedToken};
use alloc::vec::Vec;

/// A rival that gets past so many lines that are not blank, the error's own included, has read code.
const LINES_OF_CODE: usize = 4;
/// How many lines are tried as the token's last. Each trial may have to lex all the trivia after it.
const MOST_LINES: usize = 1000;

/// If a token at or shortly before `error` is never closed: an edit that ends it with the first line
/// after which the input is sound, or else with the input. `reach` is how far the best rival gets.
pub(super) fn ending<'a>(
    search: &mut Search<'_, 'a>,
    error: &Error,
    reach: u32,
) -> Option<Edit<'a>> {
    let (source, at) = (search.input.source, error.cursor());
    (!search.input.is_scannerless() && search.input.given.is_none()).then_some(())?;
    (reach < at.offset.saturating_add(CONVINCING)).then_some(())?;
    let read = source.get(at.offset as usize..reach as usize).unwrap_or_default();
    let lines = read.lines().filter(|line| !line.trim_ascii().is_empty());
    (lines.count() <= LINES_OF_CODE).then_some(())?;

    let (from, unclosed) =
        error.window.iter().find_map(|&at| Some((at, unclosed_at(search, at)?)))?;
    let mut edit = search.deletion(from)?;
    let pieces = Vec::from_iter(unclosed.kind.map(|kind| Piece::token(search.input.plan, kind)));
    if !pieces.is_empty() {
        edit.kind = EditKind::Replacement;
    }
    let start = edit.skipped.start;
    let error_start = search.token(at).map_or(start, |it| it.token.span.start);
    let horizons = |search: &mut Search, edit: &Edit| {
        let near = search.enough(edit.to());
        Horizons { near, far: near.saturating_add(CONVINCING) }
    };
    let last = Some(source.len() as u32).filter(|length| length - start <= FAR);
    let ends = line_ends(search, start, FAR as usize).take(MOST_LINES).chain(last);
    let ends = ends.map(|end| before_break(source, end));
    let sound = ends.filter(|&end| end > error_start).find_map(|end| {
        edit.skipped.end = end;
        with_closers(search, &edit, (&pieces, pieces.len()), horizons)
    });
    sound.or_else(|| {
        let at_opener = Error { window: Vec::from([from]), failure: error.failure.clone() };
        last.and_then(|_| escape::to_the_end(search, &at_opener))
    })
}

/// The token after `at`, if the lexer has looked in vain for the end of a longer one over several lines.
fn unclosed_at(search: &mut Search, at: Cursor) -> Option<UnclosedToken> {
    let token = search.token(at)?.token;
    let state = search.input.trivia_in_source(at).1.state;
    let (plan, rest) = (search.input.plan, &search.input.source[token.span.start as usize..]);
    let mode = search.input.memory.lexer.modes.top(state).unwrap_or(plan.vocabulary.start_mode);
    let rest = &rest[..rest.floor_char_boundary(FAR as usize)];
    UnclosedToken::find(plan, mode, rest, token.span.range().len())
}
