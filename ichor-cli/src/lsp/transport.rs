//! Messages to and from the editor.
//!
//! `lsp_server::Connection` ends at the first malformed message, and allocates whatever length a
//! header claims, so only its message types are used.

use lsp_server::{ErrorCode, Message, Notification};
use serde_json::{Value, json};
use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver, Sender};

/// What the server waits for.
pub enum Event {
    Message(Message),
    /// Bytes that are no message, and why.
    Malformed(ErrorCode, String),
    /// A job has finished.
    Progress,
    Disconnected,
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
            let _ = reader.send(decode(&body));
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

fn decode(body: &[u8]) -> Event {
    match serde_json::from_slice(body) {
        Ok(message) => Event::Message(message),
        Err(error) if error.is_data() => {
            Event::Malformed(ErrorCode::InvalidRequest, "this is not a JSON-RPC message".into())
        }
        Err(error) => Event::Malformed(ErrorCode::ParseError, error.to_string()),
    }
}

impl Client {
    pub fn send(&self, message: impl Into<Message>) {
        self.settle(message.into().write(&mut io::stdout().lock()));
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.send(Notification { method: method.to_owned(), params });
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
