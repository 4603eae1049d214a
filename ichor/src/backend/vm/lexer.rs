//! The VM's lexer.

use super::run::Thread;
use ichor_runtime::internal::fast::Machine;
use ichor_runtime::internal::lexer::Dfa;

impl Thread<'_> {
    /// Lexes on from the current token to the next, which is trivia only if `TRIVIA`, and gives its start.
    #[inline]
    pub(super) fn next_token<const TRIVIA: bool>(&mut self, m: &mut Machine) -> usize {
        let (code, plan) = (&self.vm.code, &*self.vm.plan);
        if m.has_given_tokens() {
            return m.next_given_token();
        }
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
            let mut role = code.roles[usize::from(m.kind())];
            if role.applies {
                m.apply_token(start);
                role = code.roles[usize::from(m.kind())];
            }
            if TRIVIA || !role.is_trivia {
                if code.keeps_previous {
                    m.keep_as_previous(start);
                }
                return start;
            }
        }
    }
}
