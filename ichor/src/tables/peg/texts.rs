//! Finds the expressions that keep their remembered texts to themselves.
//!
//! Only those can be the turns of a list, for a segment says nothing of remembered texts.

use crate::front::model::{Expr, ExprKind, Matcher, Model};
use ichor_runtime::internal::plan::NameId;
use std::collections::BTreeSet;

/// How remembered texts cross the bounds of an expression.
#[derive(Clone, Default, PartialEq)]
struct Flow {
    /// The labels that it may recall from before it.
    recalls: BTreeSet<NameId>,
    /// Whether it may leave a text to what follows it.
    leaves: bool,
}

pub(super) struct Texts {
    /// By `RuleId`: the flow of a call. Empty if the grammar remembers nothing.
    calls: Vec<Flow>,
}

impl Texts {
    pub fn new(model: &Model) -> Self {
        let count = if model.remembers_text() { model.rules.len() } else { 0 };
        let mut texts = Self { calls: vec![Flow::default(); count] };
        loop {
            let before = texts.calls.clone();
            // Rules mostly call later ones, so going backward settles in few rounds.
            for (index, rule) in model.rules[..count].iter().enumerate().rev() {
                let mut flow = Flow::default();
                rule.branches.iter().for_each(|it| texts.add(&it.body, &mut Vec::new(), &mut flow));
                texts.calls[index] = Flow { leaves: flow.leaves && rule.hidden, ..flow };
            }
            if texts.calls == before {
                return texts;
            }
        }
    }

    /// Whether `expr` recalls only what it has remembered itself, and leaves none of that behind.
    pub fn stay_within(&self, expr: &Expr) -> bool {
        let mut flow = Flow::default();
        if !self.calls.is_empty() {
            self.add(expr, &mut Vec::new(), &mut flow);
        }
        flow == Flow::default()
    }

    /// Adds the flow of `expr`. `bound` are the labels that surely have a text, before and after.
    fn add(&self, expr: &Expr, bound: &mut Vec<NameId>, flow: &mut Flow) {
        let before = bound.len();
        for child in expr.children() {
            self.add(child, bound, flow);
            if !matches!(expr.kind, ExprKind::Sequence(_)) {
                bound.truncate(before);
            }
        }
        match &expr.kind {
            ExprKind::Remember(label, _) => {
                bound.push(*label);
                flow.leaves = true;
            }
            ExprKind::Call(rule, _) => {
                let call = &self.calls[rule.index()];
                flow.recalls.extend(call.recalls.iter().filter(|label| !bound.contains(label)));
                flow.leaves |= call.leaves;
            }
            ExprKind::Terminal(terminal) => {
                if let Matcher::RememberedToken(label) | Matcher::RememberedText(label) =
                    terminal.matcher
                {
                    flow.recalls.extend(Some(label).filter(|label| !bound.contains(label)));
                }
            }
            _ => {}
        }
    }
}
