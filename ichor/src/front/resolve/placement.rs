//! Finds constructs that stand where they have no meaning.

use super::symbols::{Symbols, TokenSymbol};
use crate::front::model::preorder;
use ichor_ir::{
    Code, Diagnostic, Expr, ExprKind, Lexing, Literal, Name, Native, Rule, Span, Style, Token,
    TokenBody,
};
use std::collections::{BTreeMap, HashMap, HashSet};

pub(super) fn check(symbols: &Symbols, diagnostics: &mut Vec<Diagnostic>) {
    let grammar = symbols.grammar;
    let scannerless = grammar.lexing == Lexing::Scannerless;
    let mut checker = Checker { symbols, scannerless, diagnostics };
    grammar.rules.iter().for_each(|rule| checker.rule(rule));
    grammar.tokens.iter().for_each(|token| checker.token(token));
    for table in &grammar.keywords {
        checker.keywords(&table.token);
    }
    symbols.tokens.values().for_each(|token| checker.keys(token));
    for mode in &grammar.modes {
        checker.needs_lexer(mode.name.span, "a mode");
    }
    explain_habits(diagnostics);
}

/// Where a habit from another notation causes an error, neither a token nor a definition is the remedy.
fn explain_habits(diagnostics: &mut Vec<Diagnostic>) {
    let habits = diagnostics.extract_if(.., |it| it.code == Code::OtherNotation);
    let mut habits: BTreeMap<_, _> = habits.map(|it| (it.span, it)).collect();
    let may_be_habit = |code| matches!(code, Code::NeedsToken | Code::Undefined);
    for problem in diagnostics.iter_mut().filter(|it| may_be_habit(it.code)) {
        if let Some(Diagnostic { message, help, fix, .. }) = habits.remove(&problem.span) {
            (problem.message, problem.help, problem.fix) = (message, help, fix);
        }
    }
    diagnostics.extend(habits.into_values());
}

struct Checker<'c, 'g> {
    symbols: &'c Symbols<'g>,
    scannerless: bool,
    diagnostics: &'c mut Vec<Diagnostic>,
}

impl<'c, 'g> Checker<'c, 'g> {
    fn report(&mut self, code: Code, span: Span, message: impl Into<String>, help: &str) {
        self.diagnostics.push(Diagnostic::error(code, span, message, help));
    }

    fn misplaced(&mut self, span: Span, message: impl Into<String>, help: &str) {
        self.report(Code::Misplaced, span, message, help);
    }

    fn needs_lexer(&mut self, span: Span, what: &str) {
        if self.scannerless {
            let message = format!("{what} needs a lexer, and this grammar is `@scannerless`");
            self.report(Code::NeedsLexer, span, message, "remove it, or remove `@scannerless`");
        }
    }

    fn token_named(&self, name: &str) -> Option<&'c TokenSymbol<'g>> {
        self.symbols.tokens.get(name)
    }

    fn rule(&mut self, rule: &Rule) {
        if self.symbols.grammar.style == Style::Aether {
            self.node_names(rule);
        }
        for branch in rule.branches() {
            let outside_regexes = preorder(&branch.body, |expr| match expr.kind {
                ExprKind::Regex(_) => &[],
                _ => expr.children(),
            });
            outside_regexes.for_each(|expr| self.in_rule(expr));
        }
    }

    fn node_names(&mut self, rule: &Rule) {
        const UNHIDE: &str = "remove the `_` from the rule's name";
        let (name, root) = (&rule.name.text, &self.symbols.grammar.root);
        if rule.hidden && *name == root.text {
            let message = format!("the root `{name}` is hidden, so it would make no node");
            self.report(Code::HiddenRule, root.span, message, UNHIDE);
        }
        if rule.hidden && rule.has_levels() {
            let message = format!("`{name}` is hidden, so it cannot have precedence levels");
            self.report(Code::HiddenRule, rule.name.span, message, UNHIDE);
        }
        for span in rule.branches().filter_map(|it| it.transparent).filter(|_| rule.hidden) {
            let message = format!("`{name}` is hidden, so it makes no node in any case");
            self.report(Code::HiddenRule, span, message, "remove the `-> _`");
        }
        let mut levels = HashMap::new();
        for Name { text, span } in rule.levels.iter().filter_map(|level| level.name.as_ref()) {
            if let Some(first) = levels.insert(text, *span) {
                let message = format!("`{name}` has two levels called `{text}`");
                let problem = Diagnostic::error(Code::Redefined, *span, message, "rename one");
                self.diagnostics.push(problem.related(first, "the first is here"));
            }
        }
        for node in rule.branches().filter_map(|branch| branch.name.as_ref()) {
            if rule.hidden {
                let message = format!("`{name}` is hidden, so it makes no node to name");
                self.report(Code::HiddenRule, node.span, message, UNHIDE);
            } else if let Some(&other) = self.symbols.rules.get(node.text.as_str()) {
                let message = format!("`{}` names both a rule and an alternative", node.text);
                let help = "give the alternative another name";
                let problem = Diagnostic::error(Code::Redefined, node.span, message, help);
                self.diagnostics.push(problem.related(other, "the rule is defined here"));
            }
        }
    }

    fn in_rule(&mut self, expr: &Expr) {
        const MAKE_TOKEN: &str = "make it a token, `NAME := …`, and use that name here";
        let span = expr.span;
        match &expr.kind {
            ExprKind::Class(_) | ExprKind::Regex(_) | ExprKind::Any if !self.scannerless => {
                let message = "this matches characters, but a rule matches tokens";
                self.report(Code::NeedsToken, span, message, MAKE_TOKEN);
            }
            ExprKind::Bof if !self.scannerless => {
                self.report(Code::NeedsToken, span, "`@bof` stands in a rule", MAKE_TOKEN);
            }
            ExprKind::Adjacent(_) => self.needs_lexer(span, "`~`"),
            ExprKind::SoftKeyword(_) => self.needs_lexer(span, "a soft keyword"),
            ExprKind::Native(native) => self.hint(native),
            ExprKind::AtLevel(rule, level) => self.level(rule, level),
            ExprKind::Capture(label, body) if label.text == "_" => {
                let makes_node = |it: &&Expr| {
                    matches!(
                        it.kind,
                        ExprKind::Rule(_) | ExprKind::Capture(..) | ExprKind::Native(_)
                    )
                };
                if let Some(inner) = body.descendants().find(makes_node) {
                    let help =
                        "put `_:` only on tokens; a rule makes no node if its name begins with `_`";
                    self.misplaced(inner.span, "`_:` leaves only tokens out of the tree", help);
                }
            }
            ExprKind::Token(name) => match self.token_named(name) {
                Some(token) if token.is_error() => {
                    let message = format!("`{name}` is an `@error` token, so no rule can match it");
                    self.misplaced(
                        span,
                        message,
                        "remove it from the rule, or remove its `@error`",
                    );
                }
                Some(token) if !token.has_body() => {
                    self.needs_lexer(span, &format!("`{name}`, which has no body,"));
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn level(&mut self, used: &Expr, level: &Name) {
        let ExprKind::Rule(name) = &used.kind else {
            return self.misplaced(used.span, "only a rule has levels", "remove the `^`");
        };
        let Some(index) = self.symbols.rules.get_index_of(name.as_str()) else { return };
        let rule = &self.symbols.grammar.rules[index];
        let names: Vec<_> =
            rule.levels.iter().filter_map(|it| Some(&*it.name.as_ref()?.text)).collect();
        if !names.contains(&&*level.text) {
            let name = rule.node_name.as_ref().unwrap_or(name);
            let help = match &names[..] {
                [] => format!("open a level of `{name}` with `@level({})`", level.text),
                _ => format!("its named levels are `{}`", names.join("`, `")),
            };
            let message = format!("`{name}` has no level `{}`", level.text);
            self.report(Code::Undefined, level.span, message, &help);
        }
    }

    fn hint(&mut self, native: &Native) {
        let listed: HashSet<_> = native.rules.iter().map(|rule| &rule.text).collect();
        for Name { text, span } in native.leading.iter().flatten() {
            if !listed.contains(text) && self.symbols.rules.contains_key(text.as_str()) {
                let message = format!("the callback cannot call `{text}`, which it does not list");
                self.misplaced(*span, message, "add the rule to those of `@native(…)`");
            }
        }
    }

    fn token(&mut self, token: &Token) {
        let span = token.name.span;
        for (has, what) in [
            (!token.moves.is_empty(), "a change of mode"),
            (token.contextual, "`@contextual`"),
            (token.refine.is_some(), "`@refine`"),
            (token.error.is_some(), "`@error`"),
        ] {
            if has {
                self.needs_lexer(span, what);
            }
        }
        if token.error.is_some()
            && self.token_named(&token.name.text).is_some_and(|it| it.is_trivia)
        {
            let message = format!("`{}` is both trivia and an error", token.name.text);
            self.misplaced(span, message, "remove it from `@skip`, or remove its `@error`");
        }
        if token.contextual {
            self.contextual(token);
        }
        match &token.body {
            TokenBody::Pattern(Expr { kind: ExprKind::Native(native), .. }) => self.hint(native),
            TokenBody::Pattern(body) => {
                body.descendants().for_each(|expr| self.in_token(expr));
                super::remembered::check_token(token, body, self.symbols, self.diagnostics);
            }
            TokenBody::External | TokenBody::Spelled(_) => {}
        }
    }

    fn in_token(&mut self, expr: &Expr) {
        const IN_RULE: &str = "use it in a rule, whose name is in lower case";
        let (message, help) = match &expr.kind {
            ExprKind::Rule(name) if self.symbols.rules.contains_key(name.as_str()) => (
                format!("a token cannot use the rule `{name}`"),
                "make both rules, or both tokens: a token's name is in upper case",
            ),
            ExprKind::Token(name) if self.token_named(name).is_some_and(|it| !it.has_body()) => (
                format!("`{name}` is only made by renaming, so another token cannot use it"),
                "write its text here, or give it a definition",
            ),
            ExprKind::Token(name) if self.token_named(name).is_some_and(|it| it.is_native()) => (
                format!("`{name}` is matched by a callback, so another token cannot use it"),
                IN_RULE,
            ),
            ExprKind::Adjacent(_) => (
                "`~` stands in a token, which has no trivia inside".into(),
                "to negate, write `[^…]` or `(!x .)`; for a sequence, remove the `~`",
            ),
            ExprKind::Layout(..) => ("a layout test stands in a token".into(), IN_RULE),
            ExprKind::SoftKeyword(_) => {
                ("a soft keyword stands in a token".into(), "a string has double quotes")
            }
            ExprKind::Native(_) => (
                "`@native` is only part of this token".into(),
                "make it the whole body, and match the rest in the callback",
            ),
            _ => return,
        };
        self.misplaced(expr.span, message, help);
    }

    fn contextual(&mut self, token: &Token) {
        let (name, grammar) = (&token.name.text, self.symbols.grammar);
        let Some(symbol) = self.token_named(name) else { return };
        let mut listed = grammar.modes.iter().flat_map(|mode| &mode.tokens);
        for (clashes, what) in [
            (symbol.is_trivia, "be skipped"),
            (token.error.is_some(), "have `@error`"),
            (token.refine.is_some(), "have `@refine`"),
            (symbol.is_native(), "be `@native`"),
            (!symbol.keywords.is_empty(), "have `@keywords`"),
            (symbol.is_picked || !symbol.made_from.is_empty(), "be made from another token"),
            (listed.any(|it| it.text == *name), "be listed in a mode"),
        ] {
            if clashes {
                let message = format!("the lexer never makes `{name}`, so it cannot {what}");
                self.misplaced(token.name.span, message, "remove that, or remove `@contextual`");
            }
        }
    }

    fn keywords(&mut self, name: &Name) {
        self.needs_lexer(name.span, "`@keywords`");
        let Some(token) = self.token_named(&name.text) else { return };
        if !token.has_body() {
            let message = format!("`{}` has no definition for `@keywords` to rename", name.text);
            self.report(
                Code::Undefined,
                name.span,
                message,
                "name the token that matches the words",
            );
        } else if token.definition.is_some_and(|token| token.refine.is_some()) {
            let message = format!("`{}` has both `@keywords` and `@refine`", name.text);
            self.misplaced(name.span, message, "let the callback pick the keywords too");
        }
    }

    fn keys(&mut self, token: &TokenSymbol) {
        let mut seen: HashMap<&Literal, &Name> = HashMap::new();
        for (key, name) in &token.keywords {
            if let Some(first) = seen.insert(key, name).filter(|first| first.text != name.text) {
                let message = format!("the key {} makes two tokens", super::spelling::string(key));
                let problem =
                    Diagnostic::error(Code::Redefined, name.span, message, "keep one entry");
                self.diagnostics.push(problem.related(first.span, "it already makes this one"));
            }
        }
    }
}
