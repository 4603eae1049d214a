//! Refuses the constructs that the reader knows and no later stage does.

use ichor_ir::{Code, Diagnostic, Expr, ExprKind, Grammar, Merge, Span, TokenBody};

pub(super) fn check(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) {
    let mut refuse = |span: Span, what: &str| {
        let message = format!("{what} is not supported yet");
        diagnostics.push(Diagnostic::error(Code::Unsupported, span, message, "remove it"));
    };
    let mut bodies: Vec<&Expr> = Vec::new();

    grammar.bytes.iter().for_each(|&span| refuse(span, "`@bytes`"));

    grammar.imports.iter().for_each(|import| refuse(import.span, "`@import`"));

    for rule in &grammar.rules {
        bodies.extend(rule.branches().map(|branch| &branch.body));
        if !rule.parameters.is_empty() || rule.merge != Merge::Define {
            refuse(rule.name.span, "this kind of definition");
        }
    }
    for token in &grammar.tokens {
        if let TokenBody::Pattern(body) = &token.body {
            bodies.push(body);
        }
        if !token.parameters.is_empty() || token.merge != Merge::Define || token.contextual {
            refuse(token.name.span, "this kind of definition");
        }
    }
    for expr in bodies.into_iter().flat_map(Expr::descendants) {
        if let ExprKind::Apply(..) = expr.kind {
            refuse(expr.span, "an argument");
        }
    }
}
