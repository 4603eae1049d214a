//! The variables, their values, and the trail that undoes them.

use std::cell::OnceCell;

use crate::{Term, Var};

/// Variables and their values, on a trail: undoing takes time in proportion to what was bound.
///
/// A variable must be used only with the `Bindings` that made it, and not after a
/// [`rewind`](Self::rewind) has freed it. To bind any other is a fault of the program, which
/// panics or binds a stranger.
///
/// ```
/// # include!("../tests/it/terms.rs");
/// # fn main() {
/// use ichor_backtrack::Bindings;
///
/// let mut bindings = Bindings::<Tm>::new();
/// let (x, y) = (bindings.fresh(), bindings.fresh());
/// let before = bindings.mark();
///
/// assert!(bindings.unify(&app("f", [x.clone(), atom("b")]), &app("f", [atom("a"), y.clone()])));
/// assert_eq!(bindings.resolve(&x), &atom("a"));
///
/// bindings.undo(before);
/// assert_eq!(bindings.resolve(&x), &x);
/// assert!(!bindings.unify_with_occurs_check(&x, &app("f", [x.clone()])));
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Bindings<T> {
    /// Cells, so that unification can bind one variable while it borrows the values of others.
    pub(crate) values: Vec<OnceCell<T>>,
    pub(crate) trail: Vec<Var>,
}

/// A moment in the life of a [`Bindings`], to go back to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    variables: usize,
    trail: usize,
}

impl Mark {
    /// Whether `var` was made after this moment.
    pub fn precedes(self, var: Var) -> bool {
        var.0 >= self.variables
    }
}

impl<T> Default for Bindings<T> {
    fn default() -> Self {
        Self { values: Vec::new(), trail: Vec::new() }
    }
}

impl<T: Term> Bindings<T> {
    /// No variables yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A new, unbound variable.
    pub fn fresh_var(&mut self) -> Var {
        self.values.push(OnceCell::new());
        Var(self.values.len() - 1)
    }

    /// A new, unbound variable, as a term.
    pub fn fresh(&mut self) -> T {
        T::from_var(self.fresh_var())
    }

    /// How many variables there are, bound or not.
    pub fn variable_count(&self) -> usize {
        self.values.len()
    }

    /// Gives `var` a value, with no occurs check. If it has one already, changes nothing and
    /// returns `false`. A variable bound to itself stays unbound.
    #[inline]
    pub fn bind(&mut self, var: Var, value: T) -> bool {
        let cell = &self.values[var.0];
        if self.resolve(&value).as_var() == Some(var) {
            return true;
        }
        let was_unbound = cell.set(value).is_ok();
        if was_unbound {
            self.trail.push(var);
        }
        was_unbound
    }

    /// Follows bound variables until `term` is an unbound variable or not a variable. Its children
    /// stay as they are; [`substitute`](Self::substitute) resolves those too.
    #[inline]
    pub fn resolve<'a>(&'a self, term: &'a T) -> &'a T {
        resolve(&self.values, term)
    }

    /// The present moment.
    pub fn mark(&self) -> Mark {
        Mark { variables: self.values.len(), trail: self.trail.len() }
    }

    /// The variables that have been bound since `mark`, in that order.
    pub fn bound_since(&self, mark: Mark) -> &[Var] {
        self.trail.get(mark.trail..).unwrap_or_default()
    }

    /// Unbinds the variables that have been bound since `mark`. Later marks lose their meaning.
    pub fn undo(&mut self, mark: Mark) {
        for var in self.trail.drain(mark.trail.min(self.trail.len())..) {
            self.values[var.0].take();
        }
    }

    /// [`undo`](Self::undo), and frees the variables made since `mark` for use again. A search
    /// does this when it backtracks, so that branches that failed cost no memory.
    pub fn rewind(&mut self, mark: Mark) {
        self.undo(mark);
        self.values.truncate(mark.variables);
    }
}

#[inline]
pub(crate) fn resolve<'a, T: Term>(values: &'a [OnceCell<T>], mut term: &'a T) -> &'a T {
    while let Some(value) = term.as_var().and_then(|var| values.get(var.0)?.get()) {
        term = value;
    }
    term
}
