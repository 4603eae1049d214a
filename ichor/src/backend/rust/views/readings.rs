//! What one kind of node can hold: the kinds under each capture name, and how many captures in all.

use crate::front::model::{Branch, Expr, ExprKind, Model, Operand};
use ichor_runtime::internal::plan::{KindId, NameId, RuleId, Shape};
use indexmap::{IndexMap, IndexSet};
use std::collections::{BTreeSet, HashMap};

/// One way that a body can match.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Reading {
    /// 0, 1, or [`MANY`] for more and for any capture of a list.
    captures: u8,
    /// Whether it takes text that means something and is not captured.
    has_operator: bool,
    /// Whether it takes a `(`, and a `)`, that is not captured.
    opens: bool,
    closes: bool,
}

const MANY: u8 = 2;

type Readings = BTreeSet<Reading>;

fn only(captures: u8, has_operator: bool) -> Readings {
    [Reading { captures, has_operator, opens: false, closes: false }].into()
}

fn then(first: &Readings, second: &Readings) -> Readings {
    let both = |a: &Reading, b: &Reading| Reading {
        captures: (a.captures + b.captures).min(MANY),
        // Parentheses that do not enclose the capture are an operator, as in `callee "(" ")"`.
        has_operator: a.has_operator
            || b.has_operator
            || a.captures > 0 && b.opens
            || a.closes && b.captures > 0,
        opens: a.opens || b.opens,
        closes: a.closes || b.closes,
    };
    first.iter().flat_map(|a| second.iter().map(move |b| both(a, b))).collect()
}

/// What the nodes of one kind can hold.
#[derive(Default)]
pub(super) struct Contents {
    /// For each capture name, in the order of the grammar, a kind of each rule, token or group that it can be. What a callback
    /// builds is `KindId::ERROR`.
    pub kinds: IndexMap<NameId, IndexSet<KindId>>,
    readings: Readings,
}

impl Contents {
    /// Whether a node always has exactly one capture, not of a list.
    pub fn is_single(&self) -> bool {
        self.readings.iter().all(|reading| reading.captures == 1)
    }

    /// Whether the default action could pass a value on and lose an operator, as in `"-" factor`.
    pub fn drops_operator(&self) -> bool {
        self.readings.iter().any(|reading| reading.captures == 1 && reading.has_operator)
    }
}

/// The contents of each kind of rule node and group.
pub(super) fn survey(model: &Model) -> HashMap<KindId, Contents> {
    let mut all = HashMap::new();
    let mut add = |kind: KindId, read: &dyn Fn(&mut Surveyor) -> Readings| {
        let contents: &mut Contents = all.entry(kind).or_default();
        let kinds = &mut contents.kinds;
        contents.readings.extend(read(&mut Surveyor {
            model,
            kind,
            kinds,
            hidden: HashMap::new(),
        }));
    };
    for branch in model.rules.iter().flat_map(|rule| &rule.branches) {
        if let Some(kind) = branch.kind {
            add(kind, &|surveyor| surveyor.branch(branch));
        }
    }
    for expr in model.expressions() {
        if let ExprKind::Group(tag, body) = &expr.kind {
            add(tag.kind, &|surveyor| surveyor.expr(body));
        }
    }
    all
}

struct Surveyor<'a> {
    model: &'a Model,
    kind: KindId,
    kinds: &'a mut IndexMap<NameId, IndexSet<KindId>>,
    hidden: HashMap<RuleId, Readings>,
}

impl Surveyor<'_> {
    fn branch(&mut self, branch: &Branch) -> Readings {
        let operand = |surveyor: &mut Self, operand: Option<Operand>| match operand {
            Some(operand) => surveyor.capture(surveyor.kind, operand.label),
            None => only(0, false),
        };
        let start = then(&operand(self, branch.left), &self.expr(&branch.body));
        then(&start, &operand(self, branch.right))
    }

    fn capture(&mut self, kind: KindId, label: NameId) -> Readings {
        let schema = &self.model.schema;
        let name = if label == NameId::NONE { schema.kind(kind).capture } else { label };
        self.kinds.entry(name).or_default().insert(kind);
        let mut captures = schema.kind(self.kind).captures.iter();
        let in_list = captures.any(|capture| capture.name == name && capture.shape == Shape::List);
        only(if in_list { MANY } else { 1 }, false)
    }

    fn call(&mut self, rule: RuleId, label: NameId) -> Readings {
        let branches = &self.model.rule(rule).branches;
        if let Some(kind) = branches.first().and_then(|branch| branch.kind) {
            return self.capture(kind, label);
        }
        if !self.hidden.contains_key(&rule) {
            // Inside itself, it may give anything.
            self.hidden.insert(rule, (0..=MANY).flat_map(|count| only(count, false)).collect());
            let readings = branches.iter().flat_map(|branch| self.branch(branch));
            // A chain of hidden rules can be as long as the grammar.
            let readings =
                ichor_runtime::internal::stack::with_bytes(8 << 20, || readings.collect());
            self.hidden.insert(rule, readings);
        }
        self.hidden[&rule].clone()
    }

    fn expr(&mut self, expr: &Expr) -> Readings {
        match &expr.kind {
            ExprKind::Sequence(items) => {
                items.iter().fold(only(0, false), |before, item| then(&before, &self.expr(item)))
            }
            ExprKind::Choice(items) => items.iter().flat_map(|item| self.expr(item)).collect(),
            ExprKind::Repeat(body, count) => {
                // A third turn adds nothing that two have not shown.
                let body = self.expr(body);
                let turns =
                    |count| (0..count).fold(only(0, false), |before, _| then(&before, &body));
                (count.min.min(2)..=count.max.unwrap_or(2).min(2)).flat_map(turns).collect()
            }
            ExprKind::Adjacent(body) | ExprKind::Layout(_, body) | ExprKind::Remember(_, body) => {
                self.expr(body)
            }
            ExprKind::Call(rule, site) => self.call(*rule, site.label),
            ExprKind::Group(tag, _) => self.capture(tag.kind, tag.label),
            ExprKind::Terminal(it) if it.captured => self.capture(it.tag.kind, it.tag.label),
            ExprKind::Terminal(it) => {
                let text = self.model.schema.kind(it.tag.kind).fixed_text.as_deref();
                let text = text.map(str::trim);
                let has_operator = !matches!(text, Some("" | "(" | ")" | ";"));
                let (opens, closes) = (text == Some("("), text == Some(")"));
                [Reading { captures: 0, has_operator, opens, closes }].into()
            }
            ExprKind::Native { label, .. } => {
                self.kinds.entry(*label).or_default().insert(KindId::ERROR);
                only(MANY, false)
            }
            ExprKind::And(_)
            | ExprKind::Not(_)
            | ExprKind::Trivia(_)
            | ExprKind::ClearEdge
            | ExprKind::Bof
            | ExprKind::Eof => only(0, false),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn parentheses_are_an_operator_unless_they_enclose_the_capture() {
        let drops = |body: &str| {
            let text = format!("@grammar \"g\" @root s s := {body}");
            let grammar = crate::Grammar::from_text(&text).unwrap();
            let all = grammar.with_compiled(|it| super::survey(&it.model)).unwrap();
            all.values().any(super::Contents::drops_operator)
        };
        assert!(drops(r#"DIGIT "(" ")""#) && drops(r#""(" ")" DIGIT"#));
        assert!(!drops(r#""(" "(" DIGIT ")" ")" ";""#));
    }
}
