//! The columns that `@indent` and `@samecol` compare.

use crate::system::maps::NumberMap;
use core::cmp::Ordering;

const TAB_STOP: u32 = 8;
/// On a long line, the column is kept at each multiple of this many bytes.
const BLOCK: usize = 256;

/// A distance from the start of a line, from 1, counted in both usual ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Column {
    /// With a tab as one character.
    pub(crate) characters: u32,
    /// With a tab stop at every eighth column.
    cells: u32,
}

impl Column {
    /// The reference outside any `@indent`. Every column is greater.
    pub const NONE: Self = Self::after_spaces(u32::MAX);
    pub(crate) const FIRST: Self = Self::after_spaces(0);

    #[inline]
    const fn after_spaces(count: u32) -> Self {
        Self { characters: count.wrapping_add(1), cells: count.wrapping_add(1) }
    }

    pub(crate) fn has_tabs(self) -> bool {
        self.characters != self.cells
    }

    /// How it compares with `other`, unless that depends on the width of a tab.
    #[inline]
    pub(crate) fn compare(self, other: Self) -> Option<Ordering> {
        let ordering = self.characters.cmp(&other.characters);
        (ordering == self.cells.cmp(&other.cells)).then_some(ordering)
    }

    /// The column after `byte`. Only the first byte of a character moves it.
    pub(crate) fn after(self, byte: u8) -> Self {
        let cells = match byte {
            b'\t' => self.cells.checked_next_multiple_of(TAB_STOP).unwrap_or(u32::MAX),
            0x80..0xc0 => return self,
            _ => self.cells,
        };
        Self { characters: self.characters.saturating_add(1), cells: cells.saturating_add(1) }
    }
}

/// The two counts, for the VM's stack.
impl From<Column> for [u32; 2] {
    fn from(column: Column) -> Self {
        [column.characters, column.cells]
    }
}

impl From<[u32; 2]> for Column {
    fn from([characters, cells]: [u32; 2]) -> Self {
        Self { characters, cells }
    }
}

/// Whether the count of columns starts again after `byte`.
#[inline]
pub(crate) fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r' | b'\x0c')
}

/// Whether only spaces and tabs stand before `offset` on its line.
pub(crate) fn starts_line(source: &str, offset: u32) -> bool {
    let mut before = source.as_bytes()[..offset as usize].iter().copied();
    before.rfind(|byte| !matches!(byte, b' ' | b'\t')).is_none_or(is_line_break)
}

/// How many spaces `text` ends with, or fewer if they are many or the text is short.
#[inline]
fn trailing_spaces(text: &[u8]) -> usize {
    let mut spaces = 0;
    while let Some(&chunk) = text[..text.len() - spaces].last_chunk().filter(|_| spaces < BLOCK) {
        let others = u128::from_be_bytes(chunk) ^ u128::from_be_bytes([b' '; 16]);
        if others != 0 {
            return spaces + others.trailing_zeros() as usize / 8;
        }
        spaces += chunk.len();
    }
    spaces
}

/// Finds columns in one text, in constant time however long its lines.
#[derive(Default)]
pub(crate) struct Columns {
    /// By offset.
    known: NumberMap<Column>,
}

impl Columns {
    /// The column of `offset` in `text`, whose first line starts at `origin`.
    #[inline]
    pub fn at(&mut self, text: &[u8], origin: usize, offset: usize) -> Column {
        let before = text.get(origin..offset).unwrap_or_default();
        let spaces = trailing_spaces(before);
        match before[..before.len() - spaces].last() {
            None | Some(b'\n') => Column::after_spaces(spaces as u32),
            Some(_) => self.count(before),
        }
    }

    /// The column at the end of `text`.
    #[inline(never)]
    fn count(&mut self, text: &[u8]) -> Column {
        let mut end = text.len();
        let (start, mut column) = loop {
            let block = end.saturating_sub(1) / BLOCK * BLOCK;
            let last_break = text[block..end].iter().rposition(|&byte| is_line_break(byte));
            match (last_break, self.known.get(&[block as u32])) {
                (Some(index), _) => break (block + index + 1, Column::FIRST),
                (None, Some(&known)) => break (block, known),
                (None, None) if block == 0 => break (0, Column::FIRST),
                (None, None) => end = block,
            }
        };
        for (offset, &byte) in (start..).zip(&text[start..]) {
            if offset % BLOCK == 0 && offset >= start + BLOCK {
                self.known.insert(&[offset as u32], column);
            }
            column = column.after(byte);
        }
        column
    }
}

/// How many spaces and tabs `text` begins with.
pub(crate) fn blanks(text: &str) -> usize {
    text.len() - text.trim_start_matches([' ', '\t']).len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;

    #[test]
    fn agrees_with_counting_from_the_start_in_any_order() {
        let mut random = fastrand::Rng::with_seed(1);
        let pieces = [" ", "\t", "é", "ab", "\n", "\r", "\r\n", "\x0c"];
        let piece = |_| pieces[random.usize(..pieces.len())].repeat(random.usize(..400));
        let text: alloc::string::String = (0..60).map(piece).collect();
        let mut column = Column::FIRST;
        let count = |(offset, byte)| {
            let next = if is_line_break(byte) { Column::FIRST } else { column.after(byte) };
            (offset, core::mem::replace(&mut column, next))
        };
        let mut expected: Vec<_> = text.bytes().enumerate().map(count).collect();
        random.shuffle(&mut expected);
        let mut columns = Columns::default();
        for (offset, column) in expected {
            assert_eq!(columns.at(text.as_bytes(), 0, offset), column, "{offset}");
        }
    }

    #[test]
    fn a_tab_compares_only_where_its_width_does_not_matter() {
        let column = |text: &str| text.bytes().fold(Column::FIRST, Column::after);
        assert_eq!(column("\t").compare(column(" ")), None);
        assert_eq!(column("\t").compare(column("        ")), None);
        assert_eq!(column("\t ").compare(column("\t")), Some(Ordering::Greater));
        assert_eq!(column("\t\t").compare(column(" ")), Some(Ordering::Greater));
    }
}
