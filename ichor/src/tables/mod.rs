//! From the model to the plan: the tables that the runtime's lexer and engines read.

pub(crate) mod glr;
pub(crate) mod hints;
pub(crate) mod lexer;
pub(crate) mod lr;
pub(crate) mod peg;
mod warnings;

use crate::front::model::Model;
use ichor_ir::{Diagnostic, Limits};
use ichor_runtime::internal::lexer::DfaId;
use ichor_runtime::internal::plan::{Engine, Plan};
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
            _ => Engine::Lr(lr::build(&model, limits, optimise, diagnostics)?),
        };
        if optimise == Optimise::No {
            glr::remove_short_cuts(&mut engine);
        }
        let lexer::Lexer { automata, regexes } = lexer?;
        let (schema, vocabulary) = (model.schema.clone(), model.lexicon.vocabulary.clone());
        let (phrases, needs, root) = (hints::phrases(&model), hints::needs(&model), model.root);
        let nonassoc = hints::nonassoc(&model);
        let plan = Plan { schema, vocabulary, automata, engine, phrases, needs, nonassoc, root };
        warnings::check(&model, &plan, diagnostics);
        Some(Self { model, plan: Arc::new(plan), regexes, optimise })
    }
}
