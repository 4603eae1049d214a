//! IR to IR: takes out imports and parameters, so that no later stage knows of them.
//!
//! [`imports`] joins the files of a grammar into one, which is the grammar as written that the
//! tools show. [`parameters`] then makes a plain definition for each way that a rule or token with
//! parameters is used, and [`switches`] folds `()` and `!()` away. After either step, [`reach`]
//! drops what nothing leads to.

mod arity;
pub(crate) mod imports;
mod origins;
mod parameters;
mod reach;
mod switches;

pub(crate) use origins::Origins;
pub(crate) use parameters::expand;
pub(crate) use reach::prune;

use ichor_ir::{Expr, ExprKind, Rule, Token, TokenBody};

/// The top-level alternatives of a rule.
fn rule_bodies(rule: &Rule) -> impl Iterator<Item = &Expr> {
    rule.branches().map(|branch| &branch.body)
}

fn token_body(token: &Token) -> Option<&Expr> {
    if let TokenBody::Pattern(body) = &token.body { Some(body) } else { None }
}

/// The name of the rule, token or parameter that `expr` uses, and its arguments.
fn reference(expr: &Expr) -> Option<(&str, &[Expr])> {
    match &expr.kind {
        ExprKind::Rule(name) | ExprKind::Token(name) => Some((name, &[])),
        ExprKind::Apply(name, arguments) => Some((&name.text, arguments)),
        _ => None,
    }
}

/// Whether `expr` holds a label or a `$label`.
pub(crate) fn has_labels(expr: &Expr) -> bool {
    let is_label =
        |it: &Expr| matches!(it.kind, ExprKind::Capture(..) | ExprKind::BackReference(_));
    expr.descendants().any(is_label)
}

/// Whether `expr` is a rule's name, perhaps with a level or a label. In parentheses it is no operand.
fn is_bare_name(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Capture(_, body) => is_bare_name(body),
        kind => matches!(kind, ExprKind::Rule(_) | ExprKind::Apply(..) | ExprKind::AtLevel(..)),
    }
}
