//! A rule as the compiler has resolved it, in about the way that Aether writes it, for a comment.

use crate::front::model::{Branch, Expr, ExprKind, Model, Operand};
use ichor_ir::Layout;
use ichor_runtime::internal::plan::{NameId, RuleId};

/// The most alternatives that are shown, and the most characters of each.
const MOST_LINES: usize = 24;
const WIDTH: usize = 90;

/// One line of code for each alternative.
pub(super) fn lines(model: &Model, id: RuleId) -> String {
    let (rule, mut level) = (model.rule(id), None);
    let line = |branch: &Branch| {
        let start = match level.replace(branch.level) {
            None => format!("{} :=", rule.name),
            Some(before) => if before == branch.level { "|" } else { ">" }.to_owned(),
        };
        let operand = |it: &Option<Operand>| it.iter().map(|_| rule.name.clone()).collect();
        let kind = branch.kind.map(|kind| &model.schema.kind(kind).name);
        let name = kind.filter(|name| **name != rule.name).map(|name| format!("-> {name}"));
        let body = text(model, &branch.body, true);
        let parts = [start, operand(&branch.left), body, operand(&branch.right)];
        let mut line = parts.join(" ").replace('`', "'");
        if line.len() > WIDTH {
            line.replace_range(line.floor_char_boundary(WIDTH).., "…");
        }
        format!("`{}`\n", format!("{line} {}", name.unwrap_or_default()).trim_end())
    };
    let more = (rule.branches.len() > MOST_LINES).then(|| "…".to_owned());
    rule.branches.iter().take(MOST_LINES).map(line).chain(more).collect()
}

/// A sequence or a choice gets parentheses, unless it `is_bare`.
fn text(model: &Model, expr: &Expr, is_bare: bool) -> String {
    let inner = |expr| text(model, expr, false);
    let labelled = |label: NameId, text: &str| match label == NameId::NONE {
        true => text.to_owned(),
        false => format!("{}:{text}", model.schema.names[label.index()]),
    };
    let list = |items: &[Expr], separator, are_bare| {
        let items = items.iter().take(WIDTH).map(|item| text(model, item, are_bare));
        let items = Vec::from_iter(items).join(separator);
        if is_bare { items } else { format!("({items})") }
    };
    match &expr.kind {
        ExprKind::Sequence(items) => list(items, " ", false),
        ExprKind::Choice(items) => list(items, " | ", true),
        ExprKind::Repeat(body, count) => match (count.min, count.max) {
            (0, Some(1)) => inner(body) + "?",
            (0, None) => inner(body) + "*",
            (1, None) => inner(body) + "+",
            (min, None) => format!("{}{{{min},}}", inner(body)),
            (min, Some(max)) => format!("{}{{{min},{max}}}", inner(body)),
        },
        ExprKind::And(body) => format!("&{}", inner(body)),
        ExprKind::Not(body) => format!("!{}", inner(body)),
        ExprKind::Adjacent(body) => format!("~{}", inner(body)),
        ExprKind::Layout(Layout::Indent, body) => format!("@indent {}", inner(body)),
        ExprKind::Layout(_, body) => format!("@samecol {}", inner(body)),
        ExprKind::Terminal(it) => labelled(it.tag.label, &model.schema.kind(it.tag.kind).name),
        ExprKind::Call(rule, site) => labelled(site.label, &model.rule(*rule).name),
        ExprKind::Group(tag, body) => labelled(tag.label, &inner(body)),
        ExprKind::Native { .. } => "@native".into(),
        ExprKind::Bof => "@bof".into(),
        ExprKind::Eof => "@eof".into(),
        _ => list(expr.children(), " ", false).replace("()", ""),
    }
}
