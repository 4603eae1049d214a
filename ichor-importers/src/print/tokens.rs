//! Restates the tokens of yacc, yecc and leex in Aether's terms, or says why that cannot be done.

use std::collections::HashSet;

use ichor_ir::{CharSet, Expr, ExprKind, Grammar, Span, Token, TokenBody};

use crate::cursor::unsupported;
use crate::lexer::{ERROR, named_tokens};
use crate::{Fallible, exprs};

/// The grammar's tokens, each with a pattern and none renamed.
pub fn sayable_tokens(grammar: &Grammar) -> Fallible<Vec<Token>> {
    let used = named_tokens(grammar);
    let mut tokens: Vec<Token> = Vec::new();
    for token in grammar.tokens.iter().filter(|token| token.body != TokenBody::External) {
        let Some(category) = &token.renamed_to else {
            tokens.push(token.clone());
            continue;
        };
        let mut token = Token { name: category.clone(), renamed_to: None, ..token.clone() };
        // In Aether, a token that no rule names would not compete.
        if !used.contains(&*category.text) {
            token.error = Some(format!("unexpected {}", category.text));
        }
        match tokens.iter().position(|earlier| earlier.name.text == category.text) {
            Some(first) => merge(&mut tokens[first..], token)?,
            None => tokens.push(token),
        }
    }
    let defined: HashSet<String> = tokens.iter().map(|token| token.name.text.clone()).collect();
    let names = grammar.tokens.iter().map(|token| &token.name);
    for name in names.filter(|name| used.contains(&*name.text) && !defined.contains(&name.text)) {
        let is_external = |token: &Token| token.body == TokenBody::External;
        if name.text != ERROR && grammar.tokens.iter().all(is_external) {
            let message = format!("Aether needs a definition of the token `{}`", name.text);
            let help = "give a file of Aether tokens, or a leex file, with `--with FILE`";
            return Err(unsupported(name.span, message, help));
        }
        let never = TokenBody::Pattern(exprs::choice(Vec::new(), name.span));
        let docs = "The lexer never makes this token.".to_owned();
        tokens.push(Token { docs, ..Token::new(name.clone(), never) });
    }
    Ok(tokens)
}

/// Makes `later` an alternative of the first of `tokens`, if that changes no tie with the others.
fn merge(tokens: &mut [Token], later: Token) -> Fallible<()> {
    let TokenBody::Pattern(pattern) = later.body else { return Ok(()) };
    let [Token { body: TokenBody::Pattern(first), .. }, between @ ..] = tokens else {
        return Ok(());
    };
    let may_tie = |token: &&mut Token| match &token.body {
        TokenBody::Pattern(other) => may_match_alike(other, &pattern),
        TokenBody::External => false,
    };
    if let Some(rival) = between.iter_mut().find(may_tie) {
        let message =
            format!("`{}` has two rules, and Aether gives a token one rank", later.name.text);
        let error = unsupported(pattern.span, message, "put the token's rules next to each other");
        return Err(error.related(rival.name.span, "this rule ranks between them").into());
    }
    let span: Span = first.span;
    let both = exprs::choice(vec![exprs::take(first), pattern], span);
    *first = ExprKind::Regex(Box::new(flattened(both))).at(span);
    Ok(())
}

/// A choice of regexes as one choice, so that merging many does not nest.
fn flattened(both: Expr) -> Expr {
    let span = both.span;
    let unwrapped = exprs::alternatives_of(both).into_iter().map(|pattern| match pattern.kind {
        ExprKind::Regex(body) => *body,
        _ => pattern,
    });
    exprs::choice(unwrapped.flat_map(exprs::alternatives_of).collect(), span)
}

/// Whether two patterns may match the same text, judged by how they begin.
fn may_match_alike(one: &Expr, other: &Expr) -> bool {
    match (&one.kind, &other.kind) {
        (ExprKind::Literal(one), ExprKind::Literal(other)) => one == other,
        _ => !first_characters(one).0.intersection(&first_characters(other).0).is_empty(),
    }
}

/// The characters that a match may begin with, and whether it may be empty.
fn first_characters(expr: &Expr) -> (CharSet, bool) {
    let parts = expr.children().iter().map(first_characters);
    match &expr.kind {
        ExprKind::Literal(text) => (text.char_sets().next().unwrap_or_default(), false),
        ExprKind::Class(set) => (set.clone(), false),
        ExprKind::Choice(_) => parts
            .fold((CharSet::default(), false), |all, part| (all.0.union(&part.0), all.1 || part.1)),
        ExprKind::Repeat(body, count) if count.min == 0 => (first_characters(body).0, true),
        ExprKind::Sequence(_) | ExprKind::Repeat(..) | ExprKind::Regex(_) => {
            parts.fold((CharSet::default(), true), |all, part| match all.1 {
                true => (all.0.union(&part.0), part.1),
                false => all,
            })
        }
        _ => (CharSet::any(), true),
    }
}
