//! Messages to and from the editor.
//!
//! `lsp_server::Connection` ends at the first malformed message, refuses a lone surrogate, and
//! allocates whatever length a header claims. So only its types for outgoing messages are used.

use lsp_server::{ErrorCode, Message, Notification, RequestId};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

/// What the server waits for.
pub enum Event {
    Request(RequestId, Call),
    Notification(Call),
    /// Bytes that are no message, and why.
    Malformed(ErrorCode, String, Vec<u8>),
    /// A job has finished, or the editor has answered a request.
    Progress,
    Disconnected,
}

/// A request or a notification, whose parameters have not been read yet.
pub struct Call {
    pub method: String,
    body: Vec<u8>,
}

impl Call {
    pub fn params<P: DeserializeOwned + Default>(&self) -> serde_json::Result<P> {
        #[derive(Deserialize)]
        struct Body<P> {
            params: Option<P>,
        }
        serde_json::from_slice(&self.body).map(|Body { params }| params.unwrap_or_default())
    }
}

/// The way to the editor.
pub struct Client {
    pub events: Sender<Event>,
}

/// Starts to read standard input.
pub fn connect() -> (Client, Receiver<Event>) {
    let (events, receiver) = mpsc::channel();
    let reader = events.clone();
    std::thread::spawn(move || {
        while let Ok(Some(body)) = read_frame(&mut io::stdin().lock()) {
            let _ = reader.send(decode(body));
        }
        let _ = reader.send(Event::Disconnected);
    });
    (Client { events }, receiver)
}

/// The next body. It passes over all that precedes a length, and so finds its way back after a
/// frame whose header was wrong.
fn read_frame(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut bytes = Vec::new();
        if input.read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&bytes).to_ascii_lowercase();
        if let Some((_, digits)) = line.rsplit_once("content-length:") {
            length = digits.trim().parse().ok();
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            bytes.clear();
            input.take(length).read_to_end(&mut bytes)?;
            return Ok(Some(bytes));
        }
    }
}

fn decode(body: Vec<u8>) -> Event {
    #[derive(Deserialize)]
    struct Head {
        id: Option<RequestId>,
        method: Option<String>,
    }
    match serde_json::from_slice(&body) {
        Ok(Head { id: Some(id), method: Some(method) }) => {
            Event::Request(id, Call { method, body })
        }
        Ok(Head { id: None, method: Some(method) }) => Event::Notification(Call { method, body }),
        Ok(Head { id: Some(_), method: None }) => Event::Progress,
        Err(error) if !error.is_data() => {
            Event::Malformed(ErrorCode::ParseError, error.to_string(), body)
        }
        _ => Event::Malformed(
            ErrorCode::InvalidRequest,
            "this is not a JSON-RPC message".into(),
            body,
        ),
    }
}

impl Client {
    pub fn send(&self, message: impl Into<Message>) {
        self.settle(message.into().write(&mut io::stdout().lock()));
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.send(Notification { method: method.to_owned(), params });
    }

    /// Shows the user an error.
    pub fn alert(&self, message: &str) {
        const ERROR: u8 = 1;
        self.notify("window/showMessage", json!({ "type": ERROR, "message": message }));
    }

    /// Ends the session once a process has gone. One that `/proc` does not show, as on another
    /// system or from inside a container, is known to have gone only by the end of standard input.
    pub fn follow_process(&self, id: u64) {
        let (process, events) = (PathBuf::from(format!("/proc/{id}")), self.events.clone());
        if process.exists() {
            std::thread::spawn(move || {
                while process.exists() {
                    std::thread::sleep(Duration::from_millis(500));
                }
                let _ = events.send(Event::Disconnected);
            });
        }
    }

    /// Answers a message whose id is unknown, which `lsp_server::Response` cannot do.
    pub fn reject(&self, code: ErrorCode, message: &str) {
        let error = json!({ "code": code as i32, "message": message });
        let body = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
        let mut out = io::stdout().lock();
        self.settle(
            write!(out, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| out.flush()),
        );
    }

    fn settle(&self, written: io::Result<()>) {
        if written.is_err() {
            let _ = self.events.send(Event::Disconnected);
        }
    }
}
