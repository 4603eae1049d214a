//! Unification, of finite and of cyclic terms.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ptr;

use crate::bindings::resolve;
use crate::traverse::{Credit, unbound};
use crate::{Bindings, Term, Var};

impl<T: Term> Bindings<T> {
    /// Binds as little as makes the two terms equal. If nothing does, binds nothing and returns
    /// `false`.
    ///
    /// There is no occurs check, so `X` and `f(X)` unify and make a cyclic term. Such terms unify
    /// in their turn, as the infinite trees that they stand for.
    ///
    /// Of two variables the younger is bound to the older, and [`resolve`](Self::resolve) follows
    /// the whole chain each time. To make many variables equal, unify each with the oldest.
    pub fn unify(&mut self, left: &T, right: &T) -> bool {
        self.unify_checking::<false>(left, right)
    }

    /// [`unify`](Self::unify), but fails rather than bind a variable to a term that holds it.
    pub fn unify_with_occurs_check(&mut self, left: &T, right: &T) -> bool {
        self.unify_checking::<true>(left, right)
    }

    fn unify_checking<const OCCURS_CHECK: bool>(&mut self, left: &T, right: &T) -> bool {
        let before = self.mark();
        let mut unifier = Unifier::<T, OCCURS_CHECK> {
            values: &self.values,
            trail: &mut self.trail,
            next: None,
            later: Vec::new(),
        };
        let unified = unifier.heads(left, right) && unifier.pending_children();
        if !unified {
            self.undo(before);
        }
        unified
    }
}

struct Unifier<'a, T, const OCCURS_CHECK: bool> {
    values: &'a [OnceCell<T>],
    trail: &'a mut Vec<Var>,
    /// With `later`, the pairs whose children remain. Kept apart so that a list allocates nothing.
    next: Option<(&'a T, &'a T)>,
    later: Vec<(&'a T, &'a T)>,
}

impl<'a, T: Term, const OCCURS_CHECK: bool> Unifier<'a, T, OCCURS_CHECK> {
    #[inline]
    fn heads(&mut self, left: &'a T, right: &'a T) -> bool {
        let (left, right) = (resolve(self.values, left), resolve(self.values, right));
        match (left.as_var(), right.as_var()) {
            (Some(a), Some(b)) if a == b => true,
            // The younger points to the older, which keeps chains of variables short.
            (Some(a), Some(b)) if a < b => self.bind(b, left),
            (Some(var), _) => self.bind(var, right),
            (_, Some(var)) => self.bind(var, left),
            (None, None) => {
                if left.child(0).is_some() || right.child(0).is_some() {
                    self.later.extend(self.next.replace((left, right)));
                }
                left.same_head(right)
            }
        }
    }

    fn bind(&mut self, var: Var, value: &'a T) -> bool {
        if OCCURS_CHECK && unbound(self.values, [value]).any(|inner| inner == var) {
            return false;
        }
        self.values[var.0].get_or_init(|| value.clone());
        self.trail.push(var);
        true
    }

    fn pending_children(&mut self) -> bool {
        let (mut classes, mut credit) = (None, Credit::new());
        while let Some((left, right)) = self.next.take().or_else(|| self.later.pop()) {
            if !credit.allows(|| classes.get_or_insert_with(Classes::new).merge(left, right)) {
                continue;
            }
            for index in 0.. {
                match (left.child(index), right.child(index)) {
                    (Some(left), Some(right)) if self.heads(left, right) => {}
                    (None, None) => break,
                    _ => return false,
                }
            }
        }
        true
    }
}

/// A union-find over the subterms that have been equated: none need be compared twice.
struct Classes<T> {
    parents: HashMap<*const T, *const T>,
}

impl<T> Classes<T> {
    fn new() -> Self {
        Self { parents: HashMap::new() }
    }

    /// Returns whether the two were apart until now.
    fn merge(&mut self, left: &T, right: &T) -> bool {
        let (left, right) = (self.root(left), self.root(right));
        if left != right {
            self.parents.insert(left, right);
        }
        left != right
    }

    fn root(&mut self, term: &T) -> *const T {
        let mut member = ptr::from_ref(term);
        while let Some(&parent) = self.parents.get(&member) {
            let Some(&grandparent) = self.parents.get(&parent) else { return parent };
            self.parents.insert(member, grandparent);
            member = grandparent;
        }
        member
    }
}
