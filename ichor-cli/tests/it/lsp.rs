//! `ichor lsp`, as an editor talks to it.

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

const URI: &str = "file:///open";

struct Editor {
    server: Child,
    messages: Receiver<Value>,
    /// Those that came while another was awaited.
    passed: Vec<Value>,
    capabilities: Value,
    version: i32,
}

impl Editor {
    /// An editor that understands all that the server can say, but for versioned edits.
    fn start(arguments: &[&str], text: &str) -> Self {
        let wishes = json!({
            "workspace": { "semanticTokens": { "refreshSupport": true } },
            "textDocument": {
                "codeAction": { "codeActionLiteralSupport": {} },
                "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
                "hover": { "contentFormat": ["markdown"] },
                "publishDiagnostics": { "relatedInformation": true },
                "rename": { "prepareSupport": true },
            },
        });
        Self::wishing(&wishes, arguments, text)
    }

    fn wishing(wishes: &Value, arguments: &[&str], text: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ichor"));
        command.arg("lsp").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                let length: usize =
                    header.split_off(0)["Content-Length:".len()..].trim().parse().unwrap();
                let mut body = vec![0; "\r\n".len() + length];
                output.read_exact(&mut body).unwrap();
                let _ = sender.send(serde_json::from_slice(&body).unwrap());
            }
        });
        let mut editor =
            Self { server, messages, passed: Vec::new(), capabilities: Value::Null, version: 1 };
        editor.capabilities =
            editor.call("initialize", json!({ "capabilities": wishes }))["result"]["capabilities"]
                .take();
        editor.tell(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": URI, "version": 1, "text": text } }),
        );
        editor
    }

    fn tell(&mut self, method: &str, params: Value) {
        let message = Message::from(Notification::new(method.into(), params));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let message = Message::from(Request::new("call".to_owned().into(), method.into(), params));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
        self.receive(|message| message["id"] == "call")
    }

    /// The result of a request about the open file.
    fn ask(&mut self, method: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": URI });
        let response = self.call(&format!("textDocument/{method}"), params);
        response.get("result").unwrap_or_else(|| &response["error"]).clone()
    }

    fn receive(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.passed.iter().position(&wanted) {
                return self.passed.remove(index);
            }
            self.passed.push(self.messages.recv_timeout(Duration::from_secs(60)).unwrap());
        }
    }

    fn edit(&mut self, range: Value, text: &str) {
        self.version += 1;
        let (document, change) = (
            json!({ "uri": URI, "version": self.version }),
            json!({ "range": range, "text": text }),
        );
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [change] }),
        );
    }

    /// An edit whose text is spelt in JSON, which can hold more than a Rust string.
    fn edit_raw(&mut self, range: Value, spelt: &[u8]) {
        let change = json!({ "range": range, "text": "TEXT" });
        let params = json!({ "textDocument": { "uri": URI }, "contentChanges": [change] });
        let body = json!({ "method": "textDocument/didChange", "params": params }).to_string();
        let (before, after) = body.split_once("TEXT").unwrap();
        let body = [before.as_bytes(), spelt, after.as_bytes()].concat();
        let head = format!("Content-Length: {}\r\n\r\n", body.len());
        self.server.stdin.as_mut().unwrap().write_all(&[head.as_bytes(), &body].concat()).unwrap();
    }

    /// The next diagnostics of the present version.
    fn diagnostics(&mut self) -> Vec<Value> {
        let version = self.version;
        let message = self.receive(|message| message["params"]["version"] == version);
        message["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// Each semantic token as `line:column+length type`.
    fn colours(&mut self) -> Vec<String> {
        let data: Vec<usize> =
            serde_json::from_value(self.ask("semanticTokens/full", json!({}))["data"].take())
                .unwrap();
        let types = &self.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
        let (mut line, mut column) = (0, 0);
        let token = |token: &[usize]| {
            (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
            format!("{line}:{column}+{} {}", token[2], types[token[3]].as_str().unwrap())
        };
        data.chunks(5).map(token).collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn position(line: u32, character: u32) -> Value {
    json!({ "line": line, "character": character })
}

fn at(line: u32, character: u32) -> Value {
    json!({ "position": position(line, character) })
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": position(line, start), "end": position(line, end) })
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn a_quick_fix_mends_a_name_after_emoji_and_crlf() {
    let mut editor = Editor::start(
        &[],
        "\u{feff}@grammar \"g\" @root s\r\ns := \"😀é\" itme\r\nitem:=DIGIT\r\n",
    );
    let problems = editor.diagnostics();
    assert_eq!(
        (&problems[0]["code"], &problems[0]["range"]),
        (&json!("undefined"), &range(1, 11, 15))
    );
    assert_eq!(editor.ask("prepareRename", at(0, 20)), range(0, 20, 21));

    let actions = editor
        .ask("codeAction", json!({ "range": range(1, 12, 12), "context": { "diagnostics": [] } }));
    let edit = &actions[0]["edit"]["changes"][URI][0];
    editor.edit(edit["range"].clone(), edit["newText"].as_str().unwrap());
    assert!(editor.diagnostics().is_empty());
    assert_eq!(
        editor.ask("formatting", json!({}))[0]["newText"],
        "@grammar \"g\"\r\n@root s\r\n\r\ns    := \"😀é\" item\r\nitem := DIGIT\r\n"
    );
}

#[test]
fn everything_works_in_a_file_with_errors() {
    let text =
        "@grammar \"g\" @root s\ns := item+ nope\n; One entry.\nitem := n:DIGIT\nhalf := (item | ";
    let mut editor = Editor::start(&[], text);
    assert_eq!(each(&editor.diagnostics().into(), "code"), json!(["undefined", "syntax"]));

    let hover = editor.ask("hover", at(1, 6))["contents"]["value"].take();
    assert_eq!(
        hover,
        "```aether\nitem := n:DIGIT\n```\n\nOne entry.\n\n`item` captures `n` (one).\n\nStarts with `DIGIT`."
    );
    assert_eq!(editor.ask("definition", at(4, 10))["range"], range(3, 0, 4));
    let uses = editor.ask("references", at(3, 0));
    assert_eq!(each(&uses, "range"), json!([range(1, 5, 9), range(4, 9, 13)]));
    let renamed = editor.ask("rename", json!({ "position": position(3, 0), "newName": "entry" }));
    assert_eq!(
        each(&renamed["changes"][URI], "range"),
        json!([range(1, 5, 9), range(3, 0, 4), range(4, 9, 13)])
    );
    let refused = editor.ask("rename", json!({ "position": position(3, 0), "newName": "half" }));
    assert_eq!(refused["message"], "`half` is in use already");
    assert_eq!(each(&editor.ask("completion", at(4, 16)), "label")[1], "item");
    assert_eq!(
        each(&editor.ask("documentSymbol", json!({})), "name"),
        json!(["s", "item", "half"])
    );
    assert_eq!(
        editor.colours()[9..14],
        ["2:0+12 comment", "3:0+4 function", "3:5+2 operator", "3:8+1 property", "3:10+5 type"]
    );
    assert_eq!(editor.ask("formatting", json!({})), Value::Null);
}

#[test]
fn edits_are_answered_while_tables_are_being_built() {
    // Each rule waits for a word of its own, so the states are all the sets of rules.
    let words: Vec<_> = (0..24).map(|n| format!("\"w{n}\"")).collect();
    let rule = |n: usize| {
        format!(
            "r{n} := ({}) r{n} | \"end{n}\"\n",
            [&words[..n], &words[n + 1..]].concat().join(" | ")
        )
    };
    let names: Vec<_> = (0..24).map(|n| format!("r{n}")).collect();
    let rules: String = (0..24).map(rule).collect();
    let mut editor = Editor::start(
        &[],
        &format!("@grammar \"g\" @root s @engine lr\ns := {}\n{rules}", names.join(" | ")),
    );
    assert!(editor.diagnostics().is_empty());
    assert_eq!(editor.ask("definition", at(1, 5))["range"], range(2, 0, 2));

    editor
        .edit(Value::Null, "@grammar \"g\" @root s @engine lr\ns := a | b  a := \"x\"  b := \"x\"");
    while editor.diagnostics().iter().all(|problem| problem["code"] != "conflict") {}
}

#[test]
fn bad_messages_get_errors_and_the_session_goes_on() {
    let mut editor = Editor::start(&[], "s := \"a\"");
    let frames: [(&[u8], i32); 3] = [
        (b"Content-Length: 3\r\n\r\n{]\xff", -32700),
        (b"noise\r\nContent-Length: x\r\n\r\n{}Content-Length: 2\r\n\r\n[]", -32600),
        (b"content-length: 2\n\n{}", -32600),
    ];
    for (frame, code) in frames {
        editor.server.stdin.as_mut().unwrap().write_all(frame).unwrap();
        assert_eq!(editor.receive(|message| message.get("error").is_some())["error"]["code"], code);
    }
    assert_eq!(editor.ask("hover", json!({ "position": "here" }))["code"], -32602);
    assert_eq!(editor.ask("hover", json!({}))["code"], -32602);
    assert_eq!(editor.ask("nonesuch", json!({}))["code"], -32601);
    assert_eq!(editor.ask("hover", at(99, 99)), Value::Null);
    editor.edit(json!({ "start": position(9, 9), "end": position(0, 0) }), " s");
    assert_eq!(editor.ask("definition", at(0, 99))["range"], range(0, 0, 1));

    editor.tell("textDocument/didClose", json!({ "textDocument": { "uri": URI } }));
    editor.edit(Value::Null, "t := s");
    assert_eq!(editor.ask("documentSymbol", json!({})), Value::Null);
    assert_eq!(editor.call("shutdown", Value::Null)["result"], Value::Null);
    editor.tell("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn halves_of_characters_are_edits_like_any_other() {
    let mut editor = Editor::start(&[], "s  := \"😀\"");
    editor.edit_raw(range(0, 8, 9), br"\ude01");
    editor.edit_raw(range(0, 10, 10), br" ; \ud83d");
    assert_eq!(editor.ask("formatting", json!({}))[0]["newText"], "s := \"😁\" ; \u{fffd}\n");
    editor.edit_raw(range(0, 14, 14), b"\xed\xb8\x82");
    assert_eq!(editor.ask("formatting", json!({}))[0]["newText"], "s := \"😁\" ; 😂\n");
}

#[test]
fn after_an_unreadable_edit_the_stale_text_is_not_served() {
    for unreadable in [&b"\xff"[..], b"\""] {
        let mut editor = Editor::start(&[], "s  := \"a\"");
        editor.edit_raw(range(0, 0, 0), unreadable);
        editor.receive(|message| message["method"] == "window/showMessage");
        editor.edit(range(0, 0, 0), " ");
        assert_eq!(editor.ask("formatting", json!({})), Value::Null);
        editor.edit(Value::Null, "t  := \"b\"");
        assert_eq!(editor.ask("formatting", json!({}))[0]["newText"], "t := \"b\"\n");
    }
}

#[test]
fn edits_keep_the_line_ends_and_the_mark() {
    let mut editor = Editor::start(&[], "\u{feff}@grammar \"g\"\r\ns  := \"a\"\r\n");
    let all = json!({ "start": position(0, 0), "end": position(2, 0) });
    let actions = editor.ask("codeAction", json!({ "range": all }));
    assert_eq!(actions[0]["edit"]["changes"][URI][0]["newText"], "@root s\r\n");
    assert_eq!(editor.ask("formatting", json!({}))[0]["range"]["start"], position(0, 1));
    let others = json!({ "range": all, "context": { "only": ["refactor"] } });
    assert_eq!(editor.ask("codeAction", others), json!([]));
}

#[test]
fn an_editor_gets_only_what_it_understands() {
    let text = "@grammar \"g\" @root s\ns := N nope\nN := DIGIT\nN := ALPHA";
    let mut editor = Editor::wishing(&json!({}), &[], text);
    assert_eq!(editor.capabilities["renameProvider"], true);
    assert_eq!(editor.capabilities["codeActionProvider"], false);
    assert!(editor.diagnostics().iter().all(|it| it.get("relatedInformation").is_none()));
    let hover = editor.ask("hover", at(1, 5))["contents"].take();
    assert_eq!(hover, json!({ "kind": "plaintext", "value": "N := DIGIT" }));
    assert_eq!(editor.ask("documentSymbol", json!({}))[0]["location"]["range"], range(1, 0, 11));
    let kinds = each(&editor.ask("completion", at(1, 5)), "kind");
    assert!(kinds.as_array().unwrap().iter().all(|kind| kind.as_u64() <= Some(18)));

    let wishes = json!({
        "workspace": { "workspaceEdit": { "documentChanges": true } },
        "textDocument": { "semanticTokens": { "tokenTypes": ["function"] } },
    });
    let mut editor = Editor::wishing(&wishes, &[], "s := \"a\"");
    let renamed = editor.ask("rename", json!({ "position": position(0, 0), "newName": "t" }));
    assert_eq!(renamed["documentChanges"][0]["textDocument"]["version"], 1);
    assert_eq!(editor.colours(), ["0:0+1 function"]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_server_ends_with_its_editor() {
    let mut stand_in = Editor::start(&[], "");
    let mut editor = Editor::start(&[&format!("--clientProcessId={}", stand_in.server.id())], "");
    stand_in.tell("exit", Value::Null);
    stand_in.server.wait().unwrap();
    // Its standard input stays open.
    let _input = editor.server.stdin.take();
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

const BLOCKS: &str = r##"@grammar "blocks" @root file @skip SPACE, NOTE
NOTE := "#" [^\n]*   NAME := [a-z]+   TEXT := /"[^"]*"/   COUNT := [0-9]+
file := item*
item := "let" NAME "=" (TEXT | COUNT) ";" | 'group' "{" item* "}""##;

#[test]
fn a_grammar_alone_gives_errors_colours_folds_and_selections() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("blocks.aether");
    std::fs::write(&path, BLOCKS).unwrap();
    let text =
        "# 😀\r\n# b\r\ngroup {\r\n  let group = \"😀\r\nx\" ;\r\n  let b 2;\r\n}\r\nlet c = = 3;";
    let mut editor = Editor::start(&["--grammar", path.to_str().unwrap()], text);

    assert_eq!(
        each(&editor.diagnostics().into(), "range"),
        json!([range(5, 8, 9), range(7, 8, 9)])
    );
    let colours = [
        "0:0+4 comment",
        "1:0+3 comment",
        "2:0+5 keyword",
        "3:2+3 keyword",
        "3:6+5 variable",
        "3:12+1 operator",
        "3:14+3 string",
        "4:0+2 string",
    ];
    assert_eq!(editor.colours()[..8], colours);
    let folds = editor.ask("foldingRange", json!({}));
    assert_eq!(
        (each(&folds, "startLine"), each(&folds, "endLine")),
        (json!([0, 2, 3]), json!([1, 6, 4]))
    );
    let selections =
        editor.ask("selectionRange", json!({ "positions": [position(3, 7), position(99, 0)] }));
    assert_eq!(selections[0]["range"], range(3, 6, 11));
    assert_eq!(
        selections[0]["parent"]["range"],
        json!({ "start": position(3, 2), "end": position(4, 4) })
    );
    assert_eq!(selections[1]["range"], range(7, 12, 12));
}

#[test]
fn the_grammar_is_followed_as_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("blocks.aether");
    std::fs::write(&path, BLOCKS).unwrap();
    let mut editor = Editor::start(&["--grammar", path.to_str().unwrap()], "let a = b;");
    assert_eq!(editor.diagnostics().len(), 1);

    std::fs::write(&path, BLOCKS.replace("(TEXT", "(NAEM | TEXT")).unwrap();
    editor.receive(|message| {
        message["params"]["message"].to_string().contains("did you mean `NAME`")
    });
    assert_eq!(editor.colours()[0], "0:0+3 keyword");

    std::fs::write(&path, BLOCKS.replace("(TEXT", "(NAME  | TEXT")).unwrap();
    assert!(editor.diagnostics().is_empty());
    editor.receive(|message| message["method"] == "workspace/semanticTokens/refresh");
}

#[test]
fn queries_give_colours_and_an_outline() {
    let grammar = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/lua/src/lua.aether");
    let text = "function M.f(a)\n  local function g() end\n  return io.read(MAX) -- c\nend\nM.h = function() end";
    let mut editor = Editor::start(&["--grammar", grammar], text);
    let colours = editor.colours();
    for colour in [
        "0:0+8 keyword",
        "0:11+1 function",
        "0:13+1 parameter",
        "2:9+2 variable",
        "2:12+4 function",
        "2:17+3 enumMember",
        "2:22+4 comment",
        "4:2+1 function",
    ] {
        assert!(colours.iter().any(|it| it == colour), "{colour} is not in {colours:?}");
    }
    let outline = editor.ask("documentSymbol", json!({}));
    assert_eq!(each(&outline, "name"), json!(["M.f", "M.h"]));
    assert_eq!(outline[0]["children"][0]["selectionRange"], range(1, 17, 18));
    let part = editor.ask("semanticTokens/range", json!({ "range": range(2, 12, 16) }));
    assert_eq!(part["data"], json!([2, 12, 4, 7, 0]));
}

#[test]
fn the_queries_are_followed_as_they_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let [grammar, queries] = ["blocks.aether", "blocks.scm"].map(|name| folder.path().join(name));
    std::fs::write(&grammar, BLOCKS).unwrap();
    std::fs::write(&queries, "(NAEM) @type").unwrap();
    let mut editor = Editor::start(&["--grammar", grammar.to_str().unwrap()], "let a # b\n= 1;");
    editor.receive(|message| {
        message["params"]["message"].to_string().contains("did you mean `NAME`")
    });
    assert_eq!(editor.colours()[1], "0:4+1 variable");
    editor.receive(|message| message["method"] == "textDocument/publishDiagnostics");

    std::fs::write(&queries, "(item) @string (NAME) @label (NAME) @type.builtin (COUNT) @none")
        .unwrap();
    editor.receive(|message| message["method"] == "workspace/semanticTokens/refresh");
    let expected = [
        "0:0+4 string",
        "0:4+1 type",
        "0:5+1 string",
        "0:6+3 comment",
        "1:0+2 string",
        "1:3+1 string",
    ];
    assert_eq!(editor.colours(), expected);
}

#[test]
fn imports_are_followed_in_both_directions() {
    let folder = tempfile::Builder::new().prefix("a b").tempdir().unwrap();
    let uri = |name: &str| format!("file://{}/{name}", folder.path().display()).replace(' ', "%20");
    let (main, part) =
        ("@grammar \"g\" @root s @import \"part.aether\"\ns := pair\nN := [a-z]", "pair := N N");
    std::fs::write(folder.path().join("main.aether"), main).unwrap();
    std::fs::write(folder.path().join("part.aether"), part).unwrap();
    let mut editor = Editor::start(&[], "");
    let mut open = |name: &str, text: &str, shown_in: &str| {
        let document = json!({ "uri": uri(name), "version": 1, "text": text });
        editor.tell("textDocument/didOpen", json!({ "textDocument": document }));
        let message = editor.receive(|message| message["params"]["uri"] == uri(shown_in));
        message["params"]["diagnostics"].to_string()
    };
    // The part has no pragmas, and uses a token of its importer.
    assert_eq!(open("part.aether", part, "part.aether"), "[]");
    assert_eq!(open("main.aether", main, "main.aether"), "[]");
    assert!(open("part.aether", "pair := N M", "main.aether").contains("part.aether:1:11"));

    let (document, position) =
        (json!({ "uri": uri("main.aether") }), json!({ "line": 1, "character": 6 }));
    let answer = editor
        .call("textDocument/definition", json!({ "textDocument": document, "position": position }));
    assert_eq!(answer["result"]["uri"], uri("part.aether"));

    // A grammar of its own may be imported too.
    let outer = "@grammar \"o\" @root t @import \"main.aether\" t := s";
    std::fs::write(folder.path().join("outer.aether"), outer).unwrap();
    let position = json!({ "line": 1, "character": 0 });
    let answer = editor.call(
        "textDocument/rename",
        json!({ "textDocument": document, "position": position, "newName": "z" }),
    );
    assert!(answer["error"]["message"].to_string().contains("outer.aether"), "{answer}");
}

#[test]
fn an_edited_file_is_served_as_a_freshly_opened_one() {
    let grammar = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/lua/src/lua.aether");
    let mut lines = vec!["function f(a) return g('é', a) end".to_owned(); 300];
    let mut editor = Editor::start(&["--grammar", grammar], &lines.join("\n"));
    for (line, text) in [(150, "x = "), (150, "y "), (7, "--[[ "), (9, "]] "), (299, "local ")] {
        editor.diagnostics();
        editor.edit(range(line, 0, 0), text);
        lines[line as usize].insert_str(0, text);
    }
    let mut fresh = Editor::start(&["--grammar", grammar], &lines.join("\n"));
    let problems = fresh.diagnostics();
    assert!(!problems.is_empty() && editor.diagnostics() == problems);
    assert_eq!(editor.colours(), fresh.colours());
    assert_eq!(editor.ask("documentSymbol", json!({})), fresh.ask("documentSymbol", json!({})));
}
