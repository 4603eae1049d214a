//! The VM's lexer.

use super::Vm;
use super::code::ModeCode;
use super::run::Thread;
use ichor_runtime::internal::fast::{Machine, QuickTokens};
use ichor_runtime::internal::lexer::{Dfa, Winner};
use ichor_runtime::internal::plan::ModeId;

/// The tables of the mode that a thread has lexed in last.
#[derive(Clone, Copy)]
pub(super) struct Mode<'v> {
    id: ModeId,
    code: &'v ModeCode,
    dfa: &'v Dfa,
    winners: &'v [Winner],
}

impl Vm {
    /// The table of the commonest tokens of `mode`.
    #[inline(always)]
    pub(super) fn quick_tokens(&self, mode: ModeId) -> Option<&QuickTokens> {
        self.code.modes.get(mode.index()).map(|mode| &mode.quick)
    }
}

impl<'v> Thread<'v> {
    #[inline(always)]
    fn mode(&mut self, id: ModeId) -> Mode<'v> {
        match self.mode {
            Some(mode) if mode.id == id => mode,
            _ => {
                let (code, automata) = (&self.vm.code.modes[id.index()], &self.vm.plan.automata);
                let table = &automata.modes[id.index()];
                *self.mode.insert(Mode {
                    id,
                    code,
                    dfa: automata.dfa(table.regular),
                    winners: &table.winners,
                })
            }
        }
    }

    /// Lexes on from the current token to the next, which is trivia only if `TRIVIA`, and gives its start.
    #[inline(never)]
    pub(super) fn next_token<const TRIVIA: bool>(&mut self, m: &mut Machine) -> usize {
        self.next_token_in_line::<TRIVIA>(m)
    }

    /// [`Self::next_token`] for a loop that does little else.
    #[inline(always)]
    pub(super) fn next_token_in_line<const TRIVIA: bool>(&mut self, m: &mut Machine) -> usize {
        let code = &self.vm.code;
        if m.has_given_tokens() {
            return m.next_given_token();
        }
        m.context.trivia = 0;
        loop {
            let Mode { id, code: own, dfa, winners } = self.mode(m.context.mode);
            let start =
                if TRIVIA { m.token_end() } else { m.skip_blanks(m.token_end(), &own.blanks) };
            if !m.quick_token::<false>(start, &own.quick) {
                match m.byte(start) {
                    Some(byte) if !own.irregular.contains(byte) => {
                        m.next_regular_token(start, dfa, winners)
                    }
                    _ => self.irregular_token(m, id, start),
                }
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

    #[inline(never)]
    fn irregular_token(&mut self, m: &mut Machine, mode: ModeId, start: usize) {
        let outcome = self.run::<true, false>(m, self.vm.code.modes[mode.index()].entry, start);
        m.set_token(start, outcome);
    }
}
