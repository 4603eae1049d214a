//! What a parser knows of its grammar's nodes without parsing anything.

use crate::{KindId, NodeBuilder, Parser};

impl Parser {
    /// The kind of the nodes with this [name](crate::Node::name), to compare with [`Node::kind`](crate::Node::kind).
    ///
    /// `None` if there is no such kind, or several. Where two rules have a `-> name`, write `rule/name`.
    pub fn kind(&self, name: &str) -> Option<KindId> {
        let mut kinds = self.plan.schema.kinds_named(name);
        kinds.next().filter(|_| kinds.next().is_none())
    }

    /// The way to build a node of this grammar without parsing it.
    pub fn builder(&self) -> NodeBuilder {
        NodeBuilder::new(self.plan.clone())
    }
}
