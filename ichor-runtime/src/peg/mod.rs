//! The `peg` engine: a packrat machine with its stack on the heap.

/// The rules, as code for the machine.
#[derive(Clone, Debug)]
pub struct Program {}
