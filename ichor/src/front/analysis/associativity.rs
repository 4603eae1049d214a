//! Warns of a `@nonassoc` that refuses nothing.

use crate::front::model::Model;
use ichor_ir::{Associativity, Code, Diagnostic};

pub(super) fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for rule in &model.rules {
        for level in rule.branches.chunk_by(|a, b| a.level == b.level) {
            let is_nonassoc = rule.levels.get(level[0].level.index()) == Some(&Associativity::None);
            if is_nonassoc && level.iter().all(|branch| branch.left.is_none()) {
                let name = &rule.name;
                let message = format!(
                    "`@nonassoc` does nothing here: no alternative of this level starts with `{name}`"
                );
                let help = format!(
                    "remove it; to keep a prefix operator from repeating, write `\"-\" !\"-\" {name}`"
                );
                found.push(Diagnostic::warning(Code::IdleNonassoc, level[0].span, message, help));
            }
        }
    }
}
