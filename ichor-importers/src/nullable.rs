//! What may match nothing, and so which rules may call themselves before they take anything.

use std::collections::HashSet;

use ichor_ir::{Count, Expr, ExprKind, Rule, Token, TokenBody};
use indexmap::IndexSet;
use petgraph::Direction;
use petgraph::graph::NodeIndex;

use crate::rule_graph::{call_graph, graph_of};

/// `known`, and each rule with an alternative that `passes` given the names so far.
pub fn closure(
    rules: &[&Rule],
    mut known: HashSet<String>,
    passes: fn(&Expr, &HashSet<String>) -> bool,
) -> HashSet<String> {
    let graph = call_graph(rules.iter().copied());
    let mut pending: IndexSet<NodeIndex> = graph.node_indices().collect();
    while let Some(node) = pending.pop() {
        let rule = rules[node.index()];
        if !known.contains(&rule.name.text) && rule.branches().any(|it| passes(&it.body, &known)) {
            known.insert(rule.name.text.clone());
            pending.extend(graph.neighbors_directed(node, Direction::Incoming));
        }
    }
    known
}

/// The rules and tokens that may match nothing. Within a token, any other may.
pub fn names(rules: &[&Rule], tokens: &[Token]) -> HashSet<String> {
    let all: HashSet<String> = tokens.iter().map(|token| token.name.text.clone()).collect();
    let is_nullable =
        |it: &&Token| matches!(&it.body, TokenBody::Pattern(body) if may_be_empty(body, &all));
    let tokens = tokens.iter().filter(is_nullable).map(|it| it.name.text.clone()).collect();
    closure(rules, tokens, may_be_empty)
}

pub fn may_be_empty(expr: &Expr, nullable: &HashSet<String>) -> bool {
    match &expr.kind {
        ExprKind::Literal(_) | ExprKind::Class(_) | ExprKind::Any => false,
        ExprKind::Rule(name) | ExprKind::Token(name) => nullable.contains(name),
        ExprKind::Choice(items) => items.iter().any(|item| may_be_empty(item, nullable)),
        ExprKind::Repeat(_, Count { min: 0, .. }) | ExprKind::And(_) | ExprKind::Not(_) => true,
        _ => expr.children().iter().all(|item| may_be_empty(item, nullable)),
    }
}

/// Whether each rule is left-recursive, directly or not.
pub fn left_recursive(rules: &[&Rule], tokens: &[Token]) -> Vec<bool> {
    let nullable = names(rules, tokens);
    let graph = graph_of(rules.iter().copied(), |body| first_calls(body, &nullable));
    let mut found = vec![false; rules.len()];
    for cycle in petgraph::algo::kosaraju_scc(&graph) {
        for &node in &cycle {
            found[node.index()] = cycle.len() > 1 || graph.contains_edge(node, node);
        }
    }
    found
}

/// The rules that `expr` may call before it has taken anything.
fn first_calls<'a>(expr: &'a Expr, nullable: &HashSet<String>) -> Vec<&'a str> {
    let parts = match &expr.kind {
        ExprKind::Rule(name) => return vec![name],
        ExprKind::Sequence(items) => {
            let solid = items.iter().position(|item| !may_be_empty(item, nullable));
            solid.map_or(&items[..], |last| &items[..=last])
        }
        _ => expr.children(),
    };
    parts.iter().flat_map(|part| first_calls(part, nullable)).collect()
}
