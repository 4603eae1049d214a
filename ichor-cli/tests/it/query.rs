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
