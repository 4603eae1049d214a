//! Lua's two kinds of number: reading, printing, comparing and arithmetic.

use std::cmp::Ordering;
use std::fmt;

/// An integer, which wraps around, or a float.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    /// `3`
    Integer(i64),
    /// `3.0`
    Float(f64),
}

use Number::{Float, Integer};

impl Number {
    /// Reads a numeral, or a string that is used as a number.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let text = text.trim_matches(is_blank).to_ascii_lowercase();
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
        if let Some(digits) = unsigned.strip_prefix("0x") {
            return read_hex(digits).map(|n| if text.starts_with('-') { n.negate() } else { n });
        }
        // Rust would also read "inf" and "nan".
        let float = || text.parse().ok().filter(|_| !text.contains('n')).map(Float);
        text.parse().ok().map(Integer).or_else(float)
    }

    fn float(self) -> f64 {
        match self {
            Integer(integer) => integer as f64,
            Float(float) => float,
        }
    }

    /// The integer of the same value, if there is one.
    pub(crate) fn integer(self) -> Option<i64> {
        match self {
            Integer(integer) => Some(integer),
            Float(float) => i64::try_from(float as i128).ok().filter(|_| float.fract() == 0.0),
        }
    }

    pub(crate) fn negate(self) -> Self {
        match self {
            Integer(integer) => Integer(integer.wrapping_neg()),
            Float(float) => Float(-float),
        }
    }

    /// Exact, also where an integer has no float of the same value.
    pub(crate) fn compare(self, other: Self) -> Option<Ordering> {
        let whole = |number| match number {
            Integer(integer) => i128::from(integer),
            Float(float) => float as i128,
        };
        Some(self.float().partial_cmp(&other.float())?.then(whole(self).cmp(&whole(other))))
    }

    /// `None` for an integer's `//` or `%` by zero.
    pub(crate) fn apply(self, operator: &str, other: Self) -> Option<Self> {
        let (x, y) = (self.float(), other.float());
        Some(match (operator, self, other) {
            ("//" | "%", Integer(_), Integer(0)) => return None,
            ("+", Integer(a), Integer(b)) => Integer(a.wrapping_add(b)),
            ("-", Integer(a), Integer(b)) => Integer(a.wrapping_sub(b)),
            ("*", Integer(a), Integer(b)) => Integer(a.wrapping_mul(b)),
            ("//", Integer(a), Integer(b)) => Integer(floor_divide(a, b)),
            ("%", Integer(a), Integer(b)) => {
                Integer(a.wrapping_sub(floor_divide(a, b).wrapping_mul(b)))
            }
            ("+", ..) => Float(x + y),
            ("-", ..) => Float(x - y),
            ("*", ..) => Float(x * y),
            ("/", ..) => Float(x / y),
            ("//", ..) => Float((x / y).floor()),
            ("%", ..) if x % y * y.signum() < 0.0 => Float(x % y + y),
            ("%", ..) => Float(x % y),
            _ => Float(x.powf(y)),
        })
    }
}

pub(crate) fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t'..='\r')
}

fn floor_divide(a: i64, b: i64) -> i64 {
    if b > 0 { a.div_euclid(b) } else { (-i128::from(a)).div_euclid(-i128::from(b)) as i64 }
}

fn read_hex(text: &str) -> Option<Number> {
    let (mantissa, power) = text.split_once('p').unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = whole.chars().chain(fraction.chars()).map(|digit| digit.to_digit(16));
    let digits = digits.collect::<Option<Vec<_>>>().filter(|digits| !digits.is_empty())?;
    if whole == text {
        return Some(Integer(digits.iter().fold(0, |sum, &digit| sum << 4 | i64::from(digit))));
    }
    // Digits past the thirtieth only scale the value.
    let (mut sum, mut power) =
        (0_u128, power.parse::<i64>().ok()? as f64 - 4.0 * fraction.len() as f64);
    for digit in digits {
        if sum >> 116 == 0 { sum = sum << 4 | u128::from(digit) } else { power += 4.0 }
    }
    let half = (power / 2.0).floor();
    Some(Float(if sum == 0 { 0.0 } else { sum as f64 * half.exp2() * (power - half).exp2() }))
}

/// A float is printed as C's `%.14g`, with `.0` where it would look like an integer.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let float = match *self {
            Integer(integer) => return write!(f, "{integer}"),
            Float(float) if float.is_nan() && float.is_sign_negative() => {
                return f.write_str("-nan");
            }
            Float(float) if float.is_nan() => return f.write_str("nan"),
            Float(float) => float,
        };
        let scientific = format!("{float:.13e}");
        let Some((mantissa, power)) = scientific.split_once('e') else {
            return write!(f, "{float}");
        };
        match (power.parse::<i32>().map_err(|_| fmt::Error)?, scientific.parse::<f64>()) {
            (-4..14, Ok(rounded)) if rounded.fract() == 0.0 => write!(f, "{rounded:.1}"),
            (-4..14, Ok(rounded)) => write!(f, "{rounded}"),
            (power, _) => {
                write!(f, "{}e{power:+03}", mantissa.trim_end_matches('0').trim_end_matches('.'))
            }
        }
    }
}
