//! Works out each `A - B` as plain rules that make the nodes of `A`.

use std::collections::HashSet;

use ichor_ir::{Code, Diagnostic, Expr, ExprKind, Limits, Rule, SharedSort, Span};
use indexmap::IndexSet;

use super::automaton::Automaton;
use super::restrict::restrict;
use crate::exprs;
use crate::rule_graph::{Fault, Rules, bodies_mut, body_of};

/// Why an exception could not be worked out.
pub enum Stop {
    /// It needs the exception that is the body of this rule to be worked out first.
    Needs(String),
    /// It names an Aether token, whose body is not at hand.
    Token(Span),
    TooLarge,
}

/// The steps that all the exceptions of a grammar may still take.
pub struct Budget {
    steps: usize,
    pub states: usize,
}

impl Budget {
    pub fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps = self.steps.checked_sub(steps).ok_or(Stop::TooLarge)?;
        Ok(())
    }
}

/// The rule with this name, unless it is an exception that is still to be worked out.
pub fn finished_rule<'a>(rules: &'a Rules, name: &str) -> Result<&'a Rule, Stop> {
    let rule = &rules.by_name[name];
    match rule.branches().any(|branch| exprs::as_exception(&branch.body).is_some()) {
        true => Err(Stop::Needs(name.to_owned())),
        false => Ok(rule),
    }
}

/// Replaces every [`exprs::exception`], and gives the faults of those that it cannot.
pub fn work_out_exceptions(rules: &mut Rules, limits: &Limits) -> Vec<Fault> {
    let written = rules.by_name.len();
    let mut exceptions = hoist(rules);
    if exceptions.is_empty() {
        return Vec::new();
    }
    let hoisted: HashSet<String> = exceptions.iter().map(|(name, _)| name.clone()).collect();
    let owners: std::collections::HashMap<String, String> = exceptions.iter().cloned().collect();
    // Those that the root needs go first, so that the others cannot use up their budget.
    let reached = rules.reached_from(rules.by_name.get_index_of(&rules.root.text));
    exceptions
        .shared_sort_by_key(|(name, _)| rules.by_name.get_index_of(name).map(|it| !reached[it]));
    let states = limits.automaton_states;
    let mut budget = Budget { steps: states.saturating_mul(200), states };
    let mut faults = Vec::new();
    for (first, _) in exceptions {
        let mut waiting = IndexSet::from([first]);
        while let Some(name) = waiting.last().cloned() {
            let body = body_of(&rules.by_name[&name]);
            let Some((kept, excluded)) = exprs::as_exception(&body) else {
                waiting.pop();
                continue;
            };
            let result = Automaton::new(excluded, rules, &mut budget)
                .and_then(|excluded| restrict(kept, &excluded, &owners[&name], rules, &mut budget));
            let result = match result {
                Ok(result) => result,
                Err(Stop::Needs(other)) if waiting.insert(other.clone()) => continue,
                Err(stop) => {
                    faults.push((name.clone(), refusal(stop, body.span, states)));
                    exprs::empty(body.span)
                }
            };
            let rule = &mut rules.by_name[&name];
            rule.levels = Rule::new(rule.name.clone(), exprs::alternatives_of(result)).levels;
        }
    }
    if faults.is_empty() {
        put_back(rules, written, &hoisted);
    }
    faults
}

/// Moves each exception to a hidden rule of its own, and gives their names with their owners'.
fn hoist(rules: &mut Rules) -> Vec<(String, String)> {
    let mut exceptions = Vec::new();
    for index in 0..rules.by_name.len() {
        let mut rule = rules.by_name[index].clone();
        let owner = rule.name.text.clone();
        for body in bodies_mut(&mut rule) {
            exprs::edit_upwards(body, &mut |part| {
                if exprs::as_exception(part).is_some() {
                    *part = rules.add_part(&owner, exprs::take(part));
                    exceptions.extend(exprs::calls(part).map(|it| (it.to_owned(), owner.clone())));
                }
            });
        }
        rules.by_name[index] = rule;
    }
    exceptions
}

/// Puts each result where its exception was written, and drops the rules that nothing needs.
fn put_back(rules: &mut Rules, written: usize, hoisted: &HashSet<String>) {
    for index in 0..written {
        let mut rule = rules.by_name[index].clone();
        for body in bodies_mut(&mut rule) {
            exprs::edit_upwards(body, &mut |part: &mut Expr| {
                if let ExprKind::Rule(name) = &part.kind
                    && hoisted.contains(name)
                {
                    *part = body_of(&rules.by_name[name]);
                }
            });
        }
        rules.by_name[index] = rule;
    }
    rules.retain(rules.reached_from(0..written));
}

fn refusal(stop: Stop, span: Span, states: usize) -> Diagnostic {
    match stop {
        Stop::Needs(_) => {
            let message = "this exception depends on its own result";
            let help = "move the `-` out of the recursion";
            Diagnostic::error(Code::Unsupported, span, message, help)
        }
        Stop::Token(token) => {
            let message = "an exception cannot look into an Aether token";
            let help = "define that name in the grammar's own notation";
            Diagnostic::error(Code::Unsupported, span, message, help).related(token, "the token")
        }
        Stop::TooLarge => {
            let message = "this exception is too large, or what it leaves out is not regular";
            let help = "write the right of the `-` with repetition in place of recursion";
            Diagnostic::error(Code::Limit, span, message, help)
                .note(format!("it must fit the {states} states of `Limits::automaton_states`"))
        }
    }
}
