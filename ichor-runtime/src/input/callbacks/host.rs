//! Runs callbacks for the fast path.

use super::{Nested, call_rule, decide, measure};
use crate::fast::{FallBack, Host, LexerMemory, NativeCall, Previous};
use crate::input::Input;
use crate::input::failure::Failure;
use crate::lexer::Cursor;
use crate::plan::{CallbackId, ModeId, Token};
use crate::tree::builder::TreeBuilder;
use crate::tree::log::Log;
use core::mem;

impl Input<'_> {
    fn unless_faulty<T>(&self, answer: T) -> Result<T, FallBack> {
        if self.memory.findings.fault.is_some() { Err(FallBack::Callback) } else { Ok(answer) }
    }
}

impl Host for Input<'_> {
    fn token(
        &mut self,
        mode: ModeId,
        found: Token,
        previous: Option<Previous>,
    ) -> Result<Token, FallBack> {
        let known = self.memory.decisions.get(found.span.start, mode);
        let token = known.unwrap_or_else(|| decide(self, mode, found, previous));
        self.unless_faulty(token)
    }

    fn text(&mut self, callback: CallbackId, start: usize) -> Result<Option<usize>, FallBack> {
        let end = measure(self, callback, start);
        self.unless_faulty(end)
    }

    fn rule(
        &mut self,
        call: NativeCall,
        memory: &mut LexerMemory,
        tree: &mut TreeBuilder,
    ) -> Result<(Option<Cursor>, u32), FallBack> {
        let (mut log, mut examined, mut fall_back) = (Log::default(), 0, None);
        let mut parse = |input: &mut Self, log: &mut Log, rule, start| {
            let mut tree = TreeBuilder::default();
            let (end, reach) = input.fast_prefix(rule, start, &mut tree, |machine| {
                (machine.context.column, machine.max_depth) = (call.column, call.depth_left);
            });
            examined = examined.max(reach);
            log.push_tree(&tree);
            let end = match end {
                Ok(_) | Err(FallBack::Mismatch) => Ok(end.ok()),
                Err(reason) => {
                    fall_back.get_or_insert(reason);
                    Err(Failure::TooManyNodes)
                }
            };
            Nested { end, seen: start }
        };
        mem::swap(&mut self.memory.lexer, memory);
        let outcome =
            call_rule(self, &mut log, (call.callback, call.label), call.start, &mut parse);
        let examined = examined.max(self.next(outcome.seen).token.span.end);
        mem::swap(&mut self.memory.lexer, memory);
        if let Some(reason) = fall_back {
            // The failure above only served to end the callback. The engine will call it again.
            self.memory.findings.fault.take_if(|fault| *fault == Failure::TooManyNodes);
            return Err(reason);
        }
        let end = self.unless_faulty(outcome.result.ok())?;
        if end.is_some() {
            log.unfold(tree).ok_or(FallBack::Callback)?;
        }
        Ok((end, examined))
    }
}
