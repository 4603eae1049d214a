//! The lexer files of Erlang's leex.
//!
//! Each rule becomes a token that is renamed to the category in its code, is trivia, or is an
//! error.

use ichor_ir::{CharSet, Code, Diagnostic, Expr, ExprKind, Name, Span, Token, TokenBody};

use super::erlang::{self, Term};
use super::{Input, class_ranges, is_word_character};
use crate::cursor::{Cursor, is_blank, syntax_error, unsupported};
use crate::document::Document;
use crate::{Fallible, exprs};

/// What a rule's code does with a match.
enum Outcome {
    Token(Name),
    Skip,
    Error(String),
}

pub fn read(input: Input) -> Fallible<Document> {
    input.read(erlang::comment, |cursor, document| {
        cursor.expect("Definitions.")?;
        let (mut macros, is_pasted) = (Vec::new(), is_pasted(cursor.text));
        while !cursor.eat("Rules.") {
            let name = cursor.name(is_word_character);
            let name = name.ok_or_else(|| cursor.expected("a definition or `Rules.`"))?;
            if !cursor.take("=") {
                return Err(cursor.expected("`=`"));
            }
            cursor.take_while(|next| matches!(next, ' ' | '\t') || is_pasted && next == '\u{a0}');
            macros.push((format!("{{{}}}", name.text), written_regex(cursor, is_pasted).0));
        }
        while !cursor.is_done() && !erlang::starts_code(cursor) {
            cursor.reclaim_blanks(|next| !is_gap(next) && !(is_pasted && is_stray(next)));
            rule(cursor, document, &macros, is_pasted)?;
        }
        Ok(())
    })
}

/// Whether the file has the odd blanks of a web page where leex wants plain ones.
fn is_pasted(text: &str) -> bool {
    let heading = text.lines().find(|line| line.trim_matches(is_blank) == "Rules.");
    let odd = [":\u{a0}{", "\u{a0}: ", "\u{a0}:\u{a0}", "\u{a0}\u{a0}", "\u{a0} \u{a0}"];
    !heading.unwrap_or("").is_ascii() || odd.iter().any(|blanks| text.contains(blanks))
}

/// The only blanks that end a regular expression.
fn is_gap(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\r' | '\n')
}

/// The blanks that pasting brings in.
fn is_stray(character: char) -> bool {
    matches!(character, '\u{a0}' | '\u{200b}' | '\u{2060}')
}

fn written_regex<'a>(cursor: &mut Cursor<'a>, is_pasted: bool) -> (&'a str, Span) {
    let start = cursor.at();
    let mut word = cursor.rest().split(is_gap).next().unwrap_or("");
    if is_pasted {
        word = word.split_once("\u{a0}:").map_or(word, |(regex, _)| regex);
    }
    let written = cursor.advance(word.trim_end_matches(|last| is_pasted && is_stray(last)).len());
    if is_pasted {
        cursor.note_quoted(start);
    }
    (written, cursor.end_item(start))
}

fn rule(
    cursor: &mut Cursor,
    document: &mut Document,
    macros: &[(String, &str)],
    is_pasted: bool,
) -> Fallible<()> {
    let (written, span) = written_regex(cursor, is_pasted);
    let text = expanded(cursor, written, macros, span)?;
    let pattern = regex(cursor, &text, span)?;
    cursor.expansion.add(exprs::bytes(&pattern), span)?;
    cursor.expect(":")?;
    let start = cursor.at();
    let code = erlang::form(cursor)?;
    let outcome = outcome(&code).ok_or_else(|| {
        let message = "this rule's code decides what its token is";
        let help = "give each token a rule that ends in `{token, {name, …}}` or `skip_token`";
        unsupported(cursor.since(start), message, help)
    })?;
    let text = match &outcome {
        Outcome::Token(category) => category.text.clone(),
        Outcome::Skip => "skip_token".to_owned(),
        Outcome::Error(_) => "error".to_owned(),
    };
    let token =
        document.tokens.push_mut(Token::new(Name { text, span }, TokenBody::Pattern(pattern)));
    match outcome {
        Outcome::Token(category) => token.renamed_to = Some(category),
        Outcome::Skip => {}
        Outcome::Error(message) => token.error = Some(message),
    }
    Ok(())
}

/// What the last expression of the code says, if it can be told without running it.
fn outcome(code: &[(Term, Span)]) -> Option<Outcome> {
    use Term::{Atom, Mark};
    let last = *split_at_commas(code).last()?;
    let is = |atom: &str, wanted: &[&str]| wanted.contains(&atom);
    if code.is_empty() {
        return Some(Outcome::Skip);
    } else if let [(Atom(atom), _)] = last {
        return is(atom, &["skip_token"]).then_some(Outcome::Skip);
    }
    let [(Mark('{'), _), fields @ .., (Mark('}'), _)] = last else { return None };
    // A third field would push text back into the input.
    match split_at_commas(fields)[..] {
        [[(Atom(tag), _)], [(Mark('{'), _), (Atom(name), span), (Mark(',' | '}'), _), ..]]
            if is(tag, &["token", "end_token"]) =>
        {
            Some(Outcome::Token(Name { text: name.clone(), span: *span }))
        }
        [[(Atom(tag), _)], message] if tag == "error" => Some(Outcome::Error(match message {
            [(Term::String(message), _)] => message.clone(),
            _ => "illegal characters".to_owned(),
        })),
        _ => None,
    }
}

/// The parts between commas that are outside all brackets.
fn split_at_commas(terms: &[(Term, Span)]) -> Vec<&[(Term, Span)]> {
    let mut depth = 0;
    let is_comma = |(term, _): &(Term, Span)| {
        match term {
            Term::Mark('(' | '[' | '{') => depth += 1,
            Term::Mark(')' | ']' | '}') => depth -= 1,
            _ => {}
        }
        depth == 0 && *term == Term::Mark(',')
    };
    terms.split(is_comma).collect()
}

/// leex puts a definition's text in place of its name, with no parentheses, the last one first.
fn expanded(
    cursor: &mut Cursor,
    written: &str,
    macros: &[(String, &str)],
    span: Span,
) -> Fallible<String> {
    let mut text = written.to_owned();
    let longest = cursor.limits.automaton_states;
    for (name, replacement) in macros.iter().rev() {
        cursor.expansion.add(text.len() + name.len(), span)?;
        if text.len() + text.matches(name).count() * replacement.len() > longest {
            let message = format!("this expression grows to more than {longest} bytes");
            return Err(Diagnostic::error(Code::Limit, span, message, "split the rule").into());
        }
        text = text.replace(name, replacement);
    }
    Ok(text)
}

/// Reads an expanded expression. It is not in the file, so all of it is placed at `span`.
fn regex(outer: &Cursor, text: &str, span: Span) -> Fallible<Expr> {
    let cursor = &mut Cursor::verbatim(text, span.file, outer.limits);
    let body = alternatives(cursor).and_then(|body| match cursor.is_done() {
        true => Ok(body),
        false => Err(syntax_error(span, "this expression has a stray `)`", "write `\\)`")),
    });
    let body = body.map_err(|error| Diagnostic { span, related: Vec::new(), ..*error })?;
    let body = exprs::moved_to(body, span);
    Ok(match body.kind {
        ExprKind::Literal(_) => body,
        _ => ExprKind::Regex(Box::new(body)).at(span),
    })
}

fn alternatives(cursor: &mut Cursor) -> Fallible<Expr> {
    cursor.alternatives(|cursor| cursor.take("|"), sequence)
}

fn sequence(cursor: &mut Cursor) -> Fallible<Expr> {
    let mut items: Vec<Expr> = Vec::new();
    while !matches!(cursor.peek(), None | Some('|' | ')')) {
        let item = single(cursor)?;
        let item = cursor.quantified(item)?;
        match (items.last_mut().map(|last| &mut last.kind), &item.kind) {
            (Some(ExprKind::Literal(run)), ExprKind::Literal(more)) => run.text += &more.text,
            _ => items.push(item),
        }
    }
    Ok(exprs::sequence(items, cursor.here()))
}

fn single(cursor: &mut Cursor) -> Fallible<Expr> {
    let open = cursor.here();
    let set = if cursor.take("(") {
        let body = cursor.nested(alternatives)?;
        return if cursor.take(")") { Ok(body) } else { Err(cursor.unclosed(open, ')')) };
    } else if cursor.take(".") {
        CharSet::single('\n').negated()
    } else if cursor.take("[") {
        let (negated, bracket) = (cursor.take("^"), cursor.take("]"));
        let mut ranges = class_ranges(cursor, open, erlang::character)?;
        ranges.extend(bracket.then_some((']' as u32, ']' as u32)));
        let set = exprs::code_points(&ranges, open)?;
        if negated { set.negated() } else { set }
    } else if let Some(mark @ ('^' | '$' | '*' | '+' | '?')) = cursor.peek() {
        let message = format!("leex does not allow `{mark}` here");
        return Err(syntax_error(open, message, format!("write `\\{mark}` for the character")));
    } else {
        let code = erlang::character(cursor)?.unwrap_or(0);
        exprs::code_points(&[(code, code)], open)?
    };
    Ok(exprs::class(set, open))
}
