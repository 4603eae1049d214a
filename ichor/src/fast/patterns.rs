//! Patterns and automata to steps over bytes.

use super::{Origin, Planner, ProcedureId, Set, Step, Test};
use crate::lexer::{Regex, row};
use crate::model::{Pattern, PatternKind};
use ichor_ir::{CharSet, Count};
use ichor_runtime::lexer::Dfa;
use ichor_runtime::plan::PatternId;
use indexmap::IndexMap;

/// The most states, each counted as often as it is reached, that are written out as code.
const MAX_WRITTEN_STATES: usize = 48;

impl Planner<'_> {
    /// Adds a procedure for each pattern, under the same index.
    pub(super) fn add_patterns(&mut self) {
        for (index, definition) in self.model.lexicon.patterns.iter().enumerate() {
            let slot = |pattern: &Pattern| {
                if let PatternKind::Remember(slot, _) = pattern.kind { Some(slot) } else { None }
            };
            let body = self.pattern(&definition.body);
            let body = match definition.body.descendants().filter_map(slot).max() {
                Some(last) => Step::Slots(last, Box::new(body)),
                None => body,
            };
            self.add(Origin::Pattern(PatternId::new(index)), Set::BYTES, body);
        }
        self.facts.extend(&self.procedures);
    }

    fn pattern(&self, pattern: &Pattern) -> Step {
        let boxed = |body| Box::new(self.pattern(body));
        match &pattern.kind {
            PatternKind::Class(set) => class(set),
            PatternKind::Sequence(items) => {
                Step::sequence(items.iter().map(|item| self.pattern(item)))
            }
            PatternKind::Choice(items) => {
                Step::attempt(items.iter().map(|item| self.pattern(item)))
            }
            PatternKind::Repeat(body, count) => Step::repeat(self.pattern(body), *count),
            PatternKind::And(body) => Step::Peek { wanted: true, body: boxed(body) },
            PatternKind::Not(body) => Step::Peek { wanted: false, body: boxed(body) },
            PatternKind::Longest(body) => {
                let regex = Regex::written(body);
                match self.compiled.regexes.get(&regex) {
                    Some(&id) if !regex.is_deterministic() => {
                        let dfa = self.compiled.plan.automata.dfa(id);
                        written_out(dfa, Dfa::START, &|_| Step::SUCCEED).unwrap_or_else(|| {
                            let (first, nullable) = regex.start();
                            let first = if nullable {
                                Set::all(Set::BYTES)
                            } else {
                                Set::first_bytes(&first)
                            };
                            let longest = Step::sequence([Step::next_in(first), Step::Longest(id)]);
                            if nullable { longest } else { Step::Progress(Box::new(longest)) }
                        })
                    }
                    // It reads the same as a PEG, or else nothing uses it.
                    _ => self.pattern(body),
                }
            }
            PatternKind::Reference(id) => Step::call(procedure_of(*id)),
            PatternKind::Remember(slot, body) => Step::Remember(*slot, boxed(body)),
            PatternKind::Recall(slot) => Step::Recall(*slot),
            PatternKind::Bof => Step::Test(Test::Bof),
            PatternKind::Eof => Step::next_in(Set::bytes([Set::END_OF_BYTES])),
        }
    }
}

pub(super) fn procedure_of(pattern: PatternId) -> ProcedureId {
    ProcedureId::new(pattern.index())
}

/// Takes one character of `set`.
pub(super) fn class(set: &CharSet) -> Step {
    let take = |bytes| Step::sequence([Step::next_in(bytes), Step::Advance]);
    if let Some(character) = set.as_single() {
        return Step::sequence(
            character.to_string().bytes().map(|byte| take(Set::bytes([byte.into()]))),
        );
    }
    let non_ascii = CharSet::from_ranges([('\u{80}', char::MAX)]);
    let (ascii, wide) = (set.difference(&non_ascii), set.intersection(&non_ascii));
    let narrow = (!ascii.is_empty()).then(|| take(Set::first_bytes(&ascii)));
    let wide = (!wide.is_empty()).then(|| {
        let first = Step::next_in(Set::first_bytes(&wide));
        Step::sequence([first, Step::Wide(Some(wide).filter(|wide| *wide != non_ascii))])
    });
    Step::attempt(narrow.into_iter().chain(wide))
}

/// The characters that lead from `state` to each other live state.
pub(super) fn transitions(dfa: &Dfa, state: u16) -> IndexMap<u16, CharSet> {
    let ascii = (0..128u8)
        .map(|byte| (char::from(byte), char::from(byte), u16::from(dfa.ascii[usize::from(byte)])));
    let ends =
        dfa.wide.iter().skip(1).filter_map(|next| ('\0'..next.0).next_back()).chain([char::MAX]);
    let wide = dfa.wide.iter().zip(ends).map(|(&(low, class), high)| (low, high, class));
    let mut ranges: IndexMap<u16, Vec<_>> = IndexMap::new();
    for (low, high, class) in ascii.chain(wide) {
        let next = row(dfa, state)[usize::from(class)];
        if next != Dfa::DEAD {
            ranges.entry(next).or_default().push((low, high));
        }
    }
    ranges.into_iter().map(|(next, ranges)| (next, CharSet::from_ranges(ranges))).collect()
}

/// The longest match from `state` as nested steps, if the automaton is small from there on and
/// its only cycles are states that loop on themselves.
pub(super) fn written_out(dfa: &Dfa, state: u16, accept: &dyn Fn(u16) -> Step) -> Option<Step> {
    fn write(
        dfa: &Dfa,
        state: u16,
        accept: &dyn Fn(u16) -> Step,
        budget: &mut usize,
    ) -> Option<Step> {
        // A longer cycle is written out again and again, and so runs out of budget too.
        *budget = budget.checked_sub(1)?;
        let mut moves = transitions(dfa, state);
        let stay = moves.shift_remove(&state).map(|set| Step::repeat(class(&set), Count::STAR));
        let mut alternatives = Vec::new();
        for (next, set) in moves {
            alternatives.push(Step::sequence([class(&set), write(dfa, next, accept, budget)?]));
        }
        let value = dfa.accepts[usize::from(state)];
        alternatives.extend((value != Dfa::NO_ACCEPT).then(|| accept(value)));
        Some(Step::sequence(stay.into_iter().chain([Step::attempt(alternatives)])))
    }
    write(dfa, state, accept, &mut MAX_WRITTEN_STATES.clone())
}
