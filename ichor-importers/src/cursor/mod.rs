//! The position in a grammar file that every reader moves, past blanks and comments.

mod bounds;
mod errors;
mod operators;

use std::ops::Range;

use ichor_ir::{FileId, Limits, Span};

use crate::Fallible;

pub use bounds::{Expansion, check_length};

const NO_BREAK_SPACE: char = '\u{a0}';

/// Whether a character means nothing between items. Text from a web page may have some of no width.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// How the comment at the start of a text is delimited.
#[derive(Clone, Copy)]
pub enum CommentShape {
    /// From this mark to the end of the line.
    Line(&'static str),
    /// From the first mark to the second.
    Block(&'static str, &'static str),
    /// A block whose like may nest in it.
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
    pub expansion: Expansion,
    file: FileId,
    at: usize,
    item_end: usize,
    /// `None` if neither blanks nor comments are passed.
    syntax: Option<CommentSyntax>,
    depth: usize,
    unclosed_comment: Option<Span>,
    passed_no_break_space: bool,
    quoted_no_break_space: Option<Span>,
}

impl<'a> Cursor<'a> {
    /// A cursor on the first item of `text`.
    pub fn new(text: &'a str, file: FileId, limits: &'a Limits, syntax: CommentSyntax) -> Self {
        let mut cursor = Self { syntax: Some(syntax), ..Self::verbatim(text, file, limits) };
        cursor.pass_blanks();
        cursor
    }

    /// A cursor on a text in which every character counts, such as a regular expression.
    pub fn verbatim(text: &'a str, file: FileId, limits: &'a Limits) -> Self {
        Self {
            text,
            limits,
            comments: Vec::new(),
            file,
            at: 0,
            item_end: 0,
            syntax: None,
            depth: 0,
            expansion: Expansion::default(),
            unclosed_comment: None,
            passed_no_break_space: false,
            quoted_no_break_space: None,
        }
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
        while let Some(syntax) = self.syntax {
            let blanks = self.take_while(is_blank);
            self.passed_no_break_space |= blanks.contains(NO_BREAK_SPACE);
            match syntax(self.rest()) {
                Some(shape) => self.pass_comment(shape),
                None => return,
            }
        }
    }

    /// Goes back to the first blank on this line, since the last item, that `counts`.
    pub fn reclaim_blanks(&mut self, counts: impl Fn(char) -> bool) {
        let passed = &self.text[self.item_end..self.at];
        let line = &passed[passed.rfind('\n').map_or(0, |end| end + 1)..];
        self.at -= line.find(counts).map_or(0, |first| line.len() - first);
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
        self.note_quoted(start);
        Ok((text, self.end_item(start)))
    }

    /// Notes that the text from `start` to here is a string or a class, whose blanks count.
    pub fn note_quoted(&mut self, start: usize) {
        if self.text[start..self.at].contains(NO_BREAK_SPACE) {
            let span = self.span(start..self.at);
            self.quoted_no_break_space.get_or_insert(span);
        }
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
}
