//! A grammar as the builder walks it: only what its starts can use, with every position numbered.

use super::grammar::{Grammar, Nonterminal, PartKind, Production};
use crate::front::model::Terminals;
use fixedbitset::FixedBitSet;
use ichor_ir::Span;
use ichor_runtime::internal::lr::{NonterminalId, ProductionId, Role};
use indexmap::IndexSet;
use std::ops::Range;

ichor_runtime::index_types! {
    /// A position in a production: an index into `Items::items`. The next position is one more.
    pub(crate) struct ItemId(u32);
}

/// A position in a production.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    /// `None` for the two items of a start: before and after its nonterminal.
    pub production: Option<ProductionId>,
    pub next: Next,
    /// What look-ahead allows here. That before a terminal is part of the terminal.
    pub guard: Option<Terminals>,
    /// Where the next symbol was written, or at the end the whole production.
    pub span: Span,
}

/// What follows a position.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Next {
    Terminal(Vec<u16>),
    Nonterminal(NonterminalId),
    End,
}

/// How a string of symbols may begin.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct First {
    pub terminals: Terminals,
    /// The terminals before which the string may be empty.
    pub empty_before: Terminals,
}

/// A grammar with its positions numbered.
#[derive(Clone, Debug)]
pub(crate) struct Items {
    /// With nothing that derives no text or that no start reaches.
    pub grammar: Grammar,
    /// Those of start `n` are `2 * n` and `2 * n + 1`.
    pub items: Vec<Item>,
    /// By `ProductionId`: its nonterminal and its first item.
    pub productions: Vec<(NonterminalId, ItemId)>,
    /// By `NonterminalId`: its `ProductionId`s.
    pub ranges: Vec<Range<usize>>,
    /// By `NonterminalId`: how it may begin.
    pub firsts: Vec<First>,
    /// By `ItemId`, for each that follows a nonterminal: how the rest of its production may begin.
    pub rests: Vec<Option<First>>,
    /// Every terminal.
    pub all: Terminals,
}

impl Items {
    /// Numbers what some of the starts of `grammar`, given by position, can use.
    pub fn new(grammar: &Grammar, starts: &[usize]) -> Self {
        let grammar = useful(grammar, starts);
        let (mut items, mut productions, mut ranges) = (Vec::new(), Vec::new(), Vec::new());
        for &(_, start) in &grammar.starts {
            let span = grammar.nonterminal(start).span;
            let item = |next| Item { production: None, next, guard: None, span };
            items.extend([item(Next::Nonterminal(start)), item(Next::End)]);
        }
        for (index, nonterminal) in grammar.nonterminals.iter().enumerate() {
            ranges.push(productions.len()..productions.len() + nonterminal.productions.len());
            for production in &nonterminal.productions {
                let id = ProductionId::new(productions.len());
                productions.push((NonterminalId::new(index), ItemId::new(items.len())));
                number(&grammar, production, id, &mut items);
            }
        }
        let all = Terminals::all(grammar.terminals);
        let (firsts, rests) = Default::default();
        let mut numbered = Self { all, grammar, items, productions, ranges, firsts, rests };
        numbered.firsts = numbered.find_firsts();
        numbered.rests = numbered.find_rests();
        numbered
    }

    pub fn item(&self, id: ItemId) -> &Item {
        &self.items[id.index()]
    }

    /// The first item of each production of `nonterminal`.
    pub fn beginnings(&self, nonterminal: NonterminalId) -> impl Iterator<Item = ItemId> {
        self.productions[self.ranges[nonterminal.index()].clone()].iter().map(|entry| entry.1)
    }

    /// The items of a production from `item` to its end.
    pub fn from(&self, item: ItemId) -> &[Item] {
        let rest = &self.items[item.index()..];
        &rest[..=rest.iter().take_while(|item| !matches!(item.next, Next::End)).count()]
    }

    /// The nonterminal of which `item` begins a production, if it does.
    pub fn begins(&self, item: ItemId) -> Option<NonterminalId> {
        let (nonterminal, first) = self.productions[self.item(item).production?.index()];
        (first == item).then_some(nonterminal)
    }

    /// How many symbols of its production come before `item`.
    pub fn symbols_before(&self, item: ItemId) -> usize {
        match self.item(item).production {
            Some(production) => item.index() - self.productions[production.index()].1.index(),
            None => item.index() % 2,
        }
    }

    /// The role of the nonterminal that `item` is in.
    pub fn role(&self, item: ItemId) -> Option<Role> {
        let nonterminal = self.productions[self.item(item).production?.index()].0;
        Some(self.grammar.nonterminal(nonterminal).role)
    }

    pub fn production(&self, id: ProductionId) -> &Production {
        let nonterminal = self.productions[id.index()].0;
        let position = id.index() - self.ranges[nonterminal.index()].start;
        &self.grammar.nonterminal(nonterminal).productions[position]
    }

    /// How what follows the nonterminal after `item` may begin.
    pub fn after(&self, item: ItemId) -> &First {
        self.rests[item.index() + 1].as_ref().expect("the item is before a nonterminal")
    }

    /// For each nonterminal, the productions that use it.
    pub fn users(&self) -> Vec<Vec<ProductionId>> {
        let mut users = vec![Vec::new(); self.ranges.len()];
        for item in &self.items {
            if let (Next::Nonterminal(used), Some(user)) = (&item.next, item.production) {
                users[used.index()].push(user);
            }
        }
        users
    }

    fn find_firsts(&self) -> Vec<First> {
        let none = First { terminals: Terminals::default(), empty_before: Terminals::default() };
        let mut firsts = vec![none.clone(); self.ranges.len()];
        let users = self.users();
        // Nonterminals are numbered as they are reached, so the last tend to settle first.
        let mut pending: IndexSet<_> = (0..self.productions.len()).map(ProductionId::new).collect();
        // The users of one that has grown wait for all that is pending, which may grow it further.
        let mut grown: IndexSet<NonterminalId> = IndexSet::new();
        loop {
            let Some(production) = pending.pop() else {
                let Some(nonterminal) = grown.pop() else { break };
                pending.extend(&users[nonterminal.index()]);
                continue;
            };
            let (nonterminal, item) = self.productions[production.index()];
            let found = self.first(item, &firsts, &[]);
            let known = &mut firsts[nonterminal.index()];
            if grow(&mut known.terminals, &found.terminals)
                | grow(&mut known.empty_before, &found.empty_before)
            {
                grown.insert(nonterminal);
            }
        }
        firsts
    }

    fn find_rests(&self) -> Vec<Option<First>> {
        let mut rests = vec![None; self.items.len()];
        for index in (1..self.items.len()).rev() {
            if matches!(self.items[index - 1].next, Next::Nonterminal(_)) {
                rests[index] = Some(self.first(ItemId::new(index), &self.firsts, &rests));
            }
        }
        rests
    }

    /// How a production may go on from `item`, given the nonterminals and any later `rests`.
    fn first(&self, item: ItemId, firsts: &[First], rests: &[Option<First>]) -> First {
        let (mut terminals, mut open) = (Terminals::default(), self.all.clone());
        for (index, item) in self.items.iter().enumerate().skip(item.index()) {
            if let Some(guard) = &item.guard {
                open.intersect_with(guard);
            }
            let known = rests.get(index).and_then(Option::as_ref);
            let first = match (&item.next, known) {
                (_, Some(rest)) => rest,
                (Next::Nonterminal(id), _) => &firsts[id.index()],
                (Next::Terminal(kinds), _) => {
                    terminals
                        .extend(kinds.iter().map(|&kind| kind.into()).filter(|&kind| open[kind]));
                    open = Terminals::default();
                    break;
                }
                (Next::End, _) => break,
            };
            terminals.union_with(&(&first.terminals & &open));
            open.intersect_with(&first.empty_before);
            if known.is_some() || open.is_empty() {
                break;
            }
        }
        First { terminals, empty_before: open }
    }
}

/// Adds `more` to `set`, and tells whether that changed it.
pub(super) fn grow(set: &mut Terminals, more: &Terminals) -> bool {
    let grows = !more.is_subset(set);
    if grows {
        set.union_with(more);
    }
    grows
}

fn number(grammar: &Grammar, written: &Production, id: ProductionId, items: &mut Vec<Item>) {
    let production = Some(id);
    let mut guard: Option<Terminals> = None;
    for part in &written.parts {
        let mut narrowed = |set| match guard.take() {
            Some(guard) => &guard & grammar.set(set),
            None => grammar.set(set).clone(),
        };
        let next = match part.kind {
            PartKind::Terminal { set, .. } => {
                Next::Terminal(narrowed(set).ones().map(|kind| kind as u16).collect())
            }
            PartKind::Call(id, _) => Next::Nonterminal(id),
            PartKind::Guard(set) => {
                guard = Some(narrowed(set));
                continue;
            }
            PartKind::Open | PartKind::Close(_) => continue,
        };
        items.push(Item { production, next, guard: guard.take(), span: part.span });
    }
    items.push(Item { production, next: Next::End, guard, span: written.span });
}

/// The part of `grammar` that derives text and that the chosen starts reach, numbered afresh.
fn useful(grammar: &Grammar, starts: &[usize]) -> Grammar {
    let derives = deriving(grammar);
    let is_usable = |production: &Production| {
        production.parts.iter().all(|part| match part.kind {
            PartKind::Terminal { set, .. } => !grammar.set(set).is_empty(),
            PartKind::Call(id, _) => derives[id.index()],
            _ => true,
        })
    };
    let mut reached = IndexSet::new();
    let starts = (starts.iter().map(|&start| grammar.starts[start]))
        .map(|(rule, id)| (rule, NonterminalId::new(reached.insert_full(id).0)))
        .collect();
    let mut nonterminals = Vec::new();
    while let Some(&id) = reached.get_index(nonterminals.len()) {
        let old = grammar.nonterminal(id);
        let kept: Vec<u32> =
            (0..).zip(&old.productions).filter(|p| is_usable(p.1)).map(|p| p.0).collect();
        let mut productions: Vec<_> =
            kept.iter().map(|&at| old.productions[at as usize].clone()).collect();
        for production in &mut productions {
            let moved = production.extends.iter().filter_map(|at| kept.binary_search(at).ok());
            production.extends = moved.map(|at| at as u32).collect();
            for part in &mut production.parts {
                if let PartKind::Call(id, _) = &mut part.kind {
                    *id = NonterminalId::new(reached.insert_full(*id).0);
                }
            }
        }
        nonterminals.push(Nonterminal { productions, ..*old });
    }
    let (alphabet, sets) = (grammar.alphabet.clone(), grammar.sets.clone());
    Grammar { terminals: grammar.terminals, alphabet, sets, nonterminals, starts }
}

/// The nonterminals that derive some text, look-ahead aside.
fn deriving(grammar: &Grammar) -> FixedBitSet {
    // For each production, its nonterminal and how many of its symbols are still in doubt.
    let mut doubts = Vec::new();
    let mut users = vec![Vec::new(); grammar.nonterminals.len()];
    let mut pending = Vec::new();
    for (owner, nonterminal) in grammar.nonterminals.iter().enumerate() {
        for production in &nonterminal.productions {
            let mut count = 0;
            for part in &production.parts {
                match part.kind {
                    PartKind::Call(id, _) => users[id.index()].push(doubts.len()),
                    PartKind::Terminal { set, .. } if grammar.set(set).is_empty() => {}
                    _ => continue,
                }
                count += 1;
            }
            doubts.push((owner, count));
            pending.extend((count == 0).then_some(owner));
        }
    }
    let mut derives = FixedBitSet::with_capacity(users.len());
    while let Some(nonterminal) = pending.pop() {
        if !derives.put(nonterminal) {
            for &user in &users[nonterminal] {
                doubts[user].1 -= 1;
                pending.extend((doubts[user].1 == 0).then_some(doubts[user].0));
            }
        }
    }
    derives
}
