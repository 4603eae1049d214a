//! IR to model: resolves names, and decides captures, kinds and token ranks.

use crate::model::Model;
use ichor_ir::{Diagnostic, Grammar, Limits};

/// Resolves `grammar`. It gives a model unless it reports an error.
pub(crate) fn resolve(
    _grammar: &Grammar,
    _limits: &Limits,
    _diagnostics: &mut Vec<Diagnostic>,
) -> Option<Model> {
    None
}
