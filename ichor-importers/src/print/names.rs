//! Respells names as Aether needs them, and keeps them distinct.

use std::collections::HashMap;

use ichor_ir::{Expr, ExprKind, Grammar, Style, Token};

use crate::rule_graph::{Namer, body_of};
use crate::{exprs, nullable};

/// The Aether spelling of each rule and token.
#[derive(Default)]
pub struct Names {
    rules: HashMap<String, String>,
    tokens: HashMap<String, String>,
    /// Rules that are printed as their one class. They are hidden copies, such as `Char` less a character.
    pub classes: HashMap<String, Expr>,
    /// Whether to write `@case_insensitive`, which alone makes a soft keyword ignore case.
    pub case_insensitive: bool,
}

impl Names {
    pub fn new(grammar: &Grammar, tokens: &[Token]) -> Self {
        let mut names = Self::default();
        if grammar.style == Style::Aether {
            let levels = grammar.rules.iter().flat_map(|rule| &rule.levels);
            names.case_insensitive = levels
                .flat_map(|level| &level.branches)
                .flat_map(|branch| branch.body.descendants())
                .any(|expr| matches!(&expr.kind, ExprKind::SoftKeyword(word) if word.ignore_case));
            return names;
        }
        // Aether hides neither the root nor a left-recursive rule.
        let left_recursive = nullable::left_recursive(&Vec::from_iter(&grammar.rules), tokens);
        let mut namer = Namer::default();
        for (rule, is_left_recursive) in grammar.rules.iter().zip(left_recursive) {
            let is_copy = rule.hidden && rule.node_name.is_some() && rule.docs.is_empty();
            let class = is_copy.then(|| body_of(rule)).filter(|it| exprs::as_class(it).is_some());
            if let Some(class) = class.filter(|_| rule.name.text != grammar.root.text) {
                names.classes.insert(rule.name.text.clone(), class);
                continue;
            }
            // Aether folds an empty hidden rule away, and with it a mid-rule action's conflicts.
            let may_hide = !is_left_recursive && grammar.yacc.is_none();
            let hidden = rule.hidden && may_hide && rule.name.text != grammar.root.text;
            let wanted = format!("{}{}", if hidden { "_" } else { "" }, lowercase(&rule.name.text));
            names.rules.insert(rule.name.text.clone(), namer.fresh(&wanted));
        }
        // Tokens that are spelled right already keep their names: modes and keywords use them.
        let (spelled, others): (Vec<&str>, Vec<&str>) =
            tokens.iter().map(|token| token.name.text.as_str()).partition(|it| is_token_name(it));
        let keywords = grammar.keywords.iter().flat_map(|table| &table.entries);
        for name in spelled.into_iter().chain(keywords.map(|entry| entry.1.text.as_str())) {
            namer.fresh(name);
        }
        for name in others {
            let wanted = lowercase(name).to_uppercase().replace('-', "_");
            names.tokens.insert(name.to_owned(), namer.fresh(&wanted));
        }
        names
    }

    pub fn rule<'a>(&'a self, name: &'a str) -> &'a str {
        self.rules.get(name).map_or(name, String::as_str)
    }

    pub fn token<'a>(&'a self, name: &'a str) -> &'a str {
        self.tokens.get(name).map_or(name, String::as_str)
    }
}

fn is_token_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase())
        && name.chars().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == '_')
}

/// `name` as Aether spells a rule or a label: `NameStartChar` is `name_start_char`.
pub fn lowercase(name: &str) -> String {
    let has_words = name.contains(|next: char| next.is_ascii_alphanumeric());
    let characters: Vec<char> = name.chars().collect();
    let mut spelled = String::new();
    for (index, &next) in characters.iter().enumerate() {
        let after_lowercase = index > 0 && characters[index - 1].is_ascii_lowercase();
        match next {
            'A'..='Z' if after_lowercase => spelled.extend(['_', next.to_ascii_lowercase()]),
            _ if next.is_ascii_alphanumeric() => spelled.push(next.to_ascii_lowercase()),
            '-' if has_words => spelled.push(next),
            _ if has_words && next.is_ascii() => spelled.push('_'),
            _ => match PUNCTUATION.iter().find(|(mark, _)| *mark == next) {
                Some((_, word)) => spelled.extend(["_", word]),
                None => spelled.push_str(&format!("_u{:x}", next as u32)),
            },
        }
    }
    let spelled = spelled.trim_matches(['_', '-']);
    match spelled.starts_with(|first: char| first.is_ascii_lowercase()) {
        true => spelled.to_owned(),
        false => format!("n{spelled}"),
    }
}

/// Words for names such as yecc's `'['`, and Peggy's `_`.
const PUNCTUATION: [(char, &str); 19] = [
    ('_', "blank"),
    ('(', "lparen"),
    (')', "rparen"),
    ('[', "lbracket"),
    (']', "rbracket"),
    ('{', "lbrace"),
    ('}', "rbrace"),
    (',', "comma"),
    ('.', "dot"),
    (':', "colon"),
    (';', "semicolon"),
    ('+', "plus"),
    ('-', "minus"),
    ('*', "star"),
    ('/', "slash"),
    ('=', "equals"),
    ('<', "less"),
    ('>', "greater"),
    ('|', "bar"),
];
