//! Turns Ichor's byte offsets into JavaScript's, which count UTF-16 code units.

use std::ops::Range;

pub struct Offsets<'t> {
    pub text: &'t str,
    /// For each character outside ASCII: where it ends, and how many more bytes than units lie before that.
    surpluses: Vec<(usize, usize)>,
}

impl<'t> Offsets<'t> {
    pub fn new(text: &'t str) -> Self {
        let wide = text.char_indices().filter(|(_, character)| !character.is_ascii());
        let ends = wide.scan(0, |surplus, (start, character)| {
            *surplus += character.len_utf8() - character.len_utf16();
            Some((start + character.len_utf8(), *surplus))
        });
        Self { text, surpluses: ends.collect() }
    }

    /// The units of all characters that `bytes` touch. A grammar over bytes may cut a character.
    pub fn of(&self, bytes: Range<usize>) -> [u32; 2] {
        let ends =
            [self.text.floor_char_boundary(bytes.start), self.text.ceil_char_boundary(bytes.end)];
        ends.map(|offset| {
            let before =
                &self.surpluses[..self.surpluses.partition_point(|&(end, _)| end <= offset)];
            (offset - before.last().map_or(0, |&(_, surplus)| surplus)) as u32
        })
    }
}
