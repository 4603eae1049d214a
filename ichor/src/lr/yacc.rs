//! Settles conflicts as Bison and yecc do.

use super::automaton::Automaton;
use super::items::ItemId;
use crate::model::{Model, Yacc};
use ichor_ir::{Code, Diagnostic, Severity, YaccAssociativity};
use std::cmp::Ordering;

/// Settles by declared precedence, reports what that leaves, and settles the rest by default.
pub(super) fn settle(model: &Model, yacc: &Yacc, automaton: &mut Automaton) -> Vec<Diagnostic> {
    let Automaton { items, states } = automaton;
    let mut levels = vec![None; items.grammar.terminals];
    for (level, (_, kinds)) in yacc.levels.iter().enumerate() {
        kinds.iter().for_each(|kind| levels[kind.index()] = Some(level));
    }
    for state in states.iter_mut() {
        // Accepting counts as a shift, and comes first. The rest go by their place in the file.
        let place = |item: ItemId| items.item(item).production.map(|_| items.item(item).span.end);
        state.reductions.sort_by_key(|reduction| place(reduction.0));
        let mut errors = items.no_terminals();
        for (item, lookahead) in &mut state.reductions {
            let production = items.item(*item).production;
            let Some(own) = production.and_then(|id| items.production(id).precedence) else {
                continue;
            };
            state.moves.retain(|&(terminal, _)| {
                let terminal = usize::from(terminal);
                let Some(level) = levels[terminal].filter(|_| lookahead[terminal]) else {
                    return true;
                };
                let (shift, reduce) = match (level.cmp(&own), yacc.levels[level].0) {
                    (Ordering::Less, _) | (Ordering::Equal, YaccAssociativity::Left) => {
                        (false, true)
                    }
                    (Ordering::Greater, _) | (_, YaccAssociativity::Right) => (true, false),
                    (_, YaccAssociativity::None) => (false, false),
                    (_, YaccAssociativity::Unsettled) => (true, true),
                };
                lookahead.set(terminal, reduce);
                errors.set(terminal, !shift && !reduce);
                shift
            });
        }
        state.reductions.iter_mut().for_each(|reduction| reduction.1.difference_with(&errors));
    }
    automaton.sweep();

    let diagnostics = report(model, yacc, automaton);
    for state in &mut automaton.states {
        let mut taken = automaton.items.no_terminals();
        taken.extend(state.moves.iter().map(|entry| entry.0.into()));
        for (_, lookahead) in &mut state.reductions {
            lookahead.difference_with(&taken);
            taken.union_with(lookahead);
        }
    }
    diagnostics
}

/// The shift/reduce and reduce/reduce conflicts, counted as Bison counts them.
fn count(automaton: &Automaton) -> [u32; 2] {
    let mut counts = [0, 0];
    for state in &automaton.states {
        for terminal in state.conflicts(&automaton.items).ones() {
            let (accepts, reductions): (Vec<_>, Vec<_>) = (state.reductions.iter())
                .filter(|reduction| reduction.1[terminal])
                .partition(|reduction| automaton.items.item(reduction.0).production.is_none());
            counts[0] += u32::from(state.target(terminal).is_some() || !accepts.is_empty());
            counts[1] += reductions.len() as u32 - 1;
        }
    }
    counts
}

fn report(model: &Model, yacc: &Yacc, automaton: &Automaton) -> Vec<Diagnostic> {
    let (shift, reduce) = (yacc.expected_shift_reduce, yacc.expected_reduce_reduce);
    // Announcing one kind announces that there are none of the other.
    let none = |other: Option<(u32, _)>| other.map(|(_, span)| (0, span));
    let kinds = [
        ("shift/reduce", "`%expect`", "the shift", shift.or(none(reduce))),
        ("reduce/reduce", "`%expect-rr`", "the earlier rule", reduce.or(none(shift))),
    ];
    let mut diagnostics = Vec::new();
    for ((kind, pragma, winner, expected), found) in kinds.into_iter().zip(count(automaton)) {
        let conflicts = format!("{found} {kind} conflict{}", if found == 1 { "" } else { "s" });
        let help = format!("declare precedence, or announce the number with {pragma}");
        diagnostics.push(match expected {
            Some((expected, span)) if expected != found => {
                let message = format!("the grammar has {conflicts}, but expects {expected}");
                Diagnostic::error(Code::Conflict, span, message, help)
            }
            None if found > 0 => {
                let message = format!("the grammar has {conflicts}, settled for {winner}");
                Diagnostic::warning(Code::Conflict, model.rule(model.root).span, message, help)
            }
            _ => continue,
        });
    }
    if !diagnostics.is_empty() {
        let explained = super::conflict::explain(model, automaton).into_iter();
        diagnostics.extend(explained.map(|one| Diagnostic { severity: Severity::Warning, ..one }));
    }
    diagnostics
}
