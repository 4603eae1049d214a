//! Runs a program.

use super::furthest::{Furthest, Tried};
use super::memo::{Key, Memo, Misses, Reported, Success};
use super::stack::{Frame, Stack};
use super::{Address, Instruction, Program, RoutineId};
use crate::Span;
use crate::fast::Lexed;
use crate::fast::List;
use crate::input::Input;
use crate::input::callbacks::{self, Nested};
use crate::input::failure::{Failure, Test};
use crate::lexer::{Cursor, TextStack};
use crate::plan::{CallbackId, KindId, ListId, NameId, RuleId, Tag, TokenKind};
use crate::text::columns::Column;
use crate::tree::log::{Event, Log};
use alloc::boxed::Box;
use core::cmp::Ordering;
use core::mem;

/// Reference columns up to this one are too few to need the bound of [`Misses`].
const FREE_COLUMNS: u32 = 256;

/// The state that is not on the stack.
#[derive(Clone, Copy)]
pub(super) struct Registers {
    pub next: Address,
    pub cursor: Cursor,
    /// The open calls that count as nesting.
    pub depth: u32,
    /// Operators of the levels below this one are allowed.
    pub bound: u16,
    /// The `@nonassoc` levels down the right edge of the last operand.
    pub edge: u32,
    /// The reference column.
    pub indent: Column,
    /// What `$label` may recall.
    pub texts: TextStack,
    /// Only failures before this offset count for errors.
    pub ceiling: u32,
}

/// Why the interpreter does not go on with the next instruction.
pub(super) enum Stop {
    /// Something failed. From `run`: and no choice is left.
    Failed,
    Accepted,
    /// The input is past a limit, or a callback has misbehaved.
    Aborted(Box<Failure>),
    /// The next instruction needs what lies at the horizon.
    Paused,
    /// It has taken the other way of a choice that lies before [`Watch::floor`].
    WentBack,
    /// The input is wrong here, whatever other choices are left.
    Refused,
    OutOfSteps,
}

pub(super) struct Interpreter {
    pub registers: Registers,
    pub stack: Stack,
    pub memo: Memo,
    /// The token that was taken last.
    last_token: Span,
    /// How often the memo had no answer while texts were remembered, or the reference was past [`FREE_COLUMNS`].
    misses: Misses,
    pub log: Log,
    pub furthest: Furthest,
    /// The furthest cursor that it has been at.
    pub reached: Cursor,
    pub watch: Watch,
}

/// When to stop short of the end. Only recovery asks for that.
pub(super) struct Watch {
    /// The first cursor not to be looked at.
    pub horizon: Cursor,
    /// Going back to before this offset is a stop.
    pub floor: u32,
    /// The instructions run so far.
    pub steps: u64,
    /// The value of `steps` at which to give up.
    pub deadline: u64,
    /// How many steps it gets whenever it reaches a new cursor.
    pub patience: u64,
}

impl Interpreter {
    /// An interpreter that calls `rule` at `cursor`, and then goes on at `then`.
    pub fn new(program: &Program, rule: RuleId, cursor: Cursor, then: Address) -> Self {
        let (bound, ceiling) = (Program::ALL_LEVELS, u32::MAX);
        let mut interpreter = Self {
            registers: Registers {
                next: then,
                cursor,
                depth: 0,
                bound,
                edge: 0,
                indent: Column::NONE,
                texts: TextStack::default(),
                ceiling,
            },
            stack: Stack::default(),
            memo: Memo::new(program.code.len()),
            last_token: Span::default(),
            misses: Misses::default(),
            log: Log::default(),
            furthest: Furthest::at(cursor),
            reached: cursor,
            watch: Watch {
                horizon: Cursor::END,
                floor: 0,
                steps: 0,
                deadline: u64::MAX,
                patience: u64::MAX,
            },
        };
        interpreter.call(program, RoutineId::new(rule.index()), bound);
        interpreter
    }

    /// Runs to the end, and gives the cursor there.
    pub fn finish(&mut self, input: &mut Input) -> Result<Cursor, Failure> {
        match self.run(input) {
            Stop::Accepted => Ok(self.registers.cursor),
            Stop::Aborted(failure) => Err(*failure),
            _ => Err(self.furthest.failure(input)),
        }
    }

    pub fn run(&mut self, input: &mut Input) -> Stop {
        let program = Program::of(input.plan);
        let code = &*program.code;
        while self.watch.steps < self.watch.deadline {
            let instruction = code[self.registers.next.index()];
            self.registers.next.0 += 1;
            self.watch.steps += 1;
            match self.execute(program, instruction, input) {
                Ok(()) => {}
                Err(Stop::Failed) => {
                    let has_touched_end = input.has_touched_end();
                    if has_touched_end {
                        self.fail_look_aheads(input);
                    }
                    if !self.backtrack() {
                        return Stop::Failed;
                    }
                    if has_touched_end {
                        self.memo.clear();
                    }
                    if self.registers.cursor.offset < self.watch.floor {
                        return Stop::WentBack;
                    }
                }
                Err(stop) => return stop,
            }
        }
        Stop::OutOfSteps
    }

    #[inline(always)]
    pub fn execute(
        &mut self,
        program: &Program,
        instruction: Instruction,
        input: &mut Input,
    ) -> Result<(), Stop> {
        let Registers { cursor, edge, texts, .. } = self.registers;
        match instruction {
            Instruction::Take(set) => {
                let next = input.next(cursor);
                self.require(program.set(set).contains(next.token.kind), Tried::Set(set))?;
                self.take_token(input, next)?;
            }
            Instruction::Contextual(index, set) => {
                let wanted = &input.plan.automata.contextual[usize::from(index)];
                let found = input.contextual(cursor, wanted, || true);
                let found = found.ok_or_else(|| self.miss(Tried::Set(set)))?;
                input.note_taken(cursor, found);
                self.take_token(input, found)?;
            }
            Instruction::Remembered(label) => {
                let text = input.recall(texts, label).ok_or_else(|| self.miss(Tried::Other))?;
                let found = input.same_text(cursor, text);
                let found = found.ok_or_else(|| self.miss(Tried::Test(Test::Text(text))))?;
                if input.is_scannerless() {
                    self.put_off_if_seen(found.after())?;
                }
                self.take_token(input, found)?;
            }
            Instruction::Text(pattern, leaf) => {
                let end = input.match_pattern(pattern, cursor.offset);
                self.take_text(input, end, leaf)?;
            }
            Instruction::NativeText(callback, leaf) => {
                let measure = |input: &mut Input, start| callbacks::measure(input, callback, start);
                let end = input.match_in_source(cursor.offset, measure);
                self.take_text(input, end, leaf)?;
            }
            Instruction::Native(callback, label) => self.native(input, callback, label)?,

            Instruction::Bof => self.require(cursor.place() == Cursor::default(), Tried::Other)?,
            Instruction::Eof => {
                let kind = input.next(cursor).token.kind;
                self.require(kind == TokenKind::END, Tried::Leaf(KindId::END))?;
            }
            Instruction::Trivia(set) => {
                let found =
                    input.trivia(cursor).iter().any(|it| program.set(set).contains(it.kind));
                self.require(found, Tried::Test(Test::Gap))?;
            }
            Instruction::SameColumn => {
                let indent = self.registers.indent;
                self.registers.indent = input.realigned(cursor, indent).unwrap_or(indent);
                let wanted = self.registers.indent.max(Column::FIRST);
                self.column_if(input, (Ordering::Equal, wanted), Test::Column(wanted))?;
            }
            Instruction::Refuse => return Err(self.miss(Tried::Other)),
            Instruction::Fail => return Err(Stop::Failed),

            Instruction::Try(set, other)
                if !program.set(set).contains(input.next(cursor).token.kind) =>
            {
                self.miss(Tried::Set(set));
                self.registers.next = other;
            }
            Instruction::Choice(other) | Instruction::Try(_, other) => {
                self.stack.push(Frame::Choice {
                    other,
                    cursor,
                    events: self.log.len(),
                    edge,
                    texts,
                });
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

            Instruction::Recall(end) if self.memo.is_first_visit(end, cursor) => {}
            Instruction::Recall(end) => self.recall(input, end)?,
            Instruction::Store => self.store(),

            Instruction::Skip(list, captures, again) => {
                if input.offers_short_cut(cursor, self.registers.depth)
                    && self.skip(input, list, captures).is_some()
                {
                    self.registers.next = again;
                    if self.registers.cursor >= self.watch.horizon {
                        return Err(Stop::Paused);
                    }
                }
            }

            Instruction::Mute => {
                self.stack.push(Frame::Ceiling(self.registers.ceiling));
                self.registers.ceiling = 0;
            }
            Instruction::Adjacent => {
                let ceiling = self.registers.ceiling;
                if input.next(cursor).token.span.start <= cursor.offset {
                    self.stack.push(Frame::Ceiling(ceiling));
                } else {
                    // All that fails past this token is moot, for the token cannot be taken.
                    self.stack.push(Frame::Gap { ceiling, cursor });
                    self.registers.ceiling = ceiling.min(cursor.offset + 1);
                }
            }
            Instruction::Indent => {
                let reference = self.registers.indent;
                let column =
                    self.column_if(input, (Ordering::Greater, reference), Test::Indent(reference))?;
                self.stack.push(Frame::Indent(reference));
                self.registers.indent = column;
            }
            Instruction::Remember(label) => self.stack.push(Frame::Remember(label, cursor)),
            Instruction::Forget => self.stack.push(Frame::Texts(texts)),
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
                if let Frame::Remember(label, start) = scope {
                    self.registers.texts = input.remember(texts, label, start, cursor);
                }
                if let Frame::Gap { cursor: start, .. } = scope
                    && cursor > start
                {
                    self.registers.cursor = start;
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

            Instruction::Open if self.log.disabled => {}
            Instruction::Open => self.log.push(Event::Open(input.next(cursor).token.span.start)),
            Instruction::Wrap(label) => {
                if label != NameId::NONE {
                    self.log.push(Event::Label(label));
                }
                self.log.push(Event::Wrap);
            }
            Instruction::Close(tag) => self.log.push(Event::Close(tag, cursor.offset)),
            Instruction::Capture(tag) => self.log.push(Event::Leaf(tag, self.last_token)),
            Instruction::Label(label) => self.log.push(Event::Label(label)),
        }
        Ok(())
    }

    /// Takes the input up to `end`.
    ///
    /// Depth is tested here and not at a call, so that it does not matter whether a call that was
    /// bound to fail is made or skipped.
    #[inline]
    fn advance(&mut self, input: &mut Input, end: Cursor) -> Result<(), Stop> {
        let Registers { cursor, depth, .. } = self.registers;
        if depth > input.options.max_depth && end > cursor {
            return Err(Stop::Aborted(Failure::TooDeep(input.next(cursor).token.span).into()));
        }
        self.registers.cursor = end;
        if end > self.reached {
            self.reached = end;
            self.watch.deadline = self.watch.steps.saturating_add(self.watch.patience);
        }
        Ok(())
    }

    #[inline(always)]
    fn take_token(&mut self, input: &mut Input, next: Lexed) -> Result<(), Stop> {
        self.advance(input, next.after())?;
        self.last_token = next.token.span;
        if next.after() >= self.watch.horizon { Err(Stop::Paused) } else { Ok(()) }
    }

    #[inline]
    fn take_text(&mut self, input: &mut Input, end: Option<u32>, leaf: KindId) -> Result<(), Stop> {
        let end = end.ok_or_else(|| self.miss(Tried::Leaf(leaf)))?;
        let end = self.registers.cursor.moved_to(end);
        self.put_off_if_seen(end)?;
        self.advance(input, end)
    }

    /// Takes some turns of `list` from the fast path, if that has any.
    fn skip(&mut self, input: &mut Input, list: ListId, captures: bool) -> Option<()> {
        let Registers { cursor, indent, ceiling, depth, .. } = self.registers;
        let is_logged = captures && !self.log.disabled;
        let start = is_logged.then(|| input.next(cursor).token.span.start);
        let short_cut =
            input.short_cut(List::Repetition(list, indent), cursor, depth, ceiling > 0)?;
        if let Some(start) = start {
            let end = input.placeholder(&short_cut);
            self.log.push(Event::Leaf(Tag::PLACEHOLDER, Span { start, end }));
        }
        self.registers.edge = short_cut.edge();
        self.advance(input, short_cut.end()).ok()
    }

    #[cold]
    fn native(&mut self, input: &mut Input, id: CallbackId, label: NameId) -> Result<(), Stop> {
        let before = (self.watch.horizon < Cursor::END).then(|| self.furthest.clone());
        let (outer, furthest, steps) = (self.registers, &mut self.furthest, &mut self.watch.steps);
        let mut parse = |input: &mut Input, log: &mut Log, rule, start| {
            let mut inner = Self::new(Program::of(input.plan), rule, start, Program::PREFIX);
            let Registers { indent, texts, ceiling, .. } = outer;
            let depth = outer.depth + inner.registers.depth;
            inner.registers = Registers { depth, indent, texts, ceiling, ..inner.registers };
            (inner.log, inner.furthest) = (mem::take(log), mem::take(furthest));
            let end = match inner.run(input) {
                Stop::Accepted => Ok(Some(inner.registers.cursor)),
                Stop::Aborted(failure) => Err(*failure),
                _ => Ok(None),
            };
            (*log, *furthest, *steps) = (inner.log, inner.furthest, *steps + inner.watch.steps);
            Nested { end, seen: inner.reached }
        };
        let outcome =
            callbacks::call_rule(input, &mut self.log, (id, label), outer.cursor, &mut parse);
        if let Some(fault) = &input.memory.findings.fault {
            return Err(Stop::Aborted(fault.clone().into()));
        }
        let seen = outcome.seen.max(*outcome.result.as_ref().unwrap_or(&outer.cursor));
        self.put_off_if_seen(seen).inspect_err(|_| self.furthest = before.unwrap_or_default())?;
        let result = match outcome.result {
            Ok(end) => self.advance(input, end),
            Err((cursor, reason)) => {
                self.registers.cursor = cursor;
                let (tried, message) = match reason {
                    Some(callbacks::Reason::Text(text)) => (Tried::Test(Test::Text(text)), None),
                    Some(callbacks::Reason::Message(message)) => (Tried::Other, Some(message)),
                    None => (Tried::Other, None),
                };
                let stop = self.miss(tried);
                if cursor.place() == self.furthest.cursor && cursor.offset < self.registers.ceiling
                {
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
    fn put_off_if_seen(&mut self, seen: Cursor) -> Result<(), Stop> {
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
        if self.registers.cursor.offset < self.registers.ceiling {
            self.furthest.note(self.registers.cursor.place(), tried);
        }
        Stop::Failed
    }

    /// The column of the next token, if it compares with `reference` as `wanted`.
    fn column_if(
        &mut self,
        input: &mut Input,
        (wanted, reference): (Ordering, Column),
        test: Test,
    ) -> Result<Column, Stop> {
        let cursor = self.registers.cursor;
        if input.is_in_supplied_text(cursor) {
            return Ok(if wanted.is_eq() { reference } else { reference.after(b' ') });
        }
        let Some(column) = input.column(cursor) else {
            // The end of the input has no column, which is worth saying only where one had to follow.
            return Err(self.miss(if wanted.is_eq() { Tried::Other } else { Tried::Test(test) }));
        };
        let Some(ordering) = column.compare(reference) else {
            self.furthest = Furthest::at(cursor);
            self.furthest.note(cursor, Tried::Test(Test::Tabs(reference)));
            return Err(Stop::Refused);
        };
        self.require(ordering == wanted, Tried::Test(test)).map(|()| column)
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

    fn key(&self, end: Address, cursor: Cursor, edge: u32, texts: TextStack) -> Key {
        let Registers { bound, indent, ceiling, .. } = self.registers;
        let reported = match ceiling.saturating_sub(cursor.offset) {
            0 => Reported::None,
            1 => Reported::AtTheStart,
            _ => Reported::All,
        };
        Key { end, cursor, bound, edge, indent, texts, reported }
    }

    fn recall(&mut self, input: &mut Input, end: Address) -> Result<(), Stop> {
        let Registers { cursor, edge, texts, indent, .. } = self.registers;
        match self.memo.get(self.key(end, cursor, edge, texts)) {
            None => {
                // A cursor that is more than its place holds pest's stack of texts.
                let has_texts = texts.0 > 0 || cursor.place() != cursor;
                if (has_texts || indent.characters > FREE_COLUMNS)
                    && !self.misses.add(cursor.offset)
                {
                    let limit =
                        if has_texts { Failure::TooManyTexts } else { Failure::TooManyColumns };
                    return Err(Stop::Aborted(limit(input.next(cursor).token.span).into()));
                }
                let (events, generation) = (self.log.len(), self.memo.generation);
                // Void frames of earlier turns go, or each trial of a repair would pop all of a list's.
                while let Some(&Frame::Pending { generation: older, .. }) = self.stack.top()
                    && older != generation
                {
                    self.stack.pop();
                }
                self.stack.push(Frame::Pending { end, cursor, events, edge, texts, generation });
            }
            Some(None) => return Err(Stop::Failed),
            Some(Some(Success { cursor, edge, texts, events })) => {
                self.log.link(events);
                self.registers = Registers { next: end, cursor, edge, texts, ..self.registers };
            }
        }
        Ok(())
    }

    /// A repetition has a pending frame for each turn, and all of them end here.
    #[inline]
    fn store(&mut self) {
        while let Some(&Frame::Pending { end, cursor, events, edge, texts, generation }) =
            self.stack.top()
            && end.0 + 1 == self.registers.next.0
        {
            self.stack.pop();
            let (now, events) = (self.registers, self.log.pin(events));
            let success = Success { cursor: now.cursor, edge: now.edge, texts: now.texts, events };
            if generation == self.memo.generation {
                self.memo.insert(self.key(end, cursor, edge, texts), Some(success));
            }
        }
    }

    /// Leaves the open look-aheads by neither of their ways, since more text could lead to either.
    #[cold]
    fn fail_look_aheads(&mut self, input: &Input) {
        while self.registers.ceiling == 0
            && let Some(frame) = self.stack.pop()
        {
            self.undo(frame);
            if self.registers.ceiling > 0
                && let Some(Frame::Choice { cursor, .. }) = self.stack.pop()
            {
                input.note_undecided(cursor.offset);
            }
        }
    }

    /// Goes the other way of the latest choice, if there is one.
    #[inline]
    pub fn backtrack(&mut self) -> bool {
        while let Some(frame) = self.stack.pop() {
            if let Frame::Choice { other, cursor, events, edge, texts } = frame {
                self.log.rewind(events);
                self.registers = Registers { next: other, cursor, edge, texts, ..self.registers };
                return true;
            }
            self.undo(frame);
            if let Frame::Gap { cursor, .. } = frame {
                self.registers.cursor = cursor;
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
            Frame::Pending { end, cursor, edge, texts, generation, .. }
                if generation == self.memo.generation =>
            {
                self.memo.insert(self.key(end, cursor, edge, texts), None);
            }
            Frame::Ceiling(ceiling) | Frame::Gap { ceiling, .. } => {
                self.registers.ceiling = ceiling
            }
            Frame::Indent(indent) => self.registers.indent = indent,
            Frame::Texts(texts) => self.registers.texts = texts,
            Frame::Choice { .. }
            | Frame::Pending { .. }
            | Frame::Turns(_)
            | Frame::Remember(..) => {}
        }
    }
}
