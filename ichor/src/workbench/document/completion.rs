//! What may be typed at a place.

use super::Document;
use super::names::{Context, Role, Site};
use crate::front::aether::Predefined;
use crate::front::aether::lexer::Symbol;
use crate::front::aether::pragma::{DIRECTIVES, PRAGMAS};
use ichor_ir::Engine;
use indexmap::IndexMap;
use std::ops::Range;

/// The words that fit at one place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// What has been typed of the word, which the choice replaces.
    pub typed: Range<usize>,
    /// Each word, with its role unless it is part of the language.
    pub words: Vec<(String, Option<Role>)>,
}

impl Document {
    /// The words that fit at `offset`, whatever has been typed of one.
    pub fn completion(&self, offset: usize) -> Completion {
        let mut before =
            &self.lexemes[..self.lexemes.partition_point(|it| (it.span.start as usize) < offset)];
        let mut typed = offset..offset;
        if let [earlier @ .., last] = before
            && offset <= last.span.end as usize
        {
            let is_open = matches!(last.symbol, Symbol::Comment | Symbol::Unclosed);
            if matches!(last.symbol, Symbol::RuleName | Symbol::TokenName | Symbol::Directive) {
                (before, typed.start) = (earlier, last.span.start as usize);
            } else if is_open || offset < last.span.end as usize {
                return Completion { typed, words: Vec::new() };
            }
        }
        let context = Context::after(&self.text, before);
        let words = match self.text[typed.clone()].starts_with('@') {
            true => keywords(PRAGMAS.into_iter().chain(DIRECTIVES)),
            false => self.words(&context, typed.start),
        };
        Completion {
            typed,
            words: words.into_iter().map(|(word, role)| (word.to_owned(), role)).collect(),
        }
    }

    fn words(&self, context: &Context, start: usize) -> IndexMap<&str, Option<Role>> {
        let in_rule = context.definition.is_some_and(|(_, is_rule)| is_rule);
        let roles: &[Role] = match (context.lower_case_role(), context.directive) {
            (None, "@engine") => return keywords(Engine::ALL.map(Engine::name)),
            (None, "@hint") => return keywords(["nullable", "leading", "true", "false"]),
            (None, _) => &[],
            (Some(Role::Mode), "@mode") => &[Role::Mode, Role::Token],
            (_, "@keywords" | "@skip" | "@refine") => &[Role::Token],
            (Some(Role::Rule), "@root" | "@native" | "@hint") => &[Role::Rule],
            (Some(Role::Rule), "@override") => &[Role::Rule, Role::Token],
            (Some(Role::Rule), _) if in_rule => &[Role::Rule, Role::Token, Role::Parameter],
            (Some(Role::Rule), _) => &[Role::Token, Role::Parameter],
            (Some(role), _) => &[role],
        };
        let scope = context.definition.map(|(start, _)| start);
        let own = self.occurrences.iter().filter(|it| it.start != start).map(|it| (it, &self.text));
        let imported = self.names_elsewhere().map(|(file, it)| (it, &self.sources.file(file).text));
        let owner = &self.text[context.level_owner()];
        let defined = own.chain(imported).filter(|(it, text)| {
            let is_in_scope = it.scope.is_none() || it.scope == scope;
            it.site != Site::Use
                && is_in_scope
                && (it.role != Role::Level || text[it.owner.clone()] == *owner)
        });
        let built_in = Predefined::ALL.map(|token| (token.name(), Role::Token));
        let all = defined
            .map(|(it, text)| (&text[it.range()], it.role))
            .chain(built_in)
            .chain([("main", Role::Mode)]);
        all.filter(|(_, role)| roles.contains(role))
            .map(|(name, role)| (name, Some(role)))
            .collect()
    }
}

fn keywords<'a>(words: impl IntoIterator<Item = &'a str>) -> IndexMap<&'a str, Option<Role>> {
    words.into_iter().map(|word| (word, None)).collect()
}
