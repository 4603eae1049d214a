//! Warns of each contextual token that is never tried, because its first character is always skipped.

use super::possible_start;
use crate::front::analysis::sure_starts;
use crate::front::model::{Competitor, Lexicon, Mode, Model, Source};
use ichor_ir::{CharSet, Code, Diagnostic};
use ichor_runtime::internal::plan::TokenKind;

pub(super) fn warn(model: &Model, diagnostics: &mut Vec<Diagnostic>) {
    let lexicon = &model.lexicon;
    // A callback may turn skipped text into a token, where a contextual one is then tried.
    if lexicon.contextual.is_empty() || !lexicon.vocabulary.callbacks.is_empty() {
        return;
    }
    let starts = Starts {
        lexicon,
        sure: sure_starts(model),
        possible: lexicon.pattern_ids().map(|id| possible_start(lexicon, id)).collect(),
    };
    let name = |kind: TokenKind| &model.schema.kind(lexicon.vocabulary.kind(kind).leaf).name;
    for &(kind, pattern) in &lexicon.contextual {
        let first = &starts.possible[pattern.index()];
        let skippers: Option<Vec<_>> =
            lexicon.modes.iter().map(|mode| starts.skipper(mode, first)).collect();
        let Some(&skipper) = skippers.iter().flatten().next() else { continue };
        let (lost, won) = (name(kind), name(skipper.kind));
        let message =
            format!("the token `{lost}` can never win: `{won}` skips its first character");
        let help = format!(
            "a contextual token is tried after what is skipped, so keep `{won}` from matching there, or read `{lost}` in a mode that does not skip `{won}`"
        );
        let span = lexicon.patterns[pattern.index()].span;
        let warning = Diagnostic::warning(Code::NeverWins, span, message, help);
        diagnostics.push(warning.related(skipper.span, "this token is skipped first"));
    }
}

/// The characters that the patterns begin with, by `PatternId`.
struct Starts<'m> {
    lexicon: &'m Lexicon,
    /// Those before which the pattern always matches.
    sure: Vec<CharSet>,
    /// Those before which it may match.
    possible: Vec<CharSet>,
}

impl Starts<'_> {
    /// A skipped token of `mode` that matches before each of `first`, if no kept token can beat it.
    fn skipper<'m>(&self, mode: &'m Mode, first: &CharSet) -> Option<&'m Competitor> {
        let mut skipper = None;
        for competitor in &mode.competitors {
            let Source::Pattern(id) = competitor.source else { return None };
            let renames = self.lexicon.renames.get(competitor.kind.index());
            let is_skipped = self.lexicon.vocabulary.kind(competitor.kind).trivia
                && renames.is_none_or(Vec::is_empty);
            if is_skipped {
                let takes_all = first.is_subset(&self.sure[id.index()]);
                skipper = skipper.or(takes_all.then_some(competitor));
            } else if !first.intersection(&self.possible[id.index()]).is_empty() {
                return None;
            }
        }
        skipper.filter(|_| !first.is_empty())
    }
}
