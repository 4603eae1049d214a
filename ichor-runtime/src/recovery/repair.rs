//! Chooses the edit that mends one mistake, at the error or shortly before it.

use super::candidates::candidates;
use super::escape;
use super::search::{Error, Search};
use crate::error::{Advice, Remedy, is_misspelling};
use crate::input::edits::{Edit, EditKind};
use crate::lexer::Cursor;
use crate::plan::Need;

/// An edit that takes the engine this many tokens past the error is a finalist.
const NEAR: usize = 12;
/// A finalist that takes it this many bytes past the error is chosen at once.
const FAR: u32 = 1 << 15;
const MAX_FINALISTS: usize = 12;

/// The steps for one error, and more for each byte since the last, so that the sum is linear.
const BASE_STEPS: u64 = 40_000;
const STEPS_PER_BYTE: u64 = 500;
const MAX_STEPS: u64 = 150_000;

/// The edit that gets furthest from `error`, or of several the likeliest.
pub(super) fn best<'a>(search: &mut Search<'_, 'a>, error: &Error) -> Option<Edit<'a>> {
    let at = error.cursor();
    let near = search.offset_after(at, NEAR);
    let far = near.max(at.offset.saturating_add(FAR));
    let earned = u64::from(at.offset - search.input.edits().anchor().0) * STEPS_PER_BYTE;
    let allowed = (BASE_STEPS + earned).min(MAX_STEPS);
    let candidates = candidates(search, error, allowed);
    let deadline = search.steps() + allowed;
    let (mut best, mut best_reach, mut finalists) = (None, 0, 0);
    let previous = error.window[error.window.len().saturating_sub(2)];
    for (_, edit) in candidates {
        // Where a grammar allows many tokens, insertions all over the window use up the steps
        // before any replacement has its turn. So the edits next to the error get some more.
        let is_spent = finalists >= MAX_FINALISTS || search.steps() > deadline;
        if is_spent && edit.from < previous {
            continue;
        }
        // Supplied text may open a comment, which would get further only by hiding other mistakes.
        let may_hide =
            search.input.is_scannerless() && edit.pieces.iter().any(|it| it.need == Need::Never);
        if may_hide && best.is_some() {
            continue;
        }
        let mut reach = search.reach(&edit, near, false);
        if reach == near {
            reach = search.reach(&edit, far, true);
            finalists += 1;
        }
        // A supplied quote gets some way by hiding what follows, so it has to mend all that is near.
        let hides = reach > best_reach && reach < far && search.opens_text(&edit);
        if reach > best_reach && !hides && search.is_enough(reach, edit.to().max(at)) {
            (best, best_reach) = (Some(edit), reach);
        }
        if best_reach >= far
            || finalists == 2 * MAX_FINALISTS
            || search.steps() > deadline + allowed
        {
            break;
        }
    }
    let closing =
        (best_reach < far).then(|| escape::closing(search, error, best_reach, [near, far]));
    closing.flatten().or(best)
}

/// The edit as a suggestion, unless that would say no more than the message does.
pub(super) fn advice<'a>(
    search: &mut Search<'_, 'a>,
    edit: &Edit<'a>,
    error: Cursor,
) -> Option<Advice<'a>> {
    let next = search.token(edit.from).map(|next| next.token);
    let is_elsewhere = edit.from != error;
    if let EditKind::Reindent(column) = edit.kind {
        return Some(Advice { remedy: Remedy::Reindent(column), span: next?.span, is_elsewhere });
    }
    let text = &search.input.source[edit.skipped.range()];
    if edit.pieces.len() > 1
        || edit.kind == EditKind::Splice && !edit.pieces.is_empty() && !text.is_empty()
    {
        return None;
    }
    let remedy = match edit.pieces.first().map(|piece| piece.text) {
        Some(Some(word)) if is_misspelling(text, word) => Remedy::Respell(word),
        _ if next.is_some_and(|next| search.input.is_lexical_error(next)) => return None,
        None => Remedy::Remove,
        Some(Some(piece)) if edit.kind == EditKind::Splice => Remedy::Insert(piece),
        Some(Some(piece)) => Remedy::Replace(piece),
        Some(None) => return None,
    };
    Some(Advice { remedy, span: edit.skipped, is_elsewhere })
}
