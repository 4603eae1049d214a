//! What there is to say of a name.

use super::names::{Occurrence, Role, Site};
use super::{Document, mend};
use crate::front::aether::Predefined;
use crate::front::analysis::Nullable;
use crate::front::model::{ExprKind, Model};
use crate::grammar::with_stack;
use ichor_ir::{Limits, Span};
use ichor_runtime::internal::plan::{KindClass, KindInfo, RuleId, Shape};
use indexmap::IndexSet;

const MOST_LINES: usize = 12;
const MOST_ITEMS: usize = 40;

impl Document {
    /// Markdown about the name at `offset`: its definition and comment and, for a rule, the shapes
    /// of its captures and the tokens that it may start with.
    pub fn hover(&self, offset: usize) -> Option<String> {
        let occurrence = self.occurrence_at(offset)?;
        let name = self.name(occurrence);
        let tokens = self.grammar.tokens.iter().map(|token| (&token.name, &token.docs));
        let mut all = self.grammar.rules.iter().map(|rule| (&rule.name, &rule.docs)).chain(tokens);
        let own = self.definition_of(occurrence).map(|it| (self.file, it));
        let Some((file, definition)) = self.imported_definition(occurrence).or(own) else {
            let token = Predefined::from_name(name).filter(|_| occurrence.role == Role::Token)?;
            return Some(format!(
                "{}\n\nPredefined.",
                block(&format!("{name} := {}", token.body()))
            ));
        };
        let mut paragraphs = vec![block(&written(&self.sources.file(file).text, definition))];
        let docs = all.find(|(name, _)| name.span == Span::new(file, definition.range()));
        paragraphs.extend(docs.map(|(_, docs)| docs.replace('<', "&lt;")));
        with_stack(&Limits::default(), || {
            let model = self.model.get_or_init(|| {
                mend::model(&self.grammar, self.file, &self.text, &self.occurrences)
            });
            let start = definition.scope.unwrap_or(definition.start);
            let is_there = |name: Span| name.file == file && name.start as usize == start;
            let is_broken =
                |rule: &ichor_ir::Rule| is_there(rule.name.span) && mend::is_unread(rule);
            if let Some(model) =
                model.as_ref().filter(|_| !self.grammar.rules.iter().any(is_broken))
                && let Some(rule) = model.rule_ids().find(|&id| is_there(model.rule(id).span))
                && definition.role != Role::Parameter
            {
                paragraphs.extend(captures(model, rule, definition.role, name));
                paragraphs
                    .extend((definition.role == Role::Rule).then(|| first_tokens(model, rule)));
            }
        });
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        Some(paragraphs.join("\n\n"))
    }
}

/// The text that defines a name, or else the line that brings it in.
fn written(file: &str, definition: &Occurrence) -> String {
    let text = if definition.site == Site::Definition && definition.role != Role::Mode {
        &file[definition.start..definition.item_end]
    } else {
        let start = file[..definition.start].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        file[start..].lines().next().unwrap_or_default().trim()
    };
    let mut lines: Vec<_> = text.lines().take(MOST_LINES + 1).collect();
    if let Some(last) = lines.get_mut(MOST_LINES) {
        *last = "…";
    }
    lines.join("\n")
}

/// A paragraph for each kind of node that `rule` makes, as far as it bears on the name.
fn captures(model: &Model, rule: RuleId, role: Role, name: &str) -> Vec<String> {
    let schema = &model.schema;
    let describe = |kind: &KindInfo| {
        let captures = kind.captures.iter().map(|it| (&schema.names[it.name.index()], it.shape));
        let captures = captures.filter(|(capture, _)| role != Role::Label || *capture == name);
        let shape = |shape| match shape {
            Shape::One => "one",
            Shape::Optional => "optional",
            Shape::List => "list",
        };
        let captures: Vec<_> =
            captures.map(|(name, it)| format!("`{name}` ({})", shape(it))).collect();
        match captures.is_empty() {
            true if role == Role::Label => String::new(),
            true => format!("`{}` captures nothing.", kind.name),
            false => format!("`{}` captures {}.", kind.name, listed(captures)),
        }
    };
    let bears = |kind: &&KindInfo| match role {
        Role::Label => true,
        Role::Alternative => kind.name == name,
        _ => kind.class == KindClass::Rule,
    };
    let own =
        schema.kinds.iter().zip(&model.origins).filter(|(_, origin)| origin.rule == Some(rule));
    let mut paragraphs: Vec<_> =
        own.map(|(kind, _)| kind).filter(bears).take(MOST_ITEMS).map(describe).collect();
    if role == Role::Rule && model.rule(rule).hidden {
        paragraphs.push("Hidden: its captures go to its caller.".to_owned());
    }
    paragraphs
}

fn first_tokens(model: &Model, rule: RuleId) -> String {
    let nullable = Nullable::new(model);
    let (mut rules, mut tokens) = (IndexSet::from([rule]), IndexSet::new());
    let mut visited = 0;
    while let Some(&id) = rules.get_index(visited) {
        visited += 1;
        let branches =
            model.rule(id).branches.iter().filter(|it| it.left.is_none() || nullable.rule(id));
        for first in branches.flat_map(|branch| nullable.leading(&branch.body, false)) {
            match &first.kind {
                ExprKind::Call(callee, _) => _ = rules.insert(*callee),
                ExprKind::Native { leading, .. } => rules.extend(leading),
                ExprKind::Terminal(it) => {
                    _ = tokens.insert(&model.schema.kind(it.tag.kind).expected)
                }
                _ => {}
            }
        }
    }
    let mut sentences = Vec::new();
    if !tokens.is_empty() {
        sentences
            .push(format!("Starts with {}.", listed(tokens.iter().map(|it| code(it)).collect())));
    }
    sentences.extend(nullable.rule(rule).then(|| "May be empty.".to_owned()));
    sentences.join(" ")
}

fn listed(mut items: Vec<String>) -> String {
    if items.len() > MOST_ITEMS {
        let more = items.split_off(MOST_ITEMS).len();
        items.push(format!("and {more} more"));
    }
    items.join(", ")
}

/// More backticks than `text` has in a row.
fn fence(text: &str, fewest: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(fewest.max(longest + 1))
}

fn code(text: &str) -> String {
    format!("{0}{text}{0}", fence(text, 1))
}

fn block(text: &str) -> String {
    format!("{0}aether\n{text}\n{0}", fence(text, 3))
}
