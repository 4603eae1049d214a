//! A stored clause.

use std::cell::Cell;

use ichor_toolkit::TermWalk;

use crate::atom::Atom;
use crate::fault::{Fault, Result};
use crate::pattern::Pattern;
use crate::template::Template;
use crate::term::{Bindings, Term};

/// The most subterms that a clause may have and be left to the recursion over a `Pattern`.
const SMALL: usize = 300;
/// The most goals and connectives in a body. A cyclic one would have no end of them.
const MAX_BODY: usize = 1 << 22;

pub struct Clause {
    /// `Head :- Body`
    pub template: Template,
    pub head: Term,
    pub key: Key,
    /// Only a small clause has them.
    pub patterns: Option<Patterns>,
    pub cuts: bool,
    pub retracted: Cell<bool>,
}

pub struct Patterns {
    pub parameters: Box<[Pattern]>,
    /// The name and arguments of each goal of the body's conjunction.
    pub goals: Vec<(Atom, Box<[Pattern]>)>,
}

impl Clause {
    pub fn new(term: &Term, bindings: &Bindings) -> Result<Self> {
        let (head, body) = head_and_body(term, bindings);
        let (body, cuts) = prepare_body(&body, bindings)?;
        let template = Template::new(&Term::new(Atom::NECK, [head, body]), bindings)?;
        let (head, body) = head_and_body(&template.term, &Bindings::new());
        let is_small = template.term.subterms().nth(SMALL).is_none();
        let patterns = is_small.then(|| Patterns::new(&head, &body));
        let key = Key::of(head.arguments().first());
        Ok(Self { template, head, key, patterns, cuts, retracted: Cell::new(false) })
    }
}

impl Patterns {
    fn new(head: &Term, body: &Term) -> Self {
        let (mut goals, last) = body.chain(Atom::COMMA);
        goals.extend((!matches!(last, Term::Atom(Atom::TRUE))).then_some(last));
        let mut seen = 0;
        let parameters = Pattern::of_each(head.arguments(), &mut seen);
        let goals = goals.into_iter().filter_map(Term::parts);
        let goals = goals.map(|(name, arguments)| (name, Pattern::of_each(arguments, &mut seen)));
        Self { parameters, goals: goals.collect() }
    }
}

/// A digest of a first argument. Comparing two spares most calls a choice to come back to.
#[derive(Clone, Copy, PartialEq)]
pub struct Key(u64);

impl Key {
    const ANY: Self = Self(0);

    #[inline]
    pub fn of(first_argument: Option<&Term>) -> Self {
        match first_argument {
            Some(Term::Atom(name)) => Self((name.index() as u64) << 2 | 1),
            Some(Term::Compound(whole)) => Self((whole.name.index() as u64) << 2 | 2),
            Some(Term::Int(value)) => Self((*value as u64) << 2 | 3),
            _ => Self::ANY,
        }
    }

    #[inline]
    pub fn may_match(self, other: Self) -> bool {
        self == other || self == Self::ANY || other == Self::ANY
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
