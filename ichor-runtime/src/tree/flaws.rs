//! Which nodes of a recovered tree are still of use.

use super::{Node, Tree};
use crate::plan::Shape;
use alloc::boxed::Box;
use alloc::vec::Vec;

/// How much recovery has left of a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Condition {
    /// Nothing inside it is an error or is missing.
    Intact,
    /// Something is, but it has every capture that its typed view promises.
    Damaged,
    /// It lacks such a capture.
    Ruined,
}

impl Node<'_, '_> {
    /// Whether it or anything inside it is an error or is missing.
    #[inline]
    pub fn has_errors(self) -> bool {
        self.tree.recovered && self.condition() != Condition::Intact
    }

    /// Whether a typed view of it could not keep its promises.
    #[inline]
    pub(crate) fn is_ruined(self) -> bool {
        self.tree.recovered && self.condition() == Condition::Ruined
    }

    #[cold]
    #[inline(never)]
    fn condition(self) -> Condition {
        self.tree.cache().conditions.get_or_init(|| Box::new(survey(self.tree)))
            [self.index as usize]
    }
}

/// The condition of each record. Children come before their parents.
fn survey(tree: &Tree) -> Vec<Condition> {
    let mut conditions = Vec::with_capacity(tree.records.len());
    for index in 0..tree.records.len() as u32 {
        let node = Node { tree, index };
        let of = |child: &Node| conditions[child.index as usize];
        let usable = || node.children().filter(|child| of(child) != Condition::Ruined);
        let captures = || node.info().captures.iter();
        let lacks_one = || {
            let mut required = captures().filter(|capture| capture.shape == Shape::One);
            required.any(|capture| usable().all(|child| child.capture_id() != capture.name))
        };
        // The view may be an enum, which needs one of its variants.
        let lacks_all = || {
            captures().len() > 1
                && captures().all(|capture| capture.shape == Shape::Optional)
                && usable().next().is_none()
        };
        let damaged = node.children().any(|child| of(&child) != Condition::Intact);
        conditions.push(match damaged {
            _ if node.is_error() || node.is_missing() => Condition::Ruined,
            false => Condition::Intact,
            true if lacks_one() || lacks_all() => Condition::Ruined,
            true => Condition::Damaged,
        });
    }
    conditions
}
