//! The VM's lexer.

use super::Vm;
use super::run::Thread;

use ichor_runtime::Options;
use ichor_runtime::internal::fast::{Machine, TokenSource};
use ichor_runtime::internal::lexer::Dfa;
use ichor_runtime::internal::plan::{Token, TokenKind};

impl Thread<'_> {
    /// Lexes on from the current token to the next, which is trivia only if `TRIVIA`, and gives its start.
    #[inline]
    pub(super) fn next_token<const TRIVIA: bool>(&mut self, m: &mut Machine) -> usize {
        let (code, plan) = (&self.vm.code, &*self.vm.plan);
        m.context.trivia = 0;
        loop {
            let mode = m.context.mode;
            let own = &code.modes[mode.index()];
            let start =
                if TRIVIA { m.token_end() } else { m.skip_blanks(m.token_end(), &own.blanks) };
            if !m.quick_token(start, &own.quick) {
                let outcome = match m.byte(start) {
                    Some(byte) if own.irregular.contains(byte) => {
                        self.run::<true, false>(m, own.entry, start)
                    }
                    _ => m
                        .regular_token(start, &plan.automata, mode, Dfa::START)
                        .and_then(|end| if end > start { Ok(end) } else { Err(end) }),
                };
                m.set_token(start, outcome);
            }
            if code.applies {
                m.apply_token(plan, start);
            }
            if TRIVIA || !code.is_trivia[usize::from(m.kind())] {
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
    /// See `FastPath::lex`.
    pub fn fill(
        &self,
        m: &mut Machine,
        options: &Options,
        keeps_trivia: bool,
        batch: &mut [Token],
    ) -> usize {
        let mut thread = Thread::new(self, options);
        let is_error = |kind| self.plan.vocabulary.kind(TokenKind(kind)).error.is_some();
        m.fill(batch, is_error, |m| {
            if keeps_trivia { thread.next_token::<true>(m) } else { thread.next_token::<false>(m) }
        })
    }

    /// A lexer of `source`.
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
        let start = self.thread.next_token::<false>(&mut self.machine);
        self.machine.token(start)
    }
}
