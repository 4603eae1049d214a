//! Tells what each name in a file stands for from the tokens around it, so errors do not matter.

use crate::front::aether::lexer::{Lexeme, Symbol, head_length};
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
    /// A parameter of a rule or token.
    Parameter,
    /// A precedence level of a rule.
    Level,
}

impl Role {
    pub(super) fn highlight(self) -> Highlight {
        match self {
            Self::Rule => Highlight::Rule,
            Self::Token => Highlight::Token,
            Self::Mode => Highlight::Mode,
            Self::Label | Self::Parameter => Highlight::Label,
            Self::Alternative | Self::Level => Highlight::Alternative,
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
    /// For a label, an alternative or a parameter, where its definition starts.
    pub scope: Option<usize>,
    /// For a level, the name of its rule. Otherwise empty.
    pub owner: Range<usize>,
    /// Whether it is the name that a definition starts with, be that a `|=`.
    pub is_head: bool,
    /// For the definition of a rule or a token, where that ends. Otherwise `end`.
    pub item_end: usize,
}

impl Occurrence {
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    /// What it shares with the occurrences that mean the same. `text` is that of its file.
    pub fn key<'t>(&self, text: &'t str) -> (Role, Option<usize>, &'t str, &'t str) {
        (self.role, self.scope, &text[self.owner.clone()], &text[self.range()])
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
    /// Whether the `:=` or `|=` of the definition at hand is still to come.
    in_head: bool,
    parameters: Vec<&'a str>,
    /// The name of the definition at hand.
    own_name: Range<usize>,
    /// The name that was used last, outside any arguments that have been closed since.
    last_name: Range<usize>,
    /// The names whose arguments are open.
    applied: Vec<Range<usize>>,
}

/// What the tokens after one say of it.
#[derive(Clone, Copy)]
struct Ahead {
    next: Option<Symbol>,
    /// The `:=` or `|=` of the head that it starts, if it starts one.
    sign: Option<Symbol>,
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
            ("^", _) | (_, "@level") => Some(Role::Level),
            ("$", _) => Some(Role::Label),
            ("->", _) => Some(Role::Alternative),
            _ => Some(Role::Rule),
        }
    }

    /// The name of the rule whose level a name here would be.
    pub fn level_owner(&self) -> Range<usize> {
        if self.previous == "^" { self.last_name.clone() } else { self.own_name.clone() }
    }

    fn pass(&mut self, text: &'a str, lexeme: Lexeme, Ahead { next, sign }: Ahead) {
        let (word, range) = (&text[lexeme.span.range()], lexeme.span.range());
        match lexeme.symbol {
            Symbol::RuleName | Symbol::TokenName if sign.is_some() && !self.in_head => {
                (self.own_name, self.last_name, self.in_head) = (range.clone(), range, true);
                self.parameters.clear();
                self.applied.clear();
                self.definition =
                    Some((lexeme.span.start as usize, lexeme.symbol == Symbol::RuleName));
                self.directive = "";
            }
            Symbol::RuleName | Symbol::TokenName => {
                self.parameters.extend((self.in_head && self.previous != "^").then_some(word));
                self.last_name = range;
            }
            Symbol::Define | Symbol::Extend => self.in_head = false,
            Symbol::OpenAngle => self.applied.push(self.last_name.clone()),
            Symbol::CloseAngle => self.last_name = self.applied.pop().unwrap_or_default(),
            Symbol::Directive => {
                (self.directive, self.depth) = (word, 0);
                if PRAGMAS.contains(&word) || matches!(word, "@keywords" | "@mode" | "@override") {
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

    fn classify(
        &self,
        symbol: Symbol,
        word: &str,
        Ahead { next, sign }: Ahead,
    ) -> Option<(Role, Site)> {
        let sign = sign.filter(|_| !self.in_head);
        let role = match symbol {
            Symbol::TokenName if word == "_" && self.previous == "->" => return None,
            // The `_` of `_:TOKEN` names nothing.
            Symbol::TokenName if next == Some(Symbol::Colon) => return None,
            Symbol::TokenName => Role::Token,
            Symbol::RuleName if sign.is_some() => Role::Rule,
            Symbol::RuleName => self.lower_case_role()?,
            _ => return None,
        };
        Some(match next {
            _ if sign == Some(Symbol::Define) => (role, Site::Definition),
            _ if sign.is_some() => (role, Site::Use),
            _ if self.in_head && role != Role::Level => (Role::Parameter, Site::Introduction),
            Some(Symbol::Colon) if role == Role::Rule => (Role::Label, Site::Introduction),
            _ if self.previous == "@mode" => (role, Site::Definition),
            _ if self.previous == "->" || matches!(self.directive, "@refine" | "@level") => {
                (role, Site::Introduction)
            }
            _ if matches!(role, Role::Rule | Role::Token)
                && self.definition.is_some()
                && self.parameters.contains(&word) =>
            {
                (Role::Parameter, Site::Use)
            }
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
        if let Some((role, site)) = context.classify(lexeme.symbol, &text[start..end], next) {
            let is_local = matches!(role, Role::Label | Role::Alternative | Role::Parameter);
            let scope = context.definition.filter(|_| is_local).map(|(start, _)| start);
            let owner = if role == Role::Level { context.level_owner() } else { 0..0 };
            let is_head = site == Site::Definition || next.sign.is_some() && !context.in_head;
            definition = if is_head { found.len() } else { definition };
            found.push(Occurrence { start, end, role, site, scope, owner, is_head, item_end: end });
        }
        context.pass(text, lexeme, next);
        if context.definition.is_some() {
            found[definition].item_end = end;
        }
    }
    found
}

/// Each token but comments, with what follows it.
fn with_next(lexemes: &[Lexeme]) -> impl Iterator<Item = (Lexeme, Ahead)> {
    let mut tokens = lexemes.iter().copied().filter(|lexeme| lexeme.symbol != Symbol::Comment);
    std::iter::from_fn(move || {
        let symbols = tokens.clone().map(|lexeme| lexeme.symbol);
        let sign = head_length(symbols.clone()).and_then(|length| symbols.clone().nth(length));
        Some((tokens.next()?, Ahead { next: symbols.clone().nth(1), sign }))
    })
}
