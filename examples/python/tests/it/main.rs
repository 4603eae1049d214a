//! The corners of Python's syntax. `.ci/suites/python.sh` holds the two lists, and real code, to
//! `ast.parse`.

use example_python::python::{self, views};
use ichor::Grammar;
use ichor_runtime::{Node, Parser, Tree};
use std::sync::LazyLock;

/// The tree, or where the error stands. Both backends must agree.
fn parse(source: &str) -> Result<Tree<'_>, usize> {
    static VM: LazyLock<Parser> =
        LazyLock::new(|| Grammar::load("src/python.aether").unwrap().compile().unwrap());
    let parse = |parser: &Parser| parser.parse(source).map_err(|error| error.span().range().start);
    let outcome = parse(&python::PARSER);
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
fn operators_group_as_in_python() {
    fn bracket(node: Node) -> String {
        match node.children().map(bracket).collect::<Vec<_>>() {
            parts if parts.is_empty() => node.text().into(),
            parts => format!("({})", parts.join(" ")),
        }
    }
    for (source, grouped) in [
        ("-a ** -b ** c", "(- (a ** (- (b ** c))))"),
        ("a < b + c in d", "(a < (b + c) in d)"),
        ("not a == b or c and d and e", "((not (a == b)) (c d e))"),
        ("a if b else (c) if d else e", "(a b (c d e))"),
    ] {
        let tree = python::PARSER.setup().root("expr").unwrap().parse(source).unwrap();
        assert_eq!(bracket(tree.root()), grouped);
    }
}

#[test]
fn parentheses_and_names_make_no_wrappers() {
    let tree = parse("(a) + ((1))").unwrap();
    let sum = tree.root().descendants().find(|node| node.name() == "binary").unwrap();
    let Ok(views::Expr::Binary(sum)) = sum.view() else { panic!("{sum}") };
    assert_eq!(sum.text(), "(a) + ((1))");
    assert!(matches!(sum.left(), views::Expr::Name(name) if name.text() == "a"));
    assert!(matches!(sum.right(), views::Expr::Number(number) if number.text() == "1"));
}
