//! The lowered grammar: plain productions, which are all that the table builder sees.
//!
//! It comes in two forms. `lower` gives the **nested** form, with a nonterminal for each group,
//! option and repetition, so that a derivation mirrors the grammar as written and `glr` can pick
//! among derivations one nonterminal at a time. `write_out` turns that into the **written-out**
//! form, which has fewer conflicts. A grammar whose written-out form has none runs as plain LR
//! whatever its engine; `glr` runs all others in the nested form.

use crate::front::model::Terminals;
use ichor_ir::{CharSet, Span};
use ichor_runtime::internal::fast::Tag;
use ichor_runtime::internal::glr::Preference;
use ichor_runtime::internal::lr::{NonterminalId, Role};
use ichor_runtime::internal::plan::{NameId, RuleId};

ichor_runtime::index_types! {
    /// A set of terminals: an index into `Grammar::sets`.
    pub(crate) struct SetId(u32);
}

/// A context-free grammar with one terminal of look-ahead.
///
/// A *terminal* is a `TokenKind` or, without a lexer, a class of characters that the grammar never
/// tells apart. Either way 0 is the end of the input, and 1 is what nothing matches.
#[derive(Clone, Debug)]
pub(crate) struct Grammar {
    /// How many terminals there are.
    pub terminals: usize,
    /// Without a lexer, the characters of each terminal. Else empty.
    pub alphabet: Vec<CharSet>,
    /// By `SetId`. Each has a bit for each terminal. They may overlap.
    pub sets: Vec<Terminals>,
    /// By `NonterminalId`. Some may be out of any rule's reach.
    pub nonterminals: Vec<Nonterminal>,
    /// The nonterminal of each visible rule, at all its levels. The root is first.
    pub starts: Vec<(RuleId, NonterminalId)>,
}

impl Grammar {
    pub fn nonterminal(&self, id: NonterminalId) -> &Nonterminal {
        &self.nonterminals[id.index()]
    }

    pub fn set(&self, id: SetId) -> &Terminals {
        &self.sets[id.index()]
    }
}

/// A rule, or a part of one. Equal parts are one nonterminal, with the spans of the first.
#[derive(Clone, Debug)]
pub(crate) struct Nonterminal {
    pub role: Role,
    pub span: Span,
    /// In written order.
    pub productions: Vec<Production>,
}

/// One alternative of a nonterminal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Production {
    pub parts: Vec<Part>,
    /// The node that it makes of all that it captures. With none, its captures go to its caller.
    pub node: Option<Tag>,
    /// In the nested form, the positions in its nonterminal of the productions that it repeats,
    /// as written and labels aside, before it adds a tail.
    pub extends: Vec<u32>,
    /// An index into `Yacc::levels`.
    pub precedence: Option<usize>,
    /// In the nested form of an ANTLR grammar, how the pick weighs it.
    pub preference: Option<Preference>,
    pub span: Span,
}

/// A piece of a production, and where it was written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub kind: PartKind,
    pub span: Span,
}

impl Part {
    pub fn call(id: NonterminalId, label: NameId, span: Span) -> Self {
        Self { kind: PartKind::Call(id, label), span }
    }
}

/// Terminals and calls are a production's *symbols*. The other parts take no room on the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PartKind {
    /// Takes one terminal of `set`. With a lexer, `leaf.kind` stands for it in expected sets.
    Terminal { set: SetId, leaf: Tag, captured: bool },
    /// A nonterminal, and the label of its node.
    Call(NonterminalId, NameId),
    /// Look-ahead: the next terminal must be in the set.
    Guard(SetId),
    /// In the written-out form, the start of a group's node.
    Open,
    /// The end of the node that the matching `Open`, in the same production, began.
    Close(Tag),
}

impl PartKind {
    pub fn is_symbol(self) -> bool {
        matches!(self, Self::Terminal { .. } | Self::Call(..))
    }
}
