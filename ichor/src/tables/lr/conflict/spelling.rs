//! Writes terminals and example inputs.

use super::example::{Phrase, Reading};
use crate::front::model::{Lexicon, Model};
use crate::tables::lr::items::Items;
use crate::tables::lr::owner;
use ichor_ir::SharedSort;
use ichor_runtime::internal::lr::Role;
use ichor_runtime::internal::plan::{KindInfo, TokenInfo, TokenKind};

pub(super) struct Spelling<'a> {
    pub model: &'a Model,
    pub items: &'a Items,
}

impl Spelling<'_> {
    /// A terminal as a message names it.
    pub fn terminal(&self, terminal: usize) -> String {
        match TokenKind::new(terminal) {
            TokenKind::END => "the end of the input".into(),
            _ => format!("`{}`", self.written(terminal)),
        }
    }

    /// A terminal as a grammar writes it.
    pub fn written(&self, terminal: usize) -> String {
        match self.character(terminal) {
            _ if terminal == TokenKind::END.index() => "@eof".into(),
            Some(character) => format!("{:?}", character.to_string()),
            None => self.soft_keyword(terminal).map_or_else(
                || self.token(terminal).expected.to_string(),
                |word| format!("'{word}'"),
            ),
        }
    }

    /// The input of `reading`, with marks around `phrases`, inner ones first, and at the conflict.
    pub fn input(&self, reading: &Reading, phrases: &[&Phrase], marks_conflict: bool) -> String {
        let gap = if self.items.grammar.alphabet.is_empty() { " " } else { "" };
        let mut text = String::new();
        let mut add = |word: &str| {
            let is_tight = text.is_empty() || text.ends_with(": ") || word == "»";
            text += if is_tight { "" } else { gap };
            text += word;
        };
        for at in 0..=reading.terminals.len() {
            let ends = |phrase: &&&Phrase| phrase.range.start < at && phrase.range.end == at;
            phrases.iter().filter(ends).for_each(|_| add("»"));
            let mut begun: Vec<_> =
                phrases.iter().rev().filter(|phrase| phrase.range.start == at).collect();
            begun.shared_sort_by_key(|phrase| phrase.base);
            for phrase in begun {
                add(&format!(
                    "«{}{}",
                    self.name(phrase),
                    if phrase.range.is_empty() { "»" } else { ": " }
                ));
            }
            if marks_conflict && at == reading.at {
                add("•");
            }
            if let Some(&terminal) = reading.terminals.get(at) {
                add(&self.sample(terminal));
            }
        }
        text
    }

    fn name(&self, phrase: &Phrase) -> &str {
        let nonterminal = self.items.grammar.nonterminal(phrase.nonterminal);
        match nonterminal.role {
            Role::Rule(rule) => &self.model.rule(rule).name,
            Role::Token => owner(self.model, nonterminal.span),
            Role::List => "repetition",
            _ => "group",
        }
    }

    /// A terminal as it stands in an input: its text where that is fixed, else its name.
    fn sample(&self, terminal: usize) -> String {
        let text = self.character(terminal).map_or_else(
            || {
                let token = self.token(terminal);
                token
                    .fixed_text
                    .as_deref()
                    .or(self.soft_keyword(terminal))
                    .unwrap_or(&token.name)
                    .to_owned()
            },
            String::from,
        );
        let visible = |character: char| match character {
            '"' | '\'' | '\\' => character.to_string(),
            _ => character.escape_debug().to_string(),
        };
        text.chars().map(visible).collect()
    }

    /// The word of a terminal that is a token with the text of a soft keyword.
    fn soft_keyword(&self, terminal: usize) -> Option<&str> {
        let Lexicon { vocabulary, renames, .. } = &self.model.lexicon;
        let is_origin = |kind: &TokenInfo| kind.leaf == vocabulary.kinds[terminal].leaf;
        let origins = vocabulary.kinds.iter().zip(renames).filter(|(kind, _)| is_origin(kind));
        let mut words = origins.flat_map(|(_, renames)| renames);
        words.find(|(_, kind)| kind.index() == terminal).map(|(word, _)| word.text.as_str())
    }

    fn token(&self, terminal: usize) -> &KindInfo {
        self.model.schema.kind(self.model.lexicon.vocabulary.kinds[terminal].leaf)
    }

    /// Without a lexer, the plainest character of a terminal.
    fn character(&self, terminal: usize) -> Option<char> {
        let class = self.items.grammar.alphabet.get(terminal)?;
        let mut plain = ('a'..='z').chain('0'..='~').chain(' '..'0');
        plain
            .find(|&character| class.contains(character))
            .or(class.ranges().first().map(|range| range.0))
    }
}
