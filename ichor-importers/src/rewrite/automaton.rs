//! The smallest deterministic automaton for the right side of an exception.

use std::collections::{BTreeSet, HashMap};

use ichor_ir::{CharSet, Expr, ExprKind, Rule};
use indexmap::IndexSet;

use super::exception::{Budget, Stop, finished_rule};
use crate::rule_graph::Rules;

/// A state of an [`Automaton`].
pub type State = usize;

/// A complete automaton: every state has a successor for every character.
pub struct Automaton {
    /// The characters that lead from each state to each of its successors.
    pub edges: Vec<Vec<(CharSet, State)>>,
    pub accepts: Vec<bool>,
}

impl Automaton {
    pub const START: State = 0;

    pub fn new(expr: &Expr, rules: &Rules, budget: &mut Budget) -> Result<Self, Stop> {
        let mut builder = Builder {
            rules,
            budget,
            edges: vec![Vec::new(); 2],
            sets: IndexSet::new(),
            entries: HashMap::new(),
            pending: Vec::new(),
        };
        builder.connect(expr, ENTRY, EXIT)?;
        while let Some((rule, from, to)) = builder.pending.pop() {
            builder.connect_rule(rule, from, to)?;
        }
        let cells = builder.cells()?;
        let (table, accepts) = builder.determinise(&cells)?;
        minimise(&table, &accepts, &cells, budget)
    }

    /// Whether no text leads out of `state`.
    pub fn is_trap(&self, state: State) -> bool {
        matches!(self.edges[state][..], [(_, only)] if only == state)
    }
}

/// A node of the nondeterministic automaton.
type Node = usize;
const ENTRY: Node = 0;
const EXIT: Node = 1;

struct Builder<'a> {
    rules: &'a Rules,
    budget: &'a mut Budget,
    /// Each node's edges, over one of `sets` or over no text.
    edges: Vec<Vec<(Option<usize>, Node)>>,
    sets: IndexSet<CharSet>,
    /// Where each rule starts, by where it goes on. So a call at a rule's end makes a loop.
    entries: HashMap<(&'a str, Node), Node>,
    pending: Vec<(&'a Rule, Node, Node)>,
}

impl<'a> Builder<'a> {
    fn node(&mut self) -> Result<Node, Stop> {
        self.edges.push(Vec::new());
        (self.edges.len() <= self.budget.states)
            .then_some(self.edges.len() - 1)
            .ok_or(Stop::TooLarge)
    }

    fn edge(&mut self, from: Node, over: Option<CharSet>, to: Node) {
        let over = over.map(|set| self.sets.insert_full(set).0);
        self.edges[from].push((over, to));
    }

    /// Adds paths for `expr`. None of them enters `from` or leaves `to`.
    fn connect(&mut self, expr: &'a Expr, from: Node, to: Node) -> Result<(), Stop> {
        self.budget.spend(1)?;
        match &expr.kind {
            ExprKind::Class(set) => self.edge(from, Some(set.clone()), to),
            ExprKind::Literal(literal) => {
                let mut last = from;
                for set in literal.char_sets() {
                    let next = self.node()?;
                    self.edge(std::mem::replace(&mut last, next), Some(set), next);
                }
                self.edge(last, None, to);
            }
            ExprKind::Choice(alternatives) => {
                for alternative in alternatives {
                    self.connect(alternative, from, to)?;
                }
            }
            ExprKind::Repeat(body, count) => {
                let mut last = from;
                for turn in 1..=count.max.unwrap_or(count.min) {
                    if turn > count.min {
                        self.edge(last, None, to);
                    }
                    let next = if Some(turn) == count.max { to } else { self.node()? };
                    self.connect(body, std::mem::replace(&mut last, next), next)?;
                }
                if count.max.is_none() {
                    self.connect_loop([std::slice::from_ref(&**body)], last, to)?;
                }
            }
            ExprKind::Rule(name) => {
                let entry = match self.entries.get(&(name.as_str(), to)) {
                    Some(&entry) => entry,
                    None => {
                        let entry = self.node()?;
                        self.entries.insert((name, to), entry);
                        self.pending.push((finished_rule(self.rules, name)?, entry, to));
                        entry
                    }
                };
                self.edge(from, None, entry);
            }
            ExprKind::Token(_) => return Err(Stop::Token(expr.span)),
            _ => self.connect_all(expr.children(), from, to)?,
        }
        Ok(())
    }

    fn connect_all(&mut self, items: &'a [Expr], mut from: Node, to: Node) -> Result<(), Stop> {
        let Some((last, items)) = items.split_last() else {
            self.edge(from, None, to);
            return Ok(());
        };
        for item in items {
            let next = self.node()?;
            self.connect(item, std::mem::replace(&mut from, next), next)?;
        }
        self.connect(last, from, to)
    }

    /// Adds paths for any number of `turns`.
    fn connect_loop(
        &mut self,
        turns: impl IntoIterator<Item = &'a [Expr]>,
        from: Node,
        to: Node,
    ) -> Result<(), Stop> {
        let (head, foot) = (self.node()?, self.node()?);
        for (from, to) in [(from, head), (foot, head), (head, to)] {
            self.edge(from, None, to);
        }
        turns.into_iter().try_for_each(|turn| self.connect_all(turn, head, foot))
    }

    /// Alternatives that begin with the rule itself are a loop after the others.
    fn connect_rule(&mut self, rule: &'a Rule, from: Node, to: Node) -> Result<(), Stop> {
        let tail_of = |mut body: &'a Expr| {
            while crate::exprs::is_muted(body) {
                body = &body.children()[0];
            }
            let ExprKind::Sequence(items) = &body.kind else { return None };
            let (first, tail) = items.split_first()?;
            matches!(&first.kind, ExprKind::Rule(name) if *name == rule.name.text).then_some(tail)
        };
        let bodies = || rule.branches().map(|branch| &branch.body);
        let mut middle = to;
        if bodies().any(|body| tail_of(body).is_some()) {
            middle = self.node()?;
            self.connect_loop(bodies().filter_map(tail_of), middle, to)?;
        }
        let mut heads = bodies().filter(|body| tail_of(body).is_none());
        heads.try_for_each(|head| self.connect(head, from, middle))
    }

    /// All characters, in groups that no edge tells apart.
    fn cells(&mut self) -> Result<Vec<CharSet>, Stop> {
        let mut cells = vec![CharSet::any()];
        for set in &self.sets {
            self.budget.spend(cells.len() * (8 + set.ranges().len()))?;
            let halves = cells.iter().flat_map(|it| [it.intersection(set), it.difference(set)]);
            cells = halves.filter(|half| !half.is_empty()).collect();
        }
        Ok(cells)
    }

    /// The nodes with an edge over text, or the exit, that `pending` leads to over no text.
    fn closure(&mut self, mut pending: Vec<Node>) -> Result<Vec<Node>, Stop> {
        let mut found = BTreeSet::new();
        while let Some(node) = pending.pop() {
            if found.insert(node) {
                self.budget.spend(1 + self.edges[node].len())?;
                pending.extend(self.edges[node].iter().filter(|it| it.0.is_none()).map(|it| it.1));
            }
        }
        let counts =
            |&node: &Node| node == EXIT || self.edges[node].iter().any(|it| it.0.is_some());
        Ok(found.into_iter().filter(counts).collect())
    }

    /// Each state's successor for each cell, and whether it accepts.
    fn determinise(&mut self, cells: &[CharSet]) -> Result<(Vec<Vec<State>>, Vec<bool>), Stop> {
        let mut states = IndexSet::from([self.closure(vec![ENTRY])?]);
        let mut table: Vec<Vec<State>> = Vec::new();
        while let Some(nodes) = states.get_index(table.len()) {
            let edges: Vec<_> = nodes.iter().flat_map(|&node| self.edges[node].clone()).collect();
            self.budget.spend(cells.len() * (1 + edges.len()))?;
            let row = table.push_mut(Vec::new());
            for cell in cells {
                let takes = |set: usize| self.sets[set].contains(cell.ranges()[0].0);
                let targets = edges.iter().filter(|edge| edge.0.is_some_and(takes));
                let targets = targets.map(|edge| edge.1).collect();
                row.push(states.insert_full(self.closure(targets)?).0);
            }
            if states.len() > self.budget.states {
                return Err(Stop::TooLarge);
            }
        }
        Ok((table, states.iter().map(|nodes| nodes.contains(&EXIT)).collect()))
    }
}

/// Moore's algorithm: splits groups of states until the members of each behave alike.
fn minimise(
    table: &[Vec<State>],
    accepts: &[bool],
    cells: &[CharSet],
    budget: &mut Budget,
) -> Result<Automaton, Stop> {
    let mut groups = vec![0; table.len()];
    let mut count = 0;
    let behaviours = loop {
        budget.spend(table.len() * cells.len() / 4)?;
        let mut behaviours = IndexSet::new();
        let regrouped = table.iter().zip(accepts).map(|(row, &accepts)| {
            let row: Vec<State> = row.iter().map(|&next| groups[next]).collect();
            behaviours.insert_full((accepts, row)).0
        });
        groups = regrouped.collect();
        if std::mem::replace(&mut count, behaviours.len()) == behaviours.len() {
            break behaviours;
        }
    };
    let mut automaton = Automaton { edges: Vec::new(), accepts: Vec::new() };
    for (accepts, row) in behaviours {
        let successors: BTreeSet<State> = row.iter().copied().collect();
        let edges = successors.into_iter().map(|next| {
            let leading = cells.iter().zip(&row).filter(|&(_, &state)| state == next);
            (CharSet::from_ranges(leading.flat_map(|(cell, _)| cell.ranges().to_vec())), next)
        });
        automaton.edges.push(edges.collect());
        automaton.accepts.push(accepts);
    }
    Ok(automaton)
}
