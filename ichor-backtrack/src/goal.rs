//! Goals, and the ways to combine them.

use std::convert::Infallible;
use std::rc::Rc;

use crate::{Bindings, Mark, Shared, Solutions, Term};

/// A state that a search can take back to an earlier moment.
///
/// [`Bindings`] is one. Implement it to search over something else, to give goals more than the
/// bindings (a database, say), or to let them [`raise`](Goal::raise) errors.
///
/// ```
/// use ichor_backtrack::{Backtrack, Goal};
///
/// struct Word(String);
///
/// impl Backtrack for Word {
///     type Mark = usize;
///     type Error = &'static str;
///     fn mark(&self) -> usize {
///         self.0.len()
///     }
///     fn rewind(&mut self, length: usize) {
///         self.0.truncate(length);
///     }
/// }
///
/// let put = |letter| {
///     Goal::test(move |word: &mut Word| {
///         word.0.push(letter);
///         true
///     })
/// };
/// let words = |goal: Goal<Word>| -> Vec<String> {
///     goal.solve(&mut Word(String::new()), |word| word.0.clone()).flatten().collect()
/// };
/// let letter = put('a').or(put('b'));
///
/// assert_eq!(words(letter.clone().and(letter.clone())), ["aa", "ab", "ba", "bb"]);
/// assert_eq!(words(letter.clone().once().and(letter.clone())), ["aa", "ab"]);
/// assert_eq!(words(Goal::all([letter.clone(), Goal::cut(), put('c')]).scope()), ["ac"]);
/// assert_eq!(words(Goal::if_then_else(!letter, put('y'), put('n'))), ["n"]);
/// assert_eq!(words(put('a').and(Goal::raise("no")).catch(move |_, _| put('!'))), ["!"]);
/// ```
pub trait Backtrack: 'static {
    /// A moment to go back to.
    type Mark: Copy;
    /// What goals can raise.
    type Error: Clone;

    /// The present moment.
    fn mark(&self) -> Self::Mark;

    /// Takes back what has happened since `mark`.
    fn rewind(&mut self, mark: Self::Mark);
}

impl<T: Term + 'static> Backtrack for Bindings<T> {
    type Mark = Mark;
    type Error = Infallible;

    fn mark(&self) -> Mark {
        Bindings::mark(self)
    }

    fn rewind(&mut self, mark: Mark) {
        Bindings::rewind(self, mark);
    }
}

/// Something to prove about a state `S`, in any number of ways. It does nothing until it is
/// [solved](Self::solve), and is cheap to clone.
///
/// `!goal` is negation as failure: it succeeds once, changing nothing, if `goal` has no solution.
#[must_use = "a goal does nothing until it is solved"]
pub struct Goal<S: Backtrack>(pub(crate) Kind<S>);

pub(crate) type Handler<S> = dyn Fn(&mut S, <S as Backtrack>::Error) -> Goal<S>;
type Delayed<S> = dyn Fn(&mut S) -> Goal<S>;

pub(crate) enum Kind<S: Backtrack> {
    Succeed,
    Fail,
    Cut,
    Delay(Shared<Delayed<S>>),
    Composite(Shared<Composite<S>>),
}

pub(crate) enum Composite<S: Backtrack> {
    And(Goal<S>, Goal<S>),
    Or(Goal<S>, Goal<S>),
    If { condition: Goal<S>, then: Goal<S>, otherwise: Goal<S> },
    Scope(Goal<S>),
    Raise(S::Error),
    Catch(Goal<S>, Shared<Handler<S>>),
}

impl<S: Backtrack> Goal<S> {
    fn composite(composite: Composite<S>) -> Self {
        Self(Kind::Composite(Shared::new(composite)))
    }

    /// One solution.
    pub fn succeed() -> Self {
        Self(Kind::Succeed)
    }

    /// No solution.
    pub fn fail() -> Self {
        Self(Kind::Fail)
    }

    /// The goal that `make` returns, each time that the search gets here. This is how a goal
    /// refers to itself, makes variables, and reads or changes the state.
    pub fn delay(make: impl Fn(&mut S) -> Self + 'static) -> Self {
        Self(Kind::Delay(Shared::from(Rc::new(make) as Rc<Delayed<S>>)))
    }

    /// One solution if `holds` returns `true`, and none otherwise.
    pub fn test(holds: impl Fn(&mut S) -> bool + 'static) -> Self {
        Self::delay(move |state| holds(state).into())
    }

    /// Conjunction: for each solution of this goal, those of `next`.
    pub fn and(self, next: Self) -> Self {
        Self::composite(Composite::And(self, next))
    }

    /// Disjunction: the solutions of this goal, then those of `other`.
    pub fn or(self, other: Self) -> Self {
        Self::composite(Composite::Or(self, other))
    }

    /// The conjunction of `goals`; of none, it succeeds.
    pub fn all(goals: impl IntoIterator<Item = Self, IntoIter: DoubleEndedIterator>) -> Self {
        goals.into_iter().rev().reduce(|rest, goal| goal.and(rest)).unwrap_or_else(Self::succeed)
    }

    /// The disjunction of `goals`; of none, it fails.
    pub fn any(goals: impl IntoIterator<Item = Self, IntoIter: DoubleEndedIterator>) -> Self {
        goals.into_iter().rev().reduce(|rest, goal| goal.or(rest)).unwrap_or_else(Self::fail)
    }

    /// `then`, after the first solution of `condition`; or `otherwise`, if it has none.
    pub fn if_then_else(condition: Self, then: Self, otherwise: Self) -> Self {
        Self::composite(Composite::If { condition, then, otherwise })
    }

    /// The first solution only.
    pub fn once(self) -> Self {
        Self::if_then_else(self, Self::succeed(), Self::fail())
    }

    /// Succeeds, and gives up the alternatives that have arisen since the enclosing
    /// [`scope`](Self::scope) began. As in Prolog, the whole search is a scope, and so are a
    /// condition, a negated goal, the goal of a `once` or a `catch`, and a handler's goal.
    pub fn cut() -> Self {
        Self(Kind::Cut)
    }

    /// This goal, with the [cuts](Self::cut) in it confined to it.
    pub fn scope(self) -> Self {
        Self::composite(Composite::Scope(self))
    }

    /// Abandons all goals up to the nearest [`catch`](Self::catch). With none, the search ends in
    /// [`Stopped::Raised`](crate::Stopped::Raised).
    pub fn raise(error: S::Error) -> Self {
        Self::composite(Composite::Raise(error))
    }

    /// This goal; but if it raises an error, the state goes back to where it began, and the goal
    /// that `handler` returns takes its place. A handler declines an error by raising it again.
    pub fn catch(self, handler: impl Fn(&mut S, S::Error) -> Self + 'static) -> Self {
        Self::composite(Composite::Catch(self, Shared::from(Rc::new(handler) as Rc<Handler<S>>)))
    }

    /// Searches depth first, from the left, and only as far as the iterator is driven. At each
    /// solution, `answer` takes what is wanted from the state.
    pub fn solve<A, F: FnMut(&mut S) -> A>(self, state: &mut S, answer: F) -> Solutions<'_, S, F> {
        Solutions::new(self, state, answer)
    }
}

impl<T: Term + 'static> Goal<Bindings<T>> {
    /// One solution if the terms [unify](Bindings::unify).
    pub fn unify(left: T, right: T) -> Self {
        Self::test(move |bindings| bindings.unify(&left, &right))
    }
}

impl<S: Backtrack> From<bool> for Goal<S> {
    fn from(holds: bool) -> Self {
        if holds { Self::succeed() } else { Self::fail() }
    }
}

impl<S: Backtrack> std::ops::Not for Goal<S> {
    type Output = Self;

    fn not(self) -> Self {
        Self::if_then_else(self, Self::fail(), Self::succeed())
    }
}

impl<S: Backtrack> Clone for Goal<S> {
    fn clone(&self) -> Self {
        Self(match &self.0 {
            Kind::Succeed => Kind::Succeed,
            Kind::Fail => Kind::Fail,
            Kind::Cut => Kind::Cut,
            Kind::Delay(make) => Kind::Delay(make.clone()),
            Kind::Composite(composite) => Kind::Composite(composite.clone()),
        })
    }
}

impl<S: Backtrack> std::fmt::Debug for Goal<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Goal").finish_non_exhaustive()
    }
}
