//! Answers each kind of request about the grammar that was loaded last.

use crate::offsets::Offsets;
use crate::reply::{Reply, Row, Sort};
use ichor::runtime::{Node, SyntaxError, Visit};
use ichor::workbench::{self, Document, Language, Sampler};
use ichor::{Code, Diagnostic, Engine, Error, Grammar, Style};
use ichor_query::Query;
use serde_json::{Value, json};
use std::ops::Range;

const SAMPLE_BYTES: usize = 400;
/// A sampler's first sentences each aim at one alternative, so the longest of several is shown.
const SAMPLES: usize = 8;
/// The most problems of a grammar that are sent.
const MOST_PROBLEMS: usize = 100;

#[derive(Default)]
pub struct Session {
    /// If it could be read, even with errors in its rules.
    grammar: Option<Grammar>,
    /// If it has no errors.
    language: Option<Language>,
}

impl Session {
    pub fn answer(&mut self, request: &Value) -> Reply {
        let (kind, input) = (field(request, "kind"), field(request, "input"));
        let failure = |message: &str| Reply::new(json!({ "failure": message }));
        let text = |text: Result<String, Error>| match text {
            Ok(text) => Reply::new(json!({ "text": text })),
            Err(_) => failure("The grammar has errors."),
        };
        match (kind, &self.grammar, &self.language) {
            ("choices", ..) => choices(),
            ("load", ..) => self.load(request),
            ("diagram", Some(grammar), _) => text(workbench::diagram_page(grammar)),
            ("rust", Some(grammar), _) => text(grammar.to_rust()),
            ("parse" | "tokens" | "query" | "sample", Some(grammar), Some(_))
                if let Some(name) = workbench::token_without_lexer(grammar) =>
            {
                failure(&format!(
                    "The token {name} has no definition: give a lexer under Second file."
                ))
            }
            ("parse", Some(grammar), Some(language)) => parse(grammar, language, input),
            ("order", Some(grammar), Some(language)) => {
                let error = language.parser().recognize(input).err();
                text(Ok(error
                    .and_then(|it| grammar.advice_on_order(&it, input))
                    .unwrap_or_default()))
            }
            ("tokens", _, Some(language)) => tokens(language, input),
            ("query", _, Some(language)) => query(language, input, field(request, "query")),
            ("sample", Some(grammar), Some(_)) => {
                sample(grammar, request["seed"].as_u64().unwrap_or_default())
                    .map_or_else(|message| failure(&message), |sentence| text(Ok(sentence)))
            }
            _ => failure("The grammar has errors."),
        }
    }

    fn load(&mut self, request: &Value) -> Reply {
        let (text, second) = (field(request, "grammar"), field(request, "second"));
        let style = Style::from_name(field(request, "notation")).unwrap_or(Style::Aether);
        let mut loader = Grammar::loader().style(style);
        if !second.trim().is_empty() {
            let name = field(request, "secondName");
            loader = match style {
                Style::Aether | Style::Antlr => loader.import_text(name, second),
                _ => loader.with_text(name, second),
            };
        }
        loader = Engine::from_name(field(request, "engine"))
            .into_iter()
            .fold(loader, |it, engine| it.engine(engine));
        let read = |root: &str| match root {
            "" => loader.load_text("grammar", text),
            _ => loader.clone().root(root).load_text("grammar", text),
        };
        let (grammar, checked) = match read(field(request, "root")) {
            Ok(grammar) => {
                let checked = grammar.check().cloned();
                (Some(grammar), checked)
            }
            Err(error) => (None, Err(error)),
        };
        let files = [text, second].map(|text| (Offsets::new(text), mark_length(text)));
        let problems = match &checked {
            Ok(found) | Err(Error::Grammar(found)) => {
                let reworded = found.iter().take(MOST_PROBLEMS).enumerate().map(|(index, it)| {
                    let other = (index == 0).then(|| other_notation(it, text, style)).flatten();
                    for_the_page(it.clone(), style, other)
                });
                reworded.map(|it| grammar_problem(&it, &files)).collect()
            }
            Err(other) => vec![problem("grammar", [0, 0], &other.to_string(), Vec::new())],
        };
        let rules = grammar.iter().flat_map(|it| &it.ir().rules);
        let roots = rules.filter(|rule| !rule.hidden && rule.parameters.is_empty());
        let roots = Vec::from_iter(roots.map(|rule| &rule.name.text));
        let mut reply = Reply::new(json!({ "problems": problems, "roots": roots }));
        if style == Style::Aether {
            let (offsets, mark) = &files[0];
            let colours = Document::highlights_of(&text[*mark..]).into_iter();
            reply.add_colours(
                offsets,
                colours.map(|(at, it)| (at.start + mark..at.end + mark, it)).collect(),
            );
        }
        self.language = grammar.as_ref().and_then(|grammar| Language::new(grammar).ok());
        self.grammar = grammar;
        reply
    }
}

/// The notation that reads `text`, if the chosen one finds `problem` in its syntax. A page has no
/// file's extension to go by.
fn other_notation(problem: &Diagnostic, text: &str, chosen: Style) -> Option<Style> {
    let is_in_doubt = chosen != Style::Aether || !text.contains("@root");
    let reads = |&style: &Style| Grammar::loader().style(style).load_text("grammar", text).is_ok();
    (problem.code == Code::Syntax && problem.span.file.is_main() && is_in_doubt)
        .then(|| Style::all().find(reads))
        .flatten()
}

/// Replaces a remedy that is for a program with one that works on the page.
fn for_the_page(
    mut problem: Diagnostic,
    chosen: Style,
    other_notation: Option<Style>,
) -> Diagnostic {
    if let Some(style) = other_notation {
        problem.help = format!("this reads as `{}`: choose that under Notation", style.name());
    } else if problem.code == Code::Import && problem.help.contains("Loader::") {
        problem.message.truncate(problem.message.rfind(": ").unwrap_or(usize::MAX));
        problem.help = "put its text under Second file, and give it this name there".into();
    }
    for phrase in ["with `--with FILE`", "with `--with`"] {
        problem.help = problem.help.replace(phrase, "under Second file");
    }
    problem.help =
        problem.help.replace("`--with FILE`", "Second file").replace("`--with`", "Second file");
    if problem.code == Code::Syntax
        && !problem.span.file.is_main()
        && matches!(chosen, Style::Yacc | Style::Yecc)
    {
        problem
            .notes
            .push("its name tells its notation: `tokens.l` is flex, and `tokens.xrl` leex".into());
    }
    problem
}

fn field<'r>(request: &'r Value, name: &str) -> &'r str {
    request[name].as_str().unwrap_or_default()
}

/// The bytes of a byte-order mark, which the spans of a grammar do not count.
fn mark_length(text: &str) -> usize {
    text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len()
}

fn choices() -> Reply {
    // A lexer alone goes under Second file.
    let styles = Style::all().filter(|style| !matches!(style, Style::Flex | Style::Leex));
    let notations = Vec::from_iter(styles.map(Style::name));
    Reply::new(json!({ "notations": notations, "engines": Engine::ALL.map(Engine::name) }))
}

/// An error at some code units of one of the page's editors.
fn problem(editor: &str, [from, to]: [u32; 2], message: &str, details: Vec<String>) -> Value {
    json!({ "editor": editor, "from": from, "to": to, "severity": "error", "message": message, "details": details })
}

/// `files` has the offsets, and the length of the byte-order mark, of the grammar and the second file.
fn grammar_problem(diagnostic: &Diagnostic, files: &[(Offsets, usize); 2]) -> Value {
    let place = |span: ichor::ir::Span| {
        let (offsets, mark) = &files[usize::from(!span.file.is_main())];
        let Range { start, end } = span.range();
        offsets.of(start + mark..end + mark)
    };
    let editor = if diagnostic.span.file.is_main() { "grammar" } else { "second" };
    let details = diagnostic.notes.iter().chain([&diagnostic.help]).filter(|it| !it.is_empty());
    let mut json =
        problem(editor, place(diagnostic.span), &diagnostic.message, details.cloned().collect());
    json["severity"] = format!("{:?}", diagnostic.severity).to_lowercase().into();
    let is_here = |span: ichor::ir::Span| span.file == diagnostic.span.file;
    let related = diagnostic.related.iter().filter(|it| is_here(it.0));
    json["related"] = related.map(|(span, label)| related_place(place(*span), label)).collect();
    if let Some(fix) = diagnostic.fix.as_ref().filter(|fix| is_here(fix.span)) {
        let [from, to] = place(fix.span);
        json["fix"] = json!({ "from": from, "to": to, "insert": fix.replacement });
    }
    json
}

fn related_place([from, to]: [u32; 2], message: &str) -> Value {
    json!({ "from": from, "to": to, "message": message })
}

fn syntax_problem(error: &SyntaxError, advice: Option<String>, offsets: &Offsets) -> Value {
    let details = error.note().into_iter().chain(error.help()).map(String::from).chain(advice);
    let mut json =
        problem("input", offsets.of(error.span().range()), error.message(), details.collect());
    let related = error.related().iter();
    json["related"] =
        related.map(|it| related_place(offsets.of(it.span.range()), &it.message)).collect();
    json
}

fn parse(grammar: &Grammar, language: &Language, input: &str) -> Reply {
    let (recovered, offsets) = (language.parser().parse_recovering(input), Offsets::new(input));
    let problems =
        recovered.errors.iter().map(|it| syntax_problem(it, grammar.advice(it, input), &offsets));
    let mut reply = Reply::new(
        json!({ "problems": Vec::from_iter(problems), "hasMoreProblems": recovered.is_truncated }),
    );
    reply.add_colours(&offsets, language.highlights(&recovered.tree, 0..input.len()));
    let mut walk = recovered.tree.root().walk();
    while let Some(visit) = walk.next() {
        if let Visit::Enter(node) = visit {
            let (range, label) = (node.span().range(), node.label().unwrap_or_default());
            reply.add_row(
                &offsets,
                Row { range, depth: walk.depth() - 1, name: node.name(), label, sort: sort(node) },
            );
        }
    }
    reply
}

fn sort(node: Node) -> Sort {
    match node {
        _ if node.is_missing() => Sort::Missing,
        _ if node.is_error() => Sort::Error,
        _ if node.is_token() => Sort::Token,
        _ => Sort::Node,
    }
}

fn tokens(language: &Language, input: &str) -> Reply {
    let (tree, offsets) = (language.parser().parse_recovering(input).tree, Offsets::new(input));
    let mut reply = Reply::default();
    for token in tree.tokens() {
        let sort = if token.is_trivia { Sort::Trivia } else { Sort::Token };
        reply.add_row(
            &offsets,
            Row { range: token.span.range(), depth: 0, name: token.kind, label: "", sort },
        );
    }
    reply
}

fn query(language: &Language, input: &str, text: &str) -> Reply {
    let query = match Query::new(language.parser(), text) {
        Ok(query) => query,
        Err(error) => {
            let place = Offsets::new(text).of(error.span().range());
            let details = Vec::from_iter(error.help().map(String::from));
            return Reply::new(
                json!({ "problems": [problem("query", place, error.message(), details)] }),
            );
        }
    };
    let (tree, offsets) = (language.parser().parse_recovering(input).tree, Offsets::new(input));
    let mut reply = Reply::default();
    let outcome = query.for_each(tree.root(), 0..usize::MAX, |found| {
        // The later captures of a match stand under its first.
        for (index, capture) in found.captures.iter().enumerate() {
            let (range, label) = (capture.element.span().range(), &format!("@{}", capture.name));
            let row = Row {
                range,
                depth: index.min(1),
                name: capture.element.name(),
                label,
                sort: Sort::Token,
            };
            reply.add_row(&offsets, row);
        }
    });
    if let Err(error) = outcome {
        reply.json["failure"] = error.to_string().into();
    }
    reply
}

fn sample(grammar: &Grammar, seed: u64) -> Result<String, String> {
    let sampler = Sampler::new(grammar, seed, SAMPLE_BYTES).map_err(|error| error.to_string())?;
    if let Some(error) = sampler.obstacle() {
        return Err(error.message().into());
    }
    let longest = sampler.take(SAMPLES).max_by_key(String::len);
    longest.ok_or_else(|| format!("No sentence of at most {SAMPLE_BYTES} bytes was found."))
}
