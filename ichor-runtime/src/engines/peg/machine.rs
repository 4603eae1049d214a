//! Runs a program.

use super::columns::Columns;
use super::furthest::{Furthest, Tried};
use super::log::{Event, Events, Log};
use super::memo::{Audible, Key, Memo, Success};
use super::stack::{Frame, Stack};
use super::{Address, Instruction, Program, RoutineId};
use crate::input::callbacks;
use crate::input::failure::{Failure, Test};
use crate::lexer::TokenStream;
use crate::plan::{CallbackId, KindId, NameId, RuleId, TokenKind};
use alloc::boxed::Box;

/// The state that is not on the stack.
#[derive(Clone, Copy)]
pub(super) struct Registers {
    pub next: Address,
    pub position: u32,
    /// The open calls that count as nesting.
    pub depth: u32,
    /// Operators of the levels below this one are allowed.
    pub bound: u16,
    /// The `@nonassoc` levels down the right edge of the last operand.
    pub edge: u32,
    /// The reference column, or 0 outside any `@indent`.
    pub indent: u32,
    /// Only failures before this position count for errors.
    pub ceiling: u32,
}

/// Why the machine does not go on with the next instruction.
pub(super) enum Stop {
    /// Something failed. From `run`: and no choice is left.
    Failed,
    Accepted,
    /// The input is past a limit, or a callback has misbehaved.
    Aborted(Box<Failure>),
    /// The next instruction needs what lies at the horizon.
    Paused,
    /// It has run out of steps.
    Tired,
}

pub(crate) struct Machine {
    pub(super) registers: Registers,
    pub(super) stack: Stack,
    pub(super) memo: Memo,
    pub(super) columns: Columns,
    pub log: Log,
    pub furthest: Furthest,
    /// The furthest position that it has been at.
    pub(super) reached: u32,
    pub(super) watch: Watch,
}

/// When to stop short of the end. Only recovery asks for that.
pub(super) struct Watch {
    /// The first position not to be looked at.
    pub horizon: u32,
    /// The instructions run so far.
    pub steps: u64,
    /// The value of `steps` at which to give up.
    pub deadline: u64,
    /// How many steps it gets whenever it reaches a new position.
    pub patience: u64,
}

impl Machine {
    /// A machine that calls `rule` at `position`, and then goes on at `then`.
    pub fn new(program: &Program, rule: RuleId, position: u32, then: Address) -> Self {
        let (bound, ceiling) = (Program::ALL_LEVELS, u32::MAX);
        let mut machine = Self {
            registers: Registers {
                next: then,
                position,
                depth: 0,
                bound,
                edge: 0,
                indent: 0,
                ceiling,
            },
            stack: Stack::default(),
            memo: Memo::new(program.code.len(), position),
            columns: Columns::default(),
            log: Log::default(),
            furthest: Furthest::at(position),
            reached: position,
            watch: Watch { horizon: u32::MAX, steps: 0, deadline: u64::MAX, patience: u64::MAX },
        };
        machine.call(program, RoutineId::new(rule.index()), bound);
        machine
    }

    pub fn position(&self) -> u32 {
        self.registers.position
    }

    /// Runs to the end, and gives the position there.
    pub fn finish(&mut self, stream: &mut TokenStream) -> Result<u32, Failure> {
        match self.run(stream) {
            Stop::Accepted => Ok(self.registers.position),
            Stop::Aborted(failure) => Err(*failure),
            _ => Err(self.furthest.failure(Program::of(stream.plan), stream)),
        }
    }

    pub(super) fn run(&mut self, stream: &mut TokenStream) -> Stop {
        let program = Program::of(stream.plan);
        let code = &*program.code;
        while self.watch.steps < self.watch.deadline {
            let instruction = code[self.registers.next.index()];
            self.registers.next.0 += 1;
            self.watch.steps += 1;
            match self.execute(program, instruction, stream) {
                Ok(()) => {}
                Err(Stop::Failed) if self.backtrack() => {}
                Err(stop) => return stop,
            }
        }
        Stop::Tired
    }

    /// Matches `rule` at `position` for a callback, with the nodes going into this machine's log.
    ///
    /// Gives the end and the events of the match, if any, and the furthest position looked at.
    pub fn nested(
        &mut self,
        stream: &mut TokenStream,
        rule: RuleId,
        position: u32,
    ) -> (Result<Option<(u32, Events)>, Failure>, u32) {
        let mut inner = Self::new(Program::of(stream.plan), rule, position, Program::PREFIX);
        let Registers { depth, indent, ceiling, .. } = self.registers;
        let depth = depth + inner.registers.depth;
        inner.registers = Registers { depth, indent, ceiling, ..inner.registers };
        let first = self.log.len();
        self.trade(&mut inner);
        let stop = inner.run(stream);
        self.trade(&mut inner);
        self.watch.steps += inner.watch.steps;
        let outcome = match stop {
            Stop::Accepted => Ok(Some((inner.position(), self.log.pin(first)))),
            Stop::Aborted(failure) => Err(*failure),
            _ => Ok(None),
        };
        (outcome, inner.reached)
    }

    fn trade(&mut self, other: &mut Self) {
        core::mem::swap(&mut self.log, &mut other.log);
        core::mem::swap(&mut self.furthest, &mut other.furthest);
    }

    #[inline(always)]
    pub(super) fn execute(
        &mut self,
        program: &Program,
        instruction: Instruction,
        stream: &mut TokenStream,
    ) -> Result<(), Stop> {
        let Registers { position, edge, .. } = self.registers;
        match instruction {
            Instruction::Take(set) => {
                let kind = stream.get(position).kind;
                self.require(program.set(set).contains(kind), Tried::Set(set))?;
                self.advance(stream, position + 1)?;
                if position + 1 >= self.watch.horizon {
                    return Err(Stop::Paused);
                }
            }
            Instruction::Text(pattern, leaf) => {
                let end = stream.scanner.matches(pattern, position as usize);
                self.take_text(stream, end, leaf)?;
            }
            Instruction::NativeText(callback, leaf) => {
                let end = callbacks::measure(stream, callback, position as usize);
                self.take_text(stream, end, leaf)?;
            }
            Instruction::Native(callback, label) => self.native(stream, callback, label)?,

            Instruction::Bof => self.require(position == 0, Tried::Other)?,
            Instruction::Eof => {
                let kind = stream.at(position).kind;
                self.require(kind == TokenKind::END, Tried::Leaf(KindId::END))?;
            }
            Instruction::Trivia(set) => {
                let set = program.set(set);
                let found = stream.trivia_before(position).iter().any(|t| set.contains(t.kind));
                self.require(found, Tried::Test(Test::Gap))?;
            }
            Instruction::SameColumn => {
                let wanted = self.registers.indent.max(1);
                let column = self.column(stream, Tried::Other)?;
                self.require(column == wanted, Tried::Test(Test::Column(wanted)))?;
            }
            Instruction::Refuse => return Err(self.miss(Tried::Other)),
            Instruction::Fail => return Err(Stop::Failed),

            Instruction::Try(set, other)
                if !program.set(set).contains(stream.get(position).kind) =>
            {
                self.miss(Tried::Set(set));
                self.registers.next = other;
            }
            Instruction::Choice(other) | Instruction::Try(_, other) => {
                self.stack.push(Frame::Choice { other, position, events: self.log.len(), edge });
            }
            Instruction::Commit(to) => {
                self.stack.pop();
                self.registers.next = to;
            }
            Instruction::Rewind => {
                let next = self.registers.next;
                self.backtrack();
                self.registers.next = next;
            }
            Instruction::Jump(to) => self.registers.next = to,
            Instruction::Call(routine, bound) => self.call(program, routine, bound),
            Instruction::Return => {
                self.store();
                let Some(Frame::Call { back, bound, depth }) = self.stack.pop() else {
                    unreachable!("a routine closes all that it opens")
                };
                self.registers = Registers { next: back, bound, depth, ..self.registers };
            }
            Instruction::Accept => return Err(Stop::Accepted),

            Instruction::Recall(end) if self.memo.is_first_visit(end, position) => {}
            Instruction::Recall(end) => self.recall(end)?,
            Instruction::Store => self.store(),

            Instruction::Mute => {
                self.stack.push(Frame::Ceiling(self.registers.ceiling));
                self.registers.ceiling = 0;
            }
            Instruction::Adjacent => {
                let ceiling = self.registers.ceiling;
                if stream.get(position).span.start <= stream.end_before(position) {
                    self.stack.push(Frame::Ceiling(ceiling));
                } else {
                    // All that fails past this token is moot, for the token cannot be taken.
                    self.stack.push(Frame::Gap { ceiling, position });
                    self.registers.ceiling = ceiling.min(position + 1);
                }
            }
            Instruction::Indent => {
                let reference = self.registers.indent;
                let test = Tried::Test(Test::Indent(reference));
                let column = self.column(stream, test)?;
                self.require(column > reference, test)?;
                self.stack.push(Frame::Indent(reference));
                self.registers.indent = column;
            }
            Instruction::Count(turns) => self.stack.push(Frame::Turns(turns)),
            Instruction::Turn(done) => match self.stack.top() {
                Some(&Frame::Turns(left @ 1..)) => {
                    self.stack.pop();
                    self.stack.push(Frame::Turns(left - 1));
                }
                _ => self.registers.next = done,
            },
            Instruction::Leave => {
                let scope = self.stack.pop().expect("a scope is open");
                self.undo(scope);
                if let Frame::Gap { position: start, .. } = scope
                    && position > start
                {
                    self.registers.position = start;
                    return Err(self.miss(Tried::Test(Test::NoGap)));
                }
            }

            Instruction::Allow(level, bits, other) => {
                if level >= self.registers.bound || edge & bits != 0 {
                    self.registers.next = other;
                }
            }
            Instruction::Edge(bits, keep) => {
                self.registers.edge = if keep { edge | bits } else { bits };
            }

            Instruction::Open => self.log.push(Event::Open(position)),
            Instruction::Wrap(label) => {
                if label != NameId::NONE {
                    self.log.push(Event::Label(label));
                }
                self.log.push(Event::Wrap);
            }
            Instruction::Close(tag) => self.log.push(Event::Close(tag, position)),
            Instruction::Capture(tag) => self.log.push(Event::Token(tag, position - 1)),
            Instruction::Label(label) => self.log.push(Event::Label(label)),
        }
        Ok(())
    }

    /// Takes the input up to `end`.
    ///
    /// Depth is tested here and not at a call, so that it does not matter whether a call that was
    /// bound to fail is made or skipped.
    #[inline]
    fn advance(&mut self, stream: &mut TokenStream, end: u32) -> Result<(), Stop> {
        let Registers { position, depth, .. } = self.registers;
        if depth > stream.options.max_depth && end > position {
            return Err(Stop::Aborted(Failure::TooDeep(stream.at(position).span).into()));
        }
        self.registers.position = end;
        if end > self.reached {
            self.reached = end;
            self.watch.deadline = self.watch.steps.saturating_add(self.watch.patience);
        }
        Ok(())
    }

    #[inline]
    fn take_text(
        &mut self,
        stream: &mut TokenStream,
        end: Option<usize>,
        leaf: KindId,
    ) -> Result<(), Stop> {
        let end = end.ok_or_else(|| self.miss(Tried::Leaf(leaf)))? as u32;
        self.put_off_if_seen(end)?;
        self.advance(stream, end)
    }

    #[cold]
    fn native(
        &mut self,
        stream: &mut TokenStream,
        id: CallbackId,
        label: NameId,
    ) -> Result<(), Stop> {
        let before = (self.watch.horizon < u32::MAX).then(|| self.furthest.clone());
        let outcome = callbacks::call_rule(self, stream, id, label);
        if let Some(fault) = &stream.findings.fault {
            return Err(Stop::Aborted(fault.clone().into()));
        }
        let seen = outcome.seen.max(*outcome.result.as_ref().unwrap_or(&0));
        self.put_off_if_seen(seen).inspect_err(|_| self.furthest = before.unwrap_or_default())?;
        let result = match outcome.result {
            Ok(end) => self.advance(stream, end),
            Err((position, message)) => {
                self.registers.position = position;
                let stop = self.miss(Tried::Other);
                if position == self.furthest.position && position < self.registers.ceiling {
                    self.furthest.message = self.furthest.message.take().or(message);
                }
                Err(stop)
            }
        };
        self.reached = self.reached.max(seen);
        result
    }

    /// Pauses before the current instruction if that has looked at the horizon.
    #[inline]
    fn put_off_if_seen(&mut self, seen: u32) -> Result<(), Stop> {
        if seen < self.watch.horizon {
            return Ok(());
        }
        self.registers.next.0 -= 1;
        Err(Stop::Paused)
    }

    #[inline]
    fn require(&mut self, holds: bool, tried: Tried) -> Result<(), Stop> {
        if holds { Ok(()) } else { Err(self.miss(tried)) }
    }

    #[inline]
    fn miss(&mut self, tried: Tried) -> Stop {
        if self.registers.position < self.registers.ceiling {
            self.furthest.note(self.registers.position, tried);
        }
        Stop::Failed
    }

    /// The column of the next token. The end has none.
    fn column(&mut self, stream: &mut TokenStream, at_end: Tried) -> Result<u32, Stop> {
        let token = stream.at(self.registers.position);
        self.require(token.kind != TokenKind::END, at_end)?;
        Ok(self.columns.at(stream, token.span.start as usize))
    }

    #[inline]
    fn call(&mut self, program: &Program, routine: RoutineId, bound: u16) {
        let (routine, caller) = (program.routines[routine.index()], self.registers);
        self.stack.push(Frame::Call {
            back: caller.next,
            bound: caller.bound,
            depth: caller.depth,
        });
        let depth = caller.depth + u32::from(routine.nests);
        self.registers = Registers { next: routine.start, bound, depth, edge: 0, ..caller };
    }

    fn key(&self, end: Address, position: u32, edge: u32) -> Key {
        let Registers { bound, indent, ceiling, .. } = self.registers;
        let audible = match ceiling.saturating_sub(position) {
            0 => Audible::None,
            1 => Audible::AtTheStart,
            _ => Audible::All,
        };
        Key { end, position, bound, edge, indent, audible }
    }

    fn recall(&mut self, end: Address) -> Result<(), Stop> {
        let Registers { position, edge, .. } = self.registers;
        match self.memo.get(self.key(end, position, edge)) {
            None => self.stack.push(Frame::Pending { end, position, events: self.log.len(), edge }),
            Some(None) => return Err(Stop::Failed),
            Some(Some(Success { position, edge, events })) => {
                self.log.link(events);
                self.registers = Registers { next: end, position, edge, ..self.registers };
            }
        }
        Ok(())
    }

    /// A repetition has a pending frame for each turn, and all of them end here.
    #[inline]
    fn store(&mut self) {
        while let Some(&Frame::Pending { end, position, events, edge }) = self.stack.top()
            && end.0 + 1 == self.registers.next.0
        {
            self.stack.pop();
            let (now, events) = (self.registers, self.log.pin(events));
            let success = Success { position: now.position, edge: now.edge, events };
            self.memo.insert(self.key(end, position, edge), Some(success));
        }
    }

    /// Goes the other way of the latest choice, if there is one.
    #[inline]
    pub(super) fn backtrack(&mut self) -> bool {
        while let Some(frame) = self.stack.pop() {
            if let Frame::Choice { other, position, events, edge } = frame {
                self.log.rewind(events);
                self.registers = Registers { next: other, position, edge, ..self.registers };
                return true;
            }
            self.undo(frame);
            if let Frame::Gap { position, .. } = frame {
                self.registers.position = position;
                self.miss(Tried::Other);
            }
        }
        false
    }

    fn undo(&mut self, frame: Frame) {
        match frame {
            Frame::Call { bound, depth, .. } => {
                self.registers = Registers { bound, depth, ..self.registers };
            }
            Frame::Pending { end, position, edge, .. } => {
                self.memo.insert(self.key(end, position, edge), None);
            }
            Frame::Ceiling(ceiling) | Frame::Gap { ceiling, .. } => {
                self.registers.ceiling = ceiling
            }
            Frame::Indent(indent) => self.registers.indent = indent,
            Frame::Choice { .. } | Frame::Turns(_) => {}
        }
    }
}
