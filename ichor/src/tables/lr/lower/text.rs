//! Without a lexer, patterns are lowered as rules are, down to single characters.

use super::alphabet::Set;
use super::{Lowering, plain};
use crate::front::model::{Definition, Pattern, PatternKind};
use crate::tables::lr::grammar::{Part, PartKind, Production};
use crate::tables::lr::with_room;
use ichor_ir::{CharSet, SharedSort, Span};
use ichor_runtime::internal::fast::Tag;
use ichor_runtime::internal::lr::{NonterminalId, Role};
use ichor_runtime::internal::plan::{KindId, PatternId};

pub(super) const BOF_REMEDY: &str =
    "remove it (pest calls it `SOI`), and put what must come first at the start of the root";

/// The longest token of a fixed length that is written out where it is used.
const SHORT_TOKEN: usize = 32;

impl Lowering<'_> {
    /// A token's body, or a string, class or regex of a rule. It captures nothing.
    pub(super) fn text(&mut self, id: PatternId, span: Span) -> Vec<Part> {
        let definition = &self.model.lexicon.patterns[id.index()];
        let own = NonterminalId::new(self.nonterminals.len());
        self.define(Definition::Pattern(id), own, span, |lowering| {
            let body = &definition.body;
            lowering.reserve(Role::Token, body.span);
            let parts = lowering.pattern(body);
            lowering.nonterminals[own.index()].productions = vec![plain(parts.clone(), body.span)];
            let is_fixed = !parts.iter().any(|part| matches!(part.kind, PartKind::Call(..)));
            (definition.name.is_none() || is_fixed && parts.len() <= SHORT_TOKEN).then_some(parts)
        })
    }

    fn pattern(&mut self, pattern: &Pattern) -> Vec<Part> {
        let span = pattern.span;
        with_room(|| match &pattern.kind {
            PatternKind::Class(class) => vec![self.class(class.clone(), span)],
            PatternKind::Sequence(items) => {
                let items = items.iter().map(|item| (self.pattern(item), item.span)).collect();
                self.sequence(items)
            }
            PatternKind::Choice(items) => {
                let productions = items.iter().map(|item| plain(self.pattern(item), item.span));
                let productions = productions.collect();
                self.choice(productions, span)
            }
            PatternKind::Repeat(body, count) => {
                let turn = self.pattern(body);
                self.repeat(turn, *count, span)
            }
            PatternKind::And(body) | PatternKind::Not(body) => {
                let set = self.next_character(body);
                self.guard(set, matches!(pattern.kind, PatternKind::And(_)), span)
            }
            PatternKind::Longest(body) | PatternKind::Remember(_, body) => self.pattern(body),
            &PatternKind::Reference(id) => self.text(id, span),
            PatternKind::Eof => self.guard(Some(Set::end(self.model)), true, span),
            PatternKind::Bof | PatternKind::LineStart => self.refuse("`@bof`", BOF_REMEDY, span),
            PatternKind::Recall(_) | PatternKind::Inherited(_) => {
                self.refuse("a back-reference without a lexer", "remove `@scannerless`", span)
            }
        })
    }

    /// The characters that `pattern` allows next, if it is one that look-ahead may test.
    pub(super) fn next_character(&self, pattern: &Pattern) -> Option<Set> {
        let mut pending = vec![pattern];
        let mut seen = std::collections::HashSet::new();
        let (mut ranges, mut end) = (Vec::new(), false);
        while let Some(pattern) = pending.pop() {
            match &pattern.kind {
                PatternKind::Class(class) => ranges.extend(class.ranges()),
                PatternKind::Eof => end = true,
                &PatternKind::Reference(id) => {
                    pending.extend(seen.insert(id).then(|| self.model.lexicon.pattern(id)));
                }
                PatternKind::Sequence(items) if items.len() != 1 => return None,
                PatternKind::Sequence(_) | PatternKind::Choice(_) | PatternKind::Longest(_) => {
                    pending.extend(pattern.children());
                }
                _ => return None,
            }
        }
        Some(Set::Characters { class: CharSet::from_ranges(ranges), end })
    }

    /// The one terminal that does for all of `productions`, if each is a class of its own.
    pub(super) fn one_class(&mut self, productions: &[Production], span: Span) -> Option<Part> {
        let mut ranges = Vec::new();
        for production in productions {
            let [Part { kind: PartKind::Terminal { set, captured: false, .. }, .. }] =
                production.parts[..]
            else {
                return None;
            };
            let Set::Characters { class, .. } = &self.sets[set.index()] else { return None };
            ranges.extend_from_slice(class.ranges());
        }
        ranges.shared_sort();
        let is_disjoint = ranges.windows(2).all(|pair| pair[0].1 < pair[1].0);
        (is_disjoint && !ranges.is_empty()).then(|| self.class(CharSet::from_ranges(ranges), span))
    }

    fn class(&mut self, class: CharSet, span: Span) -> Part {
        let set = self.intern(Set::Characters { class, end: false });
        // Every uncaptured character has the same leaf, so that equal lists are found equal.
        let leaf = Tag::plain(KindId::ERROR);
        Part { kind: PartKind::Terminal { set, leaf, captured: false }, span }
    }
}
