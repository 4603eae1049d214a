//! Builds the tables of `lr` and `glr`.
//!
//! ```text
//! Model ─ lower ─ nested ─ write_out ─ items ─ automaton ─ lookahead ─ split or yacc ─ pack ─ Tables
//!                    └───── if `glr` meets a conflict ─┘
//! ```

mod automaton;
mod conflict;
mod dangling;
mod endings;
pub(crate) mod grammar;
mod items;
mod lookahead;
mod lower;
mod overlay;
mod pack;
mod split;
mod strings;
#[cfg(test)]
mod tests;
mod timing;
mod write_out;
mod yacc;

pub(crate) use lower::lower;

use super::Optimise;
use crate::front::model::Model;
use automaton::{Automaton, Budget, TooLarge};
use grammar::Grammar;
use ichor_ir::{Code, Diagnostic, Engine, Limits, Span};
use ichor_runtime::internal::lr::Tables;
use items::Items;

/// The most states at which tables also get a start for each rule besides the root.
const SMALL: usize = 2000;

/// Builds the tables for `model.engine`. It gives them unless it reports an error.
pub(crate) fn build(
    model: &Model,
    limits: &Limits,
    optimise: Optimise,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Tables> {
    let nested = lower::lower(model, diagnostics)?;
    let budget = Budget::new(limits.table_states);
    tables(model, &nested, budget, optimise, diagnostics).unwrap_or_else(|TooLarge| {
        let message = format!("the parse tables pass the limit of {} states", limits.table_states);
        diagnostics.push(too_large(model, message).note("the limit is `Limits::table_states`"));
        None
    })
}

fn tables(
    model: &Model,
    nested: &Grammar,
    mut budget: Budget,
    optimise: Optimise,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<Tables>, TooLarge> {
    let written = write_out::write_out(nested).ok_or(TooLarge);
    if let Some(yacc) = &model.yacc {
        let mut automaton = Automaton::new(Items::new(&written?, &[0]), &mut budget)?;
        if yacc.splits_states {
            yacc::split(model, yacc, &mut automaton, &mut budget)?;
        }
        let found = yacc::settle(model, yacc, &mut automaton);
        let is_refused = found.iter().any(Diagnostic::is_error);
        diagnostics.extend(found);
        return Ok((!is_refused).then(|| pack::pack(model, &automaton)));
    }
    if model.engine == Some(Engine::Lr) {
        return without_conflicts(model, &written?, budget, diagnostics);
    }

    // The plain driver is only a gain here, so the try gets a share of the room.
    if let Ok(written) = written
        && let Some(automaton) = deterministic(&written, Budget::new(budget.states / 4))
    {
        return Ok(Some(pack::pack(model, &with_other_starts(&written, automaton))));
    }
    let automaton = Automaton::new(Items::new(nested, &[0]), &mut budget)?;
    let wider = room_for_other_starts(nested, &automaton).and_then(|mut budget| {
        Automaton::new(Items::new(nested, &all_starts(nested)), &mut budget).ok()
    });
    let mut automaton = wider.unwrap_or(automaton);
    if model.antlr.is_some() && optimise == Optimise::Yes {
        dangling::settle(&mut automaton);
    }
    Ok(Some(pack::pack(model, &automaton)))
}

/// The tables of `lr`. Aligned lists make larger ones, so they are only the second try.
fn without_conflicts(
    model: &Model,
    written: &Grammar,
    budget: Budget,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<Tables>, TooLarge> {
    let attempt = |written: &Grammar| {
        let automaton = lr1(written, &[0], budget.clone())?;
        Ok(match automaton.has_conflicts() {
            true => Err(conflict::explain(model, &automaton)),
            false => Ok(pack::pack(model, &with_other_starts(written, automaton))),
        })
    };
    // Splitting the states of a grammar with many conflicts can pass the limit. A shift-reduce conflict
    // is real without splitting, and tells the author more than the limit does.
    let unsplit = |TooLarge| {
        let automaton = Automaton::new(Items::new(written, &[0]), &mut budget.clone())?;
        automaton
            .has_shift_conflicts()
            .then(|| Err(conflict::explain(model, &automaton)))
            .ok_or(TooLarge)
    };
    let outcome = attempt(written).or_else(unsplit)?.or_else(|conflicts| {
        let aligned = lower::lower_aligned(model).and_then(|it| write_out::write_out(&it));
        match aligned.map(|aligned| attempt(&aligned)) {
            Some(Ok(Ok(tables))) => Ok(tables),
            Some(Ok(Err(fewer))) if fewer.len() < conflicts.len() => Err(fewer),
            _ => Err(conflicts),
        }
    });
    Ok(outcome.map_err(|conflicts| diagnostics.extend(conflicts)).ok())
}

/// An automaton whose conflicts are only those of canonical LR(1).
fn lr1(grammar: &Grammar, starts: &[usize], mut budget: Budget) -> Result<Automaton, TooLarge> {
    let mut automaton = Automaton::new(Items::new(grammar, starts), &mut budget)?;
    automaton.split(&mut budget)?;
    Ok(automaton)
}

/// The automaton of the root, if it has no conflict.
fn deterministic(grammar: &Grammar, mut budget: Budget) -> Option<Automaton> {
    let mut automaton = Automaton::new(Items::new(grammar, &[0]), &mut budget).ok()?;
    if automaton.has_shift_conflicts() {
        return None;
    }
    automaton.split(&mut budget).ok()?;
    (!automaton.has_conflicts()).then_some(automaton)
}

/// Gives the automaton of the root the starts of all other rules that bring no conflict.
fn with_other_starts(grammar: &Grammar, root: Automaton) -> Automaton {
    let wider = room_for_other_starts(grammar, &root).and_then(|budget| {
        let all = lr1(grammar, &all_starts(grammar), budget.clone()).ok()?;
        let troubled = all.states_before_conflicts();
        if troubled.is_clear() {
            return Some(all);
        }
        let mut starts = all_starts(grammar);
        starts.retain(|&start| start == 0 || !troubled[start]);
        lr1(grammar, &starts, budget).ok().filter(|fewer| !fewer.has_conflicts())
    });
    wider.unwrap_or(root)
}

fn room_for_other_starts(grammar: &Grammar, root: &Automaton) -> Option<Budget> {
    let (states, starts) = (root.states.len(), grammar.starts.len());
    (starts > 1 && states + starts <= SMALL).then(|| Budget::new(2 * states + 8 * starts + 200))
}

fn all_starts(grammar: &Grammar) -> Vec<usize> {
    (0..grammar.starts.len()).collect()
}

fn too_large(model: &Model, message: impl Into<String>) -> Diagnostic {
    let help = "lower the counts, give shared parts a rule of their own, or use `@engine peg`";
    Diagnostic::error(Code::Limit, model.rule(model.root).span, message, help)
}

/// The name of the rule or token whose definition holds `span`.
fn owner(model: &Model, span: Span) -> &str {
    let holds =
        |outer: Span| outer.file == span.file && outer.range().contains(&span.range().start);
    let rule = model.rules.iter().find(|rule| {
        holds(rule.span)
            || rule.branches.iter().any(|branch| holds(branch.span) || branch.span == span)
    });
    let mut tokens = model.lexicon.patterns.iter().filter(|token| holds(token.body.span));
    (rule.map(|rule| &rule.name))
        .or_else(|| tokens.find_map(|token| token.name.as_ref()))
        .unwrap_or(&model.rule(model.root).name)
}

/// Runs `step` with room to recurse. Counts and chains of definitions nest deeper than expressions.
fn with_room<T>(step: impl FnOnce() -> T) -> T {
    ichor_runtime::internal::stack::with_bytes(128 << 10, step)
}
