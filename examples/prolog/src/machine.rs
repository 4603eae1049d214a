//! Resolution: turns a Prolog goal into a `Goal`, and leaves the search to `ichor-backtrack`.

use std::io::Write;
use std::rc::Rc;

use ichor_backtrack::{Backtrack, Mark, Structure};

use crate::atom::Atom;
use crate::builtins;
use crate::clause::{Clause, prepare_body};
use crate::database::{Clauses, Database, Procedure};
use crate::fault::{Fault, Result};
use crate::operators::{self, Operators};
use crate::template::{Instance, Template};
use crate::term::{Bindings, Term};

/// Only backtracking frees bindings, so this bounds the calls and variables of one branch.
pub const MAX_BRANCH: usize = 1 << 25;

pub type Goal = ichor_backtrack::Goal<Machine>;

pub struct Machine {
    pub bindings: Bindings,
    pub database: Database,
    pub operators: Operators,
    pub output: Box<dyn Write>,
    calls_on_branch: usize,
    /// Room for `Instance::values`, kept from one call to the next.
    values: Vec<Option<Term>>,
}

#[derive(Clone)]
pub enum Exception {
    Thrown(Template),
    Halt(u8),
}

impl Backtrack for Machine {
    type Mark = (Mark, usize);
    type Error = Exception;

    fn mark(&self) -> Self::Mark {
        (self.bindings.mark(), self.calls_on_branch)
    }

    fn rewind(&mut self, (mark, calls): Self::Mark) {
        self.bindings.rewind(mark);
        self.calls_on_branch = calls;
    }
}

/// The goal that a term stands for. A cut in it reaches the clause around it.
pub fn prove(goal: Term) -> Goal {
    match goal {
        Term::Atom(Atom::CUT) => Goal::cut(),
        _ => Goal::delay(move |machine: &mut Machine| {
            machine.step(&goal).unwrap_or_else(|fault| machine.throw_fault(fault, &goal))
        }),
    }
}

/// `call(Goal)`
pub fn call(goal: &Term) -> Goal {
    prove(Term::new("call", [goal.clone()]))
}

impl Machine {
    pub fn new(output: Box<dyn Write>) -> Self {
        let mut database = Database::default();
        for (name, arity, builtin) in builtins::all() {
            database.insert(name.into(), arity, Procedure::Builtin(builtin));
        }
        let (bindings, operators) = (Bindings::new(), operators::standard());
        Self { bindings, database, operators, output, calls_on_branch: 0, values: Vec::new() }
    }

    fn step(&mut self, goal: &Term) -> Result<Goal> {
        let (name, arguments) = goal.parts().ok_or_else(|| Fault::of_type("callable", goal))?;
        match self.database.get(name, arguments.len()) {
            Some(Procedure::Builtin(builtin)) => builtin(self, arguments),
            Some(Procedure::Defined(predicate)) => {
                let clauses = predicate.clauses();
                self.calls_on_branch += 1;
                if self.calls_on_branch + self.bindings.variable_count() > MAX_BRANCH {
                    return Err(Fault::memory());
                }
                let (goal, cuts) = self.try_clauses(goal, &clauses, 0, Self::enter);
                Ok(if cuts { goal.scope() } else { goal })
            }
            None => {
                let culprit = Term::indicator(name, arguments.len());
                Err(Fault(Term::new("existence_error", [Term::atom("procedure"), culprit])))
            }
        }
    }

    /// The disjunction of `attempt` on each clause, from the one at `start`, whose head may match
    /// `goal`; and whether it might cut.
    pub fn try_clauses(
        &mut self,
        goal: &Term,
        clauses: &Clauses,
        start: usize,
        attempt: impl Fn(&mut Self, &Term, &Clause) -> Goal + Clone + 'static,
    ) -> (Goal, bool) {
        let first_argument = goal.child(0).map(|argument| self.bindings.resolve(argument));
        let mut candidates =
            (start..clauses.len()).filter(|&i| clauses[i].may_match(first_argument));
        let Some(clause) = candidates.next().map(|index| &clauses[index]) else {
            return (Goal::fail(), false);
        };
        let Some(next) = candidates.next() else {
            return (attempt(self, goal, clause), clause.cuts);
        };
        let now = (goal.clone(), Rc::clone(clause), attempt.clone());
        let (goal, clauses) = (goal.clone(), Rc::clone(clauses));
        let first = Goal::delay(move |machine| (now.2)(machine, &now.0, &now.1));
        let others = Goal::delay(move |machine: &mut Self| {
            machine.try_clauses(&goal, &clauses, next, attempt.clone()).0
        });
        (first.or(others), true)
    }

    /// Unifies the head of `clause` with `goal`, and returns its body.
    fn enter(&mut self, goal: &Term, clause: &Clause) -> Goal {
        if !clause.is_small {
            let body = self.bindings.fresh();
            let instance = clause.template.instantiate(&mut self.bindings);
            let wanted = Term::new(Atom::NECK, [goal.clone(), body.clone()]);
            let matches = self.bindings.unify(&instance, &wanted);
            return if matches { prove(self.resolve(&body).clone()) } else { Goal::fail() };
        }
        self.values.clear();
        self.values.resize_with(clause.template.variables, || None);
        let mut instance = Instance { bindings: &mut self.bindings, values: &mut self.values };
        if let (Term::Compound(_, parts), Term::Compound(_, arguments)) = (&clause.head, goal)
            && !instance.unify(parts, arguments)
        {
            return Goal::fail();
        }
        Goal::all(clause.goals.iter().map(|goal| prove(instance.build(goal))))
    }

    /// `goal`, with its cuts confined to it.
    pub fn call(&self, goal: &Term) -> Result<Goal> {
        Ok(prove(prepare_body(goal, &self.bindings)?.0).scope())
    }

    pub fn throw(&self, ball: &Term) -> Result<Goal> {
        Ok(Goal::raise(Exception::Thrown(Template::new(ball, &self.bindings)?)))
    }

    /// Throws `error(Fault, Name/Arity)`, which names the predicate of `goal`.
    #[cold]
    pub fn throw_fault(&self, Fault(formal): Fault, goal: &Term) -> Goal {
        let context =
            goal.parts().map_or(goal.clone(), |(name, all)| Term::indicator(name, all.len()));
        self.throw(&Term::new("error", [formal, context]))
            .unwrap_or_else(|cyclic| self.throw_fault(cyclic, goal))
    }

    pub fn resolve<'a>(&'a self, term: &'a Term) -> &'a Term {
        self.bindings.resolve(term)
    }

    pub fn unify(&mut self, left: &Term, right: &Term) -> Result<Goal> {
        Ok(self.bindings.unify(left, right).into())
    }
}
