//! What can stand directly in each kind of node. Queries and built trees are checked against it.

use super::{KindClass, KindId, NameId, RuleId, Schema};
use alloc::vec;
use alloc::vec::Vec;

/// Something that the body of a kind or a rule mentions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    /// A child of this kind, under this label.
    Child(KindId, NameId),
    /// A token that is not captured.
    Token(KindId),
    /// All that a rule gives its caller. A label replaces those of the children.
    Rule(RuleId, NameId),
    /// Any child that a callback builds.
    Anything,
    /// No child at all, as one way to match. Only a kind has this.
    Nothing,
}

impl Schema {
    /// The contents of a kind, with each rule replaced by what it gives.
    pub fn contents_of(&self, kind: KindId) -> Vec<Content> {
        let Some(own) = self.kind_contents.get(kind.index()) else {
            return vec![Content::Anything];
        };
        let mut pending: Vec<_> = own.iter().rev().copied().collect();
        // By `RuleId`: the labels under which it has been opened.
        let (mut found, mut opened) = (Vec::new(), vec![Vec::new(); self.rule_contents.len()]);
        while let Some(content) = pending.pop() {
            let Content::Rule(rule, label) = content else {
                found.push(content);
                continue;
            };
            if !opened[rule.index()].contains(&label) {
                opened[rule.index()].push(label);
                pending.extend(self.rule_contents[rule.index()].iter().rev().map(|&inner| {
                    match inner {
                        Content::Child(kind, _) if label != NameId::NONE => {
                            Content::Child(kind, label)
                        }
                        Content::Rule(rule, _) if label != NameId::NONE => {
                            Content::Rule(rule, label)
                        }
                        other => other,
                    }
                }));
            }
        }
        found
    }

    /// The kinds that [`Node::name`](crate::Node::name) calls `name`. With `rule/name`, only that
    /// rule's.
    pub fn kinds_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = KindId> + 'a {
        (0..self.kinds.len()).map(KindId::new).filter(move |&id| {
            let (kind, rule) = (self.kind(id), &*self.names[self.kind(id).capture.index()]);
            let qualified = name.strip_prefix(rule).and_then(|rest| rest.strip_prefix('/'));
            kind.class != KindClass::Reserved && [Some(name), qualified].contains(&Some(&kind.name))
        })
    }
}
