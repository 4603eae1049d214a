//! The shared packed forest: every derivation, with at most two children in a pack.

use crate::engines::lr::{NonterminalId, ProductionId, Tables};
use alloc::vec::Vec;

crate::index_types! {
    /// An index into `Packed::nodes`.
    pub(super) struct NodeId(u32);
    /// An index into `Packed::packs`.
    pub(super) struct PackId(u32);
}

impl NodeId {
    pub const NONE: Self = Self(u32::MAX);
}

impl PackId {
    const NONE: Self = Self(u32::MAX);
}

/// What a node of the forest stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    Terminal,
    /// A symbol from the time of one stack. Its derivation has been logged already.
    Logged,
    Nonterminal,
    /// The last two or more symbols of a production.
    Rest,
}

/// A symbol between two places of the input.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub symbol: Symbol,
    /// Whether ANTLR's rule has left it, and all below it, at most one pack.
    pub is_decided: bool,
    pub from: u32,
    pub to: u32,
    packs: PackId,
}

/// One way to derive a node: its first symbol and all after that. Either may be `NodeId::NONE`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pack {
    pub production: ProductionId,
    pub first: NodeId,
    pub rest: NodeId,
}

impl Pack {
    pub fn children(self) -> impl DoubleEndedIterator<Item = NodeId> {
        [self.first, self.rest].into_iter().filter(|&child| child != NodeId::NONE)
    }
}

/// Nodes and their packs.
#[derive(Clone, Debug, Default)]
pub(super) struct Packed {
    nodes: Vec<Node>,
    /// Each pack, and the next of its node.
    packs: Vec<(Pack, PackId)>,
}

impl Packed {
    #[inline]
    pub fn node(&self, node: NodeId) -> Node {
        self.nodes[node.index()]
    }

    /// How many nodes there are.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The most shifts and reductions to allow one derivation. Only empty nodes can be used twice,
    /// but rules that double them give trees of any size.
    pub fn longest_derivation(&self) -> usize {
        (self.nodes.len() + 4096).saturating_mul(64)
    }

    /// How many nodes and packs there are.
    #[inline]
    pub fn size(&self) -> (usize, usize) {
        (self.nodes.len(), self.packs.len())
    }

    /// Goes back to an earlier [`Self::size`]. No older node may have gained a pack.
    pub fn truncate(&mut self, (nodes, packs): (usize, usize)) {
        self.nodes.truncate(nodes);
        self.packs.truncate(packs);
    }

    #[inline]
    pub fn packs(&self, node: NodeId) -> impl Iterator<Item = Pack> + Clone {
        let entry = |pack: PackId| self.packs.get(pack.index());
        core::iter::successors(entry(self.node(node).packs), move |&&(_, next)| entry(next))
            .map(|&(pack, _)| pack)
    }

    /// The nonterminal that `node` is, or is the rest of.
    pub fn nonterminal(&self, tables: &Tables, node: NodeId) -> Option<NonterminalId> {
        Some(tables.production(self.packs(node).next()?.production).nonterminal)
    }

    /// Where the first symbol of `pack` ends.
    #[inline]
    pub fn split(&self, pack: Pack) -> u32 {
        self.nodes.get(pack.first.index()).map_or(0, |first| first.to)
    }

    #[inline]
    pub fn add_node(&mut self, symbol: Symbol, from: u32, to: u32) -> NodeId {
        self.nodes.push(Node { symbol, is_decided: false, from, to, packs: PackId::NONE });
        NodeId::new(self.nodes.len() - 1)
    }

    #[inline]
    pub fn add_pack(&mut self, node: NodeId, pack: Pack) {
        let id = PackId::new(self.packs.len());
        let next = core::mem::replace(&mut self.nodes[node.index()].packs, id);
        self.packs.push((pack, next));
    }

    /// Whether the packs of `node` hold all symbols of their productions.
    #[inline]
    pub fn is_whole(&self, node: NodeId) -> bool {
        self.node(node).symbol == Symbol::Nonterminal
    }

    /// Leaves `node` only `best`, which is one of its packs if it has any.
    #[inline]
    pub fn decide(&mut self, node: NodeId, best: Option<Pack>) {
        let node = &mut self.nodes[node.index()];
        node.is_decided = true;
        if let Some(best) = best {
            self.packs[node.packs.index()] = (best, PackId::NONE);
        }
    }

    /// Adds `pack`, but of two with one production keeps only that whose first symbol is longer.
    /// Gives how many packs it had to pass.
    #[inline]
    pub fn improve(&mut self, node: NodeId, pack: Pack) -> u64 {
        let (mut id, mut passed) = (self.node(node).packs, 0);
        while let Some(&(rival, next)) = self.packs.get(id.index()) {
            if rival.production == pack.production {
                if self.split(pack) > self.split(rival) {
                    self.packs[id.index()].0 = pack;
                }
                return passed;
            }
            (id, passed) = (next, passed + 1);
        }
        self.add_pack(node, pack);
        passed
    }
}
