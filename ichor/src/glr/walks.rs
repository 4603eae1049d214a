//! Lays a grammar out for the lockstep parser.

use super::starts::{Start, Starts};
use crate::lr::grammar::{Grammar, Nonterminal, Part, PartKind, Production};
use fixedbitset::FixedBitSet;
use ichor_runtime::glr::{Item, ItemId, Recursion, TerminalSet, Unit, UnitId, Walks};
use ichor_runtime::lr::{NonterminalId, Role, Slice};
use ichor_runtime::plan::{NameId, RuleId, Shared, TokenKind};
use ichor_toolkit::Graph;
use indexmap::IndexMap;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// The walks of a grammar in its nested form. Each nonterminal is the unit of the same number.
pub(super) fn build(grammar: &Grammar, starts: &Starts, cyclic: &[RuleId]) -> Walks {
    let mut layout = Layout {
        grammar,
        units: Vec::new(),
        spans: Vec::new(),
        alternatives: Vec::new(),
        items: Vec::new(),
        shorter: Vec::new(),
        sets: IndexMap::new(),
        turns: Vec::new(),
        later_turns: Vec::new(),
    };
    for (index, (nonterminal, start)) in grammar.nonterminals.iter().zip(&starts.0).enumerate() {
        let may_loop =
            matches!(nonterminal.role, Role::Rule(rule) if cyclic.binary_search(&rule).is_err());
        layout.nonterminal(nonterminal, start, may_loop.then_some(NonterminalId::new(index)));
    }
    for parts in std::mem::take(&mut layout.turns) {
        let turn = Production { parts: parts.to_vec(), ..Production::default() };
        layout.unit(&starts.of(grammar, parts), false, |layout| layout.choice(&[turn], None));
    }
    for (again, later) in std::mem::take(&mut layout.later_turns) {
        let first = layout.units[later.index()].alternatives.0;
        layout.items[again] = Item::Again(Some(layout.alternatives[first as usize]));
    }
    layout.mark_right_recursion();
    layout.mark_stacking();
    let starts: Vec<_> =
        grammar.starts.iter().map(|&(rule, id)| (rule, layout.start(id))).collect();
    let words = |set: &FixedBitSet| {
        let mut words = vec![0; grammar.terminals.div_ceil(32)];
        set.ones().for_each(|terminal| words[terminal / 32] |= 1 << (terminal % 32));
        words
    };
    Walks {
        starts: starts.into(),
        units: layout.units.into(),
        alternatives: layout.alternatives.into(),
        items: layout.items.into(),
        shorter: layout.shorter.into(),
        sets: layout.sets.keys().flat_map(words).collect(),
        pool: Shared::Counted(Arc::default()),
    }
}

struct Layout<'a> {
    grammar: &'a Grammar,
    units: Vec<Unit>,
    /// By `UnitId`: its items.
    spans: Vec<Range<usize>>,
    alternatives: Vec<ItemId>,
    items: Vec<Item>,
    shorter: Vec<ItemId>,
    sets: IndexMap<FixedBitSet, TerminalSet>,
    /// The turns that need a unit. They are numbered after the nonterminals.
    turns: Vec<&'a [Part]>,
    /// Each `Item::Again` of a count, and the nonterminal of the turns that may follow.
    later_turns: Vec<(usize, NonterminalId)>,
}

impl<'a> Layout<'a> {
    /// `looping` is its own number, if its left recursion may run as a loop.
    fn nonterminal(
        &mut self,
        nonterminal: &'a Nonterminal,
        start: &Start,
        looping: Option<NonterminalId>,
    ) {
        match (nonterminal.role, &nonterminal.productions[..]) {
            (Role::Optional, [turn, _]) => self.unit(start, true, |layout| {
                layout.turn(&turn.parts);
                layout.items.push(Item::Again(None));
            }),
            (Role::Counted, [turn, _]) => self.unit(start, true, |layout| {
                let [turn @ .., Part { kind: PartKind::Call(later, _), .. }] = &turn.parts[..]
                else {
                    unreachable!("the later turns come last");
                };
                layout.turn(turn);
                layout.later_turns.push((layout.items.len(), *later));
                layout.items.push(Item::Again(None));
            }),
            (Role::List, [first, further]) => self.unit(start, first.parts.is_empty(), |layout| {
                let turn = layout.turn(&further.parts[1..]);
                layout.items.push(Item::Again(Some(turn)));
            }),
            (_, productions) => {
                self.unit(start, false, |layout| layout.choice(productions, looping))
            }
        }
    }

    fn unit(&mut self, start: &Start, optional: bool, fill: impl FnOnce(&mut Self)) {
        let (first_alternative, first_item) = (self.alternatives.len() as u32, self.items.len());
        fill(self);
        let wraps = |first: &&ItemId| matches!(self.items[first.index()], Item::Wrap(..));
        let wrappers = self.alternatives[first_alternative as usize..].iter().filter(wraps).count();
        let alternatives = Slice(first_alternative, (self.alternatives.len() - wrappers) as u32);
        let (first, nullable) = (self.set(&start.first), start.nullable);
        self.units.push(Unit { alternatives, first, nullable, optional, stacks: false });
        self.spans.push(first_item..self.items.len());
    }

    fn choice(&mut self, productions: &[Production], looping: Option<NonterminalId>) {
        let (mut ends, mut wrapping) = (Vec::new(), Vec::new());
        for production in productions {
            let (first, mut parts) = (ItemId::new(self.items.len()), production.parts.iter());
            match (production.node, production.parts.first().map(|part| part.kind)) {
                (Some(tag), Some(PartKind::Call(callee, label))) if Some(callee) == looping => {
                    parts.next();
                    wrapping.push(first);
                    self.items.push(Item::Wrap(tag, label));
                }
                (node, _) => {
                    self.alternatives.push(first);
                    self.items.extend(node.map(Item::Open));
                }
            }
            parts.for_each(|part| self.part(part.kind));
            ends.push(ItemId::new(self.items.len()));
            // This holds the place of the end, which must know where the other ends are.
            self.items.push(Item::Again(None));
        }
        let first_wrapper = self.alternatives.len() as u32;
        self.alternatives.extend(wrapping);
        let wrappers = Slice(first_wrapper, self.alternatives.len() as u32);
        for (production, end) in productions.iter().zip(&ends) {
            let first = self.shorter.len() as u32;
            self.shorter.extend(production.extends.iter().map(|&other| ends[other as usize]));
            let extends = Slice(first, self.shorter.len() as u32);
            self.items[end.index()] =
                Item::End { closes: production.node.is_some(), extends, wrappers };
        }
    }

    /// Adds the one item of a turn: a turn competes as a whole before its parts do.
    fn turn(&mut self, parts: &'a [Part]) -> ItemId {
        let item = ItemId::new(self.items.len());
        self.alternatives.push(item);
        if let [only] = parts {
            self.part(only.kind);
        } else {
            let unit = UnitId::new(self.grammar.nonterminals.len() + self.turns.len());
            self.turns.push(parts);
            self.items.push(Item::Call(unit, NameId::NONE, Recursion::No));
        }
        item
    }

    fn part(&mut self, part: PartKind) {
        let item = match part {
            PartKind::Terminal { set, leaf, captured } => {
                Item::Take(self.set(self.grammar.set(set)), captured.then_some(leaf))
            }
            PartKind::Call(callee, label) => Item::Call(UnitId(callee.0), label, Recursion::No),
            PartKind::Guard(set) => Item::Guard(self.set(self.grammar.set(set))),
            PartKind::Open | PartKind::Close(_) => unreachable!("the nested form has none"),
        };
        self.items.push(item);
    }

    fn set(&mut self, set: &FixedBitSet) -> TerminalSet {
        let next = TerminalSet::new(self.sets.len() * self.grammar.terminals.div_ceil(32));
        *self.sets.entry(set.clone()).or_insert(next)
    }

    /// Adds the items that a parse of `root` starts with.
    fn start(&mut self, root: NonterminalId) -> ItemId {
        let mut end = FixedBitSet::with_capacity(self.grammar.terminals);
        end.insert(TokenKind::END.index());
        let (first, take_end) = (ItemId::new(self.items.len()), Item::Take(self.set(&end), None));
        let call = Item::Call(UnitId(root.0), NameId::NONE, Recursion::Entry);
        self.items.extend([take_end, call, take_end, Item::Again(None)]);
        first
    }

    /// Each call: the unit that holds it, its item, and the unit that it calls.
    fn calls(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        let items = self.spans.iter().enumerate();
        let items = items.flat_map(|(unit, items)| items.clone().map(move |item| (unit, item)));
        items.filter_map(|(unit, item)| match self.items[item] {
            Item::Call(callee, ..) => Some((unit, item, callee.index())),
            _ => None,
        })
    }

    fn mark_right_recursion(&mut self) {
        let is_last = |item: usize| match self.items[item + 1] {
            Item::End { wrappers, .. } => wrappers.range().is_empty(),
            next => next == Item::Again(None),
        };
        let calls: Vec<_> = self.calls().map(|call| (call, is_last(call.1))).collect();
        let tail_calls = calls.iter().filter(|call| call.1).map(|((from, _, to), _)| (*from, *to));
        let cycles = Graph::from_iter(tail_calls).cyclic_components().into_iter().enumerate();
        let cycle_of: HashMap<usize, usize> = cycles
            .flat_map(|(cycle, units)| units.into_iter().map(move |unit| (unit, cycle)))
            .collect();
        for ((caller, item, callee), is_last) in calls {
            if let (Some(cycle), Item::Call(_, _, recursion)) =
                (cycle_of.get(&callee), &mut self.items[item])
            {
                let stays = is_last && cycle_of.get(&caller) == Some(cycle);
                *recursion = if stays { Recursion::Tail } else { Recursion::Entry };
            }
        }
    }

    /// Marks each unit that a depth-first search from the root comes back to.
    fn mark_stacking(&mut self) {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            Ahead,
            Open,
            Done,
        }
        let mut callees = vec![Vec::new(); self.units.len()];
        self.calls().for_each(|(caller, _, callee)| callees[caller].push(callee));
        let mut visits = vec![Visit::Ahead; self.units.len()];
        for &(_, root) in &self.grammar.starts {
            let mut path = vec![root.index()];
            while let Some(&unit) = path.last() {
                let Some(callee) = callees[unit].pop() else {
                    visits[unit] = Visit::Done;
                    path.pop();
                    continue;
                };
                visits[unit] = Visit::Open;
                match visits[callee] {
                    Visit::Ahead => path.push(callee),
                    Visit::Open => self.units[callee].stacks = true,
                    Visit::Done => {}
                }
            }
        }
    }
}
