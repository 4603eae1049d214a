//! Merges the regular competitors of a mode into one automaton.

use super::Builder;
use super::determinise::determinise;
use super::losers::{Loss, Standings};
use super::outmatched::{self, Defeat};
use super::regular::Regex;
use crate::front::model::{Mode, Source};
use crate::tables::Optimise;
use ichor_ir::Diagnostic;
use ichor_runtime::internal::lexer::{ModeTable, Winner};
use ichor_runtime::internal::plan::TokenKind;
use indexmap::IndexSet;

impl Builder<'_> {
    pub(super) fn mode(
        &mut self,
        mode: &Mode,
        standings: &mut Standings,
    ) -> Result<ModeTable, Box<Diagnostic>> {
        let (mut regexes, mut regular, mut irregular, mut native) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (rank, competitor) in (0..).zip(&mode.competitors) {
            let winner = Winner { kind: competitor.kind, rank };
            match competitor.source {
                Source::Native(callback) => native.push((rank, competitor.kind, callback)),
                Source::Pattern(id) => {
                    let merge = self.optimise == Optimise::Yes;
                    match merge
                        .then(|| Regex::equivalent_to(self.lexicon.pattern(id), self.lexicon))
                        .flatten()
                    {
                        Some(regex) => {
                            // A fast path may scan this token alone, and cannot read it as a PEG.
                            if !regex.is_deterministic() {
                                self.regex(regex.clone(), competitor.span)?;
                            }
                            regexes.push(regex);
                            regular.push(winner);
                        }
                        None => irregular.push((winner, id)),
                    }
                }
            }
        }

        // The texts of renames run alongside, so that a keyword needs no second look.
        let mut renames = Vec::new();
        let mut renamed: IndexSet<TokenKind> = regular.iter().map(|winner| winner.kind).collect();
        let mut done = 0;
        while let Some(&from) = renamed.get_index(done) {
            for (text, to) in self.lexicon.renames.get(from.index()).into_iter().flatten() {
                regexes.push(Regex::literal(text));
                renames.push((from, *to));
                renamed.insert(*to);
            }
            done += 1;
        }

        let (mut winners, mut losers, mut states) = (IndexSet::new(), Vec::new(), 0..=u16::MAX);
        let competitor = |index: usize| &mode.competitors[usize::from(regular[index].rank)];
        let dfa = determinise(&regexes, self.room_for(&regexes), |matched| {
            let state = states.next()?;
            let (tokens, texts) =
                matched.split_at(matched.partition_point(|&index| index < regular.len()));
            let (&best, beaten) = tokens.split_first()?;
            standings.insert(regular[best].kind, None);
            for &loser in beaten {
                let loss = || Some(Loss::new(competitor(loser), competitor(best), Defeat::Tie));
                standings.entry(regular[loser].kind).or_insert_with(loss);
            }
            let mut winner = regular[best];
            let applying = || texts.iter().map(|index| renames[index - regular.len()]);
            losers.extend(beaten.iter().map(|&loser| (state, regular[loser].kind)));
            while let Some((from, to)) = applying().find(|rename| rename.0 == winner.kind) {
                losers.push((state, from));
                winner.kind = to;
            }
            Some(winners.insert_full(winner).0 as u16)
        });
        let Ok(dfa) = dfa else {
            // One token is usually to blame, and the message should point at it.
            for (index, regex) in regexes.iter().enumerate().take(regular.len()) {
                self.regex(regex.clone(), competitor(index).span)?;
            }
            return Err(self.too_large("the tokens together need", competitor(0).span));
        };
        let winners: Vec<_> = winners.into_iter().collect();
        for &(Winner { kind, rank }, id) in &irregular {
            self.proofs_left = self.proofs_left.saturating_sub(1);
            let (token, lexicon) = (self.lexicon.pattern(id), self.lexicon);
            let rival = (self.proofs_left > 0 && !regular.is_empty())
                .then(|| outmatched::rival(token, rank, lexicon, (&dfa, &winners)));
            let competitor = |rank: u16| &mode.competitors[usize::from(rank)];
            match rival.flatten() {
                Some((best, how)) => {
                    let loss = || Some(Loss::new(competitor(rank), competitor(best), how));
                    standings.entry(kind).or_insert_with(loss);
                }
                None => drop(standings.insert(kind, None)),
            }
        }
        Ok(ModeTable {
            regular: self.add(dfa),
            winners: winners.into(),
            beaten: losers.into(),
            irregular: irregular.into(),
            native: native.into(),
        })
    }
}
