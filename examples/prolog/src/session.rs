//! Loading programs and running queries.

use std::collections::VecDeque;
use std::io::Write;

use ichor_backtrack::{Stopped, Term as _};
use ichor_runtime::{Excerpt, LineIndex, Report};

use crate::machine::{Exception, Machine, call};
use crate::read::{self, Reader, Sentence};
use crate::template::Template;
use crate::term::{Bindings, Term};
use crate::write::{Style, written};

/// The most goals and choices that may wait at once: what ends a runaway recursion.
const MAX_DEPTH: usize = 1 << 22;

/// A program, to add to and to ask.
pub struct Prolog {
    machine: Machine,
}

/// One solution of a query.
pub struct Answer {
    /// `X = 1`, a line for each variable that has a value.
    pub bindings: String,
    /// Whether there is anything left to try.
    pub may_have_more: bool,
}

/// How a goal ended.
#[derive(Debug)]
pub enum Outcome {
    /// It had a solution.
    Succeeded,
    /// It had none.
    Failed,
    /// It called `halt` with this status.
    Halted(u8),
    /// It did not parse, threw what nothing caught, or recursed too deep.
    Error(Box<Report>),
}

impl Prolog {
    /// Only the library is defined. `write` goes to `output`.
    pub fn new(output: Box<dyn Write>) -> Self {
        let mut prolog = Self { machine: Machine::new(output) };
        prolog.consult("library.pl", include_str!("library.pl"), |error| panic!("{error}"));
        prolog.machine.database.seal_library();
        prolog
    }

    /// Adds the clauses of `source` and runs its directives, each before the next is read. One that
    /// goes wrong is reported, and loading goes on. Returns the status, if a directive halts.
    pub fn consult(
        &mut self,
        path: &str,
        source: &str,
        mut report: impl FnMut(Report),
    ) -> Option<u8> {
        let (mut reader, lines) = (Reader::new(source), LineIndex::new(source));
        let mut at_end = VecDeque::new();
        loop {
            let (goal, span) = match reader.next(&self.machine.operators) {
                Some(Ok(Sentence { template, span, .. })) => {
                    let (term, is_postponed) = goal_of(template.term);
                    let goal = (Template { term, ..template }, span);
                    if is_postponed {
                        at_end.push_back(goal);
                        continue;
                    }
                    goal
                }
                Some(Err(error)) => {
                    report(error.path(path));
                    continue;
                }
                None => at_end.pop_front()?,
            };
            let problem = match self.solve(&goal, |_, _, _| false) {
                Outcome::Succeeded => continue,
                Outcome::Halted(status) => return Some(status),
                Outcome::Failed => Report::error("the directive failed"),
                Outcome::Error(error) => *error,
            };
            let excerpt = Excerpt::at(source, span, lines.position(source, span.start));
            report(problem.path(path).label(excerpt, ""));
        }
    }

    /// Solves the goal in `text`, whose full stop may be left out, for as long as `take` returns
    /// `true` and there are answers.
    pub fn query(&mut self, text: &str, mut take: impl FnMut(Answer) -> bool) -> Outcome {
        let Sentence { template, names, .. } = match read::query(text, &self.machine.operators) {
            Ok(sentence) => sentence,
            Err(error) => return Outcome::Error(error),
        };
        self.solve(&template, |machine, variables, may_have_more| {
            take(Answer { bindings: describe(machine, &names, variables), may_have_more })
        })
    }

    /// `take` gets the goal's variables at each solution, and whether there may be another.
    fn solve(
        &mut self,
        goal: &Template,
        mut take: impl FnMut(&Machine, &[Term], bool) -> bool,
    ) -> Outcome {
        let machine = &mut self.machine;
        machine.bindings = Bindings::new();
        let goal = goal.instantiate(&mut machine.bindings);
        let variables = machine.bindings.free_variables([&goal]);
        let variables: Vec<_> = variables.into_iter().map(Term::Var).collect();
        let mut solutions = call(&goal).solve(machine, |_| ()).depth_limit(MAX_DEPTH);
        let mut outcome = Outcome::Failed;
        while let Some(solution) = solutions.next() {
            let may_have_more = solutions.has_alternatives();
            let machine = solutions.state();
            outcome = match solution {
                Ok(()) if take(machine, &variables, may_have_more) => Outcome::Succeeded,
                Ok(()) => return Outcome::Succeeded,
                Err(Stopped::Raised(Exception::Halt(status))) => Outcome::Halted(status),
                Err(Stopped::Raised(Exception::Thrown(ball))) => {
                    let ball = written(&ball.term, &machine.operators, Style::Quoted);
                    Outcome::Error(Report::error(format!("uncaught exception: {ball}")).into())
                }
                Err(_) => {
                    let message = format!("more than {MAX_DEPTH} goals and choices are pending");
                    Outcome::Error(Report::error(message).help("look for endless recursion").into())
                }
            };
        }
        outcome
    }
}

/// What to run for a sentence of a program, and whether that waits until all is loaded.
fn goal_of(sentence: Term) -> (Term, bool) {
    match sentence.parts() {
        Some((name, [goal])) if matches!(name.name(), ":-" | "?-") => match goal.parts() {
            Some((name, [goal])) if name.name() == "initialization" => (goal.clone(), true),
            _ => (goal.clone(), false),
        },
        _ => (Term::new("assertz", [sentence]), false),
    }
}

fn describe(machine: &Machine, names: &[String], variables: &[Term]) -> String {
    let named = || names.iter().zip(variables).filter(|(name, _)| **name != "_");
    let name_of = |var| {
        let name = named().find(|(_, variable)| variable.as_var() == Some(var));
        name.map_or(Term::Var(var), |(name, _)| Term::new("$VAR", [Term::atom(name)]))
    };
    let lines =
        named().filter(|(name, _)| !name.starts_with('_')).filter_map(|(name, variable)| {
            let value = match machine.bindings.substitute_with(variable, name_of) {
                _ if machine.resolve(variable).as_var() == variable.as_var() => return None,
                Ok(value) => written(&value, &machine.operators, Style::Answer),
                Err(_) => "(a cyclic term)".into(),
            };
            Some(format!("{name} = {value}"))
        });
    lines.collect::<Vec<_>>().join(",\n")
}
