//! Rules, from the IR to the model: labels move onto what they capture, and operands are split off.

use super::lexicon::TokenKinds;
use super::tables::{KindKey, Tables, kind_info};
use super::{MOST_IDS, Result, at_most};
use crate::front::model::Terminals;
use crate::front::model::{
    Branch, CallSite, Expr, ExprKind, KindOrigin, Level, Matcher, Operand, Place, Rule, Source,
    Terminal,
};
use ichor_ir::{self as ir, Associativity, Count, Lexing, Span};
use ichor_runtime::internal::fast::Tag;
use ichor_runtime::internal::plan::{CallbackRole, KindClass, KindId, KindInfo, NameId, RuleId};
use indexmap::IndexSet;

/// The copies of hidden rules multiply expressions, and each terminal has a bit for each kind of
/// token, so the size of the file alone does not bound memory.
const MOST_BYTES: usize = 128 << 20;
const MOST_LEVELS: usize = 1000;

/// The rules by `RuleId`, and the root.
pub(super) fn lower(tables: &mut Tables, kinds: &TokenKinds) -> Result<(Vec<Rule>, RuleId)> {
    let grammar = tables.symbols.grammar;
    let mut root = tables.symbols.rule(&grammar.root.text);
    let mut lowering = Lowering { tables, kinds, copies: IndexSet::new(), rule: root, bytes: 0 };
    let mut rules = Vec::new();
    for index in 0..grammar.rules.len() {
        rules.push(lowering.rule(Labelled::plain(RuleId::new(index)))?);
    }
    while let Some(&copy) = lowering.copies.get_index(rules.len() - grammar.rules.len()) {
        rules.push(lowering.rule(copy)?);
    }
    if rules[root.index()].hidden {
        let wrapper = RuleId::new(rules.len());
        rules.push(lowering.wrapper(wrapper, root)?);
        root = wrapper;
    }
    Ok((rules, root))
}

/// A written rule and, if it is hidden, what its caller does to its captures.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Labelled {
    rule: RuleId,
    /// The label on the call.
    label: NameId,
    /// The name of the rule whose `-> _` hands the capture on.
    passed_as: NameId,
}

impl Labelled {
    fn plain(rule: RuleId) -> Self {
        Self { rule, label: NameId::NONE, passed_as: NameId::NONE }
    }
}

struct Lowering<'l, 's, 'g> {
    tables: &'l mut Tables<'s, 'g>,
    kinds: &'l TokenKinds,
    /// Each hidden rule with a label that it gets. Their copies follow the written rules.
    copies: IndexSet<Labelled>,
    /// The written rule at hand.
    rule: RuleId,
    bytes: usize,
}

impl<'g> Lowering<'_, '_, 'g> {
    fn written(&self, id: RuleId) -> &'g ir::Rule {
        &self.tables.symbols.grammar.rules[id.index()]
    }

    /// A written rule or, with labels, the copy of a hidden one.
    fn rule(&mut self, Labelled { rule: id, label, passed_as }: Labelled) -> Result<Rule> {
        self.rule = id;
        let written = self.written(id);
        at_most(MOST_LEVELS, written.levels.len(), "levels in one rule", written.name.span)?;
        let is_recursive =
            |branch: &ir::Branch| is_left_operand(elements(&branch.body).first(), written);
        let has_operands =
            !written.hidden && (written.has_levels() || written.branches().any(is_recursive));
        let mut rule = bare_rule(written);
        if !written.hidden {
            rule.capture = self.capture(id)?;
        }
        for (index, level) in written.levels.iter().enumerate() {
            if written.has_levels() {
                rule.levels.push(level.mark.unwrap_or(Associativity::Left));
            }
            for written_branch in &level.branches {
                let kind =
                    (!written.hidden).then(|| self.node_kind(id, written, Some(written_branch)));
                let kind = kind.transpose()?;
                let (left, body, right) = if has_operands {
                    self.around_operands(&written_branch.body, written)?
                } else {
                    (None, self.grouped(&written_branch.body, label)?, None)
                };
                let mut branch = Branch {
                    span: written_branch.body.span,
                    is_transparent: written_branch.transparent.is_some(),
                    level: Level::new(index),
                    left,
                    right,
                    ends_in_operand: right.is_some(),
                    yacc_precedence: written_branch.yacc_precedence,
                    ..bare_branch(kind, body)
                };
                if branch.is_transparent {
                    let operands = branch.left.iter_mut().chain(&mut branch.right);
                    operands.for_each(|operand| operand.label = NameId::NONE);
                    self.pass_as(rule.capture, &mut branch.body)?;
                } else if passed_as != NameId::NONE {
                    self.pass_as(passed_as, &mut branch.body)?;
                }
                rule.branches.push(branch);
            }
        }
        Ok(rule)
    }

    /// Labels each capture of `expr`, so that it is found under `name`.
    fn pass_as(&mut self, name: NameId, expr: &mut Expr) -> Result<()> {
        match &mut expr.kind {
            ExprKind::And(_) | ExprKind::Not(_) => {}
            ExprKind::Terminal(Terminal { tag, captured: true, .. }) | ExprKind::Group(tag, _) => {
                tag.label = name;
            }
            ExprKind::Call(callee, site) => {
                let copy = callee.index().checked_sub(self.tables.symbols.grammar.rules.len());
                let labelled = copy.map_or(Labelled::plain(*callee), |copy| self.copies[copy]);
                if self.written(labelled.rule).hidden {
                    *callee = self.copy(Labelled { passed_as: name, ..labelled }, expr.span)?;
                } else {
                    site.label = if self.capture(*callee)? == name { NameId::NONE } else { name };
                }
            }
            // A callback builds any number of nodes, so `shapes` must see them, and refuse.
            ExprKind::Native { label, .. } => *label = name,
            _ => return expr.children_mut().iter_mut().try_for_each(|it| self.pass_as(name, it)),
        }
        Ok(())
    }

    /// A visible rule, `id`, that only calls the hidden `root`.
    fn wrapper(&mut self, id: RuleId, root: RuleId) -> Result<Rule> {
        let written = self.written(root);
        let (span, kind) = (written.name.span, self.node_kind(id, written, None)?);
        let body = Expr { kind: ExprKind::Call(root, CallSite::open(NameId::NONE)), span };
        let (capture, branches) = (self.capture(root)?, vec![bare_branch(Some(kind), body)]);
        Ok(Rule { hidden: false, capture, branches, ..bare_rule(written) })
    }

    /// The name under which the nodes of a written rule are captured.
    fn capture(&mut self, id: RuleId) -> Result<NameId> {
        let rule = self.written(id);
        self.tables.name(rule.node_name.as_ref().unwrap_or(&rule.name.text), rule.name.span)
    }

    fn node_kind(
        &mut self,
        id: RuleId,
        rule: &'g ir::Rule,
        branch: Option<&'g ir::Branch>,
    ) -> Result<KindId> {
        let rule_name = rule.node_name.as_ref().unwrap_or(&rule.name.text);
        let capture = self.tables.name(rule_name, rule.name.span)?;
        let named = branch.and_then(|it| it.name.as_ref()).map(|it| (it.text.as_str(), it.span));
        let named = named.or(branch.and_then(|it| it.transparent).map(|span| ("_", span)));
        self.tables.kind(KindKey::Node(id, named.map(|(name, _)| name)), || {
            let (name, span) = named.unwrap_or((rule_name, rule.name.span));
            let info = kind_info(name.to_owned(), KindClass::Rule);
            (
                KindInfo { capture, ..info },
                KindOrigin { span, docs: rule.docs.clone(), rule: Some(id) },
            )
        })
    }

    fn around_operands(
        &mut self,
        body: &'g ir::Expr,
        rule: &ir::Rule,
    ) -> Result<(Option<Operand>, Expr, Option<Operand>)> {
        let mut middle = elements(body);
        let left =
            is_left_operand(middle.first(), rule).then(|| middle.split_off_first()).flatten();
        let right = is_name_of(middle.last().map(unlabelled), rule)
            .then(|| middle.split_off_last())
            .flatten();
        let left = left.map(|expr| self.operand(expr)).transpose()?;
        let lowered = match middle {
            [only] => self.expr(only, NameId::NONE)?,
            [] => Expr { kind: ExprKind::Sequence(Vec::new()), span: body.span },
            [first, .., last] => Expr {
                kind: ExprKind::Sequence(self.list(middle)?),
                span: first.span.to(last.span),
            },
        };
        Ok((left, lowered, right.map(|expr| self.operand(expr)).transpose()?))
    }

    fn operand(&mut self, expr: &'g ir::Expr) -> Result<Operand> {
        let label = match &expr.kind {
            ir::ExprKind::Capture(label, _) => self.tables.name(&label.text, label.span)?,
            _ => NameId::NONE,
        };
        let bound = match &unlabelled(expr).kind {
            ir::ExprKind::AtLevel(_, level) => Some(self.bound(self.rule, level)),
            _ => None,
        };
        Ok(Operand { label, bound, span: expr.span })
    }

    /// The bound that allows the level of this name, and the tighter ones.
    fn bound(&self, rule: RuleId, name: &ir::Name) -> Level {
        let is_named =
            |level: &ir::Level| level.name.as_ref().is_some_and(|it| it.text == name.text);
        let position = self.written(rule).levels.iter().position(is_named);
        Level::new(position.expect("the names of levels are checked first") + 1)
    }

    fn list(&mut self, items: &'g [ir::Expr]) -> Result<Vec<Expr>> {
        items.iter().map(|item| self.expr(item, NameId::NONE)).collect()
    }

    fn inner(&mut self, expr: &'g ir::Expr) -> Result<Box<Expr>> {
        self.expr(expr, NameId::NONE).map(Box::new)
    }

    /// `label:expr`, or without a label just `expr`.
    fn expr(&mut self, expr: &'g ir::Expr, label: NameId) -> Result<Expr> {
        self.spend(size_of::<Expr>(), expr.span)?;
        let kind = self.expr_kind(expr, label)?;
        Ok(Expr { kind, span: expr.span })
    }

    /// `label:(expr)`, in which a quantifier no longer takes the label inside.
    fn grouped(&mut self, expr: &'g ir::Expr, label: NameId) -> Result<Expr> {
        if label != NameId::NONE && matches!(expr.kind, ir::ExprKind::Repeat(..)) {
            return Ok(Expr { kind: self.group(expr, label)?, span: expr.span });
        }
        self.expr(expr, label)
    }

    fn expr_kind(&mut self, expr: &'g ir::Expr, label: NameId) -> Result<ExprKind> {
        use ir::ExprKind as Written;
        Ok(match &expr.kind {
            Written::Group(body) => {
                let mut kind = self.grouped(body, label)?.kind;
                if let ExprKind::Call(_, site) = &mut kind {
                    site.place = Place::Parenthesised;
                }
                kind
            }
            Written::AtLevel(rule, level) => {
                let mut kind = self.expr_kind(rule, label)?;
                if let ExprKind::Call(callee, site) = &mut kind {
                    site.bound = Some(self.bound(*callee, level));
                }
                kind
            }
            Written::Sequence(items) if items.len() == 1 => self.grouped(&items[0], label)?.kind,
            Written::Sequence(_) | Written::Capture(..) | Written::Adjacent(_)
                if label != NameId::NONE =>
            {
                self.group(expr, label)?
            }
            Written::Sequence(items) => ExprKind::Sequence(self.list(items)?),
            Written::Choice(items) => {
                choice(items.iter().map(|item| self.grouped(item, label)).collect::<Result<_>>()?)
            }
            Written::Capture(label, body) if label.text == "_" => {
                let mut body = self.expr(body, NameId::NONE)?;
                uncapture(&mut body);
                body.kind
            }
            Written::Capture(label, body) => {
                let label = self.tables.name(&label.text, label.span)?;
                self.expr(body, label)?.kind
            }
            Written::Repeat(body, count) => repeat(self.expr(body, label)?, *count),
            Written::And(body) => ExprKind::And(self.inner(body)?),
            Written::Not(body) => ExprKind::Not(self.inner(body)?),
            Written::Adjacent(body) => match self.inner(body)? {
                body if matches!(body.kind, ExprKind::Trivia(_)) => body.kind,
                body => ExprKind::Adjacent(body),
            },
            Written::Layout(layout, body) => {
                ExprKind::Layout(*layout, Box::new(self.grouped(body, label)?))
            }
            Written::Bof => ExprKind::Bof,
            Written::LineStart => unreachable!("only flex's tokens have it"),
            Written::Eof => ExprKind::Eof,
            Written::Rule(name) => self.call(name, label, expr.span)?,
            Written::Token(name) => self.token(name, label, expr.span)?,
            Written::Native(native) => ExprKind::Native {
                callback: self.tables.native(native, CallbackRole::Rule, expr.span)?,
                label,
                leading: self.tables.rule_ids(native.leading.as_ref().unwrap_or(&native.rules)),
            },
            Written::Literal(_)
            | Written::SoftKeyword(_)
            | Written::Class(_)
            | Written::Regex(_)
            | Written::Any => self.anonymous(expr, label)?,
            Written::Apply(..) => unreachable!("arguments are expanded first"),
            Written::BackReference(recalled) => self.back_reference(recalled, label, expr.span)?,
        })
    }

    /// One node for all of `expr`, unless that is only a test.
    fn group(&mut self, expr: &'g ir::Expr, label: NameId) -> Result<ExprKind> {
        let body = self.inner(expr)?;
        if self.is_test(expr) {
            return Ok(body.kind);
        }
        let origin = KindOrigin { span: expr.span, docs: String::new(), rule: Some(self.rule) };
        let key = KindKey::Group(label, body.parts().collect());
        let kind = self.tables.kind(key, || (kind_info("_".into(), KindClass::Group), origin))?;
        Ok(ExprKind::Group(Tag::new(kind, label), body))
    }

    fn is_test(&self, mut expr: &ir::Expr) -> bool {
        use ir::ExprKind as Written;
        while let Written::Group(body) | Written::Repeat(body, _) | Written::Adjacent(body) =
            &expr.kind
        {
            expr = body;
        }
        match &expr.kind {
            Written::And(_) | Written::Not(_) | Written::Bof | Written::Eof => true,
            Written::Token(name) => self.tables.symbols.tokens[name.as_str()].is_trivia,
            _ => false,
        }
    }

    fn call(&mut self, name: &str, label: NameId, span: Span) -> Result<ExprKind> {
        let id = self.tables.symbols.rule(name);
        if label == NameId::NONE || !self.written(id).hidden {
            return Ok(ExprKind::Call(id, CallSite::open(label)));
        }
        let copy = self.copy(Labelled { label, ..Labelled::plain(id) }, span)?;
        Ok(ExprKind::Call(copy, CallSite::open(NameId::NONE)))
    }

    fn copy(&mut self, labelled: Labelled, span: Span) -> Result<RuleId> {
        let copy = self.tables.symbols.rules.len() + self.copies.insert_full(labelled).0;
        at_most(MOST_IDS, copy, "rules, with one for each label on a hidden rule", span)?;
        Ok(RuleId::new(copy))
    }

    fn token(&mut self, name: &str, label: NameId, span: Span) -> Result<ExprKind> {
        let symbols = self.tables.symbols;
        let index = symbols.token_index(name);
        let leaf = self.tables.token_leaf(index)?;
        let matcher = match self.tables.sources[index].filter(|_| self.is_scannerless()) {
            Some(Source::Pattern(pattern)) => Matcher::Text(pattern),
            Some(Source::Native(callback)) => Matcher::NativeText(callback),
            None if symbols.tokens[index].is_trivia => {
                return self.token_set(leaf, span).map(ExprKind::Trivia);
            }
            None => Matcher::Tokens(self.token_set(leaf, span)?),
        };
        Ok(ExprKind::Terminal(Terminal { matcher, tag: Tag::new(leaf, label), captured: true }))
    }

    fn anonymous(&mut self, expr: &ir::Expr, label: NameId) -> Result<ExprKind> {
        let leaf = self.tables.anonymous_leaf(expr)?;
        let matcher = if self.is_scannerless() {
            Matcher::Text(self.tables.leaf_pattern(leaf, expr))
        } else {
            Matcher::Tokens(self.token_set(leaf, expr.span)?)
        };
        let (tag, captured) = (Tag::new(leaf, label), label != NameId::NONE);
        Ok(ExprKind::Terminal(Terminal { matcher, tag, captured }))
    }

    fn back_reference(&mut self, recalled: &'g str, label: NameId, span: Span) -> Result<ExprKind> {
        let (name, origin) = (format!("${recalled}"), KindOrigin { span, ..KindOrigin::default() });
        let key = KindKey::Characters(name.clone());
        let leaf = self.tables.kind(key, || (kind_info(name, KindClass::Anonymous), origin))?;
        let recalled = self.tables.name(recalled, span)?;
        let matcher = match self.is_scannerless() {
            true => Matcher::RememberedText(recalled),
            false => Matcher::RememberedToken(recalled),
        };
        let (tag, captured) = (Tag::new(leaf, label), label != NameId::NONE);
        Ok(ExprKind::Terminal(Terminal { matcher, tag, captured }))
    }

    fn is_scannerless(&self) -> bool {
        self.tables.symbols.grammar.lexing == Lexing::Scannerless
    }

    fn token_set(&mut self, leaf: KindId, span: Span) -> Result<Terminals> {
        let set = Terminals::from_iter(self.kinds.taken_by(leaf).map(|kind| kind.index()));
        self.spend(self.kinds.infos.len() / 8 + set.count(), span)?;
        Ok(set)
    }

    fn spend(&mut self, bytes: usize, span: Span) -> Result<()> {
        self.bytes += bytes;
        at_most(MOST_BYTES, self.bytes, "bytes of compiled rules", span)
    }
}

/// A rule with no branches yet.
fn bare_rule(written: &ir::Rule) -> Rule {
    Rule {
        name: written.name.text.clone(),
        span: written.name.span,
        docs: written.docs.clone(),
        hidden: written.hidden,
        capture: NameId::NONE,
        copy_of: None,
        nests: false,
        scopes_texts: false,
        levels: Vec::new(),
        tightest_bound: Level(0),
        is_strict: false,
        bars: Vec::new(),
        branches: Vec::new(),
    }
}

/// A branch of the first level, without operands.
fn bare_branch(kind: Option<KindId>, body: Expr) -> Branch {
    Branch {
        span: body.span,
        kind,
        is_transparent: false,
        level: Level(0),
        left: None,
        body,
        right: None,
        ends_in_operand: false,
        yacc_precedence: None,
    }
}

fn elements(body: &ir::Expr) -> &[ir::Expr] {
    match &body.kind {
        ir::ExprKind::Sequence(items) => items,
        _ => std::slice::from_ref(body),
    }
}

fn unlabelled(element: &ir::Expr) -> &ir::Expr {
    if let ir::ExprKind::Capture(_, body) = &element.kind { body } else { element }
}

fn is_name_of(expr: Option<&ir::Expr>, rule: &ir::Rule) -> bool {
    matches!(expr.map(|it| &it.kind), Some(ir::ExprKind::Rule(name)) if *name == rule.name.text)
}

/// Whether `first` is the name of `rule`, with or without a label and a `^`.
fn is_left_operand(first: Option<&ir::Expr>, rule: &ir::Rule) -> bool {
    let name = first.map(unlabelled).map(|first| match &first.kind {
        ir::ExprKind::AtLevel(name, _) => name,
        _ => first,
    });
    is_name_of(name, rule)
}

/// Makes the tokens in `expr` leave no leaf, for `_:`.
fn uncapture(expr: &mut Expr) {
    if let ExprKind::Terminal(terminal) = &mut expr.kind {
        terminal.captured = false;
    }
    expr.children_mut().iter_mut().for_each(uncapture);
}

/// A choice of tests for trivia is one test, so that `(SPACE | COMMENT)*` works as `SPACE*` does.
fn choice(items: Vec<Expr>) -> ExprKind {
    let union = items.iter().try_fold(Terminals::default(), |all, item| match &item.kind {
        ExprKind::Trivia(kinds) => Some(all.ones().chain(kinds.ones()).collect()),
        _ => None,
    });
    union.filter(|_| !items.is_empty()).map_or(ExprKind::Choice(items), ExprKind::Trivia)
}

fn repeat(body: Expr, count: Count) -> ExprKind {
    match body.kind {
        ExprKind::Trivia(_) if count.min == 0 => ExprKind::Sequence(Vec::new()),
        ExprKind::Trivia(_) => body.kind,
        _ => ExprKind::Repeat(Box::new(body), count),
    }
}
