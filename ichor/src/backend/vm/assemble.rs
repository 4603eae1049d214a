//! Steps to bytecode.

use super::code::{Address, Code, ModeCode, Op, TokenRole};
use crate::fast::{FastPlan, Input, ProcedureId, Set, Step, Test};
use crate::front::model::Level;
use ichor_ir::{Count, SharedSort};
use ichor_runtime::internal::plan::{NameId, Plan};
use indexmap::IndexMap;

const ALL_LEVELS: Level = Level(u16::MAX);
/// The processor guesses its way past a test, but must wait for the address that a switch looks up.
const MAX_TESTED_ARMS: usize = 2;
/// A table with this many look-aheads for each arm is not worth its memory.
const SPARSE_SWITCH: usize = 256;

pub(super) struct Assembler<'f> {
    fast: &'f FastPlan,
    pub code: Code,
    pub reads_bytes: bool,
    /// Whether the innermost node needs no empty children moved.
    solid: bool,
    /// The jumps that leave the innermost loop.
    pub breaks: Vec<Address>,
    pub blanks: Option<Set>,
    calls: Vec<(Address, ProcedureId)>,
    rows: IndexMap<Set, u32>,
    runs: IndexMap<Set, u32>,
}

pub(super) fn assemble(fast: &FastPlan, plan: &Plan) -> Code {
    let code = Code { ops: vec![Op::Fail, Op::Halt], ..Code::default() };
    let (breaks, blanks, calls, rows, runs) = Default::default();
    let mut assembler = Assembler {
        fast,
        code,
        reads_bytes: false,
        solid: false,
        breaks,
        blanks,
        calls,
        rows,
        runs,
    };
    let mut addresses = vec![Address::FAIL; fast.procedures.len()];
    for &id in &fast.used {
        let procedure = fast.procedure(id);
        addresses[id.index()] =
            assembler.procedure(&procedure.body, procedure.slot, fast.reads_bytes(id));
    }
    let Assembler { mut code, calls, blanks, .. } = assembler;
    code.blanks = blanks.as_ref().map(Set::byte_set).unwrap_or_default();
    for (site, procedure) in calls {
        if let Op::Call { target, .. } = &mut code.ops[site.index()] {
            *target = addresses[procedure.index()];
        }
    }
    let address = |procedure: &ProcedureId| addresses[procedure.index()];
    code.rules =
        fast.entries.rules.iter().map(|(rule, procedure)| (*rule, address(procedure))).collect();
    code.turns = fast.entries.turns.iter().map(address).collect();
    if let Input::Bytes { trivia } = &fast.input {
        code.trivia = trivia.as_ref().map(address);
    }
    let kinds = plan.vocabulary.kinds.iter().zip(&fast.lexing.applies);
    code.roles =
        kinds.map(|(info, &applies)| TokenRole { applies, is_trivia: info.trivia }).collect();
    code.keeps_previous = fast.lexing.keeps_previous;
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
    super::jumps::shorten(&mut code);
    code
}

impl Assembler<'_> {
    fn procedure(&mut self, body: &Step, slot: Option<u8>, reads_bytes: bool) -> Address {
        let start = self.here();
        self.reads_bytes = reads_bytes;
        match slot {
            Some(slot) => self.around(Op::Reuse { slot }, body, Op::Keep { slot }),
            None => self.step(body),
        }
        self.emit(Op::Return { drop: 0 });
        start
    }

    pub(super) fn here(&self) -> Address {
        Address::new(self.code.ops.len())
    }

    pub(super) fn emit(&mut self, op: Op) -> Address {
        self.code.ops.push(op);
        Address::new(self.code.ops.len() - 1)
    }

    /// Points the instructions at `sites` to the next one.
    fn land(&mut self, sites: impl IntoIterator<Item = Address>) {
        let here = self.here();
        for site in sites {
            if let Some(exit) = self.code.ops[site.index()].exit() {
                *exit = here;
            }
        }
    }

    pub(super) fn row(&mut self, set: &Set) -> u32 {
        let (members, size) = (&mut self.code.members, set.size());
        // Thousands of keywords each have a set of their own. Those are windows on one longer row.
        let (shared, shift) = match set.single().filter(|_| size > Set::BYTES) {
            Some(member) => (Set::of(2 * size, [size]), size - member),
            None => (set.clone(), 0),
        };
        let start = self.rows.entry(shared).or_insert_with_key(|shared| {
            let start = members.len();
            members.resize(start + shared.size(), false);
            shared.members().for_each(|member| members[start + member] = true);
            start as u32
        });
        *start + shift as u32
    }

    pub(super) fn run(&mut self, set: &Set) -> u32 {
        *self.runs.entry(set.clone()).or_insert_with(|| push(&mut self.code.runs, set.byte_set()))
    }

    fn test(&mut self, test: &Test) -> Op {
        let otherwise = Address::FAIL;
        match test {
            Test::Next(set) => Op::Next { row: self.row(set), otherwise },
            Test::Allows(level) => Op::Allows { level: *level, otherwise },
            _ => Op::Test { test: push(&mut self.code.tests, test.clone()), otherwise },
        }
    }

    pub(super) fn steps(&mut self, mut steps: &[Step]) {
        while let [first, rest @ ..] = steps {
            steps = self.fuse(steps).unwrap_or_else(|| {
                self.step(first);
                rest
            });
        }
    }

    pub(super) fn step(&mut self, step: &Step) {
        let op = match step {
            Step::Sequence(steps) => return self.steps(steps),
            Step::Attempt(alternatives) => return self.attempt(alternatives),
            Step::Switch(arms, otherwise)
                if arms.len() <= MAX_TESTED_ARMS.max(arms[0].0.size() / SPARSE_SWITCH) =>
            {
                return self.tests(arms, otherwise);
            }
            Step::Switch(arms, otherwise) => return self.switch(arms, otherwise),
            Step::If(test, steps) => return self.either(test, steps),
            Step::Loop(count, body) => return self.repeat(*count, body),
            Step::Peek { wanted, body } => return self.peek(*wanted, body),
            Step::Contest(rivals) => return self.contest(rivals),
            Step::Test(test) => self.test(test),
            Step::Break => {
                self.breaks.push(self.here());
                Op::Jump(Address::FAIL)
            }
            Step::Call { procedure, label, .. } if self.is_copied(*procedure) => {
                self.step(&self.fast.procedure(*procedure).body);
                return self.label(Op::LabelLast, *label);
            }
            Step::Call { procedure, bound, label } => {
                let site = self
                    .emit(Op::Call { target: Address::FAIL, bound: bound.unwrap_or(ALL_LEVELS) });
                self.calls.push((site, *procedure));
                return self.label(Op::LabelLast, *label);
            }
            Step::Node { solid, label, body } => {
                let outer = std::mem::replace(&mut self.solid, *solid);
                if body.any(&mut |step| matches!(step, Step::Close { .. })) {
                    self.around(Op::Open, body, Op::Drop);
                } else {
                    self.after(Op::Begin, body);
                }
                self.solid = outer;
                return self.label(Op::LabelLast, *label);
            }
            Step::Close { tag, first_label } => {
                self.label(Op::LabelFirst, *first_label);
                Op::Close { tag: *tag, solid: self.solid }
            }
            Step::CloseFlat { tag, leaf } => Op::CloseFlat { tag: *tag, leaf: *leaf },
            Step::EndTurn(list) => Op::EndTurn { list: *list, next: Address::FAIL },
            Step::Native(callback, label) => Op::Native(*callback, *label),
            Step::NativeText(callback) => Op::NativeText(*callback),
            Step::Advance => Op::Advance,
            Step::Text(text) => Op::Text(push(&mut self.code.texts, text.clone())),
            Step::Wide(None) => Op::AnyWide,
            Step::Wide(Some(set)) => Op::Class(push(&mut self.code.classes, set.clone())),
            Step::Run(set, length) => self.run_after(0, set, *length),
            Step::NodeRun { bytes, tags, without_tree } => Op::NodeRun {
                run: self.run(bytes),
                nest: push(&mut self.code.nests, tags.clone()),
                without_tree: self.run(without_tree),
            },
            &Step::Refine { kind, wanted, ref body } => {
                return self.around(Op::PushOffset, body, Op::Refine { kind, wanted });
            }
            Step::RunPast(set, last) => return self.run_past(set, *last),
            Step::Longest(dfa, state) => Op::Longest(*dfa, *state),
            Step::Inherited(slot) => Op::Inherited(*slot),
            Step::Contextual(index) => Op::Contextual(*index),
            Step::Remembered(label) => Op::Remembered(*label),
            Step::RememberAs(label, body) => {
                return self.around(Op::PushOffset, body, Op::RememberAs(*label));
            }
            Step::Forget(body) => return self.around(Op::OpenForget, body, Op::CloseForget),
            Step::Recall(slot) => Op::Recall(*slot),
            Step::RegularToken(mode, state) => Op::RegularToken(*mode, *state),

            Step::Accept(winner) => Op::Accept(*winner),
            Step::EndToken => Op::EndToken,
            Step::TokenLeaf(tag) => Op::TokenLeaf(*tag),
            Step::Edge { keep, bits } => Op::Edge { keep: *keep, bits: *bits },
            Step::Progress(body) => return self.around(Op::PushOffset, body, Op::Progress),
            Step::Slots(last, body) => {
                return self.around(Op::OpenSlots(*last), body, Op::CloseSlots);
            }
            Step::Remember(slot, body) => {
                return self.around(Op::PushOffset, body, Op::Remember(*slot));
            }
            Step::Leaf(tag, body) => return self.around(Op::Begin, body, Op::Leaf(*tag)),
            Step::Adjacent(body) => return self.around(Op::OpenAdjacent, body, Op::CloseAdjacent),
            Step::Indent(body) => return self.around(Op::OpenIndent, body, Op::CloseIndent),
        };
        self.emit(op);
    }

    fn is_copied(&self, procedure: ProcedureId) -> bool {
        let procedure = self.fast.procedure(procedure);
        procedure.inlined && !procedure.takes_bound
    }

    fn label(&mut self, op: fn(NameId) -> Op, label: NameId) {
        self.code.ops.extend((label != NameId::NONE).then(|| op(label)));
    }

    pub(super) fn after(&mut self, open: Op, body: &Step) -> Address {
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
            misses.push(self.emit(Op::Try(Address::FAIL)));
            self.steps(rest);
            commits.push(self.emit(Op::Commit(Address::FAIL)));
            self.land(misses);
        }
        self.step(last);
        self.land(commits);
    }

    fn either(&mut self, test: &Test, [then, otherwise]: &[Step; 2]) {
        let test = self.test(test);
        let miss = self.after(test, then);
        let exit = self.emit(Op::Jump(Address::FAIL));
        self.land([miss]);
        self.step(otherwise);
        self.land([exit]);
    }

    fn tests(&mut self, arms: &[(Set, Step)], otherwise: &Step) {
        let (mut exits, mut arms) = (Vec::new(), Vec::from_iter(arms));
        // The wider set is the likelier.
        arms.shared_sort_by_key(|(set, _)| std::cmp::Reverse(set.count()));
        for (index, (set, step)) in arms.iter().enumerate() {
            let miss = self.here();
            self.guarded(set, step, otherwise);
            if index + 1 == arms.len() && [Step::Break, Step::FAIL].contains(otherwise) {
                self.breaks.extend((*otherwise == Step::Break).then_some(miss));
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
        let has_entry = counts || body.ends_turn();
        self.code.ops.extend(has_entry.then_some(Op::OpenCount));
        let next = self.here();
        self.step(body);
        self.emit(if counts {
            Op::Turn { max: count.max.unwrap_or(u32::MAX), next }
        } else {
            Op::Jump(next)
        });
        let breaks = std::mem::replace(&mut self.breaks, outer);
        self.land(breaks);
        self.code.ops.extend(has_entry.then_some(if counts {
            Op::CloseCount { min: count.min }
        } else {
            Op::Drop
        }));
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
            self.procedure(rival, None, true);
        }
        self.land([exit]);
    }
}

fn push<T>(table: &mut Vec<T>, entry: T) -> u32 {
    table.push(entry);
    table.len() as u32 - 1
}
