//! Writes values as constant expressions.

mod literal;

use ichor_runtime::internal::fast::ByteSet;
use ichor_runtime::internal::plan::{Table, Text};
use literal::Literal;
use proc_macro2::TokenStream;

/// A value that can be written as a constant expression.
pub(crate) trait Constant {
    fn literal(&self) -> Literal;

    /// The literal as tokens, for a value among code.
    fn constant(&self) -> TokenStream {
        self.literal().text(0).parse().expect("a literal is valid Rust")
    }
}

fn list(head: &str, items: &[&dyn Constant], tail: &'static str) -> Literal {
    Literal::list(head, items.iter().map(|item| item.literal()).collect(), tail)
}

/// `name(a, b)`, or just the name.
fn tuple(name: &str, items: &[&dyn Constant]) -> Literal {
    if items.is_empty() { Literal::atom(name) } else { list(&format!("{name}("), items, ")") }
}

/// `name { a: 1, b: 2 }`.
fn record(name: &str, fields: &[(&str, &dyn Constant)]) -> Literal {
    let fields = fields.iter().map(|(field, value)| value.literal().named(field));
    Literal::list(format!("{name} {{ "), fields.collect(), " }")
}

/// Implements [`Constant`] for structs with named fields: `constant_struct!(Type { a, b })`.
macro_rules! constant_struct {
    ($($type:ident { $($field:ident),* $(,)? })*) => {$(
        impl Constant for $type {
            fn literal(&self) -> Literal {
                let Self { $($field),* } = self;
                record(stringify!($type), &[$((stringify!($field), $field)),*])
            }
        }
    )*};
}

/// Implements [`Constant`] for enums: `constant_enum!(Type { Unit, Tuple(a, b), Named { c } })`.
macro_rules! constant_enum {
    ($($type:ident { $($variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* $(,)? })*) => {$(
        impl Constant for $type {
            fn literal(&self) -> Literal {
                match self {$(
                    Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        let name = concat!(stringify!($type), "::", stringify!($variant));
                        constant_enum!(@variant name [$($($item)*)?] $({ $($field)* })?)
                    }
                )*}
            }
        }
    )*};
    (@variant $name:ident [$($item:ident)*]) => { tuple($name, &[$($item),*]) };
    (@variant $name:ident [] { $($field:ident)* }) => { record($name, &[$((stringify!($field), $field)),*]) };
}

/// Implements [`Constant`] for index types.
macro_rules! constant_index {
    ($($type:ident),* $(,)?) => {$(
        impl Constant for $type {
            fn literal(&self) -> Literal {
                Literal::atom(format!("{}({})", stringify!($type), self.0))
            }
        }
    )*};
}

macro_rules! constant_displayed {
    ($($type:ty),*) => {$(
        impl Constant for $type {
            fn literal(&self) -> Literal {
                Literal::atom(self.to_string())
            }
        }
    )*};
}

constant_displayed!(bool, u8, u16, u32, u64, u128, usize, i16, i32);

impl Constant for char {
    fn literal(&self) -> Literal {
        Literal::atom(format!("'{}'", self.escape_default()))
    }
}

impl Constant for Text {
    fn literal(&self) -> Literal {
        Literal::atom(format!("Borrowed(\"{}\")", self.escape_default()))
    }
}

impl<T: Constant + Clone> Constant for Table<T> {
    fn literal(&self) -> Literal {
        let mut items: Vec<&dyn Constant> = Vec::new();
        for item in &**self {
            items.push(item);
        }
        list("Borrowed(&[", &items, "])")
    }
}

impl<T: Constant, const N: usize> Constant for [T; N] {
    fn literal(&self) -> Literal {
        Literal::list("[", self.iter().map(T::literal).collect(), "]")
    }
}

impl<T: Constant> Constant for Option<T> {
    fn literal(&self) -> Literal {
        match self {
            Some(value) => tuple("Some", &[value]),
            None => Literal::atom("None"),
        }
    }
}

impl<A: Constant, B: Constant> Constant for (A, B) {
    fn literal(&self) -> Literal {
        tuple("", &[&self.0, &self.1])
    }
}

impl<A: Constant, B: Constant, C: Constant> Constant for (A, B, C) {
    fn literal(&self) -> Literal {
        tuple("", &[&self.0, &self.1, &self.2])
    }
}

impl Constant for ByteSet {
    fn literal(&self) -> Literal {
        let members = Vec::from_iter((0..=u8::MAX).filter(|&byte| self.contains(byte)));
        let ranges = Self::ranges_of(&members).into_iter().map(|(low, high)| {
            Literal::atom(format!("(b'{}', b'{}')", low.escape_ascii(), high.escape_ascii()))
        });
        Literal::list("ByteSet::new(&[", ranges.collect(), "])")
    }
}

// These use the macros above.
mod engines;
mod plan;
