//! What the trees of a grammar are made of.

use super::{Content, KindId, NameId, Table, Text};

/// The kinds, names and rules of a grammar. It is the same for every engine and backend.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Schema {
    /// The grammar's name.
    pub name: Text,
    /// A hash of the rest, by which typed views know their own grammar's trees.
    pub fingerprint: u64,
    /// By `KindId`.
    pub kinds: Table<KindInfo>,
    /// By `NameId`.
    pub names: Table<Text>,
    /// By `RuleId`.
    pub rules: Table<RuleInfo>,
    /// In order, the kinds that without children can spell only numbers, `true`, `false` and `null`.
    pub literals: Table<KindId>,
    /// In order, the captures that share each of their alternatives with another, as `a` and `b` do in
    /// `a? ":" b? | c`, with their kinds. Only kinds whose captures are all optional are listed.
    pub fellow_captures: Table<(KindId, NameId)>,
    /// In order, the kinds that have an optional `-` which is not captured.
    pub signed: Table<KindId>,
    /// By `KindId`: what can stand directly in such a node.
    pub kind_contents: Table<Table<Content>>,
    /// By `RuleId`: what a call of that rule puts into the node that makes it.
    pub rule_contents: Table<Table<Content>>,
}

impl Schema {
    /// The kind with this id.
    #[inline]
    pub fn kind(&self, kind: KindId) -> &KindInfo {
        &self.kinds[kind.index()]
    }
}

/// A rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RuleInfo {
    /// Its name, as written.
    pub name: Text,
    /// What messages call it, if the grammar says.
    pub display_name: Option<Text>,
    /// Whether it makes no node.
    pub hidden: bool,
}

/// A kind of node or leaf.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KindInfo {
    /// The name of the rule, alternative or token; `_` for a group; a string in its quotes.
    pub name: Text,
    /// What makes it.
    pub class: KindClass,
    /// The name that it is captured under without a label: its rule's or token's, else none.
    pub capture: NameId,
    /// How a leaf is listed in an expected set.
    pub expected: Text,
    /// The text, if a leaf is one fixed string or soft keyword.
    pub fixed_text: Option<Text>,
    /// The captures that a node may have, in order of first mention.
    pub captures: Table<CaptureInfo>,
}

/// What makes a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KindClass {
    /// The alternatives of one rule that share a `->` name, or that have none.
    Rule,
    /// One labelled group that holds a rule or a label.
    Group,
    /// One labelled group that holds neither, so that its default value is its text.
    TextGroup,
    /// A token, written by its name.
    Token,
    /// A string, soft keyword, class, regex or `.`, written in a rule.
    Anonymous,
    /// One of the kinds below `KindId::RESERVED`.
    Reserved,
}

/// One capture name of a node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CaptureInfo {
    /// The label, or the name of the rule or token.
    pub name: NameId,
    /// How many children have it.
    pub shape: Shape,
}

/// How many children of a node may have one capture name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// Exactly one.
    One,
    /// One or none.
    Optional,
    /// Any number.
    List,
}
