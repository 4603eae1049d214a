//! Patterns to steps over bytes.

use super::automata::Unroller;
use super::{Origin, Planner, ProcedureId, Set, Step, Test};
use crate::front::model::{Pattern, PatternKind};
use crate::tables::lexer::Regex;
use ichor_ir::CharSet;
use ichor_runtime::internal::lexer::Dfa;
use ichor_runtime::internal::plan::PatternId;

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
                        let by_table = |state| Step::Longest(id, state);
                        Unroller { dfa, accept: &|_| Step::SUCCEED, by_table: &by_table }
                            .from(Dfa::START)
                    }
                    // It reads the same as a PEG, or else nothing uses it.
                    _ => self.pattern(body),
                }
            }
            PatternKind::Reference(id) => Step::call(procedure_of(*id)),
            PatternKind::Remember(slot, body) => Step::Remember(*slot, boxed(body)),
            PatternKind::Inherited(slot) => Step::Inherited(*slot),
            PatternKind::Recall(slot) => Step::Recall(*slot),
            PatternKind::Bof => Step::Test(Test::Bof),
            PatternKind::LineStart => Step::Test(Test::LineStart),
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
