//! The search against an eager, recursive interpreter, and on goals that are deep or endless.

use std::rc::Rc;

use fastrand::Rng;
use ichor_backtrack::{Backtrack, Goal, Stopped};

/// The numbers that the branch in hand has passed.
#[derive(Default)]
struct Path(Vec<u32>);

impl Backtrack for Path {
    type Mark = usize;
    type Error = u32;

    fn mark(&self) -> usize {
        self.0.len()
    }

    fn rewind(&mut self, length: usize) {
        self.0.truncate(length);
    }
}

fn pass(number: u32) -> Goal<Path> {
    Goal::test(move |path: &mut Path| {
        path.0.push(number);
        true
    })
}

#[derive(Debug)]
enum Plan {
    Pass(u32),
    Fail,
    Cut,
    Raise(u32),
    And(Box<[Plan; 2]>),
    Or(Box<[Plan; 2]>),
    Catch(Box<[Plan; 2]>),
    If(Box<[Plan; 3]>),
    Scope(Box<Plan>),
    Once(Box<Plan>),
    Not(Box<Plan>),
}

/// How the solutions of a plan came to an end.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Exhausted,
    Cut,
    Raised(u32),
}

impl Plan {
    fn random(rng: &mut Rng, depth: u32) -> Self {
        let (kind, number) = (rng.u8(if depth == 0 { 0..12 } else { 8..30 }), rng.u32(..100));
        let mut part = || Self::random(rng, depth - 1);
        match kind {
            0 => Self::Raise(number),
            1 => Self::Fail,
            2..4 => Self::Cut,
            4..12 => Self::Pass(number),
            12..17 => Self::And(Box::new([part(), part()])),
            17..23 => Self::Or(Box::new([part(), part()])),
            23..25 => Self::Catch(Box::new([part(), part()])),
            25..27 => Self::If(Box::new([part(), part(), part()])),
            27 => Self::Scope(Box::new(part())),
            28 => Self::Once(Box::new(part())),
            _ => Self::Not(Box::new(part())),
        }
    }

    fn goal(&self) -> Goal<Path> {
        match self {
            Self::Pass(number) => pass(*number),
            Self::Fail => Goal::fail(),
            Self::Cut => Goal::cut(),
            Self::Raise(error) => Goal::raise(*error),
            Self::And(parts) => Goal::all(parts.iter().map(Self::goal)),
            Self::Or(parts) => Goal::any(parts.iter().map(Self::goal)),
            Self::Catch(parts) => {
                let recovery = parts[1].goal();
                parts[0].goal().catch(move |_, error| pass(error).and(recovery.clone()))
            }
            Self::If(parts) => {
                Goal::if_then_else(parts[0].goal(), parts[1].goal(), parts[2].goal())
            }
            Self::Scope(inner) => inner.goal().scope(),
            Self::Once(inner) => inner.goal().once(),
            Self::Not(inner) => !inner.goal(),
        }
    }

    fn run_scoped(&self, path: &[u32], found: &mut Vec<Vec<u32>>) -> End {
        match self.run(path, found) {
            End::Cut => End::Exhausted,
            end => end,
        }
    }

    fn run_first(&self, path: &[u32]) -> Result<Option<Vec<u32>>, End> {
        let mut found = Vec::new();
        match (self.run_scoped(path, &mut found), found.into_iter().next()) {
            (end @ End::Raised(_), None) => Err(end),
            (_, first) => Ok(first),
        }
    }

    fn run(&self, path: &[u32], found: &mut Vec<Vec<u32>>) -> End {
        match self {
            Self::Pass(number) => found.push([path, &[*number]].concat()),
            Self::Fail => {}
            Self::Cut => {
                found.push(path.to_vec());
                return End::Cut;
            }
            Self::Raise(error) => return End::Raised(*error),
            Self::And(parts) => {
                let mut firsts = Vec::new();
                let end = parts[0].run(path, &mut firsts);
                let mut ends = firsts.iter().map(|first| parts[1].run(first, found));
                return ends.find(|&end| end != End::Exhausted).unwrap_or(end);
            }
            Self::Or(parts) => {
                let mut ends = parts.iter().map(|part| part.run(path, found));
                return ends.find(|&end| end != End::Exhausted).unwrap_or(End::Exhausted);
            }
            Self::Catch(parts) => {
                if let End::Raised(error) = parts[0].run_scoped(path, found) {
                    return parts[1].run_scoped(&[path, &[error]].concat(), found);
                }
            }
            Self::If(parts) => {
                return match parts[0].run_first(path) {
                    Ok(Some(first)) => parts[1].run(&first, found),
                    Ok(None) => parts[2].run(path, found),
                    Err(end) => end,
                };
            }
            Self::Scope(inner) => return inner.run_scoped(path, found),
            Self::Once(inner) => match inner.run_first(path) {
                Ok(first) => found.extend(first),
                Err(end) => return end,
            },
            Self::Not(inner) => match inner.run_first(path) {
                Ok(first) => found.extend(first.is_none().then(|| path.to_vec())),
                Err(end) => return end,
            },
        }
        End::Exhausted
    }
}

#[test]
fn agrees_with_an_eager_interpreter() {
    for seed in 0..5000 {
        let plan = Plan::random(&mut Rng::with_seed(seed), 4);
        let mut found = Vec::new();
        let end = plan.run(&[], &mut found);
        let mut expected: Vec<_> = found.into_iter().map(Ok).collect();
        if let End::Raised(error) = end {
            expected.push(Err(Stopped::Raised(error)));
        }
        let mut path = Path::default();
        let solutions: Vec<_> = plan.goal().solve(&mut path, |path| path.0.clone()).collect();
        assert_eq!(solutions, expected, "{plan:?}");
        assert_eq!(path.0, []);
    }
}

#[test]
fn an_infinite_search_gives_its_first_answers() {
    fn from(number: u32) -> Goal<Path> {
        pass(number).or(Goal::delay(move |_| from(number + 1)))
    }
    let mut path = Path::default();
    let first: Vec<_> = from(5).solve(&mut path, |path| path.0[0]).take(3).collect();
    assert_eq!(first, [Ok(5), Ok(6), Ok(7)]);
    assert_eq!(path.0, []);
}

/// Not a tail call, and it leaves an alternative at each level.
fn descend(levels: u32) -> Goal<Path> {
    Goal::delay(move |_| match levels {
        0 => Goal::succeed(),
        _ => descend(levels - 1).and(pass(levels)).or(Goal::fail()),
    })
}

#[test]
fn a_goal_recurses_a_million_deep() {
    let lengths: Vec<_> = descend(1_000_000).solve(&mut Path::default(), |p| p.0.len()).collect();
    assert_eq!(lengths, [Ok(1_000_000)]);
}

#[test]
fn limits_end_the_search_and_cannot_be_caught() {
    let goal = descend(u32::MAX).catch(|_, _| Goal::succeed());
    let mut path = Path::default();
    let ends: Vec<_> = goal.clone().solve(&mut path, |_| ()).step_limit(100_000).collect();
    assert_eq!(ends, [Err(Stopped::StepLimit)]);
    let ends: Vec<_> = goal.solve(&mut path, |_| ()).depth_limit(100_000).collect();
    assert_eq!(ends, [Err(Stopped::DepthLimit)]);
}

#[test]
fn a_deep_goal_is_freed_when_it_drops() {
    let witness = Rc::new(());
    let held = Rc::clone(&witness);
    let innermost = Goal::<Path>::test(move |_| Rc::strong_count(&held) > 1);
    let goal = (0..100_000).fold(innermost, |inner, _| Goal::delay(move |_| inner.clone()).once());
    assert_eq!(goal.clone().solve(&mut Path::default(), |_| ()).count(), 1);
    drop(goal);
    assert_eq!(Rc::strong_count(&witness), 1);
}
