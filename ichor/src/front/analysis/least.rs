//! The least cost of mutually recursive definitions, by Knuth's form of Dijkstra's algorithm.
//!
//! Whether a rule may be empty, whether it can finish and how small its tree can be are all such
//! costs. Unlike iterating over the rules, this takes n log n steps whatever the grammar's shape.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A cost that is not yet known.
#[derive(Clone, Copy)]
pub(super) struct Term(usize);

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
    users: Vec<Term>,
}

impl Costs {
    /// Equations for this many definitions, none with an alternative yet.
    pub fn new(definitions: usize) -> Self {
        let node = Node { waiting: 1, total: 0, factor: 1, users: Vec::new() };
        Self { definitions, nodes: vec![node; definitions] }
    }

    pub fn definition(&self, index: usize) -> Term {
        Term(index)
    }

    /// Says that a definition costs at most `alternative`.
    pub fn define(&mut self, index: usize, alternative: Term) {
        self.nodes[alternative.0].users.push(Term(index));
    }

    pub fn constant(&mut self, cost: u64) -> Term {
        self.sum(cost, &[])
    }

    pub fn sum(&mut self, own: u64, parts: &[Term]) -> Term {
        self.add(parts.len(), own, 1, parts)
    }

    /// With no alternatives, it has no cost at all.
    pub fn minimum(&mut self, alternatives: &[Term]) -> Term {
        self.add(1, 0, 1, alternatives)
    }

    pub fn times(&mut self, factor: u32, term: Term) -> Term {
        if factor == 0 { self.constant(0) } else { self.add(1, 0, factor.into(), &[term]) }
    }

    fn add(&mut self, waiting: usize, total: u64, factor: u64, inputs: &[Term]) -> Term {
        let term = Term(self.nodes.len());
        self.nodes.push(Node { waiting, total, factor, users: Vec::new() });
        inputs.iter().for_each(|input| self.nodes[input.0].users.push(term));
        term
    }

    /// The cost of each definition, or `None` where every derivation is endless.
    pub fn solve(mut self) -> Vec<Option<u64>> {
        let constants = self.nodes.iter().enumerate().filter(|(_, node)| node.waiting == 0);
        let mut known: BinaryHeap<_> =
            constants.map(|(at, node)| Reverse((node.total, at))).collect();
        while let Some(Reverse((cost, at))) = known.pop() {
            for Term(user) in std::mem::take(&mut self.nodes[at].users) {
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
