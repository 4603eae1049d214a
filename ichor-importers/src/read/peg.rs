//! Parsing expression grammars as Ford writes them, and `[^…]`.

use ichor_ir::{Expr, ExprKind};

use super::{Input, class_ranges, control_escape, escaped_string, is_word_character};
use crate::cursor::{CommentShape, Cursor, comment_among};
use crate::document::Document;
use crate::{Fallible, exprs};

pub fn read(input: Input) -> Fallible<Document> {
    input.read(|text| comment_among(text, &[CommentShape::Line("#")]), definitions)
}

fn definitions(cursor: &mut Cursor, document: &mut Document) -> Fallible<()> {
    while !cursor.is_done() {
        let name = cursor
            .name(is_word_character)
            .ok_or_else(|| cursor.expected(document.expected_next()))?;
        if !arrow(cursor) {
            return Err(cursor.expected("`<-`"));
        }
        let body = choice(cursor)?;
        document.define(name, body, cursor);
    }
    Ok(())
}

fn arrow(cursor: &mut Cursor) -> bool {
    cursor.eat("<-") || cursor.eat("←")
}

fn choice(cursor: &mut Cursor) -> Fallible<Expr> {
    cursor.alternatives(|cursor| cursor.eat("/"), sequence)
}

fn sequence(cursor: &mut Cursor) -> Fallible<Expr> {
    let start = cursor.at();
    let mut items = Vec::new();
    while cursor.peek().is_some_and(|next| next.is_alphabetic() || "_&!(['\".".contains(next))
        && !cursor.looks_at(|cursor| cursor.name(is_word_character).is_some() && arrow(cursor))
    {
        items.push(cursor.tested(suffixed)?);
    }
    Ok(exprs::sequence(items, cursor.since(start)))
}

fn suffixed(cursor: &mut Cursor) -> Fallible<Expr> {
    let primary = primary(cursor)?;
    cursor.quantified(primary)
}

fn primary(cursor: &mut Cursor) -> Fallible<Expr> {
    let (start, open) = (cursor.at(), cursor.here());
    if cursor.eat("(") {
        let body = cursor.nested(choice)?;
        cursor.close(&[")"], open)?;
        Ok(body)
    } else if cursor.eat(".") {
        Ok(ExprKind::Any.at(open))
    } else if cursor.take("[") {
        // `[^]` is Ford's class of one caret.
        let negated = !cursor.sees("^]") && cursor.take("^");
        let ranges = class_ranges(cursor, open, character)?;
        let span = cursor.end_item(start);
        let set = exprs::code_points(&ranges, span)?;
        Ok(exprs::class(if negated { set.negated() } else { set }, span))
    } else if cursor.sees("'") || cursor.sees("\"") {
        let text = escaped_string(cursor, false, character)?;
        Ok(exprs::text(&text, cursor.end_item(start)))
    } else {
        let name =
            cursor.name(is_word_character).ok_or_else(|| cursor.expected("an expression"))?;
        Ok(ExprKind::Rule(name.text).at(name.span))
    }
}

/// One character, with Ford's octal escapes and the others of C.
fn character(cursor: &mut Cursor) -> Fallible<Option<u32>> {
    if !cursor.take("\\") {
        return Ok(cursor.bump().map(u32::from));
    }
    let longest_octal = if cursor.rest().starts_with(['0', '1', '2', '3']) { 3 } else { 2 };
    let code = if cursor.take("x") {
        cursor.some_digits(16, 1, 2)
    } else if cursor.take("u") {
        cursor.some_digits(16, 4, 4)
    } else if cursor.take("U") {
        cursor.some_digits(16, 8, 8)
    } else {
        cursor.some_digits(8, 1, longest_octal).or_else(|| {
            let next = cursor.peek()?;
            let code =
                control_escape(next).or(next.is_ascii_punctuation().then_some(next as u32))?;
            cursor.bump().and(Some(code))
        })
    };
    code.map(Some).ok_or_else(|| cursor.expected("an escape such as `\\n` or `\\x41`"))
}
