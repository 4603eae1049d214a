//! The automaton to the runtime's tables.

use super::automaton::{Automaton, State};
use super::grammar::PartKind;
use super::items::{ItemId, Items};
use super::overlay::{Row, overlay};
use super::timing::Timing;
use crate::front::model::Model;
use crate::front::model::Terminals;
use ichor_ir::SharedSort;
use ichor_runtime::internal::glr::Turn;
use ichor_runtime::internal::lr::{self, Action, ProductionId, Role, Slice, StateId, Step, Tables};
use ichor_runtime::internal::plan::Table;
use ichor_runtime::internal::plan::{KindId, StringRest, TokenKind};
use indexmap::IndexSet;
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

pub(crate) fn pack(model: &Model, automaton: &Automaton) -> Tables {
    let items = &automaton.items;
    let grammar = &items.grammar;
    let (mut lookaheads, mut conflicts, mut leaves) = (IndexSet::new(), Pool::new(), Pool::new());
    let mut rows = IndexSet::new();
    let mut states = Vec::new();
    let expected = leaves_by_item(items);
    let (timing, mut groups, mut edits) = (Timing::new(automaton), Pool::new(), Pool::new());
    for (state, &then) in automaton.states.iter().zip(&timing.thens) {
        let added = timing.added_by(state);
        let Actions { row, reduction, before } = actions(items, state, &mut conflicts);
        let gotos = state.gotos.iter().map(|(id, target)| (id.index(), target.0)).collect();
        let mut kinds: Vec<_> =
            state.kernel.iter().filter_map(|item| expected[item.index()]).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let nests = |&id| match grammar.nonterminal(id).role {
            Role::Rule(rule) => model.rule(rule).nests,
            _ => false,
        };
        states.push(lr::State {
            actions: rows.insert_full(Row { is_gotos: false, cells: row }).0 as u32,
            gotos: rows.insert_full(Row { is_gotos: true, cells: gotos }).0 as u32,
            reduction: reduction.pack(),
            lookahead: (lookaheads.insert_full(before).0 * grammar.terminals.div_ceil(32)) as u32,
            leaves: leaves.add(kinds),
            nests: state.closure.iter().any(nests),
            leaf: added.leaf,
            groups: groups.add(added.groups.clone()),
            then,
        });
    }
    let (bases, cells, columns) = overlay(&rows);
    for state in &mut states {
        (state.actions, state.gotos) = (bases[state.actions as usize], bases[state.gotos as usize]);
    }

    let (mut steps, mut extended) = (Pool::new(), Pool::new());
    let (mut nonterminals, mut productions) = (Vec::new(), Vec::new());
    for (nonterminal, range) in grammar.nonterminals.iter().zip(&items.ranges) {
        let first = range.start as u32;
        let role = nonterminal.role;
        nonterminals.push(lr::Nonterminal { role, productions: Slice(first, range.end as u32) });
        for production in &nonterminal.productions {
            let kinds = production.parts.iter().map(|part| part.kind);
            let own = items.productions[productions.len()].0;
            let length = kinds.clone().filter(|kind| kind.is_symbol()).count() as u32;
            let first_step = kinds.clone().find_map(step);
            productions.push(lr::Production {
                nonterminal: own,
                length,
                repeats: length > 1
                    && matches!(first_step, Some(lr::Step::Call(list, _)) if list == own),
                node: production.node,
                edits: edits.add(timing.edits[productions.len()].clone()),
                steps: steps.add(kinds.filter_map(step).collect()),
                extends: extended
                    .add(production.extends.iter().map(|at| ProductionId(first + at)).collect()),
            });
        }
    }

    let mut ranges: Vec<_> = (grammar.alphabet.iter().enumerate())
        .flat_map(|(index, class)| {
            class.ranges().iter().map(move |range| (range.0, TokenKind::new(index)))
        })
        .collect();
    ranges.shared_sort();
    let mut tables = Tables {
        has_conflicts: !conflicts.items.is_empty(),
        terminals: grammar.terminals as u32,
        ascii: Vec::new().into(),
        ranges: ranges.into(),
        starts: (0..)
            .zip(&grammar.starts)
            .map(|(state, start)| (start.0, StateId(state)))
            .collect(),
        states: states.into(),
        cells: cells.into(),
        columns: columns.into(),
        lookaheads: lookaheads.iter().flat_map(|set| set.halves(grammar.terminals)).collect(),
        conflicts: conflicts.items.into(),
        leaves: leaves.items.into(),
        strings: strings_by_state(automaton).into(),
        nonterminals: nonterminals.into(),
        productions: productions.into(),
        steps: steps.items.into(),
        extended: extended.items.into(),
        glr: Default::default(),
        groups: groups.items.into(),
        edits: edits.items.into(),
    };
    if tables.has_conflicts {
        tables.glr = crate::tables::glr::build(grammar);
    }
    if grammar.alphabet.is_empty() || !tables.has_conflicts {
        tables.glr.endings = super::endings::endings(automaton, &timing.thens).into();
    }
    if tables.are_forecast() {
        tables.glr.targets = targets(automaton);
        if tables.glr.preferences.iter().any(|it| it.turn == Turn::NonGreedy) {
            tables.glr.parents = parents(automaton);
        }
    }
    if !tables.ranges.is_empty() {
        tables.ascii = ('\0'..='\x7f').map(|character| tables.classify(character)).collect();
    }
    tables
}

/// By nonterminal, the states that its gotos lead to, for `Extras::targets`.
fn targets(automaton: &Automaton) -> Table<Table<StateId>> {
    /// A nonterminal that stands in more places says too little about what follows it.
    const MOST: usize = 64;
    let mut targets = vec![BTreeSet::new(); automaton.items.grammar.nonterminals.len()];
    for &(nonterminal, target) in automaton.states.iter().flat_map(|state| &state.gotos) {
        targets[nonterminal.index()].insert(target);
    }
    let few = |states: BTreeSet<_>| {
        Some(states).filter(|it| it.len() <= MOST).into_iter().flatten().collect()
    };
    targets.into_iter().map(few).collect()
}

/// `Extras::parents`.
fn parents(automaton: &Automaton) -> Table<(StateId, lr::NonterminalId, u32)> {
    let items = &automaton.items;
    let is_own_turn = |item: &ItemId| {
        let preference =
            items.item(*item).production.and_then(|id| items.production(id).preference);
        items.symbols_before(*item) == 1 && preference.is_some_and(|it| it.turn != Turn::No)
    };
    let parents = (0..).map(StateId).zip(&automaton.states).filter_map(|(id, state)| {
        let mut kernel = state.kernel.iter().copied().filter(|item| !is_own_turn(item));
        let item = kernel.next().filter(|_| kernel.next().is_none())?;
        let nonterminal = items.productions[items.item(item).production?.index()].0;
        Some((id, nonterminal, items.symbols_before(item) as u32))
    });
    parents.collect()
}

/// A flat table in which equal lists are stored once.
struct Pool<T> {
    items: Vec<T>,
    known: HashMap<Vec<T>, Slice>,
}

impl<T: Clone + Eq + Hash> Pool<T> {
    fn new() -> Self {
        Self { items: Vec::new(), known: HashMap::from([(Vec::new(), Slice(0, 0))]) }
    }

    fn add(&mut self, list: Vec<T>) -> Slice {
        *self.known.entry(list).or_insert_with_key(|list| {
            self.items.extend_from_slice(list);
            Slice((self.items.len() - list.len()) as u32, self.items.len() as u32)
        })
    }
}

fn step(kind: PartKind) -> Option<Step> {
    Some(match kind {
        PartKind::Terminal { leaf, captured: true, .. } => Step::Leaf(leaf),
        PartKind::Terminal { .. } => Step::Skip,
        PartKind::Call(id, label) => Step::Call(id, label),
        PartKind::Open => Step::Open,
        PartKind::Close(tag) => Step::Close(tag),
        PartKind::Guard(_) => return None,
    })
}

/// For each item that follows a token, how expected sets list that token.
fn leaves_by_item(items: &Items) -> Vec<Option<KindId>> {
    let mut leaves = vec![None; items.items.len()];
    if !items.grammar.alphabet.is_empty() {
        return leaves;
    }
    for (index, (_, first)) in items.productions.iter().enumerate() {
        let parts = &items.production(ProductionId::new(index)).parts;
        let symbols = parts.iter().filter(|part| part.kind.is_symbol());
        for (leaf, part) in leaves[first.index() + 1..].iter_mut().zip(symbols) {
            if let PartKind::Terminal { leaf: tag, .. } = part.kind {
                *leaf = Some(tag.kind);
            }
        }
    }
    leaves
}

/// Without a lexer, the strings that the shift into each state goes on with, in order.
fn strings_by_state(automaton: &Automaton) -> Vec<StringRest> {
    let items = &automaton.items;
    if items.grammar.alphabet.is_empty() {
        return Vec::new();
    }
    let mut by_item = vec![None; items.items.len()];
    for (index, (_, first)) in items.productions.iter().enumerate() {
        let parts = &items.production(ProductionId::new(index)).parts;
        let symbols = (0..parts.len()).filter(|&at| parts[at].kind.is_symbol());
        for (rest, at) in by_item[first.index() + 1..].iter_mut().zip(symbols) {
            *rest = items.grammar.string_rest(parts, at, 0);
        }
    }
    let mut strings = Vec::new();
    for (place, state) in (0..).zip(&automaton.states) {
        let rests = state.kernel.iter().filter_map(|item| by_item[item.index()].clone());
        strings.extend(rests.map(|rest| StringRest { place, ..rest }).collect::<BTreeSet<_>>());
    }
    strings
}

struct Actions {
    row: Vec<(usize, u32)>,
    /// The commonest reduction, and its terminals.
    reduction: Action,
    before: Terminals,
}

fn actions(items: &Items, state: &State, conflicts: &mut Pool<u32>) -> Actions {
    let reduce = |item: ItemId| items.item(item).production.map_or(Action::Accept, Action::Reduce);
    let clashes = state.conflicts();
    let commonest = state.reductions.iter().max_by_key(|reduction| reduction.1.count());
    let mut row = Vec::new();
    for &(terminal, target) in state.moves.iter().filter(|entry| !clashes[entry.0.into()]) {
        let action = if state.becomes { Action::Become(target) } else { Action::Shift(target) };
        row.push((terminal.into(), action.pack()));
    }
    for (item, lookahead) in &state.reductions {
        if commonest.is_some_and(|commonest| commonest.0 != *item) {
            row.extend(
                lookahead
                    .clone()
                    .without(&clashes)
                    .ones()
                    .map(|terminal| (terminal, reduce(*item).pack())),
            );
        }
    }
    for terminal in clashes.ones() {
        let reductions = state.reductions.iter().filter(|reduction| reduction.1[terminal]);
        let mut list = vec![0];
        list.extend(state.target(terminal).map(|target| Action::Shift(target).pack()));
        list.extend(reductions.map(|reduction| reduce(reduction.0).pack()));
        list[0] = list.len() as u32 - 1;
        row.push((terminal, Action::Conflict(conflicts.add(list).0).pack()));
    }
    row.sort_unstable();
    match commonest {
        Some((item, before)) => Actions { row, reduction: reduce(*item), before: before.clone() },
        None => Actions { row, reduction: Action::Error, before: Terminals::default() },
    }
}
