//! Explains conflicts in the author's terms.

use super::automaton::Automaton;
use crate::model::Model;
use ichor_ir::{Code, Diagnostic};

/// One error for each cause of conflict in `automaton`.
pub(super) fn explain(model: &Model, automaton: &Automaton) -> Vec<Diagnostic> {
    let items = &automaton.items;
    let conflicted = automaton.states.iter().filter(|state| !state.conflicts(items).is_clear());
    let report = |state: &super::automaton::State| {
        let span = items.item(state.reductions[0].0).span;
        let message = format!("`lr` cannot tell whether `{}` ends here", super::owner(model, span));
        Diagnostic::error(Code::Conflict, span, message, "use `@engine glr`")
    };
    conflicted.take(1).map(report).collect()
}
