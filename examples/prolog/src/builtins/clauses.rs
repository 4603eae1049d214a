//! Predicates that change or inspect the program.

use std::collections::VecDeque;
use std::rc::Rc;

use ichor_toolkit::Operator;

use super::Table;
use crate::atom::Atom;
use crate::clause::{Clause, head_and_body};
use crate::database::Procedure;
use crate::fault::{Fault, Result};
use crate::machine::{Goal, Machine};
use crate::operators;
use crate::term::Term;

pub const TABLE: Table = &[
    ("assertz", 1, |m, a| add(m, &a[0], VecDeque::push_back)),
    ("asserta", 1, |m, a| add(m, &a[0], VecDeque::push_front)),
    ("clause", 2, |m, a| find(m, (a[0].clone(), a[1].clone()), |_, _| true)),
    ("retract", 1, |m, a| find(m, head_and_body(&a[0], &m.bindings), retract)),
    ("$dynamic", 2, |m, a| {
        m.database.declare(m.atom(&a[0])?, m.integer(&a[1], "not_less_than_zero")?)?;
        Ok(Goal::succeed())
    }),
    ("op", 3, op),
];

fn add(
    machine: &mut Machine,
    term: &Term,
    push: fn(&mut VecDeque<Rc<Clause>>, Rc<Clause>),
) -> Result<Goal> {
    let clause = Clause::new(term, &machine.bindings)?;
    let head = &clause.head;
    let (name, arguments) = head.parts().ok_or_else(|| Fault::of_type("callable", head))?;
    push(machine.database.declare(name, arguments.len())?.clauses_mut(), Rc::new(clause));
    Ok(Goal::succeed())
}

/// A solution for each clause that unifies with `head :- body`, and that `accept` then takes.
fn find(
    machine: &mut Machine,
    (head, body): (Term, Term),
    accept: fn(&mut Machine, &Clause) -> bool,
) -> Result<Goal> {
    let head = machine.resolve(&head).clone();
    let (name, arity) = machine.callable(&head).map(|(name, arguments)| (name, arguments.len()))?;
    let clauses = match machine.database.get(name, arity) {
        Some(Procedure::Defined(predicate)) => predicate.clauses(),
        Some(Procedure::Builtin(_)) => {
            let culprit = Term::indicator(name, arity);
            return Err(Fault::permission("access", "private_procedure", culprit));
        }
        None => return Ok(Goal::fail()),
    };
    let wanted = Term::new(Atom::NECK, [head.clone(), body]);
    let attempt = move |machine: &mut Machine, _: &Term, clause: &Clause| {
        let instance = clause.template.instantiate(&mut machine.bindings);
        Goal::from(machine.bindings.unify(&instance, &wanted) && accept(machine, clause))
    };
    Ok(machine.try_clauses(&head, &clauses, 0, attempt))
}

fn retract(machine: &mut Machine, clause: &Clause) -> bool {
    if !clause.retracted.replace(true)
        && let Some((name, arguments)) = clause.head.parts()
        && let Some(Procedure::Defined(predicate)) = machine.database.get(name, arguments.len())
    {
        predicate.retracted += 1;
    }
    true
}

fn op(machine: &mut Machine, arguments: &[Term]) -> Result<Goal> {
    let precedence = machine.integer(&arguments[0], "operator_priority")?;
    if precedence > operators::TERM {
        return Err(Fault::domain("operator_priority", &arguments[0]));
    }
    let (fixity, assoc) = operators::meaning_of(machine.atom(&arguments[1])?.name())
        .ok_or_else(|| Fault::domain("operator_specifier", &arguments[1]))?;
    let names = machine.items(&arguments[2]).unwrap_or_else(|_| arguments[2..].to_vec());
    for name in names {
        match machine.atom(&name)? {
            Atom::COMMA => return Err(Fault::permission("modify", "operator", name)),
            name if precedence == 0 => drop(machine.operators.remove(&name, fixity)),
            name => machine.operators.define(name, fixity, Operator { precedence, assoc }),
        }
    }
    Ok(Goal::succeed())
}
