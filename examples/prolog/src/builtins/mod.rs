//! The predicates that are written in Rust. `library.pl` has the rest.

mod arithmetic;
mod clauses;
mod control;
mod terms;
mod text;

use crate::atom::Atom;
use crate::fault::{Fault, Result};
use crate::machine::{Goal, Machine};
use crate::term::Term;

/// Gets as many arguments as its arity, and returns what is left to prove.
pub type Builtin = fn(&mut Machine, &[Term]) -> Result<Goal>;

/// Names, arities and code.
type Table = &'static [(&'static str, usize, Builtin)];

pub fn all() -> impl Iterator<Item = (&'static str, usize, Builtin)> {
    let tables = [arithmetic::TABLE, clauses::TABLE, control::TABLE, terms::TABLE, text::TABLE];
    let calls = (1..=8).map(|arity| ("call", arity, control::call_with as Builtin));
    tables.into_iter().flatten().copied().chain(calls)
}

/// Arguments of the type that a predicate needs.
impl Machine {
    fn atom(&self, term: &Term) -> Result<Atom> {
        match self.resolve(term) {
            Term::Atom(name) => Ok(*name),
            other => Err(Fault::of_type("atom", other)),
        }
    }

    fn integer<N: TryFrom<i64>>(&self, term: &Term, domain: &str) -> Result<N> {
        match self.resolve(term) {
            Term::Int(value) => N::try_from(*value).map_err(|_| Fault::domain(domain, term)),
            other => Err(Fault::of_type("integer", other)),
        }
    }

    fn callable<'a>(&'a self, term: &'a Term) -> Result<(Atom, &'a [Term])> {
        let term = self.resolve(term);
        term.parts().ok_or_else(|| Fault::of_type("callable", term))
    }

    /// The items of a list, fully substituted.
    fn items(&self, list: &Term) -> Result<Vec<Term>> {
        let list = self.bindings.substitute(list)?;
        match list.chain(Atom::CONS) {
            (items, Term::Atom(Atom::NIL)) => Ok(items.into_iter().cloned().collect()),
            (_, tail @ Term::Var(_)) => Err(Fault::of_type("list", tail)),
            _ => Err(Fault::of_type("list", &list)),
        }
    }
}
