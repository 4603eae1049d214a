//! Finds the tokens that always have the same text. Messages, repairs and queries go by that text.
//!
//! An ANTLR grammar often defines a token again in each mode, and may make one of several matches.

use super::symbols::Symbols;
use ichor_ir::{Expr, ExprKind, Literal, ModeMove, TokenBody};
use ichor_runtime::internal::plan::ModeId;
use std::collections::{HashMap, HashSet};

impl<'g> Symbols<'g> {
    /// Sets each token's `fixed_text`.
    pub(super) fn find_fixed_texts(&mut self) {
        // By token: what each definition that may make it matches, if that is one string.
        let mut sources = HashMap::<&str, Vec<Option<&'g Literal>>>::new();
        let is_antlr = self.grammar.antlr.is_some();
        let later_parts = self.modes_of_later_parts();
        for token in &self.grammar.tokens {
            for name in token.refine.iter().flat_map(|refine| &refine.kinds) {
                sources
                    .entry(&name.text)
                    .or_default()
                    .extend((name.text != token.name.text).then_some(None));
            }
            let may_end_more = later_parts.contains(&self.mode(token.mode.as_deref()));
            let renamed = token.renamed_to.as_ref().filter(|name| name.text != token.name.text);
            if renamed.is_some() || may_end_more && token.body != TokenBody::External {
                let string =
                    self.sole_string(&token.name.text).filter(|_| is_antlr && !may_end_more);
                sources.entry(&renamed.unwrap_or(&token.name).text).or_default().push(string);
            }
        }
        for (name, token) in &mut self.tokens {
            let mut strings = sources.remove(name).unwrap_or_default();
            strings.extend(token.made_from.iter().map(|&(key, _)| Some(key)));
            if token.has_body() || token.spelling().is_some() {
                strings.insert(0, token.string());
            }
            let Some(&Some(first)) = strings.first() else { continue };
            let is_same =
                |it: &Option<&Literal>| it.is_some_and(|it| it.char_sets().eq(first.char_sets()));
            token.fixed_text = strings.iter().all(is_same).then_some(first);
        }
    }

    /// The modes in which a match may go on from that of an ANTLR rule with `more`.
    fn modes_of_later_parts(&self) -> HashSet<ModeId> {
        let continued = self.grammar.antlr.iter().flat_map(|antlr| &antlr.continued);
        let starts = continued.filter_map(|name| self.tokens.get(name.as_str())?.definition);
        let modes = starts.flat_map(|token| match token.moves.last() {
            Some(ModeMove::Push(mode)) => vec![self.mode(Some(&mode.text))],
            Some(ModeMove::Pop) => (0..self.modes.len()).map(ModeId::new).collect(),
            None => vec![self.mode(token.mode.as_deref())],
        });
        modes.collect()
    }

    /// The string that is all of a token's body, or of that of the one token that it names.
    fn sole_string(&self, name: &str) -> Option<&'g Literal> {
        fn unwrapped(body: &Expr) -> &ExprKind {
            match &body.kind {
                ExprKind::Sequence(items) if items.len() == 1 => unwrapped(&items[0]),
                kind => kind,
            }
        }
        let body = |name: &str| self.tokens.get(name)?.body().map(unwrapped);
        let own = body(name)?;
        match if let ExprKind::Token(other) = own { body(other)? } else { own } {
            ExprKind::Literal(string) => Some(string),
            _ => None,
        }
    }
}
