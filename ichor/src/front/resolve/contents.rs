//! What can stand directly in each kind of node, and what each rule gives its caller.

use crate::front::model::{Branch, Expr, ExprKind, Rule};
use ichor_runtime::internal::plan::{Content, KindId, NameId, RuleId, Table};
use indexmap::IndexSet;

/// Hidden rules are followed this deep to see whether they always capture something.
const DEEPEST: usize = 16;

/// `Schema::kind_contents` and `Schema::rule_contents`.
pub(super) fn tables(rules: &[Rule], kind_count: usize) -> [Table<Table<Content>>; 2] {
    let mut of_kinds = vec![IndexSet::new(); kind_count];
    let mut of_rules = vec![IndexSet::new(); rules.len()];
    let mut captures = Captures { rules, known: vec![None; rules.len()], depth: 0 };
    for (id, rule) in (0..).map(RuleId).zip(rules) {
        for branch in &rule.branches {
            let own = match node_kind(branch) {
                Some(kind) => {
                    of_rules[id.index()].insert(Content::Child(kind, NameId::NONE));
                    let own = &mut of_kinds[kind.index()];
                    own.extend((!captures.branch(branch)).then_some(Content::Nothing));
                    own
                }
                None => &mut of_rules[id.index()],
            };
            own.extend(branch.left.map(|operand| Content::Rule(id, operand.label)));
            gather(&branch.body, own);
            own.extend(branch.right.map(|operand| Content::Rule(id, operand.label)));
        }
        for expr in rule.expressions() {
            if let ExprKind::Group(tag, body) = &expr.kind {
                let own = &mut of_kinds[tag.kind.index()];
                own.extend((!captures.expr(body)).then_some(Content::Nothing));
                gather(body, own);
            }
        }
    }
    [of_kinds, of_rules].map(|sets| sets.into_iter().map(Table::from_iter).collect())
}

/// The kind of the node that a branch makes, if it makes one.
fn node_kind(branch: &Branch) -> Option<KindId> {
    branch.kind.filter(|_| !branch.is_transparent)
}

fn gather(expr: &Expr, contents: &mut IndexSet<Content>) {
    contents.insert(match &expr.kind {
        ExprKind::Terminal(it) if it.captured => Content::Child(it.tag.kind, it.tag.label),
        ExprKind::Terminal(it) => Content::Token(it.tag.kind),
        ExprKind::Call(rule, site) => Content::Rule(*rule, site.label),
        ExprKind::Group(tag, _) => Content::Child(tag.kind, tag.label),
        ExprKind::Native { .. } => Content::Anything,
        ExprKind::And(_) | ExprKind::Not(_) => return,
        _ => return expr.children().iter().for_each(|child| gather(child, contents)),
    });
}

/// Tells whether every match of something is known to capture.
struct Captures<'a> {
    rules: &'a [Rule],
    /// By `RuleId`.
    known: Vec<Option<bool>>,
    depth: usize,
}

impl Captures<'_> {
    fn branch(&mut self, branch: &Branch) -> bool {
        branch.left.or(branch.right).is_some() || self.expr(&branch.body)
    }

    fn expr(&mut self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Terminal(terminal) => terminal.captured,
            ExprKind::Group(..) => true,
            ExprKind::Call(rule, _) => !self.rules[rule.index()].hidden || self.hidden(*rule),
            ExprKind::Choice(items) => items.iter().all(|item| self.expr(item)),
            ExprKind::Repeat(_, count) if count.min == 0 => false,
            ExprKind::And(_) | ExprKind::Not(_) => false,
            _ => expr.children().iter().any(|child| self.expr(child)),
        }
    }

    fn hidden(&mut self, rule: RuleId) -> bool {
        if self.known[rule.index()].is_none() && self.depth < DEEPEST {
            (self.known[rule.index()], self.depth) = (Some(false), self.depth + 1);
            let captures = self.rules[rule.index()].branches.iter().all(|it| self.branch(it));
            (self.known[rule.index()], self.depth) = (Some(captures), self.depth - 1);
        }
        self.known[rule.index()] == Some(true)
    }
}
