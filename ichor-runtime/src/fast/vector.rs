//! Compares sixteen bytes at once. This is the runtime's only `unsafe` code.
//!
//! It uses only what every processor of an architecture has, so nothing is detected at run time.
#![allow(unsafe_code)]

pub(super) use arch::{AVAILABLE, run_length};

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod arch {
    use core::arch::x86_64::{
        _mm_cmpeq_epi8, _mm_loadu_si128, _mm_min_epu8, _mm_movemask_epi8, _mm_or_si128,
        _mm_set1_epi8, _mm_setzero_si128, _mm_sub_epi8,
    };

    pub const AVAILABLE: bool = true;

    /// How many leading bytes are inside `ranges` or, if `stop`, outside them. 16 or more if all are.
    #[inline(always)]
    pub fn run_length(chunk: &[u8; 16], ranges: &[(u8, u8)], stop: bool) -> usize {
        // SAFETY: SSE2 is enabled for the target, and the unaligned load reads exactly `chunk`.
        let inside = unsafe {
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
            _mm_movemask_epi8(inside)
        };
        (if stop { inside } else { inside ^ 0xffff }).trailing_zeros() as usize
    }
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod arch {
    use core::arch::aarch64::{
        vcleq_u8, vdupq_n_u8, vget_lane_u64, vld1q_u8, vorrq_u8, vreinterpret_u64_u8,
        vreinterpretq_u16_u8, vshrn_n_u16, vsubq_u8,
    };

    pub const AVAILABLE: bool = true;

    /// How many leading bytes are inside `ranges` or, if `stop`, outside them. 16 if all are.
    #[inline(always)]
    pub fn run_length(chunk: &[u8; 16], ranges: &[(u8, u8)], stop: bool) -> usize {
        // SAFETY: NEON is enabled for the target, and the load reads exactly `chunk`.
        let inside = unsafe {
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
        };
        (if stop { inside } else { !inside }).trailing_zeros() as usize / 4
    }
}

#[cfg(not(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon", target_endian = "little")
)))]
mod arch {
    pub const AVAILABLE: bool = false;

    /// Never called: without vectors, runs are skipped by table.
    pub fn run_length(_: &[u8; 16], _: &[(u8, u8)], _: bool) -> usize {
        0
    }
}
