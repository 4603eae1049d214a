//! Warns of tokens that take more or less text than their author is likely to mean.
//!
//! Each check builds a short text from the grammar and runs the finished lexer on it, so a warning
//! always has an input that shows the fault.

mod greedy;
mod line_breaks;
mod open_words;
mod shapes;

use crate::front::model::{Competitor, Model, Source};
use ichor_ir::{Diagnostic, Style};
use ichor_runtime::internal::lexer::Scanner;
use ichor_runtime::internal::plan::{ModeId, PatternId, Plan, TokenInfo, TokenKind};
use shapes::Shapes;
use std::cell::Cell;
use std::collections::HashSet;

/// The warnings that are not found within this many tries of a token are not given.
const MOST_WORK: usize = 1_000_000;
/// How deep a token may nest in a trial text.
const TRIAL_DEPTH: u32 = 16;

/// Adds the warnings for a grammar that has compiled to `plan`.
pub(super) fn check(model: &Model, plan: &Plan, diagnostics: &mut Vec<Diagnostic>) {
    if model.style != Style::Aether {
        return;
    }
    let trial = Trial { model, plan, shapes: Shapes::new(&model.lexicon), work: Cell::new(0) };
    let mut found = greedy::check(&trial, diagnostics);
    found.extend(line_breaks::check(&trial));
    found.extend(open_words::check(&trial));
    // A token that competes in several modes has its fault in each.
    let mut seen = HashSet::new();
    diagnostics.extend(found.into_iter().filter(|it| seen.insert((it.code, it.span))));
}

/// Runs a grammar's lexer on trial texts.
struct Trial<'g> {
    model: &'g Model,
    plan: &'g Plan,
    shapes: Shapes<'g>,
    work: Cell<usize>,
}

impl<'g> Trial<'g> {
    /// Each token that has a body, with each mode in which it competes.
    fn competitors(&self) -> impl Iterator<Item = (ModeId, &'g Competitor, PatternId)> {
        let modes = self.model.lexicon.modes.iter().enumerate();
        let all = modes.flat_map(|(mode, it)| it.competitors.iter().map(move |it| (mode, it)));
        let all = all.take_while(|_| self.spend(1));
        all.filter_map(|(mode, competitor)| match competitor.source {
            Source::Pattern(pattern) => Some((ModeId::new(mode), competitor, pattern)),
            Source::Native(_) => None,
        })
    }

    /// The kind and the length of the token that `text` begins with, in the middle of an input.
    fn first_token(&self, mode: ModeId, text: &str) -> Option<(TokenKind, usize)> {
        self.spend(1 + self.plan.automata.modes[mode.index()].irregular.len()).then_some(())?;
        let found = Scanner::new(self.plan, &format!(" {text}"), TRIAL_DEPTH).longest(mode, 1)?;
        Some((found.kind, found.end - 1))
    }

    /// The length of the match of one pattern that has code, in the middle of an input.
    fn match_length(&self, pattern: PatternId, text: &str) -> Option<usize> {
        self.spend(1).then_some(())?;
        Some(Scanner::new(self.plan, &format!(" {text}"), TRIAL_DEPTH).matches(pattern, 1)? - 1)
    }

    /// The kinds of the tokens in the first `length` bytes of `text`, if the last ends just there
    /// and none is an error or changes the mode.
    fn tokens(&self, mode: ModeId, text: &str, length: usize) -> Option<Vec<TokenKind>> {
        let (mut kinds, mut at) = (Vec::new(), 0);
        while at < length {
            let (kind, taken) = self.first_token(mode, &text[at..])?;
            (self.info(kind).moves.is_empty() && self.info(kind).error.is_none()).then_some(())?;
            kinds.push(kind);
            at += taken;
        }
        (at == length).then_some(kinds)
    }

    fn info(&self, kind: TokenKind) -> &'g TokenInfo {
        self.model.lexicon.vocabulary.kind(kind)
    }

    fn name(&self, kind: TokenKind) -> &'g str {
        &self.model.schema.kind(self.info(kind).leaf).name
    }

    fn spend(&self, work: usize) -> bool {
        self.work.set(self.work.get() + work);
        self.work.get() <= MOST_WORK
    }
}
