//! Typed indices into the tables of a plan.

/// Defines index types.
#[doc(hidden)]
#[macro_export]
macro_rules! index_types {
    ($($(#[$doc:meta])* $visibility:vis struct $name:ident($integer:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $visibility struct $name(pub $integer);

        #[allow(dead_code)]
        impl $name {
            /// The id of a table's entry. The table's builder checks that it fits.
            #[inline]
            pub const fn new(index: usize) -> Self {
                debug_assert!(index <= <$integer>::MAX as usize);
                Self(index as $integer)
            }

            /// The position in its table.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

index_types! {
    /// A kind of node or leaf: an index into `Schema::kinds`.
    pub struct KindId(u16);
    /// A label or the name of a capture: an index into `Schema::names`.
    pub struct NameId(u16);
    /// A rule: an index into `Schema::rules`.
    pub struct RuleId(u16);
    /// A kind of token as the parser tells them apart: an index into `Vocabulary::kinds`.
    pub struct TokenKind(u16);
    /// A lexer mode.
    pub struct ModeId(u16);
    /// Something that matches characters: a token's body, a string, a class or a regex.
    pub struct PatternId(u32);
    /// The body of a repetition whose turns the fast path can match by themselves.
    pub struct ListId(u32);
    /// One use of a callback: an index into `Vocabulary::callbacks`.
    pub struct CallbackId(u16);
}

impl KindId {
    /// Text that recovery skipped.
    pub const ERROR: Self = Self(0);
    /// Something that recovery found to be missing.
    pub const MISSING: Self = Self(1);
    /// The end of the input, in an expected set.
    pub const END: Self = Self(2);
    /// How many kinds come before those of the grammar.
    pub const RESERVED: usize = 3;
}

impl NameId {
    /// No label. Its text is empty.
    pub const NONE: Self = Self(0);
}

impl TokenKind {
    /// The end of the input.
    pub const END: Self = Self(0);
    /// Text that no token matches.
    pub const UNMATCHED: Self = Self(1);
    /// A byte-order mark at offset 0, in a grammar that has trivia.
    pub const BYTE_ORDER_MARK: Self = Self(2);
    /// How many kinds come before those of the grammar.
    pub const RESERVED: usize = 3;
}

/// What a record is, and the label that it is captured under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(C, align(4))]
pub struct Tag {
    /// Its kind.
    pub kind: KindId,
    /// Its label, or `NameId::NONE`.
    pub label: NameId,
}

impl Tag {
    /// Closes an alternative that ends in `-> _`. It makes no record: its label, if it is given
    /// one, goes on the one child. No record has this kind.
    pub const TRANSPARENT: Self = Self::plain(KindId::END);

    /// Stands in for the records of a segment until the tree is assembled. The `end` of such a
    /// record is the segment's number.
    pub(crate) const PLACEHOLDER: Self = Self::plain(KindId(u16::MAX - 1));

    /// The tag of a kind under a label.
    #[inline]
    pub const fn new(kind: KindId, label: NameId) -> Self {
        Self { kind, label }
    }

    /// The tag of a kind with no label.
    #[inline]
    pub const fn plain(kind: KindId) -> Self {
        Self::new(kind, NameId::NONE)
    }
}
