//! Keeps how far the interpreter has got after going back to a choice that lies far behind.
//!
//! In `script | module`, each error in `script` makes the interpreter try `module` from the start, past
//! all earlier repairs. The text before a checkpoint is final, so that work is done once and then continued.

use super::Address;
use super::interpreter::{Interpreter, Registers, Stop};
use super::stack::Frame;
use crate::input::Input;
use crate::lexer::Cursor;
use alloc::vec::Vec;
use core::mem;

/// The most continuations that are kept.
const MAX_KEPT: usize = 8;

/// The other way of a choice whose frame lay on the first checkpoint's stack.
#[derive(Clone, Copy, PartialEq)]
struct Alternative {
    /// How many frames were under the choice's.
    height: usize,
    start: Address,
    cursor: Cursor,
}

/// The interpreter's state at a pause.
struct Continuation {
    /// How many frames of the first checkpoint it still has.
    shared: usize,
    frames: Vec<Frame>,
    registers: Registers,
}

/// What alternatives have come to in text that is final. With no continuation, the whole parse has failed.
#[derive(Default)]
pub(super) struct Continuations(Vec<(Alternative, Option<Continuation>)>);

impl Continuations {
    /// Forgets those that need more than the lowest `intact` frames of the checkpoint, which is about to move.
    pub fn keep_within(&mut self, intact: usize) {
        self.0.retain(|(alternative, _)| alternative.height <= intact);
    }

    /// [`Interpreter::run`], where the draft before the offset `settled` will never change, and no
    /// failure there can be the furthest.
    pub fn run(&mut self, interpreter: &mut Interpreter, input: &mut Input, settled: u32) -> Stop {
        let stop = loop {
            interpreter.watch.floor = settled;
            match interpreter.run(input) {
                Stop::WentBack => {}
                stop => break stop,
            }
            let horizon = mem::replace(&mut interpreter.watch.horizon, Cursor::at(settled));
            let limit = input.short_cuts.limit;
            input.short_cuts.limit = limit.min(settled);
            let stop = self.catch_up(interpreter, input);
            (interpreter.watch.horizon, input.short_cuts.limit) = (horizon, limit);
            if !matches!(stop, Stop::Paused) || interpreter.registers.cursor >= horizon {
                break stop;
            }
        };
        interpreter.watch.floor = 0;
        stop
    }

    /// Runs an interpreter that has just gone back up to its horizon, and keeps the outcome.
    fn catch_up(&mut self, interpreter: &mut Interpreter, input: &mut Input) -> Stop {
        let mut last = None;
        loop {
            let Registers { next: start, cursor, .. } = interpreter.registers;
            let height = interpreter.stack.height();
            if height == interpreter.stack.intact() {
                let alternative = Alternative { height, start, cursor };
                last = Some(alternative);
                match self.0.iter().find(|(known, _)| *known == alternative) {
                    Some((_, Some(continuation))) => continuation.resume(interpreter),
                    Some((_, None)) => return Stop::Failed,
                    None => {}
                }
            }
            if interpreter.registers.cursor >= interpreter.watch.horizon {
                return Stop::Paused;
            }
            interpreter.watch.floor = cursor.offset;
            let stop = interpreter.run(input);
            let continuation = match stop {
                Stop::WentBack => continue,
                Stop::Paused => Some(Continuation::of(interpreter)),
                Stop::Failed => None,
                _ => return stop,
            };
            if let Some(alternative) = last {
                self.0.retain(|(known, _)| *known != alternative);
                self.0.truncate(MAX_KEPT - 1);
                self.0.insert(0, (alternative, continuation));
            }
            return stop;
        }
    }
}

impl Continuation {
    fn of(Interpreter { stack, registers, .. }: &Interpreter) -> Self {
        Self { shared: stack.intact(), frames: stack.changed().into(), registers: *registers }
    }

    fn resume(&self, interpreter: &mut Interpreter) {
        while interpreter.stack.height() > self.shared {
            interpreter.stack.pop();
        }
        self.frames.iter().for_each(|&frame| interpreter.stack.push(frame));
        interpreter.registers = self.registers;
    }
}
