//! Writes a compiled grammar as Rust.

mod constant;

pub(crate) use constant::{Constant, constant_enum, constant_index, constant_struct};

use crate::compile::Compiled;

/// The source of the generated module.
pub(crate) fn module(_compiled: &Compiled) -> String {
    String::new()
}
