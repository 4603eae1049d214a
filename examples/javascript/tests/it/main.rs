//! The corners of JavaScript's syntax. `.ci/suites/javascript.sh` holds the two lists, test262 and
//! real code to acorn.

use corners::Backends;
use example_javascript::javascript;
use ichor::Engine;
use ichor_runtime::{Node, internal};
use std::sync::LazyLock;

static BACKENDS: LazyLock<Backends> =
    LazyLock::new(|| Backends::new(&javascript::PARSER, "src/javascript.aether", &[Engine::Peg]));

#[test]
fn takes_valid_code() {
    BACKENDS.assert_valid(include_str!("../valid.txt"));
}

#[test]
fn refuses_invalid_code() {
    BACKENDS.assert_invalid(include_str!("../invalid.txt"));
}

#[test]
fn valid_code_stays_on_the_fast_path() {
    for source in corners::cases(include_str!("../valid.txt")) {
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
        assert_eq!(bracket(BACKENDS.parse(source).unwrap().root()), grouped);
    }
}

/// Each of these is read twice at every level, once as an expression and once as a pattern.
#[test]
fn nested_patterns_take_no_exponential_time() {
    for (open, close) in [("(a = ", ") => b"), ("[a = ", "] = b"), ("++a[", "]")] {
        assert!(BACKENDS.parse(&format!("{}c{}", open.repeat(60), close.repeat(60))).is_ok());
    }
}

#[test]
fn no_repair_opens_a_template() {
    let source = "if (a) {\n  f() g\n} else {\n  h(1) k\n  s = `a: ${x}`\n}\n";
    let tree = javascript::parse_recovering(source).tree;
    let templates = tree.root().descendants().filter(|it| it.name() == "template_literal");
    assert_eq!(Vec::from_iter(templates.map(Node::text)), ["`a: ${x}`"]);
}
