//! Decides when the fast path adds each record: as its symbol is pushed, or at the reduction.
//!
//! Pushing a state does one thing for all the items of its kernel, so items that share a kernel
//! form a class that must act alike. Where they differ only in tags, the reduction puts those
//! right. Where they differ in shape, the production is *reshaped*, which is rare and slower.

use super::automaton::{Automaton, State};
use super::grammar::PartKind;
use super::items::{Item, Items, Next};
use ichor_runtime::internal::fast::Tag;
use ichor_runtime::internal::lr::{Edit, ProductionId, Then};
use ichor_runtime::internal::plan::NameId;
use petgraph::unionfind::UnionFind;

/// What is added when a symbol has been read.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Records {
    pub leaf: Option<Tag>,
    /// The groups that end, innermost first: how many symbols each covers, and its tag.
    pub groups: Vec<(u32, Tag)>,
}

pub(super) struct Timing {
    /// By `ItemId`: its class.
    classes: Vec<usize>,
    /// By class: what its states add.
    added: Vec<Records>,
    /// By `ProductionId`: what its reduction must still do.
    pub edits: Vec<Vec<Edit>>,
    /// By `StateId`.
    pub thens: Vec<Then>,
}

impl Timing {
    pub fn new(automaton: &Automaton) -> Self {
        let items = &automaton.items;
        let mut classes = UnionFind::new(items.items.len());
        for pair in automaton.states.iter().flat_map(|state| state.kernel.windows(2)) {
            classes.union(pair[0].index(), pair[1].index());
        }
        let classes = classes.into_labeling();
        let mut members = vec![Vec::new(); classes.len()];
        classes.iter().enumerate().for_each(|(item, &class)| members[class].push(item));
        let (wanted, mut reshaped) = wanted_records(items);
        let production = |item: usize| items.items[item].production.map(ProductionId::index);

        let mut added = vec![Records::default(); classes.len()];
        for (added, members) in added.iter_mut().zip(&members) {
            let Some(&first) = members.first() else { continue };
            added.leaf = members.iter().find_map(|&item| wanted[item].leaf);
            if members.iter().all(|&item| wanted[item].groups == wanted[first].groups) {
                added.groups.clone_from(&wanted[first].groups);
            }
            let differs = |&&item: &&usize| {
                wanted[item].groups != added.groups
                    || wanted[item].leaf.is_some() != added.leaf.is_some()
            };
            reshaped.extend(members.iter().filter(differs).filter_map(|&item| production(item)));
        }

        // Reshaping makes all of a production's groups, so no state may have made one for it.
        let mut edits = vec![Vec::new(); items.productions.len()];
        while let Some(index) = reshaped.pop() {
            if std::mem::replace(&mut edits[index], vec![Edit::Reshape]).is_empty() {
                let first = items.productions[index].1;
                for &class in &classes[first.index()..][..items.from(first).len()] {
                    if !std::mem::take(&mut added[class].groups).is_empty() {
                        reshaped.extend(members[class].iter().filter_map(|&item| production(item)));
                    }
                }
            }
        }

        for (index, edits) in edits.iter_mut().enumerate().filter(|entry| entry.1.is_empty()) {
            let after = &classes[items.productions[index].1.index() + 1..];
            let parts = &items.production(ProductionId::new(index)).parts;
            let symbols = parts.iter().filter(|part| part.kind.is_symbol());
            for ((symbol, part), &class) in (0..).zip(symbols).zip(after) {
                match part.kind {
                    PartKind::Terminal { leaf, captured: true, .. }
                        if added[class].leaf != Some(leaf) =>
                    {
                        edits.push(Edit::Tag(symbol, leaf));
                    }
                    PartKind::Call(_, label) if label != NameId::NONE => {
                        edits.push(Edit::Label(symbol, added[class].groups.len() as u32, label));
                    }
                    _ => {}
                }
            }
        }
        let mut timing = Self { classes, added, edits, thens: Vec::new() };
        timing.thens = automaton.states.iter().map(|state| timing.then(items, state)).collect();
        // A state that another has become holds for one terminal only, so nothing returns to it.
        for state in automaton.states.iter().filter(|state| state.only.is_some()) {
            for target in state.targets() {
                if timing.thens[target.index()] == Then::Return {
                    timing.thens[target.index()] = Then::Look;
                }
            }
        }
        timing
    }

    fn then(&self, items: &Items, state: &State) -> Then {
        let [only] = state.kernel[..] else { return Then::Look };
        let item = items.item(only);
        let is_plain = item.guard.is_none() && self.added_by(state).groups.is_empty();
        let (Some(id), Next::End, true) = (item.production, &item.next, is_plain) else {
            return Then::Look;
        };
        let (own, first) = items.productions[id.index()];
        let is_turn = matches!(
            items.from(first),
            [Item { next: Next::Nonterminal(list), guard: None, .. }, Item { next: Next::Terminal(_), .. }, _]
                if *list == own
        );
        let adds_nothing = items.production(id).node.is_none() && self.edits[id.index()].is_empty();
        if is_turn && adds_nothing { Then::Return } else { Then::Reduce(id) }
    }

    /// What pushing `state` adds.
    pub fn added_by(&self, state: &State) -> &Records {
        &self.added[self.classes[state.kernel[0].index()]]
    }
}

/// For each item, what the symbol before it should add; and the productions with an empty group.
fn wanted_records(items: &Items) -> (Vec<Records>, Vec<usize>) {
    let mut wanted = vec![Records::default(); items.items.len()];
    let mut with_empty_group = Vec::new();
    for (index, (_, first)) in items.productions.iter().enumerate() {
        let (mut item, mut opened) = (first.index(), Vec::new());
        for part in &items.production(ProductionId::new(index)).parts {
            item += usize::from(part.kind.is_symbol());
            match part.kind {
                PartKind::Terminal { leaf, captured: true, .. } => wanted[item].leaf = Some(leaf),
                PartKind::Open => opened.push(item),
                PartKind::Close(tag) => match item - opened.pop().expect("groups are balanced") {
                    0 => with_empty_group.push(index),
                    symbols => wanted[item].groups.push((symbols as u32, tag)),
                },
                _ => {}
            }
        }
    }
    (wanted, with_empty_group)
}
