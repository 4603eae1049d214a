//! Tells what each name in a file stands for from the tokens around it, so errors do not matter.

use crate::front::aether::lexer::{Lexeme, Symbol};
use crate::front::aether::pragma::PRAGMAS;
use crate::workbench::Highlight;
use std::ops::Range;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A rule.
    Rule,
    /// A token.
    Token,
    /// A lexer mode.
    Mode,
    /// A label, in a rule or a token.
    Label,
    /// The name after an alternative's `->`.
    Alternative,
}

impl Role {
    pub(super) fn highlight(self) -> Highlight {
        match self {
            Self::Rule => Highlight::Rule,
            Self::Token => Highlight::Token,
            Self::Mode => Highlight::Mode,
            Self::Label => Highlight::Label,
            Self::Alternative => Highlight::Alternative,
        }
    }
}

/// How an occurrence bears on its name, the strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Site {
    Definition,
    /// It makes the name exist, as `-> IF` or `label:` does.
    Introduction,
    Use,
}

pub(super) struct Occurrence {
    pub start: usize,
    pub end: usize,
    pub role: Role,
    pub site: Site,
    /// For a label or an alternative, where its definition starts.
    pub scope: Option<usize>,
    /// For the definition of a rule or a token, where that ends. Otherwise `end`.
    pub item_end: usize,
}

impl Occurrence {
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }
}

/// What the tokens so far say of the next.
#[derive(Default)]
pub(super) struct Context<'a> {
    pub previous: &'a str,
    /// The directive whose arguments these are.
    pub directive: &'a str,
    /// The parentheses that are open since `directive`.
    depth: u32,
    /// Where the definition at hand starts, and whether it is a rule's.
    pub definition: Option<(usize, bool)>,
    in_count: bool,
}

impl<'a> Context<'a> {
    /// The context after `lexemes`.
    pub fn after(text: &'a str, lexemes: &[Lexeme]) -> Self {
        let mut context = Self::default();
        with_next(lexemes).for_each(|(lexeme, next)| context.pass(text, lexeme, next));
        context
    }

    /// What a name in lower case would be here, unless a `:` or `:=` follows it.
    pub fn lower_case_role(&self) -> Option<Role> {
        match (self.previous, self.directive) {
            ("@engine" | "@style", _) => None,
            (_, "@hint") if self.depth < 2 => None,
            ("@start", _) | (_, "@push" | "@mode") => Some(Role::Mode),
            ("$", _) => Some(Role::Label),
            ("->", _) => Some(Role::Alternative),
            _ => Some(Role::Rule),
        }
    }

    fn pass(&mut self, text: &'a str, lexeme: Lexeme, next: Option<Symbol>) {
        let word = &text[lexeme.span.range()];
        match lexeme.symbol {
            Symbol::RuleName | Symbol::TokenName if next == Some(Symbol::Define) => {
                self.definition =
                    Some((lexeme.span.start as usize, lexeme.symbol == Symbol::RuleName));
                self.directive = "";
            }
            Symbol::Directive => {
                (self.directive, self.depth) = (word, 0);
                if PRAGMAS.contains(&word) || matches!(word, "@keywords" | "@mode") {
                    self.definition = None;
                }
            }
            Symbol::OpenParen => self.depth += 1,
            Symbol::CloseParen if self.depth > 1 => self.depth -= 1,
            Symbol::CloseParen => (self.directive, self.depth) = ("", 0),
            Symbol::OpenBrace => self.in_count = next == Some(Symbol::Number),
            Symbol::CloseBrace if !std::mem::take(&mut self.in_count) => {
                (self.directive, self.definition) = ("", None);
            }
            _ => {}
        }
        self.previous = word;
    }

    fn classify(&self, symbol: Symbol, next: Option<Symbol>) -> Option<(Role, Site)> {
        let role = match symbol {
            // The `_` of `_:TOKEN` names nothing.
            Symbol::TokenName if next == Some(Symbol::Colon) => return None,
            Symbol::TokenName => Role::Token,
            Symbol::RuleName if next == Some(Symbol::Define) => Role::Rule,
            Symbol::RuleName => self.lower_case_role()?,
            _ => return None,
        };
        Some(match next {
            Some(Symbol::Define) => (role, Site::Definition),
            Some(Symbol::Colon) if role == Role::Rule => (Role::Label, Site::Introduction),
            _ if self.previous == "@mode" => (role, Site::Definition),
            _ if self.previous == "->" || self.directive == "@refine" => (role, Site::Introduction),
            _ => (role, Site::Use),
        })
    }
}

/// Every name, in file order.
pub(super) fn find(text: &str, lexemes: &[Lexeme]) -> Vec<Occurrence> {
    let mut found: Vec<Occurrence> = Vec::new();
    let mut context = Context::default();
    let mut definition = 0;
    for (lexeme, next) in with_next(lexemes) {
        let Range { start, end } = lexeme.span.range();
        if let Some((role, site)) = context.classify(lexeme.symbol, next) {
            let is_local = matches!(role, Role::Label | Role::Alternative);
            let scope = context.definition.filter(|_| is_local).map(|(start, _)| start);
            definition = if site == Site::Definition { found.len() } else { definition };
            found.push(Occurrence { start, end, role, site, scope, item_end: end });
        }
        context.pass(text, lexeme, next);
        if context.definition.is_some() {
            found[definition].item_end = end;
        }
    }
    found
}

/// Each token but comments, with the symbol of the next such token.
fn with_next(lexemes: &[Lexeme]) -> impl Iterator<Item = (Lexeme, Option<Symbol>)> {
    let tokens = lexemes.iter().copied().filter(|lexeme| lexeme.symbol != Symbol::Comment);
    let following = tokens.clone().skip(1).map(|next| Some(next.symbol)).chain([None]);
    tokens.zip(following)
}
