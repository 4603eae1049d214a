//! The two ways to run a plan. Neither decides anything about a grammar's meaning.

pub(crate) mod rust;
pub(crate) mod vm;

use crate::fast::{Backend, FastPlan};
use crate::tables::{Compiled, Optimise};
use ichor_runtime::internal::fast::FastPath;
use ichor_runtime::internal::plan::{Engine, Shared};
use ichor_runtime::{Parser, internal};
use std::sync::Arc;
use vm::{LrVm, Vm};

impl Compiled {
    /// The parser on the VM.
    pub fn parser(&self) -> Parser {
        let fast = self.fast_path().map(Shared::Counted);
        self.parser_with(fast)
    }

    /// The parser with any fast path, or none.
    pub fn parser_with(&self, fast: Option<Shared<dyn FastPath>>) -> Parser {
        let engine: &dyn internal::Engine = match &self.plan.engine {
            Engine::Peg(_) => &internal::peg::Peg,
            Engine::Lr(tables) if tables.has_conflicts => &internal::glr::Glr,
            Engine::Lr(_) => &internal::lr::Lr,
        };
        internal::parser(Shared::Counted(Arc::clone(&self.plan)), engine, fast)
    }

    /// The VM's fast path, if the grammar has one.
    pub fn fast_path(&self) -> Option<Arc<dyn FastPath>> {
        let fast = FastPlan::new(self, Backend::Vm);
        let has_rules = fast.as_ref().is_some_and(|fast| !fast.entries.rules.is_empty());
        let vm = fast.map(|fast| Vm::new(Arc::clone(&self.plan), &fast));
        let plan = Arc::clone(&self.plan);
        match plan.engine {
            Engine::Lr(_) if !has_rules => (vm.is_some() || self.drives_characters())
                .then(|| Arc::new(LrVm::new(plan, vm)) as _),
            _ => vm.map(|vm| Arc::new(vm) as _),
        }
    }

    /// Whether it has tables that only `glr` can run.
    pub fn has_conflicts(&self) -> bool {
        matches!(&self.plan.engine, Engine::Lr(tables) if tables.has_conflicts)
    }

    /// Whether `lr` or `glr` has a fast path that needs no lexer.
    pub fn drives_characters(&self) -> bool {
        let is_lr = matches!(self.plan.engine, Engine::Lr(_));
        is_lr && self.optimise == Optimise::Yes && self.plan.vocabulary.scannerless
    }

    /// The parser as the source of a Rust module.
    pub fn rust(&self, with_views: bool) -> String {
        rust::module(self, with_views)
    }
}
