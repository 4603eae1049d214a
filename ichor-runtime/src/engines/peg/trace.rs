//! Runs the interpreter one instruction at a time, and tells what it does.

use super::interpreter::Stop;
use super::{Instruction, Interpreter, Peg, Program};
use crate::input::{Grammar, Input};
use crate::lexer::Cursor;
use crate::plan::{Plan, RuleId};
use crate::{Options, Span};
use alloc::vec::Vec;

/// Something that the interpreter did. `muted` is whether that was inside `&` or `!`.
#[derive(Clone, Copy, Debug)]
pub enum Traced {
    /// It began to match a rule.
    Enter {
        /// The rule.
        rule: RuleId,
        /// The offset of the next token.
        start: u32,
        /// See above.
        muted: bool,
    },
    /// An instruction failed.
    Miss {
        /// The instruction.
        instruction: Instruction,
        /// The next token.
        found: Span,
        /// See above.
        muted: bool,
    },
    /// The innermost open rule matched up to this offset, or failed.
    Leave(Option<u32>),
}

/// Matches all of `source` with the root of a `peg` plan, for as long as `observe` gives `true`.
pub fn trace(
    plan: &Plan,
    source: &str,
    options: &Options,
    mut observe: impl FnMut(Traced) -> bool,
) {
    let program = Program::of(plan);
    let input =
        &mut Input::new(Grammar { plan, engine: &Peg, fast: None }, plan.root, source, options);
    let mut interpreter = Interpreter::new(program, plan.root, Cursor::default(), Program::WHOLE);
    // The height of the stack within each open call, and whether that is of a rule.
    let mut calls = Vec::from([(interpreter.stack.height(), true)]);
    let start = input.next(Cursor::default()).token.span.start;
    let mut goes_on = observe(Traced::Enter { rule: plan.root, start, muted: false });
    while goes_on {
        let instruction = program.code[interpreter.registers.next.index()];
        interpreter.registers.next.0 += 1;
        let outcome = interpreter.execute(program, instruction, input);
        let (cursor, muted) = (interpreter.registers.cursor, interpreter.registers.ceiling == 0);
        let found = input.next(cursor).token.span;
        let end = outcome.is_ok().then_some(cursor.offset);
        match (outcome, instruction) {
            (Ok(()), Instruction::Call(routine, _)) => {
                let is_rule = routine.index() < plan.schema.rules.len();
                calls.push((interpreter.stack.height(), is_rule));
                if is_rule {
                    let rule = RuleId::new(routine.index());
                    goes_on = observe(Traced::Enter { rule, start: found.start, muted });
                }
            }
            (Ok(()), _) => {}
            (Err(Stop::Failed), _) => {
                goes_on =
                    observe(Traced::Miss { instruction, found, muted }) & interpreter.backtrack();
            }
            (Err(_), _) => return,
        }
        while let Some((_, is_rule)) = calls.pop_if(|call| call.0 > interpreter.stack.height()) {
            goes_on &= !is_rule || observe(Traced::Leave(end));
        }
    }
}
