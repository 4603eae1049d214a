//! Finds the right operands that are more than a bare name at the end of a branch, and gives each
//! call its bound.
//!
//! A bound is all that an engine is told of levels. Two things need more, and get a copy of a rule:
//!
//! - An operand may stand in another rule, as in `neg := "!" s`. The copy of `neg` that `s` calls
//!   has the bound on its `s`, and other callers keep the original.
//! - `s^sum` also shuts out the looser branches that do not start with `s`, such as a prefix `not`.
//!   The copy lacks them, and its operands are the copy again.

#[cfg(test)]
mod tests;

use super::{MOST_IDS, Result, at_most};
use crate::front::analysis::Nullable;
use crate::front::model::{Bar, Branch, CallSite, Expr, ExprKind, Level, Model, Place, Rule};
use ichor_ir::{Engine, Style};
use ichor_runtime::internal::plan::{NameId, RuleId, RuleInfo};
use ichor_toolkit::Graph;
use indexmap::IndexSet;
use std::collections::{BTreeSet, HashMap, HashSet};

/// The most expressions in all copies together.
const MOST_COPIED: usize = 1 << 20;

/// A branch that is waiting for its right operand.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Operator {
    /// Its rule's [`Rule::capture`], which the instances of a rule with parameters share.
    family: NameId,
    /// The [`Variant::cut`] of its rule, which its operand inherits.
    cut: Option<Level>,
    bound: Level,
}

/// A written rule, or a copy of one.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    rule: RuleId,
    /// The level from which on it has no branches.
    cut: Option<Level>,
    /// The operators whose operand may be at its end, outermost first.
    operators: Vec<Operator>,
}

/// What holds of all the rules that have one capture name and levels.
#[derive(Default)]
struct Family {
    /// The levels that have a branch without a left operand.
    heads: BTreeSet<Level>,
    bars: IndexSet<Bar>,
    /// The rules that may end with a call of the family, at any remove.
    carriers: IndexSet<RuleId>,
}

/// Bounds the calls of `model`, and adds the copies after its other rules.
pub(super) fn bind(model: &mut Model) -> Result<()> {
    if model.rules.iter().any(|rule| !rule.levels.is_empty()) {
        let nullable = Nullable::new(model);
        let plain = |rule| Variant { rule, cut: None, operators: Vec::new() };
        let mut binder = Binder {
            model,
            nullable: &nullable,
            families: families(model, &nullable),
            variants: model.rule_ids().map(plain).collect(),
        };
        let (mut rules, mut copied) = (Vec::new(), 0);
        while let Some(variant) = binder.variants.get_index(rules.len()).cloned() {
            let mut rule = binder.rule(&variant)?;
            if rules.len() >= model.rules.len() {
                rule.copy_of = Some(variant.rule);
                copied += rule.expressions().count();
                at_most(MOST_COPIED, copied, "expressions in rules that levels copy", rule.span)?;
            }
            rules.push(rule);
        }
        let is_only_cut = |variant: &Variant| variant.cut.is_some() && variant.operators.is_empty();
        let cuts = (0..).map(RuleId).zip(&binder.variants).filter(|it| is_only_cut(it.1));
        let cuts: Vec<_> = cuts.map(|(copy, variant)| (variant.rule, copy)).collect();
        model.rules = rules;
        note_strict_rules(model, &cuts);
        // No parse starts from a copy.
        let infos = model.schema.rules.to_mut();
        for original in model.rules.iter().filter_map(|rule| rule.copy_of) {
            infos.push(RuleInfo { hidden: true, ..infos[original.index()].clone() });
        }
    }
    note_tightest_bounds(model);
    Ok(())
}

fn families(model: &Model, nullable: &Nullable) -> HashMap<NameId, Family> {
    let mut families: HashMap<_, Family> = HashMap::new();
    let mut ends = Graph::new();
    for id in model.rule_ids() {
        let rule = model.rule(id);
        for branch in &rule.branches {
            if !rule.levels.is_empty() {
                let family = families.entry(rule.capture).or_default();
                family.heads.extend(branch.left.is_none().then_some(branch.level));
                family.bars.extend(rule.bars_of(branch).into_iter().flatten());
            }
            for last in nullable.trailing(&branch.body).filter(|_| branch.right.is_none()) {
                let ExprKind::Call(callee, site) = last.kind else { continue };
                ends.add_edge(callee, id);
                if !model.rule(callee).levels.is_empty() && site.place != Place::Parenthesised {
                    families.entry(model.rule(callee).capture).or_default().carriers.insert(id);
                }
            }
        }
    }
    for family in families.values_mut() {
        family.carriers = ends.reachable_from(family.carriers.iter().copied());
    }
    families
}

/// Each call that has a bound: its callee, and that bound.
fn bounded_calls(model: &Model) -> impl Iterator<Item = (RuleId, Level)> {
    model.rule_ids().flat_map(|id| {
        let rule = model.rule(id);
        let bare = rule.branches.iter().filter(|branch| branch.right.is_some());
        let calls = rule.expressions().filter_map(|expr| match expr.kind {
            ExprKind::Call(callee, site) => Some((callee, site.bound?)),
            _ => None,
        });
        bare.map(move |branch| (id, rule.right_bound(branch))).chain(calls)
    })
}

/// Sets [`Rule::is_strict`]. `cuts` has each copy that only lacks levels, after its original.
fn note_strict_rules(model: &mut Model, cuts: &[(RuleId, RuleId)]) {
    let loosest_head =
        |rule: &Rule| rule.branches.iter().rfind(|it| it.left.is_none()).map(|it| it.level);
    let loosest_heads: Vec<_> = model.rules.iter().map(loosest_head).collect();
    let lax = bounded_calls(model)
        .filter(|&(callee, bound)| loosest_heads[callee.index()] >= Some(bound));
    let lax_families: HashSet<_> = lax.map(|(callee, _)| model.rule(callee).capture).collect();
    for id in cuts.iter().flat_map(|&(original, copy)| [original, copy]) {
        let rule = &mut model.rules[id.index()];
        rule.is_strict = !lax_families.contains(&rule.capture);
    }
}

fn note_tightest_bounds(model: &mut Model) {
    let mut bounds: Vec<_> = model.rules.iter().map(Rule::all_levels).collect();
    for (callee, bound) in bounded_calls(model) {
        for id in [callee, model.stand_in(callee)] {
            bounds[id.index()] = bound.min(bounds[id.index()]);
        }
    }
    model.rules.iter_mut().zip(bounds).for_each(|(rule, bound)| rule.tightest_bound = bound);
}

struct Binder<'m> {
    model: &'m Model,
    nullable: &'m Nullable,
    families: HashMap<NameId, Family>,
    /// By `RuleId`.
    variants: IndexSet<Variant>,
}

/// What the end of one branch is the end of.
struct Ending {
    operators: Vec<Operator>,
    /// The family whose bars look along the right edge here.
    watcher: Option<NameId>,
    /// The families of which an operand has been found.
    found: Vec<NameId>,
}

impl Binder<'_> {
    fn rule(&mut self, variant: &Variant) -> Result<Rule> {
        let written = self.model.rule(variant.rule);
        let mut rule = written.clone();
        if !rule.levels.is_empty() {
            rule.bars = self.families[&rule.capture].bars.iter().copied().collect();
        }
        rule.branches.retain(|branch| variant.cut.is_none_or(|cut| branch.level < cut));
        for branch in &mut rule.branches {
            self.branch(variant, branch)?;
        }
        Ok(rule)
    }

    fn branch(&mut self, variant: &Variant, branch: &mut Branch) -> Result<()> {
        let rule = self.model.rule(variant.rule);
        // In other notations, only the bare name is an operand.
        if branch.right.is_some() || self.model.style != Style::Aether {
            return self.expr(&mut branch.body, None);
        }
        let mut operators = variant.operators.clone();
        if branch.level > Level(0) || self.ends_with_named_level(rule, &branch.body) {
            let (family, bound) = (rule.capture, rule.right_bound(branch));
            operators.push(Operator { family, cut: variant.cut, bound });
        }
        let mut ending = Ending { operators, watcher: None, found: Vec::new() };
        let (mut body, is_nullable) = (branch.body.clone(), self.nullable.expr(&branch.body));
        self.expr(&mut body, Some(&mut ending))?;
        branch.ends_in_operand = ending.found.contains(&rule.capture);

        // Under `peg`, a branch that hands an edge on must clear it where no operand comes last.
        let has_bars = |family: &NameId| !self.families[family].bars.is_empty();
        ending.watcher = match !rule.levels.is_empty() && has_bars(&rule.capture) {
            true => branch.ends_in_operand.then_some(rule.capture),
            false => variant.operators.iter().map(|it| it.family).rfind(has_bars),
        };
        if ending.watcher.is_some() && self.model.engine == Some(Engine::Peg) {
            self.expr(&mut branch.body, Some(&mut ending))?;
            if is_nullable {
                beside_clearing(&mut branch.body, 0);
            }
        } else {
            branch.body = body;
        }
        Ok(())
    }

    /// Whether `body` ends with `rule^level`, which is an operand wherever the bare name is one.
    fn ends_with_named_level(&self, rule: &Rule, body: &Expr) -> bool {
        let last = match &body.kind {
            ExprKind::Sequence(items) => items.last().unwrap_or(body),
            _ => body,
        };
        matches!(last.kind, ExprKind::Call(callee, CallSite { bound: Some(_), .. })
            if self.model.rule(callee).capture == rule.capture)
    }

    /// Binds the calls in `expr`. It has an `ending` if it may be the last that its branch matches.
    fn expr(&mut self, expr: &mut Expr, mut ending: Option<&mut Ending>) -> Result<()> {
        let keeps_edge = match &mut expr.kind {
            ExprKind::Call(callee, site) => {
                let operators = ending.as_ref().map_or(&[][..], |ending| &ending.operators);
                let variant = self.variant(*callee, site, operators);
                let mut found: Vec<_> = variant.operators.iter().map(|it| it.family).collect();
                let own = self.model.rule(*callee);
                found.extend((site.place == Place::Operand).then_some(own.capture));
                let sets_edge =
                    !own.levels.is_empty() && !self.families[&own.capture].bars.is_empty();
                let index = self.variants.insert_full(variant).0;
                at_most(MOST_IDS, index, "rules, with those that levels copy", expr.span)?;
                *callee = RuleId::new(index);
                let Some(ending) = &mut ending else { return Ok(()) };
                let is_watched = |it| found.contains(&it) && (!sets_edge || own.capture == it);
                let keeps_edge = ending.watcher.is_some_and(is_watched);
                ending.found.extend(found);
                keeps_edge
            }
            ExprKind::Terminal(_) | ExprKind::Native { .. } => false,
            ExprKind::And(body) | ExprKind::Not(body) => return self.expr(body, None),
            ExprKind::Sequence(items) => {
                let last = items.iter().rposition(|item| !self.nullable.expr(item)).unwrap_or(0);
                return items.iter_mut().enumerate().try_for_each(|(index, item)| {
                    self.expr(item, ending.as_deref_mut().filter(|_| index >= last))
                });
            }
            _ => {
                let mut children = expr.children_mut().iter_mut();
                return children.try_for_each(|child| self.expr(child, ending.as_deref_mut()));
            }
        };
        if !keeps_edge && ending.is_some_and(|ending| ending.watcher.is_some()) {
            beside_clearing(expr, 1);
        }
        Ok(())
    }

    /// What a call of `rule` at the end of `operators` must call. It may make the call an operand.
    fn variant(&self, rule: RuleId, site: &mut CallSite, mut operators: &[Operator]) -> Variant {
        let callee = self.model.rule(rule);
        let first_head =
            |bound| self.families[&callee.capture].heads.range(bound..).next().copied();
        let mut cut = site.bound.and_then(first_head);
        let own = operators.iter().position(|it| it.family == callee.capture);
        if let Some(index) = own.filter(|_| !callee.levels.is_empty()) {
            let operator = operators[index];
            operators = &operators[..index];
            if site.place != Place::Parenthesised {
                cut = if site.bound.is_some() { cut } else { operator.cut };
                (site.bound, site.place) = (site.bound.or(Some(operator.bound)), Place::Operand);
            }
        }
        let is_carried = |it: &Operator| self.families[&it.family].carriers.contains(&rule);
        Variant { rule, cut, operators: operators.iter().copied().filter(is_carried).collect() }
    }
}

/// Makes `expr` a sequence of itself and, at `index`, [`ExprKind::ClearEdge`].
fn beside_clearing(expr: &mut Expr, index: usize) {
    let (kind, span) = (std::mem::replace(&mut expr.kind, ExprKind::ClearEdge), expr.span);
    let mut items = vec![Expr { kind, span }];
    items.insert(index, Expr { kind: ExprKind::ClearEdge, span });
    expr.kind = ExprKind::Sequence(items);
}
