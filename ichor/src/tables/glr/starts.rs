//! What each nonterminal may begin with, look-ahead aside.

use crate::front::model::Terminals;
use crate::tables::lr::grammar::{Grammar, Part, PartKind};
use ichor_toolkit::Fixpoint;

/// What some parts may begin with.
#[derive(Clone, PartialEq)]
pub(super) struct Start {
    pub first: Terminals,
    pub nullable: bool,
}

/// The [`Start`] of each nonterminal.
pub(super) struct Starts(pub Vec<Start>);

impl Starts {
    pub fn new(grammar: &Grammar) -> Self {
        let count = grammar.nonterminals.len();
        let mut callers = vec![Vec::new(); count];
        for (index, nonterminal) in grammar.nonterminals.iter().enumerate() {
            for part in nonterminal.productions.iter().flat_map(|one| &one.parts) {
                if let PartKind::Call(callee, _) = part.kind {
                    callers[callee.index()].push(index);
                }
            }
        }
        let none = Start { first: Terminals::default(), nullable: false };
        let mut starts = Self(vec![none; count]);
        Fixpoint::worklist(0..count, |index, due| {
            let mut start = starts.0[index].clone();
            for production in &grammar.nonterminals[index].productions {
                let one = starts.of(grammar, &production.parts);
                start.first.union_with(&one.first);
                start.nullable |= one.nullable;
            }
            if start != starts.0[index] {
                starts.0[index] = start;
                callers[index].iter().for_each(|&caller| due.push(caller));
            }
        });
        starts
    }

    pub fn of(&self, grammar: &Grammar, parts: &[Part]) -> Start {
        let mut first = Terminals::default();
        let nullable = parts.iter().all(|part| {
            match part.kind {
                PartKind::Terminal { set, .. } => first.union_with(grammar.set(set)),
                PartKind::Call(callee, _) => first.union_with(&self.0[callee.index()].first),
                _ => {}
            }
            self.is_nullable(part.kind)
        });
        Start { first, nullable }
    }

    pub fn is_nullable(&self, part: PartKind) -> bool {
        match part {
            PartKind::Terminal { .. } => false,
            PartKind::Call(callee, _) => self.0[callee.index()].nullable,
            _ => true,
        }
    }
}
