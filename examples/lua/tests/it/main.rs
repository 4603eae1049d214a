//! The corners of Lua's syntax. `.ci/suites/lua.sh` holds the two lists, and real code, to `luac`.

use corners::Backends;
use example_lua::lua;
use ichor::Engine;
use std::sync::LazyLock;

static BACKENDS: LazyLock<Backends> =
    LazyLock::new(|| Backends::new(&lua::PARSER, "src/lua.aether", &[Engine::Peg, Engine::Lr]));

#[test]
fn takes_valid_code() {
    BACKENDS.assert_valid(include_str!("../valid.txt"));
}

#[test]
fn refuses_invalid_code() {
    BACKENDS.assert_invalid(include_str!("../invalid.txt"));
}

#[test]
fn a_parenthesis_on_the_next_line_continues_a_chain() {
    let statements = |source| {
        BACKENDS.parse(source).unwrap().root().capture("block").unwrap().children().count()
    };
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
