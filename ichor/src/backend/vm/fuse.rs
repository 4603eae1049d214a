//! Makes one instruction of steps that often stand together.

use super::assemble::Assembler;
use super::code::{Address, Op};
use crate::fast::{RunLength, Set, Step, Test};

impl Assembler<'_> {
    /// Emits some first steps as one, if it can, and gives the rest.
    pub(super) fn fuse<'s>(&mut self, steps: &'s [Step]) -> Option<&'s [Step]> {
        use Step::{Advance, EndToken, Run};
        let (op, rest) = match steps {
            [Step::Test(Test::Next(set)), rest @ ..] => self.test_and(set, rest),
            [Step::Leaf(tag, body), EndToken, Run(blanks, _), rest @ ..]
                if self.are_blanks(blanks) =>
            {
                self.after(Op::Begin, body);

                (Op::LeafAndBlanks(*tag), rest)
            }
            [EndToken, Run(blanks, _), Step::CloseFlat { tag, leaf: Some(leaf) }, rest @ ..]
                if self.are_blanks(blanks) =>
            {
                (Op::EndLeafInNode { tag: *tag, leaf: *leaf, next: Address::FAIL }, rest)
            }
            [EndToken, Run(blanks, _), rest @ ..] if self.are_blanks(blanks) => {
                (Op::EndTokenAndBlanks { skip: 0 }, rest)
            }
            [Advance, EndToken, Run(blanks, _), rest @ ..] if self.are_blanks(blanks) => {
                (Op::EndTokenAndBlanks { skip: 1 }, rest)
            }
            [Advance, Run(set, length), rest @ ..] => (self.run_after(1, set, *length), rest),
            _ => return None,
        };
        self.emit(op);
        Some(rest)
    }

    /// Emits `arm` behind a test for `set`. The first instruction's exit is where that misses.
    pub(super) fn guarded(&mut self, set: &Set, arm: &Step, otherwise: &Step) {
        use Step::{Advance, Run};
        // An option that only its second byte can fail, such as a number's fraction, needs no attempt.
        if let Step::Attempt(alternatives) = arm
            && let [option, nothing] = &alternatives[..]
            && let [Advance, Step::Test(Test::Next(second)), Advance, Run(run, _)] = option.items()
            && let Some(byte) = self.only_byte(set)
            && [nothing, otherwise] == [&Step::SUCCEED; 2]
        {
            let (row, run) = (self.row(second), self.run(run));
            self.emit(Op::ByteAndRun { byte, row, run, otherwise: Address::FAIL });
            return;
        }
        let (op, rest) = self.test_and(set, arm.items());
        self.emit(op);
        self.steps(rest);
    }

    /// A test for `set` with what of `steps` it can do too, and the rest.
    fn test_and<'s>(&mut self, set: &Set, steps: &'s [Step]) -> (Op, &'s [Step]) {
        use Step::{Advance, EndToken, Run};
        let otherwise = Address::FAIL;
        match (steps, self.only_byte(set)) {
            ([Advance, EndToken, Run(blanks, _), rest @ ..], Some(byte))
                if self.are_blanks(blanks) =>
            {
                (Op::Punctuation { byte, otherwise, next: Address::FAIL }, rest)
            }
            ([Advance, Run(run, RunLength::Short | RunLength::Medium), rest @ ..], _) => {
                (Op::TakeAndRun { row: self.row(set), run: self.run(run), otherwise }, rest)
            }
            ([Advance, rest @ ..], Some(byte)) => (Op::Byte { byte, otherwise }, rest),
            ([Advance, rest @ ..], None) => (Op::Take { row: self.row(set), otherwise }, rest),
            _ => (Op::Next { row: self.row(set), otherwise }, steps),
        }
    }

    fn only_byte(&self, set: &Set) -> Option<u8> {
        set.single().filter(|_| self.reads_bytes)?.try_into().ok()
    }

    /// Whether a run after the end of a token is that of `Code::blanks`. The first one decides.
    fn are_blanks(&mut self, run: &Set) -> bool {
        self.blanks.get_or_insert_with(|| run.clone()) == run
    }

    pub(super) fn run_after(&mut self, skip: u8, set: &Set, length: RunLength) -> Op {
        let run = self.run(set);
        match length {
            RunLength::Short | RunLength::Medium => Op::Run { skip, run },
            RunLength::Long => Op::LongRun { skip, run },
            RunLength::Field => Op::Field { skip, run },
        }
    }

    pub(super) fn run_past(&mut self, set: &Set, last: u8) {
        let run = self.run(set);
        let site = self.emit(Op::RunPast { run, last, exit: Address::FAIL });
        self.breaks.push(site);
    }
}
