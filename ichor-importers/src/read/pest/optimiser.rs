//! The passes of pest's optimiser, as far as they change what a rule matches.
//!
//! Only the last pass does: it runs `(a ~ b)* ~ a` as `a ~ (b ~ a)*`, which also matches where a
//! last `b` has no `a` after it. Grammars rely on that. But it sees the rule as the earlier passes
//! have left it, so those run here too, in pest's order.
//!
//! pest's sequences and choices are pairs that nest to the right. Here such a chain is one list, so
//! the last item of a sequence is never a sequence, nor that of a choice a choice.

use std::collections::HashMap;
use std::mem::discriminant;

use ichor_ir::{Count, Expr, ExprKind, Span};

use crate::cursor::Cursor;
use crate::document::Atomicity;
use crate::{Fallible, exprs};

/// How many rules deep a list of closing strings is followed.
const DEEPEST_CLOSER: u32 = 6;

/// The rule as pest runs it, if that has a list turned round.
pub fn with_lists_turned(
    body: &Expr,
    atomicity: Option<Atomicity>,
    rules: &HashMap<&str, Expr>,
    cursor: &mut Cursor,
) -> Fallible<Option<Expr>> {
    let may_be_list = |part: &Expr| matches!(&part.kind, ExprKind::Repeat(turn, Count::STAR) if !turn.children().is_empty());
    if !body.descendants().any(may_be_list) {
        return Ok(None);
    }
    let mut body = body.clone();
    let is_atomic = atomicity == Some(Atomicity::Atomic);
    exprs::edit_upwards(&mut body, &mut rotate);
    if is_atomic {
        exprs::edit_upwards(&mut body, &mut |part| seal_skip(part, rules));
    }
    unroll(&mut body, cursor)?;
    if is_atomic {
        exprs::edit_upwards(&mut body, &mut concatenate);
    }
    factor(&mut body, is_atomic || atomicity == Some(Atomicity::Compound));
    let mut is_turned = false;
    exprs::edit_upwards(&mut body, &mut |part| is_turned |= turn_lists(part));
    Ok(is_turned.then_some(body))
}

/// Splices each sequence into the sequence around it, and each choice into the choice.
fn rotate(expr: &mut Expr) {
    let outer = discriminant(&expr.kind);
    let (ExprKind::Sequence(items) | ExprKind::Choice(items)) = &mut expr.kind else { return };
    for mut item in std::mem::take(items) {
        match discriminant(&item.kind) == outer {
            true => items.extend(item.children_mut().iter_mut().map(exprs::take)),
            false => items.push(item),
        }
    }
}

/// The chain of `items`, of which there is at least one.
fn chain(kind: fn(Vec<Expr>) -> ExprKind, items: Vec<Expr>, span: Span) -> Expr {
    let mut chain = kind(items).at(span);
    mend_chain(&mut chain);
    chain
}

/// Splices in a last item of the chain's own kind, and replaces a chain of one with its item.
fn mend_chain(expr: &mut Expr) {
    let outer = discriminant(&expr.kind);
    let (ExprKind::Sequence(items) | ExprKind::Choice(items)) = &mut expr.kind else { return };
    if let Some(mut last) = items.pop_if(|last| discriminant(&last.kind) == outer) {
        items.extend(last.children_mut().iter_mut().map(exprs::take));
    }
    if let [only] = &mut items[..] {
        *expr = exprs::take(only);
    }
}

/// Whether `expr` is the chain of `items`, whose kind `is_kind` tells.
fn is_chain_of(expr: &Expr, is_kind: fn(&ExprKind) -> bool, items: &[Expr]) -> bool {
    let own = if items.len() > 1 && is_kind(&expr.kind) { expr.children() } else { &[] };
    match items {
        [only] => exprs::same(expr, only),
        _ => own.len() == items.len() && own.iter().zip(items).all(|(a, b)| exprs::same(a, b)),
    }
}

fn is_sequence(kind: &ExprKind) -> bool {
    matches!(kind, ExprKind::Sequence(_))
}

/// pest makes one step of `(!("a" | "b") ~ ANY)*`. Parentheses hide it from the later passes.
fn seal_skip(expr: &mut Expr, rules: &HashMap<&str, Expr>) {
    if let ExprKind::Repeat(turn, Count::STAR) = &expr.kind
        && let ExprKind::Sequence(items) = &turn.kind
        && let [Expr { kind: ExprKind::Not(closers), .. }, any] = &items[..]
        && matches!(&any.kind, ExprKind::Rule(name) if name == "ANY")
        && are_strings(closers, rules, 0)
    {
        let span = expr.span;
        *expr = ExprKind::Group(Box::new(exprs::take(expr))).at(span);
    }
}

/// pest reads a called rule before it is rotated, and so follows no more than two alternatives.
fn are_strings(expr: &Expr, rules: &HashMap<&str, Expr>, depth: u32) -> bool {
    match &expr.kind {
        ExprKind::Literal(string) => !string.ignore_case,
        ExprKind::Choice(items) if depth == 0 || items.len() == 2 => {
            items.iter().all(|item| are_strings(item, rules, depth))
        }
        ExprKind::Rule(name) if depth < DEEPEST_CLOSER => {
            rules.get(name.as_str()).is_some_and(|body| are_strings(body, rules, depth + 1))
        }
        _ => false,
    }
}

/// Writes `x+` as `x ~ x*`, and `x{1,2}` as `x ~ x?`.
fn unroll(expr: &mut Expr, cursor: &mut Cursor) -> Fallible<()> {
    expr.children_mut().iter_mut().try_for_each(|child| unroll(child, cursor))?;
    if let ExprKind::Repeat(turn, count) = &expr.kind
        && (count.min > 0 || count.max > Some(1))
    {
        let mut items = Vec::new();
        for index in 0..count.max.unwrap_or(count.min + 1) {
            let copy = cursor.copy(turn)?;
            items.push(match count.max {
                _ if index < count.min => copy,
                Some(_) => ExprKind::Repeat(Box::new(copy), Count::OPTIONAL).at(expr.span),
                None => ExprKind::Repeat(Box::new(copy), Count::STAR).at(expr.span),
            });
        }
        expr.kind = ExprKind::Sequence(items);
    }
    mend_chain(expr);
    Ok(())
}

/// Joins the strings at the end of a sequence.
fn concatenate(expr: &mut Expr) {
    let ExprKind::Sequence(items) = &mut expr.kind else { return };
    while let [.., first, second] = &mut items[..]
        && let (ExprKind::Literal(head), ExprKind::Literal(tail)) = (&mut first.kind, &second.kind)
        && head.ignore_case == tail.ignore_case
    {
        head.text += &tail.text;
        items.pop();
    }
    mend_chain(expr);
}

/// Takes a shared first item out of the alternatives at the end of each choice.
fn factor(expr: &mut Expr, skips_no_blanks: bool) {
    let span = expr.span;
    if let ExprKind::Choice(items) = &mut expr.kind {
        let mut starts = 0..items.len() - 1;
        let found =
            starts.find_map(|at| Some((at, factored(&items[at..], skips_no_blanks, span)?)));
        if let Some((at, joined)) = found {
            items.truncate(at);
            items.push(joined);
        }
    }
    expr.children_mut().iter_mut().for_each(|child| factor(child, skips_no_blanks));
    mend_chain(expr);
}

/// One expression for two or more alternatives, if pest finds one.
fn factored(alternatives: &[Expr], skips_no_blanks: bool, span: Span) -> Option<Expr> {
    let rest_of = |items: &[Expr]| chain(ExprKind::Sequence, items[1..].to_vec(), span);
    let (first, others) = alternatives.split_first()?;
    let only_other = if let [only] = others { Some(&only.kind) } else { None };
    match (&first.kind, only_other) {
        (ExprKind::Sequence(one), Some(ExprKind::Sequence(other))) => {
            exprs::same(&one[0], &other[0]).then(|| {
                let rests = chain(ExprKind::Choice, vec![rest_of(one), rest_of(other)], span);
                ExprKind::Sequence(vec![one[0].clone(), rests]).at(span)
            })
        }
        (ExprKind::Sequence(one), _) if skips_no_blanks => {
            is_chain_of(&one[0], |kind| matches!(kind, ExprKind::Choice(_)), others).then(|| {
                let rest = ExprKind::Repeat(Box::new(rest_of(one)), Count::OPTIONAL).at(span);
                ExprKind::Sequence(vec![one[0].clone(), rest]).at(span)
            })
        }
        (_, Some(ExprKind::Sequence(other))) => {
            exprs::same(first, &other[0]).then(|| first.clone())
        }
        _ => None,
    }
}

/// Turns each list that closes this sequence, and tells whether there was one.
fn turn_lists(expr: &mut Expr) -> bool {
    let ExprKind::Sequence(items) = &mut expr.kind else { return false };
    let mut is_turned = false;
    for at in (0..items.len() - 1).rev() {
        let span = items[at].span;
        let ExprKind::Repeat(turn, Count::STAR) = &items[at].kind else { continue };
        let ExprKind::Sequence(turn) = &turn.kind else { continue };
        if is_chain_of(&turn[0], is_sequence, &items[at + 1..]) {
            let (first, separator) = (turn[0].clone(), turn[1..].to_vec());
            let mut again = vec![chain(ExprKind::Sequence, separator, span)];
            again.extend(items.drain(at..).skip(1));
            let again = Box::new(ExprKind::Sequence(again).at(span));
            items.extend([first, ExprKind::Repeat(again, Count::STAR).at(span)]);
            is_turned = true;
        }
    }
    is_turned
}
