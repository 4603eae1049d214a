//! Finds the tokens without which an expression is bound to fail, so that it need not be entered.

use crate::front::model::{Branch, Expr, ExprKind, Matcher, Model, Terminal};
use ichor_runtime::internal::plan::RuleId;
use indexmap::IndexSet;
use std::collections::HashMap;

/// Past these an expression simply gets no guard, which keeps the work linear.
const MAX_DEPTH: usize = 100;
const MAX_TERMINALS: usize = 256;

/// What an expression does if every terminal that it tries fails.
#[derive(Clone, Default)]
struct Refusal<'m> {
    tried: IndexSet<&'m Terminal>,
    /// Whether it then matches nothing and succeeds.
    succeeds: bool,
}

pub(crate) struct Guards<'m> {
    model: &'m Model,
    rules: HashMap<RuleId, Option<Refusal<'m>>>,
    depth: usize,
    /// Whether to give up where more than the next token's kind matters.
    exact: bool,
}

/// The terminals that something tries, and no others, where the next token suits none of them.
pub(crate) type Guard<'m> = Option<IndexSet<&'m Terminal>>;

impl<'m> Guards<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, rules: HashMap::new(), depth: 0, exact: true }
    }

    /// For messages, which can do with the terminals that something usually begins with.
    pub fn ignoring_tests(model: &'m Model) -> Self {
        Self { exact: false, ..Self::new(model) }
    }

    pub fn of_rule(&mut self, id: RuleId) -> Guard<'m> {
        self.rule(id).filter(|refusal| !refusal.succeeds).map(|refusal| refusal.tried)
    }

    /// As [`Self::of_rule`], also for a rule that may match the empty text.
    pub fn tried_by(&mut self, id: RuleId) -> Guard<'m> {
        self.rule(id).map(|refusal| refusal.tried)
    }

    pub fn of_expression(&mut self, expr: &'m Expr) -> Guard<'m> {
        self.expression(expr).filter(|refusal| !refusal.succeeds).map(|refusal| refusal.tried)
    }

    fn expression(&mut self, expr: &'m Expr) -> Option<Refusal<'m>> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let refusal = match &expr.kind {
            ExprKind::Terminal(terminal) if !self.exact || self.depends_on_kind_alone(terminal) => {
                Some(Refusal { tried: IndexSet::from([terminal]), succeeds: false })
            }
            ExprKind::Sequence(items) => self.until(false, items, Self::expression),
            ExprKind::Choice(items) => self.until(true, items, Self::expression),
            ExprKind::Repeat(_, count) if count.max == Some(0) => None,
            ExprKind::Repeat(body, count) => self
                .expression(body)
                .map(|body| Refusal { succeeds: body.succeeds || count.min == 0, ..body }),
            ExprKind::Group(_, body) => self.expression(body),
            ExprKind::Call(rule, _) => self.rule(*rule),
            _ if self.exact => None,
            ExprKind::Adjacent(body) | ExprKind::Layout(_, body) | ExprKind::Remember(_, body) => {
                self.expression(body)
            }
            ExprKind::Native { .. } => None,
            _ => Some(Refusal { succeeds: true, ..Refusal::default() }),
        };
        self.depth -= 1;
        refusal
    }

    fn depends_on_kind_alone(&self, terminal: &Terminal) -> bool {
        let Matcher::Tokens(kinds) = &terminal.matcher else { return false };
        self.model.lexicon.contextual_index(kinds).is_none()
    }

    /// Goes through `items` until the success of one is `decisive`.
    fn until<T: 'm>(
        &mut self,
        decisive: bool,
        items: impl IntoIterator<Item = &'m T>,
        refusal: fn(&mut Self, &'m T) -> Option<Refusal<'m>>,
    ) -> Option<Refusal<'m>> {
        let mut tried = IndexSet::new();
        for item in items {
            let item = refusal(self, item)?;
            tried.extend(item.tried);
            if tried.len() > MAX_TERMINALS {
                return None;
            }
            if item.succeeds == decisive {
                return Some(Refusal { tried, succeeds: decisive });
            }
        }
        Some(Refusal { tried, succeeds: !decisive })
    }

    fn rule(&mut self, id: RuleId) -> Option<Refusal<'m>> {
        if let Some(known) = self.rules.get(&id) {
            return known.clone();
        }
        let branches = &self.model.rule(id).branches;
        let has_tails = branches.iter().any(|branch| branch.left.is_some());
        let heads = branches.iter().filter(|branch| branch.left.is_none());
        // Which tails follow an empty operand depends on the caller's bound.
        let refusal =
            self.until(true, heads, Self::head).filter(|heads| !(heads.succeeds && has_tails));
        self.rules.insert(id, refusal.clone());
        refusal
    }

    fn head(&mut self, branch: &'m Branch) -> Option<Refusal<'m>> {
        self.expression(&branch.body).filter(|body| !(body.succeeds && branch.right.is_some()))
    }
}
