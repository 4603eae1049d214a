//! Runs of actions, kept from when an input first needs them.
//!
//! Given the symbol on top of the stack, the state under it and the next terminal, the tables decide
//! all actions up to the next shift, or to a reduction that reaches deeper. A *transition* is what
//! those actions come to. A chain of rules that each hand on the next, and the empty options and
//! lists between them, then cost one look-up.

use super::actions::Run;
use super::cache::{Cache, Entry, Known, SLOT_BITS, VACANT, scatter};
use super::stack::Symbol;
use crate::engines::lr::{Action, ProductionId, StateId, Tables};
use crate::plan::{KindId, NameId, Tag, TokenKind};
use crate::system::appender::Count;
use alloc::vec::Vec;

/// The most transitions that are kept. They then take 4 MB.
const MAX_TRANSITIONS: usize = (1 << 15) - (1 << 10);
/// The room of a transition for wraps and empty symbols together.
pub(super) const OPERANDS: usize = 7;

/// As a terminal: the next token has not been lexed, so only default reductions are made.
pub(super) const UNREAD: TokenKind = TokenKind(u16::MAX);
/// As a terminal: the key is that of a [`Choice`].
const CHOSEN: TokenKind = TokenKind(u16::MAX - 1);

crate::index_types! {
    /// A transition that ends in a conflict.
    pub(crate) struct ConflictId(u32);
}

/// How the symbol on top has come to be.
#[derive(Clone, Copy)]
pub(super) enum Arrival {
    /// It is a token that leads to this state.
    Shifted(StateId),
    /// It is the symbols of this production, joined.
    Reduced(ProductionId),
    /// It leads to this state, and all its records have been made.
    Settled(StateId),
    /// As `Settled`, and it is a list whose last turn has yet to be noted.
    Turned(StateId),
}

/// What a transition depends on: the top symbol's [`Arrival`], the terminal and the state under that
/// symbol, from the highest bit down.
///
/// The first two also add to the bits of the last, which choose the slot. All of it is then rotated
/// by [`Self::SCALE`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key(pub u64);

const _: () = assert!(Tables::ID_BITS <= SLOT_BITS, "a state fits the low bits of a key");

impl Key {
    /// The sum of three numbers needs two more bits than each.
    const TERMINAL: u32 = SLOT_BITS + 2;
    const ARRIVAL: u32 = Self::TERMINAL + u16::BITS;
    /// The slots between two terminals, for one symbol on one state.
    const STRIDE: u64 = 61;
    /// Makes the number of a slot its offset.
    const SCALE: u32 = size_of::<Transition>().ilog2();

    /// A key that has yet to get its state and its terminal.
    #[inline]
    fn new(arrival: Arrival) -> Self {
        let bits = match arrival {
            Arrival::Shifted(state) => state.0 << 2,
            Arrival::Reduced(production) => production.0 << 2 | 1,
            Arrival::Settled(state) => state.0 << 2 | 2,
            Arrival::Turned(state) => state.0 << 2 | 3,
        };
        Self((u64::from(bits) << Self::ARRIVAL | scatter(bits)).rotate_left(Self::SCALE))
    }

    /// [`Self::new`] for a symbol that leads to `state`, and all of whose records have been made.
    #[inline]
    pub fn settled(state: StateId) -> Self {
        Self::new(Arrival::Settled(state))
    }

    #[inline(always)]
    pub fn on(self, below: StateId) -> Self {
        Self(self.0 + (u64::from(below.0) << Self::SCALE))
    }

    #[inline(always)]
    pub fn before(self, terminal: TokenKind) -> Self {
        Self(self.0 + u64::from(terminal.0) * ((1 << Self::TERMINAL | Self::STRIDE) << Self::SCALE))
    }

    /// The key of the transition that goes on with `choice` from `conflict`.
    #[inline(always)]
    pub fn choice(conflict: ConflictId, choice: Choice) -> Self {
        choice.0.on(StateId(conflict.0))
    }

    fn as_choice(self) -> Option<(ConflictId, Action)> {
        let (conflict, arrival, terminal) = self.parts();
        let action = match arrival {
            Arrival::Shifted(state) => Action::Shift(state),
            Arrival::Reduced(production) => Action::Reduce(production),
            _ => Action::Accept,
        };
        (terminal == CHOSEN).then_some((ConflictId(conflict.0), action))
    }

    fn parts(self) -> (StateId, Arrival, TokenKind) {
        let plain = self.0.rotate_right(Self::SCALE);
        let bits = (plain >> Self::ARRIVAL) as u32;
        let id = (bits >> 2) % (1 << Tables::ID_BITS);
        let arrival = match bits & 3 {
            0 => Arrival::Shifted(StateId(id)),
            1 => Arrival::Reduced(ProductionId(id)),
            2 => Arrival::Settled(StateId(id)),
            _ => Arrival::Turned(StateId(id)),
        };
        let terminal = TokenKind((plain >> Self::TERMINAL) as u16);
        let state = (self.0 - Self::new(arrival).before(terminal).0) >> Self::SCALE;
        (StateId(state as u32), arrival, terminal)
    }
}

/// One of the actions of a conflict, as a part of a key.
#[derive(Clone, Copy)]
pub(crate) struct Choice(Key);

impl From<Action> for Choice {
    fn from(action: Action) -> Self {
        let arrival = match action {
            Action::Shift(state) => Arrival::Shifted(state),
            Action::Reduce(production) => Arrival::Reduced(production),
            _ => Arrival::Settled(StateId(0)),
        };
        Self(Key::new(arrival).before(CHOSEN))
    }
}

/// What to do with the symbol on top: the prelude, the wraps, the empty symbols, and then the exit.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Transition {
    key: Key,
    /// The next key, but for its terminal and, unless the exit tells that, its state.
    pub next: Key,
    pub exit: Exit,
    /// The wraps from the front, and from the back the empty symbols or, for a pop, the labels.
    operands: [u32; OPERANDS],
    /// The flags of the [`Prelude`], and in the lowest bits the number of wraps.
    before_exit: u8,
    empties: u8,
    /// The state of the prelude's turn, and its label.
    turn: StateId,
    label: NameId,
}

const _: () = assert!(size_of::<Transition>() == 64, "a transition is one line of memory");

/// What few transitions begin with.
#[derive(Default)]
pub(super) struct Prelude {
    /// If the symbol is a list that has just got a turn, its state.
    pub turn: Option<StateId>,
    /// Whether to align the symbol's empty nodes, and a label for its last node or `NameId::NONE`.
    pub mend: Option<NameId>,
}

impl Transition {
    /// Flags in `before_exit`: the prelude has a turn, and it mends.
    const TURNS: u8 = 1 << 7;
    const MENDS: u8 = 1 << 6;

    /// Whether it has neither a prelude nor wraps.
    #[inline(always)]
    pub fn is_just_exit(&self) -> bool {
        self.before_exit == 0
    }

    #[inline(always)]
    pub fn has_prelude(&self) -> bool {
        usize::from(self.before_exit) > OPERANDS
    }

    #[inline(always)]
    pub fn prelude(&self) -> Prelude {
        Prelude {
            turn: (self.before_exit & Self::TURNS != 0).then_some(self.turn),
            mend: (self.before_exit & Self::MENDS != 0).then_some(self.label),
        }
    }

    /// How many nodes the symbol is wrapped in.
    #[inline(always)]
    pub fn wraps(&self) -> usize {
        usize::from(self.before_exit) & OPERANDS
    }

    /// One of the nodes that the symbol is wrapped in, counted from the innermost.
    #[inline(always)]
    pub fn wrap(&self, index: usize) -> Tag {
        let bits = self.operands[index];
        Tag::new(KindId(bits as u16), NameId((bits >> u16::BITS) as u16))
    }

    #[inline(always)]
    pub fn has_empties(&self) -> bool {
        self.empties > 0
    }

    #[inline(always)]
    pub fn empty_count(&self) -> usize {
        usize::from(self.empties) & OPERANDS
    }

    /// The state under one of the empty symbols that are pushed on it, counted from the lowest.
    #[inline(always)]
    pub fn empty(&self, index: usize) -> StateId {
        StateId(self.operands[OPERANDS - 1 - index])
    }

    #[inline(always)]
    pub fn empties(&self) -> impl Iterator<Item = StateId> {
        (0..self.empty_count()).map(|index| self.empty(index))
    }

    /// For a pop: the labels of the symbols under the top one.
    #[inline(always)]
    pub fn labels(&self) -> impl Iterator<Item = Label> {
        (0..self.empty_count()).map(|index| Label::from_bits(self.operands[OPERANDS - 1 - index]))
    }
}

/// A label for the last node of a symbol that is about to be popped.
#[derive(Clone, Copy)]
pub(super) struct Label {
    /// How many symbols are above the labelled one.
    pub above: u16,
    pub name: NameId,
}

impl Label {
    fn bits(self) -> u32 {
        u32::from(self.above) | u32::from(self.name.0) << u16::BITS
    }

    #[inline(always)]
    fn from_bits(bits: u32) -> Self {
        Self { above: bits as u16, name: NameId((bits >> u16::BITS) as u16) }
    }
}

impl Entry for Transition {
    const NONE: Self = Self {
        key: Key(VACANT),
        next: Key(0),
        exit: Exit::Stay,
        operands: [0; OPERANDS],
        before_exit: 0,
        empties: 0,
        turn: StateId(0),
        label: NameId::NONE,
    };

    #[inline(always)]
    fn key(&self) -> u64 {
        self.key.0
    }
}

/// An `Option<Tag>` in the room of a `Tag`. No grammar has the tag of a placeholder.
#[derive(Clone, Copy)]
pub(super) struct MaybeTag(Tag);

impl MaybeTag {
    pub fn new(tag: Option<Tag>) -> Self {
        Self(tag.unwrap_or(Tag::PLACEHOLDER))
    }

    #[inline(always)]
    pub fn is_some(self) -> bool {
        self.0.kind != Tag::PLACEHOLDER.kind
    }

    /// The tag, if it [`is_some`](Self::is_some).
    #[inline(always)]
    pub fn tag(self) -> Tag {
        self.0
    }
}

/// The last action of a transition.
///
/// The innermost loop takes the first three, which the compiler tests from the last up. So the commonest is third.
#[derive(Clone, Copy)]
pub(super) enum Exit {
    /// Join the token with the symbol and so many under it, which ends a production or a turn.
    Absorb(Count<Symbol>, MaybeTag),
    /// Join the symbol with so many under it.
    Pop(Count<Symbol>),
    /// Push the token on this state.
    Shift(StateId, MaybeTag),
    /// As `Pop`, with the transition's labels and, for a turn of a list, its node.
    PopAndMend(Count<Symbol>, MaybeTag),
    /// Push an empty symbol on this state.
    Begin(StateId),
    /// Ask which action to take in this state. The transition has no wraps, and its empty symbols
    /// are not pushed: all that is left to the transition of the choice.
    Conflict(StateId, ConflictId),
    /// Go on with the next transition, as this one is full.
    Stay,
    /// Reduce a production in this state, with its edits.
    Reduce(ProductionId, StateId),
    /// Close the groups of this state.
    Groups(StateId),
    /// Lex the next token for this state.
    Read(StateId),
    Accept,
    /// This state has no action for the token.
    Stuck(StateId),
}

/// The transitions that have been needed so far.
#[derive(Default)]
pub(super) struct Transitions {
    known: Cache<Transition>,
    /// By `ConflictId`.
    conflicts: Vec<Key>,
}

impl Transitions {
    /// The transitions that have been added, by the bits of their keys.
    #[inline(always)]
    pub fn known(&self) -> Known<'_, Transition> {
        self.known.known()
    }

    /// Whether they should be forgotten before `key` is added.
    pub fn is_full(&self, key: Key) -> bool {
        self.known.len() >= MAX_TRANSITIONS && key.as_choice().is_none()
    }

    /// Works out the transition of `key`.
    pub fn add(&mut self, tables: &Tables, key: Key) {
        let (mut root, mut choices) = (key, Vec::new());
        while let Some((conflict, action)) = root.as_choice() {
            choices.push(action);
            root = self.conflicts[conflict.index()];
        }
        let (below, arrival, terminal) = root.parts();
        let mut run = Run::new(tables, below, terminal, choices);
        let (exit, arrival) = run.run(arrival, ConflictId::new(self.conflicts.len()));
        let Run { mut prelude, mut wraps, empties, labels, .. } = run;
        // A turn has ended before the conflict that a choice goes on from.
        prelude.turn.take_if(|_| key != root);
        let mut next = Key::new(arrival);
        match exit {
            Exit::Shift(state, _) | Exit::Begin(state) => next = next.on(state),
            Exit::Stay => next = next.on(below),
            Exit::Conflict(..) => {
                self.conflicts.push(key);
                (prelude.mend, wraps) = (None, Vec::new());
            }
            _ => {}
        }
        let mut operands = [0; OPERANDS];
        for (operand, tag) in operands.iter_mut().zip(&wraps) {
            *operand = u32::from(tag.kind.0) | u32::from(tag.label.0) << u16::BITS;
        }
        let last =
            empties.iter().map(|state| state.0).chain(labels.iter().map(|label| label.bits()));
        operands.iter_mut().rev().zip(last).for_each(|(operand, bits)| *operand = bits);
        self.known.insert(Transition {
            key,
            next,
            exit,
            operands,
            before_exit: wraps.len() as u8
                | prelude.turn.map_or(0, |_| Transition::TURNS)
                | prelude.mend.map_or(0, |_| Transition::MENDS),
            empties: (empties.len() + labels.len()) as u8,
            turn: prelude.turn.unwrap_or(StateId(0)),
            label: prelude.mend.unwrap_or(NameId::NONE),
        });
    }
}
