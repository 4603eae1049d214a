//! Hands a stream of tokens to the plan's engine.

use crate::Options;
use crate::failure::Failure;
use crate::fast::TreeBuilder;
use crate::lexer::TokenStream;
use crate::plan::{Engine, RuleId};

/// Matches all of `stream` with `rule`, and adds its tree to the empty `tree`.
pub(crate) fn parse(
    stream: &mut TokenStream,
    rule: RuleId,
    options: &Options,
    tree: &mut TreeBuilder,
) -> Result<(), Failure> {
    let outcome = match &stream.plan.engine {
        Engine::Peg(program) => crate::peg::parse(program, stream, rule, options, tree),

        Engine::Lr(tables) if tables.has_conflicts => {
            crate::glr::parse(tables, stream, rule, options, tree)
        }
        Engine::Lr(tables) => crate::lr::parse(tables, stream, rule, options, tree),
    };
    stream.fault().map_or(outcome, Err)
}
