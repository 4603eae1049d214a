//! Plans the lexer: fused into the rules where the first byte names the token, else a procedure
//! for each mode that dispatches on that byte.

use super::automata::{Unroller, transitions};
use super::patterns::{class, procedure_of};
use super::second::FirstBytes;
use super::words::{Irregular, blocks, is_quick, quick_tokens};
use super::{Input, Lexing, ModePlan, Origin, Planner, ProcedureId, Set, Step, Test};
use crate::front::model::Source;
use crate::tables::lexer::Regex;
use ichor_ir::{CharSet, Count};
use ichor_runtime::internal::fast::QuickTokens;
use ichor_runtime::internal::lexer::{Dfa, Winner};
use ichor_runtime::internal::plan::{ModeId, PatternId, TokenInfo, TokenKind, Vocabulary};
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;

/// The size of the steps for some first bytes that each mode with the same tokens writes out again.
const REPEATED_ARM: usize = 60;

/// A fused rule scans a token with a `@refine` again for each kind that it may become.
const MAX_FUSED_OUTCOMES: usize = 3;

/// For some first bytes and the tokens that begin with them, the first mode's procedure to have these.
type Written = HashMap<(Vec<usize>, Vec<TokenKind>), ProcedureId>;

/// A competitor of a mode.
pub(super) struct Candidate {
    pub winner: Winner,
    /// Matches it, and fails on an empty match.
    pub step: Step,
    pub first: Set,
    pattern: PatternId,
    regular: bool,
}

impl Candidate {
    fn accepting(&self) -> Step {
        Step::sequence([self.step.clone(), Step::Accept(self.winner)])
    }
}

/// A kind of token, and those that its `@refine` may make of it.
pub(super) fn outcomes(vocabulary: &Vocabulary, kind: TokenKind) -> IndexSet<TokenKind> {
    let refine = vocabulary.kind(kind).refine.map(|id| &vocabulary.callbacks[id.index()]);
    [kind].into_iter().chain(refine.into_iter().flat_map(|it| it.kinds.iter().copied())).collect()
}

impl Planner<'_> {
    fn candidates(&self, mode: ModeId) -> Vec<Candidate> {
        let irregular = &self.compiled.plan.automata.modes[mode.index()].irregular;
        let ranked = (0..).zip(&self.model.lexicon.modes[mode.index()].competitors);
        let candidates = ranked.filter_map(|(rank, competitor)| {
            let Source::Pattern(pattern) = competitor.source else { return None };
            let (winner, procedure) =
                (Winner { kind: competitor.kind, rank }, procedure_of(pattern));
            Some(Candidate {
                winner,
                step: Step::Progress(Box::new(Step::call(procedure))),
                first: self
                    .facts
                    .procedure(procedure)
                    .first
                    .clone()
                    .without(&Set::bytes([Set::END_OF_BYTES])),
                pattern,
                regular: irregular.iter().all(|entry| entry.0 != winner),
            })
        });
        candidates.collect()
    }

    /// For each `@contextual` token, the kinds that the next token can have where it matches.
    pub(super) fn stand_ins(&self) -> Vec<Set> {
        let lexicon = &self.model.lexicon;
        let size = lexicon.vocabulary.kinds.len();
        let stand_ins = |&(own, pattern): &(TokenKind, _)| {
            if !lexicon.vocabulary.callbacks.is_empty() {
                return Set::all(size);
            }
            let first = &self.facts.procedure(procedure_of(pattern)).first;
            let candidates =
                (0..lexicon.modes.len()).flat_map(|mode| self.candidates(ModeId::new(mode)));
            let rivals = candidates.filter(|it| it.first.meets(first)).map(|it| it.winner.kind);
            let kinds = self.with_renames(rivals.collect());
            Set::of(size, kinds.into_iter().chain([own, TokenKind::UNMATCHED]).map(|it| it.index()))
        };
        lexicon.contextual.iter().map(stand_ins).collect()
    }

    /// For each `@contextual` token, its pattern's procedure. That cannot recall a mode's texts, as
    /// the lexer has by then made the moves of the token that is to be replaced.
    pub(super) fn contextual_procedures(&self) -> Vec<Option<ProcedureId>> {
        let lexicon = &self.model.lexicon;
        let has_texts = lexicon.vocabulary.kinds.iter().any(|info| info.exports.is_some());
        Vec::from_iter(lexicon.contextual.iter().map(|it| (!has_texts).then(|| procedure_of(it.1))))
    }

    /// The first bytes of tokens, if patterns alone decide those, and trivia that begin with a space
    /// are plain blanks.
    pub(super) fn first_bytes(&self, lexing: &Lexing) -> Option<FirstBytes> {
        let lexicon = &self.model.lexicon;
        if !lexicon.vocabulary.callbacks.is_empty() || self.model.antlr.is_some() {
            return None;
        }
        let mut of_kind = vec![Set::none(Set::BYTES); lexicon.vocabulary.kinds.len()];
        let mut of_trivia = Set::none(Set::BYTES);
        for (mode, plan) in (0..).map(ModeId).zip(&lexing.modes) {
            for Candidate { winner, first, .. } in self.candidates(mode) {
                for kind in self.with_renames([winner.kind].into()) {
                    of_kind[kind.index()] = first.clone().or(&of_kind[kind.index()]);
                    if lexicon.vocabulary.kind(kind).trivia {
                        let space = usize::from(b' ');
                        (plan.blanks.contains(space) || !first.contains(space)).then_some(())?;
                        of_trivia = of_trivia.or(&first);
                    }
                }
            }
        }
        Some(FirstBytes { of_kind, of_trivia })
    }

    /// `kinds`, and all that their texts may turn them into.
    fn with_renames(&self, mut kinds: IndexSet<TokenKind>) -> IndexSet<TokenKind> {
        let mut done = 0;
        while let Some(&kind) = kinds.get_index(done) {
            kinds.extend(self.model.lexicon.renames[kind.index()].iter().map(|rename| rename.1));
            done += 1;
        }
        kinds
    }

    fn is_renamed(&self, kind: TokenKind) -> bool {
        self.model.lexicon.renames.get(kind.index()).is_some_and(|renames| !renames.is_empty())
    }

    /// The tokens, if no two begin with the same byte. Then a rule can look at that byte, and scan
    /// the token in place: if the scan fails, no token matches there and no parse can get past.
    pub(super) fn fusable_tokens(&self) -> Option<Vec<Candidate>> {
        if self.model.lexicon.modes.len() != 1
            || self.has_native_tokens()
            || !self.model.lexicon.contextual.is_empty()
            || self.model.remembers_text()
            || !self.model.tested_trivia().is_empty()
            || self.model.antlr.is_some()
        {
            return None;
        }
        let candidates = self.candidates(ModeId(0));
        let mut taken = Set::none(Set::BYTES);
        for candidate in &candidates {
            // A token that matches nothing is there for a lexer of the caller's own.
            if candidate.first.is_empty()
                || candidate.first.meets(&taken)
                || !self.is_simply_decided(candidate.winner.kind)
            {
                return None;
            }
            taken = taken.or(&candidate.first);
        }
        Some(candidates)
    }

    /// Whether a rule can tell what a token of this kind becomes by trying each outcome.
    fn is_simply_decided(&self, kind: TokenKind) -> bool {
        let vocabulary = &self.model.lexicon.vocabulary;
        let outcomes = outcomes(vocabulary, kind);
        let is_plain = |kind| !self.is_renamed(kind) && !vocabulary.kind(kind).trivia;
        match vocabulary.kind(kind).refine {
            None => !self.is_renamed(kind),
            Some(_) => outcomes.len() <= MAX_FUSED_OUTCOMES && outcomes.into_iter().all(is_plain),
        }
    }

    /// Adds the procedure that skips the trivia among fused `tokens`.
    pub(super) fn add_trivia(&mut self, tokens: &[Candidate]) -> Input {
        let vocabulary = &self.model.lexicon.vocabulary;
        let trivia = tokens.iter().filter(|token| vocabulary.kind(token.winner.kind).trivia);
        let skip = Step::repeat(Step::attempt(trivia.map(|token| token.step.clone())), Count::STAR);
        Input::Bytes {
            trivia: vocabulary.has_trivia.then(|| self.add(Origin::Trivia, Set::BYTES, skip)),
        }
    }

    /// Adds the procedure that finds the next token in each mode.
    pub(super) fn add_modes(&mut self) -> Lexing {
        let (lexicon, automata) = (&self.model.lexicon, &self.compiled.plan.automata);
        let has_native_tokens = self.has_native_tokens();
        let does_more =
            |info: &TokenInfo| has_native_tokens || !info.moves.is_empty() || info.refine.is_some();
        let mut applies: Vec<_> = lexicon.vocabulary.kinds.iter().map(does_more).collect();
        let tested = self.model.tested_trivia();
        let is_only_noted = |kind: &TokenKind| {
            !applies[kind.index()]
                && !self.is_renamed(*kind)
                && lexicon.vocabulary.callbacks.is_empty()
        };
        let only_noted = tested.iter().copied().filter(is_only_noted).collect();
        tested.iter().for_each(|kind| applies[kind.index()] = true);
        let mut modes = Vec::new();
        let mut written = Written::new();
        for mode in (0..lexicon.modes.len()).map(ModeId::new) {
            if self.model.antlr.is_some() {
                modes.push(self.add_antlr_mode(mode));
                continue;
            }
            let candidates = self.candidates(mode);
            for candidate in candidates.iter().filter(|candidate| !candidate.regular) {
                applies[candidate.winner.kind.index()] |= self.is_renamed(candidate.winner.kind);
            }
            let table = &automata.modes[mode.index()];
            let dfa = automata.dfa(table.regular);
            let irregular = candidates
                .iter()
                .filter(|candidate| !candidate.regular)
                .fold(Set::none(Set::BYTES), |set, candidate| set.or(&candidate.first));
            let rivals =
                candidates.iter().filter(|candidate| !candidate.regular).map(|candidate| {
                    let covering = Regex::covering(lexicon.pattern(candidate.pattern), lexicon);
                    Irregular { first: candidate.first.clone(), covering }
                });
            let quick = quick_tokens(dfa, &table.winners, &rivals.collect::<Vec<_>>());
            let step = self.dispatch(mode, &candidates, &quick, &mut written);
            let procedure = self.add(Origin::Mode(mode), Set::BYTES, step);
            let blanks = self.blanks(&candidates, &tested);
            modes.push(ModePlan { blanks, quick, procedure, irregular });
        }
        let is_plain = |kind: TokenKind| {
            let info = lexicon.vocabulary.kind(kind);
            !applies[kind.index()] && !info.trivia && info.error.is_none()
        };
        for (id, mode) in (0..).map(ModeId).zip(&mut modes) {
            // Every token that blocks lex begins with ASCII, so their blanks need only hold in ASCII text.
            let blanks = match self.model.antlr {
                Some(_) => self.antlr_blanks(id, &CharSet::from_ranges([('\0', '\x7f')])),
                None => mode.blanks.clone(),
            };
            mode.quick.blocks = blocks(&mode.quick, &blanks, is_plain);
        }
        let keeps_previous = lexicon.vocabulary.kinds.iter().any(|info| info.refine.is_some());
        let sole_move = |(kind, info): (TokenKind, &TokenInfo)| match *info.moves {
            [only] if !info.trivia && info.exports.is_none() && !self.is_renamed(kind) => {
                Some((kind, only))
            }
            _ => None,
        };
        let infos = (0..).map(TokenKind).zip(lexicon.vocabulary.kinds.iter());
        let sole_moves = infos
            .filter(|_| lexicon.vocabulary.callbacks.is_empty())
            .filter_map(sole_move)
            .collect();
        Lexing { modes, applies, sole_moves, only_noted, contextual: Vec::new(), keeps_previous }
    }

    fn has_native_tokens(&self) -> bool {
        self.compiled.plan.automata.modes.iter().any(|mode| !mode.native.is_empty())
    }

    /// The bytes that are sure to be trivia with no effect, where a token begins.
    fn blanks(&self, candidates: &[Candidate], tested: &IndexSet<TokenKind>) -> Set {
        let is_plain_trivia = |candidate: &Candidate| {
            let info = self.model.lexicon.vocabulary.kind(candidate.winner.kind);
            info.trivia
                && info.moves.is_empty()
                && info.refine.is_none()
                && !self.is_renamed(candidate.winner.kind)
        };
        let mut blanks = Set::none(Set::BYTES);
        for candidate in candidates.iter().filter(|candidate| {
            is_plain_trivia(candidate)
                && !tested.contains(&candidate.winner.kind)
                && !self.has_native_tokens()
        }) {
            let rivals = candidates.iter().filter(|rival| rival.winner != candidate.winner);
            let own = rivals.fold(candidate.first.clone(), |own, rival| own.without(&rival.first));
            let body = self.inlined(&candidate.step, super::inline::SMALL_PATTERN);
            blanks = blanks.or(&super::runs::run_of(&self.facts, &body, own));
            blanks = blanks.or(&self.ascii_part(candidate, candidates));
        }
        blanks
    }

    /// If a token is any run of characters that begin no other token: those of them that are ASCII.
    /// What is left of such a token after some of those is the same token again.
    fn ascii_part(&self, token: &Candidate, all: &[Candidate]) -> Set {
        let lexicon = &self.model.lexicon;
        let Some(class) = Regex::equivalent_to(lexicon.pattern(token.pattern), lexicon)
            .and_then(|regex| regex.repeated_class().cloned())
        else {
            return Set::none(Set::BYTES);
        };
        let is_apart = |rival: &Candidate| {
            rival.winner == token.winner
                || !rival.first.meets(&token.first)
                || Regex::covering(lexicon.pattern(rival.pattern), lexicon)
                    .is_some_and(|regex| regex.start().0.intersection(&class).is_empty())
        };
        let is_alone = all.iter().all(is_apart);
        Set::bytes((0..0x80u8).filter(|&it| is_alone && class.contains(it.into())).map(usize::from))
    }

    /// The bytes that may come second in a match of `token` whose first character is ASCII.
    fn second_bytes(&self, token: &Candidate) -> Set {
        let lexicon = &self.model.lexicon;
        let regex = Regex::covering(lexicon.pattern(token.pattern), lexicon);
        let second = regex.and_then(|regex| regex.second());
        second.map_or_else(|| Set::all(Set::BYTES), |second| Set::first_bytes(&second))
    }

    /// The step that finds any token of a mode. It will be the body of the next procedure.
    fn dispatch(
        &self,
        mode: ModeId,
        candidates: &[Candidate],
        quick: &QuickTokens,
        written: &mut Written,
    ) -> Step {
        let automata = &self.compiled.plan.automata;
        let table = &automata.modes[mode.index()];
        let dfa = automata.dfa(table.regular);
        let accept = |value| Step::Accept(table.winners[usize::from(value)]);
        let by_table = |state| Step::RegularToken(mode, state);
        let unroller = Unroller { dfa, accept: &accept, by_table: &by_table };
        let starts = transitions(dfa, Dfa::START);

        // Bytes go together if the same tokens begin with them, in the same state.
        let mut groups: IndexMap<(Vec<usize>, Option<u16>), Vec<usize>> = IndexMap::new();
        for byte in 0..=u8::MAX {
            let rivals = (0..candidates.len())
                .filter(|&index| candidates[index].first.contains(byte.into()));
            let state =
                starts.iter().find(|start| byte.is_ascii() && start.1.contains(byte.into()));
            groups
                .entry((rivals.collect(), state.map(|start| *start.0)))
                .or_default()
                .push(byte.into());
        }

        let mut arms: Vec<(Set, Step)> = Vec::new();
        for ((rivals, state), bytes) in groups.into_iter().filter(|group| !group.0.0.is_empty()) {
            let kinds = rivals.iter().map(|&index| candidates[index].winner.kind).collect();
            let (regular, irregular): (Vec<_>, Vec<_>) = rivals
                .iter()
                .map(|&index| &candidates[index])
                .partition(|candidate| candidate.regular);
            let is_quick = is_quick(quick, bytes[0]);
            let regular = match (&regular[..], state.filter(|_| !is_quick)) {
                ([], _) => None,
                ([only], _) if !is_quick && !self.is_renamed(only.winner.kind) => {
                    Some(only.accepting())
                }
                (_, Some(state)) => {
                    Some(Step::sequence([class(&starts[&state]), unroller.from(state)]))
                }
                (_, None) => Some(Step::Progress(Box::new(by_table(Dfa::START)))),
            };
            let rivals: Vec<_> = regular
                .clone()
                .into_iter()
                .chain(irregular.iter().map(|rival| rival.accepting()))
                .collect();
            let mut step = <[Step; 1]>::try_from(rivals).map_or_else(Step::Contest, |[only]| only);
            // The second byte mostly shows that no contest is needed, as after the `<` of a tag.
            let contested = (irregular.iter())
                .fold(Set::none(Set::BYTES), |set, rival| set.or(&self.second_bytes(rival)));
            if let Some(regular) = regular
                && matches!(step, Step::Contest(_))
                && !contested.is_all()
                && bytes.iter().all(|&byte| byte < 0x80)
            {
                let on = |set, step| Step::sequence([Step::Test(Test::Second(set)), step]);
                step = Step::attempt([
                    on(contested.clone().complement(), regular),
                    on(contested, step),
                ]);
            }
            // A callback competes by rank, and ranks differ from mode to mode.
            if !step.fits(REPEATED_ARM) && self.model.lexicon.vocabulary.callbacks.is_empty() {
                let own = ProcedureId::new(self.procedures.len());
                let first = *written.entry((bytes.clone(), kinds)).or_insert(own);
                step = if first == own { step } else { Step::call(first) };
            }
            match arms.iter_mut().find(|arm| arm.1 == step) {
                Some(arm) => arm.0 = Set::bytes(bytes).or(&arm.0),
                None => arms.push((Set::bytes(bytes), step)),
            }
        }
        Step::attempt(
            arms.into_iter().map(|(bytes, step)| Step::sequence([Step::next_in(bytes), step])),
        )
    }
}
