//! Sets of bytes, and skipping a run of their members.

use crate::system::vector;
use crate::system::wide::AsciiSet;
use alloc::vec::Vec;
use core::fmt;

/// The most ranges that are still worth comparing sixteen bytes against.
const VECTOR_RANGES: usize = 8;
/// The most spaces that are skipped in line.
const INDENTATION: usize = 32;

/// A failure at an offset, which is laid out as the unlikely way.
#[inline(always)]
pub fn fail(reached: usize) -> Result<usize, usize> {
    core::hint::cold_path();
    Err(reached)
}

/// A set of bytes, prepared for scanning.
#[derive(Clone, PartialEq, Eq)]
pub struct ByteSet {
    members: [bool; 256],
    /// The set or its complement, whichever is quicker to test for, if that has few enough ranges.
    /// The first is repeated to fill the array.
    ranges: [vector::Range; VECTOR_RANGES],
    range_count: usize,
    /// Whether `ranges` holds the bytes that end a run.
    ranges_stop: bool,
    /// Whether it has letters, spaces and all outside ASCII.
    is_most: bool,
    /// The set, if it is one range of ASCII.
    only_range: Option<(u8, u8)>,
    /// The ASCII that is not in the set.
    pub(crate) ascii_stops: AsciiSet,
}

impl ByteSet {
    /// The union of inclusive ranges, which are in order and do not touch.
    ///
    /// The compiler interprets this for each set of a generated parser, so it loops little.
    pub const fn new(ranges: &[(u8, u8)]) -> Self {
        let (mut members, mut ascii_stops) = ([false; 256], [u8::MAX; 16]);
        let (mut inside, mut outside) = (Bounds::NONE, Bounds::NONE);
        let (mut index, mut byte) = (0, 0);
        while index < ranges.len() {
            let (low, end) = (ranges[index].0 as usize, ranges[index].1 as usize + 1);
            outside.add(byte, low);
            inside.add(low, end);
            byte = low;
            while byte < end {
                members[byte] = true;
                ascii_stops[byte % 16] &= !(1u16 << (byte / 16)) as u8;
                byte += 1;
            }
            index += 1;
        }
        outside.add(byte, 256);
        let only_range = if let [range @ (_, ..0x80)] = *ranges { Some(range) } else { None };
        let ranges_stop = outside.cost < inside.cost;
        let Bounds { first: bounds, count: range_count, .. } =
            if ranges_stop { outside } else { inside };
        let mut ranges = [vector::Range::new(bounds[0]); VECTOR_RANGES];
        let mut index = 1;
        while index < range_count && index < VECTOR_RANGES {
            ranges[index] = vector::Range::new(bounds[index]);
            index += 1;
        }
        let is_most = members[b'e' as usize] && members[b' ' as usize] && members[0x80];
        Self { members, ranges, range_count, ranges_stop, is_most, only_range, ascii_stops }
    }

    /// Whether the set holds `byte`.
    #[inline(always)]
    pub const fn contains(&self, byte: u8) -> bool {
        self.members[byte as usize]
    }

    /// The ASCII that is in the set.
    pub fn ascii(&self) -> AsciiSet {
        self.ascii_stops.map(|stops| !stops)
    }

    /// The set of `bytes`, which are in order.
    pub fn of(bytes: &[u8]) -> Self {
        Self::new(&Self::ranges_of(bytes))
    }

    /// `bytes`, which are in order, as inclusive ranges.
    pub fn ranges_of(bytes: &[u8]) -> Vec<(u8, u8)> {
        bytes.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[run.len() - 1])).collect()
    }

    /// The offset of the first byte from `at` on that is not in the set, or the length.
    ///
    /// Here and below, `CONSTANT` says that the compiler can see the set.
    #[inline(always)]
    pub fn skip<const CONSTANT: bool>(&self, bytes: &[u8], at: usize) -> usize {
        // All that follows a vector scan must wait for it, while the processor guesses its way
        // through branches. So a run's first bytes go one by one.
        if !self.holds(bytes, at) {
            return at;
        }
        if !self.holds(bytes, at + 1) {
            return at + 1;
        }
        if !self.holds(bytes, at + 2) {
            return at + 2;
        }
        match self.only_range {
            Some(range) => self.skip_words(bytes, at + 3, range),
            None => self.skip_long::<CONSTANT>(bytes, at + 3),
        }
    }

    /// [`Self::skip`] or, for a set that has most bytes as the body of a string does, [`Self::skip_long`].
    #[inline(always)]
    pub(crate) fn skip_as_likely(&self, bytes: &[u8], at: usize) -> usize {
        if self.is_most {
            self.skip_long::<false>(bytes, at)
        } else {
            self.skip::<false>(bytes, at)
        }
    }

    /// [`Self::skip_long`] for digits and the like. A word gives its answer in half the time of a vector.
    #[inline(always)]
    fn skip_words(&self, bytes: &[u8], mut at: usize, (low, high): (u8, u8)) -> usize {
        let each = |byte| u64::from_le_bytes([byte; 8]);
        while let Some(&word) = vector::window(bytes, at) {
            // A carry only comes from a byte that is outside, so the lowest bit is right.
            let word = u64::from_le_bytes(word);
            let outside = word.wrapping_sub(each(low)) | word.wrapping_add(each(0x7f - high));
            match outside & each(0x80) {
                0 => at += 8,
                stops => return at + stops.trailing_zeros() as usize / 8,
            }
        }
        self.skip_tail(bytes, at)
    }

    /// [`Self::skip`] for runs that are seldom empty, as names and the bodies of strings are.
    #[inline(always)]
    pub fn skip_long<const CONSTANT: bool>(&self, bytes: &[u8], at: usize) -> usize {
        if !self.suits_vectors() {
            return self.skip_scalar(bytes, at);
        }
        self.run_end::<CONSTANT>(bytes, at)
            .map_or_else(|at| self.skip_tail(bytes, at), |end| end.offset())
    }

    /// [`Self::skip_long`] that may give up near the end of `bytes`, and so calls no function.
    #[inline(always)]
    pub(crate) fn skip_unless_near_end<const CONSTANT: bool>(
        &self,
        bytes: &[u8],
        at: usize,
    ) -> Option<usize> {
        if !self.suits_vectors() {
            return Some(self.skip_scalar(bytes, at));
        }
        self.run_end::<CONSTANT>(bytes, at).ok().map(|end| end.offset())
    }

    /// The offset after a long run and `last`, which is not in the set. If something else ends the
    /// run, `Err` with its offset.
    #[inline(always)]
    pub fn skip_past<const CONSTANT: bool>(
        &self,
        bytes: &[u8],
        at: usize,
        last: u8,
    ) -> Result<usize, usize> {
        let end = if self.suits_vectors() {
            match self.run_end::<CONSTANT>(bytes, at) {
                Ok(end) => {
                    return end.offset_if(last).map_or_else(|| fail(end.offset()), |at| Ok(at + 1));
                }
                Err(at) => self.skip_tail(bytes, at),
            }
        } else {
            self.skip_scalar(bytes, at)
        };
        if bytes.get(end) == Some(&last) { Ok(end + 1) } else { fail(end) }
    }

    /// [`Self::skip`] for blanks: mostly none, one, or a line break and an indentation.
    ///
    /// `indentation` is a guess at that, and is left with the truth. If it was right, what follows
    /// does not have to wait for the count.
    #[inline(always)]
    pub fn skip_blanks(&self, bytes: &[u8], at: usize, indentation: &mut u8) -> usize {
        if !self.holds(bytes, at) {
            return at;
        }
        if !self.holds(bytes, at + 1) {
            return at + 1;
        }
        let at = at + 2;
        let line = vector::window::<{ INDENTATION + 1 }>(bytes, at).filter(|_| self.contains(b' '));
        let Some(line) = line else { return self.skip_rest(bytes, at) };
        let (spaces, guess) = (leading_spaces(line), usize::from(*indentation) % INDENTATION);
        if guess <= spaces && !self.contains(line[guess]) {
            return at + guess;
        }
        *indentation = spaces as u8;
        if self.contains(line[spaces]) { self.skip_rest(bytes, at + spaces) } else { at + spaces }
    }

    /// Whether there is a byte at `at`, and it is in the set.
    #[inline(always)]
    pub fn holds(&self, bytes: &[u8], at: usize) -> bool {
        bytes.get(at).is_some_and(|&byte| self.contains(byte))
    }

    #[inline(always)]
    fn suits_vectors(&self) -> bool {
        vector::AVAILABLE && (1..=VECTOR_RANGES).contains(&self.range_count)
    }

    #[inline(always)]
    fn run_end<'b, const CONSTANT: bool>(
        &self,
        bytes: &'b [u8],
        at: usize,
    ) -> Result<vector::End<'b>, usize> {
        let (ranges, stop) = (&self.ranges, self.ranges_stop);
        match self.range_count {
            count if CONSTANT => {
                vector::run_end::<CONSTANT>(bytes, at, &ranges[..count.min(VECTOR_RANGES)], stop)
            }
            1 => vector::run_end::<CONSTANT>(bytes, at, &ranges[..1], stop),
            // Testing some ranges twice beats more branches on how many there are.
            ..=3 => vector::run_end::<CONSTANT>(bytes, at, &ranges[..3], stop),
            4 => vector::run_end::<CONSTANT>(bytes, at, &ranges[..4], stop),
            _ => vector::run_end::<CONSTANT>(bytes, at, ranges, stop),
        }
    }

    #[inline(never)]
    fn skip_rest(&self, bytes: &[u8], at: usize) -> usize {
        self.skip::<false>(bytes, at)
    }

    #[cold]
    #[inline(never)]
    fn skip_tail(&self, bytes: &[u8], at: usize) -> usize {
        self.skip_scalar(bytes, at)
    }

    #[inline(always)]
    pub(crate) fn skip_scalar(&self, bytes: &[u8], mut at: usize) -> usize {
        while let Some(block) = vector::window::<8>(bytes, at) {
            if let Some(length) = block.iter().position(|&byte| !self.contains(byte)) {
                return at + length;
            }
            at += block.len();
        }
        while self.holds(bytes, at) {
            at += 1;
        }
        at
    }
}

/// Counts eight at a time, up to [`INDENTATION`].
#[inline(always)]
fn leading_spaces(line: &[u8; INDENTATION + 1]) -> usize {
    for (index, &word) in line.as_chunks().0.iter().enumerate() {
        let others = u64::from_le_bytes(word) ^ u64::from_le_bytes([b' '; 8]);
        if others != 0 {
            return index * 8 + others.trailing_zeros() as usize / 8;
        }
    }
    INDENTATION
}

/// Some ranges of bytes.
struct Bounds {
    first: [(u8, u8); VECTOR_RANGES],
    count: usize,
    /// The vector instructions that it takes to test for them.
    cost: usize,
}

impl Bounds {
    const NONE: Self = Self { first: [(0, 0); VECTOR_RANGES], count: 0, cost: 0 };

    /// Adds the bytes from `low` up to but not including `end`.
    const fn add(&mut self, low: usize, end: usize) {
        if low >= end {
            return;
        }
        if self.count < VECTOR_RANGES {
            self.first[self.count] = (low as u8, (end - 1) as u8);
            self.cost += match (low, end - low) {
                (_, 1) => 2,
                (0, _) => 3,
                _ => 4,
            };
        } else {
            self.cost = usize::MAX;
        }
        self.count += 1;
    }
}

impl Default for ByteSet {
    fn default() -> Self {
        Self::new(&[])
    }
}

impl fmt::Debug for ByteSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries((0..=u8::MAX).filter(|&byte| self.contains(byte))).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vector_scans_agree_with_the_scalar_one_at_every_alignment_and_length() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..60 {
            let mut range = || {
                let low = random.u8(..);
                (low, if random.bool() { low } else { random.u8(low..) })
            };
            let mut ranges =
                alloc::vec![range(), range(), (b' ', b' '), range(), (0, 0), (0x80, 0xff)];
            if random.bool() {
                // Single bytes keep apart, so every number of ranges comes up.
                ranges =
                    (0..=VECTOR_RANGES + 1).map(|_| random.u8(..)).map(|it| (it, it)).collect();
            }
            let ranges = &ranges[..random.usize(1..=ranges.len())];
            let ranges =
                if round < 3 { &[[(48, 57), (0, 0x7f), (0x7f, 0x7f)][round]] } else { ranges };
            let is_member =
                |byte: &u8| ranges.iter().any(|(low, high)| (low..=high).contains(&byte));
            let (mut inside, outside): (Vec<u8>, Vec<u8>) = (0..=u8::MAX).partition(is_member);
            let set = ByteSet::of(&inside);

            if set.contains(b' ') {
                inside.extend([b' '; 1000]);
            }
            for start in 0..17 {
                for run in 0..50 {
                    let mut bytes: Vec<u8> =
                        (0..start + run).map(|_| inside[random.usize(..inside.len())]).collect();
                    if let Some(&stop) = random.choice(&outside).filter(|_| random.u8(..4) > 0) {
                        bytes.push(stop);
                        bytes.extend((0..random.usize(..20)).map(|_| random.u8(..)));
                    }
                    assert_eq!(set.skip_scalar(&bytes, start), start + run);
                    // No spare capacity, so that a memory checker sees any read past the end.
                    let (bytes, end) = (bytes.into_boxed_slice(), start + run);
                    let ends = [
                        set.skip::<true>(&bytes, start),
                        set.skip::<false>(&bytes, start),
                        set.skip_long::<true>(&bytes, start),
                        set.skip_long::<false>(&bytes, start),
                        set.skip_blanks(&bytes, start, &mut random.u8(..)),
                        set.skip_blanks(&bytes, start, &mut (run as u8).wrapping_sub(2)),
                    ];
                    assert_eq!(ends, [end; 6], "{set:?} on {bytes:?}");
                    for &last in bytes.get(end).into_iter().chain(random.choice(&outside)) {
                        let past =
                            if bytes.get(end) == Some(&last) { Ok(end + 1) } else { Err(end) };
                        assert_eq!(set.skip_past::<true>(&bytes, start, last), past);
                        assert_eq!(set.skip_past::<false>(&bytes, start, last), past);
                    }
                }
            }
        }
    }
}
