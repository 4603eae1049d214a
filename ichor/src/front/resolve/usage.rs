//! Warns of rules and tokens that nothing uses.

use super::symbols::Symbols;
use ichor_ir::{CharSet, Code, Diagnostic, Expr, ExprKind};
use ichor_toolkit::Graph;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Item<'g> {
    Rule(&'g str),
    Token(&'g str),
    /// A string in a rule, which uses each token that has it for a body.
    String(Vec<CharSet>),
}

pub(super) fn check(symbols: &Symbols, diagnostics: &mut Vec<Diagnostic>) {
    let grammar = symbols.grammar;
    let has_lexer = grammar.lexing != ichor_ir::Lexing::Scannerless;
    let mut uses = Graph::new();
    let mut roots = vec![Item::Rule(&grammar.root.text)];
    for rule in &grammar.rules {
        for expr in rule.branches().flat_map(|branch| branch.body.descendants()) {
            let mut used = named(expr);
            if let (true, ExprKind::Literal(string)) = (has_lexer, &expr.kind) {
                used.push(Item::String(string.char_sets().collect()));
            }
            uses.extend(used.into_iter().map(|item| (Item::Rule(&rule.name.text), item)));
        }
    }
    for (&name, token) in &symbols.tokens {
        let used = token.body().into_iter().flat_map(Expr::descendants).flat_map(named);
        uses.extend(used.map(|item| (Item::Token(name), item)));
        if let Some(string) = token.string() {
            uses.add_edge(Item::String(string.char_sets().collect()), Item::Token(name));
        }
        // A redefinition is used by its shorthands, which the reader has written out.
        let is_shorthand = crate::front::aether::Predefined::from_name(name).is_some()
            && token.body().is_some_and(|body| matches!(body.kind, ExprKind::Class(_)));
        if token.always_competes() || token.is_picked || is_shorthand {
            roots.push(Item::Token(name));
        }
    }
    let listed = grammar.modes.iter().flat_map(|mode| &mode.tokens);
    roots.extend(listed.map(|name| Item::Token(&name.text)));

    let reached = uses.reachable_from(roots);
    let rules = grammar.rules.iter().map(|rule| (Item::Rule(&rule.name.text), "rule", &rule.name));
    let tokens = grammar.tokens.iter().map(|it| (Item::Token(&it.name.text), "token", &it.name));
    let own = rules.chain(tokens).filter(|(.., name)| name.span.file.is_main());
    for (_, sort, name) in own.filter(|(item, ..)| !reached.contains(item)) {
        let message = format!("the {sort} `{}` is never used", name.text);
        let skip = if has_lexer && sort == "token" { "list it in `@skip`, " } else { "" };
        let root = &grammar.root.text;
        let help = format!("use it in a rule that `{root}` reaches, {skip}or remove it");
        diagnostics.push(Diagnostic::warning(Code::Unused, name.span, message, help));
    }
}

fn named(expr: &Expr) -> Vec<Item<'_>> {
    match &expr.kind {
        ExprKind::Rule(name) => vec![Item::Rule(name)],
        ExprKind::Token(name) => vec![Item::Token(name)],
        ExprKind::Apply(name, _) => vec![Item::Rule(&name.text), Item::Token(&name.text)],
        ExprKind::Native(native) => native.rules.iter().map(|it| Item::Rule(&it.text)).collect(),
        _ => Vec::new(),
    }
}
