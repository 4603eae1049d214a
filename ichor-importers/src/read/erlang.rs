//! As much of Erlang's tokens as it takes to read yecc and leex, and to pass over their code.

use ichor_ir::Span;

use super::{control_escape, escaped_string, is_word_character};
use crate::Fallible;
use crate::cursor::{CommentShape, Cursor, comment_among, is_blank};

/// One of Erlang's tokens.
#[derive(Clone, PartialEq)]
pub enum Term {
    /// An atom, without its quotes.
    Atom(String),
    Variable(String),
    Integer(u32),
    String(String),
    /// `->`.
    Arrow,
    /// Any other character, or a `$c`.
    Mark(char),
}

pub fn comment(text: &str) -> Option<CommentShape> {
    comment_among(text, &[CommentShape::Line("%")])
}

/// Whether the heading of the file's last part, `Erlang code.`, is next.
pub fn starts_code(cursor: &mut Cursor) -> bool {
    cursor.looks_at(|cursor| cursor.eat("Erlang") && cursor.eat("code"))
}

/// Takes the tokens up to a full stop, and that stop.
pub fn form(cursor: &mut Cursor) -> Fallible<Vec<(Term, Span)>> {
    let mut terms = Vec::new();
    loop {
        let start = cursor.at();
        let is_word = |next| is_word_character(next) || next == '@';
        let term = match cursor.peek().ok_or_else(|| cursor.expected("a full stop"))? {
            '\'' => Term::Atom(escaped_string(cursor, true, character)?),
            '"' => Term::String(escaped_string(cursor, true, character)?),
            '0'..='9' => Term::Integer(cursor.digits(10).unwrap_or(0)),
            first if first.is_lowercase() => Term::Atom(cursor.take_while(is_word).to_owned()),
            first if is_word(first) => Term::Variable(cursor.take_while(is_word).to_owned()),
            '“' | '”' | '‘' | '’' => return Err(cursor.expected("an atom")),
            _ if cursor.take("->") => Term::Arrow,
            mark => {
                cursor.bump();
                let is_last = cursor.peek().is_none_or(|next| is_blank(next) || next == '%');
                if mark == '.' && is_last {
                    cursor.end_item(start);
                    return Ok(terms);
                } else if mark == '$' {
                    character(cursor)?;
                }
                Term::Mark(mark)
            }
        };
        terms.push((term, cursor.end_item(start)));
    }
}

/// One character, with Erlang's escapes.
pub fn character(cursor: &mut Cursor) -> Fallible<Option<u32>> {
    if !cursor.take("\\") {
        return Ok(cursor.bump().map(u32::from));
    }
    let code = if cursor.take("x{") {
        cursor.digits(16).filter(|_| cursor.take("}"))
    } else if cursor.take("x") {
        cursor.some_digits(16, 2, 2)
    } else {
        cursor.some_digits(8, 3, 3).or_else(|| {
            cursor.bump().map(|next| match next {
                'a' => next as u32,
                'd' => 0x7f,
                'e' => 0x1b,
                's' => 0x20,
                _ => control_escape(next).unwrap_or(next as u32),
            })
        })
    };
    code.map(Some).ok_or_else(|| cursor.expected("an escape such as `\\n` or `\\x41`"))
}
