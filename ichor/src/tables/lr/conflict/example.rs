//! Turns the moves of a search into an input, with the parts that a reading finds in it.

use super::search::Move;
use super::shortest::{Shortest, Symbol};
use crate::tables::lr::items::{ItemId, Items};
use ichor_runtime::internal::lr::{NonterminalId, Role};
use std::ops::Range;

/// The most terminals in an example.
const MAX_LENGTH: u64 = 300;

/// A nonterminal that a reading has reduced, and the terminals that it covers.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Phrase {
    pub nonterminal: NonterminalId,
    pub range: Range<usize>,
    /// How many symbols were under it on the stack.
    pub base: usize,
}

/// An input, as one parser read it.
pub(super) struct Reading {
    pub terminals: Vec<usize>,
    /// The position of the terminal at which the conflict arises.
    pub at: usize,
    /// From the conflict on, in the order of their reductions.
    pub phrases: Vec<Phrase>,
    /// How many of them came before the parsers met, if there were two.
    pub own: usize,
    /// The item that took the terminal at the conflict, and the position of its phrase.
    pub taker: Option<(ItemId, usize)>,
}

impl Reading {
    /// What `parser` made of the moves `apart`, and the only parser of the moves `together`.
    pub fn new(
        items: &Items,
        shortest: &Shortest,
        apart: &[Move],
        together: &[Move],
        parser: usize,
    ) -> Option<Self> {
        let mut reading =
            Self { terminals: Vec::new(), at: 0, phrases: Vec::new(), own: 0, taker: None };
        // Where each symbol on the stack begins, and whether it is a terminal.
        let mut stack = Vec::new();
        let read = |terminals: &mut Vec<_>, stack: &mut Vec<_>, symbol| {
            stack.push((terminals.len(), matches!(symbol, Symbol::Terminal(_))));
            (terminals.len() as u64 + shortest.length(symbol) <= MAX_LENGTH)
                .then(|| terminals.extend(shortest.text(items, symbol)))
        };
        for step in apart.iter().chain(together).rev() {
            if let &Move::Prepend(_, symbol) = step {
                read(&mut reading.terminals, &mut stack, symbol)?;
            }
        }
        reading.at = reading.terminals.len();
        for (moves, own) in [(apart, parser), (together, 0)] {
            reading.own = reading.phrases.len();
            for &step in moves {
                let item = match step {
                    Move::Shift(terminal) => {
                        read(&mut reading.terminals, &mut stack, Symbol::Terminal(terminal))?;
                        continue;
                    }
                    Move::Reduce { parser, item } if parser == own => item,
                    _ => continue,
                };
                let Some(production) = items.item(item).production else { continue };
                let (nonterminal, first) = items.productions[production.index()];
                let base = stack.len() - items.symbols_before(item);
                for symbol in items.from(item).iter().filter_map(Symbol::after) {
                    read(&mut reading.terminals, &mut stack, symbol)?;
                }
                if let Some(offset) =
                    stack[base..].iter().position(|&entry| entry == (reading.at, true))
                {
                    reading.taker =
                        Some((ItemId::new(first.index() + offset), reading.phrases.len()));
                }
                let end = reading.terminals.len();
                let start = stack.get(base).map_or(end, |entry| entry.0);
                stack.truncate(base);
                stack.push((start, false));
                reading.phrases.push(Phrase { nonterminal, range: start..end, base });
            }
        }
        Some(reading)
    }

    /// The first phrase from position `from` on that the author wrote and that `fits`.
    pub fn written_phrase(
        &self,
        items: &Items,
        from: usize,
        fits: impl Fn(&Range<usize>) -> bool,
    ) -> Option<&Phrase> {
        self.phrases[from..]
            .iter()
            .find(|phrase| role(items, phrase) != Role::Tail && fits(&phrase.range))
    }

    /// The phrases that `other`, a reading of the same input, lacks, and the rule around them all.
    pub fn differences(&self, items: &Items, other: &Self) -> Vec<&Phrase> {
        let count = |phrases: &[Phrase], phrase: &Phrase| {
            let same = |one: &&Phrase| {
                one.range == phrase.range && role(items, one) == role(items, phrase)
            };
            phrases.iter().filter(same).count()
        };
        let mut shown: Vec<_> = (0..self.own)
            .filter(|&at| {
                count(&self.phrases[at..], &self.phrases[at])
                    > count(&other.phrases, &self.phrases[at])
            })
            .filter(|&at| role(items, &self.phrases[at]) != Role::Tail)
            .collect();
        let apart = self.phrases[..self.own].iter().chain(&other.phrases[..other.own]);
        let start = apart.clone().map(|phrase| phrase.range.start).min().unwrap_or(self.at);
        let end = apart.map(|phrase| phrase.range.end).max().unwrap_or(self.at);
        let is_around = |&at: &usize| {
            let phrase = &self.phrases[at];
            matches!(role(items, phrase), Role::Rule(_))
                && phrase.range.start <= start
                && end <= phrase.range.end
        };
        shown.extend((self.own.saturating_sub(1)..self.phrases.len()).find(is_around));
        shown.dedup();
        shown.into_iter().map(|at| &self.phrases[at]).collect()
    }
}

impl Phrase {
    pub fn is_list(&self, items: &Items) -> bool {
        role(items, self) == Role::List
    }
}

fn role(items: &Items, phrase: &Phrase) -> Role {
    items.grammar.nonterminal(phrase.nonterminal).role
}
