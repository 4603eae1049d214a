//! The parts of a small clause, laid out so that a call makes no term or variable that would only
//! be unified away. All here recurses.

use ichor_backtrack::Term as _;

use crate::atom::Atom;
use crate::term::{Bindings, Term};

pub enum Pattern {
    /// The first occurrence of the next variable.
    First,
    /// A later occurrence of the variable with this number.
    Again(usize),
    Atomic(Term),
    Compound(Atom, Box<[Pattern]>),
}

impl Pattern {
    /// For parts of a template, taken from the left. `seen` counts its variables so far.
    pub fn of_each(terms: &[Term], seen: &mut usize) -> Box<[Self]> {
        let patterns = terms.iter().map(|term| match term {
            Term::Var(var) if var.index() < *seen => Self::Again(var.index()),
            Term::Var(_) => {
                *seen += 1;
                Self::First
            }
            Term::Compound(whole) => {
                Self::Compound(whole.name, Self::of_each(whole.arguments(), seen))
            }
            atomic => Self::Atomic(atomic.clone()),
        });
        patterns.collect()
    }
}

/// One use of a clause. Its patterns must be visited in order, each once.
pub struct Instance<'a> {
    pub bindings: &'a mut Bindings,
    /// What the variables that have occurred so far stand for.
    pub values: &'a mut Vec<Term>,
}

impl Instance<'_> {
    pub fn unify(&mut self, patterns: &[Pattern], terms: &[Term]) -> bool {
        for (pattern, term) in patterns.iter().zip(terms) {
            match pattern {
                Pattern::First => self.values.push(term.clone()),
                _ if self.unify_one(pattern, term) => {}
                _ => return false,
            }
        }
        patterns.len() == terms.len()
    }

    #[inline(always)]
    fn unify_one(&mut self, pattern: &Pattern, term: &Term) -> bool {
        match (pattern, self.bindings.resolve(term)) {
            (Pattern::Again(index), _) => self.bindings.unify(&self.values[*index], term),
            (_, &Term::Var(var)) => {
                let value = self.build(pattern);
                self.bindings.bind(var, value)
            }
            (Pattern::Compound(name, parts), Term::Compound(whole)) => {
                *name == whole.name && self.unify(parts, whole.clone().arguments())
            }
            (Pattern::Atomic(atomic), resolved) => atomic.same_head(resolved),
            _ => false,
        }
    }

    #[inline(always)]
    pub fn build(&mut self, pattern: &Pattern) -> Term {
        match pattern {
            Pattern::Again(index) => self.values[*index].clone(),
            Pattern::First => {
                let var = self.bindings.fresh_var();
                self.values.push(Term::Var(var));
                Term::Var(var)
            }
            Pattern::Atomic(atomic) => atomic.clone(),
            Pattern::Compound(name, parts) => self.build_compound(*name, parts),
        }
    }

    pub fn build_compound(&mut self, name: Atom, parts: &[Pattern]) -> Term {
        match parts {
            [a, b] => Term::new(name, [self.build(a), self.build(b)]),
            _ => Term::new(name, parts.iter().map(|part| self.build(part))),
        }
    }
}
