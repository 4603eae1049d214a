//! Regexes to one deterministic automaton, by the subset construction.

use super::alphabet::Alphabet;
use super::regular::Regex;
use ichor_ir::CharSet;
use ichor_runtime::internal::fast::ByteSet;
use ichor_runtime::internal::lexer::Dfa;
use indexmap::IndexSet;

/// The steps and table cells that each permitted state may cost.
pub(super) const WORK_FOR_EACH_STATE: usize = 500;
/// The positions of the regexes, counts written out, for each permitted state.
const POSITIONS_FOR_EACH_STATE: usize = 8;

/// An automaton would be past its limit.
pub(super) struct TooLarge;

/// A state of the nondeterministic automaton.
enum Position {
    Take { set: usize, next: usize },
    Fork(Vec<usize>),
    Matched(usize),
}

struct Nfa<'a> {
    positions: Vec<Position>,
    sets: IndexSet<&'a CharSet>,
    max_positions: usize,
}

impl<'a> Nfa<'a> {
    fn push(&mut self, position: Position) -> Result<usize, TooLarge> {
        self.positions.push(position);
        if self.positions.len() > self.max_positions {
            Err(TooLarge)
        } else {
            Ok(self.positions.len() - 1)
        }
    }

    /// Adds `regex` in front of `next`, and gives its first position.
    fn add(&mut self, regex: &'a Regex, next: usize) -> Result<usize, TooLarge> {
        match regex {
            Regex::Class(set) => {
                let set = self.sets.insert_full(set).0;
                self.push(Position::Take { set, next })
            }
            // A position of its own, so that counts around nothing still meet the limit.
            Regex::Sequence(items) if items.is_empty() => self.push(Position::Fork(vec![next])),
            Regex::Sequence(items) => {
                items.iter().try_rfold(next, |next, item| self.add(item, next))
            }
            Regex::Choice(items) => {
                let starts =
                    items.iter().map(|item| self.add(item, next)).collect::<Result<_, _>>()?;
                self.push(Position::Fork(starts))
            }
            Regex::Repeat(body, count) => {
                let mut start = self.push(Position::Fork(vec![next]))?;
                let mut required = count.min;
                if let Some(max) = count.max {
                    for _ in count.min..max {
                        let turn = self.add(body, start)?;
                        start = self.push(Position::Fork(vec![turn, next]))?;
                    }
                } else {
                    let turn = self.add(body, start)?;
                    self.positions[start] = Position::Fork(vec![turn, next]);
                    if required > 0 {
                        (start, required) = (turn, required - 1);
                    }
                }
                (0..required).try_fold(start, |next, _| self.add(body, next))
            }
        }
    }
}

/// Finds sets of positions, and counts the work.
struct Closure {
    seen_in: Vec<usize>,
    round: usize,
    budget: usize,
}

impl Closure {
    fn spend(&mut self, work: usize) -> Result<(), TooLarge> {
        self.budget = self.budget.checked_sub(work).ok_or(TooLarge)?;
        Ok(())
    }

    /// The positions that take a character or match, among those that `from` leads to for free.
    fn of(&mut self, nfa: &Nfa, from: &[usize]) -> Result<Vec<usize>, TooLarge> {
        self.round += 1;
        let (mut pending, mut found) = (from.to_vec(), Vec::new());
        while let Some(position) = pending.pop() {
            self.spend(1)?;
            if std::mem::replace(&mut self.seen_in[position], self.round) != self.round {
                match &nfa.positions[position] {
                    Position::Fork(targets) => pending.extend(targets),
                    _ => found.push(position),
                }
            }
        }
        found.sort_unstable();
        Ok(found)
    }
}

/// Builds the automaton of all `regexes` at once. `accept` gets the indices of those that match in
/// a state, in order, and says what the state accepts with. It is called for each state in turn.
pub(super) fn determinise(
    regexes: &[Regex],
    max_states: usize,
    mut accept: impl FnMut(&[usize]) -> Option<u16>,
) -> Result<Dfa, TooLarge> {
    let max_states = max_states.min(usize::from(u16::MAX));
    let max_positions = max_states * POSITIONS_FOR_EACH_STATE;
    let mut nfa = Nfa { positions: Vec::new(), sets: IndexSet::new(), max_positions };
    let mut starts = Vec::new();
    for (index, regex) in regexes.iter().enumerate() {
        let matched = nfa.push(Position::Matched(index))?;
        starts.push(nfa.add(regex, matched)?);
    }
    let mut closure = Closure {
        seen_in: vec![0; nfa.positions.len()],
        round: 0,
        budget: max_states * WORK_FOR_EACH_STATE,
    };
    let sets: Vec<_> = nfa.sets.iter().copied().collect();
    closure.spend(Alphabet::cost(&sets))?;
    let alphabet = Alphabet::new(&sets);
    let classes_in: Vec<_> = sets.iter().map(|set| alphabet.classes_in(set)).collect();

    // The dead and the first state stay apart even where nothing can match.
    let mut states: IndexSet<Vec<usize>> = IndexSet::from([Vec::new()]);
    let first = closure.of(&nfa, &starts)?;
    states.insert(if first.is_empty() { vec![usize::MAX] } else { first });
    let (mut next, mut accepts) = (Vec::new(), Vec::new());
    let mut targets = vec![Vec::new(); alphabet.classes];
    while let Some(state) = states.get_index(accepts.len()) {
        closure.spend(alphabet.classes)?;
        let mut matched = Vec::new();
        targets.iter_mut().for_each(Vec::clear);
        for position in state.iter().filter_map(|&position| nfa.positions.get(position)) {
            match *position {
                Position::Take { set, next } => {
                    closure.spend(classes_in[set].len())?;
                    classes_in[set].iter().for_each(|&class| targets[class].push(next));
                }
                Position::Matched(index) => matched.push(index),
                Position::Fork(_) => {}
            }
        }
        accepts.push(accept(&matched).unwrap_or(Dfa::NO_ACCEPT));
        let mut last: (&[usize], u16) = (&[], Dfa::DEAD);
        for from in &targets {
            if !from.is_empty() && from != last.0 {
                last = (from, states.insert_full(closure.of(&nfa, from)?).0 as u16);
            }
            next.push(if from.is_empty() { Dfa::DEAD } else { last.1 });
        }
        if states.len() > max_states {
            return Err(TooLarge);
        }
    }
    assemble(&alphabet, next, accepts)
}

/// The automaton with these transitions and accepted values.
pub(super) fn assemble(
    alphabet: &Alphabet,
    next: Vec<u16>,
    accepts: Vec<u16>,
) -> Result<Dfa, TooLarge> {
    let mut wide: Vec<_> = alphabet
        .ranges
        .iter()
        .filter(|range| !range.0.is_ascii())
        .map(|&(start, class)| (start, class as u16))
        .collect();
    wide.dedup_by_key(|range| range.1);
    let mut dfa = Dfa {
        ascii: std::array::from_fn(|byte| alphabet.class_of(char::from(byte as u8)) as u8),
        wide: wide.into(),
        classes: u16::try_from(alphabet.classes).map_err(|_| TooLarge)?,
        next: next.into(),
        run_of: vec![Dfa::NO_RUN; accepts.len()].into(),
        accepts: accepts.into(),
        runs: Vec::new().into(),
    };
    find_runs(&mut dfa);
    Ok(dfa)
}

/// The transitions of one state, by class.
pub(crate) fn row(dfa: &Dfa, state: u16) -> &[u16] {
    &dfa.next[usize::from(state) * usize::from(dfa.classes)..][..usize::from(dfa.classes)]
}

/// Marks the states that loop on themselves, whose bytes can be skipped in bulk, and those that end.
fn find_runs(dfa: &mut Dfa) {
    let mut runs = IndexSet::new();
    for state in Dfa::START..dfa.accepts.len() as u16 {
        let row = row(dfa, state);
        let mark = if row.iter().all(|&next| next == Dfa::DEAD) {
            Dfa::LAST
        } else if row.contains(&state) && runs.len() < usize::from(Dfa::LAST) {
            let ascii =
                (0..128u8).filter(|&byte| row[usize::from(dfa.ascii[usize::from(byte)])] == state);
            let mut bytes: Vec<u8> = ascii.collect();
            // The source is UTF-8, so if every wide character loops, so does each of its bytes.
            if dfa.wide.iter().all(|&(_, class)| row[usize::from(class)] == state) {
                bytes.extend(0x80..=0xff);
            }
            runs.insert_full(bytes).0 as u8
        } else {
            continue;
        };
        dfa.run_of.to_mut()[usize::from(state)] = mark;
    }
    dfa.runs = runs.iter().map(|bytes| ByteSet::of(bytes)).collect();
}
