//! Sets of characters.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

/// A set of Unicode scalar values, kept as sorted ranges that do not touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CharSet(Vec<(char, char)>);

impl CharSet {
    /// The union of inclusive ranges, given in any order.
    pub fn from_ranges(ranges: impl IntoIterator<Item = (char, char)>) -> Self {
        let ranges = ranges.into_iter().map(|(low, high)| ClassUnicodeRange::new(low, high));
        Self::from_class(&ClassUnicode::new(ranges))
    }

    /// The set of one character.
    pub fn single(character: char) -> Self {
        Self(vec![(character, character)])
    }

    /// The set of every character.
    pub fn any() -> Self {
        Self(vec![('\0', char::MAX)])
    }

    /// The characters with a Unicode property, such as `L`, `Greek` or `XID_Start`.
    pub fn property(name: &str) -> Option<Self> {
        if name.contains(['{', '}']) {
            return None;
        }
        // The regex library has no table of surrogates, since none of them is a character.
        let loose = name.to_ascii_lowercase().replace(['_', '-', ' '], "");
        if let ("gc" | "generalcategory", "cs" | "surrogate") =
            loose.split_once('=').unwrap_or(("gc", &loose))
        {
            return Some(Self::default());
        }
        match regex_syntax::parse(&format!(r"\p{{{name}}}")).ok()?.kind() {
            HirKind::Class(Class::Unicode(class)) => Some(Self::from_class(class)),
            HirKind::Literal(bytes) => {
                str::from_utf8(&bytes.0).ok()?.chars().next().map(Self::single)
            }
            _ => Some(Self::default()),
        }
    }

    /// The inclusive ranges, in order.
    pub fn ranges(&self) -> &[(char, char)] {
        &self.0
    }

    /// Whether the set holds nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The set's character, if it has exactly one.
    pub fn as_single(&self) -> Option<char> {
        match self.0[..] {
            [(low, high)] if low == high => Some(low),
            _ => None,
        }
    }

    /// Whether the set holds `character`.
    pub fn contains(&self, character: char) -> bool {
        let index = self.0.partition_point(|&(_, high)| high < character);
        self.0.get(index).is_some_and(|&(low, _)| low <= character)
    }

    /// Whether `other` holds every character of this set.
    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.iter().all(|&(low, high)| {
            let index = other.0.partition_point(|&(_, end)| end < low);
            other.0.get(index).is_some_and(|&(start, end)| start <= low && high <= end)
        })
    }

    /// The characters in either set.
    pub fn union(&self, other: &Self) -> Self {
        self.edited(|class| class.union(&other.to_class()))
    }

    /// The characters in both sets.
    pub fn intersection(&self, other: &Self) -> Self {
        self.edited(|class| class.intersect(&other.to_class()))
    }

    /// The characters of this set that are not in `other`.
    pub fn difference(&self, other: &Self) -> Self {
        self.edited(|class| class.difference(&other.to_class()))
    }

    /// The characters that are not in this set.
    pub fn negated(&self) -> Self {
        Self::any().difference(self)
    }

    /// This set, closed under Unicode simple case folding.
    pub fn case_folded(&self) -> Self {
        self.edited(ClassUnicode::case_fold_simple)
    }

    fn edited(&self, edit: impl FnOnce(&mut ClassUnicode)) -> Self {
        let mut class = self.to_class();
        edit(&mut class);
        Self::from_class(&class)
    }

    fn to_class(&self) -> ClassUnicode {
        ClassUnicode::new(self.0.iter().map(|&(low, high)| ClassUnicodeRange::new(low, high)))
    }

    fn from_class(class: &ClassUnicode) -> Self {
        let mut ranges: Vec<(char, char)> = Vec::new();
        for range in class.ranges() {
            match ranges.last_mut() {
                // Only surrogates lie between these two, so equal sets must not differ here.
                Some((_, end @ '\u{d7ff}')) if range.start() == '\u{e000}' => *end = range.end(),
                _ => ranges.push((range.start(), range.end())),
            }
        }
        Self(ranges)
    }
}
