//! Finds left recursion that the lockstep parser can run as a loop.
//!
//! A *corner* of a rule is a nonterminal that its text may begin with, and that leads back to it or
//! is the same rule at another level. The parser reads the innermost corner first, and then wraps
//! it in those around it, so a rule's unit holds the alternatives of all its corners.

use super::starts::Starts;
use crate::tables::lr::grammar::{Grammar, PartKind, Production};
use ichor_runtime::internal::lr::{NonterminalId, Role};
use ichor_runtime::internal::plan::RuleId;
use ichor_toolkit::Graph;
use indexmap::IndexSet;

/// How many parts may be copied into the units of other nonterminals, in all.
const MAX_COPIED: usize = 100_000;

pub(super) struct Corners<'a> {
    grammar: &'a Grammar,
    starts: &'a Starts,
    /// From each nonterminal to the corners that its alternatives call first.
    direct: Vec<Vec<NonterminalId>>,
    room: usize,
}

impl<'a> Corners<'a> {
    pub fn new(grammar: &'a Grammar, starts: &'a Starts, cyclic: &[RuleId]) -> Self {
        let is_a_choice = |id: &NonterminalId| {
            let nonterminal = grammar.nonterminal(*id);
            match nonterminal.role {
                Role::Rule(rule) => cyclic.binary_search(&rule).is_err(),
                Role::Token | Role::Group => true,
                Role::Optional => !starts.of(grammar, &nonterminal.productions[0].parts).nullable,
                Role::Counted | Role::List | Role::Tail => false,
            }
        };
        let callers = (0..grammar.nonterminals.len()).map(NonterminalId::new).filter(is_a_choice);
        let calls: Vec<_> = (callers.flat_map(|caller| {
            let callees = grammar.nonterminal(caller).productions.iter().filter_map(first_call);
            callees.filter(is_a_choice).map(move |callee| (caller, callee))
        }))
        .collect();
        let mut component = vec![0; grammar.nonterminals.len()];
        for (index, members) in Graph::from_iter(calls.clone()).components().iter().enumerate() {
            members.iter().for_each(|member| component[member.index()] = index);
        }
        let mut direct = vec![Vec::new(); grammar.nonterminals.len()];
        for (caller, callee) in calls {
            let roles = (grammar.nonterminal(caller).role, grammar.nonterminal(callee).role);
            if component[caller.index()] == component[callee.index()]
                || matches!(roles, (Role::Rule(one), Role::Rule(other)) if one == other)
            {
                direct[caller.index()].push(callee);
            }
        }
        Self { grammar, starts, direct, room: MAX_COPIED }
    }

    /// `goal` and its corners, each after all that it may match the same text as.
    ///
    /// None if it has no left recursion, or none that can run as a loop.
    pub fn of(&mut self, goal: NonterminalId) -> IndexSet<NonterminalId> {
        // Every cycle passes through a rule or a token, so it is enough to break it there.
        let is_named = matches!(self.grammar.nonterminal(goal).role, Role::Rule(_) | Role::Token);
        let found = (is_named && !self.direct[goal.index()].is_empty()).then(|| self.reach(goal));
        found.flatten().and_then(|corners| self.ordered(&corners)).unwrap_or_default()
    }

    fn reach(&mut self, goal: NonterminalId) -> Option<IndexSet<NonterminalId>> {
        let (mut corners, mut next) = (IndexSet::from([goal]), 0);
        while let Some(&corner) = corners.get_index(next) {
            if corner != goal {
                let productions = self.grammar.nonterminal(corner).productions.iter();
                let size: usize = productions.map(|one| one.parts.len() + 1).sum();
                self.room = self.room.checked_sub(size)?;
            }
            corners.extend(&self.direct[corner.index()]);
            next += 1;
        }
        Some(corners)
    }

    fn ordered(&self, corners: &IndexSet<NonterminalId>) -> Option<IndexSet<NonterminalId>> {
        let mut same_text = Graph::new();
        for &corner in corners {
            same_text.add_node(corner);
            for production in &self.grammar.nonterminal(corner).productions {
                if let Some(callee) = first_call(production).filter(|it| corners.contains(it))
                    && production.parts[1..].iter().all(|part| self.starts.is_nullable(part.kind))
                {
                    same_text.add_edge(corner, callee);
                }
            }
        }
        let has_no_cycle = same_text.cyclic_components().is_empty();
        has_no_cycle.then(|| same_text.components().into_iter().flatten().collect())
    }
}

fn first_call(production: &Production) -> Option<NonterminalId> {
    match production.parts.first()?.kind {
        PartKind::Call(callee, _) => Some(callee),
        _ => None,
    }
}
