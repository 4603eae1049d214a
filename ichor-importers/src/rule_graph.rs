//! A closed set of rules with distinct names, and questions about who calls whom.

use std::collections::{HashMap, HashSet};

use ichor_ir::{Diagnostic, Expr, ExprKind, Name, Rule, SharedSort, Span};
use indexmap::IndexMap;
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::exprs;

/// A problem in the rule with this name. It matters only if the root reaches that rule.
pub type Fault = (String, Diagnostic);

/// Hands out names that differ from all before them.
#[derive(Default)]
pub struct Namer(HashMap<String, u32>);

impl Namer {
    /// `wanted` if it is free, and else `wanted` with a number.
    pub fn fresh(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name) {
            let uses = self.0.entry(wanted.to_owned()).or_default();
            *uses += 1;
            name = format!("{wanted}_{uses}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}

/// The rules of a grammar, by name and in file order.
pub struct Rules {
    pub root: Name,
    /// The rules that the notation calls without their being named.
    pub implied: Vec<String>,
    pub by_name: IndexMap<String, Rule>,
    pub namer: Namer,
}

impl Rules {
    pub fn insert(&mut self, rule: Rule) {
        self.by_name.insert(rule.name.text.clone(), rule);
    }

    /// Adds a hidden rule for a part of `owner`, and gives a call of it.
    pub fn add_part(&mut self, owner: &str, body: Expr) -> Expr {
        let name = Name { text: self.namer.fresh(&format!("{owner}_part")), span: body.span };
        let call = exprs::rule(&name.text, name.span);
        self.insert(Rule { hidden: true, ..Rule::new(name, exprs::alternatives_of(body)) });
        call
    }

    /// The rules in the order of their definitions, with each added rule after its origin.
    pub fn into_vec(self) -> Vec<Rule> {
        let mut rules: Vec<Rule> = self.by_name.into_values().collect();
        rules.shared_sort_by_key(|rule| rule.name.span);
        rules
    }

    /// Whether each rule is called, directly or not, by one of `starts`, or is one.
    pub fn reached_from(&self, starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
        closure(&call_graph(self.by_name.values()), starts, Direction::Outgoing)
    }

    /// Whether each rule calls one of `targets`, directly or not, or is one.
    pub fn reaching(&self, targets: impl IntoIterator<Item = usize>) -> Vec<bool> {
        closure(&call_graph(self.by_name.values()), targets, Direction::Incoming)
    }

    pub fn retain(&mut self, keep: impl IntoIterator<Item = bool>) {
        let mut keep = keep.into_iter();
        self.by_name.retain(|_, _| keep.next() == Some(true));
    }

    /// Reports the faults that the root reaches, and gives `None` if there are any. Otherwise
    /// drops the rules beyond the root's reach that lead to a fault or have no way out.
    pub fn drop_faulty(&mut self, faults: Vec<Fault>, report: &mut Vec<Diagnostic>) -> Option<()> {
        let starts = self.implied.iter().chain([&self.root.text]);
        let reached = self.reached_from(starts.filter_map(|name| self.by_name.get_index_of(name)));
        let mut unusable = self.without_way_out();
        unusable.retain(|&index| !reached[index]);
        let (mut errors, mut told) = (Vec::new(), HashSet::new());
        for (owner, fault) in faults {
            let Some(index) = self.by_name.get_index_of(&owner) else { continue };
            unusable.push(index);
            if reached[index] && told.insert(fault.message.clone()) {
                errors.push(fault);
            }
        }
        if !errors.is_empty() {
            errors.shared_sort_by_key(|error| error.span);
            report.append(&mut errors);
            return None;
        }
        self.retain(self.reaching(unusable).into_iter().map(|faulty| !faulty));
        Some(())
    }

    /// The positions of the rules that derive no text.
    pub fn without_way_out(&self) -> Vec<usize> {
        let graph = call_graph(self.by_name.values());
        let mut ends = vec![false; self.by_name.len()];
        // Callees come first, so that a rule is looked at again only within a cycle.
        let mut pending: indexmap::IndexSet<NodeIndex> =
            petgraph::algo::kosaraju_scc(&graph).into_iter().flatten().rev().collect();
        while let Some(node) = pending.pop() {
            let mut branches = self.by_name[node.index()].branches();
            if !ends[node.index()] && branches.any(|branch| self.can_end(&branch.body, &ends)) {
                ends[node.index()] = true;
                pending.extend(graph.neighbors_directed(node, Direction::Incoming));
            }
        }
        (0..ends.len()).filter(|&index| !ends[index]).collect()
    }

    fn can_end(&self, expr: &Expr, ends: &[bool]) -> bool {
        match &expr.kind {
            ExprKind::Rule(name) => self.by_name.get_index_of(name).is_none_or(|it| ends[it]),
            ExprKind::Choice(items) => items.iter().any(|item| self.can_end(item, ends)),
            ExprKind::Repeat(_, count) if count.min == 0 => true,
            ExprKind::Not(_) => true,
            _ => expr.children().iter().all(|item| self.can_end(item, ends)),
        }
    }
}

/// The bodies of a rule's alternatives, for rewriting.
pub fn bodies_mut(rule: &mut Rule) -> impl Iterator<Item = &mut Expr> {
    rule.levels.iter_mut().flat_map(|level| &mut level.branches).map(|branch| &mut branch.body)
}

/// All of a rule's alternatives as one expression.
pub fn body_of(rule: &Rule) -> Expr {
    let alternatives: Vec<Expr> = rule.branches().map(|branch| branch.body.clone()).collect();
    let spans = || alternatives.iter().map(|alternative| alternative.span);
    let span = spans().next().zip(spans().next_back()).filter(|(a, b)| a.file == b.file && a <= b);
    let span: Span = span.map_or(rule.name.span, |(first, last)| first.to(last));
    exprs::choice(alternatives, span)
}

/// The name of a rule's nodes.
pub fn node_name(rule: &Rule) -> &str {
    rule.node_name.as_deref().unwrap_or(&rule.name.text)
}

/// A node for each rule, in order, and an edge from each to those that it calls.
pub fn call_graph<'a>(rules: impl Iterator<Item = &'a Rule> + Clone) -> DiGraph<(), ()> {
    graph_of(rules, exprs::calls)
}

/// As [`call_graph`], with only the `calls` of each alternative.
pub fn graph_of<'a, I: IntoIterator<Item = &'a str>>(
    rules: impl Iterator<Item = &'a Rule> + Clone,
    calls: impl Fn(&'a Expr) -> I,
) -> DiGraph<(), ()> {
    let mut graph = DiGraph::new();
    let nodes: HashMap<&str, NodeIndex> =
        rules.clone().map(|rule| (rule.name.text.as_str(), graph.add_node(()))).collect();
    for (caller, rule) in rules.enumerate() {
        let callees = rule.branches().flat_map(|branch| calls(&branch.body));
        for &callee in callees.filter_map(|name| nodes.get(name)) {
            graph.add_edge(NodeIndex::new(caller), callee, ());
        }
    }
    graph
}

fn closure(
    graph: &DiGraph<(), ()>,
    starts: impl IntoIterator<Item = usize>,
    direction: Direction,
) -> Vec<bool> {
    let mut found = vec![false; graph.node_count()];
    let mut pending: Vec<NodeIndex> = starts.into_iter().map(NodeIndex::new).collect();
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut found[node.index()], true) {
            pending.extend(graph.neighbors_directed(node, direction));
        }
    }
    found
}
