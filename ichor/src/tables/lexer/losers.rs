//! Warns of each competitor that others beat on all its texts, in every mode.

use super::outmatched::Defeat;
use super::regular::Regex;
use crate::front::aether::Predefined;
use crate::front::analysis::sure_starts;
use crate::front::model::{Competitor, ExprKind, Model, PatternKind, Rule, Source};
use ichor_ir::{CharSet, Code, Diagnostic};
use ichor_runtime::internal::plan::{KindClass, KindId, KindInfo, TokenKind};
use indexmap::IndexMap;
use std::collections::HashSet;

/// Each competitor that takes new characters costs a union of sets, so later ones are left out.
const MOST_TAKERS: usize = 200;

/// For each competitor that can match: how it loses, unless it ever wins.
pub(super) type Standings = IndexMap<TokenKind, Option<Loss>>;

/// A competitor, and the first that beats it.
pub(super) struct Loss {
    loser: Competitor,
    winner: Competitor,
    defeat: Defeat,
}

impl Loss {
    pub fn new(loser: &Competitor, winner: &Competitor, defeat: Defeat) -> Self {
        Self { loser: loser.clone(), winner: winner.clone(), defeat }
    }
}

/// `standings` are those that the automata show.
pub(super) fn warn(model: &Model, mut standings: Standings, diagnostics: &mut Vec<Diagnostic>) {
    if model.antlr.is_some() {
        keep_needed_losers(model, &mut standings);
    } else {
        for (kind, loss) in of_single_characters(model) {
            let known = standings.entry(kind).or_default();
            *known = known.take().or(loss);
        }
    }
    let made = made_by_renaming(model);
    for loss in standings.into_values().flatten() {
        if made.contains(&model.lexicon.vocabulary.kind(loss.loser.kind).leaf) {
            continue;
        }
        let [lost, won] = [&loss.loser, &loss.winner].map(|it| &leaf(model, it).name);
        let (reason, label) = match loss.defeat {
            Defeat::Tie => ("matches the same text and comes first", "this token wins the tie"),
            Defeat::Length => ("also takes what it looks ahead at", "this token is longer"),
        };
        let message = format!("the token `{lost}` can never win: `{won}` {reason}");
        let warning =
            Diagnostic::warning(Code::NeverWins, loss.loser.span, message, remedy(model, &loss));
        diagnostics.push(warning.related(loss.winner.span, label));
    }
}

/// Keeps the losers that a rule names and no other token stands in for. ANTLR's lexers are shared
/// between parsers, and often hold a helper that is not marked `fragment`.
fn keep_needed_losers(model: &Model, standings: &mut Standings) {
    let expressions = model.rules.iter().flat_map(Rule::expressions);
    let mut needed: HashSet<KindId> = expressions
        .filter_map(|expr| match &expr.kind {
            ExprKind::Terminal(terminal) => Some(terminal.tag.kind),
            _ => None,
        })
        .collect();
    let leaf = |kind: TokenKind| model.lexicon.vocabulary.kind(kind).leaf;
    for (&kind, _) in standings.iter().filter(|(_, loss)| loss.is_none()) {
        needed.remove(&leaf(kind));
    }
    standings.retain(|&kind, _| needed.contains(&leaf(kind)));
}

fn remedy(model: &Model, Loss { loser, winner, defeat }: &Loss) -> String {
    let [lost, won] = [loser, winner].map(|it| &leaf(model, it).name);
    let regex = |competitor: &Competitor| match competitor.source {
        Source::Pattern(id) => Regex::equivalent_to(model.lexicon.pattern(id), &model.lexicon),
        Source::Native(_) => None,
    };
    let is_string = |it: &Competitor| leaf(model, it).class == KindClass::Anonymous;
    let is_skipped = model.lexicon.vocabulary.kind(loser.kind).trivia;
    let or_contextual = match model.style {
        ichor_ir::Style::Aether => {
            format!("; or mark `{lost}` `@contextual`, so that the parser decides")
        }
        _ => String::new(),
    };
    if *defeat == Defeat::Length {
        format!("the longest match wins, so keep `{won}` from matching that text")
    } else if is_string(winner) {
        format!("a string in a rule wins every tie, so use only one of `{lost}` and `{won}`")
    } else if model.antlr.is_some() {
        format!("define `{lost}` above `{won}`, or use `{won}` for both")
    } else if is_skipped && model.lexicon.vocabulary.kind(winner.kind).trivia {
        format!("`{won}` is skipped too, so `{lost}` need not be")
    } else if is_skipped && Predefined::from_name(lost) == Some(Predefined::Space) {
        format!(
            "if blanks are data, write `@noskip`, or leave `{lost}` out of `@skip`; \
             if not, keep `{won}` from matching them"
        )
    } else if is_skipped {
        format!("keep `{won}` from matching what should be skipped, or define `{lost}` above it")
    } else if Predefined::from_name(lost).is_some() {
        format!("use `{won}` in its place, or make this rule a token: `{lost}` works inside one")
    } else if regex(loser).is_some_and(|own| Some(own) == regex(winner)) {
        format!(
            "the lexer cannot tell them apart, so use `{won}` for both, with a label if need be{or_contextual}"
        )
    } else if leaf(model, loser).fixed_text.is_some() {
        format!("define `{lost}` above `{won}`, or write its text as a string in the rules")
    } else {
        format!("define `{lost}` above `{won}`{or_contextual}")
    }
}

fn leaf<'m>(model: &'m Model, competitor: &Competitor) -> &'m KindInfo {
    model.schema.kind(model.lexicon.vocabulary.kind(competitor.kind).leaf)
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
                let loss = winner.map(|winner| Loss::new(competitor, winner.0, Defeat::Tie));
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
