//! Reachability and cycles in a directed graph of the caller's own keys.

use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// A directed graph, in which an edge from `a` to `b` reads "`a` depends on `b`".
///
/// No method recurses, each takes time in proportion to the size of the graph at most, and the
/// order of every result depends only on the order in which nodes and edges were added.
///
/// ```
/// use ichor_toolkit::Graph;
///
/// let mut calls = Graph::from_iter([("main", "even"), ("even", "odd"), ("odd", "even")]);
/// calls.add_node("unused");
///
/// assert!(!calls.reachable_from(["main"]).contains("unused"));
/// assert_eq!(calls.cycles(), [["even", "odd"]]);
/// let order = calls.components();
/// let rank = |name| order.iter().position(|group| group.contains(&name));
/// assert!(rank("even") == rank("odd") && rank("odd") < rank("main"));
/// ```
#[derive(Clone, Debug)]
pub struct Graph<N> {
    /// A key's position here is its index in `edges`.
    keys: IndexSet<N>,
    edges: DiGraph<(), ()>,
}

impl<N> Default for Graph<N> {
    fn default() -> Self {
        Self { keys: IndexSet::new(), edges: DiGraph::new() }
    }
}

impl<N: Clone + Eq + Hash> Graph<N> {
    /// An empty graph.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a node, unless it is there already.
    pub fn add_node(&mut self, node: N) {
        self.intern(node);
    }

    /// Adds an edge, and each of its ends that is new.
    pub fn add_edge(&mut self, from: N, to: N) {
        let (from, to) = (self.intern(from), self.intern(to));
        self.edges.add_edge(from, to, ());
    }

    /// The `roots` and all that they lead to, nearest first.
    pub fn reachable_from(&self, roots: impl IntoIterator<Item = N>) -> IndexSet<N> {
        let mut reached: IndexSet<N> = roots.into_iter().collect();
        let mut visited = 0;
        while let Some(node) = reached.get_index(visited) {
            visited += 1;
            if let Some(index) = self.keys.get_index_of(node) {
                let successors = self.successors(NodeIndex::new(index));
                reached.extend(successors.map(|next| self.key(next)));
            }
        }
        reached
    }

    /// The strongly connected components, each after all those that it depends on. A node that is
    /// on no cycle is a component by itself. Members stand in the order in which they were added.
    pub fn components(&self) -> Vec<Vec<N>> {
        self.sorted_components().map(|members| self.keys_of(members)).collect()
    }

    /// Those of the [`components`](Self::components) whose members depend on themselves.
    pub fn cyclic_components(&self) -> Vec<Vec<N>> {
        self.sorted_components()
            .filter(|members| members.len() > 1 || self.edges.contains_edge(members[0], members[0]))
            .map(|members| self.keys_of(members))
            .collect()
    }

    /// One cycle to show for each of the [`cyclic_components`](Self::cyclic_components): a shortest
    /// one through its first member. The cycle `a → b → a` is given as `[a, b]`.
    pub fn cycles(&self) -> Vec<Vec<N>> {
        self.sorted_components()
            .filter_map(|members| self.shortest_cycle(&members))
            .map(|cycle| self.keys_of(cycle))
            .collect()
    }

    fn intern(&mut self, node: N) -> NodeIndex {
        let (index, is_new) = self.keys.insert_full(node);
        if is_new { self.edges.add_node(()) } else { NodeIndex::new(index) }
    }

    fn key(&self, index: NodeIndex) -> N {
        self.keys[index.index()].clone()
    }

    fn keys_of(&self, indices: Vec<NodeIndex>) -> Vec<N> {
        indices.into_iter().map(|index| self.key(index)).collect()
    }

    /// In the order of `add_edge`; petgraph lists the newest edge first.
    fn successors(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        self.edges.neighbors(node).collect::<Vec<_>>().into_iter().rev()
    }

    fn sorted_components(&self) -> impl Iterator<Item = Vec<NodeIndex>> {
        // Not `tarjan_scc`, which recurses on the length of a path.
        kosaraju_scc(&self.edges).into_iter().map(|mut members| {
            members.sort_unstable();
            members
        })
    }

    /// A breadth-first search from the first of the sorted `members`, which stays among them.
    fn shortest_cycle(&self, members: &[NodeIndex]) -> Option<Vec<NodeIndex>> {
        let start = members[0];
        let mut reached_from = IndexMap::from([(start, None)]);
        let mut visited = 0;
        while let Some((&node, _)) = reached_from.get_index(visited) {
            visited += 1;
            for next in self.successors(node) {
                if next == start {
                    let backwards = std::iter::successors(Some(node), |node| reached_from[node]);
                    let mut cycle: Vec<_> = backwards.collect();
                    cycle.reverse();
                    return Some(cycle);
                }
                if members.binary_search(&next).is_ok() {
                    reached_from.entry(next).or_insert(Some(node));
                }
            }
        }
        None
    }
}

impl<N: Clone + Eq + Hash> Extend<(N, N)> for Graph<N> {
    fn extend<I: IntoIterator<Item = (N, N)>>(&mut self, edges: I) {
        for (from, to) in edges {
            self.add_edge(from, to);
        }
    }
}

impl<N: Clone + Eq + Hash> FromIterator<(N, N)> for Graph<N> {
    fn from_iter<I: IntoIterator<Item = (N, N)>>(edges: I) -> Self {
        let mut graph = Self::new();
        graph.extend(edges);
        graph
    }
}
