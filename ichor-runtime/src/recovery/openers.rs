//! Finds the edits that get far only by opening a string, a comment or a bracket, which then takes in
//! the text that follows. They would hide other mistakes, so the search distrusts them.

use super::candidates::{QUOTES, STRING_BYTES};
use super::search::{FAR, Search};
use crate::input::edits::{Edit, EditKind, Piece};
use crate::lexer::Cursor;
use crate::plan::{Need, Plan};

/// Whether `edit` supplies a token such as the head of a template. A `@contextual` token could then take
/// sound code for its text.
pub(super) fn may_open_contextual(plan: &Plan, edit: &Edit) -> bool {
    !plan.automata.contextual.is_empty()
        && matches!(edit.pieces[..], [Piece { text: None, need: Need::Never, .. }])
}

/// Whether `edit` puts an opening bracket in place of a bad string. Under JSON's grammar that gets to the very end.
pub(super) fn opens_for_a_string(search: &mut Search, edit: &Edit) -> bool {
    let opens = matches!(edit.pieces[..], [Piece { text: Some("(" | "[" | "{"), .. }]);
    opens
        && search.input.source[edit.skipped.range()].starts_with(QUOTES)
        && search.token(edit.from).is_some_and(|it| search.input.is_lexical_error(it.token))
}

/// Without a lexer: whether `edit` leaves the engine in a long string or comment at `error`. It would
/// get far there whatever the text held.
pub(super) fn opens_long_text<'a>(
    search: &mut Search<'_, 'a>,
    edit: &Edit<'a>,
    error: Cursor,
) -> bool {
    let rest = &search.input.source[error.offset.max(edit.skipped.end) as usize..];
    search.input.is_scannerless()
        && rest.len() > STRING_BYTES
        && [0, rest.floor_char_boundary(STRING_BYTES)]
            .into_iter()
            .all(|length| takes_nonsense(search, edit, error, length))
}

/// Without a lexer: whether `edit` supplies a quote that opens a string, and no other is in sight.
pub(super) fn opens_endless_string<'a>(
    search: &mut Search<'_, 'a>,
    edit: &Edit<'a>,
    error: Cursor,
) -> bool {
    let rest = &search.input.source[edit.skipped.end as usize..];
    let is_alone = |quote: &str| {
        quote.starts_with(QUOTES) && !rest[..rest.floor_char_boundary(FAR as usize)].contains(quote)
    };
    search.input.is_scannerless()
        && edit.pieces.iter().filter_map(|piece| piece.text).any(is_alone)
        && takes_nonsense(search, edit, error, 0)
}

/// Whether, after `edit`, the engine takes nonsense at `error` and on each line of so many bytes more.
fn takes_nonsense<'a>(
    search: &mut Search<'_, 'a>,
    edit: &Edit<'a>,
    error: Cursor,
    length: usize,
) -> bool {
    /// No syntax takes this, and no string or comment ends at it.
    const NONSENSE: &str = "1 x ? @ =";
    let (lead, rest) = search.input.source[edit.skipped.end as usize..]
        .split_at(error.offset.saturating_sub(edit.skipped.end) as usize);
    let parts = rest[..length].split_inclusive(|it| it == '\n' || QUOTES.contains(&it));
    let mut spoilt = edit.clone();
    spoilt
        .pieces
        .extend([lead].into_iter().chain(parts).flat_map(|part| [part, NONSENSE]).map(Piece::text));
    spoilt.skipped.end += (lead.len() + length) as u32;
    spoilt.kind = EditKind::Splice;
    search.reach(&spoilt, spoilt.skipped.end + 1, false) > 0
}
