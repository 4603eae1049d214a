//! Sets of look-aheads.

use fixedbitset::FixedBitSet;
use ichor_ir::CharSet;
use ichor_runtime::internal::fast::ByteSet;

/// A set of look-aheads: kinds of token, or bytes and [`Set::END_OF_BYTES`].
///
/// Every set has a bit for each possible look-ahead, so its complement is well defined.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Set(FixedBitSet);

/// The bytes that begin a character that is not ASCII.
const LEAD_BYTES: std::ops::RangeInclusive<usize> = 0xc2..=0xf4;

impl Set {
    /// The look-ahead at the end of the input, where bytes are read.
    pub const END_OF_BYTES: usize = 256;
    /// How many look-aheads there are where bytes are read.
    pub const BYTES: usize = 257;

    pub fn none(size: usize) -> Self {
        Self(FixedBitSet::with_capacity(size))
    }

    pub fn all(size: usize) -> Self {
        Self::none(size).complement()
    }

    pub fn of(size: usize, members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::none(size);
        members.into_iter().for_each(|member| set.0.insert(member));
        set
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
        self.0.len()
    }

    pub fn count(&self) -> usize {
        self.0.count_ones(..)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    pub fn is_all(&self) -> bool {
        self.0.is_full()
    }

    pub fn contains(&self, member: usize) -> bool {
        self.0.contains(member)
    }

    pub fn within(&self, other: &Self) -> bool {
        self.0.is_subset(&other.0)
    }

    pub fn meets(&self, other: &Self) -> bool {
        !self.0.is_disjoint(&other.0)
    }

    pub fn members(&self) -> impl Iterator<Item = usize> {
        self.0.ones()
    }

    /// The set's member, if it has exactly one.
    pub fn single(&self) -> Option<usize> {
        self.0.minimum().filter(|_| self.count() == 1)
    }

    pub fn or(mut self, other: &Self) -> Self {
        self.0.union_with(&other.0);
        self
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.0.intersect_with(&other.0);
        self
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.0.difference_with(&other.0);
        self
    }

    pub fn complement(mut self) -> Self {
        self.0.toggle_range(..);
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
