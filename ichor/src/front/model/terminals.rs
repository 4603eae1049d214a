//! Sets of token kinds or terminals.
//!
//! A grammar with thousands of keywords has as many sets of one member, and as many copies of the
//! set of all. So a set stores only the words between its lowest and its highest member, and its
//! clones share those.

use std::ops::{BitAnd, Index, Range};
use std::sync::Arc;

const BITS: usize = u64::BITS as usize;

/// A set of small numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Terminals {
    /// The index of the first of `words`, or 0 if the set is empty.
    first: usize,
    words: Words,
}

/// Unless the set is empty, neither the first nor the last is 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Words {
    One(u64),
    Several(Arc<[u64]>),
}

impl Default for Words {
    fn default() -> Self {
        Self::One(0)
    }
}

impl Terminals {
    /// The numbers below `count`.
    pub fn all(count: usize) -> Self {
        let word = |index: usize| u64::MAX >> (BITS * (index + 1)).saturating_sub(count);
        Self::from_fn(0..count.div_ceil(BITS), word)
    }

    fn from_fn(mut indices: Range<usize>, word: impl Fn(usize) -> u64) -> Self {
        let Some(first) = indices.find(|&index| word(index) != 0) else { return Self::default() };
        let words = match indices.rfind(|&index| word(index) != 0) {
            Some(last) => Words::Several((first..last + 1).map(word).collect()),
            None => Words::One(word(first)),
        };
        Self { first, words }
    }

    fn words(&self) -> &[u64] {
        match &self.words {
            Words::One(0) => &[],
            Words::One(word) => std::slice::from_ref(word),
            Words::Several(words) => words,
        }
    }

    fn indices(&self) -> Range<usize> {
        self.first..self.first + self.words().len()
    }

    fn word(&self, index: usize) -> u64 {
        self.words().get(index.wrapping_sub(self.first)).copied().unwrap_or(0)
    }

    /// A bit for each of the numbers below `count`, in words of 32.
    pub fn halves(&self, count: usize) -> impl Iterator<Item = u32> {
        (0..count.div_ceil(32)).map(|half| (self.word(half / 2) >> (half % 2 * 32)) as u32)
    }

    pub fn is_empty(&self) -> bool {
        self.words().is_empty()
    }

    pub fn count(&self) -> usize {
        self.words().iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn contains(&self, member: usize) -> bool {
        self.word(member / BITS) >> (member % BITS) & 1 == 1
    }

    /// The members, in order.
    pub fn ones(&self) -> impl Iterator<Item = usize> + Clone {
        self.indices().zip(self.words()).flat_map(|(index, &word)| {
            let nonzero = |word: u64| (word != 0).then_some(word);
            let rests =
                std::iter::successors(nonzero(word), move |word| nonzero(word & (word - 1)));
            rests.map(move |rest| index * BITS + rest.trailing_zeros() as usize)
        })
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        let is_same = self.first == other.first && std::ptr::eq(self.words(), other.words());
        is_same
            || self.indices().zip(self.words()).all(|(index, word)| word & !other.word(index) == 0)
    }

    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.overlap(other).all(|index| self.word(index) & other.word(index) == 0)
    }

    fn overlap(&self, other: &Self) -> Range<usize> {
        self.first.max(other.first)..self.indices().end.min(other.indices().end)
    }

    pub fn insert(&mut self, member: usize) {
        self.union_with(&Self { first: member / BITS, words: Words::One(1 << (member % BITS)) });
    }

    /// Puts `member` in, or takes it out.
    pub fn set(&mut self, member: usize, is_in: bool) {
        if is_in { self.insert(member) } else { self.difference_with(&Self::from_iter([member])) }
    }

    pub fn union_with(&mut self, other: &Self) {
        let (own, added) = (self.indices(), other.indices());
        if own.start <= added.start
            && added.end <= own.end
            && let Words::Several(words) = &mut self.words
            && let Some(words) = Arc::get_mut(words)
        {
            let words = words[added.start - own.start..].iter_mut();
            words.zip(other.words()).for_each(|(word, more)| *word |= more);
        } else if self.is_subset(other) {
            self.clone_from(other);
        } else if !other.is_subset(self) {
            let indices = own.start.min(added.start)..own.end.max(added.end);
            *self = Self::from_fn(indices, |index| self.word(index) | other.word(index));
        }
    }

    pub fn intersect_with(&mut self, other: &Self) {
        *self = &*self & other;
    }

    pub fn difference_with(&mut self, other: &Self) {
        if !self.is_disjoint(other) {
            *self = Self::from_fn(self.indices(), |index| self.word(index) & !other.word(index));
        }
    }

    /// The members that `other` lacks.
    pub fn without(mut self, other: &Self) -> Self {
        self.difference_with(other);
        self
    }
}

impl BitAnd for &Terminals {
    type Output = Terminals;

    fn bitand(self, other: Self) -> Terminals {
        match [(self, other), (other, self)].iter().find(|(part, whole)| part.is_subset(whole)) {
            Some(&(part, _)) => part.clone(),
            None => Terminals::from_fn(self.overlap(other), |index| {
                self.word(index) & other.word(index)
            }),
        }
    }
}

impl Index<usize> for Terminals {
    type Output = bool;

    fn index(&self, member: usize) -> &bool {
        if self.contains(member) { &true } else { &false }
    }
}

impl FromIterator<usize> for Terminals {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
        let members = Vec::from_iter(members);
        let indices = || members.iter().map(|member| member / BITS);
        let (first, last) = (indices().min().unwrap_or(0), indices().max().unwrap_or(0));
        let mut words = vec![0; last + 1 - first];
        members.iter().for_each(|member| words[member / BITS - first] |= 1 << (member % BITS));
        Self::from_fn(first..last + 1, |index| words[index - first])
    }
}

impl Extend<usize> for Terminals {
    fn extend<I: IntoIterator<Item = usize>>(&mut self, members: I) {
        self.union_with(&Self::from_iter(members));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn it_is_a_set_whose_equal_values_are_equal() {
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..2000 {
            let [a, b] = [(); 2].map(|()| {
                let (low, width) = (random.usize(..200), random.usize(1..150));
                BTreeSet::from_iter((0..random.usize(..6)).map(|_| low + random.usize(..width)))
            });
            let of = |set: &BTreeSet<usize>| Terminals::from_iter(set.iter().copied());
            let (mut union, count) = (of(&a), random.usize(..200));
            union.union_with(&of(&b));
            assert!(union.ones().eq(&a | &b) && union == of(&(&a | &b)));
            assert_eq!(&of(&a) & &of(&b), of(&(&a & &b)));
            assert_eq!(of(&a).without(&of(&b)), of(&(&a - &b)));
            assert_eq!(of(&a).is_subset(&of(&b)), a.is_subset(&b));
            assert_eq!(of(&a).is_disjoint(&of(&b)), a.is_disjoint(&b));
            assert_eq!(Terminals::all(count), Terminals::from_iter(0..count));
        }
    }
}
