//! Resolution: turns a Prolog goal into a `Goal`, and leaves the search to `ichor-backtrack`.

use std::io::Write;
use std::rc::Rc;

use ichor_backtrack::{Backtrack, Mark, Structure};

use crate::atom::Atom;
use crate::builtins;
use crate::clause::{Clause, Key, Patterns, head_and_body, prepare_body};
use crate::database::{Clauses, Database, Procedure};
use crate::fault::{Fault, Result};
use crate::operators::{self, Operators};
use crate::pattern::Instance;
use crate::template::Template;
use crate::term::{Bindings, Term};

/// Only backtracking frees bindings, so this bounds the calls, and the variables, of one branch.
pub const MAX_BRANCH: usize = 1 << 24;

pub type Goal = ichor_backtrack::Goal<Machine>;

pub struct Machine {
    pub bindings: Bindings,
    pub database: Database,
    pub operators: Operators,
    pub output: Box<dyn Write>,
    calls_on_branch: usize,
    /// Room for `Instance::values`, kept from one call to the next.
    values: Vec<Term>,
    tail_arguments: Vec<Term>,
    /// Takes turns with `tail_arguments`, so that a tail call allocates nothing.
    spare_arguments: Vec<Term>,
}

/// What a call leaves to be done.
enum Next {
    Goal(Goal),
    /// A body of one goal, whose arguments are in `tail_arguments`. It need not pass the search.
    TailCall(Atom),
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

/// The goal of a part of a prepared body. A cut in it reaches the clause around it.
#[inline]
pub fn prove(goal: Term) -> Goal {
    match goal {
        Term::Atom(Atom::CUT) => Goal::cut(),
        _ => Goal::delay(move |machine: &mut Machine| {
            let (name, arguments) = goal.parts().expect("`prepare_body` has checked the goal");
            let next = machine.step(name, arguments);
            machine.follow(next)
        }),
    }
}

/// `call(Goal)`
pub fn call(goal: &Term) -> Goal {
    prove(Term::new("call", [goal.clone()]))
}

/// `Vec::clear`, but with no call to drop a term that owns nothing.
#[inline(always)]
fn clear(terms: &mut Vec<Term>) {
    while let Some(term) = terms.pop() {
        if let Term::Compound(owned) = term {
            drop(owned);
        }
    }
}

impl Machine {
    pub fn new(output: Box<dyn Write>) -> Self {
        let mut database = Database::default();
        for (name, arity, builtin) in builtins::all() {
            database.insert(name.into(), arity, Procedure::Builtin(builtin));
        }
        let (bindings, operators) = (Bindings::new(), operators::standard());
        Self {
            bindings,
            database,
            operators,
            output,
            calls_on_branch: 0,
            values: Vec::new(),
            tail_arguments: Vec::new(),
            spare_arguments: Vec::new(),
        }
    }

    /// Calls a procedure, and turns its fault into an exception.
    #[inline(always)]
    fn step(&mut self, name: Atom, arguments: &[Term]) -> Next {
        let next = match self.database.get(name, arguments.len()) {
            Some(Procedure::Builtin(builtin)) => builtin(self, arguments).map(Next::Goal),
            Some(Procedure::Defined(predicate)) => {
                let clauses = predicate.clauses();
                self.calls_on_branch += 1;
                if self.calls_on_branch.max(self.bindings.variable_count()) <= MAX_BRANCH {
                    return self.call_predicate(name, arguments, &clauses);
                }
                Err(Fault::memory())
            }
            None => {
                let culprit = Term::indicator(name, arguments.len());
                Err(Fault(Term::new("existence_error", [Term::atom("procedure"), culprit])))
            }
        };
        next.unwrap_or_else(|fault| Next::Goal(self.throw_fault(fault, name, arguments.len())))
    }

    /// Makes tail calls until there is a goal for the search.
    #[inline]
    fn follow(&mut self, mut next: Next) -> Goal {
        let mut arguments = std::mem::take(&mut self.spare_arguments);
        let goal = loop {
            match next {
                Next::Goal(goal) => break goal,
                Next::TailCall(name) => {
                    std::mem::swap(&mut arguments, &mut self.tail_arguments);
                    next = self.step(name, &arguments);
                    clear(&mut arguments);
                }
            }
        };
        self.spare_arguments = arguments;
        goal
    }

    #[inline(always)]
    fn call_predicate(&mut self, name: Atom, arguments: &[Term], clauses: &Clauses) -> Next {
        match self.candidates(arguments.first(), clauses, 0) {
            (None, _) => Next::Goal(Goal::fail()),
            (Some(only), None) if !clauses[only].cuts => self.enter(arguments, &clauses[only]),
            (Some(first), _) => {
                let goal = Term::new(name, arguments.iter().cloned());
                let attempt = |machine: &mut Self, goal: &Term, clause: &Clause| {
                    let next = machine.enter(goal.arguments(), clause);
                    machine.follow(next)
                };
                Next::Goal(self.try_clauses(&goal, clauses, first, attempt).scope())
            }
        }
    }

    /// The first two clauses from `start` on that may match.
    #[inline(always)]
    fn candidates(
        &self,
        first_argument: Option<&Term>,
        clauses: &Clauses,
        start: usize,
    ) -> (Option<usize>, Option<usize>) {
        let key = Key::of(first_argument.map(|argument| self.resolve(argument)));
        let mut first = None;
        for index in start..clauses.len() {
            if clauses[index].key.may_match(key) {
                if first.is_some() {
                    return (first, Some(index));
                }
                first = Some(index);
            }
        }
        (first, None)
    }

    /// The disjunction of `attempt` on each clause, from the one at `start`, whose head may match
    /// `goal`. The last leaves no choice behind.
    pub fn try_clauses(
        &mut self,
        goal: &Term,
        clauses: &Clauses,
        start: usize,
        attempt: impl Fn(&mut Self, &Term, &Clause) -> Goal + Clone + 'static,
    ) -> Goal {
        let (first, next) = match self.candidates(goal.child(0), clauses, start) {
            (None, _) => return Goal::fail(),
            (Some(only), None) => return attempt(self, goal, &clauses[only]),
            (Some(first), Some(next)) => (first, next),
        };
        let now = {
            let (goal, clause, attempt) =
                (goal.clone(), Rc::clone(&clauses[first]), attempt.clone());
            Goal::delay(move |machine| attempt(machine, &goal, &clause))
        };
        let (goal, clauses) = (goal.clone(), Rc::clone(clauses));
        now.or(Goal::delay(move |machine: &mut Self| {
            machine.try_clauses(&goal, &clauses, next, attempt.clone())
        }))
    }

    /// Unifies the head of `clause` with a call's arguments, and gives its body.
    #[inline(always)]
    fn enter(&mut self, arguments: &[Term], clause: &Clause) -> Next {
        let Some(Patterns { parameters, goals }) = &clause.patterns else {
            return Next::Goal(self.enter_large(arguments, clause));
        };
        clear(&mut self.values);
        let mut instance = Instance { bindings: &mut self.bindings, values: &mut self.values };
        if !instance.unify(parameters, arguments) {
            return Next::Goal(Goal::fail());
        }
        if let [(name, parts)] = &goals[..] {
            for part in parts {
                self.tail_arguments.push(instance.build(part));
            }
            return Next::TailCall(*name);
        }
        let goals = goals.iter().map(|(name, parts)| prove(instance.build_compound(*name, parts)));
        Next::Goal(Goal::all(goals.collect::<Vec<_>>()))
    }

    fn enter_large(&mut self, arguments: &[Term], clause: &Clause) -> Goal {
        let instance = clause.template.instantiate(&mut self.bindings);
        let (head, body) = head_and_body(&instance, &self.bindings);
        let call = head.with_children(arguments.to_vec());
        if self.bindings.unify(&head, &call) { prove(body) } else { Goal::fail() }
    }

    /// `goal`, with its cuts confined to it.
    pub fn call(&self, goal: &Term) -> Result<Goal> {
        Ok(prove(prepare_body(goal, &self.bindings)?.0).scope())
    }

    pub fn throw(&self, ball: &Term) -> Result<Goal> {
        Ok(Goal::raise(Exception::Thrown(Template::new(ball, &self.bindings)?)))
    }

    /// Throws `error(Fault, Name/Arity)`.
    #[cold]
    pub fn throw_fault(&self, Fault(formal): Fault, name: Atom, arity: usize) -> Goal {
        self.throw(&Term::new("error", [formal, Term::indicator(name, arity)]))
            .unwrap_or_else(|cyclic| self.throw_fault(cyclic, name, arity))
    }

    pub fn resolve<'a>(&'a self, term: &'a Term) -> &'a Term {
        self.bindings.resolve(term)
    }

    pub fn unify(&mut self, left: &Term, right: &Term) -> Result<Goal> {
        Ok(self.bindings.unify(left, right).into())
    }
}
