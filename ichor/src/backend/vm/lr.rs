//! The fast path of `lr` and `glr` on the VM.

use super::Vm;
use super::run::Thread;
use ichor_runtime::internal::fast::{Entry, FastPath, Lexed, Machine, Outcome};
use ichor_runtime::internal::lr::{self, Tables};
use ichor_runtime::internal::plan::{Plan, Token};
use ichor_runtime::internal::{Pool, glr};
use std::sync::Arc;

/// The runtime's driver over a plan's tables.
pub(crate) struct LrVm {
    plan: Arc<Plan>,
    /// `None` for a grammar without a lexer.
    lexer: Option<Vm>,
    memory: Pool<lr::Memory>,
    forecast_memory: Pool<glr::ForecastMemory>,
}

impl LrVm {
    pub fn new(plan: Arc<Plan>, lexer: Option<Vm>) -> Self {
        Self { plan, lexer, memory: Pool::new(), forecast_memory: Pool::new() }
    }

    fn start<const BUILD: bool>(&self, m: &mut Machine, entry: Entry) -> Outcome {
        let tables = Tables::of(&self.plan);
        let Some(vm) = &self.lexer else {
            let next = |m: &mut Machine| m.next_character(tables);
            return lr::run_by_tables::<BUILD>(tables, &self.memory, m, entry, |_| None, next);
        };
        let (mut lexer, quick) = (Thread::new(vm, m), |mode| vm.quick_tokens(mode));
        if tables.are_forecast() {
            let memory = &self.forecast_memory;
            return glr::run_with_forecast::<BUILD>(
                tables,
                memory,
                m,
                entry,
                quick,
                #[inline(always)]
                |m| lexer.read_token(m),
            );
        }
        lr::run_by_tables::<BUILD>(
            tables,
            &self.memory,
            m,
            entry,
            quick,
            #[inline(always)]
            |m| lexer.read_token(m),
        )
    }
}

impl Thread<'_> {
    #[inline(always)]
    fn read_token(&mut self, m: &mut Machine) -> Token {
        let start = self.next_token_in_line::<false>(m);
        m.token(start)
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
