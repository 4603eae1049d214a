//! Works out what `glr` needs besides the tables.

mod corners;
mod starts;
mod walks;

#[cfg(test)]
mod tests;

use crate::tables::lr::grammar::{Grammar, PartKind};
use ichor_ir::SharedSort;
use ichor_runtime::internal::glr::Extras;
use ichor_runtime::internal::lr::{NonterminalId, Role};
use ichor_runtime::internal::plan::{Engine, RuleId};
use ichor_toolkit::Graph;
use starts::Starts;

/// The extras of tables that have conflicts.
pub(crate) fn build(grammar: &Grammar) -> Extras {
    let starts = Starts::new(grammar);
    let cyclic = cyclic_rules(grammar, &starts);
    let walks = (!grammar.alphabet.is_empty()).then(|| walks::build(grammar, &starts, &cyclic));
    let productions = grammar.nonterminals.iter().flat_map(|it| &it.productions);
    let preferences =
        productions.clone().filter_map(|production| production.preference).collect::<Vec<_>>();
    assert!(
        preferences.is_empty() || preferences.len() == productions.count(),
        "all have one, or none"
    );
    let preferences = preferences.into();
    Extras { cyclic: cyclic.into(), preferences, walks, ..Extras::default() }
}

/// Makes the plain twin of `engine`, if that is `glr`.
pub(crate) fn remove_short_cuts(engine: &mut Engine) {
    if let Engine::Lr(tables) = engine {
        tables.glr.plain = true;
    }
}

/// A nonterminal, where all those of one rule count as one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Deriver {
    Rule(RuleId),
    Part(NonterminalId),
}

/// The rules that may derive themselves over the same text, sorted.
fn cyclic_rules(grammar: &Grammar, starts: &Starts) -> Vec<RuleId> {
    let deriver = |id: NonterminalId| match grammar.nonterminal(id).role {
        Role::Rule(rule) => Deriver::Rule(rule),
        _ => Deriver::Part(id),
    };
    let mut same_text = Graph::new();
    for (index, nonterminal) in grammar.nonterminals.iter().enumerate() {
        for production in &nonterminal.productions {
            let parts = production.parts.iter().map(|part| part.kind);
            let solid: Vec<_> = parts.clone().filter(|&part| !starts.is_nullable(part)).collect();
            let candidates = match solid.len() {
                0 => parts.collect(),
                1 => solid,
                _ => continue,
            };
            for part in candidates {
                if let PartKind::Call(callee, _) = part {
                    same_text.add_edge(deriver(NonterminalId::new(index)), deriver(callee));
                }
            }
        }
    }
    let cyclic = same_text.cyclic_components().into_iter().flatten();
    let mut rules: Vec<_> = cyclic
        .filter_map(|deriver| if let Deriver::Rule(rule) = deriver { Some(rule) } else { None })
        .collect();
    rules.shared_sort();
    rules
}
