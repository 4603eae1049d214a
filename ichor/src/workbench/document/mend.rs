//! Gets a model from a grammar with errors, by putting "never matches" in place of what is wrong.

use super::names::{Occurrence, Role};
use crate::front;
use crate::front::model::Model;
use ichor_ir::{
    CharSet, Code, Expr, ExprKind, FileId, Grammar, Limits, Mode, Name, Rule, SharedSort, Span,
    Token, TokenBody,
};
use std::collections::HashSet;

/// One round mends names, one placement, and one what those had hidden.
const ROUNDS: usize = 4;

pub(super) fn model(
    grammar: &Grammar,
    file: FileId,
    text: &str,
    occurrences: &[Occurrence],
) -> Option<Model> {
    let mut grammar = grammar.clone();
    let mut seen = HashSet::new();
    grammar.rules.retain(|rule| seen.insert(rule.name.text.clone()));
    grammar.tokens.retain(|token| seen.insert(token.name.text.clone()));
    grammar
        .modes
        .retain(|mode| mode.name.text != "main" && seen.insert(format!("@{}", mode.name.text)));
    grammar.rules.iter_mut().filter(|rule| is_unread(rule)).for_each(blank);
    grammar.root =
        grammar.rules.iter().find(|rule| !rule.hidden && rule.parameters.is_empty())?.name.clone();
    for _ in 0..ROUNDS {
        let mut problems = Vec::new();
        if let Some(model) =
            front::with_model(&grammar, &Limits::default(), &mut problems, |it, _| Some(it))
        {
            return Some(model);
        }
        let mut faults = Vec::new();
        for problem in problems.iter().filter(|it| it.is_error() && it.span.file == file) {
            let name = Name { text: text[problem.span.range()].to_owned(), span: problem.span };
            let place =
                occurrences.binary_search_by_key(&(problem.span.start as usize), |it| it.start);
            match place.map(|index| occurrences[index].role) {
                Ok(role) if problem.code == Code::Undefined => {
                    let key = if role == Role::Mode {
                        format!("@{}", name.text)
                    } else {
                        name.text.clone()
                    };
                    if seen.insert(key) {
                        define(&mut grammar, role, name);
                    }
                }
                _ => faults.push(problem.span.start),
            }
        }
        faults.shared_sort();
        blank_faults(&mut grammar, &faults);
    }
    None
}

/// Whether the reader gave up on the rule's body.
pub(super) fn is_unread(rule: &Rule) -> bool {
    rule.branches().all(|branch| branch.body.span == rule.name.span)
}

fn blank(rule: &mut Rule) {
    rule.levels =
        Rule::new(rule.name.clone(), [ExprKind::Choice(Vec::new()).at(rule.name.span)]).levels;
}

fn blank_token(name: Name) -> Token {
    let never = ExprKind::Class(CharSet::default()).at(name.span);
    Token::new(name, TokenBody::Pattern(never))
}

fn define(grammar: &mut Grammar, role: Role, name: Name) {
    match role {
        Role::Token => grammar.tokens.push(blank_token(name)),
        Role::Mode => grammar.modes.push(Mode { name, tokens: Vec::new(), modes: Vec::new() }),
        _ => blank(grammar.rules.push_mut(Rule::new(name, []))),
    }
}

/// Takes out what holds one of the sorted offsets `faults`.
fn blank_faults(grammar: &mut Grammar, faults: &[u32]) {
    let has_fault = |span: Span| {
        faults
            .get(faults.partition_point(|&fault| fault < span.start))
            .is_some_and(|&fault| fault < span.end)
    };
    for rule in &mut grammar.rules {
        if has_fault(rule.name.span) {
            blank(rule);
        }
        for branch in rule.levels.iter_mut().flat_map(|level| &mut level.branches) {
            branch.name.take_if(|name| has_fault(name.span));
            blank_innermost(&mut branch.body, &has_fault);
        }
    }
    for token in &mut grammar.tokens {
        if matches!(&token.body, TokenBody::Pattern(body) if has_fault(token.name.span.to(body.span)))
        {
            *token = blank_token(token.name.clone());
        }
    }
    grammar.keywords.retain(|table| {
        !has_fault(table.token.span) && !table.entries.iter().any(|(_, name)| has_fault(name.span))
    });
    grammar.modes.retain(|mode| !has_fault(mode.name.span));
}

fn blank_innermost(expr: &mut Expr, has_fault: &impl Fn(Span) -> bool) {
    if expr.children().iter().any(|child| has_fault(child.span)) {
        expr.children_mut().iter_mut().for_each(|child| blank_innermost(child, has_fault));
    } else if has_fault(expr.span) {
        expr.kind = ExprKind::Choice(Vec::new());
    }
}
