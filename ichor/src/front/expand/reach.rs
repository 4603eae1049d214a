//! Drops the imported definitions and the instances that nothing leads to.
//!
//! Left in, their strings and tokens would compete in the lexer.

use super::{reference, rule_bodies, token_body};
use crate::front::aether::Predefined;
use ichor_ir::{CharSet, Expr, ExprKind, FileId, Grammar, Lexing, Literal, ModeMove, Name};
use ichor_toolkit::Graph;
use std::collections::HashSet;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Item {
    /// A rule or a token. Aether's spelling keeps their names apart.
    Definition(String),
    Mode(String),
    /// A string in a rule, which means each token that stands for that string alone.
    String(Vec<CharSet>),
}

fn definition(name: &Name) -> Item {
    Item::Definition(name.text.clone())
}

fn mode(name: Option<&str>) -> Item {
    Item::Mode(name.unwrap_or("main").to_owned())
}

fn string(literal: &Literal) -> Item {
    Item::String(literal.char_sets().collect())
}

/// What `file`, the grammar's own, defines always stays.
pub(crate) fn prune(grammar: &mut Grammar, file: FileId) {
    let is_own = |name: &Name| name.span.file == file && name.span.expansion.is_none();
    let rules = grammar.rules.iter().map(|rule| &rule.name);
    let names: Vec<_> = rules.chain(grammar.tokens.iter().map(|token| &token.name)).collect();
    let modes = grammar.modes.iter().map(|mode| &mode.name);
    let tables = grammar.keywords.iter().map(|table| &table.token);
    if names.iter().copied().chain(modes).chain(tables).all(is_own) {
        return;
    }
    let mut roots: Vec<_> = names.into_iter().filter(|it| is_own(it)).map(definition).collect();
    // What the file adds to with `|=` counts as its own.
    let has_own = |body: &Expr| {
        body.descendants().any(|it| it.span.file == file && it.span.expansion.is_none())
    };
    let rules =
        grammar.rules.iter().filter(|rule| rule_bodies(rule).any(has_own)).map(|rule| &rule.name);
    let tokens = grammar.tokens.iter().filter(|token| token_body(token).is_some_and(has_own));
    roots.extend(rules.chain(tokens.map(|token| &token.name)).map(definition));
    roots.extend([definition(&grammar.root), mode(None)]);
    // A shorthand such as `\d`, and `ALNUM`, use these without naming them.
    roots.extend(Predefined::ALL.map(|token| Item::Definition(token.name().into())));
    if let Lexing::Tokens { skip, start } = &grammar.lexing {
        roots.extend(skip.iter().map(definition));
        roots.push(mode(start.as_ref().map(|start| start.text.as_str())));
    }
    for own in grammar.modes.iter().filter(|it| is_own(&it.name)) {
        roots.extend(own.tokens.iter().map(definition).chain([mode(Some(&own.name.text))]));
    }
    for own in grammar.keywords.iter().filter(|table| is_own(&table.token)) {
        roots.extend(own.entries.iter().map(|it| &it.1).chain([&own.token]).map(definition));
    }
    let reached = uses(grammar).reachable_from(roots);
    let stays = |name: &Name| reached.contains(&definition(name));
    grammar.rules.retain(|rule| stays(&rule.name));
    grammar.tokens.retain(|token| stays(&token.name));
    grammar.keywords.iter_mut().for_each(|table| table.entries.retain(|entry| stays(&entry.1)));
    grammar.keywords.retain(|table| stays(&table.token) && !table.entries.is_empty());
    grammar.modes.retain(|it| reached.contains(&mode(Some(&it.name.text))));
    grammar.modes.iter_mut().for_each(|mode| mode.tokens.retain(stays));
}

/// What each item needs.
fn uses(grammar: &Grammar) -> Graph<Item> {
    let mut uses = Graph::new();
    let mut in_rules = HashSet::new();
    for rule in &grammar.rules {
        for item in named(rule_bodies(rule), &rule.parameters) {
            in_rules.insert(item.clone());
            uses.add_edge(definition(&rule.name), item);
        }
    }
    for token in &grammar.tokens {
        let (own, home) = (definition(&token.name), mode(token.mode.as_deref()));
        let used = named(token_body(token).into_iter(), &token.parameters);
        let used = used.filter(|item| !matches!(item, Item::String(_)));
        let pushed = token.moves.iter().filter_map(|step| match step {
            ModeMove::Push(name) => Some(mode(Some(&name.text))),
            ModeMove::Pop => None,
        });
        uses.extend(used.chain(pushed).chain([home.clone()]).map(|item| (own.clone(), item)));
        if let Some(literal) = token_body(token).and_then(sole_string) {
            uses.add_edge(string(literal), own.clone());
        }
        for pick in token.refine.iter().flat_map(|refine| &refine.kinds).map(definition) {
            uses.extend([(pick.clone(), own.clone()), (own.clone(), pick)]);
        }
        // No rule can name an error token, so it goes with its mode.
        if token.error.is_some() {
            uses.add_edge(home, own);
        }
    }
    for table in &grammar.keywords {
        for (key, made) in &table.entries {
            uses.extend([
                (string(key), definition(made)),
                (definition(made), definition(&table.token)),
            ]);
            // A key that no rule takes is there only to reserve its word.
            if !in_rules.contains(&definition(made)) && !in_rules.contains(&string(key)) {
                uses.add_edge(definition(&table.token), definition(made));
            }
        }
    }
    let errors = grammar.tokens.iter().filter(|token| token.error.is_some());
    let errors: HashSet<_> = errors.map(|token| &token.name.text).collect();
    for head in &grammar.modes {
        let modes = head.modes.iter().map(|listed| mode(Some(&listed.text)));
        let tokens = head.tokens.iter().filter(|it| errors.contains(&it.text)).map(definition);
        uses.extend(modes.chain(tokens).map(|item| (mode(Some(&head.name.text)), item)));
    }
    uses
}

/// The definitions and strings that `bodies` use.
fn named<'e>(
    bodies: impl Iterator<Item = &'e Expr>,
    parameters: &'e [Name],
) -> impl Iterator<Item = Item> {
    let parameters: HashSet<_> = parameters.iter().map(|it| it.text.as_str()).collect();
    bodies.flat_map(Expr::descendants).flat_map(move |expr| match (&expr.kind, reference(expr)) {
        (_, Some((name, _))) if !parameters.contains(name) => vec![Item::Definition(name.into())],
        (ExprKind::Literal(literal), _) => vec![string(literal)],
        (ExprKind::Native(native), _) => native.rules.iter().map(definition).collect(),
        _ => Vec::new(),
    })
}

fn sole_string(body: &Expr) -> Option<&Literal> {
    match &body.kind {
        ExprKind::Group(inner) => sole_string(inner),
        ExprKind::Literal(literal) => Some(literal),
        _ => None,
    }
}
