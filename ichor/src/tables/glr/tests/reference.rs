//! What `glr` should give, found by trying every split of every expression of the model.

use crate::front::model::{
    Branch, Expr, ExprKind, Level, Matcher, Model, Pattern, PatternKind, Rule, Terminal,
};
use ichor_ir::{Associativity, Count};
use ichor_runtime::internal::fast::Tag;
use ichor_runtime::internal::plan::{NameId, RuleId, TokenKind};
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

/// The derivations of something over some text.
#[derive(Clone, Default)]
pub(super) struct Trees {
    pub count: u128,
    /// The nodes of the picked one, each as `label:name"text"(children)`.
    pub picked: String,
}

impl Trees {
    fn empty_if(holds: bool) -> Self {
        Self { count: holds.into(), picked: String::new() }
    }

    /// These and `worse` ones.
    fn or(self, worse: Self) -> Self {
        let count = self.count.saturating_add(worse.count);
        Self { count, ..if self.count > 0 { self } else { worse } }
    }
}

/// A token or a character.
pub(super) struct Symbol {
    pub kind: TokenKind,
    pub span: Range<usize>,
}

/// A range of symbols, and the rules above that have just that range.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Text {
    from: usize,
    to: usize,
    above: BTreeSet<RuleId>,
}

impl Text {
    fn part(&self, from: usize, to: usize) -> Self {
        let is_all = (from, to) == (self.from, self.to);
        Self { from, to, above: if is_all { self.above.clone() } else { BTreeSet::new() } }
    }
}

/// A use of a rule: the bound on its left edge, and the level of the operator after it.
type Use = (RuleId, NameId, Level, Option<Level>);

#[derive(Clone, Copy)]
enum Element<'m> {
    Expr(&'m Expr),
    Pattern(&'m Pattern),
    Rule(Use),
}

pub(super) struct Reference<'m> {
    model: &'m Model,
    source: &'m str,
    symbols: Vec<Symbol>,
    rules: HashMap<(Use, Text), Trees>,
    expressions: HashMap<(*const Expr, Text), Trees>,
}

impl<'m> Reference<'m> {
    pub fn trees(model: &'m Model, source: &'m str, symbols: Vec<Symbol>) -> Trees {
        let all = Text { from: 0, to: symbols.len(), above: BTreeSet::new() };
        let (rules, expressions) = Default::default();
        Self { model, source, symbols, rules, expressions }.call(model.root, NameId::NONE, &all)
    }

    fn call(&mut self, rule: RuleId, label: NameId, text: &Text) -> Trees {
        self.rule((rule, label, self.model.rule(rule).all_levels(), None), text)
    }

    fn rule(&mut self, used: Use, text: &Text) -> Trees {
        if let Some(trees) = self.rules.get(&(used, text.clone())) {
            return trees.clone();
        }
        let ((id, label, bound, next), mut inside) = (used, text.clone());
        let (rule, mut alternatives) = (self.model.rule(id), Vec::new());
        if !inside.above.insert(id) {
            return Trees::default();
        }
        for branch in rule.branches.iter().filter(|branch| allows(rule, branch, bound, next)) {
            let operand = |label, bound, next| match rule.levels.is_empty() {
                true => Element::Rule((id, label, rule.all_levels(), None)),
                false => Element::Rule((id, label, bound, next)),
            };
            let left = branch.left.map(|left| operand(left.label, bound, Some(branch.level)));
            let right =
                branch.right.map(|right| operand(right.label, rule.right_bound(branch), next));
            let body = match &branch.body.kind {
                ExprKind::Sequence(items) if left.is_some() && items.is_empty() => Vec::new(),
                _ => elements(&branch.body),
            };
            let elements: Vec<_> = left.into_iter().chain(body).chain(right).collect();
            let mut trees = self.sequence(&elements, &inside);
            if let Some(kind) = branch.kind.filter(|_| !rule.hidden) {
                trees = self.node(Tag::new(kind, label), trees, text);
            }
            alternatives.push((elements, trees));
        }
        let trees = self.choose(alternatives);
        self.rules.insert((used, text.clone()), trees.clone());
        trees
    }

    fn choose(&self, mut alternatives: Vec<(Vec<Element<'m>>, Trees)>) -> Trees {
        alternatives.retain(|(_, trees)| trees.count > 0);
        let written: Vec<Vec<_>> = (alternatives.iter())
            .map(|(elements, _)| elements.iter().map(|&element| self.written(element)).collect())
            .collect();
        let has_tail = |long: &Vec<_>| {
            written.iter().any(|short| short.len() < long.len() && long.starts_with(short))
        };
        let mut ranked: Vec<_> = written.iter().map(has_tail).zip(alternatives).collect();
        ranked.sort_by_key(|&(has_tail, _)| has_tail);
        ranked.into_iter().fold(Trees::default(), |all, (_, (_, trees))| all.or(trees))
    }

    /// An element without its labels.
    fn written(&self, element: Element) -> String {
        let expr = match element {
            Element::Rule((rule, ..)) => return self.model.rule(rule).name.clone(),
            Element::Pattern(_) => unreachable!("only rules have tails"),
            Element::Expr(expr) => expr,
        };
        let inner = expr.children().iter().map(|item| self.written(Element::Expr(item)));
        let inner = inner.collect::<Vec<_>>().join(" ");
        match &expr.kind {
            &ExprKind::Call(rule, _) => self.model.rule(rule).name.clone(),
            ExprKind::Terminal(terminal) => format!("{:?}", terminal.tag.kind),
            ExprKind::Group(..) => inner,
            ExprKind::Sequence(items) if items.len() == 1 => inner,
            ExprKind::Repeat(_, count) => format!("{count:?}({inner})"),
            other => format!("{:?}({inner})", std::mem::discriminant(other)),
        }
    }

    fn sequence(&mut self, elements: &[Element<'m>], text: &Text) -> Trees {
        match elements {
            [] => Trees::empty_if(text.from == text.to),
            [first, rest @ ..] => self
                .split(*first, text.from, text, |this, rest_text| this.sequence(rest, rest_text)),
        }
    }

    fn repeat(&mut self, turn: Element<'m>, Count { min, max }: Count, text: &Text) -> Trees {
        let none = Trees::empty_if(min == 0 && text.from == text.to);
        if max == Some(0) {
            return none;
        }
        let later = Count { min: min.saturating_sub(1), max: max.map(|max| max - 1) };
        let shortest = text.from + usize::from(min == 0);
        self.split(turn, shortest, text, |this, rest| this.repeat(turn, later, rest)).or(none)
    }

    /// `first` up to `shortest` or beyond, the longest preferred, and then `rest`.
    fn split(
        &mut self,
        first: Element<'m>,
        shortest: usize,
        text: &Text,
        rest: impl Fn(&mut Self, &Text) -> Trees,
    ) -> Trees {
        let mut all = Trees::default();
        for end in (shortest..=text.to).rev() {
            let head = self.element(first, &text.part(text.from, end));
            if head.count > 0 {
                let tail = rest(self, &text.part(end, text.to));
                let count = head.count.saturating_mul(tail.count);
                all = all.or(Trees { count, picked: head.picked + &tail.picked });
            }
        }
        all
    }

    fn element(&mut self, element: Element<'m>, text: &Text) -> Trees {
        match element {
            Element::Rule(used) => self.rule(used, text),
            Element::Pattern(pattern) => self.pattern(pattern, text),
            Element::Expr(expr) => {
                let key = (std::ptr::from_ref(expr), text.clone());
                self.expressions.get(&key).cloned().unwrap_or_else(|| {
                    let trees = self.expr(expr, text);
                    self.expressions.insert(key, trees.clone());
                    trees
                })
            }
        }
    }

    fn expr(&mut self, expr: &'m Expr, text: &Text) -> Trees {
        match &expr.kind {
            ExprKind::Sequence(items) => {
                self.sequence(&items.iter().map(Element::Expr).collect::<Vec<_>>(), text)
            }
            ExprKind::Choice(items) => {
                let alternatives = items.iter().map(|item| (elements(item), self.expr(item, text)));
                let alternatives = alternatives.collect();
                self.choose(alternatives)
            }
            ExprKind::Repeat(body, count) => self.repeat(Element::Expr(body), *count, text),
            ExprKind::And(body) | ExprKind::Not(body) => {
                let mut ends = text.from..=self.symbols.len().min(text.from + 1);
                let holds = ends.any(|end| self.expr(body, &text.part(text.from, end)).count > 0);
                let wanted = matches!(expr.kind, ExprKind::And(_));
                Trees::empty_if(text.from == text.to && holds == wanted)
            }
            ExprKind::Eof => Trees::empty_if(text.from == self.symbols.len()),
            ExprKind::Terminal(Terminal { matcher, tag, captured }) => {
                let trees = Trees::empty_if(self.takes(matcher, text));
                if *captured { self.node(*tag, trees, text) } else { trees }
            }
            &ExprKind::Call(rule, site) => self.call(rule, site.label, text),
            ExprKind::Group(tag, body) => {
                let trees = self.expr(body, text);
                self.node(*tag, trees, text)
            }
            other => unreachable!("`glr` refuses {other:?}"),
        }
    }

    fn takes(&mut self, matcher: &Matcher, text: &Text) -> bool {
        match matcher {
            Matcher::Tokens(kinds) => {
                text.from + 1 == text.to && kinds.contains(self.symbols[text.from].kind.index())
            }
            &Matcher::Text(id) => self.pattern(self.model.lexicon.pattern(id), text).count > 0,
            Matcher::NativeText(_) | Matcher::RememberedToken(_) | Matcher::RememberedText(_) => {
                unreachable!("`glr` refuses it")
            }
        }
    }

    fn pattern(&mut self, pattern: &'m Pattern, text: &Text) -> Trees {
        match &pattern.kind {
            PatternKind::Class(class) => Trees::empty_if(
                text.from + 1 == text.to && self.text(text).chars().all(|one| class.contains(one)),
            ),
            PatternKind::Sequence(items) => {
                self.sequence(&items.iter().map(Element::Pattern).collect::<Vec<_>>(), text)
            }
            PatternKind::Choice(items) => {
                Trees::empty_if(items.iter().any(|item| self.pattern(item, text).count > 0))
            }
            PatternKind::Repeat(body, count) => self.repeat(Element::Pattern(body), *count, text),
            PatternKind::Longest(body) => self.pattern(body, text),
            &PatternKind::Reference(id) => self.pattern(self.model.lexicon.pattern(id), text),
            other => unreachable!("no random grammar has {other:?}"),
        }
    }

    fn node(&self, tag: Tag, children: Trees, text: &Text) -> Trees {
        let schema = &self.model.schema;
        let (label, name) = (&schema.names[tag.label.index()], &schema.kind(tag.kind).name);
        let picked = format!("{label}:{name}{:?}({})", self.text(text), children.picked);
        Trees { picked, ..children }
    }

    fn text(&self, text: &Text) -> &'m str {
        match &self.symbols[text.from..text.to] {
            [] => "",
            all => &self.source[all[0].span.start..all[all.len() - 1].span.end],
        }
    }
}

/// Whether the levels let `branch` stand on a left edge under `bound`, and on a right edge before
/// an operator of level `next`.
fn allows(rule: &Rule, branch: &Branch, bound: Level, next: Option<Level>) -> bool {
    let is_operator = branch.left.is_some() || branch.right.is_some();
    let would_take = |next| branch.right.is_some() && next < rule.right_bound(branch);
    let bars = |next: Level| {
        is_operator && branch.level == next && rule.levels[next.index()] == Associativity::None
    };
    (branch.left.is_none() || branch.level < bound)
        && !next.is_some_and(|next| would_take(next) || bars(next))
}

fn elements(alternative: &Expr) -> Vec<Element<'_>> {
    match &alternative.kind {
        ExprKind::Sequence(items) if !items.is_empty() => items.iter().map(Element::Expr).collect(),
        _ => vec![Element::Expr(alternative)],
    }
}
