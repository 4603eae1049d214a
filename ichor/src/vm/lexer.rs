//! The VM's lexer.

use super::Vm;
use super::run::Thread;
use crate::fast::Start;
use ichor_runtime::Options;
use ichor_runtime::fast::{Machine, Outcome, TokenSource};
use ichor_runtime::lexer::Dfa;
use ichor_runtime::plan::{ModeId, Token};

impl Thread<'_> {
    /// Lexes on from the current token to the next that is not trivia, and gives its start.
    #[inline]
    pub(super) fn next_token(&mut self, m: &mut Machine) -> usize {
        let (code, plan) = (&self.vm.code, &*self.vm.plan);
        m.context.trivia = 0;
        loop {
            let mode = m.context.mode;
            let own = &code.modes[mode.index()];
            let start = own.blanks.skip_short(m.bytes(), m.token_end());
            let outcome = match m.byte(start).map(|byte| own.starts[usize::from(byte)]) {
                Some(Start::Whole(winner)) => {
                    m.accept(winner.kind.0, winner.rank);
                    Ok(start + 1)
                }
                Some(Start::Word) => self.word(m, mode, start),
                Some(Start::Regular) => m
                    .regular_token(start, &plan.automata, mode, Dfa::START)
                    .and_then(|end| if end > start { Ok(end) } else { Err(end) }),
                Some(Start::Irregular) => self.run::<true, false>(m, own.entry, start),
                None => Err(start),
            };
            m.set_token(start, outcome);
            if code.applies {
                m.apply_token(plan, start);
            }
            if !code.is_trivia[usize::from(m.kind())] {
                return start;
            }
        }
    }

    #[inline(always)]
    pub(super) fn word(&self, m: &mut Machine, mode: ModeId, at: usize) -> Outcome {
        let words = self.vm.code.modes[mode.index()].words.as_ref().ok_or(at)?;
        m.word(at, &self.vm.plan.automata, mode, words)
    }
}

/// The VM's lexer by itself, for a parser that is driven by tables.
pub(crate) struct VmLexer<'v, 's> {
    thread: Thread<'v>,
    machine: Machine<'s>,
}

impl Vm {
    /// A lexer of `source`. The grammar must not be one whose rules read bytes.
    pub fn lexer<'s>(&self, source: &'s str, options: &Options) -> VmLexer<'_, 's> {
        VmLexer {
            thread: Thread::new(self, options),
            machine: Machine::new(&self.plan, source, options),
        }
    }
}

impl TokenSource for VmLexer<'_, '_> {
    #[inline]
    fn next_token(&mut self) -> Token {
        let start = self.thread.next_token(&mut self.machine);
        self.machine.token(start)
    }
}
