//! Chooses the edit that mends one mistake, at the error or shortly before it.

use super::candidates::{Candidates, STRING_BYTES};
use super::closing::{self, Skip};
use super::modes::LONG_MODE;
use super::openers::{
    may_open_contextual, opens_endless_string, opens_for_a_string, opens_long_text,
};
use super::search::{Error, FAR, Horizons, Search};
use super::{escape, long_token};
use crate::input::edits::{Edit, EditKind, Piece};
use crate::lexer::LexerState;
use crate::plan::{Need, Phrase, Plan, TokenKind};

/// An edit that takes the engine this many tokens past the error is a finalist.
const NEAR: usize = 12;
const MAX_FINALISTS: usize = 12;
/// The most finalists of one [`Family`].
const MAX_OF_A_FAMILY: usize = 3;

/// The steps for one error, and more for each byte since the last, so that the sum is linear.
const BASE_STEPS: u64 = 20_000;
const STEPS_PER_BYTE: u64 = 500;
const MAX_STEPS: u64 = 80_000;

/// An edit that takes the engine so many bytes further is believed, unless one that changes the
/// nesting does better.
pub(super) const CONVINCING: u32 = 512;

/// The steps for an error once an edit has got [`CONVINCING`] bytes past it. What stops that edit is
/// mostly another mistake, which no rival would get past.
const STEPS_IF_CONVINCED: u64 = 8_000;

/// A closer that takes the engine through so many lines is believed before the skipping of those.
const SOUND_LINES: usize = 3;

/// A kind of insertion of which many fit at one error, and mostly get equally far. Without a cap for
/// each kind, they would use up the finalists before the right edit is tried.
#[derive(Clone, Copy)]
enum Family {
    Operator,
    OpeningBracket,
}

impl Family {
    fn of(plan: &Plan, edit: &Edit) -> Option<Self> {
        let piece = edit.pieces.first().filter(|_| edit.kind == EditKind::Splice)?;
        let leaf = plan.vocabulary.kind(piece.kind).leaf;
        let is_operator = |it: &Phrase| it.name == Phrase::OPERATOR && it.leaves.contains(&leaf);
        match piece.text? {
            _ if plan.vocabulary.scannerless => None,
            "(" | "[" | "{" => Some(Self::OpeningBracket),
            _ => plan.phrases.iter().any(is_operator).then_some(Self::Operator),
        }
    }
}

/// The edit that gets furthest from `error`, or of several the likeliest.
pub(super) fn best<'a>(search: &mut Search<'_, 'a>, error: &Error) -> Option<Edit<'a>> {
    let at = error.cursor();
    let near = search.offset_after(at, NEAR);
    let horizons = Horizons { near, far: near.max(at.offset.saturating_add(FAR)) };
    // If a mode is never closed, each later line could be mended by itself, and be an error.
    if search.has_modes()
        && !search.returns_to(LexerState::default(), at, near.saturating_add(LONG_MODE))
    {
        let wanted = horizons.far.min(near.saturating_add(CONVINCING));
        let single = furthest(search, error, horizons, true);
        let reach = single.as_ref().map_or(0, |(_, reach)| *reach);
        let after_lines = closing::after_lines(search, at, SOUND_LINES);
        let several = (reach < wanted)
            .then(|| closing::of_modes(search, error, Skip::Any(CONVINCING), horizons));
        match several {
            Some(None) => {}
            // Lines that one closer gets through are sound, and what stops it is another mistake.
            Some(Some(edit))
                if edit.skipped.is_empty() || reach < edit.skipped.end.min(after_lines) =>
            {
                return Some(edit);
            }
            _ => return single.map(|(edit, _)| edit),
        }
    }
    let (best, reach) = furthest(search, error, horizons, false).unzip();
    let skip = (reach < Some(horizons.far)).then(|| Skip::Until(reach.unwrap_or(u32::MAX)));
    long_token::ending(search, error, reach.unwrap_or(0))
        .or_else(|| closing::of_modes(search, error, skip?, horizons))
        .or_else(|| {
            let is_soon_stuck = reach.is_some_and(|reach| reach - at.offset < STRING_BYTES as u32);
            escape::past_quote(search, error, Some(best.as_ref().filter(|_| is_soon_stuck)?))
        })
        .or_else(|| closing::of_block(search, error, reach.unwrap_or(0), horizons))
        .or_else(|| closing::of_line(search, error, best.as_ref()?, reach))
        .or_else(|| closing::of_named(search, error, best.as_ref()?, reach?, horizons))
        .or(best)
}

/// The first of the candidates that get furthest, and its reach.
///
/// For a mode that `is_unclosed`, only the edits that close one are tried, and a few at the error
/// in case the mode is merely very long.
fn furthest<'a>(
    search: &mut Search<'_, 'a>,
    error: &Error,
    Horizons { near, far }: Horizons,
    is_unclosed: bool,
) -> Option<(Edit<'a>, u32)> {
    let at = error.cursor();
    let earned = u64::from(at.offset - search.input.edits().anchor().0) * STEPS_PER_BYTE;
    let allowed = (BASE_STEPS + earned).min(MAX_STEPS);
    let mut candidates = Candidates::new(search, error, allowed);
    let deadline = search.steps() + allowed;
    let (mut best, mut best_reach, mut finalists) = (None, 0, 0);
    let previous = error.window[error.window.len().saturating_sub(2)];
    let mut family_finalists = [0; 2];

    while best_reach < far && finalists < 2 * MAX_FINALISTS && search.steps() <= deadline + allowed
    {
        // Where a grammar allows many tokens, insertions all over the window use up the steps
        // before any replacement has its turn. So the edits next to the error get some more.
        let is_convinced = best_reach > at.offset.saturating_add(CONVINCING);
        let spare = if is_convinced { allowed - STEPS_IF_CONVINCED } else { 0 };
        let is_spent = finalists >= MAX_FINALISTS || search.steps() + spare > deadline;
        let first = if is_spent { previous } else { error.window[0] };
        let Some(edit) = candidates.next(search, first) else { break };
        let is_plain = is_unclosed && !search.closes_mode(&edit);
        // Supplied text may open a comment, which would get further only by hiding other mistakes.
        let may_hide =
            search.input.is_scannerless() && edit.pieces.iter().any(|it| it.need == Need::Never);
        let family = Family::of(search.input.plan, &edit);
        if may_hide && best.is_some()
            || is_convinced && !may_nest(search, &edit)
            || family.is_some_and(|family| family_finalists[family as usize] >= MAX_OF_A_FAMILY)
            || is_plain && (edit.from < previous || finalists > 1)
            || opens_endless_string(search, &edit, at)
            || opens_for_a_string(search, &edit)
            || may_open_contextual(search.input.plan, &edit)
        {
            continue;
        }
        let mut reach = search.reach(&edit, near, false);
        if reach == near {
            if !opens_long_text(search, &edit, at) {
                reach = search.reach(&edit, far, true);
            }
            finalists += 1;
            family.into_iter().for_each(|family| family_finalists[family as usize] += 1);
        }
        let is_better = reach > best_reach && (reach >= far || !is_plain);
        if is_better
            && search.is_enough(reach, edit.to().max(at))
            && !search.hides_text(&edit, reach, far)
        {
            (best, best_reach) = (Some(edit), reach);
        }
    }
    Some((best?, best_reach))
}

/// Whether `edit` may open or close something. No other edit affects text that is far away.
fn may_nest(search: &mut Search, edit: &Edit) -> bool {
    let plan = search.input.plan;
    let nests = |kind: TokenKind| {
        let is_paired = |it: char| it.is_alphabetic() || "()[]{}<>".contains(it);
        let text = Piece::token(plan, kind).text;
        !plan.vocabulary.kind(kind).moves.is_empty()
            || text.is_some_and(|it| it.contains(is_paired))
    };
    let skipped = search.token(edit.from).map(|it| it.token).filter(|_| !edit.skipped.is_empty());
    search.input.is_scannerless()
        || !matches!(edit.kind, EditKind::Splice | EditKind::Replacement)
        || edit.pieces.iter().any(|piece| nests(piece.kind))
        || skipped.is_some_and(|token| {
            token.span != edit.skipped || edit.pieces.is_empty() && nests(token.kind)
        })
}
