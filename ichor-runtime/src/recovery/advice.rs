//! Turns the chosen repair into the help of its error.

use super::candidates::QUOTES;
use super::search::Search;
use crate::Span;
use crate::error::{Advice, Remedy, is_misspelling};
use crate::input::edits::{Edit, EditKind, Piece};
use crate::lexer::Cursor;

/// The edit as a suggestion, unless that would say no more than the message does.
pub(super) fn of_edit<'a>(
    search: &mut Search<'_, 'a>,
    edit: &Edit<'a>,
    error: Cursor,
) -> Option<Advice<'a>> {
    let next = search.token(edit.from).map(|next| next.token);
    let is_elsewhere = edit.from != error;
    if let EditKind::Reindent(column) | EditKind::Realign(column) = edit.kind {
        return Some(Advice { remedy: Remedy::Reindent(column), span: next?.span, is_elsewhere });
    }
    let text = &search.input.source[edit.skipped.range()];
    if let [line_break, Piece { text: Some(word), .. }, ..] = edit.pieces[..]
        && is_elsewhere
        && text.is_empty()
        && next.is_some_and(|next| next.kind == line_break.kind)
        && search.input.plan.tests_columns()
    {
        let span = Span::new(error.offset, error.offset);
        return Some(Advice { remedy: Remedy::AddLine(word), span, is_elsewhere: false });
    }
    if edit.pieces.len() > 1
        || edit.kind == EditKind::Splice && !edit.pieces.is_empty() && !text.is_empty()
    {
        return None;
    }
    if is_elsewhere && let Some((quote, at)) = lost_quote(edit, text) {
        return Some(Advice {
            remedy: Remedy::Insert(quote),
            span: Span::new(at, at),
            is_elsewhere,
        });
    }
    // An insertion may let a contextual token take unmatched text. That shows nothing after a closer,
    // where a token for free text would take any stray character.
    let is_no_closer =
        |piece: &Piece| piece.text.is_some_and(|it| !it.ends_with([')', ']', '}', '>']));
    let makes_token = text.is_empty() && edit.pieces.first().is_some_and(is_no_closer);
    let remedy = match edit.pieces.first().map(|piece| piece.text) {
        Some(Some(word)) if is_misspelling(text, word) => Remedy::Respell(word),
        _ if !makes_token && next.is_some_and(|it| search.input.is_lexical_error(it)) => {
            return None;
        }
        // The line needs both characters, though a lone CR gets further if the next line is empty.
        Some(Some("\r")) if text == "\n" => return None,
        None => Remedy::Remove,
        Some(Some(piece)) if edit.kind == EditKind::Splice => Remedy::Insert(piece),
        Some(Some(piece)) => Remedy::Replace(piece),
        Some(None) => return None,
    };
    Some(Advice { remedy, span: edit.skipped, is_elsewhere })
}

/// The quote that `text` lacks and its offset, if `edit` takes that text for a string.
fn lost_quote<'a>(edit: &Edit, text: &'a str) -> Option<(&'a str, u32)> {
    edit.pieces.first().filter(|piece| piece.text.is_none())?;
    match (text.strip_prefix(QUOTES), text.strip_suffix(QUOTES)) {
        (Some(rest), _) if !rest.contains(&text[..1]) => Some((&text[..1], edit.skipped.end)),
        (None, Some(rest)) if !rest.contains(QUOTES) => {
            Some((&text[rest.len()..], edit.skipped.start))
        }
        _ => None,
    }
}
