//! The fast path of `lr` and `glr` on the VM.

use super::Vm;
use ichor_runtime::Options;
use ichor_runtime::internal::fast::{FastPath, Machine, TreeBuilder};
use ichor_runtime::internal::lr::{self, Characters, Stack};
use ichor_runtime::internal::plan::{Engine, Plan, RuleId, Token};
use std::sync::Arc;

/// The runtime's driver over a plan's tables.
pub(crate) struct LrVm {
    pub plan: Arc<Plan>,
    /// `None` for a grammar without a lexer.
    pub lexer: Option<Vm>,
}

impl LrVm {
    fn run<const BUILD: bool>(
        &self,
        source: &str,
        rule: RuleId,
        options: &Options,
        tree: &mut TreeBuilder,
    ) -> Option<()> {
        let Engine::Lr(tables) = &self.plan.engine else { return None };
        let stack = Stack::<BUILD>::new(source, options, 1, tree)?;
        match &self.lexer {
            Some(vm) => lr::run(tables, vm.lexer(source, options), rule, stack),
            None => lr::run(tables, Characters::new(tables, source), rule, stack),
        }
    }
}

impl FastPath for LrVm {
    fn parse(&self, source: &str, rule: RuleId, options: &Options, tree: &mut TreeBuilder) -> bool {
        self.run::<true>(source, rule, options, tree).is_some()
    }

    fn recognize(&self, source: &str, rule: RuleId, options: &Options) -> bool {
        self.run::<false>(source, rule, options, &mut TreeBuilder::default()).is_some()
    }

    fn lex(
        &self,
        m: &mut Machine,
        options: &Options,
        keeps_trivia: bool,
        batch: &mut [Token],
    ) -> usize {
        self.lexer.as_ref().map_or(0, |vm| vm.lex(m, options, keeps_trivia, batch))
    }
}
