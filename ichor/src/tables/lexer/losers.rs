//! Warns of each competitor that others beat on all its texts, in every mode.

use crate::front::aether::Predefined;
use crate::front::analysis::sure_starts;
use crate::front::model::{Competitor, Model, PatternKind, Source};
use ichor_ir::{CharSet, Code, Diagnostic};
use ichor_runtime::internal::plan::{KindId, TokenKind};
use indexmap::IndexMap;
use std::collections::HashSet;

/// Each competitor that takes new characters costs a union of sets, so later ones are left out.
const MOST_TAKERS: usize = 200;

/// For each competitor that can match: it and the first that beats it, unless it ever wins.
pub(super) type Standings = IndexMap<TokenKind, Option<(Competitor, Competitor)>>;

/// `standings` are those that the automata show, which hold only the regular competitors.
pub(super) fn warn(model: &Model, mut standings: Standings, diagnostics: &mut Vec<Diagnostic>) {
    for (kind, loss) in of_single_characters(model) {
        let known = standings.entry(kind).or_default();
        *known = known.take().or(loss);
    }
    let made = made_by_renaming(model);
    let leaf = |competitor: &Competitor| model.lexicon.vocabulary.kind(competitor.kind).leaf;
    for (loser, winner) in standings.into_values().flatten() {
        if made.contains(&leaf(&loser)) {
            continue;
        }
        let [lost, won] = [&loser, &winner].map(|it| &model.schema.kind(leaf(it)).name);
        let message = format!(
            "the token `{lost}` can never win: `{won}` matches the same text and comes first"
        );
        let help = if model.lexicon.vocabulary.kind(loser.kind).trivia {
            format!(
                "keep `{won}` from matching what should be skipped, or define `{lost}` above it"
            )
        } else if Predefined::from_name(lost).is_some() {
            format!(
                "use `{won}` in its place, or make this rule a token: `{lost}` works inside one"
            )
        } else {
            format!("define `{lost}` above `{won}`, or write its text as a string in the rules")
        };
        let warning = Diagnostic::warning(Code::NeverWins, loser.span, message, help);
        diagnostics.push(warning.related(winner.span, "this token wins the tie"));
    }
}

/// A token of one character, as the predefined ones are, also loses to those outside the automata:
/// any match of an earlier competitor is at least as long.
fn of_single_characters(model: &Model) -> Standings {
    let (mut standings, starts) = (Standings::new(), sure_starts(model));
    for mode in &model.lexicon.modes {
        let (mut taken, mut takers) = (CharSet::default(), Vec::<(&Competitor, &CharSet)>::new());
        for competitor in &mode.competitors {
            let Source::Pattern(id) = competitor.source else { continue };
            let start = &starts[id.index()];
            let is_new = !start.is_subset(&taken);
            if let PatternKind::Class(class) = &model.lexicon.pattern(id).kind {
                let first = class.ranges().first().filter(|_| class.is_subset(&taken));
                let winner = first.and_then(|it| takers.iter().find(|by| by.1.contains(it.0)));
                let loss = winner.map(|winner| (competitor.clone(), winner.0.clone()));
                if loss.is_none() || !standings.contains_key(&competitor.kind) {
                    standings.insert(competitor.kind, loss);
                }
            }
            if is_new && takers.len() < MOST_TAKERS {
                taken = taken.union(start);
                takers.push((competitor, start));
            }
        }
    }
    standings
}

/// A token that loses every tie can still be what another is renamed to.
fn made_by_renaming(model: &Model) -> HashSet<KindId> {
    let vocabulary = &model.lexicon.vocabulary;
    let leaf = |kind: &TokenKind| vocabulary.kind(*kind).leaf;
    let mut made: HashSet<_> =
        vocabulary.callbacks.iter().flat_map(|it| it.kinds.iter().map(leaf)).collect();
    for (from, renames) in vocabulary.kinds.iter().zip(&model.lexicon.renames) {
        made.extend(renames.iter().map(|(_, to)| leaf(to)).filter(|&to| to != from.leaf));
    }
    made
}
