//! Settles conflicts as Bison and yecc do.

use super::automaton::{Automaton, Budget, State, TooLarge};
use super::items::{ItemId, Items, Next};
use super::split::Winner;
use crate::front::model::Terminals;
use crate::front::model::{Model, Yacc, YaccLevel};
use ichor_ir::{Code, Diagnostic, Engine, Severity, SharedSort, Style, YaccAssociativity};
use ichor_runtime::internal::lr::Role;
use ichor_runtime::internal::plan::RuleId;
use std::cmp::Ordering;
use std::collections::HashMap;

/// What the declarations say of a shift or a reduction.
#[derive(Clone, Copy, PartialEq)]
struct Precedence(u32, YaccAssociativity);

/// What yecc gives to all that has no precedence. Bison gives nothing, and leaves the conflict.
const LOWEST: Precedence = Precedence(0, YaccAssociativity::Unsettled);

struct Declarations<'a> {
    levels: &'a [YaccLevel],
    terminals: Vec<Option<Precedence>>,
    rules: HashMap<RuleId, Precedence>,
    default: Option<Precedence>,
}

/// Splits states so that [`settle`] loses no sentence that it would keep with canonical LR(1).
pub(super) fn split(
    model: &Model,
    yacc: &Yacc,
    automaton: &mut Automaton,
    budget: &mut Budget,
) -> Result<(), TooLarge> {
    let items = automaton.items.clone();
    let declarations = Declarations::new(model, yacc, &items);
    let judge = |terminal, shifts, reductions: &mut Vec<ItemId>| {
        reductions.shared_sort_by_key(|&item| place(&items, item));
        declarations.winner(terminal, shifts, reductions, &items)
    };
    automaton.split_for(&judge, budget)
}

/// The order of reductions. Accepting counts as a shift, and comes first. The rest go by their
/// place in the file.
fn place(items: &Items, item: ItemId) -> Option<u32> {
    items.item(item).production.map(|_| items.item(item).span.end)
}

/// Whether the shift, and whether the reduction, is left after their precedences are compared.
fn survivors(shift: Precedence, reduction: Precedence) -> (bool, bool) {
    match (shift.0.cmp(&reduction.0), shift.1) {
        (Ordering::Less, _) => (false, true),
        (Ordering::Greater, _) => (true, false),
        _ if shift != reduction => (true, true),
        (_, YaccAssociativity::Left) => (false, true),
        (_, YaccAssociativity::Right) => (true, false),
        (_, YaccAssociativity::None) => (false, false),
        (_, YaccAssociativity::Unsettled) => (true, true),
    }
}

/// Settles by declared precedence, reports what that leaves, and settles the rest by default.
pub(super) fn settle(model: &Model, yacc: &Yacc, automaton: &mut Automaton) -> Vec<Diagnostic> {
    let Automaton { items, states } = automaton;
    let declarations = Declarations::new(model, yacc, items);
    for state in states.iter_mut() {
        state.reductions.shared_sort_by_key(|reduction| place(items, reduction.0));
        if model.style == Style::Yecc {
            declarations.settle_between_reductions(state, items);
        }
        declarations.settle_against_shifts(state, items);
    }
    automaton.sweep();

    let diagnostics = report(model, yacc, automaton);
    if model.engine == Some(Engine::Glr) {
        return diagnostics;
    }
    for state in &mut automaton.states {
        let mut taken = Terminals::default();
        taken.extend(state.moves.iter().map(|entry| entry.0.into()));
        for (_, lookahead) in &mut state.reductions {
            lookahead.difference_with(&taken);
            taken.union_with(lookahead);
        }
    }
    diagnostics
}

impl<'a> Declarations<'a> {
    fn new(model: &Model, yacc: &'a Yacc, items: &Items) -> Self {
        let default = (model.style == Style::Yecc).then_some(LOWEST);
        let (mut terminals, mut rules) = (vec![default; items.grammar.terminals], HashMap::new());
        for level in &yacc.levels {
            let precedence = Precedence(level.rank, level.associativity);
            level.tokens.iter().for_each(|kind| terminals[kind.index()] = Some(precedence));
            rules.extend(level.rules.iter().map(|&rule| (rule, precedence)));
        }
        Self { levels: &yacc.levels, terminals, rules, default }
    }

    fn of_reduction(&self, item: ItemId, items: &Items) -> Option<Precedence> {
        let level = items.production(items.item(item).production?).precedence;
        let level = level.map(|index| &self.levels[index]);
        level.map(|level| Precedence(level.rank, level.associativity)).or(self.default)
    }

    /// What Bison does before one terminal, with these reductions in their order.
    fn winner(
        &self,
        terminal: usize,
        mut shifts: bool,
        reductions: &[ItemId],
        items: &Items,
    ) -> Option<Winner> {
        let mut first = None;
        for &item in reductions {
            let mut reduces = true;
            if shifts
                && let Some((rival, own)) =
                    self.terminals[terminal].zip(self.of_reduction(item, items))
            {
                (shifts, reduces) = survivors(rival, own);
                if !shifts && !reduces {
                    return Some(Winner::Error);
                }
            }
            first = first.or(reduces.then_some(Winner::Reduce(item)));
        }
        if shifts { Some(Winner::Shift) } else { first }
    }

    /// In yecc, a terminal that ends a rule with a precedence is shifted with that one, so that
    /// `Left 400 add_op` covers `add_op -> '+'`.
    fn lent_by_rules(&self, state: &State, items: &Items) -> HashMap<u16, Precedence> {
        if self.rules.is_empty() {
            return HashMap::new();
        }
        let lent = state.items(items).filter_map(|item| {
            let [here, after, ..] = items.from(item) else { return None };
            let (Next::Terminal(terminals), Next::End) = (&here.next, &after.next) else {
                return None;
            };
            let Role::Rule(rule) = items.role(item)? else { return None };
            let &precedence = self.rules.get(&rule)?;
            Some(terminals.iter().map(move |&terminal| (terminal, precedence)))
        });
        lent.flatten().collect()
    }

    fn settle_between_reductions(&self, state: &mut State, items: &Items) {
        let rank = |item| self.of_reduction(item, items).map(|precedence| precedence.0);
        let rivals = state.reductions.clone();
        for (item, lookahead) in &mut state.reductions {
            let Some(own) = rank(*item) else { continue };
            for (_, taken) in rivals.iter().filter(|rival| rank(rival.0) > Some(own)) {
                lookahead.difference_with(taken);
            }
        }
    }

    fn settle_against_shifts(&self, state: &mut State, items: &Items) {
        let lent = self.lent_by_rules(state, items);
        let mut errors = Terminals::default();
        for (item, lookahead) in &mut state.reductions {
            let Some(own) = self.of_reduction(*item, items) else { continue };
            state.moves.retain(|&(terminal, _)| {
                let rival = lent.get(&terminal).copied().or(self.terminals[usize::from(terminal)]);
                let terminal = usize::from(terminal);
                let Some(rival) = rival.filter(|_| lookahead[terminal]) else { return true };
                let (shift, reduce) = survivors(rival, own);
                lookahead.set(terminal, reduce);
                errors.set(terminal, !shift && !reduce);
                shift
            });
        }
        state.reductions.iter_mut().for_each(|reduction| reduction.1.difference_with(&errors));
    }
}

/// The shift/reduce and reduce/reduce conflicts, counted as Bison counts them.
fn count(automaton: &Automaton) -> [u32; 2] {
    let mut counts = [0, 0];
    for state in &automaton.states {
        for terminal in state.conflicts().ones() {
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
    let (is_yecc, is_glr) = (model.style == Style::Yecc, model.engine == Some(Engine::Glr));
    // Announcing one kind announces that there are none of the other. But without `glr`, Bison
    // does not hold a grammar to `%expect-rr`. The counts of split states depend on who splits them.
    let is_binding = !is_yecc && !yacc.splits_states && (is_glr || shift.is_some());
    let none = |other: Option<(u32, _)>| other.map(|(_, span)| (0, span));
    let (shift, reduce) = (shift.or(none(reduce)), reduce.or(none(shift)));
    let root = model.rule(model.root).span;
    let [shifts, reductions] = count(automaton);
    let counted = |found, kind| {
        format!("the grammar has {found} {kind} conflict{}", if found == 1 { "" } else { "s" })
    };
    let judge = |found, kind, expected: Option<(u32, _)>, winner, help| match expected {
        Some((expected, span)) if expected != found => {
            let message = format!("{}, but expects {expected}", counted(found, kind));
            let severity = if is_binding { Severity::Error } else { Severity::Warning };
            Some(Diagnostic { severity, ..Diagnostic::error(Code::Conflict, span, message, help) })
        }
        None if found > 0 => {
            let fate =
                if is_glr { "left to `glr`".into() } else { format!("settled for {winner}") };
            let message = format!("{}, {fate}", counted(found, kind));
            Some(Diagnostic::warning(Code::Conflict, root, message, help))
        }
        _ => None,
    };
    let summaries = if is_yecc {
        let help = "declare precedence, or announce the number with `Expect`";
        let refusal = (reductions > 0).then(|| {
            let help = "yecc picks no rule by default: give one of the two a higher precedence";
            Diagnostic::error(Code::Conflict, root, counted(reductions, "reduce/reduce"), help)
        });
        [judge(shifts, "shift/reduce", shift, "the shift", help), refusal]
    } else {
        let help = "declare precedence, or announce the number with `%expect`";
        let other_help = "rewrite the rules, or announce the number with `%expect-rr`";
        [
            judge(shifts, "shift/reduce", shift, "the shift", help),
            judge(reductions, "reduce/reduce", reduce, "the earlier rule", other_help),
        ]
    };
    let mut diagnostics: Vec<_> = summaries.into_iter().flatten().collect();
    if !diagnostics.is_empty() {
        let explained = super::conflict::explain(model, automaton).into_iter();
        diagnostics.extend(explained.map(|one| Diagnostic { severity: Severity::Warning, ..one }));
    }
    diagnostics
}
