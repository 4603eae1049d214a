//! Sets of terminals, and the classes of characters that stand in for tokens without a lexer.

use crate::front::model::Model;
use crate::front::model::Terminals;
use fixedbitset::FixedBitSet;
use ichor_ir::CharSet;
use ichor_runtime::internal::plan::TokenKind;
use indexmap::{IndexMap, IndexSet};

/// The most sets times boundaries between characters that are worth comparing.
const MAX_WORK: usize = 400_000_000;

/// A set of terminals, before characters have been sorted into classes. A grammar has one variant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Set {
    /// Some kinds, and how many there are in all.
    Tokens(Terminals, usize),
    Characters {
        class: CharSet,
        end: bool,
    },
}

impl Set {
    pub fn end(model: &Model) -> Self {
        let vocabulary = &model.lexicon.vocabulary;
        if vocabulary.scannerless {
            return Self::Characters { class: CharSet::default(), end: true };
        }
        Self::tokens(model, Terminals::from_iter([TokenKind::END.index()]))
    }

    pub fn tokens(model: &Model, kinds: Terminals) -> Self {
        Self::Tokens(kinds, model.lexicon.vocabulary.kinds.len())
    }

    pub fn negated(&self) -> Self {
        match self {
            &Self::Tokens(ref kinds, count) => {
                Self::Tokens(Terminals::all(count).without(kinds), count)
            }
            Self::Characters { class, end } => {
                Self::Characters { class: class.negated(), end: !end }
            }
        }
    }

    pub fn intersection(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Tokens(a, count), Self::Tokens(b, _)) => Self::Tokens(a & b, *count),
            (Self::Characters { class: a, end: x }, Self::Characters { class: b, end: y }) => {
                Self::Characters { class: a.intersection(b), end: *x && *y }
            }
            _ => unreachable!("a grammar has tokens or characters"),
        }
    }

    /// The union, if there are sets and none is missing.
    pub fn union_of(sets: impl Iterator<Item = Option<Self>>) -> Option<Self> {
        let outside =
            sets.map(|set| Some(set?.negated())).reduce(|a, b| Some(a?.intersection(&b?)));
        Some(outside??.negated())
    }
}

/// Numbers the terminals. Gives their count, their characters if there is no lexer, and each set.
pub(super) fn number(
    model: &Model,
    sets: IndexSet<Set>,
) -> Option<(usize, Vec<CharSet>, Vec<Terminals>)> {
    let vocabulary = &model.lexicon.vocabulary;
    let alphabet = if vocabulary.scannerless { classes(&sets)? } else { Vec::new() };
    let terminals = if vocabulary.scannerless { alphabet.len() } else { vocabulary.kinds.len() };
    let bits = |set| match set {
        Set::Tokens(kinds, _) => kinds,
        Set::Characters { class, end } => {
            let mut bits = Terminals::default();
            bits.set(TokenKind::END.index(), end);
            for (terminal, characters) in alphabet.iter().enumerate() {
                if characters.ranges().first().is_some_and(|range| class.contains(range.0)) {
                    bits.insert(terminal);
                }
            }
            bits
        }
    };
    let sets = sets.into_iter().map(bits).collect();
    Some((terminals, alphabet, sets))
}

/// Sorts the characters by the sets that they are in. The first class is the end, and has none.
fn classes(sets: &IndexSet<Set>) -> Option<Vec<CharSet>> {
    // At each of these characters, a set begins or ends.
    let mut flips = Vec::new();
    for (index, set) in sets.iter().enumerate() {
        let Set::Characters { class, .. } = set else { continue };
        for &(low, high) in class.ranges() {
            flips.push((low, index));
            flips.extend((high..=char::MAX).nth(1).map(|after| (after, index)));
        }
    }
    if flips.len().saturating_mul(sets.len()) > MAX_WORK {
        return None;
    }
    flips.sort_unstable();
    let mut inside = FixedBitSet::with_capacity(sets.len());
    let mut classes = IndexMap::from([(inside.clone(), Vec::new())]);
    let mut low = '\0';
    for (at, set) in flips {
        if let Some(high) = (low..at).next_back() {
            classes.entry(inside.clone()).or_default().push((low, high));
        }
        low = at;
        inside.toggle(set);
    }
    classes.entry(inside).or_default().push((low, char::MAX));
    let classes = classes.into_values().map(CharSet::from_ranges);
    let alphabet: Vec<_> = [CharSet::default()].into_iter().chain(classes).collect();
    (alphabet.len() < usize::from(u16::MAX)).then_some(alphabet)
}
