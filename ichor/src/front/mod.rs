//! The front end: from a grammar's text to a checked model.

pub(crate) mod aether;
pub(crate) mod analysis;
pub(crate) mod bytes;
pub(crate) mod expand;
pub(crate) mod model;
pub(crate) mod resolve;
pub(crate) mod suggest;

use ichor_ir::{Diagnostic, FileId, Grammar, Limits, Style};

/// Expands and resolves `written`, and runs the `later` stages on its model. What any of them
/// reports of an expansion is traced back to its use.
pub(crate) fn with_model<T>(
    written: &Grammar,
    limits: &Limits,
    diagnostics: &mut Vec<Diagnostic>,
    later: impl FnOnce(model::Model, &mut Vec<Diagnostic>) -> Option<T>,
) -> Option<T> {
    let mut origins = expand::Origins::default();
    let model = match written.style {
        Style::Aether => expand::expand(written, FileId::MAIN, limits, &mut origins, diagnostics)
            .and_then(|expanded| resolve::resolve(written, &expanded, diagnostics)),
        _ => resolve::resolve(written, written, diagnostics),
    };
    let outcome = model.and_then(|model| later(model, diagnostics));
    origins.explain(diagnostics);
    outcome
}
