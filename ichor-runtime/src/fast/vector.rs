//! Compares sixteen bytes at once. This is the runtime's only `unsafe` code.
//!
//! It uses only what every processor of an architecture has, so nothing is detected at run time.
#![allow(unsafe_code)]

pub(super) use arch::AVAILABLE;

const WIDTH: usize = 16;

/// The eight bytes from `at` on, the first lowest, for one comparison of bounds.
#[inline(always)]
pub(super) fn word(bytes: &[u8], at: usize) -> Option<u64> {
    // SAFETY: the eight bytes from `at` on are inside `bytes`, and an array needs no alignment.
    (at < bytes.len().saturating_sub(7))
        .then(|| u64::from_le_bytes(unsafe { *bytes.as_ptr().add(at).cast() }))
}

/// Where a run of bytes inside `ranges` or, if `stop`, outside them ends. It takes `VECTORS`
/// vectors at a time, and gives `Err` with how far it got once fewer bytes than that are left.
#[inline(always)]
pub(super) fn run_end<const VECTORS: usize>(
    bytes: &[u8],
    mut at: usize,
    ranges: &[(u8, u8)],
    stop: bool,
) -> Result<usize, usize> {
    // A mask must fit 64 bits.
    let vectors = VECTORS.min(64 / (WIDTH * arch::BITS_FOR_A_BYTE));
    let limit = bytes.len().saturating_sub(vectors * WIDTH - 1);
    while at < limit {
        let mut ends = 0;
        for vector in 0..vectors {
            // SAFETY: `at < limit`, so `vectors * WIDTH` bytes from `at` on are inside `bytes`.
            let chunk = unsafe { &*bytes.as_ptr().add(at + vector * WIDTH).cast::<[u8; WIDTH]>() };
            ends |= arch::inside(chunk, ranges) << (vector * WIDTH * arch::BITS_FOR_A_BYTE);
        }
        if !stop {
            ends ^= u64::MAX >> (64 - vectors * WIDTH * arch::BITS_FOR_A_BYTE);
        }
        if ends != 0 {
            return Ok(at + ends.trailing_zeros() as usize / arch::BITS_FOR_A_BYTE);
        }
        at += vectors * WIDTH;
    }
    Err(at)
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod arch {
    use core::arch::x86_64::{
        _mm_cmpeq_epi8, _mm_loadu_si128, _mm_min_epu8, _mm_movemask_epi8, _mm_or_si128,
        _mm_set1_epi8, _mm_setzero_si128, _mm_sub_epi8,
    };

    pub const BITS_FOR_A_BYTE: usize = 1;
    pub const AVAILABLE: bool = true;

    /// A mask of the bytes that are inside `ranges`, the first lowest.
    #[inline(always)]
    pub fn inside(chunk: &[u8; 16], ranges: &[(u8, u8)]) -> u64 {
        // SAFETY: SSE2 is enabled for the target, and the unaligned load reads exactly `chunk`.
        unsafe {
            let bytes = _mm_loadu_si128(chunk.as_ptr().cast());
            let mut inside = _mm_setzero_si128();
            for &(low, high) in ranges {
                let found = if low == high {
                    _mm_cmpeq_epi8(bytes, _mm_set1_epi8(low.cast_signed()))
                } else {
                    let offset = _mm_sub_epi8(bytes, _mm_set1_epi8(low.cast_signed()));
                    _mm_cmpeq_epi8(
                        _mm_min_epu8(offset, _mm_set1_epi8((high - low).cast_signed())),
                        offset,
                    )
                };
                inside = _mm_or_si128(inside, found);
            }
            u64::from(_mm_movemask_epi8(inside) as u16)
        }
    }
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod arch {
    use core::arch::aarch64::{
        vcleq_u8, vdupq_n_u8, vget_lane_u64, vld1q_u8, vorrq_u8, vreinterpret_u64_u8,
        vreinterpretq_u16_u8, vshrn_n_u16, vsubq_u8,
    };

    pub const BITS_FOR_A_BYTE: usize = 4;
    pub const AVAILABLE: bool = true;

    /// A mask of the bytes that are inside `ranges`, the first lowest.
    #[inline(always)]
    pub fn inside(chunk: &[u8; 16], ranges: &[(u8, u8)]) -> u64 {
        // SAFETY: NEON is enabled for the target, and the load reads exactly `chunk`.
        unsafe {
            let bytes = vld1q_u8(chunk.as_ptr());
            let mut inside = vdupq_n_u8(0);
            for &(low, high) in ranges {
                inside = vorrq_u8(
                    inside,
                    vcleq_u8(vsubq_u8(bytes, vdupq_n_u8(low)), vdupq_n_u8(high - low)),
                );
            }
            // NEON has no mask of one bit a byte; a narrowing shift gives four.
            vget_lane_u64::<0>(vreinterpret_u64_u8(vshrn_n_u16::<4>(vreinterpretq_u16_u8(inside))))
        }
    }
}

#[cfg(not(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon", target_endian = "little")
)))]
mod arch {
    pub const BITS_FOR_A_BYTE: usize = 1;
    pub const AVAILABLE: bool = false;

    /// Never called: without vectors, runs are skipped by table.
    pub fn inside(_: &[u8; 16], _: &[(u8, u8)]) -> u64 {
        0
    }
}
