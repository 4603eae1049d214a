//! The EBNF of the XML specification, with the `@terminals` and `@pass` of the RDF ones.

use std::collections::HashSet;

use ichor_ir::{Count, Expr, ExprKind, Name, Span};

use super::{Input, class_ranges, is_word_character};
use crate::cursor::{CommentShape, Cursor, comment_among};
use crate::document::{Definition, Document};
use crate::errors::syntax_error;
use crate::rule_graph::{bodies_mut, body_of};
use crate::{Fallible, exprs};

/// The name of the rule that `@pass` makes. No file can spell it.
const PASS: &str = "@pass";

#[derive(Clone, Copy)]
struct Reader {
    /// Whether the first production has a number.
    numbered: bool,
}

pub fn read(input: Input) -> Fallible<Document> {
    input.read(comment, |cursor, document| {
        Reader { numbered: cursor.sees("[") }.definitions(cursor, document)
    })
}

/// Whether some line starts as a production does.
pub fn looks_like(text: &str) -> bool {
    let is_head = |head: &str| !head.contains(['=', '"', '\'', '<']);
    text.lines().any(|line| line.split_once("::=").is_some_and(|(head, _)| is_head(head)))
}

/// The specification has only `/* */` and notes such as `[WFC: …]`. Copies of it add the rest.
fn comment(text: &str) -> Option<CommentShape> {
    use CommentShape::{Block, Line};
    if let Some(inner) = text.strip_prefix('[') {
        let inner = inner.trim_start().as_bytes();
        let has_tag = |tag: &&str| {
            inner.get(..tag.len()).is_some_and(|head| head.eq_ignore_ascii_case(tag.as_bytes()))
        };
        return ["WFC:", "VC:", "NSC:"].iter().any(has_tag).then_some(Block("[", "]"));
    }
    let shapes = [Block("/*", "*/"), Block("(*", "*)"), Line("//"), Line(";"), Line("#")];
    // `#9` and `#X9` are slips for a character, and must not hide the rest of the line.
    let number = text.strip_prefix('#').map(|rest| rest.strip_prefix('X').unwrap_or(rest));
    let is_slip = number.is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
    comment_among(text, &shapes).filter(|_| !starts_code_point(text) && !is_slip)
}

fn starts_code_point(text: &str) -> bool {
    text.strip_prefix("#x").is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_hexdigit()))
}

/// Takes a `-` that has a letter or digit right after it.
pub fn take_inner_hyphen(cursor: &mut Cursor) -> bool {
    cursor.rest().strip_prefix('-').is_some_and(|rest| rest.starts_with(is_word_character))
        && cursor.take("-")
}

fn name(cursor: &mut Cursor) -> Option<Name> {
    let start = cursor.at();
    cursor.peek().filter(|&first| first.is_alphabetic() || first == '_')?;
    while {
        cursor.take_while(|next| is_word_character(next) || next == '.');
        take_inner_hyphen(cursor)
    } {}
    let span = cursor.end_item(start);
    Some(Name { text: cursor.text[span.range()].to_owned(), span })
}

/// Takes a production's number, such as `[12]` or `[139s]`.
fn number(cursor: &mut Cursor) -> bool {
    let taken = cursor.attempt(|cursor| {
        cursor.take("[").then_some(())?;
        let label = cursor.take_while(|next| next.is_ascii_alphanumeric() || next == '.');
        (label.contains(|next: char| next.is_ascii_digit()) && cursor.eat("]")).then_some(())
    });
    taken.is_some()
}

impl Reader {
    fn definitions(self, cursor: &mut Cursor, document: &mut Document) -> Fallible<()> {
        let (mut first_terminal, mut pass) = (None, None);
        while !cursor.is_done() {
            let start = cursor.at();
            if cursor.eat("@terminals") {
                first_terminal.get_or_insert(document.definitions.len());
            } else if cursor.eat(PASS) {
                let name = Name { text: PASS.to_owned(), span: cursor.since(start) };
                cursor.eat("::=");
                if pass.is_some() {
                    let help = "join the two as alternatives";
                    return Err(syntax_error(name.span, "`@pass` is given twice", help));
                }
                pass = Some((name, self.alternatives(cursor)?));
            } else {
                number(cursor);
                let name = name(cursor).ok_or_else(|| cursor.expected(document.expected_next()))?;
                cursor.expect("::=")?;
                let body = self.alternatives(cursor)?;
                document.define(name, body, cursor);
            }
        }
        let pass = pass.map(|(name, body)| (name, with_whole_comments(body, document)));
        lower_terminals(document, first_terminal, pass.is_some());
        if let Some((name, body)) = pass {
            let span = body.span;
            let run = exprs::repeat(exprs::muted(body), Count::STAR, span);
            let definition = document.define(name, run, cursor);
            (definition.rule.hidden, definition.end) = (true, span.range().end);
        }
        Ok(())
    }

    fn alternatives(self, cursor: &mut Cursor) -> Fallible<Expr> {
        cursor.alternatives(
            |cursor| cursor.eat("|"),
            |cursor| {
                let start = cursor.at();
                let mut items = Vec::new();
                while self.starts_item(cursor) {
                    items.push(self.difference(cursor)?);
                }
                Ok(exprs::sequence(items, cursor.since(start)))
            },
        )
    }

    /// A number looks like a class. It is told by the line that it starts and shares with a name.
    fn starts_item(self, cursor: &mut Cursor) -> bool {
        let starts_production = cursor.looks_at(|cursor| {
            let starts_line = cursor.starts_line();
            let is_placed = !number(cursor)
                || match (starts_line, !cursor.starts_line()) {
                    (true, true) => true,
                    (false, false) => false,
                    _ => self.numbered,
                };
            is_placed && name(cursor).is_some() && cursor.sees("::=")
        });
        let can_start = |next: char| next.is_alphabetic() || "_([#\"'".contains(next);
        !starts_production && cursor.peek().is_some_and(can_start)
    }

    fn difference(self, cursor: &mut Cursor) -> Fallible<Expr> {
        let mut kept = self.item(cursor)?;
        while cursor.eat("-") {
            cursor.check_chain(&kept)?;
            kept = exprs::exception(kept, self.item(cursor)?);
        }
        Ok(kept)
    }

    fn item(self, cursor: &mut Cursor) -> Fallible<Expr> {
        let (start, open) = (cursor.at(), cursor.here());
        let primary = match cursor.peek() {
            Some('(') => {
                cursor.eat("(");
                let body = cursor.nested(|cursor| self.alternatives(cursor))?;
                cursor.close(&[")"], open)?;
                body
            }
            Some(quote @ ('"' | '\'')) => {
                let (text, span) = cursor.quoted(quote)?;
                exprs::text(text, span)
            }
            Some('[') if cursor.sees("[http://") || cursor.sees("[https://") => {
                // XPath and XQuery borrow rules as `[http://…#NT-Name]XML`.
                let address = cursor.take_while(|next| next != ']' && !next.is_whitespace());
                if !cursor.take("]") {
                    return Err(cursor.unclosed(open, ']'));
                }
                cursor.take_while(is_word_character);
                let name = address.rsplit_once("#NT-").map_or(&address[1..], |(_, name)| name);
                exprs::prose(&format!("{name}, see {address}]"), cursor.end_item(start))
            }
            Some('[') => {
                cursor.bump();
                let negated = cursor.take("^");
                let ranges = class_ranges(cursor, open, |cursor| Ok(character(cursor)))?;
                let span = cursor.end_item(start);
                check_class(&cursor.text[span.range()], span)?;
                let set = exprs::code_points(&ranges, span)?;
                exprs::class(if negated { set.negated() } else { set }, span)
            }
            Some('#') if !starts_code_point(cursor.rest()) => {
                return Err(cursor.expected("a character's number, as in `#x9`"));
            }
            Some('#') => {
                let number = character(cursor).unwrap_or(0);
                let span = cursor.end_item(start);
                exprs::class(exprs::code_points(&[(number, number)], span)?, span)
            }
            _ => {
                let name = name(cursor).ok_or_else(|| cursor.expected("what to leave out"))?;
                ExprKind::Rule(name.text).at(name.span)
            }
        };
        cursor.quantified(primary)
    }
}

/// Refuses a class that its writer cannot have meant.
fn check_class(written: &str, span: Span) -> Fallible<()> {
    let is_bound = |it: char| it.is_ascii_alphanumeric() || it == '#';
    let mut dashes = written.match_indices(|it| matches!(it, '\u{2010}'..='\u{2015}' | '\u{2212}'));
    let stands_in_range = |&(at, dash): &(usize, &str)| {
        written[..at].ends_with(is_bound) && written[at + dash.len()..].starts_with(is_bound)
    };
    if let Some((_, dash)) = dashes.find(stands_in_range) {
        let message = format!("the dash `{dash}` is no hyphen, and makes no range");
        return Err(syntax_error(span, message, "write `-`, or move the dash to the class's end"));
    }
    if ['"', '\''].iter().any(|&quote| written.matches(quote).count() > 1) {
        let help = "`[…]` is a class of characters: write `(…)?` for what is optional";
        return Err(syntax_error(span, "this class holds a quoted string", help));
    }
    Ok(())
}

/// Makes each alternative of `pass` that ends in a run, as `"#" [^#xA]*` does, take all of that run.
/// It could else give back the end of a comment, to be read as code.
fn with_whole_comments(pass: Expr, document: &Document) -> Expr {
    let last_run = |alternative: &Expr| {
        let is_called = |it: &&Definition| matches!(&alternative.kind, ExprKind::Rule(name) if *name == it.rule.name.text);
        let called = document.definitions.iter().find(is_called).map(|it| body_of(&it.rule));
        let ExprKind::Sequence(items) = &called.as_ref().unwrap_or(alternative).kind else {
            return None;
        };
        let ExprKind::Repeat(turn, Count { max: None, .. }) = &items.last()?.kind else {
            return None;
        };
        Some(exprs::class(exprs::as_class(turn)?, turn.span))
    };
    let span = pass.span;
    let whole = |alternative: Expr| match last_run(&alternative) {
        Some(class) => {
            exprs::sequence([alternative, ExprKind::Not(Box::new(class)).at(span)], span)
        }
        None => alternative,
    };
    exprs::choice(exprs::alternatives_of(pass).into_iter().map(whole).collect(), span)
}

/// `#xN`, or any other character as itself.
fn character(cursor: &mut Cursor) -> Option<u32> {
    match starts_code_point(cursor.rest()) && cursor.take("#x") {
        true => cursor.digits(16),
        false => cursor.bump().map(u32::from),
    }
}

/// Makes each terminal a leaf, and lets what `@pass` matches follow each in the other rules.
///
/// Without `@terminals`, a file with `@pass` tells its terminals by their capitals.
fn lower_terminals(document: &mut Document, first_terminal: Option<usize>, has_pass: bool) {
    let is_terminal = |index: usize, name: &str| match first_terminal {
        Some(first) => index >= first,
        None => has_pass && !name.contains(char::is_lowercase),
    };
    let names = document.definitions.iter().map(|definition| &definition.rule.name.text);
    let phrases = names.enumerate().filter(|(index, name)| !is_terminal(*index, name));
    let phrases: HashSet<String> = phrases.map(|(_, name)| name.clone()).collect();
    for definition in &mut document.definitions {
        let is_phrase = phrases.contains(&definition.rule.name.text);
        for body in bodies_mut(&mut definition.rule) {
            if !is_phrase {
                *body = exprs::muted(exprs::take(body));
            } else if has_pass {
                pass_after_terminals(body, &phrases);
            }
        }
    }
    document.leading = has_pass.then(|| PASS.to_owned());
}

fn pass_after_terminals(expr: &mut Expr, phrases: &HashSet<String>) {
    let is_leaf = expr.children().is_empty() && !exprs::is_empty(expr);
    let names_phrase = || exprs::calls(expr).any(|name| phrases.contains(name));
    if (is_leaf || exprs::as_exception(expr).is_some()) && !names_phrase() {
        let span = expr.span;
        *expr = exprs::sequence([exprs::take(expr), exprs::rule(PASS, span)], span);
    } else {
        for child in expr.children_mut() {
            pass_after_terminals(child, phrases);
        }
    }
}
