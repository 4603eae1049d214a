//! Hides the rules of an imported grammar that the caller wants no nodes of.

use crate::front::suggest::closest;
use ichor_ir::{Code, Diagnostic, Engine, ExprKind, Grammar, Rule, Severity, Style};

/// Leaves only the root and the rules called `names` visible. What is wrong goes to `diagnostics`.
pub(super) fn keep_only(
    grammar: &mut Grammar,
    names: &[String],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let (style, root) = (grammar.style, grammar.root.clone());
    if style == Style::Aether {
        let message = "an Aether grammar says itself which rules make nodes";
        let help = "leave out `--keep`, and begin the names of the other rules with `_`";
        return diagnostics.push(Diagnostic::error(Code::Misplaced, root.span, message, help));
    }
    let is_called = |rule: &Rule, name: &str| match style {
        Style::Abnf => spelling(rule).eq_ignore_ascii_case(name),
        _ => spelling(rule) == name,
    };
    for name in names {
        // A token makes its leaves in any case. So does an atomic rule that has become one.
        let is_token = grammar.tokens.iter().any(|token| token.name.text == *name);
        if !is_token && !grammar.rules.iter().any(|rule| is_called(rule, name)) {
            let owner = grammar.rules.iter().find(|rule| has_alternative(rule, name)).map(spelling);
            let help = match (owner, closest(name, grammar.rules.iter().map(spelling))) {
                (Some(rule), _) => {
                    format!("`{name}` is an alternative of `{rule}`: keep that rule")
                }
                (None, Some(near)) => format!("did you mean `{near}`?"),
                (None, None) => "name rules as the file spells them".to_owned(),
            };
            let message = format!("there is no rule `{}` to keep", name.escape_debug());
            diagnostics.push(Diagnostic::error(Code::Undefined, root.span, message, help));
        }
    }
    let is_peg = grammar.engine == Some(Engine::Peg);
    // An exception makes copies of the rules in it, which may include the root.
    let root_rule = grammar.rules.iter().find(|rule| rule.name.text == root.text);
    let root_name = root_rule.map(|rule| spelling(rule).to_owned());
    for rule in &mut grammar.rules {
        if names.iter().any(|name| is_called(rule, name)) {
            rule.hidden = false;
        } else if rule.hidden || root_name.as_deref() == Some(spelling(rule)) {
            continue;
        } else if rule.has_levels() || (is_peg && is_left_recursive(rule)) {
            let reason = if rule.has_levels() { "has operators" } else { "is left-recursive" };
            let message = format!("`{}` still makes nodes, as it {reason}", spelling(rule));
            let help = "add it to `--keep`";
            let note = Diagnostic::error(Code::HiddenRule, rule.name.span, message, help);
            diagnostics.push(Diagnostic { severity: Severity::Note, ..note });
        } else {
            rule.hidden = true;
            for branch in rule.levels.iter_mut().flat_map(|level| &mut level.branches) {
                (branch.name, branch.transparent) = (None, None);
            }
        }
    }
}

/// A rule's name in its file.
fn spelling(rule: &Rule) -> &str {
    rule.node_name.as_ref().unwrap_or(&rule.name.text)
}

/// Whether an alternative of `rule` gives its nodes this name.
pub(super) fn has_alternative(rule: &Rule, name: &str) -> bool {
    rule.branches().any(|branch| branch.name.as_ref().is_some_and(|it| it.text == name))
}

/// Whether an alternative begins with the rule's own name, with or without a label.
fn is_left_recursive(rule: &Rule) -> bool {
    rule.branches().any(|branch| {
        let mut leftmost = std::iter::successors(Some(&branch.body), |it| it.children().first());
        leftmost.any(|it| matches!(&it.kind, ExprKind::Rule(name) if *name == rule.name.text))
    })
}
