//! Predicates that test, compare, build and take apart terms.

use std::cmp::Ordering;

use super::Table;
use crate::fault::{Fault, Result};
use crate::machine::{Goal, MAX_BRANCH, Machine};
use crate::template::Template;
use crate::term::Term;

macro_rules! is {
    ($pattern:pat) => {
        |machine, arguments| Ok(matches!(machine.resolve(&arguments[0]), $pattern).into())
    };
}

pub const TABLE: Table = &[
    ("var", 1, is!(Term::Var(_))),
    ("nonvar", 1, is!(Term::Int(_) | Term::Float(_) | Term::Atom(_) | Term::Compound(..))),
    ("atom", 1, is!(Term::Atom(_))),
    ("integer", 1, is!(Term::Int(_))),
    ("float", 1, is!(Term::Float(_))),
    ("number", 1, is!(Term::Int(_) | Term::Float(_))),
    ("atomic", 1, is!(Term::Int(_) | Term::Float(_) | Term::Atom(_))),
    ("compound", 1, is!(Term::Compound(..))),
    ("callable", 1, is!(Term::Atom(_) | Term::Compound(..))),
    ("ground", 1, |m, a| Ok(m.bindings.free_variables(a).is_empty().into())),
    ("=", 2, |m, a| m.unify(&a[0], &a[1])),
    ("\\=", 2, |m, a| Ok(bindings_to_unify(m, a).is_none().into())),
    ("==", 2, |m, a| Ok((bindings_to_unify(m, a) == Some(0)).into())),
    ("\\==", 2, |m, a| Ok((bindings_to_unify(m, a) != Some(0)).into())),
    ("unify_with_occurs_check", 2, |m, a| {
        Ok(m.bindings.unify_with_occurs_check(&a[0], &a[1]).into())
    }),
    ("@<", 2, |m, a| Ok(order(m, a)?.is_lt().into())),
    ("@>", 2, |m, a| Ok(order(m, a)?.is_gt().into())),
    ("@=<", 2, |m, a| Ok(order(m, a)?.is_le().into())),
    ("@>=", 2, |m, a| Ok(order(m, a)?.is_ge().into())),
    ("msort", 2, |m, a| m.unify(&a[1], &Term::list(sorted(m, &a[0])?))),
    ("sort", 2, |m, a| {
        let mut items = sorted(m, &a[0])?;
        items.dedup_by(|a, b| a.compare(b).is_eq());
        m.unify(&a[1], &Term::list(items))
    }),
    ("functor", 3, functor),
    ("$arg", 3, |m, a| {
        let index = m.integer::<usize>(&a[0], "not_less_than_zero")?.wrapping_sub(1);
        let argument = m.callable(&a[1])?.1.get(index).cloned();
        argument.map_or(Ok(Goal::fail()), |argument| m.unify(&a[2], &argument))
    }),
    ("=..", 2, univ),
    ("copy_term", 2, |m, a| {
        let copy = Template::new(&a[0], &m.bindings)?.instantiate(&mut m.bindings);
        m.unify(&a[1], &copy)
    }),
];

/// How many variables unifying the pair would bind, if it unifies.
fn bindings_to_unify(machine: &mut Machine, pair: &[Term]) -> Option<usize> {
    let bindings = &mut machine.bindings;
    let before = bindings.mark();
    let count = bindings.unify(&pair[0], &pair[1]).then(|| bindings.bound_since(before).len());
    bindings.undo(before);
    count
}

fn order(machine: &Machine, pair: &[Term]) -> Result<Ordering> {
    Ok(machine.bindings.substitute(&pair[0])?.compare(&machine.bindings.substitute(&pair[1])?))
}

fn sorted(machine: &Machine, list: &Term) -> Result<Vec<Term>> {
    let mut items = machine.items(list)?;
    items.sort_by(Term::compare);
    Ok(items)
}

fn functor(machine: &mut Machine, arguments: &[Term]) -> Result<Goal> {
    if let Some((name, all)) = take_apart(machine.resolve(&arguments[0])) {
        let found = Term::list(vec![name, Term::Int(all.len() as i64)]);
        return machine.unify(&found, &Term::list(arguments[1..].to_vec()));
    }
    let arity: usize = machine.integer(&arguments[2], "not_less_than_zero")?;
    if arity > MAX_BRANCH {
        return Err(Fault::memory());
    }
    let fresh = (0..arity).map(|_| machine.bindings.fresh()).collect();
    machine.unify(&arguments[0], &put_together(machine, &arguments[1], fresh)?)
}

fn univ(machine: &mut Machine, arguments: &[Term]) -> Result<Goal> {
    if let Some((name, all)) = take_apart(machine.resolve(&arguments[0])) {
        let list = Term::list([&[name], all].concat());
        return machine.unify(&arguments[1], &list);
    }
    let items = machine.items(&arguments[1])?;
    let (name, rest) =
        items.split_first().ok_or_else(|| Fault::domain("non_empty_list", &arguments[1]))?;
    machine.unify(&arguments[0], &put_together(machine, name, rest.to_vec())?)
}

fn take_apart(term: &Term) -> Option<(Term, &[Term])> {
    match term {
        Term::Var(_) => None,
        Term::Compound(compound) => Some((Term::Atom(compound.name), compound.arguments())),
        atomic => Some((atomic.clone(), &[])),
    }
}

fn put_together(machine: &Machine, name: &Term, arguments: Vec<Term>) -> Result<Term> {
    match machine.resolve(name) {
        number @ (Term::Int(_) | Term::Float(_)) if arguments.is_empty() => Ok(number.clone()),
        name => Ok(Term::new(machine.atom(name)?, arguments)),
    }
}
