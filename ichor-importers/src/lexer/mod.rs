//! Gives an imported grammar the tokens of its `--with` files.

mod context;
mod ends;
mod lex;
mod patterns;

pub use patterns::{Characters, overlap};

use std::collections::{HashMap, HashSet};

use ichor_ir::{
    Code, Diagnostic, Expr, ExprKind, Grammar, Lexing, Name, Rule, Style, Token, TokenBody,
};

use crate::document::Document;
use crate::rule_graph::bodies_mut;
use crate::{Fallible, Request, exprs};

/// The tokens that Aether defines unasked.
pub const PREDEFINED: [&str; 5] = ["DIGIT", "ALPHA", "ALNUM", "SPACE", "HEX"];

/// yacc's token for recovery, which no lexer makes.
pub const ERROR: &str = "error";

/// Adds the tokens of the leex, flex and Aether files. A terminal that none makes is left to the
/// caller's own lexer.
pub fn supply_tokens(
    grammar: &mut Grammar,
    mut documents: Vec<Document>,
    request: &Request,
    diagnostics: &mut Vec<Diagnostic>,
) -> Fallible<()> {
    let aether = request.aether;
    grammar.tokens.extend(aether.iter().flat_map(|file| file.tokens.clone()));
    if grammar.yacc.is_none() {
        return Ok(());
    }
    grammar.keywords.extend(aether.iter().flat_map(|file| file.keywords.clone()));
    grammar.modes.extend(aether.iter().flat_map(|file| file.modes.clone()));
    let mut terminals = std::mem::take(&mut documents[0].tokens);
    let (mut skip, mut start) = (Vec::<Name>::new(), None);
    for file in aether {
        if let Lexing::Tokens { skip: more, start: first } = &file.lexing {
            let is_new = |name: &&Name| skip.iter().all(|known| known.text != name.text);
            skip.extend(more.iter().filter(is_new).cloned().collect::<Vec<_>>());
            start = start.or(first.clone());
        }
    }
    if !aether.is_empty() {
        adopt_aether_names(grammar, &mut terminals);
    }
    let (main, others) = documents.split_at_mut(1);
    let mut lexers = Vec::new();
    for (document, (_, source)) in others.iter_mut().zip(request.sources.iter().skip(1)) {
        let (style, module) = (document.style, crate::grammar_name(&source.path));
        lexers.extend(document.lexer.take().map(|file| lex::Lexer { style, module, file }));
    }
    let rules = lexers.iter().flat_map(|lexer| &lexer.file.rules);
    let is_made =
        |end: &&Name| rules.clone().any(|it| it.action.outcome.token() == Some(&end.text));
    if let Some(end) = main[0].end_symbol.as_ref().filter(is_made) {
        end_with(grammar, end);
    }
    let has_lexer = !aether.is_empty() || !lexers.is_empty();
    if let Some(lexer) = joined(lexers) {
        start = lex::add_rules(
            grammar,
            lexer,
            &main[0].lexer_names,
            &mut terminals,
            &mut skip,
            diagnostics,
        )?
        .or(start);
    }
    grammar.lexing = Lexing::Tokens { skip, start };

    let (used, made) = (named_tokens(grammar), made_by_renaming(grammar));
    for Token { name: Name { text, span }, body, .. } in &terminals {
        let is_used = used.contains(&**text) || matches!(body, TokenBody::Spelled(_));
        if has_lexer && is_used && !matches!(&**text, ERROR | "YYUNDEF") && !made.contains(&**text)
        {
            let message = format!("the lexer never makes the token `{text}`");
            let help = "define it in the file that `--with` names";
            diagnostics.push(Diagnostic::warning(Code::Undefined, *span, message, help));
        }
    }
    grammar.tokens.append(&mut terminals);
    Ok(())
}

/// The rules of several leex files in turn. A flex file is always alone.
fn joined(lexers: Vec<lex::Lexer>) -> Option<lex::Lexer> {
    lexers.into_iter().reduce(|mut first, mut next| {
        first.file.rules.append(&mut next.file.rules);
        first
    })
}

/// The tokens that the matches of others can become.
pub fn made_by_renaming(grammar: &Grammar) -> HashSet<&str> {
    let picks = grammar.tokens.iter().flat_map(|token| &token.refine).flat_map(|it| &it.kinds);
    let keywords = grammar.keywords.iter().flat_map(|table| &table.entries).map(|entry| &entry.1);
    let renamed = grammar.tokens.iter().flat_map(|token| &token.renamed_to);
    picks.chain(keywords).chain(renamed).map(|name| name.text.as_str()).collect()
}

/// Gives the grammar a new root: the old one, and then yecc's end symbol or the end of the input.
fn end_with(grammar: &mut Grammar, end: &Name) {
    let (root, span) = (exprs::rule(&grammar.root.text, end.span), end.span);
    let ended = exprs::sequence([root.clone(), ExprKind::Token(end.text.clone()).at(span)], span);
    grammar.root = Name { text: "$input".to_owned(), span };
    grammar.rules.push(Rule::new(grammar.root.clone(), [root, ended]));
}

/// The tokens that the rules name.
pub fn named_tokens(grammar: &Grammar) -> HashSet<&str> {
    let branches = grammar.rules.iter().flat_map(|rule| rule.branches());
    let parts = branches.flat_map(|branch| branch.body.descendants());
    let names = parts.filter_map(|part| match &part.kind {
        ExprKind::Token(name) => Some(name.as_str()),
        _ => None,
    });
    names.collect()
}

/// Lets each terminal be the Aether token with its name in capitals or, if it is yecc's `'+'`,
/// that string. Only the others stay in `terminals`.
fn adopt_aether_names(grammar: &mut Grammar, terminals: &mut Vec<Token>) {
    let mut defined = made_by_renaming(grammar);
    defined.extend(grammar.tokens.iter().map(|token| token.name.text.as_str()).chain(PREDEFINED));
    let mut adopted = HashMap::new();
    terminals.retain(|Token { name: Name { text, span }, .. }| {
        let capitals = text.to_uppercase().replace(['-', '.'], "_");
        let is_quoted = grammar.style == Style::Yecc && span.range().len() > text.len();
        let kind = match defined.contains(&*capitals) && text != ERROR {
            true => ExprKind::Token(capitals),
            false if is_quoted => exprs::text(text, *span).kind,
            false => return true,
        };
        adopted.insert(text.clone(), kind);
        false
    });
    let levels = grammar.yacc.iter_mut().flat_map(|settings| &mut settings.levels);
    let listed = levels.flat_map(|level| &mut level.tokens);
    for expr in grammar.rules.iter_mut().flat_map(bodies_mut).chain(listed) {
        exprs::edit_upwards(expr, &mut |part: &mut Expr| {
            if let ExprKind::Token(name) = &part.kind
                && let Some(kind) = adopted.get(name)
            {
                part.kind = kind.clone();
            }
        });
    }
}
