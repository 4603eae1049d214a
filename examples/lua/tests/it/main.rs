//! The corners of Lua's syntax. `.ci/suites/lua.sh` holds the two lists, and real code, to `luac`.

use example_lua::lua;
use ichor::{Engine, Grammar};
use ichor_runtime::{Parser, Tree};
use std::sync::LazyLock;

/// The tree, or where the error stands. Both engines and both backends must agree.
fn parse(source: &str) -> Result<Tree<'_>, usize> {
    static VMS: LazyLock<[Parser; 2]> = LazyLock::new(|| {
        let load = |engine| Grammar::loader().engine(engine).load("src/lua.aether").unwrap();
        [Engine::Peg, Engine::Lr].map(|engine| load(engine).compile().unwrap())
    });
    let parse = |parser: &Parser| parser.parse(source).map_err(|error| error.span().range().start);
    let outcome = parse(&lua::PARSER);
    VMS.iter().for_each(|vm| assert_eq!(parse(vm), outcome, "{source}"));
    outcome
}

/// One case on each line, with `¶` for a line break.
fn cases(list: &str) -> impl Iterator<Item = String> {
    list.lines().map(|line| line.replace('¶', "\n"))
}

#[test]
fn takes_valid_code() {
    for source in cases(include_str!("../valid.txt")) {
        for saved in [source.replace('\n', "\r\n"), format!("\u{feff}{source}"), source] {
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
fn a_parenthesis_on_the_next_line_continues_a_chain() {
    let statements =
        |source| parse(source).unwrap().root().capture("block").unwrap().children().count();
    assert_eq!(["a = f\n(g)()", "f()\n(g)()", "a = 1\n(g)()"].map(statements), [1, 1, 2]);
}

#[test]
fn operators_group_as_in_lua() {
    fn bracket(node: ichor_runtime::Node) -> String {
        match node.name() {
            "binary" | "unary" => {
                format!("({})", Vec::from_iter(node.children().map(bracket)).join(" "))
            }
            _ => node.text().into(),
        }
    }
    for (source, grouped) in [
        ("-a ^ -b ^ c", "(- (a ^ (- (b ^ c))))"),
        ("a .. b .. c + d", "(a .. (b .. (c + d)))"),
        ("not a == b or c and d", "(((not a) == b) or (c and d))"),
        ("a | b ~ c & d << e < f", "((a | (b ~ (c & (d << e)))) < f)"),
    ] {
        let tree = lua::PARSER.setup().root("expr").unwrap().parse(source).unwrap();
        assert_eq!(bracket(tree.root()), grouped);
    }
}
