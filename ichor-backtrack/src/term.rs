//! What the crate needs to know about the user's term type.

/// A tree whose children are of its own type. The crate's front page implements it.
pub trait Structure: Sized {
    /// The child at `index`, counting from 0, or `None` past the last.
    fn child(&self, index: usize) -> Option<&Self>;

    /// This node with other children, as many as it has now. For a leaf, that is a copy.
    fn with_children(&self, children: Vec<Self>) -> Self;

    /// The children, in order.
    fn children(&self) -> impl Iterator<Item = &Self> {
        (0..).map_while(|index| self.child(index))
    }
}

/// A tree that may hold variables, which are leaves.
///
/// Binding a variable clones its value, so a clone should be cheap: keep children behind a
/// [`Shared`](crate::Shared).
pub trait Term: Structure + Clone {
    /// The term that is just this variable.
    fn from_var(var: Var) -> Self;

    /// The variable that this term is, if it is one.
    fn as_var(&self) -> Option<Var>;

    /// Whether two terms, neither a variable, are equal apart from their children. The crate
    /// compares the children, and their number.
    fn same_head(&self, other: &Self) -> bool;
}

/// A logic variable. It belongs to the [`Bindings`](crate::Bindings) that made it, and variables
/// are ordered from the oldest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub(crate) usize);

impl Var {
    /// The variable's number: a `Bindings` counts up from 0.
    #[inline]
    pub fn index(self) -> usize {
        self.0
    }
}
