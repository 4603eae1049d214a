//! The program's own code behind `@native` and `@refine`.

mod findings;
mod host;
mod predicate;
mod refine;
mod rule;
mod stack;
mod token;

pub(crate) use findings::Findings;
pub use predicate::PredicateInput;
pub use refine::{RefineInput, Refined};
pub use rule::{Built, Place, RuleInput};
pub(crate) use rule::{Nested, Reason, call_rule};
pub use token::{RuleMatch, TokenInput};
pub(crate) use token::{decide, measure};

use crate::Span;
use crate::input::failure::Failure;
use crate::plan::{CallbackInfo, CallbackRole, Plan, RuleId};
use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use core::fmt::{self, Display};

type RuleCallback<'a> = dyn Fn(&mut RuleInput) -> Option<Vec<Built>> + 'a;
type TokenCallback<'a> = dyn Fn(&mut TokenInput) -> Option<usize> + 'a;
type PredicateCallback<'a> = dyn Fn(&PredicateInput) -> bool + 'a;
type RefineCallback<'a> = dyn Fn(&RefineInput) -> Refined + 'a;

/// The code for a grammar's `@native` and `@refine`, by the two strings of each.
///
/// A callback may be called any number of times at one place, and must give the same answer each
/// time. It may borrow state, but not change it.
#[derive(Default)]
pub struct Callbacks<'a> {
    rules: Vec<Keyed<'a, RuleCallback<'a>>>,
    tokens: Vec<Keyed<'a, TokenCallback<'a>>>,
    predicates: Vec<Keyed<'a, PredicateCallback<'a>>>,
    refiners: Vec<Keyed<'a, RefineCallback<'a>>>,
}

type Keyed<'a, F> = (&'a str, &'a str, Box<F>);

impl<'a> Callbacks<'a> {
    /// No callbacks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Supplies a `@native` that stands in a rule.
    ///
    /// It takes tokens from its input and gives the nodes that it has built of them, or fails.
    #[must_use]
    pub fn rule(
        mut self,
        module: &'a str,
        function: &'a str,
        callback: impl Fn(&mut RuleInput) -> Option<Vec<Built>> + 'a,
    ) -> Self {
        self.rules.push((module, function, Box::new(callback)));
        self
    }

    /// Supplies a semantic predicate of a Peggy grammar. It gives what the JavaScript would.
    #[must_use]
    pub fn predicate(
        mut self,
        module: &'a str,
        function: &'a str,
        callback: impl Fn(&PredicateInput) -> bool + 'a,
    ) -> Self {
        self.predicates.push((module, function, Box::new(callback)));
        self
    }

    /// Supplies a `@native` that is a token's body. It gives the token's length in bytes, or fails.
    #[must_use]
    pub fn token(
        mut self,
        module: &'a str,
        function: &'a str,
        callback: impl Fn(&mut TokenInput) -> Option<usize> + 'a,
    ) -> Self {
        self.tokens.push((module, function, Box::new(callback)));
        self
    }

    /// Supplies a `@refine`.
    #[must_use]
    pub fn refine(
        mut self,
        module: &'a str,
        function: &'a str,
        callback: impl Fn(&RefineInput) -> Refined + 'a,
    ) -> Self {
        self.refiners.push((module, function, Box::new(callback)));
        self
    }
}

impl fmt::Debug for Callbacks<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Callbacks").finish_non_exhaustive()
    }
}

/// The callbacks of a parse.
#[derive(Clone, Copy, Default)]
pub(crate) struct Supplied<'a> {
    /// From the actions, or for one form of a sequence. These win.
    pub current: Option<&'a Callbacks<'a>>,
    /// From the setup.
    pub standing: Option<&'a Callbacks<'a>>,
}

impl<'a> Supplied<'a> {
    /// Fails if one that the parse uses is missing. Those of the lexer count only if it `lexes`.
    pub fn check(self, plan: &Plan, lexes: bool) -> Result<(), Failure> {
        for info in plan.vocabulary.callbacks.iter() {
            let (found, method) = match info.role {
                CallbackRole::Token | CallbackRole::Refine if !lexes => continue,
                CallbackRole::Rule => (self.find(info, |all| &all.rules).is_some(), "rule"),
                CallbackRole::Token => (self.find(info, |all| &all.tokens).is_some(), "token"),
                CallbackRole::Predicate => {
                    (self.find(info, |all| &all.predicates).is_some(), "predicate")
                }
                CallbackRole::Stack(_) => continue,
                CallbackRole::Refine => (self.find(info, |all| &all.refiners).is_some(), "refine"),
            };
            if !found {
                let problem = format_args!("is missing: supply it with `Callbacks::{method}`");
                return Err(misbehaviour(info, Span::default(), problem));
            }
        }
        Ok(())
    }

    fn find<F: ?Sized>(
        self,
        info: &CallbackInfo,
        list: fn(&'a Callbacks<'a>) -> &'a [Keyed<'a, F>],
    ) -> Option<&'a F> {
        let mut all = self.standing.into_iter().chain(self.current).flat_map(list);
        all.rfind(|entry| entry.0 == info.module && entry.1 == info.function).map(|entry| &*entry.2)
    }
}

fn misbehaviour(info: &CallbackInfo, span: Span, problem: impl Display) -> Failure {
    Failure::usage(span, format!("the callback `{}.{}` {problem}", info.module, info.function))
}

/// The rule of this name among those that the callback lists.
fn listed_rule(
    plan: &Plan,
    info: &CallbackInfo,
    name: &str,
    span: Span,
) -> Result<RuleId, Failure> {
    let found = info.rules.iter().find(|rule| plan.schema.rules[rule.index()].name == name);
    let problem = format_args!("matches `{name}`, which its `@native` does not list");
    found.copied().ok_or_else(|| misbehaviour(info, span, problem))
}
