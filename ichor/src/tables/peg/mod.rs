//! Compiles rules for the runtime's packrat machine.

mod assembler;
mod guards;
mod lists;
#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;
mod texts;

pub(crate) use guards::Guards;
pub(crate) use lists::Lists;

use crate::front::model::{Model, Rule};
use crate::tables::Optimise;
use ichor_ir::{Code, Diagnostic};
use ichor_runtime::internal::peg::Program;

pub(crate) fn build(
    model: &Model,
    optimise: Optimise,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Program> {
    if let Some(rule) = model.rules.iter().find(|rule| rule.bars.len() > Rule::MOST_BARS) {
        let message = format!(
            "`{}` has over {} `@nonassoc` levels and left operands with `^`",
            rule.name,
            Rule::MOST_BARS
        );
        let help = "move some of its levels into a rule of their own";
        diagnostics.push(Diagnostic::error(Code::Limit, rule.span, message, help));
        return None;
    }
    Some(assembler::assemble(model, optimise))
}
