//! Plans the modes of an ANTLR lexer. Its patterns are no PEG, so all that is known of it is in its
//! automata.

use super::automata::{Unroller, transitions};
use super::patterns::class;
use super::words::{Irregular, is_quick, quick_tokens};
use super::{ModePlan, Origin, Planner, Set, Step};
use crate::tables::lexer::row;
use ichor_ir::CharSet;
use ichor_runtime::internal::lexer::Dfa;
use ichor_runtime::internal::plan::ModeId;
use std::collections::HashSet;

impl Planner<'_> {
    /// Adds the procedure that finds the next token in `mode`.
    pub(super) fn add_antlr_mode(&mut self, mode: ModeId) -> ModePlan {
        let automata = &self.compiled.plan.automata;
        let table = &automata.modes[mode.index()];
        let dfa = automata.dfa(table.regular);
        // Only `Step::RegularToken` from the start state runs the threads, and goes on after a `more`.
        let slow = self.simulated(mode).or(&self.continued(mode));
        let quick =
            quick_tokens(dfa, &table.winners, &[Irregular { first: slow.clone(), covering: None }]);
        let accept = |value| Step::Accept(table.winners[usize::from(value)]);
        let by_table = |state| Step::RegularToken(mode, state);
        let unroller = Unroller { dfa, accept: &accept, by_table: &by_table };
        // A table walk from the start state also tries the simulated tokens, which would be wrong
        // in the middle of an unrolled token.
        let may_unroll = !dfa.next.contains(&Dfa::START);
        let (mut arms, mut others) = (Vec::new(), Set::all(Set::BYTES));
        for (state, set) in transitions(dfa, Dfa::START).into_iter().filter(|_| may_unroll) {
            let is_own = |byte: &u8| {
                set.contains((*byte).into())
                    && !slow.contains((*byte).into())
                    && !is_quick(&quick, (*byte).into())
            };
            let bytes = Set::bytes((0..0x80).filter(is_own).map(usize::from));
            if !bytes.is_empty() {
                others = others.without(&bytes);
                arms.push(Step::sequence([
                    Step::next_in(bytes),
                    class(&set),
                    unroller.from(state),
                ]));
            }
        }
        arms.push(Step::sequence([
            Step::next_in(others),
            Step::Progress(Box::new(by_table(Dfa::START))),
        ]));
        let step = Step::attempt(arms);
        let procedure = self.add(Origin::Mode(mode), Set::BYTES, step);
        ModePlan {
            blanks: self.antlr_blanks(mode, &CharSet::from_ranges([('\0', char::MAX)])),
            quick,
            procedure,
            irregular: slow,
        }
    }

    /// The bytes that are sure to be trivia with no effect, where a token begins in a text of `alphabet`.
    pub(super) fn antlr_blanks(&self, mode: ModeId, alphabet: &CharSet) -> Set {
        let automata = &self.compiled.plan.automata;
        let table = &automata.modes[mode.index()];
        let (dfa, simulated) = (automata.dfa(table.regular), self.simulated(mode));
        let is_plain_trivia = |state: u16| {
            let winner = table.winners.get(usize::from(dfa.accepts[usize::from(state)]));
            let info = winner.map(|winner| self.model.lexicon.vocabulary.kind(winner.kind));
            info.is_some_and(|info| info.trivia && info.moves.is_empty())
        };
        // A blank begins a token that is trivia wherever it stops, and that holds only blanks.
        let mut blanks = transitions(dfa, Dfa::START);
        blanks.retain(|&state, _| is_plain_trivia(state));
        loop {
            let first = blanks.values().fold(CharSet::default(), |all, set| all.union(set));
            let is_blank = |set: &CharSet| {
                set.difference(&first).is_empty() && !Set::first_bytes(set).meets(&simulated)
            };
            let is_closed = |state: u16| {
                let onward = transitions(dfa, state);
                onward.iter().all(|(next, set)| {
                    let set = set.intersection(alphabet);
                    set.is_empty() || blanks.contains_key(next) && is_blank(&set)
                })
            };
            match blanks.keys().copied().find(|&state| !is_closed(state)) {
                Some(open) => _ = blanks.shift_remove(&open),
                None => {
                    let ascii = (0..0x80u8).filter(|&byte| first.contains(byte.into()));
                    break Set::bytes(ascii.map(usize::from)).without(&simulated);
                }
            }
        }
    }

    /// The first bytes of the matches that a `more` makes the start of a longer token.
    fn continued(&self, mode: ModeId) -> Set {
        let automata = &self.compiled.plan.automata;
        let table = &automata.modes[mode.index()];
        let dfa = automata.dfa(table.regular);
        let states = Dfa::START..dfa.accepts.len() as u16;
        let continues = |&state: &u16| {
            let winner = table.winners.get(usize::from(dfa.accepts[usize::from(state)]));
            winner.is_some_and(|it| self.model.lexicon.vocabulary.kind(it.kind).continues)
        };
        let mut pending = Vec::from_iter(states.clone().filter(continues));
        let mut sources = vec![Vec::new(); dfa.accepts.len()];
        for state in states.filter(|_| !pending.is_empty()) {
            row(dfa, state).iter().for_each(|&next| sources[usize::from(next)].push(state));
        }
        let mut leading = HashSet::new();
        while let Some(state) = pending.pop() {
            if leading.insert(state) {
                pending.append(&mut sources[usize::from(state)]);
            }
        }
        let starts = transitions(dfa, Dfa::START).into_iter().filter(|it| leading.contains(&it.0));
        starts.fold(Set::none(Set::BYTES), |all, (_, set)| all.or(&Set::first_bytes(&set)))
    }

    /// The first bytes of the tokens that an ANTLR lexer has no automaton for.
    fn simulated(&self, mode: ModeId) -> Set {
        let first = &self.compiled.plan.automata.pushdowns[mode.index()].first;
        Set::bytes((0..=u8::MAX).filter(|&byte| first.contains(byte)).map(usize::from))
    }
}
