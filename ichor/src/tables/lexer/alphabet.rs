//! Splits the characters into the classes that no set of an automaton tells apart.

use ichor_ir::CharSet;
use indexmap::IndexMap;

/// A partition of the characters.
pub(super) struct Alphabet {
    /// Where each range begins, in order, and its class. One begins at the end of ASCII.
    pub ranges: Vec<(char, usize)>,
    pub classes: usize,
}

impl Alphabet {
    /// About how many steps it takes to make the alphabet of `sets`.
    pub fn cost(sets: &[&CharSet]) -> usize {
        let edges: usize = sets.iter().map(|set| set.ranges().len()).sum();
        sets.iter().filter(|set| set.as_single().is_none()).count() * edges
    }

    pub fn new(sets: &[&CharSet]) -> Self {
        let edges = |&(low, high): &(char, char)| [Some(low), (high..=char::MAX).nth(1)];
        let edges = sets.iter().flat_map(|set| set.ranges()).flat_map(edges).flatten();
        let mut starts: Vec<char> = edges.chain(['\0', '\u{80}']).collect();
        starts.sort_unstable();
        starts.dedup();
        let mut alphabet =
            Self { ranges: starts.into_iter().map(|start| (start, 0)).collect(), classes: 1 };
        for set in sets {
            let mut split = IndexMap::new();
            for index in alphabet.ranges_in(set) {
                let fresh = alphabet.classes + split.len();
                let class = &mut alphabet.ranges[index].1;
                *class = *split.entry(*class).or_insert(fresh);
            }
            alphabet.classes += split.len();
        }
        // Numbering in order leaves no gaps, and gives ASCII the numbers that fit a byte.
        let mut numbers = indexmap::IndexSet::new();
        for (_, class) in &mut alphabet.ranges {
            *class = numbers.insert_full(*class).0;
        }
        alphabet.classes = numbers.len();
        alphabet
    }

    /// The classes that make up `set`, which must be one of those that the alphabet was made from.
    pub fn classes_in(&self, set: &CharSet) -> Vec<usize> {
        let mut classes: Vec<_> =
            self.ranges_in(set).into_iter().map(|index| self.ranges[index].1).collect();
        classes.sort_unstable();
        classes.dedup();
        classes
    }

    pub fn class_of(&self, character: char) -> usize {
        self.ranges[self.position(character)].1
    }

    fn position(&self, character: char) -> usize {
        self.ranges.partition_point(|range| range.0 <= character) - 1
    }

    fn ranges_in(&self, set: &CharSet) -> Vec<usize> {
        set.ranges()
            .iter()
            .flat_map(|&(low, high)| self.position(low)..=self.position(high))
            .collect()
    }
}
