//! What may match without taking anything, and so what may come first.

use super::measure::{Measure, Smallest};
use crate::front::model::{Expr, ExprKind, Matcher, Model, Pattern, PatternKind, preorder};
use ichor_runtime::internal::plan::RuleId;

/// Which rules and patterns may succeed without taking a token or a character. Tests and
/// back-references may; a token from a lexer never does.
pub(crate) struct Nullable {
    rules: Vec<bool>,
    patterns: Vec<bool>,
    callbacks: Vec<bool>,
}

impl Nullable {
    pub fn new(model: &Model) -> Self {
        let smallest = Smallest::new(model, Measure::Input);
        let empty =
            |sizes: Vec<Option<u64>>| sizes.into_iter().map(|size| size == Some(0)).collect();
        let callbacks = model.lexicon.vocabulary.callbacks.iter().map(|it| it.nullable).collect();
        Self { rules: empty(smallest.rules), patterns: empty(smallest.patterns), callbacks }
    }

    pub fn rule(&self, id: RuleId) -> bool {
        self.rules[id.index()]
    }

    pub fn expr(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Choice(items) => items.iter().any(|item| self.expr(item)),
            ExprKind::Repeat(body, count) => count.min == 0 || self.expr(body),
            ExprKind::And(_) | ExprKind::Not(_) => true,
            ExprKind::Call(rule, _) => self.rule(*rule),
            ExprKind::Native { callback, .. } => self.callbacks[callback.index()],
            ExprKind::Terminal(terminal) => match terminal.matcher {
                Matcher::Tokens(_) | Matcher::RememberedToken(_) => false,
                Matcher::RememberedText(_) => true,
                Matcher::Text(pattern) => self.patterns[pattern.index()],
                Matcher::NativeText(callback) => self.callbacks[callback.index()],
            },
            _ => expr.children().iter().all(|item| self.expr(item)),
        }
    }

    pub fn pattern(&self, pattern: &Pattern) -> bool {
        match &pattern.kind {
            PatternKind::Class(_) => false,
            PatternKind::Choice(items) => items.iter().any(|item| self.pattern(item)),
            PatternKind::Repeat(body, count) => count.min == 0 || self.pattern(body),
            PatternKind::And(_) | PatternKind::Not(_) => true,
            PatternKind::Reference(id) => self.patterns[id.index()],
            _ => pattern.children().iter().all(|item| self.pattern(item)),
        }
    }

    /// `expr` and all inside it that may be tried where it starts, in written order. What is inside
    /// `&` and `!` is among them only `with_look_ahead`.
    pub fn leading<'e>(&self, expr: &'e Expr, with_look_ahead: bool) -> Vec<&'e Expr> {
        preorder(expr, |expr| match &expr.kind {
            ExprKind::Sequence(items) => up_to_first(items, |item| !self.expr(item)),
            ExprKind::And(_) | ExprKind::Not(_) if !with_look_ahead => &[],
            _ => expr.children(),
        })
        .collect()
    }

    /// `expr` and all inside it that may be the last to take anything, in written order.
    pub fn trailing<'e>(&self, expr: &'e Expr) -> impl Iterator<Item = &'e Expr> {
        preorder(expr, |expr| match &expr.kind {
            ExprKind::Sequence(items) => {
                &items[items.iter().rposition(|item| !self.expr(item)).unwrap_or(0)..]
            }
            ExprKind::And(_) | ExprKind::Not(_) => &[],
            _ => expr.children(),
        })
    }

    /// `pattern` and all inside it that may be tried where it starts, in written order.
    pub fn leading_patterns<'p>(&self, pattern: &'p Pattern) -> Vec<&'p Pattern> {
        preorder(pattern, |pattern| match &pattern.kind {
            PatternKind::Sequence(items) => up_to_first(items, |item| !self.pattern(item)),
            _ => pattern.children(),
        })
        .collect()
    }
}

fn up_to_first<T>(items: &[T], stops: impl Fn(&T) -> bool) -> &[T] {
    items.iter().position(stops).map_or(items, |last| &items[..=last])
}
