//! Proves that a token outside a mode's automaton, such as one with look-ahead, never wins.
//!
//! Read as a regex and without its tests, a token describes all the texts that it can match, and
//! maybe more. If the mode's automaton beats it on each of those, it beats it everywhere.

use super::determinise::{determinise, row};
use super::regular::Regex;
use crate::front::model::{Lexicon, Pattern, PatternKind};
use ichor_runtime::internal::lexer::{Dfa, Winner};
use indexmap::IndexSet;

/// A token that needs more than these is taken to win somewhere.
const MOST_STATES: usize = 500;
const MOST_PAIRS: usize = 2_000;

/// How a competitor loses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Defeat {
    /// The other matches the same text, and comes first.
    Tie,
    /// The other also takes the text that this one looks ahead at.
    Length,
}

/// The rank of a competitor that beats `token`, if some do so wherever it matches.
///
/// `mode` accepts with an index into `winners`, and `rank` is the token's own.
pub(super) fn rival(
    token: &Pattern,
    rank: u16,
    lexicon: &Lexicon,
    (mode, winners): (&Dfa, &[Winner]),
) -> Option<(u16, Defeat)> {
    let own = Regex::covering(token, lexicon)?;
    let beaten = |texts: Regex, is_better: &dyn Fn(u16) -> bool| {
        let texts = determinise(&[texts], MOST_STATES, |it| it.first().map(|_| 0)).ok()?;
        let winner = |state: u16| winners.get(usize::from(mode.accepts[usize::from(state)]));
        covers(&texts, mode, |state| winner(state).map(|it| it.rank).filter(|&it| is_better(it)))
    };
    let by_tie = beaten(own.clone(), &|other| other < rank).map(|it| (it, Defeat::Tie));
    by_tie.or_else(|| {
        let body = if let PatternKind::Longest(body) = &token.kind { body } else { token };
        let PatternKind::Sequence(items) = &body.kind else { return None };
        let PatternKind::And(ahead) = &items.last()?.kind else { return None };
        let ahead = Regex::covering(ahead, lexicon).filter(|ahead| !ahead.start().1)?;
        Some((beaten(Regex::Sequence(vec![own, ahead]), &|_| true)?, Defeat::Length))
    })
}

/// What `mode` accepts the shortest of `texts` with, if it `accepts` all that are not empty.
fn covers(texts: &Dfa, mode: &Dfa, accepts: impl Fn(u16) -> Option<u16>) -> Option<u16> {
    let wide = texts.wide.iter().chain(mode.wide.iter()).map(|range| range.0);
    let classes: IndexSet<_> =
        ('\0'..='\x7f').chain(wide).map(|it| (class_of(texts, it), class_of(mode, it))).collect();
    let (mut pairs, mut done) = (IndexSet::from([(Dfa::START, Dfa::START)]), 0);
    let mut first = None;
    while let Some(&(own, other)) = pairs.get_index(done) {
        for &(own_class, other_class) in &classes {
            let next = (row(texts, own)[own_class], row(mode, other)[other_class]);
            if texts.accepts[usize::from(next.0)] != Dfa::NO_ACCEPT {
                first = first.or(Some(accepts(next.1)?));
            }
            if next.0 != Dfa::DEAD {
                pairs.insert(next);
            }
        }
        done += 1;
        (pairs.len() <= MOST_PAIRS).then_some(())?;
    }
    first
}

fn class_of(dfa: &Dfa, character: char) -> usize {
    match dfa.ascii.get(character as usize) {
        Some(&class) => class.into(),
        None => dfa.wide[dfa.wide.partition_point(|range| range.0 <= character) - 1].1.into(),
    }
}
