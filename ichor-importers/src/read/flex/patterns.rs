//! flex's patterns.
//!
//! flex matches bytes, and Ichor characters. A class with every byte past ASCII takes every
//! character past ASCII, and escapes that spell a character in UTF-8 are that character. A grammar
//! over bytes needs neither.

use std::collections::HashMap;

use ichor_ir::{CharSet, Diagnostic, Expr, Span};

use crate::cursor::Cursor;
use crate::document::lex_file::Pattern;
use crate::errors::{syntax_error, unsupported};
use crate::read::regex::{Dialect, check_growth};
use crate::read::{control_escape, is_word_character};
use crate::{Fallible, Unit, exprs};

/// The flags that `%option` and `(?is:…)` set.
#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub ignores_case: bool,
    dot_takes_line_break: bool,
    unit: Unit,
}

/// The length of the string, class, comment, escape or other character at the start of `line`.
fn piece_length(line: &str) -> usize {
    let mut characters = line.char_indices();
    let Some((_, first)) = characters.next() else { return 0 };
    let (close, literal_at) = match first {
        '\\' => return 1 + characters.next().map_or(0, |(_, next)| next.len_utf8()),
        '"' => ('"', 0),
        '(' if line.starts_with("(?#") => return line.find(')').map_or(line.len(), |end| end + 1),
        '[' => (']', if line.starts_with("[^") { 2 } else { 1 }),
        _ => return first.len_utf8(),
    };
    while let Some((at, next)) = characters.next() {
        if next == '\\' {
            characters.next();
        } else if let Some(name) = class_name(&line[at..]).filter(|_| first == '[') {
            characters.nth(name.len() + 2);
        } else if next == close && at != literal_at {
            return at + 1;
        }
    }
    line.len()
}

fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let piece;
        (piece, text) = text.split_at(piece_length(text));
        (!piece.is_empty()).then_some(piece)
    })
}

/// The pattern at the start of `text`, which ends at a blank outside strings and classes.
pub fn written(text: &str) -> &str {
    let line = text.split(['\r', '\n']).next().unwrap_or("");
    &line[..pieces(line).take_while(|piece| !matches!(*piece, " " | "\t")).map(str::len).sum()]
}

/// The name in a `[:name:]` at the start of `text`.
fn class_name(text: &str) -> Option<&str> {
    let inside = text.strip_prefix("[:")?;
    let (name, rest) =
        inside.split_at(inside.find(|it: char| it != '^' && !it.is_ascii_alphabetic())?);
    (rest.starts_with(":]") && !name.is_empty()).then_some(name)
}

/// The name in the `{name}` that `text` starts with.
pub fn definition_name(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('{')?;
    let (name, rest) = inside.split_at(inside.find(|it| !is_word_character(it) && it != '-')?);
    let is_name = name.starts_with(|it: char| it.is_alphabetic() || it == '_');
    (is_name && rest.starts_with('}')).then_some(name)
}

/// Whether an editor has curled the quotes of a string. `“[^”]*”` means its quotes.
fn has_curly_string(pattern: &str) -> bool {
    let mut after = pieces(pattern).skip_while(|piece| *piece != "“");
    after.find(|piece| piece.contains('”')) == Some("”") && !pattern.contains("“|”")
}

/// Reads the pattern that is written at `span`.
pub fn read(
    cursor: &mut Cursor,
    span: Span,
    definitions: &HashMap<&str, &str>,
    flags: Flags,
) -> Fallible<Pattern> {
    let mut text = String::new();
    expand(cursor, &cursor.text[span.range()], definitions, span, &mut text)?;
    if text.contains('\u{a0}') {
        let help = "replace the file's no-break spaces with plain ones, or write `\\xC2\\xA0`";
        return Err(syntax_error(span, "this pattern holds a no-break space", help));
    }
    if has_curly_string(&text) {
        let help = "retype them as straight quotes; to match them, put each in straight ones";
        return Err(syntax_error(span, "this pattern has a text in curly quotes", help));
    }
    if flags.unit == Unit::Byte {
        let spelt = |byte: u8| {
            if byte.is_ascii() { char::from(byte).into() } else { format!("\\x{byte:02X}") }
        };
        text = text.bytes().map(spelt).collect();
    }
    let (starts_line, text) = text.strip_prefix('^').map_or((false, &*text), |rest| (true, rest));
    let ends_line = pieces(text).last() == Some("$");
    let text = &text[..text.len() - usize::from(ends_line)];
    let body_length = pieces(text).take_while(|piece| *piece != "/").map(str::len).sum();
    let (body, context) = text.split_at(body_length);
    let mut context =
        context.strip_prefix('/').map(|it| flags.read(it, span, cursor)).transpose()?;
    if ends_line {
        context = Some(exprs::sequence(context.into_iter().chain([exprs::text("\n", span)]), span));
    }
    Ok(Pattern { starts_line, body: flags.read(body, span, cursor)?, context })
}

/// Adds `written` to `text`, with each `{name}` replaced by its definition.
fn expand(
    cursor: &mut Cursor,
    mut written: &str,
    definitions: &HashMap<&str, &str>,
    span: Span,
    text: &mut String,
) -> Fallible<()> {
    cursor.expansion.add(written.len(), span)?;
    while !written.is_empty() {
        let Some(name) = definition_name(written) else {
            let length = piece_length(written);
            text.push_str(&written[..length]);
            written = &written[length..];
            continue;
        };
        let definition = definitions.get(name).ok_or_else(|| {
            syntax_error(
                span,
                format!("`{{{name}}}` is not defined"),
                "define it above the first `%%`",
            )
        })?;
        // Within parentheses, these two would lose their meaning.
        let is_bare = definition.starts_with('^') || definition.ends_with('$');
        text.extend((!is_bare).then_some('('));
        cursor.nested(|cursor| expand(cursor, definition, definitions, span, text))?;
        text.extend((!is_bare).then_some(')'));
        check_growth(text.len(), cursor.limits, span)?;
        written = &written[name.len() + "{}".len()..];
    }
    Ok(())
}

impl Dialect for Flags {
    fn item(self, cursor: &mut Cursor) -> Fallible<Expr> {
        let start = cursor.at();
        let mut operand = self.operand(cursor)?;
        loop {
            operand = cursor.quantified(operand)?;
            if !cursor.take("{") {
                return Ok(operand);
            }
            let min = cursor.digits(10).ok_or_else(|| cursor.expected("a number"))?;
            let max = if cursor.take(",") { cursor.digits(10) } else { Some(min) };
            cursor.expect("}")?;
            cursor.check_chain(&operand)?;
            operand = exprs::repeat(operand, cursor.count(min, max, start)?, cursor.since(start));
        }
    }
}

impl Flags {
    pub fn over(unit: Unit) -> Self {
        Self { unit, ..Self::default() }
    }

    fn operand(self, cursor: &mut Cursor) -> Fallible<Expr> {
        let open = cursor.here();
        if cursor.take("(?#") {
            cursor.take_while(|next| next != ')');
            cursor.expect(")")?;
            Ok(exprs::empty(open))
        } else if cursor.take("(") {
            let flags = if cursor.take("?") { self.changed(cursor)? } else { self };
            flags.group(cursor, open)
        } else if cursor.take(".") {
            let left_out = (!self.dot_takes_line_break).then_some(('\n', '\n'));
            Ok(exprs::class(CharSet::from_ranges(left_out).negated(), open))
        } else if cursor.sees("[") {
            let mut set = self.class(cursor)?;
            while let Some(operator) = ["{-}", "{+}"].into_iter().find(|it| cursor.take(it)) {
                let other = self.class(cursor)?;
                set = if operator == "{-}" { set.difference(&other) } else { set.union(&other) };
            }
            Ok(exprs::class(set, open))
        } else if cursor.take("\"") {
            let mut text = String::new();
            while !cursor.take("\"") {
                text.push(character(cursor, self.unit)?.ok_or_else(|| cursor.unclosed(open, '"'))?);
            }
            Ok(self.string(&text, open))
        } else if let Some(mark @ ('*' | '+' | '?' | '{' | '/')) = cursor.peek() {
            let message = format!("flex does not allow `{mark}` here");
            Err(syntax_error(open, message, format!("write `\\{mark}` for the character")))
        } else {
            Ok(self.string(&String::from_iter(character(cursor, self.unit)?), open))
        }
    }

    /// The flags after `(?`, up to and with the colon.
    fn changed(mut self, cursor: &mut Cursor) -> Fallible<Self> {
        let mut is_set = true;
        while !cursor.take(":") {
            match cursor.bump() {
                Some('-') => is_set = false,
                Some('i') => self.ignores_case = is_set,
                Some('s') => self.dot_takes_line_break = is_set,
                _ => {
                    let message = "of flex's flags, only `i` and `s` are taken";
                    let help = "write the pattern without `(?x:…)`, and without its blanks";
                    return Err(unsupported(cursor.here(), message, help));
                }
            }
        }
        Ok(self)
    }

    fn string(self, text: &str, span: Span) -> Expr {
        if self.ignores_case { exprs::ascii_caseless(text, span) } else { exprs::text(text, span) }
    }

    fn class(self, cursor: &mut Cursor) -> Fallible<CharSet> {
        let open = cursor.here();
        cursor.expect("[")?;
        let negated = cursor.take("^");
        // Escapes give bytes. Characters that are written out are kept apart from those.
        let (mut bytes, mut set, mut is_first) = (Vec::new(), CharSet::default(), true);
        while std::mem::take(&mut is_first) || !cursor.take("]") {
            if let Some(name) = class_name(cursor.rest()) {
                cursor.advance(name.len() + 4);
                set = set.union(&named_class(name, self.ignores_case, open)?);
                continue;
            }
            let is_byte = cursor.sees("\\") || cursor.peek().is_some_and(|next| next.is_ascii());
            let member =
                |cursor: &mut Cursor| code(cursor)?.ok_or_else(|| cursor.unclosed(open, ']'));
            let low = member(cursor)?;
            let high = if !cursor.sees("-]") && cursor.take("-") { member(cursor)? } else { low };
            if self.ignores_case {
                bytes.extend(in_other_case(low, high));
            }
            match is_byte && high <= 0xff {
                true => bytes.push((low, high)),
                false => set = set.union(&exprs::code_points(&[(low, high)], open)?),
            }
        }
        let bytes = exprs::code_points(&bytes, open)?;
        let ascii = CharSet::from_ranges([('\0', '\x7f')]);
        // The other bytes past ASCII are in no UTF-8 text.
        let utf8 = CharSet::from_ranges([('\u{80}', '\u{bf}'), ('\u{c2}', '\u{f4}')]);
        if self.unit == Unit::Byte {
            set = set.union(&bytes);
        } else if utf8.is_subset(&bytes) {
            set = set.union(&ascii.negated());
        } else if !utf8.intersection(&bytes).is_empty() {
            return Err(part_of_a_character(open));
        }
        set = set.union(&bytes.intersection(&ascii));
        Ok(if negated { set.negated() } else { set })
    }
}

/// What flex adds to a range where case is ignored. It adds nothing unless both ends are letters,
/// so `[@-C]` has no `a`.
fn in_other_case(low: u32, high: u32) -> Option<(u32, u32)> {
    let other =
        |code| u8::try_from(code).is_ok_and(|it| it.is_ascii_alphabetic()).then_some(code ^ 0x20);
    other(low).zip(other(high)).filter(|(low, high)| low <= high)
}

/// `[:name:]` or `[:^name:]`, in C's own locale.
fn named_class(written: &str, ignores_case: bool, span: Span) -> Fallible<CharSet> {
    let is_negated = written.starts_with('^');
    let holds: fn(&char) -> bool = match &*written.trim_start_matches('^').to_ascii_lowercase() {
        // Without case, flex holds `[:^lower:]` and `[:^upper:]` ambiguous, and leaves them empty.
        "lower" | "upper" if ignores_case && is_negated => return Ok(CharSet::default()),
        "lower" | "upper" if ignores_case => char::is_ascii_alphabetic,
        "alnum" => char::is_ascii_alphanumeric,
        "alpha" => char::is_ascii_alphabetic,
        "blank" => |it| matches!(it, ' ' | '\t'),
        "cntrl" => char::is_ascii_control,
        "digit" => char::is_ascii_digit,
        "graph" => char::is_ascii_graphic,
        "lower" => char::is_ascii_lowercase,
        "print" => |it| matches!(it, ' '..='~'),
        "punct" => char::is_ascii_punctuation,
        "space" => |it| matches!(it, ' ' | '\t'..='\r'),
        "upper" => char::is_ascii_uppercase,
        "xdigit" => char::is_ascii_hexdigit,
        _ => {
            let message = format!("flex has no class `[:{written}:]`");
            return Err(syntax_error(span, message, "use a name such as `alpha` or `digit`"));
        }
    };
    let set = CharSet::from_ranges(('\0'..='\x7f').filter(holds).map(|it| (it, it)));
    Ok(if is_negated { set.negated() } else { set })
}

/// One character, which may be written as several escapes.
fn character(cursor: &mut Cursor, unit: Unit) -> Fallible<Option<char>> {
    let (is_escape, span) = (unit == Unit::Character && cursor.sees("\\"), cursor.here());
    let Some(first) = code(cursor)? else { return Ok(None) };
    let Some(lead) = u8::try_from(first).ok().filter(|byte| is_escape && !byte.is_ascii()) else {
        return Ok(char::from_u32(first));
    };
    let mut bytes = vec![lead];
    while bytes.len() < lead.leading_ones() as usize && cursor.sees("\\") {
        bytes.push(code(cursor)?.map_or(0, |byte| byte as u8));
    }
    let text = str::from_utf8(&bytes).map_err(|_| part_of_a_character(span))?;
    Ok(text.chars().next())
}

/// A character, or the byte of an escape.
fn code(cursor: &mut Cursor) -> Fallible<Option<u32>> {
    if !cursor.take("\\") {
        return Ok(cursor.bump().map(u32::from));
    }
    let hexadecimal = cursor.attempt(|it| it.take("x").then(|| it.some_digits(16, 1, 2))?);
    let code = hexadecimal.or_else(|| Some(cursor.some_digits(8, 1, 3)? & 0xff));
    let code = code.or_else(|| cursor.bump().map(|it| control_escape(it).unwrap_or(it as u32)));
    code.map(Some).ok_or_else(|| cursor.expected("a character"))
}

fn part_of_a_character(span: Span) -> Box<Diagnostic> {
    let help = "write the characters themselves, or `[\\x80-\\xFF]` for all that are past ASCII, or give `--bytes`";
    unsupported(span, "this pattern takes some bytes of a character in UTF-8", help)
}
