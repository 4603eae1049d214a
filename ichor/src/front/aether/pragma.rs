//! The pragmas at the head of a file.

use super::cursor::Parser;
use super::lexer::Symbol;
use super::{File, Result, fail, syntax_error};
use crate::front::suggest::closest;
use ichor_ir::{Code, Diagnostic, Engine, Grammar, Import, Lexing, Name, Span};
use indexmap::IndexMap;

pub(crate) const PRAGMAS: [&str; 11] = [
    "@grammar",
    "@root",
    "@engine",
    "@skip",
    "@noskip",
    "@case_insensitive",
    "@start",
    "@scannerless",
    "@style",
    "@import",
    "@bytes",
];

/// Every other word that starts with `@`.
pub(crate) const DIRECTIVES: [&str; 18] = [
    "@keywords",
    "@mode",
    "@push",
    "@pop",
    "@refine",
    "@error",
    "@left",
    "@right",
    "@nonassoc",
    "@indent",
    "@samecol",
    "@bof",
    "@eof",
    "@native",
    "@hint",
    "@override",
    "@level",
    "@contextual",
];

/// What the pragmas have said of the lexer, and where each stands.
#[derive(Clone, Default)]
pub(crate) struct Pragmas {
    seen: IndexMap<String, Span>,
    skip: Option<Vec<Name>>,
    start: Option<Name>,
}

impl Parser<'_> {
    pub(super) fn pragma(&mut self, pragmas: &mut Pragmas, grammar: &mut Grammar) -> Result<()> {
        let (text, span) = (self.peek_text(), self.bump().span);
        if text == "@import" {
            let span = self.peek().span;
            let path = self.plain_string(r#"@import "base.aether""#)?;
            grammar.imports.push(Import { path, span });
            return Ok(());
        }
        if let Some(first) = pragmas.seen.insert(text.to_owned(), span) {
            let message = format!("`{text}` is given twice");
            let problem = Diagnostic::error(Code::Redefined, span, message, "keep one of them");
            return Err(problem.related(first, "first given here").into());
        }
        match text {
            "@grammar" => grammar.name = self.plain_string(r#"@grammar "name""#)?,
            "@root" => grammar.root = self.name(Symbol::RuleName, "@root rule")?,
            "@engine" => {
                let name = self.name(Symbol::RuleName, "@engine peg")?;
                let Some(engine) = Engine::from_name(&name.text) else {
                    let message = format!("there is no engine `{}`", name.text);
                    return fail(name.span, message, "write `peg`, `lr` or `glr`");
                };
                grammar.engine = Some(engine);
            }
            "@skip" => {
                const FORM: &str = "@skip TOKEN, …";
                let mut names = vec![self.name(Symbol::TokenName, FORM)?];
                names.extend(self.more_names(Symbol::TokenName, FORM)?);
                pragmas.skip = Some(names);
            }
            "@noskip" => pragmas.skip = Some(Vec::new()),
            "@case_insensitive" => self.ignore_case = true,
            "@start" => pragmas.start = Some(self.name(Symbol::RuleName, "@start mode")?),
            "@bytes" => grammar.bytes = Some(span),
            "@style" => self.expect("aether", "@style aether")?,
            _ => {}
        }
        Ok(())
    }

    /// The error for the next token, if it is a directive that does not exist.
    pub(super) fn unknown_directive(&self) -> Option<Box<Diagnostic>> {
        let (text, span) = (self.peek_text(), self.peek().span);
        let mut known = PRAGMAS.into_iter().chain(DIRECTIVES);
        if !self.at(Symbol::Directive) || known.clone().any(|directive| directive == text) {
            return None;
        }
        let message = format!("there is no `{text}`");
        let elsewhere = match text {
            "@include" | "@use" | "@require" | "@extends" => Some("@import"),
            "@context" | "@external" => Some("@contextual"),
            _ => None,
        };
        Some(Box::new(match elsewhere.or_else(|| closest(text, &mut known)) {
            Some(meant) => {
                syntax_error(span, message, format!("did you mean `{meant}`?")).fix(span, meant)
            }
            None => syntax_error(span, message, format!("the pragmas are {}", PRAGMAS.join(", "))),
        }))
    }
}

impl File {
    /// Takes from `import` each setting that this file has not made.
    pub fn inherit(&mut self, import: &Self) {
        const TRIVIA: [&str; 3] = ["@skip", "@noskip", "@scannerless"];
        let (grammar, theirs) = (&mut self.grammar, &import.grammar);
        for (pragma, &span) in &import.pragmas.seen {
            let is_settled = match pragma.as_str() {
                "@start" => self.pragmas.has("@start") || self.pragmas.has("@scannerless"),
                it if TRIVIA.contains(&it) => TRIVIA.iter().any(|it| self.pragmas.has(it)),
                it => self.pragmas.has(it),
            };
            if is_settled {
                continue;
            }
            self.pragmas.seen.insert(pragma.clone(), span);
            match pragma.as_str() {
                "@grammar" => grammar.name = theirs.name.clone(),
                "@root" => grammar.root = theirs.root.clone(),
                "@engine" => grammar.engine = theirs.engine,
                "@bytes" => grammar.bytes = theirs.bytes,
                "@skip" | "@noskip" => self.pragmas.skip = import.pragmas.skip.clone(),
                "@start" => self.pragmas.start = import.pragmas.start.clone(),
                _ => {}
            }
        }
    }
}

impl Pragmas {
    /// Whether the file sets `pragma`, or has inherited it.
    pub fn has(&self, pragma: &str) -> bool {
        self.seen.contains_key(pragma)
    }

    /// Reports the required pragmas that are missing, at `top`.
    pub fn require(&self, grammar: &Grammar, top: Span, diagnostics: &mut Vec<Diagnostic>) {
        let first_rule = grammar.rules.iter().find(|rule| !rule.hidden);
        let root = first_rule.map_or("rule", |rule| &rule.name.text);
        for (pragma, argument) in [("@grammar", "\"name\""), ("@root", root)] {
            if !self.seen.contains_key(pragma) {
                let line = format!("{pragma} {argument}");
                let message = format!("the grammar has no `{pragma}`");
                let help = format!("add `{line}` before the definitions");
                let problem = Diagnostic::error(Code::MissingPragma, top, message, help);
                diagnostics.push(problem.fix(top, line + "\n"));
            }
        }
    }

    /// How the grammar lexes. A default is taken to be written at `top`.
    pub fn lexing(&self, top: Span, diagnostics: &mut Vec<Diagnostic>) -> Lexing {
        const EXCLUSIVE: [(&str, &str); 4] = [
            ("@noskip", "@skip"),
            ("@skip", "@scannerless"),
            ("@noskip", "@scannerless"),
            ("@start", "@scannerless"),
        ];
        for (one, other) in EXCLUSIVE {
            if let (Some(&span), Some(&other_span)) = (self.seen.get(one), self.seen.get(other)) {
                let message = format!("`{one}` cannot stand beside `{other}`");
                let problem =
                    Diagnostic::error(Code::Misplaced, span, message, "remove one of them");
                diagnostics.push(problem.related(other_span, format!("`{other}` is here")));
            }
        }
        if self.seen.contains_key("@scannerless") {
            return Lexing::Scannerless;
        }
        let skip =
            self.skip.clone().unwrap_or_else(|| vec![Name { text: "SPACE".into(), span: top }]);
        Lexing::Tokens { skip, start: self.start.clone() }
    }
}
