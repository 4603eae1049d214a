//! The parse tables of `lr` and `glr`.
//!
//! A *terminal* is a [`TokenKind`]. Without a lexer it is a class of characters, numbered in the
//! same way: see [`Tables::classify`].

use super::{Engine, KindId, NameId, Plan, RuleId, Table, Tag, TokenKind};
use core::ops::Range;

crate::index_types! {
    /// A state of the automaton.
    pub struct StateId(u32);
    /// An index into `Tables::nonterminals`.
    pub struct NonterminalId(u32);
    /// An index into `Tables::productions`.
    pub struct ProductionId(u32);
}

/// The parse tables.
#[derive(Clone, Debug)]
pub struct Tables {
    /// Whether any cell is a [`Action::Conflict`]. If none is, the `lr` driver serves `glr` too.
    pub has_conflicts: bool,
    /// How many terminals there are.
    pub terminals: u32,
    /// Without a lexer, the terminal of each ASCII character. Else empty.
    pub ascii: Table<TokenKind>,
    /// Without a lexer, the terminal of the characters from each of these up to the next.
    pub ranges: Table<(char, TokenKind)>,
    /// The rules that a parse may start from, the root first.
    pub starts: Table<(RuleId, StateId)>,
    /// By `StateId`.
    pub states: Table<State>,
    /// The rows of actions and gotos, laid over each other. See [`Action::pack`].
    pub cells: Table<u32>,
    /// For each cell, the terminal whose action it is, or `u16::MAX`.
    pub columns: Table<u16>,
    /// Sets of terminals, one bit each.
    pub lookaheads: Table<u32>,
    /// For each conflict, the number of its actions and then each of them, packed.
    pub conflicts: Table<u32>,
    /// What `State::leaves` points into.
    pub leaves: Table<KindId>,
    /// For errors, in order: the strings that a shift into each state goes on with.
    pub strings: Table<crate::plan::StringRest>,
    /// By `NonterminalId`.
    pub nonterminals: Table<Nonterminal>,
    /// By `ProductionId`. Those of one nonterminal are together, in written order.
    pub productions: Table<Production>,
    /// What `Production::steps` points into.
    pub steps: Table<Step>,
    /// What `Production::extends` points into.
    pub extended: Table<ProductionId>,
    /// What `glr` needs besides.
    pub glr: super::glr::Extras,
    /// What `State::groups` points into.
    pub groups: Table<(u32, Tag)>,
    /// What `Production::edits` points into.
    pub edits: Table<Edit>,
}

/// A range of one of the flat tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Slice(pub u32, pub u32);

impl Slice {
    /// The positions, for slicing.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

/// A state of the automaton.
#[derive(Clone, Copy, Debug)]
pub struct State {
    /// Where its row of actions begins in `cells`.
    pub actions: u32,
    /// Where its row of gotos begins in `cells`.
    pub gotos: u32,
    /// Its commonest reduction, packed, which its row leaves out.
    pub reduction: u32,
    /// Where the terminals of that reduction begin in `lookaheads`.
    pub lookahead: u32,
    /// How expected sets list the token whose shift leads here.
    pub leaves: Slice,
    /// Whether it counts as a level of nesting while it is on the stack.
    pub nests: bool,
    /// For the fast path, the leaf of the token whose shift leads here.
    pub leaf: Option<Tag>,
    /// For the fast path, the groups that end here: how many symbols each covers, and its tag.
    pub groups: Slice,
    /// For the fast path, what follows on reaching it.
    pub then: Then,
}

/// What the fast path does on reaching a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Then {
    /// It pushes the state and looks at the next terminal.
    Look,
    /// It reduces at once, as nothing else can follow.
    Reduce(ProductionId),
    /// Nothing: the token was one more turn of a list, whose reduction leads back to where it was.
    Return,
}

/// What a reduction on the fast path must do because the states on its way could not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edit {
    /// Give the leaf of the symbol at this position its tag.
    Tag(u32, Tag),
    /// Label the node of the symbol at this position, which so many groups have closed over.
    Label(u32, u32, NameId),
    /// Go by the production's steps: it has leaves to drop, or groups to insert.
    Reshape,
}

/// What to do in a state, given the next terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Action {
    /// The terminal cannot come next. States are merged, so reductions may precede this.
    Error,
    /// Take the terminal, and push a state.
    Shift(StateId),
    /// Pop a production's symbols, and push the goto of its nonterminal.
    Reduce(ProductionId),
    /// The symbol on the stack is the whole input.
    Accept,
    /// Put this state in the place of the top one, and look again.
    ///
    /// A state where look-ahead stands before a nonterminal has only such actions, and no gotos.
    /// The state that it becomes holds the readings that the terminal allows, and has none.
    Become(StateId),
    /// Several actions, which [`Tables::conflict`] lists.
    Conflict(u32),
}

impl Action {
    /// The action as a cell.
    #[inline]
    pub const fn pack(self) -> u32 {
        match self {
            Self::Error => 0,
            Self::Shift(state) => state.0 << 3 | 1,
            Self::Reduce(production) => production.0 << 3 | 2,
            Self::Accept => 3,
            Self::Become(state) => state.0 << 3 | 4,
            Self::Conflict(index) => index << 3 | 5,
        }
    }

    /// The action in a cell.
    #[inline]
    pub const fn unpack(cell: u32) -> Self {
        match cell & 7 {
            1 => Self::Shift(StateId(cell >> 3)),
            2 => Self::Reduce(ProductionId(cell >> 3)),
            3 => Self::Accept,
            4 => Self::Become(StateId(cell >> 3)),
            5 => Self::Conflict(cell >> 3),
            _ => Self::Error,
        }
    }
}

/// A rule, or a part of one. Productions that derive no text are left out.
#[derive(Clone, Copy, Debug)]
pub struct Nonterminal {
    /// What it stands for.
    pub role: Role,
    /// Its productions.
    pub productions: Slice,
}

/// What a nonterminal stands for in the grammar as written.
///
/// Where the tables have conflicts, each symbol of a production is one element as written, or a
/// piece of one whose length is fixed. Only a last element may be spread over several symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// A rule. One with levels has a nonterminal for each set of operators that some place allows,
    /// so that every derivation obeys the levels.
    Rule(RuleId),
    /// Without a lexer, the body of a token.
    Token,
    /// A group, with a production for each alternative.
    Group,
    /// `x?`: the turn, which should take text, then the empty production.
    Optional,
    /// The turns of `x{n,m}` past `n`: one symbol for a turn, which should take text, and then the
    /// later turns; then the empty production.
    Counted,
    /// `x*` or `x+`: the empty production or a first turn, then the list itself and a further turn,
    /// which should take text.
    List,
    /// The shared end of alternatives that were written out. Tables with conflicts have none.
    Tail,
}

/// One alternative of a nonterminal.
#[derive(Clone, Copy, Debug)]
pub struct Production {
    /// The nonterminal that it makes.
    pub nonterminal: NonterminalId,
    /// How many symbols it pops.
    pub length: u32,
    /// Whether it adds a turn to a list: it begins with its own nonterminal, and goes on.
    pub repeats: bool,
    /// The node that it makes of all that its steps add.
    pub node: Option<Tag>,
    /// Its symbols, and what they add to the tree.
    pub steps: Slice,
    /// The productions of its nonterminal that it repeats, as written, before it adds a tail.
    pub extends: Slice,
    /// For the fast path, what its reduction must put right.
    pub edits: Slice,
}

/// A piece of a production.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// A terminal that is not captured.
    Skip,
    /// A terminal that makes a leaf.
    Leaf(Tag),
    /// A nonterminal, and the label of its node.
    Call(NonterminalId, NameId),
    /// The start of a group's node. It is not a symbol. Tables with conflicts have none.
    Open,
    /// The end of that node.
    Close(Tag),
}

impl Tables {
    /// The id of every state and production fits in so many bits.
    pub const ID_BITS: u32 = 22;

    /// The tables of a plan for `lr` or `glr`.
    ///
    /// # Panics
    /// If the plan is for `peg`.
    #[inline(always)]
    pub fn of(plan: &Plan) -> &Self {
        match &plan.engine {
            Engine::Lr(tables) => tables,
            Engine::Peg(_) => unreachable!("only `lr` and `glr` have tables"),
        }
    }

    /// The state that a parse of `rule` starts in, if the tables have one.
    #[inline]
    pub fn start(&self, rule: RuleId) -> Option<StateId> {
        self.starts.iter().find(|start| start.0 == rule).map(|start| start.1)
    }

    /// What to do in `state` when `terminal` is next.
    #[inline(always)]
    pub fn action(&self, state: StateId, terminal: TokenKind) -> Action {
        let state = &self.states[state.index()];
        let cell = state.actions as usize + terminal.index();
        if self.columns.get(cell) == Some(&terminal.0) {
            return Action::unpack(self.cells[cell]);
        }
        Action::unpack(if self.is_in(state.lookahead, terminal) { state.reduction } else { 0 })
    }

    /// Whether `terminal` is in the set that begins at `set` in `lookaheads`.
    #[inline(always)]
    fn is_in(&self, set: u32, terminal: TokenKind) -> bool {
        self.lookaheads[set as usize + terminal.index() / 32] >> (terminal.0 % 32) & 1 == 1
    }

    /// Whether the fast path goes on through conflicts, with `glr`'s forecast.
    pub fn are_forecast(&self) -> bool {
        self.has_conflicts && self.ranges.is_empty() && self.glr.cyclic.is_empty()
    }

    /// The shift, accept and reductions of a conflict, in that order.
    #[inline]
    pub fn conflict(&self, index: u32) -> impl Iterator<Item = Action> {
        let actions = &self.conflicts[index as usize..];
        actions[1..=actions[0] as usize].iter().map(|&cell| Action::unpack(cell))
    }

    /// The state to push on `state` after a reduction to `nonterminal` that began there.
    #[inline]
    pub fn goto(&self, state: StateId, nonterminal: NonterminalId) -> StateId {
        StateId(self.cells[self.states[state.index()].gotos as usize + nonterminal.index()])
    }

    /// How expected sets list the token whose shift leads to `state`. Empty without a lexer.
    pub fn leaves(&self, state: StateId) -> &[KindId] {
        &self.leaves[self.states[state.index()].leaves.range()]
    }

    /// The production with this id.
    #[inline]
    pub fn production(&self, production: ProductionId) -> &Production {
        &self.productions[production.index()]
    }

    /// Without a lexer, the terminal of a character.
    #[inline]
    pub fn classify(&self, character: char) -> TokenKind {
        self.ascii.get(character as usize).copied().unwrap_or_else(|| {
            self.ranges[self.ranges.partition_point(|range| range.0 <= character) - 1].1
        })
    }
}
