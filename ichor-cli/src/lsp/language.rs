//! The service for the language of the user's own grammar.

use super::capabilities::Capabilities;
use super::job::{Job, Workers};
use super::protocol::{self, Answer, Params, Refusal};
use super::queries::Queries;
use super::server::{File, Files, Service};
use super::text::Text;
use super::transport::Client;
use crate::input::{self, Stamp, stamp};
use crate::load::GrammarOptions;
use ichor::workbench::{Highlight, Language};
use ichor::{Error, Loader, files};
use ichor_query::{Query, SearchError};
use ichor_runtime::{Document, SyntaxError, Tree};
use lsp_server::{ErrorCode, Request};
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
    origin: Origin,
    /// From the last version of the grammar that loaded.
    loaded: Option<Loaded>,
    /// What is wrong with the present version, until the editor has been told.
    trouble: Option<String>,
    /// Of the files, when they were last loaded.
    stamps: BTreeMap<PathBuf, Stamp>,
    loading: Option<Job<Result<Loaded, Error>>>,
    workers: Workers,
    /// The id of the last request for fresh highlights, if the editor takes those.
    refreshes: Option<i32>,
    editor: Capabilities,
}

/// Where a language comes from.
#[derive(Clone)]
struct Origin {
    loader: Loader,
    grammar: PathBuf,
    /// It need not exist.
    queries: PathBuf,
}

struct Loaded {
    language: Language,
    /// An error is the reason why the file of queries is not in use.
    queries: Result<Option<Queries>, String>,
    /// All that the grammar was read from.
    files: Vec<PathBuf>,
}

impl Origin {
    fn load(&self) -> Result<Loaded, Error> {
        let grammar = self.loader.load(&self.grammar)?;
        let language = Language::new(&grammar)?;
        let read = || {
            let text = files::read_text(&self.queries).map_err(|error| error.to_string())?;
            let query = Query::new(language.parser(), &text);
            query
                .map(Queries::new)
                .map_err(|it| it.report().path(self.queries.display()).to_string())
        };
        let queries = self.queries.exists().then(read).transpose();
        let files = grammar.sources().iter().map(|(_, file)| PathBuf::from(&file.path)).collect();
        Ok(Loaded { language, queries, files })
    }

    fn stamps(&self, loaded: Option<&Loaded>) -> BTreeMap<PathBuf, Stamp> {
        let read = loaded.into_iter().flat_map(|loaded| &loaded.files).map(PathBuf::as_path);
        let paths = self.loader.extra_files().chain([&*self.grammar, &*self.queries]).chain(read);
        paths.map(|path| (path.to_owned(), stamp(path))).collect()
    }
}

impl Served {
    /// A grammar with errors may be mended while the server runs, but a wrong path is a bad call.
    pub fn new(
        grammar: &Path,
        queries: Option<&Path>,
        options: &GrammarOptions,
    ) -> Result<Self, Error> {
        queries.map(files::read_text).transpose()?;
        let queries = queries.map_or_else(|| input::beside(grammar, "scm"), Path::to_owned);
        let origin = Origin { loader: options.loader(), grammar: grammar.to_owned(), queries };
        let (stamps, outcome) = (origin.stamps(None), origin.load());
        let (loaded, trouble, loading, workers, refreshes, editor) = Default::default();
        let mut served =
            Self { origin, loaded, trouble, stamps, loading, workers, refreshes, editor };
        match outcome {
            Ok(_) | Err(Error::Grammar(_)) => served.take(outcome),
            Err(error) => return Err(error),
        };
        Ok(served)
    }

    /// Follows the files, and says whether the language has just changed.
    fn reload(&mut self, client: &Client) -> bool {
        let stamps = self.origin.stamps(self.loaded.as_ref());
        if stamps != self.stamps && self.workers.has_room() {
            let origin = self.origin.clone();
            self.loading = Some(self.workers.start(client, move || origin.load()));
            self.stamps = stamps;
        }
        self.loading.as_ref().and_then(Job::finished).is_some_and(|outcome| self.take(outcome))
    }

    /// Says whether there is a new language.
    fn take(&mut self, outcome: Result<Loaded, Error>) -> bool {
        let Ok(loaded) = outcome.map_err(|error| self.trouble = Some(error.to_string())) else {
            return false;
        };
        self.trouble = loaded.queries.as_ref().err().cloned();
        // A file that was known keeps its stamp from before the load, in case it was saved meanwhile.
        let stamps = self.origin.stamps(Some(&loaded)).into_iter();
        let earliest = |(path, stamp)| self.stamps.remove_entry(&path).unwrap_or((path, stamp));
        self.stamps = stamps.map(earliest).collect();
        self.loaded = Some(loaded);
        true
    }
}

/// What is kept for an open file.
#[derive(Default)]
pub struct Parsed {
    document: Option<Document>,
    /// Whether that has the file's present text.
    is_current: bool,
}

impl Service for Served {
    type State = Parsed;

    fn edited(state: &mut Parsed) {
        state.is_current = false;
    }

    fn initialize(&mut self, editor: Capabilities) -> Value {
        self.refreshes = editor.refreshes_tokens().then_some(0);
        self.editor = editor;
        let mut semantic_tokens = protocol::semantic_tokens_provider();
        semantic_tokens["range"] = true.into();
        json!({
            "documentSymbolProvider": true,
            "foldingRangeProvider": true,
            "selectionRangeProvider": true,
            "semanticTokensProvider": semantic_tokens,
        })
    }

    fn update(&mut self, files: &mut Files<Self::State>, client: &Client) -> Duration {
        let has_changed = self.reload(client);
        if let Some(trouble) = self.trouble.take() {
            client.alert(&trouble);
        }
        let Some(Loaded { language, .. }) = &self.loaded else { return POLL };
        for file in files.values_mut().filter(|file| has_changed || !file.state.is_current) {
            // However many edits have come since the last time, they are made as one.
            let edit = |mut document: Document| {
                let (range, text) = file.text.difference(document.text());
                document.edit(range, text).ok().map(|_| document)
            };
            let edited = file.state.document.take().filter(|_| !has_changed).and_then(edit);
            let document =
                edited.unwrap_or_else(|| language.parser().document(file.text.content().into()));
            let errors = document.errors().iter().map(|it| diagnostic(it, file, &self.editor));
            let last = document.errors().last().filter(|_| document.is_truncated());
            let more = last.map(|last| json!({
    "range": file.text.range(last.span().range()),
    "severity": 3,
    "source": "ichor",
    "message": "there are more errors, and the text from the next one on is not read",
}));
            file.publish(&errors.chain(more).collect::<Vec<_>>(), client);
            file.state = Parsed { document: Some(document), is_current: true };
        }
        if let Some(id) = self.refreshes.as_mut().filter(|_| has_changed) {
            *id += 1;
            client.send(Request::new((*id).into(), "workspace/semanticTokens/refresh".into(), ()));
        }
        POLL
    }

    fn answer(&self, method: &str, params: &Params, file: &File<Self::State>) -> Answer {
        let (Some(Loaded { language, queries, .. }), Some(document)) =
            (&self.loaded, &file.state.document)
        else {
            return Ok(Value::Null);
        };
        let (root, text, editor) = (document.root(), &file.text, &self.editor);
        let (tree, queries) = (root.tree(), queries.as_ref().ok().and_then(Option::as_ref));
        let failed = |error: SearchError| Refusal(ErrorCode::RequestFailed, error.to_string());
        let colours = |range: Range<usize>| {
            let guesses = protocol::colours(language.highlights(tree, range.clone()));
            let colours = match queries {
                Some(queries) => queries.colours(root, range, guesses).map_err(failed)?,
                None => guesses,
            };
            Ok(protocol::semantic_tokens(text, &colours, editor))
        };
        Ok(match method {
            "textDocument/semanticTokens/full" => colours(0..text.content().len())?,
            "textDocument/semanticTokens/range" => {
                let range = params.range.ok_or_else(|| Refusal::missing("range"))?;
                colours(text.offset(range.start)..text.offset(range.end))?
            }
            "textDocument/documentSymbol" => {
                let symbols =
                    queries.map(|queries| queries.outline(root)).transpose().map_err(failed)?;
                protocol::outline(&symbols.unwrap_or_default(), file, editor)
            }
            "textDocument/foldingRange" => folds(text, language, tree, editor.most_folds()),
            "textDocument/selectionRange" => {
                let offsets = params.positions.iter().map(|&position| text.offset(position));
                offsets.map(|offset| selection(text, tree, offset)).collect()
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
fn folds(text: &Text, language: &Language, tree: &Tree, most: usize) -> Value {
    let mut comments: Vec<Range<usize>> = Vec::new();
    let highlights = language.highlights(tree, 0..text.content().len());
    for (range, _) in highlights.iter().filter(|(_, it)| *it == Highlight::Comment) {
        match comments.last_mut() {
            Some(run) if is_one_line_break(&text.content()[run.end..range.start]) => {
                run.end = range.end
            }
            _ => comments.push(range.clone()),
        }
    }
    let mut folds = BTreeMap::new();
    let constructs = Language::constructs(tree);
    let constructs = constructs.iter().map(|range| (range, "region"));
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

/// What stands around `offset`, from the inside out, as a chain. Every position must get one.
fn selection(text: &Text, tree: &Tree, offset: usize) -> Value {
    let ranges: Vec<_> = Language::around(tree, offset).take(MOST_SELECTIONS).collect();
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
