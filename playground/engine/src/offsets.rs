//! Turns Ichor's byte offsets into JavaScript's, which count UTF-16 code units.

use std::ops::Range;

/// For each character outside ASCII: where it ends, and how many more bytes than units lie before that.
pub struct Offsets(Vec<(usize, usize)>);

impl Offsets {
    pub fn new(text: &str) -> Self {
        let wide = text.char_indices().filter(|(_, character)| !character.is_ascii());
        let ends = wide.scan(0, |surplus, (start, character)| {
            *surplus += character.len_utf8() - character.len_utf16();
            Some((start + character.len_utf8(), *surplus))
        });
        Self(ends.collect())
    }

    pub fn of(&self, bytes: Range<usize>) -> [u32; 2] {
        [bytes.start, bytes.end].map(|offset| {
            let before = &self.0[..self.0.partition_point(|&(end, _)| end <= offset)];
            (offset - before.last().map_or(0, |&(_, surplus)| surplus)) as u32
        })
    }
}
