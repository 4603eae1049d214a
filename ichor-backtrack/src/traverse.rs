//! Walks through bound variables that end on cyclic terms and do not repeat shared ones.
//!
//! While terms are borrowed they stay in place, so an address identifies a subterm.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::{fmt, ptr};

use crate::bindings::resolve;
use crate::{Bindings, Term, Var};

/// Spares most steps of a walk the lookup that tells whether it has been there before.
///
/// Each lookup that finds something new pays for a few more unchecked steps, so a walk still takes
/// time in proportion to the number of distinct subterms, and a short one looks nothing up.
pub(crate) struct Credit(u32);

impl Credit {
    const INITIAL: u32 = 128;
    const EARNED: u32 = 32;

    pub(crate) fn new() -> Self {
        Self(Self::INITIAL)
    }

    /// Whether to take the step.
    #[inline]
    pub(crate) fn allows(&mut self, is_new: impl FnOnce() -> bool) -> bool {
        if self.0 > 0 {
            self.0 -= 1;
        } else if is_new() {
            self.0 = Self::EARNED;
        } else {
            return false;
        }
        true
    }
}

/// The unbound variables under `roots`, from the left, some of them more than once.
pub(crate) fn unbound<'a, T: Term>(
    values: &'a [OnceCell<T>],
    roots: impl IntoIterator<Item = &'a T>,
) -> impl Iterator<Item = Var> {
    let mut roots = roots.into_iter();
    let (mut pending, mut seen, mut credit) = (Vec::new(), HashSet::new(), Credit::new());
    std::iter::from_fn(move || {
        loop {
            let term = resolve(values, pending.pop().or_else(|| roots.next())?);
            if let Some(var) = term.as_var() {
                return Some(var);
            }
            if term.child(0).is_some() && credit.allows(|| seen.insert(ptr::from_ref(term))) {
                let first = pending.len();
                pending.extend(term.children());
                pending[first..].reverse();
            }
        }
    })
}

impl<T: Term> Bindings<T> {
    /// The unbound variables in `terms`, each once, from the left.
    pub fn free_variables<'a>(&'a self, terms: impl IntoIterator<Item = &'a T>) -> Vec<Var> {
        let mut listed = HashSet::new();
        unbound(&self.values, terms).filter(|&var| listed.insert(var)).collect()
    }

    /// `term` with each bound variable replaced by its value, all the way down.
    ///
    /// ```
    /// # include!("../tests/it/terms.rs");
    /// # fn main() {
    /// use ichor_backtrack::{Bindings, Cyclic};
    ///
    /// let mut bindings = Bindings::<Tm>::new();
    /// let (x, y) = (bindings.fresh(), bindings.fresh());
    /// bindings.unify(&x, &atom("a"));
    /// assert_eq!(bindings.substitute(&app("f", [x])), Ok(app("f", [atom("a")])));
    ///
    /// bindings.unify(&y, &app("f", [y.clone()]));
    /// assert_eq!(bindings.substitute(&y), Err(Cyclic));
    /// # }
    /// ```
    pub fn substitute(&self, term: &T) -> Result<T, Cyclic> {
        self.substitute_with(term, T::from_var)
    }

    /// [`substitute`](Self::substitute), and `rename` replaces the unbound variables: the way to
    /// copy a term. It must give the same answer whenever it is asked about the same variable,
    /// because what `term` shares is copied once and stays shared.
    pub fn substitute_with(&self, term: &T, mut rename: impl FnMut(Var) -> T) -> Result<T, Cyclic> {
        // `None` while the subterm's own children are being copied.
        let mut copies: HashMap<*const T, Option<T>> = HashMap::new();
        // The ancestors of `next`, each with the place in `done` where its children start.
        let mut open: Vec<(&T, usize)> = Vec::new();
        let mut done: Vec<T> = Vec::new();
        let mut next = term;
        loop {
            let term = self.resolve(next);
            let mut copy = if let Some(var) = term.as_var() {
                rename(var)
            } else if let Some(first) = term.child(0) {
                if let Some(copy) = copies.get(&ptr::from_ref(term)) {
                    copy.clone().ok_or(Cyclic)?
                } else {
                    copies.insert(term, None);
                    open.push((term, done.len()));
                    next = first;
                    continue;
                }
            } else {
                term.clone()
            };
            next = loop {
                let Some(&(parent, start)) = open.last() else { return Ok(copy) };
                done.push(copy);
                if let Some(sibling) = parent.child(done.len() - start) {
                    break sibling;
                }
                open.pop();
                copy = parent.with_children(done.drain(start..).collect());
                copies.insert(parent, Some(copy.clone()));
            };
        }
    }
}

/// A term contains itself through a variable, so it cannot be written out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cyclic;

impl fmt::Display for Cyclic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the term contains itself")
    }
}

impl std::error::Error for Cyclic {}
