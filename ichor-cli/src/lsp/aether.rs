//! The service for `.aether` files.

use super::capabilities::Capabilities;
use super::imports::{self, OpenTexts};
use super::job::{Job, Workers};
use super::protocol::{self, Answer, Params, Refusal};
use super::server::{File, Files, Service};
use super::text::Range;
use super::transport::Client;
use ichor::ir::{FileId, SourceFile};
use ichor::workbench::{self, Document, Role};
use ichor::{Diagnostic, Error, Loader, Severity, Style};
use lsp_server::ErrorCode;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

/// How long the quick diagnostics wait for the full ones. If they never did, a conflict would
/// vanish and come back at every key.
const PATIENCE: Duration = Duration::from_millis(25);

/// How often the imported files that are not open are looked at.
const POLLING: Duration = Duration::from_millis(500);

pub struct Aether {
    loader: Loader,
    /// The texts that were open at the last update, among which a rename looks for importers.
    open: OpenTexts,
    workers: Workers,
    editor: Capabilities,
}

/// What is known of one version of a file.
pub struct Checked {
    document: Document,
    /// It supplies the texts that were open.
    loader: Loader,
    stamps: Vec<Option<crate::input::Stamp>>,
    problems: Vec<Diagnostic>,
    full_check: FullCheck,
    /// When `problems` must be published, if they have not been.
    due: Option<Instant>,
}

/// The check that builds the lexer and the tables, which may take seconds.
enum FullCheck {
    Waiting,
    Running(Job<Vec<Diagnostic>>),
    Over,
}

impl Checked {
    fn new(loader: &Loader, open: &OpenTexts, uri: &str, text: &str) -> Self {
        let (started, loader) = (Instant::now(), open.supply(loader.clone()));
        let document = open.document(&loader, uri, text);
        let stamps = open.stamps(document.sources());
        let problems = document.problems().to_vec();
        let (full_check, due) = match problems.iter().any(Diagnostic::is_error) {
            true => (FullCheck::Over, started),
            false => (FullCheck::Waiting, started + PATIENCE),
        };
        Self { document, loader, stamps, problems, full_check, due: Some(due) }
    }

    fn has_other_files(&self) -> bool {
        self.stamps.len() > 1
    }

    /// Whether another file of its grammar has changed.
    fn is_stale(&self, open: &OpenTexts) -> bool {
        let sources = self.document.sources();
        self.has_other_files() && (open.differ_from(sources) || open.stamps(sources) != self.stamps)
    }
}

impl Aether {
    pub fn new(loader: Loader) -> Self {
        Self {
            open: OpenTexts::default(),
            loader: loader.style(Style::Aether),
            workers: Workers::default(),
            editor: Capabilities::default(),
        }
    }

    fn advance(&self, checked: &mut Checked, client: &Client) {
        match &checked.full_check {
            FullCheck::Waiting if self.workers.has_room() => {
                let loader = checked.loader.clone();
                let main = checked.document.sources().file(FileId::MAIN).clone();
                let job = self.workers.start(client, move || all_problems(&loader, &main));
                checked.full_check = FullCheck::Running(job);
            }
            FullCheck::Running(job) => {
                if let Some(problems) = job.finished() {
                    let problems = checked.document.localise(problems);
                    if checked.due.is_some() || problems != checked.problems {
                        checked.due = Some(Instant::now());
                    }
                    (checked.problems, checked.full_check) = (problems, FullCheck::Over);
                }
            }
            _ => {}
        }
    }
}

fn all_problems(loader: &Loader, main: &SourceFile) -> Vec<Diagnostic> {
    let checked =
        loader.load_text(&main.path, &main.text).and_then(|grammar| grammar.check().cloned());
    let (Ok(problems) | Err(Error::Grammar(problems))) = checked else { return Vec::new() };
    problems.iter().cloned().collect()
}

impl Service for Aether {
    type State = Option<Checked>;

    fn initialize(&mut self, editor: Capabilities) -> Value {
        self.editor = editor;
        let renames = if self.editor.prepares_renames() {
            json!({ "prepareProvider": true })
        } else {
            json!(true)
        };
        json!({
            "codeActionProvider": self.editor.takes_code_actions(),
            "completionProvider": { "triggerCharacters": ["@", "$", "^"] },
            "definitionProvider": true,
            "documentFormattingProvider": true,
            "documentSymbolProvider": true,
            "hoverProvider": true,
            "referencesProvider": true,
            "renameProvider": renames,
            "semanticTokensProvider": protocol::semantic_tokens_provider(),
        })
    }

    fn update(&mut self, files: &mut Files<Self::State>, client: &Client) -> Duration {
        let mut wait = Duration::MAX;
        let open = OpenTexts::new(files);
        for file in files.values_mut() {
            file.state.take_if(|checked| checked.is_stale(&open));
            let check = || Checked::new(&self.loader, &open, &file.uri, file.text.content());
            let checked = file.state.get_or_insert_with(check);
            self.advance(checked, client);
            if checked.has_other_files() {
                wait = wait.min(POLLING);
            }
            if checked.due.take_if(|due| *due <= Instant::now()).is_some() {
                let problems = file.state.iter().flat_map(|checked| &checked.problems);
                file.publish(
                    &problems.map(|it| diagnostic(it, file, &self.editor)).collect::<Vec<_>>(),
                    client,
                );
            } else if let Some(due) = checked.due {
                wait = wait.min(due.saturating_duration_since(Instant::now()));
            }
        }
        self.open = open;
        wait
    }

    fn answer(&self, method: &str, params: &Params, file: &File<Self::State>) -> Answer {
        let Some(Checked { document, problems, .. }) = &file.state else { return Ok(Value::Null) };
        let (text, editor) = (&file.text, &self.editor);
        let offset = || {
            params.position.map(|it| text.offset(it)).ok_or_else(|| Refusal::missing("position"))
        };
        let name = || offset().map(|offset| document.name_at(offset).map(|name| text.range(name)));
        Ok(match method {
            "textDocument/hover" => match document.hover(offset()?) {
                Some(value) => json!({ "contents": markup(&value, editor), "range": name()? }),
                None => Value::Null,
            },
            "textDocument/definition" => match document.definition_elsewhere(offset()?) {
                Some(place) => imports::location(document.sources(), place),
                None => json!(document.definition(offset()?).map(|it| file.location(it))),
            },
            "textDocument/references" => {
                let unwanted =
                    document.definition(offset()?).filter(|_| !params.context.include_declaration);
                let places = document.references(offset()?).into_iter();
                let own = places.filter(|it| Some(it) != unwanted.as_ref());
                let unwanted = document
                    .definition_elsewhere(offset()?)
                    .filter(|_| !params.context.include_declaration);
                let others = document.references_elsewhere(offset()?).into_iter();
                let others = others.filter(|&it| Some(it) != unwanted);
                let others = others.map(|it| imports::location(document.sources(), it));
                own.map(|it| file.location(it)).chain(others).collect()
            }
            "textDocument/prepareRename" => json!(name()?),
            "textDocument/rename" => {
                let (offset, loader) = (offset()?, self.open.supply(self.loader.clone()));
                let path = imports::path_of(&file.uri);
                let importers = path.iter().flat_map(|path| self.open.importers(&loader, path));
                let places = document.rename(offset, &params.new_name).and_then(|places| {
                    importers
                        .map(|it| it.rename(offset, &params.new_name))
                        .try_fold(places, |own, it| it.and(Ok(own)))
                });
                let places = places.map_err(|reason| Refusal(ErrorCode::RequestFailed, reason))?;
                workspace_edit(file, places, &params.new_name, editor)
            }
            "textDocument/codeAction" => {
                let range = params.range.ok_or_else(|| Refusal::missing("range"))?;
                let is_wanted = (params.context.only.as_ref())
                    .is_none_or(|kinds| kinds.iter().any(|it| it.is_empty() || it == "quickfix"));
                let offered =
                    if is_wanted && editor.takes_code_actions() { &problems[..] } else { &[] };
                quick_fixes(offered, range, file, editor)
            }
            "textDocument/completion" => completion(document, offset()?, file, editor),
            "textDocument/documentSymbol" => symbols(document, file, editor),
            "textDocument/semanticTokens/full" => {
                protocol::semantic_tokens(text, &protocol::colours(document.highlights()), editor)
            }
            "textDocument/formatting" => match workbench::format("", text.content()) {
                Ok(new) if new == text.content() => json!([]),
                Ok(new) => {
                    json!([{ "range": text.range(0..text.content().len()), "newText": new }])
                }
                Err(_) => Value::Null,
            },
            _ => return Err(Refusal::unknown(method)),
        })
    }
}

/// A hover's Markdown, or for an editor without that, its text with no fences and no entities.
fn markup(markdown: &str, editor: &Capabilities) -> Value {
    if editor.shows_markdown() {
        return json!({ "kind": "markdown", "value": markdown });
    }
    let lines: Vec<_> = markdown.lines().filter(|line| !line.starts_with("```")).collect();
    json!({ "kind": "plaintext", "value": lines.join("\n").replace("&lt;", "<") })
}

fn diagnostic<S>(problem: &Diagnostic, file: &File<S>, editor: &Capabilities) -> Value {
    const UNNECESSARY: u8 = 1;
    let severity = match problem.severity {
        Severity::Error => 1,
        Severity::Warning => 2,
        Severity::Note => 3,
    };
    let mut diagnostic = json!({
        "range": file.text.range(problem.span.range()),
        "severity": severity,
        "code": problem.code.name(),
        "source": "ichor",
        "message": protocol::message(&problem.message, &problem.notes, Some(&problem.help)),
    });
    let related = problem.related.iter().map(|(span, label)| (span.range(), &**label));
    protocol::relate(&mut diagnostic, related, file, editor);
    if problem.code == ichor::Code::Unused && editor.knows_diagnostic_tag(UNNECESSARY) {
        diagnostic["tags"] = json!([UNNECESSARY]);
    }
    diagnostic
}

/// Puts `new`, with the file's own line ends, at each of `places`.
fn workspace_edit<S>(
    file: &File<S>,
    places: Vec<std::ops::Range<usize>>,
    new: &str,
    editor: &Capabilities,
) -> Value {
    let new = new.replace("\r\n", "\n").replace('\n', file.text.line_end());
    let edit = |place| json!({ "range": file.text.range(place), "newText": new });
    let edits: Value = places.into_iter().map(edit).collect();
    if editor.takes_versioned_edits() {
        let document = json!({ "uri": file.uri, "version": file.version });
        json!({ "documentChanges": [{ "textDocument": document, "edits": edits }] })
    } else {
        json!({ "changes": { &file.uri: edits } })
    }
}

fn quick_fixes<S>(
    problems: &[Diagnostic],
    range: Range,
    file: &File<S>,
    editor: &Capabilities,
) -> Value {
    let (start, end) = (file.text.offset(range.start), file.text.offset(range.end));
    let touches = |it: &&Diagnostic| it.span.start as usize <= end && start <= it.span.end as usize;
    let action = |problem: &Diagnostic| {
        let fix = problem.fix.as_ref()?;
        let (old, new) = (&file.text.content()[fix.span.range()], fix.replacement.trim_end());
        let title = match (old, new) {
            ("", _) => format!("Insert `{new}`"),
            (_, "") => problem.help.clone(),
            _ => format!("Replace with `{new}`"),
        };
        let mut action = json!({
            "title": title,
            "kind": "quickfix",
            "diagnostics": [diagnostic(problem, file, editor)],
            "edit": workspace_edit(file, vec![fix.span.range()], &fix.replacement, editor),
        });
        if editor.takes_preferred_actions() {
            action["isPreferred"] = true.into();
        }
        Some(action)
    };
    problems.iter().filter(touches).filter_map(action).collect()
}

/// The protocol's `CompletionItemKind` and `SymbolKind`.
fn kinds(role: Role) -> (u8, u8) {
    const FUNCTION: (u8, u8) = (3, 12);
    const CONSTANT: (u8, u8) = (21, 14);
    const MODULE: (u8, u8) = (9, 2);
    const FIELD: (u8, u8) = (5, 8);
    const ENUM_MEMBER: (u8, u8) = (20, 22);
    match role {
        Role::Rule => FUNCTION,
        Role::Token => CONSTANT,
        Role::Mode => MODULE,
        Role::Label | Role::Parameter => FIELD,
        Role::Alternative | Role::Level => ENUM_MEMBER,
    }
}

fn completion<S>(
    document: &Document,
    offset: usize,
    file: &File<S>,
    editor: &Capabilities,
) -> Value {
    const KEYWORD: u8 = 14;
    const VALUE: u8 = 12;
    let completion = document.completion(offset);
    let range = file.text.range(completion.typed);
    let item = |(word, role): &(String, Option<Role>)| {
        let kind = role.map_or(KEYWORD, |role| kinds(role).0);
        let kind = if editor.knows_completion_kind(kind) { kind } else { VALUE };
        json!({ "label": word, "kind": kind, "textEdit": { "range": range, "newText": word } })
    };
    completion.words.iter().map(item).collect()
}

fn symbols<S>(document: &Document, file: &File<S>, editor: &Capabilities) -> Value {
    let symbol = |entry: workbench::Entry| protocol::Symbol {
        name: &file.text.content()[entry.name.clone()],
        kind: kinds(entry.role).1,
        extent: entry.extent,
        name_range: entry.name,
    };
    protocol::outline(&document.entries().into_iter().map(symbol).collect::<Vec<_>>(), file, editor)
}
