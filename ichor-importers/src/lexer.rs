//! Gives an imported grammar the tokens of its `--with` files.

use std::collections::{HashMap, HashSet};

use ichor_ir::{
    Code, Diagnostic, Expr, ExprKind, Grammar, Lexing, Name, Rule, Style, Token, TokenBody,
};

use crate::document::Document;
use crate::exprs;
use crate::rule_graph::{Namer, bodies_mut};

/// The tokens that Aether defines unasked.
pub const PREDEFINED: [&str; 5] = ["DIGIT", "ALPHA", "ALNUM", "SPACE", "HEX"];

/// yacc's token for recovery, which no lexer makes.
pub const ERROR: &str = "error";

/// Adds the tokens of the leex and Aether files. A terminal that none makes is left to the
/// caller's own lexer.
pub fn supply_tokens(
    grammar: &mut Grammar,
    mut documents: Vec<Document>,
    aether: &[Grammar],
    diagnostics: &mut Vec<Diagnostic>,
) {
    grammar.tokens.extend(aether.iter().flat_map(|file| file.tokens.clone()));
    if grammar.yacc.is_none() {
        return;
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
    let categories = documents.iter().flat_map(|file| &file.tokens).flat_map(|it| &it.renamed_to);
    let is_made = |end: &&Name| categories.clone().any(|category| category.text == end.text);
    if let Some(end) = documents[0].end_symbol.as_ref().filter(is_made) {
        end_with(grammar, end);
    }
    documents.retain(|document| document.style == Style::Leex);
    let has_lexer = !aether.is_empty() || !documents.is_empty();
    add_leex_rules(grammar, documents, &mut terminals, &mut skip);
    grammar.lexing = Lexing::Tokens { skip, start };

    let used = named_tokens(grammar);
    let made: HashSet<&str> = grammar
        .tokens
        .iter()
        .filter_map(|it| Some(it.renamed_to.as_ref()?.text.as_str()))
        .collect();
    for Name { text, span } in terminals.iter().map(|terminal| &terminal.name) {
        if has_lexer && text != ERROR && used.contains(&**text) && !made.contains(&**text) {
            let message = format!("the lexer never makes the token `{text}`");
            let help = "define it in the file that `--with` names";
            diagnostics.push(Diagnostic::warning(Code::Undefined, *span, message, help));
        }
    }
    grammar.tokens.append(&mut terminals);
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
    let refined = grammar.tokens.iter().flat_map(|token| &token.refine).flat_map(|it| &it.kinds);
    let keywords = grammar.keywords.iter().flat_map(|table| &table.entries).map(|entry| &entry.1);
    let names = grammar.tokens.iter().map(|token| &token.name).chain(refined).chain(keywords);
    let defined: HashSet<&str> = names.map(|name| name.text.as_str()).chain(PREDEFINED).collect();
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

/// A terminal with one leex rule is defined by it. Several rules are each renamed to it.
fn add_leex_rules(
    grammar: &mut Grammar,
    files: Vec<Document>,
    terminals: &mut Vec<Token>,
    skip: &mut Vec<Name>,
) {
    let used: HashSet<String> = named_tokens(grammar).into_iter().map(str::to_owned).collect();
    let mut makers: HashMap<String, usize> = HashMap::new();
    let mut namer = Namer::default();
    let mut declared: HashSet<String> = terminals.iter().map(|it| it.name.text.clone()).collect();
    for category in files.iter().flat_map(|file| &file.tokens).flat_map(|it| &it.renamed_to) {
        *makers.entry(category.text.clone()).or_default() += 1;
        if declared.insert(category.text.clone()) {
            terminals.push(Token::new(category.clone(), TokenBody::External));
        }
    }
    for token in terminals.iter().chain(&grammar.tokens) {
        namer.fresh(&token.name.text);
    }
    let is_direct = |name: &str| makers.get(name) == Some(&1) && used.contains(name);
    terminals.retain(|terminal| !is_direct(&terminal.name.text));
    for mut token in files.into_iter().flat_map(|file| file.tokens) {
        if token.renamed_to.take_if(|category| is_direct(&category.text)).is_none() {
            token.name.text = namer.fresh(&token.name.text);
            if token.renamed_to.is_none() && token.error.is_none() {
                skip.push(token.name.clone());
            }
        }
        grammar.tokens.push(token);
    }
}
