//! The VM: the fast path as bytecode, for grammars that are loaded at run time.

mod assemble;
mod code;
mod fuse;
mod jumps;
mod lexer;
mod lr;
mod run;

pub(crate) use lr::LrVm;

use crate::fast::{FastPlan, Input};
use code::Code;
use ichor_runtime::Options;
use ichor_runtime::internal::fast::{FastPath, Machine, TreeBuilder};
use ichor_runtime::internal::plan::{Plan, RuleId, Token};
use run::Thread;
use std::sync::Arc;

/// A fast plan, assembled.
pub(crate) struct Vm {
    plan: Arc<Plan>,
    code: Code,
    reads_bytes: bool,
}

impl Vm {
    pub fn new(plan: Arc<Plan>, fast: &FastPlan) -> Self {
        let code = assemble::assemble(fast, &plan);
        Self { plan, code, reads_bytes: matches!(fast.input, Input::Bytes { .. }) }
    }

    fn run<const BUILD: bool>(
        &self,
        source: &str,
        rule: RuleId,
        options: &Options,
        tree: &mut TreeBuilder,
    ) -> bool {
        let Some(&entry) = self.code.entries.get(&rule) else { return false };
        let mut thread = Thread::new(self, options);
        Machine::new(&self.plan, source, options).run(tree, |machine| {
            if self.reads_bytes {
                thread.run::<true, BUILD>(machine, entry, machine.origin())
            } else {
                thread.run::<false, BUILD>(machine, entry, machine.origin())
            }
        })
    }
}

impl FastPath for Vm {
    fn parse(&self, source: &str, rule: RuleId, options: &Options, tree: &mut TreeBuilder) -> bool {
        self.run::<true>(source, rule, options, tree)
    }

    fn recognize(&self, source: &str, rule: RuleId, options: &Options) -> bool {
        self.run::<false>(source, rule, options, &mut TreeBuilder::default())
    }

    fn lex(
        &self,
        m: &mut Machine,
        options: &Options,
        keeps_trivia: bool,
        batch: &mut [Token],
    ) -> usize {
        self.fill(m, options, keeps_trivia, batch)
    }
}
