//! Warns of what another notation would write, where it is valid Aether with another meaning.

use super::Predefined;
use super::escape::Characters;
use super::lexer::{Lexeme, Symbol};
use ichor_ir::{Code, Diagnostic, Expr, ExprKind, Span};
use std::collections::HashSet;

/// The warnings for a file that has no syntax error. Its last lexeme is `End`.
pub(super) fn find(source: &str, lexemes: &[Lexeme]) -> Vec<Diagnostic> {
    let text = |lexeme: &Lexeme| &source[lexeme.span.range()];
    let defined = lexemes.windows(2).filter(|pair| pair[1].symbol == Symbol::Define);
    let mut names: HashSet<_> = defined.map(|pair| text(&pair[0])).collect();
    names.extend(Predefined::ALL.map(Predefined::name));
    let has_lexer = !lexemes.iter().any(|it| text(it) == "@scannerless");
    let (mut found, mut current) = (Vec::new(), "");
    for (index, pair) in lexemes.windows(2).enumerate() {
        let (before, lexeme, after) = (&pair[0], &pair[1], &lexemes[index + 2..]);
        match lexeme.symbol {
            Symbol::Define => current = text(before),
            Symbol::Regex => found.extend(slashes(text(lexeme), before, lexeme.span, after)),
            Symbol::RuleName if !names.contains(text(lexeme)) => {
                found.extend(flags(text(lexeme), before, lexeme.span));
            }
            Symbol::Tilde if has_lexer && current.contains(char::is_lowercase) => {
                found.extend(after.first().and_then(|next| sequence(before, lexeme.span, next)));
            }
            Symbol::Dot => found.extend(range(source, &lexemes[index..])),
            Symbol::Class => {
                // Where a class may stand, a name as short as `eE` is as likely to list letters.
                let is_misplaced = has_lexer && current.contains(char::is_lowercase);
                let is_name = |word: &str| {
                    (is_misplaced || word.len() > 2 && word != current) && names.contains(word)
                };
                found.extend(brackets(text(lexeme), lexeme.span, is_name));
            }
            _ => {}
        }
    }
    found
}

fn warning(span: Span, message: &str, help: impl Into<String>) -> Diagnostic {
    Diagnostic::warning(Code::OtherNotation, span, message, help)
}

/// `.*` or `.+`, which most regex dialects and lexers stop at the end of the line.
pub(super) fn open_dot(source: &str, expr: &Expr) -> Option<Diagnostic> {
    let ExprKind::Repeat(dot, count) = &expr.kind else { return None };
    (count.max.is_none() && &source[dot.span.range()] == ".").then(|| {
        let message = "`.` matches line breaks too, so this does not stop at the end of the line";
        let help = r"write `[^\n]` to stay on the line, or `[\s\S]` if any character is meant";
        warning(expr.span, message, help).fix(dot.span, r"[^\n]")
    })
}

/// `a / b / c`, whose middle is read as a regex.
fn slashes(text: &str, before: &Lexeme, span: Span, after: &[Lexeme]) -> Option<Diagnostic> {
    use Symbol::*;
    let is_item = |it| matches!(it, RuleName | TokenName | String | SoftKeyword | Class | Dot);
    let follows_item = is_item(before.symbol)
        || matches!(before.symbol, CloseParen | CloseBrace | Star | Plus | Question);
    let [next, second, ..] = after else { return None };
    let precedes_item = (is_item(next.symbol) && second.symbol != Define)
        || matches!(next.symbol, OpenParen | Bang | Ampersand);
    let inside = &text[1..text.len() - 1];
    let is_spaced = inside.starts_with([' ', '\t'])
        && inside.ends_with([' ', '\t'])
        && !inside.trim().is_empty();
    let is_packed = before.span.end == span.start
        && span.end == next.span.start
        && inside.starts_with(|first: char| first == '"' || first.is_ascii_uppercase());
    (follows_item && precedes_item && (is_spaced || is_packed)).then(|| {
        let message = "this is read as a regex, and not as an alternative";
        let help = "alternatives are separated by `|`; if a regex is meant, write it as `(/…/)`";
        warning(span, message, help).fix(span, format!("|{inside}|"))
    })
}

/// The `i` of `/a/i`, which is read as the name of a rule.
fn flags(name: &str, before: &Lexeme, span: Span) -> Option<Diagnostic> {
    let follows_regex = before.symbol == Symbol::Regex && before.span.end == span.start;
    (follows_regex && name.chars().all(|flag| "gimsux".contains(flag)))
        .then(|| warning(span, "a regex has no flags", super::regex::TO_IGNORE_CASE))
}

/// pest's `a ~ b`, which is read as `a ~b`.
fn sequence(before: &Lexeme, span: Span, next: &Lexeme) -> Option<Diagnostic> {
    (before.span.end < span.start && span.end < next.span.start).then(|| {
        let help = "a sequence needs no `~`; to forbid trivia, write it against the item: `a ~b`";
        warning(span, "`~` forbids trivia before the next item", help)
    })
}

/// `"a".."z"` at the start of `lexemes`, whose dots are read as any characters.
fn range(source: &str, lexemes: &[Lexeme]) -> Option<Diagnostic> {
    let character = |lexeme: &Lexeme| {
        matches!(lexeme.symbol, Symbol::String | Symbol::SoftKeyword).then_some(())?;
        let text = Characters::new(&source[lexeme.span.range()], lexeme.span).quoted().ok()?;
        text.parse::<char>().ok()
    };
    let (first, low) = (&lexemes[0], character(&lexemes[0])?);
    let dots = lexemes[1..].iter().take_while(|it| it.symbol == Symbol::Dot).count();
    let (last, high) = (&lexemes[dots + 1], character(&lexemes[dots + 1])?);
    let between = &source[first.span.end as usize..last.span.start as usize];
    // `"(" .. ")"` may well mean two characters in parentheses.
    let between = if low.is_alphanumeric() { between.trim() } else { between };
    (matches!(between, ".." | "...") && low < high).then(|| {
        let member = |it: char| match it.is_alphanumeric() {
            true => it.to_string(),
            false => it.escape_unicode().to_string(),
        };
        let class = format!("[{}-{}]", member(low), member(high));
        let span = first.span.to(last.span);
        let message = "this is read as two strings, with any character for each `.` between them";
        warning(span, message, format!("a range is written `{class}`")).fix(span, class)
    })
}

/// `["." DIGIT]` and `[a|b|c]`, in which every character is read as a member.
fn brackets(text: &str, span: Span, is_name: impl Fn(&str) -> bool) -> Option<Diagnostic> {
    let inside = text[1..text.len() - 1].trim();
    let repeats = |mark: char| inside.matches(mark).count() > 1;
    let word = inside.split([' ', '+', '*', '?']).next().unwrap_or_default();
    let holds_items = repeats('"') || repeats('\'') || is_name(word);
    if holds_items && !inside.starts_with('^') {
        let message = "this is read as a class, which matches one of the characters in it";
        let help =
            "an optional part is written `(…)?`; a class lists each character once, unquoted";
        return Some(warning(span, message, help));
    }
    ['|', ','].into_iter().find(|&mark| repeats(mark)).map(|mark| {
        let message = format!("`{mark}` is read as a member of this class");
        warning(span, &message, "write nothing between the members, as in `[a-z0-9_]`")
    })
}
