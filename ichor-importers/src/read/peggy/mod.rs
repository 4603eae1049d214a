//! The notation of PEG.js and Peggy.

mod characters;
mod predicates;

use ichor_ir::{Count, Expr, ExprKind, Name, Span};

use super::{Input, escaped_string, is_word_character};
use crate::cursor::{CommentShape, Cursor, comment_among};
use crate::document::Document;
use crate::errors::unsupported;
use crate::{Fallible, exprs};
use predicates::{Item, Predicates};

#[derive(Default)]
struct Reader {
    first_code: Option<Span>,
    predicates: Predicates,
}

pub fn read(input: Input) -> Fallible<Document> {
    let mut reader = Reader::default();
    input.name.clone_into(&mut reader.predicates.module);
    input.read(comments, |cursor, document| reader.definitions(cursor, document))
}

/// In JavaScript, Unicode's separators of lines and paragraphs end a line too.
fn comments(text: &str) -> Option<CommentShape> {
    use CommentShape::{Block, Line};
    let shape = comment_among(text, &[Line("//"), Block("/*", "*/")])?;
    let Line(open) = shape else { return Some(shape) };
    Some(match text.matches(['\n', '\r', '\u{2028}', '\u{2029}']).next() {
        Some("\u{2028}") => Block(open, "\u{2028}"),
        Some("\u{2029}") => Block(open, "\u{2029}"),
        _ => shape,
    })
}

fn name(cursor: &mut Cursor) -> Option<Name> {
    cursor.name(|next| is_word_character(next) || next == '$')
}

fn string(cursor: &mut Cursor) -> Fallible<Option<String>> {
    let is_string = cursor.rest().starts_with(['"', '\'']);
    is_string.then(|| escaped_string(cursor, false, characters::character)).transpose()
}

/// `name "display name" =`.
fn head(cursor: &mut Cursor) -> Fallible<(Name, Option<String>)> {
    let name = name(cursor).ok_or_else(|| cursor.expected("a rule's name"))?;
    let display_name = string(cursor)?;
    if display_name.is_some() {
        cursor.end_item(cursor.at());
    }
    if name.text == "import" && !cursor.sees("=") {
        let help = "drop the line; `--with FILE` supplies rules from another grammar";
        return Err(unsupported(name.span, "`import` names a JavaScript module", help));
    }
    cursor.expect("=")?;
    Ok((name, display_name))
}

impl Reader {
    fn definitions(mut self, cursor: &mut Cursor, document: &mut Document) -> Fallible<()> {
        while self.code(cursor)? || cursor.eat(";") {}
        while !cursor.is_done() {
            let (name, display_name) = head(cursor)?;
            self.predicates.start_rule(&name.text);
            let body = self.choice(cursor)?;
            while cursor.eat(";") {}
            document.define(name, body, cursor).rule.display_name = display_name;
        }
        document.first_code = self.first_code;
        Ok(())
    }

    /// Passes a block of code, if one is next. Peggy only counts braces, even those in strings.
    fn code(&mut self, cursor: &mut Cursor) -> Fallible<bool> {
        let open = cursor.here();
        if !cursor.take("{") {
            return Ok(false);
        }
        let mut depth = 1;
        while depth > 0 {
            match cursor.bump().ok_or_else(|| cursor.unclosed(open, '}'))? {
                '{' => depth += 1,
                '}' => depth -= 1,
                _ => {}
            }
        }
        cursor.end_item(cursor.at());
        self.first_code.get_or_insert(open);
        Ok(true)
    }

    fn choice(&mut self, cursor: &mut Cursor) -> Fallible<Expr> {
        cursor.alternatives(|cursor| cursor.eat("/"), |cursor| self.sequence(cursor))
    }

    fn sequence(&mut self, cursor: &mut Cursor) -> Fallible<Expr> {
        let start = cursor.at();
        let mut items = Vec::new();
        while cursor.peek().is_some_and(|next| next.is_alphabetic() || "_@$&!(['\".".contains(next))
            && !cursor.looks_at(|cursor| name(cursor).is_some() && is_rest_of_head(cursor))
        {
            let is_plucked = cursor.eat("@");
            let label = cursor.attempt(|cursor| name(cursor).filter(|_| cursor.eat(":")));
            let expr = self.prefixed(cursor, label.clone())?;
            items.push(self.predicates.item(is_plucked, label, expr));
        }
        if items.is_empty() {
            return Err(cursor.expected("an expression"));
        }
        let span = cursor.since(start);
        self.code(cursor)?;
        // With `@`, the sequence gives only what it plucks.
        let drops = self.predicates.close(&mut items);
        let plucks = items.iter().any(|item| item.is_plucked);
        let items = items.into_iter().map(|Item { is_plucked, label, expr, .. }| {
            if is_plucked || label.is_some() || !plucks { expr } else { exprs::muted(expr) }
        });
        Ok(exprs::sequence(items.chain(drops), span))
    }

    fn prefixed(&mut self, cursor: &mut Cursor, label: Option<Name>) -> Fallible<Expr> {
        let (start, mark) = (cursor.at(), cursor.here());
        let test = if cursor.eat("$") {
            let text = exprs::muted(self.taken(cursor, None)?);
            return Ok(labelled(label, text));
        } else if cursor.eat("&") {
            ExprKind::And
        } else if cursor.eat("!") {
            ExprKind::Not
        } else {
            return self.taken(cursor, label);
        };
        if self.code(cursor)? {
            let (predicate, bytes) = self.predicates.test(mark);
            cursor.expansion.add(bytes, mark)?;
            return Ok(test(Box::new(predicate)).at(mark));
        }
        Ok(test(Box::new(self.suffixed(cursor, None)?)).at(cursor.since(start)))
    }

    /// An item that takes its text. A look-ahead does not, so it cannot be half of a pair.
    fn taken(&mut self, cursor: &mut Cursor, label: Option<Name>) -> Fallible<Expr> {
        match characters::surrogate_pair(cursor)? {
            Some(pair) => Ok(labelled(label, pair)),
            None => self.suffixed(cursor, label),
        }
    }

    /// The label goes on each turn of a repetition, and not on its separator.
    fn suffixed(&mut self, cursor: &mut Cursor, label: Option<Name>) -> Fallible<Expr> {
        let start = cursor.at();
        let operand = labelled(label, self.primary(cursor)?);
        let open = cursor.here();
        if !cursor.looks_at(starts_count) {
            return cursor.quantified(operand);
        }
        cursor.eat("|");
        let min = bound(cursor)?;
        let max = if cursor.eat("..") { bound(cursor)? } else { min };
        let separator = match cursor.eat(",") {
            true => Some(cursor.nested(|cursor| self.choice(cursor))?),
            false => None,
        };
        cursor.close(&["|"], open)?;
        let count = cursor.count(min.unwrap_or(0), max, open.range().start)?;
        let span = cursor.since(start);
        let Some(separator) = separator.filter(|_| max != Some(0)) else {
            return Ok(exprs::repeat(operand, count, span));
        };
        let first = cursor.copy(&operand)?;
        let list = exprs::separated(first, exprs::muted(separator), operand, count, span);
        Ok(exprs::repeat(list, Count { min: count.min.min(1), max: Some(1) }, span))
    }

    fn primary(&mut self, cursor: &mut Cursor) -> Fallible<Expr> {
        let (start, open) = (cursor.at(), cursor.here());
        if cursor.eat("(") {
            let body = cursor.nested(|cursor| self.choice(cursor))?;
            cursor.close(&[")"], open)?;
            Ok(body)
        } else if cursor.eat(".") {
            Ok(ExprKind::Any.at(open))
        } else if cursor.sees("[") {
            characters::class(cursor)
        } else if let Some(text) = string(cursor)? {
            let ignores_case = cursor.take("i");
            let span = cursor.end_item(start);
            let string = if ignores_case { characters::caseless_string } else { exprs::text };
            Ok(string(&text, span))
        } else {
            let name = name(cursor).ok_or_else(|| cursor.expected("an expression"))?;
            Ok(ExprKind::Rule(name.text).at(name.span))
        }
    }
}

fn is_rest_of_head(cursor: &mut Cursor) -> bool {
    if let Ok(Some(_)) = string(cursor) {
        cursor.end_item(cursor.at());
    }
    cursor.sees("=")
}

/// Tells the `|` that opens a count from the one that closes it after a separator.
fn starts_count(cursor: &mut Cursor) -> bool {
    if !cursor.eat("|") {
        return false;
    }
    let is_name = name(cursor).is_some();
    let goes_on = cursor.rest().starts_with(['|', ',']) || cursor.sees("..");
    let is_code = cursor.looks_at(|cursor| {
        let is_code = Reader::default().code(cursor).unwrap_or(false);
        is_code && (cursor.rest().starts_with(['|', ',']) || cursor.sees(".."))
    });
    match is_name {
        true => goes_on && !(cursor.eat("|") && (cursor.number().is_some() || cursor.sees(".."))),
        false => is_code || cursor.sees("..") || cursor.number().is_some(),
    }
}

fn bound(cursor: &mut Cursor) -> Fallible<Option<u32>> {
    if cursor.peek().is_some_and(|next| next == '{' || next == '_' || next.is_alphabetic()) {
        let message = "this repetition's count is computed by JavaScript";
        let help = "give it a number, or check the count in an action";
        return Err(unsupported(cursor.here(), message, help));
    }
    Ok(cursor.number())
}

fn labelled(label: Option<Name>, operand: Expr) -> Expr {
    match label {
        Some(label) => exprs::labelled(label, operand),
        None => operand,
    }
}
