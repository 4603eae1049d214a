//! The grammar files of yacc and Bison.

use std::collections::{HashMap, HashSet};

use ichor_ir::{
    Engine, Expr, ExprKind, Name, Span, Token, TokenBody, YaccAssociativity, YaccLevel,
    YaccSettings,
};
use indexmap::IndexMap;

use super::{Input, c, escaped_string, is_word_character};
use crate::cursor::{Cursor, check_length};
use crate::document::Document;
use crate::errors::{syntax_error, unsupported};
use crate::lexer::ERROR;
use crate::{Fallible, exprs};

/// A symbol as written.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Symbol {
    Name(String),
    /// `'+'`.
    Character(String),
    /// `"<="`, which may be another name for a token.
    String(String),
}

/// One alternative, kept as written until all declarations are known.
struct Production {
    /// Its definition and its place there.
    place: (usize, usize),
    symbols: Vec<(Symbol, Span, Option<Name>)>,
    precedence: Option<Symbol>,
}

#[derive(Default)]
struct Reader {
    tokens: IndexMap<String, Span>,
    aliases: HashMap<String, Symbol>,
    /// What `%nterm` declares.
    nonterminals: Vec<Name>,
    /// The token with the number 0.
    end_token: Option<String>,
    levels: Vec<(YaccAssociativity, Vec<(Symbol, Span)>)>,
    productions: Vec<Production>,
    settings: YaccSettings,
    no_default_precedence: bool,
    mid_rule_actions: usize,
}

pub fn read(input: Input) -> Fallible<Document> {
    input.read(c::comment, |cursor, document| {
        let mut reader = Reader::default();
        while !cursor.eat("%%") {
            reader.declaration(cursor, document)?;
        }
        let prologue_comments = cursor.since(0).range().end;
        while !cursor.is_done() && !cursor.sees("%%") {
            match cursor.peek() {
                Some('%' | ';') => reader.declaration(cursor, document)?,
                _ => reader.definition(cursor, document)?,
            }
        }
        // Comments among the declarations are not about the first rule.
        let head = input.text.find('%').unwrap_or(0);
        cursor.comments.retain(|it| !(head..prologue_comments).contains(&it.range.start));
        reader.define_the_declared(cursor, document);
        reader.finish(document)
    })
}

fn name(cursor: &mut Cursor) -> Option<Name> {
    let start = cursor.at();
    cursor.peek().filter(|&first| first.is_alphabetic() || matches!(first, '_' | '.'))?;
    let text = cursor.take_while(|next| is_word_character(next) || matches!(next, '.' | '-'));
    let text = if text == "YYerror" { ERROR } else { text };
    Some(Name { text: text.to_owned(), span: cursor.end_item(start) })
}

fn symbol(cursor: &mut Cursor) -> Fallible<Option<(Symbol, Span)>> {
    let start = cursor.at();
    let is_translated = cursor.sees("_(\"") && cursor.take("_(");
    let kind = match cursor.peek() {
        Some('\'') => Symbol::Character,
        Some('"') => Symbol::String,
        _ => return Ok(name(cursor).map(|name| (Symbol::Name(name.text), name.span))),
    };
    let text = escaped_string(cursor, false, c::character)?;
    if cursor.text[start..].starts_with('\'') && text.chars().count() != 1 {
        let (span, help) = (cursor.span(start..cursor.at()), "write a string in double quotes");
        return Err(syntax_error(span, "single quotes hold one character", help));
    }
    if is_translated {
        cursor.take(")");
    }
    Ok(Some((kind(text), cursor.end_item(start))))
}

/// `[name]`, after a symbol or an action.
fn named_reference(cursor: &mut Cursor) -> Option<Name> {
    cursor.attempt(|cursor| cursor.eat("[").then(|| name(cursor))?.filter(|_| cursor.eat("]")))
}

fn starts_definition(cursor: &mut Cursor) -> bool {
    cursor.looks_at(|cursor| {
        name(cursor).is_some() && {
            named_reference(cursor);
            cursor.sees(":")
        }
    })
}

/// Passes `<type>`, if it is next.
fn type_tag(cursor: &mut Cursor) -> Fallible<bool> {
    let open = cursor.here();
    if !cursor.take("<") {
        return Ok(false);
    }
    let mut depth = 1;
    while depth > 0 {
        cursor.take("->");
        match cursor.bump().ok_or_else(|| cursor.unclosed(open, '>'))? {
            '<' => depth += 1,
            '>' => depth -= 1,
            _ => {}
        }
    }
    cursor.end_item(cursor.at());
    Ok(true)
}

/// Passes a block of C, if one is next.
fn code(cursor: &mut Cursor, document: &mut Document) -> Fallible<Option<Span>> {
    let open = cursor.here();
    Ok(c::block(cursor)?.inspect(|_| _ = document.first_code.get_or_insert(open)))
}

/// The value of a `%define` that is one word, bare or in quotes or braces.
fn defined_word(cursor: &mut Cursor) -> Option<Name> {
    let close = [("\"", "\""), ("{", "}")].into_iter().find(|(open, _)| cursor.eat(open));
    let word = name(cursor);
    close.is_none_or(|(_, close)| cursor.eat(close)).then_some(word)?
}

/// Whether the value of `%define lr.type` asks for more than LALR(1).
fn splits_states(cursor: &mut Cursor) -> Fallible<bool> {
    let start = cursor.at();
    let value = defined_word(cursor);
    match value.as_ref().map(|value| value.text.as_str()) {
        Some("lalr") => Ok(false),
        Some("ielr" | "canonical-lr") => Ok(true),
        _ => {
            let help = "write `lalr`, `ielr` or `canonical-lr`";
            Err(syntax_error(cursor.since(start), "Bison has no such `lr.type`", help))
        }
    }
}

impl Reader {
    fn declaration(&mut self, cursor: &mut Cursor, document: &mut Document) -> Fallible<()> {
        let start = cursor.at();
        if cursor.eat(";") || cursor.sees("%{") && code(cursor, document)?.is_some() {
            return Ok(());
        }
        let directive = cursor.attempt(|cursor| cursor.take("%").then(|| name(cursor))?);
        let directive = directive.ok_or_else(|| cursor.expected("a declaration or `%%`"))?;
        match directive.text.replace('_', "-").as_str() {
            "token" | "term" => self.declare_tokens(cursor, None)?,
            "left" => self.declare_tokens(cursor, Some(YaccAssociativity::Left))?,
            "right" => self.declare_tokens(cursor, Some(YaccAssociativity::Right))?,
            "nonassoc" | "binary" => self.declare_tokens(cursor, Some(YaccAssociativity::None))?,
            "precedence" => self.declare_tokens(cursor, Some(YaccAssociativity::Unsettled))?,
            "start" => {
                // Of several starts, `yyparse` has the first.
                let first = name(cursor).ok_or_else(|| cursor.expected("a rule's name"))?;
                document.root.get_or_insert(first);
                while !starts_definition(cursor) && name(cursor).is_some() {}
            }
            "nterm" => {
                while !starts_definition(cursor) {
                    match name(cursor) {
                        Some(name) => self.nonterminals.push(name),
                        None if type_tag(cursor)? || cursor.eat(",") => {}
                        None => break,
                    }
                }
            }
            kind @ ("expect" | "expect-rr") => {
                let count = cursor.number().ok_or_else(|| cursor.expected("a number"))?;
                let expected = match kind {
                    "expect" => &mut self.settings.expected_shift_reduce,
                    _ => &mut self.settings.expected_reduce_reduce,
                };
                *expected = Some((count, cursor.since(start)));
            }
            "glr-parser" => document.engine = Some(Engine::Glr),
            "default-prec" => self.no_default_precedence = false,
            "no-default-prec" => self.no_default_precedence = true,
            "define" if cursor.eat("lr.type") => {
                self.settings.splits_states = splits_states(cursor)?
            }
            "define" if cursor.eat("api.token.prefix") => {
                document.lexer_names.prefix =
                    defined_word(cursor).map(|it| it.text).unwrap_or_default();
            }
            other if ONLY_FOR_CODE.split(' ').any(|known| known == other) => {
                while type_tag(cursor)?
                    || !cursor.sees("%") && code(cursor, document)?.is_some()
                    || !starts_definition(cursor) && symbol(cursor)?.is_some()
                    || cursor.number().is_some()
                    || cursor.eat("=")
                    || cursor.eat(",")
                {}
            }
            other => {
                let message = format!("`%{other}` is not a declaration of yacc or Bison");
                return Err(syntax_error(cursor.since(start), message, "check its spelling"));
            }
        }
        Ok(())
    }

    fn declare_tokens(
        &mut self,
        cursor: &mut Cursor,
        associativity: Option<YaccAssociativity>,
    ) -> Fallible<()> {
        let mut members = Vec::new();
        while !starts_definition(cursor) {
            if type_tag(cursor)? || cursor.eat(",") {
                continue;
            }
            let Some((token, span)) = symbol(cursor)? else { break };
            let number = match cursor.take("0x") || cursor.take("0X") {
                true => cursor.digits(16).inspect(|_| _ = cursor.end_item(cursor.at())),
                false => cursor.number(),
            };
            if let Symbol::Name(name) = &token {
                self.tokens.entry(name.clone()).or_insert(span);
                self.end_token =
                    (number == Some(0)).then(|| name.clone()).or(self.end_token.take());
            }
            if associativity.is_none()
                && (cursor.sees("\"") || cursor.sees("_(\""))
                && let Some((Symbol::String(alias), _)) = symbol(cursor)?
            {
                check_length(&cursor.text[span.range()], span)?;
                self.aliases.insert(alias, token.clone());
            }
            members.push((token, span));
        }
        self.levels.extend(associativity.map(|associativity| (associativity, members)));
        Ok(())
    }

    fn definition(&mut self, cursor: &mut Cursor, document: &mut Document) -> Fallible<()> {
        let name = name(cursor).ok_or_else(|| cursor.expected("a rule's name"))?;
        named_reference(cursor);
        cursor.expect(":")?;
        let (mut bodies, mut actions) = (Vec::new(), Vec::new());
        loop {
            let (start, place) = (cursor.at(), (document.definitions.len(), bodies.len()));
            let mut production = Production { place, symbols: Vec::new(), precedence: None };
            self.alternative(cursor, document, &mut production, &mut actions)?;
            self.productions.push(production);
            bodies.push(exprs::empty(cursor.since(start)));
            while cursor.eat(";") {}
            if !cursor.eat("|") {
                break;
            }
        }
        let span = name.span;
        document.define(name, ExprKind::Choice(bodies).at(span), cursor);
        for action in actions {
            let span = action.span;
            document.define(action, exprs::empty(span), cursor).rule.hidden = true;
        }
        Ok(())
    }

    fn alternative(
        &mut self,
        cursor: &mut Cursor,
        document: &mut Document,
        production: &mut Production,
        actions: &mut Vec<Name>,
    ) -> Fallible<()> {
        let mut last_action: Option<Span> = None;
        while !starts_definition(cursor) {
            let start = cursor.at();
            if cursor.sees("%?") || cursor.sees("%dprec") || cursor.sees("%expect") {
                cursor.bump();
                cursor.take_while(|next| next == '?' || next == '-' || next.is_alphabetic());
                let span = cursor.span(start..cursor.at());
                let message = format!("`{}` in a rule is not taken", &cursor.text[span.range()]);
                return Err(unsupported(
                    span,
                    message,
                    "remove it, and settle the choice by precedence",
                ));
            } else if !cursor.sees("%precedence") && cursor.eat("%prec") {
                let (token, span) = symbol(cursor)?.ok_or_else(|| cursor.expected("a token"))?;
                if let Symbol::Name(name) = &token {
                    self.tokens.entry(name.clone()).or_insert(span);
                }
                production.precedence = Some(token);
                continue;
            } else if cursor.eat("%empty") || cursor.eat("%merge") || type_tag(cursor)? {
                continue;
            }
            // Old yacc writes `= { … }`.
            cursor.attempt(|cursor| (cursor.eat("=") && cursor.sees("{")).then_some(()));
            let action = if cursor.sees("{") { code(cursor, document)? } else { None };
            let symbol = if action.is_none() { symbol(cursor)? } else { None };
            if action.is_none() && symbol.is_none() {
                break;
            }
            // An action with more after it is a rule of its own, and can cause conflicts.
            if let Some(span) = std::mem::replace(&mut last_action, action) {
                self.mid_rule_actions += 1;
                let text = format!("action${}", self.mid_rule_actions);
                production.symbols.push((Symbol::Name(text.clone()), span, None));
                actions.push(Name { text, span });
            }
            let label = named_reference(cursor);
            production.symbols.extend(symbol.map(|(symbol, span)| (symbol, span, label)));
        }
        Ok(())
    }

    fn unaliased<'a>(&'a self, symbol: &'a Symbol) -> &'a Symbol {
        match symbol {
            Symbol::String(alias) => self.aliases.get(alias).unwrap_or(symbol),
            _ => symbol,
        }
    }

    fn expr(&self, symbol: &Symbol, span: Span) -> Expr {
        match self.unaliased(symbol) {
            Symbol::Name(name) if name == "YYEOF" || self.end_token.as_ref() == Some(name) => {
                ExprKind::Eof.at(span)
            }
            Symbol::Name(name) if self.tokens.contains_key(name) => {
                ExprKind::Token(name.clone()).at(span)
            }
            Symbol::Name(name) => exprs::rule(name, span),
            Symbol::Character(text) | Symbol::String(text) => exprs::text(text, span),
        }
    }

    /// Gives each `%nterm` without rules one that derives no text.
    fn define_the_declared(&mut self, cursor: &Cursor, document: &mut Document) {
        let mut defined: HashSet<String> =
            document.definitions.iter().map(|it| it.rule.name.text.clone()).collect();
        for name in self.nonterminals.drain(..).filter(|it| defined.insert(it.text.clone())) {
            let itself = exprs::rule(&name.text, name.span);
            document.define(name, itself, cursor);
        }
    }

    /// `'+'` and `"+"` are two tokens. Where a grammar has both, the second is no text to match, but
    /// the token `string +`. Nor is `""` a text.
    fn part_strings_from_characters(&mut self) {
        let in_rules = self.productions.iter().flat_map(|it| &it.symbols).map(|it| (&it.0, it.1));
        let in_levels = self.levels.iter().flat_map(|it| &it.1).map(|it| (&it.0, it.1));
        let written: IndexMap<&Symbol, Span> = in_levels.chain(in_rules).collect();
        for (&symbol, &span) in &written {
            if let Symbol::String(text) = symbol
                && !self.aliases.contains_key(text)
                && (text.is_empty() || written.contains_key(&Symbol::Character(text.clone())))
            {
                let name = format!("string {text}");
                self.tokens.insert(name.clone(), span);
                self.aliases.insert(text.clone(), Symbol::Name(name));
            }
        }
    }

    fn finish(mut self, document: &mut Document) -> Fallible<()> {
        for (symbol, span, _) in self.productions.iter().flat_map(|it| &it.symbols) {
            if let Symbol::Name(name) = symbol
                && matches!(name.as_str(), ERROR | "YYUNDEF")
            {
                self.tokens.entry(name.clone()).or_insert(*span);
            }
        }
        self.part_strings_from_characters();
        let mut names = document.definitions.iter().map(|definition| &definition.rule.name);
        if let Some(name) = names.find(|name| self.tokens.contains_key(&name.text)) {
            let message = format!("`{}` is a token, and cannot have rules", name.text);
            let error = syntax_error(name.span, message, "rename one of the two");
            return Err(error.related(self.tokens[&name.text], "declared here").into());
        }

        let mut settings = std::mem::take(&mut self.settings);
        let mut level_of = HashMap::new();
        for (index, (associativity, members)) in self.levels.iter().enumerate() {
            level_of.extend(members.iter().map(|(symbol, _)| (self.unaliased(symbol), index)));
            let tokens = members.iter().map(|(symbol, span)| self.expr(symbol, *span));
            let tokens = tokens.filter(|token| token.kind != ExprKind::Eof).collect();
            let (associativity, rank) = (*associativity, index as u32 + 1);
            settings.levels.push(YaccLevel { associativity, rank, tokens });
        }
        for production in &self.productions {
            let rule = &mut document.definitions[production.place.0].rule;
            let branch = &mut rule.levels[0].branches[production.place.1];
            let mut last_token = None;
            let items = production.symbols.iter().map(|(symbol, span, label)| {
                let item = self.expr(symbol, *span);
                if !matches!(item.kind, ExprKind::Rule(_)) && !self.no_default_precedence {
                    last_token = Some(symbol);
                }
                match label.clone() {
                    Some(label) => ExprKind::Capture(label, Box::new(item)).at(*span),
                    None => item,
                }
            });
            branch.body = exprs::sequence(items, branch.body.span);
            let decisive = production.precedence.as_ref().or(last_token);
            branch.yacc_precedence =
                decisive.and_then(|symbol| level_of.get(self.unaliased(symbol)).copied());
        }
        let tokens = self.tokens.iter().filter(|(name, _)| self.end_token.as_ref() != Some(name));
        let names = tokens.map(|(text, &span)| Name { text: text.clone(), span });
        document.tokens = names.map(|name| Token::new(name, TokenBody::External)).collect();
        document.yacc = Some(settings);
        document.lexer_names.end = self.end_token;
        Ok(())
    }
}

/// The declarations that shape only the C code that Bison writes.
const ONLY_FOR_CODE: &str = "code debug define defines destructor error-verbose file-prefix \
    fixed-output-files header ident initial-action language lex-param locations name-prefix \
    no-lines nondeterministic-parser output param parse-param printer pure-parser require \
    skeleton token-table type union verbose yacc";
