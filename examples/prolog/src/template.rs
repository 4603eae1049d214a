//! Terms that outlive backtracking: clauses, the results of `findall`, and what `throw` throws.

use std::collections::HashMap;

use ichor_backtrack::Cyclic;

use crate::term::{Bindings, Term};

/// A copy of a term, with variables of its own that are numbered from 0, left to right.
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
