//! Repairs of one token: an insertion, a deletion or a replacement, at the error or before it.

use super::PATIENCE;
use super::draft::{Draft, Edit};
use super::pieces::Piece;
use super::search::Search;
use crate::error::{Advice, Remedy};
use crate::plan::{Need, Token, TokenKind};
use alloc::vec;
use alloc::vec::Vec;

/// An edit that takes the engine this many tokens past the error is a finalist.
const NEAR: u32 = 12;
/// A finalist that takes it this far is chosen at once.
const FAR: u32 = 4096;
const MAX_FINALISTS: usize = 12;

/// The steps for one error, and more for each token since the last, so that the sum is linear.
const BASE_STEPS: u64 = 60_000;
const STEPS_PER_TOKEN: u64 = 2_000;
const MAX_STEPS: u64 = 3_000_000;

/// The edit that gets furthest from the error at `error`, or of several the likeliest.
pub(super) fn best<'a>(search: &mut Search<'_, 'a>, error: u32) -> Option<Edit<'a>> {
    let scale = search.draft.scale();
    let (near, far) = (error.saturating_add(NEAR * scale), error.saturating_add(FAR * scale));
    let earned = u64::from((error - search.draft.anchor().0) / scale) * STEPS_PER_TOKEN;
    let allowed = (BASE_STEPS + earned).min(MAX_STEPS);
    let candidates = candidates(search, error, allowed);
    let deadline = search.steps() + allowed;
    let (mut best, mut best_reach, mut finalists) = (None, 0, 0);
    for (_, edit) in candidates {
        let mut reach = search.reach(&edit, near, PATIENCE);
        if reach == near {
            reach = search.reach(&edit, far, PATIENCE * 32);
            finalists += 1;
        }
        if reach > best_reach && search.is_enough(reach, edit.to.max(error)) {
            (best, best_reach) = (Some(edit), reach);
        }
        if best_reach >= far || finalists == MAX_FINALISTS || search.steps() > deadline {
            break;
        }
    }
    best
}

/// Every edit between the checkpoint and the error, the likeliest first. Once `allowed` steps are
/// spent, only those at the error.
///
/// The costs only break ties. They were set by the `recovery` benchmark.
fn candidates<'a>(search: &mut Search<'_, 'a>, error: u32, allowed: u64) -> Vec<(u32, Edit<'a>)> {
    let (mut candidates, deadline) = (Vec::new(), search.steps() + allowed);
    let mut position = Some(search.checkpoint);
    while let Some(from) = position.filter(|&from| from <= error) {
        position = search.draft.next(from);
        if search.steps() > deadline && from < error {
            continue;
        }
        let (found, source) = (search.draft.original(from), search.draft.stream.source);
        let is_bad = found.is_some_and(|found| is_bad(&search.draft, found));
        let text = found.map_or("", |found| &source[found.span.range()]);
        // A closer or an operand is mostly missing from the end of a line.
        let gap = search.draft.span(from, from).end as usize
            ..found.map_or(0, |found| found.span.start as usize);
        let ends_a_line = source.get(gap).is_some_and(|gap| gap.contains('\n'));
        let distance = (error - from) * 3;
        let mut add =
            |cost, to, pieces| candidates.push((cost + distance, Edit { from, to, pieces }));
        if let Some(to) = position {
            add(deletion_cost(text), to, Vec::new());
        }
        let (mut pieces, _) = search.probe(from, &[], PATIENCE).unwrap_or_default();
        // A probe ends the input, and the end has no column: it misses what a layout test guards.
        for keyword in Piece::keywords_like(search.draft.stream.plan, text) {
            pieces.extend((!pieces.contains(&keyword)).then_some(keyword));
        }
        let leaf = |piece: &Piece| search.draft.stream.plan.vocabulary.kind(piece.kind).leaf;
        pieces.dedup_by_key(|piece| (leaf(piece), piece.text));
        for piece in pieces {
            let insertion = insertion_cost(piece);
            let finishes = ends_a_line && (piece.need == Need::Always || piece.text.is_none());
            add(if finishes { insertion - 8 } else { insertion }, from, vec![piece]);
            let replacement = match piece.text {
                Some(word) if is_misspelling(text, word) => 0,
                None if is_bad => 5,
                _ => 30 + insertion / 2,
            };
            position.into_iter().for_each(|to| add(replacement, to, vec![piece]));
        }
    }
    candidates.sort_by_key(|candidate| candidate.0);
    candidates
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
    match piece.need {
        Need::Always => 10,
        _ if piece.text == Some(",") => 20,
        Need::AsName => 21,
        Need::Sometimes if piece.text.is_none() || piece.is_punctuation() => 22,
        _ if piece.is_punctuation() => 24,
        _ => 28,
    }
}

/// Whether it is text that no token matches, or an `@error` token.
fn is_bad(draft: &Draft, token: Token) -> bool {
    let vocabulary = &draft.stream.plan.vocabulary;
    token.kind == TokenKind::UNMATCHED && !vocabulary.scannerless
        || vocabulary.kind(token.kind).error.is_some()
}

/// Whether `text` is `word` in another case, or with one letter wrong or two swapped.
pub(crate) fn is_misspelling(text: &str, word: &str) -> bool {
    let is_word = |text: &str| {
        text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    if text == word || text.len().abs_diff(word.len()) > 1 || !is_word(text) || !is_word(word) {
        return false;
    }
    let (text, word) = (text.to_ascii_lowercase(), word.to_ascii_lowercase());
    let (mut left, mut right) = (text.as_bytes(), word.as_bytes());
    while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right)
        && a == b
    {
        (left, right) = (left_rest, right_rest);
    }
    while let ([left_rest @ .., a], [right_rest @ .., b]) = (left, right)
        && a == b
    {
        (left, right) = (left_rest, right_rest);
    }
    match (left, right) {
        ([], []) => true,
        ([a, b], [c, d]) => (a, b) == (d, c),
        _ => left.len() <= 1 && right.len() <= 1 && text.len().max(word.len()) > 2,
    }
}

/// The edit as a suggestion, unless that would say no more than the message does.
pub(super) fn advice<'a>(
    draft: &mut Draft<'_, 'a>,
    edit: &Edit<'a>,
    error: u32,
) -> Option<Advice<'a>> {
    let span = draft.span(edit.from, edit.to);
    let text = &draft.stream.source[span.range()];
    let is_bad = draft.original(edit.from).is_some_and(|token| is_bad(draft, token));
    let remedy = match edit.pieces.first().map(|piece| piece.text) {
        Some(Some(word)) if is_misspelling(text, word) => Remedy::Respell(word),
        _ if is_bad => return None,
        None => Remedy::Remove,
        Some(Some(piece)) if edit.from == edit.to => Remedy::Insert(piece),
        Some(Some(piece)) => Remedy::Replace(piece),
        Some(None) => return None,
    };
    Some(Advice { remedy, span, is_elsewhere: edit.from != error })
}
