//! What the regular expressions of leex and flex share.

use ichor_ir::{Code, Diagnostic, Expr, ExprKind, Limits, Span};

use crate::cursor::Cursor;
use crate::errors::syntax_error;
use crate::{Fallible, exprs};

/// One tool's way to write regular expressions.
pub trait Dialect: Copy {
    /// Reads an operand and its quantifiers.
    fn item(self, cursor: &mut Cursor) -> Fallible<Expr>;

    /// Reads an expression whose definitions are written out. That text is not in the file, so all
    /// of it is placed at `span`.
    fn read(self, text: &str, span: Span, outer: &mut Cursor) -> Fallible<Expr> {
        let cursor = &mut Cursor::verbatim(text, span.file, outer.limits);
        let body = self.alternatives(cursor).and_then(|body| match cursor.is_done() {
            true => Ok(body),
            false => Err(syntax_error(span, "this expression has a stray `)`", "write `\\)`")),
        });
        let body = body.map_err(|error| Diagnostic { span, related: Vec::new(), ..*error })?;
        outer.expansion.add(exprs::bytes(&body), span)?;
        Ok(exprs::moved_to(body, span))
    }

    /// Reads from after the `(` at `open` to after its `)`.
    fn group(self, cursor: &mut Cursor, open: Span) -> Fallible<Expr> {
        let body = cursor.nested(|cursor| self.alternatives(cursor))?;
        if cursor.take(")") { Ok(body) } else { Err(cursor.unclosed(open, ')')) }
    }

    fn alternatives(self, cursor: &mut Cursor) -> Fallible<Expr> {
        cursor.alternatives(|cursor| cursor.take("|"), |cursor| self.sequence(cursor))
    }

    fn sequence(self, cursor: &mut Cursor) -> Fallible<Expr> {
        let mut items: Vec<Expr> = Vec::new();
        while !matches!(cursor.peek(), None | Some('|' | ')')) {
            let item = self.item(cursor)?;
            match (items.last_mut().map(|last| &mut last.kind), &item.kind) {
                (Some(ExprKind::Literal(run)), ExprKind::Literal(more))
                    if run.ignore_case == more.ignore_case =>
                {
                    run.text += &more.text;
                }
                _ => items.push(item),
            }
        }
        Ok(exprs::sequence(items, cursor.here()))
    }
}

/// Refuses an expression that its definitions make `length` bytes long, if that is too long.
pub fn check_growth(length: usize, limits: &Limits, span: Span) -> Fallible<()> {
    let longest = limits.automaton_states;
    if length <= longest {
        return Ok(());
    }
    let message = format!("this expression grows to more than {longest} bytes");
    Err(Diagnostic::error(Code::Limit, span, message, "split the rule").into())
}
