//! The `peg` engine: a packrat machine with its stack on the heap.

mod columns;
mod furthest;
mod log;
mod machine;
mod memo;
mod program;
mod recognizer;
mod stack;
mod trace;

pub(crate) use furthest::Furthest;
pub(crate) use log::{Event, Events, Log};
pub(crate) use machine::Machine;
pub use program::{Address, Instruction, Program, Routine, RoutineId, SetId, TokenSet};
pub(crate) use recognizer::Recognizer;
pub use trace::{Traced, trace};

use crate::fast::TreeBuilder;
use crate::input::failure::Failure;
use crate::lexer::TokenStream;
use crate::plan::RuleId;

/// Matches all of `stream` with `rule`.
pub(crate) fn parse(
    program: &Program,
    stream: &mut TokenStream,
    rule: RuleId,
) -> Result<Log, Failure> {
    if program.tests_trivia() {
        stream.keep_trivia();
    }
    let mut machine = Machine::new(program, rule, 0, Program::WHOLE);
    machine.finish(stream)?;
    Ok(machine.log)
}

/// Matches `rule` at `start` as far as it goes, in a stream that keeps trivia. Gives the end.
///
/// `furthest` carries what has failed from one match to the next.
pub(crate) fn parse_prefix(
    program: &Program,
    stream: &mut TokenStream,
    rule: RuleId,
    start: u32,
    furthest: &mut Furthest,
    tree: &mut TreeBuilder,
) -> Result<u32, Failure> {
    let mut machine = Machine::new(program, rule, start, Program::PREFIX);
    if furthest.position >= start {
        machine.furthest = core::mem::take(furthest);
    }
    let end = machine.finish(stream);
    *furthest = machine.furthest;
    end.and_then(|end| machine.log.unfold(stream, tree).map(|()| end))
}
