//! Numbers as languages write them: as Rust's `parse` takes them, or with `_` between digits, or
//! after `0x`, `0o` or `0b`, or as C's hexadecimal floats.

use super::decimal;
use alloc::format;
use alloc::string::String;
use core::fmt;
use core::num::{ParseFloatError, ParseIntError};
use core::str::FromStr;

/// A type of number.
pub(super) trait Numeric: Sized {
    type Error: fmt::Display;

    fn read(text: &str) -> Result<Self, Self::Error>;
}

/// A number of the first of these types that holds it.
pub(super) enum Number {
    Unsigned(u64),
    Signed(i64),
    Float(f64),
}

impl Number {
    pub fn read(text: &str) -> Option<Self> {
        let is_float = text.contains('.');
        let integer =
            || u64::read(text).map(Self::Unsigned).or_else(|_| i64::read(text).map(Self::Signed));
        (!is_float)
            .then(integer)
            .and_then(Result::ok)
            .or_else(|| f64::read(text).map(Self::Float).ok())
    }
}

/// The radix of a number, and its sign and digits without the prefix and without any `_`.
fn plain(text: &str) -> (u32, String) {
    let (sign, rest) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let (radix, digits) = match rest.as_bytes() {
        [b'0', _, b'+' | b'-', ..] | [b'_', ..] => return (10, text.into()),
        [b'0', b'x' | b'X', ..] => (16, &rest[2..]),
        [b'0', b'o' | b'O', ..] => (8, &rest[2..]),
        [b'0', b'b' | b'B', ..] => (2, &rest[2..]),
        _ => (10, rest),
    };
    (radix, format!("{sign}{}", digits.replace('_', "")))
}

/// Why a text is no integer of some type.
pub(super) enum IntegerError {
    /// The type is unsigned. Rust's own error would call the sign an invalid digit.
    Negative,
    Other(ParseIntError),
}

impl fmt::Display for IntegerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Negative => f.write_str("the target type is unsigned, so it takes no `-`"),
            Self::Other(error) => error.fmt(f),
        }
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Numeric for $type {
            type Error = IntegerError;

            #[inline]
            fn read(text: &str) -> Result<Self, IntegerError> {
                text.parse().or_else(|_| {
                    let (radix, digits) = plain(text);
                    if Self::MIN == 0 && digits.starts_with('-') {
                        return Err(IntegerError::Negative);
                    }
                    Self::from_str_radix(&digits, radix).map_err(IntegerError::Other)
                })
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 u8 u16 u32 u64 u128);

impl Numeric for f32 {
    type Error = ParseFloatError;

    #[inline]
    fn read(text: &str) -> Result<Self, ParseFloatError> {
        any_float(text, (Self::MANTISSA_DIGITS, Self::MIN_EXP), |wide| wide as Self)
    }
}

impl Numeric for f64 {
    type Error = ParseFloatError;

    #[inline]
    fn read(text: &str) -> Result<Self, ParseFloatError> {
        let any = || any_float(text, (Self::MANTISSA_DIGITS, Self::MIN_EXP), |wide| wide);
        decimal::short(text.as_bytes()).map_or_else(any, Ok)
    }
}

/// The `MANTISSA_DIGITS` and the `MIN_EXP` of a type of float.
type Precision = (u32, i32);

#[inline(never)]
fn any_float<T: FromStr>(
    text: &str,
    precision: Precision,
    narrow: fn(f64) -> T,
) -> Result<T, T::Err> {
    text.parse().or_else(|error| match plain(text) {
        (10, digits) => digits.parse(),
        (radix, digits) => binary_float(&digits, radix, precision).map(narrow).ok_or(error),
    })
}

/// Reads digits in a radix that is a power of two, with any fraction and any exponent after `p`.
/// The value is rounded once, to the given precision.
fn binary_float(text: &str, radix: u32, (digits_kept, least_exponent): Precision) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let digits = digits.strip_prefix(['+', '-']).unwrap_or(digits);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let bits = radix.ilog2();
    let mut exponent =
        i64::from(exponent.parse::<i32>().ok()?) - i64::from(bits) * fraction.len() as i64;
    let mut mantissa = None::<u128>;
    for digit in whole.chars().chain(fraction.chars()) {
        let (digit, before) = (u128::from(digit.to_digit(radix)?), mantissa.unwrap_or(0));
        mantissa = Some(if before.leading_zeros() > bits {
            before << bits | digit
        } else {
            // Digits that do not fit can only decide the rounding.
            exponent += i64::from(bits);
            before | u128::from(digit != 0)
        });
    }
    let mantissa = mantissa?;
    let too_many = i64::from(u128::BITS - mantissa.leading_zeros()) - i64::from(digits_kept);
    let too_small = i64::from(least_exponent) - i64::from(digits_kept) - exponent;
    let dropped = too_many.max(too_small).max(0);
    let mantissa = match dropped {
        0 => mantissa,
        // Halves go to the even neighbour.
        1..128 => (mantissa + (1 << (dropped - 1)) - 1 + (mantissa >> dropped & 1)) >> dropped,
        _ => 0,
    };
    exponent += dropped;
    let factor = if exponent < 0 { 0.5 } else { 2.0 };
    // Past this many steps, every value has become zero or infinite.
    let steps = 0..exponent.unsigned_abs().min(1300);
    let value = steps.fold(mantissa as f64, |value, _| value * factor);
    Some(if text.starts_with('-') { -value } else { value })
}
