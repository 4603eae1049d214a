//! Finds what is wrong or suspect in a resolved grammar.

mod alternatives;
mod associativity;
mod layout;
mod least;
mod loops;
mod measure;
mod nullable;
mod recursion;
mod size;
mod steps;
#[cfg(test)]
mod tests;

pub(crate) use measure::{Measure, Smallest};
pub(crate) use nullable::Nullable;
pub(crate) use steps::sure_starts;

use crate::front::model::Model;
use ichor_ir::{Diagnostic, Engine, Limits, SharedSort, Style};
use std::collections::HashSet;

/// Reports the errors and warnings that need no automaton. Later stages run only without errors.
pub(crate) fn check(model: &Model, limits: &Limits, diagnostics: &mut Vec<Diagnostic>) {
    let nullable = Nullable::new(model);
    let smallest = measure::Smallest::new(model, measure::Measure::Steps);
    let mut found = Vec::new();
    recursion::check(model, &nullable, &smallest, &mut found);
    loops::check(model, &nullable, &mut found);
    size::check(model, &smallest, limits, &mut found);
    if model.style == Style::Aether {
        alternatives::check(model, &mut found);
        associativity::check(model, &mut found);
        layout::check(model, &nullable, &mut found);
    }
    // Each labelled copy of a hidden rule has the problems of the original.
    let mut seen = HashSet::new();
    found.retain(|problem| seen.insert((problem.code, problem.span)));
    found.shared_sort_by_key(|problem| problem.span);
    diagnostics.extend(found);
}

fn is_peg(model: &Model) -> bool {
    model.engine == Some(Engine::Peg)
}

/// Whether a token's operators are a PEG's, and not those of a context-free grammar.
fn has_ordered_tokens(model: &Model) -> bool {
    is_peg(model) || !model.lexicon.vocabulary.scannerless
}

/// Whether a token may not be left-recursive or loop over nothing. Aether never allows it.
fn has_strict_tokens(model: &Model) -> bool {
    has_ordered_tokens(model) || model.style == Style::Aether
}
