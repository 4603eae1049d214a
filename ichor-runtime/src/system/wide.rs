//! Finds some ASCII bytes in a whole block at once, with AVX2.
//!
//! Not every processor has that, so it is detected at run time, and callers have another way.

/// A set of ASCII bytes: by the low four bits of each, a bit for its high ones.
pub type AsciiSet = [u8; 16];

/// How many bytes are looked at together.
pub(crate) const BLOCK: usize = 64;

/// The proof that the processor has AVX2, and the operations on bits that came with it.
#[derive(Clone, Copy)]
pub(crate) struct Wide(());

impl Wide {
    /// Sets in `marks` a bit for each byte from `start` on that is in `set`, and one for the end of
    /// `bytes`. Those after that mean nothing.
    ///
    /// It says whether it could, which takes the processor and at least a block.
    #[inline]
    pub fn mark(set: &AsciiSet, bytes: &[u8], start: usize, marks: &mut [[u8; 8]]) -> bool {
        let (Some(last), Some(wide)) = (bytes.last_chunk(), Self::detect()) else { return false };
        wide.run(
            #[inline(always)]
            move || {
                let (blocks, tail) = bytes[start..].as_chunks();
                for (word, block) in marks.iter_mut().zip(blocks) {
                    *word = wide.members(set, block).to_le_bytes();
                }
                if let Some(word) = marks.get_mut(blocks.len()) {
                    *word = ((wide.members(set, last) >> 1 | 1 << 63) >> (63 - tail.len()))
                        .to_le_bytes();
                }
            },
        );
        true
    }
}

// Without the instructions there is no `Wide`, so only `detect` is ever called.
#[cfg(not(all(target_arch = "x86_64", feature = "std")))]
impl Wide {
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        None
    }

    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    pub fn is_spelt(self, bytes: &[u8; 16], mask: &u128, fold: &u128, expected: &u128) -> bool {
        u128::from_le_bytes(*bytes) & mask | fold == *expected
    }

    pub fn members(self, _: &AsciiSet, _: &[u8; BLOCK]) -> u64 {
        0
    }
}

#[cfg(all(target_arch = "x86_64", feature = "std"))]
mod avx2 {
    use super::{AsciiSet, BLOCK, Wide};
    use core::arch::x86_64::{
        _mm_and_si128, _mm_cmpeq_epi8, _mm_loadu_si128, _mm_movemask_epi8, _mm_or_si128,
        _mm256_and_si256, _mm256_broadcastsi128_si256, _mm256_cmpeq_epi8, _mm256_loadu_si256,
        _mm256_movemask_epi8, _mm256_set1_epi8, _mm256_set1_epi64x, _mm256_setzero_si256,
        _mm256_shuffle_epi8, _mm256_srli_epi16,
    };
    use std::is_x86_feature_detected as has;

    impl Wide {
        #[inline(always)]
        pub fn detect() -> Option<Self> {
            (has!("avx2") && has!("bmi1") && has!("bmi2")).then_some(Self(()))
        }

        /// Runs `work`, which may use those instructions if it is inlined.
        #[inline(always)]
        pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
            // SAFETY: `self` proves that the processor has them.
            unsafe { run(work) }
        }

        /// A bit for each byte of `block` that is in `set`, the first lowest.
        #[inline(always)]
        pub fn members(self, set: &AsciiSet, block: &[u8; BLOCK]) -> u64 {
            // SAFETY: `self` proves that the processor has AVX2.
            unsafe { members(set, block) }
        }

        /// Whether `bytes & mask | fold` is `expected`. As integers these would take most of the registers.
        #[inline(always)]
        pub fn is_spelt(self, bytes: &[u8; 16], mask: &u128, fold: &u128, expected: &u128) -> bool {
            // SAFETY: the processor has SSE2, and each unaligned load reads one value of sixteen bytes.
            unsafe {
                let load = |value: &u128| _mm_loadu_si128(core::ptr::from_ref(value).cast());
                let word = _mm_and_si128(_mm_loadu_si128(bytes.as_ptr().cast()), load(mask));
                _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_or_si128(word, load(fold)), load(expected)))
                    == 0xffff
            }
        }
    }

    #[target_feature(enable = "avx2,bmi1,bmi2")]
    fn run<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn members(set: &AsciiSet, block: &[u8; 64]) -> u64 {
        // SAFETY: the load reads one array of sixteen bytes.
        let rows = _mm256_broadcastsi128_si256(unsafe { _mm_loadu_si128(set.as_ptr().cast()) });
        let columns = _mm256_set1_epi64x(i64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]));
        let mut others = 0;
        for (index, half) in block.as_chunks::<32>().0.iter().enumerate() {
            // SAFETY: the load reads one array of 32 bytes.
            let bytes = unsafe { _mm256_loadu_si256(half.as_ptr().cast()) };
            let high = _mm256_and_si256(_mm256_srli_epi16::<4>(bytes), _mm256_set1_epi8(7));
            // A byte outside ASCII looks up 0.
            let (row, column) =
                (_mm256_shuffle_epi8(rows, bytes), _mm256_shuffle_epi8(columns, high));
            let is_other = _mm256_cmpeq_epi8(_mm256_and_si256(row, column), _mm256_setzero_si256());
            others |= u64::from(_mm256_movemask_epi8(is_other) as u32) << (32 * index);
        }
        !others
    }
}
