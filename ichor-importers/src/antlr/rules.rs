//! Points the terminals of ANTLR's parser rules at the tokens that they mean.

use std::collections::HashSet;

use ichor_ir::{Count, Diagnostic, Expr, ExprKind, Rule};

use super::tokens::Lexicon;
use crate::cursor::Expansion;
use crate::errors::syntax_error;
use crate::read::antlr::Marks;
use crate::rule_graph::bodies_mut;
use crate::{Fallible, exprs, nullable};

/// Resolves strings and names of tokens, and writes out `.` and `~`.
pub fn resolve(
    rules: &mut [Rule],
    lexicon: &mut Lexicon,
    marks: &Marks,
    diagnostics: &mut Vec<Diagnostic>,
) -> Fallible<()> {
    // A set leaves out some of all tokens, so those that only a later rule defines must be known.
    edit(rules, |part| lexicon.resolve(part, diagnostics))?;
    let mut expansion = Expansion::default();
    edit(rules, |part| {
        let left_out = match &part.kind {
            ExprKind::Any => Vec::new(),
            ExprKind::Not(members) => terminals(members)?,
            _ => return Ok(()),
        };
        let others = lexicon.all_but(&left_out, part.span);
        expansion.add(size_of_val(&others[..]), part.span)?;
        *part = exprs::choice(others, part.span);
        Ok(())
    })?;

    // ANTLR enters an option wherever it can, so one that may be empty is never passed over.
    let nullable = nullable::closure(&Vec::from_iter(&*rules), HashSet::new(), is_nullable);
    edit(rules, |part| {
        if let ExprKind::Repeat(body, Count::OPTIONAL) = &mut part.kind
            && !marks.non_greedy.contains(&part.span)
            && is_nullable(body, &nullable)
        {
            *part = exprs::take(body);
        }
        Ok(())
    })
}

/// Calls `change` on every part of every rule, children first, up to its first error.
fn edit(rules: &mut [Rule], mut change: impl FnMut(&mut Expr) -> Fallible<()>) -> Fallible<()> {
    let mut outcome = Ok(());
    for body in rules.iter_mut().flat_map(bodies_mut) {
        exprs::edit_upwards(body, &mut |part| {
            if outcome.is_ok() {
                outcome = change(part);
            }
        });
    }
    outcome
}

/// The tokens and strings that follow `~`.
fn terminals(members: &Expr) -> Fallible<Vec<&ExprKind>> {
    let mut found = Vec::new();
    for member in members.descendants() {
        match member.kind {
            ExprKind::Token(_) | ExprKind::Literal(_) => found.push(&member.kind),
            ExprKind::Choice(_) | ExprKind::Eof => {}
            _ => {
                let help = "list only tokens and strings";
                return Err(syntax_error(member.span, "`~` cannot leave this out", help));
            }
        }
    }
    Ok(found)
}

/// Whether `expr` can match nothing anywhere, if `rules` can.
fn is_nullable(expr: &Expr, rules: &HashSet<String>) -> bool {
    let mut children = expr.children().iter();
    match &expr.kind {
        ExprKind::Rule(name) => rules.contains(name),
        ExprKind::Repeat(_, Count { min: 0, .. }) => true,
        ExprKind::Sequence(_) => children.all(|item| is_nullable(item, rules)),
        _ => children.any(|child| is_nullable(child, rules)),
    }
}
