//! The grammar as the lockstep parser walks it: from the top down, with repetitions as loops.

use super::lr::Slice;
use super::{KindId, NameId, RuleId, Shared, StringRest, Table, Tag, TokenKind};
use crate::system::pool::Pool;
use alloc::boxed::Box;
use core::any::Any;

/// The automata that earlier parses have worked out. Only the engine knows their type.
pub type AutomatonPool = Pool<Option<Box<dyn Any + Send>>>;

crate::index_types! {
    /// An index into `Walks::items`.
    pub struct ItemId(u32);
    /// An index into `Walks::units`.
    pub struct UnitId(u32);
    /// Where a set of terminals begins in `Walks::sets`.
    pub struct TerminalSet(u32);
    /// A unit's own nonterminal, or one that its text may begin with and that is laid out in it.
    pub struct Corner(u32);
}

impl Corner {
    /// The unit's own.
    pub const GOAL: Self = Self(0);
}

/// The grammar as the lockstep parser walks it.
#[derive(Clone, Debug)]
pub struct Walks {
    /// For each rule that a parse may start from, an item that counts as taken. The call of the
    /// rule follows, and then an item that takes the end of the input.
    pub starts: Table<(RuleId, ItemId)>,
    /// By `UnitId`.
    pub units: Table<Unit>,
    /// The first item of each alternative. Those of one unit are together.
    pub alternatives: Table<ItemId>,
    /// By `ItemId`. Alternatives are in written order.
    pub items: Table<Item>,
    /// What `Item::End::extends` points into: the `End`s of other alternatives.
    pub shorter: Table<ItemId>,
    /// Sets of terminals, one bit each.
    pub sets: Table<u32>,
    /// For errors, in order: the string that each item goes on with.
    pub strings: Table<StringRest>,
    /// What earlier parses have worked out.
    pub pool: Shared<AutomatonPool>,
}

impl Walks {
    /// The kind of a node that only holds the place of a left operand, and stays out of the tree.
    pub const NO_NODE: KindId = KindId::MISSING;

    pub(crate) fn item(&self, item: ItemId) -> Item {
        self.items[item.index()]
    }

    /// The corner and the wrappers of the alternative that holds `item`.
    fn end_of(&self, item: ItemId) -> (Corner, Slice) {
        let end = self.items[item.index()..].iter().find_map(|item| match *item {
            Item::End { corner, wrappers, .. } => Some(Some((corner, wrappers))),
            Item::Again(_) => Some(None),
            _ => None,
        });
        end.flatten().unwrap_or((Corner::GOAL, Slice::default()))
    }

    /// The alternatives that have an operand, in the unit that holds `item`.
    pub(crate) fn wrappers(&self, item: ItemId) -> &[ItemId] {
        &self.alternatives[self.end_of(item).1.range()]
    }

    /// Whether `item` is in an alternative of its unit's own nonterminal, and not of another corner.
    pub(crate) fn is_of_goal(&self, item: ItemId) -> bool {
        self.end_of(item).0 == Corner::GOAL
    }

    pub(crate) fn holds(&self, set: TerminalSet, terminal: TokenKind) -> bool {
        self.sets[set.index() + terminal.index() / 32] >> (terminal.0 % 32) & 1 == 1
    }
}

/// A rule, a group, a repetition, or one turn of a repetition.
#[derive(Clone, Copy, Debug)]
pub struct Unit {
    /// Its part of `Walks::alternatives`, without those that wrap. A repetition has one: a turn,
    /// and then `Item::Again`.
    pub alternatives: Slice,
    /// The terminals that it may begin with.
    pub first: TerminalSet,
    /// Whether it may match nothing, look-ahead aside.
    pub nullable: bool,
    /// Whether it is a repetition that needs no turn.
    pub optional: bool,
    /// Whether a call may go on the stack. Every cycle of calls has such a unit.
    pub stacks: bool,
}

/// A step of an alternative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// Begins a node. Only ever first in an alternative.
    Open(Tag),
    /// In place of `Open` and of a call of this corner at the start of an alternative: begins a
    /// node around the corner's, which has just ended, and gives that one the label.
    Wrap(Tag, NameId, Corner),
    /// All of an alternative that several corners have: it is read once, as this corner.
    Pass(Corner),
    /// Takes a terminal, and perhaps makes a leaf of it.
    Take(TerminalSet, Option<Tag>),
    /// Looks at the next terminal.
    Guard(TerminalSet),
    /// Matches a unit, and labels its node.
    Call(UnitId, NameId, Recursion),
    /// Ends an alternative.
    End {
        /// Whether the alternative began a node.
        closes: bool,
        /// The alternatives that it repeats before it adds a tail.
        extends: Slice,
        /// What it is an alternative of.
        corner: Corner,
        /// The unit's part of `Walks::alternatives` that wraps. Those of one operand are together,
        /// and after all that can end that operand without taking more text.
        wrappers: Slice,
    },
    /// Ends a turn, after which this one may follow.
    Again(Option<ItemId>),
}

impl Item {
    /// The corner that must just have ended for an alternative to begin with this item.
    pub fn operand(self) -> Option<Corner> {
        match self {
            Self::Wrap(_, _, operand) | Self::Pass(operand) => Some(operand),
            _ => None,
        }
    }
}

/// What a call has to do with right recursion, which runs as a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recursion {
    /// Nothing.
    No,
    /// It enters a cycle of calls that each end their alternative.
    Entry,
    /// It is one of that cycle.
    Tail,
}
