//! The edits that might mend one mistake, each with a cost that says how unlikely it is.
//!
//! The costs only break ties. They were set by the `recovery` benchmark.

use super::search::{Error, Search};
use crate::Span;
use crate::error::is_misspelling;
use crate::fast::Lexed;
use crate::input::edits::{Edit, EditKind, Piece};
use crate::input::failure::{Failure, Test};
use crate::lexer::{Cursor, needs_quotes, string_kind};
use crate::plan::{Need, Token, TokenKind};
use crate::text::columns::{Column, starts_line};
use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

/// What each token between an edit and the error adds to its cost.
const DISTANCE: u32 = 3;
pub(super) const QUOTES: [char; 3] = ['"', '\'', '`'];
/// The cost of dropping a quote that has begun a string.
const STRAY_QUOTE: u32 = 12;
/// The cost of mending a misspelt keyword before the error. Only one at the error costs less.
const EARLIER_KEYWORD: u32 = 1;
/// How many places at each end of a bad string are tried as where it should have been closed.
const STRING_ENDS: usize = 6;
/// How much of a line is searched for such places.
pub(super) const STRING_BYTES: usize = 400;
/// How many tokens after an error are searched for lines whose columns to try.
const LINES_AHEAD: usize = 32;

/// The edits in the window of an error, the likeliest first.
///
/// Most mistakes are mended by one of the first few, so a place is looked at only once an edit
/// there could be the next.
pub(super) struct Candidates<'e, 'a> {
    error: &'e Error,
    suspects_quote: bool,
    /// How many places, from that of the error backward, have been looked at.
    distance: u32,
    /// The steps that looking at places may still take.
    allowed: u64,
    all: Vec<Candidate<'a>>,
    /// The cost, the place and the index of those that have not been given.
    queue: BinaryHeap<Reverse<(u32, u32, usize)>>,
}

/// An edit, with the piece that it supplies kept apart so that it needs no allocation.
struct Candidate<'a> {
    cost: u32,
    edit: Edit<'a>,
    piece: Option<Piece<'a>>,
}

impl<'a> Candidate<'a> {
    fn plain(cost: u32, edit: Edit<'a>) -> Self {
        Self { cost, edit, piece: None }
    }

    fn replacement(cost: u32, deletion: &Edit<'a>, piece: Piece<'a>) -> Self {
        let edit = Edit { pieces: Vec::new(), kind: EditKind::Replacement, ..*deletion };
        Self { cost, edit, piece: Some(piece) }
    }
}

impl<'e, 'a> Candidates<'e, 'a> {
    pub fn new(search: &mut Search<'_, 'a>, error: &'e Error, allowed: u64) -> Self {
        let (mut all, suspects_quote) =
            (of_indentation(search, error), suspects_quote(search, error));
        of_earlier_keywords(search, error, &mut all);
        let entries = all.iter().enumerate();
        let queue =
            entries.map(|(index, it)| Reverse((it.cost, it.edit.from.offset, index))).collect();
        Self { error, suspects_quote, distance: 0, allowed, all, queue }
    }

    /// The next edit from the place `first` on. Before that, there are only closers at the ends of lines.
    pub fn next(&mut self, search: &mut Search<'_, 'a>, first: Cursor) -> Option<Edit<'a>> {
        loop {
            let is_due = |next: &Reverse<(u32, _, _)>| next.0.0 < self.distance * DISTANCE;
            let mut places = self.error.window.iter().rev().skip(self.distance as usize);
            match places.next().filter(|_| self.allowed > 0) {
                Some(&at) if at < first && !ends_line(search, at) => self.distance += 1,
                Some(&at) if !self.queue.peek().is_some_and(is_due) => self.look_at(search, at),
                _ => {
                    let Candidate { edit, piece, .. } = &self.all[self.queue.pop()?.0.2];
                    let closes = edit.kind == EditKind::Splice
                        && piece.is_some_and(|it| it.need == Need::Always);
                    if edit.from >= first || closes && ends_line(search, edit.from) {
                        return Some(Edit { pieces: Vec::from_iter(*piece), ..*edit });
                    }
                }
            }
        }
    }

    fn look_at(&mut self, search: &mut Search<'_, 'a>, at: Cursor) {
        let (known, steps) = (self.all.len(), search.steps());
        let mut pieces = search.viable(at);
        self.allowed = self.allowed.saturating_sub(search.steps() - steps);
        let leaf = |piece: &Piece| search.input.plan.vocabulary.kind(piece.kind).leaf;
        pieces.dedup_by_key(|piece| (leaf(piece), piece.text));
        of_one_token(search, at, self.distance == 0, &pieces, &mut self.all);
        if self.suspects_quote {
            of_a_string(search, at, &pieces, &mut self.all);
        }
        let new = self.all.iter().enumerate().skip(known);
        let extra = self.distance * DISTANCE;
        self.queue.extend(new.map(|(index, it)| Reverse((it.cost + extra, at.offset, index))));
        self.distance += 1;
    }
}

/// Adds the deletion, the insertions and the replacements at `at`.
fn of_one_token<'a>(
    search: &mut Search<'_, 'a>,
    at: Cursor,
    is_at_error: bool,
    pieces: &[Piece<'a>],
    all: &mut Vec<Candidate<'a>>,
) {
    let (found, deletion) = (search.token(at).map(|next| next.token), search.deletion(at));
    let source = search.input.source;
    // Before the error, text that the lexer alone cannot match was taken as a contextual token.
    let is_bad = is_at_error && found.is_some_and(|found| search.input.is_lexical_error(found));
    let text = found.map_or("", |found| &source[found.span.range()]);
    // A closer, a `;` or an operand is mostly missing from the end of a line.
    let ends_a_line = ends_line(search, at);
    let is_stray = is_bad && !text.starts_with(QUOTES);
    let quote = text.chars().next().filter(|_| is_bad && !is_stray);
    let string = quote.and_then(|quote| string_kind(search.input.plan, quote));
    let cost = if is_stray { 4 } else { deletion_cost(text) };
    all.extend(deletion.clone().map(|edit| Candidate::plain(cost, edit)));
    for &piece in pieces {
        let insertion = insertion_cost(piece);
        let finishes =
            ends_a_line && (piece.need == Need::Always || matches!(piece.text, None | Some(";")));
        let cost = if finishes { insertion - 8 } else { insertion };
        all.push(Candidate { cost, edit: Edit::at(at), piece: Some(piece) });
        let Some(deletion) = &deletion else { continue };
        let cost = match piece.text {
            Some(word) if is_misspelling(text, word) => 0,
            Some(word) if is_short_for(text, word) => 15,
            None if is_bad => 4 + u32::from(Some(piece.kind) != string),
            _ => 30 + insertion / 2,
        };
        let mut replacement = Candidate::replacement(cost, deletion, piece);
        // The piece makes its moves in place of those of an `@error` token.
        let moves = is_bad && !search.input.plan.vocabulary.kind(piece.kind).moves.is_empty();
        if moves && search.input.given.is_none() {
            replacement.edit.resume = search.input.trivia_in_source(at).1.state;
        }
        all.push(replacement);
    }
}

/// Adds the edits that replace a name before `error` with a keyword that it may be a misspelling of.
///
/// Their cost does not grow with the distance, since `whlie (a < b) {` is a call as far as the `{`.
/// There are none for an error at a line break, where a lost `;` is likelier than a slip.
fn of_earlier_keywords<'a>(
    search: &mut Search<'_, 'a>,
    error: &Error,
    all: &mut Vec<Candidate<'a>>,
) {
    let (plan, source) = (search.input.plan, search.input.source);
    if plan.vocabulary.scannerless || ends_line(search, error.cursor()) {
        return;
    }
    for &at in error.window.iter().rev().skip(1) {
        let Some(Lexed { token, .. }) = search.token(at) else { continue };
        let text = &source[token.span.range()];
        if !text.starts_with(char::is_alphabetic) || Piece::token(plan, token.kind).text.is_some() {
            continue;
        }
        let pieces = (0..plan.needs.len()).map(|kind| Piece::token(plan, TokenKind::new(kind)));
        for piece in pieces.filter(|it| it.text.is_some_and(|word| is_misspelling(text, word))) {
            let replacement = |edit| Candidate::replacement(EARLIER_KEYWORD, &edit, piece);
            all.extend(search.deletion(at).map(replacement));
        }
    }
}

/// Whether `text` is `word` with some of its later letters left out, as `elif` is `elseif`.
fn is_short_for(text: &str, word: &str) -> bool {
    let mut letters = word.bytes();
    text.len() > 1
        && text.as_bytes().first() == word.as_bytes().first()
        && text.bytes().all(|letter| letter.is_ascii_alphabetic() && letters.any(|it| it == letter))
}

/// Whether a line break or the end of the input comes after `at`, before any token.
fn ends_line(search: &mut Search, at: Cursor) -> bool {
    let source = search.input.source;
    let gap = |next: Lexed| source.get(at.offset as usize..next.token.span.start as usize);
    search.token(at).is_none_or(|next| gap(next).is_some_and(|gap| gap.contains('\n')))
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

/// Adds the edits that take the text at `at` as a string that lacks a quote, or as a stray quote, and
/// lex on from there.
fn of_a_string<'a>(
    search: &mut Search<'_, 'a>,
    at: Cursor,
    pieces: &[Piece<'a>],
    all: &mut Vec<Candidate<'a>>,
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
    if line.starts_with(QUOTES) && deletion.skipped.range().len() > 1 {
        let skipped = Span::new(start as u32, start as u32 + 1);
        all.push(Candidate::plain(STRAY_QUOTE, Edit { skipped, ..deletion.clone() }));
    }
    let plan = search.input.plan;
    let may_lack = |&quote: &char| line.starts_with(quote) || needs_quotes(plan, quote);
    let quote = line.chars().find(|it| QUOTES.contains(it)).filter(may_lack);
    let string = quote.and_then(|quote| string_kind(plan, quote));
    let Some(&piece) = pieces.iter().find(|piece| Some(piece.kind) == string) else { return };
    for end in ends {
        let skipped = Span::new(start as u32, (start + end) as u32);
        all.push(Candidate::replacement(cost, &Edit { skipped, ..deletion.clone() }, piece));
    }
}

/// The column of the token after `at`, if it is the first on its line.
pub(super) fn column_of_line(search: &mut Search, at: Cursor) -> Option<Column> {
    let start = search.token(at)?.token.span.start;
    starts_line(search.input.source, start).then(|| search.input.column_in_source(start))
}

/// The edits that move a line in the window of `error`, or the rest of the block at the error.
fn of_indentation<'a>(search: &mut Search, error: &Error) -> Vec<Candidate<'a>> {
    let (columns, mut all) = (columns(search, error), Vec::new());
    let edit = |cost, at, kind| Candidate::plain(cost, Edit { kind, ..Edit::at(at) });
    let places = error.window.iter().rev().filter(|_| !columns.is_empty());
    let lines = places.filter_map(|&at| Some((at, column_of_line(search, at)?)));
    for (distance, (at, own)) in (0..).zip(lines) {
        let others = columns.iter().filter(|&&column| column != own);
        all.extend(
            others.map(|&column| edit(8 + distance * DISTANCE, at, EditKind::Reindent(column))),
        );
    }
    // The first line of a block sets its column, and may have been wrong long before it shows.
    if let Failure::Misplaced { tests, .. } = &error.failure
        && let Some(own) = column_of_line(search, error.cursor())
    {
        let blocks = tests.iter().filter_map(|test| match *test {
            Test::Column(column) => Some(column),
            _ => None,
        });
        let nearest =
            [blocks.clone().filter(|&it| it > own).min(), blocks.filter(|&it| it < own).max()];
        all.extend(
            nearest.into_iter().flatten().map(|it| edit(17, error.cursor(), EditKind::Realign(it))),
        );
    }
    all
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
