//! Classical BNF, with terminals quoted or bare.
//!
//! The notation has no standard, and `;`, quotes and brackets mean different things in different
//! files. So a file is read twice: the first reading only counts how it writes its terminals.

use std::collections::HashSet;

use ichor_ir::{Expr, ExprKind, Name, Span};

use super::Input;
use crate::cursor::{CommentShape, Cursor, comment_among, is_blank};
use crate::document::Document;
use crate::errors::syntax_error;
use crate::{Fallible, exprs};

const NO_RANGES: &str = "classical BNF has no ranges";

/// How a file writes.
#[derive(Clone, Default)]
struct Habits {
    quotes_terminals: bool,
    has_bare_terminals: bool,
    /// Whether some definition does not end in `;`. If all do, that `;` is no terminal.
    omits_semicolons: bool,
    defined: HashSet<String>,
}

struct Reader {
    /// `None` in the first reading.
    known: Option<Habits>,
    seen: Habits,
    /// Whether the last item of the definition so far is a `;`.
    after_semicolon: bool,
}

pub fn read(input: Input) -> Fallible<Document> {
    let mut reader = Reader { known: None, seen: Habits::default(), after_semicolon: false };
    input.read(|_| None, |cursor, document| reader.definitions(cursor, document))?;
    reader.known = Some(reader.seen.clone());
    input.read(|_| None, |cursor, document| reader.definitions(cursor, document))
}

/// The name in the `<name>` at the start of `text`, and the length of the whole.
fn bracketed_name(text: &str) -> Option<(&str, usize)> {
    let inner = text.strip_prefix(['<', '⟨'])?;
    let end = inner.find(['<', '>', '⟨', '⟩', '|', '"', '\n'])?;
    let after = inner[end..].strip_prefix(['>', '⟩'])?;
    inner.starts_with(super::is_word_character).then(|| (&inner[..end], text.len() - after.len()))
}

fn starts_definition(text: &str) -> bool {
    bracketed_name(text).is_some_and(|(_, length)| text[length..].trim_start().starts_with("::="))
}

fn name(cursor: &mut Cursor) -> Option<Name> {
    let start = cursor.at();
    let (text, length) = bracketed_name(cursor.rest())?;
    cursor.advance(length);
    Some(Name { text: exprs::single_spaced(text), span: cursor.end_item(start) })
}

impl Reader {
    fn definitions(&mut self, cursor: &mut Cursor, document: &mut Document) -> Fallible<()> {
        self.pass_comments(cursor, true);
        while !cursor.is_done() {
            let name = name(cursor).ok_or_else(|| cursor.expected("a definition, `<name> ::=`"))?;
            cursor.expect("::=")?;
            self.after_semicolon = false;
            let bar = |cursor: &mut Cursor| cursor.eat("|");
            let mut is_first = true;
            let body = cursor.alternatives(bar, |cursor| {
                let alternative = self.sequence(cursor)?;
                let is_inner = !std::mem::take(&mut is_first) && cursor.sees("|");
                let is_ellipsis = matches!(&cursor.text[alternative.span.range()], "..." | "…");
                if is_inner && is_ellipsis && self.known.is_some() {
                    let help = "write out each alternative; if the dots are a terminal, make them \
                                the first or the last";
                    return Err(syntax_error(alternative.span, NO_RANGES, help));
                }
                Ok(alternative)
            })?;
            self.seen.omits_semicolons |= !self.after_semicolon;
            self.seen.defined.insert(name.text.clone());
            document.define(name, body, cursor);
        }
        Ok(())
    }

    fn pass_comments(&mut self, cursor: &mut Cursor, at_head: bool) {
        use CommentShape::{Block, Line};
        let shapes = [Line(";"), Line("#"), Line("//"), Block("/*", "*/"), Block("(*", "*)")];
        while let Some(shape) = comment_among(cursor.rest(), &shapes) {
            let after = cursor.rest()[1..].trim_start_matches([' ', '\t']);
            let is_semicolon = cursor.sees(";");
            let trails = is_semicolon && !cursor.starts_line();
            let goes_on = after.starts_with('|') || bracketed_name(after).is_some();
            let is_comment = match &self.known {
                _ if at_head => true,
                _ if trails && starts_definition(after) => {
                    self.after_semicolon = true;
                    cursor.eat(";");
                    continue;
                }
                None => cursor.starts_line() || trails && !goes_on,
                Some(habits) if !habits.has_bare_terminals => true,
                Some(_) if cursor.starts_line() => !(is_semicolon && goes_on),
                Some(habits) if habits.quotes_terminals => !(trails && goes_on),
                Some(habits) => {
                    let ends_line = after.is_empty() || after.starts_with(['\n', '\r']);
                    trails && ends_line && !habits.omits_semicolons
                }
            };
            if !is_comment {
                return;
            }
            self.after_semicolon |= trails;
            cursor.pass_comment(shape);
            cursor.pass_blanks();
        }
    }

    fn sequence(&mut self, cursor: &mut Cursor) -> Fallible<Expr> {
        let start = cursor.at();
        let mut items = Vec::new();
        loop {
            self.pass_comments(cursor, false);
            let is_bare = self.known.as_ref().is_some_and(|habits| !habits.quotes_terminals);
            let ends_alternative = cursor.sees("|") && !(is_bare && cursor.sees("||"));
            if cursor.is_done() || ends_alternative || starts_definition(cursor.rest()) {
                return Ok(exprs::sequence(items, cursor.since(start)));
            }
            self.after_semicolon = false;
            items.push(self.item(cursor)?);
        }
    }

    fn item(&mut self, cursor: &mut Cursor) -> Fallible<Expr> {
        if let Some(name) = name(cursor) {
            return Ok(ExprKind::Rule(name.text).at(name.span));
        }
        if let Some(quote) = self.opening_quote(cursor) {
            let (text, span) = cursor.quoted(quote)?;
            self.seen.quotes_terminals |= !holds_name(text, |_| true) && !text.starts_with(" | ");
            return Ok(exprs::text(text, span));
        }
        let (start, rest) = (cursor.at(), cursor.rest());
        let after_curly_quote = rest.strip_prefix(['“', '‘', '„']).unwrap_or(" ");
        let is_curly = !after_curly_quote.starts_with(char::is_whitespace)
            && bracketed_name(after_curly_quote).is_none();
        if is_curly || cursor.sees("::=") {
            return Err(cursor.expected("a terminal or a `<name>`"));
        }
        let ends_word = |&(at, next): &(usize, char)| {
            is_blank(next) || "|;".contains(next) || bracketed_name(&rest[at..]).is_some()
        };
        let length = match rest.as_bytes() {
            [b'|', b'|', ..] => 2,
            [b';', ..] => 1,
            _ => rest.char_indices().skip(1).find(ends_word).map_or(rest.len(), |(at, _)| at),
        };
        let word = cursor.advance(length);
        let span = cursor.end_item(start);
        if matches!(word, "ε" | "ϵ") {
            return Ok(exprs::empty(span));
        }
        self.check_bare(word, span)?;
        self.seen.has_bare_terminals |= !word.starts_with(['"', '\'', ';', '#', '/']);
        Ok(exprs::text(word, span))
    }

    /// The quote that is next, if it starts a string and is not itself a terminal.
    fn opening_quote(&self, cursor: &Cursor) -> Option<char> {
        let quote = cursor.peek().filter(|next| matches!(next, '"' | '\''))?;
        let rest = &cursor.rest()[1..];
        let end = rest.find([quote, '\n']).filter(|&end| rest[end..].starts_with(quote));
        let is_string = match (&self.known, end) {
            (None, end) => end.is_some(),
            (Some(habits), _) if habits.quotes_terminals != habits.has_bare_terminals => {
                habits.quotes_terminals
            }
            (Some(habits), Some(end)) => {
                !holds_name(&rest[..end], |name| habits.defined.contains(name))
            }
            (Some(_), None) => false,
        };
        is_string.then_some(quote)
    }

    /// Where other terminals are quoted, a bare bracket is more likely to be an extension of BNF
    /// than a terminal, and a wrong guess would change the language.
    fn check_bare(&self, word: &str, span: Span) -> Fallible<()> {
        if let Some(control) = word.chars().find(|it| it.is_control()) {
            let message =
                format!("the control character U+{:04X} is not quoted", u32::from(control));
            return Err(syntax_error(span, message, "remove it, or quote it if it is a terminal"));
        }
        let is_operator = word.starts_with(['[', ']', '{', '}', '(', ')', '*', '+', '?'])
            || word.starts_with("..");
        if is_operator && self.known.as_ref().is_some_and(|habits| habits.quotes_terminals) {
            if word.starts_with("..") {
                let help = "write out each alternative; if the dots are a terminal, quote them";
                return Err(syntax_error(span, NO_RANGES, help));
            }
            let message = format!("`{word}` is not quoted, and classical BNF has no such operator");
            let help = "quote it if it is a terminal; for groups and repetition, use `ebnf-w3c`";
            return Err(syntax_error(span, message, help));
        }
        Ok(())
    }
}

fn holds_name(text: &str, test: impl Fn(&str) -> bool) -> bool {
    let mut names = text.match_indices('<').filter_map(|(at, _)| bracketed_name(&text[at..]));
    names.any(|(name, _)| test(name))
}
