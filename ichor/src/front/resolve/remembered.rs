//! Pairs each `$label` with the labels that it recalls, in rules and in modes.

use super::Result;
use super::symbols::Symbols;
use crate::front::expand::has_labels;
use crate::front::model::{Expr, ExprKind, Matcher, Model, Terminal};
use ichor_ir::{self as ir, Code, Diagnostic, ModeMove, Span, Token, TokenBody};
use ichor_runtime::internal::plan::{NameId, RuleId};
use ichor_toolkit::Graph;
use indexmap::{IndexMap, IndexSet};
use std::collections::{HashMap, HashSet};

/// Makes each capture that a rule's `$label` recalls remember its text.
pub(super) fn mark_captures(model: &mut Model) -> Result<()> {
    let mut recalled: IndexMap<NameId, Span> = IndexMap::new();
    for expr in model.expressions() {
        if let ExprKind::Terminal(Terminal { matcher, .. }) = &expr.kind
            && let Matcher::RememberedToken(label) | Matcher::RememberedText(label) = *matcher
        {
            recalled.entry(label).or_insert(expr.span);
        }
    }
    if recalled.is_empty() {
        return Ok(());
    }
    let refuse = |span, message, help: String| {
        Err(Diagnostic::error(Code::BackReference, span, message, help).into())
    };
    let (names, mut found) = (&model.schema.names, HashSet::new());
    for branch in model.rules.iter_mut().flat_map(|rule| &mut rule.branches) {
        if let Some(operand) =
            branch.left.iter().chain(&branch.right).find(|it| recalled.contains_key(&it.label))
        {
            let label = &names[operand.label.index()];
            let message = format!("`${label}` cannot recall an operand");
            return refuse(operand.span, message, "give the operand another label".into());
        }
        wrap(&mut branch.body, &recalled, &mut found);
    }
    if let Some((label, &span)) = recalled.iter().find(|(label, _)| !found.contains(label)) {
        let label = &names[label.index()];
        let help = format!("write `{label}:…` earlier in this rule, or in one that calls it");
        return refuse(span, format!("no rule captures anything as `{label}`"), help);
    }
    mark_scopes(model);
    Ok(())
}

fn wrap(expr: &mut Expr, recalled: &IndexMap<NameId, Span>, found: &mut HashSet<NameId>) {
    expr.children_mut().iter_mut().for_each(|child| wrap(child, recalled, found));
    let label = match &expr.kind {
        ExprKind::Terminal(Terminal { tag, .. }) | ExprKind::Group(tag, _) => tag.label,
        ExprKind::Call(_, site) => site.label,
        ExprKind::Native { label, .. } => *label,
        _ => return,
    };
    if recalled.contains_key(&label) {
        found.insert(label);
        let capture =
            Expr { kind: std::mem::replace(&mut expr.kind, ExprKind::Eof), span: expr.span };
        expr.kind = ExprKind::Remember(label, Box::new(capture));
    }
}

/// A hidden rule's captures are its caller's, and so are the texts that it remembers.
fn mark_scopes(model: &mut Model) {
    let (mut givers, mut remembering) = (Graph::<RuleId>::new(), Vec::new());
    for id in model.rule_ids() {
        for expr in model.rule(id).expressions() {
            match expr.kind {
                ExprKind::Remember(..) => remembering.push(id),
                ExprKind::Call(callee, _) if model.rule(callee).hidden => {
                    givers.add_edge(callee, id)
                }
                _ => {}
            }
        }
    }
    for id in givers.reachable_from(remembering) {
        let rule = &mut model.rules[id.index()];
        rule.scopes_texts = !rule.hidden;
    }
}

/// The labels that pass from the tokens that push a mode to the tokens of that mode.
#[derive(Default)]
pub(super) struct ModeLabels<'g> {
    /// All of them. The position of each is its slot in every token.
    pub slots: IndexSet<&'g str>,
    /// By mode: the labels that its tokens recall and do not have.
    recalled: HashMap<&'g str, HashSet<&'g str>>,
    /// By mode: the labels of the tokens that push it.
    offered: HashMap<&'g str, HashSet<&'g str>>,
}

impl<'g> ModeLabels<'g> {
    pub fn new(grammar: &'g ir::Grammar) -> Self {
        let mut all = Self::default();
        for token in &grammar.tokens {
            let own: HashSet<_> = labels(token).collect();
            pushed(token).for_each(|mode| all.offered.entry(mode).or_default().extend(&own));
            for expr in expressions(token) {
                if let (ir::ExprKind::BackReference(label), Some(mode)) = (&expr.kind, &token.mode)
                    && !own.contains(label.as_str())
                {
                    all.slots.insert(label);
                    all.recalled.entry(mode).or_default().insert(label);
                }
            }
        }
        all
    }

    /// Whether a token that pushes the mode of `token` has `label`.
    pub fn is_offered(&self, token: &Token, label: &str) -> bool {
        token
            .mode
            .as_deref()
            .and_then(|mode| self.offered.get(mode))
            .is_some_and(|it| it.contains(label))
    }

    /// Whether a mode that `token` pushes recalls `label`.
    pub fn is_recalled(&self, token: &Token, label: &str) -> bool {
        pushed(token).filter_map(|mode| self.recalled.get(mode)).any(|it| it.contains(label))
    }

    /// Whether a mode that `token` pushes recalls any label.
    pub fn is_source(&self, token: &Token) -> bool {
        pushed(token).any(|mode| self.recalled.contains_key(mode))
    }
}

fn expressions(token: &Token) -> impl Iterator<Item = &ir::Expr> {
    let body = if let TokenBody::Pattern(body) = &token.body { Some(body) } else { None };
    body.into_iter().flat_map(ir::Expr::descendants)
}

fn labels(token: &Token) -> impl Iterator<Item = &str> {
    expressions(token).filter_map(|expr| match &expr.kind {
        ir::ExprKind::Capture(label, _) => Some(label.text.as_str()),
        _ => None,
    })
}

fn pushed(token: &Token) -> impl Iterator<Item = &str> {
    token.moves.iter().filter_map(|step| match step {
        ModeMove::Push(mode) => Some(mode.text.as_str()),
        ModeMove::Pop => None,
    })
}

/// Reports the labels and `$label`s of `token` that have no partner.
pub(super) fn check_token(
    token: &Token,
    body: &ir::Expr,
    symbols: &Symbols,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let modes = &symbols.mode_labels;
    let mut report = |code, span, message, help: &str| {
        diagnostics.push(Diagnostic::error(code, span, message, help))
    };
    let own: HashSet<_> = labels(token).collect();
    // For each label whose item has ended: where it first stands, and whether it is used.
    let mut ended: IndexMap<&str, (Span, bool)> = IndexMap::new();
    postorder(body, &mut |expr| match &expr.kind {
        ir::ExprKind::Capture(label, _) => {
            ended.entry(&label.text).or_insert((label.span, modes.is_recalled(token, &label.text)));
        }
        ir::ExprKind::BackReference(label) => match ended.get_mut(label.as_str()) {
            Some((_, is_used)) => *is_used = true,
            None if !own.contains(label.as_str()) && modes.is_offered(token, label) => {}
            None => {
                let message = format!("no label `{label}` stands before `${label}`");
                let help = format!(
                    "write `{label}:…` earlier in the same token, or in one that pushes its mode"
                );
                report(Code::BackReference, expr.span, message, &help);
            }
        },
        _ => {}
    });
    let count = modes.slots.len() + ended.keys().filter(|&it| !modes.slots.contains(it)).count();
    if count > usize::from(u8::MAX) && has_labels(body) {
        let message =
            format!("this token has more than {} labels, with those that modes recall", u8::MAX);
        report(Code::Limit, body.span, message, "move some into other tokens");
    }
    for (label, (span, _)) in ended.into_iter().filter(|(_, (_, is_used))| !is_used) {
        let help = "remove it: a token is one leaf, and only a rule's labels capture";
        report(Code::BackReference, span, format!("no `${label}` uses this label"), help);
    }
}

fn postorder<'e>(expr: &'e ir::Expr, visit: &mut impl FnMut(&'e ir::Expr)) {
    expr.children().iter().for_each(|child| postorder(child, visit));
    visit(expr);
}
