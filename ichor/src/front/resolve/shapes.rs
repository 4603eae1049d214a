//! The captures of each kind of node, and whether each is one, optional or a list.

use super::tables::Tables;
use super::{Result, at_most};
use crate::front::model::{Branch, Expr, ExprKind, Operand, Rule};
use ichor_ir::{Code, Count, Diagnostic, SharedSort};
use ichor_runtime::internal::plan::{
    CaptureInfo, KindClass, KindId, KindInfo, NameId, RuleId, Shape,
};
use ichor_toolkit::{Fixpoint, Graph};
use indexmap::{IndexMap, IndexSet};

/// A chain of hidden rules hands each capture up through every link.
const MOST_STEPS: usize = 3_000_000;

/// What an expression captures. Where one is wrapped in an `Option`, `None` is for an expression
/// that is not known to finish, and so has no say.
#[derive(Clone, Default, PartialEq)]
struct Captures {
    shapes: IndexMap<NameId, Shape>,
    /// Whether there is a rule or a label among them.
    structured: bool,
    /// The names that some alternative has, with no other.
    alone: IndexSet<NameId>,
    minus: Minus,
}

/// Whether an expression takes a `-` that is not captured.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Minus {
    #[default]
    None,
    /// It stands before all captures, and comes and goes with them or with an alternative.
    Fixed,
    /// No capture tells whether it is there.
    Optional,
}

/// What a schema says of captures, besides their shapes. The fields are as in `Schema`.
#[derive(Default)]
pub(super) struct Shapes {
    pub fellow_captures: Vec<(KindId, NameId)>,
    pub signed: Vec<KindId>,
}

impl Captures {
    fn one(name: NameId, structured: bool) -> Self {
        let (shapes, alone) = ([(name, Shape::One)].into(), [name].into());
        Self { shapes, structured, alone, minus: Minus::None }
    }

    fn then(mut self, next: Self) -> Self {
        self.structured |= next.structured;
        if next.minus == Minus::Optional || self.shapes.is_empty() {
            self.minus = self.minus.max(next.minus);
        }
        match (self.shapes.is_empty(), next.shapes.is_empty()) {
            (true, _) => self.alone = next.alone,
            (false, false) => self.alone.clear(),
            (false, true) => {}
        }
        for (name, shape) in next.shapes {
            self.shapes.entry(name).and_modify(|shape| *shape = Shape::List).or_insert(shape);
        }
        self
    }

    fn any_of(alternatives: impl Iterator<Item = Option<Self>>) -> Option<Self> {
        let mut tally: IndexMap<NameId, (usize, bool)> = IndexMap::new();
        let (mut count, mut all) = (0, Self::default());
        // For the alternatives that have one capture: its name, and whether a `-` stands before it.
        let mut singles = IndexSet::new();
        for alternative in alternatives.flatten() {
            if let (1, Some((&name, _))) = (alternative.shapes.len(), alternative.shapes.first()) {
                singles.insert((name, alternative.minus == Minus::Fixed));
            }
            count += 1;
            all.structured |= alternative.structured;
            all.minus = all.minus.max(alternative.minus);
            all.alone.extend(alternative.alone);
            for (name, shape) in alternative.shapes {
                let (required, is_list) = tally.entry(name).or_default();
                *required += usize::from(shape == Shape::One);
                *is_list |= shape == Shape::List;
            }
        }
        if singles.iter().any(|&(name, has_minus)| has_minus && singles.contains(&(name, false))) {
            all.minus = Minus::Optional;
        }
        let shape = |(required, is_list)| match is_list {
            true => Shape::List,
            false if required == count => Shape::One,
            false => Shape::Optional,
        };
        let shapes = tally.into_iter().map(|(name, tally)| (name, shape(tally))).collect();
        (count > 0).then_some(Self { shapes, ..all })
    }

    fn repeated(mut self, count: Count) -> Self {
        if count.min == 0 && self.minus == Minus::Fixed && self.shapes.is_empty() {
            self.minus = Minus::Optional;
        }
        for shape in self.shapes.values_mut() {
            if count.max.is_none_or(|max| max > 1) {
                *shape = Shape::List;
            } else if count.min == 0 && *shape == Shape::One {
                *shape = Shape::Optional;
            }
        }
        self
    }
}

/// Fills in `captures` for the kinds of rules and groups, and tells text groups from others.
pub(super) fn decide(rules: &[Rule], tables: &mut Tables) -> Result<Shapes> {
    let mut shaper =
        Shaper { rules, kinds: &tables.kinds, hidden: vec![None; rules.len()], steps: 0 };
    shaper.settle_hidden_rules();
    let mut nodes: IndexMap<KindId, Vec<Option<Captures>>> = IndexMap::new();
    for branch in rules.iter().flat_map(|rule| &rule.branches) {
        if let Some(kind) = branch.kind {
            let captures = shaper.branch(branch);
            if let Some(captures) = captures.as_ref().filter(|_| branch.is_transparent) {
                expect_one(captures, branch)?;
            }
            nodes.entry(kind).or_default().push(captures);
        }
        for expr in branch.body.descendants() {
            if let ExprKind::Group(tag, body) = &expr.kind {
                nodes.entry(tag.kind).or_insert_with(|| vec![shaper.expr(body)]);
            }
        }
    }
    let root = tables.symbols.grammar.root.span;
    at_most(MOST_STEPS, shaper.steps, "captures, counted wherever a hidden rule gives them", root)?;
    let mut shapes = Shapes::default();
    nodes.sort_keys();
    for (kind, alternatives) in nodes {
        let captures = Captures::any_of(alternatives.into_iter()).unwrap_or_default();
        shapes.signed.extend((captures.minus == Minus::Optional).then_some(kind));
        if captures.shapes.values().all(|&shape| shape == Shape::Optional) {
            let fellows = captures.shapes.keys().filter(|&name| !captures.alone.contains(name));
            shapes.fellow_captures.extend(fellows.map(|&name| (kind, name)));
        }
        let info = &mut tables.kinds[kind.index()];
        info.captures =
            captures.shapes.into_iter().map(|(name, shape)| CaptureInfo { name, shape }).collect();
        if info.class == KindClass::Group && !captures.structured {
            info.class = KindClass::TextGroup;
        }
    }
    shapes.fellow_captures.shared_sort();
    Ok(shapes)
}

/// Refuses a transparent branch unless it always has one capture. All of them have one name by now.
fn expect_one(captures: &Captures, branch: &Branch) -> Result<()> {
    let (problem, help) = match captures.shapes.values().next() {
        Some(Shape::One) => return Ok(()),
        None => (
            "captures nothing",
            "label the part that should stand in the node's place, or name the node",
        ),
        Some(Shape::Optional) => {
            ("may capture nothing", "make the case without a capture an alternative of its own")
        }
        Some(Shape::List) => (
            "may capture several things",
            "name the node instead, or make the case with one capture an alternative of its own",
        ),
    };
    let message = format!("`-> _` needs exactly one capture, but this alternative {problem}");
    Err(Diagnostic::error(Code::Misplaced, branch.span, message, help).into())
}

struct Shaper<'a> {
    rules: &'a [Rule],
    kinds: &'a [KindInfo],
    /// By `RuleId`: what each hidden rule gives its caller.
    hidden: Vec<Option<Captures>>,
    steps: usize,
}

impl Shaper<'_> {
    fn settle_hidden_rules(&mut self) {
        let rules = self.rules;
        let mut calls = Graph::new();
        let mut callers = vec![Vec::new(); rules.len()];
        for (id, rule) in (0..).map(RuleId).zip(rules).filter(|(_, rule)| rule.hidden) {
            calls.add_node(id);
            for expr in rule.expressions() {
                if let ExprKind::Call(callee, _) = expr.kind
                    && rules[callee.index()].hidden
                {
                    calls.add_edge(id, callee);
                    callers[callee.index()].push(id);
                }
            }
        }
        Fixpoint::worklist(calls.components().into_iter().flatten(), |id: RuleId, due| {
            let branches = rules[id.index()].branches.iter();
            let captures = Captures::any_of(branches.map(|it| self.branch(it)));
            if captures != self.hidden[id.index()] && self.steps <= MOST_STEPS {
                self.hidden[id.index()] = captures;
                due.extend(callers[id.index()].iter().copied());
            }
        });
    }

    fn branch(&mut self, branch: &Branch) -> Option<Captures> {
        let operand = |operand: Option<Operand>| match (operand, branch.kind) {
            (Some(operand), Some(kind)) => self.child(kind, operand.label),
            _ => Captures::default(),
        };
        let (left, right) = (operand(branch.left), operand(branch.right));
        Some(left.then(self.expr(&branch.body)?).then(right))
    }

    fn child(&self, kind: KindId, label: NameId) -> Captures {
        let kind = &self.kinds[kind.index()];
        match label {
            NameId::NONE => Captures::one(kind.capture, kind.class == KindClass::Rule),
            label => Captures::one(label, true),
        }
    }

    fn call(&self, rule: RuleId, label: NameId) -> Option<Captures> {
        match self.rules[rule.index()].branches.first()?.kind {
            Some(kind) => Some(self.child(kind, label)),
            None => self.hidden[rule.index()].clone(),
        }
    }

    fn expr(&mut self, expr: &Expr) -> Option<Captures> {
        if self.steps > MOST_STEPS {
            return None;
        }
        let captures = match &expr.kind {
            ExprKind::Sequence(items) => items
                .iter()
                .try_fold(Captures::default(), |all, item| Some(all.then(self.expr(item)?))),
            ExprKind::Choice(items) if !items.is_empty() => {
                Captures::any_of(items.iter().map(|item| self.expr(item)))
            }
            ExprKind::Repeat(body, count) => {
                let none = (count.min == 0).then(Captures::default);
                self.expr(body).map(|body| body.repeated(*count)).or(none)
            }
            ExprKind::Adjacent(body) | ExprKind::Layout(_, body) | ExprKind::Remember(_, body) => {
                self.expr(body)
            }
            ExprKind::Call(rule, site) => self.call(*rule, site.label),
            ExprKind::Group(tag, _) => Some(self.child(tag.kind, tag.label)),
            ExprKind::Terminal(it) if it.captured => Some(self.child(it.tag.kind, it.tag.label)),
            ExprKind::Terminal(it)
                if self.kinds[it.tag.kind.index()].fixed_text.as_deref() == Some("-") =>
            {
                Some(Captures { minus: Minus::Fixed, ..Captures::default() })
            }
            // A callback builds any number of nodes; only a label says what they are called.
            ExprKind::Native { label, .. } if *label != NameId::NONE => {
                Some(Captures::one(*label, true).repeated(Count::STAR))
            }
            _ => Some(Captures::default()),
        };
        self.steps += 1 + captures.as_ref().map_or(0, |captures| captures.shapes.len());
        captures
    }
}
