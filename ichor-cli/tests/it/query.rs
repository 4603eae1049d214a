//! `ichor query`.

use crate::sandbox::Sandbox;
use serde_json::{Value, json};

#[test]
fn captures_are_listed_in_the_order_of_files_and_places() {
    let sandbox = Sandbox::new()
        .with("a", "(1 + 2) - 3")
        .with("b", "4\n+ 5")
        .with("q.scm", "\u{feff}(sum op:_ @op)\r\n");
    let expected = "a:1:4: @op \"+\"\na:1:9: @op \"-\"\nb:2:1: @op \"+\"\n";
    assert_eq!(sandbox.run("query sum.aether q.scm a b").exits(0).out, expected);
    assert_eq!(
        sandbox.feed("query sum.aether (NUMBER)", "7").exits(0).out,
        "<stdin>:1:1: @match \"7\"\n"
    );

    let line = sandbox.run("query sum.aether q.scm b --format json").exits(0).out;
    let capture = json!({ "name": "op", "kind": "\"+\"", "start": 2, "end": 3, "line": 2, "column": 1, "text": "+" });
    assert_eq!(
        serde_json::from_str::<Value>(&line).unwrap(),
        json!({ "path": "b", "pattern": 0, "captures": [capture] })
    );
}

#[test]
fn trouble_with_one_file_does_not_stop_the_others() {
    let sandbox = Sandbox::new().with("broken", "1 + + 2").with("good", "3");
    let run = sandbox.run("query sum.aether (NUMBER) broken good").exits(1).says("broken:1:5");
    assert_eq!(run.out.lines().count(), 3);
    assert_eq!(
        sandbox.run("query sum.aether (NUMBER) absent good").exits(2).out.lines().count(),
        1
    );
}

#[test]
fn a_bad_query_is_refused() {
    let sandbox = Sandbox::new().with("good", "3");
    sandbox
        .run("query sum.aether (trem) good")
        .exits(2)
        .says("<query>:1:2")
        .says("did you mean `term`?");
    sandbox.run("query sum.aether absent.scm good").exits(2).says("cannot read absent.scm");
}

#[test]
fn text_that_is_not_utf8_is_compared_and_printed_as_bytes() {
    let grammar = r#"@grammar "g" @root s @bytes  W := [a-z\x80-\xFD]+  s := (W | "\xFF" | "=é")+"#;
    let sandbox = Sandbox::new()
        .with("g.aether", grammar)
        .with("g.peg", "s <- (w / '\\xFF' / [ =])+\nw <- [a-z\\x80-\\xFD]+")
        .with("a", b"\xe9abc x\xfdz x\xfdz \xff =\xc3\xa9");
    let (first, second) = (r#"a:1:1: @a "\xE9abc""#, r#"a:1:6: @a "x\xFDz""#);
    let (byte, sign) = (r#"a:1:14: @a "\xFF""#, r#"a:1:16: @a "=é""#);
    for (query, expected) in [
        ("((W) @a (W) @_b (#eq? @a @_b))", second),
        (r#"((W) @a (#match? @a "abc"))"#, first),
        (r#"((W) @a (#match? @a "(?-u)^\xE9"))"#, first),
        (r#"((W) @a (#eq? @a "\xE9abc"))"#, first),
        (r#"((W) @a (#any-of? @a "\uFFFD" "\xe9abc"))"#, first),
        (r#"(W "\xE9abc") @a"#, first),
        (r#"(W "\uFFFD") @a"#, ""),
        (r#"((W) @a (#match? @a "\xE9"))"#, ""),
        (r#""\xFF" @a"#, byte),
        (r#""=é" @a"#, sign),
    ] {
        let run = sandbox.run(&format!("query g.aether '{query}' a")).exits(0);
        assert_eq!(run.out.trim_end(), expected, "{query}");
    }
    let scannerless = sandbox.run(r#"query g.peg --bytes '(s "\xFF" @a)' a"#).exits(0);
    assert_eq!(scannerless.out.trim_end(), byte);

    sandbox.write("long", format!("a{}", "é".repeat(150)));
    let cut = format!("long:1:1: @match \"a{}\"...\n", "é".repeat(99));
    assert_eq!(sandbox.run("query g.aether (W) long").exits(0).out, cut);
}

#[test]
fn a_file_with_many_errors_is_searched_to_its_end_or_says_that_it_is_not() {
    let grammar = r#"@grammar "g" @root s  W := [a-z]+  s := (W "=" DIGIT ";")*"#;
    let sandbox = Sandbox::new()
        .with("g.aether", grammar)
        .with("a", "a = 1; b = 2; c = 3; d 4;\n".repeat(150));
    let whole = sandbox.run("query g.aether (W) a").exits(1);
    assert_eq!((whole.out.lines().count(), whole.err.contains("not searched")), (600, false));
    let part = sandbox.run("query g.aether (W) a --max-errors 5").exits(1);
    assert!(part.err.contains("the rest is not searched"), "{}", part.err);
}
