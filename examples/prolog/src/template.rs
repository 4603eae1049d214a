//! Terms that outlive backtracking: clauses, the results of `findall`, and what `throw` throws.

use std::collections::HashMap;

use ichor_backtrack::{Cyclic, Term as _};

use crate::term::{Bindings, Compound, Term};

/// A copy of a term, with variables of its own that are numbered from 0.
#[derive(Clone)]
pub struct Template {
    pub term: Term,
    pub variables: usize,
}

impl Template {
    pub fn new(term: &Term, bindings: &Bindings) -> Result<Self, Cyclic> {
        let (mut own, mut renamed) = (Bindings::new(), HashMap::new());
        let term = bindings.substitute_with(term, |var| {
            Term::Var(*renamed.entry(var).or_insert_with(|| own.fresh_var()))
        })?;
        Ok(Self { term, variables: renamed.len() })
    }

    /// The term, with fresh variables.
    pub fn instantiate(&self, bindings: &mut Bindings) -> Term {
        if self.variables == 0 {
            return self.term.clone();
        }
        let fresh: Vec<Term> = (0..self.variables).map(|_| bindings.fresh()).collect();
        Bindings::new()
            .substitute_with(&self.term, |var| fresh[var.index()].clone())
            .expect("only a bound variable can close a cycle")
    }
}

/// Instantiates the parts of a template one by one, and makes no term or variable that would only
/// be unified away. It recurses, so it is for small templates.
pub struct Instance<'a> {
    pub bindings: &'a mut Bindings,
    /// What each of the template's variables stands for, once that is known.
    pub values: &'a mut [Option<Term>],
}

impl Instance<'_> {
    /// Unifies parts of the template with `terms`.
    pub fn unify(&mut self, parts: &[Term], terms: &[Term]) -> bool {
        for (part, term) in parts.iter().zip(terms) {
            if !self.unify_part(part, term) {
                return false;
            }
        }
        parts.len() == terms.len()
    }

    #[inline]
    fn unify_part(&mut self, part: &Term, term: &Term) -> bool {
        if let Term::Var(var) = part {
            return match &mut self.values[var.index()] {
                Some(value) => self.bindings.unify(value, term),
                unknown => unknown.replace(self.bindings.resolve(term).clone()).is_none(),
            };
        }
        match (part, self.bindings.resolve(term)) {
            (_, &Term::Var(var)) => {
                let value = self.build(part);
                self.bindings.bind(var, value)
            }
            (Term::Compound(part), Term::Compound(term)) => {
                part.name == term.name && self.unify(part.arguments(), term.clone().arguments())
            }
            (_, resolved) => part.same_head(resolved),
        }
    }

    #[inline(always)]
    pub fn build(&mut self, part: &Term) -> Term {
        match part {
            Term::Var(var) => {
                self.values[var.index()].get_or_insert_with(|| self.bindings.fresh()).clone()
            }
            Term::Compound(compound) => self.build_compound(compound),
            _ => part.clone(),
        }
    }

    fn build_compound(&mut self, compound: &Compound) -> Term {
        Term::new(compound.name, compound.arguments().iter().map(|part| self.build(part)))
    }
}
