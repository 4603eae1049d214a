//! From byte offsets to lines and columns.

use crate::system::vector;
use alloc::vec::Vec;
use core::fmt;

/// A place in a text. Both numbers count from 1, and only `\n` ends a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// The column, in characters.
    pub column: u32,
}

impl Position {
    pub(crate) const FIRST: Self = Self { line: 1, column: 1 };

    /// The position after `bytes`, which may begin or end inside a character.
    pub(crate) fn after(self, bytes: &[u8]) -> Self {
        let characters = |bytes| count(bytes, |byte| byte as i8 >= -64);
        match count(bytes, |byte| byte == b'\n') {
            0 => Self { column: self.column.saturating_add(characters(bytes) as u32), ..self },
            breaks => {
                let last_line = bytes.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
                let line = self.line.saturating_add(breaks as u32);
                Self { line, column: 1 + characters(last_line) as u32 }
            }
        }
    }

    /// [`Self::after`] the first `length` bytes of `block`.
    #[inline]
    fn within(self, block: &[u8; BLOCK], length: usize) -> Self {
        let passed = !u64::MAX.unbounded_shl(length as u32);
        let breaks = vector::bits(block, (b'\n', b'\n')) & passed;
        let in_last_line = passed & !u64::MAX.unbounded_shr(breaks.leading_zeros());
        let characters = (in_last_line & !vector::bits(block, (0x80, 0xbf))).count_ones();
        let column = if breaks == 0 { self.column } else { 1 }.saturating_add(characters);
        Self { line: self.line.saturating_add(breaks.count_ones()), column }
    }
}

/// How many of `bytes` pass `test`. Sums of one byte let the compiler use its widest vectors.
#[inline]
fn count(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    let sum = |chunk: &[u8]| chunk.iter().fold(0u8, |sum, &byte| sum + u8::from(test(byte)));
    let (chunks, rest) = bytes.as_chunks::<128>();
    chunks.iter().fold(usize::from(sum(rest)), |total, chunk| total + usize::from(sum(chunk)))
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// Finds the [`Position`] of any offset in constant time, however long its line.
///
/// ```
/// use ichor_runtime::LineIndex;
///
/// let source = "one\nzwölf drei";
/// assert_eq!(LineIndex::new(source).position(source, 11).to_string(), "2:7");
/// ```
#[derive(Clone, Debug)]
pub struct LineIndex {
    /// The bytes at the start that take no column.
    skipped: usize,
    /// The bytes in a block: a power of two.
    block: usize,
    /// The position after each whole number of blocks.
    blocks: Vec<Position>,
}

const BLOCK: usize = 64;
/// The block of an index that is asked only a few times.
const COARSE_BLOCK: usize = 4096;

impl LineIndex {
    /// The index of `source`. A byte-order mark at its start takes no column.
    pub fn new(source: &str) -> Self {
        Self::with_mark(source, true)
    }

    /// The index of `source`, for a grammar that has trivia or that has none.
    pub(crate) fn with_mark(source: &str, mark_is_trivia: bool) -> Self {
        let mut index = Self { block: BLOCK, ..Self::partial(source, mark_is_trivia) };
        index.extend_to(source, source.len());
        index
    }

    /// An index that has read nothing yet. It is right, but slow past [`Self::extend_to`].
    pub(crate) fn partial(source: &str, mark_is_trivia: bool) -> Self {
        let rest = source.strip_prefix('\u{feff}').filter(|_| mark_is_trivia).unwrap_or(source);
        let skipped = source.len() - rest.len();
        Self { skipped, block: COARSE_BLOCK, blocks: Vec::from([Position::FIRST]) }
    }

    /// Reads on in `source` up to `offset`.
    pub(crate) fn extend_to(&mut self, source: &str, offset: usize) {
        let indexed = self.skipped + (self.blocks.len() - 1) * self.block;
        let mut position = self.blocks[self.blocks.len() - 1];
        let new = source.as_bytes().get(indexed..offset).unwrap_or_default();
        self.blocks.extend(new.chunks_exact(self.block).map(|block| {
            position = match block.try_into() {
                Ok(block) => position.within(block, BLOCK),
                Err(_) => position.after(block),
            };
            position
        }));
    }

    /// The position of `offset` in `source`, the text that was indexed. Past its end is its end.
    pub fn position(&self, source: &str, offset: u32) -> Position {
        let text = source.as_bytes().get(self.skipped..).unwrap_or_default();
        let offset = (offset as usize).saturating_sub(self.skipped).min(text.len());
        let block = (offset >> self.block.trailing_zeros()).min(self.blocks.len() - 1);
        let (from, start) = (self.blocks[block], block * self.block);
        match text[start..].first_chunk().filter(|_| offset - start <= BLOCK) {
            Some(block) => from.within(block, offset - start),
            None => from.after(&text[start..offset]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_counting_from_the_start() {
        let source = ["é漢\r\n", &"🦀x".repeat(300), "\n\n\t", &"ab\n".repeat(200)].concat();
        let index = LineIndex::new(&source);
        let mut expected = Position::FIRST;
        for (offset, character) in source.char_indices() {
            assert_eq!(index.position(&source, offset as u32), expected);
            expected = match character {
                '\n' => Position { line: expected.line + 1, column: 1 },
                _ => Position { column: expected.column + 1, ..expected },
            };
        }
        assert_eq!(index.position(&source, u32::MAX), expected);
    }

    #[test]
    fn a_mark_takes_a_column_only_without_trivia() {
        let column = |trivia| LineIndex::with_mark("\u{feff}ab", trivia).position("\u{feff}ab", 4);
        assert_eq!((column(true).column, column(false).column), (2, 3));
    }
}
