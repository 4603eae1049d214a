//! pest's notation. Implicit blanks and atomicity are left to `rewrite::atomicity`.

mod optimiser;

use std::collections::HashMap;

use ichor_ir::{CharSet, Expr, ExprKind, Literal, Name, Rule, Span, StackOperation};

use super::{Input, escaped_string, is_word_character};
use crate::cursor::{CommentShape, Cursor, comment_among};
use crate::document::{Atomicity, Document};
use crate::errors::syntax_error;
use crate::rule_graph::body_of;
use crate::{Fallible, exprs};

pub fn read(input: Input) -> Fallible<Document> {
    use CommentShape::{Line, Nested};
    input.read(|text| comment_among(text, &[Line("//"), Nested("/*", "*/")]), definitions)
}

/// Whether pest matches this rule between the items of others.
pub fn is_skipped(name: &str) -> bool {
    matches!(name, "WHITESPACE" | "COMMENT")
}

fn definitions(cursor: &mut Cursor, document: &mut Document) -> Fallible<()> {
    let marks = [("@", Atomicity::Atomic), ("$", Atomicity::Compound), ("!", Atomicity::NonAtomic)];
    while !cursor.is_done() {
        let name =
            cursor.name(is_word_character).ok_or_else(|| cursor.expected("a rule's name"))?;
        cursor.expect("=")?;
        let silent = cursor.eat("_");
        let mark = marks.into_iter().find(|(mark, _)| !silent && cursor.eat(mark));
        let open = cursor.here();
        cursor.expect("{")?;
        let body = choice(cursor)?;
        cursor.close(&["}"], open)?;
        let definition = document.define(name, body, cursor);
        definition.rule.hidden = silent;
        definition.atomicity = mark.map(|(_, atomicity)| atomicity);
    }
    let written = document.definitions.iter().map(|it| (&*it.rule.name.text, body_of(&it.rule)));
    let written: HashMap<&str, Expr> = written.collect();
    let mut bodies = Vec::new();
    for definition in &document.definitions {
        let body = body_of(&definition.rule);
        let turned = optimiser::with_lists_turned(&body, definition.atomicity, &written, cursor)?;
        bodies.push(turned.unwrap_or(body));
    }
    for (definition, mut body) in document.definitions.iter_mut().zip(bodies) {
        exprs::edit_upwards(&mut body, &mut lower);
        let alternatives = exprs::alternatives_of(body);
        definition.rule.levels = Rule::new(definition.rule.name.clone(), alternatives).levels;
    }
    Ok(())
}

/// Gives its meaning to a part that was kept as written, for the optimiser to compare.
fn lower(part: &mut Expr) {
    let span = part.span;
    *part = match exprs::take(part).kind {
        ExprKind::Literal(Literal { text, ignore_case: false }) => exprs::text(&text, span),
        ExprKind::Literal(Literal { text, .. }) => {
            // No blanks are skipped between the pieces of one string.
            let pieces = exprs::ascii_caseless(&text, span);
            if pieces.children().is_empty() { pieces } else { exprs::muted(pieces) }
        }
        ExprKind::Class(set) => exprs::class(set, span),
        ExprKind::Group(body) => *body,
        ExprKind::Capture(tag, mut term) => {
            // On a repetition, the tag goes to each turn, and not to the blanks between them.
            let mut tagged = &mut *term;
            while matches!(tagged.kind, ExprKind::Repeat(..)) {
                tagged = &mut tagged.children_mut()[0];
            }
            *tagged = exprs::labelled(tag, exprs::take(tagged));
            *term
        }
        ExprKind::Repeat(turn, count) if count.min == 1 && count.max == Some(1) => *turn,
        kind => kind.at(span),
    };
}

fn choice(cursor: &mut Cursor) -> Fallible<Expr> {
    cursor.eat("|");
    cursor.alternatives(|cursor| cursor.eat("|"), sequence)
}

/// An empty string stays an item, since blanks are skipped on either side of it.
fn sequence(cursor: &mut Cursor) -> Fallible<Expr> {
    let start = cursor.at();
    let mut items = vec![term(cursor)?];
    while cursor.eat("~") {
        items.push(term(cursor)?);
    }
    Ok(match items.len() {
        1 => items.remove(0),
        _ => ExprKind::Sequence(items).at(cursor.since(start)),
    })
}

fn term(cursor: &mut Cursor) -> Fallible<Expr> {
    if !cursor.take("#") {
        return cursor.tested(postfixed);
    }
    let tag = cursor.name(is_word_character).ok_or_else(|| cursor.expected("a tag's name"))?;
    cursor.expect("=")?;
    let term = cursor.tested(postfixed)?;
    let span = tag.span.to(term.span);
    Ok(ExprKind::Capture(tag, Box::new(term)).at(span))
}

fn postfixed(cursor: &mut Cursor) -> Fallible<Expr> {
    let start = cursor.at();
    let mut operand = primary(cursor)?;
    loop {
        operand = cursor.quantified(operand)?;
        let open = cursor.here();
        if !cursor.eat("{") {
            return Ok(operand);
        }
        let min = cursor.number();
        let max = if cursor.eat(",") { cursor.number() } else { min };
        min.or(max).ok_or_else(|| cursor.expected("a number"))?;
        cursor.close(&["}"], open)?;
        cursor.check_chain(&operand)?;
        let count = cursor.count(min.unwrap_or(0), max, open.range().start)?;
        operand = match count.max {
            Some(0) => ExprKind::Literal(Literal { text: String::new(), ignore_case: false }),
            _ => ExprKind::Repeat(Box::new(operand), count),
        }
        .at(cursor.since(start));
    }
}

fn primary(cursor: &mut Cursor) -> Fallible<Expr> {
    let (start, open) = (cursor.at(), cursor.here());
    if cursor.eat("(") {
        let body = cursor.nested(choice)?;
        cursor.close(&[")"], open)?;
        return Ok(body);
    }
    if cursor.sees("'") {
        let low = quoted_character(cursor)?;
        cursor.expect("..")?;
        let range = (low, quoted_character(cursor)?);
        let span = cursor.since(start);
        return Ok(ExprKind::Class(exprs::code_points(&[range], span)?).at(span));
    }
    let ignore_case = cursor.eat("^");
    if cursor.sees("\"") {
        let text = escaped_string(cursor, true, character)?;
        return Ok(ExprKind::Literal(Literal { text, ignore_case }).at(cursor.end_item(start)));
    }
    let name = cursor.name(is_word_character).filter(|_| !ignore_case);
    let name = name.ok_or_else(|| cursor.expected("an expression"))?;
    let operation = match name.text.as_str() {
        "PUSH" | "PUSH_LITERAL" if !cursor.sees("(") => return Err(cursor.expected("`(`")),
        "PUSH" => return Ok(exprs::to_be_pushed(primary(cursor)?, cursor.since(start))),
        "PUSH_LITERAL" => match primary(cursor)? {
            Expr { kind: ExprKind::Literal(Literal { text, ignore_case: false }), .. } => {
                StackOperation::PushLiteral(text)
            }
            other => return Err(syntax_error(other.span, "expected a string", "use `PUSH`")),
        },
        "PEEK" if cursor.eat("[") => {
            let first = index(cursor)?.unwrap_or(0);
            cursor.expect("..")?;
            let slice = StackOperation::PeekSlice(first, index(cursor)?);
            cursor.expect("]").map(|()| slice)?
        }
        "PEEK" => StackOperation::Peek,
        "PEEK_ALL" => StackOperation::PeekAll,
        "POP" => StackOperation::Pop,
        "POP_ALL" => StackOperation::PopAll,
        "DROP" => StackOperation::Drop,
        _ => return Ok(ExprKind::Rule(name.text).at(name.span)),
    };
    Ok(exprs::stack_operation(operation, cursor.since(start)))
}

/// An index of `PEEK[…]`, if one is next.
fn index(cursor: &mut Cursor) -> Fallible<Option<i32>> {
    let sign = if cursor.take("-") { -1 } else { 1 };
    match cursor.number() {
        None if sign < 0 => Err(cursor.expected("a number")),
        number => Ok(number.map(|it| sign * i32::try_from(it).unwrap_or(i32::MAX))),
    }
}

fn quoted_character(cursor: &mut Cursor) -> Fallible<u32> {
    let start = cursor.at();
    if !cursor.sees("'") {
        return Err(cursor.expected("a character in single quotes"));
    }
    let text =
        if cursor.take("'''") { "'".into() } else { escaped_string(cursor, true, character)? };
    let span = cursor.end_item(start);
    let help = "write a string in double quotes";
    let only = text.parse::<char>().map(u32::from);
    only.map_err(|_| syntax_error(span, "single quotes hold one character", help))
}

fn character(cursor: &mut Cursor) -> Fallible<Option<u32>> {
    if !cursor.take("\\") {
        return Ok(cursor.bump().map(u32::from));
    }
    let simple = [("n", 10), ("r", 13), ("t", 9), ("0", 0), ("\"", 34), ("'", 39), ("\\", 92)];
    let code = if cursor.take("x") {
        cursor.some_digits(16, 2, 2)
    } else if cursor.take("u{") {
        cursor.digits(16).filter(|_| cursor.take("}"))
    } else {
        simple.into_iter().find(|(letter, _)| cursor.take(letter)).map(|(_, code)| code)
    };
    code.map(Some).ok_or_else(|| cursor.expected("an escape such as `\\n` or `\\u{41}`"))
}

/// `EOI`, the one built-in rule that makes a node.
pub fn end_of_input(name: &str, span: Span) -> Option<Rule> {
    let name = (name == "EOI").then(|| Name { text: name.to_owned(), span })?;
    Some(Rule::new(name, [ExprKind::Eof.at(span)]))
}

/// What each of the other built-in rules matches.
pub fn built_in(name: &str, span: Span) -> Option<Expr> {
    let ranges: &[(char, char)] = match name {
        "ANY" => return Some(ExprKind::Any.at(span)),
        "SOI" => return Some(ExprKind::Bof.at(span)),
        "NEWLINE" => {
            let ends = ["\n", "\r\n", "\r"].map(|end| exprs::text(end, span));
            return Some(exprs::choice(ends.into(), span));
        }
        "ASCII" => &[('\0', '\x7f')],
        "ASCII_DIGIT" => &[('0', '9')],
        "ASCII_NONZERO_DIGIT" => &[('1', '9')],
        "ASCII_BIN_DIGIT" => &[('0', '1')],
        "ASCII_OCT_DIGIT" => &[('0', '7')],
        "ASCII_HEX_DIGIT" => &[('0', '9'), ('a', 'f'), ('A', 'F')],
        "ASCII_ALPHA_LOWER" => &[('a', 'z')],
        "ASCII_ALPHA_UPPER" => &[('A', 'Z')],
        "ASCII_ALPHA" => &[('a', 'z'), ('A', 'Z')],
        "ASCII_ALPHANUMERIC" => &[('a', 'z'), ('A', 'Z'), ('0', '9')],
        _ => return Some(exprs::class(unicode_property(name)?, span)),
    };
    Some(exprs::class(CharSet::from_ranges(ranges.to_vec()), span))
}

/// pest knows only the long names. A short one, such as `NL`, is a rule that was left undefined.
fn unicode_property(name: &str) -> Option<CharSet> {
    let aliases = ["ALPHA", "CNTRL", "DIGIT", "HEX", "LOWER", "PUNCT", "SPACE", "TERM", "UPPER"];
    let is_long = (name.len() > 2 || name == "YI") && !aliases.contains(&name);
    (is_long && !name.contains(char::is_lowercase)).then(|| CharSet::property(name))?
}
