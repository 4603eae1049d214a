//! An open text, and the way between byte offsets and the protocol's positions.

use super::utf16::Utf16Text;
use serde::{Deserialize, Serialize};
use std::ops;

const MARK: char = '\u{feff}';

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
#[derive(Debug, Default, PartialEq)]
pub struct Text {
    /// It has U+FFFD for each of `lone_surrogates`.
    content: String,
    has_mark: bool,
    /// Halves of characters, which an editor may hold, by their place in code units from the start.
    lone_surrogates: Vec<(usize, u16)>,
    /// Where each line starts. `\n`, `\r\n` and `\r` each end one.
    lines: Vec<usize>,
    /// After each character outside ASCII: the offset, and the code units up to there.
    wide: Vec<(usize, usize)>,
}

impl Text {
    pub fn new(text: &Utf16Text) -> Self {
        let content = text.lossy.strip_prefix(MARK).unwrap_or(&text.lossy);
        let (has_mark, lone_surrogates) =
            (content.len() < text.lossy.len(), text.lone_surrogates.clone());
        let mut new = Self { has_mark, lone_surrogates, lines: vec![0], ..Self::default() };
        new.replace(0..0, content);
        new
    }

    pub fn content(&self) -> &str {
        &self.content
    }

    /// The line end that text which is put into this one should have: that of its first line.
    pub fn line_end(&self) -> &str {
        self.lines.get(1).map_or("\n", |&next| &self.content[self.line(0).end..next])
    }

    /// Puts `new` in place of `range`.
    pub fn edit(&mut self, range: Range, new: &Utf16Text) {
        let (start, end) = (self.unit(range.start), self.unit(range.end));
        let (start, end) = (start, end.max(start));
        let offsets =
            self.offset(range.start)..self.offset(range.end).max(self.offset(range.start));
        let mark = usize::from(self.has_mark);
        let is_between_characters = start == mark + self.units_before(offsets.start)
            && end == mark + self.units_before(offsets.end);
        let may_bring_mark = start == 0
            && (new.lossy.starts_with(MARK) || self.content[offsets.end..].starts_with(MARK));
        let has_halves = !self.lone_surrogates.is_empty() || !new.lone_surrogates.is_empty();
        if is_between_characters && !may_bring_mark && !has_halves {
            return self.replace(offsets, &new.lossy);
        }
        let lossy = self.has_mark.then_some(MARK).into_iter().chain(self.content.chars()).collect();
        let mut units = Utf16Text { lossy, lone_surrogates: self.lone_surrogates.clone() }.units();
        units.splice(start..end, new.units());
        *self = Self::new(&Utf16Text::from_units(units));
    }

    /// The one replacement that makes this content of `old`: a range of that, and its new text.
    pub fn difference(&self, old: &str) -> (ops::Range<usize>, &str) {
        /// Blocks are compared much faster than single bytes.
        const BLOCK: usize = 64;
        fn common<T: PartialEq>(
            one: impl Iterator<Item = T>,
            other: impl Iterator<Item = T>,
        ) -> usize {
            one.zip(other).take_while(|(a, b)| a == b).count()
        }
        let (new, [a, b]) = (&*self.content, [old, &self.content].map(str::as_bytes));
        let start = BLOCK * common(a.chunks_exact(BLOCK), b.chunks_exact(BLOCK));
        let start = old.floor_char_boundary(start + common(a[start..].iter(), b[start..].iter()));
        let (a, b) = (&a[start..], &b[start..]);
        let tail = BLOCK * common(a.rchunks_exact(BLOCK), b.rchunks_exact(BLOCK));
        let tail = tail + common(a.iter().rev().skip(tail), b.iter().rev().skip(tail));
        let end = old.ceil_char_boundary(old.len() - tail);
        (start..end, &new[start..new.len() - (old.len() - end)])
    }

    /// Changes the content and its indices, of which those after `old` are only shifted.
    fn replace(&mut self, old: ops::Range<usize>, new: &str) {
        let (mut units, old_end_units) = (self.units_before(old.start), self.units_before(old.end));
        let new_end = old.start + new.len();
        self.content.replace_range(old.clone(), new);

        let wide = new.char_indices().filter_map(|(offset, character)| {
            units += character.len_utf16();
            (!character.is_ascii()).then_some((old.start + offset + character.len_utf8(), units))
        });
        let wide: Vec<_> = wide.collect();
        let [from, to] = [old.start, old.end].map(|at| self.wide.partition_point(|it| it.0 <= at));
        for (end, before) in &mut self.wide[to..] {
            (*end, *before) = (*end - old.end + new_end, *before - old_end_units + units);
        }
        self.wide.splice(from..to, wide);

        // Whether a line starts at an offset depends on the bytes on both sides of it.
        let (bytes, first) = (self.content.as_bytes(), old.start.max(1));
        let starts_line = |&at: &usize| match bytes[at - 1] {
            b'\r' => bytes.get(at) != Some(&b'\n'),
            byte => byte == b'\n',
        };
        let from = self.lines.partition_point(|&start| start < first);
        let to = self.lines.partition_point(|&start| start <= old.end);
        self.lines[to..].iter_mut().for_each(|start| *start = *start - old.end + new_end);
        self.lines.splice(from..to, (first..=new_end).filter(starts_line));
    }

    /// The code units before `position`, or before the end of the line or text that it lies beyond.
    fn unit(&self, position: Position) -> usize {
        let before = |offset| usize::from(self.has_mark) + self.units_before(offset);
        if position.line >= self.lines.len() {
            return before(self.content.len());
        }
        let line = self.line(position.line);
        let start = if position.line == 0 { 0 } else { before(line.start) };
        start.saturating_add(position.character).min(before(line.end))
    }

    /// The offset of the character at `position`, or of the end of the line or text that it lies beyond.
    pub fn offset(&self, position: Position) -> usize {
        let unit = self.unit(position).saturating_sub(self.has_mark.into());
        let known = &self.wide[..self.wide.partition_point(|&(_, units)| units <= unit)];
        let (end, units) = known.last().copied().unwrap_or_default();
        self.content.floor_char_boundary(end + unit - units)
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

#[cfg(test)]
mod tests {
    use super::*;

    const UNITS: [u16; 8] = [0x61, 0x62, 0x0a, 0x0d, 0xe9, 0xd83d, 0xde00, 0xfeff];

    /// The position of a code unit, unless it stands inside a CRLF.
    fn position(units: &[u16], index: usize) -> Option<Position> {
        let is_in_crlf = |at: usize| at > 0 && units[at - 1..].starts_with(&[0x0d, 0x0a]);
        let starts =
            (1..=index).filter(|&at| matches!(units[at - 1], 0x0a | 0x0d) && !is_in_crlf(at));
        let (line, character) = (starts.clone().count(), index - starts.max().unwrap_or(0));
        (!is_in_crlf(index)).then_some(Position { line, character })
    }

    #[test]
    fn an_edited_text_is_the_one_that_the_editor_has() {
        for seed in 0..100 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (mut units, mut text) = (Vec::new(), Text::new(&Utf16Text::default()));
            let alphabet = &UNITS[..random.usize(5..=UNITS.len())];
            for _ in 0..120 {
                let from = random.usize(..=units.len());
                let to = units.len().min(from + random.usize(..3));
                let (Some(start), Some(end)) = (position(&units, from), position(&units, to))
                else {
                    continue;
                };
                let new: Vec<u16> = (0..random.usize(..4))
                    .map(|_| alphabet[random.usize(..alphabet.len())])
                    .collect();
                let mut old = text.content.clone();
                text.edit(Range { start, end }, &Utf16Text::from_units(new.clone()));
                let (range, replacement) = text.difference(&old);
                assert!(range.len().max(replacement.len()) < 20, "seed {seed}");
                old.replace_range(range, replacement);
                assert_eq!(old, text.content, "seed {seed}");
                units.splice(from..to, new);
                assert_eq!(text, Text::new(&Utf16Text::from_units(units.clone())), "seed {seed}");
            }
        }
    }
}
