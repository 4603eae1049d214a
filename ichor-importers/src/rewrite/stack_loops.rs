//! Makes the loops over pest's stack end.
//!
//! `DROP*` and `PEEK*` may take nothing in a turn, which the checks of every grammar refuse. Such a
//! loop goes on only while its turns take input or lower the stack. Where pest ends, so does this.

use std::collections::HashSet;

use ichor_ir::{Count, Expr, ExprKind, StackOperation, Token};

use crate::exprs;
use crate::nullable::{self, may_be_empty};
use crate::rule_graph::{Rules, bodies_mut};

/// Adds that test to each loop whose turn uses the stack and may be empty.
pub fn guard_stack_loops(rules: &mut Rules, tokens: &[Token]) {
    let is_operation = |part: &Expr| matches!(part.kind, ExprKind::Native(_));
    let operates = |index: &usize| {
        rules.by_name[*index].branches().any(|branch| branch.body.descendants().any(is_operation))
    };
    let reaching = rules.reaching((0..rules.by_name.len()).filter(operates));
    let users = rules.by_name.keys().zip(reaching).filter(|it| it.1).map(|it| it.0.clone());
    let users: HashSet<String> = users.collect();
    if users.is_empty() {
        return;
    }
    let nullable = nullable::names(&Vec::from_iter(rules.by_name.values()), tokens);
    for body in rules.by_name.values_mut().flat_map(bodies_mut) {
        exprs::edit_upwards(body, &mut |part| {
            if let ExprKind::Repeat(turn, Count { max: None, .. }) = &mut part.kind
                && may_be_empty(turn, &nullable)
                && (turn.descendants().any(is_operation)
                    || exprs::calls(turn).any(|it| users.contains(it)))
            {
                let [start, end] = [StackOperation::StartTurn, StackOperation::EndTurn]
                    .map(|operation| exprs::stack_operation(operation, part.span));
                **turn = exprs::sequence([start, exprs::take(turn), end], part.span);
            }
        });
    }
}
