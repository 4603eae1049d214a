//! Finds the next item after an error by its likeness to the last sound one.
//!
//! A repair is the smallest edit that fits, so it often makes the following items a part of one
//! that was cut short. The items of a stream are mostly alike, which tells where the next begins.

use super::trial::{Trial, begin_alike, indentation};
use crate::{Node, Span, Tree};
use alloc::vec::Vec;

/// How many places are tried as the start of the next item. Each costs a few parses of the buffer.
const STARTS: usize = 16;

/// More places are tried for an item that is unlike the model, until their buffers add up to this.
const UNLIKE_BYTES: usize = 1 << 20;

/// The shortest cut that lets an item begin before `end`, and the parse get past the error.
pub(super) fn cut_before(trial: &Trial, end: u32) -> Option<Span> {
    let (source, offset) = (trial.source, trial.offset);
    let (tree, _) = trial.completed(source)?;
    let begun = Vec::from_iter(trial.wanted.items(&tree).filter(|it| it.span().start < offset));
    let is_sound = |item: &Node| !item.has_errors() && item.span().end <= offset;
    // An item that ends just at the error may be only the start of the spoilt one.
    let spoilt = begun.last().filter(|it| !is_sound(it) || it.span().end == offset);
    let sound = begun[..begun.len() - usize::from(spoilt.is_some())].last();
    let model = sound.or(spoilt).map(|item| Model::of(*item));
    let spoilt_start = spoilt.map_or(offset, |it| it.span().start);
    let sound_end = sound.map(|it| it.span().end);
    let after = spoilt.map_or(sound_end.unwrap_or(offset), |it| it.span().start);

    // A cut runs between the like ends of two items, so that one separator stays.
    let cuts_to = |start: u32, kept_end: Option<u32>| {
        let before = source[..start as usize].trim_end();
        let ends = [before.len(), before.floor_char_boundary(before.len().saturating_sub(1))];
        let between_ends =
            kept_end.into_iter().flat_map(move |from| ends.map(|to| (from, to as u32)));
        let cuts = [(spoilt_start, start)].into_iter().chain(between_ends);
        cuts.filter(|(from, to)| from < to).map(move |(from, to)| (Span::new(from, to), start))
    };
    let places = source.get(after as usize..end as usize)?.char_indices().skip(1);
    let places = places.map(|(at, _)| after + at as u32);
    let alike = model.as_ref().and_then(|model| {
        let starts = places.clone().filter(|&at| model.may_start(at)).take(STARTS);
        let mut cuts = starts.flat_map(|start| cuts_to(start, sound_end));
        cuts.find(|&(cut, start)| goes_on_at(trial, cut, start, model))
    });

    // Where items share a line, the model may be only a part of a spoilt one, or there may be none.
    let shares_line = model.as_ref().is_none_or(|model| model.indentation.is_none());
    let initial = model.as_ref().and_then(|model| model.item.text().chars().next());
    let starts = places
        .take_while(|&at| shares_line && alike.is_none_or(|(_, start)| at < start))
        .filter(|&at| initial.is_none_or(|it| source[at as usize..].starts_with(it)))
        .take(STARTS.max(UNLIKE_BYTES / source.len().max(1)));
    let mut cuts = starts.flat_map(|start| cuts_to(start, sound_end.or(Some(spoilt_start))));
    let unlike = cuts.find(|&(cut, start)| begins_run_at(trial, cut, start));
    unlike.or(alike).map(|(cut, _)| cut)
}

/// The item that the next one should resemble, and how it begins.
struct Model<'s> {
    item: Node<'s, 's>,
    /// The indentation of its line, if it is the first thing there.
    indentation: Option<usize>,
    /// Its text up to the end of its first word, or to its first digit.
    opening: &'s str,
}

impl<'s> Model<'s> {
    fn of(item: Node<'s, 's>) -> Self {
        let (source, start) = (item.tree().source(), item.span().start);
        let text = &source[item.span().range()];
        let rest = text.trim_start_matches(|it: char| !it.is_alphanumeric());
        let rest = rest.trim_start_matches(char::is_alphabetic);
        Self {
            item,
            indentation: begins_line(source, start).then(|| indentation(source, start)),
            opening: &text[..text.len() - rest.len()],
        }
    }

    /// Whether an item at `offset` would be laid out as this one is.
    fn may_start(&self, offset: u32) -> bool {
        let source = self.item.tree().source();
        let text = &source[offset as usize..];
        match self.indentation {
            _ if text.starts_with(char::is_whitespace) => false,
            Some(depth) => begins_line(source, offset) && indentation(source, offset) == depth,
            None => !self.opening.is_empty() && text.starts_with(self.opening),
        }
    }
}

fn begins_line(source: &str, offset: u32) -> bool {
    let before = source[..offset as usize].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// Whether `cut` leaves a sound item at `start`, and is the end of the trouble. An error that is
/// left counts as a new one only after an item that has the model's opening.
fn goes_on_at(trial: &Trial, cut: Span, start: u32, model: &Model) -> bool {
    let text = trial.without(cut);
    let Some((tree, error)) = trial.completed(&text) else { return false };
    let moved = |offset: u32| offset.saturating_sub(cut.end) + cut.start;
    let stop = error.unwrap_or(u32::MAX);
    let mut sound = sound_items(trial, &tree, stop).skip_while(|it| it.span().start < moved(start));
    let Some(first) = sound.next().filter(|it| it.span().start == moved(start)) else {
        return false;
    };
    let is_past_error = sound.last().unwrap_or(first).span().end > moved(trial.offset);
    let has_opening = text[first.span().range()].starts_with(model.opening);
    match stop as usize >= text.len() {
        true => has_opening || begin_alike(model.item, first),
        false => has_opening && is_past_error && is_in_open_list(trial, first),
    }
}

/// Whether `cut` leaves an item at `start`, inside a line and ending past the error, that is shown
/// to be one by what follows: a second sound item of the same list, or the end of the input.
fn begins_run_at(trial: &Trial, cut: Span, start: u32) -> bool {
    if trial.reach(cut).is_none_or(|reach| reach <= start) {
        return false;
    }
    let text = trial.without(cut);
    let Some((tree, error)) = trial.completed(&text) else { return false };
    let [start, offset] = [start, trial.offset].map(|at| at.saturating_sub(cut.end) + cut.start);
    let mut sound = sound_items(trial, &tree, error.unwrap_or(u32::MAX))
        .skip_while(|it| it.span().start < start);
    let first = sound.next().filter(|it| it.span().start == start && it.span().end > offset);
    first.is_some_and(|first| {
        let is_shown = trial.is_last && error.is_none()
            || sound.next().is_some() && is_in_open_list(trial, first);
        is_shown && !begins_line(&text, start)
    })
}

/// The items of `tree` that are whole before its error at `stop`.
fn sound_items<'t>(
    trial: &'t Trial,
    tree: &'t Tree<'t>,
    stop: u32,
) -> impl Iterator<Item = Node<'t, 't>> {
    trial.wanted.items(tree).filter(move |it| !it.has_errors() && it.span().end <= stop)
}

/// Whether the list that holds `item` goes on at the error. One that has been closed before it was
/// closed by the spoilt item's own brackets, so `item` is only a part of that.
fn is_in_open_list(trial: &Trial, item: Node) -> bool {
    let list = item.ancestors().find(|it| it.span() != item.span());
    list.is_some_and(|list| {
        let first = list.descendants().find(|&it| trial.wanted.has(it)).unwrap_or(item);
        let lead = &item.tree().source()[list.span().start as usize..first.span().start as usize];
        list.has_errors() || lead.trim().is_empty()
    })
}
