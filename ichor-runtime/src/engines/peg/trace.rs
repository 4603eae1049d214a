//! Runs the machine one instruction at a time, and tells what it does.

use super::machine::Stop;
use super::{Instruction, Machine, Program};
use crate::lexer::TokenStream;
use crate::plan::{Plan, RuleId};
use crate::{Options, Span};
use alloc::vec::Vec;

/// Something that the machine did. `muted` is whether that was inside `&` or `!`.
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
    let stream = &mut TokenStream::new(plan, source, options);
    stream.keep_trivia();
    let mut machine = Machine::new(program, plan.root, 0, Program::WHOLE);
    // The height of the stack within each open call, and whether that is of a rule.
    let mut calls = Vec::from([(machine.stack.height(), true)]);
    let start = stream.at(0).span.start;
    let mut goes_on = observe(Traced::Enter { rule: plan.root, start, muted: false });
    while goes_on {
        let instruction = program.code[machine.registers.next.index()];
        machine.registers.next.0 += 1;
        let outcome = machine.execute(program, instruction, stream);
        let (position, muted) = (machine.position(), machine.registers.ceiling == 0);
        let found = stream.at(position).span;
        let end = outcome.is_ok().then(|| stream.end_before(position));
        match (outcome, instruction) {
            (Ok(()), Instruction::Call(routine, _)) => {
                let is_rule = routine.index() < plan.schema.rules.len();
                calls.push((machine.stack.height(), is_rule));
                if is_rule {
                    let rule = RuleId::new(routine.index());
                    goes_on = observe(Traced::Enter { rule, start: found.start, muted });
                }
            }
            (Ok(()), _) => {}
            (Err(Stop::Failed), _) => {
                goes_on = observe(Traced::Miss { instruction, found, muted }) & machine.backtrack();
            }
            (Err(_), _) => return,
        }
        while let Some((_, is_rule)) = calls.pop_if(|call| call.0 > machine.stack.height()) {
            goes_on &= !is_rule || observe(Traced::Leave(end));
        }
    }
}
