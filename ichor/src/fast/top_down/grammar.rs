//! The grammar as the top-down analysis reads it: plain alternatives, with repetitions as right
//! recursion, and what each unit may begin with and be followed by.

use crate::tables::lr::grammar::{self as nested, Part, PartKind};
use ichor_runtime::internal::fast::Tag;
use ichor_runtime::internal::lr::{NonterminalId, Role};
use ichor_runtime::internal::plan::{NameId, TokenKind};
use ichor_toolkit::{Fixpoint, Graph};
use indexmap::IndexSet;
use std::collections::HashMap;

/// A grammar with more symbols than this is left to the engine.
const MAX_SYMBOLS: usize = 20_000;

ichor_runtime::index_types! {
    /// An index into `Grammar::units`.
    pub(super) struct UnitId(u32);
    /// The place before a symbol: an index into `Grammar::symbols`.
    pub(super) struct Point(u32);
}

impl Point {
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// Classes of characters, and the end of the input.
pub(super) use crate::front::model::Terminals;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Symbol {
    /// Takes one character, and perhaps makes a leaf of it.
    Take(Terminals, Option<Tag>),
    /// Matches a unit, and labels its node.
    Call(UnitId, NameId),
    /// Matches a unit as a turn of a repetition, which must take something.
    Turn(UnitId),
    /// Ends an alternative.
    End,
}

impl Symbol {
    pub fn callee(&self) -> Option<UnitId> {
        match *self {
            Self::Call(unit, _) | Self::Turn(unit) => Some(unit),
            _ => None,
        }
    }
}

/// A rule, a group, a repetition or its turn: something whose length the pick makes longest.
///
/// A repetition has two alternatives. The first is a `Turn`, and then perhaps a call of the later
/// turns, which for `x*` is the unit itself. The second is empty.
pub(super) struct Unit {
    pub role: Role,
    pub alternatives: Vec<Alternative>,
    pub first: Terminals,
    pub follow: Terminals,
    pub nullable: bool,
    /// Where a thread may go on after it. A call that ends its alternative is looked through.
    pub returns: IndexSet<Point>,
}

pub(super) struct Alternative {
    pub start: Point,
    pub node: Option<Tag>,
    /// The alternatives that it repeats before it adds a tail.
    pub extends: Vec<u32>,
}

pub(super) struct Grammar {
    pub terminals: usize,
    pub units: Vec<Unit>,
    symbols: Vec<Symbol>,
    /// By `Point`.
    owners: Vec<UnitId>,
    pub root: UnitId,
}

impl Grammar {
    /// All that the root of `nested` reaches, unless that cannot be run from the top down.
    pub fn new(nested: &nested::Grammar) -> Option<Self> {
        let (units, symbols, owners) = Default::default();
        let grammar = Self { terminals: nested.terminals, units, symbols, owners, root: UnitId(0) };
        let mut builder = Builder { nested, grammar, known: HashMap::new(), pending: Vec::new() };
        let root = builder.unit_of(nested.starts[0].1);
        let mut end = Terminals::default();
        end.insert(TokenKind::END.index());
        builder.sequence(vec![Symbol::Call(root, NameId::NONE), Symbol::Take(end, None)]);
        while let Some((id, unit)) = builder.pending.pop() {
            builder.fill(unit, nested.nonterminal(id))?;
        }
        let mut grammar = Self { root, ..builder.grammar };
        grammar.find_first();
        grammar.find_follow();
        (!grammar.is_left_recursive()).then_some(grammar)
    }

    pub fn unit(&self, id: UnitId) -> &Unit {
        &self.units[id.index()]
    }

    pub fn unit_ids(&self) -> impl DoubleEndedIterator<Item = UnitId> + use<> {
        (0..self.units.len()).map(UnitId::new)
    }

    pub fn symbol(&self, point: Point) -> &Symbol {
        &self.symbols[point.index()]
    }

    pub fn owner(&self, point: Point) -> UnitId {
        self.owners[point.index()]
    }

    /// The symbols from `point` to the end of its alternative.
    pub fn rest(&self, point: Point) -> impl Iterator<Item = &Symbol> {
        self.symbols[point.index()..].iter().take_while(|symbol| **symbol != Symbol::End)
    }

    /// Whether `unit` is `x*`, which calls itself only to go round again.
    pub fn is_loop(&self, unit: UnitId) -> bool {
        self.unit(unit).role == Role::List
    }

    /// Which unit calls which, leaving out how a loop goes round.
    pub fn calls(&self) -> impl Iterator<Item = (UnitId, UnitId)> {
        let calls = self.owners.iter().zip(&self.symbols);
        let calls = calls.filter_map(|(&caller, symbol)| Some((caller, symbol.callee()?)));
        calls.filter(|&(caller, callee)| caller != callee || !self.is_loop(caller))
    }

    /// The rules and tokens that can reach themselves. Every cycle of calls has one.
    pub fn recursive_units(&self) -> Vec<UnitId> {
        let cyclic = Graph::from_iter(self.calls()).cyclic_components().into_iter().flatten();
        cyclic.filter(|&id| matches!(self.unit(id).role, Role::Rule(_) | Role::Token)).collect()
    }

    fn is_nullable(&self, symbol: &Symbol) -> bool {
        matches!(*symbol, Symbol::Call(unit, _) if self.unit(unit).nullable)
    }

    /// The symbols from `point` on that may take the next character.
    fn leading(&self, point: Point) -> impl Iterator<Item = &Symbol> {
        let skipped = self.rest(point).take_while(|symbol| self.is_nullable(symbol)).count();
        self.rest(point).take(skipped + 1)
    }

    /// What the symbols from `point` on may begin with, and whether they may all be empty.
    fn first_from(&self, point: Point) -> (Terminals, bool) {
        let mut first = Terminals::default();
        for symbol in self.leading(point) {
            first.union_with(self.first_of(symbol));
        }
        (first, self.rest(point).all(|symbol| self.is_nullable(symbol)))
    }

    /// What a symbol other than `End` may begin with.
    pub fn first_of<'a>(&'a self, symbol: &'a Symbol) -> &'a Terminals {
        match symbol {
            Symbol::Take(terminals, _) => terminals,
            Symbol::Call(unit, _) | Symbol::Turn(unit) => &self.unit(*unit).first,
            Symbol::End => unreachable!("what follows an alternative depends on its caller"),
        }
    }

    fn find_first(&mut self) {
        let mut callers = vec![Vec::new(); self.units.len()];
        self.calls().for_each(|(caller, callee)| callers[callee.index()].push(caller));
        Fixpoint::worklist(self.unit_ids().rev(), |id, due| {
            let (mut first, mut nullable) = (self.unit(id).first.clone(), false);
            for alternative in &self.unit(id).alternatives {
                let (more, is_nullable) = self.first_from(alternative.start);
                first.union_with(&more);
                nullable |= is_nullable;
            }
            let unit = &mut self.units[id.index()];
            if (&first, nullable) != (&unit.first, unit.nullable) {
                (unit.first, unit.nullable) = (first, nullable);
                callers[id.index()].iter().for_each(|&caller| due.push(caller));
            }
        });
    }

    fn find_follow(&mut self) {
        Fixpoint::worklist(self.unit_ids(), |id, due| {
            let Unit { alternatives, follow, returns, .. } = self.unit(id);
            let points = alternatives.iter().flat_map(|alternative| {
                self.rest(alternative.start).zip((alternative.start.0 + 1..).map(Point))
            });
            let calls = points.filter_map(|(symbol, after)| Some((symbol.callee()?, after)));
            let (calls, follow, returns) = (Vec::from_iter(calls), follow.clone(), returns.clone());
            for (callee, after) in calls {
                let (mut next, may_end) = self.first_from(after);
                if may_end {
                    next.union_with(&follow);
                }
                let is_last = *self.symbol(after) == Symbol::End;
                let unit = &mut self.units[callee.index()];
                let before = (unit.follow.count(), unit.returns.len());
                unit.follow.union_with(&next);
                unit.returns.extend(if is_last { returns.clone() } else { [after].into() });
                if before != (unit.follow.count(), unit.returns.len()) {
                    due.push(callee);
                }
            }
        });
    }

    fn is_left_recursive(&self) -> bool {
        let starts = self.units.iter().flat_map(|unit| &unit.alternatives).map(|it| it.start);
        let corners = starts.flat_map(|start| {
            let callees = self.leading(start).filter_map(Symbol::callee);
            callees.map(move |callee| (self.owner(start), callee))
        });
        !Graph::from_iter(corners).cyclic_components().is_empty()
    }
}

struct Builder<'n> {
    nested: &'n nested::Grammar,
    grammar: Grammar,
    known: HashMap<NonterminalId, UnitId>,
    /// The units that have no alternatives yet.
    pending: Vec<(NonterminalId, UnitId)>,
}

impl Builder<'_> {
    fn reserve(&mut self, role: Role) -> UnitId {
        let none = Terminals::default();
        let (first, follow, alternatives, returns) = (none.clone(), none, Vec::new(), [].into());
        self.grammar.units.push(Unit {
            role,
            alternatives,
            first,
            follow,
            nullable: false,
            returns,
        });
        UnitId::new(self.grammar.units.len() - 1)
    }

    fn unit_of(&mut self, id: NonterminalId) -> UnitId {
        self.known.get(&id).copied().unwrap_or_else(|| {
            let unit = self.reserve(self.nested.nonterminal(id).role);
            self.known.insert(id, unit);
            self.pending.push((id, unit));
            unit
        })
    }

    fn add_alternative(&mut self, unit: UnitId, symbols: Vec<Symbol>) -> &mut Alternative {
        let Grammar { units, symbols: all, owners, .. } = &mut self.grammar;
        let start = Point::new(all.len());
        all.extend(symbols.into_iter().chain([Symbol::End]));
        owners.resize(all.len(), unit);
        let alternative = Alternative { start, node: None, extends: Vec::new() };
        units[unit.index()].alternatives.push_mut(alternative)
    }

    /// A new unit of one alternative.
    fn sequence(&mut self, symbols: Vec<Symbol>) -> UnitId {
        let unit = self.reserve(Role::Group);
        self.add_alternative(unit, symbols);
        unit
    }

    fn turn(&mut self, parts: &[Part]) -> Option<UnitId> {
        let symbols = self.symbols(parts)?;
        Some(self.sequence(symbols))
    }

    fn repetition(&mut self, unit: UnitId, turn: UnitId, later: Option<UnitId>) {
        let later = later.map(|later| Symbol::Call(later, NameId::NONE));
        self.add_alternative(unit, [Symbol::Turn(turn)].into_iter().chain(later).collect());
        self.add_alternative(unit, Vec::new());
    }

    fn fill(&mut self, unit: UnitId, nonterminal: &nested::Nonterminal) -> Option<()> {
        match (nonterminal.role, &nonterminal.productions[..]) {
            (Role::Optional, [turn, _]) => {
                let turn = self.turn(&turn.parts)?;
                self.repetition(unit, turn, None);
            }
            (Role::Counted, [turns, _]) => {
                let mut symbols = self.symbols(&turns.parts)?;
                let later = symbols.pop()?.callee();
                let turn = self.sequence(symbols);
                self.repetition(unit, turn, later);
            }
            (Role::List, [first, further]) if first.parts.is_empty() => {
                let turn = self.turn(&further.parts[1..])?;
                self.repetition(unit, turn, Some(unit));
            }
            (Role::List, [first, _]) => {
                let (turn, later) = (self.turn(&first.parts)?, self.reserve(Role::List));
                self.repetition(later, turn, Some(later));
                self.grammar.units[unit.index()].role = Role::Group;
                let calls = [turn, later].map(|callee| Symbol::Call(callee, NameId::NONE));
                self.add_alternative(unit, calls.into());
            }
            (_, productions) => {
                for production in productions {
                    let symbols = self.symbols(&production.parts)?;
                    let added = self.add_alternative(unit, symbols);
                    (added.node, added.extends) = (production.node, production.extends.clone());
                }
            }
        }
        (self.grammar.symbols.len() <= MAX_SYMBOLS).then_some(())
    }

    fn symbols(&mut self, parts: &[Part]) -> Option<Vec<Symbol>> {
        let symbol = |part: &Part| match part.kind {
            PartKind::Terminal { set, leaf, captured } => {
                Some(Symbol::Take(self.nested.set(set).clone(), captured.then_some(leaf)))
            }
            PartKind::Call(callee, label) => Some(Symbol::Call(self.unit_of(callee), label)),
            _ => None,
        };
        parts.iter().map(symbol).collect()
    }
}
