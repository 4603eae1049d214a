//! `ichor parse`.

use crate::sandbox::{SUM, Sandbox};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};

#[test]
fn each_format_has_a_result_for_each_input() {
    let sandbox = Sandbox::new().with("good", "1-2").with("bad", "1 + +");
    let tree = sandbox.feed("parse sum.aether", "7").exits(0).out;
    assert_eq!(tree, "sum 0..1\n  term 0..1\n    NUMBER \"7\" 0..1\n");

    let run = sandbox.run("parse sum.aether bad good --format sexp").exits(1);
    assert_eq!(run.out, "\n(sum (term (NUMBER \"1\")) op:\"-\" (term (NUMBER \"2\")))\n");
    run.says("--> bad:1:5").says("2 files: 1 parsed, 1 failed");
    assert_eq!(sandbox.run("parse sum.aether good good --quiet").exits(0).out, "");

    let run = sandbox.run("parse sum.aether good bad absent --format json").exits(2);
    let lines: Vec<Value> =
        run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let parser = ichor::Grammar::from_text(SUM).unwrap().compile().unwrap();
    let tree = json!(parser.parse("1-2").unwrap());
    assert_eq!(lines[0], json!({ "path": "good", "ok": true, "tree": tree, "errors": [] }));
    let error = &lines[1]["errors"][0];
    assert_eq!(["start", "end", "line", "column"].map(|key| &error[key]), [4, 5, 1, 5]);
    assert_eq!(error["expected"].as_array().unwrap().len(), 2);
    assert_eq!(error["help"].as_str(), parser.parse(&sandbox.read("bad")).unwrap_err().help());
    assert_eq!([&lines[2]["path"], &lines[2]["ok"]], [&json!("absent"), &json!(false)]);
}

#[test]
fn every_error_is_reported_up_to_a_limit() {
    let (sandbox, input) = (Sandbox::new(), "1 + + 2 + 3 + 4 5 + 6");
    sandbox.feed("parse sum.aether", input).exits(1).says(":1:5").says(":1:17");
    sandbox.feed("parse sum.aether --max-errors 1", input).exits(1).says("has more errors");
}

#[test]
fn many_files_come_out_in_order() {
    let sandbox = Sandbox::new();
    let names: Vec<_> = (0..60).map(|number| number.to_string()).collect();
    for (index, name) in names.iter().enumerate() {
        sandbox.write(name, " ".repeat(index % 7 * 3000) + name);
    }
    let out =
        sandbox.run(&format!("parse sum.aether --format sexp {}", names.join(" "))).exits(0).out;
    assert!(out.lines().map(|line| line.split('"').nth(1).unwrap()).eq(&names));
}

#[test]
fn files_may_be_utf16_and_must_decode() {
    let units = || "\u{feff}1 +\r\n2".encode_utf16();
    let sandbox = Sandbox::new()
        .with("plain", "1 +\r\n2")
        .with("marked", "\u{feff}1 +\r\n2")
        .with("little", units().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        .with("big", units().flat_map(u16::to_be_bytes).collect::<Vec<_>>())
        .with("latin", b"1 +\n2\xe9");
    for name in ["marked", "little", "big"] {
        assert_eq!(
            sandbox.run(&format!("parse sum.aether {name}")),
            sandbox.run("parse sum.aether plain")
        );
    }
    sandbox.run("parse sum.aether latin").exits(2).says("latin:2:2: these bytes are not text");
}

#[test]
fn a_deep_tree_prints_in_every_format() {
    let sandbox = Sandbox::new().with("deep", "(".repeat(20_000) + "1" + &")".repeat(20_000));
    for format in ["tree", "sexp", "json"] {
        let out = sandbox.run(&format!("parse sum.aether deep --format {format}")).exits(0).out;
        assert_eq!(out.matches("term").count(), 20_001);
    }
    sandbox.run("parse sum.aether deep --max-depth 100").exits(1);
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let sandbox = Sandbox::new().with("long", "1+".repeat(10_000) + "1");
    let mut child = sandbox.command("parse sum.aether long").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}

#[test]
fn a_trace_tells_what_was_tried() {
    let sandbox = Sandbox::new();
    let trace = |engine| {
        sandbox.feed(&format!("parse sum.aether --trace --engine {engine}"), "1 + (2 -").exits(1)
    };
    trace("peg").says(
        "\
1:1     sum matched \"1\"
1:1     | term matched \"1\"
1:5     | term failed at the end (1:9): expected NUMBER or \"(\"
1:6     | | sum matched \"2\"
1:6     | | | term matched \"2\"
1:9     | | | term failed at the end (1:9): expected NUMBER or \"(\"
",
    );
    trace("lr").says("1:1     sum failed at the end (1:9)").says("1:1     | term matched \"1\"");
}

#[test]
fn watching_runs_again_after_each_save() {
    struct Watcher(std::process::Child);
    impl Drop for Watcher {
        fn drop(&mut self) {
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }

    let sandbox = Sandbox::new().with("input", "1");
    sandbox.run("parse sum.aether --watch").exits(2).says("standard input");
    let mut watcher =
        Watcher(sandbox.command("parse sum.aether input --format sexp --watch").spawn().unwrap());
    let mut out = BufReader::new(watcher.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut err = BufReader::new(watcher.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(out.next().unwrap(), r#"(sum (term (NUMBER "1")))"#);
    sandbox.write("input", "22");
    assert!(out.any(|line| line == r#"(sum (term (NUMBER "22")))"#));
    sandbox.write("sum.aether", "@grammar");
    assert!(err.any(|line| line.contains("sum.aether:1:")));
    sandbox.write("sum.aether", SUM.replace("term", "item"));
    assert!(out.any(|line| line == r#"(sum (item (NUMBER "22")))"#));
}

#[test]
fn recover_prints_the_tree_beside_the_errors_in_every_format() {
    let sandbox = Sandbox::new();
    let run = |format: &str| {
        let run = sandbox.feed(&format!("parse sum.aether --recover --format {format}"), "(1");
        run.exits(1).says("is not closed").out
    };
    assert_eq!(run("sexp"), "(sum (term (sum (term (NUMBER \"1\"))) (missing \"\")))\n");
    assert!(run("tree").ends_with("\n    missing \"\" 2..2\n"));
    let line: serde_json::Value = serde_json::from_str(&run("json")).unwrap();
    assert!(
        line["ok"] == false && line["tree"]["kind"] == "sum" && line["errors"][0]["start"] == 2
    );
    assert_eq!(run("sexp --quiet"), "");
}

#[test]
fn each_shows_only_text_that_the_input_has() {
    let grammar = r#"@grammar "g" @root s  s := "[" item ("," item)* "]"  item := DIGIT"#;
    let sandbox = Sandbox::new().with("g.aether", grammar).with("two", "[1, x, 2, y, 3]\n");
    let sandbox = sandbox.with("one", "[x]").with("marked", "\u{feff}[1]");
    let run = |file: &str| sandbox.run(&format!("parse g.aether {file} --each item"));
    run("two").exits(1).says("1 | ..., 2, y, 3]");
    assert_eq!(run("one").exits(1).err.matches("error:").count(), 1);
    assert!(run("marked").exits(0).out.starts_with("item 1..2"));
}

#[test]
fn each_prints_items_with_the_offsets_of_the_whole_input() {
    let sandbox = Sandbox::new().with("long", "1 + ".repeat(20_000) + "22");
    let run = |options: &str| sandbox.run(&format!("parse sum.aether long --each {options}"));
    assert!(
        run("term").exits(0).out.ends_with("term 80000..80002\n  NUMBER \"22\" 80000..80002\n")
    );
    let lines = run("term --format json").exits(0).out;
    let last: serde_json::Value = serde_json::from_str(lines.lines().last().unwrap()).unwrap();
    assert!(lines.lines().count() == 20_001 && last["tree"]["start"] == 80_000);
    run("sum --max-item 100").exits(1).says("`--max-item` raises");
    run("nothing").exits(2).says("no rule `nothing`");
    run("trem").exits(2).says("did you mean `term`?");
    run("number").exits(2).says("did you mean `NUMBER`?");
}

#[test]
fn keeping_an_alternative_names_its_rule() {
    let sandbox = Sandbox::new().with("G.g4", "grammar G; s : t EOF ; t : 'a' # Let | 'b' # If ;");
    sandbox.run("parse G.g4 --keep Let").exits(2).says("`Let` is an alternative of `t`");
}

#[test]
fn a_flex_action_that_reports_an_error_still_changes_the_condition() {
    let sandbox = Sandbox::new().with("g.y", "%token W\n%%\ns: %empty | s W;");
    for (enter, action, is_left) in [
        ("BEGIN(S);", r#"yyerror("open"); BEGIN(INITIAL);"#, true),
        ("BEGIN(S);", r#"BEGIN(INITIAL); yyerror("open");"#, true),
        ("BEGIN(S);", r#"yyerror("open"); unput('x'); BEGIN 0; return W;"#, true),
        ("yy_push_state(S);", r#"yyerror("open"); yy_pop_state();"#, true),
        ("BEGIN(S);", r#"yyerror("open"); return W; BEGIN(INITIAL);"#, false),
    ] {
        let rules = format!("[a-z]+ return W;\n! {enter}\n<S>. ;\n<S>\\n {{ {action} }}\n");
        sandbox.write("g.l", format!("%x S\n%%\n{rules}"));
        let run = sandbox.feed("parse g.y --with g.l --recover", "a !b\nc d").exits(1).says("open");
        assert_eq!(run.out.contains(r#"W "d""#), is_left, "{action}\n{}", run.out);
    }
}
