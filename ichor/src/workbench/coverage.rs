//! Which alternatives of a grammar some inputs have taken.
//!
//! No engine records that. So the inputs are parsed with a copy of the model in which each
//! alternative makes a node of its own kind.

use crate::front::model::{Expr, ExprKind, KindOrigin, Model};
use crate::tables::{Compiled, Optimise};
use crate::{Error, Grammar};
use ichor_ir::{Engine, Span};
use ichor_runtime::internal::fast::Tag;
use ichor_runtime::internal::plan::{KindClass, KindId, KindInfo, NameId, RuleId};
use ichor_runtime::{Parser, Tree};
use ichor_toolkit::Graph;
use indexmap::IndexMap;
use std::collections::HashMap;

/// An alternative of a rule, or of a choice inside one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alternative {
    /// The rule that holds it.
    pub rule: String,
    /// Where it is written.
    pub span: Span,
    /// Whether an input has taken it.
    pub is_reached: bool,
}

/// The alternatives that a grammar's root leads to, and which of them inputs have taken.
pub struct Coverage {
    parser: Parser,
    /// The copies of a hidden rule and the instances of one with parameters share their entries.
    alternatives: IndexMap<Span, Alternative>,
    probes: HashMap<KindId, Span>,
}

impl Coverage {
    /// The alternatives of a grammar, with none reached.
    ///
    /// # Errors
    /// As [`Grammar::check`], or if the grammar is too near its limits to take the probes.
    pub fn new(grammar: &Grammar) -> Result<Self, Error> {
        let mut diagnostics = Vec::new();
        let coverage = grammar.with_compiled(|compiled| {
            let mut prober = Prober::new(compiled.model.clone());
            prober.probe_rules();
            let Prober { mut model, alternatives, probes } = prober;
            // A probe can make a conflict, but no ambiguity that was not there.
            model.engine = model.engine.filter(|&it| it == Engine::Peg || model.yacc.is_some());
            let probed = Compiled::new(model, grammar.limits(), Optimise::No, &mut diagnostics)?;
            Some(Self { parser: probed.parser(), alternatives, probes })
        })?;
        coverage.ok_or_else(|| Error::Grammar(grammar.diagnostics(diagnostics)))
    }

    /// Notes what `source` takes, from the grammar's root or another. One that fails takes nothing.
    pub fn add(&mut self, source: &str, root: Option<&str>) {
        for span in self.taken_by(source, root).0 {
            self.alternatives.entry(span).and_modify(|it| it.is_reached = true);
        }
    }

    /// Every alternative, in the order of the rules.
    pub fn alternatives(&self) -> impl Iterator<Item = &Alternative> {
        self.alternatives.values()
    }

    pub(super) fn lacks(&self, span: Span) -> bool {
        self.alternatives.get(&span.written()).is_some_and(|alternative| !alternative.is_reached)
    }

    /// The alternatives that `source` takes, and the steps that `glr` spent on it.
    pub(super) fn taken_by(&self, source: &str, root: Option<&str>) -> (Vec<Span>, u64) {
        let setup = root.into_iter().try_fold(self.parser.setup(), |setup, root| setup.root(root));
        let (tree, work) = setup
            .map_or((None, 0), |mut setup| ichor_runtime::internal::attempt(&mut setup, source));
        let nodes = tree.iter().map(Tree::root).flat_map(|root| root.descendants());
        let spans = nodes
            .filter_map(|node| self.probes.get(&KindId(ichor_runtime::internal::view::kind(node))));
        (spans.copied().collect(), work)
    }
}

/// The rules that a rule matches, other than in a look-ahead.
pub(super) fn callees(model: &Model, rule: RuleId) -> impl Iterator<Item = RuleId> {
    let exprs = model.rule(rule).branches.iter().flat_map(|branch| matched(&branch.body));
    exprs.filter_map(
        |expr| if let ExprKind::Call(callee, _) = expr.kind { Some(callee) } else { None },
    )
}

/// An expression and all inside it, other than in a look-ahead.
pub(super) fn matched(expr: &Expr) -> impl Iterator<Item = &Expr> {
    crate::front::model::preorder(expr, |expr| match expr.kind {
        ExprKind::And(_) | ExprKind::Not(_) => &[],
        _ => expr.children(),
    })
}

struct Prober {
    model: Model,
    alternatives: IndexMap<Span, Alternative>,
    probes: HashMap<KindId, Span>,
}

impl Prober {
    fn new(model: Model) -> Self {
        Self { model, alternatives: IndexMap::new(), probes: HashMap::new() }
    }

    fn probe_rules(&mut self) {
        let model = &self.model;
        let edges = model.rule_ids().flat_map(|id| callees(model, id).map(move |to| (id, to)));
        let mut calls: Graph<RuleId> = edges.collect();
        calls.add_node(model.root);
        let mut reached = calls.reachable_from([model.root]);
        reached.sort();
        for id in reached {
            let mut branches = std::mem::take(&mut self.model.rules[id.index()].branches);
            for branch in &mut branches {
                let probe = self.new_kind(id, branch.span, branch.kind);
                self.probe_choices(id, &mut branch.body);
                match branch.kind {
                    Some(_) => {
                        (branch.kind, branch.is_transparent) = (probe.or(branch.kind), false)
                    }
                    None => wrap(&mut branch.body, probe),
                }
            }
            self.model.rules[id.index()].branches = branches;
        }
    }

    fn probe_choices(&mut self, rule: RuleId, expr: &mut Expr) {
        let is_choice = match expr.kind {
            ExprKind::And(_) | ExprKind::Not(_) => return,
            ref kind => matches!(kind, ExprKind::Choice(_)),
        };
        for item in expr.children_mut() {
            let probe = is_choice.then(|| self.new_kind(rule, item.span, None)).flatten();
            self.probe_choices(rule, item);
            wrap(item, probe);
        }
    }

    /// A kind for the alternative at `span`: a copy of `like`, or a group. Ids may run out.
    fn new_kind(&mut self, rule: RuleId, span: Span, like: Option<KindId>) -> Option<KindId> {
        let span = span.written();
        let id = u16::try_from(self.model.schema.kinds.len()).ok().filter(|&id| id < u16::MAX)?;
        let kinds = self.model.schema.kinds.to_mut();
        let group = || KindInfo { class: KindClass::Group, ..kinds[KindId::ERROR.index()].clone() };
        let info = like.map_or_else(group, |kind| kinds[kind.index()].clone());
        kinds.push(info);
        self.model.origins.push(KindOrigin { span, docs: String::new(), rule: Some(rule) });
        let rule = self.model.rule(rule).written_name().to_owned();
        self.alternatives.entry(span).or_insert(Alternative { rule, span, is_reached: false });
        self.probes.insert(KindId(id), span);
        Some(KindId(id))
    }
}

fn wrap(expr: &mut Expr, probe: Option<KindId>) {
    if let Some(kind) = probe {
        let inner = std::mem::replace(&mut expr.kind, ExprKind::Eof);
        let inner = Box::new(Expr { kind: inner, span: expr.span });
        expr.kind = ExprKind::Group(Tag::new(kind, NameId::NONE), inner);
    }
}
