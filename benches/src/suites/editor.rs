//! How long `ichor lsp` takes to answer an edit to the Lua grammar.

use crate::support::in_repository;
use anyhow::{Context, Result, ensure};
use harness::Bench;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::io::BufReader;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

const TARGET: Duration = Duration::from_millis(50);
const URI: &str = "file:///lua.aether";

pub fn run(bench: &mut Bench) -> Result<()> {
    let grammar = std::fs::read_to_string(in_repository("examples/lua/src/lua.aether"))?;
    let mut server =
        ichor_command().arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (input, output) = server.stdin.take().zip(server.stdout.take()).context("no pipes")?;
    let (mut output, (sender, messages)) = (BufReader::new(output), mpsc::channel());
    std::thread::spawn(move || {
        while let Ok(Some(message)) = Message::read(&mut output) {
            let _ = sender.send(message);
        }
    });
    let mut editor = Editor { input, messages, version: 0 };
    editor.ask("initialize", json!({ "capabilities": {} }))?;
    let document = json!({ "uri": URI, "languageId": "aether", "version": 0, "text": "" });
    editor.tell("textDocument/didOpen", json!({ "textDocument": document }))?;

    // Each edit has a problem that only its own stage finds, and the clock stops when that arrives.
    let on_lr = grammar.replacen("\n@root", "\n@engine lr\n@root", 1).replace("@engine peg", "");
    let edits = [
        ("a misspelt name", format!("{grammar} nosuch"), "undefined"),
        ("a token that never wins", format!("{grammar}\nLATE := \"x\" @pop"), "never-wins"),
        ("the same under `lr`", format!("{on_lr}\nLATE := \"x\" @pop"), "never-wins"),
    ];
    let rounds = if bench.settings.quick { 3 } else { 21 };
    for (edit, text, code) in edits {
        let mut times =
            (0..rounds).map(|_| editor.time(&text, code)).collect::<Result<Vec<_>>>()?;
        times.sort();
        let median = times[rounds / 2];
        let claim =
            format!("{edit} is reported in {median:.1?} on the wall clock (target: {TARGET:?})");
        bench.verdict("An edit to lua.aether", median <= TARGET, &claim);
    }
    editor.ask("shutdown", Value::Null)?;
    editor.tell("exit", Value::Null)?;
    ensure!(server.wait()?.success(), "the server failed");
    Ok(())
}

/// The command that `ICHOR` names, or else the repository's, built if need be.
fn ichor_command() -> Command {
    std::env::var_os("ICHOR").map(Command::new).unwrap_or_else(|| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--release", "--quiet", "--package", "ichor-cli", "--"]);
        cargo.current_dir(in_repository(""));
        cargo
    })
}

struct Editor {
    input: ChildStdin,
    messages: Receiver<Message>,
    version: i32,
}

impl Editor {
    fn tell(&mut self, method: &str, params: Value) -> Result<()> {
        Ok(Message::from(Notification::new(method.into(), params)).write(&mut self.input)?)
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<()> {
        Message::from(Request::new(0.into(), method.into(), params)).write(&mut self.input)?;
        while !matches!(self.messages.recv().context("the server has ended")?, Message::Response(_))
        {
        }
        Ok(())
    }

    /// The time from sending `text` to receiving a diagnostic with `code` for it.
    fn time(&mut self, text: &str, code: &str) -> Result<Duration> {
        self.version += 1;
        let (version, started) = (self.version, Instant::now());
        let document = json!({ "uri": URI, "version": version });
        let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.tell("textDocument/didChange", change)?;
        loop {
            let message = self.messages.recv_timeout(Duration::from_secs(30));
            let message = message.with_context(|| format!("the edit gives no `{code}`"))?;
            let Message::Notification(Notification { params, .. }) = message else { continue };
            let mut diagnostics = params["diagnostics"].as_array().into_iter().flatten();
            if params["version"] == version && diagnostics.any(|it| it["code"] == code) {
                return Ok(started.elapsed());
            }
        }
    }
}
