//! Compiles rules for the runtime's packrat machine.

mod assembler;
mod guards;
#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;

pub(crate) use guards::Guards;

use crate::front::model::{Model, Rule};
use crate::tables::Optimise;
use ichor_ir::{Associativity, Code, Diagnostic};
use ichor_runtime::internal::peg::Program;

/// The machine has one bit for each `@nonassoc` level of a rule.
const MAX_NONASSOC_LEVELS: usize = u32::BITS as usize;

pub(crate) fn build(
    model: &Model,
    optimise: Optimise,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Program> {
    let crowded = |rule: &&Rule| nonassoc_levels(rule).count() > MAX_NONASSOC_LEVELS;
    if let Some(rule) = model.rules.iter().find(crowded) {
        let message = format!("`{}` has over {MAX_NONASSOC_LEVELS} `@nonassoc` levels", rule.name);
        let help = "move some of its levels into a rule of their own";
        diagnostics.push(Diagnostic::error(Code::Limit, rule.span, message, help));
        return None;
    }
    Some(assembler::assemble(model, optimise))
}

fn nonassoc_levels(rule: &Rule) -> impl Iterator<Item = usize> {
    (0..rule.levels.len()).filter(|&level| rule.levels[level] == Associativity::None)
}
