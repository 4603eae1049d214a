//! Checks that parameters are declared soundly, and that each use gives an argument for each.

use super::{reference, rule_bodies, token_body};
use ichor_ir::{Code, Diagnostic, Expr, ExprKind, Grammar, Lexing, Name, Span, Token};
use std::collections::{HashMap, HashSet};

const MOST_PARAMETERS: usize = 64;

pub(super) fn check(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) {
    let rules = grammar.rules.iter().map(|rule| (&rule.name, &rule.parameters[..], false));
    let tokens = grammar.tokens.iter().map(|token| (&token.name, &token.parameters[..], true));
    let heads = rules.chain(tokens).rev().map(|(name, parameters, is_token)| {
        (name.text.as_str(), Head { name, parameters, is_token })
    });
    let mut checker = Checker { heads: heads.collect(), diagnostics };
    for rule in &grammar.rules {
        checker.definition(&rule.parameters, rule_bodies(rule), false);
        rule.branches().flat_map(|branch| &branch.name).for_each(|name| checker.alternative(name));
    }
    for token in &grammar.tokens {
        checker.definition(&token.parameters, token_body(token).into_iter(), true);
        checker.fragment(token);
    }
    names_outside_bodies(grammar).for_each(|name| checker.bare(name));
}

/// What stands before the `:=` of a definition.
#[derive(Clone, Copy)]
struct Head<'g> {
    name: &'g Name,
    parameters: &'g [Name],
    is_token: bool,
}

impl Head<'_> {
    fn form(&self) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(|it| it.text.as_str()).collect();
        format!("{}<{}>", self.name.text, parameters.join(", "))
    }
}

struct Checker<'g, 'd> {
    heads: HashMap<&'g str, Head<'g>>,
    diagnostics: &'d mut Vec<Diagnostic>,
}

impl<'g> Checker<'g, '_> {
    fn refuse(&mut self, span: Span, message: String, help: String, head: Option<Head>) {
        let mut problem = Diagnostic::error(Code::Arguments, span, message, help);
        problem.related.extend(head.map(|head| (head.name.span, "it is defined here".into())));
        self.diagnostics.push(problem);
    }

    fn definition(
        &mut self,
        parameters: &[Name],
        bodies: impl Iterator<Item = &'g Expr>,
        in_token: bool,
    ) {
        if let Some(excess) = parameters.get(MOST_PARAMETERS) {
            let message = format!("a definition may have at most {MOST_PARAMETERS} parameters");
            self.diagnostics.push(Diagnostic::error(Code::Limit, excess.span, message, "split it"));
        }
        let mut declared = HashSet::new();
        for Name { text, span } in parameters.iter().filter(|it| !declared.insert(&*it.text)) {
            let message = format!("two parameters are named `{text}`");
            let problem = Diagnostic::error(Code::Redefined, *span, message, "rename one of them");
            self.diagnostics.push(problem);
        }
        let mut used = HashSet::new();
        for expr in bodies.flat_map(Expr::descendants) {
            if let ExprKind::Native(native) = &expr.kind {
                let rules = native.rules.iter().chain(native.leading.iter().flatten());
                rules.for_each(|name| self.bare(name));
            }
            let Some((name, arguments)) = reference(expr) else { continue };
            if !declared.contains(name) {
                self.call(name, arguments.len(), expr.span, in_token);
                continue;
            }
            used.insert(name);
            if !arguments.is_empty() {
                let message = format!("`{name}` is a parameter, so it takes no arguments");
                let help = "give the arguments where the rule is passed in".into();
                self.refuse(expr.span, message, help, None);
            }
        }
        let is_unused = |it: &&Name| !used.contains(&*it.text) && it.span.file.is_main();
        for Name { text, span } in parameters.iter().filter(is_unused) {
            let message = format!("the parameter `{text}` is never used");
            let help = "use it in the body, or remove it";
            self.diagnostics.push(Diagnostic::warning(Code::Unused, *span, message, help));
        }
    }

    /// A use with `given` arguments. That a name has no definition is for `resolve` to say.
    fn call(&mut self, name: &str, given: usize, span: Span, in_token: bool) {
        let head = self.heads.get(name).copied();
        let wanted = head.map_or(0, |head| head.parameters.len());
        let is_known =
            head.is_some() || crate::front::aether::Predefined::from_name(name).is_some();
        let (message, help) = match head {
            _ if !is_known => return,
            _ if wanted == 0 && given > 0 => (
                format!("`{name}` has no parameters"),
                format!("remove the arguments, or define it as `{name}<…> := …`"),
            ),
            Some(head) if wanted != given => {
                let plural = if wanted == 1 { "" } else { "s" };
                let message = format!("`{name}` takes {wanted} argument{plural}, and has {given}");
                (message, format!("the form is `{}`", head.form()))
            }
            Some(head) if given > 0 && head.is_token && !in_token => (
                format!("`{name}` has parameters, so only another token can use it"),
                format!("define a token, `NAME := {name}<…>`, and use that name here"),
            ),
            _ => return,
        };
        self.refuse(span, message, help, head);
    }

    /// A name in a place that has no room for arguments.
    fn bare(&mut self, name: &Name) {
        let Some(&head) = self.heads.get(&*name.text) else { return };
        if !head.parameters.is_empty() {
            let message = format!("`{}` has parameters, and cannot get arguments here", name.text);
            let other = if head.is_token { "NAME" } else { "name" };
            let help = format!("define `{other} := {}<…>`, and use that name here", name.text);
            self.refuse(name.span, message, help, Some(head).filter(|it| it.name != name));
        }
    }

    /// The name after a `->`. `resolve` compares it only with the rules that have no parameters.
    fn alternative(&mut self, name: &Name) {
        if let Some(head) = self.heads.get(&*name.text).filter(|head| !head.parameters.is_empty()) {
            let message = format!("`{}` names both a rule and an alternative", name.text);
            let help = "give the alternative another name";
            let problem = Diagnostic::error(Code::Redefined, name.span, message, help);
            self.diagnostics.push(problem.related(head.name.span, "the rule is defined here"));
        }
    }

    fn fragment(&mut self, token: &Token) {
        if token.acts() && !token.parameters.is_empty() {
            let name = &token.name.text;
            let message = format!("`{name}` has parameters, so it is only a part of other tokens");
            let help = format!("move what follows its body to a token, `NAME := {name}<…> @…`");
            self.refuse(token.name.span, message, help, None);
        }
    }
}

fn names_outside_bodies(grammar: &Grammar) -> impl Iterator<Item = &Name> {
    let skipped = match &grammar.lexing {
        Lexing::Tokens { skip, .. } => &skip[..],
        Lexing::Scannerless => &[],
    };
    let keywords = (grammar.keywords.iter())
        .flat_map(|table| table.entries.iter().map(|entry| &entry.1).chain([&table.token]));
    let refined = grammar.tokens.iter().flat_map(|token| &token.refine).flat_map(|it| &it.kinds);
    let listed = grammar.modes.iter().flat_map(|mode| &mode.tokens);
    [&grammar.root].into_iter().chain(skipped).chain(keywords).chain(refined).chain(listed)
}
