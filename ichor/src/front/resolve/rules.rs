//! Rules, from the IR to the model: labels move onto what they capture, and operands are split off.

use super::lexicon::TokenKinds;
use super::tables::{KindKey, Tables, kind_info};
use super::{MOST_IDS, Result, at_most};
use crate::front::model::{
    Branch, Expr, ExprKind, KindOrigin, Level, Matcher, Operand, Rule, Source, Terminal,
};
use fixedbitset::FixedBitSet;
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
        rules.push(lowering.rule(RuleId::new(index), NameId::NONE)?);
    }
    while let Some(&(hidden, label)) = lowering.copies.get_index(rules.len() - grammar.rules.len())
    {
        rules.push(lowering.rule(hidden, label)?);
    }
    if rules[root.index()].hidden {
        let wrapper = RuleId::new(rules.len());
        rules.push(lowering.wrapper(wrapper, root)?);
        root = wrapper;
    }
    Ok((rules, root))
}

struct Lowering<'l, 's, 'g> {
    tables: &'l mut Tables<'s, 'g>,
    kinds: &'l TokenKinds,
    /// Each hidden rule with a label that it gets. Their copies follow the written rules.
    copies: IndexSet<(RuleId, NameId)>,
    /// The written rule at hand.
    rule: RuleId,
    bytes: usize,
}

impl<'g> Lowering<'_, '_, 'g> {
    fn written(&self, id: RuleId) -> &'g ir::Rule {
        &self.tables.symbols.grammar.rules[id.index()]
    }

    /// The rule `id` or, with a label, the copy of that hidden rule.
    fn rule(&mut self, id: RuleId, label: NameId) -> Result<Rule> {
        self.rule = id;
        let written = self.written(id);
        at_most(MOST_LEVELS, written.levels.len(), "levels in one rule", written.name.span)?;
        let is_recursive =
            |branch: &ir::Branch| is_operand(elements(&branch.body).first(), written);
        let has_operands =
            !written.hidden && (written.has_levels() || written.branches().any(is_recursive));
        let mut rule = bare_rule(written);
        for (index, level) in written.levels.iter().enumerate() {
            if written.has_levels() {
                rule.levels.push(level.mark.unwrap_or(Associativity::Left));
            }
            for branch in &level.branches {
                let kind =
                    (!written.hidden).then(|| self.node_kind(id, written, branch.name.as_ref()));
                let kind = kind.transpose()?;
                let (left, body, right) = if has_operands {
                    self.around_operands(&branch.body, written)?
                } else {
                    (None, self.grouped(&branch.body, label)?, None)
                };
                let (span, level) = (branch.body.span, Level::new(index));
                let yacc_precedence = branch.yacc_precedence;
                rule.branches.push(Branch {
                    span,
                    kind,
                    level,
                    left,
                    body,
                    right,
                    yacc_precedence,
                });
            }
        }
        Ok(rule)
    }

    /// A visible rule, `id`, that only calls the hidden `root`.
    fn wrapper(&mut self, id: RuleId, root: RuleId) -> Result<Rule> {
        let written = self.written(root);
        let (span, kind) = (written.name.span, Some(self.node_kind(id, written, None)?));
        let body = Expr { kind: ExprKind::Call(root, NameId::NONE), span };
        let (left, right, yacc_precedence) = (None, None, None);
        let branch = Branch { span, kind, level: Level(0), left, body, right, yacc_precedence };
        Ok(Rule { hidden: false, branches: vec![branch], ..bare_rule(written) })
    }

    fn node_kind(
        &mut self,
        id: RuleId,
        rule: &'g ir::Rule,
        name: Option<&'g ir::Name>,
    ) -> Result<KindId> {
        let rule_name = rule.node_name.as_ref().unwrap_or(&rule.name.text);
        let capture = self.tables.name(rule_name, rule.name.span)?;
        self.tables.kind(KindKey::Node(id, name.map(|name| name.text.as_str())), || {
            let info =
                kind_info(name.map_or(rule_name, |name| &name.text).clone(), KindClass::Rule);
            let span = name.unwrap_or(&rule.name).span;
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
        let left = is_operand(middle.first(), rule).then(|| middle.split_off_first()).flatten();
        let right = is_operand(middle.last(), rule).then(|| middle.split_off_last()).flatten();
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
        Ok(Operand { label, span: expr.span })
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
            Written::Group(body) => self.grouped(body, label)?.kind,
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
            Written::AtLevel(..) => unreachable!("it is refused first"),
            Written::Apply(..) => unreachable!("arguments are expanded first"),
            Written::BackReference(_) => unreachable!("placement is checked first"),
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
        let symbols = self.tables.symbols;
        let id = symbols.rule(name);
        if label == NameId::NONE || !self.written(id).hidden {
            return Ok(ExprKind::Call(id, label));
        }
        let copy = symbols.rules.len() + self.copies.insert_full((id, label)).0;
        at_most(MOST_IDS, copy, "rules, with one for each label on a hidden rule", span)?;
        Ok(ExprKind::Call(RuleId::new(copy), NameId::NONE))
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

    fn is_scannerless(&self) -> bool {
        self.tables.symbols.grammar.lexing == Lexing::Scannerless
    }

    fn token_set(&mut self, leaf: KindId, span: Span) -> Result<FixedBitSet> {
        let mut set = FixedBitSet::with_capacity(self.kinds.infos.len());
        set.extend(self.kinds.taken_by(leaf).map(|kind| kind.index()));
        self.spend(set.len() / 8 + set.count_ones(..), span)?;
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
        nests: false,
        levels: Vec::new(),
        branches: Vec::new(),
    }
}

fn elements(body: &ir::Expr) -> &[ir::Expr] {
    match &body.kind {
        ir::ExprKind::Sequence(items) => items,
        _ => std::slice::from_ref(body),
    }
}

/// Whether `element` is the bare name of `rule`, labelled or not.
fn is_operand(element: Option<&ir::Expr>, rule: &ir::Rule) -> bool {
    let bare = match element.map(|element| &element.kind) {
        Some(ir::ExprKind::Capture(_, body)) => Some(&body.kind),
        other => other,
    };
    matches!(bare, Some(ir::ExprKind::Rule(name)) if *name == rule.name.text)
}

/// A choice of tests for trivia is one test, so that `(SPACE | COMMENT)*` works as `SPACE*` does.
fn choice(items: Vec<Expr>) -> ExprKind {
    let union = items.iter().try_fold(FixedBitSet::new(), |all, item| match &item.kind {
        ExprKind::Trivia(kinds) => Some(&all | kinds),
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
