//! Holds a file to the limits as it is read.

use ichor_ir::{Code, Count, Diagnostic, Expr, ExprKind, Name, Span};

use super::Cursor;
use crate::errors::syntax_error;
use crate::{Fallible, exprs};

/// How many bytes the shorthand of one file may stand for.
const MAX_EXPANSION: usize = 16 << 20;

/// What shorthand has stood for so far. The five bytes of `\p{L}` take kilobytes, and lists within
/// lists double, so the size of a file alone bounds neither memory nor time.
#[derive(Default)]
pub struct Expansion(usize);

impl Expansion {
    /// Counts what the shorthand at `span` takes.
    pub fn add(&mut self, bytes: usize, span: Span) -> Fallible<()> {
        self.0 = self.0.saturating_add(bytes);
        if self.0 <= MAX_EXPANSION {
            return Ok(());
        }
        let message = "written out, the grammar's lists, classes and macros take over 16 MiB";
        let help = "give each large one a rule of its own, and use its name";
        Err(Diagnostic::error(Code::Limit, span, message, help).into())
    }
}

/// Refuses a name that is too long to be copied wherever it is meant.
pub fn check_length(name: &str, span: Span) -> Fallible<()> {
    Name::too_long(name, span).map_or(Ok(()), |refusal| Err(refusal.into()))
}

impl Cursor<'_> {
    /// Checks the bounds of the repetition that began at `start`.
    pub fn count(&self, min: u32, max: Option<u32>, start: usize) -> Fallible<Count> {
        let (span, limit) = (self.since(start), self.limits.repeat_count);
        if max.unwrap_or(min).max(min) > limit {
            let message = format!("a repetition counts to more than {limit}");
            let help =
                "leave the bound out and check it in an action, or raise `Limits::repeat_count`";
            return Err(Diagnostic::error(Code::Limit, span, message, help).into());
        }
        if max.is_some_and(|max| max < min) {
            let message = "the repetition's upper bound is below its lower bound";
            return Err(syntax_error(span, message, "write the smaller number first"));
        }
        Ok(Count { min, max })
    }

    /// Runs `read` one level deeper.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        self.descend()?;
        let result = read(self);
        self.ascend();
        result
    }

    pub fn descend(&mut self) -> Fallible<()> {
        self.depth += 1;
        if self.depth > self.limits.nesting { Err(self.too_deep(self.here())) } else { Ok(()) }
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    /// Checks an operand that is about to take one more of a chain of operators, as in `a???`.
    pub fn check_chain(&self, operand: &Expr) -> Fallible<()> {
        let is_chain =
            matches!(operand.kind, ExprKind::Repeat(..)) || exprs::as_exception(operand).is_some();
        match is_chain && exprs::depth(operand) > 3 * self.limits.nesting {
            true => Err(self.too_deep(operand.span)),
            false => Ok(()),
        }
    }

    fn too_deep(&self, span: Span) -> Box<Diagnostic> {
        let message = format!("an expression nests more than {} deep", self.limits.nesting);
        let help = "move the inner part to a rule, or raise `Limits::nesting`";
        Diagnostic::error(Code::Limit, span, message, help).into()
    }

    /// A second copy of an operand, for shorthand that uses it twice.
    pub fn copy(&mut self, expr: &Expr) -> Fallible<Expr> {
        self.expansion.add(exprs::bytes(expr), expr.span)?;
        Ok(expr.clone())
    }
}
