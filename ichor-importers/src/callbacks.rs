//! The places where a grammar's own code decides something, which a program must supply in Rust.

use ichor_ir::{
    CallbackKey, Code, Diagnostic, Expr, ExprKind, Grammar, NativeRole, Severity, SharedSort, Span,
};

use crate::rule_graph::Rules;

fn as_predicate(expr: &Expr) -> Option<&CallbackKey> {
    let ExprKind::Native(native) = &expr.kind else { return None };
    matches!(native.role, NativeRole::Predicate(_)).then_some(&native.key)
}

/// Drops the rules beyond the root's reach that need a callback, since a parse asks for every
/// callback that its grammar has.
pub fn drop_unreached(rules: &mut Rules) {
    let asks = |index: &usize| {
        let mut parts = rules.by_name[*index].branches().flat_map(|it| it.body.descendants());
        parts.any(|part| as_predicate(part).is_some())
    };
    let reached = rules.reached_from(rules.by_name.get_index_of(&rules.root.text));
    let needless = (0..reached.len()).filter(|&index| !reached[index]).filter(asks);
    rules.retain(rules.reaching(needless).into_iter().map(|needs| !needs));
}

/// One note that lists all such places, except those of the `--with` files that are in Aether.
pub fn note(grammar: &Grammar, is_imported: impl Fn(Span) -> bool) -> Option<Diagnostic> {
    let mut places: Vec<(Span, String)> = Vec::new();
    let call = |method, CallbackKey { module, function }: &CallbackKey| {
        format!(".{method}({module:?}, {function:?}, …)")
    };
    let branches = grammar.rules.iter().flat_map(|rule| rule.branches());
    for part in branches.flat_map(|branch| branch.body.descendants()) {
        places.extend(as_predicate(part).map(|key| (part.span, call("predicate", key))));
    }
    for token in &grammar.tokens {
        places.extend(token.refine.iter().map(|it| (token.name.span, call("refine", &it.key))));
    }
    places.retain(|place| is_imported(place.0));
    places.shared_sort();
    places.dedup();
    let (first, count) = (places.first()?.0, places.len());
    let message = match count {
        1 => "the grammar's code decides at one place, which needs a callback".to_owned(),
        _ => format!("the grammar's code decides at {count} places, which need callbacks"),
    };
    let help = "supply each with `Callbacks` under the name shown, and do there what the code does";
    let note = Diagnostic::error(Code::NeedsCallback, first, message, help);
    let note = places.into_iter().fold(note, |note, (span, call)| note.related(span, call));
    Some(Diagnostic { severity: Severity::Note, ..note })
}
