//! Nodes that outlive their parse.

use super::{Cache, Node, Tree};
use alloc::boxed::Box;
use alloc::sync::{Arc, Weak};
use core::fmt;
use once_cell::race::OnceBox;

/// A copy of an input.
#[derive(Clone)]
pub(super) enum Input {
    Text(Arc<str>),
    /// Bytes that are not UTF-8.
    Bytes(Arc<[u8]>),
}

self_cell::self_cell!(
    /// A copy of a tree and of its source.
    pub(super) struct OwnedTree {
        owner: Input,
        #[covariant]
        dependent: Tree,
    }
);

/// Where a tree's detached nodes live.
pub(super) enum Owner {
    Copy(Arc<OwnedTree>),
    /// The tree is such a copy already.
    Itself(Weak<OwnedTree>),
}

/// A node that owns its tree and source, for a closure or a macro that outlives the parse.
/// Cloning it is cheap.
#[derive(Clone)]
pub struct DetachedNode {
    tree: Arc<OwnedTree>,
    index: u32,
}

impl DetachedNode {
    /// The root of the tree that `make` gives for `source`.
    pub(super) fn root_of(
        source: Arc<str>,
        make: impl for<'s> FnOnce(&'s str) -> Tree<'s>,
    ) -> Self {
        let tree = owned(Input::Text(source), |source, _| make(source));
        Self { index: tree.borrow_dependent().root().index, tree }
    }

    /// The node, with the spans, lines and columns that it had.
    #[inline]
    pub fn node(&self) -> Node<'_, '_> {
        Node { tree: self.tree.borrow_dependent(), index: self.index }
    }
}

impl Node<'_, '_> {
    /// An owned, `'static` form of the node.
    ///
    /// The first call copies the tree and the source. All later ones share that copy.
    pub fn detach(self) -> DetachedNode {
        let owner = || Box::new(Owner::Copy(self.tree.to_owned_tree()));
        let tree = match self.tree.cache().owner.get_or_init(owner) {
            Owner::Copy(tree) => Arc::clone(tree),
            Owner::Itself(tree) => tree.upgrade().expect("a node keeps its tree alive"),
        };
        DetachedNode { tree, index: self.index }
    }
}

impl Tree<'_> {
    fn to_owned_tree(&self) -> Arc<OwnedTree> {
        let copy = || match self.source.len() == self.bytes.len() {
            true => Box::new(Input::Text(self.source.into())),
            false => Box::new(Input::Bytes(self.bytes.into())),
        };
        let input = self.cache().source.copy.get_or_init(copy).clone();
        owned(input, |source, bytes| Tree { source, bytes, ..self.clone() })
    }
}

/// The tree that `make` gives for `source`, as its own owner.
fn owned(input: Input, make: impl for<'s> FnOnce(&'s str, &'s [u8]) -> Tree<'s>) -> Arc<OwnedTree> {
    Arc::new_cyclic(|itself| {
        OwnedTree::new(input, |input| {
            let tree = match input {
                Input::Text(source) => make(source, source.as_bytes()),
                Input::Bytes(bytes) => make("", bytes),
            };
            let owner = Box::new(Owner::Itself(itself.clone()));
            let cache = Cache { owner: OnceBox::with_value(owner), ..tree.cache().clone() };
            Tree { cache: OnceBox::with_value(Box::new(cache)), ..tree }
        })
    })
}

impl PartialEq for DetachedNode {
    fn eq(&self, other: &Self) -> bool {
        self.node() == other.node()
    }
}

impl Eq for DetachedNode {}

impl fmt::Display for DetachedNode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.node().fmt(f)
    }
}

impl fmt::Debug for DetachedNode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
