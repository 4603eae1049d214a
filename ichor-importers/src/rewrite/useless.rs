//! Drops the rules of a yacc grammar that derive no text, as Bison does.

use std::collections::HashSet;

use ichor_ir::{Code, Diagnostic};

use crate::exprs;
use crate::rule_graph::Rules;

/// Drops those rules, and each alternative that uses one. If the root is among them, nothing
/// changes, and the checks of every grammar refuse it.
pub fn drop_useless_rules(rules: &mut Rules, diagnostics: &mut Vec<Diagnostic>) {
    let names = rules.without_way_out().into_iter().map(|index| &rules.by_name[index].name);
    let mut warnings = Vec::new();
    let mut useless = HashSet::new();
    for name in names {
        let message = format!("`{}` derives no text, so what uses it is dropped", name.text);
        let help = "give it an alternative that does not recur";
        warnings.push(Diagnostic::warning(Code::NoWayOut, name.span, message, help));
        useless.insert(name.text.clone());
    }
    if useless.contains(&rules.root.text) {
        return;
    }
    diagnostics.append(&mut warnings);
    rules.by_name.retain(|name, _| !useless.contains(name));
    for level in rules.by_name.values_mut().flat_map(|rule| &mut rule.levels) {
        level.branches.retain(|branch| !exprs::calls(&branch.body).any(|it| useless.contains(it)));
    }
}
