//! What `glr` needs besides the tables of `lr`.

use super::lr::{NonterminalId, StateId, Tables, Then};
use super::walks::Walks;
use super::{RuleId, Table, TokenKind};

/// What `glr` needs besides the tables. Tables without conflicts have at most `endings`.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// By `NonterminalId`, in tables that are forecast: the states that it may lead to, or none if those are many.
    pub targets: Table<Table<StateId>>,
    /// In tables that are forecast and have a non-greedy loop, sorted: each state whose symbol can
    /// become a part of only one item, turns of its own aside. With that item's nonterminal, and
    /// how many of its symbols are on the stack.
    pub parents: Table<(StateId, NonterminalId, u32)>,
    /// The rules that may derive themselves over the same text, sorted.
    pub cyclic: Table<RuleId>,
    /// By `ProductionId`, if the pick is ANTLR's. Else empty.
    pub preferences: Table<Preference>,
    /// [`Ending::pack`] for each state that does not reduce at once, in order. Tables that run in
    /// lockstep have none.
    pub endings: Table<u32>,
    /// Whether to take no short cut: to build the whole forest, and only then pick from it.
    pub plain: bool,
    /// The grammar for the lockstep parser, if there is no lexer.
    pub walks: Option<Walks>,
}

/// The shortest way to finish an item of a state's kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ending {
    /// What it is then reduced to. `None` if the input is then accepted.
    pub nonterminal: Option<NonterminalId>,
    /// How many of its symbols are on the stack.
    pub popped: u32,
    /// How many terminals it lacks.
    pub length: u32,
    /// The first of those, if there are any.
    pub first: TokenKind,
}

impl Ending {
    /// The most that `popped` and `length` may be.
    pub const MAX: u32 = u8::MAX as u32;

    /// The ending of `state` as numbers, which generated code is quick to compile.
    pub fn pack(self, state: StateId) -> [u32; 3] {
        let nonterminal = self.nonterminal.map_or(0, |id| id.0 + 1);
        [state.0, nonterminal, self.popped << 24 | self.length << 16 | u32::from(self.first.0)]
    }
}

impl Tables {
    /// The endings of `state`.
    pub(crate) fn endings(&self, state: StateId) -> impl Iterator<Item = Ending> {
        let all = self.glr.endings.as_chunks::<3>().0;
        let own = all[all.partition_point(|it| it[0] < state.0)..]
            .iter()
            .take_while(move |it| it[0] == state.0);
        let listed = own.map(|&[_, nonterminal, rest]| Ending {
            nonterminal: nonterminal.checked_sub(1).map(NonterminalId),
            popped: rest >> 24,
            length: rest >> 16 & Ending::MAX,
            first: TokenKind(rest as u16),
        });
        let reduced = match self.states[state.index()].then {
            Then::Reduce(id) => Some(self.production(id)),
            _ => None,
        };
        listed.chain(reduced.map(|production| Ending {
            nonterminal: Some(production.nonterminal),
            popped: production.length,
            length: 0,
            first: TokenKind::END,
        }))
    }
}

/// What ANTLR's rule needs to know of a production.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Preference {
    /// The lower wins. Productions of one alternative have one rank in all variants of a rule.
    pub rank: u32,
    /// Whether it adds a turn to a spine.
    pub turn: Turn,
}

/// Whether a production's first symbol is a shorter match of its own list or rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// It is not.
    No,
    /// It is, and one more turn is preferred to none.
    Greedy,
    /// It is, and stopping is preferred.
    NonGreedy,
}
