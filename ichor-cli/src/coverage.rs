//! How `ichor test` and `ichor sample` show which alternatives were reached.

use crate::output::counted;
use ichor::Grammar;
use ichor::workbench::Coverage;
use ichor_runtime::{LineIndex, visible};
use std::collections::HashMap;

/// The count of the alternatives that were reached, after a line for each other one if `lists`.
pub fn summary(grammar: &Grammar, coverage: &Coverage, lists: bool) -> String {
    let sources = grammar.sources();
    let lines: HashMap<_, _> =
        sources.iter().map(|(id, file)| (id, LineIndex::new(&file.text))).collect();
    let unreached: Vec<_> = coverage.alternatives().filter(|it| !it.is_reached).collect();
    let mut out = String::new();
    for alternative in unreached.iter().filter(|_| lists) {
        let (span, rule) = (alternative.span, &alternative.rule);
        let file = sources.file(span.file);
        let position = lines[&span.file].position(&file.text, span.start);
        let words: Vec<_> = sources.text(span).split_whitespace().take(16).collect();
        out += &visible(&format!(
            "{}:{position}: not reached in `{rule}`: {}",
            file.path,
            words.join(" ")
        ));
        out.push('\n');
    }
    let all = coverage.alternatives().count();
    out + &format!("reached {} of {}", all - unreached.len(), counted(all, "alternative"))
}
