//! Peggy's `&{…}` and `!{…}`, as callbacks.
//!
//! The code sees the labelled items before it. So each of those has its text pushed on the stack
//! of remembered texts, and dropped again at the end of its sequence.

use ichor_ir::{CallbackKey, Expr, ExprKind, Name, Native, NativeRole, Span, StackOperation};

use crate::exprs;

/// What the predicates of the rule that is being read depend on.
#[derive(Default)]
pub struct Predicates {
    /// The first string of each callback's key.
    pub module: String,
    rule: String,
    /// How many the rule has had.
    count: usize,
    /// The labels of the finished items of all open sequences.
    labels: Vec<String>,
}

/// An item of a sequence.
pub struct Item {
    pub is_plucked: bool,
    pub label: Option<Name>,
    pub expr: Expr,
    /// How many predicates the rule has had at its end.
    predicates: usize,
}

impl Predicates {
    pub fn start_rule(&mut self, name: &str) {
        (self.rule, self.count) = (name.to_owned(), 0);
    }

    /// The test that is written at `span`, and how many bytes it takes.
    pub fn test(&mut self, span: Span) -> (Expr, usize) {
        self.count += 1;
        let function = match self.count {
            1 => self.rule.clone(),
            count => format!("{}#{count}", self.rule),
        };
        let bytes =
            function.len() + self.labels.iter().map(|it| size_of_val(it) + it.len()).sum::<usize>();
        let key = CallbackKey { module: self.module.clone(), function };
        let native = Native::built_in(key, NativeRole::Predicate(self.labels.clone()));
        (ExprKind::Native(Box::new(native)).at(span), bytes)
    }

    /// Notes an item that has just been read.
    pub fn item(&mut self, is_plucked: bool, label: Option<Name>, expr: Expr) -> Item {
        self.labels.extend(label.iter().map(|label| label.text.clone()));
        Item { is_plucked, label, expr, predicates: self.count }
    }

    /// Ends a sequence: remembers the labelled items that a predicate follows, and gives the steps
    /// that forget them.
    pub fn close(&mut self, items: &mut [Item]) -> Vec<Expr> {
        let mut drops = Vec::new();
        for item in items.iter_mut().filter(|item| item.label.is_some()) {
            self.labels.pop();
            if item.predicates < self.count {
                drops.push(exprs::stack_operation(StackOperation::Drop, item.expr.span));
                item.expr = exprs::pushed(exprs::take(&mut item.expr), StackOperation::PushPlace);
            }
        }
        drops
    }
}
