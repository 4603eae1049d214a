//! The edits that might mend one mistake, each with a cost that says how unlikely it is.
//!
//! The costs only break ties. They were set by the `recovery` benchmark.

use super::search::{Error, Search};
use crate::Span;
use crate::error::is_misspelling;
use crate::input::edits::{Edit, EditKind, Piece};
use crate::input::failure::{Failure, Test};
use crate::lexer::{Cursor, string_kind};
use crate::plan::{Need, Token};
use crate::text::columns::{Column, is_line_break};
use alloc::vec;
use alloc::vec::Vec;

/// What each token between an edit and the error adds to its cost.
const DISTANCE: u32 = 3;
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// How many places at each end of a bad string are tried as where it should have been closed.
const STRING_ENDS: usize = 6;
/// How much of a line is searched for such places.
const STRING_BYTES: usize = 400;
/// How many tokens after an error are searched for lines whose columns to try.
const LINES_AHEAD: usize = 32;

/// Every edit in the window of `error`, the likeliest first. Once `allowed` steps are spent, only
/// those at the error itself.
pub(super) fn candidates<'a>(
    search: &mut Search<'_, 'a>,
    error: &Error,
    allowed: u64,
) -> Vec<(u32, Edit<'a>)> {
    let (mut all, deadline) = (Vec::new(), search.steps() + allowed);
    let (columns, suspects_quote) = (columns(search, error), suspects_quote(search, error));
    for (distance, &at) in (0..).zip(error.window.iter().rev()) {
        if search.steps() > deadline {
            break;
        }
        let known = all.len();
        let mut pieces = search.viable(at);
        let leaf = |piece: &Piece| search.input.plan.vocabulary.kind(piece.kind).leaf;
        pieces.dedup_by_key(|piece| (leaf(piece), piece.text));
        of_one_token(search, at, &pieces, &mut all);
        if suspects_quote {
            of_a_string(search, at, &pieces, &mut all);
        }
        if let Some(own) = column_of_line(search, at).filter(|_| !columns.is_empty()) {
            let others = columns.iter().filter(|&&column| column != own);
            all.extend(
                others
                    .map(|&column| (8, Edit { kind: EditKind::Reindent(column), ..Edit::at(at) })),
            );
        }
        all[known..].iter_mut().for_each(|candidate| candidate.0 += distance * DISTANCE);
    }
    all.sort_by_key(|(cost, edit)| (*cost, edit.from));
    all
}

/// Adds the deletion, the insertions and the replacements at `at`.
fn of_one_token<'a>(
    search: &mut Search<'_, 'a>,
    at: Cursor,
    pieces: &[Piece<'a>],
    all: &mut Vec<(u32, Edit<'a>)>,
) {
    let (found, deletion) = (search.token(at).map(|next| next.token), search.deletion(at));
    let source = search.input.source;
    let is_bad = found.is_some_and(|found| search.input.is_lexical_error(found));
    let text = found.map_or("", |found| &source[found.span.range()]);
    // A closer or an operand is mostly missing from the end of a line.
    let gap = source.get(at.offset as usize..found.map_or(0, |found| found.span.start as usize));
    let ends_a_line = gap.is_some_and(|gap| gap.contains('\n'));
    let is_stray = is_bad && !text.starts_with(QUOTES);
    all.extend(deletion.clone().map(|edit| (if is_stray { 4 } else { deletion_cost(text) }, edit)));
    for &piece in pieces {
        let insertion = insertion_cost(piece);
        let finishes = ends_a_line && (piece.need == Need::Always || piece.text.is_none());
        all.push((
            if finishes { insertion - 8 } else { insertion },
            Edit { pieces: vec![piece], ..Edit::at(at) },
        ));
        let cost = match piece.text {
            Some(word) if is_misspelling(text, word) => 0,
            None if is_bad => 5,
            _ => 30 + insertion / 2,
        };
        let mut edit = deletion.as_ref().map(|deletion| replacement(deletion, piece));
        // The piece makes its moves in place of those of an `@error` token.
        let moves = is_bad && !search.input.plan.vocabulary.kind(piece.kind).moves.is_empty();
        if let Some(edit) = edit.as_mut().filter(|_| moves && search.input.given.is_none()) {
            edit.resume = search.input.trivia_in_source(at).1.state;
        }
        all.extend(edit.map(|edit| (cost, edit)));
    }
}

fn replacement<'a>(deletion: &Edit<'a>, piece: Piece<'a>) -> Edit<'a> {
    Edit { pieces: vec![piece], kind: EditKind::Replacement, ..*deletion }
}

fn deletion_cost(text: &str) -> u32 {
    match text {
        // Dearer than supplying an operand: its partner would be missed later.
        "(" | ")" | "[" | "]" | "{" | "}" => 23,
        _ if text.starts_with(char::is_alphanumeric) => 26,
        _ => 19,
    }
}

fn insertion_cost(piece: Piece) -> u32 {
    let is_punctuation = piece.text.is_some_and(|text| !text.starts_with(char::is_alphanumeric));
    match piece.need {
        Need::Always => 10,
        _ if piece.text == Some(",") => 20,
        Need::AsName => 21,
        Need::Sometimes if piece.text.is_none() || is_punctuation => 22,
        _ if is_punctuation => 24,
        _ => 28,
    }
}

/// Whether the text at the error looks as it would after a lost quote.
fn suspects_quote(search: &mut Search, error: &Error) -> bool {
    let (source, at) = (search.input.source, error.cursor());
    let has_lexer = !search.input.is_scannerless() && search.input.given.is_none();
    search.token(at).filter(|_| has_lexer).is_some_and(|next| {
        let Token { span, .. } = next.token;
        let is_after_quote =
            span.start == at.offset && source[..at.offset as usize].ends_with(QUOTES);
        let is_bad = search.input.is_lexical_error(next.token);
        let opens = source[span.range()].starts_with(QUOTES);
        is_after_quote
            || opens && (is_bad || span.start == at.offset)
            || source[span.end as usize..].starts_with(QUOTES)
    })
}

/// Adds the edits that take the text at `at` as a string that lacks a quote, and lex on from there.
fn of_a_string<'a>(
    search: &mut Search<'_, 'a>,
    at: Cursor,
    pieces: &[Piece<'a>],
    all: &mut Vec<(u32, Edit<'a>)>,
) {
    let Some(deletion) = search.deletion(at) else { return };
    let start = deletion.skipped.start as usize;
    let rest = &search.input.source[start..];
    let line = rest[..rest.floor_char_boundary(STRING_BYTES)]
        .split(['\r', '\n'])
        .next()
        .unwrap_or_default();
    let (mut ends, cost): (Vec<_>, _) = if line.starts_with(QUOTES) {
        let text = &line[..line.len().min(deletion.skipped.range().len())];
        let marks =
            text.char_indices().filter(|&(offset, it)| offset > 0 && it.is_ascii_punctuation());
        (marks.map(|(offset, _)| offset).chain([text.len()]).rev().collect(), 6)
    } else {
        (Vec::from_iter(line.find(QUOTES).map(|quote| quote + 1)), 9)
    };
    if ends.len() > 2 * STRING_ENDS {
        ends.drain(STRING_ENDS..ends.len() - STRING_ENDS);
    }
    let plan = search.input.plan;
    let string =
        line.chars().find(|it| QUOTES.contains(it)).and_then(|quote| string_kind(plan, quote));
    let Some(&piece) = pieces.iter().find(|piece| Some(piece.kind) == string) else { return };
    for end in ends {
        let skipped = Span::new(start as u32, (start + end) as u32);
        all.push((cost, Edit { skipped, ..replacement(&deletion, piece) }));
    }
}

/// The column of the token after `at`, if it is the first on its line.
pub(super) fn column_of_line(search: &mut Search, at: Cursor) -> Option<Column> {
    let start = search.token(at)?.token.span.start;
    let before = search.input.source.as_bytes()[..start as usize].iter().rev();
    let is_first =
        before.copied().find(|byte| !matches!(byte, b' ' | b'\t')).is_none_or(is_line_break);
    is_first.then(|| search.input.column_in_source(start))
}

/// The columns that a line near `error` may have been meant for, if a test of layout has failed.
fn columns(search: &mut Search, error: &Error) -> Vec<Column> {
    let Failure::Misplaced { tests, .. } = &error.failure else { return Vec::new() };
    let wanted = tests.iter().filter_map(|test| match *test {
        Test::Column(column) | Test::Tabs(column) => Some(column),
        Test::Indent(column) => Some(column.after(b' ')),
        Test::Gap | Test::NoGap | Test::Text(_) => None,
    });
    let mut columns: Vec<_> = wanted.collect();
    if !columns.is_empty() {
        let mut places = error.window.clone();
        for _ in 0..search.scale(LINES_AHEAD) {
            places.extend(search.token(places[places.len() - 1]).map(|next| next.after()));
        }
        columns.extend(places.into_iter().filter_map(|at| column_of_line(search, at)));
    }
    let is_new = |&(index, column): &(usize, &Column)| !columns[..index].contains(column);
    columns.iter().enumerate().filter(is_new).map(|(_, &column)| column).collect()
}
