//! Runs of bytes that do more than a plain skip: the fields of a table, and a node for each byte.

use super::Machine;
use crate::fast::{ByteSet, Tag};
use crate::system::vector;
use crate::system::wide::Wide;
use crate::tree::builder::Record;

/// How many bytes one [`FieldEnds`] serves.
const STRETCH: usize = 1024;
/// How many bytes the 64 bits cover that are read at one offset, wherever in their first byte that is.
const STEP: usize = 56;

/// Where fields may end, in a stretch of the source.
///
/// Each field begins where the one before has ended, so their scans would wait for each other.
/// Looking at the whole stretch first takes no such turns.
pub(super) struct FieldEnds {
    start: usize,
    /// A bit for each byte, which is set also for the end of the source.
    bits: [u8; STRETCH / 8 + 8],
}

impl FieldEnds {
    /// With a stretch that no source reaches.
    #[inline]
    pub fn new() -> Self {
        Self { start: isize::MIN as usize, bits: [0; _] }
    }

    /// The end of the field at `at`, or else how far it got before it could not tell.
    #[inline(always)]
    fn next(&mut self, bytes: &[u8], mut at: usize, set: &ByteSet) -> Result<usize, usize> {
        loop {
            let offset = at.wrapping_sub(self.start);
            let word = self.bits.get(offset / 8..).and_then(<[u8]>::first_chunk);
            let Some(&word) = word.filter(|_| offset < STRETCH) else {
                if !Wide::mark(&set.ascii_stops, bytes, at, self.bits.as_chunks_mut().0) {
                    return Err(at);
                }
                self.start = at;
                continue;
            };
            match u64::from_le_bytes(word) >> (offset % 8) {
                0 => at += STEP,
                ends => return Ok(at + ends.trailing_zeros() as usize),
            }
        }
    }
}

impl Machine<'_> {
    /// [`ByteSet::skip_long`] for the one set that fields are made of, which has all bytes outside
    /// ASCII.
    #[inline(always)]
    pub fn skip_field<const CONSTANT: bool>(&mut self, at: usize, set: &ByteSet) -> usize {
        let bytes = self.bytes();
        self.field_ends
            .next(bytes, at, set)
            .unwrap_or_else(|at| set.skip_long::<CONSTANT>(bytes, at))
    }

    /// Makes nodes of each byte from `start` to `end`, one around the other. `tags` has the
    /// innermost first, and is not empty.
    #[inline(always)]
    pub fn nest_each(&mut self, tags: &[Tag], start: usize, end: usize) {
        for start in start as u32..end as u32 {
            let record = |index: usize| {
                let link = if index == 0 { tags.len() as u32 - 1 } else { 1u32.wrapping_neg() };
                Record { start, end: start + 1, link, tag: tags[index] }
            };
            if !vector::extend_within(&mut self.tree.records, tags.len(), record) {
                self.nest_and_grow(tags, start);
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn nest_and_grow(&mut self, tags: &[Tag], start: u32) {
        let first = self.tree.mark();
        tags.iter().for_each(|&tag| self.tree.close_solid(tag, first, start, start + 1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;

    #[test]
    fn fields_end_where_a_plain_scan_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in (60..200).chain(1000..1200).chain([5000]) {
            let (stop, rarity) = (random.u8(1..0x80), 1 << random.u32(..12));
            let set = ByteSet::new(&[(0, stop - 1), (stop + 1, 0xff)]);
            let byte = |_| if random.u32(..rarity) == 0 { stop } else { random.u8(..) };
            let (bytes, mut ends) = (Vec::from_iter((0..length).map(byte)), FieldEnds::new());
            let plain = |at| set.skip_long::<false>(&bytes, at);
            for at in (0..=length).chain((0..20).map(|_| random.usize(..=length))) {
                assert_eq!(ends.next(&bytes, at, &set).unwrap_or_else(plain), plain(at));
            }
        }
    }
}
