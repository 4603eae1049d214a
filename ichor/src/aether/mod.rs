//! The Aether front end: text to IR.

use ichor_ir::{Diagnostic, FileId, Grammar, Limits, Sources};

/// Reads one Aether file. It gives a grammar unless it reports an error.
pub(crate) fn read(
    _sources: &Sources,
    _file: FileId,
    _limits: &Limits,
    _diagnostics: &mut Vec<Diagnostic>,
) -> Option<Grammar> {
    None
}
