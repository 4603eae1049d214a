//! Lays a grammar out for the lockstep parser.

use super::corners::Corners;
use super::starts::{Start, Starts};
use crate::front::model::Terminals;
use crate::tables::lr::grammar::{Grammar, Nonterminal, Part, PartKind, Production};
use ichor_runtime::internal::fast::Tag;
use ichor_runtime::internal::glr::{
    Corner, Item, ItemId, Recursion, TerminalSet, Unit, UnitId, Walks,
};
use ichor_runtime::internal::lr::{NonterminalId, Role, Slice};
use ichor_runtime::internal::plan::{NameId, RuleId, Shared, StringRest, TokenKind};
use ichor_toolkit::Graph;
use indexmap::{IndexMap, IndexSet};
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
        strings: Vec::new(),
        turns: Vec::new(),
        later_turns: Vec::new(),
    };
    let mut corners = Corners::new(grammar, starts, cyclic);
    for (index, (nonterminal, start)) in grammar.nonterminals.iter().zip(&starts.0).enumerate() {
        let id = NonterminalId::new(index);
        match corners.of(id) {
            corners if corners.is_empty() => layout.nonterminal(nonterminal, start),
            corners => layout.unit(start, false, |layout| layout.left_recursion(id, &corners)),
        }
    }
    for parts in std::mem::take(&mut layout.turns) {
        let turn = Production { parts: parts.to_vec(), ..Production::default() };
        layout.unit(&starts.of(grammar, parts), false, |layout| layout.choice(&[turn]));
    }
    for (again, later) in std::mem::take(&mut layout.later_turns) {
        let first = layout.units[later.index()].alternatives.0;
        layout.items[again] = Item::Again(Some(layout.alternatives[first as usize]));
    }
    layout.mark_right_recursion();
    layout.mark_stacking();
    let starts: Vec<_> =
        grammar.starts.iter().map(|&(rule, id)| (rule, layout.start(id))).collect();
    Walks {
        starts: starts.into(),
        units: layout.units.into(),
        alternatives: layout.alternatives.into(),
        items: layout.items.into(),
        shorter: layout.shorter.into(),
        sets: layout.sets.keys().flat_map(|set| set.halves(grammar.terminals)).collect(),
        strings: layout.strings.into(),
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
    sets: IndexMap<Terminals, TerminalSet>,
    strings: Vec<StringRest>,
    /// The turns that need a unit. They are numbered after the nonterminals.
    turns: Vec<&'a [Part]>,
    /// Each `Item::Again` of a count, and the nonterminal of the turns that may follow.
    later_turns: Vec<(usize, NonterminalId)>,
}

impl<'a> Layout<'a> {
    fn nonterminal(&mut self, nonterminal: &'a Nonterminal, start: &Start) {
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
            (_, productions) => self.unit(start, false, |layout| layout.choice(productions)),
        }
    }

    fn unit(&mut self, start: &Start, optional: bool, fill: impl FnOnce(&mut Self)) {
        let (first_alternative, first_item) = (self.alternatives.len() as u32, self.items.len());
        fill(self);
        let wraps = |first: &&ItemId| self.items[first.index()].operand().is_some();
        let wrappers = self.alternatives[first_alternative as usize..].iter().filter(wraps).count();
        let alternatives = Slice(first_alternative, (self.alternatives.len() - wrappers) as u32);
        let (first, nullable) = (self.set(&start.first), start.nullable);
        self.units.push(Unit { alternatives, first, nullable, optional, stacks: false });
        self.spans.push(first_item..self.items.len());
    }

    fn choice(&mut self, productions: &[Production]) {
        let open = |production: &Production| production.node.map(Item::Open);
        let firsts = self.productions(productions, Corner::GOAL, open);
        self.alternatives.extend(firsts);
    }

    /// Adds the alternatives of all the corners of `goal`, with those that wrap last.
    fn left_recursion(&mut self, goal: NonterminalId, corners: &IndexSet<NonterminalId>) {
        let grammar = self.grammar;
        let number = |id| match corners.get_index_of(&id)? {
            _ if id == goal => Some(Corner::GOAL),
            index => Some(Corner::new(index + 1)),
        };
        let own_label = |id| {
            let node = grammar.nonterminal(id).productions.first().and_then(|first| first.node);
            node.map_or(NameId::NONE, |tag| tag.label)
        };
        // The goal's label goes on the innermost node, and each wrap hands it outward.
        let open = |production: &Production| {
            let kind = production.node.map_or(Walks::NO_NODE, |tag| tag.kind);
            let tag = Tag::new(kind, own_label(goal));
            if let Some(PartKind::Call(callee, label)) = production.parts.first().map(|it| it.kind)
                && let Some(operand) = number(callee)
            {
                let label = if label == NameId::NONE { own_label(callee) } else { label };
                return Some(Item::Wrap(tag, label, operand));
            }
            Some(Item::Open(tag))
        };
        // The levels of a rule repeat one another's alternatives, and readings would multiply.
        let key = |it: &Production| (it.node, Vec::from_iter(it.parts.iter().map(|it| it.kind)));
        let mut uses = HashMap::new();
        for production in corners.iter().flat_map(|&id| &grammar.nonterminal(id).productions) {
            *uses.entry(key(production)).or_insert(0) += 1;
        }
        let (first_item, mut shared) = (self.items.len(), HashMap::new());
        let (mut firsts, mut in_order) = (Vec::new(), Vec::new());
        for &id in corners {
            let productions = &grammar.nonterminal(id).productions;
            for production in productions.iter().filter(|it| uses[&key(it)] > 1) {
                let fresh = Corner::new(corners.len() + 1 + shared.len());
                if *shared.entry(key(production)).or_insert(fresh) == fresh {
                    let alone = Production { extends: Vec::new(), ..production.clone() };
                    firsts.extend(self.productions(&[alone], fresh, open));
                    in_order.push(fresh);
                }
            }
            let corner = number(id).expect("it is one of them");
            let pass = |it: &Production| shared.get(&key(it)).map(|&corner| Item::Pass(corner));
            firsts
                .extend(self.productions(productions, corner, |it| pass(it).or_else(|| open(it))));
            in_order.push(corner);
        }
        let mut wrapping = vec![Vec::new(); in_order.len() + 1];
        for first in firsts {
            match self.items[first.index()].operand() {
                Some(operand) => wrapping[operand.index()].push(first),
                None => self.alternatives.push(first),
            }
        }
        let first_wrapper = self.alternatives.len() as u32;
        self.alternatives.extend(in_order.iter().flat_map(|corner| &wrapping[corner.index()]));
        for item in &mut self.items[first_item..] {
            if let Item::End { wrappers, .. } = item {
                *wrappers = Slice(first_wrapper, self.alternatives.len() as u32);
            }
        }
    }

    /// Adds the items of each production, after what `open` begins it with. Gives the first of each.
    fn productions(
        &mut self,
        productions: &[Production],
        corner: Corner,
        open: impl Fn(&Production) -> Option<Item>,
    ) -> Vec<ItemId> {
        let (mut firsts, mut ends) = (Vec::new(), Vec::new());
        for production in productions {
            firsts.push(ItemId::new(self.items.len()));
            let opening = open(production);
            self.items.extend(opening);
            let (parts, closes) = match opening {
                Some(Item::Wrap(..)) => (&production.parts[1..], true),
                Some(Item::Pass(_)) => (&[][..], false),
                _ => (&production.parts[..], opening.is_some()),
            };
            for (index, part) in parts.iter().enumerate() {
                let place = self.items.len() as u32;
                self.strings.extend(self.grammar.string_rest(parts, index, place));
                self.part(part.kind);
            }
            ends.push(ItemId::new(self.items.len()));
            let (extends, wrappers) = Default::default();
            self.items.push(Item::End { closes, extends, corner, wrappers });
        }
        for (production, end) in productions.iter().zip(&ends) {
            let first = self.shorter.len() as u32;
            self.shorter.extend(production.extends.iter().map(|&other| ends[other as usize]));
            if let Item::End { extends, .. } = &mut self.items[end.index()] {
                *extends = Slice(first, self.shorter.len() as u32);
            }
        }
        firsts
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

    fn set(&mut self, set: &Terminals) -> TerminalSet {
        let next = TerminalSet::new(self.sets.len() * self.grammar.terminals.div_ceil(32));
        *self.sets.entry(set.clone()).or_insert(next)
    }

    /// Adds the items that a parse of `root` starts with.
    fn start(&mut self, root: NonterminalId) -> ItemId {
        let mut end = Terminals::default();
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
        let is_wrapped = |wrappers: Slice| {
            let mut firsts = self.alternatives[wrappers.range()].iter();
            firsts.any(|first| matches!(self.items[first.index()], Item::Wrap(_, _, Corner::GOAL)))
        };
        let is_last = |item: usize| match self.items[item + 1] {
            Item::End { corner, wrappers, .. } => corner == Corner::GOAL && !is_wrapped(wrappers),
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
