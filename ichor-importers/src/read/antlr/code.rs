//! Passes over the code in an ANTLR grammar, which may be in any target's language.

use ichor_ir::Span;

use super::elements::Reader;
use super::{comments, identifier};
use crate::Fallible;
use crate::cursor::Cursor;

impl Reader {
    /// Takes an action or a predicate, if one is next.
    pub(super) fn action(&mut self, cursor: &mut Cursor) -> Fallible<bool> {
        if !cursor.sees("{") {
            return Ok(false);
        }
        let span = pass(cursor, '}')?;
        cursor.end_item(span.range().start);
        if cursor.eat("?") {
            self.marks.predicates.push(cursor.since(span.range().start));
        } else {
            self.marks.first_code.get_or_insert(span);
        }
        Ok(true)
    }

    /// Takes `@members { … }` or its kin, if one is next.
    pub(super) fn named_action(&mut self, cursor: &mut Cursor) -> Fallible<bool> {
        if !cursor.eat("@") {
            return Ok(false);
        }
        identifier(cursor, "the name of an action")?;
        if cursor.eat("::") {
            identifier(cursor, "the name of an action")?;
        }
        if self.action(cursor)? { Ok(true) } else { Err(cursor.expected("`{`")) }
    }

    /// Takes a rule's arguments or results in square brackets, if they are next.
    pub(super) fn arguments(&mut self, cursor: &mut Cursor) -> Fallible<bool> {
        if !cursor.sees("[") {
            return Ok(false);
        }
        let span = pass(cursor, ']')?;
        cursor.end_item(span.range().start);
        self.marks.first_code.get_or_insert(span);
        Ok(true)
    }
}

/// Moves from an opening bracket to after its `close`. Those in strings and comments do not count.
pub(super) fn pass(cursor: &mut Cursor, close: char) -> Fallible<Span> {
    let (start, opening, open) = (cursor.at(), cursor.here(), cursor.peek());
    let (known_comments, mut depth) = (cursor.comments.len(), 0);
    loop {
        if let Some(comment) = comments(cursor.rest()) {
            cursor.pass_comment(comment);
            continue;
        }
        match cursor.bump() {
            None => return Err(cursor.unclosed(opening, close)),
            Some('\\') => _ = cursor.bump(),
            Some(quote @ ('"' | '\'')) => {
                let may_span_lines = quote == '"' || cursor.text[..cursor.at()].ends_with("'''");
                cursor.advance(quoted_length(cursor.rest(), quote, may_span_lines));
            }
            next if next == open => depth += 1,
            Some(next) if next == close => depth -= 1,
            Some(_) => {}
        }
        if depth == 0 {
            cursor.comments.truncate(known_comments);
            return Ok(cursor.span(start..cursor.at()));
        }
    }
}

/// The bytes of `text` up to and with the closing `quote`. A quote that is not closed, as in
/// a Rust lifetime, opens nothing.
fn quoted_length(text: &str, quote: char, may_span_lines: bool) -> usize {
    /// Keeps a line of unclosed quotes linear.
    const LONGEST_STRING: usize = 2000;
    let mut characters = text.char_indices().take(LONGEST_STRING);
    while let Some((at, next)) = characters.next() {
        match next {
            '\\' => _ = characters.nth(usize::from(text[at..].starts_with("\\\r\n"))),
            '\n' if !may_span_lines => break,
            _ if next == quote => return at + 1,
            _ => {}
        }
    }
    0
}
