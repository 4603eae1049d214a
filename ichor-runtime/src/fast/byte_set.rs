//! Sets of bytes, and skipping a run of their members.

use super::vector;
use core::fmt;

/// The most ranges that are still worth comparing sixteen bytes against.
const VECTOR_RANGES: usize = 4;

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
}

impl ByteSet {
    /// The union of inclusive ranges.
    pub const fn new(ranges: &[(u8, u8)]) -> Self {
        let mut members = [false; 256];
        let mut index = 0;
        while index < ranges.len() {
            let mut byte = ranges[index].0 as usize;
            while byte <= ranges[index].1 as usize {
                members[byte] = true;
                byte += 1;
            }
            index += 1;
        }
        let (inside, outside) = (ranges_where(&members, true), ranges_where(&members, false));
        let ranges_stop = cost(&outside) < cost(&inside);
        let (bounds, range_count) = if ranges_stop { outside } else { inside };
        let mut ranges = [vector::Range::new(bounds[0]); VECTOR_RANGES];
        let mut index = 1;
        while index < range_count && index < VECTOR_RANGES {
            ranges[index] = vector::Range::new(bounds[index]);
            index += 1;
        }
        Self { members, ranges, range_count, ranges_stop }
    }

    /// Whether the set holds `byte`.
    #[inline(always)]
    pub const fn contains(&self, byte: u8) -> bool {
        self.members[byte as usize]
    }

    /// The offset of the first byte from `at` on that is not in the set, or the length.
    #[inline(always)]
    pub fn skip(&self, bytes: &[u8], at: usize) -> usize {
        self.short_run(bytes, at).unwrap_or_else(|at| self.skip_long(bytes, at))
    }

    /// [`Self::skip`] for a set that is not a constant.
    #[inline(always)]
    pub fn skip_variable(&self, bytes: &[u8], at: usize) -> usize {
        self.short_run(bytes, at).unwrap_or_else(|at| self.skip_long_variable(bytes, at))
    }

    /// All that follows a vector scan must wait for it, while the processor guesses its way through
    /// branches. So a run's first bytes go one by one.
    #[inline(always)]
    fn short_run(&self, bytes: &[u8], at: usize) -> Result<usize, usize> {
        [at, at + 1, at + 2].into_iter().find(|&at| !self.holds(bytes, at)).ok_or(at + 3)
    }

    /// [`Self::skip`] for blanks: mostly none, one, or a line break and an indentation.
    #[inline(always)]
    pub fn skip_short(&self, bytes: &[u8], mut at: usize) -> usize {
        while self.holds(bytes, at) {
            at += 1;
            if !self.holds(bytes, at) {
                break;
            }
            if self.contains(b' ') {
                at = skip_spaces(bytes, at);
            }
        }
        at
    }

    /// [`Self::skip`] for runs that are seldom empty, as names and the bodies of strings are.
    #[inline(always)]
    pub fn skip_long(&self, bytes: &[u8], at: usize) -> usize {
        self.skip_vectors::<true>(bytes, at, &self.ranges[..self.range_count.min(VECTOR_RANGES)])
    }

    /// [`Self::skip_long`] for a set that is not a constant: testing every range beats branching on how many there are.
    #[inline(always)]
    pub fn skip_long_variable(&self, bytes: &[u8], at: usize) -> usize {
        self.skip_vectors::<false>(bytes, at, &self.ranges)
    }

    #[inline(always)]
    fn holds(&self, bytes: &[u8], at: usize) -> bool {
        bytes.get(at).is_some_and(|&byte| self.contains(byte))
    }

    #[inline(always)]
    fn skip_vectors<const CONSTANT: bool>(
        &self,
        bytes: &[u8],
        at: usize,
        ranges: &[vector::Range],
    ) -> usize {
        if !vector::AVAILABLE || !(1..=VECTOR_RANGES).contains(&self.range_count) {
            return self.skip_scalar(bytes, at);
        }
        vector::run_end::<CONSTANT>(bytes, at, ranges, self.ranges_stop)
            .unwrap_or_else(|at| self.skip_tail(bytes, at))
    }

    #[cold]
    #[inline(never)]
    fn skip_tail(&self, bytes: &[u8], at: usize) -> usize {
        self.skip_scalar(bytes, at)
    }

    #[inline(always)]
    fn skip_scalar(&self, bytes: &[u8], mut at: usize) -> usize {
        while self.holds(bytes, at) {
            at += 1;
        }
        at
    }
}

/// Skips spaces eight at a time, but for the last few of the input.
#[inline(always)]
fn skip_spaces(bytes: &[u8], mut at: usize) -> usize {
    while let Some(word) = vector::word(bytes, at) {
        let others = word ^ u64::from_le_bytes([b' '; 8]);
        if others != 0 {
            return at + others.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at
}

/// The vector instructions that it takes to test for the first `count` of `ranges`.
const fn cost(&(ranges, count): &([(u8, u8); VECTOR_RANGES], usize)) -> usize {
    let (mut cost, mut index) = (0, 0);
    while index < count && index < VECTOR_RANGES {
        let (low, high) = ranges[index];
        cost += if low == high {
            2
        } else if low == 0 {
            3
        } else {
            4
        };
        index += 1;
    }
    if count > VECTOR_RANGES { usize::MAX } else { cost }
}

/// The first ranges of the bytes whose membership is `wanted`, and how many there are in all.
const fn ranges_where(members: &[bool; 256], wanted: bool) -> ([(u8, u8); VECTOR_RANGES], usize) {
    let (mut ranges, mut count, mut byte) = ([(0, 0); VECTOR_RANGES], 0, 0);
    while byte < 256 {
        if members[byte] == wanted {
            let low = byte;
            while byte < 255 && members[byte + 1] == wanted {
                byte += 1;
            }
            if count < VECTOR_RANGES {
                ranges[count] = (low as u8, byte as u8);
            }
            count += 1;
        }
        byte += 1;
    }
    (ranges, count)
}

impl fmt::Debug for ByteSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries((0..=u8::MAX).filter(|&byte| self.contains(byte))).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;

    #[test]
    fn vector_scans_agree_with_the_scalar_one_at_every_alignment_and_length() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            let mut range = || {
                let low = random.u8(..);
                (low, if random.bool() { low } else { random.u8(low..) })
            };
            let ranges = [range(), range(), (b' ', b' '), range(), (0, 0), (0x80, 0xff)];
            let set = ByteSet::new(&ranges[..random.usize(1..=ranges.len())]);
            let (mut inside, outside): (Vec<u8>, Vec<u8>) =
                (0..=u8::MAX).partition(|&byte| set.contains(byte));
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
                    for skip in [
                        ByteSet::skip,
                        ByteSet::skip_short,
                        ByteSet::skip_long,
                        ByteSet::skip_variable,
                        ByteSet::skip_long_variable,
                    ] {
                        assert_eq!(skip(&set, &bytes, start), start + run, "{set:?} on {bytes:?}");
                    }
                }
            }
        }
    }
}
