//! The least size of each rule and pattern, by one measure or another.

use super::least::{Costs, Term};
use crate::front::model::{Definition, Expr, ExprKind, Matcher, Model, Pattern, PatternKind};
use ichor_runtime::internal::plan::{CallbackId, PatternId, RuleId};

/// What is counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    /// The tokens or characters that are taken.
    Input,
    /// The expressions that are matched, those that match nothing included.
    Steps,
}

/// The least size of any match. `None` is for recursion with no way out; a test is taken to pass,
/// and `[]` to match.
pub(crate) struct Smallest {
    pub rules: Vec<Option<u64>>,
    pub patterns: Vec<Option<u64>>,
}

impl Smallest {
    pub fn new(model: &Model, measure: Measure) -> Self {
        let patterns = &model.lexicon.patterns;
        let costs = Costs::new(model.rules.len() + patterns.len());
        let mut equations = Equations { model, measure, costs };
        for id in model.rule_ids() {
            equations.define_rule(id);
        }
        for (index, pattern) in patterns.iter().enumerate() {
            let body = equations.pattern(&pattern.body);
            equations.costs.define(model.rules.len() + index, body);
        }
        let mut rules = equations.costs.solve();
        let patterns = rules.split_off(model.rules.len());
        Self { rules, patterns }
    }

    pub fn of(&self, definition: Definition) -> Option<u64> {
        match definition {
            Definition::Rule(id) => self.rules[id.index()],
            Definition::Pattern(id) => self.patterns[id.index()],
        }
    }
}

struct Equations<'a> {
    model: &'a Model,
    measure: Measure,
    costs: Costs,
}

impl Equations<'_> {
    fn step(&mut self, parts: &[Term]) -> Term {
        self.costs.sum((self.measure == Measure::Steps).into(), parts)
    }

    fn define_rule(&mut self, id: RuleId) {
        let (own, branches) = (self.costs.definition(id.index()), &self.model.rule(id).branches);
        for branch in branches {
            let mut parts = vec![self.expr(&branch.body)];
            parts.extend(branch.left.iter().chain(&branch.right).map(|_| own));
            let total = self.step(&parts);
            self.costs.define(id.index(), total);
        }
        if branches.is_empty() {
            let like_empty_class = self.costs.constant(1);
            self.costs.define(id.index(), like_empty_class);
        }
    }

    fn reference(&self, id: PatternId) -> Term {
        self.costs.definition(self.model.rules.len() + id.index())
    }

    fn callback(&mut self, id: CallbackId) -> Term {
        let nullable = self.model.lexicon.vocabulary.callbacks[id.index()].nullable;
        if nullable { self.step(&[]) } else { self.costs.constant(1) }
    }

    fn choice(&mut self, alternatives: &[Term]) -> Term {
        if alternatives.is_empty() {
            self.costs.constant(1)
        } else {
            self.costs.minimum(alternatives)
        }
    }

    fn expr(&mut self, expr: &Expr) -> Term {
        let parts: Vec<_> = expr.children().iter().map(|it| self.expr(it)).collect();
        match &expr.kind {
            ExprKind::Choice(_) => self.choice(&parts),
            ExprKind::Repeat(_, count) => {
                let turns = self.costs.times(count.min, parts[0]);
                self.step(&[turns])
            }
            ExprKind::And(_) | ExprKind::Not(_) => self.step(&[]),
            ExprKind::Call(rule, _) => self.costs.definition(rule.index()),
            ExprKind::Native { callback, .. } => self.callback(*callback),
            ExprKind::Terminal(terminal) => match terminal.matcher {
                Matcher::Tokens(_) | Matcher::RememberedToken(_) | Matcher::RememberedText(_) => {
                    self.costs.constant(1)
                }
                Matcher::Text(pattern) => self.reference(pattern),
                Matcher::NativeText(callback) => self.callback(callback),
            },
            _ => self.step(&parts),
        }
    }

    fn pattern(&mut self, pattern: &Pattern) -> Term {
        let parts: Vec<_> = pattern.children().iter().map(|it| self.pattern(it)).collect();
        match &pattern.kind {
            PatternKind::Class(_) => self.costs.constant(1),
            PatternKind::Choice(_) => self.choice(&parts),
            PatternKind::Repeat(_, count) => {
                let turns = self.costs.times(count.min, parts[0]);
                self.step(&[turns])
            }
            PatternKind::And(_) | PatternKind::Not(_) => self.step(&[]),
            PatternKind::Reference(id) => self.reference(*id),
            _ => self.step(&parts),
        }
    }
}
