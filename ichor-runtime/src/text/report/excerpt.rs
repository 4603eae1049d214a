//! One line of source, cut to a readable length and made safe for a terminal.

use crate::text::visible::push_visible;
use crate::{LineIndex, Position, Span};
use alloc::string::String;
use core::ops::Range;
use unicode_width::UnicodeWidthStr;

/// A line of up to this many bytes is shown whole.
const WHOLE_LINE: usize = 160;
/// The bytes of a longer line that are shown before the span.
const LEAD: usize = 60;
/// The bytes of a longer line that are shown from the start of the span.
const REST: usize = 80;

/// The line on which a span begins. It is small and owns its text, so an error can keep it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub(crate) position: Position,
    /// As it is printed.
    pub(super) text: String,
    /// The terminal cells to underline. Never empty.
    pub(super) cells: Range<usize>,
}

/// At which of its ends a text has been cut out of a line.
#[derive(Clone, Copy, Default)]
pub(crate) struct CutEnds {
    pub start: bool,
    pub end: bool,
}

impl Excerpt {
    /// The excerpt of `span`. This reads all the text before it; for many, use [`Self::at`].
    pub fn new(source: &str, span: Span) -> Self {
        let before = &source[..source.floor_char_boundary(span.start as usize)];
        Self::at(source, span, LineIndex::new(before).position(before, span.start))
    }

    /// The excerpt of `span`, which starts at `position`.
    pub fn at(source: &str, span: Span, position: Position) -> Self {
        Self::in_part(source, span, position, CutEnds::default())
    }

    /// [`Self::at`] in a `source` that is only a part of the input.
    pub(crate) fn in_part(source: &str, span: Span, position: Position, cut: CutEnds) -> Self {
        let floor = |offset| source.floor_char_boundary(offset);
        let start = floor(span.start as usize);
        let window = floor(start.saturating_sub(WHOLE_LINE + 4))..floor(start + WHOLE_LINE + 4);
        let mut from = window.start + source[window.start..start].rfind('\n').map_or(0, |i| i + 1);
        let mut to = source[start..window.end].find('\n').map_or(window.end, |i| start + i);
        if source[..to].ends_with('\r') && source[to..].starts_with('\n') && to > from {
            to -= 1;
        }
        if from == 0 && start > 0 && source.starts_with('\u{feff}') {
            from = '\u{feff}'.len_utf8();
        }
        let (start, line) = (start.min(to), from..to);
        if line.len() > WHOLE_LINE {
            (from, to) = (from.max(floor(start.saturating_sub(LEAD))), to.min(floor(start + REST)));
        }
        let end = floor(span.end as usize).clamp(start, to);

        let mut text =
            String::from(if from > line.start || from == 0 && cut.start { "..." } else { "" });
        push_visible(&mut text, &source[from..start]);
        let first_cell = text.width();
        push_visible(&mut text, &source[start..end]);
        let cells = first_cell..text.width().max(first_cell + 1);
        push_visible(&mut text, &source[end..to]);
        text += if to < line.end || to == source.len() && cut.end { "..." } else { "" };
        Self { position, text, cells }
    }

    /// Where the span starts.
    pub fn position(&self) -> Position {
        self.position
    }
}
