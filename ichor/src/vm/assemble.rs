//! Steps to bytecode.

use super::code::{Address, Code, ModeCode, Op};
use crate::fast::{FastPlan, Input, ProcedureId, RunLength, Set, Step, Test};
use crate::model::Level;
use ichor_ir::Count;
use ichor_runtime::plan::{NameId, Plan, TokenKind};
use indexmap::IndexMap;

const ALL_LEVELS: Level = Level(u16::MAX);
/// The processor guesses its way past a test, but must wait for the address that a switch looks up.
const MAX_TESTED_ARMS: usize = 2;

struct Assembler {
    code: Code,
    reads_bytes: bool,
    /// Whether the innermost node needs no empty children moved.
    solid: bool,
    /// The jumps that leave the innermost loop.
    breaks: Vec<Address>,
    calls: Vec<(Address, ProcedureId)>,
    rows: IndexMap<Set, u32>,
    runs: IndexMap<Set, u32>,
}

pub(super) fn assemble(fast: &FastPlan, plan: &Plan) -> Code {
    let code = Code { ops: vec![Op::Fail, Op::Halt], ..Code::default() };
    let (breaks, calls, rows, runs) = Default::default();
    let mut assembler =
        Assembler { code, reads_bytes: false, solid: false, breaks, calls, rows, runs };
    let mut addresses = vec![Address::FAIL; fast.procedures.len()];
    for &id in &fast.used {
        addresses[id.index()] = assembler.procedure(&fast.procedure(id).body, fast.reads_bytes(id));
    }
    for &(rule, procedure) in &fast.entries {
        let (start, end) = match fast.input {
            Input::Bytes { trivia } => {
                (trivia.map_or(Step::SUCCEED, Step::call), Set::bytes([Set::END_OF_BYTES]))
            }
            Input::Tokens => {
                (Step::SUCCEED, Set::of(plan.vocabulary.kinds.len(), [TokenKind::END.index()]))
            }
        };
        let whole = Step::sequence([start, Step::call(procedure), Step::next_in(end)]);
        let address = assembler.procedure(&whole, fast.reads_bytes(procedure));
        assembler.code.entries.insert(rule, address);
    }
    let Assembler { mut code, calls, .. } = assembler;
    for (site, procedure) in calls {
        if let Op::Call { target, .. } = &mut code.ops[site.index()] {
            *target = addresses[procedure.index()];
        }
    }
    code.applies = fast.lexing.applies;
    code.is_trivia = plan.vocabulary.kinds.iter().map(|kind| kind.trivia).collect();
    for mode in &fast.lexing.modes {
        let (blanks, quick, irregular) =
            (mode.blanks.byte_set(), mode.quick.clone(), mode.irregular.byte_set());
        code.modes.push(ModeCode {
            blanks,
            quick,
            irregular,
            entry: addresses[mode.procedure.index()],
        });
    }
    shorten_jumps(&mut code);
    code
}

/// Sends each jump straight to where it ends up, and joins calls and returns with their neighbours.
fn shorten_jumps(code: &mut Code) {
    let follow = |ops: &[Op], target: &mut Address| {
        if let Op::Jump(further) = ops[target.index()] {
            *target = further;
        }
    };
    for index in (0..code.ops.len()).rev() {
        let mut op = code.ops[index];
        if let Op::Jump(target) | Op::Commit(target) | Op::Next { otherwise: target, .. } = &mut op
        {
            follow(&code.ops, target);
        }
        code.ops[index] = match (op, code.ops.get(index + 1)) {
            (Op::Jump(target), _)
                if matches!(
                    code.ops[target.index()],
                    Op::Return { .. } | Op::CloseAndReturn { .. } | Op::Switch { .. }
                ) =>
            {
                code.ops[target.index()]
            }
            (Op::Drop, Some(&Op::Return { drop })) => Op::Return { drop: drop + 1 },
            (Op::Close { tag, solid }, Some(Op::Return { drop: 1 })) => {
                Op::CloseAndReturn { tag, solid }
            }
            (Op::Call { target, bound }, _) if matches!(code.ops[target.index()], Op::Open) => {
                Op::CallAndOpen { target: Address(target.0 + 1), bound }
            }
            _ => op,
        };
    }
    code.targets.iter_mut().for_each(|target| follow(&code.ops, target));
}

impl Assembler {
    fn procedure(&mut self, body: &Step, reads_bytes: bool) -> Address {
        let start = self.here();
        self.reads_bytes = reads_bytes;
        self.step(body);
        self.emit(Op::Return { drop: 0 });
        start
    }

    fn here(&self) -> Address {
        Address::new(self.code.ops.len())
    }

    fn emit(&mut self, op: Op) -> Address {
        self.code.ops.push(op);
        Address::new(self.code.ops.len() - 1)
    }

    /// Points the instructions at `sites` to the next one.
    fn land(&mut self, sites: impl IntoIterator<Item = Address>) {
        let here = self.here();
        for site in sites {
            if let Op::Jump(target)
            | Op::Try(target)
            | Op::Commit(target)
            | Op::Rewind(target)
            | Op::Next { otherwise: target, .. }
            | Op::Second { otherwise: target, .. }
            | Op::Allows { otherwise: target, .. }
            | Op::Test { otherwise: target, .. } = &mut self.code.ops[site.index()]
            {
                *target = here;
            }
        }
    }

    fn row(&mut self, set: &Set) -> u32 {
        let members = &mut self.code.members;
        *self.rows.entry(set.clone()).or_insert_with(|| {
            members.extend((0..set.size()).map(|member| set.contains(member)));
            (members.len() - set.size()) as u32
        })
    }

    fn run(&mut self, set: &Set) -> u32 {
        *self.runs.entry(set.clone()).or_insert_with(|| push(&mut self.code.runs, set.byte_set()))
    }

    fn run_after(&mut self, skip: u8, set: &Set, length: RunLength) -> Op {
        let run = self.run(set);
        if length == RunLength::Long { Op::LongRun { skip, run } } else { Op::Run { skip, run } }
    }

    fn test(&mut self, test: &Test) -> Op {
        let otherwise = Address::FAIL;
        match test {
            Test::Next(set) => Op::Next { row: self.row(set), otherwise },
            Test::Allows(level) => Op::Allows { level: *level, otherwise },
            _ => Op::Test { test: push(&mut self.code.tests, test.clone()), otherwise },
        }
    }

    /// Common neighbours become one instruction.
    fn steps(&mut self, mut steps: &[Step]) {
        loop {
            let (op, rest) = match steps {
                [] => return,
                [Step::Advance, Step::EndToken, Step::Run(set, _), rest @ ..] => {
                    (Op::LastByteAndRun(self.run(set)), rest)
                }
                [Step::Leaf(tag, body), Step::EndToken, Step::Run(set, _), rest @ ..] => {
                    self.after(Op::Open, body);
                    (Op::LeafAndRun(*tag, self.run(set)), rest)
                }
                [Step::Advance, Step::Run(set, length), rest @ ..] => {
                    (self.run_after(1, set, *length), rest)
                }
                [Step::Advance, Step::Advance, Step::Run(set, length), rest @ ..] => {
                    (self.run_after(2, set, *length), rest)
                }
                [Step::EndToken, Step::Run(set, _), rest @ ..] => {
                    (Op::EndTokenAndRun(self.run(set)), rest)
                }
                [Step::Test(Test::Next(set)), Step::Advance, rest @ ..] if self.reads_bytes => {
                    let byte = set.single().and_then(|byte| u8::try_from(byte).ok());
                    (byte.map_or_else(|| Op::OneOf { row: self.row(set) }, Op::Byte), rest)
                }
                [step, rest @ ..] => {
                    self.step(step);
                    steps = rest;
                    continue;
                }
            };
            self.emit(op);
            steps = rest;
        }
    }

    fn step(&mut self, step: &Step) {
        let op = match step {
            Step::Sequence(steps) => return self.steps(steps),
            Step::Attempt(alternatives) => return self.attempt(alternatives),
            Step::Switch(arms, otherwise) if arms.len() <= MAX_TESTED_ARMS => {
                return self.tests(arms, otherwise);
            }
            Step::Switch(arms, otherwise) => return self.switch(arms, otherwise),
            Step::Loop(count, body) => return self.repeat(*count, body),
            Step::Peek { wanted, body } => return self.peek(*wanted, body),
            Step::Contest(rivals) => return self.contest(rivals),
            Step::Test(test) => self.test(test),
            Step::Break => {
                self.breaks.push(self.here());
                Op::Jump(Address::FAIL)
            }
            Step::Call { procedure, bound, label } => {
                let site = self
                    .emit(Op::Call { target: Address::FAIL, bound: bound.unwrap_or(ALL_LEVELS) });
                self.calls.push((site, *procedure));
                return self.label(Op::LabelLast, *label);
            }
            Step::Node { solid, label, body } => {
                let outer = std::mem::replace(&mut self.solid, *solid);
                self.after(Op::Open, body);
                self.emit(Op::Drop);
                self.solid = outer;
                return self.label(Op::LabelLast, *label);
            }
            Step::Close { tag, first_label } => {
                self.label(Op::LabelFirst, *first_label);
                Op::Close { tag: *tag, solid: self.solid }
            }
            Step::Advance => Op::Advance,
            Step::Text(text) => Op::Text(push(&mut self.code.texts, text.clone())),
            Step::Wide(None) => Op::AnyWide,
            Step::Wide(Some(set)) => Op::Class(push(&mut self.code.classes, set.clone())),
            Step::Run(set, length) => self.run_after(0, set, *length),
            Step::Longest(dfa, state) => Op::Longest(*dfa, *state),
            Step::Recall(slot) => Op::Recall(*slot),
            Step::RegularToken(mode, state) => Op::RegularToken(*mode, *state),

            Step::Accept(winner) => Op::Accept(*winner),
            Step::EndToken => Op::EndToken,
            Step::TokenLeaf(tag) => Op::TokenLeaf(*tag),
            Step::Edge { keep, bits } => Op::Edge { keep: *keep, bits: *bits },
            Step::Progress(body) => return self.around(Op::Open, body, Op::Progress),
            Step::Slots(last, body) => {
                return self.around(Op::OpenSlots(*last), body, Op::CloseSlots);
            }
            Step::Remember(slot, body) => return self.around(Op::Open, body, Op::Remember(*slot)),
            Step::Leaf(tag, body) => return self.around(Op::Open, body, Op::Leaf(*tag)),
            Step::Adjacent(body) => return self.around(Op::OpenAdjacent, body, Op::CloseAdjacent),
            Step::Indent(body) => return self.around(Op::OpenIndent, body, Op::CloseIndent),
        };
        self.emit(op);
    }

    fn label(&mut self, op: fn(NameId) -> Op, label: NameId) {
        self.code.ops.extend((label != NameId::NONE).then(|| op(label)));
    }

    fn after(&mut self, open: Op, body: &Step) -> Address {
        let site = self.emit(open);
        self.step(body);
        site
    }

    fn around(&mut self, open: Op, body: &Step, close: Op) {
        self.after(open, body);
        self.emit(close);
    }

    fn attempt(&mut self, alternatives: &[Step]) {
        let Some((last, earlier)) = alternatives.split_last() else {
            return self.code.ops.push(Op::Fail);
        };
        let mut commits = Vec::new();
        for alternative in earlier {
            let (tests, rest) = alternative.split_tests();
            let mut misses = Vec::new();
            for test in tests {
                let op = self.test(test);
                misses.push(self.emit(op));
            }
            match rest {
                // Only the second byte can fail, as in the fraction of a number, so a look at it will do.
                [Step::Advance, Step::Test(Test::Next(set)), sure @ ..]
                    if self.reads_bytes
                        && sure
                            .iter()
                            .all(|step| matches!(step, Step::Advance | Step::Run(..))) =>
                {
                    let row = self.row(set);
                    misses.push(self.emit(Op::Second { row, otherwise: Address::FAIL }));
                    self.steps(&[&[Step::Advance], sure].concat());
                    commits.push(self.emit(Op::Jump(Address::FAIL)));
                }
                _ => {
                    misses.push(self.emit(Op::Try(Address::FAIL)));
                    self.steps(rest);
                    commits.push(self.emit(Op::Commit(Address::FAIL)));
                }
            }
            self.land(misses);
        }
        self.step(last);
        self.land(commits);
    }

    fn tests(&mut self, arms: &[(Set, Step)], otherwise: &Step) {
        let mut exits = Vec::new();
        for (index, (set, step)) in arms.iter().enumerate() {
            let row = self.row(set);
            let miss = self.after(Op::Next { row, otherwise: Address::FAIL }, step);
            if index + 1 == arms.len() && *otherwise == Step::Break {
                self.breaks.push(miss);
                return self.land(exits);
            }
            if index + 1 < arms.len() || *otherwise != Step::SUCCEED {
                exits.push(self.emit(Op::Jump(Address::FAIL)));
            }
            self.land([miss]);
        }
        self.step(otherwise);
        self.land(exits);
    }

    fn switch(&mut self, arms: &[(Set, Step)], otherwise: &Step) {
        let row = self.code.targets.len();
        self.code.targets.resize(row + arms[0].0.size(), Address::FAIL);
        self.emit(Op::Switch { row: row as u32 });
        let (mut exits, mut rest) = (Vec::new(), Set::all(arms[0].0.size()));
        for (set, step) in arms {
            let here = self.here();
            set.members().for_each(|member| self.code.targets[row + member] = here);
            rest = rest.without(set);
            self.step(step);
            exits.push(self.emit(Op::Jump(Address::FAIL)));
        }
        let here = self.here();
        rest.members().for_each(|member| self.code.targets[row + member] = here);
        self.step(otherwise);
        self.land(exits);
    }

    fn repeat(&mut self, count: Count, body: &Step) {
        let outer = std::mem::take(&mut self.breaks);
        let counts = count != Count::STAR;
        self.code.ops.extend(counts.then_some(Op::OpenCount));
        let next = self.here();
        self.step(body);
        self.emit(if counts {
            Op::Turn { max: count.max.unwrap_or(u32::MAX), next }
        } else {
            Op::Jump(next)
        });
        let breaks = std::mem::replace(&mut self.breaks, outer);
        self.land(breaks);
        self.code.ops.extend(counts.then_some(Op::CloseCount { min: count.min }));
    }

    fn peek(&mut self, wanted: bool, body: &Step) {
        let attempt = self.after(Op::Try(Address::FAIL), body);
        let rewind = self.emit(Op::Rewind(Address::FAIL));
        self.land([if wanted { rewind } else { attempt }]);
    }

    fn contest(&mut self, rivals: &[Step]) {
        self.emit(Op::Contest(rivals.len() as u16));
        let entries: Vec<_> = rivals.iter().map(|_| self.emit(Op::Jump(Address::FAIL))).collect();
        let exit = self.emit(Op::Jump(Address::FAIL));
        for (rival, entry) in rivals.iter().zip(entries) {
            self.land([entry]);
            self.procedure(rival, true);
        }
        self.land([exit]);
    }
}

fn push<T>(table: &mut Vec<T>, entry: T) -> u32 {
    table.push(entry);
    table.len() as u32 - 1
}
