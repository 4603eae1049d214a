//! The service for the language of the user's own grammar.

use super::capabilities::Capabilities;
use super::job::{Job, Workers};
use super::protocol::{self, Answer, Params, Refusal};
use super::server::{File, Files, Service};
use super::text::Text;
use super::transport::Client;
use crate::input::{Stamp, stamp};
use crate::load::GrammarOptions;
use ichor::workbench::{Highlight, Language, Reading};
use ichor::{Error, Loader};
use ichor_runtime::SyntaxError;
use lsp_server::Request;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How often the grammar's files are looked at. Editors' own watchers see only their workspace.
const POLL: Duration = Duration::from_millis(250);
/// Selection ranges nest in JSON, which editors read only so deep.
const MOST_SELECTIONS: usize = 100;

pub struct Served {
    loader: Loader,
    path: PathBuf,
    /// From the last version of the grammar that loaded.
    language: Option<Language>,
    /// Why the present version does not load, until the editor has been told.
    trouble: Option<Error>,
    /// Of the grammar's files, when they were last loaded.
    stamps: Vec<Stamp>,
    loading: Option<Job<Result<Language, Error>>>,
    workers: Workers,
    /// The id of the last request for fresh highlights, if the editor takes those.
    refreshes: Option<i32>,
    editor: Capabilities,
}

impl Served {
    /// A grammar with errors may be mended while the server runs, but a wrong path is a bad call.
    pub fn new(path: &Path, options: &GrammarOptions) -> Result<Self, Error> {
        let loader = options.loader();
        let stamps = stamps(&loader, path);
        let (language, trouble) = match load(&loader, path) {
            Ok(language) => (Some(language), None),
            Err(error @ Error::Grammar(_)) => (None, Some(error)),
            Err(error) => return Err(error),
        };
        let (path, workers) = (path.to_owned(), Workers::default());
        Ok(Self {
            loader,
            path,
            language,
            trouble,
            stamps,
            loading: None,
            workers,
            refreshes: None,
            editor: Capabilities::default(),
        })
    }

    /// Follows the grammar's files, and says whether the language has just changed.
    fn reload(&mut self, client: &Client) -> bool {
        let stamps = stamps(&self.loader, &self.path);
        if stamps != self.stamps && self.workers.has_room() {
            let (loader, path) = (self.loader.clone(), self.path.clone());
            self.loading = Some(self.workers.start(client, move || load(&loader, &path)));
            self.stamps = stamps;
        }
        match self.loading.as_ref().and_then(Job::finished) {
            Some(Ok(language)) => {
                self.language = Some(language);
                return true;
            }
            Some(Err(error)) => self.trouble = Some(error),
            None => {}
        }
        false
    }
}

fn load(loader: &Loader, path: &Path) -> Result<Language, Error> {
    Language::new(&loader.load(path)?)
}

fn stamps(loader: &Loader, path: &Path) -> Vec<Stamp> {
    loader.extra_files().chain([path]).map(stamp).collect()
}

impl Service for Served {
    type State = Option<Reading>;

    fn initialize(&mut self, editor: Capabilities) -> Value {
        self.refreshes = editor.refreshes_tokens().then_some(0);
        self.editor = editor;
        json!({
            "foldingRangeProvider": true,
            "selectionRangeProvider": true,
            "semanticTokensProvider": protocol::semantic_tokens_provider(),
        })
    }

    fn update(&mut self, files: &mut Files<Self::State>, client: &Client) -> Duration {
        let has_changed = self.reload(client);
        if let Some(error) = self.trouble.take() {
            client.alert(&error.to_string());
        }
        let Some(language) = &self.language else { return POLL };
        for file in files.values_mut().filter(|file| has_changed || file.state.is_none()) {
            let reading = language.read(file.text.content());
            file.publish(
                &reading
                    .errors
                    .iter()
                    .map(|it| diagnostic(it, file, &self.editor))
                    .collect::<Vec<_>>(),
                client,
            );
            file.state = Some(reading);
        }
        if let Some(id) = self.refreshes.as_mut().filter(|_| has_changed) {
            *id += 1;
            client.send(Request::new((*id).into(), "workspace/semanticTokens/refresh".into(), ()));
        }
        POLL
    }

    fn answer(&self, method: &str, params: &Params, file: &File<Self::State>) -> Answer {
        let (Some(language), Some(reading)) = (&self.language, &file.state) else {
            return Ok(Value::Null);
        };
        let text = &file.text;
        Ok(match method {
            "textDocument/semanticTokens/full" => {
                protocol::semantic_tokens(text, &reading.highlights, &self.editor)
            }
            "textDocument/foldingRange" => folds(text, reading, self.editor.most_folds()),
            "textDocument/selectionRange" => {
                let offsets: Vec<_> = params.positions.iter().map(|&it| text.offset(it)).collect();
                let all = language.enclosing(text.content(), &offsets).into_iter().zip(offsets);
                all.map(|(ranges, offset)| selection(text, ranges, offset)).collect()
            }
            _ => return Err(Refusal::unknown(method)),
        })
    }
}

fn diagnostic<S>(error: &SyntaxError, file: &File<S>, editor: &Capabilities) -> Value {
    let mut diagnostic = json!({
        "range": file.text.range(error.span().range()),
        "severity": 1,
        "source": "ichor",
        "message": protocol::message(error.message(), &[], error.help()),
    });
    let related = error.related().iter().map(|it| (it.span.range(), &*it.message));
    protocol::relate(&mut diagnostic, related, file, editor);
    diagnostic
}

/// The outermost construct that starts on each line, and each run of comments.
fn folds(text: &Text, reading: &Reading, most: usize) -> Value {
    let mut comments: Vec<Range<usize>> = Vec::new();
    for (range, _) in reading.highlights.iter().filter(|(_, it)| *it == Highlight::Comment) {
        match comments.last_mut() {
            Some(run) if is_one_line_break(&text.content()[run.end..range.start]) => {
                run.end = range.end
            }
            _ => comments.push(range.clone()),
        }
    }
    let mut folds = BTreeMap::new();
    let constructs = reading.constructs.iter().map(|range| (range, "region"));
    for (range, kind) in constructs.chain(comments.iter().map(|range| (range, "comment"))) {
        // A line end that the construct takes belongs to its last line.
        let end = range.start + text.content()[range.clone()].trim_end().len();
        let (first, last) = (text.position(range.start).line, text.position(end).line);
        if first < last {
            folds
                .entry(first)
                .or_insert_with(|| json!({ "startLine": first, "endLine": last, "kind": kind }));
        }
    }
    folds.into_values().take(most).collect()
}

fn is_one_line_break(gap: &str) -> bool {
    matches!(gap.trim_matches([' ', '\t']), "\n" | "\r\n" | "\r")
}

/// `ranges`, from the inside out, as a chain. Every position must get one.
fn selection(text: &Text, mut ranges: Vec<Range<usize>>, offset: usize) -> Value {
    ranges.truncate(MOST_SELECTIONS);
    let link = |parent: Option<Value>, range| {
        let mut link = json!({ "range": text.range(range) });
        if let Some(parent) = parent {
            link["parent"] = parent;
        }
        Some(link)
    };
    ranges
        .into_iter()
        .rev()
        .fold(None, link)
        .unwrap_or_else(|| json!({ "range": text.range(offset..offset) }))
}
