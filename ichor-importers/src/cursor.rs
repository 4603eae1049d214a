//! The position in a grammar file that every reader moves: blanks, comments, limits and errors.

use std::ops::Range;

use ichor_ir::{Code, Count, Diagnostic, Expr, ExprKind, FileId, Limits, Span};

use crate::{Fallible, exprs};

const NO_BREAK_SPACE: char = '\u{a0}';

/// How the comment at the start of a text is delimited.
#[derive(Clone, Copy)]
pub enum CommentShape {
    /// From this mark to the end of the line.
    Line(&'static str),
    /// From the first mark to the second.
    Block(&'static str, &'static str),
    /// The same, and such comments nest.
    Nested(&'static str, &'static str),
}

/// Tells whether a text starts with a comment.
pub type CommentSyntax = fn(&str) -> Option<CommentShape>;

/// The first of `shapes` that `text` starts with.
pub fn comment_among(text: &str, shapes: &[CommentShape]) -> Option<CommentShape> {
    use CommentShape::{Block, Line, Nested};
    shapes
        .iter()
        .copied()
        .find(|(Line(open) | Block(open, _) | Nested(open, _))| text.starts_with(open))
}

/// A comment that the cursor has passed.
pub struct Comment {
    /// All of it.
    pub range: Range<usize>,
    /// What stands between its marks.
    pub inner: Range<usize>,
}

/// A position to come back to.
#[derive(Clone, Copy)]
struct Mark {
    at: usize,
    item_end: usize,
    comments: usize,
    unclosed_comment: Option<Span>,
}

/// Between items, a cursor rests on the next one: each method that takes a whole item also passes
/// the blanks and comments after it. [`Cursor::bump`] and [`Cursor::take`] move inside an item.
pub struct Cursor<'a> {
    pub text: &'a str,
    pub limits: &'a Limits,
    pub comments: Vec<Comment>,
    file: FileId,
    at: usize,
    item_end: usize,
    syntax: CommentSyntax,
    depth: usize,
    copied_nodes: usize,
    unclosed_comment: Option<Span>,
    passed_no_break_space: bool,
    quoted_no_break_space: Option<Span>,
}

impl<'a> Cursor<'a> {
    /// A cursor on the first item of `text`.
    pub fn new(text: &'a str, file: FileId, limits: &'a Limits, syntax: CommentSyntax) -> Self {
        let mut cursor = Self {
            text,
            limits,
            comments: Vec::new(),
            file,
            at: 0,
            item_end: 0,
            syntax,
            depth: 0,
            copied_nodes: 0,
            unclosed_comment: None,
            passed_no_break_space: false,
            quoted_no_break_space: None,
        };
        cursor.pass_blanks();
        cursor
    }

    pub fn at(&self) -> usize {
        self.at
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn sees(&self, text: &str) -> bool {
        self.rest().starts_with(text)
    }

    pub fn is_done(&self) -> bool {
        self.at == self.text.len()
    }

    /// Whether a line ends between the last item and the next, or there is no last item.
    pub fn starts_line(&self) -> bool {
        self.item_end == 0 || self.text[self.item_end..self.at].contains(['\n', '\r'])
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.file, range)
    }

    /// The span from `start` to the end of the last item. Empty if no item was taken since.
    pub fn since(&self, start: usize) -> Span {
        self.span(start.min(self.item_end)..self.item_end)
    }

    /// The span of the next character.
    pub fn here(&self) -> Span {
        self.span(self.at..self.at + self.peek().map_or(0, char::len_utf8))
    }

    pub fn bump(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.at += next.len_utf8();
        Some(next)
    }

    pub fn advance(&mut self, bytes: usize) -> &'a str {
        self.at += bytes;
        &self.text[self.at - bytes..self.at]
    }

    pub fn take(&mut self, text: &str) -> bool {
        let found = self.sees(text);
        if found {
            self.at += text.len();
        }
        found
    }

    pub fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        self.advance(rest.find(|next| !test(next)).unwrap_or(rest.len()))
    }

    /// Ends the item that began at `start`, moves to the next, and gives the item's span.
    pub fn end_item(&mut self, start: usize) -> Span {
        self.item_end = self.at;
        self.pass_blanks();
        self.since(start)
    }

    /// Takes `text` as a whole item, if it is next.
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.take(text);
        if found {
            self.end_item(self.at);
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Fallible<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// Takes one of the spellings of the bracket that closes the one at `open`.
    pub fn close(&mut self, spellings: &[&str], open: Span) -> Fallible<()> {
        if spellings.iter().any(|spelling| self.eat(spelling)) {
            return Ok(());
        }
        Err(self.expected(&format!("`{}`", spellings[0])).related(open, "opened here").into())
    }

    /// Takes a word of `inner` characters that starts with a letter or `_`.
    pub fn name(&mut self, inner: impl Fn(char) -> bool) -> Option<ichor_ir::Name> {
        let start = self.at;
        self.peek().filter(|&first| (first.is_alphabetic() || first == '_') && inner(first))?;
        let text = self.take_while(inner).to_owned();
        Some(ichor_ir::Name { text, span: self.end_item(start) })
    }

    /// Runs `read`, and comes back here unless it gives something.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let Self { at, item_end, unclosed_comment, .. } = *self;
        let mark = Mark { at, item_end, comments: self.comments.len(), unclosed_comment };
        let result = read(self);
        if result.is_none() {
            (self.at, self.item_end) = (mark.at, mark.item_end);
            self.comments.truncate(mark.comments);
            self.unclosed_comment = mark.unclosed_comment;
        }
        result
    }

    /// Runs `test`, and comes back here.
    pub fn looks_at(&mut self, test: impl FnOnce(&mut Self) -> bool) -> bool {
        let mut found = false;
        self.attempt::<()>(|cursor| {
            found = test(cursor);
            None
        });
        found
    }

    pub fn pass_blanks(&mut self) {
        loop {
            let blanks = self.take_while(char::is_whitespace);
            self.passed_no_break_space |= blanks.contains(NO_BREAK_SPACE);
            match (self.syntax)(self.rest()) {
                Some(shape) => self.pass_comment(shape),
                None => return,
            }
        }
    }

    pub fn pass_comment(&mut self, shape: CommentShape) {
        let start = self.at;
        let inner = match shape {
            CommentShape::Line(open) => {
                self.advance(open.len());
                self.take_while(|next| !matches!(next, '\n' | '\r'));
                start + open.len()..self.at
            }
            CommentShape::Block(open, close) | CommentShape::Nested(open, close) => {
                self.advance(open.len());
                let mut depth = 1;
                while depth > 0 {
                    if self.take(close) {
                        depth -= 1;
                    } else if matches!(shape, CommentShape::Nested(..)) && self.take(open) {
                        depth += 1;
                    } else if self.bump().is_none() {
                        self.unclosed_comment = Some(self.span(start..start + open.len()));
                        return;
                    }
                }
                start + open.len()..self.at - close.len()
            }
        };
        self.comments.push(Comment { range: start..self.at, inner });
    }

    /// Takes the text between the next character and `close`, on one line and without escapes.
    pub fn quoted(&mut self, close: char) -> Fallible<(&'a str, Span)> {
        let (start, open) = (self.at, self.here());
        self.bump();
        let text = self.take_while(|next| next != close && !matches!(next, '\n' | '\r'));
        if self.peek() != Some(close) {
            return Err(self.unclosed(open, close));
        }
        self.bump();
        let span = self.end_item(start);
        if text.contains(NO_BREAK_SPACE) {
            self.quoted_no_break_space.get_or_insert(span);
        }
        Ok((text, span))
    }

    /// Takes the digits of a number, which is `u32::MAX` if it is larger.
    pub fn digits(&mut self, radix: u32) -> Option<u32> {
        let digits = self.take_while(|next| next.is_digit(radix));
        (!digits.is_empty()).then(|| u32::from_str_radix(digits, radix).unwrap_or(u32::MAX))
    }

    /// Takes `fewest` to `most` digits.
    pub fn some_digits(&mut self, radix: u32, fewest: usize, most: usize) -> Option<u32> {
        let count = self.rest().chars().take(most).take_while(|next| next.is_digit(radix)).count();
        u32::from_str_radix(self.advance(if count < fewest { 0 } else { count }), radix).ok()
    }

    /// Takes a decimal number as a whole item.
    pub fn number(&mut self) -> Option<u32> {
        let number = self.digits(10)?;
        self.end_item(self.at);
        Some(number)
    }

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

    /// A second copy of an operand, for shorthand that uses it twice. Nested, that doubles and
    /// doubles again, so copies count against the grammar's size.
    pub fn copy(&mut self, expr: &Expr) -> Fallible<Expr> {
        self.copied_nodes += expr.descendants().count();
        if self.copied_nodes > self.limits.grammar_bytes / size_of::<Expr>() {
            let (message, help) = ("lists nest too deep", "move the inner list to a rule");
            return Err(Diagnostic::error(Code::Limit, expr.span, message, help).into());
        }
        Ok(expr.clone())
    }

    /// Reads an operand with any number of `&` and `!` before it.
    pub fn tested(&mut self, operand: fn(&mut Cursor) -> Fallible<Expr>) -> Fallible<Expr> {
        let start = self.at;
        let test = if self.eat("&") {
            ExprKind::And
        } else if self.eat("!") {
            ExprKind::Not
        } else {
            return operand(self);
        };
        Ok(test(Box::new(self.nested(|cursor| cursor.tested(operand))?)).at(self.since(start)))
    }

    /// Applies each `?`, `*` and `+` that follows an operand.
    pub fn quantified(&mut self, mut operand: Expr) -> Fallible<Expr> {
        let marks = [("?", Count::OPTIONAL), ("*", Count::STAR), ("+", Count::PLUS)];
        while let Some((_, count)) = marks.into_iter().find(|(mark, _)| self.eat(mark)) {
            self.check_chain(&operand)?;
            let span = self.since(operand.span.start as usize);
            operand = ExprKind::Repeat(Box::new(operand), count).at(span);
        }
        Ok(operand)
    }

    /// Reads one or more alternatives with one of `bars` between them.
    pub fn alternatives(
        &mut self,
        bar: impl Fn(&mut Self) -> bool,
        mut alternative: impl FnMut(&mut Self) -> Fallible<Expr>,
    ) -> Fallible<Expr> {
        let start = self.at;
        let mut alternatives = vec![alternative(self)?];
        while bar(self) {
            alternatives.push(alternative(self)?);
        }
        Ok(exprs::choice(alternatives, self.since(start)))
    }

    /// The error for something other than `what` at this position.
    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        let (found, help) = match self.peek() {
            None => ("the end of the file".to_owned(), format!("add {what}")),
            Some(quote @ ('“' | '”' | '„' | '‘' | '’')) => {
                (format!("the curly quote `{quote}`"), "retype it as a straight quote".to_owned())
            }
            Some(other) if other.is_ascii_graphic() || other.is_alphanumeric() => {
                (format!("`{other}`"), format!("write {what} here"))
            }
            Some(other) => {
                (format!("the character U+{:04X}", other as u32), format!("write {what} here"))
            }
        };
        let span = if self.is_done() { self.since(self.at) } else { self.here() };
        syntax_error(span, format!("expected {what}, found {found}"), help)
    }

    /// The error for the string or class at `open`.
    pub fn unclosed(&self, open: Span, close: char) -> Box<Diagnostic> {
        let line = self.text[open.range().end..].lines().next().unwrap_or("");
        let help = match line.contains(['”', '’']) {
            true => "retype the curly quote on this line as a straight one".to_owned(),
            false => format!("add the closing `{close}`"),
        };
        syntax_error(open, format!("this `{}` is not closed", &self.text[open.range()]), help)
    }

    /// Puts the faults that were only noted on the way ahead of what a reader found.
    pub fn finish<T>(&self, result: Fallible<T>) -> Fallible<T> {
        if let Some(span) = self.unclosed_comment {
            return Err(syntax_error(span, "this comment is not closed", "close it"));
        }
        // Where the blanks of a pasted file are no-break spaces, those in strings are suspect.
        if let Some(span) = self.quoted_no_break_space.filter(|_| self.passed_no_break_space) {
            let help = "replace the file's no-break spaces (U+00A0) with plain ones";
            return Err(syntax_error(span, "this string holds a no-break space", help));
        }
        result
    }
}

pub fn syntax_error(
    span: Span,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Box<Diagnostic> {
    Diagnostic::error(Code::Syntax, span, message, help).into()
}

pub fn unsupported(
    span: Span,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Box<Diagnostic> {
    Diagnostic::error(Code::Unsupported, span, message, help).into()
}
