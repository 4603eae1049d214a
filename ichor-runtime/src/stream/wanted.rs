//! Tells which nodes are the items of a stream.

use crate::plan::{KindClass, KindId, NameId, Schema};
use crate::{Node, Tree, UnknownRule, Visit};
use alloc::vec::Vec;
use core::iter;

/// The nodes that are items.
pub(super) struct Wanted {
    /// By `KindId`.
    kinds: Vec<bool>,
    /// The label of a node that stands for the rule, by `-> _`.
    label: Option<NameId>,
}

impl Wanted {
    /// The nodes of the rule, `->` alternative or token of this name.
    pub fn named(schema: &Schema, name: &str) -> Result<Self, UnknownRule> {
        let is_of_rule = |id| {
            let kind = schema.kind(KindId::new(id));
            kind.class == KindClass::Rule && schema.names[kind.capture.index()] == name
        };
        let mut kinds = Vec::from_iter((0..schema.kinds.len()).map(is_of_rule));
        schema.kinds_named(name).for_each(|kind| kinds[kind.index()] = true);
        let is_rule = schema.rules.iter().any(|rule| rule.name == name && !rule.hidden);
        let label = schema.names.iter().position(|it| is_rule && it == name).map(NameId::new);
        (is_rule || kinds.contains(&true)).then_some(()).ok_or_else(|| {
            UnknownRule::new(name, schema, schema.kinds.iter().map(|it| &*it.name))
        })?;
        Ok(Self { kinds, label })
    }

    pub fn items<'t, 's>(&self, tree: &'t Tree<'s>) -> impl Iterator<Item = Node<'t, 's>> {
        let mut walk = tree.root().walk();
        iter::from_fn(move || {
            let item = walk.find_map(|visit| match visit {
                Visit::Enter(node) => self.has(node).then_some(node),
                Visit::Leave(_) => None,
            })?;
            walk.skip_children();
            Some(item)
        })
    }

    pub fn item_at<'t, 's>(&self, tree: &'t Tree<'s>, offset: u32) -> Option<Node<'t, 's>> {
        let node = tree.node_at(offset as usize)?;
        iter::once(node).chain(node.ancestors()).filter(|&node| self.has(node)).last()
    }

    pub fn has(&self, node: Node) -> bool {
        self.kinds.get(node.kind().index()) == Some(&true) || self.label == Some(node.label_id())
    }
}
