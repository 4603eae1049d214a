//! One reader for each notation, from a file's text to a [`Document`].

mod abnf;
pub mod antlr;
mod bnf;
mod c;
mod erlang;
mod flex;
mod furniture;
mod iso_ebnf;
mod leex;
mod peg;
mod peggy;
mod pest;
mod regex;
mod w3c_ebnf;
mod yacc;
mod yecc;

use ichor_ir::{Expr, FileId, Limits, Rule, SourceFile, Span, Style};

use crate::cursor::{CommentSyntax, Cursor, check_length};
use crate::document::Document;
use crate::{Fallible, Unit};

pub use furniture::style_line;
pub use pest::is_skipped;

/// A file's text, with all that is no part of the grammar blanked out.
#[derive(Clone, Copy)]
struct Input<'a> {
    text: &'a str,
    /// The file's name, without its folder and extension.
    name: &'a str,
    file: FileId,
    style: Style,
    limits: &'a Limits,
}

impl Input<'_> {
    /// Runs a reader over the whole text.
    fn read(
        self,
        comments: CommentSyntax,
        reader: impl FnOnce(&mut Cursor, &mut Document) -> Fallible<()>,
    ) -> Fallible<Document> {
        let mut cursor = Cursor::new(self.text, self.file, self.limits, comments);
        let mut document = Document::new(self.style);
        let result = reader(&mut cursor, &mut document);
        cursor.finish(result)?;
        let mut names = document.definitions.iter().map(|definition| &definition.rule.name);
        names.try_for_each(|name| check_length(&name.text, name.span))?;
        document.attach_comments(&cursor);
        Ok(document)
    }
}

/// Reads one file. An Aether or ANTLR file, which is read elsewhere, gives an empty document.
pub fn document(
    source: &SourceFile,
    file: FileId,
    style: Style,
    unit: Unit,
    limits: &Limits,
) -> Fallible<Document> {
    let (text, name) =
        (&furniture::blanked(&source.text, style), &crate::grammar_name(&source.path));
    let input = Input { text, name, file, style, limits };
    match style {
        Style::Aether | Style::Antlr => Ok(Document::new(style)),
        Style::Abnf => abnf::read(input),
        Style::Bnf => bnf::read(input),
        Style::Ebnf => iso_ebnf::read(input),
        Style::EbnfW3c => w3c_ebnf::read(input),
        Style::Peg => peg::read(input),
        Style::Pest => pest::read(input),
        Style::Peggy => peggy::read(input),
        Style::Yacc => yacc::read(input),
        Style::Yecc => yecc::read(input),
        Style::Leex => leex::read(input),
        Style::Flex => flex::read(input, unit),
    }
}

/// A rule that a notation supplies, placed where it is first used.
pub fn built_in_rule(style: Style, name: &str, used_at: Span) -> Option<Rule> {
    match style {
        Style::Abnf => abnf::core_rule(name, used_at),
        Style::Pest => pest::end_of_input(name, used_at),
        _ => None,
    }
}

/// What a name that the notation reserves stands for.
pub fn built_in_expr(style: Style, name: &str, span: Span) -> Option<Expr> {
    if style == Style::Pest { pest::built_in(name, span) } else { None }
}

/// Whether a name may hold `character`. Many words of Hindi or Thai need combining marks.
fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || regex_syntax::is_word_character(character)
}

/// Reads the ranges of a class, from after its `[` to after its `]`. `member` takes one character.
/// A `-` that cannot make a range is itself.
fn class_ranges(
    cursor: &mut Cursor,
    open: Span,
    mut member: impl FnMut(&mut Cursor) -> Fallible<Option<u32>>,
) -> Fallible<Vec<(u32, u32)>> {
    let mut ranges = Vec::new();
    while !cursor.take("]") {
        if matches!(cursor.peek(), None | Some('\n' | '\r')) {
            return Err(cursor.unclosed(open, ']'));
        }
        let Some(low) = member(cursor)? else { continue };
        let is_range = !cursor.sees("-]") && cursor.take("-");
        let high = if is_range { member(cursor)? } else { Some(low) };
        ranges.push((low, high.ok_or_else(|| cursor.unclosed(open, ']'))?));
    }
    cursor.note_quoted(open.range().start);
    Ok(ranges)
}

/// Reads a string with escapes, up to and with its closing quote. `member` takes one character.
fn escaped_string(
    cursor: &mut Cursor,
    may_span_lines: bool,
    mut member: impl FnMut(&mut Cursor) -> Fallible<Option<u32>>,
) -> Fallible<String> {
    let open = cursor.here();
    let quote = cursor.bump().unwrap_or('"');
    let mut units = Vec::new();
    while cursor.peek() != Some(quote) {
        if cursor.is_done() || !may_span_lines && matches!(cursor.peek(), Some('\n' | '\r')) {
            return Err(cursor.unclosed(open, quote));
        }
        // A line break in a string is the same however the file was saved.
        if cursor.sees("\r\n") {
            cursor.bump();
        }
        let Some(number) = member(cursor)? else { continue };
        match char::from_u32(number) {
            Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            None => units.push(u16::try_from(number).unwrap_or(0xdc00)),
        }
    }
    cursor.bump();
    cursor.note_quoted(open.range().start);
    String::from_utf16(&units).map_err(|_| {
        let span = cursor.span(open.range().start..cursor.at());
        let message = "an escape in this string is not a Unicode character";
        crate::errors::syntax_error(span, message, "write a whole character")
    })
}

/// The control character that C and its heirs write as a backslash and this letter.
fn control_escape(letter: char) -> Option<u32> {
    let code = "abtnvfr".find(letter)?;
    Some(7 + code as u32)
}
