//! The standard errors of built-in predicates.

use ichor_backtrack::Cyclic;

use crate::term::Term;

/// The first argument of an `error(_, _)` that is about to be thrown.
pub struct Fault(pub Term);

pub type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    /// `culprit` is not of the `expected` type, or is still unbound.
    pub fn of_type(expected: &str, culprit: &Term) -> Self {
        match culprit {
            Term::Var(_) => Self(Term::atom("instantiation_error")),
            _ => Self(Term::new("type_error", [Term::atom(expected), culprit.clone()])),
        }
    }

    pub fn domain(domain: &str, culprit: &Term) -> Self {
        Self(Term::new("domain_error", [Term::atom(domain), culprit.clone()]))
    }

    pub fn permission(action: &str, kind: &str, culprit: Term) -> Self {
        Self(Term::new("permission_error", [Term::atom(action), Term::atom(kind), culprit]))
    }

    pub fn evaluation(cause: &str) -> Self {
        Self(Term::new("evaluation_error", [Term::atom(cause)]))
    }

    pub fn memory() -> Self {
        Self(Term::new("resource_error", [Term::atom("memory")]))
    }
}

impl From<Cyclic> for Fault {
    fn from(_: Cyclic) -> Self {
        Self(Term::new("representation_error", [Term::atom("acyclic_term")]))
    }
}
