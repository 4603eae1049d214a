//! Builds the modes of an ANTLR lexer: one automaton for the tokens that have one, and a
//! [`Pushdown`] for the rest.

use super::Builder;
use super::alphabet::Alphabet;
use super::determinise::{TooLarge, WORK_FOR_EACH_STATE, assemble};
use super::losers::{Loss, Standings};
use super::outmatched::Defeat;
use crate::front::model::{Definition, Lexicon, Mode, Model, Pattern, PatternKind, Source};
use crate::tables::Optimise;
use ichor_ir::{AntlrSettings, CharSet, Count, Diagnostic, SharedSort};
use ichor_runtime::internal::plan::{
    ByteSet, CharClass, Dfa, ModeTable, PatternId, Pushdown, PushdownOp, Simulation, Thread,
    TokenKind, Winner,
};
use ichor_toolkit::Graph;
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;

/// How many names deep a choice is searched for single characters.
const MAX_CLASS_DEPTH: usize = 4;

/// The patterns that a [`Dfa`] is not enough for. Each set holds the users of its patterns too.
pub(super) struct Irregular {
    /// Those that name themselves, other than at their very end, which is only a loop.
    recursive: IndexSet<Definition>,
    /// Those that test for the end. A `Dfa` matches them up to there.
    ending: IndexSet<Definition>,
}

pub(super) fn irregular_patterns(model: &Model) -> Irregular {
    let (mut users, mut ending) = (Graph::new(), Vec::new());
    for id in model.lexicon.pattern_ids() {
        let user = Definition::Pattern(id);
        users.extend(model.uses(user).into_iter().map(|(used, _)| (used, user)));
        let mut parts = model.lexicon.pattern(id).descendants();
        ending.extend(parts.any(|part| matches!(part.kind, PatternKind::Eof)).then_some(user));
    }
    let nests = |cycle: &Vec<Definition>| {
        let members: IndexSet<_> = cycle.iter().copied().collect();
        cycle.iter().any(|&member| {
            matches!(member, Definition::Pattern(id) if returns_from(model.lexicon.pattern(id), true, &members))
        })
    };
    let recursive = users.cyclic_components().into_iter().filter(nests).flatten().collect();
    let with_users = |causes: Vec<_>| users.reachable_from(causes).into_iter().collect();
    Irregular { recursive: with_users(recursive), ending: with_users(ending) }
}

/// Whether `pattern`, which `is_last` in its token or not, names one of `callees` and then goes on.
fn returns_from(pattern: &Pattern, is_last: bool, callees: &IndexSet<Definition>) -> bool {
    let items = pattern.children();
    let stays_last = |index: usize| match &pattern.kind {
        PatternKind::Choice(_) => true,
        PatternKind::Repeat(_, count) => count.max == Some(1),
        _ => index + 1 == items.len(),
    };
    match pattern.kind {
        PatternKind::Reference(id) => !is_last && callees.contains(&Definition::Pattern(id)),
        _ => (items.iter().enumerate())
            .any(|(index, item)| returns_from(item, is_last && stays_last(index), callees)),
    }
}

impl Builder<'_> {
    pub(super) fn antlr_mode(
        &mut self,
        mode: &Mode,
        settings: &AntlrSettings,
        irregular: &Irregular,
        standings: &mut Standings,
    ) -> Result<(ModeTable, Pushdown), Box<Diagnostic>> {
        let tokens = (0..).zip(&mode.competitors).filter_map(|(rank, competitor)| {
            let Source::Pattern(id) = competitor.source else { return None };
            Some((Winner { kind: competitor.kind, rank }, id))
        });
        let (recursive, regular): (Vec<_>, Vec<_>) = tokens.partition(|&(_, id)| {
            self.optimise == Optimise::No || irregular.recursive.contains(&Definition::Pattern(id))
        });
        let ending =
            regular.iter().filter(|it| irregular.ending.contains(&Definition::Pattern(it.1)));
        let mut simulated: Vec<_> = recursive.iter().chain(ending).copied().collect();
        simulated.shared_sort_by_key(|token| token.0.rank);
        let too_large =
            |TooLarge| self.too_large("the tokens together need", mode.competitors[0].span);
        let (mut pushdown, _) = compile(self.lexicon, settings, &simulated).map_err(too_large)?;
        pushdown.recursive_first =
            compile(self.lexicon, settings, &recursive).map_err(too_large)?.0.first;
        standings.extend(simulated.iter().map(|token| (token.0.kind, None)));
        let competitor = |winner: Winner| &mode.competitors[usize::from(winner.rank)];
        let record = |best: Winner, token: Winner| match best == token {
            true => drop(standings.insert(token.kind, None)),
            false => {
                let loss = || Some(Loss::new(competitor(token), competitor(best), Defeat::Tie));
                standings.entry(token.kind).or_insert_with(loss);
            }
        };
        let (dfa, beaten) = compile(self.lexicon, settings, &regular)
            .and_then(|(regular, sets)| {
                determinise(&regular, &sets, self.limits.automaton_states, record)
            })
            .map_err(too_large)?;
        let winners = regular.iter().map(|token| token.0).collect();
        let (irregular, native) = Default::default();
        let (regular, beaten) = (self.add(dfa), beaten.into());
        Ok((ModeTable { regular, winners, beaten, irregular, native }, pushdown))
    }
}

/// The automaton of `tokens`, and the characters of each of its classes.
fn compile(
    lexicon: &Lexicon,
    settings: &AntlrSettings,
    tokens: &[(Winner, PatternId)],
) -> Result<(Pushdown, IndexSet<CharSet>), TooLarge> {
    let (code, sets, named_sets) = Default::default();
    let called = tokens.iter().map(|token| token.1).collect();
    let mut compiler = Compiler { lexicon, settings, code, sets, named_sets, called };
    let mut addresses = Vec::new();
    while let Some(&id) = compiler.called.get_index(addresses.len()) {
        addresses.push(compiler.here());
        compiler.pattern(lexicon.pattern(id));
        compiler.code.push(PushdownOp::Return);
    }
    let Compiler { mut code, sets, called, .. } = compiler;
    // Going backward, a jump ahead is looked at after its target.
    let mut ends = vec![false; code.len() + 1];
    for (index, op) in code.iter_mut().enumerate().rev() {
        match *op {
            PushdownOp::Return => ends[index] = true,
            PushdownOp::Jump(to) => ends[index] = ends[to as usize],
            PushdownOp::Call(callee) if ends[index + 1] => {
                *op = PushdownOp::Jump(addresses[callee as usize])
            }
            PushdownOp::Call(callee) => *op = PushdownOp::Call(addresses[callee as usize]),
            _ => {}
        }
    }
    let address = |id| addresses[called.get_index_of(id).expect("each token is compiled")];
    let mut pushdown = Pushdown {
        tokens: tokens.iter().map(|(winner, id)| (*winner, address(id))).collect(),
        first: ByteSet::new(&[]),
        recursive_first: ByteSet::new(&[]),
        code: code.into(),
        classes: sets.iter().map(class).collect(),
    };
    let starts = first_threads(&pushdown, &mut Simulation::new(&pushdown))?;
    let classes = starts.iter().filter_map(|thread| taken(&pushdown, thread));
    let classes: Vec<_> = classes.map(|index| &pushdown.classes[index]).collect();
    let may_begin = |&byte: &u8| {
        let has = |it: &&CharClass| {
            it.ascii.checked_shr(byte.into()).map_or(!it.wide.is_empty(), |bits| bits & 1 == 1)
        };
        classes.iter().any(has)
    };
    pushdown.first = ByteSet::of(&Vec::from_iter((0..=u8::MAX).filter(may_begin)));
    Ok((pushdown, sets))
}

fn class(set: &CharSet) -> CharClass {
    let ascii = (0..128u8).filter(|&byte| set.contains(byte.into()));
    CharClass {
        ascii: ascii.fold(0, |bits, byte| bits | 1 << byte),
        wide: set.ranges().iter().copied().filter(|range| !range.1.is_ascii()).collect(),
    }
}

/// The index of the class that `thread` waits for.
fn taken(pushdown: &Pushdown, thread: &Thread) -> Option<usize> {
    let PushdownOp::Take(class) = pushdown.code[thread.address as usize] else { return None };
    Some(class as usize)
}

fn first_threads(
    pushdown: &Pushdown,
    simulation: &mut Simulation,
) -> Result<Vec<Thread>, TooLarge> {
    let starts = pushdown.tokens.iter().enumerate();
    let starts: Vec<_> = starts.map(|(index, token)| Simulation::start(index, token.1)).collect();
    let mut ready = Vec::new();
    simulation.close(&starts, false, &mut ready).map(|()| ready).map_err(|_| TooLarge)
}

struct Compiler<'a> {
    lexicon: &'a Lexicon,
    settings: &'a AntlrSettings,
    code: Vec<PushdownOp>,
    sets: IndexSet<CharSet>,
    /// What [`Self::one_character`] has found for a name at a depth.
    named_sets: HashMap<(PatternId, usize), Option<CharSet>>,
    /// The patterns that need code. Until all have it, a call holds an index into these.
    called: IndexSet<PatternId>,
}

impl Compiler<'_> {
    fn here(&self) -> u32 {
        self.code.len() as u32
    }

    /// Adds an instruction that is filled in later.
    fn reserve(&mut self) -> usize {
        self.code.push(PushdownOp::Return);
        self.code.len() - 1
    }

    /// The characters of `pattern`, if it takes exactly one. One thread then does for a long list.
    fn one_character(&mut self, pattern: &Pattern, depth: usize) -> Option<CharSet> {
        match &pattern.kind {
            PatternKind::Class(set) => Some(set.clone()),
            PatternKind::Sequence(items) if items.len() == 1 => {
                self.one_character(&items[0], depth)
            }
            PatternKind::Choice(items) => {
                let sets: Vec<_> =
                    items.iter().map(|it| self.one_character(it, depth)).collect::<Option<_>>()?;
                Some(CharSet::from_ranges(sets.iter().flat_map(CharSet::ranges).copied()))
            }
            &PatternKind::Reference(id) => {
                if !self.named_sets.contains_key(&(id, depth)) {
                    let set = self.one_character(self.lexicon.pattern(id), depth.checked_sub(1)?);
                    self.named_sets.insert((id, depth), set);
                }
                self.named_sets[&(id, depth)].clone()
            }
            _ => None,
        }
    }

    fn pattern(&mut self, pattern: &Pattern) {
        if let Some(set) = self.one_character(pattern, MAX_CLASS_DEPTH) {
            return self.code.push(PushdownOp::Take(self.sets.insert_full(set).0 as u32));
        }
        match &pattern.kind {
            PatternKind::Choice(items) => self.choice(items),
            PatternKind::Repeat(body, count) => {
                self.repeat(body, *count, self.settings.non_greedy.contains(&pattern.span));
            }
            &PatternKind::Reference(id) => {
                self.code.push(PushdownOp::Call(self.called.insert_full(id).0 as u32));
            }
            PatternKind::Eof => self.code.push(PushdownOp::End),
            _ => pattern.children().iter().for_each(|item| self.pattern(item)),
        }
    }

    fn choice(&mut self, items: &[Pattern]) {
        let Some((last, others)) = items.split_last() else { return };
        let mut exits = Vec::new();
        for item in others {
            let fork = self.reserve();
            self.pattern(item);
            exits.push(self.reserve());
            self.code[fork] = PushdownOp::Fork(fork as u32 + 1, self.here());
        }
        self.pattern(last);
        exits.into_iter().for_each(|exit| self.code[exit] = PushdownOp::Jump(self.here()));
    }

    /// `x?`, `x*` or `x+`: ANTLR has no other counts.
    fn repeat(&mut self, body: &Pattern, count: Count, is_non_greedy: bool) {
        let start = self.here();
        if count == Count::PLUS {
            self.pattern(body);
        }
        self.code.extend(is_non_greedy.then_some(PushdownOp::NonGreedy));
        let fork = self.reserve();
        let turn = if count == Count::PLUS { start } else { self.here() };
        if count != Count::PLUS {
            self.pattern(body);
            self.code.extend((count == Count::STAR).then_some(PushdownOp::Jump(start)));
        }
        self.code[fork] = match is_non_greedy {
            true => PushdownOp::Fork(self.here(), turn),
            false => PushdownOp::Fork(turn, self.here()),
        };
    }
}

/// The automaton whose states are the lists of threads. It accepts with the index of a token.
/// With it come the tokens that lose a tie, each after the state in which it does.
///
/// `on_match` gets the winner of each state, with each token that matches there.
fn determinise(
    pushdown: &Pushdown,
    sets: &IndexSet<CharSet>,
    max_states: usize,
    mut on_match: impl FnMut(Winner, Winner),
) -> Result<(Dfa, Vec<(u16, TokenKind)>), TooLarge> {
    let max_states = max_states.min(usize::from(u16::MAX));
    let sets: Vec<_> = sets.iter().collect();

    let max_work = 4 * max_states * WORK_FOR_EACH_STATE;
    if Alphabet::cost(&sets) > max_work {
        return Err(TooLarge);
    }
    let alphabet = Alphabet::new(&sets);
    let classes_in: Vec<_> = sets.iter().map(|set| alphabet.classes_in(set)).collect();
    let mut simulation = Simulation::new(pushdown);
    // The dead and the first state stay apart even where nothing can match.
    let mut states: IndexSet<(bool, Vec<Thread>)> =
        IndexSet::from([(false, Vec::new()), (true, first_threads(pushdown, &mut simulation)?)]);
    let mut known = HashMap::<Vec<Thread>, u16>::from([(Vec::new(), Dfa::DEAD)]);
    let (mut next, mut accepts, mut ready) = (Vec::new(), Vec::new(), Vec::new());
    let (mut moved, mut beaten) = (vec![Vec::new(); alphabet.classes], Vec::new());
    while let Some((_, threads)) = states.get_index(accepts.len()) {
        let (state, losers) = (accepts.len() as u16, simulation.matched(threads).skip(1));
        beaten.extend(losers.map(|token| (state, pushdown.tokens[token].0.kind)));
        accepts.push(simulation.matched(threads).next().map_or(Dfa::NO_ACCEPT, |it| it as u16));
        let mut best = None;
        for token in simulation.matched(threads).map(|token| pushdown.tokens[token].0) {
            on_match(*best.get_or_insert(token), token);
        }
        moved.iter_mut().for_each(Vec::clear);
        for mut thread in threads.iter().copied() {
            let Some(set) = taken(pushdown, &thread) else { continue };
            thread.address += 1;
            classes_in[set].iter().for_each(|&class| moved[class].push(thread));
            simulation.work += classes_in[set].len();
        }
        let mut targets = IndexMap::<usize, u16>::new();
        for (class, threads) in moved.iter().enumerate() {
            // Most classes of a state move the same few threads.
            let recent = targets.iter().rev().take(4).find(|it| moved[*it.0] == *threads);
            if let Some((_, &target)) = recent {
                next.push(target);
                continue;
            }
            if !known.contains_key(threads) {
                simulation.close(threads, false, &mut ready).map_err(|_| TooLarge)?;
                known.insert(threads.clone(), states.insert_full((false, ready.clone())).0 as u16);
            }
            targets.insert(class, known[threads]);
            next.push(known[threads]);
        }
        simulation.work += alphabet.classes;
        if states.len() > max_states || simulation.work > max_work {
            return Err(TooLarge);
        }
    }
    Ok((assemble(&alphabet, next, accepts)?, beaten))
}
