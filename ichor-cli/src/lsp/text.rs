//! An open text, and the way between byte offsets and the protocol's positions.

use serde::{Deserialize, Serialize};
use std::ops;

/// A line, and a column in UTF-16 code units, both from 0.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

/// Offsets count from after a byte-order mark, as those of a grammar or a parser do. Positions
/// count the mark, as the editor that sent it does.
pub struct Text {
    content: String,
    has_mark: bool,
    /// Where each line starts. `\n`, `\r\n` and `\r` each end one.
    lines: Vec<usize>,
    /// After each character outside ASCII: the offset, and the code units up to there.
    wide: Vec<(usize, usize)>,
}

impl Text {
    pub fn new(text: &str) -> Self {
        let content = text.strip_prefix('\u{feff}').unwrap_or(text);
        let (mut lines, mut wide, mut units) = (vec![0], Vec::new(), 0);
        for (offset, character) in content.char_indices() {
            let end = offset + character.len_utf8();
            units += character.len_utf16();
            if character == '\n' || (character == '\r' && !content[end..].starts_with('\n')) {
                lines.push(end);
            } else if !character.is_ascii() {
                wide.push((end, units));
            }
        }
        Self { content: content.to_owned(), has_mark: content.len() < text.len(), lines, wide }
    }

    pub fn content(&self) -> &str {
        &self.content
    }

    /// This text with `new` in place of `range`.
    pub fn edited(&self, range: Range, new: &str) -> Self {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        let is_origin = |position: Position| position.line == 0 && position.character == 0;
        let mark = if self.has_mark && !is_origin(range.start) { "\u{feff}" } else { "" };
        Self::new(&[mark, &self.content[..start], new, &self.content[end.max(start)..]].concat())
    }

    /// The offset of `position`, or of the end of the line or text that it lies beyond.
    pub fn offset(&self, position: Position) -> usize {
        if position.line >= self.lines.len() {
            return self.content.len();
        }
        let line = self.line(position.line);
        let mut units = usize::from(self.has_mark && position.line == 0);
        let reaches = |&(_, character): &(usize, char)| {
            units += character.len_utf16();
            units > position.character
        };
        self.content[line.clone()]
            .char_indices()
            .find(reaches)
            .map_or(line.end, |(at, _)| line.start + at)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.lines.partition_point(|&start| start <= offset) - 1;
        let mark = usize::from(self.has_mark && line == 0);
        Position {
            line,
            character: mark + self.units_before(offset) - self.units_before(self.lines[line]),
        }
    }

    pub fn range(&self, offsets: ops::Range<usize>) -> Range {
        Range { start: self.position(offsets.start), end: self.position(offsets.end) }
    }

    /// The offsets of a line, without its end.
    pub fn line(&self, line: usize) -> ops::Range<usize> {
        let (start, next) = (self.lines[line], self.lines.get(line + 1).copied());
        let text = &self.content[start..next.unwrap_or(self.content.len())];
        start..start + text.trim_end_matches(['\n', '\r']).len()
    }

    fn units_before(&self, offset: usize) -> usize {
        let known = &self.wide[..self.wide.partition_point(|&(end, _)| end <= offset)];
        known.last().map_or(offset, |&(end, units)| units + offset - end)
    }
}
