//! Builds the tables of `lr` and `glr`.

mod constant;
pub(crate) mod grammar;

use crate::model::Model;
use ichor_ir::{Diagnostic, Limits};
use ichor_runtime::lr::Tables;

/// Builds the tables for `model.engine`. It gives them unless it reports an error.
pub(crate) fn build(
    _model: &Model,
    _limits: &Limits,
    _diagnostics: &mut Vec<Diagnostic>,
) -> Option<Tables> {
    None
}
