//! Copies a forest without the derivations in which a rule derives itself over the same text.
//!
//! What a node may derive depends on which rules stand above it with the same text, so a node is
//! copied once for each such set of rules. The copy has no cycle, holds nothing that its root does
//! not reach, and has children before their parents.

use super::forest::{NodeId, Pack, Packed, Symbol};
use super::graph::{Exhausted, RECORD_COST};
use crate::engines::lr::{Role, Tables};
use crate::plan::RuleId;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

/// A node, and the rules above it that have the same text and are in a cycle, sorted.
type Key = (NodeId, Vec<RuleId>);

enum Task {
    Enter(Key),
    /// Its children have been copied. The rules are those that they have above them.
    Leave(Key, Vec<RuleId>),
}

pub(super) struct Unfolding<'a> {
    tables: &'a Tables,
    old: &'a Packed,
    pub new: Packed,
    /// The copy of each node with no rule above it. `NodeId::NONE` if it has no derivation.
    free: Vec<Option<NodeId>>,
    bound: BTreeMap<Key, NodeId>,
    pub budget: u64,
}

impl<'a> Unfolding<'a> {
    pub fn new(tables: &'a Tables, old: &'a Packed, budget: u64) -> Self {
        let free = alloc::vec![None; old.len()];
        Self { tables, old, new: Packed::default(), free, bound: BTreeMap::new(), budget }
    }

    /// The copy of `root`, unless it has no derivation.
    pub fn copy(&mut self, root: NodeId) -> Result<Option<NodeId>, Exhausted> {
        let old = self.old;
        let mut tasks = alloc::vec![Task::Enter((root, Vec::new()))];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Enter(key) if self.known(&key).is_some() => {}
                Task::Enter(key) => match self.above_children(&key) {
                    None => self.remember(key, NodeId::NONE),
                    Some(above) => {
                        let node = key.0;
                        tasks.push(Task::Leave(key, above.clone()));
                        for child in old.packs(node).flat_map(Pack::children) {
                            let key = self.child_key(node, &above, child);
                            // A look-up among the bound nodes takes far longer than a step.
                            let cost = if key.1.is_empty() { 1 } else { 8 * RECORD_COST };
                            self.budget = self.budget.checked_sub(cost).ok_or(Exhausted)?;
                            tasks.extend(self.known(&key).is_none().then_some(Task::Enter(key)));
                        }
                    }
                },
                Task::Leave(key, above) => {
                    let copy = self.assemble(key.0, &above);
                    self.remember(key, copy);
                }
            }
        }
        Ok(self.free[root.index()].filter(|&copy| copy != NodeId::NONE))
    }

    /// The rules of `key` and that of its node. `None` if that is among them already.
    fn above_children(&self, (node, above): &Key) -> Option<Vec<RuleId>> {
        let mut above = above.clone();
        if self.old.node(*node).symbol == Symbol::Nonterminal
            && let Some(nonterminal) = self.old.nonterminal(self.tables, *node)
            && let Role::Rule(rule) = self.tables.nonterminals[nonterminal.index()].role
            && self.tables.glr.cyclic.binary_search(&rule).is_ok()
        {
            above.insert(above.binary_search(&rule).err()?, rule);
        }
        Some(above)
    }

    fn child_key(&self, parent: NodeId, above: &[RuleId], child: NodeId) -> Key {
        let (outer, inner) = (self.old.node(parent), self.old.node(child));
        let same_text = (outer.from, outer.to) == (inner.from, inner.to);
        (child, if same_text { above.to_vec() } else { Vec::new() })
    }

    fn assemble(&mut self, id: NodeId, above: &[RuleId]) -> NodeId {
        let (old, node) = (self.old, self.old.node(id));
        if matches!(node.symbol, Symbol::Terminal | Symbol::Logged) {
            return self.new.add_node(node.symbol, node.from, node.to);
        }
        let mut copy = None;
        for pack in old.packs(id) {
            let copied = |child: NodeId| match child {
                NodeId::NONE => Some(child),
                _ => self.known(&self.child_key(id, above, child)).filter(|&c| c != NodeId::NONE),
            };
            if let (Some(first), Some(rest)) = (copied(pack.first), copied(pack.rest)) {
                let new = &mut self.new;
                let copy =
                    copy.get_or_insert_with(|| new.add_node(node.symbol, node.from, node.to));
                new.add_pack(*copy, Pack { first, rest, ..pack });
            }
        }
        copy.unwrap_or(NodeId::NONE)
    }

    fn known(&self, key: &Key) -> Option<NodeId> {
        if key.1.is_empty() { self.free[key.0.index()] } else { self.bound.get(key).copied() }
    }

    fn remember(&mut self, key: Key, copy: NodeId) {
        if key.1.is_empty() {
            self.free[key.0.index()] = Some(copy);
        } else {
            self.bound.insert(key, copy);
        }
    }
}
