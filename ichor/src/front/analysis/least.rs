//! The least cost of mutually recursive definitions, by Knuth's form of Dijkstra's algorithm.
//!
//! Whether a rule may be empty, whether it can finish and how small its tree can be are all such
//! costs. Unlike iterating over the rules, this takes n log n steps whatever the grammar's shape.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A cost.
#[derive(Clone, Copy)]
pub(super) enum Term {
    /// One that depends on no definition. Most do not, and they take no memory.
    Known(u64),
    /// That of a node, which is not yet known.
    Node(usize),
}

/// Equations over costs.
pub(super) struct Costs {
    definitions: usize,
    nodes: Vec<Node>,
}

#[derive(Clone)]
struct Node {
    /// How many more inputs it needs. Inputs come cheapest first, so a minimum needs only one.
    waiting: usize,
    total: u64,
    /// What each input is multiplied by.
    factor: u64,
    users: Vec<usize>,
}

impl Costs {
    /// Equations for this many definitions, none with an alternative yet.
    pub fn new(definitions: usize) -> Self {
        let node = Node { waiting: 1, total: 0, factor: 1, users: Vec::new() };
        Self { definitions, nodes: vec![node; definitions] }
    }

    pub fn definition(&self, index: usize) -> Term {
        Term::Node(index)
    }

    /// Says that a definition costs at most `alternative`.
    pub fn define(&mut self, index: usize, alternative: Term) {
        let alternative = self.node(alternative);
        self.nodes[alternative].users.push(index);
    }

    pub fn constant(&mut self, cost: u64) -> Term {
        Term::Known(cost)
    }

    pub fn sum(&mut self, own: u64, parts: &[Term]) -> Term {
        let (known, nodes) = split(parts);
        let total = known.fold(own, u64::saturating_add);
        if nodes.is_empty() {
            Term::Known(total)
        } else {
            Term::Node(self.add(nodes.len(), total, 1, &nodes))
        }
    }

    /// With no alternatives, it has no cost at all.
    pub fn minimum(&mut self, alternatives: &[Term]) -> Term {
        let (known, mut nodes) = split(alternatives);
        match known.min().map(Term::Known) {
            Some(least) if nodes.is_empty() => return least,
            least => nodes.extend(least.map(|least| self.node(least))),
        }
        Term::Node(self.add(1, 0, 1, &nodes))
    }

    pub fn times(&mut self, factor: u32, term: Term) -> Term {
        match term {
            _ if factor == 0 => Term::Known(0),
            Term::Known(cost) => Term::Known(cost.saturating_mul(factor.into())),
            Term::Node(node) => Term::Node(self.add(1, 0, factor.into(), &[node])),
        }
    }

    fn node(&mut self, term: Term) -> usize {
        match term {
            Term::Known(cost) => self.add(0, cost, 1, &[]),
            Term::Node(node) => node,
        }
    }

    fn add(&mut self, waiting: usize, total: u64, factor: u64, inputs: &[usize]) -> usize {
        let node = self.nodes.len();
        self.nodes.push(Node { waiting, total, factor, users: Vec::new() });
        inputs.iter().for_each(|&input| self.nodes[input].users.push(node));
        node
    }

    /// The cost of each definition, or `None` where every derivation is endless.
    pub fn solve(mut self) -> Vec<Option<u64>> {
        let constants = self.nodes.iter().enumerate().filter(|(_, node)| node.waiting == 0);
        let mut known: BinaryHeap<_> =
            constants.map(|(at, node)| Reverse((node.total, at))).collect();
        while let Some(Reverse((cost, at))) = known.pop() {
            for user in std::mem::take(&mut self.nodes[at].users) {
                let node = &mut self.nodes[user];
                if node.waiting > 0 {
                    node.waiting -= 1;
                    node.total = node.total.saturating_add(cost.saturating_mul(node.factor));
                    if node.waiting == 0 {
                        known.push(Reverse((node.total, user)));
                    }
                }
            }
        }
        let cost = |node: &Node| (node.waiting == 0).then_some(node.total);
        self.nodes[..self.definitions].iter().map(cost).collect()
    }
}

/// The known costs among `terms`, and the nodes.
fn split(terms: &[Term]) -> (impl Iterator<Item = u64>, Vec<usize>) {
    let known = |term: &Term| if let Term::Known(cost) = *term { Some(cost) } else { None };
    let node = |term: &Term| if let Term::Node(node) = *term { Some(node) } else { None };
    (terms.iter().filter_map(known), terms.iter().filter_map(node).collect())
}
