//! Folding and rewriting a tree without recursion.

use std::convert::Infallible;

use ichor_backtrack::Structure;

/// Walks over any [`Structure`], however deep. A subtree that occurs twice is visited twice.
///
/// To drop a deep tree as well, keep its children behind a [`Shared`](crate::Shared).
///
/// ```
/// use ichor_toolkit::{Shared, Structure, TermWalk};
///
/// #[derive(Clone, Debug, PartialEq)]
/// enum Expr {
///     Number(u8),
///     Sum(Shared<[Expr]>),
/// }
///
/// impl Structure for Expr {
///     fn child(&self, index: usize) -> Option<&Self> {
///         if let Expr::Sum(terms) = self { terms.get(index) } else { None }
///     }
///     fn with_children(&self, children: Vec<Self>) -> Self {
///         if let Expr::Sum(_) = self { Expr::Sum(children.into()) } else { self.clone() }
///     }
/// }
///
/// let expr = Expr::Sum([Expr::Number(200), Expr::Sum([Expr::Number(100)].into())].into());
/// assert_eq!(expr.subterms().count(), 4);
///
/// let height = expr.fold(|_, heights: Vec<u32>| 1 + heights.into_iter().max().unwrap_or(0));
/// assert_eq!(height, 3);
///
/// let flat = expr.rewrite(|node| match &node {
///     Expr::Sum(terms) if terms.len() == 1 => terms[0].clone(),
///     _ => node,
/// });
/// assert_eq!(flat, Expr::Sum([Expr::Number(200), Expr::Number(100)].into()));
///
/// let value = expr.try_fold(|node, values| match node {
///     Expr::Number(number) => Ok(*number),
///     Expr::Sum(_) => values.into_iter().try_fold(0, u8::checked_add).ok_or("overflow"),
/// });
/// assert_eq!(value, Err("overflow"));
/// ```
pub trait TermWalk: Structure {
    /// This node and all below it, parents first and from the left.
    fn subterms(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            let first = pending.len();
            pending.extend(node.children());
            pending[first..].reverse();
            Some(node)
        })
    }

    /// Computes a value for each node from those of its children, from the leaves up.
    fn fold<'a, V>(&'a self, mut combine: impl FnMut(&'a Self, Vec<V>) -> V) -> V {
        let Ok(value) = self.try_fold(|node, values| Ok::<_, Infallible>(combine(node, values)));
        value
    }

    /// [`fold`](Self::fold), which stops at the first error.
    fn try_fold<'a, V, E>(
        &'a self,
        mut combine: impl FnMut(&'a Self, Vec<V>) -> Result<V, E>,
    ) -> Result<V, E> {
        // Each node stands with the place in `values` where those of its children start.
        let (mut ancestors, mut values) = (Vec::new(), Vec::new());
        let (mut node, mut start) = (self, 0);
        loop {
            if let Some(child) = node.child(values.len() - start) {
                ancestors.push((node, start));
                (node, start) = (child, values.len());
                continue;
            }
            let value = combine(node, values.drain(start..).collect())?;
            let Some(parent) = ancestors.pop() else { return Ok(value) };
            values.push(value);
            (node, start) = parent;
        }
    }

    /// A new tree, made from the leaves up: `rule` gets each node, with its children rewritten
    /// already, and returns it or a replacement. A replacement is not rewritten again.
    #[must_use]
    fn rewrite(&self, mut rule: impl FnMut(Self) -> Self) -> Self {
        self.fold(|node, children| rule(node.with_children(children)))
    }
}

impl<T: Structure> TermWalk for T {}
