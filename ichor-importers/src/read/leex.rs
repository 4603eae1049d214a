//! The lexer files of Erlang's leex.

use ichor_ir::{CharSet, Expr, Name, Span};

use super::erlang::{self, Term};
use super::regex::{Dialect, check_growth};
use super::{Input, class_ranges, is_word_character};
use crate::cursor::{Cursor, is_blank};
use crate::document::Document;
use crate::document::lex_file::{LexFile, LexRule, Outcome, Pattern};
use crate::errors::syntax_error;
use crate::{Fallible, exprs};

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
        let rules = &mut document.lexer.insert(LexFile::default()).rules;
        while !cursor.is_done() && !erlang::starts_code(cursor) {
            cursor.reclaim_blanks(|next| !(is_gap(next) || is_pasted && is_stray(next)));
            rules.push(rule(cursor, &macros, is_pasted)?);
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

fn rule(cursor: &mut Cursor, macros: &[(String, &str)], is_pasted: bool) -> Fallible<LexRule> {
    let (written, span) = written_regex(cursor, is_pasted);
    let text = expanded(cursor, written, macros, span)?;
    let body = Leex.read(&text, span, cursor)?;
    cursor.expect(":")?;
    let action = outcome(&erlang::form(cursor)?).unwrap_or(Outcome::Undecided).into();
    let pattern = Pattern { starts_line: false, body, context: None };
    let written = Name { text: written.to_owned(), span };
    Ok(LexRule { written, pattern, conditions: vec![0], action })
}

type Terms<'a> = &'a [(Term, Span)];

/// What the last expression of the code says, if it can be told without running it.
fn outcome(code: Terms) -> Option<Outcome> {
    use Term::{Atom, Mark};
    let expressions = split_at_commas(code);
    let fields = match *expressions.last()? {
        [] => return Some(Outcome::Skip),
        [(Atom(atom), _)] if atom == "skip_token" => return Some(Outcome::Skip),
        [(Mark('{'), _), fields @ .., (Mark('}'), _)] => split_at_commas(fields),
        _ => return None,
    };
    // A third field would push text back into the input.
    match fields[..] {
        [[(Atom(tag), _)], [(Mark('{'), _), token @ .., (Mark('}'), _)]]
            if tag == "token" || tag == "end_token" =>
        {
            category(split_at_commas(token)[0], &expressions)
        }
        [[(Atom(tag), _)], message] if tag == "error" => Some(Outcome::Error(match message {
            [(Term::String(message), _)] => message.clone(),
            _ => "illegal characters".to_owned(),
        })),
        _ => None,
    }
}

/// What a token's first field says. It may be a variable that one of `expressions` binds.
fn category(field: Terms, expressions: &[Terms]) -> Option<Outcome> {
    use Term::{Atom, Mark, Variable};
    match field {
        [(Atom(name), span)] => Some(Outcome::Token(Name { text: name.clone(), span: *span })),
        [(Atom(module), _), (Mark(':'), _), call @ ..] if module == "erlang" && call.len() == 4 => {
            category(call, &[])
        }
        [(Atom(function), _), (Mark('('), _), (Variable(argument), _), (Mark(')'), _)] => {
            let makes_atom = function == "list_to_atom" || function == "list_to_existing_atom";
            (makes_atom && argument == "TokenChars").then_some(Outcome::OwnText)
        }
        [(variable @ Variable(_), _)] => expressions.iter().find_map(|binding| match binding {
            [(bound, _), (Mark('='), _), value @ ..] if bound == variable => category(value, &[]),
            _ => None,
        }),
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
    for (name, replacement) in macros.iter().rev() {
        cursor.expansion.add(text.len() + name.len(), span)?;
        let grown = text.len() + text.matches(name).count() * replacement.len();
        check_growth(grown, cursor.limits, span)?;
        text = text.replace(name, replacement);
    }
    Ok(text)
}

#[derive(Clone, Copy)]
struct Leex;

impl Dialect for Leex {
    fn item(self, cursor: &mut Cursor) -> Fallible<Expr> {
        let operand = single(cursor)?;
        cursor.quantified(operand)
    }
}

fn single(cursor: &mut Cursor) -> Fallible<Expr> {
    let open = cursor.here();
    let set = if cursor.take("(") {
        return Leex.group(cursor, open);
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
