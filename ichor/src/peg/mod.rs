//! Compiles rules for the runtime's packrat machine.

use crate::model::Model;
use ichor_runtime::peg::Program;

pub(crate) fn build(_model: &Model) -> Program {
    Program {}
}

crate::codegen::constant_struct!(Program {});
