//! The fast path of `lr` and `glr` on the VM.

use super::Vm;
use super::run::Thread;
use ichor_runtime::internal::fast::{Entry, FastPath, Lexed, Machine, Outcome};
use ichor_runtime::internal::glr;
use ichor_runtime::internal::lr::{self, Tables};
use ichor_runtime::internal::plan::Plan;
use std::sync::Arc;

/// The runtime's driver over a plan's tables.
pub(crate) struct LrVm {
    pub plan: Arc<Plan>,
    /// `None` for a grammar without a lexer.
    pub lexer: Option<Vm>,
}

impl LrVm {
    fn start<const BUILD: bool>(&self, m: &mut Machine, entry: Entry) -> Outcome {
        let tables = Tables::of(&self.plan);
        let mut lexer = self.lexer.as_ref().map(|vm| Thread::new(vm, m));
        if let Some(lexer) = lexer.as_mut().filter(|_| tables.are_forecast()) {
            return glr::run_with_forecast::<BUILD>(tables, m, entry, |m| {
                let start = lexer.next_token::<false>(m);
                m.token(start)
            });
        }
        lr::run::<BUILD>(tables, m, entry, 1, |m, stack, state| match &mut lexer {
            Some(lexer) => lr::drive_by_tables(tables, m, stack, state, |m| {
                let start = lexer.next_token::<false>(m);
                m.token(start)
            }),
            None => lr::drive_by_tables(tables, m, stack, state, |m| m.next_character(tables)),
        })
    }
}

impl FastPath for LrVm {
    fn run(&self, m: &mut Machine, entry: Entry, builds: bool) -> Outcome {
        if builds { self.start::<true>(m, entry) } else { self.start::<false>(m, entry) }
    }

    fn lex(&self, m: &mut Machine, keeps_trivia: bool, batch: &mut [Lexed]) -> usize {
        self.lexer.as_ref().map_or(0, |vm| vm.lex(m, keeps_trivia, batch))
    }
}
