//! `is` and the comparisons, on 64-bit integers and floats.

use std::cmp::Ordering;

use ichor_toolkit::TermWalk;

use super::Table;
use crate::fault::{Fault, Result};
use crate::machine::Machine;
use crate::term::{Bindings, Term};

use Number::{Float, Int};

/// How deep `evaluate` recurses before it takes the slower way that needs no stack.
const SHALLOW: u32 = 32;

pub const TABLE: Table = &[
    ("is", 2, |m, a| match evaluate(&a[1], &m.bindings, 0)? {
        Int(value) => m.unify(&a[0], &Term::Int(value)),
        Float(value) => m.unify(&a[0], &Term::float(value)),
    }),
    ("=:=", 2, |m, a| Ok(order(m, a)?.is_eq().into())),
    ("=\\=", 2, |m, a| Ok(order(m, a)?.is_ne().into())),
    ("<", 2, |m, a| Ok(order(m, a)?.is_lt().into())),
    (">", 2, |m, a| Ok(order(m, a)?.is_gt().into())),
    ("=<", 2, |m, a| Ok(order(m, a)?.is_le().into())),
    (">=", 2, |m, a| Ok(order(m, a)?.is_ge().into())),
];

/// A float is always finite.
#[derive(Clone, Copy)]
enum Number {
    Int(i64),
    Float(f64),
}

impl Number {
    fn float(self) -> f64 {
        match self {
            Int(value) => value as f64,
            Float(value) => value,
        }
    }

    fn compare(self, other: Self) -> Ordering {
        match (self, other) {
            (Int(a), Int(b)) => a.cmp(&b),
            _ => self.float().partial_cmp(&other.float()).unwrap_or(Ordering::Equal),
        }
    }
}

fn order(machine: &Machine, pair: &[Term]) -> Result<Ordering> {
    Ok(evaluate(&pair[0], &machine.bindings, 0)?.compare(evaluate(&pair[1], &machine.bindings, 0)?))
}

fn evaluate(term: &Term, bindings: &Bindings, depth: u32) -> Result<Number> {
    let term = bindings.resolve(term);
    let operand = |operand| evaluate(operand, bindings, depth + 1);
    match term.parts() {
        None => apply(term, &[]),
        Some((_, [a])) if depth < SHALLOW => apply(term, &[operand(a)?]),
        Some((_, [a, b])) if depth < SHALLOW => apply(term, &[operand(a)?, operand(b)?]),
        _ => bindings.substitute(term)?.try_fold(|term, operands| apply(term, &operands)),
    }
}

fn apply(term: &Term, operands: &[Number]) -> Result<Number> {
    let name = match *term {
        Term::Int(value) => return Ok(Int(value)),
        Term::Float(bits) => return Ok(Float(bits.value())),
        Term::Var(_) => return Err(Fault::of_type("evaluable", term)),
        Term::Atom(name) => name,
        Term::Compound(ref compound) => compound.name,
    };
    let result = match *operands {
        [] if name.name() == "pi" => Some(Ok(Float(std::f64::consts::PI))),
        [] if name.name() == "e" => Some(Ok(Float(std::f64::consts::E))),
        [a] => unary(name.name(), a),
        [a, b] => binary(name.name(), a, b),
        _ => None,
    };
    result
        .unwrap_or_else(|| Err(Fault::of_type("evaluable", &Term::indicator(name, operands.len()))))
}

fn unary(name: &str, a: Number) -> Option<Result<Number>> {
    let whole = |x: f64| int(i64::try_from(x as i128).ok());
    Some(match (name, a) {
        ("+", _) | ("integer" | "round" | "truncate" | "floor" | "ceiling", Int(_)) => Ok(a),
        ("-", Int(a)) => int(a.checked_neg()),
        ("abs", Int(a)) => int(a.checked_abs()),
        ("sign", Int(a)) => Ok(Int(a.signum())),
        ("\\", Int(a)) => Ok(Int(!a)),
        ("\\", Float(a)) => Err(Fault::of_type("integer", &Term::float(a))),
        ("-", Float(a)) => float(-a),
        ("abs", Float(a)) => float(a.abs()),
        ("sign", Float(a)) => float(if a == 0.0 { a } else { a.signum() }),
        ("integer" | "round", Float(a)) => whole(a.round()),
        ("truncate", Float(a)) => whole(a),
        ("floor", Float(a)) => whole(a.floor()),
        ("ceiling", Float(a)) => whole(a.ceil()),
        ("float", _) => float(a.float()),
        ("sqrt", _) => float(a.float().sqrt()),
        ("sin", _) => float(a.float().sin()),
        ("cos", _) => float(a.float().cos()),
        ("tan", _) => float(a.float().tan()),
        ("atan", _) => float(a.float().atan()),
        ("exp", _) => float(a.float().exp()),
        ("log", _) => float(a.float().ln()),
        _ => return None,
    })
}

fn binary(name: &str, a: Number, b: Number) -> Option<Result<Number>> {
    Some(match (name, a, b) {
        ("+", Int(a), Int(b)) => int(a.checked_add(b)),
        ("-", Int(a), Int(b)) => int(a.checked_sub(b)),
        ("*", Int(a), Int(b)) => int(a.checked_mul(b)),
        ("+", ..) => float(a.float() + b.float()),
        ("-", ..) => float(a.float() - b.float()),
        ("*", ..) => float(a.float() * b.float()),
        ("/", ..) if b.float() == 0.0 => Err(Fault::evaluation("zero_divisor")),
        ("/", Int(a), Int(b)) if a.wrapping_rem(b) == 0 => int(a.checked_div(b)),
        ("/", ..) => float(a.float() / b.float()),
        ("min", ..) => Ok(if a.compare(b).is_le() { a } else { b }),
        ("max", ..) => Ok(if a.compare(b).is_gt() { a } else { b }),
        ("**" | "^", Int(a @ -1..=1), Int(b)) if a != 0 || b > 0 => {
            Ok(Int(a.pow(2 - (b & 1) as u32)))
        }
        ("**" | "^", Int(a), Int(b @ 0..)) => int(b.try_into().ok().and_then(|b| a.checked_pow(b))),
        ("**" | "^", ..) => float(a.float().powf(b.float())),
        (_, Int(a), Int(b)) => return on_integers(name, a, b),
        (_, Float(culprit), _) | (_, _, Float(culprit)) => {
            on_integers(name, 1, 1)?.and(Err(Fault::of_type("integer", &Term::float(culprit))))
        }
    })
}

fn on_integers(name: &str, a: i64, b: i64) -> Option<Result<Number>> {
    let (a, b) = (i128::from(a), i128::from(b));
    let modulo = || (a % b + b) % b;
    let shift_left = |by: i128| if by < 0 { a >> (-by).min(64) } else { a << by.min(64) };
    let exact = match name {
        "//" | "rem" | "mod" | "div" if b == 0 => {
            return Some(Err(Fault::evaluation("zero_divisor")));
        }
        "//" => a / b,
        "rem" => a % b,
        "mod" => modulo(),
        "div" => (a - modulo()) / b,
        "<<" => shift_left(b),
        ">>" => shift_left(-b),
        "/\\" => a & b,
        "\\/" => a | b,
        "xor" => a ^ b,
        _ => return None,
    };
    Some(int(exact.try_into().ok()))
}

fn int(value: Option<i64>) -> Result<Number> {
    value.map(Int).ok_or_else(|| Fault::evaluation("int_overflow"))
}

fn float(value: f64) -> Result<Number> {
    match value {
        _ if value.is_nan() => Err(Fault::evaluation("undefined")),
        _ if value.is_infinite() => Err(Fault::evaluation("float_overflow")),
        _ => Ok(Float(value)),
    }
}
