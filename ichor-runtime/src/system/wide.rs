//! Finds some ASCII bytes in a long stretch at once, with AVX2.
//!
//! Not every processor has that, so it is detected at run time, and callers have another way.

/// A set of ASCII bytes: by the low four bits of each, a bit for its high ones.
pub(crate) type AsciiSet = [u8; 16];

/// Sets in `marks` a bit for each byte from `start` on that is in `set`, and one for the end of
/// `bytes`. Those after that mean nothing.
///
/// It says whether it could, which takes the processor and at least 64 bytes.
#[inline]
pub(crate) fn mark(set: &AsciiSet, bytes: &[u8], start: usize, marks: &mut [[u8; 8]]) -> bool {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    if let Some(last) = bytes.last_chunk().filter(|_| std::is_x86_feature_detected!("avx2")) {
        // SAFETY: the processor has AVX2.
        unsafe { avx2::mark(set, &bytes[start..], last, marks) };
        return true;
    }
    _ = (set, bytes, start, marks);
    false
}

#[cfg(all(target_arch = "x86_64", feature = "std"))]
mod avx2 {
    use super::AsciiSet;
    use core::arch::x86_64::{
        _mm_loadu_si128, _mm256_and_si256, _mm256_broadcastsi128_si256, _mm256_cmpeq_epi8,
        _mm256_loadu_si256, _mm256_movemask_epi8, _mm256_set1_epi8, _mm256_set1_epi64x,
        _mm256_setzero_si256, _mm256_shuffle_epi8, _mm256_srli_epi16,
    };

    /// `last` ends where `bytes` do.
    #[target_feature(enable = "avx2")]
    pub fn mark(set: &AsciiSet, bytes: &[u8], last: &[u8; 64], marks: &mut [[u8; 8]]) {
        let (blocks, tail) = bytes.as_chunks();
        for (word, block) in marks.iter_mut().zip(blocks) {
            *word = members(set, block).to_le_bytes();
        }
        if let Some(word) = marks.get_mut(blocks.len()) {
            *word = ((members(set, last) >> 1 | 1 << 63) >> (63 - tail.len())).to_le_bytes();
        }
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
