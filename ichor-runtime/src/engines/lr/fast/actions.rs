//! Follows the actions of the tables, to work out what one transition does.

use super::transitions::{Arrival, ConflictId, Exit, Label, MaybeTag, OPERANDS, Prelude, UNREAD};
use crate::engines::lr::{Action, Edit, Production, ProductionId, StateId, Tables, Then};
use crate::plan::{NameId, Tag, TokenKind};
use crate::system::appender::Count;
use alloc::vec::Vec;

/// The most reductions in one transition. Tables may loop on a wrong terminal.
const MAX_REDUCTIONS: usize = 96;
/// The most wraps with which a transition goes on.
const MAX_WRAPS: usize = 5;

/// The tables at work on the top of a stack: one symbol, and empty ones above it.
pub(super) struct Run<'a> {
    tables: &'a Tables,
    below: StateId,
    terminal: TokenKind,
    /// The actions to take at the next conflicts, the first last.
    choices: Vec<Action>,
    /// The state on top.
    state: StateId,
    pub prelude: Prelude,
    pub wraps: Vec<Tag>,
    pub empties: Vec<StateId>,
    /// The labels for symbols that the exit pops. A transition with labels has no empty symbols.
    pub labels: Vec<Label>,
}

impl<'a> Run<'a> {
    pub fn new(
        tables: &'a Tables,
        below: StateId,
        terminal: TokenKind,
        choices: Vec<Action>,
    ) -> Self {
        let (prelude, wraps, empties, labels) = Default::default();
        Self { tables, below, terminal, choices, state: below, prelude, wraps, empties, labels }
    }

    /// Acts up to an exit. If that is a conflict, it gets the id `conflict`.
    pub fn run(&mut self, arrival: Arrival, conflict: ConflictId) -> (Exit, Arrival) {
        let (has_turned, is_new);
        (self.state, has_turned, is_new) = match arrival {
            Arrival::Shifted(state) => (state, false, true),
            Arrival::Reduced(id) => {
                let production = self.tables.production(id);
                self.wrap(production.node.filter(|_| !production.repeats));
                (self.tables.goto(self.below, production.nonterminal), production.repeats, true)
            }
            Arrival::Settled(state) => (state, false, false),
            Arrival::Turned(state) => (state, true, false),
        };
        if is_new && self.has_groups() {
            let arrival = if has_turned { Arrival::Turned } else { Arrival::Settled };
            return (Exit::Groups(self.state), arrival(self.state));
        }
        self.prelude.turn = has_turned.then_some(self.state);
        let mut reductions = 0;
        loop {
            let state = self.state;
            let exit = match self.action() {
                None => Exit::Read(state),
                Some(Action::Shift(target)) => return self.shift(target),
                Some(Action::Reduce(id)) => {
                    reductions += 1;
                    match self.reduce(id, reductions <= MAX_REDUCTIONS) {
                        Some(exit) => return (exit, Arrival::Reduced(id)),
                        None if self.has_groups() => Exit::Groups(self.state),
                        None if self.wraps.len() > MAX_WRAPS => Exit::Stay,
                        None => continue,
                    }
                }
                Some(Action::Become(other)) => {
                    self.state = other;
                    continue;
                }
                Some(Action::Accept) => Exit::Accept,
                Some(Action::Error) => Exit::Stuck(state),
                Some(Action::Conflict(_)) => Exit::Conflict(state, conflict),
            };
            return (exit, Arrival::Settled(self.state));
        }
    }

    fn has_groups(&self) -> bool {
        !self.tables.states[self.state.index()].groups.range().is_empty()
    }

    /// The next action, unless that depends on a token which has not been lexed.
    fn action(&mut self) -> Option<Action> {
        if let Then::Reduce(production) = self.tables.states[self.state.index()].then {
            return Some(Action::Reduce(production));
        }
        let terminal = Some(self.terminal).filter(|&terminal| terminal != UNREAD)?;
        Some(match self.tables.action(self.state, terminal) {
            conflict @ Action::Conflict(_) => self.choices.pop().unwrap_or(conflict),
            action => action,
        })
    }

    fn shift(&mut self, target: StateId) -> (Exit, Arrival) {
        let reached = &self.tables.states[target.index()];
        let leaf = MaybeTag::new(reached.leaf);
        match reached.then {
            Then::Return if self.empties.is_empty() => {
                // A run of characters is not worth segments.
                let has_lexer = self.tables.ranges.is_empty();
                let arrival = if has_lexer { Arrival::Turned } else { Arrival::Settled };
                return (Exit::Absorb(Count::new(0), leaf), arrival(self.state));
            }
            Then::Reduce(id) => {
                let production = self.tables.production(id);
                if production.edits.range().is_empty()
                    && own_node(production).is_none()
                    && let Some(count) =
                        production.length.checked_sub(self.empties.len() as u32 + 2)
                {
                    return (Exit::Absorb(Count::new(count), leaf), Arrival::Reduced(id));
                }
            }
            _ => {}
        }
        (Exit::Shift(self.state, leaf), Arrival::Shifted(target))
    }

    /// Makes a reduction if it `may_join` the transition and can, and else gives the exit for it.
    fn reduce(&mut self, id: ProductionId, may_join: bool) -> Option<Exit> {
        let production = self.tables.production(id);
        let (length, empties) = (production.length as usize, self.empties.len());
        let edits = &self.tables.edits[production.edits.range()];
        let alone = Some(Exit::Reduce(id, self.state));
        let below = if length <= empties {
            let has_room = self.wraps.len() + empties - length < OPERANDS;
            if !(may_join && has_room) || production.node.is_some() || !edits.is_empty() {
                return if length == 0 && edits.is_empty() {
                    Some(Exit::Begin(self.state))
                } else {
                    alone
                };
            }
            self.empties.push(self.state);
            self.empties.truncate(self.empties.len() - length);
            self.empties[self.empties.len() - 1]
        } else {
            // The place of the symbol with text in the production.
            let position = (length - empties - 1) as u32;
            let is_label =
                |edit: &Edit| matches!(*edit, Edit::Label(symbol, 0, _) if symbol <= position);
            if !may_join
                || own_node(production).is_some_and(|tag| tag.kind == Tag::TRANSPARENT.kind)
                || !edits.iter().all(is_label)
                || self.wraps.len() + edits.len() > OPERANDS
                || position > u32::from(u16::MAX)
            {
                return alone;
            }
            self.empties.clear();
            for &edit in edits {
                match edit {
                    Edit::Label(symbol, _, label) if symbol == position => self.label(label),
                    Edit::Label(symbol, _, name) => {
                        self.labels.push(Label { above: (position - symbol) as u16, name })
                    }
                    _ => {}
                }
            }
            if position > 0 {
                return Some(match own_node(production) {
                    None if self.labels.is_empty() => Exit::Pop(Count::new(position)),
                    node => Exit::PopAndMend(Count::new(position), MaybeTag::new(node)),
                });
            }
            self.wrap(production.node);
            self.below
        };
        self.state = self.tables.goto(below, production.nonterminal);
        None
    }

    fn wrap(&mut self, node: Option<Tag>) {
        match node {
            Some(tag) if tag.kind == Tag::TRANSPARENT.kind => self.label(tag.label),
            _ => self.wraps.extend(node),
        }
    }

    /// Labels the last node of the symbol with text, unless `label` is `NameId::NONE`.
    fn label(&mut self, label: NameId) {
        let own = match self.wraps.last_mut() {
            Some(tag) => &mut tag.label,
            None => self.prelude.mend.get_or_insert(NameId::NONE),
        };
        if label != NameId::NONE {
            *own = label;
        }
    }
}

/// The node that is made as the symbols of `production` are joined. A list's node must be there
/// when its turn ends. Any other is left to the next transition, as the first of its wraps.
pub(super) fn own_node(production: &Production) -> Option<Tag> {
    production.node.filter(|_| production.repeats)
}
