//! The repetitions whose turns the engine may leave to the fast path.

use super::texts::Texts;
use crate::front::model::{Expr, ExprKind, Model, Part};
use ichor_runtime::internal::plan::ListId;
use indexmap::IndexMap;

/// The parts of a body, each with whether it captures a token.
type Shape = Vec<(Part, bool)>;

/// The bodies of the unbounded repetitions, each once. Runs of plain characters are left out: the
/// fast path scans those in bulk, and counting their turns would undo that.
pub(crate) struct Lists<'m> {
    /// By `ListId`: a body, and whether it may capture something.
    bodies: IndexMap<Shape, (&'m Expr, bool)>,
}

impl<'m> Lists<'m> {
    pub fn new(model: &'m Model) -> Self {
        let mut capturing: Vec<_> = model.rules.iter().map(|rule| !rule.hidden).collect();
        let mut callers = vec![Vec::new(); model.rules.len()];
        for caller in model.rule_ids().filter(|&id| model.rule(id).hidden) {
            for expr in model.rule(caller).expressions() {
                if let ExprKind::Call(callee, _) = expr.kind {
                    callers[callee.index()].push(caller);
                }
            }
        }
        let mut pending: Vec<_> = model.rule_ids().filter(|&id| model.rule(id).hidden).collect();
        while let Some(id) = pending.pop() {
            let mut branches = model.rule(id).branches.iter();
            if !capturing[id.index()] && branches.any(|branch| captures(&branch.body, &capturing)) {
                capturing[id.index()] = true;
                pending.extend(&callers[id.index()]);
            }
        }
        let mut bodies = IndexMap::new();
        let texts = Texts::new(model);
        for expr in model.expressions() {
            if let ExprKind::Repeat(body, count) = &expr.kind
                && count.max.is_none()
                && texts.stay_within(body)
            {
                let captures = captures(body, &capturing);
                if captures || model.lexicon.vocabulary.has_trivia {
                    bodies.entry(shape(body)).or_insert((&**body, captures));
                }
            }
        }
        Self { bodies }
    }

    /// The list whose turn is `body` and whether that may capture, if it is one.
    pub fn find(&self, body: &Expr) -> Option<(ListId, bool)> {
        let (index, _, &(_, captures)) = self.bodies.get_full(&shape(body))?;
        Some((ListId::new(index), captures))
    }

    /// The turn of each list.
    pub fn turns(&self) -> impl Iterator<Item = (ListId, &'m Expr)> {
        (0..).map(ListId).zip(self.bodies.values().map(|entry| entry.0))
    }
}

fn shape(body: &Expr) -> Shape {
    let is_captured = |expr: &Expr| matches!(&expr.kind, ExprKind::Terminal(it) if it.captured);
    body.descendants().map(|expr| (expr.part(), is_captured(expr))).collect()
}

/// Whether `expr` may add to the tree, given which rules may.
fn captures(expr: &Expr, capturing: &[bool]) -> bool {
    match &expr.kind {
        ExprKind::And(_) | ExprKind::Not(_) => false,
        ExprKind::Terminal(terminal) => terminal.captured,
        ExprKind::Call(rule, _) => capturing[rule.index()],
        ExprKind::Group(..) | ExprKind::Native { .. } => true,
        _ => expr.children().iter().any(|child| captures(child, capturing)),
    }
}
