//! As much of C as it takes to read yacc and flex: its comments, escapes and blocks.

use ichor_ir::Span;

use super::control_escape;
use crate::Fallible;
use crate::cursor::{CommentShape, Cursor, comment_among};

/// A `#line` says only where a generated file came from, so it counts as a comment.
pub fn comment(text: &str) -> Option<CommentShape> {
    use CommentShape::{Block, Line};
    comment_among(text, &[Line("//"), Block("/*", "*/"), Line("#line ")])
}

/// One character of a string, with the escapes of C.
pub fn character(cursor: &mut Cursor) -> Fallible<Option<u32>> {
    if !cursor.take("\\") {
        return Ok(cursor.bump().map(u32::from));
    }
    let is_byte = |code: &u32| *code <= 0xff;
    let code = if cursor.take("x") {
        cursor.digits(16).filter(is_byte)
    } else if cursor.take("u") {
        cursor.some_digits(16, 4, 4)
    } else if cursor.take("U") {
        cursor.some_digits(16, 8, 8)
    } else if let Some(code) = cursor.some_digits(8, 1, 3) {
        Some(code).filter(is_byte)
    } else {
        let next = cursor.bump();
        next.and_then(|it| control_escape(it).or(it.is_ascii_punctuation().then_some(it as u32)))
    };
    code.map(Some).ok_or_else(|| cursor.expected("an escape such as `\\n` or `\\x41`"))
}

/// Passes code in `{ }` or `%{ %}`, if that is next.
pub fn block(cursor: &mut Cursor) -> Fallible<Option<Span>> {
    let (start, open, comments) = (cursor.at(), cursor.here(), cursor.comments.len());
    let is_prologue = cursor.take("%{");
    if !is_prologue && !cursor.take("{") {
        return Ok(None);
    }
    let mut depth = 1;
    while if is_prologue { !cursor.take("%}") } else { depth > 0 } {
        if let Some(shape) = comment(cursor.rest()) {
            cursor.pass_comment(shape);
            continue;
        }
        match cursor.bump().ok_or_else(|| cursor.unclosed(open, '}'))? {
            '{' => depth += 1,
            '}' => depth -= 1,
            quote @ ('"' | '\'') => pass_quoted(cursor, quote),
            _ => {}
        }
    }
    cursor.comments.truncate(comments);
    Ok(Some(cursor.end_item(start)))
}

/// Passes the rest of a string or character, which ends with its line at the latest.
fn pass_quoted(cursor: &mut Cursor, quote: char) {
    loop {
        cursor.advance(escapes_length(cursor.rest()));
        if cursor.bump().is_none_or(|next| next == quote || next == '\n') {
            return;
        }
    }
}

/// The bytes of the run of escapes at the start of `code`. A `\` that only blanks part from its
/// line's end continues the line, as GCC and Bison have it.
pub fn escapes_length(code: &str) -> usize {
    let mut rest = code;
    while let Some(escaped) = rest.strip_prefix('\\') {
        let next_line = escaped.trim_start_matches([' ', '\t', '\r']).strip_prefix('\n');
        rest = next_line.unwrap_or(&escaped[escaped.ceil_char_boundary(1)..]);
    }
    code.len() - rest.len()
}
