//! The VM's interpreter.

use super::Vm;
use super::code::{Address, Op};
use super::lexer::Mode;
use crate::fast::{Set, Test};
use crate::front::model::Level;
use ichor_runtime::internal::fast::{
    ByteSet, Context, FallBack, Machine, Mark, Outcome, Saved, Tag, Visit,
};
use ichor_runtime::internal::lexer::Match;

/// The most entries on the stack. Deeper input is left to the engine, whose limit is an option.
const MAX_ENTRIES: usize = 1 << 21;

/// An entry of the stack. What its two numbers mean depends on the instruction that pushed it.
#[derive(Clone, Copy, Default)]
struct Entry {
    /// An offset, a return address, a count, a column or a height.
    value: u32,
    /// The tree's mark, a bound on levels, a flag, or where a note is due.
    extra: u32,
}

/// An attempt that is under way.
struct Attempt {
    otherwise: Address,
    height: usize,
    slots: usize,
    bound: Level,
    start: usize,
    saved: Saved,
    context: Context,
}

/// The stacks of one parse.
pub(super) struct Thread<'v> {
    pub vm: &'v Vm,
    pub mode: Option<Mode<'v>>,
    max_entries: usize,
    stack: Vec<Entry>,
    attempts: Vec<Attempt>,
    /// Every remembered range, the latest last.
    slots: Vec<(u8, (usize, usize))>,
}

impl<'v> Thread<'v> {
    pub fn new(vm: &'v Vm, m: &Machine) -> Self {
        let max_entries = m.max_depth().min(MAX_ENTRIES);
        Self {
            vm,
            mode: None,
            max_entries,
            stack: Vec::with_capacity(64),
            attempts: Vec::new(),
            slots: Vec::new(),
        }
    }

    #[inline(always)]
    fn push(&mut self, value: usize, extra: u32) {
        self.stack.push(Entry { value: value as u32, extra });
    }

    #[inline(always)]
    fn pop(&mut self) -> Entry {
        self.stack.pop().unwrap_or_default()
    }

    /// Calls the code at `entry`. It reads bytes if `BYTES`, and else tokens.
    pub fn run<const BYTES: bool, const BUILD: bool>(
        &mut self,
        m: &mut Machine,
        entry: Address,
        mut at: usize,
    ) -> Outcome {
        let (code, automata) = (&self.vm.code, &self.vm.plan.automata);
        let (ops, bytes) = (&code.ops[..], m.bytes());
        let (outer_height, outer_attempts, outer_slots) =
            (self.stack.len(), self.attempts.len(), self.slots.len());
        let (mut next, mut bound, mut start) = (entry, Level(u16::MAX), at);
        let blanks = &code.blanks;
        self.push(Address::HALT.index(), 0);
        let look = |m: &Machine, at: usize| match BYTES {
            true => bytes.get(at).map_or(Set::END_OF_BYTES, |&byte| byte.into()),
            false => m.kind().into(),
        };
        let is_in = |row: u32, m: &Machine, at| code.members[row as usize + look(m, at)];
        let has_trivia = self.vm.plan.vocabulary.has_trivia;
        let last_end = |m: &Machine, at| if has_trivia || !BYTES { m.last_end() } else { at };
        loop {
            let op = &ops[next.index()];
            next.0 += 1;
            macro_rules! miss {
                ($otherwise:expr) => {{
                    next = $otherwise;
                    // Keeps this a branch, so that the next instruction need not wait for the input.
                    std::hint::black_box(());
                }};
            }
            macro_rules! unless {
                ($holds:expr, $otherwise:expr) => {
                    if !$holds {
                        miss!($otherwise)
                    }
                };
            }
            macro_rules! take {
                ($outcome:expr) => {
                    match $outcome {
                        Ok(end) => at = end,
                        Err(reached) => (at, next) = (reached, Address::FAIL),
                    }
                };
            }
            macro_rules! advance {
                () => {
                    if BYTES {
                        at += 1;
                    } else {
                        m.take_token();
                        at = self.next_token::<false>(m);
                    }
                };
            }
            macro_rules! end_token {
                ($end:expr) => {{
                    m.end_token($end);
                    at = m.skip_blanks($end, blanks);
                }};
            }
            macro_rules! call {
                ($target:expr, $bound:expr) => {{
                    self.push(next.index(), bound.0.into());
                    (next, bound) = ($target, $bound);
                    if self.stack.len() > self.max_entries {
                        (at, next) = (m.give_up(FallBack::Depth, at), Address::FAIL);
                    }
                }};
            }
            macro_rules! leave {
                ($drop:expr) => {{
                    let height = self.stack.len() - 1 - $drop;
                    let call = self.stack[height];
                    self.stack.truncate(height);
                    (next, bound) = (Address(call.value), Level(call.extra as u16));
                }};
            }
            match *op {
                Op::Fail => {
                    let attempt = if self.attempts.len() > outer_attempts {
                        self.attempts.pop()
                    } else {
                        None
                    };
                    let Some(attempt) = attempt else {
                        self.stack.truncate(outer_height);
                        self.slots.truncate(outer_slots);
                        return Err(at);
                    };
                    self.stack.truncate(attempt.height);
                    self.slots.truncate(attempt.slots);
                    (next, bound, m.context) = (attempt.otherwise, attempt.bound, attempt.context);
                    start = attempt.start;
                    take!(m.rewind(attempt.saved, at));
                }
                Op::Halt => return Ok(at),
                Op::Jump(target) => next = target,
                Op::Next { row, otherwise } => {
                    unless!(is_in(row, m, at), otherwise)
                }
                Op::Allows { level, otherwise } => unless!(level < bound, otherwise),
                Op::Test { test, otherwise } => {
                    unless!(holds(&code.tests[test as usize], m, at), otherwise)
                }
                Op::Switch { row } => next = code.targets[row as usize + look(m, at)],

                Op::BeginAndSwitch { row } => {
                    (start, next) = (at, code.targets[row as usize + look(m, at)])
                }

                Op::Try(otherwise) => {
                    let (height, slots) = (self.stack.len(), self.slots.len());
                    self.attempts.push(Attempt {
                        otherwise,
                        height,
                        slots,
                        bound,
                        start,
                        saved: m.save(at),
                        context: m.context,
                    });
                }
                Op::Commit(target) => {
                    self.attempts.pop();
                    next = target;
                }
                Op::Rewind(target) => {
                    let Some(attempt) = self.attempts.pop() else { return Err(at) };
                    (next, m.context) = (target, attempt.context);
                    take!(m.rewind(attempt.saved, at));
                }
                Op::Call { target, bound: inner } => call!(target, inner),
                Op::CallAndOpen { target, bound: inner } => {
                    call!(target, inner);
                    start = at;
                    self.push(at, m.mark().0);
                }
                Op::Return { drop } => leave!(usize::from(drop)),
                Op::Reuse { slot } => {
                    if let Some(end) = self.reuse(m, slot, bound, at) {
                        at = end;
                        leave!(0);
                    }
                }
                Op::Keep { slot } => self.keep(m, slot, bound, at),

                Op::Advance => advance!(),
                Op::Take { row, otherwise } => match is_in(row, m, at) {
                    true => advance!(),
                    false => miss!(otherwise),
                },
                Op::Byte { byte, otherwise } => match bytes.get(at) == Some(&byte) {
                    true => at += 1,
                    false => miss!(otherwise),
                },
                Op::Punctuation { byte, otherwise, next: after } => {
                    match bytes.get(at) == Some(&byte) {
                        true => {
                            end_token!(at + 1);
                            next = after;
                        }
                        false => miss!(otherwise),
                    }
                }
                Op::TakeAndRun { row, run, otherwise } => match is_in(row, m, at) {
                    true => at = code.runs[run as usize].skip::<false>(bytes, at + 1),
                    false => miss!(otherwise),
                },
                Op::ByteAndRun { byte, row, run, otherwise } => {
                    match bytes.get(at) == Some(&byte) && is_in(row, m, at + 1) {
                        true => at = code.runs[run as usize].skip::<false>(bytes, at + 2),
                        false => miss!(otherwise),
                    }
                }
                Op::Text(text) => take!(m.text(at, &code.texts[text as usize])),
                Op::AnyWide => at = m.after_wide(at),
                Op::Class(class) => take!(m.class(at, code.classes[class as usize].ranges())),
                Op::Run { skip, run } => {
                    at = code.runs[run as usize].skip::<false>(bytes, at + usize::from(skip))
                }
                Op::LongRun { skip, run } => {
                    at = code.runs[run as usize].skip_long::<false>(bytes, at + usize::from(skip))
                }
                Op::Field { skip, run } => {
                    at = field(m, &code.runs[run as usize], at + usize::from(skip))
                }
                Op::NodeRun { run, nest, .. } if BUILD => {
                    at = node_run(m, &code.runs[run as usize], &code.nests[nest as usize], at)
                }
                Op::NodeRun { without_tree: run, .. } => {
                    at = node_run(m, &code.runs[run as usize], &[], at)
                }
                Op::RunPast { run, last, exit } => {
                    match code.runs[run as usize].skip_past::<false>(bytes, at, last) {
                        Ok(end) => (at, next) = (end, exit),
                        Err(end) => at = end,
                    }
                }
                Op::Longest(dfa, state) => take!(m.longest(at, automata.dfa(dfa), state)),
                Op::RegularToken(mode, state) => take!(m.regular_token(at, automata, mode, state)),
                Op::Accept(winner) => m.accept(winner.kind.0, winner.rank),
                Op::EndToken => m.end_token(at),
                Op::EndTokenAndBlanks { skip } => end_token!(at + usize::from(skip)),

                Op::Begin => start = at,
                Op::Open => {
                    start = at;
                    self.push(at, m.mark().0);
                }
                Op::PushOffset => self.push(at, 0),
                Op::Drop => _ = self.pop(),
                Op::Close { tag, solid } => self.close::<BUILD>(m, tag, solid, last_end(m, at)),
                Op::CloseAndReturn { tag, solid } => {
                    self.close::<BUILD>(m, tag, solid, last_end(m, at));
                    leave!(1);
                }
                Op::LabelFirst(label) => {
                    m.label_first::<BUILD>(Mark(self.stack[self.stack.len() - 1].extra), label)
                }
                Op::LabelLast(label) => m.label_last::<BUILD>(label),
                Op::CloseFlat { tag, leaf: None } => m.leaf::<BUILD>(tag, start, last_end(m, at)),
                Op::CloseFlat { tag, leaf: Some(leaf) } => {
                    m.leaf_in_node::<BUILD>(leaf, tag, start, last_end(m, at))
                }
                Op::EndLeafInNode { tag, leaf, next: after } => {
                    m.leaf_in_node::<BUILD>(leaf, tag, start, at);
                    end_token!(at);
                    next = after;
                }
                Op::Leaf(tag) => m.leaf::<BUILD>(tag, start, at),
                Op::LeafAndBlanks(tag) => {
                    m.leaf::<BUILD>(tag, start, at);
                    end_token!(at);
                }
                Op::TokenLeaf(tag) => m.leaf::<BUILD>(tag, at, m.token_end()),
                Op::OpenCount => self.push(0, due(m.first_due(at))),
                Op::EndTurn { list, next: after } => {
                    if let Some(entry) =
                        self.stack.last_mut().filter(|entry| at >= entry.extra as usize)
                    {
                        entry.extra = due(m.end_turn(list, entry.extra as usize, at));
                    }
                    next = after;
                }
                Op::Native(callback, label) => {
                    match m.native(at, callback, label, self.stack.len()) {
                        Ok(end) => at = if BYTES { end } else { self.next_token::<false>(m) },
                        Err(reached) => (at, next) = (reached, Address::FAIL),
                    }
                }
                Op::Turn { max, next: again } => {
                    let entry = self.pop();
                    self.push(entry.value as usize + 1, entry.extra);
                    unless!(entry.value + 1 == max, again);
                }
                Op::CloseCount { min } => unless!(self.pop().value >= min, Address::FAIL),
                Op::Contest(rivals) => {
                    take!(self.contest(m, next, rivals, at));
                    next.0 += if next == Address::FAIL { 0 } else { u32::from(rivals) };
                }
                rare => take!(self.run_rare(rare, m, at)),
            }
        }
    }

    #[inline(always)]
    fn close<const BUILD: bool>(&self, m: &mut Machine, tag: Tag, solid: bool, end: usize) {
        let node = self.stack[self.stack.len() - 1];
        match solid {
            true => m.close_solid::<BUILD>(tag, Mark(node.extra), node.value as usize, end),
            false => m.close::<BUILD>(tag, Mark(node.extra), node.value as usize, end),
        }
    }

    #[inline(never)]
    fn reuse(&mut self, m: &mut Machine, slot: u8, bound: Level, start: usize) -> Option<usize> {
        let end = m.reuse(Visit { slot, bound: bound.0, depth: self.stack.len(), start });
        if end.is_none() {
            self.push(start, m.mark().0);
            self.push(0, m.enter());
        }
        end
    }

    #[inline(never)]
    fn keep(&mut self, m: &mut Machine, slot: u8, bound: Level, end: usize) {
        let (outer, opened) = (self.pop().extra, self.pop());
        let visit =
            Visit { slot, bound: bound.0, depth: self.stack.len(), start: opened.value as usize };
        m.keep(visit, Mark(opened.extra), outer, end);
    }

    /// Runs an instruction that only some grammars have.
    #[inline(never)]
    fn run_rare(&mut self, op: Op, m: &mut Machine, at: usize) -> Outcome {
        let mut holds = true;
        match op {
            Op::Progress => holds = self.pop().value as usize != at,
            Op::Remember(slot) => {
                let start = self.pop().value as usize;
                self.slots.push((slot, (start, at)));
            }
            Op::Recall(slot) => {
                return m.recall(
                    at,
                    self.slots
                        .iter()
                        .rfind(|entry| entry.0 == slot)
                        .map_or((0, 0), |entry| entry.1),
                );
            }
            Op::OpenSlots(last) => {
                self.push(self.slots.len(), 0);
                self.slots.extend((0..=last).map(|slot| (slot, (0, 0))));
            }
            Op::CloseSlots => {
                let height = self.pop().value as usize;
                self.slots.truncate(height);
            }
            Op::OpenAdjacent => self.push(at, u32::from(m.last_end() != at)),
            Op::CloseAdjacent => {
                let start = self.pop();
                holds = start.extra == 0 || start.value as usize == at;
            }
            Op::Inherited(slot) => return m.inherited(at, slot),
            Op::Contextual(index) => return m.contextual(at, index),
            Op::RememberAs(label) => m.remember(label, self.pop().value as usize, at),
            Op::Remembered(label) => return m.remembered(at, label),
            Op::OpenForget => self.push(0, m.context.remembered),
            Op::CloseForget => m.context.remembered = self.pop().extra,
            Op::OpenIndent => {
                let [characters, cells] = m.indent(at).ok_or(at)?.into();
                self.push(characters as usize, cells);
            }
            Op::CloseIndent => {
                let outer = self.pop();
                m.context.column = [outer.value, outer.extra].into();
            }
            Op::NativeText(callback) => return m.native_text(at, callback),
            Op::Refine { kind, wanted } => {
                return m.refine(self.pop().value as usize, at, kind.0, wanted.0);
            }
            Op::Edge { keep, bits } => {
                m.context.edge = if keep { m.context.edge | bits } else { bits }
            }
            _ => holds = false,
        }
        if holds { Ok(at) } else { Err(at) }
    }

    #[inline(never)]
    fn contest(&mut self, m: &mut Machine, first: Address, rivals: u16, at: usize) -> Outcome {
        let mut best = Match::none(at);
        for rival in 0..u32::from(rivals) {
            let outcome = self.run::<true, false>(m, Address(first.0 + rival), at);
            m.challenge(&mut best, at, outcome);
        }
        m.take_longest(best, at)
    }
}

#[inline(never)]
fn field(m: &mut Machine, set: &ByteSet, at: usize) -> usize {
    m.skip_field::<false>(at, set)
}

#[inline(never)]
fn node_run(m: &mut Machine, set: &ByteSet, tags: &[Tag], at: usize) -> usize {
    let end = set.skip::<false>(m.bytes(), at);
    if !tags.is_empty() {
        m.nest_each(tags, at, end);
    }
    end
}

/// The offset at which a note is due, as the stack holds it.
fn due(offset: usize) -> u32 {
    offset.try_into().unwrap_or(u32::MAX)
}

fn holds(test: &Test, m: &mut Machine, at: usize) -> bool {
    match *test {
        Test::EdgeLacks(bits) => m.context.edge & bits == 0,
        Test::Trivia(bits) => m.context.trivia & bits != 0,
        Test::NoTrivia(bits) => m.context.trivia & bits == 0,
        Test::Second(ref set) => {
            set.contains(m.byte(at + 1).map_or(Set::END_OF_BYTES, usize::from))
        }
        Test::Reusing(slot) => m.is_reusing(slot),
        Test::Precedes(ref set) => {
            m.byte_after_token().is_none_or(|byte| set.contains(byte.into()))
        }
        Test::SameColumn => m.at_same_column(at),
        Test::LineStart => m.starts_line(at),
        Test::Bof => at == m.origin(),
        // These have instructions of their own.
        Test::Next(_) | Test::Allows(_) => false,
    }
}
