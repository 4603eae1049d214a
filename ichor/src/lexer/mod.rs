//! Builds the automata that match characters.

use crate::model::Model;
use ichor_ir::{Diagnostic, Limits};
use ichor_runtime::lexer::Automata;

pub(crate) fn build(
    _model: &Model,
    _limits: &Limits,
    _diagnostics: &mut Vec<Diagnostic>,
) -> Option<Automata> {
    Some(Automata {})
}
