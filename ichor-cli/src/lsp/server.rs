//! The protocol's life cycle, and the texts that are open.

use super::protocol::{Answer, Params, Refusal};
use super::text::Text;
use super::transport::{Client, Event};
use crate::output::Status;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::Receiver;
use std::time::Duration;

/// What a server says of its texts.
pub trait Service {
    /// What it keeps for one version of a text. The default is for one that it has not yet seen.
    type State: Default;

    /// Its own capabilities, given the editor's.
    fn initialize(&mut self, editor: &Value) -> Value;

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

    pub fn location(&self, offsets: std::ops::Range<usize>) -> Value {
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
    phase: Phase,
}

/// Serves until the editor says `exit` or goes away.
pub fn serve(service: impl Service, client: &Client, events: &Receiver<Event>) -> Status {
    let mut server = Server { service, client, files: Files::new(), phase: Phase::Starting };
    loop {
        // A burst of edits is taken in whole before any of them is checked.
        let event = events.try_recv().or_else(|_| events.recv_timeout(server.update()));
        match event.unwrap_or(Event::Progress) {
            Event::Message(Message::Notification(it)) if it.method == "exit" => break,
            Event::Message(Message::Notification(it)) => server.notification(it),
            Event::Message(Message::Request(it)) => server.request(it),
            Event::Message(Message::Response(_)) | Event::Progress => {}
            Event::Malformed(code, reason) => client.reject(code, &reason),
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

    fn request(&mut self, Request { id, method, params }: Request) {
        self.update();
        let answer = catch_unwind(AssertUnwindSafe(|| self.answer(&method, params)));
        let failed = |_| Err(Refusal(ErrorCode::InternalError, format!("`{method}` failed")));
        self.client.send(match answer.unwrap_or_else(failed) {
            Ok(result) => Response::new_ok(id, result),
            Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn answer(&mut self, method: &str, params: Value) -> Answer {
        match (self.phase, method) {
            (Phase::Starting, "initialize") => {
                const INCREMENTAL: u8 = 2;
                self.phase = Phase::Running;
                let mut capabilities = self.service.initialize(&params["capabilities"]);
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
                let params: Params = serde_json::from_value(params)
                    .map_err(|error| Refusal(ErrorCode::InvalidParams, error.to_string()))?;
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

    fn notification(&mut self, Notification { method, params }: Notification) {
        let Ok(Params { text_document: document, content_changes, .. }) =
            serde_json::from_value(params)
        else {
            return;
        };
        let (uri, version) = (document.uri, document.version);
        match (method.as_str(), document.text) {
            _ if self.phase != Phase::Running => {}
            ("textDocument/didOpen", Some(text)) => {
                let file = File {
                    uri: uri.clone(),
                    version,
                    text: Text::new(&text),
                    state: S::State::default(),
                };
                self.files.insert(uri, file);
            }
            ("textDocument/didChange", _) => {
                let Some(file) = self.files.get_mut(&uri) else { return };
                for change in content_changes {
                    file.text = match change.range {
                        Some(range) => file.text.edited(range, &change.text),
                        None => Text::new(&change.text),
                    };
                }
                (file.version, file.state) = (version, S::State::default());
            }
            ("textDocument/didClose", _) => {
                if let Some(file) = self.files.remove(&uri) {
                    file.publish(&[], self.client);
                }
            }
            _ => {}
        }
    }
}
