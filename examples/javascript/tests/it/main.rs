//! The corners of JavaScript's syntax. `.ci/suites/javascript.sh` holds the two lists, test262 and
//! real code to acorn.

use example_javascript::javascript;
use ichor::Grammar;
use ichor_runtime::{Node, Parser, Tree, internal};
use std::sync::LazyLock;

/// The tree, or where the error stands. Both backends must agree.
fn parse(source: &str) -> Result<Tree<'_>, usize> {
    static VM: LazyLock<Parser> =
        LazyLock::new(|| Grammar::load("src/javascript.aether").unwrap().compile().unwrap());
    let parse = |parser: &Parser| parser.parse(source).map_err(|error| error.span().range().start);
    let outcome = parse(&javascript::PARSER);
    assert_eq!(parse(&VM), outcome, "{source}");
    outcome
}

/// One case on each line, with `¶` for a line break.
fn cases(list: &str) -> impl Iterator<Item = String> {
    list.lines().map(|line| line.replace('¶', "\n"))
}

#[test]
fn takes_valid_code() {
    for source in cases(include_str!("../valid.txt")) {
        for saved in [source.replace('\n', "\r\n"), format!("\u{feff}{source}\n"), source] {
            assert!(parse(&saved).is_ok(), "{saved}");
        }
    }
}

#[test]
fn refuses_invalid_code() {
    for source in cases(include_str!("../invalid.txt")) {
        assert!(parse(&source).is_err(), "{source}");
    }
}

#[test]
fn valid_code_stays_on_the_fast_path() {
    for source in cases(include_str!("../valid.txt")) {
        assert_eq!(internal::fall_back(&mut javascript::PARSER.setup(), &source), None, "{source}");
    }
}

#[test]
fn deep_nesting_late_in_a_file_stays_on_the_fast_path() {
    let source = format!("{}{}d", "f(a, b);\n".repeat(20_000), "a ? b : ".repeat(100));
    assert_eq!(internal::fall_back(&mut javascript::PARSER.setup(), &source), None);
}

#[test]
fn operators_and_lines_group_as_in_javascript() {
    fn bracket(node: Node) -> String {
        match node.children().map(bracket).collect::<Vec<_>>() {
            parts if parts.is_empty() => node.text().into(),
            parts if parts.len() == 1 => parts.concat(),
            parts => format!("({})", parts.join(" ")),
        }
    }
    for (source, grouped) in [
        ("a = b ** -c * d", "(a = ((b ** (- c)) * d))"),
        ("a ? b : c => d, e", "((a b (c d)) e)"),
        ("a\n++\nb", "(a (++ b))"),
        ("a\n/b/g", "((a / b) / g)"),
        ("if (a) /b/g", "(a /b/g)"),
        ("`a${{b}}c`", "(`a${ b }c`)"),
    ] {
        assert_eq!(bracket(parse(source).unwrap().root()), grouped);
    }
}

/// Each of these is read twice at every level, once as an expression and once as a pattern.
#[test]
fn nested_patterns_take_no_exponential_time() {
    for (open, close) in [("(a = ", ") => b"), ("[a = ", "] = b"), ("++a[", "]")] {
        assert!(parse(&format!("{}c{}", open.repeat(60), close.repeat(60))).is_ok());
    }
}
