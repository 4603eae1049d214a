//! The search: a loop over what is left to prove and what is left to try, both on the heap.

use std::fmt;

use crate::goal::{Composite, Handler, Kind};
use crate::{Backtrack, Goal, Shared};

/// The solutions of a [`Goal`], found one at a time. An `Err` is the last item.
///
/// Dropping the iterator takes the state back to where the search began.
///
/// ```
/// # include!("../tests/it/terms.rs");
/// # fn main() {
/// use ichor_backtrack::{Bindings, Goal, Stopped};
///
/// fn forever() -> Goal<Bindings<Tm>> {
///     Goal::delay(|_| forever())
/// }
///
/// let mut bindings = Bindings::new();
/// let mut solutions = Goal::succeed().or(forever()).solve(&mut bindings, |_| ()).step_limit(1000);
/// assert_eq!(solutions.next(), Some(Ok(())));
/// assert_eq!(solutions.next(), Some(Err(Stopped::StepLimit)));
/// assert_eq!(solutions.next(), None);
/// # }
/// ```
#[must_use = "a search goes only as far as it is driven"]
pub struct Solutions<'s, S: Backtrack, F> {
    state: &'s mut S,
    start: S::Mark,
    answer: F,
    choices: Vec<Choice<S>>,
    steps_left: u64,
    depth_limit: usize,
}

/// How many choices a cut leaves standing.
#[derive(Clone, Copy)]
struct Barrier(usize);

/// An alternative to take when the branch in hand fails.
struct Choice<S: Backtrack> {
    mark: S::Mark,
    branch: Branch<S>,
}

struct Branch<S: Backtrack> {
    goal: Goal<S>,
    barrier: Barrier,
    rest: Rest<S>,
}

/// What follows the goal in hand: a list whose tail the choices share.
type Rest<S> = Option<Shared<Frame<S>>>;

struct Frame<S: Backtrack> {
    task: Task<S>,
    rest: Rest<S>,
    depth: usize,
}

enum Task<S: Backtrack> {
    Prove(Goal<S>, Barrier),
    /// A condition has held: cut to `commit`, and go on with the goal.
    Then {
        commit: Barrier,
        goal: Goal<S>,
        barrier: Barrier,
    },
    /// The end of a `catch`. Its handler is in force exactly while this frame lies ahead.
    EndCatch {
        handler: Shared<Handler<S>>,
        mark: S::Mark,
        barrier: Barrier,
    },
}

impl<S: Backtrack> Branch<S> {
    fn depth(&self) -> usize {
        self.rest.as_ref().map_or(0, |frame| frame.depth)
    }

    fn push(&mut self, task: Task<S>) {
        let depth = self.depth() + 1;
        self.rest = Some(Shared::new(Frame { task, rest: self.rest.take(), depth }));
    }
}

impl<'s, S: Backtrack, F> Solutions<'s, S, F> {
    pub(crate) fn new(goal: Goal<S>, state: &'s mut S, answer: F) -> Self {
        let start = state.mark();
        let branch = Branch { goal, barrier: Barrier(0), rest: None };
        let choices = vec![Choice { mark: start, branch }];
        Self { state, start, answer, choices, steps_left: u64::MAX, depth_limit: usize::MAX }
    }

    /// Ends the search with [`Stopped::StepLimit`] after this many more steps, over all solutions.
    /// Each goal that is taken up, whether simple or combined, is a step.
    pub fn step_limit(mut self, steps: u64) -> Self {
        self.steps_left = steps;
        self
    }

    /// Ends the search with [`Stopped::DepthLimit`] when more than this many goals and alternatives
    /// wait at once. That bounds its memory, but lets a long search run.
    pub fn depth_limit(mut self, depth: usize) -> Self {
        self.depth_limit = depth;
        self
    }

    /// Whether any alternative is still untried. If none is, the next item is `None`.
    pub fn has_alternatives(&self) -> bool {
        !self.choices.is_empty()
    }

    /// The state, as it is at the latest solution.
    pub fn state(&mut self) -> &mut S {
        self.state
    }

    fn barrier_here(&self) -> Barrier {
        Barrier(self.choices.len())
    }

    fn add_choice(&mut self, goal: &Goal<S>, from: &Branch<S>) {
        let branch = Branch { goal: goal.clone(), barrier: from.barrier, rest: from.rest.clone() };
        self.choices.push(Choice { mark: self.state.mark(), branch });
    }

    /// Follows one branch, and returns whether it ends in a solution.
    fn prove(&mut self, mut branch: Branch<S>) -> Result<bool, Stopped<S::Error>> {
        loop {
            self.steps_left = self.steps_left.checked_sub(1).ok_or(Stopped::StepLimit)?;
            branch.goal = match std::mem::replace(&mut branch.goal.0, Kind::Fail) {
                Kind::Fail => return Ok(false),
                Kind::Delay(make) => make(self.state),
                Kind::Composite(composite) => self.enter(&composite, &mut branch)?,
                Kind::Cut => {
                    self.choices.truncate(branch.barrier.0);
                    Goal::succeed()
                }
                Kind::Succeed => match branch.rest.take() {
                    Some(frame) => self.resume(&frame, &mut branch),
                    None => return Ok(true),
                },
            };
        }
    }

    /// Notes the later parts of `composite`, and returns the first.
    fn enter(
        &mut self,
        composite: &Composite<S>,
        branch: &mut Branch<S>,
    ) -> Result<Goal<S>, Stopped<S::Error>> {
        let first = match composite {
            Composite::And(first, next) => {
                branch.push(Task::Prove(next.clone(), branch.barrier));
                first
            }
            Composite::Or(first, other) => {
                self.add_choice(other, branch);
                first
            }
            Composite::If { condition, then, otherwise } => {
                let commit = self.barrier_here();
                self.add_choice(otherwise, branch);
                branch.push(Task::Then { commit, goal: then.clone(), barrier: branch.barrier });
                branch.barrier = self.barrier_here();
                condition
            }
            Composite::Scope(goal) => {
                branch.barrier = self.barrier_here();
                goal
            }
            Composite::Catch(goal, handler) => {
                branch.barrier = self.barrier_here();
                let (handler, mark) = (handler.clone(), self.state.mark());
                branch.push(Task::EndCatch { handler, mark, barrier: branch.barrier });
                goal
            }
            Composite::Raise(error) => return self.unwind(error.clone(), branch),
        };
        if branch.depth() + self.choices.len() > self.depth_limit {
            return Err(Stopped::DepthLimit);
        }
        Ok(first.clone())
    }

    fn resume(&mut self, frame: &Frame<S>, branch: &mut Branch<S>) -> Goal<S> {
        branch.rest.clone_from(&frame.rest);
        let (goal, barrier) = match &frame.task {
            Task::Prove(goal, barrier) => (goal, barrier),
            Task::Then { commit, goal, barrier } => {
                self.choices.truncate(commit.0);
                (goal, barrier)
            }
            Task::EndCatch { .. } => return Goal::succeed(),
        };
        branch.barrier = *barrier;
        goal.clone()
    }

    fn unwind(
        &mut self,
        error: S::Error,
        branch: &mut Branch<S>,
    ) -> Result<Goal<S>, Stopped<S::Error>> {
        while let Some(frame) = branch.rest.take() {
            branch.rest.clone_from(&frame.rest);
            if let Task::EndCatch { handler, mark, barrier } = &frame.task {
                self.choices.truncate(barrier.0);
                self.state.rewind(*mark);
                branch.barrier = *barrier;
                return Ok(handler(self.state, error));
            }
        }
        Err(Stopped::Raised(error))
    }
}

impl<S: Backtrack, A, F: FnMut(&mut S) -> A> Iterator for Solutions<'_, S, F> {
    type Item = Result<A, Stopped<S::Error>>;

    fn next(&mut self) -> Option<Self::Item> {
        while let Some(Choice { mark, branch }) = self.choices.pop() {
            self.state.rewind(mark);
            match self.prove(branch) {
                Ok(true) => return Some(Ok((self.answer)(self.state))),
                Ok(false) => {}
                Err(stopped) => {
                    self.choices.clear();
                    return Some(Err(stopped));
                }
            }
        }
        None
    }
}

impl<S: Backtrack, A, F: FnMut(&mut S) -> A> std::iter::FusedIterator for Solutions<'_, S, F> {}

impl<S: Backtrack, F> Drop for Solutions<'_, S, F> {
    fn drop(&mut self) {
        self.state.rewind(self.start);
    }
}

/// Why a search ended before it had tried everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stopped<E> {
    /// It reached its [`step_limit`](Solutions::step_limit).
    StepLimit,
    /// It reached its [`depth_limit`](Solutions::depth_limit).
    DepthLimit,
    /// A goal [raised](Goal::raise) this error, and none caught it.
    Raised(E),
}

impl<E: fmt::Display> fmt::Display for Stopped<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StepLimit => f.write_str("the search reached its step limit"),
            Self::DepthLimit => f.write_str("the search reached its depth limit"),
            Self::Raised(error) => error.fmt(f),
        }
    }
}

impl<E: fmt::Debug + fmt::Display> std::error::Error for Stopped<E> {}
