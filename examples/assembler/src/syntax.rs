//! A module as it is written. `#[derive(Deserialize)]` is all the code that builds it.

use ichor_runtime::Spanned;
use serde::Deserialize;

/// A name, and where it stands.
pub type Name<'s> = Spanned<&'s str>;

/// A whole file.
#[derive(Debug, Deserialize)]
pub struct Module<'s> {
    /// Its first line.
    #[serde(borrow)]
    pub header: Header<'s>,
    /// Its functions, in order.
    pub functions: Vec<Function<'s>>,
}

/// `module blink version 1`
#[derive(Debug, PartialEq, Deserialize)]
pub struct Header<'s> {
    /// The module's name.
    pub name: &'s str,
    /// Its version.
    pub version: u32,
}

/// `fn @main(x: i64) -> f64 { … }`
#[derive(Debug, Deserialize)]
pub struct Function<'s> {
    /// Without its `@`.
    #[serde(borrow)]
    pub name: Name<'s>,
    /// Its parameters, in order.
    pub parameters: Vec<Parameter<'s>>,
    /// What it returns, if anything.
    pub result: Option<Type>,
    /// Its code.
    pub body: Vec<Statement<'s>>,
}

/// `x: i64`
#[derive(Debug, PartialEq, Deserialize)]
pub struct Parameter<'s> {
    /// The name that `load` finds it by.
    pub name: &'s str,
    /// Its type.
    pub kind: Type,
}

/// The variant is chosen by a name's text.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    /// `i64`
    I64,
    /// `f64`
    F64,
}

/// One item of a function's code.
#[derive(Debug, Deserialize)]
pub enum Statement<'s> {
    /// `@again:`
    Label(#[serde(borrow)] Name<'s>),
    /// `repeat 3 { … }`
    Repeat {
        /// How many copies to make.
        count: Spanned<usize>,
        /// What to copy.
        body: Vec<Statement<'s>>,
    },
    /// An instruction.
    Plain(Instruction<Name<'s>>),
}

/// An instruction. A `Reference` is a name in the source, and an index once it is resolved.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum Instruction<Reference> {
    /// `push -1`
    Push(i64),
    /// `load x`, of a parameter.
    Load(Reference),
    /// `add`
    Add,
    /// `branch @again`, to a label of the same function.
    Branch(Reference),
    /// `return`
    Return,
    /// `device::…`
    Device(Command),
}

/// What a device can be told.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum Command {
    /// `device::wait 10`
    Wait {
        /// How long.
        cycles: u32,
    },
    /// `device::write 1, 255`
    Write {
        /// Where to.
        port: u16,
        /// The byte.
        value: u8,
    },
}
