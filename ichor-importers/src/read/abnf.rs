//! ABNF: RFC 5234, the strings of RFC 7405, and the lists of RFC 9110.

use ichor_ir::{CharSet, Count, Expr, ExprKind, Name, Rule, Span};

use super::Input;
use crate::cursor::{CommentShape, Cursor, comment_among};
use crate::document::Document;
use crate::errors::syntax_error;
use crate::{Fallible, exprs};

/// How many bytes after a `<` its `>` is looked for.
const MAX_PROSE: usize = 2000;

pub fn read(input: Input) -> Fallible<Document> {
    input.read(|text| comment_among(text, &[CommentShape::Line(";")]), definitions)
}

fn definitions(cursor: &mut Cursor, document: &mut Document) -> Fallible<()> {
    while !cursor.is_done() {
        let name = rule_name(cursor).ok_or_else(|| stray(cursor, document.expected_next()))?;
        let extends = cursor.eat("=/");
        if !extends {
            cursor.expect("=")?;
        }
        let body = alternation(cursor)?;
        let is_core = core_rule(&name.text, name.span).is_some_and(|core| core.name == name);
        let definition = document.define(name, body, cursor);
        definition.extends = extends;
        definition.rule.hidden = is_core;
    }
    Ok(())
}

/// The error for what stands here, with the remedy for the usual slips.
fn stray(cursor: &Cursor, wanted: &str) -> Box<ichor_ir::Diagnostic> {
    let mut error = cursor.expected(wanted);
    match cursor.peek() {
        Some('|') => error.help = "ABNF parts alternatives with `/`".to_owned(),
        Some('=') => error.help = "start each definition on a new line, with its name".to_owned(),
        Some('\'') => error.help = "ABNF's strings take double quotes".to_owned(),
        _ => {}
    }
    error
}

fn rule_name(cursor: &mut Cursor) -> Option<Name> {
    cursor.name(|next| next.is_ascii_alphanumeric() || matches!(next, '-' | '_'))
}

fn alternation(cursor: &mut Cursor) -> Fallible<Expr> {
    cursor.alternatives(|cursor| cursor.eat("/"), concatenation)
}

fn concatenation(cursor: &mut Cursor) -> Fallible<Expr> {
    let start = cursor.at();
    let mut items = Vec::new();
    while starts_repetition(cursor) {
        items.push(repetition(cursor)?);
    }
    if items.is_empty() {
        return Err(stray(cursor, "a name, a string, a value or a group"));
    }
    Ok(exprs::sequence(items, cursor.since(start)))
}

/// Margins are not trusted, since pasted rules start at all sorts. A definition starts wherever
/// a line begins with a name that `=` follows.
fn starts_repetition(cursor: &mut Cursor) -> bool {
    let starts_definition = cursor.starts_line()
        && cursor.looks_at(|cursor| rule_name(cursor).is_some() && cursor.sees("="));
    let can_start = |next: char| next.is_ascii_alphanumeric() || "_*#([\"%<".contains(next);
    !starts_definition && cursor.peek().is_some_and(can_start)
}

fn repetition(cursor: &mut Cursor) -> Fallible<Expr> {
    let start = cursor.at();
    let min = cursor.number();
    let is_list = cursor.eat("#");
    let count = match min {
        _ if is_list || cursor.eat("*") => {
            let max = cursor.number();
            cursor.count(min.unwrap_or(0), max, start)?
        }
        Some(exact) => cursor.count(exact, min, start)?,
        None => return element(cursor),
    };
    let element = element(cursor)?;
    match is_list && count.max != Some(0) {
        true => list(cursor, element, count, start),
        false => Ok(exprs::repeat(element, count, cursor.since(start))),
    }
}

/// A list as its recipient must take it: empty elements are allowed, and do not count.
fn list(cursor: &mut Cursor, element: Expr, count: Count, start: usize) -> Fallible<Expr> {
    let span = cursor.since(start);
    let run_of = |characters: &str| {
        let set = CharSet::from_ranges(characters.chars().map(|it| (it, it)));
        exprs::repeat(exprs::class(set, span), Count::STAR, span)
    };
    let commas = exprs::sequence([run_of(" \t"), exprs::text(",", span), run_of(" \t,")], span);
    let spare_commas = exprs::repeat(commas.clone(), Count::OPTIONAL, span);
    let elements = exprs::separated(cursor.copy(&element)?, commas, element, count, span);
    let elements = exprs::sequence([elements, spare_commas.clone()], span);
    let needed = Count { min: count.min.min(1), max: Some(1) };
    Ok(exprs::sequence([spare_commas, exprs::repeat(elements, needed, span)], span))
}

fn element(cursor: &mut Cursor) -> Fallible<Expr> {
    let (start, open) = (cursor.at(), cursor.here());
    if cursor.eat("(") {
        let body = cursor.nested(alternation)?;
        cursor.close(&[")"], open)?;
        Ok(body)
    } else if cursor.eat("[") {
        let body = cursor.nested(alternation)?;
        cursor.close(&["]"], open)?;
        Ok(exprs::repeat(body, Count::OPTIONAL, cursor.since(start)))
    } else if cursor.sees("\"") || cursor.take("%i") || cursor.take("%I") {
        let text = string(cursor)?;
        Ok(exprs::ascii_caseless(text, cursor.since(start)))
    } else if cursor.take("%s") || cursor.take("%S") {
        Ok(exprs::text(string(cursor)?, cursor.since(start)))
    } else if cursor.take("%") {
        value(cursor, start)
    } else if cursor.take("<") {
        // RFCs wrap long prose, and it may quote a `>`.
        let mut in_quotes = false;
        let is_end = |next| {
            in_quotes = next != '\n' && in_quotes != (next == '"');
            next == '>' && !in_quotes
        };
        let rest = &cursor.rest()[..cursor.rest().floor_char_boundary(MAX_PROSE)];
        let on_this_line = || rest.find(['>', '\n']).filter(|&end| rest[end..].starts_with('>'));
        let length = match (rest.find(is_end), on_this_line()) {
            (Some(end), Some(early)) if rest[..end].contains('\n') => early,
            (end, early) => end.or(early).ok_or_else(|| cursor.unclosed(open, '>'))?,
        };
        let words = cursor.advance(length);
        cursor.bump();
        Ok(exprs::prose(words, cursor.end_item(start)))
    } else {
        let name = rule_name(cursor).ok_or_else(|| stray(cursor, "what to repeat"))?;
        Ok(ExprKind::Rule(name.text).at(name.span))
    }
}

fn string<'a>(cursor: &mut Cursor<'a>) -> Fallible<&'a str> {
    if !cursor.sees("\"") {
        return Err(cursor.expected("a string"));
    }
    let (text, span) = cursor.quoted('"')?;
    let Some(foreign) = text.chars().find(|next| !next.is_ascii()) else { return Ok(text) };
    let what = match foreign {
        '\u{a0}' => "a no-break space",
        '“' | '”' | '‘' | '’' => "a curly quote",
        _ => "a character outside ASCII",
    };
    let help = format!("retype it or, if it is meant, write `%x{:X}`", foreign as u32);
    Err(syntax_error(span, format!("this string holds {what}, which ABNF does not allow"), help))
}

/// `x41`, `x41-5A` or `x0D.0A`, after the `%`.
fn value(cursor: &mut Cursor, start: usize) -> Fallible<Expr> {
    let radix = match cursor.peek().map(|letter| letter.to_ascii_lowercase()) {
        Some('b') => 2,
        Some('d') => 10,
        Some('x') => 16,
        _ => return Err(cursor.expected("`x`, `d`, `b`, `s` or `i`")),
    };
    cursor.bump();
    let number =
        |cursor: &mut Cursor| cursor.digits(radix).ok_or_else(|| cursor.expected("a digit"));
    let mut numbers = vec![number(cursor)?];
    let high = if cursor.take("-") { Some(number(cursor)?) } else { None };
    while high.is_none() && cursor.take(".") {
        numbers.push(number(cursor)?);
    }
    if cursor.peek().is_some_and(|next| next.is_ascii_alphanumeric()) {
        return Err(cursor.expected(&format!("a digit in base {radix}")));
    }
    let span = cursor.end_item(start);
    if let Some(high) = high {
        return Ok(exprs::class(exprs::code_points(&[(numbers[0], high)], span)?, span));
    }
    let text: Option<String> = numbers.into_iter().map(char::from_u32).collect();
    Ok(text.map_or_else(|| exprs::choice(Vec::new(), span), |text| exprs::text(&text, span)))
}

/// A rule of RFC 5234's appendix B. None calls another, so a grammar's own `cr` changes no `CRLF`.
pub fn core_rule(name: &str, span: Span) -> Option<Rule> {
    let class = |ranges: &[(char, char)]| exprs::class(CharSet::from_ranges(ranges.to_vec()), span);
    let blank = || class(&[(' ', ' '), ('\t', '\t')]);
    let name = name.to_ascii_uppercase();
    let body = match name.as_str() {
        "ALPHA" => class(&[('A', 'Z'), ('a', 'z')]),
        "BIT" => class(&[('0', '1')]),
        "CHAR" => class(&[('\x01', '\x7f')]),
        "CR" => exprs::text("\r", span),
        "CRLF" => exprs::text("\r\n", span),
        "CTL" => class(&[('\0', '\x1f'), ('\x7f', '\x7f')]),
        "DIGIT" => class(&[('0', '9')]),
        "DQUOTE" => exprs::text("\"", span),
        "HEXDIG" => class(&[('0', '9'), ('A', 'F'), ('a', 'f')]),
        "HTAB" => exprs::text("\t", span),
        "LF" => exprs::text("\n", span),
        "LWSP" => {
            let fold = exprs::repeat(exprs::text("\r\n", span), Count::OPTIONAL, span);
            exprs::repeat(exprs::sequence([fold, blank()], span), Count::STAR, span)
        }
        "OCTET" => class(&[('\0', '\u{ff}')]),
        "SP" => exprs::text(" ", span),
        "VCHAR" => class(&[('!', '~')]),
        "WSP" => blank(),
        _ => return None,
    };
    Some(Rule { hidden: true, ..Rule::new(Name { text: name, span }, [body]) })
}
