//! Repeating a computation until it changes nothing more.

use std::collections::{HashSet, VecDeque};
use std::fmt;
use std::hash::Hash;

/// Repeats a step until nothing changes, over a whole state or item by item.
///
/// [`iterate`](Self::iterate) and [`worklist`](Self::worklist) trust the step to settle. Where it
/// may not, start from [`within`](Self::within).
///
/// ```
/// use ichor_toolkit::Fixpoint;
///
/// assert_eq!(Fixpoint::iterate(100_u32, |&n| n.div_ceil(2)), 1);
/// assert!(Fixpoint::within(50).try_iterate(true, |&flag| !flag).is_err());
///
/// // Shortest distances: when a node's distance falls, the node is due again.
/// let edges = [vec![(1, 7), (2, 1)], vec![], vec![(1, 2)]];
/// let mut distance = [0, u32::MAX, u32::MAX];
/// Fixpoint::worklist([0], |from: usize, due| {
///     for &(to, length) in &edges[from] {
///         if distance[from] + length < distance[to] {
///             distance[to] = distance[from] + length;
///             due.push(to);
///         }
///     }
/// });
/// assert_eq!(distance, [0, 3, 1]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Fixpoint {
    steps: u64,
}

impl Fixpoint {
    /// Applies `step`, from `start`, until it gives back what it was given.
    pub fn iterate<T: PartialEq>(start: T, mut step: impl FnMut(&T) -> T) -> T {
        let mut state = start;
        loop {
            let next = step(&state);
            if next == state {
                return state;
            }
            state = next;
        }
    }

    /// Visits each of `items` in order, then each that a visit pushes, until none is due.
    pub fn worklist<K: Clone + Eq + Hash>(
        items: impl IntoIterator<Item = K>,
        mut visit: impl FnMut(K, &mut Worklist<K>),
    ) {
        let mut due = Worklist { queue: VecDeque::new(), queued: HashSet::new() };
        due.extend(items);
        while let Some(item) = due.queue.pop_front() {
            due.queued.remove(&item);
            visit(item, &mut due);
        }
    }

    /// A fixpoint that gives up after so many steps or visits.
    pub fn within(steps: u64) -> Self {
        Self { steps }
    }

    /// [`iterate`](Self::iterate), or an error if the state still changes at the limit.
    pub fn try_iterate<T: PartialEq>(
        self,
        start: T,
        mut step: impl FnMut(&T) -> T,
    ) -> Result<T, Diverged> {
        let mut state = start;
        for _ in 0..self.steps {
            let next = step(&state);
            if next == state {
                return Ok(state);
            }
            state = next;
        }
        Err(Diverged { steps: self.steps })
    }

    /// [`worklist`](Self::worklist), or an error if an item is still due at the limit.
    pub fn try_worklist<K: Clone + Eq + Hash>(
        self,
        items: impl IntoIterator<Item = K>,
        mut visit: impl FnMut(K, &mut Worklist<K>),
    ) -> Result<(), Diverged> {
        let mut taken = 0;
        Self::worklist(items, |item, due| {
            taken += 1;
            if taken <= self.steps {
                visit(item, due);
            }
        });
        if taken <= self.steps { Ok(()) } else { Err(Diverged { steps: self.steps }) }
    }
}

/// The items that [`Fixpoint::worklist`] has yet to visit, first in, first out.
#[derive(Debug)]
pub struct Worklist<K> {
    queue: VecDeque<K>,
    queued: HashSet<K>,
}

impl<K: Clone + Eq + Hash> Worklist<K> {
    /// Makes `item` due, unless it is due already.
    pub fn push(&mut self, item: K) {
        if self.queued.insert(item.clone()) {
            self.queue.push_back(item);
        }
    }
}

impl<K: Clone + Eq + Hash> Extend<K> for Worklist<K> {
    fn extend<I: IntoIterator<Item = K>>(&mut self, items: I) {
        for item in items {
            self.push(item);
        }
    }
}

/// A [`Fixpoint`] reached its limit before it settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Diverged {
    /// The limit.
    pub steps: u64,
}

impl fmt::Display for Diverged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no fixpoint within {} steps", self.steps)
    }
}

impl std::error::Error for Diverged {}
