//! Makes the loops over pest's stack end.
//!
//! `DROP*` and `PEEK*` may take nothing in a turn, which the checks of every grammar refuse. Such a
//! loop goes on only while its turns take input or lower the stack. Where pest ends, so does this.

use std::collections::HashSet;

use ichor_ir::{Count, Expr, ExprKind, StackOperation, Token, TokenBody};
use indexmap::IndexSet;
use petgraph::Direction;
use petgraph::graph::NodeIndex;

use crate::exprs;
use crate::rule_graph::{Rules, bodies_mut, call_graph};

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
    let nullable = nullable_names(rules, tokens);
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

/// The rules and tokens that may match nothing. Within a token, any other may.
fn nullable_names(rules: &Rules, tokens: &[Token]) -> HashSet<String> {
    let all: HashSet<String> = tokens.iter().map(|token| token.name.text.clone()).collect();
    let is_nullable =
        |it: &&Token| matches!(&it.body, TokenBody::Pattern(body) if may_be_empty(body, &all));
    let mut nullable: HashSet<_> =
        tokens.iter().filter(is_nullable).map(|it| it.name.text.clone()).collect();
    let graph = call_graph(rules.by_name.values());
    let mut pending: IndexSet<NodeIndex> = graph.node_indices().collect();
    while let Some(node) = pending.pop() {
        let rule = &rules.by_name[node.index()];
        if rule.branches().any(|branch| may_be_empty(&branch.body, &nullable))
            && nullable.insert(rule.name.text.clone())
        {
            pending.extend(graph.neighbors_directed(node, Direction::Incoming));
        }
    }
    nullable
}

fn may_be_empty(expr: &Expr, nullable: &HashSet<String>) -> bool {
    match &expr.kind {
        ExprKind::Literal(_) | ExprKind::Class(_) | ExprKind::Any => false,
        ExprKind::Rule(name) | ExprKind::Token(name) => nullable.contains(name),
        ExprKind::Choice(items) => items.iter().any(|item| may_be_empty(item, nullable)),
        ExprKind::Repeat(_, Count { min: 0, .. }) | ExprKind::And(_) | ExprKind::Not(_) => true,
        _ => expr.children().iter().all(|item| may_be_empty(item, nullable)),
    }
}
