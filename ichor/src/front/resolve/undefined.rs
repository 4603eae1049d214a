//! Reports each name that a grammar uses and does not define.

use super::symbols::{Sort, Symbols, skipped};
use crate::front::aether::lexer::is_token_name;
use crate::front::suggest::closest;
use ichor_ir::{
    Code, Diagnostic, Expr, ExprKind, Grammar, Lexing, ModeMove, Name, SharedSort, Span, TokenBody,
};

/// Each suggestion looks at every name, so only this many are made.
const MOST_SUGGESTIONS: usize = 50;

impl<'g> Symbols<'g> {
    pub(super) fn check_uses(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        let mut undefined = 0;
        for (sort, name, span) in uses(self.grammar) {
            let is_defined = match sort {
                Sort::Rule => self.rules.contains_key(name),
                Sort::Mode => self.modes.contains_key(name),
                Sort::Token => {
                    self.tokens.get_mut(name).map(|token| token.span.get_or_insert(span)).is_some()
                }
            };
            if !is_defined {
                undefined += 1;
                let meant = (undefined <= MOST_SUGGESTIONS).then(|| self.suggestion(sort, name));
                let message = format!("the {} `{name}` is not defined", sort.name());
                let problem = |help| Diagnostic::error(Code::Undefined, span, message, help);
                let is_aether = self.grammar.style == ichor_ir::Style::Aether;
                diagnostics.push(match (in_aether(name).filter(|_| is_aether), meant.flatten()) {
                    (Some(help), _) => problem(help.to_owned()),
                    (_, Some(meant)) => {
                        problem(format!("did you mean `{meant}`?")).fix(span, meant)
                    }
                    _ => problem(self.how_to_define(sort, name)),
                });
            }
        }
    }

    fn suggestion(&self, sort: Sort, name: &str) -> Option<&'g str> {
        let (rules, tokens) = (self.rules.keys().copied(), self.tokens.keys().copied());
        match sort {
            Sort::Mode => closest(name, self.modes.keys().copied()),
            Sort::Rule if name == self.grammar.root.text => closest(name, rules),
            Sort::Rule => closest(name, rules.chain(tokens)),
            Sort::Token => closest(name, tokens.chain(rules)),
        }
    }

    fn how_to_define(&self, sort: Sort, name: &str) -> String {
        match sort {
            _ if self.grammar.style != ichor_ir::Style::Aether => "define it".to_owned(),
            Sort::Mode => format!("define it: `@mode {name} {{ … }}`"),
            Sort::Rule | Sort::Token => format!("define it: `{name} := …`"),
        }
    }
}

/// What Aether has for a name that other tools define.
fn in_aether(name: &str) -> Option<&'static str> {
    Some(match name {
        "EOF" | "EOI" | "eof" | "eoi" => {
            "the end of the input is `@eof`, which is seldom needed: the root must match the \
             whole input anyway"
        }
        "SOI" | "BOF" => "remove it: the root starts where the input does",
        "INDENT" | "DEDENT" => {
            "indentation needs no tokens: a block is `@indent(@samecol(item)+)`, and so is the root"
        }
        "ANY" => "in a token, any character is `.`; for a rule, define `ANY := .`",
        "ASCII_DIGIT" => "write `DIGIT`",
        "ASCII_ALPHA" => "write `ALPHA`",
        "ASCII_ALPHANUMERIC" => "write `ALNUM`",
        "ASCII_HEX_DIGIT" => "write `HEX`",
        _ => return None,
    })
}

/// Every use of a name that needs a definition, in file order.
fn uses(grammar: &Grammar) -> Vec<(Sort, &str, Span)> {
    let mut names = vec![(Sort::Rule, &grammar.root)];
    names.extend(skipped(grammar).iter().map(|name| (Sort::Token, name)));
    if let Lexing::Tokens { start: Some(name), .. } = &grammar.lexing {
        names.push((Sort::Mode, name));
    }
    names.extend(grammar.keywords.iter().map(|table| (Sort::Token, &table.token)));
    for mode in &grammar.modes {
        names.extend(mode.tokens.iter().map(|name| (Sort::Token, name)));
        names.extend(mode.modes.iter().map(|name| (Sort::Mode, name)));
    }
    let mut bodies: Vec<(&Expr, &[Name])> = Vec::new();
    for rule in &grammar.rules {
        bodies.extend(rule.branches().map(|branch| (&branch.body, &rule.parameters[..])));
    }
    for token in &grammar.tokens {
        if let TokenBody::Pattern(body) = &token.body {
            bodies.push((body, &token.parameters));
        }
        for step in &token.moves {
            if let ModeMove::Push(name) = step {
                names.push((Sort::Mode, name));
            }
        }
    }
    let mut uses = Vec::new();
    let exprs = (bodies.into_iter())
        .flat_map(|(body, parameters)| body.descendants().map(move |expr| (expr, parameters)));
    for (expr, parameters) in exprs {
        match &expr.kind {
            ExprKind::Rule(name) | ExprKind::Token(name)
                if parameters.iter().any(|parameter| parameter.text == *name) => {}
            ExprKind::Apply(name, _) if is_token_name(&name.text) => {
                names.push((Sort::Token, name))
            }
            ExprKind::Apply(name, _) => names.push((Sort::Rule, name)),
            ExprKind::Rule(name) => uses.push((Sort::Rule, name.as_str(), expr.span)),
            ExprKind::Token(name) => uses.push((Sort::Token, name.as_str(), expr.span)),
            ExprKind::Native(native) => {
                let rules = native.rules.iter().chain(native.leading.iter().flatten());
                names.extend(rules.map(|name| (Sort::Rule, name)));
            }
            _ => {}
        }
    }
    uses.extend(names.into_iter().map(|(sort, name)| (sort, name.text.as_str(), name.span)));
    uses.shared_sort_by_key(|&(_, _, span)| span);
    uses
}
