//! The VM's lexer.

use super::Vm;
use super::run::Thread;
use ichor_runtime::Options;
use ichor_runtime::fast::{Machine, TokenSource};
use ichor_runtime::plan::Token;

impl Thread<'_> {
    /// Lexes on from the current token to the next that is not trivia, and gives its start.
    #[inline]
    pub(super) fn next_token(&mut self, m: &mut Machine) -> usize {
        let (code, plan) = (&self.vm.code, &*self.vm.plan);
        m.context.trivia = 0;
        loop {
            let mode = m.context.mode.index();
            let (own, table) = (&code.modes[mode], &plan.automata.modes[mode]);
            let start = own.blanks.skip_short(m.bytes(), m.token_end());
            let outcome = match m.byte(start) {
                Some(byte) if own.irregular.contains(byte) => {
                    self.run::<true, false>(m, own.entry, start)
                }
                _ => m.regular_token(start, &plan.automata, table),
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
