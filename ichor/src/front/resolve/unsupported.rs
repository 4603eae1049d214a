//! Refuses the constructs that the reader knows and no later stage does.

use ichor_ir::{Code, Diagnostic, Grammar, Span};

pub(super) fn check(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) {
    let mut refuse = |span: Span, what: &str| {
        let message = format!("{what} is not supported yet");
        diagnostics.push(Diagnostic::error(Code::Unsupported, span, message, "remove it"));
    };

    grammar.bytes.iter().for_each(|&span| refuse(span, "`@bytes`"));
}
