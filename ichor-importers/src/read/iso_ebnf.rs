//! The EBNF of ISO/IEC 14977.

use ichor_ir::{Count, Diagnostic, Expr, ExprKind, Name, Span};

use super::{Input, is_word_character};
use crate::cursor::{CommentShape, Cursor, comment_among};
use crate::document::Document;
use crate::errors::syntax_error;
use crate::{Fallible, exprs};

#[derive(Clone, Copy)]
struct Reader {
    /// Whether `a-b` is one name. In the standard it is an exception.
    hyphens_join: bool,
}

pub fn read(input: Input) -> Fallible<Document> {
    let read = |reader: Reader| {
        let comments = |text: &str| comment_among(text, &[CommentShape::Nested("(*", "*)")]);
        input.read(comments, |cursor, document| reader.definitions(cursor, document))
    };
    let document = read(Reader { hyphens_join: true }).map_err(|mut error| {
        if super::w3c_ebnf::looks_like(input.text) {
            error.message = "this is the W3C's EBNF, with `::=`, and not ISO's".to_owned();
            error.help = "pass `--style ebnf-w3c`, add a line `@style ebnf-w3c`, \
                          or end the file's name in `.w3c.ebnf`"
                .to_owned();
        }
        error
    })?;
    match document.definitions.iter().any(|definition| definition.rule.name.text.contains('-')) {
        true => Ok(document),
        false => read(Reader { hyphens_join: false }),
    }
}

impl Reader {
    fn definitions(self, cursor: &mut Cursor, document: &mut Document) -> Fallible<()> {
        while !cursor.is_done() {
            let name = self.name(cursor).ok_or_else(|| cursor.expected("a rule's name"))?;
            cursor.expect("=")?;
            let body = self.alternatives(cursor)?;
            if !cursor.eat(";") && !cursor.eat(".") {
                let mut error = cursor.expected("`,`, `|` or `;`");
                if cursor.sees("=") {
                    error.help = format!("end the definition of `{}` with `;`", name.text);
                }
                return Err(error);
            }
            document.define(name, body, cursor);
        }
        Ok(())
    }

    /// A name, which may be several words.
    fn name(self, cursor: &mut Cursor) -> Option<Name> {
        let start = cursor.at();
        cursor.peek().filter(|&first| first.is_alphabetic() || first == '_')?;
        let mut words = Vec::new();
        while cursor.peek().is_some_and(is_word_character) {
            let word_start = cursor.at();
            cursor.take_while(is_word_character);
            while self.hyphens_join && super::w3c_ebnf::take_inner_hyphen(cursor) {
                cursor.take_while(is_word_character);
            }
            words.push(&cursor.text[cursor.end_item(word_start).range()]);
        }
        Some(Name { text: words.join(" "), span: cursor.since(start) })
    }

    fn alternatives(self, cursor: &mut Cursor) -> Fallible<Expr> {
        let bar = |cursor: &mut Cursor| {
            !cursor.sees("/)") && ["|", "/", "!"].iter().any(|bar| cursor.eat(bar))
        };
        cursor.alternatives(bar, |cursor| {
            let start = cursor.at();
            let mut terms = vec![self.term(cursor)?];
            while cursor.eat(",") {
                terms.push(self.term(cursor)?);
            }
            Ok(exprs::sequence(terms, cursor.since(start)))
        })
    }

    fn term(self, cursor: &mut Cursor) -> Fallible<Expr> {
        let mut term = self.factor(cursor)?;
        while cursor.eat("-") {
            cursor.check_chain(&term)?;
            let excluded = self.factor(cursor)?;
            let single = |expr| exprs::as_class(expr)?.as_single();
            if single(&term).zip(single(&excluded)).is_some_and(|(low, high)| low < high) {
                return Err(no_ranges(term.span.to(excluded.span)));
            }
            term = exprs::exception(term, excluded);
        }
        if cursor.sees("..") || cursor.sees("…") {
            return Err(no_ranges(cursor.here()));
        }
        Ok(term)
    }

    fn factor(self, cursor: &mut Cursor) -> Fallible<Expr> {
        let start = cursor.at();
        let Some(times) = cursor.number() else { return self.primary(cursor) };
        let count = cursor.count(times, Some(times), start)?;
        cursor.expect("*")?;
        Ok(exprs::repeat(self.primary(cursor)?, count, cursor.since(start)))
    }

    fn primary(self, cursor: &mut Cursor) -> Fallible<Expr> {
        let (start, open) = (cursor.at(), cursor.here());
        let brackets: [(&[&str], &[&str], Count); 3] = [
            (&["[", "(/"], &["]", "/)"], Count::OPTIONAL),
            (&["{", "(:"], &["}", ":)"], Count::STAR),
            (&["("], &[")"], Count { min: 1, max: Some(1) }),
        ];
        for (openers, closers, count) in brackets {
            if openers.iter().any(|opener| cursor.eat(opener)) {
                let body = cursor.nested(|cursor| self.alternatives(cursor))?;
                cursor.close(closers, open)?;
                return Ok(exprs::repeat(body, count, cursor.since(start)));
            }
        }
        Ok(match cursor.peek() {
            Some(quote @ ('"' | '\'')) => {
                let (text, span) = cursor.quoted(quote)?;
                exprs::text(text, span)
            }
            Some('?') => {
                cursor.bump();
                let words = cursor.take_while(|next| next != '?');
                cursor.bump().ok_or_else(|| cursor.unclosed(open, '?'))?;
                exprs::prose(words, cursor.end_item(start))
            }
            _ => match self.name(cursor) {
                Some(name) => ExprKind::Rule(name.text).at(name.span),
                None => exprs::empty(cursor.since(start)),
            },
        })
    }
}

fn no_ranges(span: Span) -> Box<Diagnostic> {
    let help = "write out each alternative, or take the rule from a file in a notation \
                that has ranges, with `--with`";
    syntax_error(span, "ISO EBNF has no ranges", help)
}
