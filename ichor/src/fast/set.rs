//! Sets of look-aheads.

use ichor_ir::{CharSet, SharedSort};
use ichor_runtime::internal::fast::ByteSet;
use std::ops::Range;

/// A set of look-aheads: kinds of token, or bytes and [`Set::END_OF_BYTES`].
///
/// It is kept as ranges. Most sets hold a few look-aheads or lack a few, so they stay cheap in a
/// grammar with thousands of kinds of token.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Set {
    /// How many look-aheads there are, so that the complement is well defined.
    size: usize,
    /// The start and the end of each range, strictly rising.
    edges: Vec<usize>,
}

/// The bytes that begin a character that is not ASCII.
const LEAD_BYTES: std::ops::RangeInclusive<usize> = 0xc2..=0xf4;

impl Set {
    /// The look-ahead at the end of the input, where bytes are read.
    pub const END_OF_BYTES: usize = 256;
    /// How many look-aheads there are where bytes are read.
    pub const BYTES: usize = 257;

    pub fn none(size: usize) -> Self {
        Self { size, edges: Vec::new() }
    }

    pub fn all(size: usize) -> Self {
        Self::none(size).complement()
    }

    pub fn of(size: usize, members: impl IntoIterator<Item = usize>) -> Self {
        Self::of_ranges(size, members.into_iter().map(|member| member..member + 1))
    }

    /// The union of `ranges`, which are not empty and may come in any order.
    pub fn of_ranges(size: usize, ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        let mut ranges = Vec::from_iter(ranges);
        ranges.shared_sort_by_key(|range| range.start);
        let mut edges = Vec::new();
        for Range { start, end } in ranges {
            match edges.last_mut() {
                Some(last) if *last >= start => *last = end.max(*last),
                _ => edges.extend([start, end]),
            }
        }
        Self { size, edges }
    }

    pub fn bytes(members: impl IntoIterator<Item = usize>) -> Self {
        Self::of(Self::BYTES, members)
    }

    pub fn lead_bytes() -> Self {
        Self::bytes(LEAD_BYTES)
    }

    /// The bytes that a character of `characters` may begin with.
    pub fn first_bytes(characters: &CharSet) -> Self {
        let first = |character: char| usize::from(character.encode_utf8(&mut [0; 4]).as_bytes()[0]);
        let bytes = characters.ranges().iter().flat_map(|&(low, high)| first(low)..=first(high));
        Self::bytes(bytes.filter(|byte| *byte < 0x80 || LEAD_BYTES.contains(byte)))
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn count(&self) -> usize {
        self.ranges().map(|range| range.len()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    pub fn is_all(&self) -> bool {
        self.edges == [0, self.size]
    }

    pub fn contains(&self, member: usize) -> bool {
        self.edges_up_to(member) % 2 == 1
    }

    pub fn within(&self, other: &Self) -> bool {
        self.ranges().all(|range| other.throughout(range) == Some(true))
    }

    pub fn meets(&self, other: &Self) -> bool {
        if self.edges.len() > other.edges.len() {
            return other.meets(self);
        }
        self.ranges().any(|range| other.throughout(range) != Some(false))
    }

    /// Its runs of members, in order.
    pub fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.edges.chunks_exact(2).map(|pair| pair[0]..pair[1])
    }

    pub fn members(&self) -> impl Iterator<Item = usize> {
        self.ranges().flatten()
    }

    /// The set's member, if it has exactly one.
    pub fn single(&self) -> Option<usize> {
        match self.edges[..] {
            [start, end] if start + 1 == end => Some(start),
            _ => None,
        }
    }

    pub fn or(self, other: &Self) -> Self {
        self.assign(other, true)
    }

    pub fn and(self, other: &Self) -> Self {
        if self.edges.len() < other.edges.len() {
            self.part_in(other)
        } else {
            other.part_in(&self)
        }
    }

    pub fn without(self, other: &Self) -> Self {
        self.assign(other, false)
    }

    pub fn complement(mut self) -> Self {
        if self.edges.first() == Some(&0) {
            self.edges.remove(0);
        } else {
            self.edges.insert(0, 0);
        }
        if self.edges.pop_if(|last| *last == self.size).is_none() {
            self.edges.push(self.size);
        }
        self
    }

    fn edges_up_to(&self, member: usize) -> usize {
        self.edges.partition_point(|&edge| edge <= member)
    }

    /// Whether the look-aheads of `range` are members, if that is the same for all of them.
    fn throughout(&self, range: Range<usize>) -> Option<bool> {
        let before = self.edges_up_to(range.start);
        self.edges.get(before).is_none_or(|&next| next >= range.end).then_some(before % 2 == 1)
    }

    /// The intersection, in time that goes by this set and the result.
    fn part_in(&self, other: &Self) -> Self {
        let mut edges = Vec::new();
        for Range { start, end } in self.ranges() {
            let (from, to) = (other.edges_up_to(start), other.edges_up_to(end - 1));
            edges.extend((from % 2 == 1).then_some(start));
            edges.extend(&other.edges[from..to]);
            edges.extend((to % 2 == 1).then_some(end));
        }
        Self { size: self.size, edges }
    }

    /// Makes all of `other` members, or not.
    fn assign(mut self, other: &Self, is_member: bool) -> Self {
        for Range { start, end } in other.ranges() {
            let (from, to) =
                (self.edges.partition_point(|&edge| edge < start), self.edges_up_to(end));
            let changes = |edges_before: usize| (edges_before % 2 == 1) != is_member;
            let new = changes(from).then_some(start).into_iter().chain(changes(to).then_some(end));
            self.edges.splice(from..to, new);
        }
        self
    }

    /// The bytes of the set as inclusive ranges.
    pub fn byte_ranges(&self) -> Vec<(u8, u8)> {
        let bytes: Vec<u8> =
            self.members().filter_map(|member| u8::try_from(member).ok()).collect();
        ByteSet::ranges_of(&bytes)
    }

    pub fn byte_set(&self) -> ByteSet {
        ByteSet::new(&self.byte_ranges())
    }
}

#[cfg(test)]
mod tests {
    use super::Set;

    #[test]
    fn it_does_what_a_bit_mask_does() {
        const SIZE: usize = 6;
        let set = |mask: u8| Set::of(SIZE, (0..SIZE).rev().filter(|bit| mask >> bit & 1 == 1));
        for (a, b) in (0..1 << SIZE).flat_map(|a| (0..1 << SIZE).map(move |b| (a, b))) {
            let (one, other) = (set(a), set(b));
            assert_eq!((one.within(&other), one.meets(&other)), (a & !b == 0, a & b != 0));
            assert_eq!(one.count(), a.count_ones() as usize);
            assert!((0..SIZE).all(|bit| one.contains(bit) == (a >> bit & 1 == 1)));
            assert_eq!(one.clone().or(&other), set(a | b));
            assert_eq!(one.clone().and(&other), set(a & b));
            assert_eq!(one.clone().without(&other), set(a & !b));
            assert_eq!(one.complement(), set(!a));
        }
    }
}
