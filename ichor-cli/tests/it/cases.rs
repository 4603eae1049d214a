//! `ichor test`.

use crate::sandbox::Sandbox;
use std::path::Path;

const CASES: &str = "\
A comment.

=== a number
1
---
(sum
    (term (NUMBER \"1\"))  )

==== dashes @root term
---
----
error at 1:1

=== wrong
(2)
---
(sum (term (NUMBER \"2\")))

=== new
1 +
";

#[test]
fn a_difference_is_shown_and_updated() {
    for line_end in ["\n", "\r\n"] {
        let sandbox = Sandbox::new().with("sum.cases", CASES.replace('\n', line_end));
        let out = sandbox.run("test sum.aether").exits(1).out;
        let diff = "FAILED sum.cases:14: wrong\n- (sum (term (NUMBER \"2\")))\n+ (sum (term (sum (term (NUMBER \"2\")))))\n";
        assert!(out.starts_with(diff) && out.ends_with("2 passed, 2 failed\n"), "{out}");
        assert_eq!(sandbox.read("sum.cases"), CASES.replace('\n', line_end));

        sandbox.run("test sum.aether --update").exits(0);
        let kept = CASES.replace("(term (NUMBER \"2\"))", "(term (sum (term (NUMBER \"2\"))))")
            + "---\nerror at 1:4: ";
        assert!(sandbox.read("sum.cases").starts_with(&kept.replace('\n', line_end)));
        assert_eq!(sandbox.run("test sum.aether").exits(0).out, "4 passed, 0 failed\n");
    }
}

#[test]
fn notes_around_an_expectation_are_kept() {
    let (sandbox, right) = (Sandbox::new(), "(sum (term (NUMBER \"1\")))");
    for (before, wrong, after) in [
        ("", "(sum (NUMBER \")\"))", "\n\nWhy (it is \"so\")."),
        ("(a note)\n", "(sum\n  (NUMBER \"2\")))", " ; mine"),
        ("", "(sum\n  (NUMBER \"2\")", "\nIt was never closed."),
        ("", "(sum\n  (NUMBER \"2\")", "\n(a note)"),
        ("", "(sum (term (NUMBER \"1\")))\n  (term\n    (NUMBER \"2\")))", "\n  (a \"note\")"),
        ("", "(sum (term (NUMBER \"1\"))) x:(NUMBER \"2\")", ""),
        ("errors are fine here\n", "error at 1:1: no", "\n# mine"),
    ] {
        let file = |expected| format!("=== a\n1\n---\n{before}{expected}{after}\n");
        sandbox.write("sum.cases", file(wrong));
        sandbox.run("test sum.aether --update").exits(0);
        assert_eq!(sandbox.read("sum.cases"), file(right));
        sandbox.run("test sum.aether").exits(0);
    }
    sandbox.write("sum.cases", "=== a\n1\n---\nTo do.\n");
    sandbox.run("test sum.aether --update").exits(0);
    assert_eq!(sandbox.read("sum.cases"), format!("=== a\n1\n---\n{right}\nTo do.\n"));
}

#[test]
fn a_place_on_the_next_line_counts() {
    let sandbox = Sandbox::new();
    for (place, status) in [("1:1", 0), ("9:9", 1)] {
        sandbox.write("sum.cases", format!("=== a\n+\n---\nerror\n  at {place}\n"));
        sandbox.run("test sum.aether").exits(status);
    }
}

#[test]
fn a_case_may_ask_for_crlf() {
    let cases = "=== a @root m @crlf\na\n\n---\n(m \"a\\r\\n\")\n=== b\na\n\n---\n\
        error at 1:2: expected a CRLF line break, found a line break\n";
    let sandbox = Sandbox::new().with("m.abnf", "m = \"a\" CRLF").with("m.cases", cases);
    assert_eq!(sandbox.run("test m.abnf").out, "2 passed, 0 failed\n");
    sandbox.run("convert m.abnf -o -").exits(2).says("leave it out");
    sandbox.run("convert m.abnf -o m.aether").exits(0);
    sandbox.run("fmt --check m.aether").exits(0);
}

#[test]
fn an_error_must_be_at_its_place() {
    let sandbox = Sandbox::new();
    for (expected, status) in
        [("error", 0), ("error at 1:12", 0), ("error at 1:1", 1), ("error at 1:12: no", 1), ("", 1)]
    {
        sandbox.write("sum.cases", format!("=== a\n1 + 2 + 3 + \n---\n{expected}"));
        sandbox.run("test sum.aether").exits(status);
    }
}

#[test]
fn a_file_that_was_joined_or_pasted() {
    let sandbox = Sandbox::new();
    sandbox.write("sum.cases", "\u{feff}=== a\n+\n---\nerror\n".repeat(2));
    assert_eq!(sandbox.run("test sum.aether").exits(0).out, "2 passed, 0 failed\n");
    sandbox.write("sum.cases", "=== a\n1\n---\n(sum “1”)\n");
    assert!(sandbox.run("test sum.aether").exits(1).out.contains("curly quotes"));
}

#[test]
fn a_bad_file_is_refused_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.run("test sum.aether").exits(2).says("create sum.cases with a line `=== a name`");
    for (text, cause) in [
        ("1 + 2\n", "has no case"),
        ("  === a\n  1\n", "must start its line"),
        ("=== a @root absent\n1\n", "sum.cases:1: "),
        ("=== a\n1\n---\n2\n---\nerror\n", "longer lines"),
    ] {
        sandbox.write("sum.cases", text);
        sandbox.run("test sum.aether --update").exits(2).says(cause);
        assert_eq!(sandbox.read("sum.cases"), text);
    }
}

#[test]
fn coverage_lists_what_no_case_took() {
    let sandbox = Sandbox::new().with("other.cases", "=== a\n1 + 2\n=== b\n(1 - \n");
    sandbox.run("test sum.aether other.cases --update").exits(0);
    let expected = "\
sum.aether:3:25: not reached in `sum`: \"-\"
sum.aether:4:18: not reached in `term`: \"(\" sum \")\"
reached 3 of 5 alternatives
2 passed, 0 failed
";
    for engine in ["peg", "lr", "glr"] {
        let run = sandbox.run(&format!("test sum.aether other.cases --coverage --engine {engine}"));
        assert_eq!(run.exits(0).out, expected);
    }
}

#[test]
fn the_examples_pass_their_cases() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples").read_dir().unwrap();
    let files = examples.flat_map(|it| it.unwrap().path().join("src").read_dir()).flatten();
    let mut cases: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    cases.retain(|path| path.extension().is_some_and(|it| it == "cases"));
    assert!(cases.len() >= 2);
    for path in cases {
        let output =
            Sandbox::new().command("test").arg(path.with_extension("aether")).output().unwrap();
        assert!(output.status.success(), "{path:?}: {}", String::from_utf8_lossy(&output.stdout));
    }
}

#[test]
fn a_note_that_reads_as_an_expectation_is_not_overwritten() {
    let sandbox = Sandbox::new();
    for note in ["(sum (NUMBER \"0\"))", "(a \"note\")", "error at run time"] {
        for expected in ["error at 1:1", "error at 9:9", "(sum\n  (NUMBER \"1\"))"] {
            let text = format!("=== a\n+\n---\nIt gave\n{note}\nbut now:\n{expected}\n");
            sandbox.write("sum.cases", &text);
            assert!(sandbox.run("test sum.aether").exits(1).out.contains("only the first"));
            sandbox.run("test sum.aether --update").exits(2).says("two expectations");
            assert_eq!(sandbox.read("sum.cases"), text);
        }
    }
}

#[test]
fn a_mistyped_case_or_expectation_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("sum.cases", "=== a\n+\n---\nerror\n\n== b\n1\n--\nerror\n");
    sandbox.run("test sum.aether").exits(0).says("sum.cases:6: this is read as a comment");
    for expected in ["(sum)", "Error at 1:1", "error: no"] {
        sandbox.write("sum.cases", format!("=== a\n+\n---\n{expected}\n"));
        assert!(sandbox.run("test sum.aether").exits(1).out.contains("is a note"), "{expected}");
    }
}
