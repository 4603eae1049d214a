//! Finds the tokens that always have the same text. Messages, repairs and queries go by that text.
//!
//! An ANTLR grammar often defines a token again in each mode, and may make one of several matches.

use super::symbols::Symbols;
use ichor_ir::{CharSet, Expr, ExprKind, Literal, ModeMove, TokenBody};
use ichor_runtime::internal::plan::ModeId;
use std::collections::{HashMap, HashSet};

/// How many expressions of a token's body, with those of its fragments, may spell one word.
const MOST_PARTS: usize = 256;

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
        let words: Vec<_> =
            self.tokens.values().map(|it| self.word_in_any_case(it.body()?)).collect();
        for ((name, token), word) in self.tokens.iter_mut().zip(&words) {
            let mut strings = sources.remove(name).unwrap_or_default();
            strings.extend(token.made_from.iter().map(|&(key, _)| Some(key)));
            if token.has_body() || token.spelling().is_some() {
                strings.insert(0, token.string().or(word.as_ref()));
            }
            let Some(&Some(first)) = strings.first() else { continue };
            let is_same =
                |it: &Option<&Literal>| it.is_some_and(|it| it.char_sets().eq(first.char_sets()));
            token.fixed_text = strings.iter().all(is_same).then(|| first.clone());
        }
    }

    /// The word that `body` spells with a set for the cases of a letter, as `[sS] "et"` or `S E T` may.
    fn word_in_any_case(&self, body: &'g Expr) -> Option<Literal> {
        // The letters from sets are capitals in one and small in the other. Strings stay as written.
        let (mut with_capitals, mut with_small) = (String::new(), String::new());
        let mut pending = vec![body];
        let (mut has_sets, mut has_small_letters) = (false, false);
        for _ in 0..MOST_PARTS {
            let Some(part) = pending.pop() else {
                let text = if has_small_letters { with_small } else { with_capitals };
                return has_sets.then_some(Literal { text, ignore_case: true });
            };
            match &part.kind {
                ExprKind::Sequence(items) => pending.extend(items.iter().rev()),
                ExprKind::Group(inner) | ExprKind::Regex(inner) => pending.push(inner),
                ExprKind::Token(name) => pending.push(self.tokens.get(name.as_str())?.body()?),
                ExprKind::Literal(string) => {
                    has_small_letters |= string.text.contains(char::is_lowercase);
                    with_capitals += &string.text;
                    with_small += &string.text;
                }
                _ => {
                    let capital = capital_of_both_cases(part)?;
                    with_capitals.push(capital);
                    with_small.push(capital.to_ascii_lowercase());
                    has_sets = true;
                }
            }
        }
        None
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

/// The capital of the ASCII letter whose two cases are all that `part` matches.
fn capital_of_both_cases(part: &Expr) -> Option<char> {
    let set_of = |part: &Expr| match &part.kind {
        ExprKind::Class(set) => Some(set.clone()),
        ExprKind::Literal(string) if string.text.len() == 1 => string.char_sets().next(),
        _ => None,
    };
    let set = match &part.kind {
        ExprKind::Choice(cases) if let [one, other] = &cases[..] => {
            set_of(one)?.union(&set_of(other)?)
        }
        _ => set_of(part)?,
    };
    let capital = ('A'..='Z').find(|&letter| set.contains(letter))?;
    let both = CharSet::single(capital).union(&CharSet::single(capital.to_ascii_lowercase()));
    (set == both || set == both.case_folded()).then_some(capital)
}
