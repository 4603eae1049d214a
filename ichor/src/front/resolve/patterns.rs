//! Expressions over characters, from the IR to patterns.

use super::Result;
use super::symbols::{Symbols, TokenSymbol};
use super::tables::Tables;
use crate::front::aether::Predefined;
use crate::front::model::{Pattern, PatternDefinition, PatternKind, Source};
use ichor_ir::{CharSet, Expr, ExprKind};
use ichor_runtime::internal::plan::{CallbackRole, PatternId};
use indexmap::IndexSet;

/// Gives a source to each declared token, and to each predefined one that is used.
pub(super) fn lower_tokens(tables: &mut Tables) -> Result<()> {
    let symbols = tables.symbols;
    let is_used = |token: Predefined| symbols.tokens[token.name()].span.is_some();
    let alnum_is_composed = is_used(Predefined::Alnum)
        && symbols.tokens["ALNUM"].predefined.is_some()
        && ["DIGIT", "ALPHA"].iter().any(|&part| symbols.tokens[part].predefined.is_none());
    let mut described: Vec<(&str, &TokenSymbol)> = Vec::new();
    for (&name, token) in &symbols.tokens {
        let is_needed =
            token.span.is_some() || (alnum_is_composed && matches!(name, "DIGIT" | "ALPHA"));
        let source = match token.body() {
            Some(Expr { kind: ExprKind::Native(native), span }) => {
                Some(Source::Native(tables.native(native, CallbackRole::Token, *span)?))
            }
            _ if token.has_body() && is_needed => {
                described.push((name, token));
                Some(Source::Pattern(PatternId::new(described.len() - 1)))
            }
            _ => None,
        };
        tables.sources.push(source);
    }
    for (name, token) in described {
        let span = token.span.unwrap_or_default();
        let written = match token.predefined {
            Some(Predefined::Alnum) if alnum_is_composed => {
                let parts = ["DIGIT", "ALPHA"].map(|part| ExprKind::Token(part.into()).at(span));
                &ExprKind::Choice(parts.into()).at(span)
            }
            Some(predefined) => &ExprKind::Class(predefined.characters()).at(span),
            None => token.body().expect("a token that is not predefined has a body here"),
        };
        let body = lower(written, symbols, &tables.sources);
        tables.patterns.push(PatternDefinition { name: Some(name.to_owned()), span, body });
    }
    Ok(())
}

/// The pattern of one definition. `sources` is by token index.
pub(super) fn lower(expr: &Expr, symbols: &Symbols, sources: &[Option<Source>]) -> Pattern {
    let own = expr.descendants().filter_map(|expr| match &expr.kind {
        ExprKind::Capture(label, _) => Some(label.text.as_str()),
        _ => None,
    });
    Lowering { symbols, sources, own: own.collect(), labels: IndexSet::new() }.pattern(expr)
}

struct Lowering<'a> {
    symbols: &'a Symbols<'a>,
    sources: &'a [Option<Source>],
    /// The labels that the definition has.
    own: IndexSet<&'a str>,
    /// The labels that no mode recalls. Their slots follow those of the others.
    labels: IndexSet<&'a str>,
}

impl<'a> Lowering<'a> {
    fn pattern(&mut self, expr: &'a Expr) -> Pattern {
        let span = expr.span;
        let kind = match &expr.kind {
            ExprKind::Class(set) => PatternKind::Class(set.clone()),
            ExprKind::Any => PatternKind::Class(CharSet::any()),
            ExprKind::Literal(literal) => {
                let classes =
                    literal.char_sets().map(|set| Pattern { kind: PatternKind::Class(set), span });
                let mut classes: Vec<_> = classes.collect();
                if classes.len() == 1 {
                    classes.remove(0).kind
                } else {
                    PatternKind::Sequence(classes)
                }
            }
            ExprKind::Sequence(items) => PatternKind::Sequence(self.list(items)),
            ExprKind::Choice(items) => PatternKind::Choice(self.list(items)),
            ExprKind::Group(body) => self.inner(body).kind,
            ExprKind::Repeat(body, count) => PatternKind::Repeat(self.inner(body), *count),
            ExprKind::And(body) => PatternKind::And(self.inner(body)),
            ExprKind::Not(body) => PatternKind::Not(self.inner(body)),
            ExprKind::Regex(body) if body.descendants().any(is_look_ahead) => self.inner(body).kind,
            ExprKind::Regex(body) => PatternKind::Longest(self.inner(body)),
            ExprKind::Capture(label, body) => {
                PatternKind::Remember(self.slot(&label.text), self.inner(body))
            }
            ExprKind::BackReference(label) if self.own.contains(label.as_str()) => {
                PatternKind::Recall(self.slot(label))
            }
            ExprKind::BackReference(label) => PatternKind::Inherited(self.slot(label)),
            ExprKind::Bof => PatternKind::Bof,
            ExprKind::LineStart => PatternKind::LineStart,
            ExprKind::Eof => PatternKind::Eof,
            ExprKind::Token(name) => match self.sources[self.symbols.token_index(name)] {
                Some(Source::Pattern(id)) => PatternKind::Reference(id),
                // Only the default `ALNUM` gets here, beside a native `DIGIT` or `ALPHA`.
                _ => PatternKind::Class(
                    Predefined::from_name(name).map(Predefined::characters).unwrap_or_default(),
                ),
            },
            ExprKind::Rule(_)
            | ExprKind::Apply(..)
            | ExprKind::AtLevel(..)
            | ExprKind::SoftKeyword(_)
            | ExprKind::Adjacent(_)
            | ExprKind::Layout(..)
            | ExprKind::Native(_) => unreachable!("placement is checked first"),
        };
        Pattern { kind, span }
    }

    fn inner(&mut self, expr: &'a Expr) -> Box<Pattern> {
        Box::new(self.pattern(expr))
    }

    fn list(&mut self, items: &'a [Expr]) -> Vec<Pattern> {
        items.iter().map(|item| self.pattern(item)).collect()
    }

    fn slot(&mut self, label: &'a str) -> u8 {
        let shared = &self.symbols.mode_labels.slots;
        shared
            .get_index_of(label)
            .unwrap_or_else(|| shared.len() + self.labels.insert_full(label).0) as u8
    }
}

fn is_look_ahead(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::And(_) | ExprKind::Not(_))
}
