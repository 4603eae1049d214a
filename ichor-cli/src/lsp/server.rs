//! The protocol's life cycle, and the texts that are open.

use super::capabilities::Capabilities;
use super::protocol::{Answer, Params, Refusal};
use super::text::Text;
use super::transport::{Call, Client, Event};
use crate::output::Status;
use lsp_server::{ErrorCode, RequestId, Response};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::Receiver;
use std::time::Duration;

/// What a server says of its texts.
pub trait Service {
    /// What it keeps for one version of a text. The default is for one that it has not yet seen.
    type State: Default;

    /// Its own capabilities, given the editor's.
    fn initialize(&mut self, editor: Capabilities) -> Value;

    /// Notes that the text of a state has changed.
    fn edited(state: &mut Self::State) {
        *state = Self::State::default();
    }

    /// Catches up with the texts and with its jobs, and says how soon it needs to do so again.
    fn update(&mut self, files: &mut Files<Self::State>, client: &Client) -> Duration;

    fn answer(&self, method: &str, params: &Params, file: &File<Self::State>) -> Answer;
}

/// By URI.
pub type Files<State> = BTreeMap<String, File<State>>;

/// An open text.
pub struct File<State> {
    pub uri: String,
    pub version: Option<i64>,
    pub text: Text,
    pub state: State,
}

impl<State> File<State> {
    pub fn publish(&self, diagnostics: &[Value], client: &Client) {
        let params =
            json!({ "uri": self.uri, "version": self.version, "diagnostics": diagnostics });
        client.notify("textDocument/publishDiagnostics", params);
    }

    pub fn location(&self, offsets: Range<usize>) -> Value {
        json!({ "uri": self.uri, "range": self.text.range(offsets) })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

struct Server<'c, S: Service> {
    service: S,
    client: &'c Client,
    files: Files<S::State>,
    /// The open files whose text is no longer known.
    lost: BTreeSet<String>,
    phase: Phase,
}

/// Serves until the editor says `exit` or goes away.
pub fn serve(service: impl Service, client: &Client, events: &Receiver<Event>) -> Status {
    let mut server = Server {
        service,
        client,
        files: Files::new(),
        lost: BTreeSet::new(),
        phase: Phase::Starting,
    };
    loop {
        // A burst of edits is taken in whole before any of them is checked.
        let event = events.try_recv().or_else(|_| events.recv_timeout(server.update()));
        match event.unwrap_or(Event::Progress) {
            Event::Notification(call) if call.method == "exit" => break,
            Event::Notification(call) => server.notification(&call),
            Event::Request(id, call) => server.request(id, &call),
            Event::Progress => {}
            Event::Malformed(code, reason, body) => {
                client.reject(code, &reason);
                if String::from_utf8_lossy(&body).contains("didChange") {
                    server.lose_edit(&reason);
                }
            }
            Event::Disconnected => break,
        }
    }
    // The protocol asks for 1 if there was no `shutdown`.
    if server.phase == Phase::ShutDown { Status::Success } else { Status::Rejected }
}

impl<S: Service> Server<'_, S> {
    fn update(&mut self) -> Duration {
        let update = || self.service.update(&mut self.files, self.client);
        // A fault of ours on one version of one text must not end the session.
        let wait =
            (self.phase == Phase::Running).then(|| catch_unwind(AssertUnwindSafe(update)).ok());
        wait.flatten().unwrap_or(Duration::MAX)
    }

    fn request(&mut self, id: RequestId, call: &Call) {
        let method = &call.method;
        self.update();
        let answer = catch_unwind(AssertUnwindSafe(|| self.answer(call)));
        let failed = |_| Err(Refusal(ErrorCode::InternalError, format!("`{method}` failed")));
        self.client.send(match answer.unwrap_or_else(failed) {
            Ok(result) => Response::new_ok(id, result),
            Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn answer(&mut self, call: &Call) -> Answer {
        let method = call.method.as_str();
        let invalid =
            |error: serde_json::Error| Refusal(ErrorCode::InvalidParams, error.to_string());
        match (self.phase, method) {
            (Phase::Starting, "initialize") => {
                const INCREMENTAL: u8 = 2;
                let mut params: Value = call.params().map_err(invalid)?;
                self.phase = Phase::Running;
                params["processId"]
                    .as_u64()
                    .into_iter()
                    .for_each(|id| self.client.follow_process(id));
                let editor = params.get_mut("capabilities").map(Value::take).unwrap_or_default();
                let mut capabilities = self.service.initialize(Capabilities(editor));
                capabilities["textDocumentSync"] =
                    json!({ "openClose": true, "change": INCREMENTAL });
                let info = json!({ "name": "ichor", "version": env!("CARGO_PKG_VERSION") });
                Ok(json!({ "capabilities": capabilities, "serverInfo": info }))
            }
            (Phase::Starting, _) => {
                Err(Refusal(ErrorCode::ServerNotInitialized, "`initialize` comes first".into()))
            }
            (Phase::ShutDown, _) | (_, "initialize") => {
                Err(Refusal(ErrorCode::InvalidRequest, format!("it is too late for `{method}`")))
            }
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            _ if !method.starts_with("textDocument/") => Err(Refusal::unknown(method)),
            _ => {
                let params: Params = call.params().map_err(invalid)?;
                match self.files.get(&params.text_document.uri) {
                    Some(file) => self.service.answer(method, &params, file),
                    None if params.text_document.uri.is_empty() => {
                        Err(Refusal::missing("textDocument"))
                    }
                    None => Ok(Value::Null),
                }
            }
        }
    }

    fn notification(&mut self, call: &Call) {
        if self.phase != Phase::Running {
            return;
        }
        let method = call.method.strip_prefix("textDocument/").unwrap_or_default();
        let Params { text_document: document, content_changes, .. } = match call.params() {
            Ok(params) => params,
            Err(error) if method == "didChange" => return self.lose_edit(&error.to_string()),
            Err(_) => return,
        };
        let (uri, version) = (document.uri, document.version);
        match (method, document.text) {
            ("didOpen", Some(text)) => {
                self.lost.remove(&uri);
                self.open(uri, version, Text::new(&text));
            }
            ("didChange", _) => {
                for change in content_changes {
                    match (change.range, self.files.get_mut(&uri)) {
                        (Some(range), Some(file)) => file.text.edit(range, &change.text),
                        (None, Some(file)) => file.text = Text::new(&change.text),
                        (None, None) if self.lost.remove(&uri) => {
                            self.open(uri.clone(), version, Text::new(&change.text));
                        }
                        _ => {}
                    }
                }
                if let Some(file) = self.files.get_mut(&uri) {
                    file.version = version;
                    S::edited(&mut file.state);
                }
            }
            ("didClose", _) => {
                self.lost.remove(&uri);
                if let Some(file) = self.files.remove(&uri) {
                    file.publish(&[], self.client);
                }
            }
            _ => {}
        }
    }

    fn open(&mut self, uri: String, version: Option<i64>, text: Text) {
        self.files.insert(uri.clone(), File { uri, version, text, state: S::State::default() });
    }

    /// After an edit that cannot be read, any text may be stale, and an answer from it could undo
    /// the user's work. So none is served until the editor has sent the whole of it again.
    fn lose_edit(&mut self, reason: &str) {
        for (uri, file) in std::mem::take(&mut self.files) {
            file.publish(&[], self.client);
            self.lost.insert(uri);
        }
        self.client.alert(&format!(
            "Ichor could not read an edit ({reason}). Close the file and open it again."
        ));
    }
}
