//! A stored clause.

use std::cell::Cell;

use ichor_backtrack::{Structure, Term as _};
use ichor_toolkit::TermWalk;

use crate::atom::Atom;
use crate::fault::{Fault, Result};
use crate::template::Template;
use crate::term::{Bindings, Term};

/// The most subterms that a clause may have and be left to the recursion of `Instance`.
pub const SMALL: usize = 300;
/// The most goals and connectives in a body. A cyclic one would have no end of them.
const MAX_BODY: usize = 1 << 22;

pub struct Clause {
    /// `Head :- Body`. The next three fields are parts of it.
    pub template: Template,
    pub head: Term,
    first_argument: Option<Term>,
    pub goals: Vec<Term>,
    pub is_small: bool,
    pub cuts: bool,
    pub retracted: Cell<bool>,
}

impl Clause {
    pub fn new(term: &Term, bindings: &Bindings) -> Result<Self> {
        let (head, body) = head_and_body(term, bindings);
        let (body, cuts) = prepare_body(&body, bindings)?;
        let template = Template::new(&Term::new(Atom::NECK, [head, body]), bindings)?;
        let (head, body) = head_and_body(&template.term, &Bindings::new());
        let (mut goals, last) = body.chain(Atom::COMMA);
        goals.extend((!matches!(last, Term::Atom(Atom::TRUE))).then_some(last));
        let goals = goals.into_iter().cloned().collect();
        let first_argument = head.child(0).cloned();
        let is_small = template.term.subterms().nth(SMALL).is_none();
        Ok(Self {
            template,
            head,
            first_argument,
            goals,
            is_small,
            cuts,
            retracted: Cell::new(false),
        })
    }

    /// A quick test on the first argument, which spares most calls a choice to come back to.
    #[inline]
    pub fn may_match(&self, given: Option<&Term>) -> bool {
        match (&self.first_argument, given) {
            (Some(Term::Var(_)), _) | (_, Some(Term::Var(_))) | (None, _) | (_, None) => true,
            (Some(own), Some(given)) => own.same_head(given),
        }
    }
}

pub fn head_and_body(clause: &Term, bindings: &Bindings) -> (Term, Term) {
    let clause = bindings.resolve(clause);
    match clause.parts() {
        Some((Atom::NECK, [head, body])) => (bindings.resolve(head).clone(), body.clone()),
        _ => (clause.clone(), Term::Atom(Atom::TRUE)),
    }
}

/// `body` with each unbound goal put in a `call`, so that no cut can come in by a later binding,
/// and whether it holds a cut.
pub fn prepare_body(body: &Term, bindings: &Bindings) -> Result<(Term, bool)> {
    let (mut goals, mut pending, mut cuts) = (Vec::new(), vec![body], false);
    while let Some(goal) = pending.pop() {
        let goal = bindings.resolve(goal);
        pending.extend(connective(goal).into_iter().flat_map(|(_, operands)| operands));
        cuts |= matches!(goal, Term::Atom(Atom::CUT));
        goals.push(goal);
        if goals.len() > MAX_BODY {
            return Err(Fault::memory());
        }
    }
    // Backwards, each connective comes after its operands.
    let mut done = Vec::new();
    for goal in goals.into_iter().rev() {
        let prepared = match (goal, connective(goal)) {
            (_, Some((name, _))) => Term::new(name, done.split_off(done.len() - 2)),
            (Term::Var(_), _) => Term::new("call", [goal.clone()]),
            (Term::Int(_) | Term::Float(_), _) => return Err(Fault::of_type("callable", body)),
            _ => goal.clone(),
        };
        done.push(prepared);
    }
    Ok((done.remove(0), cuts))
}

fn connective(goal: &Term) -> Option<(Atom, &[Term])> {
    goal.parts().filter(|parts| matches!(parts, (Atom::COMMA | Atom::OR | Atom::IF, [_, _])))
}
