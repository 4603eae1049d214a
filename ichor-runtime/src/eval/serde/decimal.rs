//! Reads the commonest decimals sooner than `str::parse` does, and to the same `f64`.

/// So many digits fit a `u64`.
const MAX_LENGTH: usize = 19;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
const POWERS_OF_TEN: [u64; MAX_LENGTH] = {
    let (mut powers, mut index) = ([1; MAX_LENGTH], 1);
    while index < MAX_LENGTH {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

/// For each of those, `2^exponent / power` rounded down to a number of 63 or 64 bits, and the exponent.
const RECIPROCALS: [(u64, u32); MAX_LENGTH] = {
    let (mut reciprocals, mut index) = ([(0, 0); MAX_LENGTH], 0);
    while index < MAX_LENGTH {
        let exponent = 63 + POWERS_OF_TEN[index].ilog2();
        reciprocals[index] = (((1 << exponent) / POWERS_OF_TEN[index] as u128) as u64, exponent);
        index += 1;
    }
    reciprocals
};

/// The value of a short number that has no more than a `-`, digits and a fraction.
#[inline]
pub(super) fn short(text: &[u8]) -> Option<f64> {
    let is_negative = *text.first()? == b'-';
    let mut rest = Some(&text[usize::from(is_negative)..]).filter(|it| it.len() <= MAX_LENGTH)?;
    let mut digits = digit(*rest.split_off_first()?)?;
    while let Some(&byte) = rest.split_off_first().filter(|&&byte| byte != b'.') {
        digits = digits * 10 + digit(byte)?;
    }
    let (blocks, tail) = rest.as_chunks();
    for &block in blocks {
        digits = digits * POWERS_OF_TEN[8] + eight_digits(u64::from_le_bytes(block))?;
    }
    if let Some(&block) = rest.last_chunk() {
        // The last block overlaps those before it, and has zeros in place of what they have read.
        let read = u64::MAX >> (8 * tail.len());
        let block = u64::from_le_bytes(block) & !read | ZEROS & read;
        digits = digits * POWERS_OF_TEN[tail.len()] + eight_digits(block)?;
    } else {
        digits = tail.iter().try_fold(digits, |digits, &byte| Some(digits * 10 + digit(byte)?))?;
    }
    let value = scaled(digits, rest.len())?;
    Some(f64::from_bits(value.to_bits() | u64::from(is_negative) << 63))
}

#[inline]
fn digit(byte: u8) -> Option<u64> {
    byte.is_ascii_digit().then(|| u64::from(byte - b'0'))
}

/// The value of eight digits, the first in the lowest byte.
#[inline]
fn eight_digits(block: u64) -> Option<u64> {
    let ones = block ^ ZEROS;
    if (ones | ones.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080 != 0 {
        return None;
    }
    let pairs = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff)
}

/// The `f64` that is nearest to `digits` with so many decimal places, unless that is close to a tie.
#[inline]
fn scaled(digits: u64, places: usize) -> Option<f64> {
    let (reciprocal, exponent) = RECIPROCALS[places];
    let Some(shift) = digits.checked_ilog2().map(|highest| 63 - highest) else { return Some(0.0) };
    // Both truncations together lose less than 2, and rounding keeps the order of numbers.
    let least = ((u128::from(digits << shift) * u128::from(reciprocal)) >> 65) as i64;
    let scale = f64::from_bits(u64::from(1023 + 65 - exponent - shift) << 52);
    (least as f64 == (least + 2) as f64).then_some(least as f64 * scale)
}

#[cfg(test)]
mod tests {
    use super::short;
    use alloc::format;
    use alloc::string::String;

    fn agrees(text: &str) -> bool {
        let bits = short(text.as_bytes()).map(f64::to_bits);
        assert!(bits.is_none() || bits == text.parse().ok().map(f64::to_bits), "{text}");
        bits.is_some()
    }

    #[test]
    fn gives_what_the_standard_library_does_or_nothing() {
        let (mut random, mut read) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..100_000 {
            let mut text = String::from_iter((0..random.usize(..22)).map(|_| random.digit(10)));
            for extra in [".", "-", "e", "/", ":", ".", "é"] {
                if random.u8(..if extra == "." { 2 } else { 40 }) == 0 {
                    text.insert_str(text.floor_char_boundary(random.usize(..=text.len())), extra);
                }
            }
            read += usize::from(agrees(&text) & agrees(&format!("-{text}")));
            // These lie halfway between two values, or next to that.
            let whole = random.u64(1 << 52..1 << 53);
            let ties = ["5", "49", "51"].map(|half| format!("{whole}.{half}"));
            let more = [format!("{}", 2 * whole + 1), format!("{}.25", whole / 2)];
            ties.iter().chain(&more).for_each(|text| _ = agrees(text));
        }
        assert!(read > 30_000);
    }
}
