//! The look-aheads that an alternative needs, as small automata.

use super::TooHard;
use super::grammar::{Symbol, Terminals, UnitId};
use super::rivals::{Move, Race, Side};
use super::threads::{Thread, Walker};
use ichor_toolkit::Graph;
use indexmap::{IndexMap, IndexSet};
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

/// The most states of a look-ahead that bars an alternative. Past them it bars more than it must.
const MAX_BARRING_STATES: usize = 64;
/// The most states of one that rejects a match. Past them it lets the match stand.
const MAX_REJECTING_STATES: usize = 24;

/// The look-aheads of one alternative. It fails if any of them finds what it looks for.
#[derive(Default)]
pub(super) struct Guards {
    pub before: IndexSet<Lookahead>,
    /// For a repetition, this follows the turn.
    pub after: Option<Lookahead>,
}

/// A deterministic automaton that looks for some beginning of the text. It starts in state 0.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Lookahead {
    /// Each state's moves. One that leads to no state has found what it looks for.
    pub states: Vec<Vec<(Terminals, Option<usize>)>>,
}

/// What a look-ahead does on a terminal.
enum Next<State> {
    Found,
    Absent,
    GoOn(State),
}

/// The guards of each alternative of `unit`.
pub(super) fn of(walker: &mut Walker, unit: UnitId) -> Result<Vec<Guards>, TooHard> {
    let alternatives = &walker.grammar.unit(unit).alternatives;
    let mut guards: Vec<_> = alternatives.iter().map(|_| Guards::default()).collect();
    for (earlier, alternative) in alternatives.iter().enumerate() {
        let mut survivors = IndexSet::new();
        for later in earlier + 1..alternatives.len() {
            let race = Race::run(walker, unit, [earlier, later])?;
            for (side, position) in [earlier, later].into_iter().enumerate() {
                guards[position].before.extend(where_beaten(walker, &race, side)?);
            }
            survivors.extend(race.survivors);
        }
        let is_turn = matches!(walker.grammar.symbol(alternative.start), Symbol::Turn(_));
        let matched = Thread::alone(Vec::from_iter(is_turn.then(|| alternative.start.next())));
        guards[earlier].after = where_only_rivals_go_on(walker, (matched, unit), survivors)?;
    }
    Ok(guards)
}

/// Looks for the texts on which the other side may be picked, though `side` leads to a tree too.
fn where_beaten(
    walker: &mut Walker,
    race: &Race,
    side: Side,
) -> Result<Option<Lookahead>, TooHard> {
    let defeats = (0..race.pairs.len()).filter(|&index| race.pairs[index].beats(side));
    let defeats: Vec<_> = defeats.collect();
    if defeats.is_empty() {
        return Ok(None);
    }
    let mut backwards = Graph::new();
    defeats.iter().for_each(|&defeat| backwards.add_node(defeat));
    for (from, (_, targets)) in race.moves.iter().enumerate() {
        targets.iter().for_each(|&to| backwards.add_edge(to, from));
    }
    let relevant = backwards.reachable_from(defeats);
    let with_free_moves = |mut pending: Vec<usize>| {
        let mut reached = BTreeSet::new();
        while let Some(index) = pending.pop() {
            if relevant.contains(&index)
                && reached.insert(index)
                && let (Move::Nothing, targets) = &race.moves[index]
            {
                pending.extend(targets);
            }
        }
        reached
    };
    let start = with_free_moves(race.starts.clone());
    let terminals = walker.grammar.terminals;
    determinise(terminals, start, MAX_BARRING_STATES, true, |indices, terminal| {
        walker.spend(indices.len() / 16)?;
        let mut next = Vec::new();
        for &index in indices {
            let (pair, (taken, targets)) = (&race.pairs[index], &race.moves[index]);
            match taken {
                Move::Take(terminals) if terminals[terminal] => next.extend(targets),
                Move::Take(_) => {}
                Move::Nothing if !pair.beats(side) => {}
                // No automaton can pass over a recursive unit, so the search ends before it.
                Move::Nothing | Move::PassOver => {
                    if walker.next_terminals(&pair.threads[side], pair.outermost)[terminal] {
                        return Ok(Next::Found);
                    }
                }
            }
        }
        Ok(if next.is_empty() { Next::Absent } else { Next::GoOn(with_free_moves(next)) })
    })
}

/// A thread, and its outermost unit.
type Placed = (Thread, UnitId);

/// Looks for the texts that cannot follow where an alternative has `matched`, but on which one of
/// its `rivals` can go on.
fn where_only_rivals_go_on(
    walker: &mut Walker,
    matched: Placed,
    rivals: IndexSet<Placed>,
) -> Result<Option<Lookahead>, TooHard> {
    if rivals.is_empty() {
        return Ok(None);
    }
    // Many terminals move the same threads.
    let mut known = HashMap::new();
    let mut settle = |walker: &mut Walker, own: Vec<Placed>, rivals: Vec<Placed>| {
        let key = (own, rivals);
        if !known.contains_key(&key) {
            let (own, rivals) =
                (in_every_caller(walker, &key.0)?, in_every_caller(walker, &key.1)?);
            known.insert(key.clone(), (&rivals - &own, own));
        }
        Ok(known[&key].clone())
    };
    let start = settle(walker, vec![matched], rivals.into_iter().collect())?;
    let terminals = walker.grammar.terminals;
    determinise(terminals, start, MAX_REJECTING_STATES, false, |(rivals, own), terminal| {
        walker.spend((rivals.len() + own.len()) / 16)?;
        let [mut rivals, own] = [rivals, own].map(|threads| {
            let takes = |(thread, unit): &&Placed| walker.next_terminals(thread, *unit)[terminal];
            threads.iter().filter(takes).collect::<Vec<_>>()
        });
        if own.is_empty() && !rivals.is_empty() {
            return Ok(Next::Found);
        }
        let is_call =
            |placed: &&Placed| matches!(walker.next_symbol(&placed.0), Some(Symbol::Call(..)));
        rivals.retain(|rival| !is_call(rival));
        if rivals.is_empty() || own.iter().any(is_call) {
            return Ok(Next::Absent);
        }
        let [own, rivals] = [own, rivals].map(|threads| {
            threads.into_iter().map(|(thread, unit)| (thread.advanced(), *unit)).collect()
        });
        let next = settle(walker, own, rivals)?;
        Ok(if next.0.is_empty() { Next::Absent } else { Next::GoOn(next) })
    })
}

/// Settles `threads`, and lets those that return go on in any caller.
fn in_every_caller(walker: &mut Walker, threads: &[Placed]) -> Result<BTreeSet<Placed>, TooHard> {
    let grammar = walker.grammar;
    let (mut unsettled, mut done) = (IndexSet::<Placed>::from_iter(threads.iter().cloned()), 0);
    let mut settled = BTreeSet::new();
    while let Some(&(ref start, outermost)) = unsettled.get_index(done) {
        done += 1;
        let threads = walker.settle(start)?;
        walker.spend(threads.len())?;
        for thread in threads.iter() {
            if thread.has_returned() {
                let sites = grammar.unit(outermost).returns.iter();
                unsettled
                    .extend(sites.map(|&site| (Thread::alone(vec![site]), grammar.owner(site))));
            } else {
                settled.insert((thread.clone(), outermost));
            }
        }
    }
    Ok(settled)
}

/// The automaton whose states `next` leads to, unless it can find nothing. A move that would need
/// more than `max_states` counts as a find if `finds_beyond`.
fn determinise<State: Clone + Eq + Hash>(
    terminals: usize,
    start: State,
    max_states: usize,
    finds_beyond: bool,
    mut next: impl FnMut(&State, usize) -> Result<Next<State>, TooHard>,
) -> Result<Option<Lookahead>, TooHard> {
    let (mut known, mut states) = (IndexSet::from([start]), Vec::new());
    while let Some(state) = known.get_index(states.len()).cloned() {
        let mut moves = IndexMap::new();
        for terminal in 0..terminals {
            let target = match next(&state, terminal)? {
                Next::GoOn(state) if known.len() < max_states || known.contains(&state) => {
                    Some(known.insert_full(state).0)
                }
                Next::GoOn(_) if finds_beyond => None,
                Next::Found => None,
                Next::GoOn(_) | Next::Absent => continue,
            };
            moves.entry(target).or_insert_with(Terminals::default).insert(terminal);
        }
        states.push(moves);
    }

    let moves = states
        .iter()
        .enumerate()
        .flat_map(|(from, moves)| moves.keys().map(move |&target| (target, Some(from))));
    let mut backwards = Graph::from_iter(moves);
    backwards.add_node(None);
    let mut useful: IndexSet<_> = backwards.reachable_from([None]).into_iter().flatten().collect();
    useful.sort_unstable();
    let renumbered = |&state: &usize| {
        let kept = |(target, terminals): (&Option<usize>, &Terminals)| match target {
            Some(target) => Some((terminals.clone(), Some(useful.get_index_of(target)?))),
            None => Some((terminals.clone(), None)),
        };
        states[state].iter().filter_map(kept).collect()
    };
    Ok(useful.contains(&0).then(|| Lookahead { states: useful.iter().map(renumbered).collect() }))
}
