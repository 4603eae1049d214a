//! Follows two alternatives of one decision over the same text, until one dies or they meet.
//!
//! Threads *meet* when they have the same stack. Either can then go on as the other does, so the
//! pick between them is known already. It goes to the one that ended later the outermost of their
//! shared units that they did not end together, and else to the alternative that ranks first.

use super::TooHard;
use super::grammar::{Symbol, Terminals, UnitId};
use super::threads::{Thread, Walker};
use indexmap::IndexSet;
use std::cmp::Ordering;

/// One of two rivals: 0 is tried before 1.
pub(super) type Side = usize;

/// Two threads that have taken the same text since they parted.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Pair {
    pub threads: [Thread; 2],
    /// The outermost unit that they are known to share.
    pub outermost: UnitId,
    /// Which would be picked if they met. `None` if that depends on a third alternative.
    leader: Option<Side>,
}

impl Pair {
    fn has_met(&self) -> bool {
        self.threads[0].stack == self.threads[1].stack
    }

    /// Whether the threads have met, and `side` may not be the one that is picked.
    pub fn beats(&self, side: Side) -> bool {
        self.has_met() && self.leader != Some(side)
    }
}

/// What two threads take to get to their next pairs.
pub(super) enum Move {
    Nothing,
    /// One of these terminals.
    Take(Terminals),
    /// All of a self-delimiting unit.
    PassOver,
}

/// All the pairs that two alternatives can come to, as an automaton over the text.
pub(super) struct Race {
    pub pairs: IndexSet<Pair>,
    pub starts: Vec<usize>,
    /// For each pair, its move and the pairs after it.
    pub moves: Vec<(Move, Vec<usize>)>,
    /// The threads of the second alternative, with their outermost units, that are still alive where
    /// the first has just matched.
    pub survivors: IndexSet<(Thread, UnitId)>,
}

impl Race {
    /// Races the alternatives of `unit` at these positions, the earlier first.
    pub fn run(walker: &mut Walker, unit: UnitId, positions: [usize; 2]) -> Result<Self, TooHard> {
        let grammar = walker.grammar;
        let alternatives = positions.map(|position| &grammar.unit(unit).alternatives[position]);
        let leader = match alternatives.map(|alternative| &alternative.extends[..]) {
            [[], []] => Some(0),
            [[], [shorter]] if *shorter as usize == positions[0] => Some(0),
            [[shorter], []] if *shorter as usize == positions[1] => Some(1),
            _ => None,
        };
        let mut threads =
            alternatives.map(|it| Thread { stack: vec![it.start], shared: 1, trial: 0 });
        // Only the turn of a repetition is on trial, and not the later turns.
        let has_later_turns =
            matches!(Vec::from_iter(grammar.rest(alternatives[0].start))[..], [Symbol::Turn(_), _]);
        threads[0].trial = if has_later_turns { 2 } else { 1 };

        let (pairs, starts, moves, survivors) = Default::default();
        let mut race = Self { pairs, starts, moves, survivors };
        race.starts = race.settle(walker, &Pair { threads, outermost: unit, leader })?;
        while let Some(pair) = race.pairs.get_index(race.moves.len()).cloned() {
            let (taken, unsettled) = successors(walker, &pair);
            let mut targets = Vec::new();
            for next in &unsettled {
                targets.extend(race.settle(walker, next)?);
            }
            race.moves.push((taken, targets));
        }
        Ok(race)
    }

    /// Adds the pairs that `pair` settles to, and gives their numbers.
    fn settle(&mut self, walker: &mut Walker, pair: &Pair) -> Result<Vec<usize>, TooHard> {
        let [first, second] = [walker.settle(&pair.threads[0])?, walker.settle(&pair.threads[1])?];
        walker.spend(1 + first.len() * second.len() / 16)?;
        let outermost = pair.outermost;
        let paired = |one: &Thread, other: &Thread| {
            let leader = match one.shared.cmp(&other.shared) {
                Ordering::Greater => Some(0),
                Ordering::Less => Some(1),
                Ordering::Equal => pair.leader,
            };
            Pair { threads: [one.clone(), other.clone()], outermost, leader }
        };
        let all = || first.iter().flat_map(|one| second.iter().map(move |other| (one, other)));
        let met = all().filter(|(one, other)| one.stack == other.stack);
        let met: Vec<_> = met.map(|(one, other)| paired(one, other)).collect();
        // A thread that is beaten is not the pick, whatever else its rival may do.
        let is_beaten = |side: Side, thread: &Thread| {
            met.iter().any(|pair| pair.beats(side) && pair.threads[side] == *thread)
        };
        if pair.threads[0].trial > 0 && first.iter().any(|thread| thread.trial == 0) {
            let alive = second.iter().filter(|thread| !is_beaten(1, thread));
            self.survivors.extend(alive.map(|it| (Thread::alone(it.stack.clone()), outermost)));
        }
        let go_on = all().filter(|(one, other)| {
            let [ones, others] = [one, other].map(|it| walker.next_terminals(it, outermost));
            !ones.is_disjoint(others) && !is_beaten(0, one) && !is_beaten(1, other)
        });
        let go_on: Vec<_> = go_on.map(|(one, other)| paired(one, other)).collect();
        walker.spend(go_on.len())?;
        Ok(met.into_iter().chain(go_on).map(|pair| self.pairs.insert_full(pair).0).collect())
    }
}

/// The move of a settled pair, and where it leads before the threads settle again.
fn successors(walker: &Walker, pair: &Pair) -> (Move, Vec<Pair>) {
    let grammar = walker.grammar;
    if pair.has_met() {
        (Move::Nothing, Vec::new())
    } else if pair.threads.iter().any(Thread::has_returned) {
        let in_caller = |&site| Pair {
            threads: pair.threads.each_ref().map(|thread| thread.called_from(site)),
            outermost: grammar.owner(site),
            leader: pair.leader,
        };
        (Move::Nothing, grammar.unit(pair.outermost).returns.iter().map(in_caller).collect())
    } else {
        let (taken, threads) = move_together(walker, &pair.threads);
        (taken, threads.into_iter().map(|threads| Pair { threads, ..*pair }).collect())
    }
}

/// The next move of two settled threads, of which neither has returned.
fn move_together(walker: &Walker, [one, other]: &[Thread; 2]) -> (Move, Vec<[Thread; 2]>) {
    let advanced = || vec![[one.advanced(), other.advanced()]];
    match [one, other].map(|thread| walker.next_symbol(thread)) {
        [Some(Symbol::Take(ones, _)), Some(Symbol::Take(others, _))] => {
            (Move::Take(ones & others), advanced())
        }
        [Some(Symbol::Call(unit, _)), Some(Symbol::Call(same, _))] if unit == same => {
            (Move::PassOver, advanced())
        }
        [Some(&Symbol::Call(unit, _)), _] => {
            (Move::Nothing, walker.enter(one, unit).map(|one| [one, other.clone()]).collect())
        }
        [_, Some(&Symbol::Call(unit, _))] => {
            (Move::Nothing, walker.enter(other, unit).map(|other| [one.clone(), other]).collect())
        }
        _ => unreachable!("a settled thread stands before a character or a call"),
    }
}

/// Tells `walker` of the recursive units in which no match is the beginning of a longer one, as in
/// all that brackets enclose.
///
/// Each is tested with all the others assumed, which is an induction on the length of the text.
pub(super) fn find_self_delimiting(walker: &mut Walker) -> Result<(), TooHard> {
    let mut assumed = walker.grammar.recursive_units();
    assumed.retain(|&unit| !walker.grammar.unit(unit).nullable);
    loop {
        walker.set_self_delimiting(&assumed);
        let mut proven = Vec::new();
        for &unit in &assumed {
            proven.extend(ends_at_one_place(walker, unit)?.then_some(unit));
        }
        if proven.len() == assumed.len() {
            return Ok(());
        }
        assumed = proven;
    }
}

fn ends_at_one_place(walker: &mut Walker, unit: UnitId) -> Result<bool, TooHard> {
    let alternatives = &walker.grammar.unit(unit).alternatives;
    let starts = || alternatives.iter().map(|alternative| Thread::alone(vec![alternative.start]));
    let mut unsettled: IndexSet<_> =
        starts().flat_map(|one| starts().map(move |other| [one.clone(), other])).collect();
    let mut done = 0;
    while let Some([one, other]) = unsettled.get_index(done) {
        done += 1;
        let (ones, others) = (walker.settle(one)?, walker.settle(other)?);
        walker.spend(1 + ones.len() * others.len() / 16)?;
        for (one, other) in ones.iter().flat_map(|one| others.iter().map(move |it| (one, it))) {
            if one.has_returned() != other.has_returned() {
                return Ok(false);
            }
            let [next, other_next] = [one, other].map(|it| walker.next_terminals(it, unit));
            if !one.has_returned() && !next.is_disjoint(other_next) {
                let ordered = [one.min(other).clone(), one.max(other).clone()];
                unsettled.extend(move_together(walker, &ordered).1);
            }
        }
    }
    Ok(true)
}
