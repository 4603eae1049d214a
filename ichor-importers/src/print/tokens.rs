//! Restates the tokens of yacc, yecc and leex in Aether's terms, or says why that cannot be done.

use std::collections::HashSet;

use ichor_ir::{Expr, ExprKind, Grammar, Span, Token, TokenBody};

use crate::document::lex_file::INITIAL;
use crate::errors::unsupported;
use crate::lexer::{Characters, ERROR, made_by_renaming, named_tokens, overlap};
use crate::{Fallible, exprs};

/// The grammar's tokens, none of them renamed. Only those that `@keywords` makes may lack a pattern.
pub fn sayable_tokens(grammar: &Grammar) -> Fallible<Vec<Token>> {
    let is_flexs = |token: &&Token| match &token.body {
        TokenBody::Spelled(_) => true,
        TokenBody::External => token.renamed_to.is_some(),
        TokenBody::Pattern(body) => body.descendants().any(|it| it.kind == ExprKind::LineStart),
    };
    let condition = grammar.modes.first().map(|mode| &mode.name).filter(|it| it.text == INITIAL);
    if let Some(name) = grammar.tokens.iter().find(is_flexs).map(|token| &token.name).or(condition)
    {
        let message = "Aether cannot rank tokens as this grammar's flex file does";
        // `name` may be a string in the yacc file, but the error belongs in the flex file.
        let names = [name].into_iter().chain(grammar.tokens.iter().map(|token| &token.name));
        let span = names.map(|it| it.span).find(|it| !it.file.is_main()).unwrap_or(name.span);
        return Err(unsupported(span, message, "give `--with` a file of Aether tokens instead"));
    }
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
    let made = made_by_renaming(grammar);
    let is_named = |name: &str| used.contains(name) || made.contains(name);
    let keywords = grammar.keywords.iter().flat_map(|table| &table.entries);
    let keywords: HashSet<_> = keywords.map(|(_, name)| name.text.as_str()).collect();
    let names = grammar.tokens.iter().map(|token| &token.name);
    for name in names.filter(|name| is_named(&name.text) && !defined.contains(&name.text)) {
        let is_external = |token: &Token| token.body == TokenBody::External;
        if name.text != ERROR && grammar.tokens.iter().all(is_external) {
            let message = format!("Aether needs a definition of the token `{}`", name.text);
            let help = "give a file of Aether tokens, or a leex file, with `--with FILE`";
            return Err(unsupported(name.span, message, help));
        }
        // A definition beside `@keywords` would keep messages from naming the token by its key.
        if keywords.contains(&*name.text) {
            tokens.push(Token::new(name.clone(), TokenBody::External));
            continue;
        }
        let never = TokenBody::Pattern(exprs::choice(Vec::new(), name.span));
        let docs = match made.contains(&*name.text) {
            true => String::new(),
            false => "The lexer never makes this token.".to_owned(),
        };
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
        _ => false,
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
        _ => overlap(&Characters::of(one).first, &Characters::of(other).first),
    }
}
