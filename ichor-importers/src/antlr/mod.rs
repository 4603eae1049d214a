//! Makes one grammar of ANTLR's files.
//!
//! ANTLR has its own ways to join files and to name tokens, so `link` and `rewrite` have no part.

mod levels;
mod rules;
mod tokens;

use std::collections::HashSet;
use std::path::Path;

use ichor_ir::{
    AntlrSettings, Code, Diagnostic, ExprKind, FileId, Grammar, Limits, Name, Rule, Span, Style,
};

use crate::errors::unsupported;
use crate::read::antlr::{self as read, Header, Kind, LexerRule, Marks};
use crate::{Fallible, Request, exprs};

/// What the head of an ANTLR file says of its place among other files.
#[derive(Clone, Debug)]
pub struct AntlrHeader {
    /// Whether it is a `lexer grammar`, which makes no parser.
    pub is_lexer: bool,
    /// The grammars that its `tokenVocab` and `import` name. Each is in a file `NAME.g4`.
    pub needs: Vec<Name>,
}

/// Reads the head of an ANTLR file, unless that has an error, which [`import`](crate::import) reports.
///
/// ```
/// use ichor_ir::{FileId, Limits};
///
/// let text = "parser grammar Sql; options { tokenVocab = SqlLexer; } import Joins;";
/// let header = ichor_importers::antlr_header(text, FileId::MAIN, &Limits::default()).unwrap();
/// assert!(header.needs.iter().map(|name| &name.text).eq(["SqlLexer", "Joins"]));
/// ```
pub fn antlr_header(text: &str, file: FileId, limits: &Limits) -> Option<AntlrHeader> {
    let Header { kind, vocabulary, imports, .. } = read::header(text, file, limits).ok()?;
    let vocabulary = vocabulary.filter(|_| kind == Kind::Parser && file == FileId::MAIN);
    let needs = vocabulary.into_iter().chain(imports).collect();
    Some(AntlrHeader { is_lexer: kind == Kind::Lexer, needs })
}

/// The definitions of a file and of all that it imports. Of two with one name, the first holds.
#[derive(Default)]
struct Joined {
    docs: String,
    parser_rules: Vec<Rule>,
    lexer_rules: Vec<LexerRule>,
    modes: Vec<Name>,
    /// Those of `tokens { … }`.
    declared: Vec<Name>,
    marks: Marks,
}

/// The files of a request, and their heads.
struct Files<'a> {
    request: &'a Request<'a>,
    headers: Vec<(FileId, Header)>,
}

/// Reads a grammar whose first file is ANTLR's. `None` means that `diagnostics` has gained an error.
pub fn import(request: &Request, diagnostics: &mut Vec<Diagnostic>) -> Option<Grammar> {
    let mut found = Vec::new();
    let grammar = assemble(request, &mut found).map_err(|error| found.push(*error)).ok();
    let is_refused = found.iter().any(Diagnostic::is_error);
    diagnostics.append(&mut found);
    grammar.filter(|_| !is_refused)
}

fn assemble(request: &Request, diagnostics: &mut Vec<Diagnostic>) -> Fallible<Grammar> {
    let files = Files::new(request)?;
    let main = &files.headers[0].1;
    let mut joined = Joined::default();
    files.join(0, &mut joined)?;
    let lexer = match main.kind {
        Kind::Combined => 0,
        Kind::Parser => files.lexer()?,
        Kind::Lexer => {
            let help = "name the parser grammar whose `tokenVocab` it is";
            return Err(unsupported(
                main.name.span,
                "a lexer grammar has tokens, but no rules",
                help,
            ));
        }
    };
    if lexer != 0 {
        let own_rules = std::mem::take(&mut joined.parser_rules);
        files.join(lexer, &mut joined)?;
        joined.parser_rules = own_rules;
    }
    diagnostics.extend(joined.marks.first_code.map(crate::code_dropped));
    for &span in &joined.marks.predicates {
        let message = "this predicate decides by code, which is not run";
        let help = "say it in the grammar, or remove it and check the tree afterwards";
        diagnostics.push(*unsupported(span, message, help));
    }

    let root = root(&joined.parser_rules, request.root, main.name.span)?;
    let lexer = &files.headers[lexer].1;
    let mut lexicon = tokens::Lexicon::new(&mut joined, lexer)?;
    let mut rules = joined.parser_rules;
    rules.iter_mut().for_each(|rule| levels::arrange(rule, &joined.marks.right_associative));
    rules::resolve(&mut rules, &mut lexicon, &joined.marks, diagnostics)?;
    let tokens::Parts { lexing, tokens, modes, continued } = lexicon.finish();
    Ok(Grammar {
        name: crate::grammar_name(&request.sources.file(FileId::MAIN).path),
        style: Style::Antlr,
        docs: joined.docs,
        root,
        engine: None,
        lexing,
        rules,
        tokens,
        keywords: Vec::new(),
        modes,
        bytes: None,
        imports: Vec::new(),
        yacc: None,
        antlr: Some(AntlrSettings { non_greedy: joined.marks.non_greedy, continued }),
    })
}

impl<'a> Files<'a> {
    fn new(request: &'a Request<'a>) -> Fallible<Self> {
        let mut headers = Vec::new();
        for ((file, source), &style) in request.sources.iter().zip(request.styles) {
            if style != Style::Antlr {
                let message =
                    format!("a file in `{}` cannot supply a grammar in `antlr`", style.name());
                return Err(unsupported(
                    Span::new(file, 0..0),
                    message,
                    "give `--with` a `.g4` file",
                ));
            }
            headers.push((file, read::header(&source.text, file, request.limits)?));
        }
        Ok(Self { request, headers })
    }

    /// The position of the file that holds the grammar `name`.
    fn find(&self, name: &Name) -> Fallible<usize> {
        let is_named = |(file, _): &(FileId, Header)| {
            let stem = Path::new(&self.request.sources.file(*file).path).file_stem();
            stem.is_some_and(|stem| *stem == *name.text)
        };
        self.headers.iter().position(is_named).ok_or_else(|| {
            let message = format!("the grammar `{}` was not found", name.text);
            let help = format!("put `{}.g4` beside this file, or give it with `--with`", name.text);
            Diagnostic::error(Code::Undefined, name.span, message, help).into()
        })
    }

    /// The position of the file that gives a parser grammar its tokens.
    fn lexer(&self) -> Fallible<usize> {
        let main = &self.headers[0].1;
        let given = || self.headers.iter().position(|(_, header)| header.kind == Kind::Lexer);
        let named = main.vocabulary.as_ref().map(|name| self.find(name)).transpose()?;
        named.or_else(given).ok_or_else(|| {
            let help = "add `options { tokenVocab = NAME; }`, or give its lexer with `--with`";
            let message = "this parser grammar names no lexer";
            Diagnostic::error(Code::Undefined, main.name.span, message, help).into()
        })
    }

    /// Adds the file at `first` and, depth first, all that it imports.
    fn join(&self, first: usize, joined: &mut Joined) -> Fallible<()> {
        let ignore_case = self.headers[first].1.ignore_case;
        let (mut pending, mut visited) = (vec![first], HashSet::new());
        let mut defined = HashSet::new();
        while let Some(position) = pending.pop() {
            if !visited.insert(position) {
                continue;
            }
            let (id, header) = &self.headers[position];
            for name in header.imports.iter().rev() {
                pending.push(self.find(name)?);
            }
            let text = &self.request.sources.file(*id).text;
            let mut file = read::read(text, *id, self.request.limits, ignore_case)?;
            file.parser_rules.retain(|rule| !defined.contains(&rule.name.text));
            file.lexer_rules.retain(|rule| !defined.contains(&rule.name.text));
            defined.extend(file.parser_rules.iter().map(|rule| rule.name.text.clone()));
            defined.extend(file.lexer_rules.iter().map(|rule| rule.name.text.clone()));

            if position == 0 {
                joined.docs = file.docs;
            }
            joined.parser_rules.append(&mut file.parser_rules);
            joined.lexer_rules.append(&mut file.lexer_rules);
            joined.modes.append(&mut file.modes);
            joined.declared.extend_from_slice(&header.tokens);
            let (all, own) = (&mut joined.marks, &mut file.marks);
            all.non_greedy.append(&mut own.non_greedy);
            all.right_associative.append(&mut own.right_associative);
            all.predicates.append(&mut own.predicates);
            all.first_code = all.first_code.or(own.first_code);
        }
        Ok(())
    }
}

/// The rule that is `wanted`. ANTLR has no root, so by default it is the first rule that holds
/// `EOF` and that no other uses, or else the first of all.
fn root(rules: &[Rule], wanted: Option<&str>, grammar: Span) -> Fallible<Name> {
    let used: HashSet<_> = (rules.iter())
        .flat_map(|rule| {
            let calls = rule.branches().flat_map(|branch| exprs::calls(&branch.body));
            calls.filter(|&callee| callee != rule.name.text)
        })
        .collect();
    let is_start = |rule: &&Rule| {
        let mut parts = rule.branches().flat_map(|branch| branch.body.descendants());
        !used.contains(rule.name.text.as_str()) && parts.any(|part| part.kind == ExprKind::Eof)
    };
    let Some(usual) = rules.iter().find(is_start).or(rules.first()) else {
        let message = "the grammar has no parser rule";
        let help = "add one: its name begins with a small letter";
        return Err(Diagnostic::error(Code::Undefined, grammar, message, help).into());
    };
    let Some(wanted) = wanted else { return Ok(usual.name.clone()) };
    let rule = rules.iter().find(|rule| rule.name.text == wanted).ok_or_else(|| {
        let message = format!("there is no rule `{wanted}` to use as the root");
        let help = format!("name a parser rule, such as `{}`", usual.name.text);
        Diagnostic::error(Code::Undefined, grammar, message, help)
    })?;
    Ok(rule.name.clone())
}
