//! The corners of Python's syntax. `.ci/suites/python.sh` holds the two lists, and real code, to
//! `ast.parse`.

use corners::Backends;
use example_python::python::{self, views};
use ichor::Engine;
use ichor_runtime::Node;
use std::sync::LazyLock;

static BACKENDS: LazyLock<Backends> =
    LazyLock::new(|| Backends::new(&python::PARSER, "src/python.aether", &[Engine::Peg]));

#[test]
fn takes_valid_code() {
    BACKENDS.assert_valid(include_str!("../valid.txt"));
}

#[test]
fn refuses_invalid_code() {
    BACKENDS.assert_invalid(include_str!("../invalid.txt"));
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
    let tree = BACKENDS.parse("(a) + ((1))").unwrap();
    let sum = tree.root().descendants().find(|node| node.name() == "binary").unwrap();
    let Ok(views::Expr::Binary(sum)) = sum.view() else { panic!("{sum}") };
    assert_eq!(sum.text(), "(a) + ((1))");
    assert!(matches!(sum.left(), views::Expr::Name(name) if name.text() == "a"));
    assert!(matches!(sum.right(), views::Expr::Number(number) if number.text() == "1"));
}

#[test]
fn the_lines_between_two_lost_brackets_are_kept() {
    let recovered = python::parse_recovering("print(len(x)\na = 1\nb = 2\nprint(len(y)\nc = 3\n");
    assert_eq!((recovered.errors.len(), recovered.tree.root().children().count()), (2, 5));
}

#[test]
fn a_mistake_in_the_blocks_costs_no_sound_line() {
    let function = "def g():\n    return 1\n";
    for (source, errors, statements) in [
        ("a = 1\ntry:\n    g()\n".to_owned(), 1, 2),
        (format!("def f():\n    try:\n        g()\n\n{function}{function}"), 1, 3),
        (format!("def f():\n    a = 1\n>>>>>>> a/b\n    c = 4\n    d = 5\n{function}"), 1, 2),
        ("x = f(1\na = 1\nb = 2\nc = 3\nif a\n    d = 4\ne = 5\n".to_owned(), 2, 6),
    ] {
        let recovered = python::parse_recovering(&source);
        let found = (recovered.errors.len(), recovered.tree.root().captures("body").count());
        assert_eq!(found, (errors, statements), "{source}");
    }
    let error = python::parse("try:\n    g()\n").unwrap_err();
    assert!(error.help().is_some_and(|help| help.contains("`finally`")), "{error}");
}
