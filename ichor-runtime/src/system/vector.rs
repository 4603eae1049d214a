//! Compares sixteen bytes at once, and reads and writes several items for one check of bounds.
//!
//! It uses only what every processor of an architecture has, so nothing is detected at run time.

use alloc::vec::Vec;
pub(crate) use arch::AVAILABLE;

const WIDTH: usize = 16;

/// The `N` bytes from `at` on, for one comparison of bounds.
#[inline(always)]
pub(crate) fn window<const N: usize>(bytes: &[u8], at: usize) -> Option<&[u8; N]> {
    // SAFETY: `N` bytes from `at` on are inside `bytes`, and an array of bytes needs no alignment.
    (at < bytes.len().saturating_sub(N - 1)).then(|| unsafe { &*bytes.as_ptr().add(at).cast() })
}

/// An inclusive range of bytes, once for each lane.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(16))]
pub(crate) struct Range {
    low: [u8; WIDTH],
    /// From the lowest byte to the highest.
    span: [u8; WIDTH],
}

impl Range {
    #[inline(always)]
    pub(crate) const fn new((low, high): (u8, u8)) -> Self {
        Self { low: [low; WIDTH], span: [high - low; WIDTH] }
    }
}

/// The sixteen bytes in which a run ends.
pub(crate) struct End<'b> {
    at: usize,
    chunk: &'b [u8; WIDTH],
    /// A mask of the bytes that would end it. Never empty.
    stops: u64,
}

impl End<'_> {
    #[inline(always)]
    pub(crate) fn offset(&self) -> usize {
        self.offset_of(self.stops)
    }

    /// [`Self::offset`], if it is `byte` that ends the run. What follows then waits for only one
    /// comparison, since the others merely confirm a branch.
    #[inline(always)]
    pub(crate) fn offset_if(&self, byte: u8) -> Option<usize> {
        let places = arch::inside::<true>(self.chunk, &[Range::new((byte, byte))]);
        (self.stops & self.stops.wrapping_neg() & places != 0).then(|| self.offset_of(places))
    }

    #[inline(always)]
    fn offset_of(&self, mask: u64) -> usize {
        self.at + mask.trailing_zeros() as usize / arch::BITS_FOR_A_BYTE
    }
}

/// Where a run of bytes inside `ranges` or, if `stop`, outside them ends, or else `Err` with how far
/// it got before too few bytes were left. `CONSTANT` says that the compiler can see the ranges.
#[inline(always)]
pub(crate) fn run_end<'b, const CONSTANT: bool>(
    bytes: &'b [u8],
    mut at: usize,
    ranges: &[Range],
    stop: bool,
) -> Result<End<'b>, usize> {
    let flip = if stop { 0 } else { u64::MAX >> (64 - WIDTH * arch::BITS_FOR_A_BYTE) };
    while let Some(chunk) = window(bytes, at) {
        let stops = arch::inside::<CONSTANT>(chunk, ranges) ^ flip;
        if stops != 0 {
            return Ok(End { at, chunk, stops });
        }
        at += WIDTH;
    }
    Err(at)
}

/// A bit for each byte of `block` that is inside `range`, the first lowest.
#[inline(always)]
pub(crate) fn bits(block: &[u8; 64], (low, high): (u8, u8)) -> u64 {
    if !AVAILABLE || arch::BITS_FOR_A_BYTE != 1 {
        return block
            .iter()
            .rfold(0, |bits, byte| bits << 1 | u64::from((low..=high).contains(byte)));
    }
    let chunks = block.as_chunks().0.iter();
    chunks.rfold(0, |bits, chunk| {
        bits << WIDTH | arch::inside::<true>(chunk, &[Range::new((low, high))])
    })
}

/// The ASCII that `bytes` begin with.
#[inline]
pub(crate) fn ascii_prefix(bytes: &[u8]) -> &str {
    let is_ascii = |block: &&[u8; 64]| block.iter().fold(0, |all, byte| all | byte).is_ascii();
    let whole = 64 * bytes.as_chunks().0.iter().take_while(is_ascii).count();
    let length = whole
        + match bytes[whole..].first_chunk() {
            Some(block) => bits(block, (0, 0x7f)).trailing_ones() as usize,
            None => bytes[whole..].iter().take_while(|byte| byte.is_ascii()).count(),
        };
    // SAFETY: ASCII is UTF-8.
    unsafe { str::from_utf8_unchecked(&bytes[..length]) }
}

/// Appends `count` items, unless there is no room for them. `Vec::extend` would look again, and is
/// too large to be inlined everywhere.
#[inline(always)]
pub(crate) fn extend_within<T>(list: &mut Vec<T>, count: usize, item: impl Fn(usize) -> T) -> bool {
    let length = list.len();
    let Some(room) = list.spare_capacity_mut().get_mut(..count) else { return false };
    for (index, slot) in room.iter_mut().enumerate() {
        slot.write(item(index));
    }
    // SAFETY: the `count` places after the old length have just been written.
    unsafe { list.set_len(length + count) };
    true
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod arch {
    use core::arch::x86_64::{
        _mm_cmpeq_epi8, _mm_loadu_si128, _mm_min_epu8, _mm_movemask_epi8, _mm_or_si128,
        _mm_setzero_si128, _mm_sub_epi8,
    };

    pub const BITS_FOR_A_BYTE: usize = 1;
    pub const AVAILABLE: bool = true;

    /// A mask of the bytes that are inside `ranges`, the first lowest.
    #[inline(always)]
    pub fn inside<const CONSTANT: bool>(chunk: &[u8; 16], ranges: &[super::Range]) -> u64 {
        // SAFETY: SSE2 is enabled for the target, and each unaligned load reads one array of sixteen bytes.
        unsafe {
            let bytes = _mm_loadu_si128(chunk.as_ptr().cast());
            let mut inside = _mm_setzero_si128();
            for range in ranges {
                let (low, span) = (
                    _mm_loadu_si128(range.low.as_ptr().cast()),
                    _mm_loadu_si128(range.span.as_ptr().cast()),
                );
                let offset = _mm_sub_epi8(bytes, low);
                let found = if CONSTANT && range.span[0] == 0 {
                    _mm_cmpeq_epi8(bytes, low)
                } else {
                    _mm_cmpeq_epi8(_mm_min_epu8(offset, span), offset)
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
    pub fn inside<const CONSTANT: bool>(chunk: &[u8; 16], ranges: &[super::Range]) -> u64 {
        // SAFETY: NEON is enabled for the target, and each load reads one array of sixteen bytes.
        unsafe {
            let bytes = vld1q_u8(chunk.as_ptr());
            let mut inside = vdupq_n_u8(0);
            for range in ranges {
                let offset = vsubq_u8(bytes, vld1q_u8(range.low.as_ptr()));
                inside = vorrq_u8(inside, vcleq_u8(offset, vld1q_u8(range.span.as_ptr())));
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
    pub fn inside<const CONSTANT: bool>(_: &[u8; 16], _: &[super::Range]) -> u64 {
        0
    }
}
