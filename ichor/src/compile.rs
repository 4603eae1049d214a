//! Model to plan, and plan to either backend.

use crate::fast::{Backend, FastPlan};
use crate::model::Model;
use crate::vm::{LrVm, Vm};
use crate::{codegen, hints, lexer, lr, peg};
use ichor_ir::{Diagnostic, Limits};
use ichor_runtime::Parser;
use ichor_runtime::fast::FastPath;
use ichor_runtime::lexer::DfaId;
use ichor_runtime::plan::{Engine, Plan, Shared};
use indexmap::IndexMap;
use std::sync::Arc;

/// Whether to do more than the plain thing. Tests hold each optimisation to the plain result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Optimise {
    No,
    Yes,
}

/// A grammar that has passed every check.
pub(crate) struct Compiled {
    pub model: Model,
    pub plan: Arc<Plan>,
    /// The automaton in the plan for each regex that needed one of its own.
    pub regexes: IndexMap<lexer::Regex, DfaId>,
    pub optimise: Optimise,
}

impl Compiled {
    /// Builds the plan of a model that `analysis::check` has passed.
    pub fn new(
        model: Model,
        limits: &Limits,
        optimise: Optimise,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let lexer = lexer::build(&model, limits, optimise, diagnostics);
        let mut engine = match model.engine {
            Some(ichor_ir::Engine::Peg) => Engine::Peg(peg::build(&model, optimise, diagnostics)?),
            _ => Engine::Lr(lr::build(&model, limits, diagnostics)?),
        };
        if optimise == Optimise::No {
            crate::glr::remove_short_cuts(&mut engine);
        }
        let lexer::Lexer { automata, regexes } = lexer?;
        let (schema, vocabulary) = (model.schema.clone(), model.lexicon.vocabulary.clone());
        let (phrases, needs, root) = (hints::phrases(&model), hints::needs(&model), model.root);
        let plan = Plan { schema, vocabulary, automata, engine, phrases, needs, root };
        Some(Self { model, plan: Arc::new(plan), regexes, optimise })
    }

    /// The parser on the VM.
    pub fn parser(&self) -> Parser {
        let fast = self.fast_path().map(Shared::Counted);
        Parser::from_plan(Shared::Counted(Arc::clone(&self.plan)), fast)
    }

    /// The VM's fast path, if the grammar has one.
    pub fn fast_path(&self) -> Option<Arc<dyn FastPath>> {
        let vm =
            FastPlan::new(self, Backend::Vm).map(|fast| Vm::new(Arc::clone(&self.plan), &fast));
        let plan = Arc::clone(&self.plan);
        match plan.engine {
            Engine::Peg(_) => vm.map(|vm| Arc::new(vm) as _),
            Engine::Lr(_) => (vm.is_some() || self.drives_characters())
                .then(|| Arc::new(LrVm { plan, lexer: vm }) as _),
        }
    }

    /// Whether `lr` or `glr` has a fast path that needs no lexer.
    pub fn drives_characters(&self) -> bool {
        let is_lr = matches!(self.plan.engine, Engine::Lr(_));
        is_lr && self.optimise == Optimise::Yes && self.plan.vocabulary.scannerless
    }

    /// The parser as the source of a Rust module.
    pub fn rust(&self, with_views: bool) -> String {
        codegen::module(self, with_views)
    }
}
