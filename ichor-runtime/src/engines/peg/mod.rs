//! The `peg` engine: a packrat interpreter.

mod continuations;
mod furthest;
mod interpreter;
mod memo;
mod recognizer;
mod stack;
mod trace;

pub use crate::plan::peg::{Address, Instruction, Program, Routine, RoutineId, SetId, TokenSet};
pub use trace::{Traced, trace};

use crate::input::failure::Failure;
use crate::input::{Engine, Input, Prefix, Recognizer};
use crate::lexer::Cursor;
use crate::plan::RuleId;
use crate::tree::builder::TreeBuilder;
use alloc::boxed::Box;
use furthest::Furthest;
use interpreter::Interpreter;
use recognizer::PegRecognizer;

/// The engine for ordered choice.
pub struct Peg;

#[allow(private_interfaces)]
impl Engine for Peg {
    fn parse(
        &self,
        input: &mut Input,
        rule: RuleId,
        start: Cursor,
        tree: &mut TreeBuilder,
    ) -> Result<(), Failure> {
        let mut interpreter =
            Interpreter::new(Program::of(input.plan), rule, start, Program::WHOLE);
        interpreter.finish(input)?;
        interpreter.log.unfold(tree).ok_or(Failure::TooManyNodes)
    }

    fn parse_prefix(
        &self,
        input: &mut Input,
        prefix: Prefix,
        tree: &mut TreeBuilder,
    ) -> Result<Cursor, Failure> {
        let program = Program::of(input.plan);
        let run = |input: &mut Input, start, furthest| {
            let mut interpreter = Interpreter::new(program, prefix.rule, start, Program::PREFIX);
            interpreter.furthest = furthest;
            (interpreter.finish(input), interpreter)
        };
        let none = Furthest::at(prefix.start);
        let furthest =
            prefix.earlier.iter().fold(none, |known, &start| run(input, start, known).1.furthest);
        let (end, interpreter) = run(input, prefix.start, furthest);
        if end == Ok(prefix.start) && !prefix.may_be_empty {
            return Err(interpreter.furthest.failure(input));
        }
        end.and_then(|end| interpreter.log.unfold(tree).map(|()| end).ok_or(Failure::TooManyNodes))
    }

    fn recognizer<'a>(
        &self,
        input: &Input<'a>,
        rule: RuleId,
    ) -> Option<Box<dyn Recognizer<'a> + 'a>> {
        Some(Box::new(PegRecognizer::new(Program::of(input.plan), rule)))
    }
}
