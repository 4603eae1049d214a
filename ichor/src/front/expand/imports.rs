//! Joins a grammar's files into one grammar, and applies `@override` and `|=`.

use crate::front::aether::Predefined;
use crate::front::suggest::closest;
use ichor_ir::{Code, Diagnostic, ExprKind, Grammar, Merge, Name, Rule, Span, Token, TokenBody};
use std::collections::HashMap;

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// `main` with the definitions of `imported`, which are in the order in which their tokens win ties.
pub(crate) fn join(
    mut main: Grammar,
    imported: Vec<Grammar>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Grammar {
    let mut rules = vec![std::mem::take(&mut main.rules)];
    let mut tokens = vec![std::mem::take(&mut main.tokens)];
    for file in imported {
        rules.push(file.rules);
        tokens.push(file.tokens);
        main.keywords.extend(file.keywords);
        main.modes.extend(file.modes);
    }
    let (rules, tokens) = (merge(rules, diagnostics), merge(tokens, diagnostics));
    Grammar { imports: Vec::new(), rules, tokens, ..main }
}

/// A rule or a token.
trait Definition: Sized {
    const SORT: &str;

    fn name(&self) -> &Name;
    fn parameters(&self) -> &[Name];
    fn merge(&mut self) -> &mut Merge;
    /// Takes over from `old` what an override has not said.
    fn succeed(&mut self, old: Self);
    /// Puts the alternatives of `more` in front of those of `level`, or of the first.
    fn extend(&mut self, more: Self, level: Option<Name>) -> Result<()>;
}

/// One list of the definitions of all files. What replaces or extends another takes its place.
fn merge<D: Definition>(files: Vec<Vec<D>>, diagnostics: &mut Vec<Diagnostic>) -> Vec<D> {
    let (mut all, mut changes): (Vec<D>, Vec<Vec<D>>) = (Vec::new(), Vec::new());
    let mut places: HashMap<String, usize> = HashMap::new();
    for mut file in files {
        for definition in file.extract_if(.., |it| *it.merge() == Merge::Define) {
            let place = *places.entry(definition.name().text.clone()).or_insert(all.len());
            match all.get(place).map(D::name) {
                Some(first) if first.span.file != definition.name().span.file => {
                    diagnostics.push(defined_twice::<D>(first, definition.name()));
                }
                // Two definitions in one file are for `resolve` to report.
                _ => all.push(definition),
            }
        }
        changes.push(file);
    }
    // An importer has the last word.
    let mut overridden: HashMap<String, Span> = HashMap::new();
    for mut change in changes.into_iter().rev().flatten() {
        let (how, name) = (std::mem::take(change.merge()), change.name().clone());
        let earlier =
            (how == Merge::Override).then(|| overridden.insert(name.text.clone(), name.span));
        let outcome = match (how, places.get(&name.text).map(|&place| &mut all[place])) {
            _ if earlier.flatten().is_some_and(|earlier| earlier.file == name.span.file) => {
                let message = format!("`{}` is overridden twice in this file", name.text);
                Err(Diagnostic::error(Code::Redefined, name.span, message, "keep one").into())
            }
            (Merge::Extend(level), Some(old)) => {
                same_parameters(old, &change).and_then(|()| old.extend(change, level))
            }
            (_, Some(old)) => {
                let replaced = std::mem::replace(old, change);
                old.succeed(replaced);
                Ok(())
            }
            (how, None) => {
                let is_built_in = Predefined::from_name(&name.text).is_some();
                let problem = (how != Merge::Override || !is_built_in)
                    .then(|| nothing_to_change(&name, &how, &all, diagnostics.len()));
                places.insert(name.text, all.len());
                all.push(change);
                problem.map_or(Ok(()), Err)
            }
        };
        diagnostics.extend(outcome.err().map(|problem| *problem));
    }
    all
}

fn defined_twice<D: Definition>(name: &Name, imported: &Name) -> Diagnostic {
    let text = &name.text;
    let message = format!("the {} `{text}` is also defined in an imported file", D::SORT);
    let help = format!(
        "write `@override {text} := …` to replace that one, `{text} |= …` to add to it, or rename this"
    );
    let insertion = Span { end: name.span.start, ..name.span };
    Diagnostic::error(Code::Redefined, name.span, message, help)
        .related(imported.span, "the other definition is here")
        .fix(insertion, "@override ")
}

fn nothing_to_change<D: Definition>(
    name: &Name,
    how: &Merge,
    all: &[D],
    reported: usize,
) -> Box<Diagnostic> {
    /// Each suggestion looks at every name.
    const MOST_SUGGESTIONS: usize = 50;
    let verb = if *how == Merge::Override { "override" } else { "add to" };
    let message = format!("there is no {} `{}` to {verb}", D::SORT, name.text);
    let problem = |help: String| Diagnostic::error(Code::Undefined, name.span, message, help);
    let known =
        all.iter().map(|it| it.name().text.as_str()).filter(|_| reported < MOST_SUGGESTIONS);
    Box::new(match closest(&name.text, known) {
        Some(meant) => problem(format!("did you mean `{meant}`?")).fix(name.span, meant),
        None => problem(format!("import the file that defines it, or write `{} := …`", name.text)),
    })
}

fn same_parameters<D: Definition>(old: &D, more: &D) -> Result<()> {
    let [wanted, given] =
        [old, more].map(|it| it.parameters().iter().map(|it| &*it.text).collect::<Vec<_>>());
    if wanted == given {
        return Ok(());
    }
    let Name { text, span } = more.name();
    let message = format!("this must have the parameters that the definition of `{text}` has");
    let help = match wanted.is_empty() {
        true => format!("write just `{text}` here"),
        false => format!("write `{text}<{}>` here", wanted.join(", ")),
    };
    let problem = Diagnostic::error(Code::Arguments, *span, message, help);
    Err(problem.related(old.name().span, "it is defined here").into())
}

fn only_alternatives(name: &Name, what: &str) -> Result<()> {
    let message = format!("`|=` adds only alternatives, and no {what}");
    let help = format!("to change more, replace it all: `@override {} := …`", name.text);
    Err(Diagnostic::error(Code::Misplaced, name.span, message, help).into())
}

/// The methods of [`Definition`] that give a field which rules and tokens both have.
macro_rules! common_fields {
    () => {
        fn name(&self) -> &Name {
            &self.name
        }

        fn parameters(&self) -> &[Name] {
            &self.parameters
        }

        fn merge(&mut self) -> &mut Merge {
            &mut self.merge
        }
    };
}

impl Definition for Rule {
    const SORT: &str = "rule";

    common_fields!();

    fn succeed(&mut self, old: Self) {
        if self.docs.is_empty() {
            self.docs = old.docs;
        }
    }

    fn extend(&mut self, mut more: Self, level: Option<Name>) -> Result<()> {
        if more.has_levels() {
            return only_alternatives(&more.name, "levels or marks");
        }
        let names = self.levels.iter().map(|it| it.name.as_ref().map(|name| name.text.as_str()));
        let index = match level {
            None => 0,
            Some(Name { text, span }) => {
                names.clone().position(|name| name == Some(&text)).ok_or_else(|| {
                    let message = format!("`{}` has no level `{text}`", self.name.text);
                    let help = match closest(&text, names.flatten()) {
                        Some(meant) => format!("did you mean `{meant}`?"),
                        None => format!("open one of its levels with `@level({text})`"),
                    };
                    Diagnostic::error(Code::Undefined, span, message, help)
                        .related(self.name.span, "the rule is defined here")
                })?
            }
        };
        self.levels[index].branches.splice(..0, more.levels.remove(0).branches);
        Ok(())
    }
}

impl Definition for Token {
    const SORT: &str = "token";

    common_fields!();

    fn succeed(&mut self, old: Self) {
        if self.docs.is_empty() {
            self.docs = old.docs;
        }
        self.mode = self.mode.take().or(old.mode);
    }

    fn extend(&mut self, more: Self, level: Option<Name>) -> Result<()> {
        if let Some(level) = level {
            let help = format!("write `{} |= …`", more.name.text);
            return Err(Diagnostic::error(
                Code::Misplaced,
                level.span,
                "a token has no levels",
                help,
            )
            .into());
        } else if more.acts() {
            return only_alternatives(&more.name, "`@push` or its kin");
        }
        if let (TokenBody::Pattern(body), TokenBody::Pattern(added)) = (&mut self.body, more.body) {
            match &mut body.kind {
                ExprKind::Choice(alternatives) => alternatives.insert(0, added),
                _ => body.kind = ExprKind::Choice(vec![added, body.clone()]),
            }
        }
        Ok(())
    }
}
