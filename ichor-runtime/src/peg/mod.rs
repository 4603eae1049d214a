//! The `peg` engine: a packrat machine with its stack on the heap.

mod cursor;
mod furthest;
mod log;
mod machine;
mod memo;
mod program;
mod stack;

pub use program::{Address, Instruction, Program, Routine, RoutineId, SetId, TokenSet};

use crate::Options;
use crate::failure::Failure;
use crate::fast::TreeBuilder;
use crate::lexer::TokenStream;
use crate::plan::RuleId;
use machine::Machine;

/// Matches all of `stream` with `rule`, and adds its tree to the empty `tree`.
pub(crate) fn parse(
    program: &Program,
    stream: &mut TokenStream,
    rule: RuleId,
    options: &Options,
    tree: &mut TreeBuilder,
) -> Result<(), Failure> {
    if program.tests_trivia() {
        stream.keep_trivia();
    }
    let mut machine = Machine::new(program, options, rule, 0, Program::WHOLE);
    machine.finish(stream)?;
    machine.into_log().unfold(stream, tree)
}
